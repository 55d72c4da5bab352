"""What a pause holds of one board, and the frames that can be made from it without the server."""

from collections.abc import Iterator
from dataclasses import replace

from dashboard.live.frame import Frame, Pick, Row, View
from dashboard.live.names import Names
from dashboard.live.table_builder import TableBuilder
from leaderboard import Entry, Snapshot

Run = tuple[int, tuple[Entry, ...]]
"""Entries that follow each other and were read at one instant, with the position of the first."""


class PausedBoard:
    def __init__(self, snapshot: Snapshot, player: str | None, names: Names, last: Frame | None) -> None:
        """`player` is who was picked for `snapshot`. `last` is the frame on screen, if it shows this board."""
        self.snapshot, self.names = snapshot, names
        self._player, self._last = player, last
        self._runs: list[Run] = [(snapshot.start, snapshot.rows), (snapshot.around_start, snapshot.around)]
        self.players: dict[str, int] = {}
        """The position of each player who is held."""
        self._waiting = dict(snapshot.waiting)
        self._index()
        shown = (*last.rows, *(last.pick.rows if last.pick else ())) if last else ()
        self._moves = {(row.player, row.rank): row.move for row in shown}
        self._tables = TableBuilder()
        if last:
            self._tables.continue_from(last.snapshot, last.table)

    def add(self, snapshot: Snapshot) -> None:
        """Hold the rows of another snapshot as well."""
        if snapshot.season == self.snapshot.season:
            self._runs.append((snapshot.start, snapshot.rows))
            self._waiting = {**snapshot.waiting, **self._waiting}
            self._index()

    async def load_names(self) -> None:
        await self.names.load(self.snapshot, self.players)

    def _index(self) -> None:
        for position, entry in self._entries():
            self.players.setdefault(entry.player, position)

    def _entries(self) -> Iterator[tuple[int, Entry]]:
        for start, entries in self._runs:
            yield from enumerate(entries, start)

    @property
    def whole(self) -> bool:
        return len(self.players) >= self.snapshot.size

    def position_of_rank(self, rank: int) -> int | None:
        """Like the library's `position_of_rank`. Returns None if the held rows do not settle it."""
        if self.snapshot.rules.ties != "dense" or self.snapshot.out_of_step:
            return rank
        positions = (position for position, entry in self._entries() if entry.rank == rank)
        return min(positions, default=self.snapshot.size if self.whole else None)

    def frame(self, view: View, home: Snapshot | None) -> Frame:
        """`home` is the league or cohort in which the pause holds the picked player, if any."""
        held, last = self.snapshot, self._last
        start = max(1, min(view.start, held.size - view.rows + 1))
        rows = self._rows_from(start, view.rows)
        around_start, around = self._around(view.player, view.neighbours)
        same_pick = view.player == self._player
        snapshot = replace(
            held,
            start=start,
            rows=rows,
            around=around,
            around_start=around_start,
            home=held.home if same_pick else home.league if home else None,
            home_cohort=held.home_cohort if same_pick else home.cohort if home else None,
            banned=held.banned and same_pick,
        )
        season_length = held.season.end - held.season.start if held.season else held.time_left
        return Frame(
            view=view,
            snapshot=snapshot,
            rows=self._as_rows(start, rows),
            table=self._tables.observe(snapshot),
            pick=None if view.player is None else self._pick(view.player, snapshot),
            activity=last.activity if last else (),
            rate=last.rate if last else 0,
            countdown_length=last.countdown_length if last else season_length,
            expired=bool(last and last.expired),
            incomplete=len(rows) < min(view.rows, held.size),
            race=last.race if last else None,
            latest=last.latest if last else None,
            distribution=last.distribution if last else None,
        )

    def _rows_from(self, position: int, count: int) -> tuple[Entry, ...]:
        """Up to `count` rows from one run. Runs are never joined, since a player may move between their reads."""
        parts = (entries[position - start :][:count] for start, entries in self._runs if start <= position)
        return max(parts, key=len, default=())

    def _around(self, player: str | None, neighbours: int) -> Run:
        found: list[Run] = []
        for start, entries in self._runs if player in self.players else ():
            for index, entry in enumerate(entries):
                if entry.player == player:
                    first = max(0, min(index - neighbours, len(entries) - 2 * neighbours - 1))
                    found.append((start + first, entries[first : first + 2 * neighbours + 1]))
        # The run that has the player nearest to its middle.
        return min(found, key=lambda run: abs(run[0] + neighbours - self.players[player or ""]), default=(1, ()))

    def _as_rows(self, start: int, entries: tuple[Entry, ...]) -> tuple[Row, ...]:
        return tuple(
            self.names.row(
                entry,
                self.snapshot.move_at(position, entry.player),
                self._waiting.get(entry.player, 0),
                self._moves.get((entry.player, entry.rank), 0),
            )
            for position, entry in enumerate(entries, start)
        )

    def _pick(self, player: str, snapshot: Snapshot) -> Pick:
        shown = self._last.pick if self._last and self._last.view.player == player else None
        return (shown or Pick(player, self.names.name(player)))._replace(
            rows=self._as_rows(snapshot.around_start, snapshot.around),
            unknown=not (snapshot.around or (self.whole and not snapshot.cohort) or player == self._player),
        )
