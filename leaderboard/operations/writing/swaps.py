"""The client's side of the swap: folds scores from the records that their players are expected to have.

lua/scores/swap.lua stores the new records only if it finds the old ones.
"""

from collections.abc import Mapping, Sequence
from typing import Any

from leaderboard.model.errors import LeaderboardError
from leaderboard.model.records import Score, Stored, from_stored, to_stored
from leaderboard.model.rules import Rules
from leaderboard.scoring.folding import check, fold, fold_each
from leaderboard.storage.known_records import KnownRecords

Redo = Sequence[Mapping[str, Any]]
"""An item for each row to send again: its `row`, from 1, and either the stored `records`, `skipped` or `late`."""
Key = tuple[Any, ...]
"""Tells one player's records from any other's. Its last item is the player."""
_MOST_BYTES = 1 << 20


class Swaps:
    """The swaps for the rows of one request."""

    def __init__(
        self,
        known: KnownRecords,
        rules: Rules,
        keys: Sequence[Key],
        scores: Sequence[Score],
        only_existing: Sequence[object],
        *,
        is_atomic: bool = True,
        in_bulk: bool = False,
    ) -> None:
        """Rows with the same key go to the same records. Unless `is_atomic`, each row is refused on its own."""
        self._known, self._rules, self._is_atomic, self._in_bulk = known, rules, is_atomic, in_bulk
        self._keys, self._scores, self._only_existing = keys, scores, only_existing
        self._starts: dict[Key, Sequence[Stored]] = {}
        for key in keys:
            found = known.get(key)
            self._starts[key] = found if found and len(found) == (rules.span or 1) else [False] * (rules.span or 1)
        self._sent: list[Any] = []
        self.skipped: set[int] = set()
        """The rows that the script will not fold, because of a ban or a repeated id."""
        self._late: set[int] = set()
        self.was_wrong = False
        """Whether a guess has turned out wrong."""
        self._is_confirmed = False
        """Whether the script has seen the records in `_starts`."""

    def fields(self) -> dict[str, object]:
        """The request's fields. A score that the rules refuse raises here, once its old records are confirmed."""
        if self._in_bulk and not self.skipped:
            return self._fields_in_bulk()
        self._sent, latest, rules = [False] * len(self._keys), dict(self._starts), self._rules
        for row, key in enumerate(self._keys):
            if row in self.skipped or row in self._late:
                continue
            swap, scores = list[Stored](), [self._scores[row]]
            try:
                for stored in latest[key]:
                    old = from_stored(stored)
                    is_skipped = self._only_existing[row] and latest[key][0] is False
                    new = old if is_skipped else fold(old, scores, rules)
                    check(key[-1], new, rules)
                    swap += stored, stored if new is old else to_stored(new, rules)
            except LeaderboardError:
                if self._is_confirmed and (self._is_atomic or row == 0):
                    raise
                continue
            self._sent[row], latest[key] = swap, swap[1::2]
            self._known.put(key, latest[key])
        return {"swaps": self._sent}

    def _fields_in_bulk(self) -> dict[str, object]:
        """One swap for each player, as lua/scores/bulk.lua takes them."""
        rows_of: dict[Key, list[int]] = {key: [] for key in self._starts}
        for row, key in enumerate(self._keys):
            rows_of[key].append(row)
        swaps, afters, rules = list[Any](), list[float]([0] * len(self._keys)), self._rules
        for key, rows in rows_of.items():
            (stored,), scores = self._starts[key], list(map(self._scores.__getitem__, rows))
            record = from_stored(stored)
            try:
                new, totals = fold_each(record, scores, rules) if rules.history else (fold(record, scores, rules), ())
                check(key[-1], new, rules)
            except LeaderboardError:
                if self._is_confirmed:
                    raise
                swaps.append(False)
                continue
            for row, total in zip(rows, totals, strict=False):
                afters[row] = total
            swaps.append([stored, new_stored := stored if new is record else to_stored(new, rules)])
            self._known.put(key, [new_stored])
        self._sent = swaps
        return {"swaps": swaps, "in_bulk": True, "afters": afters if rules.history else None}

    def most_rows(self) -> int | None:
        """If the latest `fields` would take the server too long, the even number of rows that a step may have."""
        if not self._is_atomic or len(self._keys) <= 2:
            return None
        size = sum(len(each[1]) + len(each[2]) for swap in self._sent if swap for each in swap if type(each) is list)
        return max(2, len(self._keys) * _MOST_BYTES // size // 4 * 2) if size > _MOST_BYTES else None

    def learn(self, redo: Redo, applied: int = 0) -> None:
        """Takes in a script's reply. The first `applied` rows are done with, and the others have changed nothing."""
        found = {item["row"] - 1: item["records"] for item in redo if "records" in item}
        self.skipped = {item["row"] - 1 for item in redo if "skipped" in item}
        self._late |= {item["row"] - 1 for item in redo if "late" in item}
        self._is_confirmed, met = bool(found), set()
        self.was_wrong |= bool(redo)
        for row, key in enumerate(self._keys[applied:], applied):
            # Only a player's first row meets the stored records.
            if key not in met and row not in self.skipped:
                met.add(key)
                guessed = self._sent[row][::2] if applied and self._sent[row] else self._starts[key]
                self._starts[key] = found.get(row, guessed)
                self._known.put(key, self._starts[key])

    def withdraw(self, earlier: "Swaps") -> None:
        """For swaps that will not be sent, because they were folded on top of `earlier` ones that were wrong."""
        for key in self._starts.keys() - earlier._starts.keys():
            self._known.put(key, self._starts[key])

    def forget_late(self) -> None:
        self._late.clear()
