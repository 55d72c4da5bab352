"""`info` describes a board without its rows."""

from dataclasses import replace

from tests.support.clients import commands_run


def test_it_is_a_snapshot_without_rows(board):
    board.create(every="week", rounds="all", title="Quiz")
    for player, score in (("ana", 3), ("bo", 5)):
        board.submit(player, score, round="music")
    board.freeze()
    board.submit("cy", 9, round="films")
    info = board.info()
    assert (info.rules, info.size, info.leader.player, info.rounds) == (board.rules(), 2, "bo", ("music",))
    assert (info.rows, info.around, info.frozen, info.players_waiting) == ((), (), True, 1)
    assert replace(board.snapshot(), rows=(), now=info.now) == info


def test_a_missing_board_is_described_and_not_made(board, raw):
    info = board.info()
    assert (info.exists, info.size, info.leader, info.season, raw.keys()) == (False, 0, None, None, [])


def test_a_league_names_its_game(server):
    server.game("arena").create(leagues=["low", "high"])
    server.game("arena").submit("ana", 1, league="high")
    found = [server.board(f"arena/{name}").info() for name in ("low", "high", "hall")]
    assert [(each.owner, each.league, each.size) for each in found] == [
        ("arena", "low", 0),
        ("arena", "high", 1),
        ("arena", "hall", 1),
    ]


def test_it_costs_one_round_trip_and_the_same_on_any_board(blocking, raw, round_trips):
    costs = []
    for size in (5, 5000):
        board = blocking.board(f"board {size}", rules={"ties": "first"})
        board.submit_many((n, n) for n in range(size))
        board.info()
        costs.append((round_trips(board.info), commands_run(raw, board.info)))
    assert costs[0] == costs[1]
    assert costs[0][0] == 1
