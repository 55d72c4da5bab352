"""An organiser's sums, through the real command. The rows of a file are parted by ` / `."""

# ruff: noqa: E501

import io
import json
import re
import shlex
import subprocess
from itertools import takewhile
from pathlib import Path

import pytest
from python_calamine import CalamineWorkbook

from tests.support.terminal import RANKTOP


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """Writes files into the current folder."""
    monkeypatch.chdir(tmp_path)

    def write(**files):
        for name, content in files.items():
            Path(name.replace("_", ".") if "_" in name else f"{name}.csv").write_text(
                content.replace(" / ", "\n") + "\n", "utf-8"
            )

    return write


def brief(rows):
    return ", ".join(f"{row['rank'] or '-'} {row['player']} {row['score']}" for row in rows)


def shown(ranktop, arguments):
    return json.loads(ranktop("show", *shlex.split(arguments), "--format", "json").stdout)


RIDERS = "Rider,Team,Time / a,Ash,30:00 / b,Ash,30:01 / c,Ash,35:00 / d,Birch,31:00 / e,Birch,31:01 / f,Birch,31:02"
MARKS = "Diver,Judge 1,Judge 2,Judge 3,Judge 4,Average / ana,9,8.1,8.2,1,6.6 / bo,8,8,8.3,8.3,8.2 / ana,7,7,7,7,7 / cy,9,9,,,9"
CASES = [
    ("Home,Result,Away / Ash,1-0,Birch / Birch,5-0,Cedar / Cedar,0-0,Dale", "--tiebreak head-to-head", "1 Ash 3, 2 Birch 3, 3 Dale 1, 4 Cedar 1"),
    ("White,Result,Black / a,½-½,b / b,1/2-1/2,c / c,+/-,a / b,0-0,d", "", "1 c 1.5, 2 b 1, 3 a 0.5, 4 d 0"),
    ("Home,Result,Away / a,½-½,b / b,1-0,c", "", "1 b 1.5, 2 a 0.5, 3 c 0"),
    ("White,Result,Black / a,1,BYE / b,½, / bye,0-1,c / d,,BYE / a,-/+,b", "", "1 b 1.5, 2 c 1, 2 a 1"),
    ("Home,Result,Away / Ash,3-0 w/o,Birch / Cedar,,BYE", "", "1 Ash 3, 2 Birch 0"),
    ("Winner,Loser / a,b / a,c / b,c", "", "1 a 6, 2 b 3, 3 c 0"),
    ("Winner,Score,Loser / a,W/O,b / c,1-3,b", "", "1 c 3, 2 a 3, 3 b 0"),
    ("Home,Result,Away / a,11-7 9-11 11-5,b / c,\"6-7(4), 4-6\",d", "", "1 d 3, 2 a 3, 3 b 0, 4 c 0"),
    ("Home,Result,Away / Ash,3-2 (OT),Birch / Cedar,1-2 SO,Ash / Dale,1-0,Cedar", "--matches 3,2,1,0", "1 Ash 4, 2 Dale 3, 3 Birch 1, 4 Cedar 1"),
    ("Home,Result,Away / Ash,1-0,Birch / Ash,,Cedar / Winner 1,,TBD", "", "1 Ash 3, 2 Cedar 0, 3 Birch 0"),
    ("Round,Home,Result,Away / 1,Ash,,Birch", "--round Round", "1 Birch 0, 1 Ash 0"),
    ("Boat,Race 1,Race 2,Race 3 / Gull,1,4,4 / Tern,3,3,3", "--order asc --tiebreak countback", "1 Gull 9, 2 Tern 9"),
    ("Name,Points,Buchholz / a,3,7 / b,3,9", "--tiebreak buchholz", "1 b 3, 2 a 3"),
    ("Pos,Team,Points / 1,Owls,30 / -,Visitors,28 / 2,Bats,25", "", "1 Owls 30, 2 Bats 25, - Visitors 28"),
    ("Pos,Team,Points / 1,Owls,30 / -,Larks,30 / 3,Bats,25 / -,Moths,0", "", "1 Owls 30, 1 Larks 30, 3 Bats 25, 4 Moths 0"),
    ("Pos,Name,Time / guest,Vi,17:00 / 1,Ana,18:00 / 2,Bo,19:00", "", "1 Ana 1080, 2 Bo 1140, - Vi 1020"),
    (RIDERS, "--team Team --team-score nth:3 --table teams", "1 Birch 1862, 2 Ash 2100"),
    ("Swimmer,Team,Points / a,x,1 / b,X ,2 / c,-,9", "--team Team --table teams", "1 x 3"),
    ("Name,Dept,Steps / a,IT,10 / a,IT,5 / b,IT,6 / c,HR,11", "--team Dept --team-score average --table Teams", "1 HR 11, 2 IT 10.5"),
    ("Name,Sex,Age,Time / a,F,50,20:00 / b,F,40,19:00 / c,M,50,18:00", "--category Sex,Age --table f,50", "1 a 1200"),
    ("Team,Joker,Round 1,Round 2 / Owls,Round 2,5,10 / Bats,1,3,13 / Larks,,1,1", "--joker Joker", "1 Owls 25, 2 Bats 19, 3 Larks 2"),
    ("Team,Joker,Music,Films,Total / Owls,films,5,10,25 / Bats,Music,3,13,19", "--joker Joker", "1 Owls 25, 2 Bats 19"),
    ("Table,Team,Joker,Round 1,Round 2 / 7,Owls,2,5,5", "--joker Joker", "1 Owls 15"),
    ("Team,Table,Joker,Music,Films,Total / Owls,7,Films,5,10,25 / Bats,9,,3,13,16", "--joker Joker", "1 Owls 25, 2 Bats 16"),
    ("Home,Home goals,Away goals,Away,OT / a,3,2,b,yes / c,1,0,d,no", "--matches 3,2,1,0", "1 c 3, 2 a 2, 3 b 1, 4 d 0"),
    ("Round,White,Result,Black / 1,A,1-0,B / 1,C,1-0,D / 2,A,0-1,D / 2,C,0-1,E / 3,E,0-1,D / 3,A,1-0,C", "--tiebreak buchholz --top 2", "1 D 2, 1 A 2"),
    ("Round,Home,Result,Away / 1,a,1-0,b / 2,a,,c", "--round Round", "1 a 3, 2 c 0, 3 b 0"),
    ("Round,Runner,Time / 1,a,20:00 / 1,b,21:00 / 2,a,20:00 / 2,b,21:00 / 3,a,22:00 / 3,b,21:00", "--points 10,8", "1 a 28, 2 b 26"),
    ("Home,Result,Away / Ash,4-0,Birch / Cedar,2½-1½,Dale", "--tiebreak head-to-head", "1 Ash 1, 2 Cedar 1, 3 Dale 0, 4 Birch 0"),
    ("Position,Player,Points / GK,a,30 / -,b,25 / 1B,c,20", "", "1 a 30, 2 b 25, 3 c 20"),
    ("team,challenge,status / a,x,wrong / b,x,solved", "--scoring dynamic", "1 b 500, 2 a 0"),
    ("Team,Round,Points,Joker / Owls,A,5, / Owls,B,10,x", "--round Round --joker Joker", "1 Owls 25"),
    (MARKS, "--judges 'Judge *' --trim 1", "1 bo 8.15, 1 ana 8.15"),
    (MARKS, "--judges 'Judge *' --trim 1 --mode add --precision 1", "1 ana 15.2, 2 bo 8.2"),
    ("Name,Time / a,1:00 / a,1:03 / b,1:02", "--average", "1 a 61.5, 2 b 62"),
    ("Name,Round 1,Round 2,Round 3 / a,1,2,2 / b,1.6,1.7,", "--average --precision 1", "1 b 1.7, 1 a 1.7"),
    ("Pos,Name / 1,a / 2,b / 2,c / 4,d", "--points 10,8,6", "1 a 10, 2 c 8, 2 b 8, 4 d 0"),
    ("Pos,Name,Time / 1,a,20:00 / 2,b,20:00", "--points 10,8", "1 a 10, 2 b 8"),
    ("Race,Name,Time / x,a,1:00 / x,b,1:01 / y,b,1:00 / y,a,1:01 / y,c,0:59", "--round Race --points place", "1 a 4, 1 b 4, 3 c 1"),
    ("Date,Home,Result,Away / 2026-01-02,b,1-0,a / 2026-01-01,a,1-0,b", "--scoring elo:k=800 --precision 0", "1 b 1892, 2 a 1108"),
    ("Game,Name,Place / 1,a,2 / 1,b,1 / 1,c,3", "--scoring openskill --round Game --precision 0", "1 b 3, 2 a 2, 3 c -3"),
    ("time,team,problem,verdict / 0:10:59,a,A,WA / 0:30:00,a,A,AC / 0:40:00,b,A,AC", "--scoring icpc", "1 b 1, 2 a 1"),
    ("Minutes,Team,Task,Result / 10,a,A,WA / 30,a,A,AC / 40,b,A,AC", "--scoring icpc:penalty=5", "1 a 1, 2 b 1"),
    ("solved_at,team,challenge,correct / 2026-01-01 10:09,b,x,true / 2026-01-01 10:05,a,x,true / 2026-01-01 10:01,c,x,false", "--scoring dynamic:decay=2", "1 a 400, 2 b 400, 3 c 0"),
]  # fmt: skip


@pytest.mark.parametrize(("content", "options", "expected"), CASES, ids=range(len(CASES)))
def test_the_table_that_a_file_gives(ranktop, folder, content, options, expected):
    folder(a=content)
    assert brief(shown(ranktop, f"a.csv {options}")) == expected


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        ("Home,Result,Away / Ash,W/O,Birch", "", "cell B2.*does not say who won"),
        ("Home,Result,Away / Ash,2-2,Birch", "--matches 3,2,1,0", "cell B2.*must have a winner"),
        ("Home,Result,Away / Ash,1-0,Birch", "--team Home", "has the players"),
        ("Name,Points / a,1", "--tiebreak head-to-head", "needs matches, or a column"),
        ("Name,Club,Points / a,x,1", "--team Club --every day", "--every"),
        ("Name,Club,Points / a,x,1", "--team Club --table clubs", "the tables are 'overall', 'teams'"),
        ("Name,Points / a,1", "--show countback", "no number to show"),
        ("Home,Result,Away / a,1-0,b", "--tiebreak head-to-head:asc", "takes no :asc"),
        ("Week,Runner,Time / x,a,20:00 / y,a,21:00", "--points 10,8", "--round"),
        ("Time,Team,Problem,Verdict / 0:05,a,A,WA / 2:30,b,A,AC", "--scoring icpc", "hours and minutes"),
        ("Name,Points / a,1", "--scoring elo", "--match"),
        ("Name,Points / a,1", "--team-score sum", "needs --team"),
        ("Name,Club,Points / a,x,1", "--team Club --team-score top:3", "best:N"),
        ("Team,Joker,Round 1,Round 2 / Owls,Films,5,10", "--joker Joker", "cell B2.*none of the rounds"),
        ("Boat,Race 1,Race 2 / a,1,2 / b,2,1", "--points 10,8", "look like places"),
        ("time,team,problem,verdict / 30,a,A,AC", "--scoring icpc", "minutes or seconds"),
        ("time,team,problem / 0:30:00,a,A", "--scoring icpc", "needs --verdict"),
        ("Home,Result,Away / a,1-0,b", "--scoring elo --rounds 3", "takes no --rounds"),
        ("Name,J1,J2 / a,1,2", "--judges 'J*' --trim 1", "all the marks"),
    ],
)
def test_what_is_unclear_is_refused(ranktop, folder, content, options, message):
    folder(a=content)
    assert re.search(message, ranktop("show", "a.csv", *shlex.split(options), status=None).stderr)


SERIES = {
    "race1": "Runner,Sex,Club,Time / Ana,F,Ash,20:00 / Bo,M,Ash,19:00 / Cy,F,Birch,21:00 / Di,F,Birch,DNF",
    "race2": "Runner,Sex,Club,Time / Bo,M,Ash,19:30 / Ed,M,Birch,19:10",
    "race10": "Runner,Sex,Club,Time / Cy,F,Birch,20:00 / Ana,F,Ash,20:30 / Bo,M,Ash,22:00",
}
FILES, OPTIONS = "race1.csv race2.csv race10.csv", "--points 10,8,6 --rounds 2 --category Sex --team Club"


def by_board(rows):
    return {
        board: brief(row for row in rows if row["board"] == board) for board in dict.fromkeys(r["board"] for r in rows)
    }


TABLES = {
    "": "1 Bo 18, 2 Cy 16, 2 Ana 16, 4 Ed 10",
    ":F": "1 Cy 18, 1 Ana 18",
    ":M": "1 Bo 20, 2 Ed 10",
    ":teams": "1 Ash 32, 2 Birch 20",
}


def test_a_series_in_one_command_and_then_from_its_event_file(ranktop, folder):
    folder(**SERIES)
    Path("events").mkdir()
    rows = shown(ranktop, f"{FILES} {OPTIONS} --where 'Club!=a, \"b\"' --save events/summer.toml")
    assert by_board(rows) == {f"summer{name}": table for name, table in TABLES.items()}
    assert rows[0]["notes"] == {"Club": "Ash", "Sex": "M"}
    assert shown(ranktop, "events/summer.toml") == rows
    assert brief(shown(ranktop, "events/summer.toml --rounds all --table overall")).startswith("1 Bo 24")
    assert "exists already" in ranktop("show", "race1.csv", "--save", "events/summer.toml", status=1).stderr


def test_further_tables_adjustments_and_guests(ranktop, folder):
    event = """files = ["race*.csv"]
        points = [10, 8, 6]
        unranked = ["Ed", "Zed"]
        team = "Club"
        [adjust]
        Ana = 0.5
        Ash = -20
        [[table]]
        name = "Women"
        where = "Sex=F"
        [[table]]
        name = "Best runner"
        team = "Club"
        team-score = "best:1"
    """
    folder(**SERIES, event_toml=event)
    rows = shown(ranktop, "event.toml")
    assert by_board(rows) == {
        "event": "1 Bo 26, 2 Ana 16.5, 3 Cy 16, - Ed 10",
        "event:teams": "1 Ash 22, 2 Birch 16",
        "event:Women": "1 Ana 18.5, 2 Cy 18",
        "event:Best runner": "1 Birch 16, 2 Ash 8",
    }
    assert list(rows[0]["rounds"]) == ["race1", "race2", "race10"]


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        ('teem = "Club"', "line 3: there is no key 'teem'; did you mean 'team'?"),
        (
            '[[table]] / name = "a" / [[table]] / name = "b" / wher = "x=1"',
            "line 7: there is no key 'wher'; did you mean 'where'?",
        ),
        ("precision = -1", "line 3: precision: -1 is not in the range"),
        ('average = "yes"', "line 3: average: it must be true or false"),
        ('team = ["a", "b"]', "line 3: team: it takes one value"),
        ("round = 4", "line 3: round: it names a column"),
        ("rounds = 0", "line 3: rounds: rounds must be"),
        ('scoring = "elon"', "line 3: scoring: there is no scoring 'elon'; did you mean 'elo'?"),
        ("team = “Club”", "line 3, column 8); text needs straight quotation marks"),
        ("[adjust] / Anna = 1", "line 4: the results have no 'Anna'; did you mean 'Ana'?"),
        ('unranked = ["ana"]', "line 3: the results have no 'ana'; did you mean 'Ana'?"),
        ('[adjust] / Ana = 1 / team = "Club"', "line 5: 'team' under [adjust] must be a number; put it above"),
        ('[[table]] / where = "Sex=F"', "line 3: a table needs a name"),
        ('[[table]] / name = "x" / trim = 1', "line 3: --trim needs --judges"),
        ('save = "other.toml"', "line 3: there is no key 'save'"),
    ],
)
def test_a_mistake_in_an_event_file_is_refused_with_its_line(ranktop, folder, lines, message):
    folder(race1=SERIES["race1"], event_toml=f'\ufeff# Summer\r / files = ["race1.csv"] / {lines}')
    assert message in ranktop("show", "event.toml", status=1).stderr


def test_bibs_that_change_from_race_to_race(ranktop, folder):
    folder(a="Bib,Name,Time / 1,Ana,20:00 / 2,Bo,21:00", b="Bib,Name,Time / 1,Bo,20:00 / 2,Ana,19:00")
    folder(c="Bib,Name,Time / 7,Ana,20:00")
    assert brief(shown(ranktop, "a.csv b.csv --points 2,1")) == "1 Ana 4, 2 Bo 2"
    for other in ("b.csv", "c.csv"):
        assert "leave out --name" in ranktop("show", "a.csv", other, "--points=2,1", "--name=Name", status=1).stderr


def test_the_print_has_the_files_own_words_and_says_what_parted_a_tie(ranktop, folder):
    folder(a="Bib,Runner,Club,Round 1,Round 2 / 7,Ana,Ash,1,3 / 8,Bo,,2,2")
    assert ranktop("show", "a.csv", "--name=Runner", "--show=Club", "--tiebreak=countback").stdout == (
        "RANK  BIB  RUNNER  CLUB  SCORE  Round 1  Round 2  WHY\n"
        "   1  7    Ana     Ash       4        1        3  ahead of Bo on countback\n"
        "   2  8    Bo                4        2        2  behind Ana on countback\n"
    )


def test_import_gives_a_board_for_each_table_and_keeps_them_in_step(ranktop, blocking, folder):
    folder(**SERIES)
    command = ["import", "series", *FILES.split(), *OPTIONS.split()]
    ranktop(*command, "--dry-run")
    assert blocking.names() == []
    ranktop(*command)
    for name, table in TABLES.items():
        assert brief(json.loads(ranktop("top", f"series{name}", "--format=json").stdout)) == table
    assert "--replace" in ranktop(*command, status=1).stderr
    for arguments in (["submit", "series", "Bo", 1], ["match", "series", "Bo", "1-0", "Ed"]):
        assert "finished table" in ranktop(*arguments, status=1).stderr
    assert "--replace" in ranktop("import", "series", "race2.csv", *OPTIONS.split(), "--follow", status=1).stderr
    notes = ranktop("import", "series", "race2.csv", *OPTIONS.split(), "--replace").stderr
    assert "discarded (2): 'Cy', 'Ana'" in notes
    assert "deleted: 'series:F'" in notes
    assert blocking.names() == ["series", "series:M", "series:teams"]
    ranktop("submit", "other", "Bo", 1)
    ranktop("create", "empty", "--order=asc")
    for name in ("other", "empty"):
        assert "delete that board" in ranktop("import", name, "race2.csv", "--team=Club", "--replace", status=1).stderr


def test_an_event_on_a_server_is_frozen_revealed_and_deleted_as_one(ranktop, blocking, folder):
    folder(**SERIES)
    ranktop("import", "series", "race2.csv", *OPTIONS.split())
    ranktop("freeze", "series")
    ranktop("import", "series", *FILES.split(), *OPTIONS.split(), "--replace")
    assert (blocking.board("series:teams").get_top(), blocking.board("series:F").get_top()) == (
        [("Birch", 10), ("Ash", 8)],
        [],
    )
    ranktop("reveal", "series", "--all")
    for name, table in TABLES.items():
        assert brief(json.loads(ranktop("top", f"series{name}", "--format=json").stdout)) == table
    ranktop("delete", "series", "--yes")
    assert blocking.names() == []


def test_a_further_table_of_teams_is_scored_as_the_events_is(ranktop, folder):
    event = 'files = "a.csv" / team = "Team" / team-score = "nth:3" / [[table]] / name = "b" / team = "Team"'
    folder(a=RIDERS, e_toml=event)
    assert brief(shown(ranktop, "e.toml --table b")) == "1 Birch 1862, 2 Ash 2100"


def test_a_table_that_is_imported_again_keeps_its_winner_and_its_bans(ranktop, blocking, folder):
    folder(a="Player,Club,Points / Ann,X,3 / Bob,Y,9 / Cy,Y,1")
    command = ["import", "g", "a.csv", "--team=Club", "--team-score=average", "--replace"]
    ranktop(*command, "--order=asc")
    assert "has --order asc" in ranktop(*command, status=1).stderr
    ranktop("ban", "g", "Bob")
    ranktop(*command, "--order=asc")
    assert blocking.board("g:teams").get_top() == [("Y", 1), ("X", 3)]


def test_a_category_that_empties_stays_until_the_freeze_is_over(ranktop, blocking, folder):
    command = ["import", "g", "a.csv", "--split=G", "--category=Cat", "--replace"]
    folder(a="G,Name,Cat,Points / A,a,x,1 / A,b,y,2")
    ranktop(*command)
    ranktop("freeze", "g:A")
    folder(a="G,Name,Cat,Points / A,a,x,1 / A,b,x,2")
    ranktop(*command)
    assert blocking.board("g:A:y").get_top() == [("b", 2)]
    ranktop("reveal", "g:A", "--all")
    ranktop(*command)
    assert blocking.names() == ["g:A", "g:A:x"]


def test_an_import_rates_what_show_rates(ranktop, blocking, folder):
    folder(a="White,Result,Black / A,1-0,B / C,1-0,BYE / B,½-½,C / A,3-0 w/o,C / A,,D")
    ranktop("import", "ladder", "a.csv", "--scoring=elo")
    assert blocking.board("ladder").get_top() == [
        (e["player"], e["score"]) for e in shown(ranktop, "a.csv --scoring elo")
    ]
    assert blocking.board("ladder").get_top(1) == [("A", 1516)]
    ranktop("match", "ladder", "D", "1-0", "A")
    assert "cannot follow" in ranktop("import", "ladder", "a.csv", "--follow", status=1).stderr
    folder(b="Round,Home,Result,Away / 1,E,1-0,F")
    ranktop("import", "ladder", "b.csv", "--round=Round", "--append")
    assert blocking.board("ladder").get_score("E") == 1516


def test_a_pipe_passes_over_a_bye_and_spells_teams_alike(ranktop, blocking):
    ranktop("match", "league", "a", "1-0", "b")
    done = ranktop("import", "league", "--follow", "--append", stdin="Home,Result,Away\nd,1-0,\nd,2-0,a\n", status=1)
    assert ("bye" in done.stderr, blocking.board("league").get_top(1)) == (True, [("d", 3)])
    rows = "Name,Club,Points\na,Ash,5\nc,Ash,oops\nb,ASH,7\n"
    ranktop("import", "race", "--follow", "--team=Club", stdin=rows, status=1)
    assert blocking.board("race:teams").get_top() == [("Ash", 12)]


def test_a_game_that_is_paired_and_not_yet_played_is_no_absence(ranktop, folder):
    played = "Round,White,Result,Black / 1,A,1-0,B / 1,C,1-0,D / 1,E,1,BYE / 2,A,½-½,C / 2,E,1-0,B / 2,D,1,BYE"
    folder(a=f"{played} / 3,A,,E / 3,C,,D / 3,B,1,BYE")
    assert {row["player"]: row["values"]["buchholz"] for row in shown(ranktop, "a.csv --tiebreak buchholz")}["A"] == 2.5


def test_import_and_show_rank_chess_alike(ranktop, folder):
    folder(a="White,Result,Black / A,1-0,B / C,1-0,D / C,0-1,E")
    ranktop("import", "chess", "a.csv")
    assert json.loads(ranktop("top", "chess", "--format=json").stdout) == shown(ranktop, "a.csv")


def test_a_league_with_a_team_that_has_not_played_takes_further_matches(ranktop, blocking, folder):
    folder(a="Home,Result,Away / Ash,1-0,Birch / Ash,,Cedar")
    ranktop("import", "league", "a.csv")
    assert blocking.board("league").entry("Cedar").values["played"] == 0
    folder(a="Home,Result,Away / Ash,1-0,Birch / Ash,0-2,Cedar")
    assert "discarded" not in ranktop("import", "league", "a.csv", "--replace").stderr
    ranktop("match", "league", "Cedar", "1-1", "Birch")
    assert blocking.board("league").get_top() == [("Cedar", 4), ("Ash", 3), ("Birch", 1)]


def test_a_contest_from_a_pipe(ranktop, blocking):
    log = "time,team,problem,verdict\n0:10:59,a,A,WA\nsoon,a,A,AC\n0:30:00,a,A,AC\n0:40:00,b,A,AC\n"
    done = ranktop("import", "contest", "--follow", "--scoring=icpc", stdin=log, status=1)
    assert "Passed over: cell A3" in done.stderr
    assert [(e.player, e.values) for e in blocking.board("contest").page()] == [
        ("b", {"penalty": 40}),
        ("a", {"penalty": 50}),
    ]
    assert "verdicts" in ranktop("freeze", "contest", status=1).stderr


def test_a_handout_has_every_table_and_keeps_text_as_text(ranktop, folder):
    folder(a="Runner,Age,Club,Time / Ana,<b>[50]/*,=Ash,20:00 / Bo,<b>[50]:*,=Ash,21:00")
    options = ["--category=Age", "--team=Club", "--team-score=best:1", "--title=Summer"]
    ranktop("import", "a", "a.csv", *options)
    for form in ("html", "md"):
        page = ranktop("show", "a.csv", *options, "--format", form).stdout
        assert page == ranktop("export", "a", "--format", form).stdout
        assert re.search(r"Summer.*Overall.*Runner.*Teams.*Ana, \(Bo\)", page, re.DOTALL)
        assert "<b>" not in page
    book = subprocess.check_output([RANKTOP, "show", "a.csv", *options, "--format=xlsx"], stderr=subprocess.DEVNULL)
    sheets = CalamineWorkbook.from_filelike(io.BytesIO(book))
    assert sheets.sheet_names == ["Overall", "<b> 50", "<b> 50 ~3", "Teams"]
    assert sheets.get_sheet_by_name("Teams", load_merged_cells=False).to_python()[-1][:2] == [1, "=Ash"]


def test_help_begins_with_an_organisers_options_and_has_no_games(ranktop):
    text = ranktop("show", "--help").stdout
    assert text.index("--team-score") < text.index("--projector ") < text.index("--delimiter")
    assert "--leagues" not in text


def test_a_format_beside_web_is_noted(folder):
    folder(a="Name,Points / a,1")
    command = [RANKTOP, "show", "a.csv", "--web", "--port=0", "--format=csv"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        notes = "".join(takewhile(lambda line: "Ctrl-C" not in line, process.stderr))
        process.terminate()
    assert "--format has no effect" in notes
