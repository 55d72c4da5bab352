"""Compares the simulator's ledger with what the server gained during the run."""

from collections import defaultdict

from leaderboard import Server
from simulator.tally import Tally


class Audit:
    def __init__(self, server: Server, name: str) -> None:
        self.server, self.name = server, name
        self.board = server.board(name)
        self.gained: defaultdict[str, float] = defaultdict(float)
        self.mismatches: list[str] = []
        seasons = self.board.seasons()
        self.counted = {season.label for season in seasons[1:]}
        self._count(seasons[0].label if seasons else None, -1)

    def count_ended_seasons(self) -> None:
        """Count the seasons that have ended, before `keep` lets them expire."""
        for season in self.board.seasons()[1:]:
            if season.label not in self.counted:
                self._count(season.label, 1, finished=True)
                self.counted.add(season.label)

    def differences(self, tally: Tally) -> list[str]:
        """Describe each way in which the server differs from the ledger. Call it once, after the last write."""
        labels: list[str | None] = [season.label for season in self.board.seasons()]
        for label in labels or [None]:
            if label not in self.counted:
                self._count(label, 1, finished=True)
        for player in sorted(self.gained.keys() | tally.acknowledged.keys()):
            sent, found = tally.acknowledged[player], round(self.gained[player], 6)
            if not sent <= found <= sent + tally.uncertain[player]:
                self.mismatches.append(f"{player}: sent {sent:,}, the server gained {found:,.15g}")
        return self.mismatches

    def _scores(self, name: str, label: str | None) -> dict[str, float]:
        board = self.server.board(name)
        return {entry.player: entry.score for entry in (board.season(label) if label else board).standings()}

    def _count(self, label: str | None, sign: int, *, finished: bool = False) -> None:
        """Add a season's scores to `gained`, or subtract them if `sign` is -1. A finished one's hall is checked too."""
        rules = self.board.rules()
        is_game = rules.leagues and self.board.snapshot(count=0).owner == self.name
        totals: defaultdict[str, float] = defaultdict(float)
        for name in [f"{self.name}/{league}" for league in rules.leagues] if is_game else [self.name]:
            for player, score in self._scores(name, label).items():
                totals[player] += score
        plain_sum = finished and is_game and rules.hall == "sum" and not rules.weights
        if plain_sum and self._scores(f"{self.name}/hall", label) != totals:
            self.mismatches.append(f"the hall of season {label} differs from its leagues")
        for player, score in totals.items():
            self.gained[player] += sign * score
