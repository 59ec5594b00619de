"""What the paper's features add to our own regressor, which is fitted with and without them."""

from dataclasses import replace

import numpy as np

from model_export.data.labelled import HIGHEST, LOWEST
from model_export.evaluation.pages import Subject
from model_export.evaluation.table import Cell, Table
from model_export.learning.metrics import correlation
from model_export.paper.feature_sets import FeatureSets
from model_export.readability.blend import Blend
from model_export.readability.experiment import Experiment
from model_export.readability.recipe import shipped_recipe
from model_export.readability.training_set import TrainingSet
from stream_app.scoring.bundle import Bundle
from stream_app.scoring.pipeline import Pipeline


def shipped_experiment(subject: Subject) -> Experiment:
    """It fits wording models of its own, since the bundle's have seen the labels."""
    bundle = Bundle.open(subject.model)
    pipeline = Pipeline(bundle, wanted=FeatureSets(Pipeline(bundle).names).everything)
    return Experiment(shipped_recipe(subject.data), pipeline)


def our_ablation(experiment: Experiment) -> Table:
    """One fit a row, on the shipped recipe less the mixed set and every copy of its passages."""
    paper = FeatureSets(experiment.names).paper
    of_paper = np.array([name in paper for name in experiment.names])
    training = experiment.training
    training = training.select(
        training.scorable & (training.folds(experiment.recipe.fold_of_group) < 0)
    )
    tested = [each.select(each.scorable) for each in (experiment.mixed, experiment.measuring)]
    rows: list[list[Cell]] = [
        [name, int(columns.sum()), *_fit(training, tested, columns)]
        for name, columns in [
            ("All", np.ones_like(of_paper)),
            ("Without the paper's", ~of_paper),
            ("Only the paper's", of_paper),
        ]
    ]
    note = f"Pearson r on {len(tested[0].rows):,} mixed and {len(tested[1].rows):,} web passages."
    return Table("our-ablation", "", ["Features", "Count", "Mixed", "Web"], rows, [note])


def _fit(training: TrainingSet, tested: list[TrainingSet], columns: np.ndarray) -> list[Cell]:
    narrowed = replace(training, rows=training.rows[:, columns])
    model = Blend.fit(narrowed, narrowed.scorable, members=1)
    return [
        correlation(
            model.predict(each.rows[:, columns]).clip(LOWEST, HIGHEST),
            each.scores,
            each.groups.tolist(),
        )
        for each in tested
    ]
