"""The shipped packs for Chinese and Japanese, and what all shipped packs learn from."""

import csv
import random

import numpy as np
import pytest

from model_export.packs.sources import RATINGS
from model_export.readability.reasons import DEFECTS
from stream_app import Scorer

PROSE = {
    "simplified": (
        "zh",
        "我们三月初订购了这张沙发，一个星期后就送到了。组装起来一点也不难，只是说明书只有英文。"
        "布料很舒服，也容易清洗，这对有孩子的家庭来说非常重要。总的来说，我们对这次购物很满意。",
    ),
    "traditional": (
        "zh",
        "上個週末我們帶孩子到湖邊露營，天氣很好，所以幾乎整天都在游泳。那裡也可以租自行車，"
        "價格並不貴。雖然浴室沒有想像中乾淨，但是大家都玩得很開心，明年我們一定還會再去。",
    ),
    "japanese": (
        "ja",
        "先月このコーヒーメーカーを買いましたが、とても満足しています。すぐに温まるし、台所でも"
        "場所を取りません。ただ、水のタンクは家族で使うには少し小さいと思います。配送も早かったです。",
    ),
}


@pytest.mark.parametrize(("code", "text"), PROSE.values(), ids=PROSE)
def test_unspaced_prose_is_kept_whatever_its_marks_and_its_wrecks_are_not(code, text):
    salad = "".join(random.Random(0).sample(text, len(text)))
    plain = text.translate(str.maketrans("，、。", ",,."))
    verdicts = Scorer.load(languages=code).score_batch([text, plain, salad, text[:25] * 9])
    assert verdicts[0].score > 4
    assert verdicts[1].score == pytest.approx(verdicts[0].score, abs=0.2)
    assert [verdict.reasons[:1] for verdict in verdicts] == [[], [], ["salad"], ["repetition"]]


@pytest.mark.parametrize(
    ("code", "text"),
    [
        ("zh", "截至2023年末，全市常住人口2185.8万人，比上年末增加1.5万人。"),
        ("zh", "iPhone 15 Pro Max 的 A17 Pro 芯片支持 USB-C 和 Wi-Fi 6E，售价 9999 元。"),
        ("zh", "今天去了新开的咖啡店😊 蛋糕很好吃🍰，店员也很热情👍🏻，下次还会再来❤️"),
        ("zh", PROSE["simplified"][1].replace("，", " ")),
        ("ja", "東京は日本の首都です。"),
        ("ja", "今日は楽しかった(^^)/ また遊ぼうね♪ 明日も早いのでもう寝ます(*´ω｀*)"),
        ("ja", " ".join(PROSE["japanese"][1])),
        ("ja", "𠮷田さんは𩸽を焼いて、葛\U000e0100飾区の友人に届けました。"),
        ("ja", "きょうは おかあさんと こうえんへ いきました。とても たのしかったです。"),
    ],
)
def test_figures_latin_words_emoji_rare_characters_and_spaces_are_kept_whole(code, text):
    verdict = Scorer.load(languages="zh,ja", clean=True).score(text)
    assert (verdict.language, verdict.route, verdict.text) == (code, "readable", text)


@pytest.mark.parametrize(
    "menu",
    [
        "首页 关于我们 产品中心 新闻动态 联系我们 在线留言",
        "ホーム 会社概要 製品情報 採用情報 よくある質問 お問い合わせ",
    ],
)
def test_a_menu_that_only_spaces_divide_is_rejected(menu):
    assert Scorer.load(languages="zh,ja").score(menu).reasons[:1] == ["boilerplate"]


def test_polish_scores_the_same_without_its_strokes_and_accents():
    text = (
        "Wczoraj był ciepły dzień, więc cała rodzina pojechała nad jezioro i została do wieczora."
    )
    plain = text.translate(str.maketrans("łńę", "lne"))
    first, second = Scorer.load(languages="pl").score_batch([text, plain])
    assert first.score == second.score > 4


def test_ratings_follow_the_rubric_and_no_document_has_both_uses():
    with RATINGS.open(encoding="utf-8") as table:
        rows = list(csv.DictReader(table, delimiter="\t"))
    uses = {(row["document"], row["use"]) for row in rows}
    assert len(uses) == len(dict(uses))
    assert len({(row["document"], row["start"]) for row in rows}) == len(rows)
    assert {float(row["readability"]) for row in rows} == {*np.arange(1, 5.5, 0.5)}
    assert {tag for row in rows for tag in row["defects"].split(",")} <= {"-", *DEFECTS}
