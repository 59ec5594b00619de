"""The options of the commands that score files, which receive the files as `sources`."""

from collections.abc import Callable
from typing import Any

import click

from stream_app.cli.document_options import document_options, encoding_option, file_type_option
from stream_app.cli.options import option_group
from stream_app.cli.scoring_options import scoring_options, threads_option
from stream_app.corpus.overlap import without_redirections
from stream_app.documents.files import Source, find_sources


def corpus_options(needs_files: bool = True) -> Callable[[Any], Any]:
    metavar = "FILE..." if needs_files else "[FILE]..."
    files = click.argument("files", nargs=-1, required=needs_files, metavar=metavar)
    sources = option_group(
        "sources", _sources, files=files, file_type=file_type_option, encoding=encoding_option
    )
    return lambda command: threads_option(sources(document_options(scoring_options(command))))


def _sources(files: tuple[str, ...], file_type: str | None, encoding: str | None) -> list[Source]:
    return without_redirections(find_sources(files, file_type, encoding), files) if files else []
