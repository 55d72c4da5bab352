"""The rules under which `import` and `submit` write."""

import pytest

from leaderboard import Rules
from ranktop.commands.boards import create
from ranktop.commands.importing import import_

FASTEST = Rules(order="asc", mode="best", display="time")
GOLF = "name,strokes\nana,10\nbo,31\n"
TIMES = "name,time\nana,19:58\nbo,25:10\n"


def test_import_takes_every_rule_of_create_that_a_table_can_use():
    of_create, of_import = ({param.name for param in command.params} for command in (create, import_))
    assert of_create - of_import == {"rebuild_hall", "min_score", "max_score", "attempts", "members"}


def test_one_import_makes_a_board_with_its_rules(ranktop, blocking):
    ranktop("import", "b", "--order", "asc", "--ties", "dense", "--keep", 2, "--every", "1000d", stdin=GOLF)
    rules = blocking.board("b").rules()
    assert (rules.order, rules.ties, rules.keep, rules.every) == ("asc", "dense", 2, "1000d")
    ranktop("import", "b", "--order", "asc", "--every", "1000d", "--append", stdin=GOLF)
    assert (blocking.board("b").get_top(), blocking.board("b").rules()) == ([("ana", 20), ("bo", 62)], rules)


@pytest.mark.parametrize(
    ("options", "content", "status", "said"),
    [
        ("", GOLF, 1, "--order asc"),
        ("--order asc --dry-run", GOLF, 0, "'b' is a new board"),
        ("--order asc", GOLF + "cy,oops\n", 1, "line 4"),
        ("--order asc", f"name,points\na,{2**53}\na,1\n", 1, "largest exact"),
        ("--every week --keep 9 --time date", "player,points,date\nana,50,2016-11-02\n", 1, "no longer keeps"),
        ("--every 1h --time date", "player,points,date\nana,50,2016-11-02\n", 1, "before the first season"),
        ("--every week --time date", "player,points,date\nana,50,2116-11-02\n", 1, "line 2 is dated 2116"),
        ("--ends 2016-11-01 --time date", "player,points,date\nana,50,2016-11-02\n", 1, "had ended"),
    ],
)
def test_a_refusal_or_a_dry_run_stores_no_rules(ranktop, raw, options, content, status, said):
    assert said in ranktop("import", "b", *options.split(), stdin=content, status=status).stderr
    assert raw.keys() == []


def test_an_import_never_changes_stored_rules(ranktop, blocking):
    board = blocking.board("b")
    board.create()
    refusal = ranktop("import", "b", "--order", "asc", "--mode", "add", "--replace", stdin=GOLF, status=1).stderr
    assert "has --order desc," in refusal
    assert "`ranktop create b --order asc`" in refusal
    assert "Highest total score wins" in ranktop("import", "b", stdin=TIMES).stderr
    assert (board.rules(), board.get_top(1)) == (Rules(), [("bo", 1510)])


def test_a_board_with_no_rules_gets_some_only_when_it_is_replaced(ranktop, blocking):
    board = blocking.board("b")
    board.submit("old", 5)
    assert "--replace" in ranktop("import", "b", "--order", "asc", "--append", stdin=GOLF, status=1).stderr
    assert "slowest would win" in ranktop("import", "b", "--append", stdin=TIMES, status=1).stderr
    assert "ranktop delete b" in ranktop("import", "b", "--every", "day", "--replace", stdin=TIMES, status=1).stderr
    assert (board.rules(), board.get_top()) == (Rules(), [("old", 5)])
    ranktop("import", "b", "--replace", stdin=TIMES)
    assert (board.rules(), board.get_top()) == (FASTEST, [("ana", 1198), ("bo", 1510)])


def test_options_of_an_import_that_have_no_effect_are_named(ranktop):
    content = "name,points,at\na,1,5\n"
    notes = ranktop("import", "b", "--time", "at", "--mode", "best", "--append", "--tz", "UTC", stdin=content).stderr
    assert all(f"{option} has no effect" in notes for option in ("--time", "--append", "--tz"))
    assert "--dates has no effect" in ranktop("import", "c", "--dates", "dmy", stdin=content).stderr
    assert "no effect" not in ranktop("import", "d", "--time", "at", "--ties", "first", stdin=content).stderr


def test_a_submitted_time_makes_a_fastest_wins_board(ranktop, blocking, raw):
    for arguments in (("x" * 300, "19:58"), ("ana", "19:58", "--id", ""), ("ana", "0:00")):
        ranktop("submit", "park", *arguments, status=1)
    assert raw.keys() == []
    first = ranktop("submit", "park", "ana", "19:58")
    assert ("19:58\n" in first.stdout, "Fastest time wins" in first.stderr) == (True, True)
    ranktop("submit", "park", "bo", "25:10")
    assert "'bo' keeps a better score. --mode set" in ranktop("submit", "park", "bo", "26:00").stderr
    board = blocking.board("park")
    assert (board.rules(), board.get_top()) == (FASTEST, [("ana", 1198), ("bo", 1510)])
    ranktop("submit", "stages", "ana", "19:58", "--mode", "add")
    assert blocking.board("stages").rules() == Rules(order="asc", display="time")


def test_a_time_is_refused_by_a_board_that_has_scores_and_no_rules(ranktop, blocking):
    board = blocking.board("park")
    board.submit("ana", 1198)
    assert "`ranktop create park --order asc" in ranktop("submit", "park", "bo", "25:10", status=1).stderr
    board.create()
    assert "Highest total score wins" in ranktop("submit", "park", "bo", "25:10").stderr
    assert board.get_top() == [("bo", 1510), ("ana", 1198)]
