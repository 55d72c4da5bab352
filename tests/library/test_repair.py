import pytest

from leaderboard import OutOfStepError
from tests.support.servers import turn_season

indexed = pytest.mark.parametrize("ties", ["dense", "first"])


def disturbed_in_the_middle(board, raw, ties):
    """Another program changes a score that is far from both ends, and leaves the size as it was."""
    board.create(ties=ties)
    board.submit_many((n, n) for n in range(3000))
    raw.zadd("scores", {1500: 1400.5})


@indexed
def test_repair_finds_what_create_cannot_see(board, raw, ties):
    disturbed_in_the_middle(board, raw, ties)
    board.create()
    assert [board.repair(), board.repair()] == [True, False]
    assert board.entry(1500).rank == 1599
    assert list(board.entries()) == board.standings()


@indexed
def test_create_mends_what_this_connection_has_met(server, raw, ties):
    disturbed_in_the_middle(server.board("scores"), raw, ties)
    with pytest.raises(OutOfStepError, match="repair"):
        server.board("scores").entry(1500)
    server.board("scores").create()
    assert server.board("scores").entry(1500).rank == 1599


@indexed
@pytest.mark.parametrize("change", [{"newcomer": 1400.5}, {2990: 2980.5}, {10: 20.5}], ids=["size", "top", "bottom"])
def test_create_mends_what_shows_in_the_size_or_at_either_end(board, blocking, raw, ties, change):
    blocking.board("scores").create(ties=ties)
    blocking.board("scores").submit_many((n, n) for n in range(3000))
    raw.zadd("scores", change)
    board.create()
    assert not board.repair()


@indexed
def test_repair_reaches_every_league_and_season_or_the_one_named(server, raw, ties):
    game = server.game("arena")
    game.create(leagues=["low", "high"], every="1h", ties=ties)
    for label in "12":
        game.submit("a", 1, league="high")
        raw.zadd(f"{{arena}}/high:{label}", {"foreign": 2})
        turn_season(raw, "arena")
    assert game.season(-1).repair()
    assert game.season(-1).league("high").entry("a").rank == 2
    with pytest.raises(OutOfStepError):
        game.season(1).league("high").page()
    assert game.league("low").repair()
    assert game.season(1).league("high").entry("a").rank == 2


def test_repair_writes_nothing_where_there_is_no_index(board, raw):
    raw.zadd("scores", {"a": 1})
    assert not board.repair()
    assert raw.keys() == ["scores"]


def test_the_command(ranktop, blocking, raw):
    disturbed_in_the_middle(blocking.board("scores"), raw, "first")
    assert "`ranktop repair scores`" in ranktop("rank", "scores", 1500, status=1).stderr
    assert "Repaired" in ranktop("repair", "scores").stderr
    assert "agrees" in ranktop("repair", "scores").stderr
    assert ranktop("rank", "scores", 1500).stdout.split()[3] == "1,599"
    assert "did you mean 'scores'" in ranktop("repair", "scoers", status=1).stderr
    blocking.game("my game").create(leagues=["low"])
    assert "`ranktop create 'my game' --rebuild-hall`" in ranktop("repair", "my game/low").stderr


def test_a_past_season_that_is_out_of_step_is_not_passed_over(board, raw):
    board.create(every="1h", ties="first")
    for _ in range(3):
        board.submit("cheat", 9)
        turn_season(raw, "scores")
    raw.zadd("{scores}:2", {"foreign": 1})
    with pytest.raises(OutOfStepError):
        board.season_snapshots()
    with pytest.raises(OutOfStepError, match="repeat the ban"):
        board.ban("cheat")
    board.repair()
    board.ban("cheat")
    assert [each.size for each in board.season_snapshots()] == [0, 0, 1, 0]


@indexed
def test_create_finishes_a_change_of_tie_rule_that_was_cut_short(board, raw, ties):
    board.create(every="1h")
    for _ in range(3):
        board.submit("a", 1)
        turn_season(raw, "scores")
    board.create(ties=ties)
    raw.delete(*raw.keys(f"ranktop:*:{ties}*:[12]"))
    board.create(ties=ties)
    assert [each.size for each in board.season_snapshots()] == [0, 1, 1, 1]
