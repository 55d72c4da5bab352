"""Rates the games of a stored board, as they are written and when its history is replayed.

A game is a run of scores, one for each player. A match has two, whose amounts are 1, ½ or 0. A ranking's amounts are
places, and each has the `seat` that `batches.checked_ranking` describes.
"""

from collections.abc import Iterable, Iterator, Sequence

from leaderboard.model.log import REMOVE, Logged
from leaderboard.model.records import Record, Scored
from leaderboard.model.rules import Rules
from leaderboard.scoring.formats.ratings import Elo, OpenSkill, model_of

Game = Sequence[Logged]
"""The entries of one game, or the one entry of a removal."""


def length_of(first: Scored) -> int:
    """The number of scores in the game that begins with `first`."""
    return 1 if first.mode == REMOVE else first.details["seat"][1] if "seat" in first.details else 2


class Ratings:
    """Players' records, as the games so far have left them. None is no record."""

    def __init__(self, rules: Rules, records: dict[str, Record | None]) -> None:
        self._model, self.records = model_of(str(rules.scoring)), records
        self._start = self._model.start if isinstance(self._model, Elo) else 0.0

    def play(self, players: Sequence[str], scores: Sequence[Scored]) -> None:
        model, records = self._model, self.records
        if scores[0].mode == REMOVE:
            records[players[0]] = None
        elif "seat" not in scores[0].details:
            home, away = players
            records[home], records[away] = model.duel(records.get(home), records.get(away), scores[0].amount)
        else:
            assert isinstance(model, OpenSkill)
            sides: dict[tuple[int, float], list[str]] = {}
            for player, score in zip(players, scores, strict=True):
                sides.setdefault((score.details["seat"][0], score.amount), []).append(player)
            records.update(model.game(records, list(sides.values()), [place for _, place in sides]))

    def change(self, before: Record | None, after: Record | None) -> float:
        """A player who has no record counts as having a newcomer's rating."""
        return (after.score if after else self._start) - (before.score if before else self._start)

    def replay(self, games: Iterable[Game]) -> None:
        for game in games:
            if not game[0].void:
                self.play([entry.player for entry in game], game)


class Games:
    """Puts a log's entries together into games, though a page may end in the middle of one."""

    def __init__(self) -> None:
        self._begun: list[Logged] = []

    def in_page(self, entries: Iterable[Logged]) -> Iterator[Game]:
        for entry in entries:
            self._begun.append(entry)
            if len(self._begun) == length_of(self._begun[0]):
                yield self._begun
                self._begun = []
