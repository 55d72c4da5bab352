"""Functions for the score stage, which turn each result into its points."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from typing import Any

from leaderboard.model.batches import Row
from leaderboard.model.errors import InvalidInputError
from leaderboard.model.merging import Points, checked_points
from leaderboard.model.records import Record
from leaderboard.model.rules import DEFAULTS, Rules
from leaderboard.scoring.arithmetic import mean, weighted
from leaderboard.scoring.formats.parts import Results, ScoreStage, is_match, label
from leaderboard.scoring.formats.sums import by_rules
from leaderboard.scoring.formats.tiebreaks import PLACE
from leaderboard.scoring.merging import points_for
from leaderboard.scoring.totals import merit


def points_by_place(points: Points, race: Rules = DEFAULTS) -> ScoreStage:
    """Each round's places score these points. With "place", the place is the score. The rules `race` rank one round."""
    table, race = checked_points(points) or (), replace(race, rounds=None)

    @cache
    def of_place(place: int) -> tuple[float, dict[str, int]]:
        return points_for(place, table), {PLACE: place}

    def score(results: Results) -> Results:
        if is_match(results):
            raise InvalidInputError("points by place need scores, and not matches")
        rounds: defaultdict[str | None, list[Row]] = defaultdict(list)
        for result in results:
            rounds[result.round].append(result)
        # Beside rounds, a row without one has only the player's own values.
        found = rounds.pop(None, []) if len(rounds) > 1 else []
        for name, rows in rounds.items():
            data = {row.player: row.data for row in rows}
            for player, place in _places(rows, race):
                amount, values = of_place(place)
                found.append(tuple.__new__(Row, (player, amount, values, name, data[player], None, None)))
        return found

    return score


def _places(rows: Results, race: Rules) -> Iterator[tuple[str, int]]:
    """The players of one round, best first, with their places."""
    sign = 1 if race.order == "desc" else -1
    merits: dict[str, Any] = {row.player: sign * row.score for row in rows}
    if len(merits) < len(rows) or race.tiebreak or race.ties == "first":
        merits = {p: (merit(Record(t.score, t.values), race), -t.reached) for p, t in by_rules(rows, race).items()}
    place, last = 0, None
    for position, player in enumerate(sorted(merits, key=merits.__getitem__, reverse=True), 1):
        if merits[player] != last:
            place, last = place + 1 if race.ties == "dense" else position, merits[player]
        yield player, place


def joker(name: str = "joker") -> ScoreStage:
    """Doubles each result whose `data[name]` is the name of its round."""

    def score(results: Results) -> Results:
        if is_match(results):
            raise InvalidInputError("a joker needs scores, and not matches")
        return [
            result._replace(score=weighted(result.score, 2)) if label(result, name) == result.round else result
            for result in results
        ]

    return score


def trimmed_mean(marks: Sequence[float], trim: int = 0) -> float:
    """The mean of judges' marks, without the `trim` highest and the `trim` lowest."""
    if not 0 <= 2 * trim < len(marks):
        raise InvalidInputError(f"dropping the {trim} highest and lowest of {len(marks)} marks leaves none")
    return mean(sorted(marks)[trim : len(marks) - trim])
