"""Builds standings aside, and puts them in the place of a board's own in one step."""

import os
from collections.abc import Callable, Mapping
from dataclasses import replace
from itertools import repeat
from typing import Any, Self

from leaderboard.model.batches import Columns
from leaderboard.model.errors import ConflictError, UnavailableError
from leaderboard.model.rule_checks import check_storable
from leaderboard.model.rules import HALL, Rules
from leaderboard.operations.lock import FOR_STAGING, Lock
from leaderboard.operations.steps import Steps
from leaderboard.operations.writing import batch, fitting, sending
from leaderboard.operations.writing.sending import Write
from leaderboard.storage import features, formats, scripts
from leaderboard.storage.binding import BoundScript, bind_with_twins
from leaderboard.storage.context import BoardContext
from leaderboard.storage.known_records import KnownRecords
from leaderboard.storage.layout import Layout
from leaderboard.storage.scripts import Script
from leaderboard.transport.resp import Command, Packed

_PLAIN_ROWS_IN_A_STEP = 1990
"""Managed servers take at most 3,999 arguments."""
_LIFETIME = 600_000
"""In milliseconds, as in lua/write/staging.lua."""


class Staging:
    """Until `change_over`, the board is as it was. Whatever is still staged is deleted when the block ends.

    The staged keys replace a whole board or game, or a league and the hall, or the hall alone.
    """

    def __init__(self, board: BoardContext, layout: Layout, *, overwrite: bool, rules: Rules | None = None) -> None:
        """`layout` must be fresh. The work stays in the layout's season, and is refused if the board's rules change.

        The board can be given `rules` at the changeover, as long as its key stays the same under them.
        """
        if layout.rules.span:
            raise ConflictError(
                f"the rolling windows of {layout.owner!r} overlap, so its scores cannot be replaced; "
                "undo them, or delete the board and start afresh"
            )
        if layout.rules.cohort and layout.league != HALL:
            raise ConflictError(
                f"the players of {layout.owner!r} keep their cohorts for a season, so its scores cannot be replaced; "
                "undo them, or reset the game and start afresh"
            )
        if layout.is_frozen:
            raise ConflictError(f"{layout.owner!r} is frozen, and new standings would show at once; reveal it first")
        check_storable(rules or layout.rules)
        self._board = board.in_season(layout.label)
        self._layout, self._overwrite = layout, overwrite
        self._rules = rules or layout.rules
        self._id = os.urandom(8).hex()
        self._sizes: list[object] = []
        self._has_begun = False
        self.write: int | None = None
        """The moment that marks the rows as one write in the board's history."""
        self.lock = Lock(board.owner(layout), FOR_STAGING)

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        await self.lock.__aexit__(kind, error, traceback)
        # Without a server to ask, the staged keys are left to expire.
        if error and self._has_begun and not isinstance(error, UnavailableError):
            await self._board.transport.command("UNLINK", *self._staged(self._layout).staged_keys())

    async def check(self, script: Script = scripts.STAGE, latest: int | None = None) -> None:
        """Finds out whether the board is going to refuse, before any work. `latest` is the last backdated time."""
        await self._step(script, {"players": [], "latest": latest})

    async def add(
        self, rows: Columns, options: Mapping[str, object], progress: Callable[[int], object] | None = None
    ) -> None:
        """Applies the rows to the staged standings, as a batch with these options would."""
        layout, known = self._under_new_rules(self._layout), KnownRecords()
        # The rows may be totals, which can pass the limits. A caller who has scores as they were sent checks those.
        fitting.check_rows(replace(layout, rules=replace(layout.rules, min_score=None, max_score=None)), rows)
        count, done, total = batch.rows_in_a_step(self._board, layout), 0, len(rows.players)
        script = scripts.STAGE.backdated if rows.times else scripts.STAGE
        is_plain = rows.sequence and features.is_single_set(self._rules)

        def write_of(start: int, end: int) -> Write:
            return sending.of_rows(self._board, layout, rows.part(start, end), options, known)

        steps = Steps(self._board.transport, total, write_of)
        while done < total:
            write = steps.take(done, done + count)
            reply = await self._step(script, write.request | {"write": self.write}, write)
            sending.drop_next_if_wrong(steps, write)
            if "most" in reply:
                count = reply["most"]
                continue
            done, self.write = min(total, done + count), reply.get("write")
            if progress:
                progress(done // rows.sides)
            if is_plain:
                await self._add_plain(rows, done, progress)
                break

    async def _add_plain(self, rows: Columns, done: int, progress: Callable[[int], object] | None) -> None:
        """Adds the rows after `done`. No player may come twice, and nothing but the sorted set may depend on them.

        Bare ZADDs take little more than half a script's time, and are harmless to repeat. If the set is evicted
        meanwhile, the changeover finds it too small.
        """
        key, total, transport = self._staged(self._layout).scores_key(None), len(rows.players), self._board.transport

        def command(start: int, end: int) -> Command:
            some = rows.part(start, end)
            words: list[Any] = [None] * (2 * len(some.players))
            words[::2] = map(repr, some.scores)
            words[1::2] = map(str.encode, some.players, repeat("utf-8"), repeat("surrogateescape"))
            return Packed.of("ZADD", key, words)

        steps = Steps(transport, total, command)
        for start in range(done, total, _PLAIN_ROWS_IN_A_STEP):
            await self.lock.renew()
            end = start + _PLAIN_ROWS_IN_A_STEP
            await transport.write([steps.take(start, end), ("PEXPIRE", key, _LIFETIME)], subject=self._board.name)
            if progress:
                progress(min(end, total))
        self._sizes = [f"{total} 1"]

    async def make_hall(self) -> None:
        """Makes the staged hall from the leagues, which take no more scores until the block ends."""
        await self.lock.take()
        for league in range(1, len(self._layout.rules.leagues) + 1):
            cursor = None
            while cursor != "0":
                step = await self._step(scripts.STAGE_HALL, {"set": league, "cursor": cursor or "0"})
                cursor = step["cursor"]

    async def change_over(self, **request: object) -> tuple[int, list[str]]:
        """Returns the board's new size, and the banned players whose staged scores were put aside."""

        def bind_live(layout: Layout, script: Script) -> BoundScript:
            return bind_with_twins(self._under_new_rules(layout), script, self._staged(layout))

        request["events"] = {}
        if self._rules != self._layout.rules:
            request |= {"rules": formats.dump_rules(self._rules), "events": self._layout.events("rules")}
        reply = await self._board.run_under(self._layout, scripts.CHANGE_OVER, self._request(request), bind_live)
        return reply["size"], reply["banned"]

    async def _step(self, script: Script, request: Mapping[str, object], folded: Write | None = None) -> Any:
        """`folded` has the swaps, if the request has scores."""

        def bind_staged(layout: Layout, script: Script) -> BoundScript:
            return bind_with_twins(self._staged(layout), script, self._under_new_rules(layout))

        write = (folded or Write(self._layout, {}))._replace(layout=self._layout, request=self._request(request))
        self._has_begun = True
        _, reply = await sending.send(self._board, script, write, bind_staged)
        self._sizes = reply.get("sizes", self._sizes)
        return reply

    def _request(self, request: Mapping[str, object]) -> dict[str, object]:
        shared = {"replace": self._overwrite, "sizes": self._sizes, "lock": self.lock.token}
        return {**shared, "continues": self._has_begun, **request}

    def _staged(self, layout: Layout) -> Layout:
        staged = frozenset({layout.league, HALL} if layout.league else layout.standings)
        return replace(self._under_new_rules(layout), staged=staged, must_hold_scores=False)

    def _under_new_rules(self, layout: Layout) -> Layout:
        return replace(layout, rules=self._rules, staging=self._id)
