"""`readgate score`: verdicts for files, without Kafka."""

import gc
import sys
from collections import Counter
from collections.abc import Callable
from typing import TYPE_CHECKING

import click

from stream_app.cli.document_options import document_options, file_type_option, files_argument
from stream_app.cli.options import option
from stream_app.cli.scoring_options import scoring_options, threads_option
from stream_app.cli.verdict_output import Table, print_json, summary
from stream_app.corpus.batches import score_records
from stream_app.corpus.split import Split
from stream_app.documents import MessageReader
from stream_app.documents.files import find_sources, read_sources

if TYPE_CHECKING:
    from stream_app import Scorer


@click.command()
@files_argument
@threads_option
@option("--json/--table", "as_json", default=None, help="By default, a table on a terminal.")
@option("--readable", metavar="OUT", help="Copy readable records to this file, or folder/.")
@option("--unreadable", metavar="OUT", help="Copy unreadable records to this file, or folder/.")
@option("--dead-letters", metavar="OUT", help="Copy dead letters to this JSON Lines file.")
@file_type_option
@document_options
@scoring_options
def score(
    files: tuple[str, ...],
    threads: int,
    as_json: bool | None,
    readable: str | None,
    unreadable: str | None,
    dead_letters: str | None,
    file_type: str | None,
    reader: MessageReader,
    load_scorer: Callable[[], "Scorer"],
) -> None:
    """Print one JSON verdict a line, in input order.

    FILE may be a folder, or - for standard input.
    """
    sources = find_sources(files, file_type)
    outputs = {"readable": readable, "unreadable": unreadable, "dead_letter": dead_letters}
    targets = {route: target for route, target in outputs.items() if target}
    split = Split(targets, sources)
    scorer = load_scorer()
    gc.freeze()  # The collector holds the GIL, and need not walk the model again and again.
    on_terminal = sys.stdout.isatty()
    as_table = on_terminal if as_json is None else not as_json
    print_batch = Table().print if as_table else print_json
    routes: Counter[str] = Counter()
    with split:
        # Rows on a terminal are their own sign of progress, and a bar would break them.
        records = read_sources(sources, reader, progress=not on_terminal)
        for batch in score_records(records, scorer, threads):
            split.write(batch)
            print_batch(batch)
            routes.update([verdict.route for verdict in batch.verdicts])
    if as_table or targets or sys.stderr.isatty():
        click.echo(summary(routes), err=True)
    if targets and routes["dead_letter"] and not dead_letters:
        click.echo("Dead letters are in neither output; --dead-letters OUT keeps them.", err=True)
