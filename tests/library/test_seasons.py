import gc
import multiprocessing
import operator
from collections import Counter
from datetime import datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from leaderboard import ConflictError, Game, InvalidInputError
from leaderboard.model.seasons import schedule
from tests.support.servers import until


def moment(text):
    return datetime.fromisoformat(text).timestamp()


@pytest.mark.parametrize(
    ("every", "tz", "now", "label", "start", "end"),
    [
        ("day", "America/New_York", "2026-03-08T12:00Z", "2026-03-08", "2026-03-08T05:00Z", "2026-03-09T04:00Z"),
        ("day", "America/New_York", "2026-11-01T12:00Z", "2026-11-01", "2026-11-01T04:00Z", "2026-11-02T05:00Z"),
        ("day", "America/Santiago", "2026-09-06T12:00Z", "2026-09-06", "2026-09-06T04:00Z", "2026-09-07T03:00Z"),
        ("week", "UTC", "2027-01-01T00:00Z", "2026-W53", "2026-12-28T00:00Z", "2027-01-04T00:00Z"),
        ("month", "Asia/Tokyo", "2028-01-31T15:00Z", "2028-02", "2028-01-31T15:00Z", "2028-02-29T15:00Z"),
        (
            "0 9 * * MON",
            "Europe/Rome",
            "2026-03-29T12:00Z",
            "2026-03-23T0800Z",
            "2026-03-23T08:00Z",
            "2026-03-30T07:00Z",
        ),
        ("90s", "UTC", "1970-01-01T00:03Z", "3", "1970-01-01T00:03Z", "1970-01-01T00:04:30Z"),
    ],
)
def test_boundaries(every, tz, now, label, start, end):
    season = schedule(every, tz, 0).at(moment(now))
    assert (season.label, season.start, season.end) == (label, moment(start), moment(end))


@settings(max_examples=600, derandomize=True, deadline=None, database=None)
@given(
    every=st.sampled_from(["day", "week", "month", "1.5s", "*/20 * * * *", "30 1 * * *", "30 2 * * *", "0 * * * *"]),
    change=st.sampled_from(
        [
            ("America/New_York", "2026-03-08T07:00Z"),
            ("America/New_York", "2026-11-01T06:00Z"),
            ("America/Havana", "2026-11-01T05:00Z"),
            ("Australia/Lord_Howe", "2026-04-04T15:00Z"),
        ]
    ),
    offset=st.integers(-8_000_000, 8_000_000),
)
def test_seasons_tile_time_around_a_change_of_the_clocks(every, change, offset):
    plan, now = schedule(every, change[0], 123), moment(change[1]) + offset / 1000
    season = plan.at(now)
    assert season.start <= now < season.end
    assert plan.at(season.start) == plan.at(season.end - 0.001) == plan.labelled(season.label) == season
    assert plan.shift(season, 1).start == season.end
    assert plan.shift(season, -1).end == season.start


def test_a_season_turns_on_the_real_clock(blocking):
    game = blocking.game("arena", rules={"leagues": ["low", "high"], "every": "1s", "promote": 1})
    label = game.submit("a", 5).season
    until(lambda: game.seasons()[0].label != label)
    result = game.submit("a", 2)
    assert (result.league, result.score) == ("high", 2)
    assert game.season(label).get_top() == [("a", 5)]


def test_past_seasons_have_all_the_reads_and_take_no_scores(clock, server, board, raw):
    board.create(every="1h", ties="first")
    label = board.submit("a", 5, id="once").season
    clock.advance(hours=1)
    assert board.size() == 0
    assert board.submit("a", 5, id="once").duplicate
    for past in (board.season(label), board.season(int(label)), server.board(f"{{scores}}:{label}")):
        assert past.page() == past.around("a") == [past.entry("a")]
        assert past.get_ttl() == -1
        with pytest.raises(ConflictError, match="current season"):
            past.submit("a", 1)
    assert board.seasons()[-1].label == label
    assert raw.zscore(f"{{scores}}:{label}", "a") == 5
    assert server.names() == ["scores"]


def test_seasons_that_do_not_exist(server, board):
    with pytest.raises(InvalidInputError, match="no seasons"):
        board.season(-1).page()
    board.create(every="1h")
    for which in (-1, "2027-W03", "01"):
        with pytest.raises(InvalidInputError, match="current one is 1"):
            board.season(which).page()


def test_a_one_off_expiry_deletes_the_seasons_scores(clock, board):
    clock.set_time("2030-06-05 12:00")
    board.create(every="week", keep=2)
    board.submit("a", 1)
    board.set_expiry(60)
    clock.advance(seconds=61)
    assert board.size() == 0
    board.submit("a", 1)
    assert board.get_ttl() > 13 * 86400


def test_a_ban_reaches_past_seasons(clock, board):
    board.create(every="1h")
    past = board.season(board.submit("cheat", 999).season)
    clock.advance(hours=1)
    board.ban("cheat")
    assert past.size() == 0
    board.unban("cheat")
    assert past.get_top() == [("cheat", 999)]


def play(url, number, writes, ledgers):
    ledger = Counter()
    with Game("arena", url=url) as game:
        for n in range(10**7):
            result = game.submit(f"p{(n * 7 + number) % 30}", n % 9 + 1)
            ledger[result.season, result.league, result.player] += n % 9 + 1
            writes[number] += 1
            if int(result.season) > 11:
                break
    ledgers.put(ledger)


def test_racing_writers_lose_no_point_across_ten_turns(clock, blocking, url):
    game, context = blocking.game("arena"), multiprocessing.get_context("spawn")
    game.create(leagues=["low", "mid", "top"], every="1h", promote=2, ties="first")
    writes, ledgers = context.RawArray("i", 3), context.Queue()
    for number in range(3):
        context.Process(target=play, args=(url, number, writes, ledgers), daemon=True).start()
    for _ in range(11):
        # Every writer is in full flow at each turn.
        goals = [count + 100 for count in writes]
        until(lambda goals=goals: all(map(operator.ge, writes, goals)))
        clock.advance(hours=1)
    sent = sum((ledgers.get(timeout=60) for _ in range(3)), Counter())

    stored, expected = Counter(), {}
    for season in reversed(game.seasons()):
        past, moves = game.season(season.label), {}
        assert sum(entry.score for entry in past.hall.standings()) == sum(
            v for k, v in sent.items() if k[0] == season.label
        )
        for number, league in enumerate(game.rules().leagues):
            entries = past.league(league).standings()
            for entry in entries:
                stored[season.label, league, entry.player] = entry.score
                assert expected.get(entry.player, 0) == number
            up, down = min(2, (len(entries) + 1) // 2) * (number < 2), min(2, len(entries) // 2) * (number > 0)
            moves |= {entry.player: number + 1 for entry in entries[:up]}
            moves |= {entry.player: number - 1 for entry in entries[len(entries) - down :]}
        expected |= moves
    assert stored == sent
    assert len({season for season, _, _ in stored}) == 12
    assert {league for _, league, _ in stored} == {"low", "mid", "top"}


def test_iteration_stays_in_its_season(clock, blocking):
    board = blocking.board("scores")
    board.create(every="1h")
    board.submit_many((n, n) for n in range(2500))
    entries = board.entries()
    first = next(entries)
    clock.advance(hours=1)
    assert len([first, *entries]) == 2500


def test_no_season_escapes_deletion(board, raw):
    board.create(every="1h", keep=1)
    board.set_expiry(10**6)
    assert board.create(keep=1, tz="Asia/Tokyo").tz == "Asia/Tokyo"
    board.submit("a", 1)
    assert board.get_ttl() <= 7200
    raw.zadd("{scores}:7", {"foreign": 1})
    raw.zadd("{scores}:unrelated", {"foreign": 1})
    board.delete()
    assert sorted(raw.keys()) == ["ranktop:{scores}:deleted", "{scores}:unrelated"]


def test_a_client_keeps_nothing_for_each_season_that_has_passed(clock, blocking):
    game = blocking.game("arena", rules={"leagues": ["low", "high"], "every": "2s", "keep": 2})

    def play(turns):
        for _ in range(turns):
            season = game.submit("ana", 1).season
            clock.advance(seconds=2)
            game.league("low").season(season).snapshot()
        gc.collect()
        return len(gc.get_objects())

    before = play(300)
    assert play(300) - before < 300
