"""Another program takes a player from rank 50 to rank 2 on a board whose tie rule needs an index."""

import pytest


@pytest.fixture(params=["first", "dense"])
def board(request, blocking):
    board = blocking.board("scores")
    board.create(ties=request.param)
    board.submit_many((f"p{n}", 1000 - 10 * n) for n in range(1, 101))
    board.set_profile("p77", {"username": "Zoë"})
    return board


async def test_the_sets_own_order_shows_under_a_notice(watch, board, raw):
    async with watch("scores") as viewer:
        await viewer.sees("2 p2 980")
        assert "repair" not in viewer.text()
        raw.zadd("scores", {"p50": 985})
        await viewer.sees("ranktop repair scores", "p50 985", "p2 980", "● live")
        raw.zadd("scores", {"p1": 5000})
        await viewer.sees("ranktop repair scores", "1 p1 5,000")
        await viewer.press("/", *"zo", "enter")
        await viewer.sees("Around Zoë · #77")
        await viewer.press(":", *"40", "enter")
        await viewer.sees("› 40 p39")
        await viewer.press("f")
        await viewer.sees("ranktop repair scores", "p50", "back to the table")
        board.repair()
        await viewer.until(lambda: "repair" not in viewer.text())
        await viewer.sees("p50")


async def test_the_notice_fits_the_smallest_terminal(watch, board, raw):
    raw.zadd("scores", {"p50": 995})
    async with watch("scores", size=(40, 12)) as viewer:
        await viewer.sees("ranktop repair scores", "1 p50 995")


def test_outside_a_terminal_the_error_names_the_cure(ranktop, board, raw):
    raw.zadd("scores", {"p50": 985})
    done = ranktop("watch", "scores", status=1)
    assert "ranktop repair scores" in done.stderr
    assert not done.stdout
