"""The first release, taken from this repository's history, shares format-1 boards with this one."""

import random
import subprocess
from dataclasses import astuple

import pytest

from tests.support.model import walk_against_the_model
from tests.support.releases import FIRST_RELEASE, ROOT, imported
from tests.support.servers import add_user, turn_season


@pytest.fixture(scope="module")
def first_release(tmp_path_factory):
    with imported(FIRST_RELEASE, "first_release", tmp_path_factory.mktemp("release")) as release:
        yield release


@pytest.fixture
def old(first_release, url):
    with first_release.Server(url) as server:
        yield server


@pytest.mark.parametrize("kind", [None, 3, "sum", "best"], ids=["plain", "capped", "game-sum", "game-best"])
@pytest.mark.parametrize("ties", ["shared", "dense", "first"])
@pytest.mark.parametrize("seasons", [False, True])
def test_both_write_one_board_in_turn(blocking, old, raw, ties, kind, seasons):
    walk_against_the_model(blocking, "desc", "add", ties, kind, raw=raw if seasons else None, also_writing=old)


@pytest.mark.parametrize("rules", [{}, {"leagues": ["low", "high"], "every": "1h", "ties": "first"}])
def test_each_knows_the_others_ids(blocking, old, rules):
    boards = blocking.board("scores"), old.board("scores")
    boards[0].create(**rules)
    fields = "score", "rank", "previous_score", "previous_rank", "league", "season"
    for n, (first, second) in enumerate((boards, boards[::-1])):
        result, repeat = first.submit("é", 1.5, id=n), second.submit("é", 1.5, id=n)
        assert [getattr(result, name) for name in fields] == [getattr(repeat, name) for name in fields]
        assert (result.duplicate, repeat.duplicate) == (False, True)

        rows = [("b", 1)] * 2500
        with pytest.raises(ZeroDivisionError):
            first.submit_many(rows, id=n, progress=lambda done: 1 / 0)
        assert 0 < second.batch_progress(n) < 2500
        assert second.submit_many(rows, id=n).applied == first.submit_many(rows, id=n).applied == 2500
    assert boards[0].get_top() == boards[1].get_top() == [("b", 5000), ("é", 3)]


def test_both_store_the_same_rules(blocking, old, raw):
    rules = {"order": "asc", "mode": "best", "ties": "dense", "display": "time", "every": "week", "tz": "Asia/Tokyo"}
    rules |= {"keep": 3, "profiles": "é:", "leagues": ["a", "é"], "promote": 2, "hall": "best", "weights": [1, 0.5]}
    old.board("scores").create(**rules)
    stored = raw.get("ranktop:{scores}:rules")
    blocking.board("scores").create(display="number")
    blocking.board("scores").create(**rules)
    assert raw.get("ranktop:{scores}:rules") == stored


def test_each_reads_the_others_events(blocking, old):
    blocking.game("é").create(leagues=["l\\ow", 'h"igh'], every="1h")
    with blocking.board("é").events() as new_events, old.board("é").events() as old_events:
        for server in (old, blocking):
            server.board("é").submit("a", 1, league='h"igh')
            server.board("é").remove("a")
        heard = [astuple(new_events.get(10))[:10] for _ in range(4)]
        assert heard == [tuple(old_events.get(10)) for _ in range(4)]
    assert heard[:2] == heard[2:]


@pytest.mark.parametrize("ties", ["shared", "first"])
def test_the_first_release_settles_moves_that_this_one_amended(blocking, old, raw, ties):
    game, dice = blocking.game("arena"), random.Random(0)
    game.create(leagues=["low", "mid", "top"], every="1h", promote=40, ties=ties)
    for n in range(1500):
        (old.game("arena") if n % 400 == 0 else game).submit(dice.randrange(150), dice.randrange(30), league="mid")
    snapshot, order = game.league("mid").snapshot(), [entry.player for entry in game.league("mid").entries()]
    turn_season(raw, "arena")
    old.game("arena").submit("newcomer", 1)
    staying = len(order) - snapshot.promoted - snapshot.relegated
    expected = ["top"] * snapshot.promoted + ["mid"] * staying + ["low"] * snapshot.relegated
    assert raw.hmget("ranktop:{arena}:members", order) == expected


@pytest.mark.parametrize("more", [{}, {"ties": "shared"}])
def test_the_ttl_that_it_gave_the_current_season_goes_with_a_longer_keep(blocking, old, raw, more):
    old.board("scores").create(every="1h", keep=1, ties="first")
    old.board("scores").submit("ana", 1)
    assert raw.ttl("{scores}:1") > 0
    blocking.board("scores").create(keep=50, **more)
    assert raw.ttl("{scores}:1") == -1


@pytest.mark.parametrize("role", ["writer", "viewer"])
def test_its_acls_still_do_their_jobs(first_release, ranktop, raw, url, role):
    manual = subprocess.check_output(["git", "show", f"{FIRST_RELEASE}:docs/servers.md"], cwd=ROOT, text=True)
    as_user = "--url", add_user(raw, url, role, manual=manual)
    as_writer = as_user if role == "writer" else ()
    ranktop("simulate", "--updates", 100, "--rate", 0, "--verify", *as_writer)
    ranktop("import", "laps", "--ties", "first", *as_writer, stdin="name,time\nana,1:02.5\nbo,1:01.0\n")
    ranktop("merge", "copy", "laps", *as_writer)
    ranktop("ban", "copy", "bo", *as_writer)
    assert ranktop("top", "copy", "--format", "csv", *as_user).stdout.split() == ["rank,player,score", "1,ana,62.5"]
    assert [line.split()[0] for line in ranktop("boards", *as_user).stdout.splitlines()[1:]] == ["copy", "demo", "laps"]
