"""The interface that tutorials teach."""

import subprocess
import sys

import pytest

from leaderboard import InvalidInputError, Leaderboard, UnavailableError
from tests.support.servers import free_port


def test_scores_are_a_plain_sorted_set(board, raw):
    board.add_player("ana", 10)
    board.add_player("bo", 99)
    board.add_player("bo", 20)
    new = board.update_score("ana", 15)
    assert (new, type(new)) == (25, float)
    assert board.get_top() == raw.zrevrange("scores", 0, -1, withscores=True) == [("ana", 25), ("bo", 20)]
    assert (board.get_rank("ana"), board.get_rank("bo"), board.get_score("bo"), board.size()) == (0, 1, 20, 2)


def test_an_absent_player(board):
    board.add_player("ana", 0)
    assert (board.get_rank("ghost"), board.get_score("ghost"), board.get_around_me("ghost")) == (None, None, [])
    assert board.get_score("ana") == 0
    assert board.get_top(0) == []


@pytest.mark.parametrize(("player", "window"), [(9, [9, 8, 7]), (5, [7, 6, 5, 4, 3]), (1, [3, 2, 1, 0])])
def test_around_me_stops_at_the_ends(board, player, window):
    for n in range(10):
        board.add_player(n, n)
    assert board.get_around_me(player) == [(str(n), n) for n in window]


def test_ttl_and_reset(board):
    assert board.get_ttl() == -2
    board.add_player("ana", 1)
    assert board.get_ttl() == -1
    board.set_expiry(600)
    assert 500 < board.get_ttl() <= 600
    board.reset()
    assert (board.size(), board.get_ttl()) == (0, -2)
    board.add_player("ana", 1)
    assert board.get_ttl() == -1


def test_the_board_expires(clock, board):
    board.add_player("ana", 1)
    board.set_expiry(60)
    clock.advance(seconds=61)
    assert board.size() == 0
    board.add_player("bo", 1)
    assert board.get_ttl() == -1


def test_each_write_publishes(board):
    with board.events() as events:
        board.add_player("ana", 5)
        board.update_score("ana", 2)
        board.set_expiry(60)
        board.reset()
        heard = [events.get(10) for _ in range(4)]
    assert [(event.type, event.score) for event in heard] == [
        ("score", 5),
        ("score", 7),
        ("expiry", None),
        ("reset", None),
    ]


def test_the_address_comes_from_arguments_then_the_environment(shared_server, url, monkeypatch):
    with Leaderboard("scores", "127.0.0.1", shared_server.port) as board:
        board.add_player("ana", 1)
    monkeypatch.setenv("REDIS_URL", url)
    with Leaderboard("scores") as board:
        assert board.size() == 1
    with pytest.raises(InvalidInputError, match="not both"):
        Leaderboard("scores", "127.0.0.1", url=url)


def test_a_missing_server_is_reported_without_its_password(connect):
    board = connect(f"redis://:hunter2@127.0.0.1:{free_port()}").board("scores")
    with pytest.raises(UnavailableError, match=r"no answer from 127\.0\.0\.1") as caught:
        board.update_score("ana", 1)
    assert "hunter2" not in str(caught.value)
    assert not caught.value.uncertain


def test_the_library_loads_neither_textual_nor_faker():
    code = "import leaderboard, sys; print({'textual', 'faker'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
