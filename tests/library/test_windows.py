import pytest

from leaderboard import ConflictError, InvalidInputError
from tests.support.servers import turn_season


@pytest.fixture
def board(server):
    return server.board("scores", rules={"every": "1h", "span": 3})


@pytest.mark.parametrize(("mode", "expected"), [("add", [9, 13, 13, 4, None]), ("best", [9, 9, 9, 4, None])])
def test_each_turn_is_right_with_no_writer(board, raw, mode, expected):
    board.create(mode=mode)
    found = []
    for score in (9, 4, None, None, None):
        if score:
            board.submit("ana", score)
        found.append(board.get_score("ana"))
        turn_season(raw, "scores")
    assert found == expected


def test_windows_that_are_to_come_are_not_listed_and_have_no_events(board):
    with board.events() as events:
        board.submit("ana", 1)
        board.submit_many([("bo", 1)])
        board.submit("cy", 1)
        heard = [events.get(10) for _ in range(4)][1:]
    assert [(event.type, event.season) for event in heard] == [("score", "1"), ("batch", "1"), ("score", "1")]
    assert [season.label for season in board.seasons()] == ["1"]


@pytest.mark.parametrize("act", ["ban", "remove", "reset"])
def test_nobody_is_back_at_the_next_turn(board, raw, act):
    board.create(history="all")
    board.submit("eve", 99)
    turn_season(raw, "scores")
    board.reset() if act == "reset" else getattr(board, act)("eve")
    board.submit("ana", 1)
    turn_season(raw, "scores")
    assert board.get_top() == [("ana", 1)]
    assert board.standings(at="now") == board.standings()


def test_a_sum_that_is_too_large_in_one_window_changes_none(board, raw):
    board.submit("ana", -(2**53))
    turn_season(raw, "scores")
    board.submit("ana", 2**53)
    with pytest.raises(InvalidInputError, match="2\\^53"):
        board.submit("ana", 1)
    assert board.get_score("ana") == 0


def test_a_log_lasts_while_a_kept_window_covers_it(board, raw):
    board.create(history="all", keep=0)
    typo = board.submit("ana", 50)
    for _ in range(2):
        turn_season(raw, "scores")
        board.submit("ana", 1)
    board.void(board.history()[:2])
    assert [each.id for each in board.last_write()] == [typo.submission]
    board.freeze(at=board.history()[-1].at)
    assert (board.history(), board.get_top(), board.unfreeze()) == ([], [], 1)
    board.submit_many([("ana", 1)] * 2)
    board.void(typo.submission)
    assert (board.get_top(), board.season(-1).get_top()) == ([("ana", 2)], [])
    assert raw.ttl("{scores}:4") == -1
    board.delete()
    assert raw.keys() == ["ranktop:{scores}:deleted"]


def test_a_cap_holds_in_each_window(board, raw):
    board.create(cap=1, mode="best")
    board.submit("ana", 9)
    turn_season(raw, "scores")
    board.submit_many([("bo", 5), ("cy", 4)])
    assert [board.season(label).get_top() for label in (2, 4)] == [[("ana", 9)], [("bo", 5)]]


def test_a_player_who_drops_off_only_a_later_window_has_a_rank(board, raw):
    board.create(cap=1, mode="best")
    board.submit("ana", 9)
    turn_season(raw, "scores")
    board.submit("bo", 5)
    assert (board.submit("ana", 1).rank, board.get_top()) == (1, [("ana", 9)])


@pytest.mark.parametrize("rules", [{"span": 61}, {"span": 0}, {"every": None}, {"leagues": ["a", "b"]}])
def test_rules_that_cannot_go_with_it(board, rules):
    with pytest.raises(InvalidInputError, match="span"):
        board.create(**rules)


def test_what_would_reach_one_window_alone_is_refused(board, raw, blocking):
    board.submit("ana", 1)
    turn_season(raw, "scores")
    last = board.season(-1)
    for call in (
        lambda: board.replace([("bo", 1)]),
        lambda: blocking.board("scores").set_expiry(9),
        last.reset,
        lambda: last.remove("ana"),
    ):
        with pytest.raises(ConflictError, match="overlap"):
            call()
    with pytest.raises(ConflictError, match="span cannot change"):
        board.create(span=2)
