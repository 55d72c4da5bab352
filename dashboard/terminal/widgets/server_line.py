"""The server at a glance. What the server does not tell is left out."""

from dashboard.live.table import counted
from dashboard.terminal.cells import Line, clip, flowed, gauge, show_bytes
from dashboard.terminal.widgets.pane import Pane
from leaderboard import Health

_GAUGE, _GAP, _NEARLY_FULL, _SLOW = 10, 3, 0.9, 0.05


def _memory(health: Health) -> Line:
    if health.memory is None:
        return ()
    used: Line = ("memory ", "muted"), (show_bytes(health.memory), "plain")
    if not health.memory_limit:
        return *used, (", no limit", "muted")
    share = health.memory / health.memory_limit
    style, limit = "bad" if share >= _NEARLY_FULL else "primary", f" of {show_bytes(health.memory_limit)} "
    return *used, (limit, "muted"), *gauge(share, _GAUGE, style), (f" {share:.0%}", style)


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
    """It wraps where one line is too short, but takes at most a sixth of the screen's height."""

    BOXED = False
    health: Health | None = None

    def draw(self) -> None:
        lines = flowed(_facts(self.health), _GAP, self.inner_width - 1) if self.health else []
        # It does not shrink again, or the list below would jump as the numbers grow and fall.
        if (height := min(max(len(lines), self.inner_height), max(1, self.app.size.height // 6))) != self.inner_height:
            self.styles.height = height
        self.paint([(((" ", "plain"), *line), "") for line in lines])
