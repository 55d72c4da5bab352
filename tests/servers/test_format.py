"""Every release must open all that is in samples/, whole.

Each format-N*.json has the commands that put back what a server held in that format. dump-1.jsonl is a dump of the
boards in format-2.json, and dump-1-format-3.jsonl of those in format-3-limits-and-guilds.json.
"""

import json
from dataclasses import astuple
from pathlib import Path

import pytest

from leaderboard import (
    BannedError,
    ConflictError,
    LeaderboardError,
    NewerFormatError,
    NoAttemptsLeftError,
    OutOfRangeError,
)
from tests.support.stored import stored

SAMPLES = Path(__file__).with_name("samples")


def load(raw, name, server=None):
    if name.startswith("dump"):
        server.restore((SAMPLES / name).read_text().splitlines(keepends=True))
        return
    for command in json.loads((SAMPLES / name).read_text()):
        raw.execute_command(*(word.encode("latin-1") for word in command))


def test_format_1_opens(server, raw):
    load(raw, "format-1.json")
    laps, dense, arena = server.board("laps"), server.board("{eu}:dense"), server.game("arena")
    assert server.names() == ["arena", "laps", "{eu}:dense"]
    assert (laps.rules().order, laps.rules().display) == ("asc", "time")
    assert laps.get_top() == [("m", 96.012), ("z", 96.012), ("a", 96.012)]
    assert laps.profile("m") == {"username": "Mara"}
    assert laps.submit("z", 1, id="lap 2").duplicate
    with pytest.raises(BannedError):
        laps.submit("cheat", 1)
    assert laps.unban("cheat")
    assert astuple(laps.entry("cheat"))[:3] == (2, "cheat", 96.012)
    assert [entry.rank for entry in dense.page()] == [1, 1, 2]
    assert arena.seasons()[-1].label == "1"
    assert arena.season("1").get_top() == [("c", 8), ("a", 5), ("b", 3), ("d", 2)]
    assert [arena.submit(player, 1).league for player in "abcd"] == ["high", "low", "high", "low"]


@pytest.fixture(params=["format-2.json", "dump-1.jsonl"])
def format_2(request, clock, blocking, raw):
    """The server, at the time of the sample."""
    clock.set_time("2027-01-11 13:00")
    load(raw, request.param, blocking)
    assert blocking.names() == ["arena", "league", "quiz", "steps"]
    return blocking


def test_format_2_has_rounds_values_a_ban_and_a_freeze(format_2):
    quiz = format_2.board("quiz")
    assert (quiz.rules().title, quiz.snapshot().rounds) == ("Red Lion", ("music", "sport", "film"))
    assert quiz.get_top() == [("bats", 15), ("owls", 15), ("larks", 12.5)]
    bats = quiz.entry("bats", profiles=True)
    assert (bats.rounds, bats.dropped) == ({"music": 9, "sport": 5, "film": 6}, ("sport",))
    assert (bats.values, bats.data, bats.profile) == ({"off by": 3, "jokers": 1}, {"table": 4}, {"username": "Bats é"})
    assert [(each.amount, each.void) for each in quiz.history("larks")[:2]] == [(99, True), (1, False)]
    assert (quiz.waiting(), quiz.reveal().rounds["art"], quiz.unban("cheat")) == ({"larks": 1}, 10, True)
    quiz.void(next(each for each in quiz.history("owls") if each.round == "film"))
    assert quiz.get_top() == [("cheat", 20), ("larks", 18.5), ("bats", 15), ("owls", 13)]
    assert not quiz.repair()


def test_format_2_has_matches_a_trimmed_history_and_an_end(format_2):
    league = format_2.board("league")
    assert [(e.rank, e.player, e.score, e.values["difference"]) for e in league.page()] == [
        (1, "sales", 4, 1),
        (2, "dev", 3, 2),
        (3, "legal", 1, -3),
    ]
    with pytest.raises(ConflictError, match="has ended"):
        league.submit_match("dev", 1, "sales", 0)
    assert [each.opponent for each in league.void(league.history())] == ["legal", "sales"]
    assert league.get_top() == [("dev", 3), ("sales", 3), ("legal", 0)]


def test_format_2_has_rolling_windows_and_ids(format_2, clock):
    steps = format_2.board("steps")
    assert (steps.get_top(), steps.season(-1).get_top()) == ([("ana", 120), ("bo", 120)], [("ana", 21)])
    assert [entry.score for entry in steps.standings(at="2027-01-09 09:00")] == [1]
    assert steps.submit("bo", 120, id="walk").duplicate
    clock.advance(days=1)
    assert steps.get_top() == [("bo", 120), ("ana", 100)]


def test_format_2_has_cohorts_their_moves_and_claims(format_2):
    arena = format_2.game("arena")
    assert [each.get_top() for each in arena.season(-1).cohorts()] == [[("b", 2), ("a", 1)], [("d", 4), ("c", 3)]]
    assert (arena.pending_seasons("payout"), [each.label for each in arena.pending_seasons("mail")]) == (
        [],
        ["2027-W01"],
    )
    assert [arena.submit(player, 1).league for player in "abcd"] == ["low", "high", "low", "high"]
    assert arena.cohort_of("d").get_top() == [("b", 6), ("d", 1)]


@pytest.fixture
def format_3(blocking, raw):
    load(raw, "format-3.json")
    assert blocking.names() == ["group", "ladder", "ranked", "series"]
    return blocking


def test_format_3_has_head_to_head_with_rounds_an_undo_and_a_ban(format_3):
    group = format_3.board("group")
    assert [entry.player for entry in group.page()] == ["Ash", "Birch", "Dale", "Cedar"]
    birch = group.entry("Birch")
    assert (birch.notes, birch.rounds) == ({"why": "behind Ash on head-to-head"}, {"1": 0, "2": 3})
    assert group.unban("Elm")
    assert [each.rank for each in group.submit_match("Ash", 0, "Birch", 0, round=1)] == [5, 1]


def test_format_3_has_ratings_that_can_be_undone(format_3):
    ladder, ranked = format_3.board("ladder"), format_3.board("ranked")
    assert [(player, round(score, 2)) for player, score in ladder.get_top(1)] == [("ana", 1500.29)]
    ladder.void(ladder.history("bo"))
    assert ladder.get_top() == [("ana", 1490)]
    assert len(ranked.void(ranked.last_write())) == 3
    # The sample's ratings are from Python 3.14, whose sums differ from those of 3.11 in the last bit.
    first, second, third, fourth = (round(entry.score, 9) for entry in ranked.page())
    assert first == second > third == fourth
    assert [entry.values["played"] for entry in ranked.page()] == [1] * 4


def test_format_3_has_a_finished_table(format_3):
    series = format_3.board("series")
    assert [(e.rank, e.player, e.score, e.rounds["June"], e.notes) for e in series.page()] == [
        (1, "bo", 60, 29, {"Club": "Birch", "why": "ahead of ana on countback"}),
        (2, "ana", 60, 30, {"Club": "Ash", "why": "behind bo on countback"}),
    ]
    with pytest.raises(ConflictError, match="finished table"):
        series.submit("ana", 1)


@pytest.mark.parametrize("sample", ["format-3-limits-and-guilds.json", "dump-1-format-3.jsonl"])
def test_format_3_has_limits_guilds_updates_and_an_events_tables(blocking, raw, sample):
    load(raw, sample, blocking)
    coins, cup, guilds, race, teams = map(blocking.board, blocking.names())
    assert [(e.player, e.score, e.values["attempts"]) for e in cup.page()] == [("bo", 900, 1), ("ana", 900, 3)]
    assert blocking.board("cup", rules={"attempts": 5}).submit("bo", 900, id="bo 900").duplicate
    for player, score, error in (("ana", 1, NoAttemptsLeftError), ("bo", 1001, OutOfRangeError)):
        with pytest.raises(error):
            cup.submit(player, score)
    assert guilds.get_top() == [("bats", 34), ("owls", 30.5)]
    blocking.unban("cheat", boards="guilds")
    guilds.void(guilds.last_write())
    assert guilds.get_top() == [("bats", 103), ("owls", 50.5)]
    coins.void(coins.history("val")[0])
    assert coins.get_top() == [("uma", 30), ("val", 5)]
    assert (race.rules().caption, race.entry("Cy").notes) == ("Fastest Time wins", {"Club": "Birch"})
    assert [(each["name"], each["counts"]) for each in teams.entry("Birch").notes["members"]] == [("Ana", 1), ("Cy", 0)]


def test_release_2_refuses_format_3_and_changes_nothing(format_3, second_release_server, url):
    before = stored(url)
    for board in map(second_release_server.board, format_3.names()):
        for call, *arguments in (("page",), ("submit", "a", 1), ("submit_match", "a", 1, "b", 0), ("ban", "ana")):
            with pytest.raises(NewerFormatError, match="upgrade ranktop"):
                getattr(board, call)(*arguments)
    assert stored(url) == before


def test_a_value_of_format_2_that_is_called_head_to_head_stays_a_value(blocking, second_release_server):
    rules = {"matches": (3, 1, 0), "tiebreak": ["head-to-head"]}
    old, board = second_release_server.board("league", rules=rules), blocking.board("league", rules=rules)
    old.submit_match("Ash", 1, "Birch", 0)
    board.create(**rules, title="Ours")
    board.submit("Birch", 3, values={"head-to-head": 1})
    assert old.get_top() == [("Birch", 3), ("Ash", 3)]


@pytest.mark.parametrize(
    ("rules", "error"),
    [
        ('{"format":4,"new":1}', NewerFormatError),
        ("[", LeaderboardError),
        pytest.param("[" * 100_000, LeaderboardError, id="nested"),
        ('{"format":1,"every":5}', LeaderboardError),
        ('{"format":2,"tiebreak":[1]}', LeaderboardError),
        ('{"format":1,"mode":"\'..1"}', LeaderboardError),
    ],
)
def test_a_newer_or_damaged_format_is_refused(board, raw, rules, error):
    board.submit("a", 1)
    raw.set("ranktop:{scores}:rules", rules)
    for call, *arguments in (("page",), ("submit", "a", 1), ("create",), ("delete",)):
        with pytest.raises(error, match=r"upgrade ranktop|damaged"):
            getattr(board, call)(*arguments)
    assert raw.zscore("scores", "a") == raw.delete("ranktop:{scores}:rules") == 1
