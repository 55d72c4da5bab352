import asyncio
import json
from contextlib import closing

from opentelemetry import trace
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import SimpleSpanProcessor
from opentelemetry.sdk.trace.export.in_memory_span_exporter import InMemorySpanExporter

from examples.game_service import boards, payout
from examples.game_service.app import app
from leaderboard import AsyncServer


async def finish(http, player, points, match="m1", **more):
    body = {"id": match, "player": player, "name": player.title(), "country": "PT", "points": points} | more
    return await http.post("/matches", json=body)


async def scores(http, path, **query):
    return [(row["name"], row["score"]) for row in (await http.get(path, params=query)).json()]


async def test_a_match_counts_once_on_every_board(http, ranktop_server):
    results = (await finish(http, "ana", 30, guild="owls")).json()
    assert len(results) == 8
    assert (await finish(http, "ana", 30, guild="owls")).json()["arena"]["duplicate"]
    await finish(http, "bo", 50, country="BR")
    ranktop_server.advance(days=1)
    await finish(http, "ana", 5, "m2", guild="owls")
    assert await scores(http, "/top/day") == [("Ana", 5)]
    assert await scores(http, "/top/week") == [("Bo", 50), ("Ana", 35)]
    assert await scores(http, "/top/ever", scope="country:PT") == [("Ana", 35)]
    assert await scores(http, "/guilds") == [("owls", 35)]


async def test_a_cohort_has_thirty_players(http):
    for number in range(32):
        await finish(http, f"p{number}", number)
    assert await scores(http, "/players/p31/around") == [("P31", 31), ("P30", 30)]
    assert (await scores(http, "/players/p29/around"))[0] == ("P29", 29)


async def test_the_stream_follows_the_cohort_until_the_week_ends(http, ranktop_server):
    assert (await http.get("/players/ana/live")).status_code == 404
    await finish(http, "ana", 1)
    async with http.stream("GET", "/players/ana/live") as stream:
        tables = (json.loads(line.removeprefix("data: ")) async for line in stream.aiter_lines() if line)
        assert [row["name"] for row in await anext(tables)] == ["Ana"]
        await finish(http, "bo", 2)
        assert [row["name"] for row in await anext(tables)] == ["Bo", "Ana"]
        ranktop_server.advance(days=7)
        await finish(http, "bo", 2, "m2", country="BR")
        await finish(http, "cy", 2)
        assert await anext(tables, None) is None


async def test_each_week_is_paid_once(http, ranktop_server):
    for player, points in {"ana": 30, "bo": 20, "cy": 10, "di": 5}.items():
        await finish(http, player, points)
    with closing(payout.open_ledger(":memory:")) as ledger:
        async with AsyncServer() as server:
            await payout.pay_ended_weeks(server, ledger)
            assert ledger.execute("SELECT * FROM rewards").fetchall() == []
            ranktop_server.advance(days=7)
            died = await boards.arena(server).claim_season("payout")
            payout.pay(ledger, died.season.label, await payout.rewards_of(died.board))
            await died.release()
            await boards.arena(server).ban("bo")
            await asyncio.gather(*(payout.pay_ended_weeks(server, ledger) for _ in range(3)))
            assert await boards.arena(server).pending_seasons("payout") == []
        paid = ledger.execute("SELECT player, sum(coins) FROM rewards GROUP BY player").fetchall()
    assert dict(paid) == {"ana": 110, "bo": 60, "cy": 25}
    assert (await finish(http, "ana", 1, "m2")).json()["arena"]["league"] == "silver"


async def test_a_ban_holds_on_every_board(http):
    await finish(http, "bo", 50)
    assert (await http.put("/bans/bo")).status_code == 204
    assert (await finish(http, "bo", 5000, "m2", guild="owls", country="BR")).status_code == 403
    assert await scores(http, "/top/week") == await scores(http, "/top/week", scope="country:BR") == []
    assert await scores(http, "/guilds") == []
    assert (await http.delete("/bans/bo")).status_code == 204
    await finish(http, "bo", 5, "m3")
    assert await scores(http, "/top/week") == [("Bo", 55)]


async def test_a_player_can_be_erased(http):
    await finish(http, "ana", 30, guild="owls")
    await http.post("/ladder", json={"id": "g1", "sides": [["ana"], ["bo"]]})
    assert len((await http.delete("/players/ana")).json()["boards"]) == 9
    assert await scores(http, "/top/ever") == await scores(http, "/guilds") == []
    assert [name for name, _ in await scores(http, "/ladder")] == ["bo"]


async def test_calls_become_spans(http):
    provider, spans = TracerProvider(), InMemorySpanExporter()
    provider.add_span_processor(SimpleSpanProcessor(spans))
    trace.set_tracer_provider(provider)
    await finish(http, "ana", 1)
    await boards.arena(app.state.server).ban("ana")
    assert (await finish(http, "ana", 1, "m2")).status_code == 403
    ours = [span for span in spans.get_finished_spans() if span.name.startswith("ranktop.")]
    assert [(span.name, span.status.is_ok) for span in ours] == [
        ("ranktop.submit", True),
        ("ranktop.submit_to", True),
        ("ranktop.ban", True),
        ("ranktop.submit", False),
    ]
