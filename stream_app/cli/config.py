"""--config: a TOML file that gives options their defaults.

A top-level key serves every command that has the option; a table such as [run] serves one.
"""

import difflib
import tomllib
from collections.abc import Iterable
from pathlib import Path
from typing import Any, NoReturn

import click

from stream_app.errors import ReadgateError


def config_option() -> click.Option:
    return click.Option(
        ["--config"],
        metavar="FILE",
        envvar="READGATE_CONFIG",
        is_eager=True,
        expose_value=False,
        callback=_apply,
        help="A TOML file of options.",
    )


def _apply(context: click.Context, parameter: click.Parameter, path: str | None) -> None:
    root = context.find_root()
    if context.get_parameter_source("config") is not click.core.ParameterSource.COMMANDLINE:
        path = root.params.get("config") or path
    if path is None:
        return
    group = root.command
    assert isinstance(group, click.Group)
    commands = group.list_commands(root)
    settings = _load(path)
    tables = {name: settings.pop(name) for name in commands if isinstance(settings.get(name), dict)}
    options = _options(context.command)

    # Other commands are imported only for a key that this one does not have.
    unknown = {_key(name) for name in settings} - options.keys()
    known = set(options)
    for name in commands:
        if unknown - known:
            known |= _options(group.get_command(root, name)).keys()
    if unknown - known:
        _refuse(min(unknown - known), path, [*known, *commands])

    table = tables.get(context.info_name or "", {})
    for name in table:
        if _key(name) not in options:
            _refuse(_key(name), f"{path}, table [{context.info_name}]", options)
    # An option without a variable means something else to other commands: only its table sets it.
    shared = {key for key, option in options.items() if option.envvar}
    given = [(name, value) for name, value in settings.items() if _key(name) in shared]
    context.default_map = {
        str(options[_key(name)].name): _as_arguments(options[_key(name)], value, f"{path}: {name}")
        for name, value in [*given, *table.items()]
    }


def _load(path: str) -> dict[str, Any]:
    try:
        return tomllib.loads(Path(path).read_text(encoding="utf-8-sig"))
    except (tomllib.TOMLDecodeError, UnicodeDecodeError) as error:
        raise ReadgateError(f"{path} is not valid TOML: {error}") from error


def _key(name: str) -> str:
    return name.lower().replace("_", "-")


def _options(command: click.Command | None) -> dict[str, click.Option]:
    return {
        flag.removeprefix("--"): parameter
        for parameter in (command.params if command else [])
        if isinstance(parameter, click.Option) and parameter.expose_value
        for flag in parameter.opts
        if flag.startswith("--")
    }


def _as_arguments(option: click.Option, value: Any, where: str) -> str | list[str]:
    """Gives the value as if typed, so that click checks it in the same way."""
    if not option.multiple and option.nargs == 1:
        if isinstance(value, list | dict):
            raise ReadgateError(f"{where} takes one value, not a list or a table")
        return _as_typed(value)
    if isinstance(value, dict):
        return [f"{key}={_as_typed(item)}" for key, item in value.items()]
    return [_as_typed(item) for item in (value if isinstance(value, list) else [value])]


def _as_typed(value: Any) -> str:
    return str(value).lower() if isinstance(value, bool) else str(value)


def _refuse(key: str, where: str, known: Iterable[str]) -> NoReturn:
    close = difflib.get_close_matches(key, list(known), n=1)
    remedy = f"did you mean '{close[0]}'?" if close else "keys are the options that --help lists"
    raise ReadgateError(f"{where}: unknown key '{key}'; {remedy}")
