"""Titles, authors and dates, on made-up pages."""

import json
import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from stream_app import Scorer
from stream_app.documents import Document
from stream_app.pages.choosing import visible_blocks
from stream_app.pages.html.tree import Tree
from stream_app.pages.metadata import article_body, find_metadata, markup, stated_metadata
from stream_app.pages.source import prepare
from tests.reference import metadata as reference

TITLE = "The old bridge opens again"
PROSE = (
    "The bridge over the gorge carried its first cars in four years this morning, after repairs "
    "that cost twice what the council had planned."
)
STORY = f"<p>{PROSE}</p>" * 6
URL = "https://www.gorgegazette.example/news/bridge"


def read(text, form="html", url=None, **stated):
    document = Document(None, text, url, form=form, **stated)
    return find_metadata(document, prepare([document])[0], visible_blocks(document))


def page(head="", top="", under="", end="", after="", heading=f"<h1>{TITLE}</h1>"):
    article = f"<article>{heading}{under}{STORY}{end}</article>"
    return f"<html><head>{head}</head><body><div>{top}{article}{after}</div></body></html>"


def script(value):
    text = value if isinstance(value, str) else json.dumps(value)
    return f'<script type="application/ld+json">{text}</script>'


def article(**fields):
    return {"@type": "NewsArticle", "headline": TITLE} | fields


def meta(name, content):
    return f'<meta name="{name}" content="{content}">'


def body_of(html):
    article = article_body(prepare([Document(None, html, form="html")])[0])
    return article and article[0]


@pytest.mark.parametrize(
    ("stated", "title"),
    [
        (f"{TITLE} | Gorge Gazette", TITLE),
        (f"{TITLE} - The Gorge Gazette", TITLE),
        (f"{TITLE} – Valley Post", TITLE),
        (f"Gorge Gazette: {TITLE}", TITLE),
        (f"Valley Post | {TITLE}", TITLE),
        (f"{TITLE} | Local | Valley Post", TITLE),
        (f"{TITLE} - gorgegazette.example", TITLE),
        ("Repairs - what they cost and who pays", "Repairs - what they cost and who pays"),
        ("The long story of the bridge - Part 2", "The long story of the bridge - Part 2"),
        ("Review: A well-built bridge", "Review: A well-built bridge"),
        ("老桥今天重新通车_本地频道_峡谷网", "老桥今天重新通车"),
        ("古い橋が再び開通｜峡谷新聞", "古い橋が再び開通"),
        ("Gorge Gazette", None),
        *[(each, each) for each in ("A new route for London - Dublin", "The bridge – Part Two")],
        *[(each, each) for each in ("GorgeGazette: A History", "Gorge Gazette - a history")],
    ],
)
def test_a_title_loses_the_name_of_its_site(stated, title):
    assert read(page(f"<title>{stated}</title>", heading=""), url=URL).title == title
    assert stated_metadata(Document(None, PROSE, URL, title=stated)).title == title


@pytest.mark.parametrize(
    ("parts", "title"),
    [
        ({}, TITLE),
        ({"head": meta("og:title", "Bridge news: all that you need to know")}, TITLE),
        ({"head": "<title>Gorge Gazette</title>", "top": "<h1>Gorge Gazette</h1>"}, TITLE),
        ({"top": '<h1><a href="/">Valley Post</a></h1>'}, TITLE),
        ({"top": "<svg><title>Menu</title></svg>", "heading": ""}, None),
        ({"heading": f"<h1>{TITLE} – Gorge Gazette</h1>"}, TITLE),
        ({"heading": f'<h1>{TITLE}<a class="headerlink" href="#a">¶</a></h1>'}, TITLE),
        ({"heading": "<h1>A count of 10<sup>9</sup> cells</h1>"}, "A count of 10^9 cells"),
        ({"heading": f"<h1>{TITLE}<sup>[1]</sup></h1>"}, TITLE),
        ({"heading": "<h1>Review | A bridge too dear</h1>"}, "Review | A bridge too dear"),
        ({"head": "<title>It's open</title>", "heading": "<h1>It’s <i>Open</i></h1>"}, "It’s Open"),
        (
            {
                "head": f"<title>Valley Post: {TITLE}</title>",
                "top": "<h1>Valley Post</h1>",
                "heading": f"<h2>{TITLE}</h2>",
            },
            TITLE,
        ),
        ({"head": f"<title>{TITLE}</title>", "heading": "", "after": "<h1>Sign up</h1>"}, TITLE),
        ({"head": script(article(headline="Salt &amp; ice")), "heading": ""}, "Salt & ice"),
        ({"head": script(article(headline="10<sup>9</sup> cars")), "heading": ""}, "10^9 cars"),
        ({"head": meta("og:title", "For <s>2</s> 4 cars"), "heading": ""}, "For 4 cars"),
        ({"head": script(article(headline="The <b> tag")), "heading": ""}, "The <b> tag"),
        ({"heading": f"<h1 hidden>The bridge stays shut</h1><h1>{TITLE}</h1>"}, TITLE),
        (
            {
                "head": "<title>Errors that can be mended - The Book of Languages</title>",
                "top": "<h1>The Book of Languages</h1>",
                "heading": "<h2>Errors that can be mended</h2>",
            },
            "Errors that can be mended",
        ),
    ],
)
def test_the_title_is_the_headline_as_it_is_shown(parts, title):
    assert read(page(**parts), url=URL).title == title


@pytest.mark.parametrize(
    ("heading", "title"),
    [
        ("Room for <del>2</del>4 guests", "Room for 4 guests"),
        ("Open after <i style='text-decoration:line-through'>6</i>8 days", "Open after 8 days"),
        ("Built in 1740<sup><a href='#fn2'>2</a></sup> by hand", "Built in 1740 by hand"),
        ("A count of 10<sup>9</sup> cells", "A count of 10^9 cells"),
        ("A <math><mfrac><mn>1</mn><mn>6</mn></mfrac></math> share", "A 1/6 share"),
    ],
)
def test_the_title_is_what_the_reader_gives_even_if_the_heading_is_not_kept(heading, title):
    html = page("<title>Gorge Gazette</title>", heading=f"<h1>{heading}</h1>")
    document = Document(None, html, URL, form="html")
    assert find_metadata(document, prepare([document])[0], []).title == title


@pytest.mark.parametrize(
    ("heading", "title"),
    [("Room for ~~2~~ 4", "Room for 4"), ("Built in 1740[^2] by hand", "Built in 1740 by hand")],
)
def test_markdown_opens_with_one_true_title(heading, title):
    record = {"markdown": f"# {heading}\n\n{PROSE}\n\n[^2]: Parish records."}
    verdict = Scorer.load(markdown=True).score_record(record)
    assert verdict.title == title
    assert verdict.text.startswith(f"# {title}\n\n{PROSE}")


NAMES = [
    *("US Food and Drug Administration", "Royal Bank of Scotland", "José Ortega y Gasset"),
    *("Ahmed Ali el Masri", "Di Maria Rossi", "Von Miller Jr.", "De Luca, Maria"),
]


@pytest.mark.parametrize("name", [*NAMES, "García Márquez, Gabriel José", "Ann Lee and Sons"])
def test_a_structured_name_stays_whole(name):
    for head in (
        script(article(author=[{"name": name}, "By Tom Ray"])),
        meta("citation_author", name) + meta("citation_author", "Tom Ray"),
    ):
        assert read(page(head)).author == f"{name}; Tom Ray"
    assert read(PROSE, "text", author=f"{name}; Tom Ray").author == f"{name}; Tom Ray"


@pytest.mark.parametrize(
    ("stated", "author"),
    [
        ("By Ann Lee", "Ann Lee"),
        ("by Ann Lee, Tom Ray and Eva de Wit", "Ann Lee; Tom Ray; Eva de Wit"),
        ("Ann Lee; Tom Ray; ann lee", "Ann Lee; Tom Ray"),
        ("Ann Lee, Senior Transport Editor", "Ann Lee"),
        ("Ann Lee Staff Writer", "Ann Lee"),
        ("Ann Lee, Ph.D. (https://example.org/ann)", "Ann Lee"),
        *[(f"Ann Lee of {employer}", "Ann Lee") for employer in ("Reuters", "NPR News")],
        ("Ann Lee for the Gorge Gazette", "Ann Lee"),
        ("ann@example.org (Ann Lee)", "Ann Lee"),
        ("Von Jörg Maß und Eva Roth", "Jörg Maß; Eva Roth"),
        ("Di Stefano", "Di Stefano"),
        ("Lee, Ann", "Lee, Ann"),
        ("Tom Ray, Jr.", "Tom Ray, Jr."),
        ("Ann and Tom Ray", "Ann and Tom Ray"),
        ("Food and Drug Administration", "Food and Drug Administration"),
        (
            "Centers for Disease Control and Prevention",
            "Centers for Disease Control and Prevention",
        ),
        *[(name, name) for name in NAMES],
        ("作者：王小明、李华", "王小明; 李华"),
        ("https://example.org/ann", None),
        ("@annlee", None),
        ("admin", None),
    ],
)
def test_a_field_gives_only_names(stated, author):
    assert read(page(meta("author", stated))).author == author
    assert stated_metadata(Document(None, PROSE, author=stated)).author == author


@pytest.mark.parametrize(
    ("under", "author"),
    [
        ("<p>By Ann Lee | 5 March 2024</p>", "Ann Lee"),
        ("<p>By Ann Lee, March 5, 2024</p>", "Ann Lee"),
        (
            "<div id=author-details><h3>Author details</h3><p><a class=name>Ann Lee</a></div>",
            "Ann Lee",
        ),
        ("<p>Posted on March 5, 2024 by Ann Lee in Roads</p>", "Ann Lee"),
        ('<p>By <a href="/a">Ann Lee</a> and <a href="/t">Tom Ray</a></p>', "Ann Lee; Tom Ray"),
        ("<p>By Ann Lee, Transport Editor, and Tom Ray</p>", "Ann Lee; Tom Ray"),
        ('<p class="byline"><b>Ann Lee</b><span class="role">Roads Desk</span></p>', "Ann Lee"),
        ('<a rel="author" href="/a">Ann Lee</a> <a href="/roads">Roads Desk</a>', "Ann Lee"),
        ('<p itemprop="author"><span itemprop="name">Ann Lee</span> 3 min</p>', "Ann Lee"),
        ('<i itemprop="author"><meta itemprop="name" content="Ann Lee"></i>', "Ann Lee"),
        ("<div>Written by</div><div>Ann Lee</div>", "Ann Lee"),
        ('<p>Reviewed by <a href="/author/t">Tom Ray</a></p><p>By Ann Lee</p>', "Ann Lee"),
        ("<p>Par Léa Martin, le 5 mars 2024</p>", "Léa Martin"),
        ("<p>2024年3月5日 来源：峡谷网 作者：王小明</p>", "王小明"),
        ("<p>Photo by Tom Ray</p>", None),
        ("<figure><figcaption>By Tom Ray</figcaption></figure>", None),
        ("<p>By Monday the road was clear.</p>", None),
        ("<p>By Christmas, Tom Ray had left</p>", None),
        ("<h2>By the numbers</h2>", None),
        *[(f"<h2>By {way}</h2>", None) for way in ("Train", "The Numbers", "Public Transport")],
        *[(f"<p><b>By {way}</b></p>", None) for way in ("Train", "The Numbers")],
        ("<p>By Ann Lee and Tom Ray, San Francisco</p>", "Ann Lee; Tom Ray"),
        ('<p class="author-name">Ann Lee, San Francisco</p>', "Ann Lee"),
        ("<p>By Ann Lee, Tom Ray, Eva Roth</p>", "Ann Lee; Tom Ray; Eva Roth"),
        ("<h4>Written by Ann Lee</h4>", "Ann Lee"),
        ("<p>By The Associated Press</p>", "The Associated Press"),
        *[(f"<p>By Ann Lee, {at}</p>", "Ann Lee") for at in ("San Francisco", "BBC Wales", "Oslo")],
        ('<p>By <a href="/a">Ann Lee</a>, <a href="/t">Tom Ray</a></p>', "Ann Lee; Tom Ray"),
        ('<p style="display:none" class="byline">By Tom Ray</p><p>By Ann Lee</p>', "Ann Lee"),
        ("<p>By <s>Tom Ray</s> Ann Lee</p>", "Ann Lee"),
        (
            "".join(
                f'<div class="author-name">{line}</div>'
                for line in ("Written By", "Ann Lee", "AI Writer, Acme", "Senior Writer")
            ),
            "Ann Lee",
        ),
    ],
)
def test_bylines(under, author):
    assert read(page(under=under)).author == author


def test_many_classes_do_not_hide_an_id_that_stands_for_a_heading():
    box = f"<div id=author-details class='{'pt-md ' * 12}'><h3>Author details</h3>"
    assert read(page(under=f"{box}<p><a class=name>Ann Lee</a></div>")).author == "Ann Lee"


@pytest.mark.parametrize("stated", ["Ann Lee, Reporter", "Ann Lee | Senior Editor"])
def test_a_structured_name_loses_a_job(stated):
    assert read(page(script(article(author={"name": stated})))).author == "Ann Lee"


@pytest.mark.parametrize("count", ["- 1200 words", "– 2010 views"])
def test_a_count_after_a_date_makes_no_range(count):
    assert read(page(under=f"<p class=date>March 5, 2024 {count}</p>")).published == "2024-03-05"


def test_a_byline_beats_a_login_and_the_name_of_the_site():
    for stated in "alee", "Gorge Gazette":
        assert read(page(meta("author", stated), under="By Ann Lee"), url=URL).author == "Ann Lee"


CREDIT = '<span class="author">Tom Ray</span> <time datetime="2023-01-09">9 January 2023</time>'


@pytest.mark.parametrize(
    "parts",
    [
        {"after": f'<section id="comments"><div>{CREDIT}</div></section>'},
        {"end": f'<div class="comment">{CREDIT}</div>'},
        {"under": f'<div id="related-stories"><h3>Related stories</h3>{CREDIT}</div>'},
        {"after": f"<h3>2 Comments</h3><div>{CREDIT}</div>"},
        {"under": f'<div class="related-posts">{CREDIT}</div>'},
        {"after": f'<article>{CREDIT}<h2><a href="/b">Ferry</a></h2></article>'},
        {"after": f'<h3><a href="/b">The ferry stops for the winter</a></h3>{CREDIT}'},
        {"after": f"<aside>{CREDIT}</aside>"},
        {"top": '<header><span class="date">Tuesday, 5 March 2024</span></header>'},
        {"top": "<div>Tuesday, 5 March 2024</div>"},
        {"after": "<footer>© 2024. Built on 5 March 2024.</footer>"},
        {"under": "<p>The fair opens on <time>5 March 2024</time>.</p>"},
        {"under": "<p>The study was published on 5 March 2024.</p>"},
        {"under": "<h2>What happened on 5 March 2024</h2>"},
        {"under": "<p>Deadline: 5 March 2024</p>"},
        {"under": "<p>5–7 March 2024</p>"},
        {"under": "<p>10 December 1815 – 27 November 1852</p>"},
        {"under": '<p class="date">March 5, 2024 to April 9, 2024</p>'},
        {"under": "<p>5 March – 9 April 2024</p>"},
        {"under": "<p>10 December 1815</p>"},
        {"under": "<p hidden>5 March 2024</p>"},
        {"under": "<p>March 2024</p>"},
        {"under": "<p>Published 01/02/2024</p><p>5 March 2024</p>"},
        {"under": '<p><time datetime="2024-03-05">Updated 5 March</time></p>'},
        {"head": script(article(dateModified="2024-03-05"))},
        {"head": meta("date", "1970-01-01T00:00:00Z")},
        {"head": script(article(comment=[{"author": "Tom Ray", "datePublished": "2023-01-09"}]))},
    ],
)
def test_what_is_about_other_things_is_left_out(parts):
    assert read(page(**parts)) == (TITLE, None, None)


@pytest.mark.parametrize(
    "written",
    [
        *("2024-03-05T23:30:00-08:00", "2024-03-05T00:30:00+11:00", "2024/3/5", "05.03.2024"),
        *("March 5, 2024", "Mar. 5th, 2024", "5th of March 2024", "05-Mar-2024", "5 MARCH 2024"),
        *("Tue, 05 Mar 2024 23:30:00 GMT", "5. März 2024", "5 de marzo de 2024", "5 mars 2024"),
        *("5 марта 2024", "5 marca 2024", "2024年3月5日", "2024년 3월 5일", "令和6年3月5日"),
    ],
)
def test_forms_of_a_date(written):
    assert stated_metadata(Document(None, PROSE, published=written)).published == "2024-03-05"
    assert read(page(under=f"<p>{written}</p>")).published == "2024-03-05"


@pytest.mark.parametrize(
    ("written", "day"),
    [
        *[(each, "2024-03-05") for each in ("20240305", "20240305233000", "1709681400000")],
        ("Tue Mar 05 23:30:00 UTC 2024", "2024-03-05"),
        *[(each, "2024-03-25") for each in ("25/03/2024", "3/25/2024")],
        ("03/03/2024", "2024-03-03"),
        *[(each, None) for each in ("01/02/2024", "2024-03", "2024", "2024-02-30", "yesterday")],
    ],
)
def test_a_crawlers_date(written, day):
    assert stated_metadata(Document(None, PROSE, published=written)).published == day


@pytest.mark.parametrize(
    "parts",
    [
        {"under": "<p>Updated 9 April 2024 | Published 5 March 2024</p>"},
        {"under": "<p>Last updated:</p><p>9 April 2024</p><p>5 March 2024</p>"},
        {"under": '<time class="updated">9 April 2024</time> <time>5 March 2024</time>'},
        {"under": '<time datetime="2024-03-05">05/03/2024</time>'},
        {"under": "<p><s>3 March 2024</s> 5 March 2024</p>"},
        {"under": '<p><b class="sr-only">Updated</b> 9 April 2024</p><p>5 March 2024 - 10:30</p>'},
        {"under": '<meta itemprop="datePublished" content="2024-03-05">'},
        {"under": "<p>By Ann Lee on March 5, 2024</p>", "head": meta("date", "2024-04-09")},
        {"under": f"<p>LONDON, March 5, 2024 (Agency) - {PROSE}</p>"},
        {"under": "<p>Publié le 5 mars 2024 à 8h, mis à jour le 9 avril 2024</p>"},
        {"heading": f"<header><time>5 March 2024</time></header><h1>{TITLE}</h1>"},
        {"end": "<footer>Posted on <time>5 March 2024</time></footer>"},
        {"top": "<header>9 April 2024</header>", "under": "<p>5 March 2024 · 3 min read</p>"},
        {"head": meta("article:modified_time", "2024-04-09") + meta("pubdate", "2024-03-05")},
    ],
)
def test_the_date_is_that_of_publication(parts):
    assert read(page(**parts)).published == "2024-03-05"


@pytest.mark.parametrize(
    ("path", "day"),
    [
        *[(each, "2024-03-05") for each in ("2024/03/05/a", "2024/mar/5/a", "a/2024-03-05-b")],
        *[(each, None) for each in ("2024/03/a", "2024/03/10-tips", "2024/13/05/", "20240305")],
        ("a?from=/2024/03/05/", None),
    ],
)
def test_a_date_in_the_url(path, day):
    url = f"https://example.org/{path}"
    assert stated_metadata(Document(None, PROSE, url)) == (None, None, day)
    assert read(page(), url=url).published == day


def test_the_crawler_fills_what_the_page_lacks():
    stated = {"title": "Bridge | Valley Post", "author": "By Tom Ray", "published": "9 Jan 2023"}
    assert read(STORY, **stated) == ("Bridge", "Tom Ray", "2023-01-09")
    signed = page(under="By Ann Lee, 5 March 2024")
    assert read(signed, **stated) == (TITLE, "Ann Lee", "2024-03-05")


def test_a_graph_is_followed_to_the_pages_article():
    graph = [
        article(headline="Ferry stops", author="Eva Roth", datePublished="2023-01-09"),
        article(author=[{"@id": "#a"}, {"name": "Tom Ray"}], datePublished="2024-03-05T23:00-08"),
        {"@type": "Person", "@id": "#a", "name": "Ann Lee"},
        {"@type": "WebSite", "name": "The post of the valley"},
    ]
    stated = script({"@graph": graph})
    title = f"<title>{TITLE} - The post of the valley</title>"
    for html in page(title + stated, heading=""), page(stated):
        assert read(html) == (TITLE, "Ann Lee; Tom Ray", "2024-03-05")


def test_json_that_is_a_little_broken_is_read():
    broken = '//<![CDATA[\n{"@type": "Article", "author": "Ann\nLee"};\n//]]>'
    assert read(page(script(broken))).author == "Ann Lee"


@pytest.mark.parametrize(
    "scripts",
    [
        script("[" * 100_000),
        script('{"@graph":' * 900 + "1" + "}" * 900),
        script('{"a":' * 50_000),
        script('{"a":' + "9" * 10_000 + "}"),
        script([article()] * 30_000),
        script(article(author={"@id": "#a"}) | {"@id": "#a"}) * 2000,
    ],
    ids=range(6),
)
def test_json_past_the_limits_is_passed_over(scripts):
    html = page(scripts, under="<p>5 March 2024</p>")
    assert read(html)[::2] == (TITLE, "2024-03-05")
    assert body_of(html) is None


KEYS = "@type @id @graph @value mainEntity mainEntityOfPage url name headline author publisher"
JSON = st.recursive(
    st.none()
    | st.integers()
    | st.text(st.characters(exclude_characters="<"), max_size=8)
    | st.sampled_from(["Article", "WebPage", "WebSite", "#a", "\ud800", "By Ann Lee", "²0²4"]),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(st.sampled_from([*KEYS.split(), "datePublished", "articleBody"]), inner)
    ),
    max_leaves=12,
)


@given(JSON)
def test_any_json_gives_text_that_can_be_written(value):
    html = page(script(article() | value if isinstance(value, dict) else value), heading="")
    body = body_of(html)
    for text in *read(html, url=URL), body and body.text:
        assert text is None or text.encode()


WORDS = "By|by|Ann|Lee|and|,|:|;|(|)|-|\t|\n|5|March|2024|/|.|年|作者|_|@|&#9;|²|İ|\ud800| | | "


@given(st.lists(st.sampled_from(WORDS.split("|")), max_size=14).map("".join))
def test_any_words_give_text_that_can_be_written(text):
    results = [
        read(page(f"<title>{text}</title>", under=f'<p class="author">{text}</p>')),
        read(f"---\ntitle: {text}\nauthor: {text}\n---\n{text}", "markdown"),
        read(f"{text}\n\n{PROSE}", "text", text, title=text, author=text, published=text),
    ]
    for value in (value for result in results for value in result):
        assert value is None or value.strip().encode()


def test_the_body_has_the_range_of_its_script():
    text = json.dumps(article(articleBody="Caf&eacute; &amp; bridge"))
    html = f"<title>Ünïcode 橋</title>{script(text)}"
    body = body_of(html)
    assert (body.text, html[body.source_start : body.source_end]) == ("Café & bridge", text)


@pytest.mark.parametrize("body", ["<p>a &lt; b</p>", "&lt;p&gt;a &amp;lt; b&lt;/p&gt;"])
def test_the_body_keeps_its_markup(body):
    assert body_of(script(article(articleBody=body))).text == "<p>a &lt; b</p>"


@pytest.mark.parametrize(
    ("body", "text"),
    [
        *[(each, each) for each in ("Use the </div> tag, as List<String> does.", "?x=1&copy=2")],
        ("Both <b> and </b> are tags, as <br> is.", "Both <b> and </b> are tags, as <br> is."),
        ("It has <b>10<sup>9</sup></b> cells.", "It has 10^9 cells."),
        ("One &amp; two.<br>Three.", "One & two.\n\nThree."),
    ],
)
def test_a_body_is_read_as_html_only_if_it_is(body, text):
    html = "<title>Bridge</title>" + script(article(articleBody=f"{PROSE} {body}"))
    assert Scorer.load().score_record({"html": html}).text == f"{PROSE} {text}"


def test_the_body_is_not_a_teasers():
    head = f'<title>{TITLE}</title><link rel="canonical" href="{URL}">'
    teaser = article(headline="Ferry stops", articleBody="The ferry.")
    assert body_of(head + script([teaser, article(articleBody=PROSE)])).text == PROSE
    assert body_of(head + script(teaser | {"url": "https://example.org/ferry"})) is None
    assert body_of(head + script({"@type": "ItemList", "itemListElement": [teaser]})) is None


@pytest.mark.parametrize(
    "opening",
    [
        f'---\ntitle: "{TITLE}"\nauthor: [Ann Lee, Tom Ray]\ndate: 2024-03-05\n---\n# Repairs',
        f"---\ntitle: >-\n  {TITLE}\nauthors:\n  - name: Ann Lee\n    url: x\n  - Tom Ray\n"
        "lastmod: 2024-04-09\ndate: '2024-03-05T10:00:00Z'\n---",
        f"# {TITLE}\n\n*By [Ann Lee](/a) and Tom Ray* · March 5, 2024",
        f"## {TITLE}\n\n**Authors:** Ann Lee, Tom Ray\n**Date:** 2024-03-05",
    ],
)
def test_markdown(opening):
    text = f"{opening}\n\n{PROSE}\n\n# Costs\n\n{PROSE}"
    assert read(text, "markdown") == (TITLE, "Ann Lee; Tom Ray", "2024-03-05")


def test_a_later_heading_is_no_title():
    assert read(f"{PROSE}\n\n# Costs\n\n{PROSE}", "markdown").title is None


def test_plain_text_has_a_byline_but_no_title():
    text = f"{TITLE}\n\nBy Ann Lee\n\n5 March 2024\n\n{PROSE}"
    assert read(text, "text") == (None, "Ann Lee", "2024-03-05")
    assert read(f"9 April 2024\n\nHome\n\nSport\n\n{TITLE}\n\n{PROSE}", "text") == (None,) * 3


TEXTS = [
    " ",
    "By ",
    "Ann&nbsp;Lee\n",
    " 5 März  2024",
    "作者",
    "Bylines",
    PROSE[:60],
    PROSE,
    PROSE * 3,
]
CLASSES = "", "", "byline", "author-bio", "name", "date", "updated", "comments", "logo", "related"
LEAVES = [
    meta("Author", "Ann &amp;  Tom"),
    meta("viewport", "wide"),
    '<meta property="og:title" content="Bridge">',
    '<meta itemprop="datePublished" content="2024-03-05">',
    '<meta itemprop="name" content="Ann">',
    '<link rel="canonical" href="/a">',
    '<time datetime="2024-03-05"></time>',
    "<title>A &amp; B</title>",
    "<del>By Tom</del>",
    "<svg><title>Icon</title></svg>",
    script("{}"),
    '<script type="application/javascript">1</script>',
]
INLINE = ["span", "time", 'a href="/"', 'a href="/author/a"', 'a href="/" rel="author"']


def made_up(chance, depth=0, tags=("div", "div", "article", "header", "nav", "p", "h1", "h2")):
    parts = []
    for _ in range(chance.randint(0, 4 if depth else 14)):
        if depth > 3 or chance.random() < 0.45:
            parts.append(chance.choice(TEXTS if chance.random() < 0.75 else LEAVES))
            continue
        opening = chance.choice([*tags, *INLINE])
        tag = opening.split()[0]
        is_flow = tag in ("div", "article", "header", "nav")
        inner = made_up(chance, 4 if tag == "a" else depth + 1, tags if is_flow else ())
        parts.append(f'<{opening} class="{chance.choice(CLASSES)}">{inner}</{tag}>')
    return "".join(parts)


@pytest.mark.parametrize("seed", range(4))
def test_the_compiled_search_agrees_with_the_reference(seed):
    chance = random.Random(seed)
    for _ in range(100):
        html = made_up(chance).encode()
        tree, root = Tree(html).parsed(), reference.parse(html)
        assert markup.declarations(tree) == reference.declarations(root)
        for tag in "h1", "h2":
            assert markup.headings(tree, tag.encode()) == reference.headings(root, tag)
        start, end = sorted(chance.choices(range(len(html) + 1), k=2))
        assert [*markup.surroundings(tree, start, end)] == reference.surroundings(root, start, end)


@given(st.text(), st.integers(0, 20))
def test_the_compiled_helpers_agree_with_the_reference(text, count):
    assert markup.letters(text) == reference.letters(text)
    assert markup.line_of([(1, text), (2, "")]) == reference.line_of([(1, text), (2, "")])
    offset = markup.byte_offset(text.encode(), count)
    assert offset == len(text[:count].encode())
