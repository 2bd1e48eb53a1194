"""Turning the command functions into a program."""

import importlib
import inspect
import shlex
from collections.abc import Callable, Sequence
from typing import Annotated, Any

import typer
from typer.core import TyperCommand

from bendixson.cli import options, terminal
from bendixson.cli.commands import COMMANDS
from bendixson.model.version import VERSION

_EPILOG = "A built-in game takes its parameters as options, which `bendixson games` lists."


class _GameCommand(TyperCommand):
    """A command that sets aside the options it does not know, as the parameters of a built-in game."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        known = {name for option in self.get_params(ctx) for name in (*option.opts, *option.secondary_opts)}
        kept, parameters, words = [], {}, iter(args)
        for word in words:
            name, equals, value = word.partition("=")
            if word == "--":
                kept += [word, *words]
            elif word.startswith("--") and name not in known:
                parameters[name] = value if equals else next(words, "")
            else:
                kept.append(word)
        ctx.meta["parameters"], ctx.meta["known"] = parameters, known
        ctx.meta["typed"] = f"{ctx.command_path} {shlex.join(args)}"
        return super().parse_args(ctx, kept)


def _output(json: options.Json = False, out: options.Out = None, view: options.View = None) -> None:
    """The options that every command gains."""


def _input(
    context: typer.Context,
    game: options.GameName,
    rewards: options.Rewards = None,
    types: options.Types = None,
    directed: options.Directed = None,
    weight: options.Weight = None,
    unweighted: options.Unweighted = False,
    sheet: options.Sheet = None,
    decimal: options.Decimal = None,
) -> Any:
    """The options that a command on a game gains."""
    from bendixson.cli.source import Source

    files = options.given(
        rewards=rewards,
        types=types,
        directed=directed,
        weight=False if unweighted else weight,
        sheet=sheet,
        decimal=decimal,
    )
    return Source.of(game, context.meta["parameters"], files, context.meta["known"])


def _register(app: typer.Typer, name: str) -> None:
    module = name.replace("-", "_")
    function = getattr(importlib.import_module(f"bendixson.cli.commands.{module}"), module)
    own = dict(inspect.signature(function).parameters)
    subject = next((key for key in ("game", "source") if own.pop(key, None)), None)
    wants_typed = own.pop("typed", None)
    inputs = dict(inspect.signature(_input).parameters) if subject else {}
    outputs = {key: p for key, p in inspect.signature(_output).parameters.items() if key not in own}

    def command(**values: Any) -> None:
        if wants_typed:
            values["typed"] = values["context"].meta["typed"]
        source = _input(**{key: values.pop(key) for key in inputs}) if subject else None
        _perform(function, subject, source, {key: values.pop(key) for key in outputs}, values)

    leading, trailing = list(inputs.values())[:2], list(inputs.values())[2:]
    listed = [p.replace(kind=p.KEYWORD_ONLY) for p in (*leading, *own.values(), *outputs.values(), *trailing)]
    vars(command).update(__signature__=inspect.Signature(listed))
    command.__annotations__ = {p.name: p.annotation for p in listed}
    app.command(
        name,
        help=inspect.getdoc(function),
        cls=_GameCommand if subject else None,
        epilog=_EPILOG if subject else None,
    )(command)


def _perform(
    function: Callable[..., Any],
    subject: str | None,
    source: Any,
    output: dict[str, Any],
    values: dict[str, Any],
) -> None:
    from bendixson.cli import output as results
    from bendixson.cli.values import interpreted

    if output.get("out"):
        results.check_path(output["out"])
    results.check_view(output["view"], output.get("out"))
    game = source.build() if subject == "game" else None
    first = [source if game is None else game] if subject else []
    result = function(*first, **interpreted(values, game))
    if result is not None:
        results.deliver(result, game, output.get("json", False), output.get("out"), output["view"])


def _version(wanted: bool) -> None:
    if wanted:
        terminal.say(f"bendixson {VERSION}")
        raise typer.Exit


def _program(
    version: Annotated[bool, typer.Option("--version", callback=_version, help="Print the version.")] = False,
) -> None:
    """Where does learning end up? Limit sets of learning dynamics in games."""


def run(arguments: Sequence[str]) -> int:
    """Run a command line, and return its exit status."""
    app = typer.Typer(
        callback=_program,
        add_completion=False,
        rich_markup_mode=None,
        context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
    )
    for name in arguments[:1] if arguments and arguments[0] in COMMANDS else COMMANDS:
        _register(app, name)
    try:
        with terminal.notices():
            typer.main.get_command(app).main(list(arguments) or ["--help"], prog_name="bendixson")
    except SystemExit as stop:
        return int(stop.code or 0)
    except MemoryError:
        terminal.tell("Error: There is not enough memory. Ask for fewer starts or times, or a smaller game.")
    except OSError as error:  # Such as a full disk under stdout or under the cache.
        terminal.tell(f"Error: {error}")
    except ValueError as error:
        from bendixson.model.errors import InputError

        if not isinstance(error, InputError):
            raise
        terminal.tell(f"Error: {error}")
    return 2
