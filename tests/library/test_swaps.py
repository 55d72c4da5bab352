"""Scores that Python folds and a script swaps in: among rivals, after wrong guesses, and when replies are lost."""

import asyncio
import random
from collections import Counter

import pytest

from leaderboard import AsyncServer, Row, ScoreTooLargeError, Server, UnavailableError
from leaderboard.operations.lock import Lock
from leaderboard.operations.writing.swaps import Swaps
from tests.support.clients import calls
from tests.support.processes import run_together

RULES = {"rounds": "all", "history": "all"}
LOCK = "ranktop:{scores}:lock"


@pytest.fixture
def rival(url):
    """The board on a connection of its own, whose writes make every other connection's guess wrong."""
    with Server(url) as server:
        server.board("scores").create(**RULES)
        yield server.board("scores")


def amounts_in_history(board, player="ana"):
    return [each.amount for each in reversed(board.history(player, 10_000))]


def write_rounds(url, start, amounts):
    with Server(url) as server:
        board = server.board("scores")
        start.wait(60)
        for amount in amounts:
            board.submit("ana", amount, round=amount % 3)


@pytest.mark.parametrize("count", [60, pytest.param(1000, marks=pytest.mark.long)])
def test_eight_processes_write_one_players_rounds(rival, url, raw, count):
    everything = range(8 * count)
    assert run_together(write_rounds, url, [everything[n::8] for n in range(8)]) == [0] * 8
    entry, logged = rival.entry("ana"), amounts_in_history(rival)
    assert (entry.score, entry.rounds) == (sum(everything), {str(n): sum(everything[n::3]) for n in range(3)})
    assert sorted(logged, key=lambda amount: amount % 8) == sorted(everything, key=lambda amount: amount % 8)
    assert not raw.exists(LOCK)


def test_a_right_guess_takes_one_round_trip_and_any_other_two(blocking, rival, round_trips):
    board = blocking.board("scores")
    board.submit("warm", 1, round=1)

    def cost(player):
        return round_trips(lambda: board.submit(player, 1, round=1))

    assert [cost("ana"), cost("ana")] == [1, 1]
    rival.submit_many([Row("ana", 1, round=2), Row("bo", 1, round=2)])
    assert [cost("ana"), cost("ana"), cost("bo"), cost("bo")] == [2, 1, 2, 1]
    rival.remove("ana")
    assert [cost("ana"), cost("ana")] == [2, 1]
    assert board.get_top() == [("bo", 3), ("ana", 2), ("warm", 1)]


@pytest.mark.parametrize(("rounds", "expected"), [(None, 1), ("all", 2)])
def test_only_a_match_with_rounds_needs_the_old_records(blocking, url, round_trips, rounds, expected):
    board = blocking.board("league", rules={"matches": (3, 1, 0), "rounds": rounds, "history": "all"})
    board.submit_match("x", 0, "y", 0, round=rounds and 1)
    with Server(url) as other:
        other.board("league").submit_match("a", 1, "b", 0, round=rounds and 1)
    assert round_trips(lambda: board.submit_match("a", 1, "b", 1, round=rounds and 2)) == expected
    assert (board.get_score("a"), board.get_score("b")) == (4, 1)


@pytest.mark.parametrize("stale", [range(300), range(0, 300, 7), [299]], ids=["all", "some", "the last"])
def test_a_list_takes_at_most_twice_the_round_trips_that_it_did_without_swaps(
    blocking, second_release_server, rival, round_trips, stale
):
    board, scores = blocking.board("scores"), [{"player": n % 300, "score": 1, "round": 1} for n in range(600)]
    old = second_release_server.board("old", rules=RULES)
    for each in (old, board):
        each.submit_each(scores)
    without_swaps = round_trips(lambda: old.submit_each(scores))
    assert round_trips(lambda: board.submit_each(scores)) <= without_swaps
    rival.submit_many(Row(n, 1, round=2) for n in stale)
    assert round_trips(lambda: board.submit_each(scores)) <= 2 * without_swaps
    assert Counter(entry.score for entry in board.standings()) == Counter(6 + (n in stale) for n in range(300))


def test_wrong_guesses_double_the_round_trips_of_a_score_for_many_boards(blocking, url, round_trips):
    names = [f"board {n}" for n in range(10)]
    for name in names:
        blocking.board(name).create(**RULES)
    blocking.submit_to(names, "ana", 1, round=1)
    assert round_trips(lambda: blocking.submit_to(names, "ana", 1, round=1)) == 1
    with Server(url) as other:
        other.submit_to(names[::2], "ana", 10, round=2)
    assert round_trips(lambda: blocking.submit_to(names, "ana", 1, round=1)) == 2
    assert [blocking.board(name).get_score("ana") for name in names] == [13, 3] * 5


async def test_wrong_guesses_at_most_double_the_scripts_of_concurrent_scores(url, raw, rival):
    async with AsyncServer(url) as server:
        board = server.board("scores")

        async def cost():
            before = calls(raw, "evalsha")
            await asyncio.gather(*(board.submit(n % 5, 1, round=1) for n in range(200)))
            return calls(raw, "evalsha") - before

        await cost()
        right = await cost()
        rival.submit_many(Row(n, 1, round=2) for n in range(5))
        assert right < await cost() <= 2 * right <= 40
    assert [entry.score for entry in rival.standings()] == [121] * 5


def overtake(monkeypatch, write):
    """Calls `write` after each of the client's folds, before the client sends it."""
    fields, is_writing = Swaps.fields, []

    def overtaken(self):
        folded = fields(self)
        if not is_writing:
            is_writing.append(True)
            write()
            is_writing.clear()
        return folded

    monkeypatch.setattr(Swaps, "fields", overtaken)


@pytest.mark.parametrize("way", ["asyncio", "submit_each"])
@pytest.mark.parametrize("seed", range(3))
def test_a_players_scores_keep_their_order_when_guesses_are_wrong(blocking, url, raw, rival, monkeypatch, way, seed):
    dice, players = random.Random(seed), ["ana", "bo", "cy"]
    scores = [{"player": dice.choice(players), "score": n, "round": 1, "mode": "set"} for n in range(1, 400)]
    rival.submit_many(Row(player, -1, round=2) for player in players)

    def now_and_then():
        if dice.random() < 0.5 and not raw.exists(LOCK):
            rival.submit(dice.choice(players), -1, round=2)

    async def all_at_once():
        async with AsyncServer(url) as server:
            return await asyncio.gather(*(server.board("scores").submit(**score) for score in scores))

    overtake(monkeypatch, now_and_then)
    results = asyncio.run(all_at_once()) if way == "asyncio" else blocking.board("scores").submit_each(scores)
    logged = {each.id: (each.player, each.amount) for each in rival.history()}
    assert [logged[result.submission] for result in results] == [(each["player"], each["score"]) for each in scores]
    for player in players:
        sent, found = [each["score"] for each in scores if each["player"] == player], amounts_in_history(rival, player)
        assert [amount for amount in found if amount > 0] == sent
        assert rival.entry(player).rounds == {"1": sent[-1], "2": -found.count(-1)}


WRITES = {
    "submit": lambda board: [board.submit("ana", 100, round=1)],
    "submit_many": lambda board: board.submit_many([Row("bo", 5, round=1), Row("ana", 100, round=1)]),
    "submit_each": lambda board: board.submit_each(
        [{"player": "bo", "score": 5, "round": 1}, {"player": "ana", "score": 100, "round": 1}]
    ),
}


@pytest.mark.parametrize("write", WRITES)
def test_a_writer_that_keeps_losing_takes_the_lock_and_frees_it(server, raw, rival, monkeypatch, write):
    was_locked = []

    def unless_locked():
        was_locked.append(raw.exists(LOCK))
        assert len(was_locked) < 20, "the writer never takes the lock"
        if not was_locked[-1]:
            rival.submit("ana", 1, round=2)

    overtake(monkeypatch, unless_locked)
    WRITES[write](server.board("scores"))
    assert (was_locked[:3], was_locked[-1], raw.exists(LOCK)) == ([0, 0, 0], 1, 0)
    assert amounts_in_history(rival) == [1] * was_locked.count(0) + [100]
    assert rival.get_score("ana") == was_locked.count(0) + 100


def test_it_frees_the_lock_when_its_score_is_then_refused(server, raw, rival, monkeypatch):
    take, taken = Lock.take, []

    def after_a_huge_score(lock):
        if not lock.token:
            taken.append(lock)
            rival.submit("ana", 2**53 - 50, round=3)
        return take(lock)

    monkeypatch.setattr(Lock, "take", after_a_huge_score)
    overtake(monkeypatch, lambda: taken or rival.submit("ana", 1, round=2))
    with pytest.raises(ScoreTooLargeError):
        server.board("scores").submit("ana", 100, round=1)
    assert not raw.exists(LOCK)
    assert 100 not in amounts_in_history(rival)


@pytest.mark.parametrize("write", WRITES)
@pytest.mark.parametrize("is_overtaken", [False, True], ids=["alone", "overtaken"])
@pytest.mark.parametrize(
    ("is_stale", "fates"),
    [(False, ["cut"]), (True, ["cut"]), (True, [None, "cut"]), (True, ["cut", None, "cut"])],
    ids=["a right guess", "the stale answer", "the second swap", "several"],
)
def test_a_swap_whose_reply_is_lost_counts_once(connect, proxy, rival, write, is_stale, fates, is_overtaken):
    """Where it is overtaken, a rival scores between each loss and the repeat."""
    board, left, last, others = connect(proxy.url).board("scores"), iter(fates), [None], []
    WRITES[write](board)
    if is_stale:
        others.append(rival.submit("ana", 1, round=2))

    def fate():
        if last[0] and is_overtaken:
            others.append(rival.submit("ana", 1, round=2))
        last[0] = next(left, None)
        return last[0]

    proxy.fate = fate
    WRITES[write](board)
    assert proxy.faults == fates.count("cut")
    assert Counter(amounts_in_history(rival)) == Counter({100: 2, 1: len(others)})
    assert (rival.get_score("ana"), rival.get_score("bo")) == (200 + len(others), None if write == "submit" else 10)


def lose_until_locked(monkeypatch, raw, rival, once_locked=lambda: None):
    overtake(monkeypatch, lambda: once_locked() if raw.exists(LOCK) else rival.submit("ana", 1, round=2))


def test_a_score_that_counted_keeps_its_result_if_the_lock_cannot_be_freed(server, raw, rival, monkeypatch):
    async def unreachable(lock):
        if lock.token:
            lock.token = None
            raise UnavailableError("no answer")

    monkeypatch.setattr(Lock, "release", unreachable)
    lose_until_locked(monkeypatch, raw, rival)
    assert server.board("scores").submit("ana", 100, round=1).score == rival.get_score("ana") > 100


def test_a_writer_whose_lock_lapses_takes_it_again(server, raw, rival, monkeypatch):
    lapses = [True]
    lose_until_locked(monkeypatch, raw, rival, lambda: lapses and lapses.pop() and raw.delete(LOCK))
    server.board("scores").submit("ana", 100, round=1)
    assert (lapses, rival.entry("ana").rounds["1"], raw.exists(LOCK)) == ([], 100, 0)


@pytest.mark.parametrize("ties", ["shared", "first"])
@pytest.mark.parametrize("write", ["submit_many", "replace"])
def test_long_records_go_in_short_steps(blocking, write, ties):
    board, steps = blocking.board("scores", rules={"rounds": "all", "ties": ties}), [0]
    rows = [Row(n % 40, 1, round=n // 40, data={"text": "x" * 4000}) for n in range(400)]
    getattr(board, write)(rows, progress=steps.append)
    assert max(map(int.__sub__, steps[1:], steps)) < 200
    assert [entry.score for entry in board.standings()] == [10] * 40


@pytest.mark.parametrize("hindrance", ["a freeze", "repeated ids"])
def test_one_players_scores_stay_in_groups_despite(blocking, round_trips, hindrance):
    board = blocking.board("scores", rules={"rounds": "all"})
    scores = [{"player": "ana", "score": 1, "round": n % 5, "id": n} for n in range(160)]
    board.submit_each(scores[::2] if hindrance == "repeated ids" else scores[:2])
    if hindrance == "a freeze":
        board.freeze()
    assert round_trips(lambda: board.submit_each(scores)) < 30
    assert board.standings(unfrozen=True)[0].score == 160


@pytest.mark.parametrize("players", [1000, 6000], ids=["the same players in each step", "others"])
def test_one_wrong_guess_costs_a_batch_one_round_trip(blocking, rival, round_trips, players):
    board, rows = blocking.board("scores"), [Row(n % players, 1, round=n // players) for n in range(6000)]
    board.submit_many([Row("warm", 1, round=0)])
    rival.submit(0, 1, round=0)
    assert round_trips(lambda: board.submit_many(rows)) == 7
    assert sum(entry.score for entry in board.standings()) == 6002
