"""Holds a board's new scores back, and reveals them."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any, NamedTuple

from leaderboard.model import checks, ranking, times
from leaderboard.model.errors import ConflictError, RulesChangedError
from leaderboard.model.records import from_kept
from leaderboard.model.results import Entry
from leaderboard.model.rule_changes import with_freeze
from leaderboard.operations.history import many_replays
from leaderboard.operations.lock import Lock
from leaderboard.operations.managing.rule_amendments import amend
from leaderboard.operations.reading import scans, seasons
from leaderboard.operations.steps import in_steps
from leaderboard.scoring.totals import catch_up
from leaderboard.storage import scripts
from leaderboard.storage.context import BoardContext, RevealOrder
from leaderboard.storage.layout import Layout

_FEWEST_WORTH_REMEMBERING = 300
"""Fewer waiting players are scanned in one step."""


class _Hold(NamedTuple):
    """What a freeze holds for one player, as lua/scripts/scan.lua gives it."""

    player: str
    waiting: int
    is_banned: bool
    position: Any
    since: int
    record: str | bool
    stamp: str | bool
    updates: int
    """The board's count of updates when the scan began."""


async def freeze(board: BoardContext, when: object) -> None:
    while True:
        layout = await board.locate_to_write()
        owner, rules = board.owner(layout), layout.rules
        start = None if when is None else times.resolve(when, layout.located_at, rules.tz, "start")
        new = with_freeze(rules, start)
        if new == rules:
            return
        if start and layout.is_frozen and (rules.freeze_at is None or start > rules.freeze_at):
            if (await _first_waiting(owner, layout))[1]:
                raise ConflictError(f"{owner.name!r} is frozen and holds scores already; reveal those first")
            await unfreeze(owner)
            continue
        with suppress(RulesChangedError):
            if start and rules.history and (at := times.microseconds(start)) < layout.located_at * 1000:
                await many_replays.check_known_since(owner, at)
                # The rules have both `frozen` and `freeze_at` until every score is held, so a repeat resumes the work.
                layout = await amend(owner, layout, replace(new, frozen=True))
                await many_replays.hold_since(owner, at)
            await amend(owner, layout, new)
            return


async def _seasons(board: BoardContext) -> list[BoardContext]:
    """The board in its own season, and then in each other season that could hold scores."""
    layout = await board.known_layout()
    if not layout.season:
        return [board]
    whole, labels = await seasons.past(board)
    first = (await board.locate()).label
    return [board.owner(whole, label) for label in dict.fromkeys([first, whole.label, *labels])]


async def holds_of(season: BoardContext, layout: Layout, *, with_records: bool = False) -> list[_Hold]:
    if not layout.rules.has_freeze:
        return []
    steps = await season.run_in_steps(layout, scripts.SCAN_HELD, {"records": with_records})
    return list(
        {each[0]: _Hold._make((*each, steps[0]["updates"])) for step in steps for each in step["holds"]}.values()
    )


async def _waiting(season: BoardContext, layout: Layout) -> list[_Hold]:
    return [hold for hold in await holds_of(season, layout) if hold.waiting and not hold.is_banned]


async def _first_waiting(board: BoardContext, layout: Layout) -> tuple[BoardContext, list[_Hold]]:
    """A season and its waiting players: the board's own season if it has any, or else the latest that has."""
    own = board.owner(layout, layout.label)
    if not (found := await _waiting(own, layout)):
        for season in (await _seasons(board))[1:]:
            if found := await _waiting(season, layout):
                return season, found
    return own, found


async def waiting(board: BoardContext) -> dict[str, int]:
    while True:
        layout = await board.locate()
        with suppress(RulesChangedError):
            holds = await _waiting(board.owner(layout, layout.label), layout)
            return {hold.player: hold.waiting for hold in sorted(holds, key=_lowest_first)}


def _lowest_first(hold: _Hold) -> tuple[bool, int, str]:
    """Players who are not on the board yet come first, in an order that says nothing about their scores."""
    return (False, -hold.since, hold.player) if hold.position is False else (True, -hold.position, hold.player)


async def reveal(board: BoardContext) -> Entry | None:
    revealed = None
    while (layout := await board.locate_to_write()).is_frozen:
        with suppress(RulesChangedError):
            if not revealed and (revealed := await _reveal_next_in_order(board, layout)):
                break
            season, holds = await _first_waiting(board, layout)
            if not holds:
                await unfreeze(board)
            if revealed or not holds:
                break
            players = [hold.player for hold in sorted(holds, key=_lowest_first, reverse=True)]
            request = {"players": [players.pop()]}
            revealed = _entry_in(reply := await _put_in_every_window(season, layout, request), layout)
            # A cap can drop a waiting player, and a rolling window takes several writes.
            is_in_order = reply["earlier_updates"] == holds[0].updates and not (layout.rules.cap or layout.rules.span)
            if is_in_order and season.season == layout.label:
                board.state.reveal_order = RevealOrder(players, (layout.stored_rules, layout.label), reply["updates"])
            if revealed and players:
                break
    return revealed


async def reveal_player(board: BoardContext, player: object) -> Entry | None:
    request = {"players": [checks.existing_id(player)]}
    while (layout := await board.locate_to_write()).is_frozen:
        with suppress(RulesChangedError):
            return _entry_in(await _put_in_every_window(board.owner(layout, layout.label), layout, request), layout)
    return None


async def _put_in_every_window(season: BoardContext, layout: Layout, request: Mapping[str, object]) -> Any:
    for window in (await _seasons(season))[1:] if layout.rules.span else ():
        await _put_on_board(window, layout, request)
    return await _put_on_board(season, layout, request)


async def _reveal_next_in_order(board: BoardContext, layout: Layout) -> Entry | None:
    """Saves a scan of all who are waiting. None if the order is not known, or only a few are left."""
    known, board.state.reveal_order = board.state.reveal_order, None
    if (
        not known
        or known.version != (layout.stored_rules, layout.label)
        or len(known.players) < _FEWEST_WORTH_REMEMBERING
    ):
        return None
    request = {"players": [known.players.pop()], "updates": known.updates}
    if revealed := _entry_in(reply := await _put_on_board(board.owner(layout, layout.label), layout, request), layout):
        board.state.reveal_order = known._replace(updates=reply["updates"])
    return revealed


def _entry_in(reply: Any, layout: Layout) -> Entry | None:
    """None if another client was first, or the player does not make it onto a board with a cap."""
    return next(iter(ranking.ranked(reply["row"], layout.rules)), None) if reply["revealed"] else None


async def _put_on_board(season: BoardContext, layout: Layout, request: Mapping[str, object]) -> Any:
    caught_up: dict[str, tuple[float, float, float]] = {}
    while "redo" in (reply := await season.run_under(layout, scripts.REVEAL, {**request, "caught_up": caught_up})):
        for player, held, before, present in reply["redo"]:
            caught_up[player] = held, present, catch_up(held, before or 0, present, layout.rules)
    return reply


async def unfreeze(board: BoardContext) -> int:
    """Writers wait meanwhile, so that no score is held after the last one has been applied."""
    layout = await board.locate_to_write()
    if not layout.rules.has_freeze:
        return 0
    owner, players = board.owner(layout), set[str]()
    async with Lock(owner) as lock:
        await lock.take()
        layout = await owner.locate()
        step = 20 if layout.rules.has_parts else 200
        for season in await _seasons(owner):
            holds = sorted(await holds_of(season, layout), key=lambda hold: hold.since)
            players.update(hold.player for hold in holds if hold.waiting and not hold.is_banned)
            for some in in_steps((hold.player for hold in holds), step):
                await _put_on_board(season, layout, {"players": some, "quietly": True, "lock": lock.token})
            await lock.renew()
        await amend(owner, layout, replace(layout.rules, frozen=False, freeze_at=None), lock.token)
    return len(players)


async def true_standings(board: BoardContext) -> list[Entry]:
    """The holds are read first, so a player who is revealed meanwhile is in both the holds and the scan."""
    while True:
        layout = await board.locate()
        season = board.owner(layout, layout.label) if layout.rules.has_freeze else board
        with suppress(RulesChangedError):
            holds = [each for each in await holds_of(season, layout, with_records=True) if not each.is_banned]
            shown = await scans.collect(season)
            for hold in holds:
                if record := from_kept(hold.record):
                    shown.records[hold.player] = record
                    shown.stamps[hold.player] = hold.stamp or shown.stamps.get(hold.player, "")
                elif hold.waiting:
                    shown.records.pop(hold.player, None)
            return shown.entries()[: layout.rules.cap]
