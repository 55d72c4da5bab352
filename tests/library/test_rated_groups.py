"""Rated games from concurrent callers and rival writers."""

import asyncio
import random

import pytest

from leaderboard import AsyncLeaderboard, AsyncServer, BannedError, InvalidInputError, ReusedIdError, Server
from tests.support.clients import calls
from tests.support.processes import run_together


def play(board, sides, **options):
    if len(sides) == 2:
        return board.submit_match(sides[0], 2, sides[1], 1, **options)
    return board.submit_ranking([sides[:2], *sides[2:]], **options)


def games(count, players, seed=0, sizes=(2,)):
    rng = random.Random(seed)
    return [[f"p{n}" for n in rng.sample(range(players), rng.choice(sizes))] for _ in range(count)]


def ratings(board):
    return {each.player: (each.score, each.values) for each in board.standings()}


@pytest.mark.parametrize("players", [5, 300])
@pytest.mark.parametrize(("scoring", "sizes"), [("elo", [2]), ("openskill", [3, 4]), ("openskill", [2, 2, 2, 4])])
async def test_concurrent_games_come_out_as_they_would_one_by_one(blocking, url, scoring, sizes, players):
    played, rules = games(200, players, sizes=sizes), {"scoring": scoring, "history": "all"}
    twin = blocking.board("twin", rules=rules)
    expected = [play(twin, sides) for sides in played]
    async with AsyncServer(url) as server:
        await server.board("ladder").create(**rules)
        results = await asyncio.gather(*(play(server.board("ladder"), sides) for sides in played))
    assert [[(each.player, each.previous_score, each.score) for each in game] for game in results] == [
        [(each.player, each.previous_score, each.score) for each in game] for game in expected
    ]
    ladder = blocking.board("ladder")
    assert len(ladder.last_write()) in sizes
    ladder.void(results[100][0]), twin.void(expected[100][0])
    assert ratings(ladder) == ratings(twin)


async def test_they_share_their_scripts_and_each_has_its_own_outcome(url, raw):
    async with AsyncServer(url) as server:
        board = server.board("ladder", rules={"scoring": "elo"})
        await play(board, ["ana", "bo"], id="old")
        await board.ban("cheat")
        before = calls(raw, "evalsha")
        repeat, new, again, other, banned, *rest = await asyncio.gather(
            play(board, ["ana", "bo"], id="old"),
            play(board, ["ana", "cy"], id="new"),
            play(board, ["ana", "cy"], id="new"),
            board.submit_match("ana", 0, "bo", 9, id="old"),
            play(board, ["cheat", "ana"]),
            *(play(board, sides) for sides in games(60, 1000)),
            return_exceptions=True,
        )
        assert calls(raw, "evalsha") - before <= 8
        assert [each[0].duplicate for each in (repeat, new, again)] == [True, False, True]
        assert (type(other), type(banned), {type(each) for each in rest}) == (ReusedIdError, BannedError, {tuple})
        assert (await board.entry("ana")).values["played"] == 2


async def test_lost_replies_and_a_change_of_rules_lose_and_repeat_no_game(blocking, proxy):
    ladder = blocking.board("ladder")
    ladder.create(scoring="elo")
    async with AsyncServer(proxy.url) as server:
        await play(server.board("ladder"), ["p0", "p1"])
        ladder.create(title="Ladder")
        proxy.lose_at_random(0.2)
        for seed in range(3):
            await asyncio.gather(*(play(server.board("ladder"), sides) for sides in games(20, 30, seed)))
    assert sum(each.values["played"] for each in ladder.standings()) == 2 * 61


def play_many(url, start, seed):
    async def main():
        async with AsyncServer(url) as server:
            await asyncio.gather(*(play(server.board("ladder"), sides) for sides in games(30, 6, seed)))

    start.wait(60)
    if seed % 2:
        asyncio.run(main())
        return
    with Server(url) as server:
        for sides in games(30, 6, seed):
            play(server.board("ladder"), sides)


def test_eight_processes_rate_the_same_players_as_their_history_replays(blocking, url):
    ladder, twin = (blocking.board(name, rules={"scoring": "elo", "history": "all"}) for name in ("ladder", "twin"))
    ladder.create()
    assert run_together(play_many, url, range(8)) == [0] * 8
    winners = [each for each in reversed(ladder.history()) if each.amount == 1]
    for each in winners:
        play(twin, [each.player, each.opponent])
    assert (len(winners), ratings(ladder)) == (240, ratings(twin))


async def test_a_refused_game_leaves_games_of_another_kind_alone(url):
    async with AsyncLeaderboard("ladder", url=url, rules={"scoring": "openskill"}) as board:
        await board.submit_ranking(["cheat", "ana"])
        await board.ban("cheat")
        games = [board.submit_match("cheat", 1, "ana", 0), *(board.submit_ranking(["bo", n]) for n in range(5))]
        outcomes = await asyncio.gather(*games, return_exceptions=True)
    assert list(map(type, outcomes)) == [BannedError] + [list] * 5


def test_a_games_id_holds_in_any_order_of_its_players(board):
    board.create(scoring="openskill")
    first = {each.player: each.score for each in board.submit_ranking([["a", "b"], ["c", "d"]], id="g")}
    again = board.submit_ranking([["d", "c"], ["b", "a"]], places=[2, 1], id="g")
    assert {each.player: each.score for each in again if each.duplicate} == first
    board.submit_match("a", 2, "c", 1, id="m")
    assert [each.duplicate for each in board.submit_match("c", 1, "a", 2, id="m")] == [True, True]
    for other in [["c", "d"], ["a", "b"]], [["a", "b"], ["c", "e"]]:
        with pytest.raises(InvalidInputError, match="id"):
            board.submit_ranking(other, id="g")
    board.submit_match("b", 2, "d", 1, id="m")
    with pytest.raises(InvalidInputError, match="id"):
        board.submit_match("a", 2, "d", 1, id="m")
    assert board.entry("a").values["played"] == 2
