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


def test_ratings_follow_the_rubric_and_no_document_has_both_uses():
    with RATINGS.open(encoding="utf-8") as table:
        rows = list(csv.DictReader(table, delimiter="\t"))
    uses = {(row["document"], row["use"]) for row in rows}
    assert len(uses) == len(dict(uses))
    assert len({(row["document"], row["start"]) for row in rows}) == len(rows)
    assert {float(row["readability"]) for row in rows} == {*np.arange(1, 5.5, 0.5)}
    assert {tag for row in rows for tag in row["defects"].split(",")} <= {"-", *DEFECTS}
