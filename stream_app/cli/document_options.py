"""The options of the commands that read documents, which receive `reader` and `sources`."""

import io

import click

from stream_app.cli.options import Decorator, option, option_group
from stream_app.corpus.overlap import without_redirections
from stream_app.documents import DEFAULT_MAX_BYTES, FILE_TYPES, FORMATS, MessageReader
from stream_app.documents.files import Source, find_sources

document_options = option_group(
    "reader",
    MessageReader,
    option(
        "--text-field",
        metavar="PATH",
        help="Dotted path of the text, such as page.body. Known crawlers need none.",
    ),
    option("--id-field", metavar="PATH", help="Dotted path of the id."),
    option("--url-field", metavar="PATH", help="Dotted path of the URL."),
    option(
        "--format",
        type=click.Choice(FORMATS),
        default="auto",
        help="Messages are bare bodies of this form. With --text-field, the form of that field.",
    ),
    option(
        "--max-document-bytes",
        "max_bytes",
        type=click.IntRange(min=1),
        default=DEFAULT_MAX_BYTES,
        help="A larger record is a dead letter, too_large.",
    ),
)


def _known_encoding(
    context: click.Context, parameter: click.Parameter, name: str | None
) -> str | None:
    try:
        return name and io.TextIOWrapper(io.BytesIO(), name).encoding
    except LookupError:
        raise click.BadParameter(f"{name!r} is unknown; try utf-8, utf-16 or cp1252.") from None


encoding_option = option(
    "--encoding",
    metavar="NAME",
    callback=_known_encoding,
    help="The encoding of text files, such as cp1251. UTF-8, UTF-16 and Windows-1252 need none.",
)

_file_type_option = option(
    "--file-type",
    type=click.Choice(FILE_TYPES),
    help="Read every file, and standard input, as this type whatever its name.",
)


def file_options(required: bool = True) -> Decorator:
    metavar = "FILE..." if required else "[FILE]..."
    files = click.argument("files", nargs=-1, required=required, metavar=metavar)
    return option_group("sources", _sources, files, _file_type_option, encoding_option)


def _sources(files: tuple[str, ...], file_type: str | None, encoding: str | None) -> list[Source]:
    return without_redirections(find_sources(files, file_type, encoding), files) if files else []
