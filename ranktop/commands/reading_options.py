"""The options that say how to read a results file, for `import` and `show`."""

import codecs
import math
import re
from typing import Any

import click

from ranktop import options
from ranktop.results.choices import AS_LISTED, Choices, Condition


def _condition(text: str) -> Condition:
    if not (found := re.fullmatch(r"(.+?)([<>!]=|[<>=])(.*)", text, re.DOTALL)):
        raise ValueError(f"{text!r} is not COLUMN=VALUE, nor such a condition with !=, <, <=, > or >=")
    return Condition(*found.groups())


def _group_order(text: str) -> Condition:
    if not (found := re.fullmatch(r"(.+)(=)(asc|desc)", text, re.DOTALL)):
        raise ValueError(f"{text!r} is not GROUP=asc or GROUP=desc")
    return Condition(*found.groups())


def _match_columns(text: str) -> list[str]:
    columns = options.column_list(text)
    if len(columns) not in (2, 3, 4) or not all(columns):
        raise ValueError("it must name the columns HOME,RESULT,AWAY or HOME,FOR,AGAINST,AWAY or WINNER,LOSER")
    return columns


def _speed(text: str) -> float:
    if not 0.001 <= (speed := float(text.removesuffix("x"))) < math.inf:
        raise ValueError("the speed must be at least 0.001")
    return speed


def _delimiter(text: str) -> str:
    text = {"tab": "\t", "\\t": "\t", "space": " "}.get(text, text)
    if len(text) != 1 or text in '"\r\n':
        raise ValueError("it must be one character, or tab")
    return text


def _encoding(name: str) -> str:
    try:
        "".encode(name)
        return codecs.lookup(name).name
    except LookupError:
        raise ValueError(f"{name!r} is not a text encoding") from None


_OPTIONS: dict[str, dict[str, Any]] = {
    "player": {"metavar": "COL", "help": "The players' column, by heading or number. Default: detected."},
    "score": {
        "metavar": "COL",
        "multiple": True,
        "help": "The scores' column. Default: detected. For rounds, repeat it or give a pattern such as 'Round *'.",
    },
    "round": {"metavar": "COL", "help": "The column that names each row's round."},
    "match": {
        "type": options.Parsed("COLS", _match_columns),
        "help": "Read each row as a match, from the columns HOME,RESULT,AWAY or HOME,FOR,AGAINST,AWAY or WINNER,LOSER.",
    },
    "name": {"metavar": "COL", "multiple": True, "help": "The column of names to show. Repeat it to join columns."},
    "split": {"metavar": "COL", "help": "Make a board BOARD:VALUE for each value in this column."},
    "group-order": {
        "type": options.Parsed("GROUP=ORDER", _group_order),
        "multiple": True,
        "help": "Set the order of one --split group, as in '100 m=asc'. May be repeated.",
    },
    "time": {"metavar": "COL", "help": "The column of dates or times. `none` keeps the file's order."},
    "where": {
        "type": options.Parsed("COL=VALUE", _condition),
        "multiple": True,
        "help": "Keep only the rows that match. It also takes != < <= > >=. May be repeated.",
    },
    "sheet": {"metavar": "NAME", "help": "The workbook's sheet, by name or number. Default: detected."},
    "rows": {"metavar": "PATH", "help": "The list of rows in a JSON file, such as data.results. Default: detected."},
    "transpose": {"is_flag": True, "help": "The players are across the top, and the rounds down the side."},
    "no-result": {"metavar": "WORD", "multiple": True, "help": "Treat this word like DNF. May be repeated."},
    "decimal": {"type": click.Choice([".", ","]), "help": "The decimal mark, if 1,234 is ambiguous."},
    "dates": {"type": click.Choice(["dmy", "mdy", "ymd"]), "help": "How to read dates such as 01/02/2027."},
    "all-rows": {"is_flag": True, "help": "Also count rows named Total, and players who did not finish."},
    "delimiter": {"type": options.Parsed("char", _delimiter), "help": "The cell separator. Default: tab ; , or |."},
    "encoding": {"type": options.Parsed("name", _encoding), "help": "The text encoding, such as cp1252."},
}
declare = options.several(_OPTIONS)
replay = click.option(
    "--replay", type=options.Parsed("speed", _speed), help="Play the rows back at this many times their real pace."
)


def choices_of(values: dict[str, Any]) -> Choices:
    """Checks the options for reading and for sums. `values` must have no others."""
    choices = Choices(**values)
    if choices.replay and choices.time in (None, AS_LISTED):
        raise click.UsageError("--replay needs --time with a column")
    if choices.replay and choices.split:
        raise click.UsageError("--replay plays one board back, so it cannot go with --split; use --where")
    if choices.group_order and not choices.split:
        raise click.UsageError("--group-order needs --split")
    if choices.match and (choices.player or choices.score or choices.name):
        raise click.UsageError("--match names the sides and the result, so it takes no --player, --score or --name")
    if choices.judges and (choices.score or choices.match):
        raise click.UsageError("--judges names the columns of the scores, so it takes no --score or --match")
    if len(set(choices.score)) < len(choices.score):
        raise click.UsageError("--score names the same column twice")
    return choices
