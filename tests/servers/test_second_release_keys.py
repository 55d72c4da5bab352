"""The same calls leave the same keys, whether release 0.2.0 makes them, this code, or the two in turn.

tests/support/stored.py says what is masked, and why.
"""

import random
from datetime import datetime, timedelta
from itertools import cycle
from zoneinfo import ZoneInfo

import pytest

from leaderboard import LeaderboardError, MatchRow, Row
from tests.support.model import NUMBERS, PLAYERS, ROUNDS, keywords, match_arguments
from tests.support.servers import turn_season, zone_at_noon
from tests.support.stored import differences, stored

VALUES = {"tiebreak": ["wins", "penalty:asc"], "show": ["laps"]}
GAME = {"leagues": ["low", "mid", "top"], "weights": [1, 1.5, 2], "hall": "sum", "every": "1h", "promote": 1, "keep": 2}
BOARDS = {
    "plain": {},
    "first": {"ties": "first", "mode": "best", "order": "asc", "every": "1h", "keep": 1},
    "values": {**VALUES, "ties": "dense"},
    "rounds": {"rounds": "all"},
    "best-rounds": {**VALUES, "rounds": 2, "mode": "best", "order": "asc", "ties": "first"},
    "matches": {"matches": (3, 1, 0), "history": "all"},
    "matchdays": {"matches": (2, 1, 0), "rounds": 3, "mode": "set", "history": "all"},
    "history": {"history": "all"},
    "history-of-rounds": {**VALUES, "rounds": 2, "history": "all", "ties": "first"},
    "trimmed": {**VALUES, "rounds": "all", "history": 8},
    "windows": {"rounds": "all", "history": "all", "every": "day", "span": 3, "keep": 5},
    "game": {**GAME, "ties": "first"},
    "game-of-rounds": {**GAME, "rounds": 2, "history": "all"},
    "cohorts": {**GAME, "cohort": 3},
    "cohorts-of-rounds": {**GAME, **VALUES, "cohort": 3, "rounds": "all", "ties": "first"},
}


class Calls:
    """Seeded calls on one board, which the servers take in turn."""

    def __init__(self, servers, raw, rules, seed, midnight):
        self.raw, self.rules, self.dice, self.midnight = raw, rules, random.Random(seed), midnight
        self.boards = cycle([server.board("m") for server in servers])
        next(self.boards).create(tz=midnight.tzinfo.key, **rules)
        self.bounds, self.turns = cycle([9, 8]), 0

    def row(self):
        dice, rules = self.dice, self.rules
        names = [name for name in ("wins", "penalty", "laps") if "show" in rules and dice.random() < 0.6]
        data = {"replay": dice.randrange(3)} if "show" in rules and dice.random() < 0.3 else None
        round = dice.choice(ROUNDS) if "rounds" in rules else None
        return Row(dice.choice(PLAYERS), dice.choice(NUMBERS), {n: dice.choice(NUMBERS) for n in names}, round, data)

    def match(self):
        home, away = self.dice.sample(PLAYERS, 2)
        round = " v ".join(sorted([home, away])) if "rounds" in self.rules else None
        return MatchRow(home, self.dice.randrange(3), away, self.dice.randrange(3), round)

    def time(self):
        if "history" in self.rules and self.rules.get("every") != "1h" and self.dice.random() < 0.4:
            return self.midnight + timedelta(days=-self.dice.randrange(3), hours=self.dice.randrange(3))
        return None

    def submit(self, board):
        options = {"at": self.time(), "id": self.dice.choice([None, self.dice.getrandbits(40)])}
        if "matches" in self.rules:
            results = board.submit_match(**match_arguments(self.match()) | options)
        else:
            results = [board.submit(**keywords(self.row()) | options)]
        return [(each.score, dict(each.values), each.rank, each.league, each.cohort, each.held) for each in results]

    def submit_many(self, board):
        make = self.match if "matches" in self.rules else self.row
        batch = board.submit_many([make() for _ in range(6)], at=self.time())
        return batch.applied, batch.skipped

    def ban_or_unban(self, board):
        return board.unban(banned[0]) if (banned := list(board.bans())) else board.ban(self.dice.choice(PLAYERS))

    def remove(self, board):
        return board.remove(self.dice.choice(PLAYERS))

    def void(self, board):
        found = board.history(self.dice.choice(PLAYERS), 4, unfrozen=True)
        return found and len(board.void(self.dice.choice(found).id))

    def trim(self, board):
        board.create(history=next(self.bounds))

    def freeze_or_reveal(self, board):
        entry = board.reveal() if board.rules().frozen else board.freeze()
        return entry and (entry.player, entry.score, entry.rank)

    def turn_season(self, board):
        if self.turns < 4:
            self.turns += 1
            turn_season(self.raw, board.name)

    def run(self, length):
        """Yields each call's name and outcome."""
        steps = {self.submit: 20, self.submit_many: 6, self.ban_or_unban: 3, self.remove: 1}
        steps[self.void] = 6 * ("history" in self.rules)
        steps[self.trim] = 4 * isinstance(self.rules.get("history"), int)
        steps[self.freeze_or_reveal] = 3 * ("leagues" not in self.rules)
        steps[self.turn_season] = 3 * (self.rules.get("every") == "1h")
        for step in self.dice.choices(list(steps), list(steps.values()), k=length):
            try:
                yield step.__name__, step(next(self.boards))
            except LeaderboardError as error:
                yield step.__name__, type(error)


@pytest.mark.parametrize("seed", [0, *(pytest.param(seed, marks=pytest.mark.long) for seed in range(1, 6))])
@pytest.mark.parametrize("kind", BOARDS)
def test_the_same_calls_leave_the_same_keys(blocking, second_release_server, raw, url, kind, seed):
    midnight = datetime.now(ZoneInfo(zone_at_noon())).replace(hour=0, minute=0, second=0, microsecond=0)

    def run(*servers):
        servers[0].board("m").delete()
        raw.flushall()
        calls = Calls(servers, raw, BOARDS[kind], f"{kind} {seed}", midnight).run(60)
        return [(outcome, stored(url) if number % 10 == 0 else {}) for number, outcome in enumerate(calls, 1)]

    expected = run(second_release_server)
    assert sum(isinstance(outcome, type) for (_, outcome), _ in expected) < 25, "too many of the calls are refused"
    for servers in ([blocking], [blocking, second_release_server]):
        assert differences(run(*servers), expected) == []
