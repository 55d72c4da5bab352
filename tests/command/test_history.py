"""`history`, `undo`, `freeze`, `reveal`, `--at`, and imports with dates."""

import json
from datetime import datetime, timedelta

import pytest

QUIZ = "team,Round 1,Round 2\nOwls,7,8\nLarks,9,5\n"
DATED = "--player", "name", "--score", "steps", "--time", "date"
ZONE, NOON = "Asia/Tokyo", datetime.fromisoformat("2030-06-05 12:00+09:00")


def steps(days):
    today = NOON.date()
    return "date,name,steps\n" + "".join(f"{today - timedelta(back)},ana,{10**back}\n" for back in days)


@pytest.mark.parametrize(
    ("command", "history"),
    [
        ("submit b ana 1", None),
        ("submit b ana 1 wins=1", "all"),
        ("submit b ana 1 --round 1", "all"),
        ("match b A 1-0 B", "all"),
        ("create b --ends 2h", "all"),
        ("create b --rounds all --history none", None),
        ("create b --show wins --cap 3 --mode best", None),
        ("create b --history 30d", "30d"),
        ("simulate b --updates 1", None),
    ],
)
def test_which_new_boards_get_history(ranktop, blocking, command, history):
    ranktop(*command.split())
    assert blocking.board("b").rules().history == history


def test_the_demo_has_history(ranktop):
    ranktop("simulate", "--updates", 50, "--rate", 0)
    listed = json.loads(ranktop("history", "demo", "-n", 100, "--format", "json").stdout)
    assert (len(listed), {each["league"] for each in listed} <= {"bronze", "silver", "gold"}) == (50, True)


def test_undo_says_what_it_was_and_asks_before_an_import(ranktop, blocking):
    ranktop("import", "quiz", "--score", "Round *", stdin=QUIZ)
    typo = json.loads(ranktop("submit", "quiz", "Owls", 80, "--round", "Round 2", "--format", "json").stdout)
    assert ranktop("undo", "quiz").stdout.startswith("Took back 80 for 'Owls' in round 'Round 2', sent at ")
    assert "taken back already" in ranktop("undo", "quiz", typo["submission"], status=1).stderr
    assert "takes back 4 scores of 2 players" in ranktop("undo", "quiz", status=2).stderr
    assert blocking.board("quiz").get_top() == [("Owls", 15), ("Larks", 14)]
    ranktop("undo", "quiz", "--yes")
    assert "nothing left" in ranktop("undo", "quiz", status=1).stderr
    ranktop("import", "quiz", "--score", "Round *", stdin=QUIZ)
    assert [each.void for each in blocking.board("quiz").history()] == [False] * 4 + [True] * 5


def test_undo_without_history_says_how_to_turn_it_on(ranktop):
    ranktop("submit", "b", "ana", 1)
    assert "ranktop create b --history all" in ranktop("undo", "b", status=1).stderr


def test_history_in_pages_keeps_users_text_as_text(ranktop, blocking):
    blocking.board("b", rules={"history": "all"}).submit_many([("=cmd()", 1), ("\x1b[31m", 2), ("ana", 3)])
    first = ranktop("history", "b", "-n", 2)
    assert "\x1b" not in first.stdout
    before = first.stderr.split("--before ")[1].split()[0]
    rest = ranktop("history", "b", "--before", before, "--format", "csv").stdout.splitlines()
    assert [line.split(",")[2:] for line in rest] == [
        ["player", "amount", "score", "void"],
        ["'=cmd()", "1", "1", "False"],
    ]


def test_a_month_of_steps_fills_its_days(clock, ranktop, blocking):
    clock.set_time(NOON)
    board = blocking.board("steps")
    ranktop("import", "steps", *DATED, "--every", "day", "--tz", ZONE, "--history", "all", stdin=steps([0, 3, 1]))
    assert "already holds some" in ranktop("import", "steps", *DATED, stdin=steps([3]), status=1).stderr
    ranktop("import", "steps", *DATED, stdin=steps([2]))
    assert [each.leader.score for each in board.season_snapshots()] == [1, 10, 100, 1000]
    assert ranktop("top", "steps", "--at", "yesterday", "--format", "csv").stdout.splitlines()[1:] == ["1,ana,10"]
    ranktop("undo", "steps")
    ranktop("undo", "steps", "--yes")
    assert not any(each.size for each in board.season_snapshots())


def test_an_import_fills_rolling_windows(clock, ranktop, blocking):
    clock.set_time(NOON)
    ranktop("import", "w", *DATED, "--every", "day", "--span", 3, "--tz", ZONE, stdin=steps(range(5)))
    assert blocking.board("w").get_top() == [("ana", 111)]
    assert "overlap" in ranktop("import", "w", *DATED, "--replace", stdin=steps([0]), status=1).stderr


def test_a_contest_is_frozen_imported_and_revealed(ranktop):
    rows = "16:40,cy,9", "16:10,ana,4", "15:00,bo,9", "14:00,ana,5"
    log = "date,name,steps\n" + "".join(f"2026-05-01 {row}\n" for row in rows)
    ranktop("create", "ctf", "--ties", "first", "--ends", "2026-05-01 17:00")
    ranktop("freeze", "ctf", "--at", "2026-05-01 16:00")
    ranktop("import", "ctf", *DATED, stdin=log)
    assert "already holds some" in ranktop("import", "ctf", *DATED, stdin=log, status=1).stderr
    assert "frozen" in ranktop("import", "ctf", *DATED, "--replace", stdin=log, status=1).stderr

    def top(*options):
        rows = json.loads(ranktop("top", "ctf", "--format", "json", *options).stdout)
        return [tuple(row.values())[1:] for row in rows]

    assert top() == [("bo", 9, 0), ("ana", 5, 1)]
    true = top("--unfrozen")
    assert ranktop("reveal", "ctf", "--every", "10ms").stdout == "cy is now #2 with 9\nana is now #2 with 9\n"
    assert top() == true == [("bo", 9), ("ana", 9), ("cy", 9)]
    assert "not frozen" in ranktop("reveal", "ctf").stderr


def test_no_output_gives_a_held_score_away(ranktop):
    ranktop("match", "cup", "A", "1-0", "B")
    ranktop("freeze", "cup")
    commands = [
        "match cup A 77-0 C",
        "submit cup B 77",
        "export cup",
        "history cup",
        "rank cup A",
        "undo cup",
        "undo cup",
    ]
    for command in commands:
        done = ranktop(*command.split())
        assert not {"77", "77-0", "78"} & set((done.stdout + done.stderr).replace(",", " ").split())


def test_the_last_round_of_a_frozen_quiz(ranktop, blocking):
    ranktop("import", "quiz", "--score", "Round *", stdin=QUIZ)
    ranktop("freeze", "quiz")
    sheet = "team,Round 1,Round 2,Round X\nOwls,7,8,\nLarks,9,5,6\n"
    assert "lacks still count" not in ranktop("import", "quiz", "--score", "Round *", stdin=sheet).stderr
    assert blocking.board("quiz").waiting() == {"Larks": 1}
    assert "would count twice" in ranktop("submit", "quiz", "Owls", 3, "--round", "round x", status=1).stderr
    assert "new round" not in ranktop("submit", "quiz", "Owls", 3, "--round", "Round X").stderr


def test_an_import_says_what_dates_could_do(clock, ranktop):
    clock.set_time(NOON)
    rules = "--score", "steps", "--every", "day", "--tz", ZONE
    assert "pass --time 'date'" in ranktop("import", "a", *rules, stdin=steps([0, 1])).stderr
    ranktop("import", "b", *rules, "--time", "date", stdin=steps(range(3)))
    assert "stay as they are" in ranktop("import", "b", *DATED, "--replace", stdin=steps([0, 2])).stderr
    ranktop("create", "b", "--ends", "now")
    refusal = ranktop("import", "b", "--score", "steps", "--append", stdin=steps([0]), status=1).stderr
    assert ("has ended" in refusal, "cut short" in refusal) == (True, False)


def test_submit_says_why_another_score_stands(ranktop):
    ranktop("create", "quiz", "--rounds", "all")
    assert "added" not in ranktop("submit", "quiz", "Owls", 5, "--round", 1).stderr
    assert "is added to" in ranktop("submit", "quiz", "Owls", 6, "--round", 1).stderr
    late = ranktop("submit", "quiz", "Owls", 4, "--round", 1, "--mode", "set", "--at", "yesterday")
    assert "with a later time" in late.stderr


def test_a_reveal_with_nobody_waiting_keeps_the_freeze(clock, ranktop, blocking):
    board = blocking.board("b", rules={"every": "day"})
    board.submit("ana", 1)
    board.freeze()
    assert "stays frozen" in ranktop("reveal", "b").stderr
    assert board.submit("ana", 2).held
    clock.advance(days=1)
    assert "no longer frozen" in ranktop("reveal", "b").stderr
    assert board.season(-1).get_top() == [("ana", 3)]
