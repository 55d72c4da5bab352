"""`submit_each` gives what `submit` would, one score after another."""

import random
from dataclasses import replace
from datetime import UTC, datetime

import pytest

from leaderboard import InvalidInputError, LeaderboardError, NotPermittedError, Result, UnavailableError, own_profiles
from tests.support.servers import add_user

KINDS = {
    "plain": {},
    "first ties": {"ties": "first", "mode": "best", "history": "all"},
    "rounds": {"rounds": 2, "mode": "set", "tiebreak": ["wins"]},
    "cohorts": {"leagues": ["low", "high"], "cohort": 3},
}


def scores_for(rules, count=300):
    dice = random.Random(1)
    for n in range(count):
        options = {
            "id": dice.randrange(5),
            "profile": {"username": f"name {n}"},
            "only_existing": True,
            "data": {"n": n},
            "values": {"wins": n},
            "league": "high",
            "at": datetime(2026, 1, 1, tzinfo=UTC),
        }
        score = {"player": dice.choice(["cheat", *"abcdefgh"]), "score": dice.randrange(9)}
        score |= {name: value for name, value in options.items() if dice.random() < (0.02 if name == "at" else 0.2)}
        yield score | ({"round": dice.randrange(3)} if "rounds" in rules else {})


def comparable(outcome, board):
    if isinstance(outcome, Result):
        return replace(outcome, submission=bool(outcome.submission))
    return type(outcome), str(outcome).replace(board.name, "")


@pytest.mark.parametrize("kind", KINDS)
def test_it_equals_single_scores(server, kind):
    def outcome_of(score):
        try:
            return singly.submit(**score)
        except LeaderboardError as error:
            return error

    singly, together = boards = server.board("singly"), server.board("together")
    for board in boards:
        board.create(**KINDS[kind], profiles=own_profiles(board.name))
        board.ban("cheat")
    scores = list(scores_for(KINDS[kind]))
    expected = [comparable(outcome_of(score), singly) for score in scores]
    assert [comparable(each, together) for each in together.submit_each(iter(scores))] == expected
    assert 100 < sum(isinstance(each, Result) for each in expected) < 290
    assert together.page(profiles=True) == singly.page(profiles=True)


def test_each_is_a_write_of_its_own_to_undo(board):
    board.create(history="all")
    board.submit_each({"player": player, "score": 1} for player in "abc")
    assert [each.player for each in board.last_write()] == ["c"]


def test_a_bounded_history_is_trimmed(board, raw):
    board.create(history=10)
    board.submit_each([{"player": "a", "score": 1}] * 512)
    assert raw.xlen("ranktop:{scores}:log") == 10


def test_a_profile_of_another_type_refuses_only_its_own_score(board, raw):
    raw.set("ranktop:profile:b", "text")
    outcomes = board.submit_each({"player": player, "score": 1, "profile": {"username": player}} for player in "abc")
    assert [isinstance(each, Result) for each in outcomes] == [True, False, True]
    assert [(each.player, each.profile["username"]) for each in board.page(profiles=True)] == [("c", "c"), ("a", "a")]


@pytest.mark.parametrize(
    "bad",
    [
        ("b", 1),
        {"player": "b"},
        {"player": "b", "score": 1, "colour": 1},
        {"player": "", "score": 1},
        {"player": "b", "score": 1, "at": "junk"},
    ],
)
def test_an_unusable_argument_refuses_them_all(board, bad):
    with pytest.raises(InvalidInputError, match="score 2: "):
        board.submit_each([{"player": "a", "score": 1}, bad])
    assert (board.size(), board.submit_each([])) == (0, [])


def test_lost_replies_count_once_and_nothing_follows_a_doubt(connect, proxy, raw):
    board, scores = connect(proxy.url, retry_for=0.3).board("scores"), [{"player": "a", "score": 1}] * 200
    proxy.lose(2)
    assert [each.score for each in board.submit_each(scores)] == list(range(1, 201))
    proxy.lose(1000)
    outcomes = board.submit_each(scores)
    assert all(isinstance(each, UnavailableError) for each in outcomes)
    assert [each.uncertain for each in outcomes] == [True] * 128 + [False] * 72
    assert raw.zscore("scores", "a") == 328


def test_first_data_keeps_its_place_when_the_known_rules_are_out_of_date(board, blocking):
    for _ in range(2):
        board.submit("z", 1, data={"n": 0})
    blocking.board("scores").delete()
    first = {"player": "a", "score": 1, "mode": "set"}
    outcomes = board.submit_each([first | {"data": {"n": 1}}, first | {"score": 2}])
    assert ([each.previous_score for each in outcomes], board.get_top()) == ([None, 1], [("a", 2)])


def test_a_profile_that_the_user_may_not_write_refuses_only_its_own_score(connect, raw, url):
    board = connect(add_user(raw, url, "writer", "resetkeys", "~scores", "~*{scores}*")).board("scores")
    scores = [{"player": each, "score": 1, "profile": {"username": "Bo"} if each == "b" else None} for each in "abc"]
    assert [type(each) for each in board.submit_each(scores)] == [Result, NotPermittedError, Result]
