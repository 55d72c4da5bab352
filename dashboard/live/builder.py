"""Turns one board's successive snapshots into frames, adding moves, rank history and the activity feed."""

from collections import deque
from collections.abc import Awaitable, Callable, Sequence

from dashboard.live.activity import Activity
from dashboard.live.countdown import counts_down_to_season_end
from dashboard.live.details import Details
from dashboard.live.frame import Frame, Pick, Row, View, picked_entry
from dashboard.live.movement import Movement
from dashboard.live.names import Names
from dashboard.live.race import RaceRecorder
from dashboard.live.season_results import read_season_results
from dashboard.live.table_builder import TableBuilder
from leaderboard import AsyncLeaderboard, Entry, LeaderboardError, Season, Snapshot

Sample = Callable[[str, Snapshot], Awaitable[TableBuilder]]
"""Measures more of a board's rows than one page has."""


class FrameBuilder:
    def __init__(
        self, board: AsyncLeaderboard, names: Names, recorder: RaceRecorder, sample: Sample | None = None
    ) -> None:
        """`recorder` has what was seen of the board on an earlier visit."""
        self.board, self.activity, self.details = board, Activity(), Details(board, names, recorder)
        self.season_result: str | None = None
        """Who won the season that has just ended. The watcher clears it after passing it on."""
        self._movement, self._names, self._tables = Movement(), names, TableBuilder()
        self._sample = sample
        self._last: Snapshot | None = None
        self._ranks: deque[int] = deque(maxlen=120)
        self._last_sample: tuple[str | None, int] = None, 0
        """The player and the whole second of the newest of `_ranks`."""
        self._countdown_length: float | None = None
        self._expired = False

    async def read(self, view: View) -> Snapshot:
        return await self.board.snapshot(view.start, view.rows, view.player, view.neighbours)

    async def build(self, view: View, snapshot: Snapshot, now: float) -> Frame:
        last, self._last = self._last, snapshot
        if last and last.season and snapshot.season and last.season != snapshot.season:
            self._movement, self._countdown_length = Movement(), None
            self._ranks.clear()
            self.activity.hold_back_scores(now + min(5.0, (snapshot.season.end - snapshot.season.start) / 2))
            await self._announce_results(last.season, last.cohort)
        entries = (*snapshot.rows, *snapshot.around)
        on_top = snapshot.start == 1
        scorers = self._movement.observe(snapshot.rows if on_top else (), snapshot.around if on_top else entries, now)
        self.activity.add_snapshot(snapshot, scorers, now)
        players = {*(entry.player for entry in entries), *self.activity.players()}
        if view.player is not None:
            players.add(view.player)
        await self._names.load(snapshot, players)
        self._track_countdown(last, snapshot)
        self.details.recorder.observe(snapshot, view.player)
        self._tables.observe(snapshot)
        if self._sample and snapshot.size > len(snapshot.rows):
            self._tables.take_decimals(await self._sample(view.board, snapshot))
        table, race, latest = self._tables.table, self.details.race, self.details.latest
        return Frame(
            view=view,
            snapshot=snapshot,
            rows=self._rows(snapshot, snapshot.rows, snapshot.start, now),
            table=table,
            pick=None if view.player is None else self._pick(snapshot, view.player, now),
            activity=self.activity.lines(self._names.name, table.score_decimals),
            rate=self.activity.rate,
            countdown_length=self._countdown_length,
            expired=self._expired,
            race=race if race and race.freeze_at == snapshot.rules.freeze_at else None,
            distribution=self.details.distribution,
            latest=latest if latest and latest.freeze_at == snapshot.rules.freeze_at else None,
        )

    def _rows(self, snapshot: Snapshot, entries: Sequence[Entry], start: int, now: float) -> tuple[Row, ...]:
        return tuple(
            self._names.row(
                entry,
                snapshot.move_at(position, entry.player),
                snapshot.waiting.get(entry.player, 0),
                *self._movement.recent_change(entry.player, now),
            )
            for position, entry in enumerate(entries, start)
        )

    def _pick(self, snapshot: Snapshot, player: str, now: float) -> Pick:
        if self._last_sample[0] != player:
            self._ranks.clear()
        entry = picked_entry(snapshot, player)
        if self._last_sample != (player, int(now)):
            self._last_sample = player, int(now)
            if entry:
                self._ranks.append(entry.rank)
        elif entry and self._ranks:
            self._ranks[-1] = entry.rank
        rows = self._rows(snapshot, snapshot.around, snapshot.around_start, now)
        name, profile = self._names.name(player), self.details.profile.get(player, ())
        submissions, notes = self.details.submissions.get(player, ()), self.details.members.get(player)
        return Pick(player, name, profile, rows, tuple(self._ranks), submissions=submissions, notes=notes)

    def _track_countdown(self, last: Snapshot | None, snapshot: Snapshot) -> None:
        left = snapshot.time_left
        if snapshot.season and counts_down_to_season_end(snapshot):
            self._countdown_length = snapshot.season.end - snapshot.season.start
        elif left is None or last is None or last.time_left is None or not self._countdown_length:
            self._countdown_length = left
        elif abs(snapshot.now + left - last.now - last.time_left) > 1:
            # Redis does not say how long a TTL was, so the bar restarts when someone sets a new one.
            self._countdown_length = left
        ttl_elapsed = last is not None and last.ttl is not None and last.now + last.ttl <= snapshot.now + 0.01
        self._expired = (
            not snapshot.size and snapshot.ttl is None and not snapshot.season and (self._expired or ttl_elapsed)
        )

    async def _announce_results(self, season: Season, cohort: int | None) -> None:
        try:
            results = await read_season_results(self.board, season, cohort, self._names, self._tables.table)
        except LeaderboardError:
            return  # The board was deleted and created again with other seasons.
        for player, remark in results.remarks:
            self.activity.announce_result(player, remark)
        self.season_result = results.headline
