"""The panes beside or below the table. A pane with nothing to say takes no room, unless the user asks for it."""

from typing import Literal

from textual.containers import Vertical
from textual.widget import Widget

from dashboard.live.frame import Frame
from dashboard.terminal.widgets.activity_feed import ActivityFeed
from dashboard.terminal.widgets.around import Around
from dashboard.terminal.widgets.countdown import Countdown, summary

Place = Literal["beside", "below", "nowhere"]

_AROUND = 9
"""The lines of the picked player's pane apart from its scorecard: the border, three rows, a rule and three facts."""
_COUNTDOWN, _SMALL_COUNTDOWN, _FEED = 6, 3, 4
_LOW = 18


class Side(Vertical):
    def __init__(self, countdown: Countdown, around: Around, feed: ActivityFeed) -> None:
        super().__init__(countdown, around, feed)
        self._around = around
        self._panes: dict[str, Widget] = {"countdown": countdown, "around": around, "activity": feed}
        self.choices: dict[str, bool] = {}
        """The panes that the user has hidden or asked for."""
        self.heights: dict[str, int] = {}
        """The height of each pane that is showing."""
        self._has_content = dict.fromkeys(self._panes, False)
        self._arranged: object = None

    def toggle(self, name: str) -> None:
        self.choices[name] = not (name in self.heights or self.choices.get(name))

    def allot_heights(self, frame: Frame | None, height: int, place: Place, *, has_pick: bool) -> None:
        """`height` is what the table and these panes have between the top and bottom lines."""
        if frame:
            # Between two boards the panes stay as they are, so that the table does not jump.
            self._has_content |= {"countdown": bool(summary(frame)), "activity": bool(frame.activity)}
        self._has_content["around"] = has_pick
        wanted = {name for name, has in self._has_content.items() if self.choices.get(name, has)}
        if wanted == {"countdown"} and "countdown" not in self.choices:
            wanted = set()  # The top line has room for it.
        if place == "beside":
            self.heights = self._beside(wanted, height)
        else:
            self.heights = {"around": self._below(height)} if "around" in wanted and place == "below" else {}
        if self._arranged != (self.heights, place):
            self._arranged = self.heights, place
            self.display = bool(self.heights)
            self.styles.height = sum(self.heights.values()) if place == "below" else "1fr"
            for name, pane in self._panes.items():
                pane.display, pane.styles.height = name in self.heights, self.heights.get(name, 0)

    def _below(self, height: int) -> int:
        card, listed = len(self._around.scorecard.lines), self._around.submission_lines * (height >= 30)
        return max(3 if height < _LOW else 8 + listed, min(card + 6 + listed, height // 2) if card else 0)

    def _beside(self, wanted: set[str], height: int) -> dict[str, int]:
        """The picked player's pane grows to hold their scorecard, and the others give way."""
        card, listed = len(self._around.scorecard.lines), self._around.submission_lines
        usual = 20 if height >= 42 else 14 if height >= 30 else 10
        least = (_AROUND + card if card else usual) if "around" in wanted else 0
        feed = _FEED * ("activity" in wanted)
        countdown = _COUNTDOWN if height >= _LOW and least + _COUNTDOWN + feed <= height else _SMALL_COUNTDOWN
        heights = {"countdown": countdown} if "countdown" in wanted else {}
        rest = height - sum(heights.values())
        if "around" in wanted:
            shares = feed and rest - least >= feed
            heights["around"] = max(least, min(max(usual, least + 2) + listed, rest - height // 3)) if shares else rest
            rest -= heights["around"]
        return heights | ({"activity": rest} if feed and rest >= 3 else {})
