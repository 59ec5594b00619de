"""Draws the picture of the report in the docs: `python -m benchmarks.report_picture`.

The corpus is made from the demo's sample: runs of its sentences, some damaged, on made-up hosts.
The damage needs a thesaurus, such as Debian's mythes-en-us.
"""

import random
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import orjson
from playwright.sync_api import sync_playwright

from model_export.data.damage import TRAINED
from stream_app import Scorer
from stream_app.documents import Document, MessageReader, read_files

SAMPLE = Path("stream_app/streaming/tools/sample.jsonl")
PICTURE = Path("docs/images/report.png")
DAMAGED_SHARE_BY_HOST = {
    "news.example": 0.05,
    "library.example": 0.1,
    "recipes.example": 0.15,
    "blog.example": 0.25,
    "forum.example": 0.4,
    "scans.example": 0.7,
    "deals.example": 0.9,
}


def pages(count: int) -> Iterator[dict[str, str]]:
    generator, scorer = random.Random(1), Scorer.load()
    documents = [record.document for record in read_files([SAMPLE], MessageReader())]
    texts = [document.text for document in documents if isinstance(document, Document)]
    clean = [text for text in texts if (scorer.score(text).score or 0) >= 4]
    for number in range(count):
        host = generator.choice(list(DAMAGED_SHARE_BY_HOST))
        sentences = re.split(r"(?<=\.) ", generator.choice(clean))
        words = " ".join(sentences[generator.randrange(max(len(sentences) - 2, 1)) :]).split(" ")
        # A few lost words keep the copies of one text from all having one score.
        text = " ".join(word for word in words if generator.random() > 0.03)
        if generator.random() < DAMAGED_SHARE_BY_HOST[host]:
            text = generator.choice(TRAINED).apply(text, generator, clean)
        yield {"url": f"https://{host}/{number}", "text": text}


def main() -> None:
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        Path(folder, "sample.jsonl").write_bytes(b"\n".join(map(orjson.dumps, pages(1200))))
        report = [sys.executable, "-m", "stream_app", "report", "sample.jsonl"]
        subprocess.run(report, cwd=folder, check=True)
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1120, "height": 1640})
        page.goto(Path(folder, "report.html").as_uri())
        page.screenshot(path=PICTURE)


if __name__ == "__main__":
    main()
