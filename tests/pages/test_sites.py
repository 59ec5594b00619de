"""--sites: the user's rules for hosts."""

import orjson
import pytest
from click.testing import CliRunner

from stream_app import ReadgateError, Scorer
from stream_app.cli.main import main
from tests.scoring.prose import MORE, PARAGRAPHS

FIRST, SECOND, THIRD = PARAGRAPHS
PAGE = f"""<body class="post wide"><nav><a href=/>Home</a> <a href=/shop>Shop</a></nav>
<div class="article-body x"><p>{FIRST}</p><div class=highlight><pre>make all</pre></div>
<p id=second data-kind="long read">{SECOND}</p></div><aside><p>{THIRD}</p></aside>"""


@pytest.fixture(scope="module")
def scorer():
    return Scorer.load()


@pytest.fixture
def rules(tmp_path):
    def write(text):
        (tmp_path / "sites.toml").write_text(text, newline="")
        return tmp_path / "sites.toml"

    return write


def judged(path, url="https://www.example.org/a", page=PAGE, **options):
    return Scorer.load(sites=path, **options).score_record({"url": url, "html": page})


@pytest.mark.parametrize("clean", [False, True])
def test_keep_gives_all_of_its_elements_and_nothing_else_and_drop_wins(rules, clean):
    path = rules(
        '["example.org"]\nkeep = ["div.article-body", "nav"]\ndrop = ["div.highlight pre"]'
    )
    assert judged(path, clean=clean).text == f"Home Shop\n\n{FIRST}\n\n{SECOND}"


@pytest.mark.parametrize(
    "selector",
    [
        *("#second", "P#second", "[data-kind]", '[data-kind="long read"]', "p[data-kind~=read]"),
        *("[data-kind^='long']", "body.post .x.article-body #second", "html  div *[ID=second]"),
    ],
)
def test_each_kind_of_selector_finds_its_element(rules, selector):
    assert judged(rules(f'["example.org"]\nkeep = ["""{selector} """]')).text == SECOND


@pytest.mark.parametrize(
    "unseen",
    [
        *("<p hidden>x</p>", "<noscript><p>x</p></noscript>", "<del><p>x</p></del>"),
        *(
            "<div role=tooltip><p>x</p></div>",
            f"<div style=display:none><h1>x</h1><p>{FIRST}</div>",
        ),
    ],
)
def test_keep_leaves_out_hidden_matches_beside_a_visible_one(rules, unseen):
    path = rules('["example.org"]\nkeep = [".body p"]')
    assert judged(path, page=f"<div class=body><p>{FIRST}</p>{unseen}</div>").text == FIRST


def test_keep_leaves_out_a_hidden_copy_for_small_screens(rules):
    page = f"<div class=body><p>{FIRST}</div><div class=body style=display:none><p>{FIRST}</div>"
    assert judged(rules('["example.org"]\nkeep = ["div.body"]'), page=page).text == FIRST


def test_a_selector_that_matches_nothing_visible_keeps_what_is_hidden_but_not_struck(rules):
    path = rules('["example.org"]\nkeep = [".lead", ".rest", ".old"]')
    page = f"<p class=lead>{FIRST}<div hidden><p class=rest>One.</div><p><s class=old>Two.</s>"
    assert judged(path, page=page).text == f"{FIRST}\n\nOne."


@pytest.mark.parametrize("selector", ["table tbody tr", "table.x tbody", "tbody td"])
def test_a_table_has_the_body_that_a_browser_gives_it(rules, selector):
    page = f"<table class=x><tr><td>{FIRST}</table><p>{SECOND}"
    assert judged(rules(f'["example.org"]\nkeep = ["{selector}"]'), page=page).text == FIRST


@pytest.mark.parametrize("test", ["^=", "$=", "*=", "~="])
def test_an_empty_part_of_a_value_matches_nothing(rules, test):
    assert judged(rules(f"""["example.org"]\nkeep = ["[class{test}'']"]""")).site_rule_missed


def test_the_cuts_name_the_rule_and_what_it_keeps_is_not_trimmed(rules):
    salad = " ".join(sorted(MORE.split()))
    page = f"<main><p>{FIRST}<p>{salad}<p>{SECOND}</main><p>{THIRD}"
    verdict = judged(rules('["example.org"]\nkeep = ["main"]'), page=page, clean=True, explain=True)
    assert salad in verdict.text
    assert [(cut.text, cut.reason) for cut in verdict.cut_blocks] == [(THIRD, "site_rule")]


@pytest.mark.parametrize(
    ("url", "expected"),
    [
        ("http://example.org", FIRST),
        ("https://a.b.EXAMPLE.org.:8080/x", FIRST),
        ("https://user@blog.example.org/", THIRD),
        ("https://old.blog.example.org/", THIRD),
        ("example.org/no-scheme", FIRST),
        ("example.org/a//b?c=https://blog.example.org/", FIRST),
        ("//example.org/", FIRST),
        ("https://xn--strae-oqa.de/", THIRD),
        ("https://Straße.de/", THIRD),
        ("https://xn--bcher-kva.example/", SECOND),
    ],
)
def test_the_longest_host_wins(rules, url, expected):
    path = rules(
        '\ufeff["example.org"]\r\nkeep = ["body div p"]\r\ndrop = "#second"\r\n'
        '[blog.example.org]\nkeep = ["aside"]\n["bücher.example"]\nkeep = ["#second"]\n'
        '["straße.de"]\nkeep = ["aside"]'
    )
    assert judged(path, url).text == expected


@pytest.mark.parametrize("url", ["https://notexample.org/", "https://[", None, "/example.org"])
def test_other_hosts_are_left_to_the_model(rules, scorer, url):
    verdict = judged(rules('["example.org"]\nkeep = ["nav"]\nthreshold = 5'), url)
    assert (verdict.route, verdict.text) == ("readable", scorer.score_record(PAGE).text)


@pytest.mark.parametrize("field", ["html", "markdown", "text"])
def test_a_host_has_its_own_threshold_in_any_form(rules, field):
    scorer = Scorer.load(sites=rules('["example.org"]\nthreshold = 5'))
    records = [{"url": f"https://{host}/", field: MORE} for host in ("example.org", "example.com")]
    assert [each.route for each in scorer.score_records(records)] == ["unreadable", "readable"]


def test_where_keep_matches_nothing_the_model_chooses_and_that_is_counted(rules, scorer):
    arguments = [
        "score",
        "-",
        "--emit",
        "text",
        "--sites",
        str(rules('["a.example"]\nkeep = [".gone"]')),
    ]
    record = orjson.dumps({"url": "https://a.example/", "html": PAGE})
    result = CliRunner().invoke(main, arguments, input=record)
    assert orjson.loads(result.stdout)["text"] == scorer.score_record(PAGE).text
    assert judged(arguments[-1], "https://a.example/").site_rule_missed


def test_a_rule_does_not_let_json_ld_bring_back_what_it_dropped(rules):
    script = orjson.dumps({"@type": "Article", "articleBody": MORE}).decode()
    page = f'<script type="application/ld+json">{script}</script><p class=secret>{MORE}</p>'
    assert judged(rules('["example.org"]\ndrop = [".secret"]'), page=page).text == ""


def test_a_rule_that_drops_nothing_leaves_json_ld_alone(rules):
    script = orjson.dumps({"@type": "Article", "articleBody": MORE}).decode()
    page = f'<script type="application/ld+json">{script}</script><nav><a href=/>Home</a></nav>'
    assert judged(rules('["example.org"]\ndrop = [".advert"]'), page=page).text == MORE


def test_a_page_without_html_misses_a_keep_rule(rules):
    scorer = Scorer.load(sites=rules('["a.example"]\nkeep = ["main"]'), clean=True)
    records = [{"url": "https://a.example/", field: MORE} for field in ("html", "markdown", "text")]
    assert all(each.site_rule_missed for each in scorer.score_records(records))


@pytest.mark.parametrize("field", ["markdown", "text"])
def test_selectors_read_the_html_that_comes_beside_a_crawlers_text(rules, field):
    scorer = Scorer.load(sites=rules('["a.example"]\ndrop = [".ad"]'))
    page = {field: f"{FIRST}\n\n{SECOND}", "html": f"<p>{FIRST}<p class=ad>{SECOND}"}
    ruled, other = scorer.score_records([page | {"url": f"https://{x}.example/"} for x in "ab"])
    assert (ruled.text, other.text) == (FIRST, page[field])


def test_a_dropped_menu_leaves_the_article_of_json_ld(rules):
    script = orjson.dumps({"@type": "Article", "articleBody": MORE}).decode()
    page = f'<script type="application/ld+json">{script}</script><nav>Home</nav><p>Loading'
    assert judged(rules('["example.org"]\ndrop = ["nav"]'), page=page).text == MORE


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('["a.org"]\nkeep = ["div > p"]', "child combinator"),
        ('["a.org"]\nkeep = ["h1+p"]', "sibling"),
        ('["a.org"]\ndrop = ["p:first-child"]', "pseudo-class"),
        ('["a.org"]\ndrop = ["p, a"]', "comma"),
        ('["a.org"]\ndrop = [""]', "nothing"),
        ('["a.org"]\ndrop = ["[a"]', r"'\[a'"),
        ('["a.org"]\nkeep = [1]', "list of selectors"),
        ('["a.org"]\nkepp = []', "unknown key 'kepp'"),
        ('["a.org"]\nthreshold = 7', "from 1 to 5"),
        ('["https://a.org/"]\nthreshold = 2', "expected a host"),
        ('["a.org"]\n["A.org"]', "twice"),
        ("threshold = 2", "under a host"),
        ("[a.org", "as TOML"),
    ],
)
def test_a_wrong_rule_is_refused_with_the_cause(rules, text, cause):
    with pytest.raises(ReadgateError, match=cause):
        Scorer.load(sites=rules(text))
