from datetime import UTC, date, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest

from leaderboard import ConflictError, InvalidInputError, Row
from leaderboard.model import times

ROME = ZoneInfo("Europe/Rome")
NOW = datetime(2026, 10, 25, 18, 30, tzinfo=ROME)
"""The clocks went back that morning."""


@pytest.mark.parametrize(
    ("when", "meaning", "expected"),
    [
        ("17:00", "score", "2026-10-25 17:00"),
        ("19:00", "score", "2026-10-24 19:00"),
        ("17:00", "end", "2026-10-26 17:00"),
        ("17:00", "start", "2026-10-25 17:00"),
        ("02:00:30", "start", "2026-10-26 02:00:30"),
        ("Yesterday 9:05", "score", "2026-10-24 09:05"),
        ("yesterday", "score", "2026-10-24 23:59:59"),
        ("yesterday", "standings", "2026-10-24 23:59:59.999999"),
        ("today", "score", "2026-10-25 18:30:00.001"),
        ("tomorrow", "end", "2026-10-27 00:00"),
        (date(2026, 10, 26), "start", "2026-10-26 00:00"),
        ("2h", "score", "2026-10-25 16:30"),
        ("2h", "end", "2026-10-25 20:30"),
        ("1d ago", "start", "2026-10-24 19:30"),
        (timedelta(minutes=-90), "score", "2026-10-25 17:00"),
        ("2026-07-01T10:00Z", "score", "2026-07-01 12:00"),
        (datetime(2026, 7, 1, 10), "score", "2026-07-01 10:00"),
        ("1782900000", "score", "2026-07-01 12:00"),
        (1782900000.5, "score", "2026-07-01 12:00:00.5"),
    ],
)
def test_times_as_people_give_them(when, meaning, expected):
    found = times.resolve(when, round(NOW.timestamp() * 1000), "Europe/Rome", meaning)
    assert found == datetime.fromisoformat(expected).replace(tzinfo=ROME)


@pytest.mark.parametrize(
    "when", ["", "soon", "25:00", "2026-13-01", True, [], 0, 1.8e12, float("nan"), "9" * 400 + "d"]
)
def test_an_unusable_time(board, when):
    with pytest.raises(InvalidInputError, match="time"):
        board.submit("ana", 1, at=when)
    with pytest.raises(InvalidInputError, match="row 2"):
        board.submit_many([("bo", 1), Row("ana", 1, at=when)])
    assert board.size() == 0


def test_without_history_it_decides_the_season_and_first_ties(clock, board, raw):
    clock.set_time(NOW)
    board.create(every="day", tz=ROME, ties="first")
    assert board.submit("ana", 9, at="yesterday").season == board.seasons()[1].label
    board.submit("now", 10)
    board.submit("partly", 5)
    board.submit_many([("z", 10), ("partly", 5), ("a", 10), ("m", 10)], at="1h ago")
    board.submit("first", 10, at="2h ago", profile={"username": "Fi"})
    assert [player for player, _ in board.get_top()] == ["first", "z", "a", "m", "now", "partly"]
    assert (board.season(-1).get_top(), board.profile("first")) == ([("ana", 9)], {"username": "Fi"})
    assert '"format":1' in raw.get("ranktop:{scores}:rules")


@pytest.mark.parametrize(("history", "expected"), [(None, 70), ("all", 80)])
def test_set_goes_by_time_only_with_history(board, history, expected):
    board.create(mode="set", history=history)
    board.submit("ana", 80)
    assert board.submit("ana", 70, at="yesterday").score == expected


def test_a_time_slightly_ahead_is_now(board):
    board.create(every="2s", history="all")
    result = board.submit("ana", 1, at=timedelta(seconds=50))
    (entry,) = board.season(result.season).history()
    assert entry.at == entry.received


@pytest.mark.parametrize(
    ("rules", "at", "said"),
    [
        ({}, timedelta(minutes=2), "future"),
        ({"every": "day"}, timedelta(days=2), "future"),
        ({"every": "day", "keep": 1}, "3d ago", "no longer keeps"),
        ({"every": "1h"}, "yesterday", "before the first season"),
    ],
)
def test_a_refused_time_changes_nothing(board, rules, at, said):
    board.create(**rules)
    board.submit("bo", 1)
    at = datetime.now(UTC) + at if isinstance(at, timedelta) else at
    for write in (board.submit_many, board.replace):
        with pytest.raises(InvalidInputError, match=said):
            write([("cy", 1), Row("ana", 1, at=at)])
    with pytest.raises(InvalidInputError, match=said):
        board.submit("ana", 1, at=at)
    assert board.get_top() == [("bo", 1)]


def test_a_seasons_handle_takes_only_its_own_times(clock, board):
    clock.set_time(NOW)
    board.create(every="day", tz=ROME)
    assert board.season(-1).submit("ana", 1, at="yesterday").score == 1
    with pytest.raises(InvalidInputError, match="and not in"):
        board.season(-2).submit("ana", 1, at="yesterday")


def test_an_id_counts_once_in_a_late_score(board):
    board.create(history="all")
    board.submit("ana", 1)
    first, again = (board.submit("ana", 10, at="yesterday", id="m1") for _ in range(2))
    assert (again.duplicate, again.submission, board.get_score("ana")) == (True, first.submission, 11)


def test_a_replacement_takes_each_season_that_has_rows(clock, board):
    clock.set_time(NOW)
    board.create(every="day", tz=ROME, history="all")
    board.submit_many(Row("old", 1, at=-timedelta(days=back)) for back in range(3))
    with pytest.raises(ConflictError, match="holds scores"):
        board.replace([Row("new", 1, at="5d ago"), Row("new", 1, at="1d ago")], only_if_empty=True)
    board.replace([Row("new", 2, at="2d ago"), Row("new", 1, at="1d ago")])
    leaders = [(each.leader.player, each.leader.score, each.size) for each in board.season_snapshots()]
    assert leaders == [("old", 1, 1), ("new", 1, 1), ("new", 2, 1)]


def test_a_time_in_the_hour_that_comes_twice():
    now = datetime(2026, 10, 25, 1, 10, tzinfo=UTC)
    found = [times.resolve("02:30", round(now.timestamp() * 1000), "Europe/Rome", each) for each in ("score", "end")]
    assert found == [now - timedelta(minutes=40), now + timedelta(minutes=20)]


def test_a_days_scores_stay_before_the_next_days(board):
    board.create(ties="first")
    board.submit("next", 1, at="2026-05-02 00:00")
    board.submit_many([(f"p{n}", 1) for n in range(5)], at="2026-05-01")
    assert board.get_rank("next") == 5


def test_a_batch_does_not_trim_itself_into_a_refusal(blocking, raw):
    board = blocking.board("scores", rules={"history": 100})
    board.submit("ana", 1)
    board.submit_many([("ana", 1)] * 2500, at="yesterday")
    assert (board.get_score("ana"), raw.xlen("ranktop:{scores}:log")) == (2501, 100)
