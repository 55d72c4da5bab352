"""Every way of adding up the same scores gives the same bits."""

import random
from datetime import UTC, datetime, timedelta

import pytest

from leaderboard import Row, scoring

TWO_THIRDS = 2 / 3
NOON = datetime.now(UTC).replace(hour=12, minute=0, second=0, microsecond=0) - timedelta(days=1)
KINDS = {
    "plain": {},
    "history": {"history": "all"},
    "values": {"show": ["x"]},
    "rounds": {"rounds": "all"},
    "best rounds": {"rounds": 2},
}


def untidy(draw):
    return draw.choice([TWO_THIRDS, 0.1, 100, -100, draw.random(), draw.uniform(-1, 1) * 10 ** draw.randint(-6, 9)])


def some_row(draw, rules):
    values = {"x": untidy(draw)} if "show" in rules else None
    return Row(draw.choice("abcd"), untidy(draw), values, draw.choice("123") if "rounds" in rules else None)


def bits(entries):
    return {each.player: [float(n).hex() for n in (each.score, *each.values.values())] for each in entries}


def created(server, name, rules):
    board = server.board(name)
    board.delete()
    board.create(**rules)
    return board


def merged(server, rows, rules):
    """A source for each row or, for a series, for each round."""
    sources = {}
    for number, row in enumerate(rows):
        sources.setdefault(row.round or f"row {number}", []).append(row._replace(round=None))
    for name, some in sources.items():
        created(server, name, {"show": rules.get("show", [])}).submit_many(some)
    board = created(server, "merged", rules)
    board.merge(list(sources))
    return board


def by_every_call(server, rows, earlier, rules):
    """`earlier` is what the boards hold before `revise` and `sync`."""
    boards = {name: created(server, name, rules) for name in ("submit", "submit_many", "revise", "sync")}
    for row in rows:
        boards["submit"].submit(row.player, row.score, values=row.values, round=row.round)
    boards["submit_many"].submit_many(rows)
    for name in ("revise", "sync"):
        boards[name].submit_many(earlier)
    boards["revise"].revise(earlier, rows)
    boards["sync"].sync(rows, players=list("abcd"), round_order=list("123") if "rounds" in rules else None)
    boards["merge"] = merged(server, rows, rules)
    found = {name: bits(board.standings()) for name, board in boards.items()}
    return found | {"scoring": bits(scoring.standings(rows, boards["submit"].rules()))}


@pytest.mark.parametrize(("count", "total"), [(2, 1.333333333333333), (3, 2.0)])
def test_two_thirds_add_up_alike(blocking, count, total):
    found = by_every_call(blocking, [Row("a", TWO_THIRDS)] * count, [Row("a", 100)], {})
    assert found == {name: {"a": [total.hex()]} for name in found}


@pytest.mark.parametrize("kind", KINDS)
def test_untidy_scores_add_up_alike(blocking, kind):
    rules, draw = KINDS[kind], random.Random(kind)
    for turn in range(12):
        rows = [some_row(draw, rules) for _ in range(12)]
        # On even turns the revision only inserts rows.
        earlier = [row for row in rows if draw.random() < 0.6] + [some_row(draw, rules) for _ in range(turn % 2 * 3)]
        found = by_every_call(blocking, rows, earlier, rules)
        assert found == dict.fromkeys(found, found["submit"]), (earlier, rows)


@pytest.mark.parametrize("dated", [False, True])
def test_sync_finds_nothing_to_correct_in_untidy_sums(blocking, dated):
    board, draw = created(blocking, "b", {"every": "day", "history": "all"}), random.Random(1)
    rows = [some_row(draw, {})._replace(at=NOON + timedelta(seconds=n) if dated else None) for n in range(40)]
    board.submit_many(rows)
    assert board.sync(rows).changed == set()
    board.sync(rows[:4], players=list("abcd"))
    season = board.season(str(NOON.date())) if dated else board
    assert bits(season.standings()) == bits(scoring.standings([row[:2] for row in rows[:4]], board.rules()))


def test_a_weight_gives_the_same_product_in_a_merge_and_a_hall(blocking):
    game, draw = blocking.game("game"), random.Random(1)
    game.create(leagues=["only", "empty"], weights=[TWO_THIRDS, 1])
    scores = {f"p{n}": untidy(draw) for n in range(200)}
    game.submit_many(scores)
    blocking.board("source").submit_many(scores)
    blocking.board("merged").merge(["source"], weights=[TWO_THIRDS])
    assert bits(blocking.board("merged").standings()) == bits(game.hall.standings())


def test_a_correction_is_one_difference_where_that_is_exact_and_keeps_what_others_added(board):
    board.create(history="all")
    board.submit_many([("a", 100), ("b", 100), ("b", 5)])
    board.revise([("a", 100), ("b", 100)], [("a", 0.1), ("b", TWO_THIRDS)])
    written = sorted((each.player, each.amount) for each in board.last_write())
    assert written == [("a", -99.9), ("b", -100), ("b", TWO_THIRDS)]
    assert board.get_top() == [("b", scoring.add(5, TWO_THIRDS)), ("a", 0.1)]
