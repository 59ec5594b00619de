"""Options that are also READGATE_* variables and keys of a TOML file."""

import functools
import math
from collections.abc import Callable
from typing import Any

import click

Decorator = Callable[[Callable[..., Any]], Callable[..., Any]]


def option(flag: str, *names: str, **settings: Any) -> Decorator:
    """A click option whose variable follows from its flag: --input-topic, READGATE_INPUT_TOPIC."""
    variable = "READGATE_" + flag.split("/")[0].removeprefix("--").replace("-", "_").upper()
    settings.setdefault("show_default", True)
    return click.option(flag, *names, envvar=variable, **settings)


def option_group(keyword: str, build: Callable[..., Any], *options: Decorator) -> Decorator:
    """The decorator adds `options`, and passes the command `keyword=build(**their values)`."""

    def with_options(function: Any) -> Any:
        for add_option in reversed(options):
            add_option(function)
        return function

    names = [str(each.name) for each in click.command()(with_options(lambda: None)).params]

    def decorate(command: Any) -> Any:
        @functools.wraps(command)
        def with_group(**values: Any) -> Any:
            built = build(**{name: values.pop(name) for name in names})
            return command(**values, **{keyword: built})

        return with_options(with_group)

    return decorate


class Number(click.FloatRange):
    """A FloatRange that refuses NaN, which passes every comparison with a bound."""

    name = "number"

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        number = super().convert(value, param, ctx)
        if math.isnan(number):
            self.fail(f"{value!r} is not a number.", param, ctx)
        return number
