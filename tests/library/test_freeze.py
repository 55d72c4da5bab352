import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from datetime import UTC, datetime, timedelta

import pytest

from leaderboard import BannedError, ConflictError, MatchRow, Row, ScoreTooLargeError
from leaderboard.operations.history import many_replays
from tests.support.servers import turn_season, until

SECRET = 7777


@pytest.fixture
def board(server):
    board = server.board("scores")
    board.submit_many([("ana", 30), ("bo", 20), ("cy", 10)])
    return board


@pytest.mark.parametrize("rules", [{}, {"history": "all", "ties": "first", "show": ["wins"]}])
def test_nothing_gives_a_held_score_away(board, raw, rules):
    board.create(**rules)
    board.freeze()
    before, values = board.page(), {"wins": SECRET} if rules else None
    with board.events() as events:
        results = [board.submit(player, SECRET, values=values, id="x") for player in ("cy", "cy", "new")]
        board.submit_many([("bo", SECRET), ("cy", SECRET)])
        heard = [events.get(10) for _ in range(3)]
    assert [(each.score, each.rank, each.held) for each in results] == [(10, 3, True)] * 2 + [(None, None, True)]
    assert [(each.type, each.player, each.count) for each in heard] == [
        ("held", "cy", 1),
        ("held", "new", 1),
        ("held", None, None),
    ]
    assert (board.update_score("cy", SECRET), board.update_score("newer", SECRET)) == (10, 0)
    seen = [results, heard, board.snapshot(player="cy"), board.standings(), board.friends(["cy", "new"])]
    seen += (
        [board.history(), board.standings(at="now"), board.scores_over_time(["cy"]), board.last_write()]
        if rules
        else []
    )
    assert f"{SECRET}.0" not in repr(seen)
    assert (board.page(), raw.zscore("scores", "cy"), board.rank_for(31)) == (before, 10, 1)
    snapshot = board.snapshot()
    assert (snapshot.frozen, snapshot.waiting, snapshot.players_waiting) == (True, {"bo": 1, "cy": 3}, 4)
    assert board.standings(unfrozen=True)[0].score == 10 + 3 * SECRET


def test_the_lowest_placed_goes_first_and_the_last_ends_it(board, raw):
    board.freeze()
    board.submit_many([("ana", 1), ("cy", 100), ("bo", 0), ("new", 25)])
    assert list(board.waiting()) == ["new", "cy", "bo", "ana"]
    revealed = [board.reveal() for _ in range(4)]
    assert [(entry.player, entry.rank) for entry in revealed] == [("new", 2), ("cy", 1), ("bo", 4), ("ana", 2)]
    assert (board.snapshot().frozen, board.reveal(), board.submit("bo", 1).score) == (False, None, 21)
    assert raw.get("ranktop:{scores}:rules") == '{"format":1}'
    assert not raw.keys("*held*") + raw.keys("*waiting*")


def test_first_ties_are_those_of_a_board_that_was_never_frozen(board):
    board.create(ties="first")
    board.freeze()
    for player, points in [("ana", 20), ("cy", 40), ("ana", 5), ("bo", 30), ("ana", -5), ("cy", 0)]:
        board.submit(player, points)
    true = board.standings(unfrozen=True)
    assert board.unfreeze() == 3
    assert board.page() == true
    assert board.get_top() == [("cy", 50), ("bo", 50), ("ana", 50)]


def test_a_held_score_is_checked_at_once(board):
    board.ban("eve")
    board.freeze()
    board.submit("ana", 2**53 - 30)
    with pytest.raises(ScoreTooLargeError):
        board.submit("ana", 1)
    with pytest.raises(BannedError):
        board.submit("eve", 1)
    assert board.waiting() == {"ana": 1}


def test_it_begins_by_the_clock(clock, board):
    board.freeze(at="1h")
    assert (board.submit("cy", 1).held, board.reveal(), board.snapshot().frozen) == (False, None, False)
    board.freeze(at=timedelta(minutes=10))
    clock.advance(minutes=10, seconds=1)
    assert board.snapshot().frozen
    assert board.submit("cy", 1).held
    assert not board.submit("bo", 1, at="1m ago").held
    assert board.submit("cy", 1, at="1m ago").held
    with pytest.raises(ConflictError, match="holds scores already"):
        board.freeze(at="1h")


def test_with_history_it_takes_scores_off_the_board_again(server):
    board, noon = server.board("ctf", rules={"history": "all", "ties": "first"}), datetime(2026, 5, 1, 12, tzinfo=UTC)
    rows = [("ana", 5), ("bo", 7), ("cy", 9), ("ana", 4)]
    board.submit_many(Row(*row, at=noon + timedelta(hours=n)) for n, row in enumerate(rows))
    final = board.page()
    board.freeze(at=noon + timedelta(hours=2))
    assert (board.get_top(), board.waiting()) == ([("bo", 7), ("ana", 5)], {"cy": 1, "ana": 1})
    assert len(board.history()) == 2
    board.unfreeze()
    assert board.page() == final


def test_held_scores_keep_their_season(server, raw):
    board = server.board("weekly", rules={"every": "1h"})
    board.freeze()
    board.submit("ana", 5)
    turn_season(raw, "weekly")
    board.submit("bo", 7)
    assert [board.reveal().player for _ in range(2)] == ["bo", "ana"]
    assert (board.get_top(), board.season(-1).get_top(), board.snapshot().frozen) == ([("bo", 7)], [("ana", 5)], False)


def test_held_rounds_and_matches_keep_their_order(server):
    board = server.board("cup", rules={"rounds": "all", "mode": "set", "matches": (3, 1, 0)})
    board.submit_match("a", 1, "b", 0, round="1")
    board.freeze()
    home, away = board.submit_match("c", 0, "b", 0, round="2")
    assert (home.held, home.score, away.score, away.values["played"]) == (True, None, 0, 1)
    board.submit_many([MatchRow("c", 9, "a", 0, "3")])
    assert board.reveal().player == "c"
    assert board.snapshot().rounds == ("1", "2", "3")


def test_a_cap_under_best(server):
    board = server.board("top2", rules={"cap": 2, "mode": "best"})
    board.submit_many([("ana", 5), ("bo", 4)])
    board.freeze()
    board.submit_many([("cy", 9), ("di", 1), ("bo", 6)])
    assert board.waiting() == {"di": 1, "cy": 1, "bo": 1}
    true = [replace(entry, percentile=0) for entry in board.standings(unfrozen=True)]
    while board.reveal():
        pass
    assert [replace(entry, percentile=0) for entry in board.page()] == true
    assert board.get_top() == [("cy", 9), ("bo", 6)]


def test_what_cannot_be_frozen_or_done_meanwhile(board, server):
    for name, rules in {"game": {"leagues": ["a", "b"]}, "capped": {"cap": 2, "mode": "set"}}.items():
        with pytest.raises(ConflictError, match="frozen"):
            server.board(name, rules=rules).freeze()
    board.freeze()
    for call in (lambda: board.replace([("ana", 1)]), lambda: board.merge(["scores"], replace=True)):
        with pytest.raises(ConflictError, match="reveal it first"):
            call()
    assert board.create(display="time").frozen


def test_a_lost_reply_reveals_one_player(connect, proxy):
    board = connect(f"{proxy.url}?socket_timeout=0.3").board("scores")
    board.freeze()
    proxy.lose(2)
    board.submit_many([("ana", 1), ("bo", 2), ("cy", 3)])
    proxy.lose(2)
    assert board.reveal().player == "cy"
    assert (board.get_top(), board.waiting(), proxy.faults) == ([("cy", 3)], {"bo": 1, "ana": 1}, 4)


def test_beside_writers_and_a_second_revealer(blocking):
    board, stop = blocking.board("scores", rules={"ties": "first"}), threading.Event()

    def write(start):
        count = 0
        while not stop.wait(0.001):
            count += bool(board.submit(f"p{(start + count) % 10}", 1))
        return count

    with ThreadPoolExecutor(4) as pool:
        writers = [pool.submit(write, start) for start in (0, 5)]
        try:
            for _ in range(5):
                board.freeze()
                until(lambda: len(board.waiting()) > 3)
                assert any(list(pool.map(lambda _: board.reveal(), range(6))))
                board.unfreeze()
        finally:
            stop.set()
    assert sum(score for _, score in board.get_top()) == sum(writer.result() for writer in writers)


def test_a_backdated_score_does_not_tell_of_those_that_left_the_board(server):
    board = server.board("late", rules={"history": "all"})
    board.submit("ana", SECRET, at="10m ago")
    board.submit("ana", 5, at="2h ago")
    board.freeze(at="1h ago")
    assert [(each.amount, each.score) for each in board.history()] == [(5, None)]
    (taken,) = board.void(board.history(unfrozen=True)[1])
    assert (taken.held, taken.amount, taken.score) == (True, None, None)


def test_a_freeze_from_the_past_is_finished_by_a_repeat_or_refused(blocking, monkeypatch):
    board, start = blocking.board("scores"), datetime.now(UTC)
    board.submit("ana", 1)
    board.create(history="all")
    with pytest.raises(ConflictError, match="cannot be frozen before"):
        board.freeze(at=start)
    start = datetime.now(UTC)
    board.submit("ana", SECRET)
    until(lambda: datetime.now(UTC) > start + timedelta(milliseconds=2))
    with monkeypatch.context() as patched:
        patched.setattr(many_replays, "hold_since", None)
        with pytest.raises(TypeError):
            board.freeze(at=start)
    board.freeze(at=start)
    assert (board.get_score("ana"), board.waiting()) == (1, {"ana": 1})


def test_held_scores_outlive_the_rules_and_other_programs_writes(board, raw, connect, url):
    board.freeze()
    board.submit("ana", 5)
    raw.delete("ranktop:{scores}:rules")
    raw.zincrby("scores", 100, "ana")
    restarted = connect(url).board("scores", rules={"display": "time"})
    assert restarted.submit("ana", 1).held
    assert restarted.reveal().score == 136


def test_a_freeze_that_is_put_off_holds_nothing(board):
    board.create(history=100)
    board.freeze()
    board.void(board.submit("ana", 5))
    board.freeze(at="2h")
    assert board.submit("ana", 1).score == 31
    board.submit_many([("bo", 1)] * 5000)
    assert len(board.history()) == 100


def test_a_player_is_revealed_out_of_turn_and_the_freeze_stays(server):
    board = server.board("turns")
    board.submit_many([("ana", 5), ("bo", 1)])
    board.freeze()
    board.submit_many([("ana", 2), ("bo", 9)])
    assert (board.reveal("ana").score, board.reveal("ana"), board.reveal("cy")) == (7, None, None)
    assert (board.get_top(), board.waiting()) == ([("ana", 7), ("bo", 1)], {"bo": 1})
    assert (board.reveal("bo").rank, board.info().frozen) == (1, True)
