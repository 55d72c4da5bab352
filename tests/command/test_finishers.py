"""Where the lowest wins, nobody wins by not finishing."""

import json

import pytest

from leaderboard import Rules
from ranktop.results import FileError

LOWEST_TOTAL = Rules(order="asc")
HEATS = "name,heat,time\nana,1,3.1\nana,2,3.2\nbo,1,3.4\n"


@pytest.mark.parametrize(
    "row",
    [
        "DSQ,cy,29:58.1,DSQ",
        "2,cy,29:58.1,Did Not Finish",
        "2,cy,29:58.1,DQ (false start)",
        "2,cy,29:58.1,dq TR17.3",
        ",cy,29:58.1,",
        "-,cy,29:58.1,",
        "2,cy,0:00,",
        "2,cy,-1,",
    ],
)
def test_a_place_a_status_or_a_time_of_0_means_no_result(read, row):
    content = f"pos,driver,time,status\n1,ana,30:10.2,Finished\n{row}\n"
    assert read(content, new={}) == [("ana", 1810.2)]
    assert "--all-rows counts them): line 3" in read.notes
    assert len(read(content, new={"order": "asc"}, all_rows=True)) == 2


@pytest.mark.parametrize("place", ["DSQ", "R", "dnf"])
def test_a_mark_in_the_places_counts_wherever_the_row_would_rank(read, place):
    assert read(f"pos,name,time\n1,ana,30:10\n{place},cy,31:00\n", new={}) == [("ana", 1810)]


def test_a_status_that_only_the_last_record_has(read):
    records = [{"name": f"p{n}", "time": 60 + n} for n in range(300)] + [{"name": "cy", "time": 1, "Remark": "DSQ"}]
    assert list(dict(read(json.dumps(records), LOWEST_TOTAL))) == [f"p{n}" for n in range(300)]


@pytest.mark.parametrize(
    "content",
    [
        "name,time,status\ncy,9.5,\n",
        "name,time,notes\ncy,9.5,NR\n",
        "name,time,notes\ncy,9.5,DNF last year\n",
        "name,time,state\ncy,9.5,NC\n",
        "name,time,position\nbo,9.9,F\ncy,9.5,D\n",
        "name,score\ncy,0\n",
        "name,penalty time\ncy,0:00\n",
    ],
)
def test_other_marks_and_other_zeros_are_results(read, content):
    assert "cy" in dict(read(content, LOWEST_TOTAL, score="2"))


def test_a_place_may_be_empty_for_a_tie_or_below_the_podium(read):
    assert len(read("pos,name,time\n1,a,10\n,b,10\n3,c,11\n,d,12\n", LOWEST_TOTAL)) == 4
    assert len(read("pos,name,time\n1,a,10\n,b,8\n,c,9\n", LOWEST_TOTAL)) == 3


def test_rows_that_fill_the_first_places_count_whatever_their_cells_say(read):
    assert len(read("pos,name,time\n,a,9\n2,b,10\n3,c,11\n", LOWEST_TOTAL)) == 3
    assert len(read("pos,name,time\nwinner,a,8\nrunner-up,z,9\n3,b,10\n4,c,11\n", LOWEST_TOTAL)) == 4


def test_an_export_keeps_its_times_of_0_or_less(read):
    rules = Rules(order="asc", display="time")
    assert read("rank,player,score\n1,cy,-5\n2,bo,60\n", rules) == [("cy", -5), ("bo", 60)]
    assert read("rank,player,score\n1,bo,60\n2,cy,0\n", rules) == [("bo", 60)]


def test_where_the_highest_wins_such_rows_count(read):
    assert read("pos,driver,points\n1,ana,25\nDSQ,cy,1\nNC,bo,0\n", new={}) == [("ana", 25), ("cy", 1), ("bo", 0)]
    assert "line 3: marked as not finished, and counted" in read.notes


@pytest.mark.parametrize(
    "content",
    [
        HEATS + "bo,2,DNF\n",
        HEATS + "bo,2,\n",
        HEATS + "bo,2,0\n",
        HEATS + "bo,2,+1 lap\n",
        HEATS,
        "name,time,status\nana,3.1,\nana,3.2,\nbo,3.4,\nbo,1.0,DSQ\n",
        "name,round,score\nana,1,3.1\nana,2,3.2\nbo,1,3.4\n",
        "name,score\nana,3.1\nana,3.2\nbo,3.4\nbo,WD\n",
        ["name,score\nana,3.1\nbo,3.4\n", "name,score\nana,3.2\n"],
    ],
)
def test_a_total_that_lacks_a_result_is_left_out(read, content):
    assert read(content, LOWEST_TOTAL) == [("ana", 3.1), ("ana", 3.2)]
    assert "fewer than 2 results, since the lowest total wins: 'bo'" in read.notes
    assert "bo" in dict(read(content, LOWEST_TOTAL, all_rows=True))


@pytest.mark.parametrize(
    ("content", "rules"),
    [
        (HEATS + "bo,2,DNF\nbo,2,3.0\n", LOWEST_TOTAL),
        (HEATS + "bo,2,3.0\nana,3,\nbo,3,\n", LOWEST_TOTAL),
        ("name,score\nana,1\nana,2\nbo,5\n", LOWEST_TOTAL),
        (HEATS + "bo,2,DNF\n", Rules(order="asc", mode="best")),
        (HEATS + "bo,2,DNF\n", Rules()),
    ],
)
def test_a_total_that_gains_nothing_stays(read, content, rules):
    assert "bo" in dict(read(content, rules))


def test_one_row_too_many_does_not_put_the_others_out(read):
    with pytest.raises(FileError, match=r"fewer results than the 2 of 'ana'.*--all-rows"):
        read(HEATS + "cy,1,3.0\n", LOWEST_TOTAL)
    assert list(dict(read(HEATS + "cy,1,3.0\nbo,2,DNF\ncy,2,DNF\n", LOWEST_TOTAL))) == ["ana"]


@pytest.mark.parametrize(
    ("rows", "players"),
    [
        ("ana,20:00,20:30,40:30\ncy,22:00,DNF,22:00", ["ana"]),
        ("cy,,22:00,22:00\nana,20:00,20:30,40:30", ["ana"]),
        ("ana,70,72,142\ncy,68,WD,68", ["ana"]),
        ("ana,1,2,3\ncy,2,DNF,11", ["ana", "cy"]),  # The total has a penalty for the round.
        ("ana,1,2,1\ncy,2,DNF,2", ["ana", "cy"]),  # Each player's worst round is dropped.
        ("ana,1,2,3\ncy,2,,2", ["ana", "cy"]),  # No penalty points in that round.
    ],
)
def test_a_total_of_rounds_that_are_columns(read, rows, players):
    assert list(dict(read(f"Name,Heat 1,Heat 2,Total\n{rows}\n", new={"order": "asc"}))) == players
