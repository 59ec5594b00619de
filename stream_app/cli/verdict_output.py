"""Prints verdicts: JSON Lines for a program, a table for a person."""

import shutil
import sys
import textwrap

import click
import orjson

from stream_app.cli.printable import printable
from stream_app.corpus.batches import ScoredBatch
from stream_app.documents import as_json
from stream_app.scoring.verdict import Span, Verdict

_COLOURS = {"readable": "green", "unreadable": "red", "dead_letter": "yellow"}
_ID_WIDTH, _REASONS_WIDTH = 24, 24
_CONTEXT_CHARACTERS, _MAX_SPAN_CHARACTERS = 40, 400
_INDENT = "    "


def print_json(batch: ScoredBatch) -> None:
    option = orjson.OPT_SERIALIZE_NUMPY
    _print_lines([orjson.dumps(verdict.to_dict(), option=option) for verdict in batch.verdicts])


def print_text_records(batch: ScoredBatch) -> None:
    _print_lines([as_json(verdict.with_text()) for verdict in batch.verdicts])


def _print_lines(lines: list[bytes]) -> None:
    sys.stdout.buffer.write(b"\n".join([*lines, b""]))
    sys.stdout.buffer.flush()


class Table:
    """Columns have fixed widths, so that rows can be shown as they come."""

    def __init__(self) -> None:
        self._width = shutil.get_terminal_size().columns
        heading = f"{'ID':{_ID_WIDTH}} {'ROUTE':11} SCORE {'REASONS':{_REASONS_WIDTH}} TEXT"
        self._waiting = [click.style(heading, bold=True)]

    def print(self, batch: ScoredBatch) -> None:
        lines, self._waiting = self._waiting, []
        for verdict in batch.verdicts:
            text = verdict.text or ""
            lines += [self._row(verdict, text), *self._notes(verdict)]
            lines += [_highlighted(text, span) for span in verdict.spans or ()]
        click.echo("\n".join(lines))

    def _row(self, verdict: Verdict, text: str) -> str:
        id = printable(str(verdict.id))
        if len(id) > _ID_WIDTH:  # The end of a path or a URL says the most.
            id = "…" + id[1 - _ID_WIDTH :]
        score = "-" if verdict.score is None else f"{verdict.score:.2f}"
        left, route = f"{id:{_ID_WIDTH}} ", f"{verdict.route:11}"
        right = f" {score:>5} {','.join(verdict.reasons):{_REASONS_WIDTH}} "
        room = max(self._width - len(left + route + right), 0)
        opening = click.style(" ".join(printable(text[: 4 * room]).split())[:room], dim=True)
        return left + click.style(route, fg=_COLOURS[verdict.route]) + right + opening

    def _notes(self, verdict: Verdict) -> list[str]:
        notes = [verdict.detail] if verdict.detail else []
        if verdict.coherence is not None:
            level = "high" if verdict.coherent else "low"
            notes.append(f"coherence {verdict.coherence:.2f} ({level})")
        if verdict.perplexity is not None:
            notes.append(f"perplexity {verdict.perplexity:.1f}")
        if verdict.readable_spans is not None:
            ranges = ", ".join(f"{start}-{end}" for start, end in verdict.readable_spans)
            notes.append(f"readable characters: {ranges or 'none'}")
        if verdict.features is not None:
            notes.append(" ".join(f"{key}={value:.4g}" for key, value in verdict.features.items()))
        wrapper = textwrap.TextWrapper(max(self._width - len(_INDENT), 20), break_on_hyphens=False)
        return [_INDENT + line for note in notes for line in wrapper.wrap(printable(note))]


def _highlighted(text: str, span: Span) -> str:
    end = min(span.end, span.start + _MAX_SPAN_CHARACTERS)
    before = printable(text[max(span.start - _CONTEXT_CHARACTERS, 0) : span.start])
    after = "…" if end < span.end else printable(text[end : end + _CONTEXT_CHARACTERS])
    marked = click.style(printable(text[span.start : end]), fg="black", bg="yellow")
    label = click.style(f"{span.reason}:", bold=True)
    return f"{_INDENT}{label} {click.style(before, dim=True)}{marked}{click.style(after, dim=True)}"
