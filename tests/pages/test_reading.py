"""The compiled readers: against their plain reference and other parsers, and at their limits."""

import html
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.fidelity import GFM, false_numbers, sort_numbers
from stream_app import Scorer
from stream_app.pages.blocks import MAX_BLOCKS
from stream_app.pages.html.tree import MAX_NODES
from stream_app.pages.markdown import MAX_MARKS
from tests.pages import strategies
from tests.pages.reading import PROSE, blocks_of, markers_of, text_of
from tests.pages.strategies import nested_tokens, tangled_tokens, written
from tests.reference import blocks as reference

# The space before each leaves no doubt about where words end.
spaced = st.sampled_from(
    [" a", " Été.", " 7,", " \n b  c\n", " 市议会\xa0", " A line that goes on and on,", " é <"]
)
SPANS = ("td", "td", "th", "td rowspan=2", "td colspan=2", "td rowspan=3 colspan=2")
# Where a cell or a list stands out of place, the small pages say what becomes of it.
LOOSE_TAGS = [tag for tag in strategies.TAGS if tag not in ("table", "h1", "ol")]


def described(blocks):
    return [[block.kind, block.text, len(block.gap), markers_of(block)] for block in blocks]


@settings(max_examples=150)
@given(nested_tokens(spaced, SPANS) | tangled_tokens(spaced, LOOSE_TAGS))
def test_html_gives_the_blocks_of_the_reference(tokens):
    assert described(blocks_of(written(tokens))) == reference.of_tokens(tokens)


@given(strategies.plain_pages)
def test_plain_text_gives_the_blocks_of_the_reference(text):
    blocks = blocks_of(text, "text")
    expected = [words.split() for _, words, _, _ in reference.of_text(text)]
    assert [block.text.split() for block in blocks] == expected
    assert all(block.text == text[block.source_start : block.source_end] for block in blocks)


def test_plain_text_has_rows_and_code():
    text = "One.\nPlan\tA\nBasic\t40\n```\na\n\n  b\n```\n| a | b |\n| 1 | 2 |\n```\nTwo."
    kinds = [block.kind for block in blocks_of(text, "text")]
    assert kinds == ["paragraph", "row", "row", "code", "row", "row", "paragraph", "paragraph"]


numbers = st.sampled_from(["1", "23", "456", "7.", "8,", ".9", " ", "x"])
AROUND_NUMBERS = (
    *("p", "div", "b", "span", "a", "sup", "sub", "del", "h2", "video"),
    *("span hidden", "span class=a", "span style=display:block", "span style=vertical-align:super"),
)


@settings(max_examples=200)
@given(nested_tokens(numbers, SPANS, AROUND_NUMBERS))
def test_the_text_has_no_number_that_the_page_does_not_show(tokens):
    kinds = sort_numbers(f"<!doctype html><p>{PROSE} {PROSE}</p>{written(tokens)}")
    *_, hidden, never_shown = kinds.values()
    assert not hidden | never_shown


def squeezed(text):
    return "".join(text.split())


@given(
    nested_tokens(strategies.texts) | tangled_tokens(strategies.texts, LOOSE_TAGS),
    st.sampled_from(["\n", "\r\n"]),
    st.sampled_from(["", "\ufeff<!doctype html>\n "]),
)
def test_a_block_points_to_its_stretch_of_the_html(tokens, line_end, start):
    page = start + written(tokens).replace("\n", line_end)
    for block in blocks_of(page):
        source = page[block.source_start : block.source_end]
        assert squeezed(block.text) == squeezed(html.unescape(re.sub("<[^>]*>", "", source)))
        assert source == source.strip(" \r\n")


markdown_pages = st.lists(
    st.sampled_from(
        [
            *("été", "a b", "市", "😀", "&amp;", " ", " ", "\n", "\n\n", "\n\n", "\r\n", "\\*"),
            *("\n# ", "\n> ", "\n- ", "\n  - ", "\n1. ", "\n    ", "\n```\n", "\n\n***\n"),
            *(" *c* ", " **d** ", " `e` ", "[f](/ü)", "![ü](ü)", "\n\n|g|h|\n|-|-|\n|i||\n\n"),
        ]
    ),
    max_size=25,
).map("".join)


@given(markdown_pages)
def test_markdown_has_the_words_that_another_parser_finds(page):
    ours, theirs = text_of(f"A\n\n{page}", "markdown"), text_of(GFM.render(f"A\n\n{page}"))
    assert squeezed(ours) == squeezed(theirs)


@given(markdown_pages, st.sampled_from(["", "\ufeff", "---\ntitle: é\n---\n"]))
def test_a_block_points_to_its_stretch_of_the_markdown(page, start):
    page, end = start + page, len(start)
    for block in blocks_of(page, "markdown"):
        assert end <= block.source_start < block.source_end <= len(page)
        source, end = iter(page[block.source_start : block.source_end]), block.source_end
        assert all(character in source for character in squeezed(block.text))


def test_markdown_ranges_leave_out_the_marks():
    page = "# Café\n\n* one [two](https://example.org) three\n\n> A &amp; B\n\n<p>raw é</p>"
    ranges = [page[each.source_start : each.source_end] for each in blocks_of(page, "markdown")]
    assert ranges == ["Café", "one [two](https://example.org) three", "A &amp; B", "raw é"]


@pytest.mark.parametrize(
    "wrapper",
    ["<div hidden>", "<div style='opacity:0'>", "<noscript>", "<template>", "<body hidden>"],
)
def test_a_page_that_shows_no_article_keeps_its_hidden_one(wrapper):
    assert text_of(f"<p>Loading</p>{wrapper}" + f"<p>{PROSE}" * 3).count(PROSE) == 3


@pytest.mark.parametrize("formula", ["<script type=math/tex>x</script>", "<math alttext=x></math>"])
def test_a_page_with_a_formula_can_be_scored(formula):
    assert Scorer.load().score_record({"html": f"<p>{PROSE} {formula}"}).text == f"{PROSE} x"


def test_the_page_itself_is_no_term_with_a_tooltip():
    assert text_of("<b>An</b> <i class=tooltip>annuity</i>") == "An annuity"


TANGLES = {
    "paths": "<svg>" + "<path>" * 80_000 + "</g>" * 80_000,
    "nested": "<div>" * 100_000,
    "nested tables": "<table><tr><td><ul><li><blockquote>" * 1000,
    "end tags in comments": "<div><!-- </div> -->" * 5000,
    "open formatting": "".join(f"<p><b id={n}></p>" for n in range(100)) + "<p></p>" * 5000,
    "attributes": "<p " + " ".join(f"a{n}=1" for n in range(50_000)) + ">",
    "options": "<select>" + "<option>" * 50_000 + "</select>",
}


@pytest.mark.parametrize("markup", TANGLES.values(), ids=TANGLES)
def test_a_page_that_would_stall_a_tree_builder_keeps_its_words(markup):
    assert text_of(f"{markup}<script>hidden()</script><p>{PROSE}</p>") == PROSE


def test_a_page_past_a_limit_is_a_dead_letter_and_spares_its_batch():
    records = [
        {"html": "<p>a" * (MAX_BLOCKS + 2)},
        {"html": "<br>" * MAX_NODES},
        {"markdown": "*a" * (MAX_MARKS + 1)},
    ]
    *large, small = Scorer.load().score_records([*records, {"html": f"<p>{PROSE}"}])
    for verdict in large:
        assert (verdict.route, verdict.reasons) == ("dead_letter", ["too_large"])
        assert f"{MAX_BLOCKS:,} blocks" in verdict.detail
    assert small.text == PROSE


def test_the_check_of_titles_finds_a_fused_number():
    page = "<title>Rooms</title><h1>Room for <del>2</del>4 guests</h1><p>Open 24 hours.</p>"
    assert false_numbers("Room for 24 guests", page) == {"24"}
    assert not false_numbers("Room for 4 guests", page)


@pytest.mark.parametrize("first", ["", "&emsp;"])
@pytest.mark.parametrize("cell", ["1", "1999", "éé"])
def test_a_span_from_a_blank_row_repeats_nothing(first, cell):
    page = f"<table><tr><th>a<th>b<tr><td>{first}<td rowspan=2>&emsp;<tr><td>{cell}</table>"
    assert text_of(page) == f"a\tb\n{cell}"
