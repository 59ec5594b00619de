"""What the shipped block model keeps of a page."""

import base64

import pytest

from stream_app import Scorer
from stream_app.documents import Document
from stream_app.scoring.content import ContentFinder
from tests.content.texts import FORMS, NOTICES, WHOLE, as_html, as_markdown
from tests.scoring.prose import GOOD, MORE, PARAGRAPHS

WRAPPERS = [
    "<aside><article>{}</article></aside>",
    '<div id="app"></div><noscript><div>{}</div></noscript>',
    '<nav class="top"><a href="/">Home</a><div>{}</div>',
    '<header><a href="/">Home</a><div class="post">{}</div>',
    '<div class="site_header"><div>{}</div></div>',
    '<div aria-hidden="true"><main>{}</main></div><div role="dialog"><button>OK</button></div>',
    '<div class="main-content"></div><div class="wrap">{}</div>',
    '<form id="aspnetForm"><table><tr><td>{}</table></form>',
]


@pytest.fixture(scope="module")
def kept():
    finder = ContentFinder(clean=True)
    return lambda text, form: finder.find([Document(None, text, form=form)])[0].joined()[0]


@pytest.fixture(scope="module")
def scorer():
    return Scorer.load()


@pytest.mark.parametrize("form", FORMS)
def test_menus_go(kept, form):
    assert kept(FORMS[form](PARAGRAPHS), form).split() == GOOD.split()


@pytest.mark.parametrize("around", WRAPPERS)
@pytest.mark.parametrize("parts", [PARAGRAPHS, [MORE]], ids=["three", "one"])
def test_an_article_is_found_whatever_holds_it(kept, around, parts):
    assert kept(as_html(parts, around), "html") == "\n\n".join(parts)


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("notice", NOTICES.values(), ids=NOTICES)
def test_a_notice_inside_an_article_goes(kept, form, notice):
    page = FORMS[form]([*PARAGRAPHS[:2], notice, PARAGRAPHS[2]])
    assert kept(page, form).split() == GOOD.split()


@pytest.mark.parametrize("kind", WHOLE)
def test_a_text_that_is_no_web_page_stays_whole(kept, kind, request):
    if kind == "recipe":
        request.applymarker(pytest.mark.xfail(strict=True, reason="its headings are cut"))
    assert kept(WHOLE[kind], "text") == WHOLE[kind]


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("notice", NOTICES.values(), ids=NOTICES)
def test_a_page_that_is_only_a_notice_keeps_it_to_be_named(kept, form, notice):
    assert notice in kept(FORMS[form]([notice]), form)


def test_markdown_in_the_text_field_is_scored_without_its_targets(scorer):
    picture = base64.b64encode(bytes(range(256)) * 20).decode()
    linked = GOOD.replace(" the ", ' [the](https://example.org/a_(b)?c=d "The") ')
    for text in linked, f"{GOOD}\n\n![](data:image/png;base64,{picture})", as_markdown(PARAGRAPHS):
        verdict = scorer.score_record({"text": text})
        assert (verdict.route, verdict.text.split()) == ("readable", GOOD.split())


def test_plain_text_is_cut_only_under_clean(scorer):
    page = FORMS["text"](PARAGRAPHS)
    assert scorer.score(page).text == page
    assert Scorer.load(clean=True).score(page).text == GOOD
