"""The tie-breaks that go by the opponents' scores, under FIDE's rules of 2023."""

from collections.abc import Callable, Iterator, Mapping, Sequence

from leaderboard.model.batches import MatchRow
from leaderboard.scoring.arithmetic import add, total
from leaderboard.scoring.formats.parts import Results

_PLAYED = (None, "overtime")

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


VALUES: dict[str, Callable[[Sequence[Game]], float]] = {
    "buchholz": buchholz,
    "buchholz-cut1": buchholz_cut1,
    "sonneborn-berger": sonneborn_berger,
}


def games_of(
    players: Mapping[str, tuple[Results, Sequence[float]]], matches: Results, draw: float
) -> dict[str, list[Game]]:
    """`players` has each one's matches, and the points that they got in each.

    An absence is a round that others have and the player lacks, so it shows only where matches name their rounds.
    """
    names = list(dict.fromkeys(match.round for match in matches if match.round and match.kind != "fixture"))
    names = sorted(names, key=int) if all(map(str.isdecimal, names)) else names
    finals = {player: total(points) for player, (_, points) in players.items()}
    for_opponents, found = dict(finals), dict[str, list[Game]]()
    for player, (own, points) in players.items():
        if len(own) < len(names) or any(match.kind for match in own):
            for_opponents[player] = total([finals[player], *_after_withdrawing(player, own, points, names, draw)])
    for player, (own, points) in players.items():
        games = found[player] = [
            (True, for_opponents[match[2] if match[0] == player else match[0]], got)
            if match[6] in _PLAYED
            else (_was_there(player, match), finals[player], got)
            for match, got in zip(own, points, strict=True)
            if match[6] != "fixture"
        ]
        absences = set(names).difference(match[4] for match in own if match[6] != "fixture")
        games += [(False, finals[player], 0)] * len(absences)
    return found


def _was_there(player: str, match: MatchRow) -> bool:
    """Whether the player played, won by forfeit or was given a whole point's bye."""
    has_won = match.home_score > match.away_score if match.home == player else match.away_score > match.home_score
    return match.kind in _PLAYED or has_won


def _after_withdrawing(
    player: str, own: Results, points: Sequence[float], rounds: Sequence[str], draw: float
) -> Iterator[float]:
    """What makes a draw of each absence and each bye after the last round that the player was there for."""
    by_round = {match.round: (match, got) for match, got in zip(own, points, strict=True) if match.kind != "fixture"}
    for name in reversed(rounds):
        match, got = by_round.get(name, (None, 0))
        if match and _was_there(player, match):
            return
        if match is None or match.kind == "bye":
            yield add(draw, -got)
