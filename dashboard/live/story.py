"""Turns one board's successive snapshots into frames, adding what takes memory: moves, history, news."""

from collections import deque
from collections.abc import Sequence

from dashboard.live.activity import Activity
from dashboard.live.frame import Frame, Pick, Row, View, counts_down_to_season_end, league_title
from dashboard.live.movement import Movement
from dashboard.live.names import Names
from leaderboard import AsyncLeaderboard, Entry, LeaderboardError, Season, Snapshot
from leaderboard.notation import printable, show_score

_MOST_NAMED = 5


class Story:
    def __init__(self, board: AsyncLeaderboard) -> None:
        self.board, self.activity = board, Activity()
        self.headline: str | None = None
        """News for a notification. Whoever shows it clears it."""
        self._movement, self._names = Movement(), Names()
        self._last: Snapshot | None = None
        self._ranks: deque[int] = deque(maxlen=120)
        self._ranked: tuple[str | None, int] = None, 0
        self._span: float | None = None
        self._expired = False

    async def frame(self, view: View, now: float) -> Frame:
        seen = await self.board.snapshot(view.start, view.rows, view.player, view.neighbours)
        last, self._last = self._last, seen
        if last and last.season and seen.season and last.season != seen.season:
            self._movement, self._span = Movement(), None
            self._ranks.clear()
            self.activity.hush(now + min(5.0, (seen.season.end - seen.season.start) / 2))
            await self._sum_up(last.season, now)
        entries = (*seen.rows, *seen.around)
        on_top = seen.start == 1
        scorers = self._movement.observe(seen.rows if on_top else (), seen.around if on_top else entries, now)
        self.activity.see(seen, scorers, now)
        players = {*(entry.player for entry in entries), *self.activity.players()}
        if view.player is not None:
            players.add(view.player)
        await self._names.load(self.board, seen.rules, players, view.player, now)
        self._follow_deadline(last, seen)
        return Frame(
            view=view,
            snapshot=seen,
            rows=self._rows(seen, seen.rows, seen.start, now),
            pick=None if view.player is None else self._pick(seen, view.player, now),
            notes=self.activity.notes(self._names.name),
            rate=self.activity.rate,
            span=self._span,
            expired=self._expired,
        )

    def _rows(self, seen: Snapshot, entries: Sequence[Entry], start: int, now: float) -> tuple[Row, ...]:
        names, last_safe = self._names, seen.size - seen.relegated
        return tuple(
            Row(
                entry.rank,
                entry.player,
                names.name(entry.player),
                names.avatar(entry.player),
                entry.score,
                *self._movement.of(entry.player, now),
                zone=1 if position <= seen.promoted else -1 if position > last_safe else 0,
            )
            for position, entry in enumerate(entries, start)
        )

    def _pick(self, seen: Snapshot, player: str, now: float) -> Pick:
        if self._ranked[0] != player:
            self._ranks.clear()
        if self._ranked != (player, int(now)):
            self._ranked = player, int(now)
            self._ranks.extend(entry.rank for entry in seen.around if entry.player == player)
        elif self._ranks:
            self._ranks[-1] = next((entry.rank for entry in seen.around if entry.player == player), self._ranks[-1])
        rows = self._rows(seen, seen.around, seen.around_start, now)
        return Pick(player, self._names.name(player), self._names.details.get(player, ()), rows, tuple(self._ranks))

    def _follow_deadline(self, last: Snapshot | None, seen: Snapshot) -> None:
        left = seen.time_left
        if seen.season and counts_down_to_season_end(seen):
            self._span = seen.season.end - seen.season.start
        elif left is None or last is None or last.time_left is None or not self._span:
            self._span = left
        elif abs(seen.now + left - last.now - last.time_left) > 1:
            # Redis does not say how long a TTL was, so the bar starts afresh when someone sets a new one.
            self._span = left
        ran_out = last is not None and last.ttl is not None and last.now + last.ttl <= seen.now + 0.01
        self._expired = not seen.size and seen.ttl is None and not seen.season and (self._expired or ran_out)

    async def _sum_up(self, season: Season, now: float) -> None:
        past = self.board.season(season.label)
        try:
            top = await past.snapshot(1, _MOST_NAMED)
            bottom = await past.snapshot(max(1, top.size), min(top.relegated, _MOST_NAMED))
        except LeaderboardError:
            return  # The board was made anew, with other seasons.
        if top.leader is None:
            self.activity.announce(None, f"Season {season.label} is over")
            return
        leagues = top.rules.leagues
        for entries, step, verb in ((bottom.rows, -1, "drops"), (top.rows[: top.promoted], 1, "goes up")):
            for entry in reversed(entries):
                league = leagues[leagues.index(top.league or "") + step]
                self.activity.announce(entry.player, f"{verb} to {league_title(league)}")
        winners = [entry.player for entry in top.rows if entry.rank == 1]
        for winner in winners:
            self.activity.announce(winner, f"wins season {season.label}")
        await self._names.load(self.board, top.rules, winners, None, now)
        names = " and ".join(printable(self._names.name(winner))[:40] for winner in winners)
        score = show_score(top.leader.score, top.rules.display)
        self.headline = f"{names} {'wins' if len(winners) == 1 else 'win'} season {season.label} with {score}"
