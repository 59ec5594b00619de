"""What the first release promised, against files that it wrote. Never regenerate them.

Its bundle is the shipped one of that day cut to 500 words, with linear regressors.
"""

from pathlib import Path

import click
import orjson
import pytest
import readgate
from click.testing import CliRunner
from prometheus_client.parser import text_string_to_metric_families

import stream_app
from stream_app import Scorer, Span, Verdict
from stream_app.cli.main import main
from stream_app.streaming.worker.headers import verdict_headers
from stream_app.streaming.worker.health import Health
from stream_app.streaming.worker.metrics import Metrics
from tests.streaming.harness import readgate_headers

FROZEN = Path(__file__).parent / "first_release"
BUNDLE, SETTINGS = FROZEN / "bundle", FROZEN / "settings.toml"
INTERFACE = orjson.loads((FROZEN / "interface.json").read_bytes())
CASES = [orjson.loads(line) for line in (FROZEN / "verdicts.jsonl").read_bytes().splitlines()]


def command(name):
    return main.get_command(click.Context(main), name)


@pytest.fixture(scope="module")
def scorer():
    return Scorer.load(BUNDLE, features=True, coherence=True, explain=True, salvage=True)


@pytest.mark.parametrize("place", range(len(CASES)))
def test_its_bundle_gives_the_same_verdicts(scorer, place):
    found = scorer.score(CASES[place]["text"], place).to_dict()
    for name, value in CASES[place]["verdict"].items():
        # A score is rounded to three places, and processors differ in the last.
        is_measured = name in ("score", "coherence", "features") and value is not None
        assert found[name] == (pytest.approx(value, 1e-4, 1.5e-3) if is_measured else value), name


def test_its_bundle_borrows_the_shipped_models_to_clean_a_page():
    first, second = CASES[0]["text"].split("\n\n")
    page = f"<nav><a href=/>Home</a> <a href=/shop>Shop</a></nav><p>{first}</p><p>{second}</p>"
    verdict = Scorer.load(BUNDLE, clean=True).score_record({"html": page})
    assert (verdict.route, verdict.text.split()) == ("readable", CASES[0]["text"].split())


@pytest.mark.parametrize("name", INTERFACE["commands"])
def test_its_flags_and_variables_remain(name):
    found = {
        flag: option.envvar
        for option in command(name).params
        for flag in option.opts + option.secondary_opts
    }
    assert INTERFACE["commands"][name].items() <= found.items()


def test_its_settings_file_means_the_same_to_run():
    root = click.Context(main)
    values = command("run").make_context("run", ["--config", str(SETTINGS)], root).params
    expected = {
        "brokers": "kafka-1:9092",
        "threshold": 4.5,
        "emit": "text",
        "max_bytes": 1_000_000,
        "input_topic": ("pages", "feeds"),
        "delivery": "exactly-once",
        "coherence": True,
        "explain": False,
    }
    assert {name: values[name] for name in expected} == expected


def test_its_settings_file_means_the_same_to_score():
    arguments = ["score", "--config", str(SETTINGS), "--model", str(BUNDLE), "-"]
    record = orjson.dumps({"page": {"body": CASES[0]["text"]}})
    verdict = orjson.loads(CliRunner().invoke(main, arguments, input=record).stdout)
    # A bare verdict: `emit` at the top of the file was meant for `run`.
    assert verdict["score"] == pytest.approx(CASES[0]["verdict"]["score"], abs=1.5e-3)
    assert verdict["route"] == "unreadable"
    assert verdict["spans"]


def test_its_library_names_and_keywords_remain():
    for name in INTERFACE["names"]:
        assert getattr(stream_app, name) is getattr(readgate, name)
    with_defaults = Scorer.load(**INTERFACE["keywords"] | {"model": BUNDLE})
    assert with_defaults.options == Scorer.load(BUNDLE).options


def test_its_verdict_fields_keep_their_order_and_headers():
    verdict = Verdict(*INTERFACE["verdict"])
    assert [getattr(verdict, name) for name in INTERFACE["fields"]] == INTERFACE["verdict"]
    verdict.spans = [Span(*span) for span in verdict.spans]
    headers = readgate_headers(verdict_headers(verdict, "documents:0:7"))
    assert INTERFACE["headers"].items() <= headers.items()


def test_its_metrics_keep_their_types_and_labels():
    metrics = Metrics(Health(9))
    families = {
        family.name: family for family in text_string_to_metric_families(metrics.render().decode())
    }
    labels = {
        each._name: list(each._labelnames)
        for each in metrics._registry._collector_to_names
        if hasattr(each, "_labelnames")
    }
    for name, (kind, *expected) in INTERFACE["metrics"].items():
        assert (families[name].type, labels[name]) == (kind, expected)
