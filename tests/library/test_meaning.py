"""A board never changes its meaning in silence."""

import json

import pytest

from leaderboard import ConflictError, InvalidInputError, OutOfStepError, Rules, Server
from tests.support.servers import turn_season

FASTEST = {"order": "asc", "mode": "best"}
WRITES = {
    "submit": lambda board, score: board.submit("ana", score),
    "submit with an id": lambda board, score: board.submit("ana", score, id=score, profile={"username": "Ana"}),
    "submit_many": lambda board, score: board.submit_many([("ana", score)]),
}
every_write = pytest.mark.parametrize("write", WRITES.values(), ids=WRITES)


@every_write
def test_declared_rules_are_stored_by_the_first_write(server, blocking, raw, write):
    board = server.board("laps", rules=FASTEST)
    assert (board.rules().order, board.page(), raw.keys()) == ("asc", [], [])
    for score in (60, 62):
        write(board, score)
    assert (blocking.board("laps").rules(), board.get_score("ana")) == (Rules(**FASTEST), 60)


def test_a_declared_game_needs_no_set_up(server):
    game = server.game("arena", rules={"leagues": ["low", "high"], "every": "week"})
    assert game.league("high").submit("ana", 1).league == "high"
    assert server.game("arena").league_of("ana") == "high"


@pytest.mark.parametrize("rules", [{"colour": "red"}, {"order": "up"}, "asc"])
def test_unusable_rules_are_refused_when_they_are_declared(server, rules):
    with pytest.raises(InvalidInputError):
        server.board("laps", rules=rules)


@every_write
@pytest.mark.parametrize("lost", ["ranktop:{laps}:rules", "*"])
def test_a_writer_puts_back_rules_that_vanished(server, blocking, raw, write, lost):
    blocking.board("laps").create(**FASTEST, every="1h")
    write(server.board("laps"), 70)
    stored = raw.get("ranktop:{laps}:rules")
    raw.delete(*raw.keys(lost))
    for score in (60, 62):
        write(server.board("laps"), score)
    assert (server.board("laps").get_top(), raw.get("ranktop:{laps}:rules")) == ([("ana", 60)], stored)


@pytest.mark.parametrize(
    "rules", [{"ties": "first"}, {"every": "1h"}, {"every": "week"}, {"leagues": ["low", "high"], "ties": "first"}]
)
def test_a_restarted_program_declares_them_again(server, url, raw, rules):
    with Server(url) as earlier:
        board = earlier.board("laps", rules=rules)
        if rules.get("every") == "1h":
            board.submit("last season", 1)
            turn_season(raw, "laps")
        for player in ("bo", "ana", "cy"):
            board.submit(player, 5)
        before, seasons = board.get_top(), board.seasons()
    raw.delete("ranktop:{laps}:rules")
    board = server.board("laps", rules=rules)
    board.submit("di", 1)
    assert (board.get_top(), board.seasons()) == ([*before, ("di", 1)], seasons)


def test_a_score_that_came_while_the_rules_were_missing(server, url, raw, caplog):
    for name, rules in (("laps", {"ties": "first"}), ("weekly", {"every": "week"})):
        server.board(name, rules=rules).submit("ana", 1)
        raw.flushall()
        with Server(url) as unaware:
            unaware.board(name).submit("early", 5)
        assert server.board(name, rules=rules).submit("ana", 1).rank == (2 if name == "laps" else 1)
    assert [message.split()[0] for message in caplog.messages if "restored" not in message] == ["'weekly'"]
    assert raw.zpopmin("weekly") == [("early", 5)]


def test_a_deletion_holds_though_the_rules_had_vanished(server, blocking, raw):
    server.board("laps").create(**FASTEST)
    server.board("laps").submit("ana", 60)
    raw.delete("ranktop:{laps}:rules")
    blocking.board("laps").delete()
    server.board("laps").submit("ana", 1)
    assert blocking.board("laps").rules() == Rules()


def test_a_deleted_boards_rules_come_back_only_if_they_are_declared(server, url):
    for name, rules, order in (("read", None, "desc"), ("declared", FASTEST, "asc")):
        with Server(url) as other:
            other.board(name).create(**FASTEST)
            server.board(name, rules=rules).submit("ana", 60)
            other.board(name).delete()
            server.board(name, rules=rules).submit("ana", 62)
            assert other.board(name).rules().order == order


def test_a_season_stays_closed_when_the_clock_steps_back(server, url, raw):
    game = server.game("arena")
    game.create(leagues=["low", "high"], every="1h", promote=1)
    game.submit_many({"eve": 9, "ana": 5})
    turn_season(raw, "arena")
    game.submit("bo", 1)
    # Moving the schedule ahead is as if the clock went back, to two seconds before the turn.
    rules = json.loads(raw.get("ranktop:{arena}:rules"))
    raw.set("ranktop:{arena}:rules", json.dumps(rules | {"origin": raw.time()[0] * 1000 - 3_598_000}))
    with Server(url) as fresh:
        assert [each.game("arena").submit("ana", 50).season for each in (server, fresh)] == ["2", "2"]
    assert (game.hall.season(-1).get_top(), game.league_of("eve")) == ([("eve", 9), ("ana", 5)], "high")


def test_a_league_of_no_game_makes_no_board(server, raw):
    league = server.game("arena").league("low")
    for handle in (league, league.season(0)):
        with pytest.raises(ConflictError, match="not a game"):
            handle.submit("ana", 1)
    assert raw.keys() == []


def test_a_cap_is_refused_under_add_unless_it_is_stored_already(board, raw):
    with pytest.raises(InvalidInputError, match="cap needs mode"):
        board.create(cap=2)
    board.create(cap=2, mode="best")
    with pytest.raises(InvalidInputError, match="cap needs mode"):
        board.create(mode="add")
    raw.set("ranktop:{scores}:rules", '{"format":1,"cap":2}')
    assert board.create(cap=3, display="time").cap == 3


@pytest.mark.parametrize(
    "name", ["localtime", "posixrules", "Factory", "posix/Europe/Rome", "right/UTC", "europe/rome"]
)
def test_a_time_zone_goes_by_its_own_name(board, name):
    with pytest.raises(InvalidInputError, match="zone"):
        board.create(every="day", tz=name)
    assert board.create(every="day", tz="Europe/Rome").tz == "Europe/Rome"


def test_a_player_whom_another_program_moved_is_never_left_out(board, raw):
    board.create(ties="first")
    board.submit_many((f"p{n}", 100 - n) for n in range(1, 100))
    raw.zadd("scores", {"p50": 98.5})
    for read in (board.page, lambda: board.entry("p3"), lambda: board.around("p3")):
        with pytest.raises(OutOfStepError, match="ranktop repair scores"):
            read()
    snapshot = board.snapshot(count=3)
    assert ([entry.player for entry in snapshot.rows], snapshot.out_of_step) == (["p1", "p50", "p2"], True)
