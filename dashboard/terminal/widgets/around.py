"""The picked player, among those just above and below, with their scorecard."""

import math
from dataclasses import replace

from dashboard.live.cohorts import other_cohort
from dashboard.live.details import MOST_SUBMISSIONS
from dashboard.live.frame import Frame, Pick, league_title, other_league, picked_entry
from dashboard.live.gaps import extra_rounds, incomparable
from dashboard.live.table import Table, counted, padded
from dashboard.live.tie_reasons import tie_reasons
from dashboard.terminal.cells import Line, clip, sparkline, spread
from dashboard.terminal.layout import neighbourhood
from dashboard.terminal.scorecard import Scorecard, reason_lines
from dashboard.terminal.submissions import submission_list
from dashboard.terminal.widgets.pane import FramePane, PaneLine
from leaderboard import Entry, show_gap

_FACT_LINES = 3


class Around(FramePane):
    def __init__(self) -> None:
        super().__init__()
        self.scorecard = Scorecard()

    @property
    def neighbours(self) -> int:
        """How many rows fit on each side of the player."""
        height = self.inner_height - self._scorecard_height - bool(self.scorecard.lines) - self._submissions_height
        return max(1, (height - _FACT_LINES - 1) // 2) if self.inner_height > 1 else 0

    @property
    def submission_lines(self) -> int:
        """The lines that the whole list of the player's latest submissions takes, with its heading."""
        return 1 + MOST_SUBMISSIONS if self.frame and self.frame.snapshot.rules.history else 0

    @property
    def _submissions_height(self) -> int:
        """The list leaves room for three rows, and in a tall pane for the lines of facts below them."""
        spare = self.inner_height - self._scorecard_height - bool(self.scorecard.lines) - 3
        height = min(self.submission_lines, max(min(spare - 1, 3), spare - _FACT_LINES))
        return height if height >= 2 else 0

    @property
    def _scorecard_height(self) -> int:
        """The whole scorecard's height, if it fits. A scorecard that needs pages leaves room for rows and facts."""
        needed, height = len(self.scorecard.lines), self.inner_height
        if needed <= height:
            return needed
        return height - (5 if height >= 12 else 1 if height > 3 else 0)

    def turn_page(self, pages: int) -> None:
        self.scorecard.turn(pages)
        self.draw()

    def turn_wheel(self, notches: int) -> None:
        self.turn_page(notches)

    def draw(self) -> None:
        frame = self.frame
        picked = picked_entry(frame.snapshot, frame.view.player) if frame else None
        table, display = (frame.table, frame.snapshot.rules.display) if frame else (Table(), "number")
        notes = frame and frame.pick and frame.pick.notes
        entry = replace(picked, notes=notes) if picked and notes else picked
        reasons = tie_reasons(frame) if frame else []
        self.scorecard.update(entry, reasons, table, display, self.inner_width)
        if frame is None or frame.pick is None:
            self.paint(self.message("Nobody is picked", "Press Enter on a row, or / to find."), (("Around", "plain!"),))
            return
        pick = frame.pick
        if picked is None:
            title = ("Around ", "plain!"), (clip(pick.name, self.inner_width - 9), "accent!")
            self.paint(self.message(*self._why_absent(frame)), title)
            return
        standing = f" · #{picked.rank:,} · top {self._top_percent(frame, picked)}%" if picked.place else " · guest"
        name = clip(pick.name, max(6, self.inner_width - 9 - len(standing)))
        card, pages = self.scorecard.page(self._scorecard_height)
        if card and self.inner_height - self._scorecard_height >= 5:
            card = [(("─" * self.inner_width, "faint"),), *card]
        latest = submission_list(frame, pick.submissions, self.inner_width)[: self._submissions_height]
        height = self.inner_height - self._submissions_height
        body = self._rows(frame, pick, picked, height - len(card)) + [(line, "") for line in card]
        facts = [
            *(() if card else reason_lines(reasons, self.inner_width)),
            self._gap_to_next(frame, picked),
            self._history(pick) if picked.place else (),
            self._profile(frame, pick),
        ]
        body = [*body, *((fact, "") for fact in facts if fact)][:height]
        body += [(line, "") for line in latest]
        self.paint(body, (("Around ", "plain!"), (name, "accent!"), (standing, "muted")), pages)

    def _rows(self, frame: Frame, pick: Pick, picked: Entry, most: int) -> list[PaneLine]:
        entries = frame.snapshot.around
        layout = neighbourhood(frame, pick.rows, picked, self.inner_width)
        at = next(index for index, entry in enumerate(entries) if entry is picked)
        first = max(0, min(at - most // 2, len(entries) - most))
        return [
            (layout.line(row, entry, picked=entry is picked), "picked" * (entry is picked))
            for row, entry in zip(pick.rows, entries, strict=True)
        ][first : first + most]

    def _why_absent(self, frame: Frame) -> tuple[str, str]:
        snapshot = frame.snapshot
        if snapshot.banned:
            return "Banned from this board", ""
        if cohort := other_cohort(snapshot):
            return f"Plays in {clip(cohort, 50)}", "Press c to go there."
        if league := other_league(snapshot):
            return f"Plays in {clip(league_title(league), 30)}", "Press c to go there."
        if frame.pick and frame.pick.unknown:
            return "Not among the paused rows", "Press p to resume."
        if snapshot.season:
            return "No score in this season", "" if frame.view.season else "The pick is kept for when one comes."
        return "Not on this board", "The pick is kept in case they return."

    def _top_percent(self, frame: Frame, picked: Entry) -> int:
        return min(100, math.ceil(round(100 - picked.percentile + 100 / frame.snapshot.size, 6)))

    def _gap_to_next(self, frame: Frame, picked: Entry) -> Line:
        if picked.place is None:
            return (("a guest has no place", "muted"),)
        if above := [entry for entry in frame.snapshot.around if entry.rank < picked.rank]:
            return self._behind(frame, picked, above[-1])
        if picked.rank > 1:
            return (("tied with those above", "muted"),)
        rival = next((entry for entry in frame.snapshot.around if entry is not picked), None)
        return ((self._lead(frame, picked, rival) if rival and rival.place else "leads", "gold"),)

    def _behind(self, frame: Frame, picked: Entry, rival: Entry) -> Line:
        if (rounds := extra_rounds(rival, picked, frame.table)) > 0:
            return (counted(rounds, "round"), "plain"), (f" fewer than #{rival.rank:,}", "muted")
        if incomparable([rival], picked, frame.snapshot.rules):
            return ((f"behind #{rival.rank:,} despite the score", "muted"),)
        if frame.table.columns and rival.score == picked.score:
            return ((f"the same score as #{rival.rank:,}", "muted"),)
        gap = _distance(frame, rival, picked)
        amount = f"more than {gap}" if gap else "any gain" if rival.score == picked.score else "∞"
        return ("to pass ", "muted"), (f"#{rival.rank:,}: ", "muted"), (amount, "plain")

    def _lead(self, frame: Frame, picked: Entry, rival: Entry) -> str:
        if rival.rank == 1:
            return "shares the lead"
        if (rounds := extra_rounds(picked, rival, frame.table)) > 0:
            return f"leads by {counted(rounds, 'round')}"
        if rival.score == picked.score:
            return "leads on a tie-break"
        gap = "" if incomparable([rival], picked, frame.snapshot.rules) else _distance(frame, picked, rival)
        return f"leads by {gap}" if gap else "leads"

    def _history(self, pick: Pick) -> Line:
        if not pick.ranks:
            return ()
        ranks = pick.ranks[-max(1, self.inner_width - 12 - len(f"{max(pick.ranks):,}")) :]
        best = f"best #{min(ranks):,}", "muted"
        return spread((("rank ", "muted"), (sparkline(ranks), "accent")), (best,), self.inner_width)

    def _profile(self, frame: Frame, pick: Pick) -> Line:
        headings = frame.snapshot.rules.headings
        id_field = headings[0] if len(headings) > 1 else "id", pick.player
        fields = pick.details if pick.name == pick.player else (id_field, *pick.details)
        return ((clip(" · ".join(f"{name} {value[:80]}" for name, value in fields), self.inner_width), "muted"),)


def _distance(frame: Frame, entry: Entry, other: Entry) -> str:
    gap = show_gap(entry.score, other.score, frame.snapshot.rules.display)
    return padded(gap, frame.table.score_decimals).lstrip("+-")
