import json
import os
import random
import shutil
import subprocess
import sys
from collections import Counter

import pytest
from playwright.sync_api import sync_playwright

from stream_app.report.legend import MEANINGS
from stream_app.streaming.tools.brokers.embedded import embedded_broker
from stream_app.streaming.tools.demo import SAMPLE
from tests.documents.samples import FIRST, JUNK, PROSE, SECOND
from tests.files_cli.running import readgate, verdicts, write_lines

MARKUP = '</script><img src=x onerror="document.title=1"><!--$script'
ROWS = [
    *({"text": PROSE[: 150 + 20 * n], "url": "https://www.good.example/a"} for n in range(15)),
    *({"text": JUNK[n:], "url": "https://junk.example/b"} for n in range(10)),
    {"text": JUNK, "url": "https://__proto__/"},
    {"text": "", "url": "http://[broken"},
    {"no": "text"},
]


def mixed():
    """The demo's texts, whole and as sentences drawn from all of them, which are incoherent."""
    generator = random.Random(0)
    texts = [
        json.loads(line)["text"]
        for line in SAMPLE.read_bytes().splitlines()
        if b'"text": "' in line and line.endswith(b"}")
    ]
    sentences = [sentence for text in texts for sentence in text.split(". ")]
    texts += [". ".join(generator.sample(sentences, generator.randint(3, 12))) for _ in range(60)]
    return [{"text": text, "url": f"https://{generator.randrange(12)}.example/"} for text in texts]


MIXED = [*mixed(), *ROWS]


def table(page, name):
    cells = [
        page.locator(f"#{name} td:nth-child({n}):not(.note)").all_inner_texts() for n in (1, 2)
    ]
    return list(zip(*cells, strict=True))


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium") or shutil.which("google-chrome")
    if chromium is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Chromium is not installed")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def open_report(browser, tmp_path):
    """Any error in the page, and any request but the page's own, fails the test."""
    page, problems = browser.new_page(), []
    page.on("pageerror", problems.append)
    page.on("console", problems.append)
    page.on(
        "request", lambda request: request.url.endswith("report.html") or problems.append(request)
    )

    def opened(rows, *options):
        readgate(
            "report",
            write_lines(tmp_path / "a.jsonl", rows),
            "-o",
            tmp_path / "report.html",
            *options,
        )
        page.goto((tmp_path / "report.html").as_uri())
        return page

    yield opened
    page.close()
    assert not problems


def on_page(page):
    """Everything that the page says, and the marks in it."""
    marks = page.eval_on_selector_all("mark", "all => all.map(mark => mark.outerHTML)")
    return page.inner_text("body"), marks


@pytest.mark.parametrize("options", [[], ["--min-coherence", 2]], ids=["alone", "min-coherence"])
def test_moving_the_threshold_gives_what_a_fresh_run_gives(open_report, tmp_path, options):
    page, moved = open_report(MIXED, "--threshold", 3.12, *options), {}
    assert page.inner_text("#threshold-value") == "3.12"
    for step in (page.get_attribute("#threshold", "min"), -25, 8, 38):
        page.fill("#threshold", str(step))
        threshold = page.inner_text("#threshold-value")
        run = verdicts(tmp_path / "a.jsonl", "--threshold", threshold, *options)
        unreadable = [verdict for verdict in run if verdict["route"] == "unreadable"]
        assert page.inner_text("#unreadable") == str(len(unreadable))
        assert page.inner_text("#readable") == str(len(run) - len(unreadable) - 1)
        assert {name: int(count) for name, count in table(page, "reasons")} == Counter(
            reason for verdict in unreadable for reason in verdict["reasons"]
        )
        assert all(float(s) < float(threshold) for s in page.locator("#below b").all_inner_texts())
        assert all(float(s) >= float(threshold) for s in page.locator("#above b").all_inner_texts())
        if threshold == "1.00":  # Only their coherence can reject scored texts here.
            assert ("disjointed" in page.inner_text("#reasons")) == bool(options)
        moved[threshold] = on_page(page)
    assert list(moved) == ["1.00", "1.87", "3.52", "5.00"]
    for threshold, shown in moved.items():
        assert on_page(open_report(MIXED, "--threshold", threshold, *options)) == shown


def test_the_line_can_be_dragged_and_the_slider_stays_put_on_a_phone(open_report):
    page = open_report(MIXED)
    page.set_viewport_size({"width": 360, "height": 740})
    line, bars, slider = (
        page.locator(name).bounding_box() for name in ("#cut", "#histogram", "#threshold")
    )
    page.mouse.move(line["x"], line["y"] + 9)
    page.mouse.down()
    for share, threshold in ((0.75, "4.00"), (1.05, "5.00"), (0, "1.00")):
        page.mouse.move(bars["x"] + share * bars["width"], line["y"] + 9)
        assert page.inner_text("#threshold-value") == threshold
        assert page.locator("#threshold").bounding_box() == slider
        assert page.evaluate("document.documentElement.scrollWidth") == 360


def test_clean_shows_what_is_cut_and_the_tokens_saved(open_report):
    salad = " ".join(random.Random(0).sample(PROSE.replace(".", "").split(), 90))
    page = open_report([{"text": f"{PROSE}\n\n{salad}"}], "--clean")
    (cut,) = page.locator("#cuts del").all_inner_texts()
    assert salad[:100] in cut
    assert FIRST[:100] in page.inner_text("#cuts")
    assert page.inner_text("#saving").startswith(f"{90 + salad.count(',')} tokens saved")
    assert page.is_visible("#clean-limit")
    page.fill("#threshold", page.get_attribute("#threshold", "max"))
    assert "(100.0%)" in page.inner_text("#saving")


def test_hosts_and_reasons(open_report):
    page = open_report(ROWS)
    assert page.locator("#hosts td:first-child").all_inner_texts()[:2] == [
        "junk.example",
        "__proto__",
    ]
    assert page.locator("#hosts td").nth(1).inner_text() == "10 of 10"
    assert "empty" in page.locator("#reasons td:first-child").all_inner_texts()
    assert MEANINGS["empty"] in page.inner_text("#reasons")
    assert table(page, "languages")[0][0] == "English (en)"
    assert page.is_hidden("#coherence")
    assert page.is_hidden("#clean")


def test_crawled_text_stays_text_and_spans_mark_the_right_characters(open_report, tmp_path):
    text = f"😀😀 {FIRST} {MARKUP}\n{JUNK}"
    page = open_report([{"id": MARKUP, "url": f"javascript:{MARKUP}", "text": text}])
    assert page.text_content("article .text") == text
    assert MARKUP in page.text_content("article .note")
    assert (page.title(), page.locator("img, a").count()) == ("readgate report", 0)
    spans = sorted(
        verdicts(tmp_path / "a.jsonl", "--explain")[0]["spans"], key=lambda s: s["start"]
    )
    assert spans
    assert page.locator("mark").all_text_contents() == [text[s["start"] : s["end"]] for s in spans]


def test_coherence_is_shown_when_asked_for(open_report):
    page = open_report(ROWS, "--coherence")
    assert page.is_visible("#coherence")
    assert "coherence" in page.inner_text("#above")


def test_a_long_example_shows_its_best_stretch_and_what_is_left_out(open_report):
    text = "\n".join([JUNK, JUNK, FIRST, SECOND, FIRST, JUNK])
    page = open_report([{"text": text}])
    assert page.inner_text(".best") in " ".join([FIRST, SECOND, FIRST])
    assert "casino" in page.locator("mark").first.inner_text()
    assert f"of its {len(text.split())} words are not shown" in page.inner_text(".left-out")
    assert page.locator("#legend dd").first.inner_text() in MEANINGS.values()


def test_the_report_does_not_overwrite_its_input(tmp_path):
    page = tmp_path / "report.html"
    page.write_text("<p>A crawled page.</p>")
    assert "also an input" in readgate("report", tmp_path, "-o", page, status=1).stderr


def test_a_sample_of_topics(browser, tmp_path):
    def readgate(*arguments):  # In a process of its own, since Playwright holds the event loop.
        subprocess.run([sys.executable, "-m", "stream_app", *arguments], check=True)

    with embedded_broker() as brokers:
        for topic, rows in (("kept", ROWS[:15]), ("dropped", ROWS[15:])):
            path = write_lines(tmp_path / "a.jsonl", rows)
            readgate("publish", path, "--brokers", brokers, "--input-topic", topic)
        topics = ["--topic", "kept", "--topic", "dropped"]
        readgate("report", *topics, "--brokers", brokers, "-o", tmp_path / "report.html")
    with browser.new_page() as page:
        page.goto((tmp_path / "report.html").as_uri())
        assert (page.inner_text("#documents"), page.inner_text("#dead-letters")) == ("27", "1")
        assert "kept, dropped" in page.inner_text("#origin")


def test_a_damaged_file_fails_the_run_but_the_rest_is_reported(tmp_path):
    (tmp_path / "a.jsonl.gz").write_bytes(b"\x1f\x8b\x08")
    write_lines(tmp_path / "b.jsonl", ROWS)
    result = readgate("report", tmp_path, "-o", tmp_path / "report.html", status=1)
    assert "from 28 records" in result.stdout
    assert "cut off" in result.stderr
