"""Stores a board's rules."""

import logging
import shlex
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from functools import partial

from leaderboard.model import checks
from leaderboard.model.declaration import replaced_values
from leaderboard.model.errors import InvalidInputError, RulesChangedError
from leaderboard.model.rule_changes import changed_rules, fixed_by_scores
from leaderboard.model.rule_checks import check_storable
from leaderboard.model.rules import UNCHANGED, Rules
from leaderboard.operations.history import following, many_replays, trimming
from leaderboard.operations.managing import claims, convert, eviction, leftovers, repair, upkeep
from leaderboard.operations.players import team_members
from leaderboard.storage import formats, keys, scripts
from leaderboard.storage.binding import bind
from leaderboard.storage.context import BoardContext
from leaderboard.storage.evaluation import denied_command
from leaderboard.storage.layout import Layout
from leaderboard.storage.refusals import refusal


async def create(board: BoardContext, changes: Mapping[str, object]) -> Rules:
    """Every worker of an application calls this as it starts, so with nothing to change it takes constant time."""
    stated = {rule: value for rule, value in changes.items() if value is not UNCHANGED}
    declared = board.declared.rules if board.declared else {}
    board = board.in_season(None).undeclared()
    while True:
        old = await board.locate_to_write()
        new = _changed(board, old, stated if old.stored_rules else {**declared, **stated})
        # If another client changes the rules first, the changes apply to that client's rules.
        with suppress(RulesChangedError):
            was_bounded_as = old.rules.history
            if new.stored_rules != old.stored_rules:
                new = await _change(board, old, new)
                old = await board.locate()
            await many_replays.order_ties_if_due(board, old)
            if old.rules.history not in (None, "all", was_bounded_as):
                await trimming.trim_every_season(board)
            break
    if old.retirement_due:
        await upkeep.retire_seasons(board)
    with suppress(RulesChangedError):
        await repair.regroup_if_due(board, old)
    await repair.repair_if_visibly_out_of_step(board)
    await eviction.check(board)
    return new.rules


def _changed(board: BoardContext, old: Layout, changes: Mapping[str, object]) -> Layout:
    if old.owner != board.name:
        raise refusal("WHOLE_GAME", board.name)
    rules = changed_rules(old.rules, changes, old.located_at)
    check_storable(rules)
    if board.in_game and not rules.leagues:
        raise InvalidInputError("a game needs leagues, lowest first, as in leagues=['bronze', 'gold']")
    return _under(old, rules)


def _under(old: Layout, rules: Rules) -> Layout:
    return Layout.of(old.owner, old.db, formats.dump_rules(rules), old.located_at)


async def _check_may_log(board: BoardContext, new: Layout) -> None:
    """A user without +@stream could neither write to a board with history, nor turn that off again."""
    probe = partial(denied_command, board.transport, bind(new, scripts.SUBMIT))
    if command := await board.transport.retry(probe, board.name):
        raise refusal("MAY_NOT", board.name, command)


async def _change(board: BoardContext, old: Layout, new: Layout) -> Layout:
    if new.rules.has_index and not old.rules.has_index:
        await _warn_of_index(board, old)
    if old.rules.ends and new.rules.ends != old.rules.ends:
        await claims.warn_if_claimed(board, old)
    if new.rules.history and not old.rules.history:
        await _check_may_log(board, new)
    if not (old.stored_rules or new.rules.has_records) and await leftovers.has_data(board, new):
        new = _under(old, replace(new.rules, data=True))
    if not old.stored_rules and await leftovers.holds_scores(board, new):
        new = _under(old, replace(new.rules, frozen=True))
    if not old.stored_rules and (rules := await leftovers.fitted(board, new)):
        new = _under(old, rules)
        # Scores in the key of the board's bare name do not fit rules with seasons or leagues.
        fixed = fixed_by_scores(old.rules, rules) if rules.every or rules.leagues else None
        request = {"rules": new.stored_rules, "events": new.events("rules"), "fixed": fixed}
        await board.run_under(old, scripts.CREATE, request | {"resumes": True})
        return new
    if old.retirement_due:
        # Seasons that are already beyond `keep` must not come back with a larger one.
        await upkeep.retire_seasons(board)
    if fixed_by_scores(old.rules, new.rules) is None and convert.is_needed(old.rules, new.rules):
        # A conversion works on the seasons that are kept, so `keep` changes after it.
        converted = _under(old, replace(new.rules, keep=old.rules.keep))
        await convert.convert(board, old, converted, await _conditions(board, old, converted))
        old = converted
    if new.stored_rules != old.stored_rules:
        change = {"rules": new.stored_rules, "keep_changed": bool(old.season) and new.rules.keep != old.rules.keep}
        await board.run_under(old, scripts.CREATE, await _conditions(board, old, new) | change)
    for member in await team_members.banned(board) if old.rules.members and not new.rules.members else ():
        await team_members.set_ban(board, member, False)
    return new


async def _warn_of_index(board: BoardContext, old: Layout) -> None:
    """Nothing shows for sure whether other programs write a set, so this warns of any set that they could write."""
    is_plain = not (old.rules.every or old.rules.leagues or old.rules.has_records)
    if is_plain and await board.transport.command(b"EXISTS", old.scores_key(None)):
        logging.getLogger("leaderboard").warning(
            "%r has scores, and its new rules need a tie index, which another program's write would break; if any "
            "writes it, move that to ranktop and then run `ranktop repair %s` (see docs/adopting.md)",
            board.name,
            shlex.quote(board.name),
        )


async def _conditions(board: BoardContext, old: Layout, new: Layout) -> dict[str, object]:
    """The request with which lua/scripts/board.lua checks a change of rules, without making it."""
    return {
        "fixed": fixed_by_scores(old.rules, new.rules),
        "replaced": replaced_values(old.rules, new.rules) if old.stored_rules else [],
        "cap": new.rules.cap if new.rules.cap != old.rules.cap else None,
        "lost_until": following.lost_until(old, new.rules),
        "key_taken": await needs_a_key_in_use(board, old, new),
        # Those who listen to a league that is going away are told as well.
        "events": replace(new, rules=old.rules).events("rules") | new.events("rules"),
    }


async def needs_a_key_in_use(board: BoardContext, old: Layout, new: Layout) -> bool:
    """A new sorted set must be free, and the name of a new league must not be a board already."""
    needed = set(map(new.scores_key, new.standings)) - set(map(old.scores_key, old.standings))
    for league in set(new.standings) - {None, *old.standings}:
        name = new.board_name(league)
        needed |= {checks.encode(name), checks.encode(keys.metadata(name, "rules"))}
    return any(await board.transport.pipeline([("EXISTS", key) for key in needed]))
