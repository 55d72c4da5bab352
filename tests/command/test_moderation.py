"""The subcommands for a game's operator: `bans`, `rename`, `erase`, `seasons`, and those that meet cohorts."""

import json

import pytest

from tests.support.terminal import Terminal


def as_json(ranktop, *arguments):
    return json.loads(ranktop(*arguments, "--format", "json").stdout)


def test_bans_and_renames(ranktop, blocking):
    board = blocking.board("weekly")
    board.submit_many({"guest": 5, "-mel-": 2, "bo": 1})
    board.set_profile("bo", {"username": "Bo"})
    board.ban("bo")
    assert as_json(ranktop, "bans", "weekly") == [{"player": "bo", "username": "Bo"}]
    assert "Renamed -mel- to ana" in ranktop("rename", "weekly", "-mel-", "ana").stderr
    assert "merges two accounts" in ranktop("rename", "weekly", "guest", "ana", status=2).stderr
    assert "did you mean 'guest'" in ranktop("rename", "weekly", "guets", "ana", status=1).stderr
    ranktop("rename", "weekly", "guest", "ana", "--yes")
    assert board.get_top() == [("ana", 7)]


def test_erase(ranktop, blocking, raw):
    blocking.board("weekly").submit("ana", 1, profile={"username": "Ana"})
    raw.zadd("jobs", {"ana": 1}), raw.zadd("lb:eu", {"ana": 1})
    assert "--boards" in ranktop("erase", "ana", "--yes", status=2).stderr
    assert "weekly" in ranktop("erase", "ana", "--boards", "*", status=2).stdout
    assert as_json(ranktop, "erase", "ana", "--boards", "*", "--also", "lb:*", "--yes") == [
        {"name": "lb:eu", "erased": ["scores"]},
        {"name": "weekly", "erased": ["scores"]},
        {"name": "ranktop:profile:ana", "erased": ["profile"]},
        {"name": "jobs", "erased": []},
    ]
    assert "no trace" in ranktop("erase", "bo", "--boards", "*", "--yes").stderr


def test_seasons_show_their_winners(clock, ranktop, blocking):
    game = blocking.game("arena", rules={"leagues": ["low", "high"], "every": "7d"})
    game.submit_many({"ana": 5, "bo": 5, "cy": 1})
    game.submit("di", 2, league="high", profile={"username": "Di"})
    clock.advance(days=7)
    game.submit("ana", 1)
    running, ended = ranktop("seasons", "arena").stdout.splitlines()[1:]
    assert (running.split()[-1], ended.split("  ")[-1]) == ("-", "high #1 Di, low #1 bo, low #1 ana")
    winners = as_json(ranktop, "seasons", "arena/low", "-n", 3)[1]["winners"]
    assert winners[2] == {"league": None, "rank": 3, "player": "cy", "username": None, "score": 1}


def test_a_large_tie_for_a_season_is_listed_whole(clock, ranktop, blocking):
    blocking.board("b", rules={"every": "7d"}).submit_many({f"p{n}": min(n, 5) for n in range(60)})
    clock.advance(days=7)
    assert len(as_json(ranktop, "seasons", "b")[1]["winners"]) == 55


def test_cohorts_from_a_file(ranktop, tmp_path):
    (path := tmp_path / "week.csv").write_text("player,score\nana,9\nbo,1\ncy,5\n")
    ranktop("import", "arena", path, "--leagues", "low,high", "--cohort", 2, "--replace")
    assert [row["player"] for row in as_json(ranktop, "top", "arena/low/1")] == ["ana", "bo"]
    assert as_json(ranktop, "submit", "arena", "di", 7).items() >= {"cohort": 2, "rank": 1}.items()
    assert "cy is in arena/low/2" in ranktop("rank", "arena", "cy").stderr
    assert "keep their cohorts" in ranktop("import", "arena", path, "--replace", status=1).stderr


def test_an_expiry_at_a_time(clock, ranktop, blocking):
    clock.set_time("2030-06-01 10:00")
    blocking.board("b").submit("ana", 1)
    assert "at 2030-06-01 17:00:00 UTC" in ranktop("expire", "b", "--at", "17:00").stderr
    ranktop("expire", "b", status=2)
    assert 6.9 < blocking.board("b").get_ttl() / 3600 <= 7


def test_a_table_of_seasons_is_in_the_boards_own_zone(clock, ranktop, blocking):
    clock.set_time("2027-01-18 12:00")
    blocking.board("daily", rules={"every": "day", "tz": "Europe/Rome"}).submit("ana", 1)
    assert "2027-01-18 00:00:00 CET  2027-01-19 00:00:00 CET" in ranktop("seasons", "daily").stdout
    assert as_json(ranktop, "seasons", "daily")[0]["start"] == "2027-01-17T23:00:00Z"


def test_many_boards_are_listed_before_they_change(ranktop, blocking, raw):
    blocking.submit_to(["lb:eu", "lb:us", "guilds"], "-42-", 5)
    raw.zadd("lb:jobs", {"-42-": 1})
    for command in (["ban", "-42-"], ["rename", "-42-", "ana"]):
        asked = ranktop(*command, "--boards", "lb:*", status=2)
        assert (asked.stdout.split(), "--yes" in asked.stderr) == (["BOARD", "lb:eu", "lb:us"], True)
    assert "Boards changed: 2" in ranktop("ban", "-42-", "--boards", "lb:*", "--yes").stderr
    assert "Boards changed: 1" in ranktop("unban", "-42-", "--boards", "lb:eu", "--yes").stderr
    ranktop("rename", "-42-", "ana", "--boards", "lb:*", "--also", "lb:j*", "--yes")
    tops = [blocking.board(name).get_top() for name in ("lb:eu", "lb:us", "lb:jobs", "guilds")]
    assert tops == [[("ana", 5)], [], [("ana", 1)], [("-42-", 5)]]
    assert "no board matches bl:*" in ranktop("ban", "ana", "--boards", "bl:*", status=1).stderr
    for misuse in (["ban", "ana"], ["ban", "lb:eu", "ana", "--boards", "*"], ["unban", "lb:eu", "ana", "--also", "x"]):
        assert "--boards" in ranktop(*misuse, status=2).stderr


@pytest.mark.parametrize("answer", ["y", "n"])
def test_erase_asks_in_a_terminal(blocking, url, answer):
    blocking.submit_to(["weekly", "guilds"], "ana", 1)
    with Terminal("erase", "ana", "--boards", "week*", "--url", url) as terminal:
        assert "guilds" not in terminal.shows("weekly  scores", "for good?")
        terminal.press(f"{answer}\n")
        assert terminal.exit_status() == (answer == "n")
    assert [blocking.board(name).size() for name in ("weekly", "guilds")] == [answer == "n", 1]


def test_a_correction_reaches_a_claimed_season(clock, ranktop, blocking):
    clock.set_time("2027-03-02 12:00")
    board = blocking.board("b", rules={"every": "day", "matches": (3, 1, 0)})
    board.submit("ana", 1)
    clock.advance(days=1)
    board.claim_season("payout").done()
    for command in (["submit", "b", "ana", 2], ["match", "b", "ana", "1-0", "bo"]):
        assert "--correction" in ranktop(*command, "--at", "yesterday", status=1).stderr
        ranktop(*command, "--at", "yesterday", "--correction")
    assert board.season(-1).get_score("ana") == 6


def test_an_import_changes_a_claimed_season_only_as_a_correction(clock, ranktop, blocking, tmp_path):
    clock.set_time("2027-03-02 12:00")
    board = blocking.board("b", rules={"every": "day"})
    board.submit("ana", 1)
    clock.advance(days=1)
    board.claim_season("payout").done()
    (path := tmp_path / "late.csv").write_text("date,player,score\n2027-03-02 09:00,ana,2.5\n")
    command = "import", "b", path, "--time", "date", "--append"
    refusal = ranktop(*command, status=1).stderr
    assert ("--correction" in refusal, "same command" in refusal) == (True, False)
    assert "--correction" in ranktop(*command[:-1], "--replace", status=1).stderr
    ranktop(*command, "--correction")
    assert board.season(-1).get_score("ana") == 3.5
