"""The server at a glance. What the server does not tell is left out."""

from dashboard.live.table import counted
from dashboard.terminal.cells import Line, bar, clip, show_bytes, width_of
from dashboard.terminal.widgets.pane import Pane
from leaderboard import Health

_GAUGE, _NEARLY_FULL, _SLOW = 10, 0.9, 0.05
_BETWEEN = "   ", "plain"


def _memory(health: Health) -> Line:
    if health.memory is None:
        return ()
    used: Line = ("memory ", "muted"), (show_bytes(health.memory), "plain")
    if not health.memory_limit:
        return *used, (", no limit", "muted")
    share = health.memory / health.memory_limit
    filled, style = bar(share, _GAUGE).rstrip("╸"), "bad" if share >= _NEARLY_FULL else "primary"
    gauge = (filled, style), ("─" * (_GAUGE - len(filled)), "faint"), (f" {share:.0%}", style)
    return *used, (f" of {show_bytes(health.memory_limit)} ", "muted"), *gauge


def _copies(health: Health) -> Line:
    if not health.primaries:
        return (("a replica", "gold"),)
    if health.replicas is None:
        return ()
    primaries = f"{health.primaries:,} primaries, " * (health.primaries > 1)
    return ((primaries + (counted(health.replicas, "replica") if health.replicas else "no replica"), "plain"),)


def _facts(health: Health) -> list[Line]:
    commands, milliseconds = health.commands_a_second, 1000 * health.latency
    latency = f"{milliseconds:,.{2 if milliseconds < 1 else 1 if milliseconds < 10 else 0}f} ms"
    policy = f" ! {clip(health.unsafe_policy or '', 20)} may evict boards "
    facts: list[Line] = [
        ((policy, "alarm!"),) if health.unsafe_policy else (),
        ((clip(health.version, 24), "plain!"),) if health.version else (),
        _copies(health),
        _memory(health),
        () if commands is None else ((f"{commands:,}", "plain"), (" commands/s", "muted")),
        (("latency ", "muted"), (latency, "gold" if health.latency >= _SLOW else "plain")),
    ]
    return [fact for fact in facts if fact]


class ServerLine(Pane):
    """It takes further lines where one is too short, though at most one line in six."""

    BOXED = False
    health: Health | None = None

    def draw(self) -> None:
        lines: list[Line] = []
        for fact in _facts(self.health) if self.health else ():
            if lines and width_of(longer := (*lines[-1], _BETWEEN, *fact)) <= self.inner_width:
                lines[-1] = longer
            else:
                lines.append(((" ", "plain"), *fact))
        # It does not shrink again, or the list below would jump as the numbers grow and fall.
        if (height := min(max(len(lines), self.inner_height), max(1, self.app.size.height // 6))) != self.inner_height:
            self.styles.height = height
        self.paint([(line, "") for line in lines])
