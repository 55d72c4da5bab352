"""What every operation stands on: a connection that remembers its boards, and one board's place in it."""

import time
from collections.abc import Awaitable, Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from typing import Any, NamedTuple, TypeVar
from weakref import ref

from leaderboard.model import checks
from leaderboard.model.declaration import Declaration, DeclaredRules, declare
from leaderboard.model.errors import (
    ClonedWriterError,
    LeaderboardError,
    OutOfStepError,
    RebuildingError,
    ServerRefusedError,
    StaleLayoutError,
)
from leaderboard.model.packing import pack, unpack
from leaderboard.model.results import Call
from leaderboard.model.views import ViewOptions
from leaderboard.storage import formats, keys
from leaderboard.storage.binding import BoundScript, bind
from leaderboard.storage.evaluation import FAILED, evaluate, evaluate_all, send
from leaderboard.storage.known_records import KnownRecords
from leaderboard.storage.layout import Layout
from leaderboard.storage.lookup import Seen, check_declared, look_up, read_stored, whole_board
from leaderboard.storage.refusals import refusal
from leaderboard.storage.scripts import Script
from leaderboard.transport.base import Transport
from leaderboard.transport.faults import FAULTS
from leaderboard.transport.read_only import read_only
from leaderboard.transport.writers import Writer

T = TypeVar("T")

REMEMBERED_BOARDS = 4096
_REMEMBERED_SEASONS = 8
"""For each board, beside the current season. Without a limit, each turn would add one more."""
IN_USE: set[ref["Connection | BoardContext"]] = set()
"""For `redirecting`. A WeakSet would run Python code as an item is dropped, and lose a signal handler's exception."""

SeasonChoice = int | str | None
"""A season's label, a number of seasons from the current one, or None for the current one."""
Prepare = Callable[[Layout, Script], Awaitable[tuple[BoundScript, object]]]
"""Makes a script's keys and request from the layout. It runs at each attempt."""
Bind = Callable[[Layout, Script], BoundScript]


class Upkeep(NamedTuple):
    """What a write may have to do first or afterwards. Each function takes the whole board or game."""

    store_rules: Callable[["BoardContext", Layout], Awaitable[None]]
    retire_seasons: Callable[["BoardContext"], Awaitable[None]]


@dataclass(slots=True)
class TrimDue:
    """What a connection has written to a bounded history since it last trimmed it, and when it must do so again."""

    scores: int = 0
    season: str | None = None
    time: float = 0


class RevealOrder(NamedTuple):
    """Who was waiting on a frozen board. It is used until ranktop's count of updates shows another write."""

    players: list[str]
    """The next to be revealed comes last."""
    version: tuple[str, str | None]
    """The stored rules and the season."""
    updates: int


class BoardState:
    """What a connection knows about one name."""

    __slots__ = ("layout", "other_seasons", "retirement_due", "reveal_order", "seen", "seen_out_of_step", "trim_due")

    def __init__(
        self, db: int, view: ViewOptions | None, name: str, season: SeasonChoice, declared: Declaration | None
    ) -> None:
        # Most boards have no rules, so the first call goes out on that guess.
        may_guess = season is None and declared is None and "}" not in name and not keys.is_ambiguous(name)
        self.layout = Layout(name, db) if may_guess and not view else None
        self.seen: dict[str, Seen] = {}
        """By the name of the whole board or game."""
        self.other_seasons: dict[SeasonChoice, BoardState] = {}
        """The seasons that were last asked for. Threads share the dict, so it is replaced and never changed."""
        self.retirement_due = False
        self.seen_out_of_step = False
        self.trim_due = TrimDue()
        self.reveal_order: RevealOrder | None = None


class Connection:
    """A transport, and what it has learnt about the boards that were used most recently."""

    def __init__(
        self,
        transport: Transport,
        upkeep: Upkeep,
        on_call: Callable[[Call], object] | None,
        view: ViewOptions | None = None,
    ) -> None:
        self.transport, self.upkeep, self.on_call, self.view = transport, upkeep, on_call, view
        self.forget()
        IN_USE.add(ref(self, IN_USE.discard))

    def forget(self) -> None:
        """Drops all that has been learnt about the server."""
        self._current_state = lru_cache(REMEMBERED_BOARDS)(partial(BoardState, self.transport.db, self.view))
        self.probed: dict[str, Layout] = {}
        """The layouts that `probe` has found. They skip what a look-up notes for writers, so they are kept apart."""
        self.known_records = KnownRecords()
        self.evicts_any_key: bool | None = None
        """None until the server has been asked."""
        self.denied: set[str] = set()
        """Commands that only describe, and are not sent again, since each refusal goes into the ACL's log."""

    def state_of(self, name: str, season: SeasonChoice, declared: Declaration | None) -> BoardState:
        current = self._current_state(name, None, declared)
        if season is None:
            return current
        if season not in (known := current.other_seasons):
            recent = dict(list(known.items())[1 - _REMEMBERED_SEASONS :])
            state = BoardState(self.transport.db, self.view, name, season, declared)
            known = current.other_seasons = recent | {season: state}
        return known[season]

    def board(self, name: object, rules: DeclaredRules | None = None, *, in_game: bool = False) -> "BoardContext":
        name = checks.board_name(name)
        return BoardContext(self, name, None, in_game, declare(name, rules))

    def with_view(self, view: ViewOptions) -> "Connection":
        """A connection that shares this one's sockets, and only reads."""
        return Connection(self.transport if self.view else read_only(self.transport), self.upkeep, self.on_call, view)

    def as_stored(self) -> "Connection":
        """This connection without its view, which may hide parts of a board."""
        return Connection(self.transport, self.upkeep, self.on_call) if self.view else self

    def viewed(self, layout: Layout) -> Layout:
        return layout.viewed(self.view) if self.view else layout

    def adopt(self, board: "BoardContext") -> "BoardContext":
        """The same board on this connection, if the board's own connection has the same address."""
        address = board.transport.address
        if board.connection is self or board.connection.view or address is None or address != self.transport.address:
            return board
        return BoardContext(self, *board.identity)


class BoardContext:
    """A name on a connection, in one season. It costs almost nothing to make."""

    __slots__ = ("__weakref__", "connection", "declared", "identity", "in_game", "name", "season", "state", "transport")

    def __init__(
        self,
        connection: Connection,
        name: str,
        season: SeasonChoice,
        in_game: bool,
        declared: Declaration | None,
        state: BoardState | None = None,
    ) -> None:
        """`in_game` is for a game and its leagues, whose scores are refused while the name is not a game."""
        self.connection, self.transport = connection, connection.transport
        self.name, self.season, self.in_game, self.declared = name, season, in_game, declared
        self.identity = name, season, in_game, declared
        self.state = state or connection.state_of(name, season, declared)
        IN_USE.add(ref(self, IN_USE.discard))

    def in_season(self, season: SeasonChoice) -> "BoardContext":
        return self._as(self.name, season, self.in_game, self.declared)

    def through(self, transport: Transport) -> "BoardContext":
        """For a call that `side_by_side` runs."""
        other = BoardContext(self.connection, *self.identity, self.state)
        other.transport = transport
        return other

    def undeclared(self) -> "BoardContext":
        return self._as(self.name, self.season, self.in_game, None)

    def league(self, league: object) -> "BoardContext":
        return self._as(checks.board_name(f"{self.name}/{league}"), self.season, True, self.declared)

    def cohort(self, league: str, number: int, layout: Layout | None) -> "BoardContext":
        """A cohort of this game, whose `layout` saves a look-up. Cohorts are too many for the connection to keep."""
        name = f"{self.name}/{league}/{number}"
        state = BoardState(self.transport.db, self.connection.view, name, self.season, self.declared)
        if layout and layout.rules.cohort and league in layout.rules.leagues and not layout.unstored:
            state.layout = replace(layout, league=league, cohort=number)
        return BoardContext(self.connection, name, self.season, True, self.declared, state)

    def owner(self, layout: Layout, season: SeasonChoice = None) -> "BoardContext":
        """The whole board or game that this name belongs to."""
        return self._as(layout.owner, season, self.in_game, self.declared)

    def _as(self, name: str, season: SeasonChoice, in_game: bool, declared: Declaration | None) -> "BoardContext":
        if (name, season, in_game, declared) == self.identity:
            return self
        other = BoardContext(self.connection, name, season, in_game, declared)
        other.transport = self.transport
        # A handle can outlive the connection's memory of its board.
        other.state.seen = self.state.seen | other.state.seen
        return other

    def in_turn(self, layout: Layout, players: Iterable[str], work: Callable[[], Awaitable[T]]) -> Awaitable[T]:
        """Does `work` after this connection's earlier work on the records of these players."""
        turns = self.transport.turns
        return turns.take([(layout.owner, player) for player in players], work) if turns else work()

    async def pinned(self) -> "BoardContext":
        """This board in the season that it shows now, for work of many steps during which the season may turn."""
        label = (await self.locate()).label
        return self if label is None else self.in_season(label)

    async def locate(self) -> Layout:
        """Asks the server what the name stands for now."""
        return await self.transport.retry(self._look_up, self.name)

    async def locate_to_write(self) -> Layout:
        """As `locate`, once any rules that Redis lacks are stored."""
        while (layout := await self.locate()).unstored:
            await self.connection.upkeep.store_rules(self.owner(layout), layout)
        return layout

    async def known_layout(self) -> Layout:
        """The layout as it was last seen, which may be out of date."""
        return self.state.layout or await self.locate()

    async def _look_up(self) -> Layout:
        layout, lasts = await look_up(self.transport, self.name, self._read_board)
        layout = self.connection.viewed(layout)
        if self.season is not None:
            layout = layout.in_season(self.season)
        self.state.layout, self.state.retirement_due = layout if lasts else None, layout.retirement_due
        return layout

    async def _read_board(self, name: str) -> tuple[Layout, bool]:
        stored = await read_stored(self.transport, name)
        # Every handle of a board or game, whatever its league or season, shares what it has seen through this state.
        shared = self.connection.state_of(name, None, None)
        seen = shared.seen.get(name) or self.state.seen.get(name)
        declared = self.declared if self.declared and self.declared.board == name else None
        layout = whole_board(name, self.transport.db, stored, seen, declared)
        if declared:
            await check_declared(self.transport, declared, layout, stored)
        rules = formats.dump_rules(layout.rules) if layout.unstored == "vanished" else layout.stored_rules
        shared.seen[name] = self.state.seen[name] = Seen(rules, layout.current.start if layout.current else 0)
        if rules and shared.layout and not shared.layout.stored_rules:
            shared.layout = None
        return layout, stored.is_key

    async def run(
        self, script: Script, request: object = None, under: Layout | None = None, bind: Bind = bind
    ) -> tuple[Layout, Any]:
        """Runs a script on the board as it is now, exactly once. Returns the layout that held, and the reply.

        With `under`, it raises RulesChangedError unless the stored rules are still that layout's.
        """
        transport, layout = self.transport, self.state.layout
        if self.in_game:
            script = script.for_game_handle
        writer = transport.writers.take() if script.writes else None
        if layout is None or not transport.connected or (under and under.stored_rules != layout.stored_rules):
            return await self._run_with_retries(script, self._preparing(request, under, bind), writer, layout)
        # Nearly every call succeeds at once, so the first attempt goes out before any retries are set up.
        began, arguments = time.time(), (pack(request), *writer.arguments) if writer else (pack(request),)
        try:
            reply = await send(transport, bind(layout, script), arguments)
        except FAULTS as fault:
            prepare = self._preparing(request, under, bind)
            return await self._run_with_retries(script, prepare, writer, layout, began, fault)
        if writer:
            transport.writers.idle.append(writer)
            if self.state.retirement_due:
                await self._retire_seasons(layout, script)
        return layout, unpack(reply)

    def _preparing(self, request: object, under: Layout | None, bind: Bind) -> Prepare:
        async def prepare(present: Layout, script: Script) -> tuple[BoundScript, object]:
            if under and present.stored_rules != under.stored_rules:
                # The connection's own layout may be the outdated one.
                present = await self._look_up()
                if present.stored_rules != under.stored_rules:
                    raise refusal("RULES_CHANGED", self.name)
            return bind(present, script), request

        return prepare

    async def run_prepared(self, script: Script, prepare: Prepare) -> tuple[Layout, Any]:
        """As `run`, for a call whose keys or request depend on the layout."""
        writer = self.transport.writers.take() if script.writes else None
        script = script.for_game_handle if self.in_game else script
        return await self._run_with_retries(script, prepare, writer, self.state.layout)

    async def run_under(self, layout: Layout, script: Script, request: object, bind: Bind = bind) -> Any:
        """The reply of a step that is right only while the stored rules are still `layout`'s."""
        _, reply = await self.run(script, request, layout, bind)
        return reply

    async def run_in_steps(
        self, layout: Layout, script: Script, request: Mapping[str, object], bind: Bind = bind
    ) -> list[Any]:
        """As `run_under`, for a script that takes a cursor and returns the next. Returns each step's reply."""
        replies = [await self.run_under(layout, script, {**request, "cursor": "0"}, bind)]
        while (cursor := replies[-1]["cursor"]) != "0":
            replies.append(await self.run_under(layout, script, {**request, "cursor": cursor}, bind))
        return replies

    async def _run_with_retries(
        self,
        script: Script,
        prepare: Prepare,
        writer: Writer | None,
        layout: Layout | None,
        began: float | None = None,
        first_fault: Exception | None = None,
    ) -> tuple[Layout, Any]:
        """`began` and `first_fault` come from an attempt that has been made already."""

        async def attempt() -> tuple[Layout, Any]:
            nonlocal layout, first_fault
            layout = layout or await self._look_up()
            if writer and layout.unstored and not script.is_upkeep:
                layout = await self.locate_to_write()
            bound, request = await prepare(layout, script)
            write = writer.arguments if writer else ()
            fault, first_fault = first_fault, None
            if writer:
                writer.in_flight = True
            try:
                return layout, await evaluate(self.transport, bound, (pack(request), *write), self.name, fault)
            except (StaleLayoutError, RebuildingError) as error:
                layout = self.state.layout = None
                if writer:
                    writer.in_flight = False
                    if isinstance(error, ClonedWriterError):
                        self.transport.writers.retire_all()
                        writer.take_new_id()
                raise
            except OutOfStepError:
                self.note_out_of_step(layout)
                raise

        try:
            result = await self.transport.retry(attempt, self.name, [writer] if writer else [], began)
        except ServerRefusedError:
            # A full server may have room again once the old seasons are gone.
            if writer and layout and self.state.retirement_due:
                await self._retire_seasons(layout, script)
            raise
        if writer and self.state.retirement_due:
            await self._retire_seasons(result[0], script)
        return result

    async def _retire_seasons(self, layout: Layout, after: Script) -> None:
        if not after.is_upkeep:
            self.state.retirement_due = False
            # A failure here must not fail the caller's write. The next look-up of the board finds the work still due.
            with suppress(LeaderboardError):
                await self.connection.upkeep.retire_seasons(self.owner(layout))

    async def run_in_seasons(
        self, layout: Layout, labels: Sequence[str], script: Script, request: object = None
    ) -> list[tuple[Layout, Any]]:
        """As `run` in each of these seasons, pipelined. `layout` is this board's, as just seen."""
        layouts = [layout.in_season(label) for label in labels]
        replies = await evaluate_all(self.transport, [bind(each, script) for each in layouts], request)
        return [
            await self.in_season(each.label).run(script, request) if reply is FAILED else (each, reply)
            for each, reply in zip(layouts, replies, strict=True)
        ]

    def note_out_of_step(self, layout: Layout) -> None:
        """Makes this connection's next `create` repair the board, wherever in it the fault lies."""
        self.owner(layout).state.seen_out_of_step = True
