"""What must not leave the server."""

import ipaddress
import json

import pytest

from ranktop.web.addresses import Addresses


def all_that_can_be_read(web, board, player):
    """The text of every read, and of a stream with all its options."""
    parameters = {"board": board, "player": player, "q": player[0], "everywhere": 1, "latest": 1}
    names = ("standings", "player", "neighbours", "search", "boards", "seasons", "results")
    found = [web.client.get(f"api/{name}", params=parameters).json() for name in names]
    for more in ({}, {"reveal": 1}):
        with web.stream(board=board, player=player, race=1, **more) as frames:
            frames.until(lambda frame: "follow" in frame and any("race" in each for each in frames.seen))
            found += frames.seen
    return json.dumps(found)


def test_other_keys_cannot_be_read_or_written_or_told_from_none(serve, arena, blocking, raw):
    for name in ("other", "b/private", "b/low/1", "arena/private", "arena/low/9"):
        raw.zadd(name, {"secret": 777})
    raw.set("b/text", "secret", ex=60)
    blocking.game("b/inner").create(leagues=["secret"])
    web = serve("b", "arena")
    names = [
        "other",
        "none",
        "*",
        "b/private",
        "b/none",
        "b/text",
        "b/low/1",
        "arena/private",
        "arena/none",
        "arena/low/9",
    ]
    names += ["b/inner", "b/inner/secret", "b/inner/none", "{arena}/low:1", "ranktop:{arena}:rules"]
    for name in names:
        refusal = {"error": "no_such_board", "message": f"there is no board {name!r} here"}
        for path in ("standings", "player", "neighbours", "search", "seasons", "results", "stream"):
            assert web.get(path, 404, board=name, player="secret", q="s") == refusal
        assert web.get("standings", 404, board=name, season=-1) == refusal
        assert web.post({"board": name, "player": "x", "score": 1}, 404) == refusal
    assert web.client.get("?board=other").status_code == 404
    raw.delete("other", "b/private", "b/low/1", "arena/private", "arena/low/9")


def test_one_league_publishes_only_itself_and_its_cohorts(serve, arena):
    web = serve("arena/low")
    assert web.get("player", board="arena/low", player="p7")["home"] == "arena/low/2"
    assert web.get("standings", board="arena/low/2")["size"] == 3
    for name in ("arena", "arena/high", "arena/hall", "arena/high/1"):
        web.get("standings", 404, board=name)
    assert "high" not in all_that_can_be_read(web, "arena/low", "star")
    arena.assign("p2", "high")
    arena.submit("p2", 1)
    assert web.get("player", board="arena/low", player="p2")["home"] == "arena/low"
    web.post({"board": "arena/low", "player": "p1", "score": 1, "league": "high"}, 400)
    web.post({"board": "arena/low/1", "player": "p1", "score": 1, "league": "high"}, 409)
    assert arena.league("high").get_score("p1") is None


def test_one_season_publishes_only_itself(serve, b, clock):
    b.create(every="1h")
    b.submit("ana", 1)
    clock.advance(hours=1)
    b.submit("secret", 777)
    web = serve("{b}:1")
    assert web.get("standings", board="{b}:1")["rows"][0]["player"] == "ana"
    assert web.get("seasons", board="{b}:1")["seasons"] == []
    for season in (0, 2):
        web.get("standings", 400, board="{b}:1", season=season)


def test_a_stream_ends_if_its_league_becomes_another_key(serve, arena, raw):
    with serve("arena").stream(board="arena/low") as frames:
        frames.until()
        arena.delete()
        raw.zadd("arena/low", {"secret": 777})
        assert "secret" not in json.dumps(list(frames))


@pytest.mark.parametrize("profiles", [None, "user:"])
def test_only_names_and_avatars_leave_a_profile_and_data_stays(web, b, raw, profiles):
    b.create(profiles=profiles, show=["wins"], history="all")
    profile = {"username": "Ana", "avatar": "🦊", "email": "secret"}
    b.submit("ana", 1, values={"wins": 1}, data={"secret": "secret"}, profile=profile)
    b.set_profile("absent", {"username": "a secret name"})
    text = all_that_can_be_read(web, "b", "ana") + all_that_can_be_read(web, "b", "absent")
    assert ("Ana" in text, "secret" in text, '"data"' in text) == (not profiles, False, False)
    assert web.get("search", board="b", q="secret")["rows"] == []
    raw.delete("user:ana", "user:absent")


@pytest.mark.parametrize(
    ("view", "settable"),
    [
        ({}, []),
        ({"name_field": "nick"}, ["nick"]),
        ({"names": "user:{id}"}, ["name"]),
        ({"names": "shown:{id}", "name_field": "username"}, []),
    ],
    ids=str,
)
def test_the_token_can_set_only_the_named_field_of_an_applications_hash(serve, b, raw, view, settable):
    b.create(profiles="user:")
    web, score = serve("b", **view), {"board": "b", "player": "ana", "score": 1}
    for field in ("username", "avatar", "nick", "name", "password_hash"):
        web.post(score | {"profile": {field: "x"}}, 200 if field in settable else 400)
    assert (raw.hkeys("user:ana"), b.size()) == (settable, len(settable))
    raw.delete("user:ana")


@pytest.mark.parametrize("rules", [{}, {"rounds": "all", "show": ["wins"]}], ids=str)
def test_a_frozen_board_gives_nothing_away(web, b, rules):
    b.create(history="all", **rules)
    b.submit("ana", 1, round="open" if rules else None)
    b.freeze()
    held = {"round": "secret", "values": {"wins": 777_000_777}} if rules else {}
    results = web.post(
        [{"board": "b", "player": each, "score": 777_000_776 + (each != "ana")} | held for each in ("ana", "a secret")]
    )
    assert [(each["held"], each["score"]) for each in results] == [(True, 1), (True, None)]
    text = all_that_can_be_read(web, "b", "ana")
    assert ('"waiting": 1' in text, "secret" in text, "77700077" in text.replace(",", "")) == (True, False, False)
    assert web.get("player", 404, board="b", player="a secret")["message"] == "'a secret' has no score on 'b'"
    with web.stream(board="b", player="a secret") as frames:
        assert frames.until(lambda frame: "follow" in frame)["follow"] == {
            "player": "a secret",
            "position": None,
            "rows": [],
        }


def test_a_freeze_from_a_past_time_takes_its_scores_out_of_the_race(web, b, monkeypatch):
    monkeypatch.setattr("dashboard.live.race._REREAD_PAUSE", 10**6)
    b.create(history="all")
    b.submit("ana", 1, at="2h ago")
    b.submit("ana", 777_000_776)
    with web.stream(board="b", race=1) as early:
        assert "777000777" in json.dumps(early.until(lambda frame: "race" in frame)["race"])
        b.freeze(at="1h ago")
        early.until(lambda frame: frame["frozen"] and frame["rows"][0]["score"] == 1)
        assert "777000777" not in all_that_can_be_read(web, "b", "ana")


def test_on_loopback_other_host_names_are_refused(serve):
    web, proxied = serve("b"), serve("b", public_url="https://Scores.example/live/")

    def status(web, host, path=""):
        return web.client.get(path, headers={"Host": host}).status_code

    assert {status(web, host) for host in ("localhost", "LOCALHOST:9", "127.0.0.1:1", "[::1]:80")} == {200}
    others = ("scores.example", "localhost.example", "127.0.0.1.example", "localhost@example", "localhost:1:2", "")
    paths = ("", "api/standings?board=b", "api/stream?board=b", "static/page.js")
    assert {status(web, host, path) for host in others for path in paths} == {403}
    assert [status(proxied, host) for host in others[:2]] == [200, 403]
    assert proxied.get("link") == {"url": "https://Scores.example/live/", "is_local": False}
    assert (
        "access-control-allow-origin"
        not in web.client.get("api/boards", headers={"Origin": "http://a.example"}).headers
    )


def test_the_address_for_others_is_never_localhost_beyond_loopback(monkeypatch):
    monkeypatch.setattr("ranktop.web.addresses._own_addresses", lambda: [ipaddress.ip_address("192.168.1.5")])
    anywhere = Addresses(ipaddress.ip_address("0.0.0.0"), 8000, None)
    assert anywhere.answers_to("laptop.local:8000")
    assert {anywhere.for_others(host) for host in ("localhost:8000", "0.0.0.0:8000", "a/b", "")} == {
        "http://192.168.1.5:8000/"
    }
    assert anywhere.for_others("laptop.local:80") == "http://laptop.local:80/"


@pytest.mark.parametrize("view", ["", "projector", "overlay"])
def test_each_view_has_a_strict_policy_and_is_sent_only_once(web, view):
    page = web.client.get("", params={"view": view})
    policy = page.headers["content-security-policy"]
    assert ("default-src 'none'" in policy, "unsafe" in policy, page.headers["content-encoding"]) == (
        True,
        False,
        "gzip",
    )
    assert web.client.get("", params={"view": view}, headers={"If-None-Match": page.headers["etag"]}).status_code == 304
    assert web.client.get("?view=other").status_code == 400
