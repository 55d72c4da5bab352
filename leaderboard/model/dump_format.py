"""The lines of a dump. docs/storage.md describes them."""

import hashlib
import json
from collections.abc import Iterable, Iterator
from typing import Any

from leaderboard.model.errors import InvalidInputError, NewerFormatError

VERSION = 1
_MARK = "ranktop_dump"


def _line(record: dict[str, Any]) -> str:
    """ASCII, so that a dump passes through any pipe, editor or encoding. A byte that is not UTF-8 is \\udcXX."""
    return json.dumps(record, separators=(",", ":"))


def first_line(names: Iterable[str]) -> str:
    return _line({_MARK: VERSION, "boards": list(names)}) + "\n"


class Section:
    """The lines of one board, with a checksum in the last."""

    def __init__(self) -> None:
        self._digest = hashlib.sha256()

    def line(self, record: dict[str, Any]) -> str:
        self._digest.update((text := _line(record)).encode())
        return text + "\n"

    def last_line(self) -> str:
        return _line({"sha256": self._digest.hexdigest()}) + "\n"


class Reader:
    def __init__(self, lines: Iterable[str]) -> None:
        """Reads the first line."""
        self._lines = _numbered(lines)
        self.line_number, text = next(self._lines, (0, ""))
        if not text:
            raise InvalidInputError("the dump is empty")
        if not (text.startswith("{") and _MARK in text):
            raise InvalidInputError(
                f'this is not a file from `ranktop dump`, which begins with {{"{_MARK}"; '
                "unpack a compressed dump first, and give results files to `import`"
            )
        first = self._record(text)
        version, names = first.get(_MARK), first.get("boards")
        if type(version) is not int or version < 1:
            raise self.damaged()
        if version > VERSION:
            raise NewerFormatError(f"the dump has version {version} and this ranktop reads {VERSION}; upgrade ranktop")
        if not (type(names) is list and all(type(name) is str for name in names) and len(set(names)) == len(names)):
            raise self.damaged()
        self.names: list[str] = names

    def section(self) -> Iterator[dict[str, Any]]:
        """The records of the next board. The checksum is verified only after the last record."""
        digest = hashlib.sha256()
        while True:
            self.line_number, text = next(self._lines, (self.line_number + 1, ""))
            if "sha256" in (record := self._record(text)):
                break
            digest.update(text.encode(errors="replace"))
            yield record
        if record["sha256"] != digest.hexdigest():
            raise InvalidInputError(f"the dump has been changed or damaged before line {self.line_number}")

    def check_end(self) -> None:
        if more := next(self._lines, None):
            raise InvalidInputError(f"line {more[0]} follows the dump's last board; restore each dump on its own")

    def damaged(self) -> InvalidInputError:
        return InvalidInputError(f"the dump is damaged or cut short at line {self.line_number}")

    def _record(self, text: str) -> dict[str, Any]:
        try:
            record = json.loads(text)
        except (ValueError, RecursionError):
            raise self.damaged() from None
        if not isinstance(record, dict):
            raise self.damaged()
        return record


def _numbered(lines: Iterable[str]) -> Iterator[tuple[int, str]]:
    """The lines that are not blank, without the white space or byte order mark that an editor may have added."""
    try:
        for number, line in enumerate(lines, 1):
            if not isinstance(line, str):
                raise InvalidInputError("the lines of a dump must be text; open its file in text mode")
            if text := line.strip().lstrip("\ufeff"):
                yield number, text
    except UnicodeError as error:
        raise InvalidInputError(f"the dump cannot be read as text: {error}") from None
