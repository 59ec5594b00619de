"""A data folder of a few hundred kilobytes, made of the prose that comes with Python."""

import re
from pydoc_data.topics import topics
from random import Random

import orjson

from model_export.data.folder import RATED
from model_export.notices.examples import Example, written_examples
from tests.coherence.test_training import TREE
from tests.syntax.test_training import CONLLU, tabbed, write

CORPORA = "broadcast_conversation broadcast_news captions fiction legal newsgroup newswire"
RST_TEXT = "News. We left because it rained. They stayed. Nobody minded."
# In place of KenLM's estimator: a model of single words, in the form that lmplz prints.
LMPLZ = r"""
import collections, math, sys
words = open(sys.argv[sys.argv.index("--text") + 1]).read().split()
print("\\1-grams:\n-6 <unk> 0\n0 <s> 0\n-1 </s> 0")
for word, count in collections.Counter(words).items():
    print(math.log10(count / len(words)), word, 0)
print("\\2-grams:\n\\3-grams:\n\\4-grams:\n\\5-grams:\n\\end\\")
"""


def passages():
    prose = " ".join(" ".join(topics.values()).split())
    found = [*dict.fromkeys(re.findall(r"(?<=\. )[A-Z][a-z ,]{50,200}\.(?= )", prose))]
    return [" ".join(found[first : first + 5]) for first in range(len(found) - 5)]


def shuffled(text):
    return " ".join(Random(0).sample(text.split(), len(text.split())))


def write_rows(path, rows):
    write(path, "".join(orjson.dumps(row).decode() + "\n" for row in rows))


def rated(texts):
    """Of ten groups, two for each fold; every other text is word salad."""
    for number, text in enumerate(texts):
        good = {"text": text, "readability": 5, "coherence": 3, "defects": []}
        bad = {"text": shuffled(text), "readability": 1, "coherence": 1, "defects": ["salad"]}
        yield (bad if number % 2 else good) | {"group": number // 2 % 10, "genre": "whole_page"}


def notice_examples(_):
    ordinary = (Example(text, False, "unlabelled", text, "en") for text in passages())
    return [*written_examples(), *ordinary]


def web_pages(texts):
    """Each from a host of its own."""
    menu = "".join(f"<li><a href=/>{item}</a>" for item in ("Home", "News", "About us", "Shop"))
    notice = "We use cookies to remember your choices and to count our visitors."
    for number, text in enumerate(texts):
        parts = text.replace(". ", ".\n\n")
        body = "".join(f"<p>{part}</p>" for part in parts.split("\n\n"))
        html = f"<nav>{menu}</nav><main>{body}</main><footer>{notice}</footer>"
        url = f"https://site{number}.example"
        yield {"id": url, "url": url, "html": html, "main_text": parts, "page_type": "article"}


def make_web(data):
    """Returns the table that stands in for the web ratings."""
    pages = [
        row | {"id": f"web{n}", "source": "weborg" if row["coherence"] > 1 else "weborg-spam"}
        for n, row in enumerate(rated(passages()[:-25:5][:60]))
    ]
    write_rows(data / "web/en.jsonl.zst", pages)
    write_rows(data / "web/whole-pages.jsonl.zst", [])
    rows = ["document start end readability coherence defects notice stratum use"]
    for n, page in enumerate(pages):
        rating = f"{page['readability']} {page['coherence']} {''.join(page['defects']) or '-'} n"
        use = "train" if n < 40 else "measure"
        rows.append(f"{page['id']} 0 {len(page['text'])} {rating} random {use}")
    return write(data / "web.tsv", "\n".join(rows).replace(" ", "\t"))


def make_data(data):
    """Returns the table that stands in for the extra ratings."""
    texts = passages()
    for genre in [*CORPORA.split(), "technical", "weblog", "wikipedia"]:
        rows = ({"source": "manual", "group": "manual", "text": text} for text in texts[::5])
        write_rows(data / f"corpora/{genre}.jsonl.zst", rows)
    write(data / "lexicon/scowl.tsv.zst", "word\tlevel\nobject\t10\n")
    write(data / "lexicon/SCOWL-COPYRIGHT.txt", "A notice")
    for name in "given-names", "family-names", "places":
        write(data / f"lexicon/{name}.tsv.zst", "name\nJORDAN\n")

    header = f"# newdoc id = news\n# text = {RST_TEXT}\n"
    for name in "ewt-train", "gum-open-train", "gum-open-test":
        write(data / f"treebanks/{name}.conllu.zst", tabbed(CONLLU) * 30 + header)
    tree = TREE.replace(
        '"4" parent="6" relname="joint-list"', '"4" parent="2" relname="causal-cause"'
    )
    trees = ({"id": "news", "split": split, "rs4": tree} for split in ("train", "test"))
    write_rows(data / "treebanks/gum-open-rst.jsonl.zst", trees)

    write_rows(data / "mixed/mixed.jsonl.zst", rated(texts[:-25:5][:60]))
    for name in RATED:
        write_rows(data / f"rated/{name}.jsonl.zst", rated(texts[:12]))
    pages = [
        {"id": f"page{n}", "source": "manual", "text": text} for n, text in enumerate(texts[-8:])
    ]
    write(data / "mixed/free-ids.txt", "\n".join(page["id"] for page in pages))
    for name in "asr", "forum", "ocr", "pdf", "raw", "spam", "web", "pages":
        write_rows(data / f"crawl/{name}.jsonl.zst", pages if name == "web" else [])
    write_rows(data / "pages/wcxb.jsonl.zst", web_pages(texts[:200:5]))
    write(data / "pages/test-ids.txt", "")
    forums = ({**page, "set": "harvest", "page_type": None} for page in web_pages(texts[1:50:5]))
    write_rows(data / "pages/more.jsonl.zst", forums)
    for name in "manuals", "recipes":
        write_rows(data / f"pages/{name}.jsonl.zst", [])
    write_rows(data / "languages/de.jsonl.zst", pages)
    ratings = (f"{page['id']}\t0\t{len(page['text'])}\t5\t3\t-\n" for page in pages)
    columns = "document\tstart\tend\treadability\tcoherence\tdefects\n"
    return write(data / "extra.tsv", columns + "".join(ratings))
