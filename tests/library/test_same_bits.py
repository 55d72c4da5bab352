"""Lua's running totals and `leaderboard.scoring` give the same bits, and refuse the same sums, for any floats."""

import math
import random

import pytest

from leaderboard import Row, Rules, ScoreTooLargeError, scoring
from leaderboard.model.records import Record
from leaderboard.scoring.hall import hall_record

LIMIT = 2.0**53
MODES = ["add", "add", "add", "set", "best"]
seeds = pytest.mark.parametrize("seed", [0, *(pytest.param(seed, marks=pytest.mark.long) for seed in range(1, 10))])


def near(dice, number):
    """Within a few floats of it, or a few units of its 15th digit."""
    return number + dice.randint(-4, 4) * dice.choice([math.ulp(number), number * 1e-15])


def any_float(dice, largest=LIMIT):
    power = 10.0 ** dice.randint(-8, 15)
    makers = [
        lambda: dice.random() * 10.0 ** dice.randint(-320, -70),
        lambda: dice.random() * 10.0 ** dice.randint(-70, -8),
        lambda: dice.random() * power,
        lambda: near(dice, power),
        lambda: near(dice, dice.choice([1e-80, 2.0**51, 2.0**52, LIMIT])),
        lambda: dice.randint(1, 9) / 3 * dice.choice([1, power]),
        lambda: round(dice.uniform(0, 1000), dice.randint(0, 3)),
        lambda: dice.randrange(10**15) / dice.choice([2, 4, 8, 1024]),
        lambda: dice.choice([0.0, 1.0, 0.1, 0.5]),
    ]
    while (number := dice.choice(makers)()) > largest:
        pass
    return dice.choice([1, 1, -1]) * number


def next_float(dice, total, largest=LIMIT):
    """Often one that cancels most of the total, or takes it next to a power of ten."""
    target = dice.choice([0, near(dice, 10.0 ** dice.randint(-3, 14)), any_float(dice, largest)])
    related = near(dice, target - total)
    return related if dice.random() < 0.3 and abs(related) <= largest else any_float(dice, largest)


def bits(found):
    """A sorted set may or may not keep the sign of a zero."""
    return [(number + 0.0).hex() for number in (found.score, *found.values.values())]


def bits_by_player(entries):
    return {entry.player: bits(entry) for entry in entries}


@seeds
@pytest.mark.parametrize("order", ["desc", "asc"])
@pytest.mark.parametrize("rules", [{}, {"history": "all"}, {"ties": "first"}], ids=["plain", "history", "indexed"])
def test_single_scores(blocking, rules, order, seed):
    board, dice = blocking.board("scores", rules={**rules, "order": order}), random.Random(repr((rules, order, seed)))
    totals, refusals = {}, 0
    for _ in range(1200):
        player, mode = dice.randrange(20), dice.choice(MODES)
        old = totals.get(player)
        amount = next_float(dice, old or 0.0)
        try:
            if mode == "add":
                totals[player] = scoring.add(old or 0.0, amount)
            else:
                both = [Row(player, each) for each in (old, amount) if each is not None]
                totals[player] = scoring.standings(both, Rules(mode=mode, order=order))[0].score
        except ScoreTooLargeError:
            refusals += 1
            with pytest.raises(ScoreTooLargeError):
                board.submit(player, amount, mode=mode)
        else:
            assert board.submit(player, amount, mode=mode).score == totals[player], (old, mode, amount)
    assert refusals
    assert {int(entry.player): entry.score for entry in board.standings()} == totals


@seeds
@pytest.mark.parametrize(("mode", "order"), [("add", "desc"), ("set", "desc"), ("best", "desc"), ("best", "asc")])
@pytest.mark.parametrize(
    "rules",
    [{}, {"history": "all"}, {"ties": "first"}, {"tiebreak": ["x:asc"], "show": ["y"]}],
    ids=["plain", "history", "indexed", "values"],
)
def test_batches(blocking, rules, mode, order, seed):
    """The numbers are so small that no step could overflow, which a plain board's fastest way needs."""
    board, dice = blocking.board("scores"), random.Random(repr((rules, mode, order, seed)))
    board.create(**rules, mode=mode, order=order)
    rows = []
    for player in range(1500 if mode == "add" else 100):
        first = any_float(dice, 1e12)
        for score in (first, next_float(dice, first, 1e12), dice.choice([first, any_float(dice, 1e12)])):
            values = {name: any_float(dice, 1e15) for name in "xy" if "show" in rules and dice.random() < 0.8}
            rows.append(Row(player, score, values))
    board.submit_many(rows)
    found, expected = bits_by_player(board.standings()), bits_by_player(scoring.standings(rows, board.rules()))
    assert [[row.score for row in rows if str(row.player) == p] for p in expected if found[p] != expected[p]] == []


@pytest.mark.parametrize(
    ("old", "amount"),
    [(1e-9, 293407001.45733654), (0.9999999999999996, 1.333333333333333e-07)],
    ids=["the old score vanishes in the sum", "the old score is next to a power of ten"],
)
def test_a_batch_rounds_a_sum_by_the_true_old_score(blocking, old, amount):
    board = blocking.board("scores")
    board.submit_many([("ana", old), ("ana", amount)])
    assert board.get_score("ana") == scoring.add(old, amount)


@seeds
def test_short_batches_of_large_numbers(blocking, seed):
    board, dice = blocking.board("scores"), random.Random(seed)
    for _ in range(500):
        first = any_float(dice, 2.0**50)
        amounts = [first, next_float(dice, first, 2.0**50), any_float(dice, 2.0**52)]
        board.submit_many(("ana", amount) for amount in amounts)
        assert board.get_score("ana") == scoring.total(amounts), amounts
        board.remove("ana")


@seeds
@pytest.mark.parametrize("mode", ["add", "set", "best"])
def test_single_scores_with_values(blocking, mode, seed):
    board, dice = blocking.board("scores"), random.Random(repr((mode, seed)))
    board.create(mode=mode, tiebreak=["x:asc"], show=["y"])
    rules = board.rules()
    for player in range(120):
        rows, first = [], any_float(dice)
        for score in (first, next_float(dice, first), first, any_float(dice)):
            row = Row(player, score, {name: any_float(dice) for name in "xy" if dice.random() < 0.8})
            try:
                (expected,) = scoring.standings([*rows, row], rules)
            except ScoreTooLargeError:
                with pytest.raises(ScoreTooLargeError):
                    board.submit(player, score, values=row.values)
            else:
                rows.append(row)
                assert bits(board.submit(player, score, values=row.values)) == bits(expected), rows


def test_a_hall_adds_a_score_that_vanished_in_the_sum_before(blocking):
    game = blocking.game("game")
    game.create(leagues=["a", "b"], mode="set", hall="sum")
    for league, score in (("a", 1e-20), ("b", 0.5), ("b", 2 / 3)):
        game.submit("ana", score, league=league)
    assert game.hall.get_score("ana") == scoring.add(1e-20, 2 / 3)


@seeds
@pytest.mark.parametrize("hall", ["sum", "best"])
def test_the_weights_of_a_hall(blocking, hall, seed):
    dice, leagues = random.Random(repr((hall, seed))), ["a", "b", "c"]
    for number in range(6):
        game, records = blocking.game(f"game {number}"), {player: {} for player in range(40)}
        weights = [dice.choice([1, 2 / 3, 0.1, 1.5, near(dice, 10.0), dice.uniform(0.001, 20)]) for _ in leagues]
        game.create(leagues=leagues, weights=weights, hall=hall, mode="set")
        rules = game.rules()
        for _ in range(120):
            player, league, score = dice.randrange(40), dice.randrange(3), any_float(dice, 1e14)
            game.submit(player, score, league=leagues[league])
            records[player][league + 1] = Record(score)
            assert game.hall.get_score(player) == hall_record(records[player], rules).score, (weights, records[player])
