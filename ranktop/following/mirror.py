"""Keeps one board in step with the results of each save."""

import os
from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import Any

from click import ClickException

from leaderboard import Leaderboard, LeaderboardError, Server, Snapshot, UnavailableError
from ranktop.results import first_few, held, loading
from ranktop.results.reading import Results


class CannotGoOnError(ClickException):
    """Another save would not help."""


class Mirror:
    def __init__(self, server: Server, name: str, *, replace: bool, note: Callable[[str], None]) -> None:
        """With `replace`, the first results take the place of all that the board holds."""
        self.board, self._server, self._replace, self._note = server.board(name), server, replace, note
        self._rows: list[Any] | None = None
        """Those that the board has been given. None before the first."""
        self._names: dict[str, str] = {}
        self._season: str | None = None
        """The one that rows without dates have gone to."""
        self._dated_seasons: list[str] = []
        self._unfinished: tuple[list[Any], list[str] | None, str] | None = None

    @property
    def is_replacing(self) -> bool:
        return self._replace and self._rows is None

    def apply(self, results: Results) -> int:
        """Returns how many players have changed. After an UnavailableError, the next call finishes this one's work."""
        changed, snapshot = self._finish(), self.board.snapshot(count=0)
        self._check_season(snapshot)
        rows, seasons = list(results.batch()), loading.seasons_of(results)
        if results.names != self._names:
            results = loading.with_room_for_names(self.board, results)
        has_scores = loading.holds_scores(self.board, snapshot, [*seasons, *self._dated_seasons])
        if self.is_replacing or not has_scores or self._needs_replacing(results, rows):
            changed += self._load(results, replace=self.is_replacing or has_scores) if rows else 0
            self._rows = rows if rows or not self.is_replacing else None
        elif self._rows is None:
            changed += self._sync(results, rows, snapshot)
        else:
            results.plan.handle(self._server)
            self._unfinished = rows, results.round_order, f"follow:{os.urandom(12).hex()}"
            changed += self._finish()
            _refill(self.board, results, rows)
        if rows and results.plan.rules.every and not (results.are_backdated or self._season):
            self._season = (snapshot.season or self.board.seasons()[0]).label
        new_names = {player: name for player, name in results.names.items() if self._names.get(player) != name}
        loading.store_names(self.board, new_names)
        self._names, self._dated_seasons = results.names, seasons
        return changed

    def clear(self) -> int:
        """Takes the rows back, for a group that the file no longer has."""
        changed = self._finish()
        self._unfinished = ([], None, f"follow:{os.urandom(12).hex()}") if self._rows else None
        return changed + self._finish()

    def _needs_replacing(self, results: Results, rows: list[Any]) -> bool:
        """Never, on a board that others may write to."""
        return False

    def _check_season(self, snapshot: Snapshot) -> None:
        if self._season and snapshot.season and snapshot.season.label != self._season:
            raise CannotGoOnError(
                f"season {self._season} of {self.board.name!r} has ended, and the file's rows count in it; follow the "
                "next season's file, or pass --time with a column of dates"
            )

    def _load(self, results: Results, *, replace: bool) -> int:
        load = loading.Load(self._server, results, append=False, replace=replace, speed=None)
        load.run(lambda _: None)
        return len(set(results.everyone))

    def _sync(self, results: Results, rows: list[Any], snapshot: Snapshot) -> int:
        """The first results, on a board that holds scores."""
        board, players = results.plan.handle(self._server), {*results.everyone, *results.without_result} - {""}
        changed = board.sync(rows, players=players, round_order=results.round_order)
        self._rows = rows
        if changed:
            self._note(f"{board.name!r} held other scores for {changed:,} of the file's players; they now match it.")
        others = [entry.player for entry in board.page(1, held.MOST_COMPARED) if entry.player not in players]
        rounds = [name for name in snapshot.rounds if name not in results.round_names]
        for kind, names in (("Players", others), ("Rounds", rounds)):
            if names:
                self._note(f"{kind} that the file lacks stay: {first_few(names)}. --replace takes them off.")
        return changed

    def _finish(self) -> int:
        if self._unfinished is None:
            return 0
        rows, round_order, write_id = self._unfinished
        before, after = _of_changed_players(self._rows or [], rows)
        try:
            changed = self.board.revise(before, after, round_order=round_order, id=write_id)
        except UnavailableError:
            raise
        except LeaderboardError as error:
            if self.board.batch_progress(write_id):
                raise CannotGoOnError(f"{error}; correct that and start again, which mends the board") from None
            self._unfinished = None
            raise
        self._rows, self._unfinished = rows, None
        return changed


class PrivateMirror(Mirror):
    """Nobody else writes to this board. So it can be made anew whenever a save calls for other rules."""

    _made_for: object = None

    def apply(self, results: Results) -> int:
        results = loading.with_room_for_names(self.board, results)
        plan = results.plan
        if results.players and (rules := {**plan.given, **plan.implied}) != self._made_for:
            self.board.delete()
            self._rows, self._names, self._made_for = None, {}, rules
        changed = super().apply(results)
        if results.players and (title := plan.rules.title or results.title) != self.board.rules().title:
            self.board.create(title=title and title[:200])
        return changed

    def _needs_replacing(self, results: Results, rows: list[Any]) -> bool:
        """Where the file's own dates decide ties, a correction must take its place in time."""
        rules, before = results.plan.rules, self._rows or []
        goes_by_dates = rules.ties == "first" and results.timestamps and not (rules.every or rules.has_freeze)
        return bool(goes_by_dates and rows and (rows[: len(before)] != before or rules.mode != "add"))


def _of_changed_players(before: list[Any], after: list[Any]) -> tuple[Sequence[Any], Sequence[Any]]:
    """Spares `revise` the check of all the other rows. A match belongs to two players, so those all stay."""
    if any(hasattr(rows[0], "away") for rows in (before, after) if rows):
        return before, after
    old, new = defaultdict[str, list[Any]](list), defaultdict[str, list[Any]](list)
    for rows, by_player in ((before, old), (after, new)):
        for row in rows:
            by_player[row[0]].append(row)
    changed = {player for player in old.keys() | new.keys() if old[player] != new[player]}
    return [row for row in before if row[0] in changed], [row for row in after if row[0] in changed]


def _refill(board: Leaderboard, results: Results, rows: list[Any]) -> None:
    """Under a cap, a correction can make room for players who had dropped off."""
    if results.plan.rules.cap and not results.are_backdated:
        present = {entry.player for entry in board.standings(unfrozen=True)}
        board.submit_many(row for row in rows if row[0] not in present)
