"""Rows in, standings out, with no server."""

import pytest

from leaderboard import ConflictError, InvalidInputError, MatchRow, Row, Rules
from leaderboard.scoring import standings


def table(rows, **rules):
    return [(entry.rank, entry.player, entry.score) for entry in standings(rows, Rules(**rules))]


def in_rounds(**players):
    return [Row(player, score, round=str(n)) for player, scores in players.items() for n, score in enumerate(scores, 1)]


@pytest.mark.parametrize(
    ("rules", "score"),
    [({}, 15), ({"mode": "set"}, 4), ({"mode": "best"}, 8), ({"mode": "best", "order": "asc"}, 3)],
)
def test_modes(rules, score):
    assert table([("a", 3), ("a", 8), ("a", 4)], **rules) == [(1, "a", score)]


@pytest.mark.parametrize(
    ("rules", "expected"),
    [
        ({}, [(1, "b", 5), (1, "a", 5), (3, "c", 1)]),
        ({"ties": "dense"}, [(1, "b", 5), (1, "a", 5), (2, "c", 1)]),
        ({"ties": "first"}, [(1, "a", 5), (2, "b", 5), (3, "c", 1)]),
        ({"ties": "first", "cap": 1}, [(1, "a", 5)]),
    ],
)
def test_ties(rules, expected):
    assert table([("b", 2), ("a", 5), ("b", 3), ("c", 1), ("a", 0)], **rules) == expected


def test_a_missing_tie_break_ranks_last():
    rows = [Row("a", 5, {"time": 9}), Row("b", 5, {"time": 30}), Row("c", 5)]
    assert table(rows, mode="set", tiebreak=("time:asc",)) == [(1, "a", 5), (2, "b", 5), (3, "c", 5)]


def test_only_the_best_rounds_count_and_the_later_of_equals_is_dropped():
    (entry,) = standings(in_rounds(a=[4, 9, 4]), Rules(rounds=2))
    assert (entry.score, entry.rounds, entry.dropped) == (13, {"1": 4, "2": 9, "3": 4}, ("3",))


def test_nobody_gains_by_missing_a_round_where_the_lowest_wins():
    assert table(in_rounds(a=[70, 72], b=[71]), rounds="all", order="asc") == [(1, "a", 142), (2, "b", 71)]


def test_a_match_gives_each_side_points_and_values():
    first, second = standings([MatchRow("a", 0, "b", 2), MatchRow("a", 1, "b", 1)], Rules(matches=(3, 1, 0)))
    assert (first.player, first.score, second.score) == ("b", 4, 1)
    assert (first.values["for"], first.values["against"], first.values["played"]) == (3, 1, 2)


def test_only_the_same_pairing_replaces_a_match():
    rules, match = {"matches": (3, 1, 0), "rounds": "all", "mode": "set"}, MatchRow("a", 1, "b", 0, "1")
    assert table([match, MatchRow("b", 2, "a", 0, "1")], **rules) == [(1, "b", 3), (2, "a", 0)]
    with pytest.raises(ConflictError, match="same pairing"):
        table([match, MatchRow("a", 1, "c", 0, "1")], **rules)


def test_rows_that_the_rules_do_not_provide_for_are_refused():
    with pytest.raises(InvalidInputError, match="must name its round"):
        table([("a", 1)], rounds="all")
