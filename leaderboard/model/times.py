"""Times as callers give them. Nothing here looks at a clock."""

import re
from contextlib import suppress
from datetime import UTC, date, datetime, time, timedelta, tzinfo
from decimal import Decimal
from numbers import Real
from reprlib import repr as brief
from typing import Literal

from leaderboard.model.errors import InvalidInputError
from leaderboard.model.seasons import is_length, parse_length, time_zone

When = datetime | date | timedelta | int | float | str
"""A time. A number is Unix seconds, and a timedelta counts from now."""
Meaning = Literal["score", "standings", "end", "start"]
"""What a time is for, which decides what "17:00", "2h" and a bare day stand for."""

CLOCK_SKEW = 60
"""A time up to this many seconds ahead of the server's clock counts as now."""
SECOND = 1_000_000
"""Scripts take times in Unix microseconds."""

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_LAST = datetime(2200, 1, 1, tzinfo=UTC)
_MICROSECOND = timedelta(microseconds=1)
_CLOCK_STEP = timedelta(milliseconds=1)
"""The server's time comes in whole milliseconds, so adding this gives a time after every write so far."""
_DAYS = {"yesterday": -1, "today": 0, "tomorrow": 1}
_ISO_DATE = r"\d{4}-\d\d-\d\d|\d{8}|\d{4}-?W\d\d-?\d"
_ISO_TIME = r"\d\d(:?\d\d(:?\d\d([.,]\d+)?)?)?"
_ISO_OFFSET = r"Z|[+-](0\d|1[0-4])(:?[0-5]\d){0,2}"
_ISO = re.compile(f"({_ISO_DATE})(?P<time>[T ]{_ISO_TIME}( ?({_ISO_OFFSET}))?)?")
"""`fromisoformat` alone is too lax: it takes any character before the time, and 17.30 as 0.3 seconds after 17:00."""
_DAY_AND_CLOCK = re.compile(r"(yesterday|today|tomorrow)? *(?:([01]?\d|2[0-3]):([0-5]\d)(?::([0-5]\d))?)?")
_EXAMPLES = "17:00, yesterday, 2027-01-31, '2027-01-31 17:00', 2h or '2h ago'"


def microseconds(when: datetime) -> int:
    return (when - _EPOCH) // _MICROSECOND


def from_microseconds(count: int) -> datetime:
    return _EPOCH + timedelta(0, 0, count)


def depends_on_now(when: object) -> bool:
    return not isinstance(when, datetime | Real | Decimal)


def is_relative(when: object) -> bool:
    """Whether it is a time such as 2h, 17:00 or tomorrow, which depends on when it is said."""
    week = 7 * 86_400_000
    return when is not None and resolve(when, week, "UTC", "end") != resolve(when, 2 * week, "UTC", "end")


def resolve(when: object, now_ms: int, tz: str, meaning: Meaning) -> datetime:
    """The instant, in UTC. A time without a zone is in `tz`."""
    now, zone = from_microseconds(now_ms * 1000), time_zone(tz)
    try:
        found = _instant(
            _parsed(when, now.astimezone(zone), meaning) if isinstance(when, str) else when, now, zone, meaning
        )
        if _EPOCH < found < _LAST:
            return found.astimezone(UTC)
    except (OverflowError, OSError, ValueError) as error:
        if isinstance(error, InvalidInputError):
            raise
    raise InvalidInputError(f"a time must lie between 1970 and 2200, and a number is Unix seconds: {brief(when)}")


def check_not_in_future(when: object, now: float, tz: str) -> None:
    """For a caller who must know before anything is written. A write checks its score's time itself."""
    at = resolve(when, round(now * 1000), tz, "score")
    if at.timestamp() > now + CLOCK_SKEW:
        raise InvalidInputError(f"{show(at, tz)} is in the future")


def _instant(when: object, now: datetime, zone: tzinfo, meaning: Meaning) -> datetime:
    if isinstance(when, datetime):
        return when if when.utcoffset() is not None else when.replace(tzinfo=zone)
    if isinstance(when, date):
        if meaning == "start":
            return datetime.combine(when, time(), zone)
        end = datetime.combine(when + timedelta(1), time(), zone).astimezone(UTC)
        if meaning == "end":
            return end
        if when == now.astimezone(zone).date():
            return now + _CLOCK_STEP
        # Standings are those at the day's end. A score is dated a second earlier, so that more can follow it that day.
        return end - (_MICROSECOND if meaning == "standings" else timedelta(seconds=1))
    if isinstance(when, timedelta):
        return now + when
    if isinstance(when, Real | Decimal) and not isinstance(when, bool):
        return _EPOCH + timedelta(seconds=float(when))
    raise InvalidInputError(f"a time must be a datetime, Unix seconds or text such as 'yesterday', not {brief(when)}")


def _parsed(given: str, now: datetime, meaning: Meaning) -> datetime | date | timedelta | float:
    text = given.strip()
    words, is_past = text.lower(), meaning in ("score", "standings")
    if words == "now":
        return _CLOCK_STEP if is_past else timedelta()
    # 3M may be meant as months.
    if is_length(length := words.removesuffix("ago").strip()) and not re.fullmatch(r"[\d.]+M", text[: len(length)]):
        seconds = parse_length(length)
        return timedelta(seconds=-seconds if is_past or words.endswith("ago") else seconds)
    if re.fullmatch(r"\d{9,11}(\.\d+)?", text):
        return float(text)
    if words and (found := _DAY_AND_CLOCK.fullmatch(words)):
        day = now.date() + timedelta(_DAYS[found[1] or "today"])
        if not found[2]:
            return day
        clock = time(int(found[2]), int(found[3]), int(found[4] or 0))
        return datetime.combine(day, clock) if found[1] else _occurrence(clock, now, meaning)
    if found := _ISO.fullmatch(re.sub(r" (?=\d:)", " 0", text.upper())):
        with suppress(ValueError):
            return datetime.fromisoformat(found[0]) if found["time"] else date.fromisoformat(found[0])
    raise InvalidInputError(f"{brief(given)} is not a time such as {_EXAMPLES}")


def _occurrence(clock: time, now: datetime, meaning: Meaning) -> datetime:
    """When the clocks show this time: last for a score or standings, next for an end, and nearest for a start."""
    found: list[datetime] = []
    for day in (now.date() + timedelta(days) for days in (-1, 0, 1)):
        first, second = (datetime.combine(day, clock.replace(fold=n), now.tzinfo).astimezone(UTC) for n in (0, 1))
        # Where the clocks go back, a time comes twice. Where they skip it, the second reading is too early.
        found += first, max(first, second)
    now = now.astimezone(UTC)
    if meaning == "start":
        return min(found, key=lambda each: abs(each - now))
    if meaning == "end":
        return min(each for each in found if each > now)
    return max(each for each in found if each <= now + timedelta(seconds=CLOCK_SKEW))


def show(when: datetime, tz: str) -> str:
    """2027-01-31 17:00:00 CET"""
    return f"{when.astimezone(time_zone(tz)):%Y-%m-%d %H:%M:%S %Z}"
