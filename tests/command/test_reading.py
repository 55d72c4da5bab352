"""Files as people save them give the rows of a clean one, or a message with the cause."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from leaderboard import Rules
from leaderboard.model.notation import as_text_cell, from_text_cell, plain_number, show_score
from ranktop.results import FileError
from ranktop.results.formats import source
from ranktop.results.scores import read_cell

CLEAN = [("José", 1250.5), ("04", 980), ("4", -3)]
RECORDS = [{"Name": player, "Points": score} for player, score in CLEAN]


@pytest.mark.parametrize(
    "content",
    [
        "player,score\nJosé,1250.5\n04,980\n4,-3",
        "\ufeff PLAYER , Score \r\nJosé , 1250.5\r\n\r\n04,980\r\n,\r\n4,−3\r\n",
        "player,score\rJosé,1250.5\r04,980\r4,-3\r",
        "Office league, 2027;;\n;;\nRank;Name;Points\n1;José;1.250,5\n2;04;980\n3;4;-3\n",
        "sep=;\nName;Points\nJosé;1\u202f250,50\n04;980\n4;-3\n",
        'name,points,\nJosé,"1,250.50",\n04,980 pts,\n4,-3,\nTotal,"2,227.5",\nPrinted on Friday\n',
        "name\tpoints\nJosé\t1'250.5\n04\t９８０\n4\t-3\n".encode("utf-16"),
        "name,points\nTOTAL POINTS,2228\nJosé,1250.5\n04,980\n4,-3\nAverage,742.5\n,2227.5\n",
        "José;1250,5\n04;980\n4;-3\n",
        "name|points\nJosé|1250.5\nname|points\n04|9.8e2\n4|-3\n",
        json.dumps(RECORDS, indent=2),
        json.dumps({"event": "x", "results": RECORDS}),
        json.dumps(dict(CLEAN)),
        json.dumps(CLEAN),
        "\r\n\r\n".join(map(json.dumps, RECORDS)),
    ],
)
def test_every_way_of_saving_gives_the_same_rows(read, content):
    assert read(content) == CLEAN


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("name;points\na;1.234\nb;20", "line 2: '1.234' could have a decimal mark.*--decimal"),
        ("name;points\na;1,234\nb;2,5\nc;2.5", "--decimal"),
        ("name,points\na,1,234\n", "line 2 has 3 cells.*quotation marks"),
        ("name,points,note\na,1,\nb,1,234,\n", "line 3 has 4 cells"),
        ("name,points\na,1O\n", "line 2: '1O' is not a number"),
        ("name,points\na,(4)\n", "negative or a discarded"),
        ("name,points\na,1:75\n", "not a number"),
        ("name,points\na,9007199254740993\n", "beyond the largest"),
        ("name,points\na,1.23457E+14\n", "lost digits"),
        ("name,points\n,5\n", "line 2 has a score but no player"),
        (f"name,points\n{'x' * 257},5\n", "line 2: a player id must have"),
        ('name,points\n"a,1\nb,2\n', "line 2 has a quotation mark"),
        ('name,points\n"a,1\nb",2\n', "line 2 has a quotation mark"),
        ("who,how many,where\na,1,home\n", "the columns are 1 'who', 2 'how many'.*--player"),
        ("name,score,points\na,1,2\n", "several columns fit.*--score"),
        ("Given,Your name here,Team,Score\na,b,Red,1\n", "several columns fit.*--player"),
        ("name,points\na,1\nb,2\nTotal,9\n", "line 4: 'Total' looks like a summary.*--all-rows"),
        ('[{"player": {"id": 1}, "score": 5}]', "not a name or number"),
        ("a,b,1\nc,d,2\n", "3 columns and no header"),
        ("name,points\nJosé,1\n".encode("cp1252"), "--encoding"),
        (b"PK\x03\x04", "half written, damaged, .*or not a workbook"),
        (json.dumps(RECORDS)[:-1], "cut short"),
        (json.dumps(RECORDS)[:-9], "cut short at line 1, column 88"),
        pytest.param("[" * 100_000, "nested too deeply", id="deep"),
        pytest.param("x" * (2 << 20), "longer than the limit", id="long"),
    ],
)
def test_what_is_unclear_is_refused_with_its_cause(read, content, message):
    with pytest.raises(FileError, match=message):
        read(content)


def test_options_settle_it(read):
    assert read("name;points\na;1.234\n", decimal=",") == [("a", 1234)]
    assert read("name;points\na;1.234\n", decimal=".") == [("a", 1.234)]
    assert read("name;points\na;1.234\nb;2,5\n")[0] == ("a", 1234)
    assert read("name;time\na;59,251\n", Rules(display="time")) == [("a", 59.251)]
    assert read("name,points\nJosé,1\n".encode("cp1252"), encoding="cp1252") == [("José", 1)]
    assert read("a,b,1\nc,d,2\n", player="2", score="3") == [("b", 1), ("d", 2)]
    assert read("Title\nwho,x,how\na,b,1\n", player="1", score="3") == [("a", 1)]


def test_no_result_is_not_zero(read):
    cells = ["", "NA", "N/A", "-", "DNF", "dns", "DQ", "DSQ"]
    assert read("name,points\nzero,0\n" + "".join(f"p{n},{cell}\n" for n, cell in enumerate(cells))) == [("zero", 0)]
    assert "skipped 8 (no result): lines 3, 4, 5" in read.notes


def test_times(read):
    rows = read("name,time\na,1:48.192\nb,29:24:24\nc,59.5\nd,1h 2m 3s\n")
    assert [score for _, score in rows] == [108.192, 105864, 59.5, 3723]


@pytest.mark.parametrize(("winner", "rules"), [("1:32.5", Rules()), ("92.5", Rules(order="asc"))])
def test_a_gap_is_not_a_time(read, winner, rules):
    assert read(f"name,time\nb,+0.745\na,{winner}\nc,+1 lap\n", rules) == [("a", 92.5)]
    assert "a gap, not a time" in read.notes


def test_signed_scores_are_no_gaps(read):
    assert read("name,score\na,-2\nb,+3\nc,0\n", Rules(order="asc")) == [("a", -2), ("b", 3), ("c", 0)]


def test_ids_are_exact(read):
    assert [player for player, _ in read("name,points\nAna,1\nana,1\n-mel-,1\nNA,1\nTotal,9\n", all_rows=True)] == [
        "Ana",
        "ana",
        "-mel-",
        "NA",
        "Total",
    ]
    assert "look alike" in read.notes
    assert read('[{"id": 12345678901234567890, "score": 1}]') == [("12345678901234567890", 1)]


def test_where(read):
    content = "name,points,class,ok\na,1,GT,true\nb,oops,LMP,true\nc,3,GTD,TRUE\nd,4,GT,false\n"
    assert read(content, where=[("class", "GT"), ("Class", "GTD"), ("ok", "true")]) == [("a", 1), ("c", 3)]


@pytest.mark.parametrize(
    "times",
    [
        ("2027-01-02T10:00:00Z", "2027-01-02T10:30:00+00:00", "2027-01-02T10:00:00-05:00"),
        ("Sat Jan 02 2027 10:00:00 GMT+0100 (CET)", "Sat Jan 02 2027 09:30:00 GMT+0000", "Jan 3 2027 1:00 UTC"),
        ("12/31/2026 11:00 PM", "1/2/2027 12:05 AM", "1/2/2027 1:00 AM"),
        ("02.01.2027 10:00", "01.02.2027 09:00", "01.02.2027 10:00"),
        ("1/2/2027 9:00", "1/2/2027 10:00", "1/2/2027 11:00"),
        ("9:59", "10:00", "1:00:00"),
        ("999999999", "1000000000", "1000000000500"),
    ],
)
def test_time_order(read, times):
    rows = "".join(f"{name},1,{times[n]}\n" for n, name in ((1, "b"), (2, "c"), (0, "a")))
    assert [player for player, _ in read("name,points,at\n" + rows, time="at")] == ["a", "b", "c"]


def test_equal_times_of_a_newest_first_log_apply_bottom_up(read):
    assert [row[0] for row in read("name,points,at\nd,1,3\nc,1,2\nb,1,2\na,1,1\n", time="at")] == list("abcd")
    assert [row[0] for row in read("name,points,at\na,1,1\nb,1,2\nc,1,2\nd,1,3\n", time="at")] == list("abcd")


def test_unclear_times_are_refused(read):
    content = "name,points,at\na,1,01/02/2027\nb,1,02/01/2027\n"
    with pytest.raises(FileError, match="--dates"):
        read(content, time="at")
    assert [read(content, time="at", dates=order)[0][0] for order in ("dmy", "mdy")] == ["b", "a"]
    for bad, message in (("2027-01-02T10:00Z", "all alike"), ("soon", "not a date"), ("", "not a date")):
        with pytest.raises(FileError, match=f"line 3.*{message}"):
            read(f"name,points,at\na,1,2027-01-02T10:00\nb,1,{bad}\n", time="at")


def test_where_changes_no_reading(read):
    only_a = [("class", "A")]
    assert read("name,class,time\nv,B,1:36.012\np,A,+0.745\nq,A,99\n", where=only_a) == [("q", 99)]
    assert read('name,class,points\na,A,1.250\nb,B,"12,5"\n', where=only_a) == [("a", 1250)]


@pytest.mark.parametrize(
    ("times", "message"),
    [
        (("23:40", "23:50", "00:10", "00:20"), "past midnight"),
        (("1:00 AM", "12:10 AM", "11:50 PM", "11:00 PM"), "past midnight"),
        (("29 Dec 10:00", "30 Dec 10:00", "2 Jan 10:00", "3 Jan 10:00"), "new year"),
        (("26/12/30 10:00", "27/01/02 10:00"), "--dates dmy or --dates ymd"),
    ],
)
def test_times_that_leave_the_order_open_are_refused(read, times, message):
    with pytest.raises(FileError, match=message):
        read("name,points,at\n" + "".join(f"a,1,{time}\n" for time in times), time="at")


def test_the_time_column_is_not_taken_for_the_score(read):
    with pytest.raises(FileError, match="--score"):
        read("user,time,flags\na,1798761700,2\n", time="time")


def test_a_long_json_array_is_read_across_buffers(read):
    assert read(json.dumps([{"name": f"p{n}", "score": n} for n in range(50_000)]))[-1] == ("p49999", 49_999)


def test_input_past_the_limit_is_refused(read, monkeypatch):
    monkeypatch.setattr(source, "MAX_BYTES", 5)
    with pytest.raises(FileError, match="larger than the limit"):
        read("name,points\na,1\n")


@settings(derandomize=True, database=None, max_examples=300)
@given(st.floats(-(2**53), 2**53), st.text("'=+-@ \t\nab", min_size=1))
def test_what_is_written_reads_back(score, text):
    for written in (plain_number(score), show_score(score), show_score(score, "time")):
        assert read_cell(written).with_point == score
    assert from_text_cell(as_text_cell(text)) == text
    assert as_text_cell(text)[0] not in "=+-@ \t\n"


def test_a_letter_for_a_digit_is_not_taken_for_laps(ranktop, tmp_path):
    (path := tmp_path / "quiz.csv").write_text("Team,Total\nOwls,19\nLarks,2l\n")
    assert "'2l'" in ranktop("import", "quiz", path, status=1).stderr
