"""Which boards spectators may read: those that were named or match a pattern, and the leagues and cohorts of those."""

from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

from dashboard.web.samples import Samples
from leaderboard import AsyncLeaderboard, AsyncServer, InvalidInputError, LeaderboardError, Snapshot, UnavailableError
from leaderboard import patterns as globs


class NotPublishedError(Exception):
    """The message is the same whether or not the name is a key in Redis."""

    def __init__(self, name: str) -> None:
        super().__init__(f"there is no board {name[:256]!r} here")


class Reading(NamedTuple):
    board: AsyncLeaderboard
    """The board is fixed to the season that was asked for."""
    snapshot: Snapshot


class Published:
    def __init__(self, server: AsyncServer, names: Sequence[str] | None) -> None:
        """`server` is a view, which cannot write. With None for `names`, reads fail as in an outage until `rename`."""
        self.server, self.samples = server, Samples(server)
        self.is_outdated = False
        """Whether the boards lack the latest save of their file. Spectators are not told why. Any thread may set it."""
        self.names: dict[str, bool] = {}
        """Each board, and whether it came later through a pattern. Threads share the dict, so it is only replaced."""
        self.patterns: Sequence[str] = ()
        self.is_waiting = True
        if names is not None:
            self.rename(names)

    def rename(self, names: Sequence[str], patterns: Sequence[str] = ()) -> None:
        """Publish only these boards, and any board that comes to match `patterns`. Any thread may call it."""
        self._matcher = globs.matcher(patterns)
        self.names, self.patterns = dict.fromkeys(names, False), patterns
        self.is_waiting = False

    def matches(self, name: str) -> bool:
        return bool(self.patterns and self._matcher(name))

    def add(self, later: Iterable[str]) -> None:
        if new := [name for name in later if name not in self.names]:
            self.names = self.names | dict.fromkeys(new, True)

    def drop(self, gone: Collection[str]) -> None:
        """Drops only the boards that came later. A board that was published from the start waits for its next score."""
        self.names = {name: is_later for name, is_later in self.names.items() if not (is_later and name in gone)}

    def check_ready(self) -> None:
        if self.is_waiting:
            raise UnavailableError("the Redis server has not answered yet")

    def could_include(self, name: str) -> bool:
        """False for a name that need not be looked up. A league adds one part to its game's name, and a cohort two."""
        owners = (name.rsplit("/", parts)[0] for parts in range(3))
        return self.is_waiting or any(owner in self.names or self.matches(owner) for owner in owners)

    def includes(self, name: str, snapshot: Snapshot) -> bool:
        """`snapshot` is of `name`, and tells a league from a key that only looks like one."""
        if name in self.names:
            return True
        league = f"{snapshot.owner}/{snapshot.league}"
        return snapshot.league is not None and (snapshot.owner in self.names or league in self.names)

    async def read(
        self,
        name: str,
        season: str | None = None,
        start: int = 1,
        count: int = 0,
        player: str | None = None,
        n: int = 0,
    ) -> Reading:
        """`season` is a label, or counts back from 0. The other arguments are a snapshot's."""
        self.check_ready()
        if not self.could_include(name):
            raise NotPublishedError(name)
        if season is not None:
            return await self._read_season(name, season, start, count, player, n)
        try:
            board = self.server.board(name)
            snapshot = await board.snapshot(start, count, player, n)
        except LeaderboardError as error:
            if name in self.names or isinstance(error, UnavailableError):
                raise
            raise NotPublishedError(name) from None
        if snapshot.exists and snapshot.owner not in self.names and self.matches(snapshot.owner):
            self.add([snapshot.owner])
        if not self.includes(name, snapshot):
            raise NotPublishedError(name)
        return Reading(board, snapshot)

    async def _read_season(self, name: str, season: str, start: int, count: int, player: str | None, n: int) -> Reading:
        board, current = await self.read(name)
        if not has_other_seasons(name, current):
            raise InvalidInputError(f"{name!r} has no seasons")
        is_count = len(season) < 10 and season.removeprefix("-").isdecimal()
        board = board.season(int(season) if is_count else season)
        snapshot = await board.snapshot(start, count, player, n)
        return Reading(board.season(snapshot.season) if snapshot.season else board, snapshot)


def has_other_seasons(name: str, snapshot: Snapshot) -> bool:
    """A name that is one season's own key, such as {weekly}:2027-W03, publishes that season alone."""
    return snapshot.season is not None and f"{name}/".startswith(f"{snapshot.owner}/")
