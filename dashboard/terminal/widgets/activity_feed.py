"""The activity feed, newest first."""

from functools import lru_cache

from rich.cells import cell_len

from dashboard.live.frame import ActivityLine
from dashboard.terminal.cells import Line, clip, fit
from dashboard.terminal.widgets.pane import FramePane


@lru_cache(maxsize=256)
def _render(line: ActivityLine, inner_width: int) -> Line:
    if line.major:
        name = clip(line.name, max(8, inner_width - 3 - len(line.remark)))
        return ("★ ", "gold"), (name + " " * bool(name), "plain!"), (clip(line.remark, inner_width), "gold")
    if line.subject:
        return _with_subject(line, inner_width)
    points = line.points.rjust(7)
    remark = "  " + line.remark.ljust(10) if inner_width - len(points) - max(10, len(line.remark)) > 18 else ""
    name = fit(line.name, min(26, inner_width - 2 - len(points) - len(remark)))
    return ("  " + name, "plain"), (points, "bad" if line.points.startswith("-") else "good"), (remark, "muted")


def _with_subject(line: ActivityLine, inner_width: int) -> Line:
    """The round or value comes before the remark, since the number means nothing without it."""
    points = f" {line.points}" if line.points else ""
    remark = "  " + line.remark.ljust(10) if inner_width - max(10, len(line.remark)) > 36 else ""
    room = min(inner_width - 2 - len(remark), 44) - len(points) - 1
    subject = clip(line.subject, max(room // 2, room - cell_len(clip(line.name, room))))
    name = fit(line.name, room - cell_len(subject))
    return (f"  {name} ", "plain"), (subject, "muted"), (points, "plain"), (remark, "muted")


class ActivityFeed(FramePane):
    def draw(self) -> None:
        lines, rate = (self.frame.activity, self.frame.rate) if self.frame else ((), 0)
        unit = "/s in the league" if self.frame and self.frame.snapshot.cohort else " updates/s"
        rate_text = f" · {rate:,.{0 if rate >= 10 else 1}f}{unit}" if rate else ""
        body = [(_render(line, self.inner_width), "") for line in lines[: self.inner_height]]
        self.paint(body or self.message("All quiet", style="muted"), (("Activity", "plain!"), (rate_text, "muted")))
