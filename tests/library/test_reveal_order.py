"""`reveal` scans those who wait once, and goes by that order for as long as nobody else changes the board."""

import random

import pytest

from leaderboard import Server
from leaderboard.operations.managing import freezing
from tests.support.clients import calls, commands_run


@pytest.fixture(autouse=True)
def remembering_even_a_few(monkeypatch):
    monkeypatch.setattr(freezing, "_FEWEST_WORTH_REMEMBERING", 2)


def frozen(server, name, size, newcomers=0, **rules):
    board, dice = server.board(name), random.Random(0)
    board.create(**rules)
    board.submit_many((f"p{n}", n) for n in range(size))
    board.freeze()
    board.submit_many((f"p{n}", dice.randrange(1, size)) for n in range(size + newcomers))
    return board


@pytest.mark.parametrize("rules", [{}, {"ties": "first", "history": "all"}])
def test_only_the_first_reveal_depends_on_how_many_wait(blocking, raw, rules):
    costs = {}
    for size in (30, 3000):
        board = frozen(blocking, f"board {size}", size, **rules)
        assert board.reveal().player == "p0"
        scans = calls(raw, "hscan")
        costs[size] = max(commands_run(raw, board.reveal) for _ in range(20))
        assert calls(raw, "hscan") == scans
        assert list(board.waiting()) == [f"p{n}" for n in range(21, size)]
    assert costs[3000] <= costs[30] + 5 < 80


RIVALS = {
    "scores for a newcomer": lambda board, waiting, n: board.submit(f"new {n}", 1),
    "scores for one who is revealed": lambda board, waiting, n: board.submit(
        next(entry.player for entry in reversed(board.standings()) if entry.player not in waiting), 1
    ),
    "bans the next": lambda board, waiting, n: board.ban(waiting[0]),
    "bans a later one": lambda board, waiting, n: board.ban(waiting[2]),
    "unbans": lambda board, waiting, n: [board.unban(player) for player in board.bans()],
    "reveals": lambda board, waiting, n: board.reveal(),
    "removes the next": lambda board, waiting, n: board.remove(waiting[0]),
    "undoes the next one's score": lambda board, waiting, n: board.void(board.history(waiting[0], 1, unfrozen=True)),
    "undoes a shown score": lambda board, waiting, n: board.void(board.history(waiting[-1], 1)),
}


@pytest.mark.parametrize("rival", RIVALS)
@pytest.mark.parametrize("newcomers", [0, 12], ids=["on the board", "newcomers"])
def test_the_order_stays_right_when_another_client(blocking, url, newcomers, rival):
    board, revealed = frozen(blocking, "scores", 20, newcomers, history="all"), []
    with Server(url) as server:
        other = server.board("scores")
        other.ban(next(iter(other.waiting())))
        while waiting := list(other.waiting()):
            revealed.append(board.reveal().player)
            assert revealed[-1] == waiting[0]
            if len(revealed) in (2, 5, 8):
                RIVALS[rival](other, waiting[1:], len(revealed))
    assert len(revealed) > 8
    assert not board.info().frozen


def test_players_whom_a_backdated_freeze_took_off_come_in_the_order_of_waiting(board):
    board.create(history="all")
    board.submit_many({"ana": 1, "bo": 2, "cy": 3, "di": 4})
    board.freeze("1m ago")
    waiting = list(board.waiting())
    assert [board.reveal().player for _ in range(4)] == waiting == ["ana", "bo", "cy", "di"]
