"""The public classes. Each joins calls that are written once to a blocking or an asyncio link."""

from typing import Any, ClassVar, Self

from leaderboard.address import Address
from leaderboard.async_link import AsyncLink
from leaderboard.basic import BasicCalls
from leaderboard.blocking_link import BlockingLink
from leaderboard.catalogue import ServerCalls
from leaderboard.errors import InvalidInputError
from leaderboard.events import AsyncSubscription, Subscription
from leaderboard.leagues import LeagueCalls
from leaderboard.lifecycle import LifecycleCalls
from leaderboard.link import RETRY_FOR, Link
from leaderboard.merge import MergeCalls
from leaderboard.rules import HALL
from leaderboard.steps import Awaiting, Blocking, Steps, call, run, run_async


class _Connected:
    _link: Link
    _link_type: ClassVar[type[BlockingLink | AsyncLink]]

    def _connect(self, host: str | None, port: int | None, url: str | None, client: Any, retry_for: float) -> Link:
        if client is not None and (host or port or url):
            raise InvalidInputError("give either a client or an address, not both")
        return self._link_type(Address.choose(host, port, url) if client is None else None, client, retry_for)

    @call
    def close(self) -> Steps[None]:
        """Close the connections, unless they are those of a client that was passed in."""
        return self._link.close()


class _BlockingClient(_Connected, Blocking):
    _link_type = BlockingLink

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        run(self._link.close())


class _AsyncClient(_Connected, Awaiting):
    _link_type = AsyncLink

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await run_async(self._link.close())


class _Board(BasicCalls, MergeCalls, LifecycleCalls, _Connected):
    def __init__(
        self,
        name: str = "leaderboard",
        host: str | None = None,
        port: int | None = None,
        *,
        url: str | None = None,
        client: Any = None,
        retry_for: float = RETRY_FOR,
    ) -> None:
        """With no address: `REDIS_URL`, else localhost:6379. Nothing connects until the first call."""
        self._attach(self._connect(host, port, url, client, retry_for), name)


class Leaderboard(_Board, _BlockingClient):
    """A board: one sorted set, or one for each season."""

    def events(self) -> Subscription:
        """Subscribe to the board's changes."""
        subscription = Subscription(self)
        subscription.open()
        return subscription


class AsyncLeaderboard(_Board, _AsyncClient):
    """`Leaderboard` for asyncio."""

    def events(self) -> AsyncSubscription:
        """The board's changes, for `async with` and `async for`."""
        return AsyncSubscription(self)


class Game(Leaderboard, LeagueCalls):
    """Leagues and their hall of fame. Calls about a player use that player's league, other reads the hall."""

    def league(self, name: str) -> Leaderboard:
        return self._league(Leaderboard, name)

    @property
    def hall(self) -> Leaderboard:
        return self.league(HALL)


class AsyncGame(AsyncLeaderboard, LeagueCalls):
    """`Game` for asyncio."""

    def league(self, name: str) -> AsyncLeaderboard:
        return self._league(AsyncLeaderboard, name)

    @property
    def hall(self) -> AsyncLeaderboard:
        return self.league(HALL)


class _Server(ServerCalls, _Connected):
    def __init__(self, url: str | None = None, *, client: Any = None, retry_for: float = RETRY_FOR) -> None:
        self._link = self._connect(None, None, url, client, retry_for)


class Server(_Server, _BlockingClient):
    """A server, Sentinel group or cluster, whose boards share its connections."""

    def board(self, name: str) -> Leaderboard:
        return object.__new__(Leaderboard)._attach(self._link, name)

    def game(self, name: str) -> Game:
        return object.__new__(Game)._attach(self._link, name)


class AsyncServer(_Server, _AsyncClient):
    """`Server` for asyncio."""

    def board(self, name: str) -> AsyncLeaderboard:
        return object.__new__(AsyncLeaderboard)._attach(self._link, name)

    def game(self, name: str) -> AsyncGame:
        return object.__new__(AsyncGame)._attach(self._link, name)
