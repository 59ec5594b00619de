import itertools

import numpy as np
import pytest

from model_export.data.labelled import Passage
from model_export.evaluation.judges import Panel, judged_traits

EXPERTS = [[1, 3], [4, 4], [3, 4, 5]]
LAY = [[1, 5], [4], [1, 2, 5]]


def test_measures_by_hand():
    found = Panel(EXPERTS, LAY).agreement(np.array([3.0, 4.0, 2.0]))
    # Gold is 2, 4, 4. The lay judges miss it by 2, 0, 2 and these ratings by 1, 0, 2.
    assert found == pytest.approx((0, 1 / 3, (1 / 3 + 1 + 0) / 3))


def test_draws_match_every_possible_choice_of_judges():
    panel = Panel(EXPERTS, LAY)
    choices = [panel.agreement(np.array(choice, float)) for choice in itertools.product(*LAY)]
    mean, critical = panel.naive_judges()
    assert mean == pytest.approx(np.mean(choices, axis=0), abs=0.03)
    # Each of the six choices is likelier than 2.5%, so the best is the critical value.
    assert critical == pytest.approx(np.max(choices, axis=0))


def test_the_critical_value_is_the_97_5th_percentile():
    # Hits are binomial(400, 1/2) / 400, with a deviation of 0.025.
    mean, critical = Panel([[3]] * 400, [[3, 5]] * 400).naive_judges()
    assert mean.target_hits == pytest.approx(0.5, abs=0.002)
    assert critical.target_hits == pytest.approx(0.5 + 1.96 * 0.025, abs=0.003)


def test_the_trait_behind_the_label_comes_first():
    passages = [
        Passage(
            id="",
            text="",
            group="",
            readability=label,
            raters={
                "appeal": {"expert": [6 - label], "crowd": [3]},
                "fluency": {"expert": [label], "novice": [3]},
                "experts only": {"expert": [label], "crowd": []},
            },
        )
        for label in (1, 3, 4)
    ]
    assert judged_traits(passages) == ["fluency", "appeal"]
