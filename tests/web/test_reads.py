import json

import pytest

from leaderboard import Row
from ranktop.web import openapi
from tests.support.proxy import Proxy


def players(listing):
    return [row["player"] for row in listing["rows"]]


@pytest.mark.parametrize("rules", [{}, {"ties": "dense", "order": "asc"}, {"rounds": 1, "tiebreak": ["wins"]}], ids=str)
@pytest.mark.parametrize("frozen", [False, True])
def test_the_rows_are_the_commands(web, b, ranktop, rules, frozen):
    b.create(**rules)
    more = [({"wins": 1}, "1"), ({"wins": 2}, "2")] if "rounds" in rules else [()]
    b.submit_many(Row(player, score, *each) for player, score in [("ana", 2.5), ("bo", 7), ("cy", 7)] for each in more)
    b.set_profile("bo", {"username": "Bo", "avatar": "🦊"})
    if frozen:
        b.freeze()
        b.submit_many([Row("ana", 9, *more[0])])
    standings = web.get("standings", board="b")
    assert json.dumps(standings["rows"]) == json.dumps(json.loads(ranktop("top", "b", "--format", "json").stdout))
    assert (standings["size"], standings["frozen"], standings["avatars"]) == (3, frozen, {"bo": "🦊"})


def test_pages_neither_overlap_nor_skip(web, b):
    b.submit_many((f"p{n}", -n) for n in range(30))
    pages = [players(web.get("standings", board="b", start=start)) for start in (1, 26, 31, 2**32)]
    assert pages == [[f"p{n}" for n in range(25)], [f"p{n}" for n in range(25, 30)], [], []]


def test_a_board_that_has_no_scores_yet(web):
    assert (web.get("standings", board="b")["rows"], web.get("search", board="b", q="a")["rows"]) == ([], [])
    assert web.get("seasons", board="b")["seasons"] == []


def test_a_player_and_their_neighbours(web, b):
    b.submit_many({"ana": 3, "bo": 2, "cy": 2, "di": 1})
    b.set_profile("bo", {"username": "Bo", "avatar": "🦊"})
    assert web.get("player", board="b", player="bo") == {
        "rank": 2,
        "player": "bo",
        "score": 2,
        "username": "Bo",
        "avatar": "🦊",
        "position": 3,
        "percentile": 75,
        "home": "b",
        "zone": 0,
        "board": "b",
        "season": None,
        "size": 4,
        "frozen": False,
    }
    around = web.get("neighbours", board="b", player="di", n=1)
    assert (players(around), around["start"]) == (["cy", "bo", "di"], 2)
    assert web.get("neighbours", 404, board="b", player="ed")["error"] == "no_such_player"


def test_a_game(serve, arena, clock):
    web = serve("arena")
    assert web.get("boards")["boards"] == [
        {
            "name": "arena",
            "title": "The Arena",
            "has_cohorts": False,
            "leagues": [
                {"name": "arena/high", "title": "High", "has_cohorts": True},
                {"name": "arena/low", "title": "Low", "has_cohorts": True},
                {"name": "arena/hall", "title": "Hall of fame", "has_cohorts": False},
            ],
        }
    ]
    assert [web.get("standings", board=f"arena{part}")["size"] for part in ("", "/low", "/low/2")] == [10, 9, 3]
    own = web.get("player", board="arena", player="p7")
    assert (own["board"], own["rank"], own["size"]) == ("arena/low/2", 2, 3)
    clock.advance(hours=1)
    assert [season["label"] for season in web.get("seasons", board="arena")["seasons"]] == ["2", "1"]
    assert [web.get("standings", board="arena/low", season=each)["size"] for each in (0, -1, 1)] == [0, 9, 9]
    assert web.get("player", board="arena", player="star", season=-1)["home"] == "arena/high/1"
    assert players(web.get("search", board="arena", q="st", season=-1)) == ["star"]
    assert "nonsense" in web.get("standings", 400, board="arena/low", season="nonsense")["message"]


def test_a_search_ignores_case_and_accents_and_puts_the_closest_first(web, b):
    names = {"1": "Marie-José", "2": "Josée", "3": "JOSÉ", "4": "Bo", "jose5": None}
    b.submit_many((player, -n) for n, player in enumerate(names))
    b.set_profiles({player: {"username": name} for player, name in names.items() if name})
    found = web.get("search", board="b", q=" jose ")
    assert (players(found), found["complete"]) == (["3", "2", "jose5", "1"], True)
    assert players(web.get("search", board="b", q="*")) == []


@pytest.mark.parametrize("most_listed", [10, 2000])
def test_a_search_gives_twenty_at_most(web, b, monkeypatch, most_listed):
    monkeypatch.setattr("dashboard.web.finder.MOST_LISTED", most_listed)
    b.submit_many((f"p{n}", -n) for n in range(1200))
    b.set_profile("p1199", {"username": "Zed"})
    many, one = (web.get("search", board="b", q=text) for text in ("P1", "zed"))
    assert (len(many["rows"]), many["complete"]) == (20, False)
    assert (one["rows"], one["complete"]) == (
        [{"rank": 1200, "player": "p1199", "score": -1199, "username": "Zed"}],
        True,
    )


def test_searches_of_a_large_board_are_limited(serve, b, monkeypatch):
    b.submit_many({"ana": 1, "bo": 2})
    monkeypatch.setattr("dashboard.web.finder.MOST_LISTED", 1)
    monkeypatch.setattr("dashboard.web.finder.SCAN_SECONDS", 0)
    assert serve("b").get("search", board="b", q="ana")["complete"] is False
    monkeypatch.setattr("dashboard.web.finder.MOST_SCANS", 0)
    assert serve("b").get("search", 429, board="b", q="ana")["error"] == "busy"


def test_what_other_programs_write(web, b, raw):
    b.create(ties="first")
    b.submit("ana", 1)
    raw.zadd("b", {b"\xff": "inf", "bo": 1e300})
    rows = web.get("standings", board="b")["rows"]
    assert [(row["player"], row["score"]) for row in rows] == [("\udcff", "inf"), ("bo", 1e300), ("ana", 1)]
    with web.stream(board="b", player="bo", race=1) as frames:
        frame = frames.until(lambda frame: "race" in frame)
        assert ([row["name"] for row in frame["rows"]], frame["rows"][0]["text"]) == (["\\xff", "bo", "ana"], "∞")
        assert "not in their final order" in frame["notice"]


@pytest.mark.parametrize(
    ("name", "parameters", "cause"),
    [
        ("standings", {}, "board is missing"),
        ("standings", {"board": "b", "count": 1001}, "from 0 to 1,000"),
        ("standings", {"board": "b", "start": 0}, "start must be"),
        ("standings", {"board": "b", "start": "9" * 5000}, "start must be"),
        ("standings", {"board": "b", "count": "²"}, "count must be"),
        ("standings", {"board": "b", "season": "-1"}, "has no seasons"),
        ("standings", {"board": "b" * 257}, "at most 256"),
        ("standings", {"board": ""}, "board is missing"),
        ("player", {"board": "b"}, "player is missing"),
        ("neighbours", {"board": "b", "player": "a", "n": 101}, "from 0 to 100"),
        ("search", {"board": "b", "q": "a" * 65}, "at most 64"),
        ("search", {"board": "b", "q": " "}, "nothing to search"),
        ("stream", {"board": "b", "count": 101}, "from 1 to 100"),
    ],
)
def test_an_unusable_parameter_is_named(web, name, parameters, cause):
    assert cause in web.get(name, 400, **parameters)["message"]


def test_an_id_is_text_whatever_it_looks_like_and_other_parameters_are_ignored(web, b):
    for player in ("null", "007", "true"):
        b.submit(player, 1)
        assert web.get("player", board="b", player=player, season="", other=1)["player"] == player
        with web.stream(board="b", player=player) as frames:
            assert frames.until(lambda frame: "follow" in frame)["follow"]["player"] == player
    assert "count must be" in web.get("standings", 400, other=1, board="b", count=-1)["message"]


def test_the_document_describes_the_parameters():
    parameters = {each["name"]: each for each in openapi.document()["paths"]["/api/neighbours"]["get"]["parameters"]}
    assert [name for name, each in parameters.items() if each["required"]] == ["board", "player"]
    assert parameters["n"]["schema"].items() >= {"type": "integer", "default": 2, "minimum": 0, "maximum": 100}.items()


def test_failures_of_redis_name_the_cause_and_not_the_server(serve, shared_server, raw):
    raw.set("b", "text", ex=60)
    with Proxy(shared_server.port) as proxy:
        web = serve("b", at=proxy.url)
        assert web.get("standings", 409, board="b")["error"] == "wrong_type"
        assert web.get("boards")["boards"][0]["name"] == "b"
        proxy.target = None
        proxy.cut_all()
        assert web.get("standings", 503, board="b") == {
            "error": "unavailable",
            "message": "the Redis server is not answering",
        }
        assert web.client.get("").status_code == 200


def test_every_address_of_the_api_is_described_and_the_others_are_refused(web):
    assert web.client.get("openapi.json").json() == openapi.document()
    for path, operations in openapi.document()["paths"].items():
        refusal = web.client.request("GET" if "post" in operations else "POST", path)
        assert (refusal.status_code, refusal.json()["error"]) == (405, "method_not_allowed")
        assert next(iter(operations)).upper() in refusal.headers["allow"]
    for path in ("api/other", "api/standings/", "static/none.js", "static/..%2Ffeed.py"):
        assert web.client.get(path).json()["error"] == "not_found"
