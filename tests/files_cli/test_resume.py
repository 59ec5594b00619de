"""A resumed run leaves what an unbroken one would, and scores only what it must."""

import json
import shutil
import sys
from pathlib import Path

import pytest

from tests.documents.samples import PROSE, warc_entry
from tests.files_cli.running import readgate
from tests.files_cli.test_outputs import files, interrupted
from tests.files_cli.test_split import BAD_LINE, GOOD_LINE

FOLDERS = ["in", "--readable", "out/good/", "--unreadable", "out/bad/"]
RUN = [*FOLDERS, "--dead-letters", "out/dead.jsonl"]


@pytest.fixture(autouse=True)
def _inputs(input_folder):
    for name in "abc":
        Path(f"in/{name}.jsonl").write_bytes(GOOD_LINE + f"{{{name}\n".encode() + BAD_LINE)


def outputs():
    return {name: body for name, body in files("out").items() if ".readgate-resume" not in name}


def resumed(*arguments, status=0):
    """The first letters of the inputs that were scored."""
    lines = readgate("score", "--resume", *arguments, status=status).stdout.splitlines()
    return "".join(dict.fromkeys(json.loads(line)["id"][3] for line in lines))


@pytest.mark.parametrize(
    ("records", "left", "options"),
    [
        (2, "abc", [*RUN, "--resume"]),
        (5, "bc", [*RUN, "--emit", "text"]),
        (8, "c", [*FOLDERS, "--dead-letters", "out/dead/", "--threads", 2]),
        (9, "c", [*FOLDERS, "--dead-letters", "out/dead.jsonl.gz", "--route", "en=out/en/"]),
    ],
)
def test_it_ends_as_an_unbroken_run(monkeypatch, records, left, options):
    readgate("score", *options)
    whole = outputs()
    shutil.rmtree("out")
    interrupted(monkeypatch, records, *options)
    assert resumed(*options) == left
    assert outputs() == whole
    assert resumed(*options) == ""
    assert outputs() == whole


def test_a_changed_input_output_or_option_is_scored_again():
    Path("sites.toml").write_text('["a.example"]\nthreshold = 2')
    run = [*RUN, "--sites", "sites.toml"]
    assert resumed(*run) == "abc"
    Path("in/a.jsonl").write_bytes(GOOD_LINE + b"{x\n" + BAD_LINE)
    Path("in/b.jsonl").touch()
    Path("out/bad/c.jsonl").unlink()
    assert resumed(*run) == "ac"
    assert Path("out/dead.jsonl").read_bytes() == b"{x\n{b\n{c\n"
    Path("sites.toml").write_text('["a.example"]\nthreshold = 4')
    assert resumed(*run) == "abc"
    assert resumed(*run, "--threshold", 5) == "abc"
    assert resumed(*run, "--threshold", 5, "--threads", 2) == ""


def test_inputs_are_scored_again_once_pdf_can_be_read(monkeypatch):
    with monkeypatch.context() as patch:
        patch.setitem(sys.modules, "pypdfium2", None)
        resumed(*RUN)
    assert resumed(*RUN) == "abc"


def test_a_damaged_input_is_never_finished():
    entry = warc_entry("conversion", PROSE.encode(), "text/plain")
    Path("in/b.wet").write_bytes(entry + entry[:-40])
    readgate("score", "--resume", *RUN, status=1)
    result = readgate("score", "--resume", *RUN, status=1)
    assert "Skipped 3" in result.stderr
    assert "b.wet" in result.stderr


def test_skipped_inputs_count_in_the_exit_status():
    Path("in/c.jsonl").write_text("{c\n")
    assert resumed(*RUN) == "abc"
    assert resumed("in/c.jsonl", *RUN[1:], status=1) == ""


def test_a_wrong_option_costs_neither_earlier_files_nor_their_notes():
    assert resumed(*FOLDERS) == "abc"
    before = outputs()
    assert resumed(*FOLDERS, "--text-field", "none", status=1) == "abc"
    assert outputs() == before
    assert resumed(*FOLDERS) == ""


def test_an_input_that_became_dead_letters_loses_its_files_in_a_run_that_succeeds():
    resumed(*RUN)
    Path("in/a.jsonl").write_text("{x\n")
    assert resumed(*RUN) == "a"
    assert not [name for name in outputs() if name.endswith("/a.jsonl")]


def test_a_plain_run_skips_nothing_and_leaves_no_journal():
    resumed(*RUN)
    assert len(readgate("score", *RUN).stdout.splitlines()) == 9
    assert files("out") == outputs()


def test_only_a_warning_that_is_true_of_every_input_is_given(caplog):
    Path("in/b.jsonl").write_text("\n")
    readgate("score", *RUN)
    assert not caplog.messages
    readgate("score", *RUN, "--id-field", "none")
    assert ["--id-field" in message for message in caplog.messages] == [True]


@pytest.mark.parametrize("options", [[], ["--readable", "good/", "--unreadable", "bad.jsonl"]])
def test_it_needs_folders(options):
    assert "needs folders" in readgate("score", "in", "--resume", *options, status=1).stderr
