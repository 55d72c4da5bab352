import random
from dataclasses import astuple

import msgpack
import pytest

from leaderboard import ConflictError, InvalidInputError, ScoreTooLargeError
from tests.support.servers import turn_season


@pytest.fixture
def game(server):
    game = server.game("arena")
    game.create(leagues=["low", "high"], weights={"high": 2})
    return game


def test_a_score_goes_to_the_players_own_league(game):
    assert game.league_of("new") is None
    assert game.submit("new", 1).league == "low"
    game.league("high").submit("seeded", 5)
    assert astuple(game.submit("seeded", 1))[1:6:4] == (6, "high")
    game.submit("new", 10, league="high")
    assert (game.league_of("new"), game.entry("new").score) == ("low", 1)
    assert game.get_top() == game.hall.get_top() == [("new", 21), ("seeded", 12)]
    game.assign("new", "high")
    assert game.update_score("new", 1) == 11


def test_what_a_game_refuses(server, game):
    with pytest.raises(ConflictError, match="follows from the leagues"):
        game.hall.submit("a", 1)
    with pytest.raises(ConflictError, match="whole game"):
        game.league("low").reset()
    with pytest.raises(InvalidInputError, match="it has low, high, hall"):
        server.board("arena/mid").submit("a", 1)
    with pytest.raises(InvalidInputError, match="no league"):
        game.submit("a", 1, league="hall")
    with pytest.raises(ScoreTooLargeError):
        game.submit("a", 2**53, league="high")
    for unmade in (server.game("other"), server.game("other").league("low")):
        with pytest.raises(ConflictError, match="not a game"):
            unmade.submit("a", 1)
    server.board("taken/low").submit("a", 1)
    with pytest.raises(ConflictError, match="in use"):
        server.game("taken").create(leagues=["low"])
    assert (game.size(), server.names()) == (0, ["arena", "taken/low"])


@pytest.mark.parametrize("ties", ["shared", "dense", "first"])
def test_the_hall_is_rebuilt_after_another_programs_writes(game, raw, ties):
    game.create(ties=ties)
    game.submit_many([("a", 0.1), ("b", 0.3)])
    game.set_expiry(600)
    raw.zadd("{arena}/high", {"a": 0.1, "c": 4})
    game.rebuild_hall()
    assert dict(game.hall.get_top()) == {"c": 8, "a": 0.3, "b": 0.3}
    assert game.hall.get_ttl() > 500
    assert game.submit("b", 10).rank == game.hall.entry("b").rank == 1


def test_expiry_and_reset_apply_to_the_whole_game(game):
    game.submit("a", 1)
    game.set_expiry(600)
    game.submit("b", 1, league="high")
    boards = [game.league("low"), game.league("high"), game.hall]
    assert all(500 < each.get_ttl() <= 600 for each in boards)
    game.reset()
    assert [each.get_ttl() for each in boards] == [-2] * 3


def play_a_season(clock, server, scores, **rules):
    """A game whose one played season had `scores`, as {league: {player: score}}."""
    game = server.game("arena")
    game.create(leagues=["low", "mid", "top"], every="1h", promote=2, **rules)
    for league in scores:
        for player, score in scores[league].items():
            game.submit(player, score, league=league)
    clock.advance(hours=1)
    return game


@pytest.mark.parametrize(
    ("mid", "ties", "outcome"),
    [
        ([5, 4, 3, 2, 1], "shared", "top top mid low low"),
        ([5, 4, 4, 2, 2, 1], "shared", "top mid mid mid mid low"),
        ([5, 4, 4, 2, 2, 1], "first", "top top mid mid low low"),
        ([3, 2, 1], "dense", "top top low"),
        ([1], "shared", "top"),
    ],
)
def test_promotion(clock, blocking, mid, ties, outcome):
    game = play_a_season(clock, blocking, {"mid": dict(enumerate(mid))}, ties=ties)
    foreseen = [game.league_of(n) for n in range(len(mid))]
    game.submit("newcomer", 1)
    assert foreseen == [game.league_of(n) for n in range(len(mid))] == outcome.split()


def test_promotion_waits_through_idle_and_expired_seasons(clock, server, raw):
    game = play_a_season(clock, server, {"low": {"a": 2, "b": 1}, "top": {"c": 2, "d": 1}}, keep=0)
    clock.advance(hours=1)
    assert game.season(1).size() == 0
    changes = raw.info("persistence")["rdb_changes_since_last_save"]
    assert [game.league_of(player) for player in "abcd"] == ["mid", "low", "top", "mid"]
    assert raw.info("persistence")["rdb_changes_since_last_save"] == changes
    assert game.submit("a", 1).league == "mid"
    clock.advance(hours=1)
    assert [game.submit(player, 1).league for player in "abcd"] == ["top", "low", "top", "mid"]


def test_a_weighted_merge(server, board):
    server.board("x").submit_many([("a", 10), ("b", 1)])
    server.board("y").submit("b", 4)
    assert board.merge(["x", server.board("y")], weights=[1, 3]) == 2
    assert board.get_top() == [("b", 13), ("a", 10)]
    with pytest.raises(ConflictError, match="replace"):
        board.merge(["x"])
    with pytest.raises(InvalidInputError, match="no board named 'typo'"):
        board.merge(["x", "typo"], replace=True)
    with pytest.raises(ScoreTooLargeError):
        board.merge(["x"], weights=[2**53], replace=True)
    assert board.get_top() == [("b", 13), ("a", 10)]


@pytest.mark.parametrize("aggregate", ["sum", "min", "max"])
def test_a_merge_equals_zunionstore(server, board, raw, aggregate):
    board.create(ties="dense")
    board.submit_many((n, n / 4) for n in range(1500))
    board.set_expiry(600)
    raw.zadd("y", {n: n % 7 for n in range(1000, 2200)})
    raw.zunionstore("expected", {"scores": 2, "y": -0.5}, aggregate)
    board.merge(["scores", "y"], weights=[2, -0.5], aggregate=aggregate, replace=True)
    assert board.get_top(9999) == raw.zrevrange("expected", 0, -1, withscores=True)
    assert board.get_ttl() > 500


def test_a_merge_of_seasons_honours_bans_and_the_cap(clock, server, board):
    weekly = server.board("weekly")
    weekly.create(every="7d")
    labels = []
    for score in (0.1, 0.2):
        labels.append(weekly.submit("a", score).season)
        clock.advance(days=7)
    server.board("more").submit_many([("cheat", 9), ("low", 0)])
    board.create(cap=1, mode="best")
    board.ban("cheat")
    board.merge([*map(weekly.season, labels), "more"])
    assert board.get_top() == [("a", 0.3)]


@pytest.mark.parametrize("ties", ["shared", "dense", "first"])
def test_a_merge_respects_bans_made_before_and_during_it(connect, blocking, proxy, raw, ties):
    board = blocking.board("scores")
    board.create(ties=ties)
    board.submit_many([("cheat", 999), ("a", 1)])
    board.ban("cheat")
    blocking.board("more").submit_many([("late", 50), ("a", 1)])
    proxy.fate = lambda: (raw.keys("*staging*") and board.ban("late") and None) or None
    assert connect(proxy.url).board("scores").merge(["scores", "more"], replace=True) == 1
    for player in ("cheat", "late"):
        board.unban(player)
    assert board.get_top() == [("cheat", 999), ("late", 50), ("a", 2)]


def test_weights_follow_their_leagues(game):
    assert game.create(leagues=["high", "top"]).weights == (2, 1)


def test_removal_from_one_league_reaches_a_banned_score(game):
    game.submit("a", 1)
    game.submit("a", 5, league="high")
    game.ban("a")
    assert game.league("high").remove("a")
    game.unban("a")
    assert game.get_top() == [("a", 1)]


@pytest.mark.parametrize("ties", ["shared", "dense", "first"])
@pytest.mark.parametrize(("players", "spread"), [(70, 4), (150, 6), (150, 1000)])
def test_wide_zones_are_noted_rightly_after_every_score(blocking, raw, ties, players, spread):
    game, dice = blocking.game("arena"), random.Random(0)
    game.create(leagues=["low", "mid", "top"], every="1h", promote=40, ties=ties, mode="set")
    for _ in range(700):
        game.submit(dice.randrange(players), dice.randrange(spread), league="mid")
        snapshot = game.league("mid").snapshot(count=players)
        order = [entry.player for entry in snapshot.rows]
        packed = raw.execute_command("HGET", "ranktop:{arena}:moves", 2, NEVER_DECODE=True)
        noted = {player: league for player, league in dict(msgpack.unpackb(packed)).items() if league}
        up, down = order[: snapshot.promoted], order[len(order) - snapshot.relegated :]
        assert noted == dict.fromkeys(up, 3) | dict.fromkeys(down, 1)
        assert len(packed) < 1000


def test_a_change_of_tie_rule_changes_who_goes_up(server, raw):
    game = server.game("arena")
    game.create(leagues=["low", "high"], every="1h", promote=1, ties="first")
    game.submit_many([("a", 1), ("b", 1)])
    game.create(ties="shared")
    turn_season(raw, "arena")
    assert game.league_of("a") == "low"


@pytest.mark.parametrize(
    ("rules", "scores", "total"),
    [
        ({"hall": "best"}, [("high", 5), ("low", 9), ("low", 1)], 5),
        ({}, [("high", 0.0001), ("low", 10**12), ("low", 1)], 1.0001),
        ({}, [("high", 0), ("low", 2), ("high", 3)], 5),
    ],
)
def test_the_hall_remembers_a_score_that_another_league_hid(server, rules, scores, total):
    game = server.game("arena")
    game.create(leagues=["low", "high"], mode="set", **{"hall": "sum"} | rules)
    for league, score in scores:
        game.submit("a", score, league=league)
    assert game.hall.get_score("a") == total


def test_all_64_leagues_take_scores(server):
    game, names = server.game("arena"), [*map(str, range(1, 62)), "%d", "é.*", "01"]
    game.create(leagues=names, weights=range(1, 65), ties="dense")
    assert [game.submit("a", 1, league=name).league for name in names] == names
    assert game.hall.get_score("a") == sum(range(1, 65))
    for unknown in ("0", "1/1", "1:02", "11:12", "1/1:02/2"):
        with pytest.raises(InvalidInputError, match="no league"):
            game.submit("a", 1, league=unknown)


def test_only_their_own_league_moves_a_guest(server, raw):
    game = server.game("arena")
    game.create(leagues=["low", "mid", "top"], every="1h", promote=1)
    game.submit_many([("local", 2), ("guest", 1)])
    game.submit("guest", 9, league="mid")
    turn_season(raw, "arena")
    assert [game.league_of("guest"), game.submit("guest", 1).league, game.league_of("local")] == ["low", "low", "mid"]


def test_a_fresh_connection_sends_a_games_batch_in_short_steps(connect, url, game):
    done = []
    connect(url).game("arena").submit_many(((n, 1) for n in range(500)), progress=done.append)
    assert done == [200, 400, 500]


@pytest.mark.parametrize(
    ("rules", "scores", "in_hall"),
    [
        ({"mode": "set"}, (1520, 1500), 1520),
        ({"mode": "best", "order": "asc"}, (61.2, 59.9), 59.9),
        ({"mode": "set", "hall": None}, (1520, 1500), 1520),
        ({"mode": "set", "hall": "sum"}, (1520, 1500), 3020),
        ({}, (20, 5), 25),
    ],
    ids=str,
)
def test_a_new_games_hall_adds_up_only_what_can_be_added(server, rules, scores, in_hall):
    server.game("created").create(leagues=["low", "high"], **rules)
    for game in (server.game("created"), server.game("declared", rules={"leagues": ["low", "high"], **rules})):
        game.submit("ana", scores[0])
        game.assign("ana", "high")
        game.submit("ana", scores[1])
        assert game.hall.get_top() == [("ana", in_hall)]


def test_an_existing_game_keeps_its_hall(server, raw):
    raw.set("ranktop:{old}:rules", '{"format":1,"mode":"set","leagues":["low","high"]}')
    game = server.game("old", rules={"mode": "set", "leagues": ["low", "high"]})
    game.submit("ana", 1)
    assert game.create(mode="set", leagues=["low", "mid", "high"]).hall == "sum"
