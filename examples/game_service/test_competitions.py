"""Each competition is raced through the service, and by other workers that have connections of their own."""

import asyncio
from contextlib import AsyncExitStack, closing

import pytest

from examples.game_service import boards, payout
from examples.game_service.test_service import finish, scores
from leaderboard import AsyncServer, NoAttemptsLeftError


@pytest.fixture
async def workers(ranktop_server):
    async with AsyncExitStack() as stack:
        yield [await stack.enter_async_context(AsyncServer()) for _ in range(4)]


def attempt(http, id, points, player="ana", to="spring"):
    return http.post(f"/tournaments/{to}", json={"id": id, "player": player, "points": points})


async def open_spring(http):
    assert (await http.put("/tournaments/spring", params={"ends": "2027-03-26T18:00Z"})).status_code == 204


async def test_three_of_twelve_attempts_at_once_are_accepted(http, workers):
    async def through_the_service(points):
        return points if (await attempt(http, f"a{points}", points)).is_success else None

    async def through(worker, points):
        try:
            await boards.tournament(worker, "spring").submit("ana", points)
        except NoAttemptsLeftError:
            return None
        return points

    await open_spring(http)
    tries = [*map(through_the_service, range(1, 9)), *map(through, workers, range(9, 13))]
    accepted = list(filter(None, await asyncio.gather(*tries)))
    assert len(accepted) == 3
    assert await scores(http, "/tournaments/spring") == [("ana", max(accepted))]
    assert (await attempt(http, "late", 1000)).json() == {"detail": "the player has no attempts left"}


async def test_neither_a_repeat_nor_impossible_points_use_an_attempt(http):
    assert (await attempt(http, "a", 5)).status_code == 404
    await open_spring(http)
    assert [(await attempt(http, "a", points)).status_code for points in (-5, 1001)] == [422, 422]
    answers = await asyncio.gather(*(attempt(http, "a", 700) for _ in range(5)))
    assert [each.json()["values"] for each in answers] == [{"attempts": 1}] * 5


async def test_a_tournament_is_paid_once_when_it_has_ended(http, workers, ranktop_server):
    await open_spring(http)
    for player, points in {"ana": 700, "bo": 900, "cy": 700, "di": 5}.items():
        await attempt(http, "a", points, player)
    with closing(payout.open_ledger(":memory:")) as ledger:
        for days, paid in (2, []), (1, [("bo", 100), ("ana", 50), ("cy", 25)]):
            ranktop_server.advance(days=days)
            await asyncio.gather(*(payout.pay_ended_tournaments(each, ledger) for each in workers))
            assert ledger.execute("SELECT player, coins FROM rewards").fetchall() == paid
    assert (await attempt(http, "b", 1000)).status_code == 409


async def test_a_ban_reaches_a_guild_and_boards_that_come_later(http):
    await finish(http, "ana", 30, guild="owls"), await finish(http, "bo", 5, guild="owls")
    await http.put("/bans/ana")
    await open_spring(http)
    assert await scores(http, "/guilds") == [("owls", 5)]
    assert (await attempt(http, "a", 1000)).status_code == 403
    assert (await http.post("/ladder", json={"id": "g", "sides": [["bo"], ["ana"]]})).status_code == 403
    await http.delete("/bans/ana")
    assert await scores(http, "/guilds") == [("owls", 35)]


async def test_twenty_wins_at_once_rate_as_twenty_in_turn(http, workers):
    def play(number, *sides):
        return http.post("/ladder", json={"id": f"g{number}", "sides": sides})

    for number in range(20):
        await play(number, ["calm"], ["steady"])
    games = [play(number, ["ana"], ["bo"]) for number in [*range(12)] * 2]
    games += [boards.ladder(each).submit_ranking([["ana"], ["bo"]]) for each in workers * 2]
    await asyncio.gather(*games)
    ratings = dict(await scores(http, "/ladder"))
    assert (ratings["ana"], ratings["bo"]) == (ratings["calm"], ratings["steady"])


async def test_a_guild_has_the_points_of_its_best_ten_however_they_arrive(http, workers):
    matches = [finish(http, f"p{n}", n, f"m{match}", guild="owls") for n in range(1, 13) for match in range(3)]
    others = [boards.guilds(each).submit("owls", n, member=f"p{n}") for each in workers for n in range(1, 13)]
    await asyncio.gather(*matches, *others)
    assert await scores(http, "/guilds") == [("owls", 7 * sum(range(3, 13)))]
    assert (await http.get("/guilds/owls")).json()[-1] == {"player": "p1", "score": 7, "counts": False}


async def test_of_many_transfers_at_once_one_takes_the_points(http, workers):
    async def through_the_service(new):
        return (await http.post("/transfers", json={"id": new, "player": "ana", "old": "owls", "new": new})).json()

    await finish(http, "ana", 30, guild="owls")
    guilds = [f"guild-{n}" for n in range(8)]
    others = [boards.guilds(each).transfer("ana", "owls", new) for each, new in zip(workers, guilds[4:], strict=True)]
    meanwhile = [finish(http, "bo", 1, f"m{n}", guild="owls") for n in range(5)]
    moved = (await asyncio.gather(*map(through_the_service, guilds[:4]), *others, *meanwhile))[:8]
    assert moved.count(True) == 1
    assert await scores(http, "/guilds") == [(guilds[moved.index(True)], 30), ("owls", 5)]
