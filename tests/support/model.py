"""Random operations on a real board, checked against a model in plain Python."""

import asyncio
import itertools
import json
import random
from dataclasses import replace
from decimal import Decimal

import pytest
import redis
from hypothesis import HealthCheck, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, rule, run_state_machine_as_test

from leaderboard import BannedError, MatchRow, Row
from tests.support.blocking import Driven
from tests.support.model_table import Record, Scoring, Table, as_rows
from tests.support.servers import turn_season

PLAYERS = ["a", "b", "B", "c", "é", "10"]
players = st.sampled_from(PLAYERS)
SCORES = [Decimal(text) for text in ("0", "1", "2", "-1", "0.1", "0.2", "0.3", "1000.1", "-1000")]
MODES = [None, None, "add", "set", "best"]
scores, modes = st.sampled_from(SCORES), st.sampled_from(MODES)
pairs = st.tuples(players, scores)
NUMBERS = [Decimal(text) for text in ("0", "1", "1", "-1", "0.1", "0.2")]
ROUNDS = ["1", "2", "é", "final"]
LEAGUES, WEIGHTS = ("low", "high"), (1, Decimal("1.5"))
RECORDS = {
    "data": {},
    "show": {"show": ["played"]},
    "tiebreak": {"tiebreak": ["wins", "penalty:asc"], "show": ["played"]},
    "rounds": {"rounds": "all"},
    "best-rounds": {"rounds": 2, "tiebreak": ["penalty:asc"], "show": ["wins"]},
    "matches": {"matches": (3, 1, 0)},
    "matchdays": {"matches": (2, 1, 0), "rounds": 3, "tiebreak": ["won"]},
}


def match_arguments(match):
    """For `submit_match`, which takes no kind."""
    return {name: value for name, value in match._asdict().items() if name != "kind"}


def store_as_the_first_release_could(server, rules):
    """It allowed a cap under `add`, and such boards must go on working."""
    with redis.Redis.from_url(f"redis://{server.address}", protocol=2) as raw:
        raw.set("ranktop:{m}:rules", json.dumps({"format": 1, "cap": rules["cap"]}))


def keywords(row):
    """Without `member`, which the earlier releases lack."""
    return dict(zip(Row._fields[:-1], row, strict=False))


def outcome(result):
    """The first release, which also runs against this model, has no values."""
    return result.score, getattr(result, "values", {}), result.rank, result.previous_rank


class Machine(RuleBasedStateMachine):
    def __init__(self, server, order, mode, ties, kind, *, raw=None, also_writing=None, records=None):
        """With `raw`, a plain client to turn them with, the board has seasons. `also_writing` is a second server.

        `records` are rules such as `tiebreak`. With them, even if there are none, some scores have data.
        """
        super().__init__()
        self.mode, self.kind, self.clock = mode, kind, itertools.count()
        self.scoring, self.has_records = Scoring(order, mode, **records or {}), records is not None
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
        self.board.create(**rules, **records or {})
        self.tables, self.past = self.empty_tables(), []
        self.views = {name: server.board(f"m/{name}" if name else "m") for name in self.tables}
        self.banned, self.members = {}, {}

    @property
    def board(self):
        """The writers take turns."""
        return next(self.writers)

    def empty_tables(self):
        tables = {name: Table(self.scoring, self.ties) for name in (LEAGUES if self.is_game else [None])}
        return tables | ({"hall": Table(Scoring(self.order), self.ties)} if self.is_game else {})

    def settle(self, player):
        if self.is_game:
            found = zip((self.tables[league].records.get(player) for league in LEAGUES), WEIGHTS, strict=True)
            parts = [record.score * weight for record, weight in found if record is not None]
            combine = sum if self.kind == "sum" else max if self.order == "desc" else min
            self.tables["hall"].put(player, Record(combine(parts)) if parts else None, next(self.clock))
        elif self.kind and len(self.tables[None].records) > self.kind:
            self.tables[None].take(self.tables[None].standings()[-1][1])

    def table_for(self, player, league):
        return league or self.members.get(player, "low") if self.is_game else None

    def apply(self, row, mode=None, only_existing=False, league=None):
        """Returns the score, the values, the rank and the rank before."""
        player, score, values, round, data, *_ = Row(*row)
        league = self.table_for(player, league)
        table = self.tables[league]
        old, before = table.records.get(player), table.rank(player)
        if only_existing and old is None:
            return None, {}, None, None
        submitted = Record(score, values or {}, data or {}, data_given_at=next(self.clock))
        new = self.scoring.fold(mode or self.mode, old, submitted, round)
        self.members.setdefault(player, league)
        table.put(player, new, next(self.clock))
        values = table.values(player)
        self.settle(player)
        return float(new.score), values, table.rank(player), before

    def sides_of(self, match):
        goals = match.home_score, match.away_score
        sides = self.scoring.side_of_match(*goals), self.scoring.side_of_match(*goals[::-1])
        return [Row(name, side.score, side.values, match.round) for name, side in zip(match[0:3:2], sides, strict=True)]

    def random_row(self, dice, player=None):
        row = player or dice.choice(PLAYERS), dice.choice(NUMBERS if self.has_records else SCORES)
        if not self.has_records:
            return row
        values = {name: dice.choice(NUMBERS) for name in self.scoring.names if dice.random() < 0.7}
        data = {"replay": dice.randrange(3)} if dice.random() < 0.3 else None
        if self.scoring.rounds and (values or data) and dice.random() < 0.15:
            return Row(row[0], Decimal(0), values, None, data)
        return Row(*row, values, dice.choice(ROUNDS) if self.scoring.rounds else None, data)

    def random_match(self, dice):
        home, away = dice.sample(PLAYERS, 2)
        # Only the same pairing may correct a match.
        round = " v ".join(sorted([home, away])) if self.scoring.rounds else None
        return MatchRow(home, dice.randrange(3), away, dice.randrange(3), round)

    @rule(row=pairs, mode=modes, only_existing=st.sampled_from([0, 0, 0, 1]), high=st.booleans())
    def submit(self, row, mode, only_existing, high):
        options = {"mode": mode, "only_existing": only_existing, "league": "high" if high and self.is_game else None}
        if row[0] in self.banned:
            with pytest.raises(Exception, match="banned") as caught:
                self.board.submit(**keywords(row), **options)
            assert caught.typename == BannedError.__name__
        else:
            assert outcome(self.board.submit(**keywords(row), **options)) == self.apply(row, **options)

    @rule(rows=st.lists(pairs, max_size=8), mode=modes, only_existing=st.sampled_from([0, 0, 1]))
    def submit_many(self, rows, mode, only_existing):
        outcomes = [self.apply(row, mode, only_existing)[0] for row in rows if row[0] not in self.banned]
        applied = len(outcomes) - outcomes.count(None)
        batch = self.board.submit_many(rows, mode=mode, only_existing=only_existing)
        assert (batch.applied, batch.skipped) == (applied, len(rows) - applied)

    def submit_concurrently(self, calls):
        """One player's scores share a script call, and keep their order."""
        calls = [
            (row, {"mode": mode, "league": "high" if high and self.is_game else None}) for row, mode, high in calls
        ]

        async def all_at_once():
            board = self.server.target.board("m")
            submits = (board.submit(**keywords(row), **options) for row, options in calls)
            return await asyncio.gather(*submits, return_exceptions=True)

        for (row, options), result in zip(calls, self.server.runner.run(all_at_once()), strict=True):
            if row[0] in self.banned:
                assert isinstance(result, BannedError)
            else:
                assert outcome(result) == self.apply(row, **options)

    def submit_match(self, match):
        if match.home in self.banned or match.away in self.banned:
            with pytest.raises(BannedError):
                self.board.submit_match(**match_arguments(match))
            return
        sides = self.sides_of(match)
        tables = [self.tables[self.table_for(side.player, None)] for side in sides]
        before = [table.rank(side.player) for side, table in zip(sides, tables, strict=True)]
        totals = [self.apply(side)[:2] for side in sides]
        expected = [(*totals[n], tables[n].rank(sides[n].player), before[n]) for n in (0, 1)]
        assert list(map(outcome, self.board.submit_match(**match_arguments(match)))) == expected

    def submit_matches(self, matches):
        played = [match for match in matches if match.home not in self.banned and match.away not in self.banned]
        for side in (side for match in played for side in self.sides_of(match)):
            self.apply(side)
        batch = self.board.submit_many(matches)
        assert (batch.applied, batch.skipped) == (len(played), len(matches) - len(played))

    def turn_season(self):
        if self.promote:
            up, down = self.tables["low"].zones(self.promote)[0], self.tables["high"].zones(self.promote)[1]
            moves = {player: "high" for player in up if self.members[player] == "low"}
            self.members |= moves | {player: "low" for player in down if self.members[player] == "high"}
        turn_season(self.raw, "m")
        # A past season keeps its banned players' scores, to show them again after an unban.
        for player, held in self.banned.items():
            for name, taken in held.items():
                self.tables[name].put(player, *taken)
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
            for name, taken in self.banned.pop(player).items():
                self.tables[name].put(player, *taken)
                self.learn_round_order(name)
            self.settle(player)
        else:
            assert self.board.ban(player)
            self.banned[player] = self.take_everywhere(player)

    def take_everywhere(self, player):
        return {name: table.take(player) for name, table in self.tables.items() if player in table.records}

    def learn_round_order(self, name):
        """The order among rounds that come back with one player is not defined, so take it from the server."""
        found = list(self.views[name].snapshot().rounds)
        assert sorted(found) == sorted(self.tables[name].round_names)
        self.tables[name].round_names = found

    @rule(rows=st.lists(pairs, max_size=8), one_league=st.booleans())
    def replace(self, rows, one_league):
        league = "high" if one_league and self.is_game else None
        # A banned player's rows take up room under a cap until the changeover.
        rows = [row for row in rows if row[0] not in self.banned or not self.kind or self.is_game]
        if self.kind and not self.is_game and self.banned:
            return
        if league and self.ties == "first":
            # A banned player's place among equal scores in the new hall is not defined, and cannot be looked up.
            rows = [row for row in rows if row[0] not in self.banned]
        self.views.get(league, self.server.board("m")).replace(rows, allow_empty=True)
        for name in [league, "hall"] if league else self.tables:
            for held in self.banned.values():
                held.pop(name, None)
            if not (league and name == "hall"):
                self.tables[name].clear()
        if league:
            self.make_hall_anew(lambda: [self.apply(row, league=league) for row in rows])
        else:
            for row in rows:
                self.apply(row)
        for player, held in self.banned.items():
            held |= self.take_everywhere(player)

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
            table.ties = "shared"
            table.ties, table.since = ties, {player: next(self.clock) for _, player, *_ in table.standings()}

    def change_tiebreak(self, dice):
        """Any of the values may start or stop breaking ties, in either direction."""
        names = self.scoring.names
        chosen = dice.sample(names, dice.randint(0, min(2, len(names))))
        self.scoring.tiebreak, self.scoring.show = [name + dice.choice(["", ":asc"]) for name in chosen], names
        self.server.board("m").create(tiebreak=self.scoring.tiebreak, show=names)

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
            for held in (*self.banned.values(), *self.tables.values()):
                held.clear()

    @rule(player=players, low=scores, high=scores, start=st.integers(1, 6), among=st.lists(players, unique=True))
    def every_read_agrees(self, player, low, high, start, among):
        for name, table in self.tables.items():
            view, whole, rows = self.views[name], self.views[name].page(), table.standings()
            assert view.standings() == whole
            assert view.page(start, 2) == whole[start - 1 : start + 1]
            inside = [entry for entry in whole if float(low) <= entry.score <= float(high)]
            assert (view.between(low, high), view.between(low, high, start, 2)) == (inside, inside[start - 1 :][:2])
            assert as_rows(friend for friend in view.friends(among) if friend.rank) == table.standings(among)
            position = view.get_rank(player)
            assert view.entry(player) == (None if position is None else whole[position])
            assert (position is not None and rows[position][1] == player) == (player in table.records)
            if position is not None:
                first = max(0, min(position - 1, len(whole) - 3))
                assert view.around(player, 1) == whole[first : first + 3]
            snapshot = view.snapshot(player=player, n=1)
            assert (list(snapshot.rows), list(snapshot.around)) == (whole, view.around(player, 1))
            assert list(snapshot.rounds) == table.round_names
            assert all(list(e.rounds) == [name for name in snapshot.rounds if name in e.rounds] for e in whole)
            ranks = [entry.rank for entry in whole]
            assert [view.position_of_rank(rank) for rank in ranks] == [ranks.index(rank) + 1 for rank in ranks]
            newcomer = Record(low, dict.fromkeys(table.scoring.names[:1], high))
            table.put("newcomer", replace(newcomer, counted=("1",) * bool(table.scoring.rounds)), next(self.clock))
            assert view.rank_for(low, values=newcomer.values) == table.rank("newcomer")
            table.put("newcomer", None, None)

    @invariant()
    def the_standings_match(self):
        for name, table in self.tables.items():
            assert as_rows(self.views[name].page()) == table.standings()

    def a_past_season_matches(self, back):
        for name, table in self.past[-back].items():
            found = as_rows(self.views[name].season(-back).page())
            assert found == table.standings(set(PLAYERS) - set(self.banned))

    def each_player_is_in_the_right_league(self):
        game = self.server.game("m")
        assert {player: game.league_of(player) for player in PLAYERS} == dict.fromkeys(PLAYERS) | self.members


def walk_against_the_model(*arguments, length=250, **options):
    """One long, seeded run. It reaches states that take many steps, such as an unban two seasons after the ban."""
    machine, dice = Machine(*arguments, **options), random.Random(repr(arguments[1:]))
    pick = dice.choice

    def rarely():
        return dice.random() < 0.2

    def some(make):
        return [make() for _ in range(dice.randint(2, 6))]

    def row(player=None):
        return machine.random_row(dice, player)

    def concurrent_scores():
        player = pick(PLAYERS)
        machine.submit_concurrently(some(lambda: (row(player), pick(MODES), rarely())))

    def every_read_agrees():
        low, high = sorted(row()[1] for _ in range(2))
        machine.every_read_agrees(pick(PLAYERS), low, high, 2, dice.sample(PLAYERS, 3))

    steps = {
        lambda: machine.submit(row(), pick(MODES), rarely(), rarely()): 20,
        lambda: machine.submit_many(some(row), pick(MODES), rarely()): 6,
        lambda: machine.ban_or_unban(pick([*machine.banned, pick(PLAYERS)])): 6,
        lambda: machine.remove(pick(PLAYERS)): 2,
        lambda: machine.whole_board(pick(["create", "repair", "rebuild_hall", "reset"])): 2,
        lambda: machine.replace(some(row), dice.random() < 0.5): 2,
        lambda: machine.change_ties(pick(["shared", "dense", "first", arguments[3], arguments[3]])): 1,
        every_read_agrees: 3 if machine.has_records else 1,
    }
    if machine.raw:
        steps[machine.turn_season] = 3
    if isinstance(machine.server, Driven):
        steps[concurrent_scores] = 4
    if machine.scoring.names and not isinstance(machine.scoring.rounds, int):
        steps[lambda: machine.change_tiebreak(dice)] = 1
    if machine.scoring.matches:
        steps[lambda: machine.submit_match(machine.random_match(dice))] = 20
        steps[lambda: machine.submit_matches(some(lambda: machine.random_match(dice)))] = 6
    for step in dice.choices(list(steps), list(steps.values()), k=length):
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
