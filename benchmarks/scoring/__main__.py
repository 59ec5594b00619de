import os
import platform
import re
import tempfile
from pathlib import Path

import click

from benchmarks.scoring import corpus, scaling, training
from benchmarks.scoring.command import Bench, CommandError
from benchmarks.scoring.comparison import compare, comparison_table
from benchmarks.scoring.stages import stages
from model_export.data.folder import mixed_file
from model_export.data.labelled import read_passages
from model_export.evaluation.pages import fill
from stream_app.errors import ReadgateError

PARTS = ("peers", "stages", "sizes", "threads", "memory", "start-up")
COUNT = click.IntRange(min=1)
FILE = click.Path(dir_okay=False, path_type=Path)
_DEFAULT_RUN_MEGABYTES = 40


@click.command(context_settings={"show_default": True})
@click.argument("files", nargs=-1)
@click.option("--where", metavar="FIELD=PATTERN", help="Keep some rows, as in 'source=c4-*'.")
@click.option("--labels", type=FILE, help="Texts with a `readability`, for accuracy and the plot.")
@click.option(
    "--data",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="The data folder. Leaves out the documents that were trained on, takes the mixed set for "
    "--labels, and trains fastText on all that readgate learns from.",
)
@click.option("--page", type=FILE, help="A page whose `<!-- table: PART -->` marks are filled.")
@click.option("--part", "parts", type=click.Choice(PARTS), multiple=True, default=PARTS)
@click.option("--repeats", type=COUNT, default=3)
@click.option(
    "--passes", type=COUNT, help="Copies of the corpus in a readgate run. [default: 40 MB]"
)
@click.option("--memory-documents", type=COUNT, default=1_000_000)
@click.option("--plot", "plot_path", type=FILE, default="build/accuracy-throughput.png")
@click.option("--peers-env", type=click.Path(path_type=Path), default=".venv-peers")
def main(
    files: tuple[str, ...],
    where: str | None,
    labels: Path | None,
    data: Path | None,
    page: Path | None,
    parts: tuple[str, ...],
    repeats: int,
    passes: int | None,
    memory_documents: int,
    plot_path: Path,
    peers_env: Path,
) -> None:
    """Measure scoring on FILES, or on Python's language reference, and print Markdown tables."""
    texts = corpus.load(files, where)
    if data and labels:
        raise click.UsageError("Give either --data or --labels.")
    if data:
        texts, labels = training.unseen(texts, data), mixed_file(data)
    if not (size := corpus.megabytes(texts)):
        raise click.UsageError("No document has text, matches --where and was never trained on.")
    passes = passes or int(_DEFAULT_RUN_MEGABYTES // size) + 1
    click.echo(
        f"{len(texts):,} documents, {size:.2f} MB of text, read {passes} times in a readgate run. "
        f"{_processor()}, {os.cpu_count()} cores, Python {platform.python_version()}. "
        f"Median of {repeats} runs (lowest to highest), start-up left out.\n"
    )
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(texts, repeats, passes, Path(folder))
        measures = {
            "peers": lambda: _peers(bench, labels, data, peers_env, plot_path),
            "stages": lambda: stages(bench),
            "sizes": lambda: scaling.sizes(bench),
            "threads": lambda: scaling.threads(bench),
            "memory": lambda: scaling.memory(bench, memory_documents),
            "start-up": lambda: scaling.start_up(bench),
        }
        for part in parts:
            click.echo(measured := measures[part]())
            if page:
                untitled = measured.partition("\n\n")[2].strip()
                filled = fill(page.read_text(encoding="utf-8"), {part: untitled})
                page.write_text(filled, encoding="utf-8")


def _peers(
    bench: Bench, labels: Path | None, data: Path | None, environment: Path, plot_path: Path
) -> str:
    if data:
        labelled = training.recipe_rows(data)
    else:
        labelled = training.passage_rows(read_passages([labels])) if labels else []
    results = compare(bench, labels, labelled, environment)
    if labels:
        from benchmarks.scoring.plot import plot

        plot(results, plot_path)
        click.echo(f"Wrote {plot_path}", err=True)
    return comparison_table(results, labels, same_data=bool(data))


def _processor() -> str:
    info = Path("/proc/cpuinfo")
    name = info.exists() and re.search(r"model name\s*: (.+)", info.read_text())
    return name[1] if name else platform.machine()


if __name__ == "__main__":
    try:
        main()
    except (CommandError, ReadgateError) as error:
        raise SystemExit(f"Error: {error}") from error
