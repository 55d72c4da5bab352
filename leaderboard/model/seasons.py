"""Schedules: which season an instant belongs to. Nothing here looks at a clock."""

import math
import re
from abc import ABC, abstractmethod
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta, tzinfo
from functools import lru_cache
from importlib import resources
from reprlib import repr as brief
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from cronsim import CronSim, CronSimError

from leaderboard.model.errors import InvalidInputError

_UNITS = {"ms": 0.001, "s": 1, "m": 60, "h": 3600, "d": 86400, "w": 604800}
_LENGTH = r"([0-9]+(?:\.[0-9]+)?)(ms|[smhdw])"
MAX_SECONDS = 100 * 365 * 86400
FINAL = "final"
"""The label under which a board with an end and no seasons is claimed. No schedule has such a label."""


def parse_length(text: str) -> float:
    """The seconds in a length such as `90s`, `5m` or `1h30m`."""
    if not is_length(text):
        raise InvalidInputError(f"{text!r} is not a length such as 90s, 5m, 2h or 7d")
    seconds = sum(float(number) * _UNITS[unit] for number, unit in re.findall(_LENGTH, text))
    if math.isinf(seconds):
        raise InvalidInputError(f"{brief(text)} is too long a time")
    return seconds


def is_length(text: str) -> bool:
    return re.fullmatch(f"(?:{_LENGTH})+", text) is not None


def format_length(length: timedelta) -> str:
    """The text that `parse_length` reads as this length, to the millisecond, such as `7d` or `1h30m`."""
    left, text = max(0, round(length.total_seconds() * 1000)), ""
    for unit in ("d", "h", "m", "s", "ms"):
        count, left = divmod(left, round(_UNITS[unit] * 1000))
        text += f"{count}{unit}" if count else ""
    return text or "0s"


@dataclass(frozen=True, slots=True)
class Season:
    """From `start` up to but not including `end`, in Unix seconds."""

    label: str
    start: float
    end: float


class Schedule(ABC):
    @abstractmethod
    def at(self, timestamp: float) -> Season: ...

    @abstractmethod
    def _time_in(self, label: str) -> float: ...

    def labelled(self, label: str) -> Season | None:
        return _labelled(self, label)

    def shift(self, season: Season, steps: int) -> Season:
        for _ in range(abs(steps)):
            season = self.at(season.end if steps > 0 else season.start - 0.5)
        return season


# Thousands of boards may share a schedule, and so their seasons.
@lru_cache(maxsize=256)
def _labelled(schedule: Schedule, label: str) -> Season | None:
    try:
        season = schedule.at(schedule._time_in(label))
    except (ValueError, OverflowError, OSError, StopIteration):
        return None
    return season if season.label == label else None


class Repeating(Schedule):
    """Seasons of one length, numbered from 1 at the board's creation."""

    def __init__(self, seconds: float, origin_ms: int) -> None:
        if not 1 <= seconds <= MAX_SECONDS:
            raise InvalidInputError("a season must last from one second to 100 years")
        self.length_ms, self.origin_ms = round(seconds * 1000), origin_ms

    def at(self, timestamp: float) -> Season:
        season = self._at_ms(round(timestamp * 1000))
        # Rounding may have crossed into the next season.
        return season if season.start <= timestamp else self.shift(season, -1)

    def _at_ms(self, milliseconds: int) -> Season:
        passed = (milliseconds - self.origin_ms) // self.length_ms
        start = self.origin_ms + passed * self.length_ms
        return Season(str(passed + 1), start / 1000, (start + self.length_ms) / 1000)

    def _time_in(self, label: str) -> float:
        return (self.origin_ms + (max(1, int(label)) - 1) * self.length_ms) / 1000

    def shift(self, season: Season, steps: int) -> Season:
        return self._at_ms(round(season.start * 1000) + steps * self.length_ms)


class Calendar(Schedule):
    """Days, ISO weeks or months, from midnight in a time zone."""

    def __init__(self, unit: str, zone: tzinfo) -> None:
        self.unit, self.zone = unit, zone

    def at(self, timestamp: float) -> Season:
        day = datetime.fromtimestamp(timestamp, self.zone).date()
        if self.unit == "day":
            first, following, label = day, day + timedelta(1), day.isoformat()
        elif self.unit == "week":
            first = day - timedelta(day.weekday())
            following, label = first + timedelta(7), f"{first:%G-W%V}"
        else:
            first = day.replace(day=1)
            following, label = (first + timedelta(31)).replace(day=1), f"{first:%Y-%m}"
        return Season(label, self._midnight(first), self._midnight(following))

    def shift(self, season: Season, steps: int) -> Season:
        first = datetime.fromtimestamp(season.start, self.zone).date()
        if self.unit == "month":
            years, month = divmod(first.month - 1 + steps, 12)
            return self.at(self._midnight(date(first.year + years, month + 1, 1)))
        return self.at(self._midnight(first + timedelta(steps * (7 if self.unit == "week" else 1))))

    def _midnight(self, day: date) -> float:
        return datetime.combine(day, time(), self.zone).timestamp()

    def _time_in(self, label: str) -> float:
        return self._midnight(date.fromisoformat(f"{label}-01" if self.unit == "month" else label))


class Cron(Schedule):
    """A season from each firing to the next. Labels are in UTC, since a local hour can repeat."""

    LABEL = "%Y-%m-%dT%H%MZ"

    def __init__(self, line: str, zone: tzinfo) -> None:
        self.line, self.zone = line, zone
        try:
            if len(line.split()) != 5:
                raise CronSimError("it needs five fields")
            next(CronSim(line, datetime(2000, 1, 1, tzinfo=UTC)))
        except (CronSimError, StopIteration) as error:
            raise InvalidInputError(
                f"{line!r} is not a length (5m), day, week, month or a cron line ({str(error) or 'it never fires'})"
            ) from None

    def _firing(self, timestamp: float, *, reverse: bool = False) -> float:
        return next(CronSim(self.line, datetime.fromtimestamp(timestamp, self.zone), reverse=reverse)).timestamp()

    def at(self, timestamp: float) -> Season:
        # Walking forward from an earlier firing gives every client the same boundaries in a repeated hour.
        start = self._firing(math.floor(timestamp) + 1, reverse=True)
        while start > timestamp:
            start = self._firing(start, reverse=True)
        while (end := self._firing(start)) <= timestamp:
            start = end
        return Season(datetime.fromtimestamp(start, UTC).strftime(self.LABEL), start, end)

    def _time_in(self, label: str) -> float:
        return datetime.strptime(label, self.LABEL).replace(tzinfo=UTC).timestamp()


def time_zone(name: str) -> tzinfo:
    try:
        return ZoneInfo(name)
    except (ZoneInfoNotFoundError, ValueError, OSError, TypeError):
        raise InvalidInputError(f"{name!r} is not a time zone such as UTC or America/New_York") from None


def check_zone_name(name: str) -> None:
    """Refuses a name that tzdata does not list. A name such as localtime may mean another zone on another host."""
    if name == "Factory" or name not in resources.files("tzdata").joinpath("zones").read_text("utf-8").split():
        raise InvalidInputError(f"{name!r} is not the same on every host; name the zone itself, as in America/New_York")


def schedule(every: str, tz: str, origin_ms: int) -> Schedule:
    return _repeating(every, origin_ms) if is_length(every) else _by_the_calendar(every, tz)


@lru_cache(maxsize=256)
def _repeating(every: str, origin_ms: int) -> Schedule:
    return Repeating(parse_length(every), origin_ms)


@lru_cache(maxsize=256)
def _by_the_calendar(every: str, tz: str) -> Schedule:
    return Calendar(every, time_zone(tz)) if every in ("day", "week", "month") else Cron(every, time_zone(tz))
