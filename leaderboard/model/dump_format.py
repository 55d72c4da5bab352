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
        stripped = (line.strip().lstrip("\ufeff") for line in lines)
        self._lines = ((number, line) for number, line in enumerate(stripped, 1) if line)
        self.line_number = 0
        try:
            first = self._next()[1]
            version = first[_MARK]
            is_newer = version > VERSION
        except (InvalidInputError, KeyError, TypeError):
            raise InvalidInputError("this is not a file from `ranktop dump`; results files go to `import`") from None
        if is_newer:
            raise NewerFormatError(f"the dump has version {version} and this ranktop reads {VERSION}; upgrade ranktop")
        self.names: list[str] = first.get("boards", "")
        if not (isinstance(self.names, list) and all(isinstance(name, str) for name in self.names)):
            raise self.damaged()

    def section(self) -> Iterator[dict[str, Any]]:
        """The records of the next board. They are sound only if this comes to its end without an error."""
        digest = hashlib.sha256()
        while "sha256" not in (found := self._next())[1]:
            digest.update(found[0].encode(errors="replace"))
            yield found[1]
        if found[1]["sha256"] != digest.hexdigest():
            raise InvalidInputError(f"the dump has been changed or damaged before line {self.line_number}")

    def check_end(self) -> None:
        if more := next(self._lines, None):
            raise InvalidInputError(f"line {more[0]} follows the dump's last board; restore each dump on its own")

    def damaged(self) -> InvalidInputError:
        return InvalidInputError(f"the dump is damaged or cut short at line {self.line_number}")

    def _next(self) -> tuple[str, dict[str, Any]]:
        self.line_number, text = next(self._lines, (self.line_number + 1, ""))
        try:
            record = json.loads(text)
        except (ValueError, RecursionError):
            raise self.damaged() from None
        if not isinstance(record, dict):
            raise self.damaged()
        return text, record
