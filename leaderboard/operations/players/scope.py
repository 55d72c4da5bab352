"""Which boards a call over many boards reaches."""

from collections import defaultdict
from collections.abc import Callable, Coroutine, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from itertools import compress
from typing import Any, TypeVar

from leaderboard.model import checks, patterns
from leaderboard.model.errors import ConflictError, LeaderboardError, UnavailableError
from leaderboard.model.patterns import Patterns
from leaderboard.operations.players import team_members, traces
from leaderboard.operations.reading import discovery
from leaderboard.operations.steps import UNREADABLE, in_steps, pipeline_in_steps
from leaderboard.storage import inventory
from leaderboard.storage.context import BoardContext, Connection
from leaderboard.storage.inventory import STAGED, Slot
from leaderboard.transport.base import Transport
from leaderboard.transport.pipelining import side_by_side
from leaderboard.transport.scan import scan

T = TypeVar("T")

_WRITERS = "writers", "writers-old"
_LEFT_BY_MODERATION = {*_WRITERS, "bans", "parked", "deadline", "lock", "deleted", "restored", "replaced", STAGED}


@dataclass(frozen=True)
class Scope:
    """A set is foreign if only other programs have scored in it. It may be a job queue."""

    connection: Connection
    boards: list[str]
    also: list[str]
    """The patterns of the foreign sets that the call may change."""
    metadata: Mapping[str, set[Slot]]
    """The keys that ranktop keeps for each name. A foreign set has some too, once it has been moderated."""
    own: set[str]
    """Every board that is not foreign."""

    @classmethod
    async def of(cls, connection: Connection, boards: Patterns, also: Patterns) -> "Scope":
        wanted = _checked(boards, "boards"), _checked(also, "also")
        metadata: defaultdict[str, set[Slot]] = defaultdict(set)
        async for page in scan(connection.transport, "ranktop:{*"):
            for owner, slot in filter(None, map(inventory.parse, page)):
                # A board may have a profile for each of a million players.
                metadata[owner].add(Slot("profile") if slot.kind == "profile" else slot)
        # For a set with nothing but scores, the records of its writers show whether it is ranktop's.
        bare = {name for name, slots in metadata.items() if {slot.kind for slot in slots} <= _LEFT_BY_MODERATION}
        own = metadata.keys() - bare | await scored_in(connection.transport, sorted(bare))
        return cls(connection, *wanted, dict(metadata), own)

    def in_boards(self, names: Iterable[str]) -> list[str]:
        """The names that match `boards`, sorted."""
        return _matching(self.boards, names)

    def in_also(self, names: Iterable[str]) -> list[str]:
        """The names of foreign sets that match `also`, sorted."""
        return _matching(self.also, (name for name in names if name not in self.own))

    def with_metadata(self) -> list[str]:
        """The boards and foreign sets that the call names, if ranktop keeps any key for them."""
        return sorted({*self.in_boards(self.metadata), *self.in_also(self.metadata)})

    async def changeable(self) -> list[str]:
        """The boards and foreign sets whose scores the call may change."""
        found = await discovery.names(self.connection.transport, self.also) if self.also else []
        return sorted({*self.in_boards(self.own), *self.in_also(found)})

    async def of_teams(self) -> tuple[set[str], bool]:
        """The boards with `members` that the call names, and whether it names no other."""

        async def has_members(board: BoardContext) -> bool:
            # The board's own work meets any error again.
            with suppress(LeaderboardError):
                return bool((await board.locate()).rules.members)
            return False

        names = self.in_boards(self.own)
        with_rules = [name for name in names if Slot("rules") in self.metadata[name]]
        found = await self.where(with_rules, has_members, "could not be read")
        return set(found), found == names and not self.also

    async def boards_of_member(self, id: str) -> set[str]:
        """The boards with `members` on which the id stands for a member.

        There are none if the call names only boards with `members`, and a team has the id.
        """

        async def has_team(board: BoardContext) -> object:
            return (await traces.find(board, id)).found

        names, names_only_teams = await self.of_teams()
        if not (names_only_teams and await self.where(sorted(names), has_team, "could not be read")):
            return names
        if await self.where(sorted(names), partial(team_members.is_there, member=id), "could not be read"):
            raise ConflictError(
                f"{id!r} is both a team and a member; for the team, name each board by itself, and for the member name "
                "a board of players as well"
            )
        return set()

    async def on_each(
        self, names: Sequence[str], work: Callable[[BoardContext], Coroutine[Any, Any, T]], unfinished: str
    ) -> dict[str, T]:
        """Does the work on the boards side by side. If it fails on one board, it still goes on with the others."""

        async def on_board(name: str, sharing: Transport) -> T:
            return await work(self.connection.board(name).through(sharing))

        outcomes = await side_by_side(self.connection.transport, [partial(on_board, name) for name in names])
        if failures := [each for each in outcomes if isinstance(each, LeaderboardError)]:
            failures[0].args = (f"{failures[0]} (boards that {unfinished}: {len(failures):,}; repeat the call)",)
            raise failures[0]
        return dict(zip(names, outcomes, strict=True))  # type: ignore[arg-type]

    async def where(
        self, names: Sequence[str], work: Callable[[BoardContext], Coroutine[Any, Any, object]], unfinished: str
    ) -> list[str]:
        """As `on_each`, but returns the names of the boards for which the work returned something true."""
        return [name for name, outcome in (await self.on_each(names, work, unfinished)).items() if outcome]

    async def profiles(self, player: str, prefixes: set[str]) -> tuple[set[str], set[str]]:
        """The keys of the player's profiles: those that the call may delete, and those that must stay.

        `prefixes` are the profile prefixes of the call's boards. An application's hash always stays. A profile that a
        board outside the scope uses stays if that board has the id too, or if none of the call's boards shares it.
        """

        async def needed_by(board: BoardContext) -> str | None:
            try:
                layout, _, found = await traces.find(board, player)
                has_id = found or (layout.rules.members and await team_members.is_there(board, player))
            except UnavailableError:
                raise
            except LeaderboardError:
                return checks.SHARED_PROFILES  # Nothing shows what the board needs.
            prefix = layout.rules.profiles
            return prefix if has_id or prefix not in prefixes else None

        wanted = sorted({*prefixes, checks.SHARED_PROFILES})
        commands = [(b"HLEN", checks.encode(prefix + player)) for prefix in wanted]
        existing = set(compress(wanted, await self.connection.transport.pipeline(commands, UNREADABLE)))
        going = {prefix for prefix in existing if prefix.startswith(checks.RESERVED)}
        if going:
            left_out = sorted(self.own.difference(self.in_boards(self.own)))
            going.difference_update((await self.on_each(left_out, needed_by, "may share the profile")).values())
        return {prefix + player for prefix in going}, {prefix + player for prefix in existing - going}


async def scored_in(transport: Transport, names: Sequence[str]) -> set[str]:
    """The sets among `names` that ranktop has scored in, by the marks that lua/write/foreign_sets.lua describes."""
    commands = ((b"HMGET", Slot(kind).key(name), b"#", b"!", b"@") for name in names for kind in _WRITERS)
    replies, found = await pipeline_in_steps(transport, commands, UNREADABLE), set[str]()
    for name, generations in zip(names, in_steps(replies, len(_WRITERS)), strict=True):
        has_count, is_marked, exists = (any(each and each[n] is not None for each in generations) for n in range(3))
        if has_count or (exists and not is_marked):
            found.add(name)
    return found


def _checked(given: Patterns, what: str) -> list[str]:
    listed = [given] if isinstance(given, str) else checks.listed(given, what)
    return [checks.new_id(each, "a name or pattern") for each in listed]


def _matching(wanted: Sequence[str], names: Iterable[str]) -> list[str]:
    return sorted(filter(patterns.matcher(wanted), names)) if wanted else []
