"""Turns the dates of rows into the times at which they count, and checks that the board takes those."""

from array import array
from collections.abc import Callable, Sequence
from contextlib import suppress
from datetime import datetime
from functools import cache

from leaderboard import Rules, time_zone, times
from ranktop.results import FileError
from ranktop.results.rules import Plan

_FAR_FUTURE = 1e11
"""A Unix time in the year 5138."""


def can_matter(rules: Rules) -> bool:
    """Whether a row's time decides anything beyond its order among the other rows."""
    return bool(rules.every or rules.history or rules.ends or rules.has_freeze or rules.ties == "first")


def in_zone(timestamps: Sequence[float], tz: str) -> "array[float]":
    """Unix times, from times that have no zone and were read as if they were in UTC."""
    zone = time_zone(tz)

    @cache
    def offset(minute: float) -> float:
        if not 0 < minute * 60 < _FAR_FUTURE:
            return 0  # `check` refuses these, and datetime may overflow on them.
        local = times.from_microseconds(round(minute) * 60 * times.SECOND).replace(tzinfo=zone)
        return local.timestamp() - minute * 60

    return array("d", (each + offset(each // 60) for each in timestamps))


def check(timestamps: Sequence[float], plan: Plan, where: Callable[[int], str]) -> None:
    """Raises an error that names the first row whose time the board would refuse."""
    rules, board = plan.rules, repr(plan.board)
    limits: list[tuple[Callable[[float], bool], str]] = [
        (lambda at: at <= 0, "which is before 1970"),
        (
            lambda at: at > plan.now + times.CLOCK_SKEW,
            f"which is in the future; times without a zone are in {rules.tz}",
        ),
    ]
    if ends := rules.ends:
        limits.append((lambda at: min(at, plan.now) >= ends.timestamp(), f"when {board} had ended"))
    if schedule := rules.schedule():
        if schedule.labelled(schedule.at(max(1, min(plan.now, min(timestamps)))).label) is None:
            limits.append((lambda at: at < rules.origin / 1000, f"before the first season of {board}"))
        if rules.keep is not None and plan.season:
            kept_from = rules.shift(plan.season, -rules.keep).start
            limits.append((lambda at: at < kept_from, f"in a season that {board} no longer keeps"))
    for is_refused, reason in limits:
        if is_refused(min(timestamps)) or is_refused(max(timestamps)):
            rows = [row for row, at in enumerate(timestamps) if is_refused(at)]
            at = timestamps[rows[0]]
            when = "with an impossible year"
            with suppress(OverflowError, ValueError):
                when = times.show(times.from_microseconds(round(at * times.SECOND)), rules.tz)
            undated = "" if rules.span else ", or leave out --time to count every row as of now"
            raise FileError(
                f"{where(rows[0])} is dated {when}, {reason} (such rows: {len(rows):,}); "
                f"correct those rows or leave them out{undated}"
            )


def about_zone_name(name: str | None, timestamp: float, tz: str) -> list[str]:
    """A note if rows name their zone by an abbreviation that is not the board's at that time."""
    if name in (None, datetime.fromtimestamp(timestamp, time_zone(tz)).tzname()):
        return []
    return [f"{name} is not the board's zone, and the times count as if in {tz}; write an offset such as -05:00"]
