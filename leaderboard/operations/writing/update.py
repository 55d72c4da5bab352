"""Scores that follow from what some players have now: the user's own rule, and a member's transfer."""

import inspect
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from reprlib import repr as brief
from typing import Any

from leaderboard.model import checks
from leaderboard.model.batches import MAX_RANKED, UpdateFunction
from leaderboard.model.checks import PlayerId, WriteId
from leaderboard.model.errors import ConflictError, InvalidInputError, LeaderboardError, RulesChangedError
from leaderboard.model.log import LEAVE, TOGETHER
from leaderboard.model.needs import Needs, check_needs
from leaderboard.model.packing import fingerprint
from leaderboard.model.ranking import ranked
from leaderboard.model.records import Record, Score, from_stored, to_stored
from leaderboard.model.results import Entry, Result
from leaderboard.model.rule_checks import opponents_rule
from leaderboard.operations.history import trimming
from leaderboard.operations.lock import Lock, with_lock
from leaderboard.operations.reading import standings
from leaderboard.operations.writing import submit
from leaderboard.scoring import arithmetic, folding
from leaderboard.scoring.accounts import as_scores
from leaderboard.storage import scripts
from leaderboard.storage.context import BoardContext
from leaderboard.storage.layout import Layout
from leaderboard.storage.refusals import refusal

_Records = Mapping[str, Record | None]
_Decide = Callable[[Layout, _Records, dict[str, Entry | None]], Mapping[str, Score]]
"""Gives the scores to apply, from the players' records and entries."""

_MOST_TRIES = 100
"""The lock ends a race long before that, unless the rival is a program that does not use ranktop."""


async def update(
    board: BoardContext, given: Iterable[PlayerId], function: UpdateFunction, id: WriteId | None
) -> dict[Any, Result]:
    # A function that looks its players up as it named them, such as by int, must find them.
    as_given = {checks.new_id(each): each for each in checks.listed(given, "players")}
    if not 0 < len(as_given) <= MAX_RANKED:
        raise InvalidInputError(f"update takes from 1 to {MAX_RANKED} players")
    if not callable(function) or inspect.iscoroutinefunction(function):
        raise InvalidInputError("update takes a plain function, not an async one, since other writers may wait for it")

    def decide(layout: Layout, records: _Records, entries: dict[str, Entry | None]) -> dict[str, Score]:
        _check_takes_updates(layout)
        wanted = _checked_scores(function({as_given[player]: each for player, each in entries.items()}), as_given)
        return {
            player: _to_set(layout, player, records[player], score, len(wanted)) for player, score in wanted.items()
        }

    results = await _write(board, list(as_given), decide, checks.optional_id(id, "an id"))
    return {as_given[player]: result for player, result in results.items()}


def _to_set(layout: Layout, player: str, record: Record | None, score: float, count: int) -> Score:
    """The score that sets a new total. Under `add`, the limits apply to the change, and totals round as in `submit`."""
    old, sent = record or Record(0), score
    if layout.rules.mode == "add":
        sent = arithmetic.add(score, -old.score)
        score = arithmetic.rounded(score, max(abs(score), abs(old.score))) if old.score and sent else score
    if sent or record is None or layout.rules.mode != "add":
        check_needs(layout.owner, layout.rules, Needs(players=[player], scores=[sent]))
    # The player's values and data stay as they are.
    (found,) = as_scores(old._replace(score=score), "set", layout.rules)
    return found._replace(details={**(found.details or {}), TOGETHER: count}) if count > 1 else found


def _check_takes_updates(layout: Layout) -> None:
    rules = layout.rules
    named = [rule for rule in ("rounds", "members", "span") if getattr(rules, rule)]
    if named or rules.looks_at_opponents:
        rule = named[0] if named else opponents_rule(rules)
        raise ConflictError(f"{layout.owner!r} works its scores out from {rule}, so update cannot set them")


def _checked_scores(returned: object, players: Iterable[str]) -> dict[str, float]:
    if not isinstance(returned, Mapping):
        raise InvalidInputError(f"the function must return {{player: new score}}, or {{}}, and not {brief(returned)}")
    wanted = {checks.new_id(player): checks.score(score) for player, score in returned.items()}
    if strangers := wanted.keys() - players:
        raise InvalidInputError(f"the function gave a score to {min(strangers)!r}, who is not among the players")
    return wanted


async def transfer(
    board: BoardContext, given: PlayerId, old: PlayerId, new: PlayerId | None, id: WriteId | None
) -> bool:
    member, source = checks.new_id(given, "a member's id"), checks.new_id(old, "a team's id")
    target = checks.optional_id(new, "a team's id")
    if source == target:
        raise InvalidInputError(f"{source!r} is both the old team and the new")

    def decide(layout: Layout, records: _Records, _: object) -> dict[str, Score]:
        if not layout.rules.members:
            raise refusal("NEEDS_TEAMS", layout.owner)
        if (team := records[source]) is None or (score := team.details.get(member)) is None:
            return {}
        if target is None:
            return {source: Score(LEAVE, score, {"member": member})}
        # Under `set`, a score that the member already has in the new team is the later score, and stands.
        joined = records[target] if layout.rules.mode == "set" else None
        arriving = joined.details.get(member, score) if joined else score
        # The two scores are logged as the sides of a match, so that an undo takes back both.
        return {
            source: Score(LEAVE, score, {"member": member, "opponent": target}),
            target: Score(layout.rules.mode, arriving, {"member": member, "opponent": source, "away": True}),
        }

    # The `id` belongs to the member. It holds only a fingerprint of their name, so an erase need not look for it.
    own_id = None if id is None else f"{fingerprint(member)}:{checks.new_id(id, 'an id')}"
    return bool(await _write(board, [source, *filter(None, [target])], decide, own_id))


async def _write(board: BoardContext, players: list[str], decide: _Decide, id: str | None) -> dict[str, Result]:
    """The first call of lua/scripts/update.lua only reads. A call that loses a race also only reads."""
    script, results = scripts.UPDATE_WITH_ID if id else scripts.UPDATE, dict[str, Result]()
    always = {"players": players, "id": id, "fingerprints": id and [len(players)] * len(players)}

    async def attempt(lock: Lock) -> None:
        request, under = dict[str, Any](), None
        for losses in range(_MOST_TRIES):
            try:
                layout, reply = await board.run(script, request | always | {"lock": lock.token}, under)
            except RulesChangedError:
                request, under = {}, None
                continue
            if "results" in reply:
                results.update((each.player, each) for each in submit.results(layout, players, reply))
                if layout.rules.history:
                    await trimming.after_write(board, layout, len(results))
                return
            request, under = {}, layout
            # The repeat of a read whose reply was lost has an empty `redo`.
            if reply["redo"]:
                request = await _request(board, layout, players, reply["redo"], decide)
                if not (request["scores"] or id):
                    return
            if losses:
                await lock.give_way(losses)
        raise ConflictError(f"another program keeps changing those players on {board.name!r}; nothing was stored")

    known = await board.known_layout()
    try:
        await board.in_turn(known, players, partial(with_lock, board.owner(known), attempt))
    except LeaderboardError:
        # If the write has counted, only freeing the lock has failed, and the lock will lapse.
        if not results:
            raise
    return results


async def _request(
    board: BoardContext, layout: Layout, players: list[str], found: Mapping[str, Any], decide: _Decide
) -> dict[str, Any]:
    rules, stored = layout.rules, dict(zip(players, found["records"], strict=True))
    records = {player: from_stored(each) for player, each in stored.items()}
    entries = [next(iter(ranked(window, rules)), None) for window in found["windows"]]
    if rules.cohort:
        # The script ranks these rows within the whole league, and not within the cohort.
        entries = [each and await standings.entry(board, each.player, False) for each in entries]
    scores, swaps = [], list[Any]([False] * len(players))
    for player, score in decide(layout, records, dict(zip(players, entries, strict=True))).items():
        row = players.index(player)
        scores.append(score._asdict() | {"player": player, "row": row + 1, "details": score.details or None})
        if rules.folds_in_python:
            folding.check(player, new := folding.fold(records[player], [score], rules), rules)
            swaps[row] = [stored[player], to_stored(new, rules)]
    return {"digest": found["digest"], "scores": scores, "swaps": swaps}
