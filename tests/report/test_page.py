import os
import shutil
import subprocess
import sys

import pytest
from playwright.sync_api import sync_playwright

from stream_app.report.excerpts import excerpt
from stream_app.scoring.verdict import Span
from stream_app.streaming.tools.brokers.embedded import embedded_broker
from tests.documents.samples import FIRST, JUNK, PROSE
from tests.files_cli.running import readgate, verdicts, write_lines

MARKUP = '</script><img src=x onerror="document.title=1"><!--$script'
ROWS = [
    *({"text": PROSE[: 150 + 20 * n], "url": "https://www.good.example/a"} for n in range(15)),
    *({"text": JUNK[n:], "url": "https://junk.example/b"} for n in range(10)),
    {"text": JUNK, "url": "https://__proto__/"},
    {"text": "", "url": "http://[broken"},
    {"no": "text"},
]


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


def test_counts_follow_the_threshold_as_scoring_would(open_report, tmp_path):
    page = open_report(ROWS, "--threshold", 3.12)
    assert page.inner_text("#threshold-value") == "3.12"
    assert page.inner_text("#dead-letters") == "1"
    seen = set()
    for step in (0, -30, 25, 38):
        page.fill("#threshold", str(step))
        threshold = page.inner_text("#threshold-value")
        routes = [v["route"] for v in verdicts(tmp_path / "a.jsonl", "--threshold", threshold)]
        assert page.inner_text("#readable") == str(routes.count("readable"))
        assert page.inner_text("#unreadable") == str(routes.count("unreadable"))
        assert all(float(s) <= float(threshold) for s in page.locator("#below b").all_inner_texts())
        assert all(float(s) >= float(threshold) for s in page.locator("#above b").all_inner_texts())
        seen.add(routes.count("readable"))
    assert len(seen) > 1


def test_hosts_and_reasons(open_report):
    page = open_report(ROWS)
    assert page.locator("#hosts td:first-child").all_inner_texts()[:2] == [
        "junk.example",
        "__proto__",
    ]
    assert page.locator("#hosts td").nth(1).inner_text() == "10 of 10"
    assert "empty" in page.locator("#reasons td:first-child").all_inner_texts()
    assert page.is_hidden("#coherence")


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


def test_a_long_text_keeps_its_spans_in_context():
    text = "a" * 5000 + "bad" + "z" * 5000
    before, marked, after = excerpt(text, [Span(5000, 5003, "salad")])
    assert marked == ("bad", "salad")
    assert (before[0][-1], after[0][0]) == ("a", "z")
    assert len(before[0] + after[0]) < 600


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
