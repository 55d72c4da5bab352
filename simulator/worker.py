"""Sends one worker's share of the race. Every worker generates the whole race, so their number changes no result."""

import math
import sys
import time
from collections.abc import Callable
from itertools import chain, islice

from leaderboard import BannedError, LeaderboardError, Server, ServerRefusedError, UnavailableError
from simulator import population, race
from simulator.plan import Plan, open_board
from simulator.tally import Tally

Rows = list[tuple[str, int]]
_MOST_BEHIND = 2.0
_ATOMIC_ROWS = 200
"""The most rows that a game takes in one step."""


class Worker:
    def __init__(self, server: Server, plan: Plan, number: int, *, new_game: bool) -> None:
        self.plan, self.number, self.tally = plan, number, Tally()
        self.board = open_board(server, plan.name)
        self.ids = population.players(plan.players)[0]
        rules = self.board.rules()
        self.leagues = rules.leagues
        self.most_rows = rules.within_cohort_step(_ATOMIC_ROWS) if plan.verify and rules.cohort else sys.maxsize
        """A longer call could go on writing to a season after its promotions, which would fail --verify."""
        self.unplaced = set(range(number, race.initial_players(plan.players), plan.workers)) if new_game else set()
        draws = race.updates(plan.players, plan.seed)
        # The first draw sets the race up, which must not count as time spent writing.
        self.race = islice(chain([next(draws)], draws), plan.most_updates)

    def run(self, stopped: Callable[[], bool]) -> None:
        plan = self.plan
        self._send(list(islice(self.race, plan.head_start)))
        began = origin = time.monotonic()
        end = began + (math.inf if plan.duration is None else plan.duration)
        step, paced = plan.batch_size * plan.workers, 0
        while not self.tally.fatal and (draws := list(islice(self.race, step))):
            if plan.rate:
                # After an outage, carry on at the asked rate instead of flooding the server to catch up.
                origin = max(origin, time.monotonic() - _MOST_BEHIND - paced / plan.rate)
                due = origin + paced / plan.rate
                while (wait := min(due, end) - time.monotonic()) > 0 and not stopped():
                    time.sleep(min(wait, 0.05))
            if stopped() or time.monotonic() >= end:
                break
            self._send(draws)
            paced += len(draws)
        # A timed run lasts its whole duration, even if all its updates have been sent.
        while plan.updates is None and time.monotonic() < end and not (stopped() or self.tally.fatal):
            time.sleep(0.002)
        self.tally.seconds = time.monotonic() - began

    def _send(self, draws: list[tuple[int, int]]) -> None:
        if self.plan.workers > 1:
            draws = [draw for draw in draws if draw[0] % self.plan.workers == self.number]
        ids, rows = self.ids, []
        if self.unplaced:
            first_by_league: dict[str, Rows] = {}
            for player, points in draws:
                if player in self.unplaced:
                    self.unplaced.remove(player)
                    league = self.leagues[race.starting_league(player, self.plan.players, len(self.leagues))]
                    first_by_league.setdefault(league, []).append((ids[player], points))
                else:
                    rows.append((ids[player], points))
            for league, first_scores in first_by_league.items():
                self._write(first_scores, league)
        else:
            rows = [(ids[player], points) for player, points in draws]
        if self.plan.batch == 1:
            for row in rows:
                self._write([row])
        elif rows:
            self._write(rows)

    def _write(self, rows: Rows, league: str | None = None) -> None:
        for start in range(0, len(rows), self.most_rows):
            if not self.tally.fatal:
                self._call(rows[start : start + self.most_rows], league)

    def _call(self, rows: Rows, league: str | None) -> None:
        tally, began, done = self.tally, time.perf_counter(), [0]
        try:
            if len(rows) == 1:
                self.board.submit(*rows[0], mode="add", league=league)
            else:
                self.board.submit_many(rows, mode="add", league=league, progress=done.append)
        except LeaderboardError as error:
            rows, failed = rows[: done[-1]], rows[done[-1] :]
            self._fail(error, failed)
        else:
            tally.time_call(time.perf_counter() - began)
        tally.updates += len(rows)
        if self.plan.verify:
            for player, points in rows:
                tally.acknowledged[player] += points

    def _fail(self, error: LeaderboardError, rows: Rows) -> None:
        if isinstance(error, BannedError):
            return  # As in a batch, a banned player is skipped.
        self.tally.errors += len(rows)
        self.tally.last_error = str(error)
        self.tally.fatal = not isinstance(error, UnavailableError | ServerRefusedError)
        if isinstance(error, UnavailableError) and error.uncertain:
            for player, points in rows:
                self.tally.uncertain[player] += points
