"""Stores a board's rules."""

from collections.abc import Mapping
from dataclasses import replace

from leaderboard.model import checks
from leaderboard.model.errors import InvalidInputError
from leaderboard.model.rules import Rules
from leaderboard.operations import repair, seasons
from leaderboard.storage import formats, keys, scripts
from leaderboard.storage.binding import BoundScript, bind
from leaderboard.storage.context import BoardContext
from leaderboard.storage.layout import Layout
from leaderboard.storage.refusals import refusal
from leaderboard.storage.scripts import Script


async def create(board: BoardContext, changes: Mapping[str, object]) -> Rules:
    """Every worker of an application calls this as it starts, so with nothing to change it takes constant time."""
    board = board.in_season(None)
    old = await board.locate()
    new = _changed(board, old, changes)

    async def prepare(layout: Layout, script: Script) -> tuple[BoundScript, object]:
        # If another client changed the rules first, the changes apply to that client's rules.
        nonlocal old, new
        old, new = layout, _changed(board, layout, changes)
        return bind(old, script), await _request(board, old, new)

    if new.stored_rules != old.stored_rules:
        await board.run_prepared(scripts.CREATE, prepare)
        await board.locate()
    if new.rules.ties != old.rules.ties:
        await _delete_old_indexes(board, old.rules)
        await repair.repair(board)
    elif await repair.is_visibly_out_of_step(board):
        await repair.repair(board)
    return new.rules


def _changed(board: BoardContext, old: Layout, changes: Mapping[str, object]) -> Layout:
    if old.owner != board.name:
        raise refusal("WHOLE_GAME", board.name)
    rules = old.rules.changed(changes, old.located_at)
    if board.in_game and not rules.leagues:
        raise InvalidInputError("a game needs leagues, lowest first, as in leagues=['bronze', 'gold']")
    return Layout.of(old.owner, old.db, formats.dump_rules(rules), old.located_at)


async def _request(board: BoardContext, old: Layout, new: Layout) -> dict[str, object]:
    # Those who listen to a league that is going away are told as well.
    also_told = replace(new, rules=old.rules)
    return {
        "rules": new.stored_rules,
        "fixed": old.rules.fixed_by_scores(new.rules),
        "cap": new.rules.cap if new.rules.cap != old.rules.cap else None,
        "needs_index": new.rules.ties not in ("shared", old.rules.ties),
        "key_taken": await _needs_a_key_in_use(board, old, new),
        "events": also_told.events("rules") | new.events("rules"),
    }


async def _needs_a_key_in_use(board: BoardContext, old: Layout, new: Layout) -> bool:
    """A new sorted set must be free, and the name of a new league must not be a board already."""
    needed = set(map(new.scores_key, new.standings)) - set(map(old.scores_key, old.standings))
    for league in set(new.standings) - {None, *old.standings}:
        name = new.board_name(league)
        needed |= {checks.encode(name), checks.encode(keys.metadata(name, "rules"))}
    return bool(needed) and any(await board.transport.send_all_or_raise([("EXISTS", key) for key in needed]))


async def _delete_old_indexes(board: BoardContext, old_rules: Rules) -> None:
    if old_rules.ties == "shared":
        return
    layout, labels = await seasons.past(board)
    if old_rules.ties == layout.rules.ties:
        return  # Another client has changed the rule back.
    outdated = [replace(each, rules=old_rules) for each in (layout, *map(layout.in_season, labels))]
    await board.transport.pipeline(
        [
            ("UNLINK", key)
            for each in outdated
            for league in each.standings
            for key in (each.index_key(league), each.index_metadata_key(league))
        ]
    )
