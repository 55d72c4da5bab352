"""Calls over many boards reach only the boards that the caller names, and no other program's set."""

from functools import partial

import pytest

from leaderboard import InvalidInputError, NewerFormatError
from leaderboard.model import dump_format
from tests.support.traces import KINDS, play

QUEUE = [("42", 1), ("77", 2)]


def everything(raw):
    return {key: raw.dump(key) for key in raw.scan_iter()}


def calls(server, player):
    named = server.ban, server.unban, server.erase
    return [*(partial(call, player) for call in named), partial(server.rename, player, "new")]


@pytest.fixture
def queue(raw):
    raw.zadd("jobs", dict(QUEUE))
    return partial(raw.zrange, "jobs", 0, -1, withscores=True)


def test_a_ban_spares_a_job_queue(server, queue):
    server.board("points").submit(42, 5), server.board("other").submit(1, 5)
    server.board("new").create(every="week")
    assert server.ban(42, boards="*") == ["new", "other", "points"]
    assert (server.ban(42, boards="*"), server.board("points").get_top(), queue()) == ([], [], QUEUE)
    assert server.unban(42, boards=["po*", "new"]) == ["new", "points"]
    assert (server.board("points").get_top(), server.board("other").bans()) == ([("42", 5)], ["42"])


MODERATION = {
    "ban": lambda board: board.ban(42),
    "unban": lambda board: (board.ban(42), board.unban(42)),
    "remove": lambda board: board.remove(42),
    "rename": lambda board: board.rename(42, 43),
    "expiry": lambda board: board.set_expiry(36_000),
    "forget": lambda board: board.forget_batch("x"),
}


@pytest.mark.parametrize("name", MODERATION)
def test_only_a_score_makes_a_set_ranktops(clock, blocking, raw, queue, name):
    """The records of writers, which have the mark, are replaced every five minutes."""
    board = blocking.board("jobs")
    for _ in range(4):
        MODERATION[name](board)
        clock.advance(minutes=6)
    assert blocking.erase(77, boards="*").untouched == ("jobs",)
    for call in calls(blocking, 77):
        call(boards="jobs")
    assert ("77", 2) in queue()
    board.submit(1, 1)
    for _ in range(4):
        clock.advance(minutes=6)
        board.unban("nobody")
    assert blocking.erase(77, boards="*").boards == {"jobs": ("scores",)}


def test_also_reaches_another_programs_set(server, queue):
    assert server.ban(42, boards=[], also="jobs") == ["jobs"]
    assert (server.unban(42, boards="*"), queue()) == ([], QUEUE[1:])
    assert (server.unban(42, boards="*", also=["j*"]), queue()) == (["jobs"], QUEUE)
    assert server.rename(42, 43, boards="*", also=["jobs"]) == ["jobs"]
    assert server.erase(77, boards="*", also=["jobs"]).boards == {"jobs": ("scores",)}
    assert queue() == [("43", 1)]


def test_a_ban_on_another_programs_set_is_erased_and_the_set_stays(server, raw, queue):
    server.board("jobs").ban(42)
    raw.zadd("jobs", {"42": 1})
    erasure = server.erase(42, boards="*")
    assert (erasure.boards, erasure.untouched, queue()) == ({"jobs": ("scores", "ban")}, ("jobs",), QUEUE)


def test_a_ban_that_came_before_the_first_score_is_lifted(server):
    server.board("next").ban("eve")
    assert server.unban("eve", boards="*") == ["next"]
    assert server.board("next").submit("eve", 1).score == 1


def test_a_dump_remembers_whose_a_set_is(server, raw, queue):
    server.board("points").submit(42, 5), server.board("jobs").ban(1)
    lines = list(server.dump(["jobs", "points"]))
    raw.flushall()
    server.restore(lines)
    raw.delete(*raw.keys("*:restored"))
    assert server.ban(42, boards="*") == ["points"]


def test_guilds_and_users_may_share_ids(server):
    guilds, users = server.board("guilds"), server.board("users:eu")
    guilds.submit_many({42: 10, 43: 20})
    users.submit(42, 1.5, profile={"username": "Ana"}), users.submit(43, 2, profile={"avatar": "x"})
    assert server.rename(42, 43, boards="users:*") == ["users:eu"]
    assert users.get_top() == [("43", 3.5)]
    erasure = server.erase(43, boards=["users:*"])
    assert (list(erasure.boards), erasure.profiles, erasure.untouched) == (["users:eu"], (), ("ranktop:profile:43",))
    assert (guilds.get_top(), guilds.profile(42)) == ([("43", 20), ("42", 10)], {"username": "Ana"})
    assert guilds.profile(43) == {"avatar": "x"}
    assert server.erase(43, boards="guilds").profiles == ("ranktop:profile:43",)


def test_a_profile_stays_unless_a_named_board_uses_it(server):
    server.board("guilds", rules={"profiles": "guild:"}).submit(43, 1)
    server.board("users").submit(1, 1), server.board("users").set_profile(43, {"username": "Bo"})
    for call in calls(server, 43):
        call(boards="guilds"), call(boards="a typo")
    assert server.board("users").profile(43) == {"username": "Bo"}


def test_the_boards_must_be_named(server, raw):
    server.board("points").submit(42, 5)
    before = everything(raw)
    for call in calls(server, 42):
        with pytest.raises(TypeError, match="boards"):
            call()
        for unusable in (None, "", [""], 5):
            with pytest.raises(InvalidInputError):
                call(boards=unusable)
        call(boards=[]), call(boards="point")
    assert everything(raw) == before


@pytest.mark.parametrize("call", range(4), ids=["ban", "unban", "erase", "rename"])
def test_a_dry_run_changes_nothing_and_tells_what_would_change(clock, blocking, raw, queue, call):
    clock.set_time("2027-03-01 12:00")
    boards = play(blocking, clock, KINDS, ["42", "ana", "bo", "cy", "di", "ed"])
    boards["plain"].remove(42), boards["game"].ban(42), boards["window"].ban(42)
    blocking.board("empty").create()
    make, before = partial(calls(blocking, 42)[call], boards="*", also="jobs"), everything(raw)
    planned = make(dry_run=True)
    assert everything(raw) == before
    assert make() == planned != make(dry_run=True)


def test_a_board_that_fails_leaves_the_others_banned(server, raw):
    server.submit_to(["a", "b", "c"], "eve", 1)
    raw.set("ranktop:{b}:rules", '{"format":99}')
    with pytest.raises(NewerFormatError, match="may still show the player: 1"):
        server.ban("eve", boards="*")
    assert [raw.zscore(key, "eve") for key in "abc"] == [None, 1, None]
    assert list(server.erase("eve", boards=["a", "c"]).boards) == ["a", "c"]
    raw.delete("ranktop:{b}:rules")


def test_also_reaches_no_board_that_was_left_out(server):
    server.submit_to(["lb:users", "lb:guilds"], 42, 5)
    server.board("lb:guilds").ban(7)
    for call in (*calls(server, 42), *calls(server, 7)):
        call(boards="lb:users", also="lb:*")
    assert (server.board("lb:guilds").get_top(), server.board("lb:guilds").bans()) == ([("42", 5)], ["7"])


def test_a_board_that_is_left_out_cannot_fail_the_call(server, raw):
    server.board("a").submit("guest", 1, profile={"avatar": "x"})
    raw.set("ranktop:{b}:rules", '{"format":1,"every":"day","tz":"Mars/Olympus"}')
    assert server.rename("guest", "ana", boards="a") == ["a"]
    raw.delete("ranktop:{b}:rules")


def test_a_plain_board_in_an_earlier_releases_dump_is_ranktops(server):
    section = dump_format.Section()
    scores = {"kind": "scores", "league": None, "season": None, "expires": None, "items": ["eve", "1.5"]}
    lines = [dump_format.first_line(["old"]), *map(section.line, ({"board": "old", "rules": ""}, scores))]
    server.restore([*lines, section.last_line()])
    assert server.ban("eve", boards="*") == ["old"]
