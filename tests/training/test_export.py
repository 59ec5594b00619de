import numpy as np
import onnxruntime
import pytest
from sklearn.ensemble import GradientBoostingClassifier, RandomForestRegressor
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.multiclass import OneVsRestClassifier
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from model_export.learning.export import ExportError, run_onnx, to_onnx
from model_export.learning.learners import LEARNERS, make_learner

RANDOM = np.random.default_rng(0)
ROWS = (RANDOM.normal(size=(300, 6)) * [1, 1, 50, 0.01, 1, 0] + 3).astype(np.float32)
LABELS = ROWS[:, 0] + np.abs(ROWS[:, 1] - 3) + RANDOM.normal(scale=0.2, size=300)
UNSEEN = (RANDOM.normal(size=(50, 6)) * 40).astype(np.float32)
TAGS = (ROWS[:, :3] > 3).astype(int)


@pytest.mark.parametrize("name", LEARNERS)
def test_every_learner_exports_with_one_interface(name):
    learner = make_learner(name).fit(ROWS, LABELS)
    model = to_onnx(learner, ROWS)

    session = onnxruntime.InferenceSession(model)
    assert [(put.name, put.type) for put in session.get_inputs() + session.get_outputs()] == [
        ("features", "tensor(float)"),
        ("prediction", "tensor(float)"),
    ]
    np.testing.assert_allclose(run_onnx(model, UNSEEN), learner.predict(UNSEEN)[:, None], atol=1e-3)
    assert to_onnx(learner, ROWS) == model


@pytest.mark.parametrize("regressor", [Ridge(), RandomForestRegressor(5, random_state=0)])
def test_several_targets_are_columns(regressor):
    regressor.fit(ROWS, np.column_stack([LABELS, -LABELS, ROWS[:, 4]]))
    found = run_onnx(to_onnx(regressor, ROWS), ROWS[:7])
    np.testing.assert_allclose(found, regressor.predict(ROWS[:7]), atol=1e-3)


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@pytest.mark.parametrize(
    ("classifier", "classes"),
    [
        (LogisticRegression(), TAGS[:, 0]),
        (LogisticRegression(), np.array(["low", "mid", "high", "top"])[TAGS.sum(axis=1)]),
        (GradientBoostingClassifier(n_estimators=5, random_state=0), TAGS[:, 0]),
        (MLPClassifier((8,), max_iter=20, random_state=0), TAGS),
        (OneVsRestClassifier(LogisticRegression()), TAGS),
    ],
)
def test_classifiers_give_probabilities(classifier, classes):
    pipeline = make_pipeline(StandardScaler(), classifier).fit(ROWS, classes)
    found = run_onnx(to_onnx(pipeline, ROWS), ROWS[:7])
    np.testing.assert_allclose(found, pipeline.predict_proba(ROWS[:7]), atol=1e-3)


def test_a_model_that_converts_wrongly_is_refused():
    model = Ridge().fit(ROWS, LABELS)
    plain = model.predict
    model.predict = lambda rows: plain(rows) + (np.arange(len(rows)) == 17) * 0.01
    with pytest.raises(ExportError, match=r"differ by up to 0\.01 on 300 rows for Ridge"):
        to_onnx(model, ROWS)


@pytest.mark.parametrize("rows", [ROWS[:0], ROWS * np.nan, ROWS[0]])
def test_rows_that_check_nothing_are_refused(rows):
    with pytest.raises(ExportError, match="real rows"):
        to_onnx(Ridge().fit(ROWS, LABELS), rows)
