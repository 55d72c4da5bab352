"""Changes a rule that more than the scores depends on: `ties`, `tiebreak`, `promote`, `history`, or a game's leagues.

Reads go on under the old rules, and writes wait. Whatever the new rules need is built under keys that the old rules do
not use, so storing the rules is the changeover.
"""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from itertools import product

from leaderboard.model.errors import ConflictError, UnavailableError
from leaderboard.model.rules import DEFAULTS, Rules
from leaderboard.operations.history import many_replays
from leaderboard.operations.lock import Lock
from leaderboard.operations.managing import repair
from leaderboard.operations.reading import seasons
from leaderboard.storage import scripts
from leaderboard.storage.binding import BoundScript, bind
from leaderboard.storage.context import BoardContext
from leaderboard.storage.layout import INDEX_KINDS, LOG_KEYS, LOG_KINDS, Layout
from leaderboard.storage.scripts import Script


def is_needed(old: Rules, new: Rules) -> bool:
    differs = (old.index_definition, old.promote, old.leagues) != (new.index_definition, new.promote, new.leagues)
    return differs or bool(old.history) != bool(new.history) or bool(new.history and old.order != new.order)


async def _needs_bases(owner: BoardContext, old: Rules, new: Rules) -> bool:
    """Whether replays must start from the present records: there is no history yet, or another score would be best."""
    if not (old.history and new.history):
        return bool(new.history)
    same_best = old.order == new.order and replace(old, ties=new.ties).index_definition == new.index_definition
    return not same_best and await many_replays.has_best_scores(owner)


async def convert(owner: BoardContext, old: Layout, new: Layout, conditions: Mapping[str, object]) -> None:
    """`conditions` are what lua/scripts/board.lua checks. `keep` must be the same in both layouts."""
    rules = new.rules
    needs_bases = await _needs_bases(owner, old.rules, rules)
    if needs_bases and old.is_frozen:
        raise ConflictError(f"{owner.name!r} is frozen, so its history cannot begin now; reveal it first")
    async with Lock(owner) as lock:
        await lock.take()
        check = {**conditions, "lock": lock.token}
        await owner.run_under(old, scripts.CREATE, check)
        layout, labels = await seasons.past(owner)
        kept = [owner.in_season(label) for label in (layout.label, *labels)]
        needs_indexes = rules.has_index and rules.index_definition != old.rules.index_definition
        if needs_indexes and old.stored_rules:
            await delete_unused_keys(owner)
        if rules.history and old.stored_rules:
            await delete_unused_keys(owner, LOG_KINDS)
        try:
            for season in kept:
                await _pin(season, old, lock)
                if needs_indexes:
                    await _build_indexes(season, old, rules, lock)
                if needs_bases:
                    await _make_bases(season, old, rules, lock)

            async def prepare(layout: Layout, script: Script) -> tuple[BoundScript, object]:
                # If the season has turned meanwhile, this settles its moves while the old rules still hold.
                await owner.run_under(old, scripts.CREATE, check)
                await _pin(kept[0], old, lock)
                return bind(replace(layout, rules=rules), script), {**check, "rules": new.stored_rules}

            await repair.note_regrouping_due(owner, new)
            if old.rules.history and rules.history and rules.ties == "first" != old.rules.ties:
                await many_replays.note_ties_unordered(owner, new)
            layout, _ = await owner.run_prepared(scripts.CONVERT, prepare)
        except UnavailableError:
            raise
        except BaseException:
            await _clear_up(owner, old.rules, rules, lock)
            raise
        await _clear_up(owner, old.rules, rules, lock)
        await repair.regroup_if_due(owner, replace(layout, rules=rules, stored_rules=new.stored_rules), lock.token)
        if rules.leagues != old.rules.leagues:
            # The first release knows a league only by its number.
            for season in kept:
                await _pin(season, replace(layout, stored_rules=new.stored_rules), lock)


async def delete_unused_keys(owner: BoardContext, kinds: tuple[str, ...] = INDEX_KINDS) -> None:
    """Deletes the keys of earlier rules, and any that a conversion was building when it was cut short."""
    every_season = await seasons.kept(owner)
    await owner.transport.write([("UNLINK", *keys) for each in every_season if (keys := each.unused_keys(kinds))])


async def _clear_up(owner: BoardContext, old: Rules, new: Rules, lock: Lock) -> None:
    """Without the lock, an unused index could be one that another client is building."""
    if old.index_definition != new.index_definition and await lock.is_held():
        await delete_unused_keys(owner)
    if bool(old.history) != bool(new.history) and old != DEFAULTS and await lock.is_held():
        await delete_unused_keys(owner, LOG_KINDS)


async def _pin(season: BoardContext, layout: Layout, lock: Lock) -> None:
    if layout.rules.leagues:
        await season.run_in_steps(layout, scripts.PIN_SEASON, {"lock": lock.token})


async def _build_indexes(season: BoardContext, old: Layout, rules: Rules, lock: Lock) -> None:
    """An index may be there already, as after the rules vanished. Its order among equal scores then stays."""
    draft = _draft(old.rules, rules)
    for standings, step in product(range(1, len(old.standings) + 1), repair.index_scripts(draft)):
        await season.run_in_steps(old, step, {"lock": lock.token, "set": standings}, partial(_bind_under, draft))


async def _make_bases(season: BoardContext, old: Layout, rules: Rules, lock: Lock) -> None:
    """A board whose rules have vanished may have its logs still, and then goes on with them."""
    draft = _draft(old.rules, rules)
    if not old.stored_rules and await season.transport.command("EXISTS", old.side_key(LOG_KEYS["LOG"], None)):
        return
    # The hall comes after the leagues, so that its bases are the latest.
    for standings in (*range(1, len(old.standings) + 1), None):
        request = {"lock": lock.token, "set": standings}
        await season.run_in_steps(old, scripts.REBASE, request, partial(_bind_under, draft))


def _draft(old: Rules, new: Rules) -> Rules:
    """The rules to build under. They lack `promote`, whose effects would show before the changeover."""
    return replace(new, promote=None, leagues=old.leagues, weights=old.weights)


def _bind_under(rules: Rules, layout: Layout, script: Script) -> BoundScript:
    return bind(replace(layout, rules=rules), script)
