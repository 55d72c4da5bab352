"""The hook that hears of each call, and the log."""

import asyncio
import logging
import time

import pytest

from leaderboard import AsyncServer, BannedError, InvalidInputError, Leaderboard, Server


def test_each_call_is_reported_once(connect, url):
    calls, began = [], time.time()
    server = connect(url, on_call=calls.append)
    game = server.game("arena", rules={"leagues": ["all"], "cohort": 2})
    game.submit("ana", 1)
    assert [entry.player for entry in game.cohort_of("ana").entries()] == ["ana"]
    game.ban("ana")
    with pytest.raises(BannedError) as caught:
        server.submit_to([game], "ana", 1)
    assert [(call.name, call.board, call.retries, call.error) for call in calls] == [
        ("submit", "arena", 0, None),
        ("cohort_of", "arena", 0, None),
        ("entries", "arena/all/1", 0, None),
        ("ban", "arena", 0, None),
        ("submit_to", None, 0, caught.value),
    ]
    assert all(call.seconds > 0 and began <= call.started <= time.time() for call in calls)


def test_retries_and_reconnects_are_counted_and_logged(connect, proxy, caplog):
    calls = []
    board = connect(proxy.url, on_call=calls.append).board("scores")
    board.submit("ana", 1)
    proxy.lose(2)
    with caplog.at_level(logging.INFO, "leaderboard"):
        board.submit("ana", 1), board.submit("ana", 1)
    assert [call.retries for call in calls] == [0, 2, 0]
    assert [record.getMessage().split()[0] for record in caplog.records] == ["retrying", "reconnected"]
    assert "'scores'" in caplog.records[0].getMessage()


async def test_callers_who_share_a_round_trip_share_its_retries(proxy):
    calls = []
    async with AsyncServer(proxy.url, on_call=calls.append) as server:
        await server.board("scores").submit("ana", 1)
        proxy.lose(1)
        await asyncio.gather(*(server.board("scores").submit("ana", 1) for _ in range(3)))
    assert [call.retries for call in calls] == [0, 1, 1, 1]


def test_restored_rules_are_logged(board, raw, caplog):
    board.create(order="asc")
    raw.flushall()
    board.submit("ana", 1)
    assert "the rules of 'scores' had vanished" in caplog.text


def test_a_broken_hook_fails_no_call(url, caplog):
    class Mine(Leaderboard):
        def double(self, player):
            return self.submit(player, 2)

    with Mine(url=url, on_call=lambda call: 1 / 0) as board:
        assert board.double("ana").score == 2
    assert [record.exc_info[0] for record in caplog.records] == [ZeroDivisionError]
    with pytest.raises(InvalidInputError, match="ordinary function"):
        Server(url, on_call=asyncio.sleep)


def test_a_subclass_can_supply_the_hook(url):
    calls = []

    class Mine(Leaderboard):
        def __init__(self):
            super().__init__(url=url, on_call=calls.append)

    with Mine() as board:
        board.submit("ana", 1)
    assert [call.name for call in calls] == ["submit"]


def test_without_a_hook_nothing_is_wrapped(blocking):
    assert type(blocking.board("scores")) is Leaderboard
