"""Random operations on a real board, checked against a model in plain Python."""

import asyncio
import itertools
import json
import random
from dataclasses import astuple
from decimal import Decimal

import pytest
import redis
from hypothesis import HealthCheck, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, rule, run_state_machine_as_test

from leaderboard import BannedError
from tests.support.blocking import Driven
from tests.support.servers import turn_season

PLAYERS = ["a", "b", "B", "c", "é", "10"]
players = st.sampled_from(PLAYERS)
SCORES = [Decimal(text) for text in ("0", "1", "2", "-1", "0.1", "0.2", "0.3", "1000.1", "-1000")]
MODES = [None, None, "add", "set", "best"]
scores, modes = st.sampled_from(SCORES), st.sampled_from(MODES)
LEAGUES, WEIGHTS = ("low", "high"), (1, Decimal("1.5"))


def store_as_the_first_release_could(server, rules):
    """It allowed a cap under `add`, and such boards must go on working."""
    with redis.Redis.from_url(f"redis://{server.address}", protocol=2) as raw:
        raw.set("ranktop:{m}:rules", json.dumps({"format": 1, "cap": rules["cap"]}))


class Table:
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

    def zones(self, promote):
        """Who would go up, and who down. A tie across a line stays put."""
        rows = self.standings()
        up, safe = min(promote, (len(rows) + 1) // 2), len(rows) - min(promote, len(rows) // 2)
        staying_below, staying_above = {rank for rank, _, _ in rows[up:]}, {rank for rank, _, _ in rows[:safe]}
        return (
            [player for rank, player, _ in rows[:up] if rank not in staying_below],
            [player for rank, player, _ in rows[safe:] if rank not in staying_above],
        )


class Machine(RuleBasedStateMachine):
    def __init__(self, server, order, mode, ties, kind, *, raw=None, also_writing=None):
        """With `raw`, a plain client to turn them with, the board has seasons. `also_writing` is a second server."""
        super().__init__()
        self.mode, self.kind, self.clock = mode, kind, itertools.count()
        self.is_game = kind in ("sum", "best")
        self.server, self.raw, self.order, self.ties = server, raw, order, ties
        self.writers = itertools.cycle([each.board("m") for each in (server, also_writing) if each])
        self.board.delete()
        extra = {"leagues": LEAGUES, "hall": kind, "weights": WEIGHTS} if self.is_game else {"cap": kind}
        # Above 25, the list of moves is amended and not made anew.
        self.promote = {"sum": 1, "best": 30}.get(kind) if raw else None
        rules = {"order": order, "mode": mode, "ties": ties, "every": raw and "1h", "promote": self.promote, **extra}
        if "cap" in rules and kind and mode == "add":
            store_as_the_first_release_could(server, rules)
        self.board.create(**rules)
        self.tables, self.past = self.empty_tables(), []
        self.views = {name: server.board(f"m/{name}" if name else "m") for name in self.tables}
        self.banned, self.members = {}, {}

    @property
    def board(self):
        """The writers take turns."""
        return next(self.writers)

    def empty_tables(self):
        return {name: Table(self.order, self.ties) for name in ((*LEAGUES, "hall") if self.is_game else [None])}

    def settle(self, player):
        if self.is_game:
            hall = self.tables["hall"]
            found = zip((self.tables[league].scores.get(player) for league in LEAGUES), WEIGHTS, strict=True)
            parts = [score * weight for score, weight in found if score is not None]
            hall.put(player, (sum if self.kind == "sum" else hall.best)(parts) if parts else None, next(self.clock))
        elif self.kind and len(self.tables[None].scores) > self.kind:
            del self.tables[None].scores[self.tables[None].standings()[-1][1]]

    def apply(self, player, score, mode, only_existing, league):
        league = league or self.members.get(player, "low") if self.is_game else None
        table = self.tables[league]
        old, before = table.scores.get(player), table.rank(player)
        if only_existing and old is None:
            return None, None, None
        new = (
            score
            if old is None
            else {"add": old + score, "set": score, "best": table.best([old, score])}[mode or self.mode]
        )
        self.members.setdefault(player, league)
        table.put(player, new, next(self.clock))
        self.settle(player)
        return float(new), table.rank(player), before

    @rule(player=players, score=scores, mode=modes, only_existing=st.sampled_from([0, 0, 0, 1]), high=st.booleans())
    def submit(self, player, score, mode, only_existing, high):
        options = {"mode": mode, "only_existing": only_existing, "league": "high" if high and self.is_game else None}
        if player in self.banned:
            with pytest.raises(Exception, match="banned") as caught:
                self.board.submit(player, score, **options)
            assert caught.typename == BannedError.__name__
        else:
            result = self.board.submit(player, score, **options)
            assert (result.score, result.rank, result.previous_rank) == self.apply(player, score, **options)

    @rule(rows=st.lists(st.tuples(players, scores), max_size=8), mode=modes, only_existing=st.sampled_from([0, 0, 1]))
    def submit_many(self, rows, mode, only_existing):
        outcomes = [self.apply(*row, mode, only_existing, None)[0] for row in rows if row[0] not in self.banned]
        applied = len(outcomes) - outcomes.count(None)
        batch = self.board.submit_many(rows, mode=mode, only_existing=only_existing)
        assert (batch.applied, batch.skipped) == (applied, len(rows) - applied)

    def submit_concurrently(self, player, calls):
        """One player's scores share a script call, and keep their order."""
        calls = [
            {"score": score, "mode": mode, "only_existing": False, "league": "high" if high and self.is_game else None}
            for score, mode, high in calls
        ]

        async def all_at_once():
            submits = (self.server.target.board("m").submit(player, **call) for call in calls)
            return await asyncio.gather(*submits, return_exceptions=True)

        for call, result in zip(calls, self.server.runner.run(all_at_once()), strict=True):
            if player in self.banned:
                assert isinstance(result, BannedError)
            else:
                assert (result.score, result.rank, result.previous_rank) == self.apply(player, **call)

    def turn_season(self):
        if self.promote:
            up, down = self.tables["low"].zones(self.promote)[0], self.tables["high"].zones(self.promote)[1]
            moves = {player: "high" for player in up if self.members[player] == "low"}
            self.members |= moves | {player: "low" for player in down if self.members[player] == "high"}
        turn_season(self.raw, "m")
        # A past season keeps its banned players' scores, to show them again after an unban.
        for player, held in self.banned.items():
            for name, (score, since) in held.items():
                self.tables[name].put(player, score, since)
            held.clear()
            if self.is_game:
                self.settle(player)
        self.past.append(self.tables)
        self.tables = self.empty_tables()

    @rule(player=players)
    def remove(self, player):
        self.board.remove(player)
        self.members.pop(player, None)
        self.banned.get(player, {}).clear()
        for table in self.tables.values():
            table.put(player, None, None)

    @rule(player=players)
    def ban_or_unban(self, player):
        if player in self.banned:
            assert self.board.unban(player)
            for name, (score, since) in self.banned.pop(player).items():
                self.tables[name].put(player, score, since)
            self.settle(player)
        else:
            assert self.board.ban(player)
            held = {name: table for name, table in self.tables.items() if player in table.scores}
            self.banned[player] = {name: (s.scores.pop(player), s.since[player]) for name, s in held.items()}

    @rule(rows=st.lists(st.tuples(players, scores), max_size=8), one_league=st.booleans())
    def replace(self, rows, one_league):
        league = "high" if one_league and self.is_game else None
        # A banned player's rows take up room under a cap until the changeover.
        rows = [row for row in rows if row[0] not in self.banned or not self.kind or self.is_game]
        if self.kind and not self.is_game and self.banned:
            return
        self.views.get(league, self.server.board("m")).replace(rows, allow_empty=True)
        for name in [league, "hall"] if league else self.tables:
            for held in self.banned.values():
                held.pop(name, None)
            if not (league and name == "hall"):
                self.tables[name].scores.clear()
        if league:
            self.make_hall_anew(lambda: [self.apply(*row, None, False, league) for row in rows])
        else:
            for row in rows:
                self.apply(*row, None, False, None)
        for player, held in self.banned.items():
            held |= {
                name: (s.scores.pop(player), s.since[player]) for name, s in self.tables.items() if player in s.scores
            }

    def make_hall_anew(self, change):
        """The order in which the players of a new hall arrive is not defined, so take it from the server."""
        change()
        for player in PLAYERS:
            self.settle(player)
        for entry in self.views["hall"].page():
            self.tables["hall"].since[entry.player] = next(self.clock)

    @rule(ties=st.sampled_from(["shared", "dense", "first"]))
    def change_ties(self, ties):
        # Which banned player had arrived first is not kept under the other rules.
        if ties == self.ties or self.banned:
            return
        self.server.board("m").create(ties=ties)
        self.ties = ties
        for table in (table for tables in (self.tables, *self.past) for table in tables.values()):
            listed = Table(self.order, "shared")
            listed.scores = table.scores
            table.ties, table.since = ties, {player: next(self.clock) for _, player, _ in listed.standings()}

    @rule(action=st.sampled_from(["create", "create", "repair", "rebuild_hall", "reset"]))
    def whole_board(self, action):
        if action == "repair":
            assert not self.server.board("m").repair()
        elif action == "rebuild_hall":
            if self.is_game:
                self.server.game("m").rebuild_hall()
        else:
            getattr(self.board, action)()
        if action == "reset":
            for held in (*self.banned.values(), *(table.scores for table in self.tables.values())):
                held.clear()

    @rule(player=players, low=scores, high=scores, start=st.integers(1, 6), among=st.lists(players, unique=True))
    def every_read_agrees(self, player, low, high, start, among):
        for name, table in self.tables.items():
            view, whole, rows = self.views[name], self.views[name].page(), table.standings()
            assert view.standings() == whole
            assert view.page(start, 2) == whole[start - 1 : start + 1]
            assert view.between(low, high) == [entry for entry in whole if float(low) <= entry.score <= float(high)]
            assert [astuple(friend)[:3] for friend in view.friends(among) if friend.rank] == table.standings(among)
            position = view.get_rank(player)
            assert view.entry(player) == (None if position is None else whole[position])
            assert (position is not None and rows[position][1] == player) == (player in table.scores)
            if position is not None:
                first = max(0, min(position - 1, len(whole) - 3))
                assert view.around(player, 1) == whole[first : first + 3]
            table.put("newcomer", low, next(self.clock))
            assert (view.rank_for(low), "newcomer") in [row[:2] for row in table.standings([*PLAYERS, "newcomer"])]
            table.put("newcomer", None, None)

    @invariant()
    def the_standings_match(self):
        for name, table in self.tables.items():
            assert [astuple(entry)[:3] for entry in self.views[name].page()] == table.standings()

    def a_past_season_matches(self, back):
        for name, table in self.past[-back].items():
            found = [astuple(entry)[:3] for entry in self.views[name].season(-back).page()]
            assert found == table.standings(set(PLAYERS) - set(self.banned))

    def each_player_is_in_the_right_league(self):
        game = self.server.game("m")
        assert {player: game.league_of(player) for player in PLAYERS} == dict.fromkeys(PLAYERS) | self.members


def walk_against_the_model(*arguments, **options):
    """One long, seeded run. It reaches states that take many steps, such as an unban two seasons after the ban."""
    machine, dice = Machine(*arguments, **options), random.Random(repr(arguments[1:]))
    pick = dice.choice

    def rarely():
        return dice.random() < 0.2

    def some(make):
        return [make() for _ in range(dice.randint(2, 6))]

    steps = {
        lambda: machine.submit(pick(PLAYERS), pick(SCORES), pick(MODES), rarely(), rarely()): 20,
        lambda: machine.submit_many(some(lambda: (pick(PLAYERS), pick(SCORES))), pick(MODES), rarely()): 6,
        lambda: machine.ban_or_unban(pick([*machine.banned, pick(PLAYERS)])): 6,
        lambda: machine.remove(pick(PLAYERS)): 2,
        lambda: machine.whole_board(pick(["create", "repair", "rebuild_hall", "reset"])): 2,
        lambda: machine.replace(some(lambda: (pick(PLAYERS), pick(SCORES))), dice.random() < 0.5): 2,
        lambda: machine.change_ties(pick(["shared", "dense", "first", arguments[3], arguments[3]])): 1,
        lambda: machine.every_read_agrees(pick(PLAYERS), pick(SCORES), pick(SCORES), 2, dice.sample(PLAYERS, 3)): 1,
    }
    if machine.raw:
        steps[machine.turn_season] = 3
    if isinstance(machine.server, Driven):
        steps[
            lambda: machine.submit_concurrently(pick(PLAYERS), some(lambda: (pick(SCORES), pick(MODES), rarely())))
        ] = 4
    for step in dice.choices(list(steps), list(steps.values()), k=250):
        step()
        machine.the_standings_match()
        if machine.past:
            machine.a_past_season_matches(dice.randint(1, len(machine.past)))
        if machine.is_game and (step == machine.turn_season or rarely()):
            machine.each_player_is_in_the_right_league()


def run_against_the_model(*arguments):
    """Many short runs, which Hypothesis shrinks if one fails."""
    chosen = settings(
        max_examples=12,
        stateful_step_count=30,
        derandomize=True,
        deadline=None,
        database=None,
        suppress_health_check=list(HealthCheck),
    )
    run_state_machine_as_test(lambda: Machine(*arguments), settings=chosen)
