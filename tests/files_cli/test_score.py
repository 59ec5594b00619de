import gzip
import json
import os
import pty
import select
import subprocess
import sys
import termios

import pytest

from stream_app import Scorer
from tests.documents.samples import FIRST, HTML, JUNK, PROSE
from tests.documents.test_messages import CRAWLERS
from tests.files_cli.running import readgate, verdicts, write_lines

COMMAND = [sys.executable, "-m", "stream_app", "score"]


def test_one_verdict_a_record_in_order(tmp_path):
    path = write_lines(
        tmp_path / "a.jsonl", [{"id": 0, "text": PROSE}, [], {"text": JUNK}, {"text": ""}]
    )
    good, dead, junk, empty = verdicts(path)
    assert good == Scorer.load().score(PROSE, 0).to_dict()
    assert good["route"] == "readable"
    assert (dead["id"], dead["route"], dead["reasons"]) == (f"{path}:2", "dead_letter", ["no_text"])
    assert dead["detail"] == f"{path}:2: the record is an array, not an object"
    assert (junk["id"], junk["route"]) == (f"{path}:3", "unreadable")
    assert (empty["score"], empty["reasons"]) == (None, ["empty"])


def test_every_crawler_shape_gets_the_same_score(tmp_path):
    scored = verdicts(
        write_lines(tmp_path / "a.jsonl", [record for record, *_ in CRAWLERS.values()])
    )
    assert {(v["route"], round(v["score"], 2)) for v in scored} == {
        ("readable", round(scored[0]["score"], 2))
    }


@pytest.mark.slow
def test_threads_change_nothing(tmp_path):
    rows = [{"text": PROSE[n % 200 :] if n % 7 else None} for n in range(6000)]
    path = write_lines(tmp_path / "a.jsonl", rows)
    one = verdicts(path)
    assert [verdict["id"] for verdict in one] == [f"{path}:{n + 1}" for n in range(6000)]
    assert verdicts(path, "--threads", 3) == one


@pytest.mark.parametrize(
    ("content", "options"),
    [
        (json.dumps({"text": PROSE}).encode(), []),
        (gzip.compress(json.dumps([{"text": PROSE}]).encode()), []),
        (HTML.encode(), ["--format", "html"]),
        (f'id;text\n1;"{PROSE}"'.encode(), ["--file-type", "csv"]),
    ],
    ids=["lines", "packed array", "bare body", "table"],
)
def test_standard_input(content, options):
    assert [v["score"] for v in verdicts("-", *options, input=content)] == [
        Scorer.load().score(PROSE).score
    ]


@pytest.mark.parametrize("threads", [1, 2])
def test_a_cut_archive_is_scored_as_far_as_it_goes_and_then_fails(tmp_path, threads):
    (tmp_path / "a.jsonl.gz").write_bytes(gzip.compress(b'{"text": "a"}\n' * 5000)[:-4])
    result = readgate("score", tmp_path, "--threads", threads, status=1)
    assert len(result.stdout.splitlines()) > 4000
    assert "a.jsonl.gz: the archive is cut off" in result.stderr


@pytest.mark.parametrize("threads", ["1", "2"])
def test_a_slow_pipe_gets_each_verdict_before_the_next_line(threads):
    pipe = subprocess.PIPE
    with subprocess.Popen(
        [*COMMAND, "--threads", threads, "-"], stdin=pipe, stdout=pipe
    ) as process:
        for id in range(2):
            process.stdin.write(json.dumps({"id": id, "text": FIRST}).encode() + b"\n")
            process.stdin.flush()
            assert select.select([process.stdout], [], [], 120)[0]
            assert json.loads(process.stdout.readline())["id"] == id
    assert process.returncode == 0


def test_a_terminal_gets_a_table_with_spans_and_no_foreign_escapes(tmp_path):
    rows = [{"id": "\x1b]0;title\x07", "text": f"\x1b[2J{FIRST}\n{JUNK}\n{JUNK}"}]
    reading, terminal = pty.openpty()
    subprocess.run(
        [*COMMAND, "--explain", write_lines(tmp_path / "a.jsonl", rows)],
        stdout=terminal,
        check=True,
    )
    shown = os.read(reading, 65536).decode()
    os.close(reading)
    os.close(terminal)
    assert "ROUTE" in shown
    assert any("casino" in part.partition("\x1b[0m")[0] for part in shown.split("\x1b[43m")[1:])
    assert not any(escape in shown for escape in ("\x1b]", "\x07", "\x1b[2J"))


def test_plain_lines_import_no_heavy_library(tmp_path):
    path = write_lines(tmp_path / "a.jsonl", [{"text": PROSE}])
    environment = os.environ | {"PYTHONPROFILEIMPORTTIME": "1"}
    log = subprocess.run(
        [*COMMAND, path], env=environment, capture_output=True, text=True, check=True
    ).stderr
    imported = {line.rpartition("|")[2].strip() for line in log.splitlines()}
    assert "orjson" in imported
    assert not imported & {
        "faust",
        "aiokafka",
        "charset_normalizer",
        "pyarrow",
        "sklearn",
        "tqdm",
        "xopen",
    }


def test_a_progress_bar_shows_on_a_terminal_while_verdicts_are_redirected(tmp_path):
    path = write_lines(tmp_path / "a.jsonl", [{"text": PROSE}])
    reading, terminal = pty.openpty()
    termios.tcsetwinsize(terminal, (24, 80))
    result = subprocess.run([*COMMAND, path], stdout=subprocess.PIPE, stderr=terminal, check=True)
    shown = os.read(reading, 65536).decode()
    os.close(reading)
    os.close(terminal)
    assert "Reading:" in shown
    assert json.loads(result.stdout)["id"] == f"{path}:1"
