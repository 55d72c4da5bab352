"""Keeps a freeze of `show` on disk: the files as they were frozen, and who has been revealed from which later save.

A freeze is a private folder, which is created and removed atomically, by a rename. It holds:

    freeze.json     the steps so far, replaced whole at each one
    DIGEST.copy     a file's bytes at one of those steps
    SOURCE.covered  an empty mark for each file of the event, so that even a damaged freeze is found by its files
"""

import fcntl
import hashlib
import json
import os
import shutil
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from click import ClickException
from platformdirs import user_state_path

from ranktop import private_files
from ranktop.following.copies import Save
from ranktop.results.choices import Choices, ColumnsUsed
from ranktop.results.formats.opening import Copy

VERSION = 1
_STATE = "freeze.json"
_AFRESH = "--fresh shows the files as they are, with any results that were held"


class KeepingError(ClickException):
    """The change could not be written to the disk, so the screen must not show it."""


class Revealed(NamedTuple):
    name: str
    is_team: bool = False
    group: str = ""
    """What follows the event's name in the name of the board. Empty if the results count in every table."""

    def counts_on(self, event: str, board: str) -> bool:
        return f"{board}:".startswith(f"{event}{self.group}:")


class Step(NamedTuple):
    save: Save
    revealed: Sequence[Revealed] = ()


def folders_of(sources: Sequence[str]) -> list[Path]:
    """The folders of the freezes that cover any of the files."""
    folders = (each for each in _root().glob("freeze-*") if any(_is_covered(each, source) for source in sources))
    return sorted(folders)


def find(sources: Sequence[str]) -> "KeptFreeze | None":
    if not folders_of(sources):
        return None
    try:
        with _locked():
            found = [KeptFreeze.read(folder) for folder in folders_of(sources)]
    except OSError as error:
        raise ClickException(
            f"these files are frozen, but {error.filename or 'the record'} cannot be read ({error.strerror}); {_AFRESH}"
        ) from None
    if len(found) > 1:
        raise ClickException(f"these files were frozen apart; show each alone to end its freeze, or {_AFRESH}")
    return next(iter(found), None)


def discard(sources: Sequence[str]) -> bool:
    """Returns whether the files had a freeze."""
    folders = folders_of(sources)
    for folder in folders:
        _remove(folder)
    return bool(folders)


class KeptFreeze:
    def __init__(self, folder: Path, state: dict[str, Any], steps: Sequence[Step]) -> None:
        self.folder, self._state = folder, state
        self.steps = steps
        """The first step has the save that was on the screen when the freeze began."""

    @classmethod
    def begin(cls, sources: Sequence[str], save: Save, event: str, columns: ColumnsUsed) -> "KeptFreeze":
        """`columns` are the columns that the save was read from, and `event` is the name of the main board."""
        orders = [(board.removeprefix(event), order) for board, order in columns.orders]
        used = [sorted(columns.parts), sorted(columns.players), sorted(columns.scores), sorted(orders)]
        with _changing():
            if folders_of(sources):
                raise KeepingError("another `ranktop show` has frozen these files; start again to join its freeze")
            draft = Path(tempfile.mkdtemp(prefix="draft-", dir=_root()))
            try:
                state = {"since": time.time(), "columns": used, "steps": [_stored(draft, save)]}
                _cover(draft, sources)
                private_files.write(draft / _STATE, _encoded(state))
                folder = draft.rename(draft.with_name(draft.name.replace("draft", "freeze", 1)))
            finally:
                shutil.rmtree(draft, ignore_errors=True)
            private_files.sync(_root())
        return cls(folder, state, [Step(save)])

    @classmethod
    def read(cls, folder: Path) -> "KeptFreeze":
        def copy(name: str, digest: str) -> Copy:
            if _digest(body := (folder / f"{digest}.copy").read_bytes()) != digest:
                raise ValueError
            return Copy.of(name, body)

        try:
            whole = json.loads((folder / _STATE).read_bytes())
            if whole["version"] > VERSION:
                raise ClickException(f"a later release of ranktop has frozen these files; use that one, or {_AFRESH}")
            if whole["checksum"] != _checksum(state := whole["freeze"]):
                raise ValueError
            steps = [
                Step(
                    Save({source: copy(*file) for source, *file in step["files"]}, *step["event_file"]),
                    [Revealed(*each) for each in step["revealed"]],
                )
                for step in state["steps"]
            ]
        except (FileNotFoundError, ValueError, LookupError, TypeError):
            raise ClickException(f"these files are frozen, but the record in {folder} is damaged; {_AFRESH}") from None
        return cls(folder, state, steps)

    @property
    def since(self) -> str:
        """Such as "Monday 4 January 2027, 21:05"."""
        then = time.localtime(self._state["since"])
        return time.strftime(f"%A {then.tm_mday} %B %Y, %H:%M", then)

    def with_its_columns(self, choices: Choices, event: str) -> Choices:
        """Where the options leave a choice, the sheet, the columns and the order stay as they were at the freeze."""
        *names, orders = self._state["columns"]
        parts, players, scores = map(frozenset, names)
        orders = frozenset((event + group, order) for group, order in orders)
        return replace(choices, earlier=choices.earlier.joined(ColumnsUsed(parts, players, scores, orders)))

    def unreadable(self, problem: str) -> ClickException:
        return ClickException(
            f"these files have been frozen since {self.since}, and these options cannot show them as they were then "
            f"({problem}); use the options of that time, or {_AFRESH}"
        )

    def cover(self, sources: Sequence[str]) -> None:
        """Extends the freeze to files that have joined the event."""
        if missing := [source for source in sources if not _is_covered(self.folder, source)]:
            with _changing(), suppress(FileNotFoundError):
                _cover(self.folder, missing)
                private_files.sync(self.folder)

    def add(self, save: Save, revealed: Revealed) -> None:
        with _changing():
            try:
                is_current = (self.folder / _STATE).read_bytes() == _encoded(self._state)
            except FileNotFoundError:
                raise KeepingError("this freeze has been ended elsewhere; z ends it here too") from None
            if not is_current:
                raise KeepingError("another `ranktop show` has gone on with this reveal; start again to catch up")
            steps, stored = list(self.steps), list(self._state["steps"])
            if len(steps) == 1 or not _are_equal(steps[-1].save, save):
                steps.append(Step(save))
                stored.append(_stored(self.folder, save))
            steps[-1] = Step(save, [*steps[-1].revealed, revealed])
            state = self._state | {"steps": [*stored[:-1], stored[-1] | {"revealed": steps[-1].revealed}]}
            private_files.write(self.folder / _STATE, _encoded(state))
        self._state, self.steps = state, steps

    def end(self) -> None:
        _remove(self.folder)


def _root() -> Path:
    return user_state_path("ranktop") / "freezes"


def _is_covered(folder: Path, source: str) -> bool:
    return os.path.lexists(folder / f"{source}.covered")


def _cover(folder: Path, sources: Sequence[str]) -> None:
    for source in sources:
        (folder / f"{source}.covered").touch(0o600)


def _are_equal(one: Save, other: Save) -> bool:
    """Compares the contents too, since `==` on copies compares only their names."""
    return one == other and all(copy.body == other.files[source].body for source, copy in one.files.items())


def _stored(folder: Path, save: Save) -> dict[str, Any]:
    """Writes the save's copies, and returns its step."""
    files = [(source, str(copy), _digest(copy.body)) for source, copy in save.files.items()]
    for source, _, digest in files:
        if not (path := folder / f"{digest}.copy").exists():
            private_files.write(path, save.files[source].body)
    text = save.event_text
    if text:
        from ranktop.event_file import edited

        # A sheet's address is a secret.
        text = edited(text, {"files": None})
    return {"files": files, "event_file": (save.event_source, text), "revealed": []}


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def _checksum(state: object) -> str:
    return _digest(json.dumps(state).encode())


def _encoded(state: object) -> bytes:
    return json.dumps({"version": VERSION, "checksum": _checksum(state), "freeze": state}).encode()


def _remove(folder: Path) -> None:
    with _changing(), suppress(FileNotFoundError):
        draft = folder.rename(folder.with_name(f"draft-{folder.name}"))
        private_files.sync(_root())
        shutil.rmtree(draft, ignore_errors=True)


@contextmanager
def _locked() -> Iterator[None]:
    with private_files.opened(_root()) as descriptor:
        fcntl.flock(descriptor, fcntl.LOCK_EX)
        yield


@contextmanager
def _changing() -> Iterator[None]:
    try:
        _root().mkdir(0o700, parents=True, exist_ok=True)
        with _locked():
            for left_by_a_kill in _root().glob("draft-*"):
                shutil.rmtree(left_by_a_kill, ignore_errors=True)
            yield
    except OSError as error:
        raise KeepingError(f"the freeze's record cannot be written ({error.strerror}) in {_root()}") from None
