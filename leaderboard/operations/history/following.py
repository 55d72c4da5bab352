"""Reads the history forward from a cursor, through every season and league, and refuses to pass over lost entries.

The logs of a board share the server's clock, so one moment is a place in all of them. A call first reads that clock,
and returns only earlier entries. All of them are in their logs already, however many steps the call then takes.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import takewhile
from operator import itemgetter
from typing import Literal, NamedTuple

from leaderboard.model import log, times
from leaderboard.model.errors import HistoryGapError, InvalidInputError
from leaderboard.model.log import REMOVE, Address, Logged
from leaderboard.model.results import Submission
from leaderboard.model.rule_changes import fixed_by_scores
from leaderboard.model.rules import HALL, Rules
from leaderboard.operations.history.logs import Logs, other_periods, with_history
from leaderboard.operations.writing import dates
from leaderboard.storage import scripts
from leaderboard.storage.binding import BoundScript, bind, with_more_keys
from leaderboard.storage.context import BoardContext
from leaderboard.storage.layout import LOG_KEYS, Layout
from leaderboard.storage.scripts import Script

START = "start"
_BARE_MOMENT = re.compile("@[0-9a-f]{1,13}")
_LOGS_IN_A_STEP = 200
_FIRST_STEP = 20


class _Log(NamedTuple):
    season: Layout
    league: str | None


class _Glance(NamedTuple):
    """What `survey_logs` of lua/scripts/read_history.lua finds in one log. Each time is a moment, or 0."""

    following: int
    """The first entry after the cursor."""
    preceding: int
    """The last entry up to and including the cursor."""
    lost: int
    """Entries up to this moment have been trimmed or replaced."""
    arrived: int
    """When a replacement took the log's place. The replacement's entries are older than this moment."""
    is_rewritten: bool
    """Whether an erasure may have taken entries out."""


class _Gap(NamedTuple):
    """Entries from `start` through `end` may be missing."""

    start: int
    end: int
    cause: str


@dataclass
class _Survey:
    layout: Layout
    now: int
    logs: list[tuple[_Log, _Glance]]
    calendar: dict[str, str]


async def cursor_for_now(board: BoardContext) -> str:
    async def read(layout: Layout) -> str:
        return _as_cursor((await _survey(board, layout, [], 0)).now)

    return await with_history(board, read)


def _as_cursor(moment: int) -> str:
    return f"@{moment:x}"


async def after(board: BoardContext, player: str | None, count: int, given: object, unfrozen: bool) -> list[Submission]:
    async def read(layout: Layout) -> list[Submission]:
        if layout.cohort:
            raise InvalidInputError(
                f"{board.name!r} is a cohort, which lasts one season; follow its league or its game"
            )
        is_bare = isinstance(given, str) and _BARE_MOMENT.fullmatch(given)
        entry = None if is_bare or given == START else log.parse_id(given, layout.rules)
        cursor = entry.moment if entry else int(str(given)[1:], 16) if is_bare else 0
        while True:
            found, gap = await _Reader(board, layout, cursor, entry).read(player, count, unfrozen)
            if not (gap and count):
                return found
            if given != START:
                raise _error(board.name, gap)
            cursor = gap.end

    return await with_history(board, read)


def _error(name: str, gap: _Gap) -> HistoryGapError:
    resume = _as_cursor(gap.end)
    error = HistoryGapError(
        f"the history of {name!r} may have lost submissions after that cursor, since {gap.cause}; read the standings "
        f"afresh, or go on with what is left with --after {resume} (in Python, after=error.resume)"
    )
    error.resume = resume
    return error


@dataclass
class _Reader:
    board: BoardContext
    layout: Layout
    cursor: int
    entry: Address | None
    """The submission that the cursor names, if it names one."""

    @property
    def is_in_one_season(self) -> bool:
        return not self.layout.season or dates.is_in_chosen_season(self.board, self.layout)

    async def read(self, player: str | None, count: int, unfrozen: bool) -> tuple[list[Submission], _Gap | None]:
        """The submissions before the first gap or held score, and the gap if no submission comes before it."""
        survey = partial(_survey, self.board, self.layout, cursor=self.cursor)
        until = (await survey([])).now
        logs = await self._logs()
        seen = await survey(logs)
        news = sorted(((each.following, own) for own, each in seen.logs if each.following), key=itemgetter(0))
        found: list[tuple[int, Submission]] = []
        for first, own in takewhile(lambda _: count, news):
            if first >= until:
                break
            found += await self._submissions(own, player, count, until, unfrozen)
            found = sorted(found, key=itemgetter(0))[:count]
            until = found[-1][0] if len(found) == count else until
        # Losses are looked for after the entries are read, so that a trim in between is seen.
        gap = min(self._gaps(await survey(logs) if news else seen), default=None)
        before_gap = [each for moment, each in found if not gap or moment < gap.start]
        return list(takewhile(lambda each: unfrozen or not each.held, before_gap)), None if before_gap else gap

    async def _logs(self) -> list[_Log]:
        layout, seasons = self.layout, [self.layout]
        if not self.is_in_one_season:
            layout, labels = await other_periods(self.board.owner(layout))
            # A season that was reset is not listed, and the cursor may be in such a season.
            wanted = dict.fromkeys(filter(None, (layout.label, *labels, self.entry and self.entry.season)))
            seasons = list(map(layout.in_season, wanted))
        named = self.layout.league
        leagues = (layout.rules.leagues or (None,)) if named in (None, HALL) else (named,)
        return [_Log(season, league) for season in seasons for league in leagues]

    async def _submissions(
        self, own: _Log, player: str | None, count: int, until: int, unfrozen: bool
    ) -> list[tuple[int, Submission]]:
        """Up to `count` submissions of one log, with their moments. The freeze is checked after they are read."""
        logs = Logs(self.board, own.season)
        number = logs.number_of(own.league)
        entries: list[Logged] = []
        if player is None:
            moment, last = self.cursor, "(" + log.stream_id(until)
            while len(entries) < count:
                step = min(max(count - len(entries), _FIRST_STEP), logs.page_size)
                page = await logs.page(number, "(" + log.stream_id(moment), last, step)
                entries += [each for each in page if each.mode != REMOVE]
                if len(page) < step:
                    break
                moment = page[-1].moment
        else:
            chain = reversed(await self._chain(logs, number, player))
            entries = [each for each in chain if self.cursor < each.moment < until and each.mode != REMOVE]
        del entries[count:]
        if not (entries and logs.rules.has_freeze):
            return [(each.moment, log.submission(each, own.season.label, own.league)) for each in entries]
        state = await logs.state({each.player for each in entries})
        return [(each.moment, logs.submission(each, state, unfrozen=unfrozen)) for each in entries]

    async def _chain(self, logs: Logs, number: int, player: str) -> list[Logged]:
        """The player's entries back to the cursor, and perhaps some before it, newest first."""
        found: list[Logged] = []
        moment, step = (await logs.state([player])).logs[number].latest.get(player, 0), _FIRST_STEP
        while moment > self.cursor and (entries := await logs.follow([(number, moment)], step)):
            found += entries
            moment, step = entries[-1].previous, min(2 * step, logs.page_size)
        return found

    def _gaps(self, seen: _Survey) -> Iterator[_Gap]:
        kept_from = _start_of_kept_periods(seen.layout)
        yield from (gap for gap in self._lost_seasons(seen, kept_from) if gap.end > self.cursor)

        place = self.entry and (self.entry.season, self.entry.league)
        home = next((each for own, each in seen.logs if (own.season.label, own.league) == place), None)
        is_there = home is not None and home.preceding == self.cursor
        # A cursor among a replacement's own entries shows that the reader has seen the replacement.
        has_seen_arrival = is_there and home is not None and home.arrived > self.cursor
        for own, each in seen.logs:
            start = _start_of(own.season)
            if each.lost > self.cursor:
                yield _Gap(start, each.lost, "they were trimmed or replaced")
            elif each.preceding and each.arrived > self.cursor and not has_seen_arrival:
                yield _Gap(0, each.arrived, "the scores were replaced")
            elif (
                each is home and not (is_there or each.is_rewritten or each.lost == self.cursor) and start >= kept_from
            ):
                yield _Gap(self.cursor, self.cursor, "the log that had the cursor is gone")

    def _lost_seasons(self, seen: _Survey, kept_from: int) -> Iterator[_Gap]:
        """The gaps that follow from `keep`, and from the notes of lua/history/losses.lua."""
        layout, passed_keep = self.layout, "their season has passed keep"
        if not self.is_in_one_season:
            yield _Gap(0, kept_from, passed_keep)
        elif _start_of(layout) < kept_from and (current := seen.layout.current):
            yield _Gap(0, round(current.start * times.SECOND), passed_keep)
        schedule = layout.rules.schedule()
        for field, value in seen.calendar.items():
            kind, _, label = field.partition(":")
            if kind == "lost-rules":
                yield _Gap(0, int(value), "history, keep or the board's structure was changed")
            if not kind.startswith("lost-") or (self.is_in_one_season and label != (layout.label or "")):
                continue
            season = schedule.labelled(label) if schedule else None
            start, end = (round(each * times.SECOND) for each in (season.start, season.end)) if season else (0, 0)
            moment = int(value)
            if kind == "lost-late" and start < kept_from:
                yield _Gap(end, moment, passed_keep)
            elif kind == "lost-emptied" or (kind == "lost-expires" and moment <= seen.now):
                last_entry = max(end, int(seen.calendar.get(f"lost-late:{label}", 0))) if season else moment
                yield _Gap(start, min(moment, last_entry), "the board was reset or has expired")


def lost_until(old: Layout, new: Rules) -> int | Literal["now"] | None:
    """The moment up to which entries may be gone, if a change to the `new` rules would hide their loss."""
    if new.history and (not old.rules.history or fixed_by_scores(old.rules, new)):
        return "now" if old.stored_rules else None
    return (_start_of_kept_periods(old) or None) if new.history and new.keep != old.rules.keep else None


def _start_of(layout: Layout) -> int:
    return round(layout.season.start * times.SECOND) if layout.season else 0


def _start_of_kept_periods(layout: Layout) -> int:
    """A period's log stays for as long as any rolling window that covers the period is kept."""
    rules = layout.rules
    if rules.keep is None or layout.current is None:
        return 0
    return round(rules.shift(layout.current, 1 - rules.keep - (rules.span or 1)).start * times.SECOND)


async def _survey(board: BoardContext, layout: Layout, logs: Sequence[_Log], cursor: int) -> _Survey:
    """Glances at each log around the cursor. The calendar and the time are read last."""
    owner, glances = board.owner(layout), list[_Glance]()
    for start in range(0, len(logs) or 1, _LOGS_IN_A_STEP):
        some = logs[start : start + _LOGS_IN_A_STEP]
        is_last = bool(logs) and start + _LOGS_IN_A_STEP >= len(logs)
        request = {"cursor": log.stream_id(cursor), "count": len(some), "with_calendar": is_last}
        present, reply = await owner.run(scripts.SURVEY_LOGS, request, layout, partial(_bind, some))
        for following, preceding, lost, trimmed, arrived, rewrites in reply["logs"]:
            following, preceding = (log.moment_of(each) if each else 0 for each in (following, preceding))
            # A trim by release 0.2.0 notes only when the last write that it reached began.
            glances.append(_Glance(following, preceding, max(int(lost), int(trimmed)), int(arrived), bool(rewrites)))
    calendar = dict(zip(reply["calendar"][::2], reply["calendar"][1::2], strict=True))
    return _Survey(present, reply["now"], list(zip(logs, glances, strict=True)), calendar)


def _bind(logs: Sequence[_Log], layout: Layout, script: Script) -> BoundScript:
    kinds = LOG_KEYS["LOG"], LOG_KEYS["LOG_METADATA"]
    return with_more_keys(
        bind(layout, script), [own.season.side_key(kind, own.league) for own in logs for kind in kinds]
    )
