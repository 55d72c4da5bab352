"""A score or a season's turn comes between any two steps of `erase`, `rename`, `delete`, `reset`, `ban` or `unban`.

The board must then be as if the call had come wholly before that, or wholly after.
"""

from contextlib import suppress
from itertools import count, product
from unittest.mock import patch

import pytest

from leaderboard import BannedError, Server
from leaderboard.model.errors import RebuildingError
from leaderboard.transport.base import Transport
from leaderboard.transport.retry import Backoff

GAME = {"leagues": ["low", "mid", "top"], "every": "day", "promote": 1}
KINDS = {
    "plain": {},
    "set": {"mode": "set", "every": "day"},
    "log": {"history": "all"},
    "history": {"mode": "set", "ties": "first", "history": "all"},
    "values": {"tiebreak": ["wins"], "every": "day", "keep": 1},
    "window": {"every": "day", "span": 3, "ties": "first"},
    "window-history": {"every": "day", "span": 3, "history": "all"},
    "game": GAME | {"ties": "first"},
    "cohorts": GAME | {"cohort": 3, "history": "all"},
}
SLOW_KINDS = "window-history", "game", "cohorts"
CALLS = {
    "erase": lambda server: server.erase("eve", boards="b"),
    "rename": lambda server: server.board("b").rename("eve", "zed"),
    "merge": lambda server: server.board("b").rename("eve", "ana"),
    "delete": lambda server: server.board("b").delete(),
    "reset": lambda server: server.board("b").reset(),
    "ban": lambda server: server.board("b").ban("eve"),
    "unban": lambda server: server.board("b").unban("eve"),
}
PLAYERS = "eve", "ana", "bo", "zed"


class Run:
    """One call on a board that has two days of scores, with one event before its step number `step`."""

    def __init__(self, clock, raw, rules, call):
        self.clock, self.raw, self.rules, self.call = clock, raw, rules, call
        self.other = Server(clock.url)
        clock.set_time("2027-03-01 12:00")
        board = self.board(self.other)
        board.create()
        if "leagues" in rules:
            for player in PLAYERS[:3]:
                board.assign(player, "mid")
        for scores in ({"eve": 5.5, "ana": 7, "bo": 1}, {"ana": 2, "eve": 0.25, "bo": 3}):
            clock.advance(days=1)
            for player, score in scores.items():
                result = board.submit(player, score)
                if player == "eve":
                    self.undone = result
        if call == "unban":
            board.ban("eve")
        self.saved = {key: (max(0, raw.pttl(key)), raw.dump(key)) for key in raw.scan_iter()}

    def board(self, server):
        return (server.game if "leagues" in self.rules else server.board)("b", rules=self.rules or None)

    def happen(self, event):
        """Returns False if a lock would have the score wait."""
        if event == "turn":
            self.clock.advance(days=1)
            return True

        def give_up(_, fault, **how):
            if isinstance(fault, RebuildingError):
                raise BlockingIOError
            return classify(_, fault, **how)

        classify = Backoff.classify
        try:
            with patch.object(Backoff, "classify", give_up), suppress(BannedError):
                board = self.board(self.other)
                if event == "undo":
                    board.void(self.undone)
                elif event == "rename":
                    board.rename("eve", "zed")
                elif event == "erase":
                    self.other.erase("zed", boards="b")
                elif event == "backdated":
                    board.submit("ana", 11.5, at="2027-03-03 06:00")
                else:
                    board.submit(event, 11.5, id="late")
        except BlockingIOError:
            return False
        return True

    def outcome(self, event, step):
        """What the board then shows, and whether the call had that many steps."""
        self.raw.flushall()
        for key, (ttl, value) in self.saved.items():
            self.raw.restore(key, ttl, value)
        self.other._connection.forget()
        sent, send, is_due, is_done = count(1), Transport.send_all, False, False

        async def counted(transport, commands, *, writes=False):
            nonlocal is_due, is_done
            if transport.__dict__ is server._transport.__dict__ and not is_done:
                is_due = is_due or next(sent) == step
                is_done = is_due and self.happen(event)
            return await send(transport, commands, writes=writes)

        def prepared(transport, command, rest, writes):
            return transport.send(command.start + rest, writes=writes)

        with Server(self.clock.url) as server:
            with patch.object(Transport, "send_all", counted), patch.object(Transport, "send_prepared", prepared):
                CALLS[self.call](server)
            if not is_done:
                assert self.happen(event)
        return self.shown(event), is_due

    def shown(self, event):
        with Server(self.clock.url) as server:
            board = self.board(server)
            found = {"bans": board.bans()}
            if self.call == "delete" and not server.names():
                found["keys"] = sorted(key for key in self.raw.keys("*{b}*") if not key.endswith("deleted"))
            for back in range(1, 4 if "every" in self.rules else 0):
                found[-back] = self.table(board.season(-back))
            if self.rules.get("history") and server.names():
                assert board.standings(at="now") == board.standings()
                found["history"] = [(each.player, each.amount) for each in board.history()]
            # The windows to come, and the moves that the season's end brings.
            for day in range(3):
                found[day] = self.table(board), "leagues" in self.rules and list(map(board.league_of, PLAYERS))
                if day == 0 and event in PLAYERS and event not in found["bans"]:
                    # An id is remembered for just as long as its score counts, and under the id that has the score.
                    holder = "zed" if (self.call, event) == ("rename", "eve") and not board.entry("eve") else event
                    found["repeat"] = board.submit(holder, 11.5, id="late").duplicate
                self.clock.advance(days=1)
            return found | {each: board.submit(each, 1).league for each in PLAYERS if each not in found["bans"]}

    def table(self, board):
        leagues = [board.league(name) for name in self.rules.get("leagues", ())]
        return [[(e.player, e.score) for e in each.standings()] for each in (board, *leagues)]


CASES = [
    *product(KINDS, CALLS, ["eve", "turn"]),
    *product([kind for kind in KINDS if kind not in SLOW_KINDS], CALLS, ["ana"]),
    *(pytest.param(*each, "ana", marks=pytest.mark.long) for each in product(SLOW_KINDS, CALLS)),
    *product(["history", "window-history"], ["rename", "merge"], ["undo", "backdated"]),
    *product(["history", "log"], ["erase"], ["rename"]),
    *product(["history", "log"], ["rename"], ["erase"]),
]


@pytest.mark.parametrize(("kind", "call", "event"), CASES)
@pytest.mark.sampled
def test_an_event_between_any_two_steps(clock, url, raw, kind, call, event):
    run, outcomes = Run(clock, raw, KINDS[kind], call), []
    with run.other:
        for step in count(1):
            outcome, is_within = run.outcome(event, step)
            outcomes.append(outcome)
            if not is_within:
                break
    before, after = outcomes[0], outcomes[-1]
    assert step > 1
    for step, outcome in enumerate(outcomes, 1):
        if outcome != before:
            assert outcome == after, f"step {step} of {len(outcomes)}; before: {before}"
