"""The panes beside or below the table. The picked player's grows to hold their scorecard, and the others give way."""

from textual.containers import Vertical

from dashboard.terminal.widgets.activity_feed import ActivityFeed
from dashboard.terminal.widgets.around import Around
from dashboard.terminal.widgets.countdown import Countdown

_AROUND = 9
"""The lines of the picked player's pane beside its scorecard: the border, three rows, a rule and three facts."""
_COUNTDOWN, _SMALL_COUNTDOWN, _FEED = 6, 3, 4


class Side(Vertical):
    def __init__(self, countdown: Countdown, around: Around, feed: ActivityFeed) -> None:
        super().__init__(countdown, around, feed)
        self._around = around
        self._fitted: object = None

    def fit_scorecard(self, height: int, *, below_table: bool) -> None:
        """`height` is what the table and these panes have between the top and bottom lines."""
        lines = len(self._around.scorecard.lines)
        if self._fitted == (lines, height, below_table):
            return
        self._fitted = lines, height, below_table
        beside, below = bool(lines) and not below_table, bool(lines) and below_table
        spare = height - _AROUND - lines
        no_feed = beside and spare < _SMALL_COUNTDOWN + _FEED
        self.set_class(beside and spare < _COUNTDOWN + _FEED, "-small-countdown")
        self.set_class(no_feed, "-no-feed")
        # Two more lines for two more neighbours, where that costs neither the large countdown nor the feed.
        roomy = 2 * (spare >= _COUNTDOWN + _FEED + 6)
        self._around.styles.min_height = _AROUND + lines + roomy if beside and not no_feed else None
        self.styles.min_height = min(lines + 6, height // 2) if below else None
