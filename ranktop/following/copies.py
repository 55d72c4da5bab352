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
    """The file itself, and then patterns for the folders in which it looks for files."""
    read: Callable[[str], Stated]
    """Takes the file's text."""

    @property
    def path(self) -> str:
        return self.watched[0]


def source_of(path: str) -> str:
    """A digest that is the same for every path or link to one file. It does not give a sheet's address away."""
    where = export_address(path.address) if isinstance(path, SharedSheet) else os.path.realpath(path)
    return hashlib.sha256(os.fsencode(where)).hexdigest()


def sources_of(paths: Sequence[str], event_file: EventFile | None) -> list[str]:
    return list(map(source_of, [*paths, *([event_file.path] if event_file else [])]))


class Save(NamedTuple):
    files: Mapping[str, Copy]
    """The copies, by `source_of` their files."""
    event_source: str | None = None
    event_text: str = ""

    @classmethod
    def of(cls, paths: Sequence[str], event_file: EventFile | None, event_text: str) -> "Save":
        files = {source_of(path): _copy_of(path) for path in paths}
        return cls(files, source_of(event_file.path) if event_file else None, event_text)

    def copies_of(self, paths: Sequence[str]) -> list[Copy]:
        """The copies of whichever `paths` this save has, named by those paths."""
        return [Copy.of(path, copy.body) for path in paths if (copy := self.files.get(source_of(path))) is not None]

    def stated(self, present: Stated, event_file: EventFile | None) -> Stated:
        """The event at this save. It has the present options, unless the save has a copy of the same event file."""
        paths, choices, given = present
        if not (event_file and source_of(event_file.path) == self.event_source):
            return self.copies_of(paths), choices, given
        from ranktop.event_file import edited

        # An event file must name a file that exists, and the saved ones may be gone. So the text names the event file.
        _, choices, given = event_file.read(edited(self.event_text, {"files": [Path(event_file.path).name]}))
        names = {source_of(path): path for path in paths}
        return [Copy.of(names.get(source, copy), copy.body) for source, copy in self.files.items()], choices, given


def _copy_of(path: str) -> Copy:
    with in_file(path):
        if not isinstance(path, SharedSheet):
            check_size(Path(path).stat().st_size)
        with as_bytes(path) as file:
            return Copy.of(path, rest_of(file))
