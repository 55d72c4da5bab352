"""The tie-breaks that go by the opponents' scores, under FIDE's rules of 2023."""

from collections.abc import Callable, Mapping, Sequence

from leaderboard.scoring.arithmetic import total, weighted
from leaderboard.scoring.formats.parts import Results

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
    return total([weighted(score, points) for _, score, points in games if points])


VALUES: dict[str, Callable[[Sequence[Game]], float]] = {
    "buchholz": buchholz,
    "buchholz-cut1": buchholz_cut1,
    "sonneborn-berger": sonneborn_berger,
}


def games_of(
    matches: Results, points: Sequence[float], finals: Mapping[str, float], draw: float
) -> dict[str, list[Game]]:
    """`points` has those of each side in turn, and `finals` each player's score.

    An absence is a round that others have and the player lacks, so it shows only where matches name their rounds.
    """
    names = list(dict.fromkeys(match.round for match in matches if match.round and match.kind != "fixture"))
    numbers = {name: n for n, name in enumerate(sorted(names, key=int) if all(map(str.isdecimal, names)) else names, 1)}
    sides: dict[str, list[tuple[int, bool, str | None, float, bool]]] = {player: [] for player in finals}
    next_points = iter(points).__next__
    for home, scored, away, conceded, name, _, kind in matches:
        number, is_played = numbers.get(name, 0), kind in (None, "overtime")
        own, other = next_points(), kind == "bye" or next_points()
        if kind != "fixture":
            sides[home].append(
                (number, is_played or scored > conceded, away if is_played else None, own, kind == "bye")
            )
        if kind not in ("fixture", "bye"):
            sides[away].append((number, is_played or conceded > scored, home if is_played else None, other, False))

    for_opponents, absences = {}, {}
    for player, own_sides in sides.items():
        present = {side[0] for side in own_sides} - {0}
        absences[player] = len(names) - len(present)
        # After the last round that the player was there for, each absence and each bye counts as a draw.
        last = max((number for number, was_there, *_ in own_sides if was_there), default=0)
        byes = [draw - got for number, _, _, got, is_bye in own_sides if is_bye and number > last]
        withdrawn = len(names) - last - sum(number > last for number in present)
        for_opponents[player] = total([finals[player], weighted(draw, withdrawn), *byes])
    return {
        player: [(there, for_opponents[rival] if rival else finals[player], got) for _, there, rival, got, _ in own]
        + [(False, finals[player], 0)] * absences[player]
        for player, own in sides.items()
    }
