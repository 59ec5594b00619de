"""The options of every command that reads documents. The command receives them as `reader`."""

import io

import click

from stream_app.cli.options import option, option_group
from stream_app.documents import DEFAULT_MAX_BYTES, FILE_TYPES, FORMATS, MessageReader

document_options = option_group(
    "reader",
    MessageReader,
    text_field=option(
        "--text-field",
        metavar="PATH",
        help="Dotted path of the text, such as page.body. Known crawlers need none.",
    ),
    id_field=option("--id-field", metavar="PATH", help="Dotted path of the id."),
    url_field=option("--url-field", metavar="PATH", help="Dotted path of the URL."),
    format=option(
        "--format",
        type=click.Choice(FORMATS),
        default="auto",
        help="Messages are bare bodies of this form. With --text-field, the form of that field.",
    ),
    max_bytes=option(
        "--max-document-bytes",
        "max_bytes",
        type=click.IntRange(min=1),
        default=DEFAULT_MAX_BYTES,
        help="A larger record is a dead letter, too_large.",
    ),
)

files_argument = click.argument("files", nargs=-1, required=True, metavar="FILE...")

file_type_option = option(
    "--file-type",
    type=click.Choice(FILE_TYPES),
    help="Read every file, and standard input, as this type whatever its name.",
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
