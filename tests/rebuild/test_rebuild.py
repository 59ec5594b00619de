"""`make model` on tiny data. It needs neither Link Grammar nor lmplz."""

import os
import re
import shutil
import sys
from statistics import median

import pytest

from model_export.bundle import stage_cache
from model_export.bundle.stages import STAGES
from model_export.data.credits import SCOWL_NOTICE
from model_export.data.folds import assign_folds
from stream_app import Scorer
from stream_app.scoring.bundle import Bundle
from tests.rebuild.tiny_data import LMPLZ, make_data, make_web, notice_examples, passages, shuffled
from tests.training.test_command import train

pytestmark = [pytest.mark.slow, pytest.mark.filterwarnings("ignore")]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """Holds `data`, and the `bundle` that a first rebuild made of it."""
    folder = tmp_path_factory.mktemp("rebuild")
    (folder / "data").mkdir()
    (folder / "lmplz").write_text(f"#!{sys.executable} -S{LMPLZ}")
    (folder / "lmplz").chmod(0o755)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PATH", str(folder), prepend=os.pathsep)
        patch.setenv("READGATE_CACHE_DIR", str(folder / "cache"))
        patch.setattr("model_export.data.ratings.passages.EXTRA_TABLE", make_data(folder / "data"))
        patch.setattr("model_export.data.ratings.passages.WEB_TABLE", make_web(folder / "data"))
        for count in "COPIES", "HARMLESS_COPIES", "BAG_COPIES", "PROBE_COPIES", "FOLDS":
            patch.setattr(f"model_export.readability.recipe.{count}", 2)
        patch.setattr("model_export.coherence.regressor.NETWORKS", 1)
        patch.setattr("model_export.coherence.examples.FOLDS", 2)
        patch.setattr("model_export.notices.train.read_examples", notice_examples)
        patch.setitem(assign_folds.__kwdefaults__, "folds", 2)
        assert rebuild(folder, "bundle") == list(STAGES)
        yield folder


def rebuild(folder, output, *arguments):
    """The stages that were trained."""
    result = train(
        "--data", folder / "data", "--output", folder / output, "--profile", "fast", *arguments
    )
    assert result.exit_code == 0, result.stderr
    return re.findall(r"(\w+): training", result.stderr)


def test_the_rebuilt_bundle_tells_prose_from_salad(folder):
    """So small a model misses a few passages, and the processor's rounding decides which."""
    texts, scorer = passages()[-25:], Scorer.load(folder / "bundle", coherence=True)
    pairs = [scorer.score_batch([text, shuffled(text)]) for text in texts]
    assert median(good.score - bad.score for good, bad in pairs) > 2
    assert sum(good.score > bad.score + 1 for good, bad in pairs) >= 20
    assert sum(good.coherence > bad.coherence + 0.5 for good, bad in pairs) >= 20


def test_a_second_rebuild_trains_nothing(folder):
    assert rebuild(folder, "again") == []
    assert Bundle.open(folder / "again").manifest == Bundle.open(folder / "bundle").manifest


def test_a_stage_whose_code_changed_is_trained_again(folder, monkeypatch):
    key, changed = stage_cache.code_key, STAGES["vectors"].train.__module__
    monkeypatch.setattr(stage_cache, "code_key", lambda name: key(name) + "new" * (name == changed))
    # Its result is the same, so the stages that need it are not.
    assert rebuild(folder, "changed") == ["vectors"]


def test_reused_stages_come_whole_from_another_bundle(folder, monkeypatch):
    monkeypatch.setenv("READGATE_CACHE_DIR", str(folder / "empty"))
    shutil.copytree(folder / "bundle", folder / "reused")
    trained = rebuild(
        folder, "reused", "--reuse", "readability,coherence", "--model", folder / "reused"
    )
    assert {"lexicon", "syntax", "readability", "coherence"}.isdisjoint(trained)
    assert Bundle.open(folder / "reused").manifest == Bundle.open(folder / "bundle").manifest


def test_every_shipped_file_has_a_stage():
    made = {file for stage in STAGES.values() for file in stage.files}
    assert made == Bundle.open().manifest.files.keys() - {SCOWL_NOTICE}


def test_a_folder_without_the_list_of_test_pages_is_refused(folder, tmp_path):
    shutil.copytree(folder / "data", tmp_path / "data", ignore=shutil.ignore_patterns("test-ids.*"))
    result = train("--data", tmp_path / "data", "--output", tmp_path / "no", "--profile", "fast")
    assert "lacks pages/test-ids.txt" in result.stderr


def test_a_missing_thesaurus_is_named_before_any_stage_runs(tmp_path, monkeypatch):
    monkeypatch.setenv("MYTHES_THESAURUS", str(tmp_path / "missing.dat"))
    monkeypatch.setattr("model_export.bundle.build.checksums", lambda _: {})
    result = train("--data", tmp_path, "--output", tmp_path / "no", "--profile", "fast")
    assert "install mythes-en-us" in result.stderr
    assert "training" not in result.stderr


def test_an_unknown_stage_is_named(folder):
    result = train("--data", folder / "data", "--output", folder / "no", "--reuse", "syntax,parser")
    assert "unknown stage 'parser'; choose from lexicon" in result.stderr
