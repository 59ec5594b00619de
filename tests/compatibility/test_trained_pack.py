"""A pack that `readgate train --language nn` wrote at 70209c9, with its verdicts of that day."""

import shutil
from pathlib import Path

import orjson
import pytest

from stream_app import Scorer
from stream_app.scoring.bundle import SHIPPED


def test_a_users_pack_keeps_its_scores(tmp_path):
    shutil.copytree(SHIPPED, tmp_path, dirs_exist_ok=True)
    shutil.unpack_archive(Path(__file__).with_name("trained_pack.tar.xz"), tmp_path, filter="data")
    cases = orjson.loads((tmp_path / "verdicts.json").read_bytes())
    verdicts = Scorer.load(tmp_path).score_batch(case["text"] for case in cases)
    for verdict, case in zip(verdicts, cases, strict=True):
        assert (verdict.language, verdict.reasons) == (case["language"], case["reasons"])
        assert verdict.score == pytest.approx(case["score"], abs=1.5e-3)
