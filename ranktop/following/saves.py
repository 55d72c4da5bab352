"""Notices when files are saved, and when a save looks unfinished.

It polls, which works alike for editors that replace a file, for network drives and for folders that are synchronised.
A shared sheet counts as saved when its download changes, fails or works again.
"""

import glob
import os
from collections.abc import Sequence
from itertools import chain
from pathlib import Path
from threading import Event
from typing import NamedTuple

from ranktop.remote import SharedSheet
from ranktop.results.formats.opening import WORKBOOK_STARTS, as_bytes

POLL_SECONDS = 0.03
"""A save counts once the files have stayed the same for this long."""


class Ending(NamedTuple):
    size: int
    has_line_break: bool
    """Whether the last line is complete. True for a workbook or JSON, which fails to parse if it is cut short."""


class Saves:
    def __init__(self, paths: Sequence[str], stop: Event, watched: Sequence[str] = ()) -> None:
        """`watched` is as in `EventFile`. A change to that file or to one of those folders counts as a save too."""
        self._stop, self._event_files, self._folders = stop, watched[:1], watched[1:]
        self.follow(paths)

    def follow(self, paths: Sequence[str]) -> None:
        self._paths = paths
        self._download()
        self._seen: object = self._state()

    def wait(self) -> bool:
        """Waits for the next save. Returns False if it was told to stop first."""
        before = self._seen
        while not self._stop.wait(POLL_SECONDS):
            self._download()
            now = self._state()
            if now == before != self._seen:
                self._seen = now
                return True
            before = now
        return False

    def changes_within(self, seconds: float) -> bool:
        """Whether the files have changed since the save, or do so within `seconds`."""
        while self._state() == self._seen:
            if seconds <= 0:
                return False
            if self._stop.wait(POLL_SECONDS):
                break
            seconds -= POLL_SECONDS
        return True

    def repeat(self) -> None:
        """Makes the next `wait` return even if the files have not changed."""
        self._seen = None

    def endings(self) -> list[Ending]:
        return list(map(ending_of, self._paths))

    def _download(self) -> None:
        for path in self._paths:
            if isinstance(path, SharedSheet):
                path.poll()

    def _state(self) -> list[object]:
        folders = sorted(chain.from_iterable(map(glob.glob, self._folders)))
        return list(map(_signature, [*self._paths, *self._event_files, *folders]))


def _signature(path: str) -> object:
    if isinstance(path, SharedSheet):
        return path.body, path.problem
    try:
        status = Path(path).stat()
    except OSError as error:
        return error.errno
    return status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns


def ending_of(path: str) -> Ending:
    if isinstance(path, SharedSheet):
        return Ending(0, has_line_break=True)
    with as_bytes(path) as file:
        is_workbook, size = file.read(4) in WORKBOOK_STARTS, file.seek(0, os.SEEK_END)
        file.seek(max(0, size - 4))
        # UTF-16 and UTF-32 may have zeros after the last character's byte.
        return Ending(size, is_workbook or file.read().rstrip(b"\0").endswith((b"\n", b"\r", b"}", b"]")))
