"""How close the readable spans of a page's visible text come to its gold main text.

python -m benchmarks.salvage FILE...    # rows with `html`, and the gold main text in `text`
"""

import re
from collections import Counter, defaultdict
from statistics import mean

import click
from resiliparse.extract.html2text import extract_plain_text

from stream_app import Scorer
from stream_app.documents import MessageReader, read_rows


def overlap(text: str, gold: str) -> tuple[float, float, float]:
    """Precision, recall and F over words."""
    ours, theirs = (Counter(re.findall(r"\w+", each.lower())) for each in (text, gold))
    both = (ours & theirs).total()
    return both / max(ours.total(), 1), both / theirs.total(), 2 * both / (ours + theirs).total()


@click.command()
@click.argument("files", nargs=-1, required=True)
def main(files: tuple[str, ...]) -> None:
    scorer, reader = Scorer.load(salvage=True), MessageReader()
    results = defaultdict(list)
    for row in read_rows(files, MessageReader(text_field="text", format="text")):
        if scorer.score(row["text"]).route != "readable":
            continue
        texts = {
            "All visible text": extract_plain_text(
                row["html"], list_bullets=False, alt_texts=False
            ),
            "Extracted main text": getattr(reader.read_record({"html": row["html"]}), "text", ""),
        }
        for name, text in texts.items():
            kept = "\n".join(text[start:end] for start, end in scorer.score(text).readable_spans)
            results[name].append(overlap(text, row["text"]))
            results[f"{name}, salvaged"].append(overlap(kept, row["text"]))
    click.echo("| Text | Pages | Precision | Recall | F |\n| --- | --- | --- | --- | --- |")
    for name, pages in results.items():
        figures = " | ".join(f"{mean(column):.3f}" for column in zip(*pages, strict=True))
        click.echo(f"| {name} | {len(pages)} | {figures} |")


if __name__ == "__main__":
    main()
