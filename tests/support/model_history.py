"""Random scores, undos, backdating and freezes on a real board.

After each step the board must equal a fresh one that was given only the submissions which stand, in time order.
"""

import itertools
import random
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta
from zoneinfo import ZoneInfo

import pytest

from leaderboard import BannedError, ConflictError, InvalidInputError, Row
from tests.support.model import LEAGUES, MODES, PLAYERS, WEIGHTS, Machine, keywords, match_arguments
from tests.support.model_table import Record, Scoring, Table, as_rows
from tests.support.servers import zone_at_noon

DAYS_BACK = 3


@dataclass
class Sent:
    row: Row
    """A removal has no score."""
    at: datetime
    number: int
    write: int
    day: date | None
    mode: str | None = None
    league: str | None = None
    only_existing: bool = False
    other_side: "Sent | None" = None
    id: str | None = None
    void: bool = False
    held: bool = False


class HistoryMachine:
    random_row, random_match, sides_of = Machine.random_row, Machine.random_match, Machine.sides_of
    board = Machine.board

    def __init__(self, server, order, mode, ties, kind, records, history, also_writing=None):
        """`kind` is None, "daily", "window", or a game's rule for its hall. `also_writing` is a second server."""
        self.scoring, self.has_records = Scoring(order, mode, **records or {}), records is not None
        self.order, self.mode, self.ties, self.kind, self.history = order, mode, ties, kind, history
        self.is_game, self.is_daily = kind in ("sum", "best"), kind in ("daily", "window", "sum")
        self.span, self.zone = 3 if kind == "window" else 1, ZoneInfo(zone_at_noon())
        self.writers = itertools.cycle([each.board("m") for each in (server, also_writing) if each])
        self.board.create(
            order=order,
            mode=mode,
            ties=ties,
            history=history,
            tz=self.zone,
            every="day" if self.is_daily else None,
            span=self.span if self.span > 1 else None,
            **({"leagues": LEAGUES, "hall": kind, "weights": WEIGHTS} if self.is_game else {}),
            **records or {},
        )
        self.today = datetime.now(self.zone).date()
        self.days = [self.today - timedelta(back) for back in range(DAYS_BACK + 1)] if self.is_daily else [None]
        names = (*LEAGUES, "hall") if self.is_game else [None]
        self.views = {name: server.board(f"m/{name}" if name else "m") for name in names}
        self.sent, self.banned, self.is_frozen, self.numbers = [], set(), False, itertools.count()

    def covers(self, day, sent):
        return day is None or 0 <= (day - sent.day).days < self.span

    def fresh(self, day, *, until=None, unfrozen=False):
        tables = {
            name: Table(Scoring(self.order) if name == "hall" else self.scoring, self.ties) for name in self.views
        }
        for when, sent in enumerate(sorted(self.sent, key=lambda each: (each.at, each.number))):
            player, score, values, round, data, *_ = sent.row
            if sent.void or (sent.held and not unfrozen) or not self.covers(day, sent) or (until and sent.at > until):
                continue
            old = None if score is None else tables[sent.league].records.get(player)
            if score is None:
                for table in tables.values():
                    table.put(player, None, None)
            elif old or not sent.only_existing:
                row = Record(score, values or {}, data or {}, data_given_at=when)
                tables[sent.league].put(player, self.scoring.fold(sent.mode or self.mode, old, row, round), when)
                if self.is_game:
                    tables["hall"].put(player, self.hall_record(tables, player), when)
        return tables

    def hall_record(self, tables, player):
        found = zip((tables[league].records.get(player) for league in LEAGUES), WEIGHTS, strict=True)
        parts = [record.score * weight for record, weight in found if record]
        return Record((sum if self.kind == "sum" else max if self.order == "desc" else min)(parts))

    def rows(self, table):
        return table.standings(set(PLAYERS) - self.banned)

    def view(self, name, day):
        return self.views[name].season(str(day)) if day else self.views[name]

    def random_time(self, dice):
        """Few enough that many scores share one."""
        return datetime.combine(dice.choice(self.days) or self.today, time(dice.randrange(4)), self.zone)

    def note(self, row, at, write, **fields):
        when = at or datetime.now(UTC)
        day = when.astimezone(self.zone).date() if self.is_daily else None
        self.sent.append(Sent(Row(*row), when, next(self.numbers), write, day, held=self.is_frozen, **fields))
        return self.sent[-1]

    def follows_a_removal(self, player, at):
        """Whether the player's history begins after `at`."""
        day = at.astimezone(self.zone).date()
        reached = not self.is_daily or (self.today - day).days < self.span
        return reached and any(each.row[:2] == (player, None) and each.at > at for each in self.sent)

    def check_is_trimmed(self, error):
        assert self.history != "all", error
        assert any(words in str(error) for words in ("begins", "no submission", "no longer")), error

    def league(self, dice):
        return dice.choice(LEAGUES) if self.is_game else None

    def submit(self, dice, at):
        row, mode, league = self.random_row(dice), dice.choice(MODES), self.league(dice)
        only_existing = dice.random() < 0.1 and self.span == 1
        if at and self.follows_a_removal(row[0], at):
            return
        options = {"mode": mode, "league": league, "only_existing": only_existing}
        day = at.date() if at and self.is_daily else self.days[0]
        shown = self.fresh(day)[league]
        try:
            result = self.board.submit(**keywords(row) | {"at": at}, **options)
        except BannedError:
            assert row[0] in self.banned
            return
        except ConflictError as error:
            self.check_is_trimmed(error)
            return
        assert row[0] not in self.banned
        if only_existing and row[0] not in self.fresh(day, unfrozen=True)[league].records:
            assert (result.score, result.submission) == (None, None)
            return
        self.note(row, at, next(self.numbers), id=result.submission, **options)
        assert result.held == self.is_frozen
        record = (shown if result.held else self.fresh(day)[league]).records.get(row[0])
        assert result.score == (record and float(record.score))

    def submit_many(self, dice, backdated):
        """A bounded history could refuse it halfway, so there it is never backdated."""
        backdated, league, write = backdated and self.history == "all", self.league(dice), next(self.numbers)
        are_matches = self.scoring.matches and dice.random() < 0.7
        mode, rows = None if are_matches else dice.choice(MODES), []
        for _ in range(dice.randint(2, 6)):
            row = self.random_match(dice) if are_matches else Row(*self.random_row(dice))
            row = row._replace(at=self.random_time(dice) if backdated else None)
            sides = self.sides_of(row) if are_matches else [row]
            if not (row.at and any(self.follows_a_removal(side.player, row.at) for side in sides)):
                rows.append((row, sides))
        self.board.submit_many([row for row, _ in rows], mode=mode, league=league)
        for row, sides in sorted(rows, key=lambda each: each[0].at or 0):
            if not self.banned & {side.player for side in sides}:
                self.pair([self.note(side, row.at, write, mode=mode, league=league) for side in sides])
        self.learn_ids(write)

    def pair(self, sides):
        if len(sides) == 2:
            sides[0].other_side, sides[1].other_side = sides[::-1]

    def learn_ids(self, write):
        own = [sent for sent in self.sent if sent.write == write]
        if own and self.history != "all":
            found = self.board.history(count=min(len(own), self.history), unfrozen=True)
        else:
            found = self.board.last_write() if own else []
            assert len(found) == len(own)
        for sent, submission in zip(own[::-1], found, strict=False):
            assert submission.player == sent.row.player
            assert submission.held or submission.amount == float(sent.row.score)
            sent.id = submission.id

    def submit_match(self, dice, at):
        match, league, write = self.random_match(dice)._replace(at=at), self.league(dice), next(self.numbers)
        sides = self.sides_of(match)
        if any(side.player in self.banned or (at and self.follows_a_removal(side.player, at)) for side in sides):
            return
        try:
            results = self.board.submit_match(**match_arguments(match), league=league)
        except ConflictError as error:
            self.check_is_trimmed(error)
            return
        pairs = zip(sides, results, strict=True)
        self.pair([self.note(side, at, write, league=league, id=result.submission) for side, result in pairs])

    def void(self, chosen, action):
        chosen = [each for sent in chosen for each in (sent, sent.other_side) if each]
        is_refused = any(self.follows_a_removal(sent.row.player, sent.at) for sent in chosen if not sent.void)
        try:
            taken = action()
        except (ConflictError, InvalidInputError) as error:
            if not is_refused:
                self.check_is_trimmed(error)
            return
        assert not is_refused
        assert {each.id for each in taken} == {sent.id for sent in chosen if not sent.void}
        for sent in chosen:
            sent.void = True

    def void_any(self, dice):
        if known := [sent for sent in self.sent if sent.id]:
            sent = dice.choice(known[-dice.choice([3, 10, 1000]) :])
            self.void([sent], lambda: self.board.void(sent.id))

    def undo(self):
        standing = [sent for sent in self.sent if not sent.void]
        if standing and standing[-1].row.score is None:
            with pytest.raises(ConflictError, match="removed"):
                self.board.last_write()
        elif (
            standing
            and all(sent.id for sent in standing[-12:])
            and not any(self.follows_a_removal(sent.row.player, sent.at) for sent in standing[-12:])
        ):
            last = [sent for sent in standing if sent.write == standing[-1].write]
            self.void(last, lambda: self.board.void([each.id for each in self.board.last_write()]))

    def remove(self, player):
        tables = self.fresh(self.days[0], unfrozen=True), self.fresh(self.days[0])
        leagues = [name for name in self.views if name != "hall"]
        # In a game, a removal is not logged in a league where the player has never scored.
        if self.is_game and not all(player in tables[0][league].records for league in leagues):
            return
        had_a_score = any(player in each[league].records for each in tables for league in leagues)
        assert self.board.remove(player) == had_a_score
        if had_a_score:
            self.note((player, None), None, next(self.numbers)).held = False

    def ban_or_unban(self, player):
        assert self.board.unban(player) if player in self.banned else self.board.ban(player)
        self.banned ^= {player}

    def waiting(self, day):
        counts = {}
        for sent in sorted(self.sent, key=lambda each: (each.at, each.number)):
            if self.covers(day, sent) and not sent.void and sent.row.player not in self.banned:
                counts[sent.row.player] = 0 if sent.row.score is None else counts.get(sent.row.player, 0) + sent.held
        return {player: count for player, count in counts.items() if count}

    def freeze_or_reveal(self, dice):
        waiting = self.waiting(self.days[0])
        # A reveal passes over a player whose held scores are all `only_existing`, once their first is undone.
        all_have_rows = waiting.keys() <= self.fresh(self.days[0], unfrozen=True)[None].records.keys()
        if not self.is_frozen:
            self.board.freeze()
            self.is_frozen = True
        elif len(waiting) < 2 or dice.random() < 0.2 or not all_have_rows:
            self.board.unfreeze()
            self.is_frozen = False
            for sent in self.sent:
                sent.held = False
        else:
            shown = [player for _, player, *_ in self.rows(self.fresh(self.days[0])[None])]
            newcomers = waiting.keys() - set(shown)
            player = next(iter(self.board.waiting()))
            assert player in (newcomers or [each for each in shown if each in waiting][-1:])
            entry = self.board.reveal()
            for sent in self.sent:
                sent.held &= not (sent.row.player == player and (self.span > 1 or self.covers(self.days[0], sent)))
            assert as_rows([entry]) == [row for row in self.rows(self.fresh(self.days[0])[None]) if row[1] == player]

    def the_standings_match(self, day):
        for name, table in self.fresh(day).items():
            assert as_rows(self.view(name, day).page()) == self.rows(table)
        if self.is_frozen:
            view = self.view(None, day)
            assert view.waiting() == self.waiting(day)
            assert as_rows(view.standings(unfrozen=True)) == self.rows(self.fresh(day, unfrozen=True)[None])

    def the_past_matches(self, dice):
        at, name = self.random_time(dice) if dice.random() < 0.7 else datetime.now(UTC), dice.choice(list(self.views))
        day = at.astimezone(self.zone).date() if self.is_daily else None
        try:
            found = self.views[name].standings(at=at)
        except ConflictError as error:
            self.check_is_trimmed(error)
        else:
            assert as_rows(found) == self.rows(self.fresh(day, until=at)[name])
        charted = self.view(name, day).scores_over_time(PLAYERS, 3)
        assert {player: points[-1].score for player, points in charted.items() if points} == {
            player: score for _, player, score, *_ in self.rows(self.fresh(day)[name])
        }

    def the_history_matches(self, dice):
        day, player = dice.choice(self.days), dice.choice([None, *PLAYERS])
        board = self.board.season(str(day)) if day else self.board
        expected = [
            (sent.id, sent.void)
            for sent in reversed(self.sent)
            if sent.row.score is not None and not sent.held and self.covers(day, sent)
            if player in (None, sent.row.player)
        ]
        found = board.history(player)
        if self.history == "all":
            assert [(each.id, each.void) for each in found] == expected
        pages = board.history(player, 2)
        assert pages + (board.history(player, before=pages[-1]) if pages else []) == found


def walk_through_history(server, *rules, history="all", length=70, also_writing=None):
    machine, dice = HistoryMachine(server, *rules, history, also_writing), random.Random(repr((rules, history)))
    steps = {
        lambda: machine.submit(dice, None): 12,
        lambda: machine.submit(dice, machine.random_time(dice)): 12,
        lambda: machine.submit_many(dice, dice.random() < 0.5): 6,
        lambda: machine.void_any(dice): 10,
        machine.undo: 3,
        lambda: machine.ban_or_unban(dice.choice([*machine.banned, *machine.banned, dice.choice(PLAYERS)])): 3,
        lambda: machine.remove(dice.choice(PLAYERS)): 0.5,
        lambda: machine.the_past_matches(dice): 3,
        lambda: machine.the_history_matches(dice): 2,
    }
    if not machine.is_game:
        steps[lambda: machine.freeze_or_reveal(dice)] = 4
    if machine.scoring.matches:
        steps[lambda: machine.submit_match(dice, dice.choice([None, machine.random_time(dice)]))] = 12
    if history != "all":
        # A new bound is applied at once.
        bounds = itertools.cycle([history + 1, history])
        steps[lambda: machine.board.create(history=next(bounds))] = 5
    later = [machine.today + timedelta(ahead) for ahead in range(1, machine.span)]
    for step in dice.choices(list(steps), list(steps.values()), k=length):
        step()
        for day in {machine.days[0], machine.sent[-1].day if machine.sent else machine.days[0]}:
            machine.the_standings_match(day)
    for day in machine.days + later:
        machine.the_standings_match(day)
    machine.board.unfreeze()
    for sent in machine.sent:
        sent.held = False
    for player in list(machine.banned):
        machine.ban_or_unban(player)
    for day in machine.days + later:
        machine.the_standings_match(day)
