"""Compares the simulator's ledger with what the server gained during the run."""

from collections import defaultdict

from leaderboard import Server
from simulator.cohort_audit import CohortAudit, Scores
from simulator.tally import Tally


class Audit:
    def __init__(self, server: Server, name: str) -> None:
        self.server, self.name = server, name
        self.board = server.board(name)
        self.gained: defaultdict[str, float] = defaultdict(float)
        self.mismatches: list[str] = []
        seasons = self.board.seasons()
        self.counted = {season.label for season in seasons[1:]}
        rules, label = self.board.rules(), seasons[0].label if seasons else None
        self._is_game = bool(rules.leagues) and self.board.info().owner == name
        scores = self._read(label)
        self._cohorts = CohortAudit(server.game(name), label, scores) if self._is_game and rules.cohort else None
        for player, score in _totals(scores).items():
            self.gained[player] -= score

    def count_ended_seasons(self) -> None:
        """Count the seasons that have ended, before `keep` lets them expire."""
        for season in reversed(self.board.seasons()[1:]):
            if season.label not in self.counted:
                self._count(season.label, ended=True)
                self.counted.add(season.label)

    def differences(self, tally: Tally) -> list[str]:
        """Describe each way in which the server differs from the ledger. Call it once, after the last write."""
        labels: list[str | None] = [season.label for season in self.board.seasons()]
        for label in reversed(labels or [None]):
            if label not in self.counted:
                self._count(label, ended=label in labels[1:])
        if self._cohorts:
            self.mismatches += self._cohorts.check_last_moves()
        for player in sorted(self.gained.keys() | tally.acknowledged.keys()):
            sent, found = tally.acknowledged[player], round(self.gained[player], 6)
            if not sent <= found <= sent + tally.uncertain[player]:
                self.mismatches.append(f"{player}: sent {sent:,}, the server gained {found:,.15g}")
        return self.mismatches

    def _scores(self, name: str, label: str | None) -> dict[str, float]:
        board = self.server.board(name)
        return {entry.player: entry.score for entry in (board.season(label) if label else board).standings()}

    def _read(self, label: str | None) -> Scores:
        """A board that is not a game counts as one league."""
        leagues = self.board.rules().leagues if self._is_game else ()
        names = {league: f"{self.name}/{league}" for league in leagues} or {"": self.name}
        return {league: self._scores(name, label) for league, name in names.items()}

    def _count(self, label: str | None, *, ended: bool) -> None:
        """Add a season's scores to `gained`, and check its hall and its cohorts."""
        rules, scores = self.board.rules(), self._read(label)
        totals = _totals(scores)
        plain_sum = self._is_game and rules.hall == "sum" and not rules.weights
        if plain_sum and self._scores(f"{self.name}/hall", label) != totals:
            self.mismatches.append(f"the hall of season {label} differs from its leagues")
        if self._cohorts:
            self.mismatches += self._cohorts.check_season(label, scores, ended=ended)
        for player, score in totals.items():
            self.gained[player] += score


def _totals(scores: Scores) -> dict[str, float]:
    totals: defaultdict[str, float] = defaultdict(float)
    for players in scores.values():
        for player, score in players.items():
            totals[player] += score
    return totals
