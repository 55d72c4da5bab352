"""The cells show which column is what. A file's own places are reproduced, and any doubt is a question."""

import random
import shlex

import pytest

from ranktop import cli
from ranktop.results import DoubtError, FileError
from ranktop.results.choices import Condition
from tests.command.test_sheets import standings
from tests.support.workbooks import workbook


@pytest.fixture
def show(tmp_path, monkeypatch, capsys):
    """Runs `ranktop show` in this process on rows that are parted by ` / `. Returns its lines, or its refusal."""

    def show(rows, options=""):
        (path := tmp_path / "sheet.csv").write_text(rows.replace(" / ", "\n") + "\n", "utf-8")
        monkeypatch.setattr("sys.argv", ["ranktop", "show", str(path), "--format", "csv", *shlex.split(options)])
        status = cli.run()
        table, show.notes = capsys.readouterr()
        header, *lines = [line.split(",") for line in table.splitlines()] or [[]]
        width = 3 + (header[:1] == ["board"])
        return f"asks {show.notes}" if status else " / ".join(" ".join(line[:width]) for line in lines)

    return show


@pytest.mark.parametrize(
    ("rows", "table"),
    [
        # Which way wins
        (
            "#,Player,Total / 1,Ann,135 / 2,Bob,137 / 3,Di,140 / 3,Cy,140 / 5,Ed,162",
            "1 Ann 135 / 2 Bob 137 / 3 Cy 140 / 3 Di 140 / 5 Ed 162",
        ),
        (
            "#,Player,Total / #REF!,a,135 / 2,b,137 / 3,c,140 / 3,d,140 / 5,e,162",
            "1 a 135 / 2 b 137 / 3 c 140 / 3 d 140 / 5 e 162",
        ),
        ("#,Player,To Par / 1,Ann,-3 / 2,Bob,2 / 3,Cy,4 / WD,Di,0", "1 Ann -3 / 2 Bob 2 / 3 Cy 4"),
        ("Place,name,total / 3rd,cy,40 / T1,ana,10 / T1,bo,10", "1 ana 10 / 1 bo 10 / 3 cy 40"),
        ("pos,name,total / 1.,a,70 / 2.,b,71 / 3.,c,72 / 1.,b,60 / 2.,a,62 / 3.,c,63", "1 b 131 / 2 a 132 / 3 c 135"),
        ("甲,乙,丙 / 1,a,7.5 / 2,b,8.1 / 3,c,9.3 / 4,d,9.4", "1 a 7.5 / 2 b 8.1 / 3 c 9.3 / 4 d 9.4"),
        ("#,Player,Time / 1,a,0:28 / 2,b,0:23 / 3,c,0:18", "1 c 18 / 2 b 23 / 3 a 28"),
        ("Pos,Name,Time / 1,a,9:00 / 2,b,7:10 / 3,c,4:00 / 4,d,1:00", "1 a 540 / 2 b 430 / 3 c 240 / 4 d 60"),
        # Which column has the scores
        ("#,Teamname,PP,1,2,3,Gesamt / 1,Owls,8,5,2,4,19 / 2,Bats,7,4,4,3,18", "1 Owls 19 / 2 Bats 18"),
        (
            "Rk.,Name,Rtg,Pts. / 1,A,1900,5 / 2,C,2100,4.5 / ,B,1800,4.5 / 4,D,1850,3",
            "1 A 5 / 2 C 4.5 / 2 B 4.5 / 4 D 3",
        ),
        ("Pos,Name,Score,Hcp,Net / 1,a,95,25,70 / 2,b,80,8,72 / 3,c,90,15,75", "1 a 70 / 2 b 72 / 3 c 75"),
        ("Kuka,Eka,Toka,Kaikki / a,1,2,3 / b,5,4,9", "1 b 9 / 2 a 3"),
        ("Nro,Kuka,Vuosi,Saalis / 1,a,1990,5 / 2,b,1961,9 / 3,c,2002,4", "1 b 9 / 2 a 5 / 3 c 4"),
        ("Pos,Boat,R1,R2,R3 / 1,a,1,9,1 / 2,b,2,2,3 / 3,c,3,3,4 / 4,d,4,4,5", "1 a 2 / 2 b 4 / 3 c 6 / 4 d 8"),
        ("Pos,Name / 1st,Al / 2nd,Cy / 2nd,Bob", "1 Al 1 / 2 Bob 2 / 2 Cy 2"),
        ("Pos;Name;Pins / 1;a;1.234 / 2;b;980 / 3;c;75", "1 a 1234 / 2 b 980 / 3 c 75"),
        ("Name;Catch / a;1,5 kg / b;12,25 kg", "1 b 12.25 / 2 a 1.5"),
        ("Pos,Rider,Time / 1,a,20'00\" / 2,b,s.t. / 3,c,+0:12 / 4,d,s.t.", "1 a 1200 / 2 b 1200 / 3 c 1212 / 4 d 1212"),
        (
            "#,Name,Score,Time / 1,a,50,18:02 / 2,b,40,18:07 / 3,c,60,18:30 / 4,d,10,19:15",
            "1 c 60 / 2 a 50 / 3 b 40 / 4 d 10",
        ),
        ("Name,Wins,Points / a,1,3 / b,1,3 / c,3,9 / d,4,12", "1 d 12 / 2 c 9 / 3 b 3 / 3 a 3"),
        ("Grade,Books / 1st,30 / 2nd,55 / 3rd,60", "1 3rd 60 / 2 2nd 55 / 3 1st 30"),
        ("Name,Partner,Round 1,Round 2 / a,b,9,1 / b,a,9,2 / c,a,5,30", "1 c 35 / 2 b 11 / 3 a 10"),
        ("Player,Opponent,Points,Bonus points / a,Leeds,12,1 / b,York,20,0", "1 b 20 / 2 a 12"),
        ("Pos,Name,Time,Points / 1,a,0:17, / 2,b,0:18,10 / 3,c,0:19,9", "1 a 17 / 2 b 18 / 3 c 19"),
        # Ties
        ("Pos,Team,Points,Off by / 1,Bats,30,5 / 2,Owls,30,9 / 3,Larks,20,1", "1 Bats 30 / 2 Owls 30 / 3 Larks 20"),
        ("Pos,Name,Points / 2,z,7 / 1,a,7 / 3,y,5 / 3,x,5", "1 a 7 / 2 z 7 / 3 y 5 / 3 x 5"),
        ("Pos,Name,Points / 1,b,7 / 1,a,7 / 2,c,5", "1 b 7 / 1 a 7 / 2 c 5"),
        ("No,Name,Result / 1,b,3 / 2,a,3 / 3,c,2 / 4,d,1", "1 b 3 / 1 a 3 / 3 c 2 / 4 d 1"),
        # Who
        (
            "Pos,Name,First name,Points / 1,Lang,Cy,9 / 2,Roth,Bob,8 / 3,Roth,Ann,7",
            "1 Cy Lang 9 / 2 Bob Roth 8 / 3 Ann Roth 7",
        ),
        ("Pos,Name,Club,Points / 1,Lang,X,9 / 2,Roth,Y,8 / 3,Roth,X,7", "1 Lang 9 / 2 Roth (Y) 8 / 3 Roth (X) 7"),
        ("Pos,Team,Kuski,Points / 1,Red,a,9 / 2,Red,b,8 / 3,Blue,c,7", "1 a 9 / 2 b 8 / 3 c 7"),
        ("Pos,NOC,Hyppääjä,Points / 1,FIN,Aho,9 / 2,SWE,Berg,8", "1 Aho 9 / 2 Berg 8"),
        ("Diver,Boat,Score / a,Gull,4 / b,Gull,5", "1 b 5 / 2 a 4"),
        ("Pos,Team,Runner,Leg,Total / 1,Ash,a,9,31 / ,,b,22, / 2,Elm,c,8,33 / ,,d,25,", "1 Ash 31 / 2 Elm 33"),
        # Rows that do not count
        ("Pos,Name,Club,Time / 1,a,Ash,0:17 / 2,b,WD,0:18", "1 a 17 / 2 b 18"),
        ("Name,DNS/DNF/DQ,Time / Ann,,0:24:18 / Bob,DNS,1:00:00 / Cy,DNF,0:10:00", "1 Ann 1458"),
        ("Name,Time / Ann,0:24:18 / Bob,0:26:01 / ,0:00:00", "1 Ann 1458 / 2 Bob 1561"),
        ("Sija,Nimi,Aika / 1,a,10:00 / 2,b,11:00 / ,c,keskeytti", "1 a 600 / 2 b 660"),
        ("Pos,Name,Points / 1,a,9 / 2,b,8 / DSQ,c,12", "1 a 9 / 2 b 8"),
        ("Team,Round 1,Round 2 / a,1,3 / b,2,1 / c,3,2 / d,2,2", "1 c 5 / 2 d 4 / 2 a 4 / 4 b 3"),
        ("Nimi,Pisteet / a,9 / b,2 / Yhteensä,11", "1 a 9 / 2 b 2"),
        ("Name,Points / a,1 / b,2 / c,3 / d,6", "1 d 6 / 2 c 3 / 3 b 2 / 4 a 1"),
        ("Nr,Naam,Punten / 1,a,9 / 2,b,2 / 3,c,4 / ,Alles,15", "1 a 9 / 2 c 4 / 3 b 2"),
        (
            "Pos,Team,R1,R2,Total / 1,Owls,20,10,30 / -,Visitors,20,8,28 / 2,Bats,20,5,25",
            "1 Owls 30 / 2 Bats 25 /  Visitors 28",
        ),
        ("Player,Won,Points / a,1,3 / b,2,6 / c,0,0 / d,3,9", "1 d 9 / 2 b 6 / 3 a 3 / 4 c 0"),
        ("Name,State,Time / a,NC,0:20 / b,,0:21", "1 a 20 / 2 b 21"),
        # Shapes
        ("Player,Opponent,Score,Opponent score / Ana,Bo,3,2 / Cy,Bo,1,3 / Ana,Bo,0,3", "1 Bo 6 / 2 Ana 3 / 3 Cy 0"),
        ("Koti,Vieras,Tulos / a,b,2-1 / b,c,0-0 / c,a,3-1", "1 c 4 / 2 a 3 / 3 b 1"),
        ("Platz;Heim;Gast;Tore Heim;Tore Gast / 1;a;b;2;1 / 2;c;d;0;3 / 1;a;c;4;0", "1 a 6 / 2 d 3 / 3 b 0 / 4 c 0"),
        ("Domicile;Extérieur;Score / a;b;2-1 / c;d;0-3", "1 d 3 / 2 a 3 / 3 b 0 / 4 c 0"),
        ("Round,Owls,Bats / Music,5,7 / History,9,5", "1 Owls 14 / 2 Bats 12"),
        ("Team,Owls,Bats / Round 1,5,7 / Round 2,9,5 / Total,14,12", "1 Owls 14 / 2 Bats 12"),
        ("Cup,2026 / ,,Päivä,,Kaikki / Sija,Kuka,1,2, / 1,a,5,4,9 / 2,b,1,2,3", "1 a 9 / 2 b 3"),
    ],
)
def test_the_cells_give_the_table(show, rows, table):
    assert show(rows) == table


SPORTS_DAY = "Event,Name,Result / 100 m,a,14.06 / 100 m,b,15.1 / 400 m,c,1:10.4 / Long jump,e,3.65 / Long jump,f,3.84"
SECTIONS = "Men / Pos,Name,Time / 1,a,20:00 / 2,b,25:00 / Women / Pos,Name,Time / 1,c,22:00 / 2,d,23:00"


@pytest.mark.parametrize(
    ("rows", "options", "answer", "table"),
    [
        (
            "Name,Time,Handicap,Net time / a,0:50,0:05,0:45 / b,0:55,0:15,0:40",
            "",
            "--score|'Net time'",
            "1 b 40 / 2 a 45",
        ),
        (
            "Pupil,House,Week 1,Week 2 / a,Red,10,10 / b,Red,1,1 / c,Blue,5,5",
            "--player House",
            "--mode add|",
            "1 Red 22 / 2 Blue 10",
        ),
        ("Date,Player,Rating / 2026-01-01,a,1500 / 2026-01-08,a,1484", "", "--mode set|", "1 a 1484"),
        ("Date,Name,Steps / 2026-01-01,a,80 / 2026-01-02,a,70 / 2026-01-02,a,70", "", "--mode add|", "1 a 220"),
        (
            "solved_at,team,challenge,points / 1 May 10:00,a,web,1 / 1 May 10:06,b,pwn,3 / 1 May 10:07,a,web,1",
            "",
            "--mode add|",
            "1 b 3 / 2 a 2",
        ),
        (
            "Team,Joker,Round 1,Round 2 / Owls,Round 2,5,10 / Bats,Round 1,3,13",
            "",
            "--joker Joker|",
            "1 Owls 25 / 2 Bats 19",
        ),
        (
            '[{"name":"a","score":6},{"name":"b","score":4},{"name":null,"score":10}]',
            "",
            "--where 'name!='|",
            "1 a 6 / 2 b 4",
        ),
        (
            "Name,Points / a,9 / b,2 / c,4 / d,1 / Alles,16",
            "",
            "--where 'Name!=Alles'|",
            "1 a 9 / 2 c 4 / 3 b 2 / 4 d 1",
        ),
        ("team,points,type / a,5,correct / a,5,incorrect", "", "--where 'type!=incorrect'|", "1 a 5"),
        ("Name,Points,Status / a,5, / b,9,DSQ", "", "--all-rows|", "1 b 9 / 2 a 5"),
        ("Name,Points / Owls,5 / Bats,8 / owls,4", "", "--player Name|", "1 Bats 8 / 2 Owls 5 / 3 owls 4"),
        ("Pos,Name,Points / 1,a,9 / 2,b,3 / 3,c,5", "", "--order desc|", "1 a 9 / 2 c 5 / 3 b 3"),
        ("Pos,Name,Points / 1,a,9 / 2,b,3 / 3,c,5", "", "--score Pos --order asc|", "1 a 1 / 2 b 2 / 3 c 3"),
        (
            "Team,Joker,Music,Sport / a,Sport,5,10 / b,Music,3,13",
            "--score Music --score Sport",
            "--joker none|",
            "1 b 16 / 2 a 15",
        ),
        ("Name,Out,In,Total / a,38,39,77 / b,45,46,91", "", "--order asc|", "1 a 77 / 2 b 91"),
        ("Name,Time,Handicap time / a,0:31,0:19 / b,0:25,0:21", "", "--score|'Handicap time'", "1 a 19 / 2 b 21"),
        (
            "Event,Name,Result / 100m,a,13 / 100m,b,12 / Long jump,a,4",
            "",
            "--split Event|--group-order 100m=asc",
            "sheet:100m 1 b 12 / sheet:100m 2 a 13 / sheet:Long jump 1 a 4",
        ),
        (
            "10K / Name,Time / a,0:37 / 5K / Name,Time / b,0:18",
            "",
            "--split section|",
            "sheet:10K 1 a 37 / sheet:5K 1 b 18",
        ),
        ("Équipe,Nuls,Cracks / Musique,6,8 / Sport,7,9 / Total,13,17", "", "--transpose|", "1 Cracks 17 / 2 Nuls 13"),
        (
            "Pos,Name,Wins,Points / 1,a,3,50 / 2,b,2,60 / 3,c,1,30 / 4,d,0,20",
            "",
            "--order desc|",
            "1 b 60 / 2 a 50 / 3 c 30 / 4 d 20",
        ),
        (
            "Level,Name,Score / 1,a,10 / 2,b,25 / 3,c,40 / 4,d,90",
            "",
            "--order desc|",
            "1 d 90 / 2 c 40 / 3 b 25 / 4 a 10",
        ),
        ("Name,Wins,Losses,Games / a,5,3,8 / b,3,9,12", "", "--score|Wins", "1 a 5 / 2 b 3"),
        ("Pos,Name,Points / 1,a,50 / ,new,65 / 2,b,40", "", "--order desc|", "1 new 65 / 2 a 50 / 3 b 40"),
        ("Place,Name,Result / First,a,12 / Second,b,13 / Third,c,15", "", "--order asc|", "1 a 12 / 2 b 13 / 3 c 15"),
        (
            "Pos,Name,Time,Pos,Name,Time / 1,a,0:19,1,c,0:17 / 2,b,0:20,2,d,0:18",
            "--score 3",
            "--player|2",
            "1 a 19 / 2 b 20",
        ),
        ("Name,Points,Status / a,5, / b,9,DSQ", "", "--where 'Name!=b'|", "1 a 5"),
        ("No,Name,Score / 1,a,2 / 2,b,8 / 3,c,9", "", "--order desc|", "1 c 9 / 2 b 8 / 3 a 2"),
        ("Pos,Name,Time / 1,a,5:00 / 2,b,3:00", "", "--order asc|", "1 b 180 / 2 a 300"),
        ("Pos,Name,Points / 1,a,9 / 2,b,3 / ,new,12", "", "--order desc|", "1 new 12 / 2 a 9 / 3 b 3"),
        ("Pos,Team,Round 1,Round 2 / 1,a,9,0 / 2,b,5,9 / 3,c,4,9", "", "--order desc|", "1 b 14 / 2 c 13 / 3 a 9"),
        ("Pos,Name,Points / 1,a,9 / 2,a,8 / 3,b,7 / 4,b,1", "", "--mode best|", "1 a 9 / 2 b 7"),
        (
            SECTIONS,
            "",
            "--split section|",
            "sheet:Men 1 a 1200 / sheet:Men 2 b 1500 / sheet:Women 1 c 1320 / sheet:Women 2 d 1380",
        ),
        (
            SPORTS_DAY,
            "--split Event",
            "--group-order '100 m=asc'|",
            "sheet:100 m 1 a 14.06 / sheet:100 m 2 b 15.1 / sheet:400 m 1 c 70.4 / sheet:Long jump 1 f 3.84 / "
            "sheet:Long jump 2 e 3.65",
        ),
    ],
)
def test_a_doubt_names_the_option_that_settles_it(show, rows, options, answer, table):
    named, value = answer.split("|")
    assert (refusal := show(rows, options)).startswith("asks")
    assert named in refusal
    assert show(rows, f"{options} {named} {value}") == table


def test_it_says_how_many_places_agree_and_what_breaks_ties(show):
    show("Pos,Team,Table,Points,Off by / 1,Bats,4,30,5 / 2,Owls,2,30,9 / 3,Larks,7,20,1")
    assert "3 of 3 places in 'Pos' agree" in show.notes
    assert "Highest Points wins; ties go to Off by" in show.notes


def test_a_form_s_marks_out_of_ten(read):
    assert read("Name,Score\na,8 / 10\nb,10 / 10\n", new={}) == [("a", 8), ("b", 10)]


def test_files_that_are_ranked_by_different_columns_are_not_added_up(read):
    sheet = "Pos,Name,Time,Points\n1,a,0:17,{}\n2,b,0:18,9\n3,c,0:19,8\n"
    with pytest.raises(DoubtError, match="--score"):
        read([sheet.format(10), sheet.format("")], new={})


def test_a_first_result_is_no_header_for_counting_from_1(show):
    assert show("a,1,2,3,4 / b,3,4,1,1", "--player 1 --score 5") == "1 a 4 / 2 b 1"


def test_a_number_counts_the_columns_beside_rounds_that_are_headed_with_numbers(show):
    assert show("#,Wer,1,2,Gesamt / 1,Owls,5,2,7 / 2,Bats,4,1,5", "--player 2") == "1 Owls 7 / 2 Bats 5"


def test_a_transposed_sheet_names_its_cells_as_the_spreadsheet_does(show):
    assert "cell C4" in show("Quiz / ,Owls,Bats / Music,5,7 / History,9,5x", "--transpose")


def test_transposed_json_takes_its_players_from_the_keys(show):
    records = '{"Round": "R1", "ana": 3, "bo": 4} / {"Round": "R2", "ana": 1, "bo": 7}'
    assert show(records, "--transpose") == "1 bo 11 / 2 ana 4"


@pytest.mark.parametrize(
    ("rows", "options", "table"),
    [
        ("Name,R1,R2 / a,70,0 / b,71,72 / c,0,0", "--order asc", "1 b 143 / 2 a 70"),
        ("Name,J1,J2 / a,7,0 / b,6,6 / c,0,0", "--judges 'J*'", "1 a 7 / 2 b 6"),
        ("Home,Result,Away / a,2-1,b / b,0,a", "", "1 a 3 / 2 b 0"),
    ],
)
def test_0_may_be_the_mark_for_no_result_in_any_kind_of_table(show, rows, options, table):
    assert show(rows, f"--no-result 0 {options}") == table
    assert "skipped 1 (no result)" in show.notes


def test_several_rows_of_a_day_are_no_doubt_where_that_is_usual(show):
    assert show("Date,Name,Points / 2026-01-01,a,1 / 2026-01-01,a,2 / 2026-01-01,a,1") == "1 a 4"


@pytest.mark.parametrize("heading", ["Pos", "#"])
def test_a_contradiction_far_below_the_sample_stops_the_import(read, heading):
    rows = [f"{n},p{n},{100 + n}\n" for n in range(1, 30_001)]
    assert read(f"{heading},Name,Total\n{''.join(rows)}", new={})
    assert read.plan.rules.order == "asc"
    rows[29_000] = "29001,late,3\n"
    with pytest.raises(DoubtError, match=r"line 29002: 'late' is placed behind.*29,999 of 30,000 places"):
        read(f"{heading},Name,Total\n{''.join(rows)}", new={})


def test_a_status_far_below_the_sample_counts(read):
    rows = "".join(f"p{n},{n + 10}:00,\n" for n in range(3000))
    assert "late" not in dict(read(f"Nimi,Aika,Huom\n{rows}late,1:00,DNF\n", new={}))


def test_only_the_rows_that_where_keeps_are_evidence(read):
    quiz = "".join(f"quiz,{n},q{n},{900 - n}\n" for n in range(1, 300))
    read(f"Event,Pos,Name,Total\n{quiz}golf,1,a,70\ngolf,2,b,75\n", new={}, where=[Condition("Event", "=", "golf")])
    assert read.plan.rules.order == "asc"


def test_the_sheets_of_a_workbook_are_judged_by_their_places(tmp_path):
    entries, race = [["Name", "Points"], ["a", 5], ["b", 9]], [["Sija", "Kuka", "P"], [1, "b", 9], [2, "a", 5]]
    overall = [["Sija", "Kuka", "K1", "K2", "Kaikki"], [1, "a", 5, 9, 14], [2, "b", 9, 1, 10]]
    (path := tmp_path / "cup.xlsx").write_bytes(workbook(entries, K1=race, Cup=overall))
    assert standings(path) == [[1, "a", 14], [2, "b", 10]]
    path.write_bytes(workbook([["Team", "R1", "R2", "Total"], ["a", 1, 2, 3], ["b", 4, 5, 9]], Earlier=race))
    with pytest.raises(DoubtError, match="--sheet"):
        standings(path)
    path.write_bytes(workbook(entries, Prizes=[["Place", "Prize", "Amount"], [1, "Cup", 100], [2, "Medal", 50]]))
    assert standings(path) == [[1, "b", 9], [2, "a", 5]]
    path.write_bytes(workbook(None, K1=race, K2=race, Sprint=[race[0], [1, "a", 7], [2, "b", 3]]))
    with pytest.raises(DoubtError, match="--sheet"):
        standings(path)
    path.write_bytes(workbook(entries, Men=race, Women=[race[0], [1, "c", 9], [2, "d", 5]]))
    with pytest.raises(DoubtError, match=r"'Men', 'Women'.*--sheet"):
        standings(path)


def test_the_same_file_gives_the_same_table_on_a_board_that_has_it(ranktop):
    sheet = "Pos,Name,Time\n1,b,10:00\n2,a,10:00\n3,c,11:00\n3,a,11:00\n5,d,12:00\n"
    for _ in range(2):
        ranktop("import", "race", stdin=sheet)
        lines = ranktop("top", "race", "--format", "csv").stdout.splitlines()[1:]
        assert [line.split(",")[:2] for line in lines] == [
            ["1", "b"],
            ["2", "a (1)"],
            ["3", "a (2)"],
            ["3", "c"],
            ["5", "d"],
        ]


@pytest.mark.parametrize("seed", range(4))
def test_no_sheet_with_places_gets_other_places_in_silence(tmp_path, seed):
    """The columns have no known headings, come in any order, and stand among others that are noise."""
    draw, path, asked = random.Random(seed), tmp_path / "sheet.csv", 0
    for _ in range(40):
        sign, size = draw.choice([1, -1]), draw.randint(5, 14)
        results = sorted(
            ((draw.randint(40, 60), draw.randint(0, 2)) for _ in range(size)), key=lambda r: (sign * r[0], r[1])
        )
        keys = [each[: 1 + seed % 2] for each in results]
        places = [keys.index(each) + 1 for each in keys]
        columns = [
            [f"n{chr(97 + n)}" for n in range(size)],
            [each[0] for each in results],
            [each[1] for each in results],
        ]
        noise = [[draw.randint(1, 900) for _ in range(size)], [draw.choice(["red", "blue"]) for _ in range(size)]]
        draw.shuffle(others := columns + noise)
        rows = zip(places, *others, strict=True)
        path.write_text("\n".join(",".join(map(str, row)) for row in ["αβγδεζ", *rows]), "utf-8")
        try:
            found = standings(path)
        except FileError:
            asked += 1
            continue
        assert sorted(row[:2] for row in found) == sorted(map(list, zip(places, columns[0], strict=True))), (
            path.read_text()
        )
    assert asked <= 4
