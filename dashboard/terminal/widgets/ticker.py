"""The activity feed, newest first."""

from functools import lru_cache

from dashboard.live.frame import Note
from dashboard.terminal.cells import Line, clip, fit
from dashboard.terminal.widgets.pane import FramePane


@lru_cache(maxsize=256)
def _line(note: Note, room: int) -> Line:
    if note.major:
        name = clip(note.name, max(8, room - 3 - len(note.remark)))
        return ("★ ", "gold"), (name + " " * bool(name), "plain!"), (clip(note.remark, room), "gold")
    points = note.points.rjust(7)
    remark = "  " + note.remark.ljust(10) if room - len(points) - max(10, len(note.remark)) > 18 else ""
    name = fit(note.name, min(26, room - 2 - len(points) - len(remark)))
    return ("  " + name, "plain"), (points, "bad" if note.points.startswith("-") else "good"), (remark, "muted")


class Ticker(FramePane):
    def draw(self) -> None:
        notes, rate = (self.frame.notes, self.frame.rate) if self.frame else ((), 0)
        pace = f" · {rate:,.{0 if rate >= 10 else 1}f} updates/s" if rate else ""
        body = [(_line(note, self.room), "") for note in notes[: self.depth]]
        self.paint(body or self.message("All quiet", ink="muted"), (("Activity", "plain!"), (pace, "muted")))
