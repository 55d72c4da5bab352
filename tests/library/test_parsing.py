"""Times, lengths, schedules, notation and events are read as they were meant, or refused."""

import json
from datetime import UTC, datetime, timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from leaderboard import Event, InvalidInputError
from leaderboard.model import events, notation, seasons, times
from ranktop.results.scores import read_cell

quick = settings(derandomize=True, max_examples=100, deadline=None)


def resolved(text, meaning="end", now="2027-01-20 12:00Z", tz="UTC"):
    return times.resolve(text, round(datetime.fromisoformat(now).timestamp() * 1000), tz, meaning)


@pytest.mark.parametrize(
    "text",
    [
        "2027-01-31 17.30",  # Not 0.3 seconds after 17:00.
        "2027-01-31 17:30.5",
        "2027-01-31+01:00",  # Not one in the morning.
        "2027-01-31 17:00-18:00",
        "2027-01-31 17:00+01:75",
        "2001011200000",  # Milliseconds, and not a day in 2001.
        "2027-W03",  # A week, and not its Monday.
        "3M",  # Perhaps months.
    ],
)
def test_text_that_only_resembles_a_time_is_refused(text):
    with pytest.raises(InvalidInputError, match="is not a time such as"):
        resolved(text)


@pytest.mark.parametrize(
    "text",
    ["2027-01-31 9:05", "2027-01-31t09:05:00.000z", "2027-01-31 10:05 +01:00", "20270131T0905", "2027-W04-7 09:05"],
)
def test_ways_to_write_one_time(text):
    assert resolved(text) == datetime(2027, 1, 31, 9, 5, tzinfo=UTC)


def test_a_time_that_the_clocks_skip_comes_after_the_change():
    for text in ("02:30", "tomorrow 02:30", "2027-03-28 02:30"):
        found = resolved(text, now="2027-03-27 20:00Z", tz="Europe/Rome")
        assert times.show(found, "Europe/Rome") == "2027-03-28 03:30:00 CEST"


@quick
@given(st.integers(0, 10**13))
def test_a_length_reads_back(milliseconds):
    text = seasons.format_length(timedelta(milliseconds=milliseconds))
    assert round(seasons.parse_length(text) * 1000) == milliseconds


def test_a_length_is_finite():
    with pytest.raises(InvalidInputError, match="too long"):
        seasons.parse_length("9" * 400 + "s")


@quick
@given(
    st.sampled_from(["1.5s", "7d", "day", "week", "month", "30 2 * * *", "0 * * * *"]),
    st.sampled_from(["Europe/Rome", "America/Havana", "America/Santiago", "Australia/Lord_Howe"]),
    st.datetimes(datetime(2027, 1, 1), datetime(2028, 1, 1), timezones=st.just(UTC)),
)
def test_seasons_leave_no_gap_and_never_overlap(every, tz, when):
    schedule = seasons.schedule(every, tz, 1_700_000_000_123)
    season = schedule.at(when.timestamp())
    assert season.start <= when.timestamp() < season.end
    assert schedule.labelled(season.label) == schedule.at(season.end - 0.0001) == season
    assert schedule.shift(season, 1).start == season.end
    assert schedule.shift(season, -1).end == season.start


@quick
@given(st.floats(-(2**53), 2**53), st.sampled_from(["number", "time"]), st.integers(0, 3))
def test_a_score_that_is_shown_reads_back(score, display, decimals):
    assert float(notation.plain_number(score)) == score
    assert read_cell(notation.show_score(score, display, decimals)).with_point == score


def message(**fields):
    return json.dumps({"v": 1, "type": "score", "board": "b"} | fields)


@pytest.mark.parametrize(
    "fields",
    [
        {"player": 7},
        {"player": "\ud800"},
        {"season": ["1"]},
        {"rank": "1"},
        {"count": 1.5},
        {"score": "nan"},
        {"score": 10**400},
        {"expires": "soon"},
        {"values": [1]},
        {"rounds": {"1": None}},
    ],
    ids=lambda fields: next(iter(fields)),
)
def test_a_message_with_an_unusable_field_is_no_event(fields):
    assert events.parse(message(**fields)) is None


def test_a_subscription_passes_over_what_other_programs_publish(blocking, raw):
    with blocking.board("b").events() as subscription:
        for text in ("[" * 100_000, message(player="\udcff", score="2.5", values={"wins": 1}, later=[])):
            raw.publish("ranktop:events:0:b", text)
        assert subscription.get(10) == Event("score", "b", player="\udcff", score=2.5, values={"wins": 1})
