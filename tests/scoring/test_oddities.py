"""The shipped model keeps what a reader finds clear, however odd it looks, and drops real junk."""

import tomllib
from pathlib import Path
from textwrap import fill

import pytest

TEXTS = tomllib.loads(Path(__file__).with_name("oddities.toml").read_text(encoding="utf-8"))
FORMS = {
    "capitals": str.upper,
    "title case": str.title,
    "lower case": str.lower,
    "one word a line": lambda text: "\n".join(text.split()),
    "a narrow column": lambda text: fill(text, 24),
    "a wide column": lambda text: fill(text, 100),
}
MISSES = ("Scots", "planted keyword")


def named(section):
    miss = pytest.mark.xfail(strict=True, reason="the shipped model gets it wrong")
    return [
        pytest.param(text, id=name, marks=[miss] * (name in MISSES))
        for name, text in TEXTS[section].items()
    ]


@pytest.mark.parametrize("text", named("clear"))
def test_clear_text_is_kept(scorer, text):
    assert scorer.score(text).route == "readable"


@pytest.mark.parametrize("text", named("junk"))
def test_junk_is_dropped(scorer, text):
    assert scorer.score(text).route == "unreadable"


@pytest.mark.parametrize("text", named("tables"))
def test_a_table_of_facts_is_told_from_a_menu(scorer, text):
    reasons = scorer.score(text).reasons
    assert reasons[:1] == ["layout"]
    assert "boilerplate" not in reasons


def test_a_menu_with_bars_is_no_table(scorer):
    bars = "Home | Shop | About us | Contact | Log in\nPrivacy | Terms\n"
    assert scorer.score(bars + TEXTS["junk"]["footer"]).reasons[0] == "boilerplate"


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("number", range(3))
def test_plain_prose_that_names_nobody_scores_well_in_any_form(scorer, form, number):
    assert scorer.score(FORMS[form](TEXTS["clear"][f"nameless {number}"])).score > 3.5
