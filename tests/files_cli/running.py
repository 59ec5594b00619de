"""Runs the command in this process."""

import json

from click.testing import CliRunner

from stream_app.cli.main import main


def readgate(*arguments, status=0, **settings):
    result = CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False, **settings)
    assert result.exit_code == status, result.output
    return result


def verdicts(*arguments, **settings):
    return [
        json.loads(line) for line in readgate("score", *arguments, **settings).stdout.splitlines()
    ]


def write_lines(path, rows):
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return path
