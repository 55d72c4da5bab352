"""Reads and writes event files: TOML that names the results' files, and the options under their own names."""

import csv
import glob
import io
import json
import os
import re
import tomllib
from collections.abc import Collection, Mapping, Sequence
from datetime import date
from difflib import get_close_matches
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import click

from leaderboard import LeaderboardError, Rules, changed_rules, checks, scoring_rule
from ranktop import remote
from ranktop.results.choices import Condition, Named
from ranktop.results.competitions.competition import OVERALL, as_board_name

_MAX_BYTES = 1 << 20
_MAX_TABLES = 200
_SAVED_AS_LISTS = ("points", "matches", "match", "weights", "leagues")


class FurtherTable(NamedTuple):
    where: str
    name: str
    options: Mapping[str, Any]


class Contents(NamedTuple):
    files: Sequence[str]
    options: Mapping[str, Any]
    """In the form of the command's keyword arguments: with their names, and converted as click would."""
    tables: Sequence[FurtherTable]
    adjust: Sequence[Named]
    unranked: Sequence[Named]
    watched: Sequence[str]
    """The file, and then patterns for the folders in which it looks for files."""


def text_of(path: str) -> str:
    with Path(path).open("rb") as file:
        data = file.read(_MAX_BYTES + 1)
    if len(data) > _MAX_BYTES:
        raise click.ClickException(f"{path}: an event file may have at most {_MAX_BYTES:,} bytes")
    try:
        return io.TextIOWrapper(io.BytesIO(data), json.detect_encoding(data)).read()
    except UnicodeDecodeError:
        raise click.ClickException(f"{path}: it is not Unicode text; save it as UTF-8") from None


def read(path: str, params: Sequence[click.Parameter], text: str | None = None) -> Contents:
    """`params` are the options that the file may have. A `text` is read as if it were saved at the path."""
    text = text_of(path) if text is None else text
    try:
        document = tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        cure = '; text needs straight quotation marks, as in team = "Club"' * ("Invalid value" in str(error))
        raise click.ClickException(f"{path}: {error}{cure}") from None
    return _Reader(path, text, params).contents(document)


class _Reader:
    def __init__(self, path: str, text: str, params: Sequence[click.Parameter]) -> None:
        self._path, self._lines = path, text.split("\n")
        self._params = {param.opts[0].removeprefix("--"): param for param in params}

    def _line(self, key: str, start: int = 0) -> int:
        """The index of the first line from `start` on that has the key or section. tomllib gives no line numbers."""
        pattern = re.compile(rf"\s*\[*\s*[\"']?{re.escape(key)}[\"']?\s*[=.\]]")
        found = (n for n, line in enumerate(self._lines) if n >= start and pattern.match(line))
        return next(found, start)

    def _where(self, key: str, start: int = 0) -> str:
        return f"{self._path}, line {self._line(key, start) + 1}"

    def _mistake(self, key: str, message: str, start: int = 0) -> click.ClickException:
        return click.ClickException(f"{self._where(key, start)}: {message}")

    def contents(self, document: Mapping[str, Any]) -> Contents:
        options = self._options(document, ("files", "table", "adjust", "unranked"), 0)
        if "files" not in document:
            raise click.ClickException(f'{self._path}: it must name its results, as in files = ["results.csv"]')
        files, folders = self._files(document["files"])
        unranked = [
            Named(name, self._where("unranked")) for name in self._texts("unranked", document.get("unranked", []))
        ]
        tables, adjust = self._tables(document.get("table", [])), self._adjust(document.get("adjust", {}))
        return Contents(files, options, tables, adjust, unranked, [self._path, *folders])

    def _options(self, section: Mapping[str, Any], others: Collection[str], start: int) -> dict[str, Any]:
        found = {}
        for key, value in section.items():
            if key not in others:
                if not (param := self._params.get(key.replace("_", "-"))):
                    raise self._unknown(key, [*self._params, *others], start)
                try:
                    found[str(param.name)] = _converted(param, value)
                except (click.BadParameter, LeaderboardError) as error:
                    raise self._mistake(key, f"{key}: {getattr(error, 'message', error)}", start) from None
        return found

    def _unknown(self, key: str, known: Sequence[str], start: int) -> click.ClickException:
        if start and key in ("files", "adjust", "unranked"):
            return self._mistake(key, f"{key} belongs to the whole event, so put it above the first [[table]]", start)
        nearest = get_close_matches(key.lower(), known, 1, 0)[0]
        return self._mistake(key, f"there is no key {key!r}; did you mean {nearest!r}?", start)

    def _texts(self, key: str, value: object) -> list[str]:
        items = value if isinstance(value, list) else [value]
        if not all(type(item) in (str, int) and item != "" for item in items):
            raise self._mistake(key, f'{key} must be a list of names, as in {key} = ["a", "b"]')
        return list(map(str, items))

    def _files(self, value: object) -> tuple[list[str], list[str]]:
        """The paths, and the folders of the patterns. A pattern gives race2.csv before race10.csv."""
        files, folders, here = list[str](), list[str](), Path(self._path).parent
        for name in self._texts("files", value):
            path = here / name
            if remote.is_address(name):
                files.append(remote.sheet_at(name))
            elif "\0" not in name and not path.is_file() and glob.has_magic(name):
                # A spreadsheet program keeps a lock file, whose name starts with ~$, beside an open workbook.
                pattern = Path(glob.escape(str(here))) / name
                found = [each for each in glob.glob(str(pattern)) if "~$" not in each]  # noqa: PTH207
                if not found:
                    raise self._mistake("files", f"no file matches {name!r}")
                files += sorted(found, key=lambda each: re.sub(r"\d+", lambda digits: digits[0].zfill(20), each))
                folders.append(f"{pattern.parent}/")
            elif "\0" not in name and path.is_file():
                files.append(str(path))
            else:
                near = "".join(f"; did you mean {each!r}?" for each in get_close_matches(name, os.listdir(here), 1))  # noqa: PTH208
                raise self._mistake("files", f"there is no file {str(path)!r}{near}")
        if not files:
            raise self._mistake("files", "files must name at least one file")
        return files, folders

    def _tables(self, value: object) -> list[FurtherTable]:
        if not (isinstance(value, list) and all(isinstance(each, dict) for each in value)) or len(value) > _MAX_TABLES:
            raise self._mistake("table", f"each further table begins with [[table]], and there may be {_MAX_TABLES}")
        found: dict[str, FurtherTable] = {}
        start = -1
        for section in value:
            start = self._line("table", start + 1)
            options = self._options(section, ("name",), start)
            name = as_board_name(str(section["name"]).strip()) if type(section.get("name")) in (str, int) else ""
            if not name or name.casefold() in (*found, OVERALL):
                raise self._mistake("table", 'a table needs a name of its own, as in name = "Women"', start)
            found[name.casefold()] = FurtherTable(self._where("table", start), name, options)
        return list(found.values())

    def _adjust(self, value: object) -> list[Named]:
        if not isinstance(value, dict):
            raise self._mistake("adjust", "the points to add go under [adjust], one on each line, as in Sales = -1")
        start = self._line("adjust")
        for name, points in value.items():
            if type(points) not in (int, float) or not abs(points) <= checks.MAX_SCORE:
                is_option = name in (*self._params, "files", "unranked")
                cure = "put it above [adjust]" if is_option else "a name with a full stop needs quotation marks"
                raise self._mistake(name, f"{name!r} under [adjust] must be a number; {cure}", start)
        return [Named(name, self._where(name, start), points) for name, points in value.items()]


def _converted(param: click.Parameter, value: object) -> Any:
    """Converts a value as click would. A list repeats a repeatable option, and is otherwise joined with commas."""
    if getattr(param, "is_flag", False):
        if not isinstance(value, bool):
            raise click.BadParameter("it must be true or false")
        return value
    items = value if isinstance(value, list) else [value]
    if not param.multiple and isinstance(value, list) and param.name not in _SAVED_AS_LISTS:
        raise click.BadParameter("it takes one value, and not a list")
    texts = [param.type.convert(as_text(item), None, None) for item in (items if param.multiple else [value])]
    if param.name == "round" and isinstance(value, int):
        raise click.BadParameter(f"it names a column, in quotation marks; to count the best {value}, write rounds")
    if param.name == "scoring":
        scoring_rule.parse(texts[0])
    elif param.name in ("rounds", "tz", "title"):
        changed_rules(Rules(), {param.name: texts[0]}, 0)
    return tuple(texts) if param.multiple else texts[0]


def as_text(value: object) -> str:
    if isinstance(value, list) and not any(isinstance(item, list) for item in value):
        csv.writer(line := io.StringIO(), lineterminator="").writerow(map(as_text, value))
        return line.getvalue()
    if isinstance(value, bool) or not isinstance(value, str | int | float | date):
        raise click.BadParameter("it must be text in quotation marks, or a number")
    return str(value)


def as_saved(options: Mapping[str, Any]) -> dict[str, Any]:
    """Turns the command's keyword arguments into the keys and values of an event file."""

    def saved(value: Any, *, is_item: bool = False) -> Any:
        if isinstance(value, Condition):
            return str(value)
        if isinstance(value, tuple):
            return [saved(item, is_item=True) for item in value]
        return as_text(value) if is_item and isinstance(value, list) else value

    return {name.replace("_", "-"): saved(value) for name, value in options.items()}


def edited(text: str, changes: Mapping[str, Any]) -> str:
    """A change to None removes its key. All else stays as it is written, comments included."""
    import tomlkit

    document = tomlkit.parse(text)
    written = {key.replace("_", "-"): key for key in document}
    for key, value in changes.items():
        if value is None:
            document.pop(written.get(key, key), None)
        else:
            document[written.get(key, key)] = value
    return tomlkit.dumps(document)


def write(path: str, text: str, *, replace: bool = False) -> None:
    """A file that names a sheet's address is readable only by its owner. Replacing a file is atomic."""
    try:
        data = text.encode()
        mode = 0o600 if "://" in str(tomllib.loads(text)["files"]) else 0o666
        if replace:
            _replace(Path(path).resolve(), data, mode)
        else:
            with open(path, "xb", opener=partial(os.open, mode=mode)) as file:
                file.write(data)
    except FileExistsError:
        raise click.ClickException(f"{path} exists already; edit it, or delete it first") from None
    except UnicodeEncodeError:
        raise click.ClickException(f"{path} cannot hold a name that is not Unicode text") from None
    except OSError as error:
        raise click.ClickException(f"{path}: {error.strerror}") from None


def _replace(path: Path, data: bytes, most_open_mode: int) -> None:
    # The old file is opened for writing only so that a read-only one is refused.
    with path.open("r+b"), TemporaryDirectory(dir=path.parent) as folder:
        (new := Path(folder, path.name)).write_bytes(data)
        new.chmod(path.stat().st_mode & most_open_mode)
        new.replace(path)
