"""The extractor and the other filters. This runs in their environment, without readgate.

It reads {"task", "texts"} as JSON on standard input, and prints a result for each text.
"""

import json
import sys
from collections.abc import Iterator
from pathlib import Path


def names(texts: list[str]) -> Iterator[dict]:
    import spacy

    extractor = spacy.load("en_core_web_sm", enable=["ner"])
    for document in extractor.pipe(texts, batch_size=16):
        found = [(name.start_char, name.end_char, name.label_) for name in document.ents]
        yield {"tokens": sum(not token.is_space for token in document), "names": found}


def trafilatura(pages: list[str]) -> Iterator[str]:
    from trafilatura import extract

    return (extract(page, include_comments=False) or "" for page in pages)


def datatrove(texts: list[str]) -> Iterator[str]:
    """What FineWeb's filters leave of each text: C4's also drops lines."""
    sys.path.append(str(Path(__file__).parents[1] / "scoring"))
    from datatrove.data import Document
    from peer_filters import datatrove_filters

    chain = datatrove_filters()
    for text in texts:
        document = Document(text, "0")
        kept = text and all(step.filter(document) is True for step in chain)
        yield document.text if kept else ""


if __name__ == "__main__":
    job = json.load(sys.stdin)
    task = {"names": names, "trafilatura": trafilatura, "datatrove": datatrove}[job["task"]]
    json.dump(list(task(job["texts"])), sys.stdout)
