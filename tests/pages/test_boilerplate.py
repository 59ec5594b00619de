"""The rules for long boilerplate, behind a network that cuts only sidebars."""

from random import Random

import numpy as np
import orjson
import pytest

from model_export.content.example import blocks_of
from stream_app.documents import Document
from stream_app.pages.boilerplate import Reason
from stream_app.pages.classifier import BlockModel
from stream_app.pages.features.context import NAMES
from stream_app.scoring.block_model import SETTINGS, WEIGHTS
from stream_app.scoring.bundle import Bundle
from tests.pages.test_classifier import HEAD, NETWORK, reference_reasons
from tests.pages.texts import NOTICES
from tests.reference import boilerplate as reference
from tests.scoring.prose import MORE, PARAGRAPHS

BUNDLE = Bundle.open()
TABLES = [BUNDLE.arrays(WEIGHTS)[name] for name in ("words", "names")]
TUNING = orjson.loads(BUNDLE.read(SETTINGS))["tuning"]
LAYERS = {name: np.zeros_like(array) for name, array in NETWORK.items()}
LAYERS["dense"][NAMES.index("in_sidebar"), 0] = LAYERS["encoder"][0, -HEAD] = 1
LAYERS["output"][0], LAYERS["output_bias"][0] = -1000, 9
AS_LISTS = {name: array.tolist() for name, array in LAYERS.items()}
MODEL = BlockModel(*TABLES, AS_LISTS, TUNING)

PROSE = "".join(f"<p>{each}</p>" for each in PARAGRAPHS)
ARTICLE, INTRODUCTION = PROSE * 3, f"<p>{PARAGRAPHS[0]}</p>"
CONSENT = f"<p>{NOTICES['cookies']}</p>" * 30 + "<ul><li>Adverts Ltd</ul>"
CAPTION = "Ann Lee opens the new bridge over the gorge, with the mayor and the town's band."
SLIDE = f"<figure><img><figcaption>{CAPTION}</figcaption></figure>"
LINK = "<li><a href=/>Afghan Hound</a>"
ROW = "<tr><td><a href=/>Oslo</a><td><a href=/>Norway</a>"


def numbered(form, times):
    return "".join(map(form.format, range(times)))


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


def test_a_policy_that_reuses_the_dialog_s_markup_stays():
    assert not cuts(f"<h1>Cookie policy</h1><div class=cookie-modal-content>{CONSENT}</div>")


def in_an_article(markup):
    return f"{PROSE}{markup}{ARTICLE}"


def gallery(slides):
    return f"<div class=gallery>{slides}</div>"


@pytest.mark.parametrize("name", ["gallery", "owlCarousel", "slideshow", "slider", "js-lightbox"])
@pytest.mark.parametrize("slide", [SLIDE, f"<img><p class=media__caption>{CAPTION}</p>"])
def test_a_long_gallery_s_captions_go_from_an_article(name, slide):
    cut = cuts(in_an_article(f"<div class={name}>{slide * 80}</div>"))
    assert cut == {CAPTION: Reason.BOILERPLATE}


def test_a_title_that_each_slide_repeats_does_not_make_a_gallery_an_article():
    slide = f"<h3>Photos</h3>{SLIDE}<p><b>The agency</b></p>"
    assert CAPTION in cuts(in_an_article(gallery(slide * 30)))


def prose_of(words):
    return f"<p>{'word ' * (words - 1)}word.</p>"


@pytest.mark.parametrize(
    ("form", "least"),
    [
        (ARTICLE + gallery(SLIDE * 30) + "{}", 50),
        (gallery(SLIDE * 30) + "{}", 300),
        (column("{}") + f"<ul>{LINK * 50}</ul>", 100),
    ],
    ids=["after a gallery", "beside a gallery", "beside a menu"],
)
def test_a_rule_needs_enough_prose(form, least):
    assert cuts(form.format(prose_of(least)))
    assert not cuts(form.format(prose_of(least - 1)))


GALLERIES_OF_CONTENT = {
    "a photo essay": ARTICLE + gallery(SLIDE * 80),
    "a short story after pictures": gallery(SLIDE * 80) + PROSE,
    "a banner": in_an_article(gallery(f"<div class=carousel-caption><h1>Tides</h1>{MORE}</div>")),
    "steps": in_an_article(gallery(numbered("<h2>Step {}</h2>" + SLIDE, 30))),
    "bold titles": in_an_article(gallery(numbered("<p><b>Step {}</b></p>" + SLIDE, 30))),
    "named titles": in_an_article(gallery(numbered("<p class=title>Step {}</p>" + SLIDE, 30))),
    "products": in_an_article(f"<div class=product-gallery>{SLIDE * 30}</div>"),
    "a range": in_an_article(f"<div class=products>{gallery(SLIDE * 30)}</div>"),
    "a post with comments": gallery(f"<h1>Tides</h1>{SLIDE * 30}") + ARTICLE,
    "a gallery for each slide": in_an_article(gallery(SLIDE) * 30),
    "slides of prose": in_an_article(gallery(f"<img><p>{MORE}</p>" * 9)),
    "a table": in_an_article(gallery(f"<table class=caption-top>{ROW * 200}</table>")),
    "a wrapper": f"<article class=has-gallery>{in_an_article(SLIDE * 30)}</article>",
}


@pytest.mark.parametrize("kind", GALLERIES_OF_CONTENT)
def test_a_gallery_that_may_be_content_stays(kind):
    assert not cuts(GALLERIES_OF_CONTENT[kind])


def test_a_long_menu_beside_the_prose_goes():
    assert cuts(f"{column(PROSE)}<ul>{LINK * 200}</ul>") == {"Afghan Hound": Reason.BOILERPLATE}


LINKS = f"<ul>{LINK * 60}</ul>"
LINKS_OF_CONTENT = {
    "a ranking": column(PROSE + LINKS),
    "a section": f"<main><section>{PROSE}</section><section>{LINKS}</section></main>",
    "wrappers": "".join(column(column(each)) for each in ("<h1>Dogs</h1>", PROSE, LINKS)),
    "an article's body": f"<article><header>{column(PROSE)}</header>{LINKS}</article>",
    "under a heading": f"{column(PROSE)}<h2>Breeds</h2>{LINKS}",
    "under a linked heading": f"{column(PROSE)}<h2><a href=/>Breeds</a></h2>{LINKS}",
    "an index": column(INTRODUCTION) + LINKS,
    "a short list": f"{column(PROSE)}<ul>{LINK * 20}</ul>",
    "products": column(PROSE) + LINKS.replace(">A", "><img>A"),
    "a table": f"{column(PROSE)}<table>{ROW * 200}</table>",
}


@pytest.mark.parametrize("kind", LINKS_OF_CONTENT)
def test_links_that_may_be_content_stay(kind):
    assert not cuts(LINKS_OF_CONTENT[kind])


def test_a_menu_does_not_take_an_article_s_links_with_it():
    poems = LINKS.replace("Afghan Hound", "Ode to Autumn")
    assert [*cuts(f"{column(PROSE)}<article>{poems}</article>{LINKS}")] == ["Afghan Hound"]


def test_a_heading_that_is_cut_does_not_spare_a_menu():
    assert "Afghan Hound" in cuts(f"{column(PROSE)}<aside><h2>Breeds</h2></aside>{LINKS}")


def some_page(random):
    """The network cuts each `<aside>`, so the rules meet blocks that are already gone."""

    def several(form, *counts):
        count = random.choice(counts)
        aside = f"<aside>{numbered(form, 3)}</aside>" if random.random() < 0.4 else ""
        return numbered(form, count) + aside

    titles = [
        "",
        "<h3>Photos</h3>",
        "<h3>Step {}</h3>",
        "<p><b>Step {}</b></p>",
        "<p id=title>{}</p>",
    ]
    links = [LINK.replace("Afghan ", "Afghan " * count) for count in (1, 7, 8)]
    notices = f"<p>{NOTICES['cookies']}</p>" * random.randint(1, 9)
    parts = [
        *(INTRODUCTION, PROSE, ARTICLE, ARTICLE, "<h1>Tides</h1>", "<h2>The modal</h2>"),
        *(CONSENT, f"{INTRODUCTION}<div id=consent-dialog>{notices}{PROSE}</div>"),
        *(gallery(several(title + SLIDE * 7, 2, 3)) for title in titles),
        *(f"<ul>{several(link, 49, 50)}</ul>" for link in [*links, LINK.replace(">A", "><img>A")]),
        *(f"<aside>{PROSE}</aside>", column(INTRODUCTION), column(PROSE)),
        f"<table>{ROW * 60}</table>",
    ]
    names = ["a", "b", "c", "d", "cookie-modal", "gallery", "caption", "product"]

    def nested(depth):
        if not depth or random.random() < 0.2:
            return random.choice(parts)
        inside = "".join(nested(depth - 1) for _ in range(random.choice([1, 1, 2])))
        tag = "article" if random.random() < 0.1 else "div"
        return f"<{tag} class={random.choice(names)}>{inside}</{tag}>"

    markup = "".join(nested(3) for _ in range(random.randint(2, 4)))
    return blocks_of(Document(None, markup, form="html"))


def expected_reasons(blocks):
    return reference_reasons(blocks, TABLES, AS_LISTS, TUNING)


@pytest.fixture(scope="module")
def pages():
    return [some_page(Random(seed)) for seed in range(600)]


def test_the_rules_are_those_of_the_reference(pages):
    for blocks in pages:
        expected = expected_reasons(blocks)
        assert list(MODEL.choose(blocks, True)[0].reasons) == list(expected * (not expected.all()))


@pytest.mark.parametrize(
    ("rule", "value"),
    [
        ("ABOUT_DIALOGS", "no such words"),
        ("DIALOG_SCORE", 0.5),
        ("DIALOG_SCORE", 2.5),
        ("TITLE_EMPHASIS", 1),
        ("TITLES", set()),
        ("PRODUCTS", set()),
        ("ARTICLE", 0),
        ("LONG_GALLERY", 0),
        ("PROSE_BESIDE_GALLERY", 0),
        ("PROSE_AFTER_GALLERY", 0),
        ("FEWEST_SLIDE_TITLES", 4),
        ("PROSE_BESIDE_MENU", 0),
        ("FEWEST_LINKS", 49),
        ("LONGEST_MENU_ITEM", 7),
        ("LONGEST_MENU_ITEM", 9),
    ],
)
def test_each_rule_changes_one_of_those_pages(pages, rule, value, monkeypatch):
    def changes(blocks):
        with monkeypatch.context() as patch:
            patch.setattr(reference, rule, value)
            without = expected_reasons(blocks)
        return (without != expected_reasons(blocks)).any()

    assert any(map(changes, pages))
