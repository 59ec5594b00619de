"""The docs keep up with the commands and the verdict."""

import dataclasses
import re

import click
import pytest

import stream_app
from model_export.evaluation import coherence_page, model_card_page
from stream_app.cli.main import COMMANDS, main
from stream_app.features.screening import REASONS
from tests.project.checkout import ROOT

_DOCS = ROOT / "docs"
_PAGES = {
    path.relative_to(_DOCS).as_posix(): path.read_text(encoding="utf-8")
    for path in _DOCS.rglob("*.md")
}
_CONFIGURATION = _PAGES["configuration.md"]


def flags_in(text):
    return set(re.findall(r"--[a-z][a-z-]*", text))


def flags_of(name):
    command = main.get_command(click.Context(main), name)
    return flags_in(" ".join(flag for p in command.params for flag in p.opts + p.secondary_opts))


@pytest.mark.parametrize("name", COMMANDS)
def test_every_option_is_documented(name):
    assert flags_of(name) - flags_in("\n".join(_PAGES.values())) == set()


def test_the_reference_names_no_option_that_is_gone():
    assert flags_in(_CONFIGURATION).difference(*map(flags_of, COMMANDS), ["--help"]) == set()


def test_the_library_the_verdict_and_its_reasons_are_documented():
    names = [
        *stream_app.__all__,
        *(field.name for field in dataclasses.fields(stream_app.Verdict)),
        *filter(None, REASONS),
        *stream_app.Scorer.load().manifest.defects,
    ]
    assert [name for name in names if f"`{name}`" not in _CONFIGURATION] == []


def test_links_between_pages_lead_somewhere():
    broken = [
        (page.name, target)
        for page in [ROOT / "README.md", *_DOCS.rglob("*.md")]
        for target in re.findall(r"\]\(([\w./-]+)[)#]", page.read_text(encoding="utf-8"))
        if not (page.parent / target).exists()
    ]
    assert broken == []


@pytest.mark.parametrize(
    ("name", "source"), [("model-card", model_card_page), ("coherence", coherence_page)]
)
def test_a_page_shows_the_shipped_bundles_figures(name, source):
    tables = source.recorded_tables(stream_app.Scorer.load().manifest)
    page = _PAGES[f"research/{name}.md"]
    assert [table.name for table in tables if table.to_markdown() not in page] == []
