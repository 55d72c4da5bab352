"""What a merge makes of its sources."""

import math

import pytest

from leaderboard import InvalidInputError, Row, Rules, ScoreTooLargeError
from leaderboard.scoring import standings
from leaderboard.scoring.merging import Merge, Source, source_of


def merged(sources, rules, aggregate="sum", missing=None, points=None, weight=1):
    merge = Merge(rules, aggregate, missing)
    for number, rows in enumerate(sources):
        own = Rules(mode="set", order=rules.order, tiebreak=rules.tiebreak)
        merge.add(source_of(f"race {number}", standings(rows, own), own, points), weight)
    return {entry.player: (entry.score, *entry.values.values()) for entry in standings(merge.rows(), rules)}


@pytest.mark.parametrize(("aggregate", "expected"), [("sum", (24, 0.7)), ("max", (10, 0.2)), ("min", (4, 0.4))])
def test_values_add_up_unweighted_or_come_with_the_chosen_row(aggregate, expected):
    sources = [[Row("a", score, {"x": x})] for score, x in [(5, 0.1), (5, 0.2), (2, 0.4)]]
    assert merged(sources, Rules(tiebreak=("x",)), aggregate, weight=2) == {"a": expected}


def test_players_who_share_a_place_each_get_its_points():
    sources = [{"a": 9, "b": 9, "c": 5, "d": 1}, {"d": 1}]
    assert merged(sources, Rules(rounds="all"), points=[10, 8, 6]) == {"a": (10,), "b": (10,), "c": (6,), "d": (10,)}


def test_where_the_lowest_sum_wins_a_missing_player_needs_a_choice():
    sources, rules = [{}, {"a": 20, "b": 21}, {"a": 20}], Rules(order="asc")
    with pytest.raises(InvalidInputError, match="such as 'b'"):
        merged(sources, rules)
    assert merged(sources, rules, missing="keep") == {"a": (40,), "b": (21,)}
    assert merged(sources, rules, missing="skip") == {"a": (40,)}
    assert merged(sources, Rules(order="asc", rounds="all"), missing="skip") == {"a": (40,)}


@pytest.mark.parametrize(("score", "weight"), [(math.inf, 1), (math.inf, 0), (1e17, 1), (2.0**52, 3)])
def test_a_score_beyond_exact_numbers_is_refused(score, weight):
    def rows():
        merge = Merge(Rules(), "sum", None)
        merge.add(Source("foreign", {"a": score}), weight)
        return merge.rows()

    with pytest.raises(ScoreTooLargeError):
        rows()
