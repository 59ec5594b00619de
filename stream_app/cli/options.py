"""Options that are also READGATE_* variables and keys of a TOML file."""

import functools
import math
from collections.abc import Callable
from typing import Any, TypeVar

import click

Command = TypeVar("Command", bound=Callable[..., Any])


def option(flag: str, *names: str, **settings: Any) -> Callable[[Command], Command]:
    """A click option whose variable follows from its flag: --input-topic, READGATE_INPUT_TOPIC."""
    variable = "READGATE_" + flag.split("/")[0].removeprefix("--").replace("-", "_").upper()
    settings.setdefault("show_default", True)
    return click.option(flag, *names, envvar=variable, **settings)


def option_group(
    keyword: str, build: Callable[..., Any], **options: Callable[[Any], Any]
) -> Callable[[Callable[..., Any]], Callable[..., Any]]:
    """A decorator that adds `options` and passes the command `keyword=build(**their values)`."""

    def decorate(command: Callable[..., Any]) -> Callable[..., Any]:
        @functools.wraps(command)
        def with_group(*arguments: Any, **values: Any) -> Any:
            built = build(**{name: values.pop(name) for name in options})
            return command(*arguments, **values, **{keyword: built})

        for add_option in reversed(options.values()):
            add_option(with_group)
        return with_group

    return decorate


class Number(click.FloatRange):
    """A FloatRange that refuses NaN, which passes every comparison with a bound."""

    name = "number"

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        number = super().convert(value, param, ctx)
        if math.isnan(number):
            self.fail(f"{value!r} is not a number.", param, ctx)
        return number
