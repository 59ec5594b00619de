import onnx
import pytest

from model_export.paper.feature_sets import FeatureSets
from stream_app import Scorer
from stream_app.errors import BundleError
from stream_app.scoring.bundle import PAPER_REGRESSOR, Bundle
from stream_app.scoring.pipeline import Pipeline
from tests.notices.test_step import copy_of_the_bundle
from tests.scoring.prose import GOOD, MENU


def test_the_model_is_a_mean_of_trees_on_the_papers_features():
    bundle = Bundle.open()
    assert set(bundle.manifest.paper_features) == FeatureSets(Pipeline(bundle).names).paper
    operators = {node.op_type for node in onnx.load(bundle.path(PAPER_REGRESSOR)).graph.node}
    assert operators - {"Cast", "Reshape", "Identity"} == {"TreeEnsembleRegressor"}


def test_it_routes_by_its_own_scores(scorer):
    good, menu = Scorer.load(profile="paper", explain=True).score_batch([GOOD, MENU])
    assert (good.route, menu.route, menu.reasons[0]) == ("readable", "unreadable", "boilerplate")
    assert menu.spans
    assert good.score != scorer.score(GOOD).score


def test_a_bundle_without_it_says_so(tmp_path):
    with pytest.raises(BundleError, match="has no regressor for the paper profile"):
        Scorer.load(copy_of_the_bundle(tmp_path, **{PAPER_REGRESSOR: None}), profile="paper")
