"""A save of an event's files, copied so that it can be read again after the files have changed."""

import hashlib
import os
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from ranktop.remote import SharedSheet, export_address
from ranktop.results import in_file
from ranktop.results.choices import Choices
from ranktop.results.formats.opening import Copy, as_bytes
from ranktop.results.formats.source import check_size, rest_of

Stated = tuple[Sequence[str], Choices, Mapping[str, Any]]
"""An event's files, how to read them, and its rules."""


class EventFile(NamedTuple):
    watched: Sequence[str]
    """The file itself, and any folders in which it looks for files by a pattern."""
    read: Callable[[str], Stated]
    """Takes the file's text."""

    @property
    def path(self) -> str:
        return self.watched[0]


def source_of(path: str) -> str:
    """The same for every path or link to one file. The link cannot be worked out from it."""
    where = export_address(path.address) if isinstance(path, SharedSheet) else os.path.realpath(path)
    return hashlib.sha256(os.fsencode(where)).hexdigest()


def sources_of(paths: Sequence[str], event_file: EventFile | None) -> list[str]:
    return list(map(source_of, [*paths, *([event_file.path] if event_file else [])]))


class Save(NamedTuple):
    files: Mapping[str, Copy]
    """By their sources."""
    event_source: str | None = None
    event_text: str = ""

    @classmethod
    def of(cls, paths: Sequence[str], event_file: EventFile | None, event_text: str) -> "Save":
        files = {source_of(path): _copy_of(path) for path in paths}
        return cls(files, source_of(event_file.path) if event_file else None, event_text)

    def copies_of(self, paths: Sequence[str]) -> list[Copy]:
        """Of those files that the save has, under their present names."""
        return [Copy.of(path, copy.body) for path in paths if (copy := self.files.get(source_of(path))) is not None]

    def stated(self, present: Stated, event_file: EventFile | None) -> Stated:
        """The event as it was at this save. The options are the present ones, but for those of the same event file."""
        paths, choices, given = present
        if not (event_file and source_of(event_file.path) == self.event_source):
            return self.copies_of(paths), choices, given
        from ranktop.event_file import edited

        # An event file must name a file that exists. The files of that time may be gone, so it names itself.
        _, choices, given = event_file.read(edited(self.event_text, {"files": [Path(event_file.path).name]}))
        names = {source_of(path): path for path in paths}
        return [Copy.of(names.get(source, copy), copy.body) for source, copy in self.files.items()], choices, given


def _copy_of(path: str) -> Copy:
    with in_file(path):
        if not isinstance(path, SharedSheet):
            check_size(Path(path).stat().st_size)
        with as_bytes(path) as file:
            return Copy.of(path, rest_of(file))
