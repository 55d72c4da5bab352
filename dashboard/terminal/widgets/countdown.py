"""The time left, by the server's clock."""

from datetime import datetime

from dashboard.live.frame import Frame, counts_down_to_season_end
from dashboard.terminal.cells import Line, bar, centred, spread
from dashboard.terminal.digits import large
from dashboard.terminal.widgets.pane import FramePane, Painted
from leaderboard.notation import show_duration


def is_urgent(frame: Frame) -> bool:
    """In the last tenth of the time: 10 seconds at least, 10 minutes at most."""
    left = frame.snapshot.time_left
    return left is not None and left <= max(10, min(600, (frame.span or 0) / 10))


def caption(frame: Frame) -> str:
    seen = frame.snapshot
    if seen.season and frame.view.season:
        return f"Season {seen.season.label} is over"
    if seen.season and counts_down_to_season_end(seen):
        return f"Season {seen.season.label} ends in"
    return "Time left" if seen.ttl is None else "Expires in"


def time_left(frame: Frame) -> tuple[str, str] | None:
    """The countdown's text and ink, or None if nothing is counting down."""
    left = frame.snapshot.time_left
    if left is None or frame.view.season:
        return None
    return show_duration(left), "bad!" if is_urgent(frame) else "primary!"


class Countdown(FramePane):
    def draw(self) -> None:
        frame = self.frame
        if frame is None:
            self.paint([], (("Time left", "plain!"),))
            return
        title: Line = ((caption(frame), "plain!"),)
        if (clock := time_left(frame)) is None:
            self.paint(self._standstill(frame), title)
            return
        seen, (text, ink) = frame.snapshot, clock
        ttl = (("TTL " + ("none" if seen.ttl is None else show_duration(seen.ttl)), "muted"),) if seen.season else ()
        small = ((text + " ", ink),) if self.depth < 4 else ()
        width = self.room - sum(len(span[0]) for span in (*small, *ttl)) - bool(ttl)
        filled = bar((seen.time_left or 0) / (frame.span or 1), width).rstrip("╸")
        gauge = (*small, (filled, ink.rstrip("!")), ("─" * (width - len(filled)), "faint"))
        digits = [] if small else [(centred(((row, ink),), self.room), "") for row in large(text)]
        footnote = (("! ending soon", "bad!"),) if is_urgent(frame) else ()
        self.paint([*digits, (spread(gauge, ttl, self.room), "")], title, footnote)

    def _standstill(self, frame: Frame) -> list[Painted]:
        seen = frame.snapshot
        if seen.season and frame.view.season:
            kept = "Kept for good" if seen.ttl is None else f"Kept for another {show_duration(seen.ttl)}"
            return self.message(f"Ended {datetime.fromtimestamp(seen.season.end):%d %b %Y, %H:%M}", kept)
        if frame.expired:
            return self.message("Expired", ink="bad!")
        return self.message("No expiry", "The scores stay for good." if seen.size else "")
