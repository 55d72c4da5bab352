"""The values that go with a typed score: those that a correction keeps, and the mark of a joker.

A cell is one player's score in one round, or on a board without rounds their whole score.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping

from dashboard.live.editing.conventions import TypedScore
from dashboard.live.table import round_title
from leaderboard import AsyncLeaderboard, InvalidInputError, Mode, Rules, Snapshot, Submission, show_score

JOKER = "joker"
"""The value that is 1 in the round which counts double."""
_DOUBLED = re.compile(r"(?<=\d) ?[x\N{MULTIPLICATION SIGN}]2(?=\s|$)")


def without_joker(text: str) -> tuple[str, bool]:
    """The text without the x2 that follows a joker's score, and whether it had one."""
    rest, count = _DOUBLED.subn("", text, 1)
    return rest, bool(count)


def as_typed(score: float, values: Mapping[str, float], rules: Rules) -> str:
    if values.get(JOKER):
        return f"{show_score(score / 2)}\N{MULTIPLICATION SIGN}2"
    return show_score(score, rules.display)


def allows_jokers(rules: Rules) -> bool:
    return bool(rules.rounds and rules.history and not rules.matches) and (rules.mode, rules.order) == ("set", "desc")


def by_cell(submissions: Iterable[Submission]) -> dict[tuple[str, str | None], Counter[str]]:
    """The values of each player and round, from submissions that are listed oldest first."""
    cells = defaultdict[tuple[str, str | None], Counter[str]](Counter)
    for each in submissions:
        if not each.void:
            if each.mode != "add":
                cells[each.player, each.round].clear()
            cells[each.player, each.round].update(each.values)
    return cells


async def to_send(
    board: AsyncLeaderboard,
    shown: Snapshot,
    cell: tuple[str, str | None],
    score: TypedScore,
    mode: Mode,
    *,
    is_joker: bool,
) -> TypedScore:
    """A score that replaces another keeps the values that were not typed. A joker's round counts double."""
    (player, round_name), rules = cell, shown.rules
    if not (is_joker or rules.values) or rules.mode == "best":
        return score
    if rules.history and (rules.rounds or shown.frozen):
        cells = by_cell(reversed(await board.history(player, unfrozen=True)))
    else:
        entry = None if rules.rounds else await board.entry(player)
        cells = {cell: Counter(entry.values)} if entry else {}
    joker_round = next((name for (_, name), values in cells.items() if values[JOKER]), None)
    if is_joker and joker_round not in (None, round_name):
        raise InvalidInputError(f"{player} has played their joker already, in {round_title(str(joker_round))}")
    if mode != "set":
        return score._replace(value=2 * score.value) if joker_round and joker_round == round_name else score
    kept = {name: value for name, value in cells.get(cell, {}).items() if name not in (JOKER, "attempts")}
    if is_joker:
        return score._replace(value=2 * score.value, values={**kept, **score.values, JOKER: 1})
    return score._replace(values={**kept, **score.values})
