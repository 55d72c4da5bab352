import random

import pytest

from leaderboard import InvalidInputError, Neighbourhood, Row

RULES = [
    {},
    {"ties": "dense", "order": "asc"},
    {"ties": "first"},
    {"tiebreak": ["wins"]},
    {"tiebreak": ["wins"], "ties": "dense"},
    {"rounds": 1},
]


def as_snapshots_have_them(board, players, n):
    snapshots = {player: board.snapshot(count=0, player=player, n=n) for player in players}
    return {
        player: Neighbourhood(each.around_start, each.around, each.waiting.get(player, 0))
        for player, each in snapshots.items()
        if each.around
    }


@pytest.mark.parametrize("rules", RULES, ids=str)
def test_each_is_what_a_snapshot_has(board, rules):
    rng, players = random.Random(1), [f"p{n}" for n in range(130)]
    board.create(**rules)

    def row(player):
        values = {"wins": rng.randrange(3)} if "tiebreak" in rules else None
        return Row(player, rng.randrange(9), values, rng.choice("ab") if "rounds" in rules else None)

    board.submit_many(map(row, players * 2))
    board.freeze()
    board.submit_many(map(row, ["p3", "p3", "p120", "held"]))
    found = board.neighbourhoods([*players, "nobody", "held"], 1)
    assert found == as_snapshots_have_them(board, players, 1)
    assert (len(found), found["p3"].waiting, found["p4"].waiting) == (130, 2, 0)


def test_a_league_a_cohort_and_the_hall(server):
    game, players = server.game("arena"), [f"p{n}" for n in range(9)]
    game.create(leagues=["low", "high"], cohort=4)
    game.submit_many((player, n % 3) for n, player in enumerate(players))
    for board, size in ((game.league("low"), 9), (game.cohort("low", 2), 4), (game.hall, 9), (game.league("high"), 0)):
        found = board.neighbourhoods(players)
        assert (found, len(found)) == (as_snapshots_have_them(board, players, 2), size)
    assert game.neighbourhoods(players) == game.hall.neighbourhoods(players)


def test_an_index_that_needs_repair_is_passed_over(board, raw):
    board.create(ties="first")
    board.submit_many({"ana": 5, "bo": 3})
    raw.zadd("scores", {"cy": 5})
    assert [(e.rank, e.player) for e in board.neighbourhoods(["bo"])["bo"].entries] == [
        (1, "cy"),
        (1, "ana"),
        (3, "bo"),
    ]


def test_unusable_arguments(board):
    assert board.neighbourhoods([]) == {}
    for arguments in (["ana"], [["ana"], -1], [[None]]):
        with pytest.raises(InvalidInputError):
            board.neighbourhoods(*arguments)
