"""Nested JSON, further ways of writing a score, columns that no heading names, and --where."""

import io
import json
import random

import pytest

from ranktop.results import FileError
from ranktop.results.formats import delimited, source
from ranktop.results.tables import table

ANA_AND_BO = [("ana", 9), ("bo", 4)]
RESULTS = [{"name": "ana", "points": 9}, {"name": "bo", "points": 4}]
MEMBERS = {"1": {"name": "ana", "local_score": 9}, "2": {"name": "bo", "local_score": 4}}


@pytest.mark.parametrize(
    ("document", "choices"),
    [
        ({"event": "2026", "members": MEMBERS}, {}),
        ({"ana": {"score": 9}, "bo": {"score": 4}}, {}),
        ({"teams": [{"name": "x", "city": "y"}], "data": {"results": RESULTS}}, {}),
        ({"men": [{"name": "x", "points": 1}], "women": RESULTS}, {"rows": "women"}),
        ({"heats": [{"rows": RESULTS[:1]}, {"rows": RESULTS[1:]}]}, {"rows": "heats.rows"}),
        ([{"results": RESULTS}], {}),
        ([dict(ANA_AND_BO)], {}),
        ({"results": RESULTS, "records": {"best": RESULTS[0], "worst": RESULTS[1]}}, {}),
        ({"totals": dict(ANA_AND_BO), "other": RESULTS}, {"rows": "totals"}),
        ([{"who": {"id": p}, "s": {"all": n}} for p, n in ANA_AND_BO], {"player": "who.id", "score": "s.all"}),
    ],
)
def test_the_rows_of_a_json_document(read, document, choices):
    assert read(json.dumps(document, indent=1), **choices) == ANA_AND_BO


def test_the_keys_are_a_column_and_a_result_may_be_nested(read):
    assert read(json.dumps({"members": {"7": MEMBERS["1"]}}), player="key") == [("7", 9)]
    read(json.dumps({"matches": [{"team1": "a", "team2": "b", "score": {"ht": [0, 0], "ft": [2, 1]}}]}), new={})
    assert [tuple(row[:4]) for row in read.results.batch()] == [("a", 2, "b", 1)]


def test_values_may_follow_each_other_in_any_layout(read):
    assert read("".join(json.dumps(each, indent=2) for each in RESULTS)) == ANA_AND_BO
    assert len(read(json.dumps([{"name": f"p{n}", "points": n} for n in range(30_000)], indent=1))) == 30_000


@pytest.mark.parametrize(
    ("content", "choices", "message"),
    [
        ("[{},,,{}{}]", {}, "broken or cut short at line 1, column 5"),
        ('[{"name": "a", "points": 1}{"name": "b", "points": 1}]', {}, "broken"),
        ('{"name": "a", "points": 1}\n{"name": "b", "poi', {}, "cut short at line 2"),
        (json.dumps({"a": RESULTS, "b": RESULTS}), {}, r"several lists .*\('a', 'b'\).*--rows"),
        (json.dumps({"a": RESULTS}), {"rows": "a.x"}, "in place of 'x' there is 'name', 'points'"),
        ("name,points\na,(3.0)\n", {}, "negative or a discarded result"),
        ("name,time\na,1:02\nb,fehlt!\n", {}, "cell B3, line 3: 'fehlt!'.*--no-result 'fehlt!'"),
        ("name,faults\na,4\nb,E\n", {}, "'E' may mean eliminated"),
        ("name,steps,calories\na,1,2\n", {}, "no column is obviously the score"),
        ("team,round 1,round 2,bonus\na,1,2,3\n", {}, r"--score '\*' if each is a round"),
        ("name,points,d\na,1,02/03/2026\n", {"where": [("d", ">", "2026-02-15")]}, "cell C2.*pass --dates"),
        ("name,points,age\na,1,old\n", {"where": [("age", ">", "40")]}, "cell C2, line 2: 'old' is not a number"),
        ("team,table,a,b,total\nx,7,1,2,3\n", {"score": "*", "new": {}}, "cell E2, line 2: 'total' is not the sum"),
        ("name,points\na,1\n", {"where": [("name", ">", "m")]}, "not a number, a time or a date"),
    ],
)
def test_what_is_unclear_is_refused(read, content, choices, message):
    with pytest.raises(FileError, match=message):
        read(content, **choices)


@pytest.mark.parametrize(
    ("cell", "score"),
    [("4½", 4.5), ("½", 0.5), ("-1 ¼", -1.25), ("E", 0), ("26H 35M 25S", 95_725), ("1h 30m", 5400), ("($40.00)", -40)],
)
def test_further_ways_of_writing_a_score(read, cell, score):
    assert read(f"name,score\nana,{cell}\n") == [("ana", score)]


def test_further_words_for_no_result(read):
    assert read("name,r1,r2\na,1,Fehlt!\nb,999,2\n", no_result=["fehlt!", "999"], new={}) == [("a", 1), ("b", 2)]


@pytest.mark.parametrize(
    "content",
    [
        "date,name,steps\n2026-12-01,ana,9\n2026-12-01,bo,4\n",
        "Rep,Amount\nana,$9\nbo,4\n",
        "Pos,Bib,Who,Laps,Notes\n1,11,ana,9,\n2,12,bo,4,late\n",
        "Team name,Players,Points\nOut of,,10\nana,4,9\nbo,5,4\n",
        "1 Dec 2026,ana,9\n2 Dec 2026,bo,4\n",
        "Team,Round 1,Round 2,Round 3\nana,4,5,\nbo,4,,\n",
    ],
)
def test_the_cells_show_the_columns(read, content):
    assert read(content, new={}) == ANA_AND_BO


@pytest.mark.parametrize(("total", "rounds"), [(9, ["Music", "Sport"]), (18, [])])
def test_rounds_take_the_place_of_a_total_only_if_they_add_up_to_it(read, total, rounds):
    rows = "".join(f"t{n},1,1,2,0\n" for n in range(300))
    content = f"Team,Music,Sport,Total,Guess\n{rows}ana,4,5,{total},70\n"
    assert read(content, new={}, prefers_rounds=True)[-1] == ("ana", total)
    assert read.results.round_names == rounds


LOG = (
    "name,points,date,status,lap\na,1,2026-11-30,,1:02\nb,2,2026-12-01 23:59,DNF,59\nc,10,2026-12-02T00:30+02:00,ok,\n"
)


@pytest.mark.parametrize(
    ("conditions", "players"),
    [
        (["date >= 2026-12-01"], "bc"),
        (["date >= 2026-12-01", "date <= 2026-12-01"], "b"),
        (["date < 2026-12-01T23:00Z"], "ac"),
        (["status != dnf"], "ac"),
        (["status != DNF", "status != ok"], "a"),
        (["points > 2"], "c"),
        (["lap < 1:00"], "b"),
        (["name = a", "name = c", "points < 5"], "a"),
    ],
)
def test_comparisons(read, conditions, players):
    assert "".join(player for player, _ in read(LOG, where=[each.split() for each in conditions])) == players


def test_other_rows_show_the_order_of_a_date(read):
    assert read("name,points,d\na,1,02/03/2026\nb,1,13/01/2026\n", where=[("d", ">", "2026-02-15")]) == [("a", 1)]


def test_the_command_takes_the_new_options(ranktop):
    done = ranktop("import", "b", "--where", "points>=2", "--no-result", "x!", stdin="name,points\na,1\nb,2\nc,x!\n")
    assert "rows      1\n" in done.stdout
    assert "10,002" in ranktop("submit", "b", "b", "10,000").stdout


def test_rows_read_in_bulk_are_as_rows_read_one_by_one(read, monkeypatch):
    draw = random.Random(1)
    names = ["a", "é b", "c ", "'=d", "'e", "Total", "", "f\u00a0", "x" * 257, "é" * 129, "[g", '"h\ni"']
    cells = ["1", "-0", "2.50", "1.234", "5.", "-", "", "1-", "1e3", "9" * 16, "1_0", "--1", "0.5"]

    def outcome(content):
        try:
            return repr(read(content)), read.notes
        except FileError as error:
            return error.message

    files = [
        "name,points\nz,0.5\ny,1\n"
        + "".join(f"{draw.choice(names[:3] * 9 + names)},{draw.choice(cells)}\n" for _ in "12")
        for _ in range(300)
    ]
    monkeypatch.setattr(source, "ROWS_IN_A_BLOCK", 2)
    in_bulk = list(map(outcome, files))
    monkeypatch.setattr(table, "_are_plain_ids", lambda _: False)
    assert in_bulk == list(map(outcome, files))


def test_what_the_first_release_read_still_reads(read):
    assert read('{"player": "ana", "score": 5, "meta": {"geo": {"x": 1}}}') == [("ana", 5)]
    assert read("Who,D,E\nowls,1,2\n", player="1", score="3") == [("owls", 2)]
    assert read("name,points,Age >40\na,1,yes\nb,2,no\n", where=[("age ", ">", "40=yes")]) == [("a", 1)]


def test_first_and_last_names_together_are_the_player(read):
    assert read("First name,Last name,Points\nSam,Lee,1\nAna,Lee,2\n") == [("Sam Lee", 1), ("Ana Lee", 2)]


def test_goals_between_the_sides_need_no_heading(read):
    read("Home,,,,Away\na,2,v,1,b\n", new={})
    assert [tuple(row[:4]) for row in read.results.batch()] == [("a", 2, "b", 1)]


def test_the_totals_of_a_log_are_not_taken_apart(read):
    assert read("name,am,pm,total\na,1,2,3\na,2,2,4\n", new={}, prefers_rounds=True) == [("a", 3), ("a", 4)]


@pytest.mark.parametrize(
    ("content", "note"),
    [
        ("name,time\na,1:00\nJo,2:00\nb,3:00\nJo,4:00\n", "the same name count as one player: 'Jo'"),
        ("name,points\nZoë O’Neil,1\nZoe O'Neil,2\n", "look alike"),
    ],
)
def test_what_is_unusual_gets_a_note(read, content, note):
    read(content, new={})
    assert note in read.notes


def test_an_open_quotation_mark_above_long_lines_is_refused(read):
    with pytest.raises(FileError, match="line 2 has a quotation mark"):
        read('name,score,note\na,1,"x\n' + f"b,2,{'y' * 9000}\n" * 190)


def test_lines_that_are_split_are_as_lines_that_are_parsed(monkeypatch):
    draw = random.Random(2)
    lines = ["a,1\n"] * 30 + ["b,2\r\n", "c, 3\n", " d,4\n", ",\n", "\n", "e\n", "f,5,\n", "g,6\r", '"h\n,",7\n', "i,8"]

    def rows(chunks):
        return list(delimited.table(iter(chunks), ",").rows)

    monkeypatch.setattr(delimited, "SAMPLE", 1)
    for _ in range(500):
        chunks = ["".join(draw.choices(lines[:-1], k=3)) for _ in range(3)] + draw.choices(lines)
        chunks = [chunk + "j,9\n" * chunk.endswith("\r") for chunk in chunks]
        assert rows(chunks) == list(delimited.rows(io.StringIO("".join(chunks), newline=""), ","))


def test_a_long_file_names_the_line_of_a_late_fault(read):
    rows = "".join(f"p{n},{n}\n" for n in range(30_000))
    assert len(read(f"name,points\n{rows}name,points\n,\n{rows}Total,899970000\n")) == 60_000
    with pytest.raises(FileError, match="line 30002 has 3 cells"):
        read(f"name,points\n{rows}a,1,2\nb\n{rows}")


def test_a_subtotal_at_half_time_is_no_round(read):
    assert read("Team,A,B,Half time,C,Total\nx,1,2,3,4,7\n", new={}, prefers_rounds=True) == [("x", 7)]
    assert read.results.round_names == []


def test_a_column_headed_tie_break_is_no_round_and_is_offered(ranktop):
    sheet = "Team,Round 1,Round 2,Tie-break\nOwls,5,5,30\nBats,4,6,2\n"
    assert "pass --tiebreak Tie-break:asc" in ranktop("import", "a", stdin=sheet, status=1).stderr
    ranktop("import", "a", "--tiebreak", "none", stdin=sheet)
    assert "breaks no ties" not in ranktop("import", "b", "--tiebreak", "Tie-break:asc", stdin=sheet).stderr
    rows = [ranktop("top", name, "--format", "csv").stdout.splitlines()[1:] for name in "ab"]
    assert [[row.split(",")[:3] for row in each] for each in rows] == [
        [["1", "Owls", "10"], ["1", "Bats", "10"]],
        [["1", "Bats", "10"], ["2", "Owls", "10"]],
    ]
