"""A bundle picks its inputs by name from the features that exist."""

import pytest

from model_export.bundle.writing import write_bundle
from stream_app.features.surface import SurfaceFeatures
from stream_app.scoring import feature_groups
from stream_app.scoring.bundle import LEXICON, NGRAMS, REASONS, REGRESSORS, Bundle
from stream_app.scoring.cascade import Cascade
from stream_app.scoring.manifest import Manifest
from stream_app.scoring.pipeline import Pipeline
from stream_app.scoring.windows import Windows
from tests.scoring.prose import GOOD, MENU
from tests.scoring.test_bundle import linear_model


class Newer:
    names = ("newer_constant",)

    def __init__(self):
        self.calls = 0

    def fill(self, analysis, ranges, out):
        self.calls += 1
        out[:] = 7


def scores(cascade):
    analysis = cascade.pipeline.skim([GOOD, MENU])
    return cascade.score(analysis, Windows(analysis).ranges).scores[:, 0].tolist()


@pytest.fixture(scope="module")
def shipped():
    return Bundle.open()


def test_a_new_group_is_there_for_training_and_changes_no_older_bundle(shipped, monkeypatch):
    before, newer = Cascade.load(shipped), Newer()
    listing = feature_groups.Listing(NGRAMS, lambda _: newer)
    monkeypatch.setattr("stream_app.scoring.pipeline.QUICK", [listing, *feature_groups.QUICK])
    after = Cascade.load(shipped)
    assert (after.pipeline.names, scores(after)) == (before.pipeline.names, scores(before))
    assert not newer.calls

    training = Pipeline(shipped)
    assert training.describe([GOOD])[0, training.names.index("newer_constant")] == 7


def test_a_bundle_of_two_features_needs_no_parser_and_no_vectors(shipped, tmp_path):
    wanted = ["sentences_tiny", "surface_length"]
    files = {name: shipped.read(name) for name in (LEXICON, NGRAMS)}
    files |= {REGRESSORS["fast"]: linear_model(2, weight=0.5), REASONS: linear_model(1)}
    manifest = Manifest(
        "pack",
        features=wanted,
        defect_features=wanted[:1],
        defects=["boilerplate"],
    )
    pack = write_bundle(tmp_path, files, manifest)
    cascade = Cascade.load(pack)
    assert sorted(cascade.pipeline.names) == wanted
    assert [type(group) for group in cascade.pipeline.groups] == [SurfaceFeatures]

    whole = Pipeline(shipped)
    columns = [whole.names.index(name) for name in cascade.pipeline.names]
    expected = whole.describe([GOOD, MENU])[:, columns]
    assert cascade.pipeline.describe([GOOD, MENU]).tolist() == expected.tolist()
    assert all(1 <= score <= 5 for score in scores(cascade))
    needing_no_file = [name for name in whole.quick_names if not name.startswith("wording_")]
    assert Pipeline(pack).names == needing_no_file


def test_no_two_features_share_a_name(shipped):
    names = Pipeline(shipped).names
    assert len(set(names)) == len(names)
