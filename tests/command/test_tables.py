"""Values, rounds and matches through the command: in files and on the command line."""

import json

import pytest

from leaderboard import MatchRow, Row, Rules, own_profiles
from ranktop.results import FileError
from ranktop.results.match_results import read_outcome

QUIZ = "Red Lion\nTeam,Round 1,Round 2,Round 3,Round total,Guess\nOwls,,7,8,15,12\nBats,5,5,5,15,3\nDogs,,,,,\n"
MATCHES = "group,home,result,away\nA,Sales,2–1,Dev\nB,HR,0:0,Ops\nA,Dev,3-0,Legal\nA,Legal,,Sales\n"
SIDES = ["home", "result", "away"]


def submitted(read):
    return [part for parts in read.results.submissions for part in parts]


def test_a_quiz_is_imported_corrected_and_shown(ranktop, blocking):
    command = "import", "quiz", "--score", "Round *", "--tiebreak", "Guess:asc"
    assert "not taken for a round: 'Round total'" in ranktop(*command, stdin=QUIZ).stderr
    assert blocking.board("quiz").rules() == Rules(mode="set", rounds="all", tiebreak=("Guess:asc",), history="all")
    ranktop(*command, stdin=QUIZ.replace("Owls,,7", "Owls,1,6"))
    assert ranktop("top", "quiz").stdout.splitlines() == [
        "RANK  PLAYER  SCORE  GUESS  Round 1  Round 2  Round 3",
        "   1  Bats       15      3        5        5        5",
        "   2  Owls       15     12        1        6        8",
    ]
    assert "did you mean 'Round 1'?" in ranktop("submit", "quiz", "Owls", 2, "--round", "Rond 1").stderr
    assert json.loads(ranktop("rank", "quiz", "Owls", "--format", "json").stdout) == [
        {
            "rank": 1,
            "player": "Owls",
            "score": 17,
            "values": {"Guess": 12},
            "rounds": {"Round 1": 1, "Round 2": 6, "Round 3": 8, "Rond 1": 2},
        }
    ]


def test_columns_of_rounds_keep_their_order_and_the_values_are_the_players_own(read):
    read(QUIZ + "Total,5,12,13,30,\n", new={"show": ["guess"]}, score=["round ?"])
    assert read.results.round_order == ["Round 1", "Round 2", "Round 3"]
    assert read.results.submissions[0] == [
        Row("Owls", 7, None, "Round 2"),
        Row("Owls", 8, None, "Round 3"),
        Row("Owls", 0, {"guess": 12}),
    ]
    assert read.results.players == ["Owls", "Bats"]


def test_correcting_a_round_leaves_the_tiebreak_alone(ranktop, blocking):
    ranktop("import", "quiz", "--score", "Round *", "--tiebreak", "Guess:asc", stdin=QUIZ)
    ranktop("import", "quiz", "--score", "Round 2", stdin=QUIZ.replace("Round 2", "ROUND  2"))
    ranktop("import", "quiz", "--score", "Music", stdin="Team,Music\nOwls,0\n")
    ranktop("submit", "quiz", "Owls", 8, "--round", "Round 3")
    assert "spell it so" in ranktop("submit", "quiz", "Owls", 8, "--round", "music", status=1).stderr
    ranktop("submit", "quiz", "Bats", 0, "Guess=4")
    found = [(entry.player, entry.score, entry.values) for entry in blocking.board("quiz").page()]
    assert found == [("Bats", 15, {"Guess": 4}), ("Owls", 15, {"Guess": 12})]
    said = ranktop(
        "import", "quiz", "--score", "R* ?", stdin=QUIZ.replace("5,5,5", "5,DSQ,5").replace("d 3", "nd 3")
    ).stderr
    assert "'Rounnd 3' is a new round; did you mean 'Round 3'?" in said
    assert "still count: 'Bats in Round 2', 'Bats in Round 3', 'Owls in Round 3', 'Owls in Music'" in said


def test_a_pattern_passes_over_totals_and_not_over_titles(read):
    read("Team,Round 2: Total Recall,Music,Score,Avg,Round total\nOwls,1,2,3,1.5,3\n", new={}, score="*")
    assert read.results.round_order == ["Round 2: Total Recall", "Music"]


def test_columns_share_their_notation(read):
    read("name;a;b;c\nana;1,250;2,5;+1,500\n", new={"show": ["c"]}, score=["a", "b"])
    assert submitted(read) == [Row("ana", 1.25, None, "a"), Row("ana", 2.5, None, "b"), Row("ana", 0, {"c": 1.5})]


def test_two_columns_that_may_not_be_rounds_are_both_used_and_named(read):
    assert read("team,solved,penalty\nzed,5,400\n", new={}, score=["solved", "penalty"]) == [("zed", 405)]
    assert "'penalty' is added to the score; if it only breaks ties, use --tiebreak" in read.notes


def test_times_in_rounds_put_those_who_did_not_finish_last(ranktop):
    heats = "name,heat 1,heat 2,status\nana,1:03.1,1:03,\nbo,1:01,DNF,\ncy,1:02,0:00,\ndi,0:50,0:50,DSQ\n"
    ranktop("import", "heats", "--score", "heat *", stdin=heats)
    assert ranktop("top", "heats").stdout.splitlines() == [
        "RANK  PLAYER   SCORE  heat 1  heat 2",
        "   1  ana     2:06.1  1:03.1  1:03.0",
        "   2  bo      1:01.0  1:01.0       -",
        "   3  cy      1:02.0  1:02.0       -",
    ]


def test_a_round_keeps_the_spelling_of_its_first_row(read):
    read("name,task,points\nana,Music,5\nana,music,4\nbo,MUSIC,6\n", new={}, round="task")
    assert read.results.round_names == ["Music"]


def test_rounds_row_by_row_are_corrected_in_the_order_of_their_dates(read):
    log = "name,task,points,date\nana,b,9,2026-01-03\nana,b,1,2026-01-02\nana,a,5,2026-01-01\n"
    read(log, new={}, round="task")
    assert [(row.round, row.score) for row in submitted(read)] == [("a", 5), ("b", 1), ("b", 9)]
    assert "replaces an earlier one of the same player and round: 'ana in b'" in read.notes
    read(log.replace("2026-01-03", "soon").replace("b,1", "c,1"), new={}, round="task")
    assert read.results.round_names == ["b", "c", "a"]


def test_each_of_several_files_is_a_round_and_one_alone_is_refused(read):
    read(["name,points\nana,1\n", "name,points\nana,2\n"], new={"rounds": 1})
    assert ([row.round for row in submitted(read)], read.plan.rules.mode) == (["results0", "results1"], "set")
    read("name,Round 4\nana,1\n", Rules(rounds="all"), score="Round 4")
    assert submitted(read) == [Row("ana", 1, None, "Round 4")]
    with pytest.raises(FileError, match="--round COL"):
        read("name,points\nana,1\n", Rules(rounds="all"))


def test_a_medal_table(ranktop):
    medals = "Rank,Nation,Gold,Silver,Bronze\n1,b,2,1,0\n2,c,2,0,5\n3,a,2,0,4\n"
    ranktop(
        "import",
        "m",
        "--player",
        "Nation",
        "--score",
        "Gold",
        "--tiebreak",
        "Silver",
        "--tiebreak",
        "Bronze",
        stdin=medals,
    )
    assert ranktop("export", "m").stdout.splitlines() == ["rank,player,score,Silver,Bronze", *medals.splitlines()[1:]]


@pytest.mark.parametrize(
    ("cell", "goals"),
    [
        *((cell, (2, 1)) for cell in ("2-1", "2–1", "2:1", " 2 — 1 ", "02:01", "2-1 aet", "2:1 (0:1)", "[2, 1]")),
        ("1-1 (4-3 pens)", (1, 1)),
        ("2½-1,5", (2.5, 1.5)),
        *((cell, None) for cell in ("", "-", "v", "-:-", "P-P", "postponed", "TBD", "[null, null]")),
    ],
)
def test_a_result_in_one_cell(cell, goals):
    outcome = read_outcome(cell)
    assert (outcome and outcome[:2]) == goals


def test_a_result_in_two_cells_or_in_a_json_list(read):
    read("h,hg,ag,a\nx,2,1,'=y\nx,,,y\n", new={}, match=["h", "hg", "ag", "a"])
    assert (submitted(read), read.plan.rules.matches) == ([MatchRow("x", 2, "=y", 1)], (3, 1, 0))
    read('[{"home": 7, "result": [2, 1], "away": "y"}, {"home": "y", "away": 7}]', new={}, match=SIDES)
    assert submitted(read) == [MatchRow("7", 2, "y", 1)]


@pytest.mark.parametrize(
    ("content", "rules", "choices", "said"),
    [
        (
            "home,result,away\nx,02-Jan,y\n",
            {},
            {"match": SIDES},
            "line 2: '02-Jan' is a date or a time, as a spreadsheet",
        ),
        ("home,result,away\nx,2027-02-01,y\n", {}, {"match": SIDES}, "is a date or a time"),
        ("home,result,away\nx,2,y\n", {}, {"match": SIDES}, "not a result such as 2-1"),
        ("home,result,away\nx,2-1,x \n", {}, {"match": SIDES}, "'x' on both sides"),
        ("home,result,away\n,2-1,\n", {}, {"match": SIDES}, "no sides"),
        ("h,hg,ag,a\nx,2,,y\n", {}, {"match": ["h", "hg", "ag", "a"]}, "only one side"),
        ("h,hg,ag,a\nx,2,1,y\n", {}, {"match": ["h", "a", "hg", "ag"]}, "HOME,FOR,AGAINST,AWAY"),
        ("home,result,away,r\nx,1-0,y,1\nx,1-0,z,1\n", {}, {"match": SIDES, "round": "r"}, "'x' has several matches"),
        ("name,r1,r2\nana,1,oops\n", {}, {"score": ["r*"]}, "'r2', cell C2, line 2: 'oops' is not a number"),
        ("name,r1,r2\nana,1,2\n", {}, {"score": ["heat*"]}, "no heading fits"),
        ("name,r,r\nana,1,2\n", {}, {"score": ["r*"]}, "a heading of its own"),
        ("name,r1,r2\nana,1,2\n", {}, {"score": ["r*"], "round": "r1"}, "goes with one --score"),
        ("name,r,points\nana,,2\n", {}, {"round": "r"}, "line 2 has no round"),
        ("name,r,points\n" + "".join(f"a,{n},1\n" for n in range(1001)), {}, {"round": "r"}, "1,001 rounds"),
        ("name,points\nana,2\n", {"tiebreak": ["wins"]}, {}, "no column 'wins'.*--tiebreak"),
        ("name,points,wins\nana,2,many\nbo,1,3\n", {"show": ["wins"]}, {}, "'wins', cell C2, line 2: 'many'"),
        ("name,points,Pos\nana,2,1\n", {"tiebreak": ["Pos"]}, {}, "write Pos:asc"),
        ("name,points,took\na,5,1:02\nb,5,DNF\n", {"tiebreak": ["took:asc"]}, {}, "line 3 has no 'took'.*--mode set"),
        ("home,result,away\nx,1-0,y\n", {"tiebreak": ["wins"]}, {"match": SIDES}, "its values are played, won"),
        ("bib,name,points\n1,Ann,2\n1,Bob,3\n", {}, {"name": ["name"]}, "both 'Ann' and 'Bob'"),
        ("name,points\nana,2\n", {}, {"name": ["name"]}, "ids with --player"),
    ],
    ids=lambda each: each[:30] if isinstance(each, str) else "",
)
def test_a_file_that_is_unclear_is_refused(read, content, rules, choices, said):
    with pytest.raises(FileError, match=said):
        read(content, new=rules, **choices)


def test_a_boards_values_are_read_from_their_columns_unasked(read):
    read("name,points,Wins\nana,2,1\n", Rules(tiebreak=("wins",), show=("played",)))
    assert (submitted(read), "does not give the board's 'played'" in read.notes) == ([Row("ana", 2, {"wins": 1})], True)
    with pytest.raises(FileError, match="breaks ties by 'wins'"):
        read("name,points\nana,2\n", Rules(tiebreak=("wins",), mode="set"))


def test_split_makes_a_board_for_each_group(ranktop, blocking):
    command = "import", "cup", "--match", "home,result,away", "--split", "group", "--format", "json"
    assert json.loads(ranktop(*command, stdin=MATCHES).stdout) == [
        {"board": "cup:A", "rows": 2, "skipped": 1, "players": 3},
        {"board": "cup:B", "rows": 1, "skipped": 0, "players": 2},
    ]
    assert blocking.board("cup:A").get_top() == [("Dev", 3), ("Sales", 3), ("Legal", 0)]
    blocking.board("cup:A").reset()
    assert "'cup:B' adds scores up" in ranktop(*command, stdin=MATCHES, status=1).stderr
    assert (
        "line 6 has a result but nothing in 'group'" in ranktop(*command, stdin=MATCHES + ",a,1-0,b", status=1).stderr
    )
    assert blocking.board("cup:A").size() == 0


def test_each_group_gets_the_rules_of_its_own_rows(ranktop, blocking):
    events = "event,name,result\nrun,cy,1:50.2\nrun,di,1:40\njump,ana,8.48\njump,bo,7.82\nswim,ed,DNS\n,Total,1\n"
    assert "'swim' has no rows" in ranktop("import", "day", "--split", "event", stdin=events).stderr
    assert {name: blocking.board(name).get_top(1)[0][0] for name in blocking.names()} == {
        "day:jump": "ana",
        "day:run": "di",
    }


def test_names_belong_to_their_board(ranktop, blocking):
    ranktop(
        "import",
        "may",
        "--name",
        "first",
        "--name",
        "last",
        stdin="bib,first,last,time\n11,Sam,Lee,40:10\n12,Sam,Lee,55:00\n",
    )
    ranktop("create", "june", "--order", "asc", "--mode", "best")
    ranktop("import", "june", "--name", "name", stdin="bib,name,time\n11,=Ana,40:10\n")
    assert ranktop("top", "may").stdout.splitlines()[1:] == [
        "   1  11      40:10  Sam Lee",
        "   2  12      55:00  Sam Lee",
    ]
    assert ranktop("export", "june").stdout.splitlines() == ["rank,player,score,username", "1,11,2410,'=Ana"]
    assert blocking.board("june").rules().profiles == own_profiles("june")
    refusal = ranktop(
        "import", "app", "--profiles", "user:", "--name", "name", stdin="id,name,points\n1,x,1\n", status=1
    )
    assert "does not write names" in refusal.stderr


def test_only_an_empty_board_can_be_given_rounds_or_matches(ranktop, blocking):
    ranktop("create", "b", "--ties", "first")
    ranktop("submit", "b", "ana", 5, "nope=1", "--round", 1, status=1)
    ranktop("match", "b", "a", "1-0", "a", status=1)
    ranktop("import", "b", "--round", "r", "--dry-run", stdin="name,r,points\nana,1,2\n")
    assert blocking.board("b").rules() == Rules(ties="first")
    ranktop("import", "b", "--round", "r", stdin="name,r,points\nana,1,2\n")
    assert blocking.board("b").rules() == Rules(ties="first", rounds="all", history="all")
    assert "has no matches" in ranktop("match", "b", "x", "1-0", "y", "--round", 1, status=1).stderr


def test_submit_and_match_make_the_boards_that_they_need(ranktop, blocking, raw):
    for arguments in (("x", "1-0", "x"), ("x" * 300, "1-0", "y")):
        ranktop("match", "office", *arguments, status=1)
    ranktop("match", "office", "x", "2", "y", status=2)
    ranktop("submit", "contest", "ana", 1, "a=1", "a=2", status=2)
    assert raw.keys() == []
    assert ranktop("match", "office", "Sales", "2-1", "Dev").stdout.splitlines()[2].split() == [
        "2",
        "Dev",
        "0",
        "1",
        "0",
        "0",
        "1",
        "1",
        "2",
        "-1",
    ]
    assert "did you mean 'Sales'?" in ranktop("match", "office", "Dev", "0:0", "Sale").stderr
    ranktop("submit", "office", "Sales", -3)
    assert blocking.board("office").get_top() == [("Sale", 1), ("Dev", 1), ("Sales", 0)]
    done = ranktop("submit", "contest", "ana", 5, "time=1:30", "--round", "a", "--data", '{"n": 1}', "--format", "json")
    assert json.loads(done.stdout)["values"] == {"time": 90}
    assert blocking.board("contest").rules() == Rules(mode="set", rounds="all", show=("time",), history="all")
    assert blocking.board("contest").entry("ana").data == {"n": 1}


def test_create_and_merge_take_the_new_rules(ranktop, blocking):
    options = "--tiebreak wins,penalty:asc --show played --rounds 4 --matches 2,1,0 --format json"
    printed = json.loads(ranktop("create", "b", *options.split()).stdout)
    assert [printed[rule] for rule in ("tiebreak", "show", "rounds", "matches")] == [
        ["wins", "penalty:asc"],
        ["played"],
        4,
        [2, 1, 0],
    ]
    ranktop("create", "b", *["--tiebreak", "none", "--show", "none", "--rounds", "none", "--matches", "none"])
    assert blocking.board("b").rules() == Rules(history="all")
    for race, scores in (("may", {"a": 2, "b": 1}), ("june", {"b": 2, "a": 1})):
        blocking.board(race).submit_many(scores)
    ranktop("merge", "series", "may", "june", "--points", "10,6", "--rounds", 1)
    assert ranktop("top", "series").stdout.splitlines() == [
        "RANK  PLAYER  SCORE  may   june",
        "   1  b          10   (6)    10",
        "   1  a          10   10     (6)",
    ]


def test_a_games_tables_have_their_values_and_its_hall_has_none(ranktop, blocking):
    blocking.game("g", rules={"leagues": ["low", "high"], "show": ["wins"]}).submit("ana", 1, values={"wins": 2})
    assert ranktop("rank", "g", "ana", "--format", "csv").stdout.split() == ["rank,player,score,wins", "1,ana,1,2"]
    assert ranktop("top", "g", "--format", "csv").stdout.split() == ["rank,player,score", "1,ana,1"]
    assert ranktop("watch", "g", "--format", "csv").stdout.split()[1:] == ["g/low,1,ana,1,2", "g/hall,1,ana,1,"]


def test_two_files_of_one_name_are_not_one_round(ranktop, tmp_path):
    for week in "12":
        (tmp_path / week).mkdir()
        (tmp_path / week / "results.csv").write_text(f"name,points\nana,{week}\n")
    refusal = ranktop("import", "b", *tmp_path.glob("?/results.csv"), "--rounds", "all", status=1)
    assert "another file is the round 'results' too" in refusal.stderr


def test_a_series_names_a_bib_that_changed_hands(ranktop):
    for race, name in (("may", "Ana"), ("june", "Bo")):
        ranktop("import", race, "--name", "name", stdin=f"bib,name,time\n1,{name},10:00\n")
    assert "'1' is 'Ana' on 'may' and 'Bo' later" in ranktop("merge", "s", "may", "june", "--points", 1).stderr


@pytest.mark.parametrize(("heading", "total"), [("Round {}", []), ("Round {}", ["Total"]), ("Topic{}x", ["Total"])])
@pytest.mark.parametrize("count", [2000, pytest.param(16_000, marks=pytest.mark.long)])
def test_too_many_round_columns_are_refused(read, count, heading, total):
    rows = [["Team", *map(heading.format, range(count)), *total], ["Owls", *"1" * count, *[str(count)] * len(total)]]
    with pytest.raises(FileError, match=f"{count:,} columns are rounds, and a board may have 1,000"):
        read("\n".join(map(",".join, rows)), new={}, prefers_rounds=True)
