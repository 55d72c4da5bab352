"""Finished tables on boards."""

import random

import pytest

from leaderboard import ConflictError, InvalidInputError, MatchRow, Row, Rules, scoring
from leaderboard.scoring import Format

GROUP = Rules(matches=(3, 1, 0), tiebreak=("head-to-head",))
MATCHES = [MatchRow("Ash", 1, "Birch", 0), MatchRow("Birch", 5, "Cedar", 0), MatchRow("Cedar", 0, "Dale", 0)]


def race(**times):
    return [Row(name, time, data={"Club": name[0]}) for name, time in times.items()]


def test_a_board_shows_the_order_that_the_values_do_not_give(board):
    table = scoring.table(MATCHES, GROUP)
    assert board.publish(table) == 4
    assert board.page() == board.standings() == table.entries
    assert [(e.rank, e.player) for e in table.entries] == [(1, "Ash"), (2, "Birch"), (3, "Dale"), (4, "Cedar")]
    assert (board.entry("Ash")).notes == {"why": "ahead of Birch on head-to-head"}
    assert (board.friends(["Birch"]))[0].notes == {"why": "behind Ash on head-to-head"}


def test_only_the_rows_that_differ_are_written(board):
    format = Format(Rules(order="asc"), notes=["Club"])
    board.publish(scoring.table(race(a=30, b=31, c=32, d=33), format))
    assert board.publish(scoring.table(race(a=30, b=31, c=32, d=33), format)) == 0
    assert board.publish(scoring.table(race(e=29, a=30, b=31, c=32), format)) == 2
    assert board.get_top() == [("e", 29), ("a", 30), ("b", 31), ("c", 32)]


@pytest.mark.parametrize("order", ["asc", "desc"])
@pytest.mark.parametrize("ties", ["shared", "dense", "first"])
def test_any_table_reads_back_as_it_was(board, order, ties):
    chance = random.Random(order + ties)
    rules = Rules(order=order, ties=ties, rounds=2, mode="set", tiebreak=("countback",))
    for _ in range(8):
        rows = [
            Row(f"p{n}", chance.choice([0.1, 0.2, 1 / 3, 7]), None, name, {"Club": f"c{n % 5}"})
            for n in range(14)
            for name in chance.sample("xyz", chance.randrange(4))
        ]
        format = Format(rules, unranked=["p3", "c1"], notes=["Club"], adjust={"p1": -0.1})
        for table in scoring.table(rows, format), scoring.teams(rows, format, "Club", "nth:2"):
            board.publish(table)
            assert board.page(1, 50) == board.standings() == table.entries
            assert (board.info()).rounds == table.rules.round_names


@pytest.mark.parametrize("order", ["asc", "desc"])
def test_a_range_of_scores_has_the_rows_of_every_tier(board, order):
    table = scoring.table(race(a=1, b=2, c=3, d=4, e=5, f=2), Format(Rules(order=order), unranked=["c"]))
    board.publish(table)
    assert board.between(2, 4) == [entry for entry in table.entries if 2 <= entry.score <= 4]


@pytest.mark.parametrize(("order", "ranks"), [("asc", [1, 1, 2, 2, 4]), ("desc", [4, 3, 3, 2, 1])])
def test_a_newcomer_would_rank_in_the_first_tier(board, order, ranks):
    table = scoring.table(race(a=1, b=2, c=3, guest=2), Format(Rules(order=order, mode="set"), unranked=["guest"]))
    board.publish(table)
    assert [board.rank_for(score) for score in (0, 1, 1.5, 2, 4)] == ranks


def test_a_table_in_the_other_order_takes_the_place_of_the_first(board):
    board.publish(scoring.table(race(a=1, b=2), Rules()))
    board.publish(scoring.table(race(a=1, b=2), Rules(order="asc")))
    assert board.get_top() == [("a", 1), ("b", 2)]


def test_a_freeze_holds_the_rows_with_their_notes(board):
    before, after = scoring.table(MATCHES[1:], GROUP), scoring.table(MATCHES, GROUP)
    board.publish(before)
    board.freeze()
    board.publish(after)
    assert (board.standings(), board.standings(unfrozen=True)) == (before.entries, after.entries)
    assert (board.waiting()).keys() == {"Ash", "Birch"}
    board.publish(before)
    assert board.waiting() == {}
    board.publish(after)
    board.unfreeze()
    assert board.page() == after.entries


def test_a_caller_that_holds_results_shows_its_table_and_its_counts(board):
    board.publish(scoring.table(race(a=1), Rules()))
    board.freeze()
    board.publish(scoring.table(race(a=1), Rules()), waiting={"a": 2, "b": 1})
    assert (board.get_top(), board.waiting()) == ([("a", 1)], {"a": 2, "b": 1})
    board.publish(scoring.table(race(a=5), Rules()), waiting={"b": 1})
    assert (board.get_top(), board.waiting()) == ([("a", 5)], {"b": 1})
    board.unfreeze()
    assert board.get_top() == [("a", 5)]


def test_a_contest_cannot_be_frozen(board):
    board.publish(scoring.table([Row("a", 60, round="A", data={"verdict": "AC"})], scoring.icpc()))
    with pytest.raises(ConflictError, match="verdicts"):
        board.freeze()


def test_a_finished_board_takes_no_scores_and_keeps_its_rules(board):
    board.publish(table := scoring.table(MATCHES, GROUP))
    for write in (
        lambda: board.submit("Ash", 1),
        lambda: board.submit_many([("Ash", 1)]),
        lambda: board.submit_match("Ash", 1, "Dale", 0),
        lambda: board.replace([("Ash", 1)]),
        lambda: board.create(order="asc"),
    ):
        with pytest.raises(ConflictError, match="finished table"):
            write()
    board.create(title="Group A")
    board.publish(table)
    assert (board.page(), (board.rules()).title) == (table.entries, "Group A")


def test_a_board_with_scores_is_not_overwritten(board):
    board.submit("ana", 5)
    with pytest.raises(ConflictError, match="in use for scores"):
        board.publish(scoring.table(MATCHES, GROUP))
    with pytest.raises(InvalidInputError, match=r"scoring\.table"):
        board.publish([("ana", 1)])
    assert board.get_top() == [("ana", 5)]
