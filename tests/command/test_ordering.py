"""Dates put the rows in order, and keep them out of the wrong season."""

from datetime import datetime

import pytest

from leaderboard import Rules
from ranktop.results import FileError

FIRST, WEEKLY = Rules(ties="first"), Rules(every="week")
WEDNESDAY = datetime.fromisoformat("2026-11-11T12:00Z").timestamp()


def log(heading, *times):
    """Rows for the players a, b, c and so on, all with the same score."""
    return f"name,points,{heading}\n" + "".join(f"{chr(97 + n)},1,{time}\n" for n, time in enumerate(times))


def order(rows):
    return "".join(player for player, _ in rows)


@pytest.mark.parametrize(
    ("heading", "later", "earlier"),
    [
        ("time", "Sat Apr 06 2024 16:59:48 GMT+0000 (UTC)", "Sat Apr 06 2024 16:59:28 GMT+0000 (UTC)"),
        ("Date", "2026-11-03", "2026-11-02"),
        ("solvedAt", "1798761700000", "1798761600000"),
        ("date", "46340.4375", "46339"),
        ("solved_at", "46333.4451", "46333.4201"),
        ("day", "20261201", "20261130"),
        ("date", "02/02/2027", "01/02/2027"),
        ("date,time", "2026-11-02,10:30", "2026-11-02,9:15"),
        ("birth date,timestamp", "1990-01-01,2026-11-03", "1995-01-01,2026-11-02"),
    ],
)
def test_an_obvious_column_of_dates_is_used_unasked(read, heading, later, earlier):
    assert order(read(log(heading, later, earlier), FIRST)) == "ba"
    assert "rows apply in the order of" in read.notes
    assert order(read(log(heading, later, earlier), FIRST, time="none")) == "ab"


def test_dates_decide_which_score_is_set_last(read):
    files = ["name,score,date\na,2,2026-11-03\n", "name,score,when\na,1,2026-11-02\n"]
    assert read(files, Rules(mode="set")) == [("a", 1), ("a", 2)]
    assert read(files) == [("a", 2), ("a", 1)]


@pytest.mark.parametrize(
    "content", [log("joined_at", "2026-11-03", "2026-11-02"), log("day", 2, 1), log("time", 46340, 46339)]
)
def test_other_columns_order_nothing(read, content):
    assert order(read(content, FIRST)) == "ab"


def test_times_with_no_date_are_only_offered(read):
    assert order(read(log("time", "10:30", "9:15"), FIRST)) == "ab"
    assert "pass --time 'time'" in read.notes
    read(log("pit time", "10:30", "9:15"), FIRST)
    assert "--time" not in read.notes


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (log("date", "2026-11-03", ""), "line 3: '' is not a date"),
        (log("date", "01/02/2027", "02/01/2027"), "--dates dmy"),
        (log("created,updated", "2026-11-02,2026-11-05", "2026-11-03,2026-11-04"), "several columns hold dates"),
        ([log("date", "2026-11-03"), "name,points\nb,1\n"], "results1 has no column of dates"),
    ],
)
def test_unclear_dates_stop_it_only_where_the_order_matters(read, content, cause):
    with pytest.raises(FileError, match=f"{cause}.*--time none"):
        read(content, FIRST)
    assert order(read(content, Rules(mode="set"))) == "ab"
    untied = [text.replace("b,1", "b,2") for text in (content if isinstance(content, list) else [content])]
    assert order(read(untied, FIRST)) == "ab"


def test_counts_have_one_unit_for_the_whole_column(read):
    assert order(read(log("at", 101 * 10**9, 98 * 10**9, 99 * 10**9), time="at")) == "bca"
    with pytest.raises(FileError, match="one unit"):
        read(log("at", 1798761700, 1798761600000), time="at")


@pytest.mark.parametrize(
    ("date", "tz", "at"),
    [
        ("2026-11-02", "UTC", "2026-11-02T00:00Z"),
        ("Nov 8 2026 23:59", "UTC", "2026-11-08T23:59Z"),
        ("20261102", "UTC", "2026-11-02T00:00Z"),
        ("46334.5", "UTC", "2026-11-08T12:00Z"),
        (1793620800000, "Asia/Tokyo", "2026-11-02T12:00Z"),
        ("2026-11-09T00:30+01:00", "America/New_York", "2026-11-08T23:30Z"),
        ("2026-11-08T23:30", "Asia/Tokyo", "2026-11-08T14:30Z"),
        ("2026-10-31 12:00", "America/New_York", "2026-10-31T16:00Z"),
        ("2026-11-01 12:00", "America/New_York", "2026-11-01T17:00Z"),
        ("2026-11-11T12:00:50Z", "UTC", "2026-11-11T12:00:50Z"),
    ],
)
def test_a_full_date_backdates_its_row(read, date, tz, at):
    read(log("date", date), Rules(every="week", tz=tz), time="date", now=WEDNESDAY)
    assert (read.results.are_backdated, *read.results.timestamps) == (True, datetime.fromisoformat(at).timestamp())
    read(log("date", date), Rules(every="week", tz=tz), time="date", now=WEDNESDAY, replay=60)
    assert not read.results.are_backdated


@pytest.mark.parametrize("date", ["10:30", "2 Nov 10:30", 3600])
def test_a_time_with_no_full_date_only_orders_the_rows(read, date):
    assert read(log("date", date), WEEKLY, time="date", now=WEDNESDAY) == [("a", 1)]
    assert not read.results.are_backdated


def test_a_row_in_the_future_is_refused_where_its_time_would_count(read):
    content = log("date", "2026-11-10", "2026-11-11 12:02")
    with pytest.raises(FileError, match="line 3 is dated 2026-11-11 12:02:00 UTC, which is in the future"):
        read(content, WEEKLY, time="date", now=WEDNESDAY)
    assert order(read(content, Rules(mode="set"), time="date", now=WEDNESDAY)) == "ab"


def test_the_season_is_not_guessed_from_an_unclear_date(read):
    with pytest.raises(FileError, match="--dates"):
        read(log("date", "10/11/2026"), WEEKLY, time="date", now=WEDNESDAY)
    assert read(log("date", "10/11/2026"), WEEKLY, time="date", dates="dmy", now=WEDNESDAY) == [("a", 1)]


def test_dates_that_are_used_unasked_only_order_the_rows(read):
    rules = Rules(every="week", ties="first")
    assert order(read(log("date", "2026-11-03", "2026-11-02"), rules, now=WEDNESDAY)) == "ba"


@pytest.mark.parametrize(
    ("content", "cure"),
    [
        ("Date,Name,Steps\n2026-11-01,a,5\n", "--time 'Date'"),
        ("Timestamp,Name,Which day?,Steps\n2026-11-02 09:00,a,2026-11-01,5\n", "--time 'Timestamp' or 'Which day?'"),
        ("Name,2026-11-01,2026-11-10,Total\na,2,3,5\n", "give each player and day a row"),
    ],
)
def test_dates_that_are_not_used_stop_a_rolling_window_and_get_a_note_on_seasons(read, content, cure):
    rolling = Rules(every="day", span=7)
    with pytest.raises(FileError) as refusal:
        read(content, rolling, now=WEDNESDAY)
    assert cure in refusal.value.message
    assert read(content, rolling, now=WEDNESDAY, time="none") == read(content, WEEKLY, now=WEDNESDAY) == [("a", 5)]
    assert cure in read.notes
