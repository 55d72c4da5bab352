import asyncio
import json
import multiprocessing
from concurrent.futures import ThreadPoolExecutor
from dataclasses import astuple

import pytest
import redis

from leaderboard import AsyncLeaderboard, AsyncServer, Event, Leaderboard, NotPermittedError, Server, UnavailableError
from leaderboard.model import events as messages
from leaderboard.transport.inbox import Inbox
from tests.support.clients import client_for, connections, library_of
from tests.support.servers import until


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
        assert [events.get(10).type for _ in range(2)] == ["rules", "gap"]
        server.game("arena").submit("a", 1, league="high")
        assert astuple(events.get(10))[:2] == ("score", "arena/high")


def test_the_events_that_a_new_league_had_before_it_was_followed_show_as_a_gap(server):
    game = server.game("arena")
    game.create(leagues=["low", "mid"])
    with game.events() as events:
        game.create(leagues=["low", "mid", "top"])
        game.submit("a", 1, league="top")
        assert [events.get(10).type for _ in range(2)] == ["rules", "gap"]
        # A change of rules that adds no league brings no gap.
        game.create(display="time")
        game.submit("a", 1)
        while (event := events.get(10)).type == "rules":
            pass
        assert (event.type, event.board, event.score) == ("score", "arena/top", 2)


def test_a_league_that_comes_while_subscribing_is_followed(server, blocking, monkeypatch):
    def create_and_request(inbox, channels, request=Inbox.request):
        monkeypatch.setattr(Inbox, "request", request)
        blocking.game("arena").create(leagues=["low", "high"])
        request(inbox, channels)

    monkeypatch.setattr(Inbox, "request", create_and_request)
    with server.board("arena").events() as events:
        blocking.game("arena").submit("a", 1, league="high")
        assert astuple(events.get(10))[:2] == ("score", "arena/high")


class Credentials(redis.CredentialProvider):
    is_down, refusals = False, 0

    def get_credentials(self):
        if self.is_down:
            self.refusals += 1
            if self.refusals < 100:
                raise ValueError("the token service is down")
        return "default", "any"

    async def get_credentials_async(self):
        return self.get_credentials()


def test_an_unexpected_exception_is_waited_out_like_a_lost_server(connect, request, url, raw, caplog):
    credentials = Credentials()
    board = connect(client=client_for(library_of(request), url, credential_provider=credentials)).board("scores")
    with board.events() as events:
        credentials.is_down = True
        raw.client_kill_filter(_type="pubsub")
        until(lambda: events.get(0.01) or credentials.refusals > 1)
        assert credentials.refusals < 100
        with pytest.raises(UnavailableError, match="token service"):
            board.events()
        credentials.is_down = False
        assert events.get(10).type == "gap"
        assert board.update_score("a", 1) == events.get(10).score
    assert ["token service" in each.message for each in caplog.records] == [True]


async def test_iteration(url, blocking):
    async with AsyncLeaderboard("scores", url=url) as board, board.events() as events:
        with blocking.board("scores").events() as blocking_events:
            await board.submit("a", 1)
            assert await anext(events) == next(blocking_events) == Event("score", "scores", None, "a", 1, 1)


def test_a_client_that_reconnects_by_itself_still_shows_a_gap(proxy):
    with redis.Redis("127.0.0.1", proxy.port) as client, Leaderboard(client=client).events() as events:
        proxy.cut_all()
        assert events.get(10).type == "gap"


def channels(raw):
    return sorted(name.rpartition(":")[2] for name in raw.pubsub_channels())


def test_thousands_share_one_connection_and_each_message_is_parsed_once(url, raw, monkeypatch):
    parsed = []
    monkeypatch.setattr(messages, "parse", lambda data, parse=messages.parse: parsed.append(data) or parse(data))
    with Server(f"{url}?client_name=many") as server:
        subscriptions = [server.board(f"b{n % 50}").events() for n in range(5000)]
        for n in range(50):
            server.board(f"b{n}").submit("a", n + 1)
        assert [each.get(10).score for each in subscriptions] == list(range(1, 51)) * 100
        assert (sorted(int(each["sub"]) for each in connections(raw, "many")), len(parsed)) == ([0, 50], 50)
    until(lambda: not connections(raw, "many"))


async def test_thousands_of_tasks_read_at_once(url, raw):
    async with AsyncServer(f"{url}?client_name=many") as server:
        subscriptions = [server.board(f"b{n % 50}").events() for n in range(5000)]
        await asyncio.gather(*(each.open() for each in subscriptions))
        heard = asyncio.gather(*(each.get() for each in subscriptions))
        await asyncio.gather(*(server.board(f"b{n}").submit("a", n + 1) for n in range(50)))
        assert [event.score for event in await heard] == list(range(1, 51)) * 100
        assert [each["sub"] for each in connections(raw, "many") if each["sub"] != "0"] == ["50"]


def test_threads_come_and_go_and_each_hears_its_own(blocking):
    def play(n):
        board = blocking.board(f"b{n % 3}")
        for total in range(1, 11):
            with board.events() as events:
                board.submit(n, 1)
                while (event := events.get(10)).player != str(n):
                    assert (event.type, event.board) == ("score", board.name)
                assert event.score == total
        return total

    with ThreadPoolExecutor(12) as threads:
        assert list(threads.map(play, range(12))) == [10] * 12


def test_subscriptions_take_nothing_from_a_callers_pool(connect, request, url):
    board = connect(client=library_of(request).from_url(url, max_connections=1), retry_for=0).board("scores")
    with board.events() as first, board.events() as second:
        assert board.update_score("a", 1) == first.get(10).score == second.get(10).score == 1


def test_a_slow_reader_gets_a_gap_and_holds_up_nobody(board, monkeypatch):
    monkeypatch.setattr("leaderboard.transport.inbox.BACKLOG", 10)
    with board.events() as slow, board.events() as quick:
        for total in range(1, 14):
            assert board.update_score("a", 1) == quick.get(10).score == total
        assert [(event.type, event.score) for event in iter(lambda: slow.get(0.05), None)] == [
            ("gap", None),
            *(("score", total) for total in (11, 12, 13)),
        ]


def test_a_channel_goes_with_its_last_subscription(server, raw):
    kept, first, second, dropped = (server.board(name).events() for name in ("kept", "shared", "shared", "dropped"))

    def only_left(*names):
        # Reading lets an event loop run.
        return until(lambda: kept.get(0.01) is None and channels(raw) == sorted(names))

    first.close()
    del dropped
    assert only_left("kept", "shared")
    second.close()
    assert only_left("kept")
    kept.close()
    until(lambda: not channels(raw))


def test_a_denied_subscription_breaks_no_other(connect, url, raw):
    rules = "reset", "on", ">hunter2", "~*", "+@all", "&ranktop:events:0:open", "&ranktop:events:0:revoked"
    raw.execute_command("ACL", "SETUSER", "limited", *rules)
    server = connect(url.replace("//", "//limited:hunter2@"))
    with server.board("open").events() as events, server.board("revoked").events() as revoked:
        with pytest.raises(NotPermittedError):
            server.board("closed").events()
        assert server.board("open").update_score("a", 1) == events.get(10).score
        # The server drops a client that loses the right to one of its channels.
        raw.execute_command("ACL", "SETUSER", "limited", *rules[:-1])
        with pytest.raises(NotPermittedError):
            revoked.get(10)
        assert events.get(10).type == "gap"
        assert server.board("open").update_score("a", 1) == events.get(10).score


def test_every_subscription_gets_one_gap(connect, proxy, blocking):
    server = connect(proxy.url)
    subscriptions = [server.board(name).events() for name in "aab"]
    proxy.cut_all()
    assert [each.get(10) for each in subscriptions] == [Event("gap", name) for name in "aab"]
    blocking.submit_to(["a", "b"], "ana", 1)
    assert [each.get(10).player for each in subscriptions] == ["ana"] * 3


def test_a_league_that_came_during_a_gap_is_followed(connect, proxy, blocking):
    with connect(proxy.url).board("arena").events() as events:
        target, proxy.target = proxy.target, None
        proxy.cut_all()
        assert events.get(0.05) is None
        blocking.game("arena").create(leagues=["low", "high"])
        proxy.target = target
        assert events.get(10).type == "gap"
        blocking.game("arena").submit("a", 1, league="high")
        assert events.get(10).board == "arena/high"


@pytest.mark.filterwarnings("ignore:.*fork")
def test_a_child_process_gets_a_gap_and_leaves_its_parent_alone(blocking):
    board = blocking.board("scores")

    def child():
        other.close()
        assert events.get(10).type == "gap"
        board.submit("child", 1)
        assert events.get(10).player == "child"
        blocking.close()

    with board.events() as events, board.events() as other:
        process = multiprocessing.get_context("fork").Process(target=child)
        process.start()
        process.join()
        assert (process.exitcode, events.get(10).player, other.get(10).player) == (0, "child", "child")
