"""Options, argument types and look-ups that several subcommands share."""

import csv
import re
import sys
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from difflib import get_close_matches
from itertools import takewhile
from typing import TYPE_CHECKING, Any, TypeVar

import click
from click.core import ParameterSource

from leaderboard import InvalidInputError, Snapshot, parse_length, patterns, printable
from ranktop import output

if TYPE_CHECKING:
    from leaderboard import Leaderboard, Server

Function = TypeVar("Function", bound=Callable[..., Any])
Value = TypeVar("Value")

url = click.option("--url", metavar="URL", help="The Redis server. Default: $REDIS_URL, else redis://localhost:6379.")
season = click.option("--season", metavar="N|LABEL", help="-1 for the previous season, or a label such as 2027-W03.")
yes = click.option("--yes", "-y", is_flag=True, help="Do not ask for confirmation.")
correction = click.option(
    "--correction", is_flag=True, help="Let a backdated score change a season already claimed, as for a payout."
)
unfrozen = click.option("--unfrozen", is_flag=True, help="Include the scores that a freeze is holding back.")


def format_option(default: str, *handouts: str) -> Callable[[Function], Function]:
    choices = click.Choice(["table", "json", "csv", *handouts])
    return click.option("--format", "form", type=choices, default=default, show_default=True, help="The output format.")


output_format = format_option("table")


def several(settings_by_name: dict[str, dict[str, Any]]) -> Callable[[Function], Function]:
    """A decorator that gives a subcommand these options, in this order."""

    def declare(command: Function) -> Function:
        for name, settings in reversed(settings_by_name.items()):
            command = click.option(f"--{name}".replace("_", "-"), **settings)(command)
        return command

    return declare


viewing = several(
    {
        "order": {
            "type": click.Choice(["desc", "asc"]),
            "help": "Put the highest (desc) or the lowest (asc) first. The board itself does not change.",
        },
        "display": {
            "type": click.Choice(["number", "time", "date"]),
            "help": "How to show scores: `time` reads them as seconds, and `date` as Unix timestamps.",
        },
        "names": {"metavar": "KEY", "help": "Take players' names from your application's hashes, such as 'user:{id}'."},
        "name-field": {"metavar": "FIELD", "help": "The one field to read from those hashes. Default: name."},
    }
)


def viewed(server: "Server", view: Mapping[str, Any]) -> "Server":
    """`view` has the values of the `viewing` options."""
    return server.view(**view) if any(value is not None for value in view.values()) else server


def example(*commands: str) -> str:
    """An epilog that click leaves unwrapped."""
    return "\b\nExample:\n" + "\n".join(f"  {command}" for command in commands)


def takes_a_value(param: click.Parameter) -> bool:
    return isinstance(param, click.Option) and not param.is_flag


def refuse_repeats(command: click.Command, args: list[str], parent: click.Context) -> None:
    """Raises a usage error if a single-valued option is given twice. click would silently keep the last value."""
    # click caches a command's help option from its first context, and not every command takes -h. So this one has none.
    context = click.Context(
        command, parent, command.name, resilient_parsing=True, ignore_unknown_options=True, help_option_names=[]
    )
    _, _, given = command.make_parser(context).parse_args(list(args))
    for param, count in Counter(given).items():
        if count > 1 and takes_a_value(param) and not param.multiple:
            raise click.UsageError(f"{param.opts[0]} takes one value, and is given {count} times", context)


def no_effect(option: str, reason: str) -> None:
    """Tells the user that `option` changes nothing, if it is on the command line."""
    context = click.get_current_context()
    names = [str(param.name) for param in context.command.params if option in param.opts]
    if ParameterSource.COMMANDLINE in map(context.get_parameter_source, names):
        output.note(f"{option} has no effect, since {reason}.")


class PlayerCommand(click.Command):
    """Takes ids such as `-mel-` and `-5` as arguments. It has no short options, which would clash with such ids."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        ctx.ignore_unknown_options, ctx.help_option_names = True, ["--help"]
        known = [name for param in self.get_params(ctx) for name in param.opts if name.startswith("--")]
        for word in takewhile(lambda word: word != "--", args):
            if re.fullmatch("--[a-z][a-z-]*[a-z]", name := word.partition("=")[0]) and name not in known:
                raise click.NoSuchOption(name, possibilities=get_close_matches(name, known), ctx=ctx)
        return super().parse_args(ctx, ["--help"] if args == ["-h"] else args)


def about_a_player(*examples: str, role: str = "player") -> Callable[[Callable[..., None]], click.Command]:
    """Makes a subcommand whose first arguments are BOARD and a player."""
    first = [click.Argument(["board"]), click.Argument([role])]
    return click.command(cls=PlayerCommand, params=first, epilog=example(*examples))


class Parsed(click.ParamType[Any]):
    """An argument read by a function that raises ValueError."""

    def __init__(self, name: str, parse: Callable[[str], Any]) -> None:
        self.name, self._parse = name, parse

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        try:
            return self._parse(value) if isinstance(value, str) else value
        except ValueError as error:
            self.fail(str(error), param, ctx)


def seconds(text: str) -> float:
    return parse_length(f"{text}s" if text.replace(".", "", 1).isdigit() else text)


def numbers(text: str) -> list[float]:
    return [int(number) if number.is_integer() else number for number in map(float, text.split(","))]


def without_repeats(pairs: Sequence[tuple[str, Value]], noun: str) -> dict[str, Value]:
    """NAME=VALUE arguments as a dict. `noun` is what an error calls one of them."""
    for name, count in Counter(name for name, _ in pairs).items():
        if count > 1:
            raise click.UsageError(f"the {noun} {name!r} takes one value, and is given {count} times")
    return dict(pairs)


def column_list(text: str) -> list[str]:
    """Splits at commas. A heading that contains a comma needs quotation marks."""
    return [column.strip() for column in next(csv.reader([text], skipinitialspace=True), [])]


def count_or_word(text: str) -> int | str:
    return int(text) if text.isdecimal() else text


HISTORY = Parsed("all|n|length", count_or_word)
LENGTH = Parsed("length", seconds)
NUMBERS = Parsed("n,n,...", numbers)
POINTS = Parsed("n,n,...|place", lambda text: text if text == "place" else numbers(text))


def confirm(question: str, yes: bool, effect: str = "this deletes scores") -> None:
    if yes:
        return
    if not sys.stdin.isatty():
        raise click.UsageError(f"{effect}, and there is no terminal to ask on; pass --yes")
    if not click.confirm(printable(question), err=True):
        raise click.ClickException("nothing was changed")


def check_workbook_goes_to_a_file(form: str) -> None:
    if form == "xlsx" and sys.stdout.isatty():
        raise click.UsageError("send the workbook to a file, as with `--format xlsx > results.xlsx`")


def note_freeze(snapshot: Snapshot) -> None:
    if snapshot.frozen:
        output.note(f"{snapshot.owner} is frozen; players with scores waiting: {snapshot.players_waiting:,}.")


def connect(url: str | None) -> "Server":
    from leaderboard import Server

    return click.get_current_context().with_resource(Server(url))


def in_season(board: "Leaderboard", which: str | None) -> "Leaderboard":
    if which is None:
        return board
    return board.season(int(which) if which.removeprefix("-").isdecimal() else which)


def existing(server: "Server", name: str, which: str | None = None) -> tuple["Leaderboard", Snapshot]:
    """Returns a board and its state. If there is no such board, the error suggests the nearest name."""
    board = in_season(server.board(name), which)
    snapshot = board.info()
    if not snapshot.exists:
        names = server.names()
        nearest = [each for each in names if each.startswith(f"{name}:")] or get_close_matches(name, names, 1)
        cure = f"did you mean {nearest[0]!r}?" if nearest else "`ranktop boards` lists those that exist"
        raise InvalidInputError(f"there is no board {name!r} on {server.address}; {cure}")
    return board, snapshot


def with_their_tables(server: "Server", names: Sequence[str]) -> list[str]:
    """The boards, each followed by the boards of its event's other tables."""
    found = []
    for name in names:
        # A table's board may have been deleted since, and its name used for another kind of board.
        others = (each for each in server.board(name).rules().tables if each.startswith(f"{name}:"))
        found += [name, *(each for each in others if server.board(each).rules().finished)]
    return list(dict.fromkeys(found))


def as_patterns(server: "Server", given: Sequence[str]) -> list[str]:
    """A pattern for each argument, or an empty list if all are plain names. An existing board's name is no pattern."""
    candidates = [each for each in given if patterns.is_pattern(each)]
    globs = set(candidates).difference(probe.name for probe in server.probe(candidates))
    return [each if each in globs else patterns.literal(each) for each in given] if globs else []


def matching(server: "Server", globs: Sequence[str], given: Sequence[str]) -> list[str]:
    """The boards that match `globs`. If there are none, the error quotes `given`, which is what the user typed."""
    if not (names := server.names(globs)):
        raise click.ClickException(f"no board matches {' or '.join(given)}; `ranktop boards` lists those that exist")
    return names
