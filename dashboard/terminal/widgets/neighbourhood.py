"""The picked player, among those just above and below."""

import math

from dashboard.live.frame import Frame, Pick, Row, league_title, other_league
from dashboard.terminal import columns
from dashboard.terminal.cells import Line, clip, sparkline, spread
from dashboard.terminal.widgets.pane import FramePane, Painted
from leaderboard.notation import show_gap

_FACT_LINES = 3


class Neighbourhood(FramePane):
    @property
    def neighbours(self) -> int:
        """How many rows fit on each side of the player."""
        return max(1, (self.depth - _FACT_LINES - 1) // 2) if self.depth > 1 else 0

    def draw(self) -> None:
        frame = self.frame
        if frame is None or frame.pick is None:
            self.paint(self.message("Nobody is picked", "Press Enter on a row, or / to find."), (("Around", "plain!"),))
            return
        pick, seen = frame.pick, frame.snapshot
        me = next((row for row in pick.rows if row.player == pick.player), None)
        if me is None:
            title = ("Around ", "plain!"), (clip(pick.name, self.room - 9), "accent!")
            self.paint(self.message(*self._absence(frame)), title)
            return
        standing = f" · #{me.rank:,} · top {self._top_percent(frame, pick)}%"
        name = clip(pick.name, max(6, self.room - 9 - len(standing)))
        plan = columns.plan(pick.rows, me.score, seen.rules, self.room, bars=False)
        body: list[Painted] = [(columns.line(row, plan, picked=row is me), "picked" * (row is me)) for row in pick.rows]
        facts = [self._target(frame, pick, me), self._history(pick), self._profile(pick)]
        body += [((), "")] * (self.depth - len(body) - len(facts)) + [(fact, "") for fact in facts]
        self.paint(body, (("Around ", "plain!"), (name, "accent!"), (standing, "muted")))

    def _absence(self, frame: Frame) -> tuple[str, str]:
        seen = frame.snapshot
        if seen.banned:
            return "Banned from this board", ""
        if league := other_league(seen):
            return f"Plays in {clip(league_title(league), 30)}", "Press c to go there."
        if seen.season:
            return "No score in this season", "" if frame.view.season else "The pick is kept for when one comes."
        return "Not on this board", "The pick is kept in case they return."

    def _top_percent(self, frame: Frame, pick: Pick) -> int:
        percentile = next(entry.percentile for entry in frame.snapshot.around if entry.player == pick.player)
        return min(100, math.ceil(round(100 - percentile + 100 / frame.snapshot.size, 6)))

    def _target(self, frame: Frame, pick: Pick, me: Row) -> Line:
        display = frame.snapshot.rules.display
        if above := [row for row in pick.rows if row.rank < me.rank]:
            gap = show_gap(above[-1].score, me.score, display).lstrip("+-")
            amount = f"more than {gap}" if gap else "any gain" if above[-1].score == me.score else "∞"
            return ("to pass ", "muted"), (f"#{above[-1].rank:,}: ", "muted"), (amount, "plain")
        if me.rank > 1:
            return (("tied with those above", "muted"),)
        rivals = [row for row in pick.rows if row is not me]
        lead = show_gap(me.score, rivals[0].score, display).lstrip("+-") if rivals else ""
        tied = bool(rivals) and rivals[0].rank == 1
        return (("shares the lead" if tied else f"leads by {lead}" if lead else "leads", "gold"),)

    def _history(self, pick: Pick) -> Line:
        if not pick.ranks:
            return ()
        ranks = pick.ranks[-max(1, self.room - 12 - len(f"{max(pick.ranks):,}")) :]
        return spread(
            (("rank ", "muted"), (sparkline(ranks), "accent")), ((f"best #{min(ranks):,}", "muted"),), self.room
        )

    def _profile(self, pick: Pick) -> Line:
        fields = [("id", pick.player)] * (pick.name != pick.player) + list(pick.details)
        return ((clip(" · ".join(f"{name} {value[:80]}" for name, value in fields), self.room), "muted"),)
