"""Random operations under every combination of rules, against a model in plain Python."""

import itertools
from decimal import Decimal

import pytest
from hypothesis import HealthCheck, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, rule, run_state_machine_as_test

from leaderboard import BannedError

PLAYERS = ["a", "b", "B", "c", "é", "10"]
players = st.sampled_from(PLAYERS)
scores = st.sampled_from([Decimal(text) for text in ("0", "1", "2", "-1", "0.1", "0.2", "0.3", "1000.1", "-1000")])
modes = st.sampled_from([None, None, "add", "set", "best"])
LEAGUES, WEIGHTS = ("low", "high"), (1, Decimal("1.5"))


class Sheet:
    def __init__(self, order, ties):
        self.order, self.ties, self.scores, self.since = order, ties, {}, {}
        self.sign = -1 if order == "desc" else 1

    def put(self, player, score, when):
        if score is None:
            self.scores.pop(player, None)
        elif self.scores.get(player) != score:
            self.scores[player], self.since[player] = score, when

    def best(self, values):
        return min(values, key=lambda value: self.sign * value)

    def standings(self, among=PLAYERS):
        order = sorted((p for p in self.scores if p in among), key=str.encode, reverse=self.order == "desc")
        order.sort(key=lambda p: (self.sign * self.scores[p], self.since[p] if self.ties == "first" else 0))
        rows = []
        for position, player in enumerate(order):
            better = [self.scores[p] for p in order if self.sign * self.scores[p] < self.sign * self.scores[player]]
            rank = {"shared": len(better), "dense": len(set(better)), "first": position}[self.ties] + 1
            rows.append((rank, player, float(self.scores[player])))
        return rows

    def rank(self, player):
        return next((rank for rank, name, _ in self.standings() if name == player), None)


class Machine(RuleBasedStateMachine):
    def __init__(self, server, order, mode, ties, kind):
        super().__init__()
        self.mode, self.kind, self.clock = mode, kind, itertools.count()
        self.is_game = kind in ("sum", "best")
        self.board = server.board("m")
        self.board.delete()
        extra = {"leagues": LEAGUES, "hall": kind, "weights": WEIGHTS} if self.is_game else {"cap": kind}
        self.board.create(order=order, mode=mode, ties=ties, **extra)
        self.sheets = {name: Sheet(order, ties) for name in ((*LEAGUES, "hall") if self.is_game else [None])}
        self.views = {name: server.board(f"m/{name}" if name else "m") for name in self.sheets}
        self.banned, self.members = {}, {}

    def settle(self, player):
        if self.is_game:
            hall = self.sheets["hall"]
            found = zip((self.sheets[league].scores.get(player) for league in LEAGUES), WEIGHTS, strict=True)
            parts = [score * weight for score, weight in found if score is not None]
            hall.put(player, (sum if self.kind == "sum" else hall.best)(parts) if parts else None, next(self.clock))
        elif self.kind and len(self.sheets[None].scores) > self.kind:
            del self.sheets[None].scores[self.sheets[None].standings()[-1][1]]

    def apply(self, player, score, mode, only_existing, league):
        league = league or self.members.get(player, "low") if self.is_game else None
        sheet = self.sheets[league]
        old, before = sheet.scores.get(player), sheet.rank(player)
        if only_existing and old is None:
            return None, None, None
        new = (
            score
            if old is None
            else {"add": old + score, "set": score, "best": sheet.best([old, score])}[mode or self.mode]
        )
        self.members.setdefault(player, league)
        sheet.put(player, new, next(self.clock))
        self.settle(player)
        return float(new), sheet.rank(player), before

    @rule(player=players, score=scores, mode=modes, only_existing=st.sampled_from([0, 0, 0, 1]), high=st.booleans())
    def submit(self, player, score, mode, only_existing, high):
        options = {"mode": mode, "only_existing": only_existing, "league": "high" if high and self.is_game else None}
        if player in self.banned:
            with pytest.raises(BannedError):
                self.board.submit(player, score, **options)
        else:
            result = self.board.submit(player, score, **options)
            assert (result.score, result.rank, result.previous_rank) == self.apply(player, score, **options)

    @rule(rows=st.lists(st.tuples(players, scores), max_size=8), mode=modes, only_existing=st.sampled_from([0, 0, 1]))
    def submit_many(self, rows, mode, only_existing):
        outcomes = [self.apply(*row, mode, only_existing, None)[0] for row in rows if row[0] not in self.banned]
        applied = len(outcomes) - outcomes.count(None)
        assert self.board.submit_many(rows, mode=mode, only_existing=only_existing) == (applied, len(rows) - applied)

    @rule(player=players)
    def remove(self, player):
        self.board.remove(player)
        self.members.pop(player, None)
        self.banned.get(player, {}).clear()
        for sheet in self.sheets.values():
            sheet.put(player, None, None)

    @rule(player=players)
    def ban_or_unban(self, player):
        if player in self.banned:
            assert self.board.unban(player)
            for name, (score, since) in self.banned.pop(player).items():
                self.sheets[name].put(player, score, since)
            self.settle(player)
        else:
            assert self.board.ban(player)
            held = {name: sheet for name, sheet in self.sheets.items() if player in sheet.scores}
            self.banned[player] = {name: (s.scores.pop(player), s.since[player]) for name, s in held.items()}

    @rule(action=st.sampled_from(["create", "create", "reset"]))
    def whole_board(self, action):
        getattr(self.board, action)()
        if action == "reset":
            for held in (*self.banned.values(), *(sheet.scores for sheet in self.sheets.values())):
                held.clear()

    @rule(player=players, low=scores, high=scores, start=st.integers(1, 6), among=st.lists(players, unique=True))
    def every_read_agrees(self, player, low, high, start, among):
        for name, sheet in self.sheets.items():
            view, whole, rows = self.views[name], self.views[name].page(), sheet.standings()
            assert view.standings() == whole
            assert view.page(start, 2) == whole[start - 1 : start + 1]
            assert view.between(low, high) == [entry for entry in whole if float(low) <= entry.score <= float(high)]
            assert [friend[:3] for friend in view.friends(among) if friend.rank] == sheet.standings(among)
            position = view.get_rank(player)
            assert view.entry(player) == (None if position is None else whole[position])
            assert (position is not None and rows[position][1] == player) == (player in sheet.scores)
            if position is not None:
                first = max(0, min(position - 1, len(whole) - 3))
                assert view.around(player, 1) == whole[first : first + 3]
            sheet.put("newcomer", low, next(self.clock))
            assert (view.rank_for(low), "newcomer") in [row[:2] for row in sheet.standings([*PLAYERS, "newcomer"])]
            sheet.put("newcomer", None, None)

    @invariant()
    def the_standings_match(self):
        for name, sheet in self.sheets.items():
            assert [entry[:3] for entry in self.views[name].page()] == sheet.standings()


@pytest.mark.parametrize("kind", [None, 3, "sum", "best"], ids=["plain", "capped", "game-sum", "game-best"])
@pytest.mark.parametrize("ties", ["shared", "dense", "first"])
@pytest.mark.parametrize("mode", ["add", "set", "best"])
@pytest.mark.parametrize("order", ["desc", "asc"])
def test_against_the_model(blocking, order, mode, ties, kind):
    chosen = settings(
        max_examples=12,
        stateful_step_count=30,
        derandomize=True,
        deadline=None,
        database=None,
        suppress_health_check=list(HealthCheck),
    )
    run_state_machine_as_test(lambda: Machine(blocking, order, mode, ties, kind), settings=chosen)
