"""Each ended season goes to one worker at a time, until it is done."""

import asyncio
import gc
import logging
import threading
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import pytest

from leaderboard import AsyncServer, ClaimLostError, ConflictError, InvalidInputError, Move, Row, Server
from tests.support.servers import until


def play_days(board, clock, days):
    clock.set_time("2027-03-01 12:00")
    board.create(every="day")
    for day in range(days):
        board.submit("ana", day + 1)
        clock.advance(days=1)


def labels(seasons):
    return [season.label for season in seasons]


def test_each_job_gets_each_played_season_once(clock, server, board):
    play_days(board, clock, 2)
    clock.advance(days=3)
    board.submit("bo", 1)
    assert labels(board.pending_seasons("payout")) == ["2027-03-01", "2027-03-02"]
    first, second = board.claim_season("payout"), board.claim_season("payout")
    assert (first.season.label, first.attempt, second.season.label) == ("2027-03-01", 1, "2027-03-02")
    assert board.claim_season("payout") is None
    first.done(), second.release()
    again = board.claim_season("payout")
    assert (again.season.label, again.attempt) == ("2027-03-02", 2)
    again.done(), again.done()
    clock.advance(days=1)
    assert again.board.get_top() == [("ana", 2)]
    assert labels(board.pending_seasons("payout")) == ["2027-03-06"]
    assert labels(board.pending_seasons("mail", since="2027-03-02")) == ["2027-03-02", "2027-03-06"]
    server.restore(list(server.dump(["scores"])), rename="copy")
    assert labels(server.board("copy").pending_seasons("payout")) == ["2027-03-06"]


def test_a_claim_has_the_final_standings_and_the_moves(clock, blocking):
    game = blocking.game("arena", rules={"leagues": ["low", "high"], "every": "7d", "promote": 1, "cohort": 2})
    assert game.claim_season("payout") is None
    game.submit_many({"a": 1, "b": 2, "c": 3})
    clock.advance(days=7)
    with pytest.raises(OSError, match="bank"), game.claim_season("payout"):
        raise OSError("the bank is closed")
    with game.claim_season("payout") as claim:
        assert claim.board.moves() == [Move("b", "up", "low", 1), Move("c", "up", "low", 2)]
        assert claim.board.cohort_of("a").get_top() == [("b", 2), ("a", 1)]
    assert (claim.attempt, game.pending_seasons("payout")) == (2, [])
    with pytest.raises(ConflictError, match="whole game"):
        game.league("low").claim_season("payout")


def test_a_dead_workers_season_goes_to_another(clock, board):
    play_days(board, clock, 1)
    stalled = board.claim_season("payout", lease=3600)
    clock.advance(minutes=59)
    assert board.claim_season("payout") is None
    clock.advance(minutes=2)
    taken = board.claim_season("payout")
    with pytest.raises(ClaimLostError):
        stalled.done()
    stalled.release()
    assert board.claim_season("payout") is None
    taken.done()


def test_a_living_worker_renews_its_claim_until_it_drops_it(clock, blocking, raw):
    board = blocking.board("scores")
    play_days(board, clock, 1)
    claim, stored = board.claim_season("payout", lease=1), lambda: raw.dump("ranktop:{scores}:claims")
    before = stored()
    until(lambda: stored() != before)
    del claim
    gc.collect()
    until(lambda: "ranktop-renewal" not in [thread.name for thread in threading.enumerate()])


async def test_an_asyncio_worker_renews_its_claim(clock, blocking, url, raw):
    play_days(blocking.board("scores"), clock, 1)
    async with AsyncServer(url) as server, await server.board("scores").claim_season("payout", lease=1):
        before = raw.dump("ranktop:{scores}:claims")
        await asyncio.to_thread(until, lambda: raw.dump("ranktop:{scores}:claims") != before)
    assert blocking.board("scores").pending_seasons("payout") == []


def test_racing_workers_share_many_seasons(clock, blocking, url):
    play_days(blocking.board("scores"), clock, 40)

    def work(_):
        paid = []
        with Server(url) as server:
            while claim := server.board("scores").claim_season("payout"):
                with claim:
                    paid.append(claim.board.get_score("ana"))
        return paid

    with ThreadPoolExecutor(6) as pool:
        assert sorted(score for paid in pool.map(work, range(6)) for score in paid) == list(range(1, 41))


def test_more_seasons_than_one_step_reads(clock, blocking):
    board = blocking.board("scores")
    start = clock.set_time("2027-01-01").timestamp()
    board.create(every="1m")
    clock.advance(minutes=1200)
    board.submit_many(Row("ana", 1, at=start + 60 * n + 30) for n in range(600))
    assert labels(board.pending_seasons("payout")) == [str(n + 1) for n in range(600)]


def test_a_season_is_final_before_it_is_handed_out(clock, board):
    play_days(board, clock, 0)
    board.submit("ana", 1)
    board.freeze()
    board.submit("bo", 9)
    board.create(ends="2027-03-01 18:00")
    assert board.pending_seasons("payout") == []
    clock.advance(hours=7)
    assert board.claim_season("payout") is None
    board.unfreeze()
    assert board.claim_season("payout").board.get_top(1) == [("bo", 9)]


def test_seasons_beyond_keep_are_not_lost_in_silence(clock, board, caplog):
    with pytest.raises(InvalidInputError, match="no seasons"):
        board.claim_season("payout")
    play_days(board, clock, 1)
    board.create(keep=1)
    claim = board.claim_season("payout")
    clock.advance(days=1)
    with pytest.raises(ConflictError, match="passed keep"):
        claim.done()
    board.submit("ana", 1)
    clock.advance(days=2)
    with caplog.at_level(logging.WARNING):
        assert board.claim_season("payout") is None
    assert "have passed keep" in caplog.text
    board.create(keep=0)
    with pytest.raises(ConflictError, match="keep=0"):
        board.claim_season("payout")


def test_a_season_stays_done_when_keep_is_raised(clock, board, caplog):
    play_days(board, clock, 1)
    board.create(keep=1)
    board.claim_season("payout").done()
    clock.advance(days=1)
    assert board.claim_season("payout") is None
    board.create(keep=5)
    assert (board.pending_seasons("payout"), caplog.text) == ([], "")


def test_a_season_waits_for_a_batch_that_is_still_writing_to_it(clock, blocking):
    board, claims = blocking.board("scores", rules={"every": "day"}), []
    clock.set_time("2027-03-01 23:59:50")

    def turn(done):
        clock.advance(seconds=15)
        claims.append(board.claim_season("payout"))

    board.submit_many(((n, n) for n in range(3000)), progress=turn)
    assert [claim and claim.board.size() for claim in claims] == [None, None, 3000]


def test_a_season_that_keeps_failing_holds_up_no_other(clock, board):
    play_days(board, clock, 3)
    board.claim_season("payout").release()
    assert [board.claim_season("payout").season.label[-1] for _ in range(3)] == ["2", "3", "1"]
    assert board.pending_seasons("mail", since=board.seasons()[1]) == board.seasons()[1:2]


BACKDATED = {
    "submit": lambda server, board, **how: board.submit("bo", 9, **how),
    "with a profile": lambda server, board, **how: board.submit("bo", 9, profile={"avatar": "x"}, **how),
    "submit_match": lambda server, board, **how: board.submit_match("bo", 1, "cy", 0, **how),
    "submit_many": lambda server, board, **how: board.submit_many({"bo": 9}, **how),
    "revise": lambda server, board, at, **how: board.revise([], [Row("bo", 9, at=at)], **how),
    "sync": lambda server, board, at, **how: board.sync([Row("bo", 10, at=at)], **how),
    "replace": lambda server, board, at, **how: board.replace([Row("bo", 10, at=at)], **how),
    "submit_to": lambda server, board, **how: server.submit_to([board], "bo", 9, **how),
}


@pytest.mark.parametrize("rules", [{}, {"history": "all"}, {"leagues": ["a", "b"]}, {"ends": "2027-03-02"}], ids=str)
@pytest.mark.parametrize("call", BACKDATED)
def test_a_claimed_season_takes_only_corrections(clock, blocking, call, rules):
    clock.set_time("2027-03-02 12:00")
    board = blocking.board("b", rules={"every": "day", "matches": (3, 1, 0), **rules})
    board.submit("bo", 1), board.submit("ana", 5, at="2027-03-02 10:00", id="first")
    clock.advance(days=1)
    send, paid = partial(BACKDATED[call], blocking, board, at="2027-03-02 09:00"), board.season("2027-03-02")
    claim = board.claim_season("payout")
    for settle in (claim.done, lambda: None):
        with pytest.raises(ConflictError, match=r"2027-03-02 of 'b' has been claimed.*correction=True"):
            send()
        settle()
    assert board.submit("ana", 5, at="2027-03-02 10:00", id="first").duplicate
    assert paid.get_top() == [("ana", 5), ("bo", 1)]
    send(correction=True)
    assert paid.get_score("bo") == (4 if call == "submit_match" else 10)


def test_other_seasons_and_a_released_one_take_backdated_scores(clock, blocking):
    clock.set_time("2027-03-02 12:00")
    board = blocking.board("b", rules={"every": "day"})
    board.submit("ana", 1)
    clock.advance(days=2)
    board.claim_season("payout").release()
    assert board.submit("ana", 1, at="2027-03-02 09:00").score == 2
    board.claim_season("payout").done()
    late = [{"player": "ana", "score": 1, "at": f"2027-03-0{day} 09:00"} for day in (2, 3)]
    refused, taken, corrected = board.submit_each([*late, late[0] | {"correction": True}])
    assert (type(refused), taken.score, corrected.score) == (ConflictError, 1, 3)


def test_a_claimed_window_is_not_changed_through_an_earlier_period(clock, blocking):
    clock.set_time("2027-03-02 12:00")
    board = blocking.board("b", rules={"every": "day", "span": 3})
    board.submit("ana", 1)
    clock.advance(days=3)
    board.claim_season("payout", since="2027-03-04").done()
    with pytest.raises(ConflictError, match="2027-03-04"):
        board.submit("bo", 1, at="2027-03-02 09:00")


def test_sync_reorders_a_claimed_seasons_ties_only_as_a_correction(clock, blocking):
    clock.set_time("2027-03-02 12:00")
    board = blocking.board("b", rules={"every": "day", "ties": "first"})
    board.submit("a", 1), board.submit("z", 1)
    clock.advance(days=1)
    board.claim_season("payout").done()
    rows = [Row("z", 1, at="2027-03-02 09:00"), Row("a", 1, at="2027-03-02 10:00")]
    with pytest.raises(ConflictError, match="has been claimed"):
        board.sync(rows)
    assert board.season(-1).get_top(1) == [("a", 1)]
    board.sync(rows, correction=True)
    assert board.season(-1).get_top(1) == [("z", 1)]


TOURNAMENTS = {
    "board": {},
    "game": {"leagues": ["a", "b"], "cohort": 2},
    "cut short": {"every": "week", "keep": 1},
}


@pytest.fixture
def cup(clock, server):
    clock.set_time("2027-03-02 12:00")
    return server.board("cup")


@pytest.mark.parametrize("kind", TOURNAMENTS)
def test_a_tournament_pays_out_once(clock, cup, kind, caplog):
    ends = cup.create(ends="2027-03-02 17:00", **TOURNAMENTS[kind]).ends
    cup.submit("ana", 5)
    assert (cup.claim_season("payout"), cup.pending_seasons("payout")) == (None, [])
    clock.advance(days=30)
    label = "2027-W09" if kind == "cut short" else "final"
    assert labels(cup.pending_seasons("payout")) == [label]
    assert cup.pending_seasons("payout", since="2027-03-20") == []
    stalled = cup.claim_season("payout", lease=3600)
    assert cup.claim_season("payout") is None
    clock.advance(hours=2)
    claim = cup.claim_season("payout")
    assert (claim.season.label, claim.attempt, claim.board.get_top()) == (label, 2, [("ana", 5)])
    assert label != "final" or claim.season.end == ends.timestamp()
    with pytest.raises(ClaimLostError):
        stalled.done()
    for settle in (claim.done, lambda: None):
        with pytest.raises(ConflictError, match="has been claimed"):
            cup.submit("bo", 9, at="2027-03-02 16:00")
        settle()
    assert cup.submit("bo", 9, at="2027-03-02 16:00", correction=True).rank == 1
    assert "has been claimed" not in caplog.text
    cup.create(ends="2027-03-02 18:00")
    assert f"season {label} of 'cup' has been claimed" in caplog.text
    assert (cup.claim_season("payout"), labels(cup.pending_seasons("mail"))) == (None, [label])


def test_a_tournament_that_is_opened_again_stays_done(clock, server, cup):
    cup.create(ends="1h"), cup.submit("ana", 1), clock.advance(hours=2)
    claim = cup.claim_season("payout")
    cup.create(ends=None), claim.done(), cup.reset(), cup.create(ends="1h"), cup.submit("bo", 1)
    assert cup.claim_season("mail") is None
    clock.advance(hours=2)
    server.restore(list(server.dump(["cup"])), rename="copy")
    assert cup.claim_season("payout") is server.board("copy").claim_season("payout") is None
    cup.delete(), cup.create(ends="1h"), clock.advance(hours=2)
    assert cup.claim_season("payout") is None, "nobody has played"
    cup.submit("cy", 1, at="90m ago")
    assert cup.claim_season("payout").attempt == 1


def test_a_tournament_waits_for_its_batch_and_its_reveal(clock, blocking):
    cup, frozen, claims = blocking.board("cup", rules={"ends": "10s"}), blocking.board("frozen"), []
    frozen.create(ends="10s"), frozen.freeze(), frozen.submit("ana", 1)

    def pass_the_end(done):
        clock.advance(seconds=15)
        claims.append(cup.claim_season("payout"))

    cup.submit_many(((n, n) for n in range(3000)), progress=pass_the_end)
    assert [claim and claim.board.size() for claim in claims] == [None, None, 3000]
    assert (labels(frozen.pending_seasons("payout")), frozen.claim_season("payout")) == (["final"], None)
    frozen.unfreeze()
    assert frozen.claim_season("payout").board.get_top() == [("ana", 1)]


def test_racing_workers_pay_a_tournament_once(blocking, second_release_server):
    cup = blocking.board("cup")
    cup.submit("ana", 1), cup.create(ends="now")
    with ThreadPoolExecutor(8) as pool:
        (claim,) = filter(None, pool.map(cup.claim_season, ["payout"] * 8))
    claim.done()
    second_release_server.restore(list(blocking.dump(["cup"])), rename="copy")
    assert second_release_server.board("cup").get_top() == [("ana", 1)]
    assert blocking.board("copy").pending_seasons("payout") == []
