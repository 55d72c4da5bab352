"""Reads the files at each save. A save that cannot be trusted is reported, and leaves the boards as they are."""

import time
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import replace as changed
from functools import partial, reduce
from threading import Event
from typing import Any, NamedTuple

from click import ClickException

from leaderboard import LeaderboardError, Server, UnavailableError, changed_rules
from ranktop.following.copies import EventFile
from ranktop.following.mirror import FrozenError, Mirror, PrivateMirror, SeasonEndedError
from ranktop.following.saves import Ending, Saves
from ranktop.following.tables import TablesMirror
from ranktop.remote import SharedSheet
from ranktop.results import FileError, groups
from ranktop.results.choices import Choices, ColumnsUsed
from ranktop.results.groups import Input
from ranktop.results.rules import Plan
from ranktop.results.scores import NO_RESULT
from ranktop.results.writing.loading import with_profile_rules

_GRACE_SECONDS = 0.2
"""A program that is still saving gets this long before a fault is reported."""
_RETRY_SECONDS = 1.0
_OPEN_LINE_SECONDS = 1.0
"""How long to hold back a save that has lost its last line break."""
_LOST_ROWS_SECONDS = 2.0
"""How long to hold back a save that has lost many rows."""


class Update(NamedTuple):
    boards: list[str]
    """The boards that the files have rows for."""
    changed: int = 0
    """How many players have changed."""
    notes: Sequence[str] = ()
    """The notes that have not been reported before."""
    problem: str | None = None
    """Why the boards do not show the latest save."""


class Follower:
    def __init__(
        self,
        server: Server,
        board: str,
        paths: Sequence[str],
        choices: Choices,
        given: Mapping[str, Any],
        *,
        replace: bool = False,
        is_private: bool = False,
        event_file: EventFile | None = None,
    ) -> None:
        """`given` are the rules on the command line. `is_private` means that nobody else writes to the server."""
        self._server, self._board, self._paths = server, board, paths
        self._replace, self._is_private = replace, is_private
        self._event_file, self._event_text, self._stated = event_file, "", (paths, choices, given)
        self.stop = Event()
        self._saves = Saves(paths, self.stop, event_file.watched if event_file else ())
        self.tables = TablesMirror(server, board, self._note, replace=replace, is_private=is_private)
        self._mirrors: dict[str, Mirror] = {}
        self._notes: dict[str, bool] = {}
        """Each note, and whether it has been reported."""
        self._boards: list[str] = []
        self._row_count, self._endings, self._unapplied_endings = 0, list[Ending](), list[Ending]()
        self._stated_end: object = None
        self._given: dict[str, Any] = {}
        self._take_options(choices, given)

    def start(self, *, can_ask: bool = False) -> Update:
        """Applies the files as they are now. It raises the errors of an import, but allows files with no scores yet."""
        while True:
            endings, found = self._saves.endings(), self._read(self._files(), can_ask=can_ask)
            if not self._saves.changes_within(0):
                break
            self._saves.wait()
        update = self._apply(found, endings)
        if not self._is_private and any(results.players for results in found.boards):
            # The board stores the end now, and the user may move it with `create`.
            self._given.pop("ends", None)
        return update

    def run(self, report: Callable[[Update], object]) -> None:
        """Goes on until `stop` is set. Raises SeasonEndedError."""
        while self._saves.wait():
            self._follow_save(report)

    def _follow_save(self, report: Callable[[Update], object]) -> None:
        def report_problem(problem: str) -> None:
            report(Update(self._boards, problem=problem))

        try:
            self._read_event_file()
            endings, found = self._saves.endings(), self._read(self._files())
            if self._is_complete(found, endings, report_problem):
                report(self._take_save(found, endings))
        except SeasonEndedError:
            raise
        except (OSError, UnavailableError, FrozenError) as error:
            if not self._saves.changes_within(_GRACE_SECONDS):
                name, reason = getattr(error, "filename", None), getattr(error, "strerror", None) or str(error)
                report_problem(f"{name}: {reason}" if name else reason)
                # A lock, an outage or a freeze ends without any change to the file.
                self._saves.changes_within(_RETRY_SECONDS)
            self._saves.repeat()
        except (ClickException, LeaderboardError) as error:
            if not self._saves.changes_within(_GRACE_SECONDS):
                report_problem(str(error))

    def _read_event_file(self) -> None:
        if not self._event_file:
            return
        from ranktop.event_file import text_of

        self._event_text = text_of(self._event_file.path)
        if (stated := self._event_file.read(self._event_text)) != self._stated:
            paths, choices, given = self._stated = stated
            if paths != self._paths:
                self._saves.follow(paths)
                self._paths, self._endings = paths, self._saves.endings()
            self._take_options(choices, given)

    def _take_options(self, choices: Choices, given: Mapping[str, Any]) -> None:
        as_table = choices.as_table or self.tables.is_used
        self._choices = changed(choices, prefers_rounds=True, is_followed=True, as_table=as_table)
        earlier, self._given = self._given, dict(given)
        # An end such as 2h counts from when it was first stated, and must not move with each save.
        if (end := given.get("ends")) and end != self._stated_end:
            snapshot = self._server.board(self._board).info()
            self._given["ends"] = changed_rules(snapshot.rules, given, round(snapshot.now * 1000)).ends
        elif end and "ends" in earlier:
            self._given["ends"] = earlier["ends"]
        elif end:
            del self._given["ends"]  # `start` has handed it over to the board.
        self._stated_end = end

    def _files(self) -> Sequence[str]:
        return self._paths

    def _read(self, files: Sequence[str], *, can_ask: bool = False) -> Input:
        """Reads as a fresh start would, except that a frozen private board with scores keeps its rules."""
        choices = changed(self._choices, can_ask=can_ask)

        def read(kept: Collection[str]) -> Input:
            plan = partial(self._plan, kept=kept)
            return groups.read(self._board, files, choices, self._given, plan, lambda _: None)

        found = read(())
        kept = {
            results.plan.board
            for results in found.boards
            if isinstance(mirror := self._mirrors.get(results.plan.board), PrivateMirror)
            and not mirror.can_take(results)
        }
        try:
            return read(kept) if kept else found
        except FileError as error:
            raise FrozenError(error.message) from None
        except ClickException:
            raise FrozenError from None

    def _plan(self, board: str, kept: Collection[str]) -> Plan:
        if self._is_private and board not in kept:
            return Plan.new(board, self._given, time.time())
        snapshot, mirror = self._server.board(board).info(), self._mirrors.get(board)
        if snapshot.rules.looks_at_opponents:
            raise ClickException(
                f"{board!r} takes its matches one by one, and cannot follow the corrections in a file; "
                "import each save with --replace, or follow the file under another name"
            )
        return Plan.of(board, snapshot, self._given, replacing=mirror.is_replacing if mirror else self._replace)

    def _is_complete(self, found: Input, endings: list[Ending], report_problem: Callable[[str], None]) -> bool:
        """A CSV file that is cut short still parses, so this compares the save with the one before."""
        if all(isinstance(path, SharedSheet) for path in self._paths):
            return True
        saves, rows = self._saves, _row_count(found)
        is_repeat, self._unapplied_endings = endings == self._unapplied_endings, endings
        for path, old, new in zip(self._paths, self._endings, endings, strict=True):
            if old.size and not new.size:
                raise FileError(f"{path} is empty, as if it were half written")
            if old.has_line_break and not new.has_line_break and new.size < old.size and not is_repeat:
                raise FileError(f"{path} ends within a line, as if it were half written; if it is whole, save it again")
            if old.has_line_break and not new.has_line_break and saves.changes_within(_OPEN_LINE_SECONDS):
                return False
        if self._row_count and not rows and not is_repeat:
            raise FileError("no rows are left, as if the save were half written; if that is right, save it again")
        if rows < self._row_count - max(1, self._row_count // 3):
            if saves.changes_within(_GRACE_SECONDS):
                return False
            report_problem(
                f"only {rows:,} of {self._row_count:,} rows are left; waiting in case the save is half written"
            )
            return not saves.changes_within(_LOST_ROWS_SECONDS)
        return not saves.changes_within(0)

    def _take_save(self, found: Input, endings: list[Ending]) -> Update:
        """Applies a save after the start. `EventFollower` overrides it to take its lock."""
        return self._apply(found, endings)

    def _apply(self, found: Input, endings: list[Ending]) -> Update:
        # While a round is being typed in, the rows that have no result yet differ at each save.
        notes = [note for note in found.notes if not (self._boards and f"({NO_RESULT})" in note)]
        if found.competitions or self.tables.is_used:
            return self._applied(found, endings, self._apply_tables(found, notes), self.tables.boards)
        by_board = {results.plan.board: results for results in found.boards}
        # The groups are one event. A new group joins the freeze, and a removed group stays on screen until the reveal.
        frozen = [name for name, mirror in self._mirrors.items() if mirror.board.info().frozen]
        for name in by_board.keys() - self._mirrors.keys():
            if frozen or self.tables.is_frozen:
                with_profile_rules(self._server.board(name), by_board[name]).plan.handle(self._server).freeze()
                self._note(f"{name!r} is frozen, since another group is.")
            kind = PrivateMirror if self._is_private else Mirror
            self._mirrors[name] = kind(self._server, name, replace=self._replace, note=self._note)
        for note in notes:
            self._note(note)
        count = sum(
            mirror.apply(by_board[name]) if name in by_board else mirror.clear()
            for name, mirror in self._mirrors.items()
        )
        return self._applied(found, endings, count, sorted({*by_board, *frozen}))

    def _apply_tables(self, found: Input, notes: Sequence[str]) -> int:
        """Once one save has needed finished tables, every later save is published as finished tables too."""
        if self._is_private and self._mirrors:
            if any(mirror.board.info().frozen for mirror in self._mirrors.values()):
                raise FrozenError
            while self._mirrors:
                self._mirrors.popitem()[1].board.delete()
        count = self.tables.apply(found.competitions, self._given)
        self._choices = changed(self._choices, as_table=True)
        # A note could give a held result away, so it waits for a save after the freeze.
        for note in () if self.tables.is_holding else notes:
            self._note(note)
        return count

    def _applied(self, found: Input, endings: list[Ending], count: int, boards: list[str]) -> Update:
        self._boards, self._row_count = boards, _row_count(found)
        self._endings, self._unapplied_endings = endings, []
        if found.boards:
            self._choices = changed(
                self._choices, earlier=reduce(ColumnsUsed.joined, (each.columns_used for each in found.boards))
            )
        new_notes = [note for note, is_given in self._notes.items() if not is_given]
        self._notes = dict.fromkeys(self._notes, True)
        return Update(self._boards, count, new_notes)

    def _note(self, note: str) -> None:
        self._notes.setdefault(note, False)


def _row_count(found: Input) -> int:
    """It includes the rows with no result, so that emptying cells does not look like losing rows."""
    return found.filtered + sum(len(results.players) + results.skipped for results in found.boards)
