"""Undos and backdated batches of many steps, which keep the log in memory from one step to the next."""

import random
from datetime import UTC, datetime, timedelta
from itertools import count

import pytest

from leaderboard import MatchRow, Row, Server
from leaderboard.operations.history import replays
from leaderboard.operations.history.logs import Logs
from tests.support.clients import commands_run

START = datetime(2020, 1, 1, tzinfo=UTC)
PLAYERS = [f"p{n:03}" for n in range(600)]
LAST_THIRD = PLAYERS[400:]


@pytest.mark.parametrize("size", [2000, pytest.param(10_000, marks=pytest.mark.long)])
def test_undoing_many_matches_among_few_teams_takes_linear_work(blocking, raw, round_trips, size):
    dice, teams, commands = random.Random(0), [f"team {n}" for n in range(20)], []

    def matches(number):
        pairs = (dice.sample(teams, 2) for _ in range(number))
        return [MatchRow(home, dice.randrange(4), away, dice.randrange(4)) for home, away in pairs]

    for number in (size, 2 * size):
        board = blocking.board(f"league {number}", rules={"matches": (3, 1, 0), "history": "all"})
        board.submit_many(matches(50))
        before = board.standings()
        board.submit_many(matches(number))

        def undo(board=board, number=number):
            assert round_trips(lambda: board.void(board.last_write())) < 20 + number // 100

        commands.append(commands_run(raw, undo))
        assert board.standings() == before
        assert len(board.last_write()) == 100
    assert commands[1] < 2.2 * commands[0]


class Ledger:
    """Writes to a board, and works out what each player's total should be."""

    def __init__(self, has_rounds):
        self.round, self.dice, self.standing = "1" if has_rounds else None, random.Random(0), {}

    def score(self, board, players, hour, mode="add"):
        amounts, at = [self.dice.randrange(1, 100) for _ in players], START + timedelta(hours=hour)
        rows = list(zip(players, amounts, strict=True))
        self.standing |= {(hour, player): (mode, amount) for player, amount in rows}
        board.submit_many((Row(*row, round=self.round) for row in rows), at=at, mode=mode)

    def undo(self, board, players, hour):
        at, players = START + timedelta(hours=hour), set(players)
        ids = [each.id for each in board.history(count=10_000) if each.at == at and each.player in players]
        self.standing = {key: each for key, each in self.standing.items() if key[0] != hour or key[1] not in players}
        board.void(ids)

    def totals(self):
        totals = {}
        for (_, player), (mode, amount) in sorted(self.standing.items()):
            old = totals.get(player, 0)
            totals[player] = old + amount if mode == "add" else max(old, amount)
        return totals


def trim(ledger, board):
    """Goes so far beyond the bound that all of the first hour is trimmed."""
    ledger.score(board, [f"filler {n}" for n in range(1300)], 9)
    assert all(each.at > START for each in board.history(count=10_000))


def undo_and_trim(ledger, board):
    """The trim takes as many void entries away as the undo adds."""
    ledger.undo(board, LAST_THIRD, 1)
    trim(ledger, board)


RIVALS = {
    "a new score": lambda ledger, board: ledger.score(board, PLAYERS[::7], 8),
    "a backdated score": lambda ledger, board: ledger.score(board, PLAYERS[::7], 1.5),
    "an undo": lambda ledger, board: ledger.undo(board, PLAYERS[::7], 1),
    "an undo of the same hour": lambda ledger, board: ledger.undo(board, PLAYERS[::7], 2),
    "a trim": trim,
    "an undo and a trim": undo_and_trim,
}
WORK = {
    "undo": lambda ledger, board: ledger.undo(board, PLAYERS, 2),
    "backdated batch": lambda ledger, board: ledger.score(board, PLAYERS, 2.5),
}


@pytest.mark.parametrize("rival", RIVALS)
@pytest.mark.parametrize("work", WORK)
@pytest.mark.parametrize(
    ("rounds", "hook"),
    [
        (None, "load"),
        *(pytest.param(*each, marks=pytest.mark.long) for each in [(None, "restated"), (2, "load"), (2, "restated")]),
    ],
)
def test_another_client_writes_between_two_steps(blocking, url, monkeypatch, rounds, hook, work, rival):
    """It writes before the third step reads, or between that step's reading and its write."""
    board, ledger = blocking.board("scores"), Ledger(rounds)
    board.create(history=3000, ties="first", rounds=rounds)
    for hour, mode in enumerate(["add", "add", "add", "best"]):
        ledger.score(board, PLAYERS, hour, mode)
    ledger.undo(board, PLAYERS[:200], 0)
    real, read_through, steps, happened = getattr(replays, hook), Logs.read_through, count(1), []

    def noted(*arguments):
        happened.append("read whole")
        return read_through(*arguments)

    def interrupted(*arguments, **options):
        if next(steps) == 3:
            happened.append("rival")
            with Server(url) as other:
                RIVALS[rival](ledger, other.board("scores"))
        return real(*arguments, **options)

    monkeypatch.setattr(Logs, "read_through", noted)
    monkeypatch.setattr(replays, hook, interrupted)
    WORK[work](ledger, board)
    assert "read whole" in happened[: happened.index("rival")]
    assert {entry.player: entry.score for entry in board.standings()} == ledger.totals()


def test_long_entries_after_short_ones_come_in_short_pages(blocking, round_trips):
    board = blocking.board("long", rules={"history": "all", "data": True})
    board.submit_many([("ana", 1)] * 6000)
    board.standings(at="now")
    before = round_trips(lambda: board.standings(at="now"))
    board.submit_many([Row("bo", 1, data={"text": "x" * 4000})] * 2000)
    assert round_trips(lambda: board.standings(at="now")) >= before + 4
    assert [entry.score for entry in board.standings(at="now")] == [6000, 2000]
