"""The tie-breaks that go by the opponents' scores, under FIDE's rules of 2023."""

from collections.abc import Callable, Iterator, Mapping, Sequence

from leaderboard.model.values import MATCH_VALUES
from leaderboard.scoring.arithmetic import add, total
from leaderboard.scoring.formats.parts import Results

_PLAYED = (None, "overtime")
_WON = 1 + MATCH_VALUES.index("won")

Pairing = tuple[Sequence[float], str | None, str, str | None]
"""One side of a match: its points followed by its `MATCH_VALUES`, the round, the opponent and the match's kind."""
Game = tuple[bool, float, float]
"""One round of a player's: whether they were there to play, the opponent's score, and the points that they got.

A round that was not played is against a dummy with the player's own score. The first in sorted order is cut.
"""


def buchholz(games: Sequence[Game]) -> float:
    return total([score for _, score, _ in games])


def buchholz_cut1(games: Sequence[Game]) -> float:
    """Without a round that the player chose not to play or, if there is none, without the weakest opponent."""
    return buchholz(sorted(games)[1:])


def sonneborn_berger(games: Sequence[Game]) -> float:
    return total([score * points for _, score, points in games if points])


SWISS_VALUES: dict[str, Callable[[Sequence[Game]], float]] = {
    "buchholz": buchholz,
    "buchholz-cut1": buchholz_cut1,
    "sonneborn-berger": sonneborn_berger,
}


def games_of(
    players: Mapping[str, Sequence[Pairing]], finals: Mapping[str, float], matches: Results, draw: float
) -> Iterator[tuple[str, list[Game]]]:
    """Each player's games. An absence is a round that only others have, so it shows only if matches name rounds."""
    names = list(dict.fromkeys(name for _, _, _, _, name, _, kind in matches if name and kind != "fixture"))
    names = sorted(names, key=int) if all(map(str.isdecimal, names)) else names
    rounds = {player: _by_round(own) for player, own in players.items()}
    for_opponents = dict(finals)
    for player, own_rounds in rounds.items():
        if draws := list(_after_withdrawing(own_rounds, names, draw)):
            for_opponents[player] = total([finals[player], *draws])
    for player, own in players.items():
        games = [
            (True, for_opponents[opponent], side[0]) if kind in _PLAYED else (side[_WON] > 0, finals[player], side[0])
            for side, _, opponent, kind in own
            if kind != "fixture"
        ]
        absences = len(set(names).difference(rounds[player]))
        yield player, games + [(False, finals[player], 0)] * absences


def _by_round(own: Sequence[Pairing]) -> dict[str | None, Pairing]:
    """A fixture stands for its round until there is a result."""
    found: dict[str | None, Pairing] = {}
    for each in own:
        if each[3] != "fixture" or each[1] not in found:
            found[each[1]] = each
    return found


def _after_withdrawing(own: Mapping[str | None, Pairing], rounds: Sequence[str], draw: float) -> Iterator[float]:
    """The points to add so that each absence and bye after the player's last game counts as a draw."""
    for name in reversed(rounds):
        if name not in own:
            yield draw
            continue
        side, _, _, kind = own[name]
        if kind in (*_PLAYED, "fixture") or side[_WON]:
            return
        if kind == "bye":
            yield add(draw, -side[0])
