"""The picked player, among those just above and below."""

import math

from dashboard.live.frame import Frame, Pick, Row, league_title, other_league
from dashboard.terminal import columns
from dashboard.terminal.cells import Line, clip, sparkline, spread
from dashboard.terminal.widgets.pane import FramePane, PaneLine
from leaderboard.model.notation import show_gap

_FACT_LINES = 3


class Around(FramePane):
    @property
    def neighbours(self) -> int:
        """How many rows fit on each side of the player."""
        return max(1, (self.inner_height - _FACT_LINES - 1) // 2) if self.inner_height > 1 else 0

    def draw(self) -> None:
        frame = self.frame
        if frame is None or frame.pick is None:
            self.paint(self.message("Nobody is picked", "Press Enter on a row, or / to find."), (("Around", "plain!"),))
            return
        pick, snapshot = frame.pick, frame.snapshot
        picked_row = next((row for row in pick.rows if row.player == pick.player), None)
        if picked_row is None:
            title = ("Around ", "plain!"), (clip(pick.name, self.inner_width - 9), "accent!")
            self.paint(self.message(*self._why_absent(frame)), title)
            return
        standing = f" · #{picked_row.rank:,} · top {self._top_percent(frame, pick)}%"
        name = clip(pick.name, max(6, self.inner_width - 9 - len(standing)))
        plan = columns.plan(pick.rows, picked_row.score, snapshot.rules, self.inner_width, bars=False)
        body: list[PaneLine] = [
            (columns.line(row, plan, picked=row is picked_row), "picked" * (row is picked_row)) for row in pick.rows
        ]
        facts = [self._gap_to_next(frame, pick, picked_row), self._history(pick), self._profile(pick)]
        body += [((), "")] * (self.inner_height - len(body) - len(facts)) + [(fact, "") for fact in facts]
        self.paint(body, (("Around ", "plain!"), (name, "accent!"), (standing, "muted")))

    def _why_absent(self, frame: Frame) -> tuple[str, str]:
        snapshot = frame.snapshot
        if snapshot.banned:
            return "Banned from this board", ""
        if league := other_league(snapshot):
            return f"Plays in {clip(league_title(league), 30)}", "Press c to go there."
        if frame.pick and frame.pick.unknown:
            return "Not among the paused rows", "Press p to resume."
        if snapshot.season:
            return "No score in this season", "" if frame.view.season else "The pick is kept for when one comes."
        return "Not on this board", "The pick is kept in case they return."

    def _top_percent(self, frame: Frame, pick: Pick) -> int:
        percentile = next(entry.percentile for entry in frame.snapshot.around if entry.player == pick.player)
        return min(100, math.ceil(round(100 - percentile + 100 / frame.snapshot.size, 6)))

    def _gap_to_next(self, frame: Frame, pick: Pick, picked_row: Row) -> Line:
        display = frame.snapshot.rules.display
        if above := [row for row in pick.rows if row.rank < picked_row.rank]:
            gap = show_gap(above[-1].score, picked_row.score, display).lstrip("+-")
            amount = f"more than {gap}" if gap else "any gain" if above[-1].score == picked_row.score else "∞"
            return ("to pass ", "muted"), (f"#{above[-1].rank:,}: ", "muted"), (amount, "plain")
        if picked_row.rank > 1:
            return (("tied with those above", "muted"),)
        rivals = [row for row in pick.rows if row is not picked_row]
        lead = show_gap(picked_row.score, rivals[0].score, display).lstrip("+-") if rivals else ""
        tied = bool(rivals) and rivals[0].rank == 1
        return (("shares the lead" if tied else f"leads by {lead}" if lead else "leads", "gold"),)

    def _history(self, pick: Pick) -> Line:
        if not pick.ranks:
            return ()
        ranks = pick.ranks[-max(1, self.inner_width - 12 - len(f"{max(pick.ranks):,}")) :]
        return spread(
            (("rank ", "muted"), (sparkline(ranks), "accent")), ((f"best #{min(ranks):,}", "muted"),), self.inner_width
        )

    def _profile(self, pick: Pick) -> Line:
        fields = [("id", pick.player)] * (pick.name != pick.player) + list(pick.details)
        return ((clip(" · ".join(f"{name} {value[:80]}" for name, value in fields), self.inner_width), "muted"),)
