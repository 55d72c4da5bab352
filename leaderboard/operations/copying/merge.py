"""Makes one board from others, with ZUNIONSTORE's weights and aggregates, or as a series.

The result is worked out here, since ZUNIONSTORE would stall the server for seconds and cannot cross slots.
"""

from collections.abc import Iterable, Sequence
from dataclasses import fields, replace
from typing import get_args

from leaderboard.model import checks, merging
from leaderboard.model.checks import Number
from leaderboard.model.errors import ConflictError, InvalidInputError
from leaderboard.model.merging import Points
from leaderboard.model.rule_changes import changed_rules
from leaderboard.model.rules import DEFAULTS, Aggregate, Missing, Rounds, Rules
from leaderboard.operations.copying.staging import Staging
from leaderboard.operations.players import profiles
from leaderboard.operations.reading import in_order, scans, standings
from leaderboard.scoring.merging import Merge, Source, source_of
from leaderboard.storage import keys, scripts
from leaderboard.storage.context import BoardContext
from leaderboard.storage.layout import Layout


async def merge(
    board: BoardContext,
    sources: Sequence[BoardContext],
    weights: Sequence[Number] | None,
    aggregate: Aggregate,
    missing: Missing | None,
    rounds: Rounds | None,
    points: Points | None,
    overwrite: bool,
) -> int:
    checks.choice(aggregate, "aggregate", get_args(Aggregate))
    if missing is not None:
        checks.choice(missing, "missing", get_args(Missing))
    changed_rules(DEFAULTS, {"rounds": rounds}, 0)
    points = merging.checked_points(points)
    given = checks.listed([1] * len(sources) if weights is None else weights, "weights")
    factors = [checks.score(weight, "a weight") for weight in given]
    if not sources or len(factors) != len(sources):
        raise InvalidInputError("merge takes one or more sources, and either no weights or one for each")
    layout = await board.locate_to_write()
    layouts = [await _located(source) for source in sources]
    if not layout.stored_rules:
        rules = _new_rules(layout, layouts, rounds, points)
    elif rounds in (None, layout.rules.rounds):
        rules = _kept_rules(layout, layouts)
    else:
        rules = await _with_other_rounds(board, layout, _new_rules(layout, layouts, rounds, points))
    is_own_source = any((each.owner, each.label) == (layout.owner, layout.label) for each in layouts)
    if is_own_source and rules.attempts:
        raise ConflictError(f"{board.name!r} would lose its counts of attempts; merge into another board")
    names = _names(layouts)
    if rules.rounds:
        _check_series(board.name, names, aggregate, is_own_source)
    merging.check_direction(board.name, rules, [each.rules for each in layouts], points)
    result = Merge(rules, aggregate, missing)
    async with Staging(board, layout, overwrite=bool(overwrite), rules=rules) as staging:
        await staging.check(scripts.STAGE_BOARD)
        if is_own_source:
            # Otherwise a score that came after the board was read would be lost.
            await staging.lock.take()
        for source, found, name, factor in zip(sources, layouts, names, factors, strict=True):
            source = source.in_season(found.label)
            if points or rules.rounds or found.rules.has_records:
                entries = await scans.all_entries(source, staging.lock.renew)
                result.add(source_of(name, entries, found.rules, points), factor)
            else:
                is_locked = is_own_source and found.owner == layout.owner
                result.add(Source(name, await in_order.scores(source, staging.lock.renew, is_locked=is_locked)), factor)
            await staging.lock.renew()
        rows = result.rows()
        if overwrite and not rows.players:
            raise ConflictError(f"the sources give no scores, so the merge would only empty {board.name!r}")
        await staging.lock.renew()
        await staging.add(rows, {"mode": "set"})
        size, _ = await staging.change_over(merges=is_own_source)
    if rules.rounds and rules.profiles == keys.own_profiles(board.name):
        await _copy_profiles(board, zip(sources, layouts, strict=True), rows.players)
    return size


async def _located(source: BoardContext) -> Layout:
    layout = await source.locate()
    if not (layout.stored_rules or layout.unstored or await standings.size(source)):
        raise InvalidInputError(f"there is no board named {source.name!r} to merge")
    return layout


def _new_rules(board: Layout, sources: Sequence[Layout], rounds: Rounds | None, points: Points | None) -> Rules:
    rules = merging.new_rules(board.owner, [each.rules for each in sources], rounds, points)
    needs_names = rules.rounds and any(map(_has_names, sources))
    return replace(rules, profiles=keys.own_profiles(board.owner)) if needs_names else rules


async def _with_other_rounds(board: BoardContext, layout: Layout, new: Rules) -> Rules:
    """A series can count another number of rounds, and an empty board can become one.

    An empty board keeps its order, its mode and the rules that it states, and takes its other rules from `new`.
    """
    old = layout.rules
    if old.every or old.leagues or not (old.rounds or await standings.size(board) == 0):
        counts = f"rounds={old.rounds!r}" if old.rounds else "no rounds"
        raise ConflictError(f"{layout.owner!r} has {counts}, and a merge cannot change that; delete it first")
    if not old.rounds:
        unstated = (rule.name for rule in fields(old) if getattr(old, rule.name) == rule.default)
        old = replace(old, **{name: getattr(new, name) for name in unstated if name not in ("order", "mode")})
    return changed_rules(old, {"rounds": new.rounds}, layout.located_at)


def _kept_rules(board: Layout, sources: Sequence[Layout]) -> Rules:
    keeps_data = not board.rules.has_records and any(each.rules.data for each in sources)
    return replace(board.rules, data=True) if keeps_data else board.rules


def _names(sources: Sequence[Layout]) -> list[str]:
    """What each source is called as a round. Seasons of one board go by their labels alone."""
    boards = [each.board_name(each.league) for each in sources]
    if len(set(boards)) == 1:
        return [each.label or boards[0] for each in sources]
    return [f"{name} {each.label}" if each.label else name for name, each in zip(boards, sources, strict=True)]


def _check_series(board: str, names: Sequence[str], aggregate: Aggregate, is_own_source: bool) -> None:
    if aggregate != "sum":
        raise InvalidInputError("a series adds up its rounds, so it takes no aggregate; rounds=1 counts only the best")
    if is_own_source:
        raise ConflictError(f"each source is one round of {board!r}, so it cannot be a source itself; name every round")
    if repeated := [name for name in names if names.count(name) > 1]:
        raise InvalidInputError(f"each source is a round of its own, and {repeated[0]!r} is given twice")


def _has_names(source: Layout) -> bool:
    """Whether the board has profiles that go when it is deleted, as after an import with names."""
    return source.has_own_profiles and not source.rules.simulated


async def _copy_profiles(
    board: BoardContext, sources: Iterable[tuple[BoardContext, Layout]], players: Sequence[str]
) -> None:
    """Copies from every source whose profiles are not an application's own. A later round's name wins."""
    distinct = list(dict.fromkeys(players))
    for source, layout in sources:
        if not layout.rules.has_application_profiles and layout.owner != board.name:
            found = await profiles.read(source, layout, distinct)
            await profiles.store_many(board, dict(zip(distinct, found, strict=True)))
