"""Each way of writing a number, a date or a result gives its value or an error, and never another value."""

import csv
import io
import json
from contextlib import suppress
from datetime import UTC, datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from leaderboard import MatchRow, Rules
from ranktop.results import FileError
from ranktop.results.match_results import read_goals, read_outcome
from ranktop.results.scores import read_cell
from tests.support.workbooks import workbook

seeded = settings(derandomize=True, database=None, max_examples=100, deadline=None)
NOW = datetime(2027, 1, 1, tzinfo=UTC).timestamp()


def log(*times):
    return "name\tpoints\tat\n" + "".join(f"{chr(97 + n)}\t1\t{time}\n" for n, time in enumerate(times))


def test_a_name_like_an_exponent_is_text(read):
    assert read("E5,3\ne42,1e3\n") == [("E5", 3), ("e42", 1000)]
    with pytest.raises(FileError, match="'E5' is not a number"):
        read("name,points\na,E5\n")


@pytest.mark.parametrize("cell", ["1.23.456", "1'23'456", "1 23 456", "1,234,56,789"])
def test_a_lap_time_is_not_a_number_with_thousands(read, cell):
    assert read("name;points\na;12,34,567\n") == [("a", 1_234_567)]
    with pytest.raises(FileError, match="is not a number"):
        read(f"name;time\na;{cell}\n")


def test_times_have_no_thousands_whichever_mark_comes_first(read):
    assert read("name;time\na;59,251\nb;58.123\n", Rules(display="time")) == [("a", 59.251), ("b", 58.123)]


def test_a_json_number_has_a_decimal_point_whatever_the_strings_have(read):
    assert read('[["a", 1.234], ["b", "2,5"], [1.50, 3]]') == [("a", 1.234), ("b", 2.5), ("1.50", 3)]
    assert read('[["a", 1.234]]', decimal=",") == [("a", 1.234)]


GYMNASTICS = "Name;Round 1;Round 2;Total\nana;14,233;13,900;28,133\nbo;14,1;13,5;27,6\n"


def test_a_total_with_a_decimal_comma_is_the_sum_of_its_rounds(read):
    assert read(GYMNASTICS, new={}, score="Round *") == [("ana", pytest.approx(28.133)), ("bo", 27.6)]
    assert "not the sum" not in read.notes
    read(GYMNASTICS + "cy;14,233;13,5;27,733\n", new={}, prefers_rounds=True)
    assert read.results.round_names == ["Round 1", "Round 2"]


def test_a_total_with_a_decimal_comma_does_not_win_by_lacking_a_run(read):
    content = "Name;Run 1;Run 2;Total\nana;48,233;47,900;96,133\nbo;48,125;DNF;48,125\n"
    assert read(content, new={"order": "asc"}, decimal=",") == [("ana", 96.133)]


@pytest.mark.parametrize(
    ("cell", "time"),
    [
        ("8. 11. 2026 1:06:42", "2026-11-08 01:06:42"),
        ("08. 06. 2026. 03:52", "2026-06-08 03:52"),
        ("10 8 2026", "2026-08-10"),
        ("3/03/26, 12:46\u202fp.\u202fm.", "2026-03-03 12:46"),
        ("24/1/2026 11.16PM", "2026-01-24 23:16"),
        ("8.11.2026 11.22.05", "2026-11-08 11:22:05"),
        ("20260301141014", "2026-03-01 14:10:14"),
        ("202604301031", "2026-04-30 10:31"),
    ],
)
def test_a_written_date(read, cell, time):
    read(log(cell), Rules(ties="first"), time="at", dates="dmy", now=NOW)
    assert list(read.results.timestamps) == [datetime.fromisoformat(time).replace(tzinfo=UTC).timestamp()]


@pytest.mark.parametrize("times", [("2/3", "3/2"), ("02-03 10:00", "03-02 10:00")])
def test_a_date_with_no_year_has_its_day_and_month_in_either_order(read, times):
    assert [read(log(*times), time="at", dates=order)[0][0] for order in ("dmy", "mdy")] == ["b", "a"]
    with pytest.raises(FileError, match="--dates dmy or --dates mdy"):
        read(log(*times), time="at")


def test_a_date_with_dots_has_its_day_first(read):
    assert read(log("2.3.", "3. 2."), time="at")[0][0] == "b"


@pytest.mark.parametrize("times", [("30 Dec 2026", "2 Jan"), ("2026-12-30 10:00", "11:00 AM")])
def test_dates_that_lack_a_part_do_not_mix_with_full_ones(read, times):
    with pytest.raises(FileError, match=r"line 3.*write them all alike"):
        read(log(*times), time="at")


@pytest.mark.parametrize(("tz", "is_noted"), [("UTC", True), ("America/New_York", False)])
def test_a_zone_that_is_only_named_gets_a_note_unless_it_is_the_boards(read, tz, is_noted):
    read(log("2026-12-06 22:00 EST"), Rules(every="week", tz=tz), time="at", now=NOW)
    assert ("EST is not the board's zone" in read.notes) == is_noted


@pytest.mark.parametrize("tz", ["UTC", "Asia/Tokyo", "America/New_York"])
@pytest.mark.parametrize(("cell", "cause"), [("9999-12-31 23:59", "in the future"), ("0001-01-01", "before 1970")])
def test_a_databases_date_for_never_is_refused(read, tz, cell, cause):
    with pytest.raises(FileError, match=f"line 2.*{cause}"):
        read(log(cell), Rules(every="week", tz=tz), time="at", now=NOW)


@pytest.mark.parametrize("cell", ["Sun Mar 08 2026 00:30:00 GMT+0200 (EET)", "Mar 8 2026 12:30 AM +02:00"])
def test_where_ignores_a_cells_zone_unless_the_condition_has_one(read, cell):
    assert read(log(cell), where=[("at", ">=", "2026-03-08")]) == [("a", 1)]
    assert read(log(cell), where=[("at", "<", "2026-03-07 23:00 UTC")]) == [("a", 1)]


@pytest.mark.parametrize("cell", ["1-1" + "()" * 45 + "x", "7-6 3-6 2", "1,250-980", "[1,5,2]"])
def test_what_only_starts_like_a_result_is_refused(cell):
    with pytest.raises(ValueError, match="not a result"):
        read_outcome(cell)


@pytest.mark.parametrize("results", [("2:1", "15:00"), ("2-1", "19:45"), ("19:45", "2-1")])
def test_a_kick_off_time_is_not_a_result(read, results):
    content = "home,result,away\na,{},b\nb,{},a\n".format(*results)
    time = max(results, key=len)
    with pytest.raises(FileError, match=f"looks like a time of day.*--no-result {time}"):
        read(content, new={})
    assert len(read(content, new={}, no_result=[time])) == 1


def test_goals_are_read_as_scores_are(read):
    content = "Home;Home score;Away score;Away\na;1,250;９８０;b\nTotal;1,250;980;\n"
    with pytest.raises(FileError, match=r"'1,250' could have a decimal mark.*--decimal"):
        read(content, new={})
    read(content, new={}, decimal=".")
    assert list(read.results.batch()) == [MatchRow("a", 1250, "b", 980)]


def test_a_number_that_no_duration_can_hold_is_refused(read):
    with pytest.raises(FileError, match="formatted as a date or a time"):
        read(workbook([["Name", "Time"], ["ana", (24 * 10**10, 0, 0)]]))
    with pytest.raises(FileError, match="formatted as a date or a time"):
        read(workbook([["Name", "Time"], ["ana", (-1e300, 0, 0)]]))


def test_a_league_table_keeps_its_values_beside_a_column_of_remarks(read):
    content = "rank,player,score,played,won,drawn,lost,for,against,difference,Remarks\n1,a,0,1,0,0,1,1,2,{},checked\n"
    read(content.format(-1), new={})
    assert (read.plan.rules.matches, read.results.submissions[0][0].values["difference"]) == ((3, 1, 0), -1)
    with pytest.raises(FileError, match=r"'difference', cell J2.*could be negative"):
        read(content.format("(1)"), new={})


@pytest.mark.parametrize("other", ["Porto.", "Porto\u200b", "Porto\0"])
def test_a_full_stop_or_an_invisible_character_gets_a_note(read, other):
    read(json.dumps([["Porto", 1], [other, 2]]))
    assert "look alike" in read.notes


@seeded
@given(st.lists(st.sampled_from([*"0159.,:'+-eE ()[]$½hms", "00", "e1", "pts"]), max_size=6).map("".join))
def test_any_cell_is_read_or_refused_in_words(cell):
    for parse in (read_cell, read_outcome, read_goals):
        message = "is read"
        try:
            parse(cell)
        except ValueError as error:
            message = str(error)
        assert message.startswith(("is ", "has ", "could "))


@seeded
@given(st.integers(-(10**13), 10**13), st.integers(0, 4), st.sampled_from([",.", ".,", " ,", "'.", "\u202f,"]))
def test_a_number_reads_back_under_its_own_decimal_mark(digits, decimals, marks):
    number = digits / 10**decimals
    reading = read_cell(f"{number:,.{decimals}f}".translate(str.maketrans(",.", marks)))
    assert (reading.with_point if marks[1] == "." else reading.with_comma) == number


DATE_FORMATS = {
    "dmy": ["%d/%m/%Y %H:%M", "%d. %m. %Y %H.%M", "%H:%M %d-%m-%y", "%d %b %Y %I.%M%p"],
    "mdy": ["%m/%d/%y %I:%M %p", "%A, %B %d, %Y at %I:%M %p", "%m %d %Y %H:%M"],
    "ymd": ["%Y/%m/%d %H:%M", "%y-%m-%d %H:%M", "%Y%m%d%H%M"],
}


def test_a_date_reads_back_and_is_never_guessed_wrongly(read):
    @seeded
    @given(st.datetimes(datetime(2020, 1, 1), datetime(2026, 12, 31)), st.sampled_from(list(DATE_FORMATS)), st.data())
    def check(time, order, data):
        content = log(time.strftime(data.draw(st.sampled_from(DATE_FORMATS[order]))))
        expected = [time.replace(second=0, microsecond=0, tzinfo=UTC).timestamp()]
        read(content, Rules(ties="first"), time="at", dates=order, now=NOW)
        assert list(read.results.timestamps) == expected
        with suppress(FileError):
            read(content, Rules(ties="first"), time="at", now=NOW)
            assert list(read.results.timestamps) == expected

    check()


def test_a_table_reads_back_in_each_text_format(read):
    names = st.text('abE5 ,;|\t"é中.:-=[{', min_size=1, max_size=6).map(str.strip).filter(bool)
    scores = st.integers(-(10**9), 10**9).map(lambda cents: cents / 100)

    @seeded
    @given(st.lists(st.tuples(names, scores), min_size=1, max_size=4), st.sampled_from([*",;|\t", "json", "jsonl"]))
    def check(rows, form):
        text, records = io.StringIO(), [{"name": name, "points": score} for name, score in rows]
        if form.startswith("json"):
            text.write(json.dumps(records) if form == "json" else "\n".join(map(json.dumps, records)))
        else:
            csv.writer(text, delimiter=form).writerows([("name", "points"), *rows])
        assert read(text.getvalue()) == rows

    check()
