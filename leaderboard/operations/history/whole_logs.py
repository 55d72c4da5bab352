"""Keeps whole logs in memory, for work of many steps that replays a large share of the players."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field

from leaderboard.model.log import Logged
from leaderboard.operations.history.logs import Logs, State

_MOST_ENTRIES = 1_000_000
_CHAIN_COST = 3
"""Following a player's chain costs this many times as much for each entry as reading a log through."""


@dataclass
class _WholeLog:
    edition: object
    void_count: int
    last_moment: int = 0
    by_player: defaultdict[str, list[Logged]] = field(default_factory=lambda: defaultdict(list))

    def add(self, entries: list[Logged]) -> None:
        for entry in entries:
            self.by_player[entry.player].append(entry)
        self.last_moment = entries[-1].moment


class WholeLogs:
    """Reads a log whole once following chains has cost as much. Later calls read only the entries added since."""

    def __init__(self) -> None:
        self._logs: dict[tuple[str | None, int], _WholeLog] = {}
        self._shares_asked_for: defaultdict[tuple[str | None, int], float] = defaultdict(float)

    async def of_players(self, logs: Logs, state: State, players: Collection[str]) -> dict[str, list[Logged]]:
        """As `Logs.of_players` in all the logs. `state` must have been read with the players' versions."""
        whole = {
            n: await self._read(logs, state, n, len(log.latest) / (log.player_count or 1))
            for n, log in state.logs.items()
        }
        found = await logs.of_players(players, state, [number for number, each in whole.items() if each is None])
        for each in filter(None, whole.values()):
            for player in players:
                found[player] += each.by_player.get(player, ())
        return found

    async def at_moments(self, logs: Logs, state: State, number: int, moments: Collection[int]) -> list[Logged]:
        """The entries that a log has at these moments."""
        if whole := await self._read(logs, state, number, len(moments) / (state.logs[number].length or 1)):
            return [entry for own in whole.by_player.values() for entry in own if entry.moment in moments]
        return await logs.follow([(number, moment) for moment in moments], 1)

    def drop_voided(self, logs: Logs, voided: Mapping[str, Iterable[Logged]]) -> None:
        """Call it after making these entries void, so that the logs need not be read again."""
        for (label, number), whole in self._logs.items():
            for player, entries in voided.items() if label == logs.layout.label else ():
                if gone := {entry.moment for entry in entries if entry.log == number}:
                    whole.by_player[player] = [each for each in whole.by_player[player] if each.moment not in gone]
                    whole.void_count += len(gone)

    async def _read(self, logs: Logs, state: State, number: int, share: float) -> _WholeLog | None:
        """The whole log, or None if following chains is the cheaper way to read this `share` of it."""
        key, now = (logs.layout.label, number), state.logs[number]
        whole = self._logs.get(key)
        if whole and (whole.edition, whole.void_count) != (now.edition, now.void_count):
            whole, self._shares_asked_for[key] = None, 0
            del self._logs[key]
        self._shares_asked_for[key] += share
        if not whole and (
            self._shares_asked_for[key] * _CHAIN_COST < 1 or not logs.page_size < now.length <= _MOST_ENTRIES
        ):
            return None
        whole = self._logs[key] = whole or _WholeLog(now.edition, now.void_count)
        await logs.read_through(number, whole.add, whole.last_moment + 1)
        return whole
