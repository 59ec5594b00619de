import json
import random

import pytest

from tests.documents.samples import JUNK, PROSE
from tests.files_cli.running import readgate, verdicts, write_lines


@pytest.fixture(scope="module")
def labelled(tmp_path_factory):
    generator = random.Random(0)
    words, rows = PROSE.split(), []
    for number in range(200):
        text = words[: generator.randrange(30, len(words))]
        if number % 4 == 0:
            generator.shuffle(text)
        rows.append({"text": " ".join(text), "Label": "good" if number % 4 else "bad"})
    return write_lines(tmp_path_factory.mktemp("labels") / "a.jsonl", rows)


def calibrate(*arguments):
    return json.loads(readgate("calibrate", "--json", *arguments).stdout)


@pytest.mark.parametrize(
    ("goal", "rate", "rows", "route"),
    [
        ("--keep-good", "good_kept", lambda n: n % 4, "readable"),
        ("--catch-bad", "bad_caught", lambda n: n % 4 == 0, "unreadable"),
        ("--keep-share", "kept", lambda n: True, "readable"),
    ],
)
@pytest.mark.slow
def test_scoring_at_the_threshold_meets_the_goal_and_only_just(labelled, goal, rate, rows, route):
    result = calibrate(labelled, goal, "80%")

    def share(threshold):
        routes = [
            v["route"]
            for n, v in enumerate(verdicts(labelled, "--threshold", threshold))
            if rows(n)
        ]
        return routes.count(route) / len(routes)

    assert share(result["threshold"]) == result[rate]["share"] >= 0.8
    assert share(result["threshold"] + (0.0011 if route == "readable" else -0.0011)) < 0.8
    assert result["interval"][0] <= result["threshold"] <= result["interval"][1]


def test_too_few_labels_are_said_to_be_too_few(labelled):
    shown = readgate("calibrate", labelled).stdout
    assert "keep 99% of the good" in shown
    assert "at least 299" in shown


def test_a_spreadsheet_with_decimal_commas(tmp_path):
    (tmp_path / "a.csv").write_text(
        f'Text;Rating\n"{PROSE}";4,5\n{JUNK};1,5\n{JUNK};\n', "utf-8-sig"
    )
    result = calibrate(tmp_path / "a.csv")
    assert [result[name]["total"] for name in ("good_kept", "bad_caught", "kept")] == [1, 1, 3]


def test_reversed_labels_get_a_warning(tmp_path):
    path = write_lines(
        tmp_path / "a.jsonl", [{"text": PROSE, "label": 0}, {"text": JUNK, "label": 1}]
    )
    assert "reversed" in readgate("calibrate", path, "--catch-bad", 0.5).stderr


@pytest.mark.parametrize(
    ("row", "options", "status", "message"),
    [
        ({"text": PROSE}, [], 1, "--keep-share"),
        ({"text": PROSE, "label": 1, "rating": 4}, [], 1, "label or rating"),
        ({"text": PROSE, "label": "good"}, ["--catch-bad", 0.9], 1, "labelled bad"),
        ({"text": "", "label": "good"}, [], 1, "any threshold"),
        ({}, ["--keep-share", 0.5], 1, "no document"),
        ({}, ["--keep-good", 99], 2, "99%"),
        ({}, ["--keep-good", 0.9, "--keep-share", 0.5], 2, "one goal"),
    ],
)
def test_what_cannot_be_calibrated_is_refused(tmp_path, row, options, status, message):
    path = write_lines(tmp_path / "a.jsonl", [row])
    assert message in readgate("calibrate", path, *options, status=status).stderr
