"""`update`: a rule of the user's own, applied atomically."""

import asyncio

import pytest

from leaderboard import AsyncServer, BannedError, ConflictError, InvalidInputError, OutOfRangeError, Server
from tests.support.processes import run_together
from tests.support.traces import keys_with


def steal(entries):
    """Ana takes a tenth of Bo's points."""
    ana, bo = (entries[player].score if entries[player] else 0 for player in ("ana", "bo"))
    return {"ana": ana + bo / 10, "bo": bo - bo / 10}


@pytest.mark.parametrize("rules", [{}, {"mode": "best", "ties": "first"}, {"ties": "dense", "every": "day"}])
def test_the_scores_are_set_with_the_usual_events_and_history(board, rules):
    board.create(**rules, history="all")
    board.submit_many([("bo", 55), ("cy", 50)])
    seen = []
    with board.events() as events:
        results = board.update(["ana", "bo", "cy"], lambda entries: seen.append(entries) or steal(entries))
        heard = [events.get(10) for _ in range(2)]
    assert [each and (each.rank, each.score) for each in seen[0].values()] == [None, (1, 55), (2, 50)]
    assert {player: (each.previous_score, each.score, each.rank) for player, each in results.items()} == {
        "ana": (None, 5.5, 3),
        "bo": (55, 49.5, 2),
    }
    assert [(each.player, each.score) for each in heard] == [("ana", 5.5), ("bo", 49.5)]
    assert [(each.player, each.mode) for each in board.last_write()] == [("bo", "set"), ("ana", "set")]
    board.void(board.last_write())
    assert board.get_top() == [("bo", 55), ("cy", 50)]


@pytest.mark.parametrize("mode", ["add", "set", "best"])
def test_values_and_data_stay(blocking, mode):
    board = blocking.board("scores", rules={"mode": mode, "tiebreak": ["wins"], "data": True})
    board.submit("bo", 50, values={"wins": 2}, data={"car": "red"})
    board.update(["ana", "bo"], steal)
    entry = board.entry("bo")
    assert (entry.score, entry.values, entry.data) == (45, {"wins": 2}, {"car": "red"})


def test_in_a_game_each_player_is_read_and_set_in_their_own_league(blocking):
    game = blocking.game("arena", rules={"leagues": ["low", "top"], "every": "day", "cohort": 5})
    game.submit("bo", 50, league="top"), game.submit("ana", 1)
    results = game.update(["ana", "bo"], steal)
    assert [(each.league, each.score) for each in results.values()] == [("low", 6), ("top", 45)]
    assert game.hall.get_top() == [("bo", 45), ("ana", 6)]


def test_it_takes_two_round_trips_and_one_if_nothing_changes(blocking, round_trips):
    board = blocking.board("scores")
    board.submit("bo", 100), board.update(["ana", "bo"], steal)
    assert round_trips(lambda: board.update(["ana", "bo"], steal)) == 2
    assert round_trips(lambda: board.update(["ana", "bo"], lambda _: {})) == 1
    assert board.get_top() == [("bo", 81), ("ana", 19)]


@pytest.mark.parametrize("rival", ["bo", "cy"], ids=["a player who changes", "one who is only read"])
def test_the_function_runs_again_after_another_programs_write(board, raw, rival):
    board.submit("bo", 100)
    seen = []

    def overtaken(entries):
        seen.append(entries[rival] and entries[rival].score)
        if len(seen) == 1:
            raw.zadd("scores", {rival: 200})
        return steal(entries)

    board.update(["ana", "bo", "cy"], overtaken)
    assert (seen, board.get_score("ana")) == (([100, 200], 20) if rival == "bo" else ([None, 200], 10))


def test_a_season_that_turns_meanwhile_is_read_again(clock, blocking):
    board = blocking.board("scores", rules={"every": "day"})
    board.submit("bo", 100)
    board.update(["ana", "bo"], lambda entries: (entries["bo"] and clock.advance(days=1), steal(entries))[1])
    assert (board.season(-1).get_top(), board.get_score("ana")) == ([("bo", 100)], 0)


def test_an_id_makes_a_repeat_harmless(board):
    board.submit("bo", 100)
    first, again = (board.update(["ana", "bo"], steal, id="raid") for _ in range(2))
    assert [(each["ana"].score, each["ana"].duplicate) for each in (first, again)] == [(10, False), (10, True)]
    assert board.update(["bo", "ana"], steal, id="raid")["ana"].duplicate
    with pytest.raises(InvalidInputError, match="its own id"):
        board.update(["bo", "cy"], lambda _: {"bo": 0}, id="raid")
    assert board.get_score("bo") == 90


def test_its_id_follows_a_rename_and_goes_with_an_erase(blocking, url):
    board = blocking.board("scores")
    board.update(["mallory", "bo"], lambda _: {"mallory": 1, "bo": 2}, id="raid")
    board.rename("bo", "zed")
    assert board.update(["mallory", "zed"], lambda _: {"zed": 9}, id="raid")["zed"].score == 2
    blocking.erase("mallory", boards="*")
    assert keys_with(url, "mallory") == []


def test_a_lost_reply_does_not_apply_it_twice(connect, proxy, blocking):
    blocking.board("scores").submit("bo", 100)
    board = connect(proxy.url).board("scores")
    board.update(["ana", "bo"], lambda _: {})
    results = board.update(["ana", "bo"], lambda entries: (proxy.lose(1), steal(entries))[1])
    assert (results["ana"].score, board.get_top()) == (10, [("bo", 90), ("ana", 10)])


@pytest.mark.parametrize(
    ("function", "error", "message"),
    [
        (lambda _: 1 / 0, ZeroDivisionError, "zero"),
        (lambda _: None, InvalidInputError, "must return"),
        (lambda _: {"ana": 1, "cy": 1}, InvalidInputError, "'cy', who is not among"),
        (lambda _: {"ana": 1, "bo": float("nan")}, InvalidInputError, "score"),
        (lambda _: {"ana": 1, "banned": 1}, BannedError, "banned"),
        (asyncio.sleep, InvalidInputError, "not an async one"),
    ],
)
def test_after_an_error_nothing_has_changed(board, function, error, message):
    board.submit("bo", 100), board.ban("banned")
    with pytest.raises(error, match=message):
        board.update(["ana", "bo", "banned"], function)
    assert board.get_top() == [("bo", 100)]


@pytest.mark.parametrize(
    "rules", [{"rounds": "all"}, {"members": "all"}, {"every": "day", "span": 2}, {"scoring": "elo"}, {}]
)
def test_scores_that_are_worked_out_or_held_cannot_be_set(blocking, rules):
    board = blocking.board("scores")
    board.create(**rules)
    if not rules:
        board.freeze()
    with pytest.raises(ConflictError, match="update cannot set them" if rules else "frozen"):
        board.update(["ana", "bo"], steal)


def pass_coins(url, start, count):
    with Server(url) as server:
        board = server.board("scores")
        start.wait(60)
        for _ in range(count):
            board.update(["ana", "bo"], lambda now: {"ana": now["ana"].score + 1, "bo": now["bo"].score - 1})


@pytest.mark.parametrize("count", [40, pytest.param(1000, marks=pytest.mark.long)])
def test_eight_processes_update_the_same_players(blocking, url, raw, count):
    blocking.board("scores").submit_many([("ana", 0), ("bo", 0)])
    assert run_together(pass_coins, url, [count] * 8) == [0] * 8
    assert blocking.board("scores").get_top() == [("ana", 8 * count), ("bo", -8 * count)]
    assert not raw.exists("ranktop:{scores}:lock")


async def test_concurrent_calls_and_plain_scores_all_count(url):
    async with AsyncServer(url) as server:
        board = server.board("scores")
        await board.submit("ana", 0)
        updates = (board.update(["ana"], lambda now: {"ana": now["ana"].score + 1}) for _ in range(64))
        await asyncio.gather(*updates, *(board.submit("ana", 100) for _ in range(64)))
        assert await board.get_score("ana") == 6464


def test_the_function_finds_its_players_as_they_were_named(board):
    board.submit(1, 500)
    assert board.update([1], lambda entries: {1: entries[1].score + 5})[1].score == 505


def test_under_add_it_rounds_and_meets_the_limits_as_submit_does(board):
    board.create(min_score=-10, max_score=100)
    board.submit_many([("ana", 0.1), ("bo", 100), ("bo", 80.1)])
    board.update(["ana", "bo"], lambda found: {"ana": found["ana"].score + 0.2, "bo": found["bo"].score - 0.3})
    assert board.get_top() == [("bo", 179.8), ("ana", 0.3)]
    with pytest.raises(OutOfRangeError):
        board.update(["bo"], lambda _: {"bo": 5})


@pytest.mark.parametrize("rules", [{}, {"leagues": ["low", "top"], "every": "week"}])
def test_an_undo_of_one_score_takes_the_whole_update(blocking, rules):
    board = (blocking.game if rules else blocking.board)("coins", rules={"history": "all", **rules})
    board.submit("ana", 50, league="top" if rules else None), board.submit("bo", 50)
    for undone in (lambda results: results["bo"], lambda results: results):
        assert len(board.void(undone(board.update(["ana", "bo"], lambda _: {"ana": 60, "bo": 40})))) == 2
        assert (board.get_score("ana"), board.get_score("bo")) == (50, 50)


def test_an_update_that_is_partly_beyond_the_history_cannot_be_undone(board):
    board.create(history=1)
    with pytest.raises(ConflictError, match="all of that update"):
        board.void(board.update(["ana", "bo"], lambda _: {"ana": 60, "bo": 40})["bo"])


def test_ranks_are_those_of_the_cohort_and_none_for_who_drops_off(blocking):
    game, seen = blocking.game("arena", rules={"leagues": ["low"], "every": "week", "cohort": 2}), {}
    game.submit_many([("ana", 9), ("bo", 8), ("cy", 1), ("di", 2)], singly=True)
    game.update(["cy", "ed"], lambda entries: seen.update(entries) or {})
    assert (seen["cy"].rank, seen["ed"]) == (2, None)
    capped = blocking.board("top", rules={"mode": "set", "cap": 2})
    capped.submit_many({"a": 1, "b": 2})
    results = capped.update(["c", "d", "e"], lambda _: {"c": 3, "d": 4, "e": 5})
    assert [each.rank for each in results.values()] == [None, 2, 1]


def test_a_large_update_is_undone_whole_or_not_at_all(blocking):
    game = blocking.game("arena", rules={"leagues": list("abcd"), "every": "week", "history": 400})
    results = game.update(range(200), lambda entries: dict.fromkeys(entries, 5))
    game.submit_many([("busy", 1)] * 600, league="d")
    assert len(game.void(results[0])) == 200
    results = game.update(range(200), lambda entries: dict.fromkeys(entries, 5))
    game.remove(199)
    with pytest.raises(ConflictError):
        game.void(results[0])
    assert game.league("a").size() == 199
