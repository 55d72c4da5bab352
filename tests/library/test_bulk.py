"""The faster ways for large boards give what the others do."""

import random
from collections import Counter

import pytest

from leaderboard import ServerRefusedError
from leaderboard.operations.copying import raw_keys
from leaderboard.operations.reading import in_order
from leaderboard.transport.blocking import run


def rows_of(board):
    return [row for each in board.rankings() for row in zip(each.ranks, each.players, each.scores, strict=True)]


@pytest.fixture(autouse=True)
def short_steps(monkeypatch):
    monkeypatch.setattr(in_order, "SCORES_IN_A_STEP", 3)


@pytest.mark.parametrize("rules", [{}, {"order": "asc"}, {"ties": "dense"}, {"every": "day", "leagues": ["a", "b"]}])
def test_rankings_are_the_standings(board, rules):
    board.create(**rules)
    assert rows_of(board) == []
    board.submit_many((f"p{n}", n // 4) for n in range(14))
    assert rows_of(board) == [(e.rank, e.player, e.score) for e in board.standings()]


WRITES = {
    "a climb": lambda raw, _: raw.zadd("scores", {"p0": 99}),
    "a swap": lambda raw, _: raw.zadd("scores", {"p0": 99, "p9": -1}),
    "one for another": lambda raw, _: (raw.zrem("scores", "p9"), raw.zadd("scores", {"new": -1})),
    "a removal": lambda raw, _: raw.zrem("scores", "p9"),
    "three that hide each other": lambda _, board: (board.remove("p9"), board.submit_many([("p0", 99), ("new", -1)])),
}


@pytest.mark.parametrize("write", WRITES)
def test_each_player_comes_once_under_writes(blocking, raw, monkeypatch, write):
    board, steps = blocking.board("scores"), Counter()
    board.submit_many((f"p{n}", n) for n in range(10))
    read = in_order._read

    async def after_page():
        steps["done"] += 1
        if steps["done"] == 1:
            WRITES[write](raw, board)

    monkeypatch.setattr(in_order, "_read", lambda board, take: read(board, take, after_page))
    assert rows_of(board) == [(e.rank, e.player, e.score) for e in board.standings()]


@pytest.mark.parametrize("rules", [{}, {"history": "all"}, {"every": "day", "keep": 1}])
def test_any_write_shows_in_the_last_writes(blocking, rules):
    board, seen = blocking.board("b"), []
    board.create(**rules)
    for write in (
        board.size,
        lambda: board.update_score("a", 1),
        lambda: board.update_score("a", 1),
        lambda: board.ban("a"),
    ):
        write()
        seen.append(run(raw_keys.last_writes(board._board, run(board._board.locate()))))
    assert all(seen.count(each) == 1 for each in seen)


@pytest.mark.parametrize("rules", [{}, {"every": "1h", "keep": 1}])
def test_a_long_log_is_summed_before_it_replaces(board, rules):
    board.create(**rules)
    draw, done = random.Random(1), []
    rows, totals = [(f"p{draw.randrange(4000)}", draw.randint(-5, 50)) for _ in range(12_000)], Counter()
    for player, points in rows:
        totals[player] += points
    board.ban("p1")
    batch = board.replace(rows, progress=done.append)
    assert (batch.skipped, done[-1]) == (sum(player == "p1" for player, _ in rows), len(rows))
    assert {e.player: e.score for e in board.standings()} == {p: total for p, total in totals.items() if p != "p1"}


def test_a_large_replacement_notices_an_eviction(blocking, raw):
    board, rows = blocking.board("b"), [(f"p{n}", n) for n in range(12_000)]
    board.submit("kept", 1)

    def evict(done):
        if 4000 < done < 6000:
            (key,) = raw.keys("*staging*")
            assert raw.ttl(key) > 0
            raw.delete(key)

    with pytest.raises(ServerRefusedError, match="lost part"):
        board.replace(rows, progress=evict)
    assert (board.get_top(), raw.keys("*staging*")) == ([("kept", 1)], [])
