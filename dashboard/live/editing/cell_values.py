"""The values that go with a typed score: those that a correction keeps, and the mark of a joker.

A cell is one player's score in one round, or on a board without rounds their whole score.
"""

import re
from collections.abc import Container, Iterable

from dashboard.live.editing.conventions import TypedScore
from dashboard.live.editing.roster import rounds_of
from dashboard.live.table import round_title
from leaderboard import AsyncLeaderboard, InvalidInputError, Mode, Rules, Snapshot, show_score

JOKER = "joker"
"""The value that only the doubled round has. It is that round's number."""
_DOUBLED = re.compile(r"(?<=\d) ?[x\N{MULTIPLICATION SIGN}]2(?=\s|$)")


def without_joker(text: str) -> tuple[str, bool]:
    """The text without the x2 that follows a joker's score, and whether it had one."""
    rest, count = _DOUBLED.subn("", text, 1)
    return rest, bool(count)


def as_typed(score: float, rules: Rules, *, is_joker: bool) -> str:
    if is_joker:
        return f"{show_score(score / 2)}\N{MULTIPLICATION SIGN}2"
    return show_score(score, rules.display)


def allows_jokers(rules: Rules) -> bool:
    return bool(rules.rounds and not rules.matches) and (rules.mode, rules.order) == ("set", "desc")


async def joker_rounds(board: AsyncLeaderboard, players: Iterable[str], *, unfrozen: bool) -> dict[str, str | None]:
    """The round of each player who has played their joker."""
    found = await board.round_values(players, unfrozen=unfrozen)
    return {player: name for player, rounds in found.items() for name, own in rounds.items() if own.get(JOKER)}


async def check_undo(board: AsyncLeaderboard, ids: Container[str]) -> None:
    """Refuses to undo a recent correction if that would bring back a joker beside a later one."""
    submissions = [each for each in await board.history(unfrozen=True) if each.mode == "set" and not each.void]
    left = {(each.player, each.round): each for each in reversed(submissions) if each.id not in ids}
    for undone in (each for each in submissions if each.id in ids):
        restored = left.get((undone.player, undone.round))
        if restored and restored.values.get(JOKER):
            played = (await joker_rounds(board, [undone.player], unfrozen=True)).get(undone.player)
            if played and played != undone.round:
                raise InvalidInputError(f"{undone.player} would have a second joker, beside {round_title(played)}")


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
    cells = (await board.round_values([player], unfrozen=True)).get(player, {})
    own = cells.pop(round_name, {})
    if mode != "set":
        return score._replace(value=2 * score.value) if round_name and own.get(JOKER) else score
    values = {name: value for name, value in own.items() if name not in (JOKER, "attempts")} | dict(score.values)
    if not (is_joker and round_name):
        return score._replace(values=values)
    if played := next((name for name, other in cells.items() if other.get(JOKER)), None):
        raise InvalidInputError(f"{player} has played their joker already, in {round_title(played)}")
    if rules.max_score is not None and 2 * score.value > rules.max_score:
        doubled, most = show_score(2 * score.value), show_score(rules.max_score)
        raise InvalidInputError(f"the joker makes that {doubled}, and the board's --max-score is {most}")
    position = [*rounds_of(shown), round_name].index(round_name) + 1
    number = int(round_name) if round_name.isdecimal() else 0
    return score._replace(value=2 * score.value, values=values | {JOKER: number or position})
