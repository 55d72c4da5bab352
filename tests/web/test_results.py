"""A league's latest results."""

import json

import pytest

from leaderboard import MatchRow
from tests.web.test_privacy import all_that_can_be_read

SHEET = "Home,Result,Away\nAsh,2-1,Birch\nCedar,0-0,Dale\nBirch,3-4,Cedar\nDale,,Ash\n"
PLAYED = [MatchRow("Ash", 2, "Birch", 1), MatchRow("Cedar", 0, "Dale", 0), MatchRow("Birch", 3, "Cedar", 4)]
LISTED = ["Birch 3-4 Cedar", "Cedar 0-0 Dale", "Ash 2-1 Birch"]
FINISHED = ("--tiebreak", "head-to-head", "--tiebreak", "sonneborn-berger")


@pytest.fixture
def listed(serve, monkeypatch):
    monkeypatch.setattr("dashboard.web.latest_results._KEPT_SECONDS", 0)
    web = serve("b")

    def listed(field="results", **more):
        found = web.get("results", board="b", **more)[field]
        return ["{home[name]} {home[score]}-{away[score]} {away[name]}".format(**each) for each in found]

    listed.web = web
    return listed


@pytest.mark.parametrize("rules", [{"matches": (3, 1, 0)}, {"scoring": "elo"}], ids=str)
def test_a_history_lists_no_undone_or_banned_match(listed, b, rules):
    b.create(history="all", **rules)
    b.submit_many(PLAYED)
    b.set_profile("Dale", {"username": "The Dales"})
    assert listed("own", player="Dale") == ["Cedar 0-0 The Dales"]
    b.void(b.submit_match("Ash", 7, "Cedar", 7)[0].submission)
    b.ban("Dale")
    assert listed() == [LISTED[0], LISTED[2]]


def test_a_held_match_is_listed_once_both_sides_are_revealed(listed, b):
    b.create(matches=(3, 1, 0), history="all")
    b.submit_many(PLAYED)
    b.submit("Ash", -3, data={"why": "secret"})
    b.freeze()
    b.submit_match("Ash", 777, "Dale", 0)
    assert listed() == LISTED
    assert "secret" not in all_that_can_be_read(listed.web, "b", "Ash")
    b.reveal()
    assert listed() == LISTED
    b.unfreeze()
    assert listed() == ["Ash 777-0 Dale", *LISTED]


@pytest.mark.parametrize("rules", [{}, {"rounds": "all"}, {"rounds": "all", "mode": "set"}], ids=str)
def test_a_correction_leaves_no_old_score(listed, b, rules):
    b.create(matches=(3, 1, 0), history="all", **rules)
    old = [match._replace(round=str(n) if rules else None) for n, match in enumerate(PLAYED)]
    b.submit_many(old)
    b.revise(old, new := [old[0]._replace(away_score=5), *old[1:]])
    assert sorted(listed()) == sorted([*LISTED[:2], "Ash 2-5 Birch"])
    b.revise(new, renamed := [new[0]._replace(home="Alder"), *new[1:]])
    assert sorted(listed()) == sorted([*LISTED[:2], "Alder 2-5 Birch"])
    b.revise(renamed, [renamed[0], renamed[1]._replace(home_score=9)])
    assert {"Alder 2-5 Birch"} <= {*listed()} <= {"Alder 2-5 Birch", "Cedar 9-0 Dale"}


def test_a_correction_is_never_put_on_the_return_match(listed, b):
    b.create(matches=(3, 1, 0), history="all")
    b.submit_many(old := [*PLAYED, MatchRow("Ash", 0, "Dale", 0)])
    b.revise(old, new := [match._replace(home_score=9) for match in old])
    b.submit_match("Birch", 1, "Ash", 1)
    b.revise(new, [new[0]._replace(home_score=8), *new[1:]])
    assert {*listed()} <= {"Birch 1-1 Ash"}


def test_a_result_that_fills_in_a_fixture_is_listed_even_beside_a_correction(listed, b):
    b.create(matches=(3, 1, 0), history="all")
    b.submit_many(old := [PLAYED[0], PLAYED[1]._replace(kind="fixture")])
    b.revise(old, [PLAYED[0]._replace(home_score=5), *PLAYED[1:]])
    assert listed() == [*LISTED[:2], "Ash 5-1 Birch"]
    assert [(entry.player, entry.score) for entry in b.standings()[:2]] == [("Cedar", 4), ("Ash", 3)]


@pytest.mark.parametrize("options", [(), FINISHED], ids=["scores", "finished"])
def test_an_imported_sheet_has_results_but_none_that_is_held_or_banned(listed, ranktop, b, tmp_path, options):
    (path := tmp_path / "league.csv").write_text(SHEET)
    ranktop("import", "b", path, *options)
    assert (listed(), listed("own", player="Ash")) == (LISTED, LISTED[2:])
    b.ban("Birch")
    assert listed() == LISTED[1:2]
    assert "latest" not in json.dumps(listed.web.get("standings", board="b"))
    b.unban("Birch")
    if options:
        b.freeze()
        path.write_text(SHEET.replace("Dale,,", "Dale,777-0,"))
        ranktop("import", "b", path, "--replace", *options)
        while {"Ash", "Dale"} & {*b.waiting()}:
            assert listed() == LISTED
            b.reveal()
        b.unfreeze()
        assert listed()[0] == "Dale 777-0 Ash"


def test_all_viewers_share_one_read_and_a_board_without_matches_needs_none(serve, b, blocking, raw, monkeypatch):
    monkeypatch.setattr("dashboard.web.latest_results._KEPT_SECONDS", 60)
    b.create(matches=(3, 1, 0), history="all")
    b.submit_many(PLAYED)
    blocking.board("quiz").create(history="all")
    blocking.board("quiz").submit("ana", 1)
    web = serve("b", "quiz")
    raw.config_resetstat()
    assert web.get("results", board="quiz")["results"] == []
    assert [len(web.get("results", board="b", player=team)["own"]) for team in ("Ash", "Birch", "x")] == [1, 2, 0]
    assert raw.info("commandstats")["cmdstat_xrevrange"]["calls"] == 1
    with web.stream(board="quiz") as frames:
        assert not frames.until()["has_results"]


@pytest.mark.parametrize(("denied", "count"), [((), 3), (("-xrevrange",), 0)])
def test_the_viewers_acl_suffices_and_a_lesser_one_gets_no_list(serve, b, raw, url, denied, count):
    b.create(matches=(3, 1, 0), history="all")
    b.submit_many(PLAYED)
    allowed = "on", ">password", "%R~*", "+@read", "+evalsha_ro", "+eval_ro", "+time"
    raw.execute_command("ACL", "SETUSER", "spectator", "reset", *allowed, *denied)
    web = serve("b", at=url.replace("://", "://spectator:password@"))
    assert len(web.get("results", board="b")["results"]) == count
    raw.execute_command("ACL", "DELUSER", "spectator")
