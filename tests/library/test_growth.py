"""Work and data that could grow with a board's leagues or seasons. Nothing here is timed."""

import random
from datetime import UTC, datetime, timedelta
from itertools import pairwise

import pytest

from leaderboard import Row, Server
from tests.support.clients import calls
from tests.support.servers import turn_season

LEAGUES = [f"l{n}" for n in range(64)]
MOVES = "ranktop:{arena}:moves"


@pytest.mark.parametrize("between", ["nobody", "this release", "0.2.0"])
@pytest.mark.parametrize("size", [120, pytest.param(2100, marks=pytest.mark.long)])
def test_many_promotions_are_settled_in_several_scripts(blocking, proxy, raw, request, size, between):
    game, expected = blocking.game("arena"), {}
    game.create(leagues=LEAGUES, every="1h", promote=1000)
    for number, league in enumerate(LEAGUES):
        players = [f"{league}-{n}" for n in range(size)]
        game.submit_many(((player, -n) for n, player in enumerate(players)), league=league)
        zones = game.league(league).info()
        steps = [1] * zones.promoted + [0] * (size - zones.promoted - zones.relegated) + [-1] * zones.relegated
        expected |= {player: LEAGUES[number + step] for player, step in zip(players, steps, strict=True)}
    turn_season(raw, "arena")
    other = request.getfixturevalue("second_release_server") if between == "0.2.0" else blocking
    sample, unsettled, answers = list(expected)[:: len(expected) // 20], [], []

    def before_each_script():
        unsettled.append(sum(field.isdigit() for field in raw.hkeys(MOVES)))
        if raw.hexists(MOVES, "settling") and not answers:
            answers.append([game.league_of(player) for player in sample])
            if between != "nobody":
                answers.append(other.game("arena").submit("l40-0", 1).league)

    proxy.fate = before_each_script
    with Server(proxy.url) as server:
        assert server.game("arena").submit("l62-0", 1).league == "l63"
    assert answers == [[expected[player] for player in sample], *["l41"] * (between != "nobody")]
    assert raw.hgetall("ranktop:{arena}:members") == expected
    assert not raw.hexists(MOVES, "settling")
    if between == "nobody":
        assert max(before - after for before, after in pairwise([*unsettled, 0])) * size < 5000


@pytest.mark.parametrize("seasons", [300, pytest.param(5000, marks=pytest.mark.long)])
def test_a_restore_replaces_many_seasons_with_few_commands_for_each(blocking, proxy, raw, seasons):
    board, now = blocking.board("daily"), datetime.now(UTC)
    board.create(every="day")
    board.submit_many(Row("ana", back, at=now - timedelta(days=back)) for back in range(1, seasons + 1))
    lines, leaders = list(blocking.dump(["daily"])), [each.leader for each in board.season_snapshots()]
    board.submit_many(Row("bo", 10**6, at=now - timedelta(days=back)) for back in range(1, seasons + 20, 9))
    counts, unlinks = [], calls(raw, "unlink")

    def before_each_script():
        counts.append(sum(calls(raw, name) for name in ("zcard", "rename", "persist", "unlink", "exists", "type")))

    with Server(proxy.url) as server:
        proxy.fate = before_each_script
        server.restore(lines, replace=True)
    assert [each.leader for each in board.season_snapshots()] == leaders
    assert calls(raw, "unlink") - unlinks < seasons / 10
    assert max(after - before for before, after in pairwise(counts)) < 5 * seasons


@pytest.mark.parametrize("come_back", [True, False], ids=["the same players", "new players"])
def test_the_pending_moves_of_cohorts_stay_level(clock, blocking, raw, come_back):
    game, dice, sizes, leaders = blocking.game("arena"), random.Random(0), [], []
    game.create(leagues=["low", "high"], every="week", promote=1, cohort=4, keep=3)
    for season in range(20):
        players = [f"p{n}" if come_back else f"p{n} of {season}" for n in range(16)]
        for n, player in enumerate(players):
            game.submit(player, dice.random(), league=None if come_back and season else ["low", "high"][n % 2])
        leaders.append(game.cohort("low", 1).info().leader.player)
        sizes.append(raw.hlen("ranktop:{arena}:pending"))
        clock.advance(days=7)
    assert max(sizes) <= sizes[0] + 2
    assert all(game.league_of(leader) == "high" for leader in (leaders[-1:] if come_back else leaders))


def test_a_reset_takes_the_expiry_off_every_key(board, raw):
    board.create(title="Quiz")
    board.submit("ana", 1)
    board.set_expiry(600)
    board.reset()
    assert {raw.ttl(key) for key in raw.scan_iter()} == {-1}
