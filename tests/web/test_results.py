"""A league's latest results."""

import json
import random
from itertools import pairwise

import pytest

from leaderboard import MatchRow
from ranktop.following.files import Follower
from ranktop.results.choices import Choices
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


def corrected_seasons(seed, *, has_rounds):
    """Versions of a league's rows. Each adds matches, fills in a fixture, or changes or deletes something."""
    dice, rows = random.Random(seed), []

    def match(number, kind=None):
        home, away = dice.sample("ABCDE", 2)
        return MatchRow(
            home, dice.randrange(9), away, dice.randrange(9), str(number) if has_rounds else None, None, kind
        )

    for step in range(8):
        rows = [*rows, match(step, "fixture" if step % 3 == 1 else None)]
        at = dice.randrange(len(rows))
        old = rows[at]
        changes = [old._replace(kind=None), old._replace(home_score=old.home_score + 1), old._replace(home=f"New {at}")]
        rows[at : at + 1] = dice.choice([[old], [], *([each] for each in changes)])
        yield rows


def played(rows):
    return [f"{each[0]} {each[1]}-{each[3]} {each[2]}" for each in reversed(rows) if not each.kind]


@pytest.mark.parametrize("rules", [{}, {"rounds": "all"}, {"rounds": "all", "mode": "set"}], ids=str)
def test_no_correction_leaves_a_match_that_was_not_played(listed, b, rules):
    count = 0
    for seed in range(12):
        b.delete()
        b.create(matches=(3, 1, 0), history="all", **rules)
        for before, after in pairwise([[], *corrected_seasons(seed, has_rounds=bool(rules))]):
            b.revise(before, after)
            found = listed()
            assert {*found} <= {*played(after)}, seed
            count += len(found)
    assert count > 50


def test_a_result_that_fills_in_a_fixture_is_listed(listed, b):
    b.create(matches=(3, 1, 0), history="all")
    b.submit_many(old := [PLAYED[0], PLAYED[1]._replace(kind="fixture"), MatchRow("Ash", 0, "Elm", 0, kind="fixture")])
    b.revise(old, new := [*PLAYED, old[2]])
    assert listed() == LISTED
    b.revise(new, [*PLAYED, MatchRow("Ash", 1, "Dale", 0)])
    assert [player for player, _ in b.get_top()] == ["Ash", "Cedar", "Dale", "Birch"]


def test_under_show_the_list_is_whole_after_a_correction(blocking, tmp_path, listed):
    path = tmp_path / "league.csv"
    path.write_text(SHEET)
    follower = Follower(blocking, "b", [str(path)], Choices(), {}, is_private=True)
    follower.start()
    path.write_text(SHEET.replace("Cedar,0-0", "Elm,5-0"))
    follower.run(lambda _: follower.stop.set())
    assert listed() == [LISTED[0], "Elm 5-0 Dale", LISTED[2]]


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
