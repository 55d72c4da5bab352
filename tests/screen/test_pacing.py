from dataclasses import replace

import pytest

from dashboard.live.pacing import Pacer
from leaderboard import Entry


@pytest.fixture
def drawn(blocking):
    """How many of a second's hundred reads are drawn, where `order` gives the players of each."""
    empty = blocking.board("scores").snapshot()

    def count(order):
        pacer, frames = Pacer(), []
        for read in range(300):
            rows = tuple(Entry(at + 1, str(player), read - at, 0) for at, player in enumerate(order(read)))
            if pacer.admits(replace(empty, rows=rows), read / 100):
                frames.append(read)
        return [read for read in frames if read >= 200]

    return count


def moved(player, place):
    others = [each for each in range(30) if each != player]
    return [*others[:place], player, *others[place:]]


def test_numbers_alone_change_five_times_a_second(drawn):
    assert 4 <= len(drawn(lambda _: range(30))) <= 5


@pytest.mark.parametrize("order", [moved(1, 0), moved(21, 20), moved("new", 12)[:30]], ids=["lead", "swap", "leap"])
def test_a_change_of_place_is_drawn_at_once(drawn, order):
    assert {233, 247} <= set(drawn(lambda read: order if 233 <= read < 247 else range(30)))


def test_constant_shuffling_is_slowed_but_a_leap_and_the_lead_are_not(drawn):
    def churn(read):
        return moved(10 + read % 15, 12 + read % 15)

    assert len(drawn(churn)) <= 8
    assert 251 in drawn(lambda read: [*churn(read)[:4], "new", *churn(read)[4:-1]] if read >= 251 else churn(read))
    assert 251 in drawn(lambda read: [1, 0, *churn(read)[2:]] if read >= 251 else churn(read))


@pytest.mark.parametrize("writer", ["ranktop", "another program"])
async def test_a_busy_board_opens_no_connections(watch, hundred, blocking, raw, monkeypatch, writer):
    monkeypatch.setattr("dashboard.live.watcher._SILENCE_SECONDS", 0.05)
    monkeypatch.setattr("dashboard.live.watcher._BURST_SECONDS", 0.1)
    monkeypatch.setattr("leaderboard.transport.subscriber.CHECK_SERVER_EVERY", 3600)
    board = blocking.board("scores")

    def unsubscribes():
        for _ in range(8):
            board.submit("p50", 1) if writer == "ranktop" else raw.zincrby("scores", 1, "p9")
        return raw.info("commandstats").get("cmdstat_unsubscribe", {"calls": 0})["calls"]

    async with watch("scores") as viewer:
        first = unsubscribes()
        await viewer.until(lambda: unsubscribes() > first + 4)
        (listener,) = raw.client_list("pubsub")
        await viewer.until(lambda: unsubscribes() > first + 12)
        assert [client["id"] for client in raw.client_list("pubsub")] == [listener["id"]]


def test_a_podium_that_never_settles_is_not_drawn_at_every_read(drawn):
    assert 5 <= len(drawn(lambda read: moved(read % 3, 0))) <= 16
