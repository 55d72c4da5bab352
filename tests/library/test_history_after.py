"""`history(after=...)` gives each submission once, in the order received, or says that some are lost."""

import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from leaderboard import HistoryGapError, InvalidInputError, Row, Server

DAILY = {"every": "day", "history": "all"}
GAME = {**DAILY, "leagues": ["low", "high"]}


@pytest.fixture
def make(clock, blocking):
    clock.set_time("2027-03-02 12:00")
    return lambda **rules: blocking.board("b", rules={"history": "all"} | rules)


def amounts(board, cursor, count=3, **options):
    found = []
    while page := board.history(count=count, after=cursor, **options):
        assert len(page) <= count
        found, cursor = found + page, page[-1]
    return [each.amount for each in found]


def gap(board, cursor, cause):
    with pytest.raises(HistoryGapError, match=f"{cause}.*--after @") as caught:
        amounts(board, cursor)
    return caught.value.resume


def test_every_kind_of_cursor(board):
    board.create(history="all")
    empty = board.history_cursor()
    assert board.history(after="start") == board.history(after=empty) == []
    first = board.submit("ana", 1)
    now = board.history_cursor()
    board.submit("bo", 2, at="2h ago"), board.submit_many([("ana", 3), ("cy", 4)])
    assert amounts(board, "start") == amounts(board, empty) == [1, 2, 3, 4]
    for cursor in (first, first.submission, board.history()[-1], now):
        assert board.history(after=cursor) == board.history()[-2::-1]
    assert board.history(count=0, after="start") == []


@pytest.mark.parametrize("cursor", ["", "now", "@", "@xyz", "@" + "f" * 30, 0, b"start", "2027-03-02/6641a2f0c93b7"])
def test_a_bad_cursor_is_refused(make, cursor):
    with pytest.raises(InvalidInputError, match="not the id"):
        make().history(after=cursor)


def test_what_cannot_be_followed(make, blocking):
    game = make(**GAME, cohort=2)
    first = game.submit("ana", 1)
    with pytest.raises(InvalidInputError, match="exclude"):
        game.history(before=first, after=first)
    with pytest.raises(InvalidInputError, match="follow its league"):
        blocking.board("b/low/1").history(after="start")


@pytest.mark.parametrize("rules", [GAME, {**DAILY, "span": 3, "keep": 3}], ids=["game", "windows"])
def test_it_crosses_seasons_and_leagues(make, clock, rules):
    board = make(**rules)
    for number in range(1, 17):
        league = {"league": rules["leagues"][number % 2]} if "leagues" in rules else {}
        board.submit(f"p{number % 2}", number, at=None if number % 3 else "2027-03-02 09:00", **league)
        clock.advance(days=number % 4 == 0)
    assert amounts(board, "start") == amounts(board, "start", 100) == list(range(1, 17))
    assert amounts(board, "start", player="p1") == list(range(1, 17, 2))
    assert amounts(board.season("2027-03-03"), "start") == [5, 7, 8]


def test_a_league_is_followed_alone(make, blocking):
    game = make(**GAME)
    first = game.submit("ana", 1, league="high")
    game.submit_many([("bo", 2)] * 9), game.submit("ana", 3), game.create(history=2)
    assert amounts(blocking.board("b/high"), first) == [3]
    gap(blocking.board("b/hall"), first, "trimmed")


def test_racing_writers_are_neither_skipped_nor_repeated(make, clock, url):
    game = make(**GAME)
    game.create()

    def write(worker):
        with Server(url) as server:
            board, league = server.board("b"), GAME["leagues"][worker % 2]
            for number in range(worker * 1000, worker * 1000 + 300, 5):
                board.submit(f"p{worker}", number, league=league, at="2027-03-01" if worker == 3 else None)
                board.submit_many([(f"p{worker}", number + more) for more in range(1, 5)], league=league)
                clock.advance(days=number == 150)

    seen, cursor = [], game.history_cursor()
    with ThreadPoolExecutor(4) as pool:
        writers = [pool.submit(write, worker) for worker in range(4)]
        while not all(each.done() for each in writers):
            seen += game.history(count=50, after=seen[-1] if seen else cursor)
    assert not any(each.exception() for each in writers)
    seen += game.history(count=2000, after=seen[-1] if seen else cursor)
    assert sorted(each.amount for each in seen) == [worker * 1000 + n for worker in range(4) for n in range(300)]
    assert [each.received for each in seen] == sorted({each.received for each in seen})


def test_a_cursor_outlasts_an_undo_a_removal_a_rename_and_an_erasure(make, blocking):
    board = make()
    undone, erased, renamed = (board.submit(player, n) for n, player in enumerate(["ana", "eve", "guest"], 1))
    board.void(undone)
    board.submit_many({f"p{number}": 0 for number in range(30)})
    last = board.history()[0]
    for number in range(30):
        board.remove(f"p{number}")
    board.submit("eve", 4), board.submit("cy", 5), board.rename("guest", "bo"), blocking.erase("eve", boards="b")
    assert amounts(board, last) == [5]
    assert amounts(board, undone) == amounts(board, erased) == [3, *amounts(board, renamed)]
    first, second = board.history(count=2, after="start")
    assert (first.void, second.player) == (True, "bo")


def test_it_waits_at_the_first_score_that_a_freeze_holds(make, clock):
    board = make(**DAILY)
    first = board.submit("ana", 1)
    board.submit("ana", 2), board.freeze(at="13:00"), clock.advance(hours=2)
    board.submit("bo", 3), board.submit("cy", 4, at="12:30"), clock.advance(days=1), board.submit("di", 5)
    assert amounts(board, first) == [2]
    assert amounts(board, first, player="bo") == []
    assert amounts(board, first, unfrozen=True) == [2, 3, 4, 5]
    board.unfreeze()
    assert amounts(board, first) == [2, 3, 4, 5]


def test_a_trim_is_a_gap_only_if_it_took_something_unread(make):
    board = make()
    board.submit_many(Row("ana", number, at="2027-03-01") for number in range(1, 7))
    sent = board.history(after="start")
    board.create(history=2)
    assert (
        amounts(board, sent[3]) == amounts(board, gap(board, sent[2], "trimmed")) == amounts(board, "start") == [5, 6]
    )


def test_what_came_before_a_gap_is_delivered_first(make, clock):
    board = make(**DAILY)
    first = board.submit("ana", 1)
    board.submit("ana", 2), clock.advance(days=1), board.submit_many([("ana", 3), ("ana", 4), ("ana", 5)])
    board.create(history=2)
    (second,) = board.history(after=first)
    assert (second.amount, amounts(board, gap(board, second, "trimmed"))) == (2, [4, 5])


def test_a_reader_that_is_behind_the_age_bound_gets_all_that_is_still_there(make, clock):
    board = make(history="1h")
    cursor = board.submit("ana", 1)
    board.submit("ana", 2), clock.advance(hours=2)
    assert amounts(board, cursor) == [2]
    board.submit("ana", 3), board.create(history="59m")
    assert amounts(board, gap(board, cursor, "trimmed")) == [3]


@pytest.mark.parametrize("change", [{"every": "week"}, {"every": None}, {"tz": "Asia/Tokyo"}], ids=str)
def test_a_new_schedule_does_not_hide_a_reset(make, blocking, change):
    (board := blocking.board("b")).create(**DAILY)
    cursor = board.history_cursor()
    board.submit("ana", 1), board.reset(), board.create(**change), board.submit("ana", 2)
    assert amounts(board, gap(board, cursor, "changed")) == [2]


def test_a_larger_keep_does_not_hide_the_seasons_that_are_gone(make, clock):
    board = make(**DAILY, keep=1)
    cursor = board.history_cursor()
    for day in range(5):
        clock.advance(days=1), board.submit("ana", day)
    board.create(keep=30), board.create(keep=40)
    assert amounts(board, gap(board, cursor, "keep")) == [3, 4]


LOSSES = {
    "reset": lambda board, clock: board.reset(),
    "two resets": lambda board, clock: (board.reset(), board.reset()),
    "reset and a turn": lambda board, clock: (board.reset(), clock.advance(days=1)),
    "expiry at once": lambda board, clock: board.set_expiry(0),
    "expiry": lambda board, clock: (board.set_expiry(60), clock.advance(minutes=2), board.set_expiry(None)),
    "expiry and a turn": lambda board, clock: (board.set_expiry(60), clock.advance(days=1)),
    "history off, and nobody left": lambda board, clock: (
        board.create(history=None),
        board.reset(),
        board.create(history="all"),
    ),
    "history off": lambda board, clock: (board.create(history=None), board.create(history="all")),
}


@pytest.mark.parametrize("rules", [{}, GAME], ids=["board", "game"])
@pytest.mark.parametrize("loss", LOSSES)
def test_no_loss_is_silent(make, clock, rules, loss):
    board = make(**rules)
    cursors = board.submit("ana", 1), board.history_cursor()
    board.submit("ana", 2), LOSSES[loss](board, clock), board.submit("bo", 3)
    for cursor in cursors:
        assert amounts(board, gap(board, cursor, "since")) == amounts(board, "start") == [3]


def test_a_board_that_was_deleted_and_made_again(make):
    board = make()
    first = board.submit("ana", 1)
    board.delete(), board.submit("bo", 2)
    assert amounts(board, gap(board, first, "is gone")) == [2]


def test_an_expiry_that_was_called_off_and_the_reset_of_a_season_that_was_read(make, clock):
    board = make(**DAILY)
    first = board.submit("ana", 1)
    board.set_expiry(60), board.set_expiry(None), clock.advance(days=1)
    second, _ = board.submit("ana", 2), board.submit("ana", 3)
    assert amounts(board, first) == [2, 3]
    board.season(-1).reset()
    assert amounts(board, second) == [3]


@pytest.mark.parametrize("rules", [{}, GAME], ids=["board", "game"])
def test_a_replacement(make, rules):
    board, during = make(**rules), []
    first, _ = board.submit("ana", 1), board.submit("ana", 2)
    board.replace([(f"p{n}", n) for n in range(3, 9)], progress=lambda _: during.append(board.history_cursor()))
    assert amounts(board, gap(board, first, "replaced")) == amounts(board, "start") == list(range(3, 9))
    assert amounts(board, gap(board, during[-1], "replaced")) == []


def test_seasons_that_pass_keep(make, clock, raw):
    board = make(**DAILY, keep=1)
    first = board.submit("ana", 1)
    clock.advance(days=1)
    second, _ = board.submit("ana", 2), board.submit("ana", 3, at="yesterday")
    third = board.submit("ana", 4)
    clock.advance(days=1)
    gap(board, first, "keep"), gap(board.season("2027-03-02"), first, "keep")
    for _ in ("before the season is retired", "and after"):
        assert amounts(board, gap(board, second, "keep"))[:1] == [4]
        assert amounts(board, third) in ([], [5])
        board.submit("ana", 5)
    assert [field for field in raw.hkeys("ranktop:{b}:calendar") if "lost" in field] == ["lost-late:"]


def test_a_trim_by_the_second_release_is_seen(blocking, second_release_server):
    board = blocking.board("b")
    board.create(history="all")
    sent = [board.submit("ana", number) for number in range(1, 6)]
    second_release_server.board("b").create(history=2)
    assert amounts(board, sent[2]) == amounts(board, gap(board, sent[1], "trimmed")) == [4, 5]


def test_a_call_costs_its_entries_and_not_the_seasons_or_the_log(make, clock, raw, round_trips):
    board = make(every="1m")
    board.create()
    start = clock.now().timestamp()
    clock.advance(minutes=250)
    board.submit_many(Row("ana", 1, at=start + 60 * n + 30) for n in range(250))
    board.submit_many(("bo", 1) for _ in range(3000))
    cursor = board.history(count=2000)[-1]
    assert len(board.history(count=251, after="start")) == 251
    board.history(count=5, after=cursor)
    sent = raw.info("stats")["total_net_output_bytes"]
    assert round_trips(lambda: board.history(count=5, after=cursor)) <= 9
    assert raw.info("stats")["total_net_output_bytes"] - sent < 40_000


def test_the_command(ranktop, make):
    board = make(**DAILY)
    board.create()
    now = ranktop("history", "b", "--after", "now").stderr.split()[1]
    board.submit_many({"ana": 1, "bo": 2, "cy": 3})
    done = ranktop("history", "b", "--after", now, "-n", 2, "--format", "json")
    rows = json.loads(done.stdout)
    assert [row["player"] for row in rows] == ["ana", "bo"]
    assert f"There are more; --after {rows[1]['id']} goes on" in done.stderr
    board.reset()
    assert "go on with what is left with --after @" in ranktop("history", "b", "--after", now, status=1).stderr


def test_a_season_that_is_followed_alone_passes_keep_with_a_late_score(make, clock):
    board = make(**DAILY, keep=1)
    board.submit("ana", 1), clock.advance(days=1)
    cursor = board.submit("ana", 2, at="yesterday")
    board.submit("ana", 3, at="yesterday")
    for _ in ("while the season is listed", "and after"):
        clock.advance(days=1), board.submit("ana", 4)
        season = board.season("2027-03-02")
        assert amounts(season, gap(season, cursor, "keep")) == []


def test_a_cursor_in_an_earlier_replacement_does_not_hide_a_later_one(make, clock):
    board, during = make(**DAILY), []
    board.replace([("ana", 1)]), clock.advance(days=1)
    board.replace([("bo", 2)], progress=lambda _: during.append(board.submit("cy", 3, at="yesterday")))
    gap(board, during[-1], "replaced")
