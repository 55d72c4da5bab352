"""The addresses behind the scorekeeper's page: what an edit does, and what the link's secret cannot do."""

import itertools
import random
import re
from concurrent.futures import ThreadPoolExecutor

import pytest

from leaderboard import own_profiles
from tests.support.web import TOKEN

SECRET = "the-links-secret"
KEY = {"Authorization": f"Bearer {SECRET}"}


@pytest.fixture
def web(serve, b):
    b.create(history="all", profiles=own_profiles("b"))
    return serve("b", "other", secret=SECRET)


@pytest.fixture
def edit(web):
    ids = itertools.count()

    def edit(kind, player="", text="", status=200, **fields):
        body = {"board": "b", "id": str(next(ids)), "kind": kind, "player": player, "text": text} | fields
        response = web.client.post("api/scorekeeper/edits", json=body, headers=KEY)
        assert response.status_code == status, response.text
        return response.json()

    return edit


@pytest.mark.parametrize("seed", range(3))
def test_edits_that_come_again_in_any_order_count_once(edit, b, seed):
    dice, teams = random.Random(seed), ["Owls", "Bats", "Søren & co"]
    taps = [(dice.choice(teams), dice.choice(["1", "5", "0.5", "-2"]), dice.choice("12"), f"t{n}") for n in range(20)]
    with ThreadPoolExecutor(4) as phones:
        list(phones.map(lambda team: edit("join", team, round="1"), teams * 2))
        list(phones.map(lambda t: edit("add", t[0], t[1], round=t[2], id=t[3]), dice.sample(taps * 2, 40)))
    assert dict(b.get_top()) == {team: sum(float(tap[1]) for tap in taps if tap[0] == team) for team in teams}


def test_a_repeat_neither_overwrites_a_correction_nor_returns_after_an_undo(edit, b):
    edit("join", "Owls", round="1")
    first = edit("set", "Owls", "7", round="1", id="first")["submission"]
    second = edit("set", "Owls", "8.5", round="1", id="second")["submission"]
    assert (edit("set", "Owls", "7", round="1", id="first")["submission"], b.get_score("Owls")) == (first, 8.5)
    for _ in range(2):
        edit("undo", text=second)
        edit("set", "Owls", "8.5", round="1", id="second")
        assert b.get_score("Owls") == 7
    b.create(ends="now")
    assert edit("set", "Owls", "7", round="1", id="first")["submission"] == first
    assert "ended" in edit("set", "Owls", "9", 409, round="1")["message"]


def test_a_joker_doubles_one_round_of_a_team(edit, b):
    def cells(reply):
        return reply["state"]["teams"][0]["cells"]

    edit("join", "Owls", round="1")
    edit("set", "Owls", "3", round="1")
    b.freeze()
    for _ in range(2):
        held = edit("set", "Owls", "7.5x2", round="2", id="joker")
    assert (cells(held), held["state"]["submissions"][-1]["text"]) == ({"1": "3", "": "3"}, None)
    assert held["state"]["teams"][0]["joker"] == "2"
    assert "in Round 2" in edit("set", "Owls", "4x2", 400, round="3")["message"]
    b.unfreeze()
    assert cells(edit("add", "Owls", "1", round="2")) == {"1": "3", "2": "8.5\N{MULTIPLICATION SIGN}2", "": "20"}
    assert b.entry("Owls").values == {"joker": 2}
    edit("set", "Owls", "8", round="2")
    edit("set", "Owls", "4x2", round="1")
    assert (b.entry("Owls").rounds, b.entry("Owls").values) == ({"1": 8, "2": 8}, {"joker": 1})


def test_an_undo_brings_back_a_joker_only_if_the_team_has_no_other(edit, b):
    edit("join", "Owls", round="1")
    edit("set", "Owls", "7x2", round="1")
    correction = edit("set", "Owls", "7", round="1")["submission"]
    second = edit("set", "Owls", "4x2", round="2")["submission"]
    assert "second joker, beside Round 2" in edit("undo", text=correction, status=400)["message"]
    edit("undo", text=second)
    edit("undo", text=correction)
    assert (b.entry("Owls").rounds, b.entry("Owls").values) == ({"1": 14}, {"joker": 1})


def test_a_joker_in_a_named_round_has_its_number_and_outlasts_the_listed_entries(edit, b):
    b.create(rounds="all", mode="set", max_score=15)
    b.submit("Owls", 3, round="Film")
    assert "makes that 16" in edit("set", "Owls", "8x2", 400, round="Music")["message"]
    assert b.rules().show == ()
    edit("set", "Owls", "7x2", round="Music")
    b.submit_many([("Bats", n % 9, None, "Film") for n in range(1000)])
    teams = edit("set", "Bats", "1", round="Film")["state"]["teams"]
    assert (teams[0]["cells"]["Music"], b.entry("Owls").values) == ("7\N{MULTIPLICATION SIGN}2", {"joker": 2})


def test_a_repeat_is_taken_after_its_cell_has_gained_a_joker_or_values(edit, b):
    b.create(rounds="all", mode="set", tiebreak=["off"])
    edit("join", "Owls", round="1")
    repeats = [("add", "1", "1"), ("set", "5", "2")]
    for kind, text, round_name in repeats:
        edit(kind, "Owls", text, round=round_name, id=kind)
    edit("set", "Owls", "8x2", round="1")
    edit("set", "Owls", "6 off=3", round="2")
    for kind, text, round_name in repeats:
        edit(kind, "Owls", text, round=round_name, id=kind)
    assert b.entry("Owls").rounds == {"1": 16, "2": 6}


def test_a_correction_keeps_values_that_are_older_than_the_history(edit, b):
    b.create(rounds="all", mode="set", tiebreak=["off"], history=None)
    b.submit("Owls", 3, values={"off": 2}, round="1")
    b.create(history="all")
    edit("set", "Owls", "9", round="1")
    assert (b.get_score("Owls"), b.entry("Owls").values) == (9, {"off": 2})


@pytest.mark.parametrize("frozen", [False, True])
@pytest.mark.parametrize(
    "rules", [{"rounds": "all", "mode": "set"}, {"mode": "add"}, {"mode": "set", "attempts": 9}], ids=str
)
def test_a_corrected_score_keeps_its_values(edit, b, rules, frozen):
    b.create(tiebreak=["off by:asc"], show=["table"], **rules)
    cell = {"round": "1"} if "rounds" in rules else {}
    b.submit("Owls", 6, values={"off by": 9, "table": 0}, **cell)
    if frozen:
        b.freeze()
    edit("set", "Owls", "6 off by=3", **cell)
    edit("set", "Owls", "7", **cell)
    (owls,) = b.standings(unfrozen=True)
    assert (owls.score, owls.values["off by"], owls.values["table"]) == (7, 3, 0)


@pytest.mark.parametrize(
    "rules", [{}, {"mode": "best", "rounds": "all"}, {"mode": "set", "rounds": "all", "order": "asc"}], ids=str
)
def test_a_joker_is_refused_where_it_makes_no_sense(edit, b, rules):
    b.create(**rules)
    cell = {"round": "1"} if "rounds" in rules else {}
    b.submit("Owls", 6, **cell)
    assert "joker" in edit("set", "Owls", "7x2", 400, **cell)["message"]
    assert (b.get_score("Owls"), b.rules().show) == (6, ())


def test_new_points_for_a_leagues_team_keep_its_matches(edit, b):
    b.create(matches=(3, 1, 0))
    b.submit_match("Owls", 2, "Bats", 1)
    edit("set", "Owls", "1")
    assert (b.get_score("Owls"), b.entry("Owls").values["for"]) == (1, 2)


def test_names_are_neither_doubled_nor_merged(edit, b):
    with ThreadPoolExecutor(4) as phones:
        list(phones.map(lambda name: edit("join", name), ["Owls", "owls", "OWLS ", "Bats"]))
    assert sorted(player.lower() for player, _ in b.get_top()) == ["bats", "owls"]
    first = edit("add", "Bats", "3", id="tap")["submission"]
    assert "already" in edit("rename", "Bats", "oWls", 409)["message"]
    for old, new in [("Bats", "Kats"), ("Kats", "Cats"), ("Kats", "Cats")]:
        edit("rename", old, new)
    assert edit("add", "Bats", "3", id="tap")["submission"] == first
    edit("add", "Bats", "1")
    edit("join", "cats")
    assert "no longer" in edit("add", "Rats", "1", 400)["message"]
    edit("add", "Kats", "9", newcomers=["Kats"])
    assert (b.get_score("Cats"), b.get_score("Kats"), b.size()) == (4, 9, 3)


def test_a_join_that_came_twice_can_be_undone(edit, b):
    edit("join", "Typo", id="join")
    edit("undo", text=edit("join", "Typo", id="join")["submission"])
    assert b.size() == 0


def test_a_name_that_other_boards_share_is_not_changed(edit, b):
    b.create(profiles=None)
    edit("join", "Owls")
    assert "shares" in edit("rename", "Owls", "Bats", 409)["message"]
    assert b.profile("Owls") == {}


@pytest.mark.parametrize(
    ("rules", "result", "standings"),
    [
        ({"order": "asc", "mode": "best", "display": "time"}, ("best", "Ash", "1:36.5"), [("Ash", 96.5)]),
        ({"scoring": "elo"}, ("match", "Ash", "1-0"), [("Ash", 1516), ("Birch", 1484)]),
    ],
)
def test_where_0_would_be_a_result_a_player_joins_with_their_first(edit, b, rules, result, standings):
    b.create(**rules)
    assert (edit("join", "Ash")["state"]["joins_by_result"], b.size()) == (True, 0)
    edit(*result, opponent="Birch", newcomers=["Ash", "Birch"])
    assert b.get_top() == standings


@pytest.mark.parametrize("rules", [{}, {"rounds": "all"}, {"mode": "best"}, {"matches": (3, 1, 0)}])
def test_nothing_that_a_scorekeeper_is_sent_depends_on_a_held_score(edit, b, rules):
    b.create(**rules)
    in_round = {"round": "1"} if "rounds" in rules else {}
    b.submit_many([(team, 2, None, in_round.get("round")) for team in ("Owls", "Bats")])
    b.freeze()
    seen = []
    for held in (0, 2, 7331):
        if "matches" in rules:
            hidden = b.submit_match("Owls", held, "Bats", 1)[0]
        else:
            hidden = b.submit("Owls", held, **in_round)
        answer = edit("add", "Owls", "2", **in_round)
        seen.append(
            re.sub(r"'at': [\d.]+", "", str(answer))
            .replace(hidden.submission, "theirs")
            .replace(answer["submission"], "mine")
        )
        assert [each["text"] for each in answer["state"]["submissions"]][2:] == [None, None]
        for each in (answer["submission"], hidden.submission):
            edit("undo", text=each)
    assert len(set(seen)) == 1
    assert b.info().frozen


def test_the_secret_opens_only_the_scorekeepers_addresses_of_one_board(web, edit, blocking):
    other = blocking.board("other", rules={"history": "all"})
    theirs = other.submit("Owls", 1).submission
    edit("join", "Owls", status=404, board="other")
    edit("undo", text=theirs, status=400)
    for kind in ("freeze", "reveal", "unfreeze", "ban"):
        edit(kind, "Owls", status=400)
    web.post({"board": "b", "player": "Owls", "score": 1}, 401, token=SECRET)
    assert other.get_top() == [("Owls", 1)]


@pytest.mark.parametrize(
    ("secret", "given"),
    [
        (SECRET, ""),
        (SECRET, "Bearer"),
        (SECRET, f"Bearer {SECRET}x"),
        (SECRET, f"Bearer {TOKEN}"),
        (None, "Bearer None"),
        ("", "Bearer"),
    ],
)
def test_nothing_else_opens_them(web, b, secret, given):
    web.secret, headers = secret, {"Authorization": given}
    body = {"board": "b", "id": "1", "kind": "join", "player": "Owls"}
    assert web.client.post("api/scorekeeper/edits", json=body, headers=headers).status_code == 401
    assert web.client.get(f"api/scorekeeper/state?secret={SECRET}", headers=headers).status_code == 401
    assert b.size() == 0


def test_other_servers_have_no_such_page(serve):
    web = serve("b")
    assert [web.client.get(path).status_code for path in ("scorekeeper", "api/scorekeeper/state")] == [404, 404]
    assert web.client.get("?view=scorekeeper").status_code == 400


def test_a_state_that_has_not_changed_is_not_sent_again(web, edit):
    def state(tag):
        return web.client.get("api/scorekeeper/state", headers=KEY | {"If-None-Match": tag})

    tag = state("").headers["etag"]
    assert state(tag).status_code == 304
    edit("join", "Owls")
    assert [team["name"] for team in state(tag).json()["state"]["teams"]] == ["Owls"]


@pytest.mark.parametrize(
    ("edits", "cause"),
    [
        (("set", "Owls", "7 8"), "not one score"),
        (("add", "Owls", "1e999"), "1e999"),
        (("match", "Owls", "2"), "not a result"),
        (("join", " "), "1 to 256"),
        (("join", "é" * 200), "256"),
        (("rename", "Owls", ""), "1 to 256"),
        (("undo", "", "nonsense"), "nonsense"),
    ],
)
def test_a_bad_edit_is_refused_with_its_cause(edit, b, edits, cause):
    edit("join", "Owls")
    assert cause in edit(*edits, status=400)["message"]
    assert b.get_top() == [("Owls", 0)]
