"""The time left, by the server's clock."""

from datetime import datetime

from dashboard.live.countdown import (
    countdown_caption,
    countdown_seconds,
    counts_down_to_season_end,
    time_kept,
    urgent_seconds,
)
from dashboard.live.frame import Frame
from dashboard.terminal.cells import Line, centred, gauge, width_of
from dashboard.terminal.digits import large
from dashboard.terminal.widgets.pane import FramePane
from leaderboard import show_duration


def is_urgent(frame: Frame) -> bool:
    left = frame.snapshot.time_left
    return left is not None and left <= urgent_seconds(frame)


def time_left(frame: Frame) -> tuple[str, str] | None:
    """The countdown's text and style, or None if nothing is counting down."""
    if (left := countdown_seconds(frame)) is None:
        return None
    return show_duration(left), "bad!" if is_urgent(frame) else "primary!"


def summary(frame: Frame) -> Line:
    """The pane's gist, with the main span last. Empty if nothing is counting down, and nothing has ended."""
    if clock := time_left(frame):
        return (countdown_caption(frame) + " ", "muted"), (clock[0] + " ! ending soon" * is_urgent(frame), clock[1])
    heading, detail, style = _ending(frame) or ("", "", "")
    return ((detail + " · " * bool(detail), "muted"), (heading, style)) if heading else ()


def _ending(frame: Frame) -> tuple[str, str, str] | None:
    """A heading, a detail and the heading's style."""
    snapshot = frame.snapshot
    if snapshot.season and frame.view.season:
        left = time_kept(snapshot)
        kept = "Kept for good" if left is None else f"Kept for another {show_duration(left)}"
        kept = "No longer kept" if left == 0 else kept
        return f"Ended {datetime.fromtimestamp(snapshot.season.end):%d %b %Y, %H:%M}", kept, "plain!"
    if snapshot.final and snapshot.rules.ends:
        ended = f"Ended {snapshot.rules.ends.astimezone():%d %b %Y, %H:%M}"
        return "Waiting for the reveal" if snapshot.frozen else "Final", ended, "gold!"
    return ("Expired", "", "bad!") if frame.expired else None


class Countdown(FramePane):
    def draw(self) -> None:
        frame = self.frame
        if frame is None:
            self.paint([], (("Time left", "plain!"),))
            return
        title: Line = ((countdown_caption(frame), "plain!"),)
        if (clock := time_left(frame)) is None:
            lasting = "No expiry", "The scores stay for good." if frame.snapshot.size else "", "plain!"
            self.paint(self.message(*_ending(frame) or lasting), title)
            return
        snapshot, (text, style) = frame.snapshot, clock
        small = ((text + " ", style),) if self.inner_height < 4 else ()
        share = (snapshot.time_left or 0) / (frame.countdown_length or 1)
        bar = (*small, *gauge(share, self.inner_width - width_of(small), style.rstrip("!")))
        digits = [] if small else [(centred(((row, style),), self.inner_width), "") for row in large(text)]
        footnote: Line = (("! ending soon", "bad!"),) * is_urgent(frame)
        if counts_down_to_season_end(snapshot):
            # A season's scores outlast the season, so their TTL differs from the countdown and is labelled.
            kept = "no TTL" if snapshot.ttl is None else f"kept {show_duration(snapshot.ttl)} (TTL)"
            footnote += (((" · " if footnote else "scores " * bool(snapshot.ttl)) + kept, "muted"),)
        self.paint([*digits, (bar, "")], title, footnote)
