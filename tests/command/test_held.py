"""What an import says about the scores that a board already holds."""

from array import array

import pytest
from click import ClickException

from ranktop.results.combined import Results
from ranktop.results.rules import Plan
from ranktop.results.writing import existing_scores


@pytest.fixture
def compare(blocking):
    def compare(rules, holds, rows, all_rows=False, **found):
        board = blocking.board("b")
        plan = Plan("b", board.create(**rules))
        board.submit_many(holds, mode="set")
        results = Results(plan, [player for player, _ in rows], array("d", [score for _, score in rows]), **found)
        return " ".join(existing_scores.compare(board, board.size(), results, all_rows=all_rows))

    return compare


def test_a_corrected_time_that_does_not_count_is_reported(ranktop, blocking):
    corrected = "name,time\nana,20:00\nbo,22:10\n"
    ranktop("import", "b", stdin="name,time\nana,20:00\nbo,2:10\n")
    assert (
        "1 player keeps a score that the input lacks: 'bo'. --replace" in ranktop("import", "b", stdin=corrected).stderr
    )
    assert "--replace" not in ranktop("import", "b", "--replace", stdin=corrected).stderr
    assert "--replace" not in ranktop("import", "b", stdin=corrected).stderr
    assert blocking.board("b").get_top() == [("ana", 1200), ("bo", 1330)]


@pytest.mark.parametrize(
    ("rules", "kept"),
    [
        ({"mode": "best"}, "2 players keep a score that the input lacks: 'lower', 'gone'."),
        ({"mode": "best", "order": "asc"}, "2 players keep a score that the input lacks: 'higher', 'gone'."),
        ({"mode": "set"}, "1 player keeps a score that the input lacks: 'gone'."),
    ],
)
def test_who_keeps_a_score_follows_from_the_rules(compare, rules, kept):
    holds = dict.fromkeys(["same", "lower", "higher", "gone"], 5)
    assert kept in compare(rules, holds, [("same", 4), ("same", 5), ("same", 6), ("lower", 4), ("higher", 6)])


def test_on_a_large_board_the_comparison_is_bounded(compare, monkeypatch):
    monkeypatch.setattr(existing_scores, "MOST_COMPARED", 3)
    monkeypatch.setattr(existing_scores.near_matches, "TOP_PLAYERS", 2)
    holds = {f"p{n}": n for n in range(10)}
    assert compare({"mode": "best"}, holds, [("p1", 1), ("p2", 0)]).startswith("9 players keep")
    assert compare({"mode": "best"}, holds, [(player, 0) for player in holds]).startswith("At least 3 players keep")


def test_a_misspelt_player_is_pointed_out(compare):
    notes = compare({}, {"Les Quizerables": 5, "Owls": 3}, [("Les Quizerable", 1), ("Owls", 1), ("Cats", 1)])
    assert notes == (
        "2 new players: 'Les Quizerable', 'Cats'. 'Les Quizerable' is a new player; did you mean 'Les Quizerables'?"
    )


@pytest.mark.parametrize(
    ("rows", "found", "who"),
    [
        ([("ana", 3)], {"without_result": {"bo"}}, "bo"),
        ([("ana", 3)], {"are_rounds": True}, "bo"),
        ([("ana", 3), ("bo", 3), ("cy", 3)], {"are_rounds": True}, "cy"),
    ],
)
def test_a_further_round_may_not_leave_a_lowest_total_short(compare, rows, found, who):
    with pytest.raises(ClickException, match=f"and '{who}' would gain"):
        compare({"order": "asc"}, {"ana": 3, "bo": 4}, rows, **found)
    assert "gain" not in compare({"order": "asc"}, {"ana": 3, "bo": 4}, rows, all_rows=True, **found)


@pytest.mark.parametrize(
    ("rows", "are_rounds"), [([("ana", 3), ("bo", 3)], True), ([("cy", 3)], True), ([("ana", 3)], False)]
)
def test_a_whole_round_a_second_group_or_a_penalty_is_added(compare, rows, are_rounds):
    assert "gain" not in compare({"order": "asc"}, {"ana": 3, "bo": 4}, rows, are_rounds=are_rounds)


def test_heats_that_are_imported_one_by_one(ranktop, blocking):
    ranktop("import", "b", "--order", "asc", "--mode", "add", stdin="name,time\nana,3.1\nbo,3.4\n")
    for heat in ("name,time\nana,3.2\nbo,DNF\n", "name,time\nana,3.2\n"):
        assert "'bo' would gain" in ranktop("import", "b", "--append", stdin=heat, status=1).stderr
    assert blocking.board("b").get_top() == [("ana", 3.1), ("bo", 3.4)]
