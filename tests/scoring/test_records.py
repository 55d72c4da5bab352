"""What happens to one player's record: retractions, replays, the hall and the merging of accounts."""

from types import SimpleNamespace

import pytest

from leaderboard import Rules
from leaderboard.model.log import BASE, REMOVE
from leaderboard.model.records import OWN, RETRACT, Record, Score
from leaderboard.scoring.accounts import merged_record
from leaderboard.scoring.folding import fold
from leaderboard.scoring.hall import hall_record
from leaderboard.scoring.replay import Outcome, replay


def step(mode, amount=0, stamp=False, details=False):
    return SimpleNamespace(mode=mode, amount=amount, stamp=stamp, details=details, detail=lambda _: None)


def test_a_score_that_changes_nothing_gives_the_same_record():
    record = Record(5)
    assert all(
        fold(record, [score], Rules()) is record for score in (Score("add", 0), Score("set", 5), Score("best", 4))
    )


def test_a_retraction_takes_off_only_the_score_that_it_names():
    assert [fold(Record(5), [Score(RETRACT, score)], Rules()) for score in (5, 4)] == [None, Record(5)]


def test_a_replay_starts_from_its_base_and_again_after_a_removal():
    steps = [step(BASE, details=Record(10)), step("add", 1), step(REMOVE), step("add", 2)]
    assert [replay(steps[:n], Rules())[1].record for n in (2, 3, 4)] == [Record(11), None, Record(2)]


def test_a_player_who_stays_level_keeps_their_arrival():
    steps = [step("add", 2, "t1"), step("add", 3, "t2"), step("add", 0, "t3")]
    assert replay(steps, Rules(ties="first")) == {1: Outcome(Record(5), "t2")}


@pytest.mark.parametrize(("rules", "score"), [({}, 16), ({"hall": "best"}, 10), ({"hall": "best", "order": "asc"}, 6)])
def test_the_hall_weighs_each_league(rules, score):
    rules = Rules(leagues=("low", "high"), weights=(1, 2), **rules)
    assert (hall_record({1: Record(10), 2: Record(3)}, rules), hall_record({}, rules)) == (Record(score), None)


@pytest.mark.parametrize(
    ("mode", "later", "score"), [("add", (), 8), ("best", [OWN], 5), ("set", (), 5), ("set", [OWN], 3)]
)
def test_two_accounts_merge_by_the_mode(mode, later, score):
    assert merged_record(Record(5), Record(3), later, Rules(mode=mode)).score == score
