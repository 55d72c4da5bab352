"""Works out which files `import` and `show` read, and how, from the command line and any event file."""

import filecmp
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import combinations
from typing import Any, NamedTuple

import click

from ranktop import remote
from ranktop.commands import reading_options, rule_options, sum_options
from ranktop.following.copies import EventFile, Stated
from ranktop.results.choices import Choices, Further


class PathOrAddress(click.Path):
    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        return remote.sheet_at(value) if remote.is_address(value) else super().convert(value, param, ctx)


def is_event_file(path: str) -> bool:
    return path.lower().endswith(".toml")


def is_stated(value: object) -> bool:
    """Whether an option has been given. Its value may be 0."""
    return value is not None and value is not False and value != ()


class Event(NamedTuple):
    files: Sequence[str]
    choices: Choices
    given: Mapping[str, Any]
    """The rules that the user has stated."""
    file: EventFile | None = None

    @classmethod
    def of(cls, files: Sequence[str], values: Mapping[str, Any], *, is_followed: bool) -> "Event":
        """`values` are the subcommand's options for reading, for sums and for rules."""
        if not any(map(is_event_file, files)):
            _check_files(files)
            return cls(files or ["-"], *_reading(values, is_followed))
        if len(files) > 1:
            raise click.UsageError("an event file names its own files, so it goes alone")
        return read_event_file(files[0], params_for(values), values, is_followed)


def params_for(values: Mapping[str, Any]) -> list[click.Parameter]:
    """The running subcommand's options that an event file may have."""
    return [each for each in click.get_current_context().command.params if each.name in values.keys() - {"replay"}]


def _check_files(files: Sequence[str]) -> None:
    shared = [each for each in files if isinstance(each, remote.SharedSheet)]
    if len(set(shared)) < len(shared):
        raise click.UsageError("two addresses are of the same sheet, which would count its scores twice")
    for one, other in combinations([each for each in files if each not in shared], 2):
        if one == other or ("-" not in (one, other) and filecmp.cmp(one, other, shallow=False)):
            raise click.UsageError(f"{one} and {other} are the same, which would count their scores twice")


def _reading(values: Mapping[str, Any], is_followed: bool) -> tuple[Choices, dict[str, Any]]:
    rest = dict(values)
    given = rule_options.take(rest)
    return sum_options.with_sums(reading_options.choices_of(rest), given, is_followed=is_followed), given


def read_event_file(
    path: str, params: Sequence[click.Parameter], typed: Mapping[str, Any], is_followed: bool, text: str | None = None
) -> Event:
    """An option that was `typed` wins over the file's. A `text` is read as if it were saved at `path`."""
    from ranktop import event_file

    def read_again(text: str) -> Stated:
        return read_event_file(path, params, typed, is_followed, text)[:3]

    found = event_file.read(path, params, text)
    values = {**typed, **found.options, **{name: value for name, value in typed.items() if is_stated(value)}}
    values |= {"adjust": found.adjust, "unranked": found.unranked}
    where, further = path, []
    try:
        _check_files(found.files)
        for table in found.tables:
            where, name, own = table
            base = values | {"team": None, "category": ()} | ({} if own.get("team") else {"team_score": None})
            merged = {**base, **own, "where": (*values["where"], *own.get("where", ())), "as_table": True}
            further.append(Further(name, *_reading(merged, is_followed)))
        where = path
        choices, given = _reading(values | {"as_table": bool(further)}, is_followed)
    except click.ClickException as error:
        raise click.ClickException(f"{where}: {error.message}") from None
    return Event(found.files, replace(choices, further=further), given, EventFile(found.watched, read_again))
