"""The rules for long boilerplate, behind a network that keeps every block."""

from random import Random

import numpy as np
import orjson
import pytest

from model_export.content.example import blocks_of
from stream_app.documents import Document
from stream_app.pages.boilerplate import Reason
from stream_app.pages.classifier import BlockModel
from stream_app.pages.features.context import inputs
from stream_app.pages.features.description import Description
from stream_app.scoring.block_model import SETTINGS, WEIGHTS
from stream_app.scoring.bundle import Bundle
from tests.pages.test_classifier import NETWORK
from tests.pages.texts import NOTICES
from tests.reference import block_choice
from tests.reference import boilerplate as reference
from tests.scoring.prose import MORE, PARAGRAPHS

BUNDLE = Bundle.open()
TABLES = [BUNDLE.arrays(WEIGHTS)[name] for name in ("words", "names")]
TUNING = orjson.loads(BUNDLE.read(SETTINGS))["tuning"]
KEEPS_ALL = {name: np.zeros_like(array).tolist() for name, array in NETWORK.items()}
MODEL = BlockModel(*TABLES, KEEPS_ALL | {"output_bias": [9]}, TUNING)

PROSE = "".join(f"<p>{each}</p>" for each in PARAGRAPHS)
ARTICLE, INTRODUCTION = PROSE * 3, f"<p>{PARAGRAPHS[0]}</p>"
CONSENT = f"<p>{NOTICES['cookies']}</p>" * 30 + "<ul><li>Adverts Ltd</ul>"
CAPTION = "Ann Lee opens the new bridge over the gorge, with the mayor and the town's band."
SLIDE = f"<figure><img><figcaption>{CAPTION}</figcaption></figure>"
LINK = "<li><a href=/>Afghan Hound</a>"


def repeated(form, times):
    """No two copies are alike, if the form has a place for letters."""
    return "".join(form.format("x" * number) for number in range(1, times + 1))


def column(markup):
    return f"<main><div>{markup}</div></main>"


def cuts(markup):
    blocks = blocks_of(Document(None, markup, form="html"))
    reasons = MODEL.choose(blocks, True)[0].reasons
    return {text: reason for text, reason in zip(blocks.texts(), reasons, strict=True) if reason}


@pytest.mark.parametrize("name", ["ads-cmp--modal", "CybotCookiebotDialog", "gdpr_modal"])
def test_a_consent_dialog_goes_although_it_outweighs_the_article(name):
    cut = cuts(f"{INTRODUCTION}<div id={name}>{CONSENT}</div>")
    assert cut == dict.fromkeys([NOTICES["cookies"], "Adverts Ltd"], Reason.NOTICE)


@pytest.mark.parametrize(
    "inside",
    [ARTICLE, f"<h1>Our cookies</h1>{CONSENT}", f"<h2>Using the modal</h2>{CONSENT}"],
    ids=["an article", "a policy", "a manual's section"],
)
def test_content_with_a_dialog_s_name_stays(inside):
    assert not cuts(f"{INTRODUCTION}<div id=cookie-modal>{inside}</div>")


@pytest.mark.parametrize("name", ["photo-gallery", "owlCarousel", "slideshow"])
@pytest.mark.parametrize("slide", [SLIDE, f"<img><p class=media__caption>{CAPTION}</p>"])
def test_a_gallery_s_captions_go_from_an_article(name, slide):
    cut = cuts(f"{PROSE}<div class={name}>{slide * 80}</div>{ARTICLE}")
    assert cut == {CAPTION: Reason.BOILERPLATE}


def test_a_title_that_each_slide_repeats_does_not_make_a_gallery_an_article():
    assert CAPTION in cuts(f"{ARTICLE}<div class=gallery>{('<h3>Photos</h3>' + SLIDE) * 9}</div>")


@pytest.mark.parametrize(
    "page",
    [
        f"{INTRODUCTION}<div class=gallery>{SLIDE * 80}</div>",
        f"{ARTICLE}<div class=gallery>{repeated('<h2>Bridge {}</h2>' + SLIDE, 9)}</div>",
        f"{ARTICLE}<div class=slideshow>{f'<img><p>{MORE}</p>' * 9}</div>",
        f"<article class=has-gallery>{ARTICLE}{SLIDE * 9}</article>",
    ],
    ids=["a photo essay", "slides with headings", "slides of prose", "a wrapper"],
)
def test_a_story_that_is_told_in_slides_stays(page):
    assert not cuts(page)


def test_a_long_menu_beside_the_prose_goes():
    assert cuts(f"{column(PROSE)}<ul>{LINK * 200}</ul>") == {"Afghan Hound": Reason.BOILERPLATE}


@pytest.mark.parametrize(
    "page",
    [
        column(f"{PROSE}<ol>{LINK * 200}</ol>"),
        f"<main><section>{PROSE}</section><section><ul>{LINK * 200}</ul></section></main>",
        f"{column(INTRODUCTION)}<ul>{LINK * 200}</ul>",
        f"{column(PROSE)}<ul>{LINK * 20}</ul>",
        f"{column(PROSE)}<ul>{LINK.replace('>A', '><img>A') * 200}</ul>",
        f"{column(PROSE)}<table>{'<tr><td><a href=/>Oslo</a><td><a href=/>Norway</a>' * 200}",
    ],
    ids=["a ranking", "a section", "an index", "a short list", "products", "a table"],
)
def test_links_that_may_be_content_stay(page):
    assert not cuts(page)


def some_page(random):
    slides = [SLIDE, f"<h3>Photos</h3>{SLIDE}", "<h3>Bridge {}</h3>" + SLIDE]
    links = [LINK, LINK, LINK.replace(">A", "><img>A"), LINK.replace("Hound", "Hound " * 8)]
    parts = [
        *(INTRODUCTION, PROSE, ARTICLE, CONSENT, "<h1>Tides</h1>", "<h2>The modal</h2>"),
        *(f"<div class=gallery>{repeated(each, random.randint(2, 4))}</div>" for each in slides),
        f"<ul>{random.choice(links) * random.choice([30, 49, 50, 70])}</ul>",
        f"<table>{'<tr><td><a href=/>Oslo</a><td><a href=/>Norway</a>' * 60}</table>",
    ]
    names = ["a", "b", "c", "d", "cookie-modal", "gallery", "caption"]

    def nested(depth):
        if not depth or random.random() < 0.2:
            return random.choice(parts)
        inside = "".join(nested(depth - 1) for _ in range(random.choice([1, 1, 2])))
        return f"<div class={random.choice(names)}>{inside}</div>"

    return blocks_of(Document(None, "".join(nested(3) for _ in range(3)), form="html"))


def expected_reasons(blocks):
    rows, words, _ = inputs(Description(blocks, *TABLES))
    return block_choice.reasons(blocks, rows, words, np.ones(len(words)), TUNING)


@pytest.fixture(scope="module")
def pages():
    return [some_page(Random(seed)) for seed in range(300)]


def test_the_rules_are_those_of_the_reference(pages):
    for blocks in pages:
        expected = expected_reasons(blocks)
        assert list(MODEL.choose(blocks, True)[0].reasons) == list(expected * (not expected.all()))


@pytest.mark.parametrize(
    ("rule", "switched_off"),
    [
        ("ABOUT_DIALOGS", "no such words"),
        ("NOTICE_SCORE", 99),
        ("PROSE_BESIDE_GALLERY", 0),
        ("FEWEST_SLIDE_HEADINGS", 99),
        ("PROSE_BESIDE_MENU", 0),
        ("FEWEST_LINKS", 49),
        ("LONGEST_LINK", 99),
    ],
)
def test_each_rule_changes_one_of_those_pages(pages, rule, switched_off, monkeypatch):
    def changes(blocks):
        with monkeypatch.context() as patch:
            patch.setattr(reference, rule, switched_off)
            without = expected_reasons(blocks)
        return (without != expected_reasons(blocks)).any()

    assert any(map(changes, pages))
