"""Freezes and reveals all the tables of `show`, and resumes a freeze by playing its kept steps again.

A step names a save and players, not rows or places. So the steps hold back the same results under any options.
"""

import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

from click import ClickException

from leaderboard import ConflictError, LeaderboardError, Server
from ranktop.following import kept_freezes
from ranktop.following.copies import EventFile, Save, Stated, sources_of
from ranktop.following.files import Follower, Update
from ranktop.following.kept_freezes import KeepingError, KeptFreeze, Revealed
from ranktop.following.mirror import FrozenError
from ranktop.following.saves import Ending, ending_of
from ranktop.remote import SharedSheet
from ranktop.results import DoubtError
from ranktop.results.choices import Choices
from ranktop.results.groups import Input


class EventFollower(Follower):
    """The dashboard's thread calls `freeze`, `reveal` and `unfreeze`. Each writes to the disk before the boards."""

    def __init__(
        self,
        server: Server,
        board: str,
        paths: Sequence[str],
        choices: Choices,
        given: Mapping[str, Any],
        event_file: EventFile | None = None,
    ) -> None:
        super().__init__(server, board, paths, choices, given, is_private=True, event_file=event_file)
        self._lock = threading.Lock()
        self._kept: KeptFreeze | None = None
        self._own_folders: set[Path] = set()
        self._last_read = self._on_boards = Save({})

    def _sources(self) -> list[str]:
        return sources_of(self._paths, self._event_file)

    def start(self, *, can_ask: bool = False) -> Update:
        self._read_event_file()
        return super().start(can_ask=can_ask)

    def _files(self) -> Sequence[str]:
        """Reads from copies, so that a freeze can keep the exact bytes that the boards show."""
        if not self._choices.may_freeze:
            return self._paths
        self._last_read = Save.of(self._paths, self._event_file, self._event_text)
        return list(self._last_read.files.values())

    def _take_save(self, found: Input, endings: list[Ending]) -> Update:
        with self._lock:
            sources = self._sources()
            if not self._own_folders.issuperset(kept_freezes.folders_of(sources)):
                raise FrozenError("another `ranktop show` has frozen these files, so saves wait until that is over")
            if self._kept:
                self._kept.cover(sources)
            return self._apply(found, endings)

    def _apply(self, found: Input, endings: list[Ending]) -> Update:
        if self._kept:
            # A fully revealed group is no longer frozen, but the event's freeze must hold its later results too.
            self._freeze_boards()
        update = super()._apply(found, endings)
        self._on_boards = self._last_read
        return update

    def resume(self, kept: KeptFreeze) -> Update:
        """Call it in place of `start`. The files' present contents count as one more save during the freeze."""
        present = self._stated
        try:
            notes = self._replay(kept, kept.steps[0].save, present).notes
            self._hold_under(kept)
        except DoubtError:
            raise
        except (ClickException, LeaderboardError) as error:
            raise kept.unreadable(str(error)) from None
        missed = 0
        for save, revealed in kept.steps[1:]:
            try:
                self._replay(kept, save, present)
                self._uncover(revealed)
            except (ClickException, LeaderboardError):
                missed += len(revealed)
        if missed:
            notes = [f"These options cannot repeat {missed:,} of the reveal's steps, so those are held again.", *notes]
        self._use(present, kept)
        earlier = {str(copy): ending_of(copy) for copy in self._on_boards.copies_of(self._paths)}
        self._endings = [
            ending_of(path) if isinstance(path, SharedSheet) else earlier.get(path, Ending(0, has_line_break=False))
            for path in self._paths
        ]
        updates = [Update(self._boards)]
        self._follow_save(updates.append)
        # A note on a later save could give a held result away.
        return updates[-1]._replace(notes=notes)

    def _use(self, stated: Stated, kept: KeptFreeze) -> None:
        earlier = self._choices.earlier
        self._take_options(*stated[1:])
        self._choices = kept.with_its_columns(replace(self._choices, earlier=earlier), self._board)

    def _replay(self, kept: KeptFreeze, save: Save, present: Stated) -> Update:
        copies, then, _ = stated = save.stated(present, self._event_file)
        if not copies:
            return Update([])
        self._use(stated, kept)
        try:
            found = self._read(copies)
        except DoubtError:
            # The set-up screen's answers are only in the present event file.
            self._use((copies, replace(present[1], adjust=then.adjust, unranked=then.unranked), present[2]), kept)
            found = self._read(copies)
        self._last_read = save
        return self._apply(found, [])

    def freeze(self) -> None:
        with self._keys_turn():
            self._hold_under(
                self._kept or KeptFreeze.begin(self._sources(), self._on_boards, self._board, self._choices.earlier)
            )

    def reveal(self, board: str) -> str | None:
        """Lets the results of the board's lowest waiting player count. The freeze ends when no board has another."""
        with self._keys_turn():
            shown = self._server.board(board)
            if not self._kept or (name := next(iter(shown.waiting()), None)) is None:
                return None
            if self.tables.is_used:
                revealed = Revealed(name, is_team=self.tables.is_of_teams(board))
            else:
                revealed = Revealed(name, group=board.removeprefix(self._board))
            self._kept.add(self._on_boards, revealed)
            self._uncover([revealed])
            if not self._waiting():
                self._end()
            elif not (self.tables.is_used or shown.info().players_waiting):
                shown.unfreeze()
            return name

    def players_waiting(self) -> int:
        with self._keys_turn():
            return self._waiting()

    def _waiting(self) -> int:
        return sum(self._server.board(name).info().players_waiting for name in self._all_boards())

    def unfreeze(self) -> int:
        """Returns how many players had results held."""
        with self._keys_turn():
            return self._end()

    @contextmanager
    def _keys_turn(self) -> Iterator[None]:
        """Takes the lock, and turns a ClickException into one of the library's errors, which the dashboard reports."""
        try:
            with self._lock:
                yield
        except ClickException as error:
            raise ConflictError(error.message) from None

    def _all_boards(self) -> list[str]:
        return self.tables.boards if self.tables.is_used else list(self._mirrors)

    def _hold_under(self, kept: KeptFreeze) -> None:
        self._kept, self.tables.is_frozen = kept, True
        self._own_folders.add(kept.folder)
        self._freeze_boards()

    def _freeze_boards(self) -> None:
        for name in self._all_boards():
            self._server.board(name).freeze()

    def _uncover(self, revealed: Sequence[Revealed]) -> None:
        if self.tables.is_used:
            self.tables.reveal(revealed)
        for name, mirror in self._mirrors.items():
            for each in revealed:
                if not each.is_team and each.counts_on(self._board, name):
                    mirror.board.reveal(each.name)

    def _end(self) -> int:
        try:
            if self._kept:
                self._kept.end()
        except KeepingError as error:
            # The audience must get the results even if the disk is broken.
            self._note(f"The next start will be frozen again, since {error.message}.")
        self._kept, self.tables.is_frozen = None, False
        if self.tables.is_used:
            return self.tables.unfreeze()
        return sum(mirror.board.unfreeze() for mirror in self._mirrors.values())
