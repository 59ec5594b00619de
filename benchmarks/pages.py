"""How often a page's HTML is routed as its gold main text is.

python -m benchmarks.pages FILE...    # rows with `html`, and the gold main text in `text`
"""

from collections import Counter

import click

from stream_app import Scorer
from stream_app.documents import MessageReader, read_rows


@click.command()
@click.argument("files", nargs=-1, required=True)
def main(files: tuple[str, ...]) -> None:
    scorer, reader = Scorer.load(), MessageReader()
    routes: Counter[tuple[str, str]] = Counter()
    for row in read_rows(files, MessageReader(text_field="text", format="text")):
        extracted = reader.read_record({"html": row["html"]})
        gold, page = scorer.score_batch([row["text"], getattr(extracted, "text", "")])
        routes[gold.route, page.route] += 1
    same = sum(count for (gold, page), count in routes.items() if gold == page)
    click.echo("| Gold text | Page | Pages |\n| --- | --- | --- |")
    for (gold, page), count in sorted(routes.items()):
        click.echo(f"| {gold} | {page} | {count} |")
    click.echo(f"\nRouted alike: {same} of {routes.total()} ({same / routes.total():.1%}).")


if __name__ == "__main__":
    main()
