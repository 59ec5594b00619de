"""What the shipped block model keeps of a page."""

import base64
import re
from itertools import permutations
from random import Random

import pytest

from stream_app import Scorer
from stream_app.documents import Document
from stream_app.pages.choosing import Chooser
from stream_app.scoring.block_model import load_block_model
from tests.documents.samples import PROSE
from tests.pages.texts import FOREIGN, FORMS, NOTICES, WHOLE, as_html, as_markdown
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
def chooser():
    return Chooser(load_block_model(), clean=True)


@pytest.fixture(scope="module")
def kept(chooser):
    return lambda text, form: chooser.pages([Document(None, text, form=form)])[0].as_text().text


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
def test_a_text_that_is_no_web_page_stays_whole(kept, kind):
    assert kept(WHOLE[kind], "text") == WHOLE[kind]


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("notice", NOTICES.values(), ids=NOTICES)
def test_a_page_that_is_only_a_notice_keeps_it_to_be_named(kept, form, notice):
    assert notice in kept(FORMS[form]([notice]), form)


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("language", FOREIGN)
def test_menus_go_in_other_languages(kept, form, language):
    menu, *parts = FOREIGN[language]
    items = menu.split("|")
    assert (
        kept(FORMS[form](parts, top=items[:5], bottom=items[5:]), form).split()
        == " ".join(parts).split()
    )


@pytest.mark.xfail(strict=True, reason="a few teasers stay")
def test_a_short_article_is_found_beside_many_teasers(kept):
    sentences = f"{MORE} {PROSE}".split(". ")
    teasers = "".join(
        f'<div class="story"><h3><a href="/">{one[:50]}</a></h3><p>{other}.</p></div>'
        for one, other in permutations(sentences, 2)
    )
    page = as_html(PARAGRAPHS, "<article>{}</article><div>" + teasers + "</div>")
    assert kept(page, "html").split() == GOOD.split()


def test_the_offsets_of_a_record_of_several_pages_count_from_its_first():
    pages = [as_markdown([part]) for part in (MORE, PARAGRAPHS[0])]
    verdict = Scorer.load(clean=True).score_record({"data": [{"markdown": each} for each in pages]})
    source = "\n\n".join(pages)
    assert [(verdict.text[a:b], source[c:d]) for a, b, c, d, *_ in verdict.kept_blocks] == [
        (MORE, MORE),
        (PARAGRAPHS[0], PARAGRAPHS[0]),
    ]


@pytest.mark.parametrize("form", FORMS)
def test_the_first_line_of_a_story_behind_a_paywall_is_not_content(chooser, form):
    parts = ["The town council voted on Tuesday to repair the old…", NOTICES["paywall"]]
    page = Document(None, FORMS[form]([*parts, NOTICES["newsletter"]]), form=form)
    assert not chooser.pages([page])[0].has_content


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("length", [300, 6000])
def test_a_text_as_long_as_a_book_loses_little(kept, form, length):
    random, sentences = Random(0), re.split(r"(?<=\.)\s+", f"{GOOD} {MORE} {PROSE}")
    parts = [" ".join(random.sample(sentences, random.randint(3, 5))) for _ in range(length)]
    assert len(kept(FORMS[form](parts), form)) > 0.98 * len(" ".join(parts))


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


@pytest.mark.parametrize("name", ["ads-cmp--modal", "consentDialog", "cookie_modal"])
def test_a_consent_dialog_goes_but_not_a_page_that_has_its_name(kept, name):
    article, other = "".join(f"<p>{each}</p>" for each in PARAGRAPHS), f"<p>{MORE}</p>"
    assert MORE in kept(f"<div>{article}<div class=more>{other}</div></div>", "html")
    text = kept(f"<div>{article}<div class={name}>{other}</div></div>", "html")
    assert (PARAGRAPHS[0] in text, MORE in text) == (True, False)
    for tag in "div", "main", "article":
        text = kept(f"<{tag} class=has-{name}>{article}</{tag}><div>{other}</div>", "html")
        assert all(each in text for each in PARAGRAPHS)


@pytest.mark.parametrize("name", ["has-cookie-modal", "tag-consent-dialog"])
def test_a_wrapper_with_the_headline_stays_beside_more_prose(kept, name):
    story, comments = f"<h1>A library</h1><p>{MORE}</p>", "</p><p>".join(PARAGRAPHS)
    assert MORE in kept(f"<article class={name}>{story}</article><p>{comments}</p>", "html")


SECTIONS = ["<section id={}><h2>{}</h2>", "<section><h2 id={}>{}</h2>"]


def manual(form, heading):
    """It ends with a section whose id is made from its heading."""
    section = form.format(heading.lower().replace(" ", "-"), heading) + f"<p>{MORE}</p></section>"
    opening = "<h1>The manual</h1>" + "".join(f"<p>{each}</p>" for each in PARAGRAPHS)
    return f"<main>{opening}{section}</main>"


@pytest.mark.parametrize("form", SECTIONS)
@pytest.mark.parametrize("heading", ["The GDPR modal", "The CMP Dialog"])
def test_a_manual_s_section_on_such_dialogs_stays(kept, form, heading):
    page = manual(form, heading)
    text = kept(page, "html")
    assert (heading in text, MORE in text) == (True, True)
    assert "Your choices" not in kept(page.replace(heading, "Your choices"), "html")


@pytest.mark.parametrize("form", SECTIONS)
@pytest.mark.parametrize("heading", ["The cookie banner", "Footer options", "Writing comments"])
def test_a_manual_s_section_on_furniture_stays(kept, form, heading):
    assert f"{heading}\n\n{MORE}" in kept(manual(form, heading), "html")


def test_a_dialog_goes_although_it_has_a_headline_of_its_own(kept):
    dialog = f"<div class=cookie-modal><h1>A library for the town</h1><p>{MORE}</p></div>"
    article = "<h1>The old bridge</h1>" + "".join(f"<p>{each}</p>" for each in PARAGRAPHS)
    assert MORE in kept(dialog.replace("cookie-modal", "more") + article, "html")
    assert MORE not in kept(dialog + article, "html")


def test_notices_go_from_the_end_of_prose_that_has_only_line_breaks(kept):
    lines = [*PARAGRAPHS, MORE, *PARAGRAPHS[::-1], NOTICES["cookies"]]
    text = kept(f"<div>{'<br>'.join(lines)}</div>", "html")
    assert (MORE in text, NOTICES["cookies"] in text) == (True, False)
