"""The writes that `revise` and `sync` work out."""

from leaderboard import Row, Rules
from leaderboard.model.batches import checked
from leaderboard.model.records import Record
from leaderboard.scoring import standings
from leaderboard.scoring.revisions import revising, syncing
from leaderboard.scoring.revisions.cells import Key, cells_of
from leaderboard.scoring.revisions.changes import additions


def written(changes):
    return [(each.mode, each.record.score) for each in changes]


def cells(rows, rules):
    return cells_of(checked(rows), rules)


def test_a_correction_goes_through_zero_only_if_no_difference_is_exact():
    assert written(additions(Key("a"), Record(100), Record(0.1), Rules())) == [("add", -99.9)]
    assert written(additions(Key("a"), Record(100), Record(2 / 3), Rules())) == [("add", -100), ("add", 2 / 3)]
    assert written(additions(Key("a"), Record(100), None, Rules())) == [("add", -100), ("retract", 0)]


def test_a_best_score_is_retracted_only_if_its_row_has_gone():
    def revised(*scores):
        rules = Rules(mode="best")
        edits = revising.edits(cells([("a", 5)], rules), cells([("a", score) for score in scores], rules), rules)
        return written(change for edit in edits for change in revising.replacements(edit, rules))

    assert (revised(5, 3), revised(5, 7), revised(3)) == ([], [("best", 7)], [("retract", 5), ("best", 3)])


def test_added_rows_are_found_wherever_they_are():
    before = checked([("a", 1), ("b", 2)])
    assert revising.added_rows(before, checked([("b", 2), ("a", 1), ("a", 1)])) == [2]
    assert revising.added_rows(before, checked([("a", 1), ("b", 3)])) is None


def test_sync_writes_only_the_named_rounds_that_differ():
    rules, held = Rules(rounds="all"), Record(10, counted=4, rounds={"D": 4, "C": 3, "B": 2, "A": 1})
    wanted = cells([Row("a", 1, round="A"), Row("a", 7, round="B")], rules)
    assert written(syncing.corrections({"a": held}, wanted, ["a"], "ABC", rules)) == [("set", 7), ("retract", 3)]


def test_level_players_take_the_order_of_the_rows_unless_their_score_is_from_elsewhere():
    rules = Rules(ties="first")
    shown = standings([("a", 5), ("b", 5), ("c", 5)], rules)
    assert list(syncing.out_of_order(shown, checked([("c", 1), ("a", 2), ("b", 5), ("a", 3)]), rules)) == [["b", "a"]]
