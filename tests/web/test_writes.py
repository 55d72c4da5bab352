import json
from concurrent.futures import ThreadPoolExecutor
from dataclasses import fields
from inspect import signature

import jsonschema
import pytest

from leaderboard import AsyncLeaderboard, Result, Row
from ranktop.web import openapi
from ranktop.web.bodies import Match, Ranking, Score, Transfer
from tests.support.web import TOKEN, conforms

ANA = {"board": "b", "player": "ana", "score": 10}


def scores(board):
    return {entry.player: entry.score for entry in board.standings()}


def test_it_takes_all_that_the_library_does_and_gives_all_that_it_returns(web):
    calls = AsyncLeaderboard.submit, AsyncLeaderboard.submit_match, AsyncLeaderboard.submit_ranking
    for kind, call in zip((Score, Match, Ranking, Transfer), (*calls, AsyncLeaderboard.transfer), strict=True):
        assert {*kind.__struct_fields__} - {"board"} == {*signature(call).parameters} - {"self"}
    assert web.post(ANA).keys() == {each.name for each in fields(Result)}


def test_a_score_with_every_option(web, b):
    b.create(rounds="all", tiebreak=["wins"], history="all", ties="first")
    options = {"values": {"wins": 2}, "round": 1, "data": {"replay": "r7"}, "profile": {"username": "Ana"}}
    result = web.post(ANA | options | {"at": "2026-01-05T10:00:00Z", "id": "m1", "league": None})
    (logged,) = b.history()
    assert (result["score"], result["rank"], result["values"], result["submission"]) == (10, 1, {"wins": 2}, logged.id)
    assert (logged.at.day, logged.round, logged.data, b.profile("ana")) == (
        5,
        "1",
        {"replay": "r7"},
        {"username": "Ana"},
    )
    assert web.post(ANA | {"round": "1", "score": 4.5, "mode": "set"})["score"] == 4.5
    assert web.post(ANA | {"round": "1", "player": 7, "only_existing": True})["score"] is None


def test_a_game_takes_a_score_in_a_league(serve, arena):
    web, score = serve("arena"), {"board": "arena", "player": "new", "score": 1}
    assert [web.post(score | more)["league"] for more in ({}, {"league": "high"}, {"board": "arena/high"})] == [
        "low",
        "high",
        "high",
    ]
    assert web.post(score | {"board": "arena/hall"}, 409)["error"] == "conflict"


def test_matches(web, b):
    match = {"board": "b", "home": "Sales", "home_score": 2, "away": "Dev", "away_score": 1}
    assert "--matches 3,1,0" in web.post(match, 400, to="matches")["message"]
    b.create(matches=(3, 1, 0))
    for duplicate in (False, True):
        first, second = web.post([match, match], key="k", to="matches")
        assert (first["home"]["score"], second["home"]["score"], second["away"]["duplicate"]) == (3, 6, duplicate)
    assert scores(b) == {"Sales": 6, "Dev": 0}


def test_rated_matches_and_rankings(web, b):
    ranking = {"board": "b", "sides": [["ana", "bo"], ["cy", 7]]}
    assert "--scoring openskill" in web.post([ranking], 400, to="rankings")["message"]
    b.create(scoring="openskill")
    for duplicate in (False, True):
        results = web.post(ranking, key="k", to="rankings")["results"]
        assert [(each["player"], each["rank"]) for each in results] == [("ana", 1), ("bo", 1), ("cy", 3), ("7", 3)]
        assert {each["duplicate"] for each in results} == {duplicate}
    match = {"board": "b", "home": "cy", "home_score": 2, "away": "ana", "away_score": 1}
    assert web.post(match, to="matches")["home"]["values"]["played"] == 2
    before = scores(b)
    assert "backdated" in web.post([match, match | {"at": "2026-01-05T10:00:00Z"}], 400, to="matches")["message"]
    assert "twice" in web.post([ranking, ranking | {"sides": [["a"], ["a"]]}], 400, to="rankings")["message"]
    assert "sides must be a list" in web.post(ranking | {"sides": ["a", "b"]}, 400, to="rankings")["message"]
    assert "only results" in web.post(ANA, 400)["message"]
    assert scores(b) == before


def test_limits_and_attempts_have_errors_of_their_own(web, b):
    b.create(mode="best", attempts=3, min_score=0)
    assert web.post(ANA | {"score": -0.5}, 400)["error"] == "out_of_range"
    refused = web.post([ANA | {"score": score} for score in (1, -1, 3, 2, 9)], 400)
    assert [each.get("error") for each in refused["results"]] == [None, "out_of_range", None, None, "no_attempts_left"]
    assert scores(b) == {"ana": 3}


def test_guilds(web, b):
    move = {"board": "b", "member": "ana", "old": "owls", "new": "bats"}
    assert web.post(move, 409, to="transfers")["error"] == "conflict"
    b.create(members="all")
    assert "member" in web.post(ANA, 400)["message"]
    web.post([ANA | {"player": "owls", "member": member} for member in ("ana", 7)])
    assert [web.post(move, key=key, to="transfers")["moved"] for key in "kkx"] == [True, True, False]
    assert scores(b) == {"owls": 10, "bats": 10}
    assert web.get("player", board="b", player="bats")["members"] == [{"player": "ana", "score": 10, "counts": True}]
    assert web.post(move | {"member": 7, "new": None}, to="transfers") == {"moved": True}
    assert scores(b) == {"bats": 10}
    b.submit_many(Row("bats", 1, member=n) for n in range(999))
    assert web.post(ANA | {"player": "bats", "member": "late"}, 409)["error"] == "team_full"


def test_a_key_counts_once_at_once_in_any_order_of_fields_and_after_a_restart(serve, web, b):
    with ThreadPoolExecutor(8) as pool:
        results = list(pool.map(lambda _: web.post(ANA, key="k"), range(8)))
    assert sorted(each["duplicate"] for each in results) == [False] + [True] * 7
    assert web.post(dict(reversed(ANA.items())), key="k")["duplicate"]
    assert serve("b").post(ANA, key="k")["duplicate"]
    assert web.post(ANA, key="other")["score"] == 20


def test_a_list_with_a_key_counts_each_item_once(serve, web, b):
    items = [ANA, ANA, ANA | {"player": "bo"}, ANA | {"id": "own"}]
    assert [each["score"] for each in web.post(items, key="k")] == [10, 20, 10, 30]
    assert all(each["duplicate"] for each in serve("b").post(items, key="k"))
    assert web.post(ANA | {"id": "own"})["duplicate"]
    assert (scores(b), web.post([])) == ({"ana": 30, "bo": 10}, [])


@pytest.mark.parametrize("change", [{"score": -2}, {"player": "bo"}, {"data": {"a": [2]}}])
def test_a_key_with_another_body_is_refused(web, b, change):
    first = ANA | {"score": -1, "data": {"a": [1]}}
    web.post(first, key="k")
    assert web.post(first | change, 422, key="k")["error"] == "key_reused"
    assert scores(b) == {"ana": -1}


def test_a_key_is_free_again_if_nothing_counted(web, b):
    web.post(ANA | {"round": 1}, 400, key="k")
    assert web.post(ANA, key="k")["score"] == 10
    b.reset()
    b.ban("ana")
    web.post(ANA, 403, key="k")
    web.post(ANA | {"score": 1}, 422, key="k")
    for key in ("", "k" * 201):
        assert "Idempotency-Key" in web.post(ANA, 400, key=key)["message"]


def test_a_lost_reply_is_uncertain_and_its_repeat_counts_once(serve, proxy, b):
    web = serve("b", at=proxy.url, retry_for=0.3)
    web.post(ANA, key="first")
    proxy.fate = lambda: "cut"
    assert web.post(ANA, 503, key="k")["error"] == "uncertain"
    # A backdated score waits for those before it.
    items = [ANA | {"player": "bo", "at": at} for at in (None, "2026-01-01", None)]
    failure = web.post(items, 503, key="list")
    assert [each["error"] for each in failure["results"]] == ["uncertain", "unavailable", "unavailable"]
    proxy.lose(0)
    web.post(ANA | {"score": 1}, 422, key="k")
    assert web.post(ANA, key="k")["duplicate"]
    assert [each["duplicate"] for each in web.post(items, key="list")] == [True, False, False]
    assert scores(b) == {"ana": 20, "bo": 30}


def test_a_list_keeps_its_order(web):
    items = [ANA | {"score": n, "mode": "set"} | ({"profile": {"username": "Ana"}} if n % 3 else {}) for n in range(40)]
    assert [each["previous_score"] for each in web.post(items)] == [None, *range(39)]
    assert [each["rank"] for each in web.post([ANA | {"player": n, "score": -n} for n in range(40)])] == [*range(2, 42)]


def test_a_list_keeps_each_games_order_and_takes_few_scripts(serve, arena, b, raw):
    web, names = serve("arena", "b"), ["b", "arena"] * 100 + ["arena/low", "b", "arena"]
    items = [{"board": name, "player": "new", "score": 1} for name in names]
    web.post(items[-3:])
    raw.config_resetstat()
    totals = [each["score"] for each in web.post(items)]
    assert totals[:200:2] + totals[201:202] == list(range(2, 103))
    assert totals[1:200:2] + totals[200::2] == list(range(3, 105))
    assert raw.info("commandstats")["cmdstat_evalsha"]["calls"] < 10


def test_the_last_profile_in_a_list_stands_whatever_its_board(serve, arena, b):
    items = [
        ANA | {"board": name, "profile": {"username": username}} for name, username in (("b", "Old"), ("arena", "New"))
    ]
    serve("arena", "b").post(items)
    assert b.profile("ana") == {"username": "New"}


def test_a_list_looks_a_league_up_once_and_still_checks_each_kind_of_item(serve, arena, monkeypatch):
    web, item, asked = serve("arena"), {"board": "arena/low", "player": "p1", "score": 1}, []
    read = web.site.published.read
    monkeypatch.setattr(web.site.published, "read", lambda name: asked.append(name) or read(name))
    assert (len(web.post([item] * 20)), asked) == (20, ["arena/low"])
    arena.create(profiles="user:")
    assert web.post([item, item | {"profile": {"password_hash": "x"}}], 400)["item"] == 1


def test_a_key_is_not_taken_for_an_id(web):
    web.post(ANA | {"id": 41})
    assert web.post(ANA, key="41")["score"] == 20


BAD = [
    (5, "must be an object"),
    ({"board": "b", "player": "ana"}, "score is missing"),
    (ANA | {"score": None}, "score must be a number, not None"),
    (ANA | {"\ud800": 1}, "has no field"),
    (ANA | {"x" * 100_000: 1}, "xxx...xxx"),
    (ANA | {"scroe": 1}, "did you mean 'score'"),
    (ANA | {"board": ["b"]}, "board must be text"),
    (ANA | {"score": "10"}, "must be a number"),
    (ANA | {"score": True}, "score must be a number, not True"),
    (ANA | {"score": float("nan")}, "finite"),
    (ANA | {"score": 2**53 + 1}, "2^53"),
    (ANA | {"score": 10**400}, "2^53"),
    (ANA | {"player": True}, "player must be text or a whole number, not True"),
    (ANA | {"player": ""}, "1 to 256 bytes"),
    (ANA | {"player": 1.5}, "player must be"),
    (ANA | {"player": "\ud800"}, "not valid Unicode"),
    (ANA | {"mode": ["set"]}, "mode must be one of"),
    (ANA | {"mode": "\ud800"}, "mode must be one of"),
    (ANA | {"only_existing": "false"}, "true or false"),
    (ANA | {"values": [1]}, "values must be"),
    (ANA | {"values": {"wins": 1}}, "has no value 'wins'"),
    (ANA | {"values": {"wins": True}}, "each value is a number, not {'wins': True}"),
    (ANA | {"round": 1}, "has no rounds"),
    (ANA | {"data": "x"}, "data must be"),
    (ANA | {"data": {"a": "x" * 5000}}, "4,096 bytes"),
    (ANA | {"data": {"\ud800": 1, "a": 2}}, "data must hold only"),
    (ANA | {"at": {}}, "at must be"),
    (ANA | {"at": "soon"}, "soon"),
    (ANA | {"at": "tomorrow 12:00"}, "future"),
    (ANA | {"league": "gold"}, "league"),
    (ANA | {"id": {}}, "id must be"),
    (ANA | {"profile": {"a": []}}, "profile must be an object in which each value is text or a whole number"),
]


def test_a_bad_score_is_named_and_nothing_in_its_list_counts(web, raw):
    for item, cause in BAD:
        assert cause in web.post(item, 400)["message"]
        failure = web.post([ANA, item], 400, key="k")
        assert (cause in failure["message"], failure["item"], raw.exists("b")) == (True, 1, 0), item
    assert web.post([ANA, ANA | {"board": "other"}], 404)["item"] == 1
    for body in (b"", b"{", b"\xff", b"[" * 100_000, b"9" * 5000):
        assert "not JSON" in web.post(body, 400)["message"]
    deep = json.dumps(ANA | {"data": "here"}).replace('"here"', '{"a":' * 600 + "1" + "}" * 600)
    assert "nested" in web.post(deep.encode(), 400, key="deep")["message"]
    assert raw.dbsize() == 0


def test_data_nested_almost_too_deeply_to_parse_is_refused(web):
    # The parser gives up just short of 1,000 in Python 3.11, and much deeper in later versions.
    for depth in (*range(940, 1000), *range(5000, 100_000, 5000)):
        deep = json.dumps(ANA | {"data": {"a": "here"}}).replace('"here"', "[" * depth + "]" * depth)
        assert web.post(deep.encode(), 400)["error"] == "invalid"


def test_a_byte_order_mark_and_an_id_that_is_not_utf8(web, raw):
    body = json.dumps(ANA | {"player": "\udcff"}).encode("utf-8-sig")
    assert web.post(body, key="k")["player"] == "\udcff"
    assert raw.zscore("b", b"\xff") == 10


def test_null_is_the_same_as_leaving_a_field_out(web):
    web.post(ANA, key="k")
    assert web.post(dict.fromkeys(Score.__struct_fields__) | ANA, key="k")["duplicate"]


def test_the_document_describes_a_score():
    schema = openapi.document()["paths"]["/api/scores"]["post"]["requestBody"]["content"]["application/json"]["schema"]
    conforms([ANA, dict.fromkeys(Score.__struct_fields__) | ANA], schema)
    for bad in ({"board": "b"}, ANA | {"scroe": 1}, ANA | {"score": True}, ANA | {"mode": "most"}):
        with pytest.raises(jsonschema.ValidationError):
            conforms(bad, schema)


def test_a_list_needs_its_rounds_before_any_of_it_counts(web, b):
    b.create(rounds="all")
    assert "round" in web.post([ANA | {"round": 1}, ANA], 400)["message"]
    assert b.size() == 0


def test_what_a_board_refuses(web, b):
    b.submit("eve", 1)
    b.ban("eve")
    assert web.post(ANA | {"player": "eve"}, 403)["error"] == "banned"
    failure = web.post([ANA, ANA | {"player": "eve"}, ANA], 403)
    assert [each.get("error") or each["score"] for each in failure["results"]] == [10, "banned", 20]
    assert "2 of the 3 items counted" in failure["message"]
    b.create(ends="2020-01-01")
    assert "ended" in web.post(ANA, 409)["message"]


def test_limits(web, b):
    assert len(web.post([ANA | {"player": n} for n in range(1000)])) == b.size() == 1000
    assert "1,000 items" in web.post([ANA] * 1001, 413)["message"]
    assert "1,048,576 bytes" in web.post(b" " * (2**20 + 1), 413)["message"]
    endless = (b" " * 2**16 for _ in range(17))
    assert (
        web.client.post("api/scores", content=endless, headers={"Authorization": f"Bearer {TOKEN}"}).status_code == 413
    )


def test_writing_needs_the_token(serve, web, raw):
    for token in ("wrong", TOKEN[:-1], TOKEN + "x"):
        assert web.post(ANA, 401, token=token)["error"] == "unauthorized"
    for headers in (
        {},
        {"Authorization": TOKEN},
        {"Authorization": f"Basic {TOKEN}"},
        {"Authorization": b"Bearer \xff"},
    ):
        refusal = web.client.post("api/scores", json=ANA, headers=headers)
        assert (refusal.status_code, refusal.headers["www-authenticate"]) == (401, "Bearer")
    for to in ("scores", "matches"):
        assert serve("b", token="").post(ANA, 403, to=to)["error"] == "read_only"
    assert raw.dbsize() == 0


def test_a_claimed_season_takes_only_a_correction(clock, web, b):
    clock.set_time("2027-03-02 12:00")
    b.create(every="day")
    b.submit("ana", 1)
    clock.advance(days=1)
    b.claim_season("payout").done()
    late = ANA | {"at": "2027-03-02T09:00:00Z"}
    assert web.post(late, 409)["error"] == "conflict"
    assert [each["score"] for each in web.post([late | {"correction": True}] * 2)] == [11, 21]
