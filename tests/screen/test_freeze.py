"""A freeze and an end, on the table and on the projector."""

import pytest


@pytest.mark.parametrize("projector", [False, True])
async def test_a_reveal_moves_the_player_up(watch, blocking, projector):
    board = blocking.board("finals")
    board.submit_many([("Owls", 7), ("Larks", 5)])
    async with watch("finals", projector=projector, size=(60, 20)) as viewer:
        await viewer.sees("Owls")
        board.freeze()
        board.submit_many([("Larks", 400), ("Larks", 372), ("Wrens", 1)])
        await viewer.sees("rozen, 2 waiting", "Larks ?2 5")
        assert "777" not in viewer.text()
        board.reveal()
        await viewer.sees("rozen, 1 waiting", "Wrens")
        board.reveal()
        await viewer.sees("1 ▲1 Larks 777")
        assert "waiting" not in viewer.text().partition("Larks")[0]


async def test_an_empty_frozen_board_says_who_is_waiting(watch, blocking):
    board = blocking.board("finals")
    board.freeze()
    board.submit("Owls", 7)
    async with watch("finals") as viewer:
        await viewer.sees("Frozen", "Players with scores waiting: 1")


async def test_the_end_counts_down_and_then_is_final(watch, blocking):
    board = blocking.board("quiz", rules={"ends": "2h", "history": "all", "every": "3h", "span": 2})
    board.submit("Owls", 7)
    async with watch("quiz") as viewer:
        await viewer.sees("Ends in", "last 2 periods")
        board.create(ends="100ms")
        await viewer.sees("last 2 periods, final", "Time is up", "Final", "Owls 7")
        board.void(board.last_write())
        await viewer.sees("Owls had a score undone")
