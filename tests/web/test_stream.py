import json
import random
import socket
import zlib
from contextlib import ExitStack

import pytest

from dashboard.web.feed import Page
from dashboard.web.pieces import GZIP_HEADER, Piece
from leaderboard import Row
from tests.support.servers import until
from tests.support.web import conforms


def order(frame):
    return [row["player"] for row in frame["rows"]]


def raw_request(web, text, receive_buffer=None):
    connection = socket.socket()
    if receive_buffer:
        connection.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, receive_buffer)
    connection.settimeout(20)
    connection.connect(("127.0.0.1", web.port))
    connection.sendall(text.encode())
    return connection


@pytest.mark.parametrize("encoding", ["gzip", "identity", "gzip;q=0"])
def test_frames_follow_the_board_whoever_writes(web, b, raw, encoding):
    with web.stream({"Accept-Encoding": encoding}, board="b") as frames:
        assert frames.response.headers.get("content-encoding") == ("gzip" if encoding == "gzip" else None)
        assert "No scores yet" in frames.until()["notice"]
        b.submit_many({"ana": 1500, "bo": 2})
        frames.until(lambda frame: order(frame) == ["ana", "bo"])
        raw.zincrby("b", 2000, "bo")
        first = frames.until(lambda frame: order(frame) == ["bo", "ana"])["rows"][0]
        assert first == {"rank": 1, "player": "bo", "score": 2002, "name": "bo", "text": "2,002", "move": 1}


def test_any_run_of_pieces_is_one_gzip_stream():
    rng = random.Random(3)
    pieces = [Piece.field("a", ["name é"] * rng.randrange(3000)) for _ in range(20)]
    inflater = zlib.decompressobj(wbits=31)
    inflater.decompress(GZIP_HEADER)
    for piece in rng.choices(pieces, k=100):
        assert inflater.decompress(piece.deflated) == piece.plain


def test_columns_times_and_the_countdown(web, b):
    b.create(rounds=1, order="asc", display="time", show=["laps"], ends="1h", title="Sprint")
    b.submit_many([Row("ana", 61.5, {"laps": 2}, "1"), Row("ana", 70, None, "2"), Row("bo", 80, None, "2")])
    with web.stream(board="b") as frames:
        frame = frames.until()
    assert [column["title"] for column in frame["columns"]] == ["Round 1", "Round 2", "Total", "laps"]
    assert [row["cells"][:3] for row in frame["rows"]] == [["1:01.5", "(1:10.0)", "1:01.5"], ["–", "1:20.0", "1:20.0"]]
    assert (frame["rows"][0]["rounds"], frame["title"], frame["countdown"]["caption"]) == (
        {"1": 61.5, "2": 70},
        "Sprint",
        "Ends in",
    )
    assert 3500 < frame["time_left"] <= 3600


def test_the_last_page_has_only_its_own_rows(web, b):
    b.submit_many((f"p{n}", -n) for n in range(27))
    with web.stream(board="b", start=26) as frames:
        assert order(frames.until()) == ["p25", "p26"]


def test_each_viewer_follows_their_own_player_and_all_share_one_feed(web, b, monkeypatch):
    # A change beyond the table must not have to wait for a heartbeat.
    monkeypatch.setattr("dashboard.web.feed.HEARTBEAT_SECONDS", 1000)
    b.submit_many((f"p{n}", -n) for n in range(100))
    b.set_profile("p51", {"username": "Next"})
    with web.stream(board="b", player="p50") as one, web.stream(board="b", player="p90") as other:
        follow = one.until(lambda frame: "follow" in frame)["follow"]
        assert [(row["name"], row.get("gap")) for row in follow["rows"]] == [
            ("p49", "+1"),
            ("p50", None),
            ("Next", "-1"),
        ]
        other.until(lambda frame: "follow" in frame)
        b.submit("p90", 30.5)
        own = other.until(lambda frame: frame["follow"]["position"] == 61)["follow"]["rows"][1]
        assert (own["player"], own["move"], own["text"]) == ("p90", 30, "-59.5")
        b.ban("p50")
        one.until(lambda frame: frame["follow"]["rows"] == [])
        assert len(web.site.feeds._running) == 1


@pytest.mark.parametrize(("player", "expected"), [("p0", [0, 1, 2]), ("p2", [1, 2, 3]), ("p4", [2, 3, 4])])
def test_a_followed_player_in_the_table_never_lags_behind_it(web, b, monkeypatch, player, expected):
    monkeypatch.setattr("dashboard.web.following.READ_SECONDS", 1000)
    b.submit_many((f"p{n}", -n) for n in range(5))
    with web.stream(board="b", player=player) as frames:
        frames.until(lambda frame: "follow" in frame)
        b.submit_many((f"p{n}", 10) for n in range(5))
        frame = frames.until(lambda frame: frame["rows"][0]["score"] == 10)
    assert [row["score"] for row in frame["follow"]["rows"]] == [10 - n for n in expected]


def test_the_race_is_sent_to_those_who_ask_when_it_has_changed(web, b):
    b.create(rounds="all")
    b.submit_many(Row(f"p{n}", n, None, name) for n in range(30) for name in "12")
    with web.stream(board="b", start=26, race=1) as frames, web.stream(board="b") as plain:
        race = frames.until(lambda frame: "race" in frame)["race"]
        assert (race["rounds"], race["traces"][0]["points"]) == (["1", "2"], [[0, 0], [1, 29], [2, 58]])
        assert race["ticks"] == [[0, "0"], [20, "20"], [40, "40"], [60, "60"]]
        b.submit("p0", 0.5, round="2")
        assert "race" not in frames.until(lambda frame: frame["rows"][-1]["score"] == 0.5)
        b.submit("p29", 1, round="2")
        plain.until(lambda frame: frame["rows"][0]["score"] == 59)
        assert not any("race" in frame for frame in plain.seen)


def test_a_stream_ends_with_the_feed_that_has_its_race(web, b):
    with web.stream(board="b", start=26, race=1) as frames:
        frames.until()
        web.site.feeds._running[Page("b")].feed.has_ended = True
        b.submit("ana", 1)
        assert len(list(frames)) < 5


def test_a_season_turns(serve, arena, clock):
    web = serve("arena")
    with web.stream(board="arena/low/1") as frames:
        frame = frames.until()
        assert (frame["subtitle"], frame["rows"][0]["zone"]) == ("Low · Cohort 1 of 2", 1)
        clock.advance(hours=1)
        assert frames.until(lambda frame: frame["season"] == "2")["news"] == "p5 wins cohort 1 with 15"
    for season, state in ((-1, "season 1, final"), (2, "")):
        with web.stream(board="arena/low", season=season) as frames:
            assert frames.until()["state"] == state
    assert "has not begun" in web.get("stream", 400, board="arena/low", season=3)["message"]


def test_a_reveal_is_staged(web, b):
    b.submit_many({"ana": 3, "bo": 2, "cy": 1})
    b.freeze()
    b.submit_many({"cy": 9, "ana": 1})
    with web.stream(board="b", reveal=1) as frames:
        frames.until()
        b.reveal()
        frame = frames.until(lambda frame: frame["scene"])
        assert (frame["scene"]["text"], order(frame)) == ("cy has 10…", ["ana", "bo", "cy"])
        frame = frames.until(lambda frame: frame["scene"]["act"] == "placed")
        assert (frame["scene"]["text"], order(frame)) == ("cy takes the lead with 10", ["cy", "ana", "bo"])


@pytest.mark.parametrize("encoding", ["gzip", "identity"])
def test_polls_share_the_feed_of_a_stream_and_keep_their_player_and_race(web, b, monkeypatch, encoding):
    def poll():
        asked = {"board": "b", "player": "p29", "race": 1, "poll": 1}
        response = web.client.get("api/stream", params=asked, headers={"Accept-Encoding": encoding})
        return conforms(response.json(), {"$ref": "#/components/schemas/Frame"})

    b.create(rounds="all")
    b.submit_many(Row(f"p{n}", -n, None, "1") for n in range(30))
    with web.stream(board="b") as frames:
        until(lambda: {"follow", "race"} <= poll().keys())
        again = poll()
        assert (again["rows"], again["follow"]["position"], "race" in again) == (frames.until()["rows"], 30, True)
        assert (len(web.site.feeds._running), web.site.feeds.viewers) == (1, 2)
        monkeypatch.setattr("dashboard.web.feeds._POLL_SECONDS", 0)
        until(lambda: web.site.feeds.viewers == 1)
    web.get("stream", 404, board="other", poll=1)


def test_polls_count_against_the_limit_on_viewers(serve):
    web = serve("b", most_viewers=2)
    until(lambda: web.client.get("api/stream?board=b&poll=1").status_code == 503)
    until(lambda: web.client.get("api/stream?board=b&poll=1").status_code == 200)


def test_only_a_projector_is_read_ten_times_a_second(web):
    with web.stream(board="b"), web.stream(board="b", projector=1):
        feeds = web.site.feeds._running
        assert {page.is_projected: each.feed.watcher.frame_time for page, each in feeds.items()} == {
            True: 0.1,
            False: 0.2,
        }


def test_a_quiet_board_has_a_heartbeat(web, b, monkeypatch):
    monkeypatch.setattr("dashboard.web.feed.HEARTBEAT_SECONDS", 0.1)
    b.submit("ana", 1)
    with web.stream(board="b") as frames:
        assert [order(frames.until()) for _ in range(3)] == [["ana"]] * 3


def test_an_outage_is_told_and_ends_by_itself(serve, proxy, b):
    b.submit("ana", 1)
    with serve("b", at=proxy.url).stream(board="b", player="ana") as frames:
        frames.until(lambda frame: not frame["stale"])
        target, proxy.target = proxy.target, None
        proxy.cut_all()
        assert order(frames.until(lambda frame: frame["stale"] and frame["age"] > 0.4)) == ["ana"]
        b.submit("bo", 2)
        proxy.target = target
        frames.until(lambda frame: not frame["stale"] and len(frame["follow"]["rows"]) == 2)


def test_viewers_are_limited_and_one_who_leaves_makes_room(serve):
    web = serve("b", most_viewers=2)
    with web.stream(board="b"), web.stream(board="b"):
        assert "2 viewers" in web.get("stream", 503, board="b")["message"]
        web.get("standings", board="b")
    until(lambda: not web.site.feeds.viewers)
    assert web.client.head("api/stream?board=b").status_code == 200


def test_many_pages_cannot_keep_anyone_from_the_first(web, monkeypatch):
    monkeypatch.setattr("dashboard.web.feeds.MOST_FEEDS", 2)
    with ExitStack() as stack:
        for start in (2, 3):
            stack.enter_context(web.stream(board="b", start=start))
        assert "different pages" in web.get("stream", 503, board="b", start=4)["message"]
        stack.enter_context(web.stream(board="b", start=3))
        for view in ({}, {"count": 5}, {"reveal": 1}):
            stack.enter_context(web.stream(board="b", **view))
    until(lambda: not web.site.feeds.viewers)
    with web.stream(board="b", start=4) as frames:
        assert frames.until()["start"] == 4


def test_a_board_that_nobody_watches_is_no_longer_read(web, monkeypatch):
    monkeypatch.setattr("dashboard.web.feeds._IDLE_SECONDS", 0)
    with web.stream(board="b") as frames:
        frames.until()
    until(lambda: not web.site.feeds._running)


@pytest.fixture
def impatient(monkeypatch):
    for name, seconds in {"STALLED_SECONDS": 1, "REQUEST_SECONDS": 1, "_CHECK_SECONDS": 0.1}.items():
        monkeypatch.setattr(f"ranktop.web.connections.{name}", seconds)


@pytest.mark.parametrize("option", ["as built", "missing", "refused"])
def test_a_viewer_who_stops_reading_is_dropped_and_the_others_go_on(impatient, web, b, monkeypatch, option):
    if option == "missing":
        monkeypatch.delattr("socket.TCP_NOTSENT_LOWAT", raising=False)
    elif option == "refused":
        monkeypatch.setattr("socket.TCP_NOTSENT_LOWAT", 9999, raising=False)
    b.submit_many((f"{n:0200}", 0) for n in range(100))
    request = "GET /api/stream?board=b&count=100 HTTP/1.1\r\nHost: localhost\r\n\r\n"
    with raw_request(web, request, receive_buffer=1024), web.stream(board="b", count=100) as frames:
        until(lambda: web.site.feeds.viewers == 2)
        while web.site.feeds.viewers == 2:
            score = b.submit("ana", 1).score
            frames.until(lambda frame, score=score: frame["rows"][0]["score"] == score)
        b.submit("bo", 10**6)
        frames.until(lambda frame: order(frame)[0] == "bo")


@pytest.mark.parametrize(
    "sent",
    [
        "",
        "GET / HTTP/1.1\r\nHost: loc",
        "POST /api/scores HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer t\r\nContent-Length: 9\r\n\r\n{",
    ],
)
def test_a_request_that_never_ends_is_dropped(impatient, serve, sent):
    with raw_request(serve("b", token="t"), sent) as connection:
        assert connection.recv(100) == b""


@pytest.mark.parametrize("end", ["", "\r\n\r\n"])
def test_a_long_head_is_refused(web, end):
    with raw_request(web, "GET / HTTP/1.1\r\nHost: localhost\r\nCookie: " + "x" * 2**16 + end) as connection:
        assert b"at most 65,536 bytes" in connection.recv(1000)
    assert json.loads(web.client.get("api/boards", headers={"Cookie": "x" * 30_000}).text)["boards"]
