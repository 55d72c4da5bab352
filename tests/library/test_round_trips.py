"""How often a call waits for the server, and how much it makes the server do. Nothing here is timed."""

import pytest

from leaderboard import ConflictError, Row, Server
from leaderboard.storage import context
from tests.support.clients import commands_run
from tests.support.servers import turn_season


def play_seasons(board, raw, count):
    for n in range(count):
        board.submit_many([("cheat", 9), (f"p{n}", 1)])
        turn_season(raw, board.name)


@pytest.mark.parametrize("rules", [{}, {"order": "asc"}, {"every": "day", "ties": "first"}])
@pytest.mark.parametrize("name", ["scores", "guild/7", "{eu}:scores"])
def test_a_fresh_handle_writes_in_one_round_trip(blocking, round_trips, rules, name):
    if rules:
        blocking.board(name).create(**rules)
    for _ in range(2):
        blocking.board(name).submit("a", 1)
    assert round_trips(lambda: blocking.board(name).submit("a", 1)) == 1


def test_so_do_fresh_handles_on_a_game(blocking, round_trips):
    blocking.game("arena").create(leagues=["low", "high"], every="week", promote=1)
    for handle in (lambda: blocking.game("arena"), lambda: blocking.game("arena").league("high")):
        handle().submit("a", 1)
        assert round_trips(lambda handle=handle: handle().submit("a", 1)) == 1


def test_a_connection_forgets_the_boards_used_longest_ago(url, round_trips, monkeypatch):
    monkeypatch.setattr(context, "REMEMBERED_BOARDS", 5)
    with Server(url) as server:
        for n in range(8):
            server.board(f"b{n}").create(order="asc")
            server.board(f"b{n}").submit("a", 1)
        assert [round_trips(lambda n=n: server.board(f"b{n}").submit("a", 1)) for n in (7, 3, 0, 0)] == [1, 1, 3, 1]


def test_a_remembered_name_follows_what_it_comes_to_mean(server, blocking, raw):
    for _ in range(2):
        server.board("arena/gold").submit("a", 1)
    blocking.board("arena/gold").delete()
    blocking.game("arena").create(leagues=["gold"])
    assert server.board("arena/gold").submit("a", 1).league == "gold"
    blocking.game("arena").delete()
    with pytest.raises(ConflictError, match="not a game"):
        server.game("arena").league("gold").submit("a", 1)
    assert sorted(raw.keys()) == ["ranktop:{arena/gold}:deleted", "ranktop:{arena}:deleted"]


@pytest.mark.parametrize("ties", ["shared", "dense", "first"])
def test_create_with_nothing_to_change_costs_the_same_on_any_board(blocking, raw, round_trips, ties):
    costs = []
    for name, players, seasons in (("small", 500, 2), ("large", 20_000, 30)):
        board = blocking.board(name)
        board.create(every="1h", ties=ties)
        play_seasons(board, raw, seasons)
        board.submit_many((n, n) for n in range(players))
        board.create()

        def create(board=board):
            board.create(every="1h", ties=ties)

        costs.append((round_trips(create), commands_run(raw, create)))
    assert costs[0] == costs[1]
    assert costs[0][0] == (1 if ties == "shared" else 3)


def test_work_on_every_season_is_pipelined(blocking, raw, round_trips):
    board = blocking.board("scores")
    board.create(every="1h", ties="first")
    play_seasons(board, raw, 60)
    raw.script_flush()
    assert round_trips(lambda: board.ban("cheat")) < 12
    assert [each.leader and each.leader.player for each in board.season_snapshots()] == [
        None,
        *(f"p{n}" for n in reversed(range(60))),
    ]
    assert round_trips(lambda: board.unban("cheat")) < 12
    assert [each.size for each in board.season_snapshots()] == [0] + [2] * 60
    assert (round_trips(board.seasons), round_trips(board.season_snapshots)) == (1, 2)
    assert round_trips(board.delete) < 14


def test_listing_boards_is_pipelined(blocking, raw, round_trips):
    kinds = [{}, {"every": "day"}, {"ties": "first"}, {"leagues": ["a", "b"], "every": "1h"}]
    names = [f"b{n:03}" for n in range(200)]
    for n, name in enumerate(names):
        blocking.board(name).create(**kinds[n % 4])
        blocking.board(name).submit_many((player, 1) for player in range(n % 3))
    raw.script_flush()
    assert round_trips(blocking.boards) < 12
    found = blocking.boards()
    assert [(each.name, each.size) for each in found] == [(name, n % 3) for n, name in enumerate(names)]
    assert [(each.rules, each.time_left is None) for each in found] == [
        (blocking.board(name).rules(), n % 2 == 0) for n, name in enumerate(names)
    ]


@pytest.mark.parametrize("wider", [{"promote": 1000}, {"leagues": [f"l{n}" for n in range(64)]}])
def test_a_wide_game_does_no_more_work_for_a_score(blocking, raw, wider):
    costs = []
    for name, changes in (("usual", {}), ("wide", wider)):
        game = blocking.game(name)
        game.create(**{"leagues": ["l0", "l1", "l2"], "every": "1h", "promote": 5} | changes)
        game.submit_many((n, 100 * n) for n in range(3000))
        game.submit(0, 1)
        moves = raw.execute_command("DUMP", f"ranktop:{{{name}}}:moves", NEVER_DECODE=True)
        costs.append(commands_run(raw, lambda game=game: game.submit(5, 1)))
        assert raw.execute_command("DUMP", f"ranktop:{{{name}}}:moves", NEVER_DECODE=True) == moves
    assert costs[1] <= costs[0] + 4


def test_single_scores_in_a_list_share_round_trips(blocking, round_trips):
    board = blocking.board("scores")
    scores = [{"player": n, "score": n, "id": n, "profile": {"username": f"P{n}"}} for n in range(1000)]
    board.submit_each(scores[:2])
    assert round_trips(lambda: board.submit_each(scores)) == 8
    assert board.entry(999, profiles=True).profile == {"username": "P999"}


def test_many_players_scores_over_time_share_round_trips(blocking, round_trips):
    board = blocking.board("scores", rules={"history": "all"})
    board.submit_many((n % 50, 1) for n in range(500))
    costs = [round_trips(lambda count=count: board.scores_over_time(range(count))) for count in (1, 1, 50)]
    assert costs[1] == costs[2]
    assert [point.score for point in board.scores_over_time(range(50))["49"]] == list(range(1, 11))


def test_profiles_take_one_round_trip_and_follow_a_new_prefix(blocking, url, raw, round_trips):
    board = blocking.board("scores")
    board.set_profile("ana", {"username": "Ana", "level": "3"})
    raw.hset("user:ana", mapping={"username": "Ana Lima", "password": "secret"})
    assert round_trips(lambda: board.profiles(["ana", "bo"])) == 1
    with Server(url) as other:
        other.board("scores").create(profiles="user:")
    assert board.profile("ana") == {"username": "Ana Lima"}
    raw.delete("user:ana")


def test_steps_are_long_where_records_are_short_and_short_where_they_are_long(blocking, round_trips):
    costs = {}
    for name, data in (("short", None), ("long", {"text": "x" * 4000})):
        board = blocking.board(name, rules={"rounds": "all", "history": "all"})
        board.submit_many(Row(n, n, round=1, data=data) for n in range(3000))
        assert board.standings(at="now") == board.standings()
        lines = list(blocking.dump([name]))
        assert max(map(len, lines)) < 600_000
        blocking.restore(lines, rename=f"{name} again")
        assert blocking.board(f"{name} again").standings() == board.standings()
        costs[name] = len(lines), round_trips(lambda board=board: board.standings(at="now"))
    assert all(2 * short < long for short, long in zip(costs["short"], costs["long"], strict=True))
