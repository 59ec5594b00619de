"""The block model does not read an id that stands for a heading."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from model_export.content.example import blocks_of
from stream_app.documents import Document
from tests.pages.reading import PROSE, text_of

FORMS = (
    "<h2{}>{}</h2>",
    "<section{}><h3>{}</h3><p>More.</p></section>",
    "<div{}>\n <span></span>\n <header><h2>{}</h2></header><p>More.</p></div>",
)
PERMALINK = "<a href=#{}>&para;</a>"


def is_named_by(name, form, heading):
    def names(attribute):
        page = Document(None, form.format(attribute, heading), form="html")
        return blocks_of(page).as_records()["names"]

    return names(f" id='{name}'") != names("")


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize(
    ("name", "heading", "is_a_name"),
    [
        ("reading-cookies", "Reading cookies", False),
        ("2_reading_cookies", "4.2. Reading <code>cookies</code>", False),
        ("terms--conditions", "Terms &amp; conditions", False),
        ("whats-a-cookie", "What&#x27;s a cookie?", False),
        ("cookies", "Cookies" + PERMALINK.format("cookies"), False),
        ("gerer-le-menu", PERMALINK.format("gerer-le-menu") + "A.1 Gérer le menu", False),
        ("comments", "3 Comments", True),
        ("comments", "<a href=#comments>Comments</a>", True),
        ("comments", "Comments" + PERMALINK.format("response"), True),
        ("comments", "Comments <a href=#comments>(12)</a>", True),
        ("cookies", "Cookies <a href=#cookies> &#182;</a>", False),
        ("recent-posts-2", "Recent Posts", True),
        ("cookie-banner", "We value your privacy", True),
        ("cookie-banner", "Cookie <b>banner</b> settings", True),
    ],
)
def test_an_id_is_a_name_unless_it_stands_for_its_heading(form, name, heading, is_a_name):
    assert is_named_by(name, form, heading) == is_a_name


def test_a_heading_further_down_does_not_count():
    assert is_named_by("cookie-banner", "<div{}><p>Hello</p><h2>{}</h2></div>", "Cookie banner")


def test_an_anchor_still_shows_that_a_hidden_answer_unfolds():
    page = "<p>{0}</p><div id={1} hidden><h3>{1}</h3><p>Yes.</p></div>"
    assert "Yes." in text_of(page.format(PROSE, "accordion-panel"))
    assert "Yes." not in text_of(page.format(PROSE, "other-thing"))


def letters(text):
    return re.sub("</?b>|[^a-z]", "", text.lower())


words = st.lists(st.sampled_from(["ab", "Ab", "cd", "abcd", "7", "é", "<b>cd</b>"]), max_size=3)


@given(words, words, st.sampled_from(FORMS), st.sampled_from(["id", "id-ab", "other"]))
def test_anchors_are_those_of_the_plain_rule(parts, heading, form, target):
    name, heading = re.sub("</?b>", "", "-".join(["id", *parts])), " ".join(["Id", *heading])
    is_a_phrase = re.fullmatch("[a-z]+[^a-z].*[a-z]", name.lower())
    is_anchor = target == name or bool(is_a_phrase and letters(name) == letters(heading))
    assert is_named_by(name, form, heading + PERMALINK.format(target)) != is_anchor
