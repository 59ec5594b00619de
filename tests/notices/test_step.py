"""The shipped model, on texts that it did not learn from."""

from dataclasses import replace

import numpy as np
import pytest

from model_export.bundle.writing import npz_bytes, write_bundle
from stream_app import Scorer
from stream_app.errors import BundleError
from stream_app.features.notice_words import notice_logits
from stream_app.scoring.bundle import Bundle
from stream_app.scoring.steps.notices import WEIGHTS_FILE

WALL = (
    "This site and its partners use cookies to measure visits and to personalise advertising. "
    "Click Accept to agree, or open the settings to manage your choices."
)
NOTICES = [
    WALL,
    "Please wait while we verify that you are not a robot. Your browser will continue shortly.",
    "Sorry, we could not find that page. It may have been moved. Please go back to the home page.",
    "The rest of this article is for subscribers. Subscribe today, or log in to continue reading.",
    "You have to sign in before you can view this page. Please enter your email and password.",
    "This app cannot run without JavaScript. Please enable it in your browser and reload.",
    "This domain is parked and may be for sale. Contact the owner to make an offer.",
    "The site is temporarily down for maintenance. We are sorry, and we will be back shortly.",
    "Error establishing a database connection",
]
ARTICLE = (
    "The harbour at Whitby silted up during the winter storms, and the fishing fleet could sail "
    "only at high tide. In March the council hired a dredger from Hull, which lifted nine thousand "
    "tonnes of mud in a fortnight. The boats now leave whenever their skippers choose."
)
ORDINARY = [
    "Marie Curie won the Nobel Prize in 1903.",
    "Cookies were devised to let shops remember a basket. Within two years advertisers were using "
    "them to follow readers from site to site, and the first complaints reached Congress.",
    "The first CAPTCHAs showed warped letters that programs could not read. By 2014 a neural "
    "network read them better than people, so the tests moved on to photographs.",
    "Newspapers that built paywalls lost most of their casual readers. The few that prospered "
    "sold financial news, which employers were willing to pay for.",
    f"{WALL}\n{ARTICLE}",
    f"{ARTICLE}\n{NOTICES[3]}",
]
# A notice, and a text on the same subject.
IN_PACKS = {
    "de": (
        "Die angeforderte Seite wurde leider nicht gefunden. Bitte prüfen Sie die Adresse oder "
        "kehren Sie zur Startseite zurück.",
        "Ein Viertel aller Webseiten von 2013 ist heute verschwunden. Archive versuchen deshalb, "
        "wenigstens die Seiten der Behörden für die Nachwelt zu sichern.",
    ),
    "es": (
        "Estamos comprobando que no eres un robot. Espera unos segundos y tu navegador te "
        "llevará a la página.",
        "Los primeros captchas mostraban letras torcidas. En 2014 una red neuronal ya las leía "
        "mejor que las personas, y las pruebas pasaron a usar fotografías.",
    ),
    "fr": (
        "La suite de cet article est réservée aux abonnés. Abonnez-vous ou connectez-vous pour "
        "poursuivre votre lecture.",
        "Les journaux qui ont rendu leurs articles payants ont perdu beaucoup de lecteurs. Seule "
        "la presse économique y a vraiment gagné.",
    ),
    "it": (
        "Il sito è momentaneamente in manutenzione. Ci scusiamo per il disagio, riprova più tardi.",
        "La manutenzione del ponte è durata due anni. Il comune ha speso sei milioni di euro per "
        "sostituire i cavi e rifare l'asfalto.",
    ),
    "nl": (
        "Je moet ingelogd zijn om deze pagina te bekijken. Log in met je wachtwoord of maak een "
        "account aan.",
        "Veel mensen gebruiken overal hetzelfde wachtwoord. Na een datalek bij een webwinkel "
        "kwamen criminelen daardoor ook in hun mailbox.",
    ),
    "pl": (
        "Ta strona używa plików cookie. Korzystając z niej, wyrażasz zgodę na ich zapisywanie "
        "zgodnie z ustawieniami przeglądarki.",
        "Pliki cookie wymyślono po to, by sklepy pamiętały zawartość koszyka. Dwa lata później "
        "reklamodawcy śledzili już z ich pomocą czytelników gazet.",
    ),
    "pt": (
        "Este domínio está à venda. Entre em contato com o proprietário para fazer uma oferta.",
        "O comércio de domínios movimentou milhões nos anos noventa. Muitos investidores perderam "
        "tudo quando a bolha estourou.",
    ),
    "ru": (
        "Для работы сайта нужен JavaScript. Пожалуйста, включите его в настройках браузера и "
        "обновите страницу.",
        "Язык JavaScript был написан за десять дней. Его автор позже признавал, что многие "
        "решения принимались в спешке.",
    ),
}
IN_OTHER_LANGUAGES = {
    "zh": (
        "抱歉，您要访问的页面不存在。请检查网址后重试，或返回网站首页。",
        "十年前的网页如今有四分之一已经消失。各国图书馆因此开始保存政府网站的副本。",
    ),
    "zh-Hant": (
        "本站使用Cookie改善您的使用體驗。繼續瀏覽代表您同意我們的隱私權政策。",
        "Cookie原本是為了讓商店記住購物車而設計的。兩年後，廣告商就開始用它追蹤讀者。",
    ),
    "ja": (
        "現在メンテナンス中のため、サイトをご利用いただけません。しばらくしてから再度アクセスしてください。",
        "橋のメンテナンスには二年かかった。市は六億円を投じてケーブルを交換した。",
    ),
    "ko": (
        "이 페이지는 로그인이 필요합니다. 로그인하신 후 다시 이용해 주세요.",
        "많은 사람이 여러 곳에서 같은 비밀번호를 쓴다. 그래서 한 곳이 해킹되면 피해가 커진다.",
    ),
    "ar": (
        "عذرًا، لم يتم العثور على الصفحة. يرجى التحقق من الرابط أو العودة إلى الصفحة الرئيسية.",
        "اختفى ربع صفحات الإنترنت التي نشرت قبل عشر سنوات. وبدأت المكتبات الوطنية حفظ نسخ منها.",
    ),
    "hi": (
        "कृपया पुष्टि करें कि आप रोबोट नहीं हैं। आपके ब्राउज़र की जाँच हो रही है।",
        "पहले कैप्चा में टेढ़े अक्षर होते थे। बाद में मशीनें उन्हें लोगों से बेहतर पढ़ने लगीं।",
    ),
    "th": (
        "เว็บไซต์นี้ใช้คุกกี้ กรุณากดยอมรับหรือตั้งค่าคุกกี้เพื่อใช้งานต่อ",
        "คุกกี้ถูกคิดขึ้นเพื่อให้ร้านค้าจำตะกร้าสินค้าได้ สองปีต่อมานักโฆษณาก็นำไปติดตามผู้อ่านข่าว",
    ),
}


@pytest.fixture(scope="module")
def scorer():
    return Scorer.load()


def outcome(verdict):
    return verdict.route, verdict.score, verdict.rating, verdict.reasons


@pytest.mark.parametrize("text", [*NOTICES, WALL.upper()])
def test_a_notice_gets_its_reason_and_no_score(scorer, text):
    verdict = scorer.score(text)
    assert outcome(verdict) == ("unreadable", None, None, ["notice"])
    assert verdict.language == "en"


@pytest.mark.parametrize("text", ORDINARY)
def test_a_text_about_notices_or_beside_one_passes(scorer, text):
    assert scorer.score(text).route == "readable"


def test_notices_change_nothing_for_the_rest_of_a_batch(scorer):
    mixed = scorer.score_batch(["", WALL, ARTICLE, WALL, ORDINARY[0]], ids="abcde")
    assert mixed[2::2] == scorer.score_batch([ARTICLE, ORDINARY[0]], ids="ce")
    assert [verdict.reasons for verdict in mixed[:2]] == [["empty"], ["notice"]]


@pytest.mark.parametrize("options", [{}, {"clean": True}, {"coherence": True, "explain": True}])
def test_a_page_that_is_only_a_notice(options):
    page = f"<html><body><nav><a href='/'>Home</a></nav><p>{NOTICES[2]}</p></body></html>"
    verdict = Scorer.load(**options).score_record(page)
    assert outcome(verdict) == ("unreadable", None, None, ["notice"])


@pytest.mark.parametrize("clean", [False, True])
@pytest.mark.parametrize("language", IN_PACKS)
def test_the_language_of_a_pack_as_text_and_as_a_page(language, clean):
    scorer = Scorer.load(languages=[language], clean=clean)
    page = "<html><body><nav><a href='/'>Home</a></nav><main><p>{}</p></main></body></html>"
    for form in "{}", page:
        notice, article = (scorer.score_record(form.format(text)) for text in IN_PACKS[language])
        assert (notice.reasons, notice.language) == (["notice"], language)
        assert article.route == "readable"


@pytest.mark.parametrize("texts", IN_OTHER_LANGUAGES.values(), ids=IN_OTHER_LANGUAGES)
def test_the_model_knows_other_scripts(texts):
    arrays = Bundle.open().arrays(WEIGHTS_FILE)
    notice, article = notice_logits(list(texts), arrays["weights"], float(arrays["bias"]))
    assert article < 0 < notice


@pytest.mark.xfail(strict=True, reason="sentences that address the reader lean towards a notice")
def test_a_short_description_beside_a_notice_passes():
    text = (
        "Herzlich willkommen in unserer Werkstatt im Norden der Stadt! Wir kümmern uns um Ihr "
        "Fahrrad, damit Sie sicher ans Ziel kommen. Unter Service erreichen Sie uns jederzeit, und "
        "auf Wunsch holen wir Ihr Rad auch zu Hause ab. Seit 1987 führen wir Ersatzteile aller "
        "großen Hersteller.\nDiese Website verwendet Cookies. Bitte stimmen Sie ihrer Nutzung zu."
    )
    assert Scorer.load(languages="de").score(text).route == "readable"


def test_keep_notices_scores_them():
    assert Scorer.load(keep_notices=True).score(WALL).score > 3


def copy_of_the_bundle(folder, **changes):
    shipped = Bundle.open()
    files = {name: changes.get(name, shipped.read(name)) for name in shipped.manifest.files}
    kept = {name: content for name, content in files.items() if content}
    return write_bundle(folder, kept, replace(shipped.manifest, version="copy")).folder


def test_a_bundle_without_the_model_gives_no_notice(tmp_path):
    folder = copy_of_the_bundle(tmp_path, **{WEIGHTS_FILE: None})
    assert Scorer.load(folder).score(WALL).score > 3


def test_weights_of_the_wrong_size_are_named(tmp_path):
    arrays = Bundle.open().arrays(WEIGHTS_FILE) | {"weights": np.zeros(5, np.int8)}
    with pytest.raises(BundleError, match=f"{WEIGHTS_FILE} is malformed"):
        Scorer.load(copy_of_the_bundle(tmp_path, **{WEIGHTS_FILE: npz_bytes(arrays)}))
