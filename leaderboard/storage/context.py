"""What every operation stands on: a connection that remembers its boards, and one board's place in it."""

import time
from collections.abc import Awaitable, Callable, Sequence
from functools import lru_cache, partial
from typing import Any

from leaderboard.model import checks
from leaderboard.model.errors import OutOfStepError, RebuildingError, StaleLayoutError
from leaderboard.storage import keys
from leaderboard.storage.binding import BoundScript, bind
from leaderboard.storage.evaluation import FAILED, evaluate, evaluate_all, pack, send, unpack
from leaderboard.storage.layout import Layout
from leaderboard.storage.lookup import look_up
from leaderboard.storage.scripts import Script
from leaderboard.transport.base import Transport
from leaderboard.transport.faults import FAULTS
from leaderboard.transport.writers import Writer

REMEMBERED_BOARDS = 4096

SeasonChoice = int | str | None
"""A season's label, a number of seasons from the current one, or None for the current one."""
Prepare = Callable[[Layout, Script], Awaitable[tuple[BoundScript, object]]]
"""Makes a script's keys and request from the layout. It runs at each attempt."""


class BoardState:
    """What a connection knows about one name."""

    __slots__ = ("layout", "seen_out_of_step")

    def __init__(self, db: int, name: str, season: SeasonChoice) -> None:
        # Most boards have no rules, so the first call goes out on that guess.
        self.layout = Layout(name, db) if season is None and "}" not in name and not keys.is_ambiguous(name) else None
        self.seen_out_of_step = False


class Connection:
    """A transport, and what it has learnt about the boards that were used most recently."""

    def __init__(self, transport: Transport) -> None:
        self.transport = transport
        self.state_of = lru_cache(REMEMBERED_BOARDS)(partial(BoardState, transport.db))

    def board(self, name: object, *, in_game: bool = False) -> "BoardContext":
        return BoardContext(self, checks.board_name(name), None, in_game)


class BoardContext:
    """A name on a connection, in one season. It costs almost nothing to make."""

    __slots__ = ("connection", "identity", "in_game", "name", "season", "state", "transport")

    def __init__(self, connection: Connection, name: str, season: SeasonChoice, in_game: bool) -> None:
        """`in_game` is for a game and its leagues, whose scores are refused while the name is not a game."""
        self.connection, self.transport = connection, connection.transport
        self.name, self.season, self.in_game = name, season, in_game
        self.identity = name, season, in_game
        self.state = connection.state_of(name, season)

    def in_season(self, season: SeasonChoice) -> "BoardContext":
        return BoardContext(self.connection, self.name, season, self.in_game)

    def league(self, league: object) -> "BoardContext":
        return BoardContext(self.connection, checks.board_name(f"{self.name}/{league}"), self.season, True)

    def owner(self, layout: Layout, season: SeasonChoice = None) -> "BoardContext":
        """The whole board or game that this name belongs to."""
        return BoardContext(self.connection, layout.owner, season, self.in_game)

    async def pinned(self) -> "BoardContext":
        """This board in the season that it shows now, for work of many steps during which the season may turn."""
        label = (await self.locate()).label
        return self if label is None else self.in_season(label)

    async def locate(self) -> Layout:
        """Asks the server what the name stands for now."""
        return await self.transport.retry(self._look_up, self.name)

    async def known_layout(self) -> Layout:
        """The layout as it was last seen, which may be out of date."""
        return self.state.layout or await self.locate()

    async def _look_up(self) -> Layout:
        layout, lasts = await look_up(self.transport, self.name)
        if self.season is not None:
            layout = layout.in_season(self.season)
        self.state.layout = layout if lasts else None
        return layout

    async def run(self, script: Script, request: object = None) -> tuple[Layout, Any]:
        """Runs a script on the board as it is now, exactly once. Returns the layout that held, and the reply."""
        transport, layout = self.transport, self.state.layout
        if self.in_game:
            script = script.for_game_handle
        writer = transport.writers.take() if script.writes else None
        if layout is None or not transport.connected:
            return await self._run_with_retries(script, _as_given(request), writer, layout)
        # Nearly every call succeeds at once, so the first attempt goes out before any retries are set up.
        began, arguments = time.time(), (pack(request), *writer.arguments) if writer else (pack(request),)
        try:
            reply = await send(transport, bind(layout, script), arguments)
        except FAULTS as fault:
            return await self._run_with_retries(script, _as_given(request), writer, layout, began, fault)
        if writer:
            transport.writers.idle.append(writer)
        return layout, unpack(reply)

    async def run_prepared(self, script: Script, prepare: Prepare) -> tuple[Layout, Any]:
        """As `run`, for a call whose keys or request depend on the layout."""
        writer = self.transport.writers.take() if script.writes else None
        script = script.for_game_handle if self.in_game else script
        return await self._run_with_retries(script, prepare, writer, self.state.layout)

    async def _run_with_retries(
        self,
        script: Script,
        prepare: Prepare,
        writer: Writer | None,
        layout: Layout | None,
        began: float | None = None,
        first_fault: Exception | None = None,
    ) -> tuple[Layout, Any]:
        """`began` and `first_fault` are those of an attempt that has been made already."""
        write = writer.arguments if writer else ()

        async def attempt() -> tuple[Layout, Any]:
            nonlocal layout, first_fault
            layout = layout or await self._look_up()
            bound, request = await prepare(layout, script)
            fault, first_fault = first_fault, None
            if writer:
                writer.in_flight = True
            try:
                return layout, await evaluate(self.transport, bound, (pack(request), *write), self.name, fault)
            except (StaleLayoutError, RebuildingError):
                layout = self.state.layout = None
                if writer:
                    writer.in_flight = False
                raise
            except OutOfStepError:
                self.note_out_of_step(layout)
                raise

        return await self.transport.retry(attempt, self.name, [writer] if writer else [], began)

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
        """Has this connection's next `create` repair the board, wherever in it the fault lies."""
        self.owner(layout).state.seen_out_of_step = True


def _as_given(request: object) -> Prepare:
    async def prepare(layout: Layout, script: Script) -> tuple[BoundScript, object]:
        return bind(layout, script), request

    return prepare
