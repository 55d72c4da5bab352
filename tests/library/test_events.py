import json
from dataclasses import astuple

import redis

from leaderboard import AsyncLeaderboard, Event, Leaderboard


def test_the_message_as_other_languages_see_it(board, raw):
    board.submit("b", 123456789012345)
    with raw.pubsub() as pubsub:
        pubsub.subscribe("ranktop:events:0:scores")
        pubsub.get_message(timeout=10)
        board.submit('a"\n', 123456789012346)
        message = json.loads(pubsub.get_message(timeout=10)["data"])
    assert message == {
        "v": 1,
        "type": "score",
        "board": "scores",
        "season": None,
        "player": 'a"\n',
        "score": 123456789012346,
        "rank": 1,
        "previous_score": None,
        "previous_rank": None,
    }


def test_every_change_and_nothing_else_publishes(connect, board, url, raw):
    with board.events() as events:
        board.submit("a", 0.1)
        board.submit("a", 0)
        board.remove("ghost")
        raw.publish("ranktop:events:0:scores", "[noise")
        connect(f"{url}/1").board("scores").submit("elsewhere", 1)
        board.submit_many((n, 1) for n in range(900))
        board.ban("a")
        board.unban("a")
        board.remove("a")
        board.create(display="time")
        board.delete()
        heard = [events.get(10) for _ in range(7)]
        assert events.get(0.05) is None
    assert [event.type for event in heard] == ["score", "batch", "ban", "unban", "remove", "rules", "delete"]
    assert heard[1].count == 900
    assert heard[4] == Event("remove", "scores", player="a", previous_score=0.1, previous_rank=901)


def test_a_lost_connection_shows_as_a_gap(connect, proxy, blocking):
    with connect(proxy.url).board("scores").events() as events:
        proxy.cut_all()
        assert events.get(10).type == "gap"
        blocking.board("scores").submit("a", 1)
        assert events.get(10).player == "a"


def test_a_silent_connection_is_noticed(connect, proxy, monkeypatch):
    monkeypatch.setattr("leaderboard.transport.subscriber.HEARTBEAT", 0.2)
    with connect(f"{proxy.url}?socket_timeout=0.2", retry_for=0).board("scores").events() as events:
        proxy.silent = True
        assert events.get(1) is None
        proxy.silent = False
        assert events.get(10).type == "gap"


def test_a_subscription_follows_a_name_that_becomes_a_game(server):
    with server.board("arena").events() as events:
        server.game("arena").create(leagues=["low", "high"])
        assert events.get(10).type == "rules"
        server.game("arena").submit("a", 1, league="high")
        assert astuple(events.get(10))[:2] == ("score", "arena/high")


async def test_iteration(url, blocking):
    async with AsyncLeaderboard("scores", url=url) as board, board.events() as events:
        with blocking.board("scores").events() as blocking_events:
            await board.submit("a", 1)
            assert await anext(events) == next(blocking_events) == Event("score", "scores", None, "a", 1, 1)


def test_a_client_that_reconnects_by_itself_still_shows_a_gap(proxy):
    with redis.Redis("127.0.0.1", proxy.port) as client, Leaderboard(client=client).events() as events:
        proxy.cut_all()
        assert events.get(10).type == "gap"
