"""Players who are read in several steps and in no order, and are then ranked."""

from collections.abc import Iterable, Sequence

from leaderboard.model import checks, ranking, records
from leaderboard.model.results import Entry
from leaderboard.model.rules import Rules


class Unordered:
    def __init__(self) -> None:
        self.details = records.Collected()
        self._scores: dict[str, float] = {}
        self._stamps: dict[str, str] = {}
        self._sort_keys: dict[str, bytes] = {}

    def add(
        self,
        players: Sequence[str],
        scores: Iterable[str | float],
        stamps: Iterable[str | bool],
        sort_keys: Iterable[str],
        details: str | bool,
    ) -> None:
        """The last three are empty where the board has none. A stamp of False leaves the one from an earlier call."""
        self._scores.update(zip(players, map(float, scores), strict=True))
        self._stamps.update(pair for pair in zip(players, stamps, strict=False) if pair[1])  # type: ignore[misc]
        self._sort_keys.update(zip(players, map(checks.encode, sort_keys), strict=False))
        self.details.add(players, details)

    def discard(self, players: Iterable[str]) -> None:
        for player in players:
            for known in (self._scores, self._stamps, self._sort_keys):
                known.pop(player, None)

    def entries(self, rules: Rules) -> list[Entry]:
        stamps = dict.fromkeys(self._scores, "") | self._stamps if rules.ties == "first" else None
        players = ranking.best_first(self._sort_keys or self._scores, rules.order, stamps)
        entries = ranking.ranked_among_themselves(players, self._scores, rules, self._sort_keys)
        self.details.attach_to(entries, rules)
        return entries
