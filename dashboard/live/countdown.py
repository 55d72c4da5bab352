"""What a board's countdown runs to, and what it is called."""

from dashboard.live.frame import Frame
from leaderboard import Snapshot


def counts_down_to_season_end(snapshot: Snapshot) -> bool:
    """False if the board has no seasons, or expires or ends before the season does."""
    if snapshot.season is None or counts_down_to_end(snapshot):
        return False
    return snapshot.ttl is None or snapshot.ttl >= snapshot.season.end - snapshot.now - 1


def counts_down_to_end(snapshot: Snapshot) -> bool:
    """Whether the board's `ends` has passed, or comes no later than the season's end and the expiry."""
    ends, left = snapshot.rules.ends, snapshot.time_left
    return ends is not None and left is not None and ends.timestamp() - snapshot.now <= left


def countdown_seconds(frame: Frame) -> float | None:
    """None if nothing is counting down, as in a past season or after the board's end."""
    return None if frame.view.season or frame.snapshot.final else frame.snapshot.time_left


def countdown_caption(frame: Frame) -> str:
    snapshot = frame.snapshot
    if snapshot.season and frame.view.season:
        return f"Season {snapshot.season.label} is over"
    if counts_down_to_end(snapshot):
        return "Time is up" if snapshot.final else "Ends in"
    if snapshot.season and counts_down_to_season_end(snapshot):
        return f"Season {snapshot.season.label} ends in"
    return "Time left" if snapshot.ttl is None else "Expires in"


def urgent_seconds(frame: Frame) -> float:
    """The countdown's last tenth, taken as at least 10 seconds and at most 10 minutes."""
    return max(10, min(600, (frame.countdown_length or 0) / 10))


def time_kept(snapshot: Snapshot) -> float | None:
    """Seconds until the scores expire or `keep` drops their season. A season may have no TTL even under `keep`."""
    rules, limits = snapshot.rules, [] if snapshot.ttl is None else [snapshot.ttl]
    if snapshot.season and rules.keep is not None:
        limits.append(max(0.0, rules.shift(snapshot.season, rules.keep).end - snapshot.now))
    return min(limits, default=None)
