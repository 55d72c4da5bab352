"""On a new board, an import asks where the file leaves the winner in doubt, and only there."""

import pytest

from leaderboard import Rules
from ranktop.results import FileError

GOLF = "rank,name,total\n1,ana,10\n2,bo,31\n"
NAMESAKES = "{},name,time\n11,Sam Lee,40:10\n12,Sam Lee,55:00\n"
EVENTS = "event,name,result\nrun,cy,1:50.2\njump,ana,8.48\njump,bo,7.82\ngolf,di,+3\ngolf,ed,-2\n"


def meaning(read):
    return read.plan.rules.order, read.plan.rules.mode, read.plan.rules.display


@pytest.mark.parametrize(
    ("content", "score", "evidence"),
    [
        ("name,time\nana,9.79\nbo,10.4\n", None, "'time' looks like a time"),
        ("name,Chip Time (s)\nana,979\n", "2", "looks like a time"),
        ('[{"name": "ana", "lapTime": 97}]', None, "looks like a time"),
        ("name,duration_ms\nana,979\n", "duration_ms", "looks like a time"),
        ("name,height\nana,6'11\nbo,5'10\n", "height", "cells that look like times"),
        ("name,points\nana,25\nbo,10:15\n", None, "cells that look like times"),
        (
            "rank,name,total,putts\n1,ana,10,1\n2,bo,31,2\n",
            "putts",
            "its places in 'rank' put the lowest 'putts' first",
        ),
        ("name,strokes\nana,78\nbo,94\n", None, "looks like a count of strokes"),
        ("name,Net\nana,78\nbo,94\n", None, "looks like a count of strokes"),
        ("name,handicap,score\nana,4,78\nbo,20,94\n", None, "looks like a count of strokes"),
        ("Hole,Ana,Bo\n1,4,5\n2,3,6\n", None, "looks like a count of strokes"),
    ],
)
def test_it_asks_which_way_the_scores_run(read, content, score, evidence):
    with pytest.raises(FileError, match=f"{evidence}.*--order asc.*--order desc"):
        read(content, new={}, score=score)
    for order in ("asc", "desc"):
        assert read(content, new={"order": order}, score=score)
        assert read.plan.rules.order == order


@pytest.mark.parametrize(
    ("content", "score"),
    [
        ("rank,name,total\n1,bo,31\n2,ana,10\n", None),
        ("pos,name,time\n1,ana,60\n2,bo,30\n", None),
        ("#,name,points\n1,ana,10\n2,bo,31\n", None),
        ("position,name,points\nD,ana,10\nF,bo,31\n", None),
        ("#,name,points\n1,a,1\n2,b,9\n3,c,2\n4,d,8\n5,e,3\n", None),
        ("id,name,points\n1,a,1\n2,b,3\n3,c,8\n4,d,9\n", None),
        ("#,name,rating,points\n1,a,2100,1\n2,b,2000,3\n3,c,1950,2\n4,d,1400,0\n", None),
        ("name,wins,points\na,1,10\nb,2,25\nc,3,30\nd,4,47\n", None),
        ("name,net sales\nana,5\n", None),
        ("pos,name,points\n1,a,3\n2,b,2\n3,c,1\n1,b,25\n2,a,18\n3,c,15\n", None),
        ("name,time,points\nana,9.79,5\n", None),
        ("name,all-time points\nana,5\n", "2"),
        ("name,laps\nana,5\n", "laps"),
    ],
)
def test_ordinary_scores_need_no_option(read, content, score):
    assert read(content, new={}, score=score)
    assert read.plan.rules == Rules()


def test_a_board_in_use_gets_a_note_and_no_question(read):
    assert read(GOLF) == [("ana", 10), ("bo", 31)]
    assert "'b' ranks them the other way" in read.notes
    assert len(read(NAMESAKES.format("bib"))) == 2
    assert "--player 'bib'" in read.notes
    assert "Highest total score wins" in read.notes


@pytest.mark.parametrize(
    ("time", "given", "expected"),
    [
        ("1:30", {}, ("asc", "best", "time")),
        ("1:30", {"ties": "first"}, ("asc", "best", "time")),
        ("1:30", {"mode": "add"}, ("asc", "add", "time")),
        ("1:30", {"order": "desc"}, ("desc", "add", "time")),
        ("9.79", {"order": "asc"}, ("asc", "best", "number")),
    ],
)
def test_times_decide_the_rules_that_are_not_given(read, time, given, expected):
    read(f"name,time\nana,{time}\n", new=given)
    assert meaning(read) == expected


def test_it_asks_before_a_lowest_total_favours_fewer_rows(read):
    content = "name,score\nana,70\nana,71\nbo,90\n"
    with pytest.raises(FileError, match=r"--mode best.*--mode add"):
        read(content, new={"order": "asc"})
    assert len(read(content, new={"order": "asc", "mode": "add"})) == 3
    assert len(read(content + "bo,91\n", new={"order": "asc"})) == 4


def test_rows_that_are_left_out_decide_nothing(read):
    assert read(EVENTS, new={}, where=[("event", "jump")]) == [("ana", 8.48), ("bo", 7.82)]
    assert read.plan.rules == Rules()
    assert read(EVENTS, new={"order": "asc"}, where=[("event", "golf")]) == [("di", 3), ("ed", -2)]
    assert read(EVENTS, new={}, where=[("event", "run")]) == [("cy", 110.2)]
    assert meaning(read) == ("asc", "best", "time")
    mixed = "event,rank,name,total\ngolf,1,a,70\ngolf,2,b,71\ngolf,3,c,72\nquiz,1,d,9\nquiz,2,e,8\n"
    assert len(read(mixed, new={}, where=[("event", "quiz")])) == 2


def test_gaps_stay_gaps_when_the_winner_is_left_out(read):
    assert read("name,class,result\nv,B,1:36.012\np,A,+0.745\nq,A,+2.5\n", new={}, where=[("class", "A")]) == []


def test_a_condition_that_no_row_meets_is_named(read):
    read(EVENTS, where=[("event", "JUMP"), ("event", "gofl")])
    assert read.notes.count("No row matches") == read.notes.count("No row matches --where event=gofl") == 1


@pytest.mark.parametrize(
    "content",
    [
        *(NAMESAKES.format(heading) for heading in ("bib", "Bib #", "Start No.", "athlete_id")),
        "No,name,time\n12,Sam Lee,40:10\n7,Ann,41:00\n11,Sam Lee,55:00\n",
        "id,name,points\n11,Sam Lee,1\n12,Sam Lee,2\n12,Sam Lee,3\n",
    ],
)
def test_it_asks_which_column_tells_namesakes_apart(read, content):
    with pytest.raises(FileError, match=r"'Sam Lee' has both 1. and 1. in .*--player .*--player 'name'"):
        read(content, new={})
    assert {"11", "12"} <= dict(read(content, new={}, player="1")).keys()
    assert "Sam Lee" in dict(read(content, new={}, player="name"))


@pytest.mark.parametrize(
    "content",
    [
        "#,name,points\n1,ana,1\n2,bo,2\n3,ana,3\n",
        "No,name,points\n11,ana,1\n10,bo,2\n9,ana,3\n",
        "id,name,points\nf3a,ana,1\n09c,bo,2\n7be,ana,3\n",
        "match_id,name,points\n1,ana,1\n2,ana,3\n",
        "bib,name,points\n11,ana,1\n12,bo,2\n11,ana,3\n,ana,4\n",
        "race,bib,name,points\n1,11,ana,1\n2,12,ana,3\n1,12,bo,2\n",
        "bib,team,points\n11,Red,1\n12,Red,2\n",
        ["bib,name,points\n11,ana,1\n", "bib,name,points\n12,ana,1\n"],
    ],
)
def test_numbers_that_tell_nobody_apart_raise_no_question(read, content):
    rows = read(content, new={})
    assert len(dict(rows)) < len(rows)


def test_a_player_in_two_teams_or_categories_gets_a_note(read):
    log = "Name,Club,Age,Points\nana,Ash,V40,1\nbo,Ash,V50,2\nana,{},{},3\n"
    for club, age, said in [("Elm", "V40", "'Ash' and 'Elm' in 'Club'"), ("Ash", "V50", "'V40' and 'V50' in 'Age'")]:
        read(log.format(club, age), new={}, team="Club", category=[["Age"]], as_table=True)
        assert f"'ana' has both {said}" in read.notes
        assert "write the same" in read.notes
    read(log.format("ash", ""), new={}, team="Club", category=[["Age"]], as_table=True)
    assert "has both" not in read.notes


@pytest.mark.parametrize(
    ("one", "other", "are_alike"),
    [
        ("Cedar Striders", "Cedar Striders RC", True),
        ("Marketing", "Markteing", True),
        ("Sales", "Sale", True),
        ("Ash AC", "Ash A.C.", True),
        ("Senior Men", "Senior Women", False),
        ("Cedar A", "Cedar B", False),
        ("Cedar", "Cedar II", False),
        ("Sales UK", "Sales US", False),
        ("Under11", "Under13", False),
        ("60kg", "+60kg", False),
    ],
)
def test_teams_that_are_spelt_nearly_alike_get_a_note(read, one, other, are_alike):
    read(f"Name,Club,Points\nana,{one},1\nbo,{other},2\n", new={}, team="Club", as_table=True)
    assert ("look alike" in read.notes) == are_alike


def test_a_rare_second_row_in_a_daily_log_is_a_question(read):
    days = [f"2026-12-0{day},{name},{day}{n}0\n" for day in range(1, 5) for n, name in enumerate(["ana", "bo", "cy"])]
    log = "Date,Name,Steps\n" + "".join(days)
    with pytest.raises(
        FileError, match=r"lines 3, 14 have the same player and 'Date' \('bo', 2026-12-01\).*--mode add"
    ):
        read(log + "2026-12-01,bo,999\n", new={})
    sales = "Date,Name,Points\n" + "".join(f"2026-12-{10 + n},p{n % 5},{n + 1}\n" for n in range(15))
    for content in (log + "".join(days).replace("0\n", "5\n"), sales + "2026-12-10,p0,7\n"):
        read(content, new={})
        assert len(read.results.players) == content.count("\n") - 1


RACES = [
    "Name,Club,Time\nSam,Ash,16:57\nAna,Ash,17:00\nBo,Elm,17:30\n",
    "Name,Club,Time\nSam,Ash,16:50\nAna,Ash,17:10\nSam,{},19:00\n",
    "Name,Club,Time\nAna,Ash,17:10\nSam,Elm,19:00\n",
]


def test_a_club_tells_namesakes_apart_in_every_race_of_a_series(read):
    read([each.format("Elm") for each in RACES], new={}, points=(3, 2, 1), as_table=True)
    assert [each for each in read.results.players if "Sam" in each] == ["Sam (Ash)"] * 2 + ["Sam (Elm)"] * 2


@pytest.mark.parametrize("club", ["Ash", "Oak", ""])
def test_namesakes_whom_no_column_tells_apart_are_a_question(read, club):
    with pytest.raises(FileError, match=r"'Sam' has several results.*--mode best"):
        read([each.format(club) for each in RACES], new={}, points=(3, 2, 1), as_table=True)


def test_a_note_makes_no_namesakes(read):
    races = [each.format("Elm").replace("Club", "Note") for each in RACES]
    with pytest.raises(FileError, match=r"'Sam' has several results"):
        read(races, new={}, points=(3, 2, 1), as_table=True)


@pytest.mark.parametrize(("heading", "options"), [("Age", {"player": "Name"}), ("Tribe", {"category": [["Tribe"]]})])
def test_a_category_tells_namesakes_apart(read, heading, options):
    races = [each.format("Elm").replace("Club", heading) for each in RACES]
    read(races, new={}, points=(3, 2, 1), as_table=True, **options)
    assert {"Sam (Ash)", "Sam (Elm)"} < set(read.results.players)


def test_a_name_that_is_mistyped_once_in_a_log_gets_a_note(read):
    rows = "".join(f"{name},{n}7\n" for n in range(1, 4) for name in ("Raj Patel", "Ana Ruiz"))
    read(f"Name,Points\n{rows}Raj Patell,9\nana Ruiz,2\n", new={})
    assert read.notes.count("look alike") == 2
    assert "'Raj Patell' and 'Raj Patel' look alike" in read.notes
    read("Name,Points\nMaria Lopez,3\nMario Lopez,4\n", new={})
    assert "look alike" not in read.notes


def test_heats_do_not_make_namesakes(read):
    rows = "".join(f"{name},{heat},1{n}:00\n" for n, name in enumerate("abcd") for heat in ("early", "late"))
    with pytest.raises(FileError, match="--round"):
        read("Name,Session,Time\n" + rows, new={}, points=(3, 2, 1), as_table=True)


GAMES = "White,Result,Black\nana,{},Müller\nMüller,1-0,cy\ncy,0-1,ana\nana,1-0,{}\ncy,0-1,Müller\n"


def test_a_swiss_finds_its_rounds_under_a_short_heading(read):
    games = "Rd,White,Result,Black\n1,ana,1-0,bo\n2,ana,0-1,cy\n"
    read(games, new={"tiebreak": ["buchholz"]}, values=("buchholz",), as_table=True)
    assert read.results.round_names == ["1", "2"]


@pytest.mark.parametrize("result", ["1-1", "0-½", "0.5-0"])
def test_a_chess_result_that_is_not_of_one_game_is_a_question(read, result):
    with pytest.raises(FileError, match=r"line 2: the result is not that of one game.*--matches"):
        read(GAMES.format(result, "cy"), new={})
    read(GAMES.format(result, "cy"), new={"matches": (1, 0.5, 0)})
    assert len(read.results.players) == 5
    read(GAMES.format(result, "cy"), new={"scoring": "elo"})
    assert "line 2: the result is not that of one game" in read.notes


@pytest.mark.parametrize("row", ["ana,½-0,BYE", "BYE,0-½,ana"])
def test_a_bye_for_half_a_point_counts_as_a_draw(read, row):
    read(GAMES.format("1-0", "cy") + row, new={})
    assert read.results.submissions[-1][0][:4] == ("ana", 0.5, "", 0.5)


def test_games_count_before_points_and_ranking_points_never(read):
    read("Player 1,Player 2,Games 1,Games 2,Points 1,Points 2\nAsh,Elm,3,1,40,44\nElm,Oak,0,3,9,33\n", new={})
    assert read.results.submissions[0][0][:4] == ("Ash", 3, "Elm", 1)
    with pytest.raises(FileError, match="--match"):
        read("Player 1,Player 2,Ranking points 1,Ranking points 2\nAsh,Elm,330,110\nElm,Oak,110,500\n", new={})


@pytest.mark.parametrize("heading", ["Points", "Pts", "Tore", "Ends"])
def test_each_side_may_have_a_column_of_what_it_won(read, heading):
    read(f"Team A,Team B,{heading} A,{heading} B\nAsh,Elm,3,1\nElm,Oak,2,2\nOak,Ash,0,4\n", new={})
    assert read.results.submissions[0][0][:4] == ("Ash", 3, "Elm", 1)


@pytest.mark.parametrize(("name", "note"), [("Müler", "look alike"), ("Half-point bye", "a bye"), ("Exempt", "a bye")])
def test_a_side_that_is_a_slip_or_a_bye_gets_a_note(read, name, note):
    read(GAMES.format("1-0", name), new={})
    assert note in read.notes


def test_namesakes_in_a_series_are_told_apart_by_number_only_if_the_numbers_last(read):
    first, second = "Bib,Name,Time\n11,Sam,40:10\n12,Sam,55:00\n13,Ana,56:00\n", "Bib,Name,Time\n{},Ana,41:00\n"
    for bib in (11, 20):
        with pytest.raises(FileError, match=r"change one of the names") as refusal:
            read([first, second.format(bib)], new={}, points=(3, 2), as_table=True)
        assert "--player 'Bib'" not in refusal.value.message
    with pytest.raises(FileError, match="--player 'Bib'"):
        read([first, second.format(13)], new={}, points=(3, 2), as_table=True)


@pytest.mark.parametrize(
    ("columns", "first", "second", "margin"),
    [
        ("Player 1,Player 2,Games 1,Games 2", "1,3", "3,1", 3),
        ("Player A,Player B,Sets A,Sets B", "1,3", "3,1", 3),
        ("P1,P2,P1 frames,P2 frames", "1,3", "3,1", 3),
        ("Player 1,Player 2,Games 1,Games 2,Winner", "1,3,bo", "3,1,bo", 3),
        ("Player 1,Player 2,Winner", "bo", "Bo ", 1),
        ("Player 1,Player 2,Seed 1,Seed 2,Winner", "1,3,bo", "3,4,bo", 1),
    ],
)
def test_sides_with_their_own_columns_or_a_winner_are_matches(read, columns, first, second, margin):
    read(f"{columns}\nana,bo,{first}\nbo,cy,{second}\n", new={})
    assert [(row[0], row[2]) for row in read.results.batch()] == [("ana", "bo"), ("bo", "cy")]
    assert [(row[1] == margin, row[3] == margin) for row in read.results.batch()] == [(False, True), (True, False)]


def test_a_column_of_winners_has_draws_fixtures_and_typos(read):
    games = "Home,Away,Winner\nana,bo,bo\nbo,cy,Draw\ncy,di,\nana,cy,ana\n"
    read(games, new={})
    assert [row[1:4:2] for row in read.results.batch()] == [(0, 1), (0.5, 0.5), (1, 0), (0, 0)]
    with pytest.raises(FileError, match="line 6: 'bob' is neither 'bo' nor 'ana'"):
        read(games + "bo,ana,bob\n", new={})


@pytest.mark.parametrize(
    "columns",
    ["Round 1,Round 2,Note", "Seed 1,Seed 2,Note", "Rating 1,Rating 2,Note", "Set 1,Set 2,Set 3", "Hcp 1,Hcp 2,Points"],
)
def test_the_rounds_of_pairs_are_not_each_sides_goals(read, columns):
    with pytest.raises(FileError, match=r"--player.*--match"):
        read(f"Player 1,Player 2,{columns}\nana,bo,3,5,7\nbo,cy,4,2,9\n", new={})


def test_a_player_who_is_paired_twice_is_refused_with_the_lines(read):
    with pytest.raises(FileError, match=r"results0, lines 2, 4: 'a' has several matches in round '1'; correct"):
        read("Round,White,Result,Black\n1,a,1-0,b\n1,c,1-0,d\n1,e,0-1,a\n", new={}, round="Round")


def test_a_bye_with_no_result_is_named_as_one(read):
    read("White,Result,Black\na,1-0,b\nc,,BYE\nd,,e\nf,,\n", new={})
    assert "a bye with no result scores nothing, on line 3; to give it points, write 1" in read.notes
