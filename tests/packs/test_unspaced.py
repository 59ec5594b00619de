"""Languages without spaces or capitals: their packs, their damage, and Chinese against Japanese."""

import random
from functools import cache

import pytest

from model_export.packs.examples import KINDS, language_examples, missed
from model_export.packs.rules import infer_language
from model_export.packs.unspaced import by_words, is_unspaced, shuffled_characters, word_count
from stream_app import Scorer
from stream_app.analysis.han import chinese_or_japanese
from stream_app.analysis.tokeniser import hash_forms
from tests.packs.test_training import train
from tests.scoring.prose import GOOD

_PARTS = {
    "zh": [
        "昨天下午，|上个星期，|会议结束以后，|今年夏天，|到了晚上，|没过多久，",
        "我的邻居|这位老师|她的哥哥|一名游客|我们的经理|那些孩子们",
        "在城里|在湖边|和朋友一起|第一次|没有问别人就|花了不少时间",
        "买了|卖掉了|找到了|修好了|借走了|搬来了",
        "一辆旧自行车。|那张大桌子。|两把新椅子。|红色的汽车。|一条小船。|所有的灯。",
    ],
    "ja": [
        "昨日の午後、|先週、|会議が終わってから、|今年の夏、|夜になって、|しばらくして、",
        "隣の人は|その先生は|彼女の兄は|ある観光客が|うちの部長が|子どもたちは",
        "町の店で|湖のそばで|友達と一緒に|初めて|誰にも聞かずに|時間をかけて",
        "古い自転車を|大きなテーブルを|新しい椅子を|赤い車を|小さなボートを|全部のランプを",
        "買いました。|売ったそうです。|見つけた。|直しました。|借りてきた。|運んでいました。",
    ],
    "th": [
        "เมื่อวานนี้|สัปดาห์ที่แล้ว|หลังการประชุม|ในฤดูร้อน|ตอนเย็น|ในที่สุด",
        "เพื่อนบ้านของฉัน|คุณครู|พี่ชายของเธอ|นักท่องเที่ยว|หัวหน้าของเรา|พวกเด็ก",
        "ได้ซื้อ|ได้ขาย|ได้พบ|ช่วยซ่อม|ขอยืม|ช่วยย้าย",
        "จักรยานคันเก่า|โต๊ะตัวใหญ่|เก้าอี้ใหม่สองตัว|รถสีแดง|เรือลำเล็ก|โคมไฟทั้งหมด",
        "ในเมือง |ที่ริมทะเลสาบ |โดยไม่ได้ถามใคร |เป็นครั้งแรก |กับเพื่อน |ที่บ้านของเรา\n",
    ],
    "ar": [
        "أمس |في الأسبوع الماضي |بعد الاجتماع، |في هذا الصيف |عند المساء |بعد قليل، ",
        "اشترى |باع |وجد |أصلح |استعار |نقل ",
        "جارنا |المعلم الجديد |أخوها الكبير |أحد السياح |مدير الشركة |هذا الولد ",
        "دراجة قديمة |الطاولة الكبيرة |كرسيين جديدين |السيارة الحمراء |قاربا صغيرا |كل المصابيح ",
        "في المدينة. |قرب البحيرة. |مع صديقه. |لأول مرة. |دون أن يسأل أحدا. |بسرعة كبيرة. ",
    ],
    "hi": [
        "कल शाम |पिछले हफ़्ते |बैठक के बाद, |इस साल गर्मियों में |रात होने पर |कुछ देर बाद, ",
        "हमारे पड़ोसी ने |उस शिक्षक ने |उसके भाई ने |एक यात्री ने |हमारे मालिक ने |इन बच्चों ने ",
        "शहर में |झील के पास |दोस्तों के साथ |पहली बार |बिना किसी से पूछे |बड़ी मेहनत से ",
        "पुरानी साइकिल |बड़ी मेज़ |नई कुर्सी |लाल गाड़ी |छोटी नाव |अपनी घड़ी ",
        "खरीदी थी। |बेच दी। |ढूँढ ली। |ठीक कर दी। |उधार ली थी। |वापस भेजी। ",
    ],
    "ko": [
        "어제 오후에 |지난 주에 |회의가 끝난 뒤 |올해 여름에 |저녁이 되자 |얼마 후 ",
        "우리 이웃은 |그 선생님은 |그녀의 오빠는 |한 관광객이 |우리 부장님이 |아이들은 ",
        "시내에서 |호수 옆에서 |친구와 함께 |처음으로 |아무 말 없이 |시간을 들여 ",
        "낡은 자전거를 |큰 탁자를 |새 의자를 |빨간 자동차를 |작은 배를 |모든 전등을 ",
        "샀다. |팔았다. |찾았다. |고쳤다. |빌렸다. |옮겼다. ",
    ],
}


def prose(code, seed, sentences):
    rng = random.Random(seed)
    return "".join(rng.choice(part.split("|")) for _ in range(sentences) for part in _PARTS[code])


def shuffled(text):
    return " ".join(random.Random(0).sample(text.split(), len(text.split())))


@pytest.fixture(scope="module")
def scorer_of(tmp_path_factory):
    @cache
    def trained(code):
        folder = tmp_path_factory.mktemp(code)
        (folder / "corpus.txt").write_text(prose(code, 0, 600), encoding="utf-8")
        status, output = train("--language", code, "--output", folder / "m", folder / "corpus.txt")
        assert (status, "Warning" in output) == (0, False), output
        return folder / "m"

    return lambda code, **options: Scorer.load(trained(code), languages=code, **options)


@pytest.mark.slow
@pytest.mark.usefixtures("lmplz")
@pytest.mark.parametrize("code", _PARTS)
def test_a_tiny_corpus_adds_the_language(scorer_of, code):
    text = prose(code, 9, 8)
    salad = by_words(lambda text, *_: shuffled(text))(text, random.Random(0), ())
    good, bad, short = scorer_of(code).score_batch([text, salad, text[:7]])
    assert (good.language, good.route) == (code, "readable")
    assert (bad.language, bad.route) == (code, "unreadable")
    assert short.reasons == ["too_short"]


@pytest.mark.slow
@pytest.mark.usefixtures("lmplz")
@pytest.mark.parametrize("code", ["zh", "ja"])
def test_spans_and_cuts_end_between_sentences(scorer_of, code):
    rng, before, after = random.Random(0), prose(code, 1, 12), prose(code, 2, 12)
    junk = "".join(
        "".join(rng.sample(sentence, len(sentence))) + "。"
        for sentence in prose(code, 3, 30).split("。")[:-1]
    )
    text, start, end = before + junk + after, len(before), len(before + junk)
    verdict = scorer_of(code, explain=True, salvage=True).score(text)
    assert verdict.readable_spans == [(0, start), (end, len(text))]
    assert verdict.spans
    assert all(start <= span.start < span.end <= end for span in verdict.spans)
    cleaned = scorer_of(code, clean=True).score(text)
    assert (cleaned.text.split(), cleaned.doubtful_spans) == ([before, after], [])


@pytest.mark.parametrize(
    ("text", "caseless", "unspaced"),
    [
        ("ສະບາຍດີ ທຸກຄົນ", True, True),
        ("ខ្ញុំរៀនភាសាខ្មែរ។", True, True),
        ("ကျွန်တော် စာဖတ်နေတယ်။", True, True),
        ("用 Kubernetes 部署 service 很简单", True, True),
        (prose("ko", 0, 2), True, False),
        ("طلبنا هذه الأريكة", True, False),
        (f"{GOOD} 東京", False, False),
    ],
)
def test_the_way_of_writing_comes_from_the_text(text, caseless, unspaced):
    language = infer_language("xx", text)
    assert (language.caseless, language.unspaced) == (caseless, unspaced)


def test_the_two_chinese_scripts_share_their_forms():
    forms = hash_forms([*"這們说这们說"], infer_language("zh", "我们"))
    assert forms[:3].tolist() == forms[3:].tolist()


def test_two_characters_count_as_a_word():
    assert word_count("我们用 Python 写了3个程序") == 6
    assert word_count(GOOD) == len(GOOD.split())


@pytest.mark.parametrize("code", ["zh", "ja", "th"])
def test_every_kind_of_example_stays_in_the_script(code):
    texts = [prose(code, seed, 6) for seed in range(9)]
    examples = language_examples(texts, [], [GOOD], 0)
    assert not any("ǂ" in each.text or "\x1f" in each.text for each in examples)
    for kind in "shuffled_words", "menus", "keyword_list", "looping_sentence", "one_sentence":
        copies = [each.text for each in examples if each.kind == kind]
        assert len(copies) > 20
        assert all(is_unspaced(copy) and copy not in texts for copy in copies)


@pytest.mark.parametrize("name", ["mojibake", "lost_characters", "shuffled_inside"])
def test_damage_reaches_most_of_a_text(name):
    (kind,) = (each for each in KINDS if each.name == name)
    text = prose("ja", 0, 6)
    for seed in range(9):
        copy = kind.apply(text, random.Random(seed), ())
        assert not missed(kind, text, copy)
        assert sum(sentence in copy for sentence in text.split("。")[:-1]) <= 1


def test_only_text_without_spaces_is_shuffled_by_character():
    text, rng = prose("zh", 0, 2), random.Random(0)
    copy = shuffled_characters(text, rng, ())
    assert (copy != text, sorted(copy)) == (True, sorted(text))
    assert shuffled_characters(GOOD, rng, ()) == GOOD


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("東京都内の新規感染者数、過去最多", "ja"),
        ("横浜駅西口再開発計画発表", "ja"),
        ("ｿﾌﾄｳｪｱ更新", "ja"),
        ("日本首相今天在東京發表演說", "zh"),
        ("电影《君の名は》是新海诚导演的动画作品", "zh"),
        ("用 Docker Compose 部署这个应用", "zh"),
        ("大韓民國의 主權은 國民에게 있고 모든 權力은 國民으로부터 나온다", None),
        ("The word 汉字 means Chinese characters.", None),
        ("山川", None),
        ("𠮷田さん\ud800😊", "ja"),
    ],
)
def test_chinese_and_japanese_are_told_apart(text, code):
    assert chinese_or_japanese(text) == code
