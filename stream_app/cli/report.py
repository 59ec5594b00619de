"""`readgate report`: one HTML page about files, or about a sample of topics."""

import os
import shlex
from pathlib import Path
from typing import TYPE_CHECKING

import click

from stream_app.cli.document_options import document_options, file_options
from stream_app.cli.kafka_options import reading_connection_options
from stream_app.cli.options import option
from stream_app.cli.scoring_options import LoadScorer, scoring_options, threads_option
from stream_app.corpus.draft import Draft
from stream_app.corpus.overlap import refuse_overlap
from stream_app.documents import MessageReader
from stream_app.documents.files import Source, read_sources
from stream_app.documents.files.source import PAGE_TYPES
from stream_app.errors import ReadgateError
from stream_app.report.page import render
from stream_app.report.survey import Survey
from stream_app.report.tally import Tally
from stream_app.scoring.options import DECLARED

if TYPE_CHECKING:
    from stream_app.streaming.kafka.connection import Connection

_NAMES_SHOWN = 3
# The page is for sharing, so it lists these options alone. Any of a connection may hold a secret.
_OPTIONS_SHOWN = {
    *("sample", "file_type", "encoding", "text_field", "id_field", "url_field", "format"),
    *("max_bytes", *DECLARED),
}


@click.command()
@option(
    "--output",
    "-o",
    type=click.Path(dir_okay=False, writable=True, path_type=Path),
    default="report.html",
    help="The page to write.",
)
@option("--topic", "topics", multiple=True, help="Sample this topic in place of files. Repeatable.")
@option(
    "--sample", type=click.IntRange(min=1), default=5000, help="How many of the newest records."
)
@threads_option
@file_options(required=False)
@document_options
@scoring_options
@reading_connection_options
def report(
    output: Path,
    topics: tuple[str, ...],
    sample: int,
    threads: int,
    sources: list[Source],
    reader: MessageReader,
    load_scorer: LoadScorer,
    connection: "Connection",
) -> None:
    """Write one self-contained HTML page: scores, reasons, hosts, examples and cuts."""
    if bool(sources) == bool(topics):
        raise click.UsageError("Give either files or --topic.")
    if not output.parent.is_dir():
        raise ReadgateError(f"{output.parent}: no such folder for the report")
    refuse_overlap([output], sources)
    origin = names = _listed(topics or click.get_current_context().params["files"])
    if sources:
        records = read_sources(sources, reader)
    else:
        from stream_app.streaming.tools.sampling import sample_topics

        records = sample_topics(connection, topics, sample, reader)
        origin = f"the newest records of {names}"
    survey = Survey(load_scorer().options)
    tally = Tally(survey)
    failure = None
    try:
        for finding in survey.findings(records, threads):
            tally.add(finding)
    except ReadgateError as error:  # One damaged file should not cost the report on the others.
        failure, origin = error, f"{origin} (not all could be read)"
    if count := survey.counts.routes.total():
        page = render(tally, origin, _options(survey.threshold), _why_no_url(sources, reader))
        with Draft(output) as draft:
            draft.path.write_text(page, encoding="utf-8")
        click.echo(f"Wrote {output}, from {count:,} records.")
    if failure or not count:
        raise failure or ReadgateError(f"there is no record in {names}")


def _options(threshold: float) -> list[str]:
    """Lists the threshold, and the options that a flag, a variable or the settings file gave."""
    context, options = click.get_current_context(), []
    for parameter in context.command.params:
        name, flag = str(parameter.name), parameter.opts[0]
        is_given = context.get_parameter_source(name) is not click.core.ParameterSource.DEFAULT
        if name == "threshold":
            options.append(f"{flag} {threshold}")
        elif name in _OPTIONS_SHOWN and is_given and (value := context.params[name]) is not False:
            text = ",".join(value) if isinstance(value, tuple) else str(value)
            options.append(flag if value is True else f"{flag} {shlex.quote(_unicode(text))}")
    return options


def _why_no_url(sources: list[Source], reader: MessageReader) -> str:
    are_pages = sources and all(source.type in PAGE_TYPES for source in sources)
    if are_pages or (reader.takes_bare_bodies and not sources):
        return "Bare pages carry no URL, so their hosts are not known."
    if reader.url_field:
        return f"No document has a URL in '{_unicode(reader.url_field)}'."
    return "No document has a URL. If a field holds one, name it with --url-field."


def _listed(names: tuple[str, ...]) -> str:
    others = len(names) - _NAMES_SHOWN
    listed = ", ".join(names[:_NAMES_SHOWN]) + (f" and {others:,} more" if others > 0 else "")
    return _unicode(listed)


def _unicode(argument: str) -> str:
    return os.fsencode(argument).decode(errors="replace")
