"""A server and its boards, for asyncio code."""

import copy
from collections.abc import AsyncIterator, Callable, Iterable, Mapping
from typing import Any, Self

from leaderboard.api import operations
from leaderboard.api.aio.board import AsyncLeaderboard, contexts_of
from leaderboard.api.aio.game import AsyncGame
from leaderboard.api.observing import observe
from leaderboard.model import checks
from leaderboard.model.checks import Data, Length, PlayerId, ProfileFields, RoundName, Score, Values, WriteId
from leaderboard.model.declaration import DeclaredRules
from leaderboard.model.errors import InvalidInputError
from leaderboard.model.patterns import Patterns
from leaderboard.model.results import Call, Erasure, Restored, Result
from leaderboard.model.rules import UNCHANGED, Mode, Order, Unchanged, ViewDisplay
from leaderboard.model.snapshots import Health, Probe, Summary
from leaderboard.model.times import When
from leaderboard.model.views import ViewOptions
from leaderboard.operations.managing import upkeep
from leaderboard.transport import tracking
from leaderboard.transport.address import Address
from leaderboard.transport.aio import AsyncTransport
from leaderboard.transport.base import RETRY_FOR


class AsyncServer:
    """A server, Sentinel group or cluster, for asyncio code.

    Its boards share its connections and its cache of their rules and seasons, so `board` is cheap enough to call for
    each request. The server's calls can raise the errors that `AsyncLeaderboard` lists for every call.
    """

    def __init__(
        self,
        url: str | None = None,
        *,
        client: Any = None,
        retry_for: Length = RETRY_FOR,
        on_call: Callable[[Call], object] | None = None,
    ) -> None:
        """Nothing connects until the first call.

        Args:
            url: The server's address. The default is `REDIS_URL`, or else localhost:6379.
            client: A redis-py client of your own, in place of an address. ranktop never closes it.
            retry_for: For how long a call is retried when the server does not answer; 240 seconds at most.
            on_call: Is called with a `Call` as each call of this server or its boards ends. An error that it raises is
                logged, and not passed on.

        Raises:
            InvalidInputError: The address is unusable, or both an address and a client are given.
        """
        self._transport = AsyncTransport(Address.choose(None, None, url, client), client, retry_for)
        self._connection = upkeep.open_connection(self._transport, on_call)
        if on_call:
            observe(self)

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._transport.close()

    async def close(self) -> None:
        """Close the connections, unless they belong to a client that you passed in. It raises nothing."""
        await self._transport.close()

    @property
    def address(self) -> str:
        """Where the server is, without any password."""
        return self._transport.label

    @property
    def retry_for(self) -> float:
        """For how many seconds a call is retried. Lowering it also cuts short the calls in progress."""
        return self._transport.retry_for

    @retry_for.setter
    def retry_for(self, length: Length) -> None:
        self._transport.set_retry_for(length)

    def board(self, name: str, *, rules: DeclaredRules | None = None) -> AsyncLeaderboard:
        """The board called `name`. It need not exist yet, and this does not reach the server.

        `rules` are declared as on `AsyncLeaderboard`. Closing the board leaves the server's connections open.

        Raises:
            InvalidInputError: A rule is unusable, or the name is empty, over 256 bytes, or one of ranktop's own keys.
        """
        return AsyncLeaderboard._of(self._connection.board(name, rules))

    def game(self, name: str, *, rules: DeclaredRules | None = None) -> AsyncGame:
        """The game called `name`, with any declared `rules`. It need not exist yet, and this does not reach the server.

        Raises:
            InvalidInputError: As for `board`.
        """
        return AsyncGame._of(self._connection.board(name, rules, in_game=True))

    def view(
        self,
        *,
        order: Order | None = None,
        display: ViewDisplay | None = None,
        names: str | None = None,
        name_field: str | None = None,
        public: bool = False,
    ) -> Self:
        """This server with its boards read another way. It shares the connections, and stores and changes nothing.

        Args:
            order: "asc" or "desc". If that reverses a board's own order, only scores count: equal ones share a rank,
                and there are no promotion zones and no history.
            display: The display that each board's `rules` report: "number", "time", or "date" for Unix timestamps.
            names: The key of each player's hash, such as "user:{id}". A profile is then nothing but a username.
            name_field: The field that holds that name. With `names`, the default is "name". No other field is read.
            public: Reads no application's hash unless `names` or `name_field` is given, since the username in such a
                hash may be a login.

        Raises:
            InvalidInputError: An argument is unusable.
            ConflictError: Each of the view's calls that would write raises this.
        """
        viewed = copy.copy(self)
        viewed._connection = self._connection.with_view(ViewOptions.of(order, display, names, name_field, public))
        return viewed

    async def names(self, patterns: Iterable[str] = ()) -> list[str]:
        """The name of every board, game and other sorted set, in order. They are found with SCAN.

        With `patterns` such as "lb:*", in Redis's syntax, it lists only the names that match at least one.

        Raises:
            InvalidInputError: `patterns` is not a list of text.
        """
        return await operations.discovery.names(self._transport, patterns)

    async def name_pages(self, patterns: Iterable[str] = ()) -> AsyncIterator[list[str]]:
        """Iterate over `names`, in no order, as each step of the scan finds them. A step may find none.

        Raises:
            InvalidInputError: `patterns` is not a list of text.
        """
        async for page in operations.discovery.name_pages(self._transport, patterns):
            yield page

    async def probe(self, names: Iterable[str], *, sample: int = 0) -> list[Probe]:
        """A quick look at each of the boards with these `names`, in few round trips however many there are.

        A board that does not exist or cannot be read is left out. Each probe has about `sample` scores, 1,000 at most.

        Raises:
            InvalidInputError: An argument is unusable.
        """
        return await operations.probing.probe(self._connection, names, sample)

    async def write_rates(self, prefix: str = "", every: Length = 0.5) -> AsyncIterator[dict[str, float]]:
        """Iterate without end over the writes a second to each key that starts with `prefix`, by any program.

        Each answer takes `every` seconds. On a busy server it listens for only part of that time. Writes to one key
        that the server takes in together, as from a pipeline or a script, count as one. Keys of the same name in
        different database numbers count as one key.

        Raises:
            InvalidInputError: An argument is unusable.
            NotPermittedError: The server or the user's ACL does not allow CLIENT TRACKING.
        """
        if (seconds := checks.score(every, "every")) <= 0:
            raise InvalidInputError("every must be more than 0 seconds")
        async for rates in tracking.write_rates(self._transport, checks.existing_id(prefix, "prefix"), seconds):
            yield rates

    async def health(self) -> Health:
        """The server's version, memory, load, latency and replicas. Without INFO it gives only the latency.

        Raises:
            UnavailableError: The server does not answer.
        """
        return await operations.health.read(self._connection)

    async def boards(self, names: Iterable[str] | None = None) -> list[Summary]:
        """The size, time left and rules of the boards and games with these `names`, or of all.

        A board that the user's ACL does not reach is left out. An unreadable board gets the default rules.

        Raises:
            InvalidInputError: `names` is not a list of names.
        """
        return await operations.discovery.summaries(self._connection, names)

    async def submit_to(
        self,
        boards: Iterable[str | AsyncLeaderboard],
        player: PlayerId,
        score: Score,
        *,
        values: Values | None = None,
        round: RoundName | None = None,
        data: Data | None = None,
        at: When | None = None,
        correction: bool = False,
        id: WriteId | None = None,
        mode: Mode | None = None,
        only_existing: bool = False,
        league: str | None = None,
        profile: ProfileFields | None = None,
        team: PlayerId | Unchanged | None = UNCHANGED,
    ) -> dict[str, Result]:
        """Apply one score to each board under its rules, in one round trip to each node. Returns the results by name.

        Each board is a write of its own. `values`, `round`, `data`, `at`, `correction`, `mode`, `only_existing`,
        `league` and `profile` are as for a board's `submit`, and go to every board.

        Args:
            boards: Names, or boards and games with any rules that they declare. One that is given twice counts once.
            player: Whose score it is.
            score: The score.
            id: Makes the call safe to repeat for a day. A repeat applies the score only where it has not counted yet.
            team: The player's team. On each board that has `members`, the score goes to that team with the player as
                its member, and without the values, round, data or league. None is for a player with no team: those
                boards are then passed over, and have no result. If `team` is left out, they refuse the score.

        Raises:
            InvalidInputError, BannedError, ConflictError, OutOfStepError: As for a board's `submit`. Every other board
                still takes the score. The error's `results` has those boards, and its `failures` each board's error.
        """
        contexts = contexts_of(self._connection, boards, "boards")
        options = {
            "amount": score,
            "id": id,
            "mode": mode,
            "only_existing": only_existing,
            "league": league,
            "profile": profile,
            "values": values,
            "round": round,
            "data": data,
            "at": at,
            "correction": correction,
        }
        team_id = None if isinstance(team, Unchanged) else checks.optional_id(team, "a team's id")
        sent = operations.submit_to.Score(checks.new_id(player), team_id, team is None, options)
        return await operations.submit_to.submit_to(self._connection, contexts, sent)

    async def ban(self, player: PlayerId, *, boards: Patterns, also: Patterns = (), dry_run: bool = False) -> list[str]:
        """Ban a player from many boards and games. Returns the names of the boards that changed. It is safe to repeat.

        Args:
            player: Whom to ban.
            boards: A name or a pattern such as "lb:*", or a list of them. It matches only boards that ranktop has
                scored on or given rules, since any other sorted set may be a job queue. On a board with `members`
                the call bans the member, or a team with that id if every matched board has `members`.
            also: Names or patterns of other sorted sets to include, which only other programs have written to.
            dry_run: Changes nothing, and returns what would change.

        Raises:
            InvalidInputError: The id, a name or a pattern is unusable.
            OutOfStepError: As for a board's `ban`. If any board fails, the others are still done.
        """
        scope = await operations.scope.Scope.of(self._connection, boards, also)
        return await operations.moderation.ban_in(scope, player, dry_run)

    async def unban(
        self, player: PlayerId, *, boards: Patterns, also: Patterns = (), dry_run: bool = False
    ) -> list[str]:
        """Lift the ban of `player` from many boards and games. Returns the names of the boards that had a ban.

        `boards`, `also` and `dry_run` are as for `ban`.

        Raises:
            InvalidInputError, OutOfStepError: As for `ban`.
        """
        scope = await operations.scope.Scope.of(self._connection, boards, also)
        return await operations.moderation.unban_in(scope, player, dry_run)

    async def rename(
        self, old: PlayerId, new: PlayerId, *, boards: Patterns, also: Patterns = (), dry_run: bool = False
    ) -> list[str]:
        """Move the player `old` to the id `new` on many boards and games. Returns the names of those that changed.

        It calls each board's `rename`. Then the boards' shared profile moves too, unless a board outside `boards` has
        the old id. It is safe to repeat. `boards`, `also` and `dry_run` are as for `ban`.
        On a board with `members` it renames the member, or the team if every matched board has `members`.

        Raises:
            InvalidInputError, ConflictError, OutOfStepError: As for a board's `rename`. Every other board is done.
        """
        scope = await operations.scope.Scope.of(self._connection, boards, also)
        return await operations.rename.rename_in(scope, old, new, dry_run)

    async def erase(self, player: PlayerId, *, boards: Patterns, also: Patterns = (), dry_run: bool = False) -> Erasure:
        """Remove every trace of `player` from many boards: scores, history, ids, bans, leagues and ranktop's profiles.

        It covers every season, in short steps while other clients work, and is safe to repeat. A profile stays if a
        board outside `boards` has the id. `boards`, `also` and `dry_run` are as for `ban`.
        On a board with `members` it erases the member, and never a team that has the same id.

        Raises:
            InvalidInputError: The id, a name or a pattern is unusable.
            ConflictError: The player keeps getting scores. If any board fails, the others are still done.
        """
        scope = await operations.scope.Scope.of(self._connection, boards, also)
        return await operations.erase.erase(scope, player, dry_run)

    async def dump(self, names: Iterable[str]) -> AsyncIterator[str]:
        """Iterate over the lines of a dump of these boards and games, for `restore`. Each line has its line break.

        It has their rules, seasons, scores, tie order, history, held scores, bans, leagues, ids and profiles, but not
        an application's own hashes. Each board is dumped as it was at one instant, so its writers may have to wait.
        A board that is only sorted sets makes nobody wait; each of its scores was true at some time during the dump.

        Raises:
            InvalidInputError: One of the `names` does not name a whole board or game.
            ConflictError: A board is being written to, and the user may only read.
        """
        async for line in operations.dump.dump(self._connection.as_stored(), names):
            yield line

    async def restore(
        self,
        lines: Iterable[str],
        *,
        boards: Iterable[str] | None = None,
        rename: str | Mapping[str, str] | None = None,
        replace: bool = False,
        progress: Callable[[Restored], object] | None = None,
    ) -> list[Restored]:
        """Put the boards of a dump on this server, one after another. Each is restored whole or not at all.

        Args:
            lines: The lines of the dump, such as an open file.
            boards: Which of its boards to restore. The default is all.
            rename: Another name for the only board, or a mapping from the dump's names to new ones.
            replace: Overwrites boards that exist, with their rules and all their seasons.
            progress: Is called with each board as soon as it is in place.

        Raises:
            InvalidInputError: The dump is damaged or cut short, or has no such board. Earlier boards stay restored.
            ConflictError: A name is taken. All the names are checked before the first board is restored.
            NewerFormatError: A later release made the dump.
        """
        return await operations.restore.restore(self._connection, lines, boards, rename, replace, progress)
