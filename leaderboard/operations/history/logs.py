"""Reads the logs that one season depends on, in short steps."""

from collections import defaultdict, deque
from collections.abc import Awaitable, Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache, partial
from itertools import islice
from typing import Any, NamedTuple, TypeVar

from leaderboard.model import collector, log, times
from leaderboard.model.errors import RulesChangedError
from leaderboard.model.log import Base, Logged, LogState
from leaderboard.model.results import Submission
from leaderboard.model.rules import HALL
from leaderboard.model.timeline import Table
from leaderboard.operations.lock import Lock
from leaderboard.operations.reading import seasons
from leaderboard.scoring.replay import NO_SCORE, Outcome, replay
from leaderboard.storage import scripts
from leaderboard.storage.context import BoardContext
from leaderboard.storage.layout import Layout
from leaderboard.storage.refusals import refusal
from leaderboard.storage.scripts import Script

T = TypeVar("T")

_PLAYER_LOGS_IN_A_STEP = 1000


class State(NamedTuple):
    logs: dict[int, LogState]
    versions: dict[str, str]
    """By player. A write that follows from a replay is refused if the player's version has changed."""
    revision: str
    """A trim is refused if this has changed."""
    banned: set[str]
    has_bans: bool
    now: int


class Logs:
    """The logs of one season. Each call raises RulesChangedError if the board's rules have changed.

    A log has the number of its set in a script. In a game, the numbers are the leagues. Under `span`, they are the
    season's own window, the later windows that cover its period, and then the earlier periods that it covers.
    """

    def __init__(self, board: BoardContext, layout: Layout, lock: Lock | None = None) -> None:
        self.layout, self.rules = layout, layout.rules
        self.owner = board.owner(layout, layout.label)
        self.lock = lock or Lock(board.owner(layout))
        self.own = range(1, (len(layout.rules.leagues) or 1) + 1)
        """The numbers of the logs that the season's own entries go to."""
        self._periods = layout.overlapping
        self.page_size = 200 if layout.rules.has_records else 2000
        """As many entries as a script reads in a few milliseconds. An entry with data may have 4 KB."""

    def tables(self) -> list[Table]:
        """The kept tables that the season's own entries count in."""
        if self.rules.leagues:
            return [Table((*self.own, self.number_of(HALL)), tuple(self.own), is_game=True)]
        span = self.rules.span or 1
        return [
            Table((window,), (*range(1, window + 1), *range(span + 1, 2 * span + 1 - window)))
            for window in range(1, span + 1)
            if self._periods[window - 1].is_kept
        ]

    def shown(self) -> Table:
        """The table of the one set that the board's name stands for. It has no logs if the season is not kept."""
        if not self.layout.is_kept:
            return Table((1,), ())
        whole = self.tables()[0]
        if self.layout.league in (None, HALL):
            return whole._replace(sets=whole.sets[-1:])
        number = self.number_of(self.layout.league)
        return whole._replace(sets=(number,), logs=(number,))

    def replayed(self, table: Table, steps: Sequence[Logged]) -> list[Outcome]:
        """The outcome of one player's steps in each of the table's sets."""
        outcomes = replay(steps, self.rules)
        return [outcomes.get(number if table.is_game else 1, NO_SCORE) for number in table.sets]

    def number_of(self, league: str | None) -> int:
        return self.layout.standings.index(league) + 1

    def submission(self, entry: Logged, state: State, *, unfrozen: bool = False) -> Submission:
        """Unless `unfrozen` is set, the submission lacks whatever would give a held score away."""
        league = self.rules.leagues[entry.log - 1] if self.rules.leagues else None
        found = log.submission(entry, self._periods[0 if league else entry.log - 1].label, league)
        # The entry's own window may be beyond `keep`, but all the kept windows that cover it hold the same scores.
        if secret := self.rules.has_freeze and state.logs[self.tables()[0].sets[0]].secrets.get(entry.player):
            return secret.applied_to(entry, found, unfrozen=unfrozen)
        return found

    def submissions(self, entries: Iterable[Logged], state: State) -> list[Submission]:
        with collector.paused():
            return [self.submission(entry, state) for entry in entries]

    async def run(self, script: Script, request: dict[str, Any]) -> Any:
        await self.lock.renew()
        return await self.owner.run_under(self.layout, script, request | {"lock": self.lock.token})

    async def state(self, players: Iterable[str] = (), *, with_versions: bool = False) -> State:
        wanted, step = list(players), max(1, _PLAYER_LOGS_IN_A_STEP // self.layout.log_count // (1 + with_versions))
        request = {"bound": self.rules.history_count, "with_versions": with_versions}
        found = None
        for start in range(0, len(wanted) or 1, step):
            some = wanted[start : start + step]
            reply = await self.run(scripts.LOG_STATE, request | {"players": some})
            oldest = reply["now"] - round(age * times.SECOND) if (age := self.rules.history_age) else 0
            logs = {number: LogState.of(each, some, oldest) for number, each in enumerate(reply["logs"], 1)}
            found = found or State(logs, {}, reply["revision"], set(), reply["has_bans"], reply["now"])
            for number, each in logs.items():
                found.logs[number].add_players(each)
            found.versions.update(zip(some, reply["versions"], strict=False))
            found.banned.update(player for player, banned in zip(some, reply["banned"], strict=True) if banned)
        assert found
        return found

    async def page(self, number: int, first: str, last: str, count: int, *, newest_first: bool = False) -> list[Logged]:
        """`first` and `last` are as XRANGE takes them."""
        ranges = [{"set": number, "first": first, "last": last, "count": count}]
        (packed,) = await self.run(scripts.LOG_PAGE, {"ranges": ranges, "newest_first": newest_first})
        return log.entries_in(packed, number)

    async def read_through(self, number: int, take: Callable[[list[Logged]], object], moment: int = 0) -> None:
        """Gives `take` a log's entries from a moment on, page by page."""

        def take_page(packed: Any) -> None:
            with collector.paused():
                if entries := log.entries_in(packed, number):
                    take(entries)

        packed, first = await self.run(scripts.LOG_RUN, {"set": number, "first": log.stream_id(moment)})
        while first:
            # Python works on one page while the server reads the next.
            take_once = cache(partial(take_page, packed))
            self.owner.transport.while_waiting(take_once)
            packed, first = await self.run(scripts.LOG_RUN, {"set": number, "first": first})
            take_once()
        take_page(packed)

    async def since(self, number: int, moment: int = 0) -> list[Logged]:
        """A log's entries, oldest first."""
        found: list[Logged] = []
        await self.read_through(number, found.extend, moment)
        return found

    async def follow(self, chains: Sequence[tuple[int, int]], most: int | None = None) -> list[Logged]:
        """For each log's number and moment, reads that entry and its player's earlier ones, up to `most` a chain."""
        found: list[Logged] = []
        left, count = deque(chain for chain in chains if chain[1]), max(self.page_size // 2, most or 0)
        while left:
            request = {"chains": list(islice(left, count)), "count": count, "each": most or count}
            for packed, moment in await self.run(scripts.LOG_CHAINS, request):
                number, _ = left.popleft()
                entries = log.entries_in(packed, number)
                found += entries
                if moment and len(entries) != most:
                    left.append((number, moment))
        return found

    async def of_players(self, players: Iterable[str], state: State, numbers: Iterable[int]) -> dict[str, list[Logged]]:
        """All the players' entries in the logs with these numbers, as of `state`."""
        logs = [(number, state.logs[number].latest) for number in numbers]
        return by_player(await self.follow([(n, latest.get(player, 0)) for player in players for n, latest in logs]))

    async def players_with_bases(self, sets: Iterable[int]) -> set[str]:
        scans = [await self.owner.run_in_steps(self.layout, scripts.SCAN_BASES, {"set": number}) for number in sets]
        return {player for steps in scans for step in steps for player in step["players"]}

    async def store_bases(self, bases: Iterable[tuple[str, Base]], *, begins: int = 0) -> None:
        """Stores players' bases in set 1, by a trim that takes no entry. `begins` is as in `LogState`."""
        fields = [field for player, base in bases for field in (player, base.packed())]
        request = {"set": 1, "late": {}, "void": [], "kept_from": "0-0", "begins": begins, "trimmed": 0}
        await self.run(scripts.TRIM, request | {"bases": {1: fields}, "revision": (await self.state()).revision})


def by_player(entries: Iterable[Logged]) -> defaultdict[str, list[Logged]]:
    found: defaultdict[str, list[Logged]] = defaultdict(list)
    for entry in entries:
        found[entry.player].append(entry)
    return found


async def with_history(board: BoardContext, work: Callable[[Layout], Awaitable[T]]) -> T:
    """Does the work on the board as it is now, and again if its rules change meanwhile."""
    while True:
        layout = await board.locate()
        if not layout.rules.history:
            raise refusal("NEEDS_HISTORY", layout.owner)
        with suppress(RulesChangedError):
            return await work(layout)


async def other_periods(owner: BoardContext) -> tuple[Layout, list[str]]:
    """As `seasons.past`, with the periods that are beyond `keep` and yet in a kept rolling window."""
    layout, labels = await seasons.past(owner)
    if layout.rules.span and layout.rules.keep is not None and layout.current:
        oldest = replace(layout, season=layout.rules.shift(layout.current, -layout.rules.keep))
        schedule, earlier = layout.rules.schedule(), (each.label for each in oldest.overlapping[layout.rules.span :])
        labels += [label for label in earlier if label and schedule and schedule.labelled(label)]
    return layout, labels
