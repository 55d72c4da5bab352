"""What `import` and `show` are to read, and how: from the command line, or from an event file and the command line."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple

import click

from ranktop import remote
from ranktop.commands import reading_options, rule_options, sum_options
from ranktop.results.choices import Choices, Further

if TYPE_CHECKING:
    from ranktop.following.files import EventFile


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
    """The rules."""
    file: "EventFile | None" = None

    @classmethod
    def of(cls, files: Sequence[str], values: Mapping[str, Any], *, is_followed: bool) -> "Event":
        """`values` are a subcommand's keyword arguments, once those that are not about the results are taken out."""
        if not any(map(is_event_file, files)):
            _check_files(files)
            return cls(files or ["-"], *_reading(values, is_followed))
        if len(files) > 1:
            raise click.UsageError("an event file names its own files, so it goes alone")
        from ranktop.following.files import EventFile

        read = partial(read_event_file, files[0], params_for(values), values, is_followed)
        watched, files, choices, given = read()
        return cls(files, choices, given, EventFile(watched, lambda text: read(text)[1:]))


def params_for(values: Mapping[str, Any]) -> list[click.Parameter]:
    """The running subcommand's options that an event file may have."""
    return [each for each in click.get_current_context().command.params if each.name in values.keys() - {"replay"}]


def _check_files(files: Sequence[str]) -> None:
    shared = [each for each in files if isinstance(each, remote.SharedSheet)]
    if len(set(shared)) < len(shared):
        raise click.UsageError("two addresses are of the same sheet, which would count its scores twice")
    reading_options.check_files([each for each in files if each not in shared])


def _reading(values: Mapping[str, Any], is_followed: bool) -> tuple[Choices, dict[str, Any]]:
    rest = dict(values)
    given = rule_options.take(rest)
    return sum_options.with_sums(reading_options.choices_of(rest), given, is_followed=is_followed), given


def read_event_file(
    path: str, params: Sequence[click.Parameter], typed: Mapping[str, Any], is_followed: bool, text: str | None = None
) -> tuple[Sequence[str], Sequence[str], Choices, Mapping[str, Any]]:
    """The paths to watch, and then the fields of an Event. An option that was `typed` wins over the file's."""
    from ranktop import event_file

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
    return found.watched, found.files, replace(choices, further=further), given
