import click
import pytest

from stream_app.cli.main import COMMANDS, main
from tests.documents.samples import PROSE
from tests.files_cli.running import readgate, verdicts, write_lines


@pytest.fixture
def route(tmp_path):
    path = write_lines(tmp_path / "a.jsonl", [{"words": PROSE}])
    config = tmp_path / "readgate.toml"

    def run(toml, *arguments, **env):
        config.write_text(toml, encoding="utf-8")
        return verdicts(path, "--config", config, *arguments, env=env)[0]["route"]

    return run


def test_the_command_line_beats_variables_which_beat_the_file(route):
    toml = '\ufefftext_field = "words"\nthreshold = 5\n'
    assert route(toml) == "unreadable"
    assert route(toml, READGATE_THRESHOLD="1") == "readable"
    assert route(toml, "--threshold", 5, READGATE_THRESHOLD="1") == "unreadable"


def test_one_file_serves_every_command(route):
    toml = 'text-field = "words"\ninput-topic = "pages"\nthreshold = 5\n'
    assert route(toml + "[run]\nthreshold = 1") == "unreadable"
    assert route(toml + "[score]\nthreshold = 1") == "readable"


def test_the_file_may_come_before_the_command_or_from_a_variable(tmp_path):
    config = tmp_path / "readgate.toml"
    config.write_text('format = "text"\nthreshold = 5')
    before = readgate("--config", config, "score", "-", input=PROSE)
    by_variable = readgate("score", "-", input=PROSE, env={"READGATE_CONFIG": str(config)})
    assert '"route":"unreadable"' in before.stdout
    assert before.stdout == by_variable.stdout


@pytest.mark.parametrize(
    ("toml", "status", "message"),
    [
        ("treshold = 3", 1, "unknown key 'treshold'; did you mean 'threshold'?"),
        ("[scor]\nthreshold = 3", 1, "did you mean 'score'?"),
        ('[score]\nbrokers = "a"', 1, "table [score]: unknown key 'brokers'"),
        ("threshold = ", 1, "not valid TOML"),
        ("threshold = [1, 2]", 1, "takes one value"),
        ("threshold = nan", 2, "not a number"),
        ("threads = 1.5", 2, "--threads"),
    ],
)
def test_a_wrong_file_is_refused(tmp_path, toml, status, message):
    (tmp_path / "a.toml").write_text(toml)
    assert message in readgate("score", "-", "--config", tmp_path / "a.toml", status=status).stderr


@pytest.mark.parametrize("name", COMMANDS)
def test_every_option_is_also_a_variable(name):
    for parameter in main.get_command(click.Context(main), name).params:
        if isinstance(parameter, click.Option):
            flag = next(flag for flag in parameter.opts if flag.startswith("--"))
            variable = "READGATE_" + flag[2:].upper().replace("-", "_")
            # Released settings that name `emit` were meant for `run`.
            assert parameter.envvar == (None if (name, flag) == ("score", "--emit") else variable)
