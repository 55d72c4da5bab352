"""Sends scores until the script takes them. It may first ask for a fold from other records, or for a replay."""

import random
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from leaderboard.model.batches import Columns
from leaderboard.model.errors import ReplayOutdatedError
from leaderboard.model.records import OWN, Score
from leaderboard.operations.history import late
from leaderboard.operations.history.logs import Logs
from leaderboard.operations.lock import Lock
from leaderboard.operations.swaps import Swaps
from leaderboard.scoring.rows import amounts_and_details, as_scores
from leaderboard.storage import features
from leaderboard.storage.binding import bind
from leaderboard.storage.context import Bind, BoardContext
from leaderboard.storage.known_records import KnownRecords
from leaderboard.storage.layout import Layout
from leaderboard.storage.scripts import Script

_TRIES_WITHOUT_PAUSE, _TRIES_WITHOUT_LOCK = 2, 4
_LONGEST_PAUSE = 0.002


class Write(NamedTuple):
    """A request that is right only under the rules of its layout."""

    layout: Layout
    request: dict[str, Any]
    swaps: Swaps | None = None

    @staticmethod
    def with_swaps(layout: Layout, request: Mapping[str, Any], swaps: Swaps) -> "Write":
        return Write(layout, {**request, **swaps.fields()}, swaps)


def of_submissions(
    board: BoardContext, layout: Layout, request: dict[str, Any], submissions: Sequence[Mapping[str, Any]]
) -> Write:
    """`submissions` are those in the request."""
    if not (rules := layout.rules).folds_in_python:
        return Write(layout, request)
    own_round = {"round": OWN} if rules.rounds else {}
    keys = [(board.name, each.get("league"), each["player"]) for each in submissions]
    scores = [Score(e.get("mode", rules.mode), e["amount"], own_round | e.get("details", {})) for e in submissions]
    only_existing = [each.get("only_existing") for each in submissions]
    swaps = Swaps(board.connection.known_records, rules, keys, scores, only_existing, is_atomic=False)
    return Write.with_swaps(layout, request, swaps)


def of_rows(
    board: BoardContext, layout: Layout, rows: Columns, options: Mapping[str, Any], known: KnownRecords | None = None
) -> Write:
    """One step, as lua/scores/step.lua takes it. The rows must fit the rules."""
    rules = layout.rules
    amounts, details = amounts_and_details(rows, rules)
    request = {
        **options,
        "players": rows.players,
        # As text, which Redis takes as it is. Lua would have to format a number first.
        "amounts": list(map(repr, amounts)),
        "magnitude": float(sum(map(abs, amounts))),
        "details": [each or False for each in details] or None,
        "modes": rows.modes or None,
        "sides": rows.sides if rows.are_matches else None,
    }
    if rows.times:
        request |= {"times": rows.times, "latest": rows.times[-1]}
    if not rules.folds_in_python:
        return Write(layout, request)
    goes_row_by_row = rows.times or rows.modes or options.get("singly") or options.get("only_existing")
    league = options.get("league")
    swaps = Swaps(
        known or board.connection.known_records,
        rules,
        [(board.name, league, player) for player in rows.players],
        as_scores(amounts, details, rows.modes, options.get("mode") or rules.mode),
        [options.get("only_existing")] * len(amounts),
        in_bulk=features.takes_rows_in_bulk(rules) and not goes_row_by_row,
    )
    return Write.with_swaps(layout, request, swaps)


async def send(board: BoardContext, script: Script, write: Write, bind: Bind = bind) -> tuple[Layout, Any]:
    """As `BoardContext.run` under the write's layout. A group's reply may cover only its first scores."""
    layout, request, swaps = write
    late_rows: dict[int, Any] = {}
    async with Lock(board.owner(layout)) as lock:
        tries = 0
        while True:
            try:
                if late_rows and "restated" not in request:
                    request = request | {"restated": await late.restated(Logs(board, layout, lock), late_rows)}
                sent = await board.run(script, request, layout, bind)
            except ReplayOutdatedError:
                request, late_rows = _without_replay(request), {}
                if swaps:
                    swaps.forget_late()
            else:
                if type(reply := sent[1]) is not dict or "redo" not in reply:
                    return sent
                if swaps:
                    swaps.learn(reply["redo"], len(reply.get("outcomes", ())))
                if reply.get("outcomes"):
                    return sent
                if found := {item["row"]: item["late"] for item in reply["redo"] if "late" in item}:
                    request, late_rows = _without_replay(request), late_rows | found
                request = request | {"arrivals": reply.get("arrivals")}
                tries -= bool(found)
            await _give_way(board, lock, tries := tries + 1)
            request = request | {"in_bulk": None, **(swaps.fields() if swaps else {})}
            if lock.token:
                request["lock"] = lock.token


def _without_replay(request: Mapping[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in request.items() if name != "restated"}


async def _give_way(board: BoardContext, lock: Lock, tries: int) -> None:
    """Other writers keep getting there first. Trying again at once would let one of them starve the rest."""
    if tries >= _TRIES_WITHOUT_LOCK:
        await lock.take()
    elif tries >= _TRIES_WITHOUT_PAUSE:
        await board.transport.sleep(random.uniform(0, _LONGEST_PAUSE))
