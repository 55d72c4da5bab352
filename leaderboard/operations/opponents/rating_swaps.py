"""The swap on a rated board, where the records of a game's players are worked out together."""

from collections.abc import Sequence

from leaderboard.model.records import Record, Score, from_stored, to_stored
from leaderboard.model.rules import Rules
from leaderboard.operations.writing.swaps import Key, Swaps
from leaderboard.scoring.rated_games import Ratings, length_of
from leaderboard.storage.known_records import KnownRecords


def key_of(board: str, rules: Rules, player: str) -> Key:
    """A record that the board had under other rules is of no use even as a guess."""
    return board, None, rules.scoring, player


class RatingSwaps(Swaps):
    def __init__(
        self,
        known: KnownRecords,
        rules: Rules,
        board: str,
        players: Sequence[str],
        scores: Sequence[Score],
        in_bulk: bool,
    ) -> None:
        self._players = players
        self._key_of = {player: key_of(board, rules, player) for player in players}
        super().__init__(known, rules, [self._key_of[player] for player in players], scores, (), in_bulk=in_bulk)

    def fields(self) -> dict[str, object]:
        rules, players = self._rules, self._players
        firsts = {player: self._starts[key][0] for player, key in self._key_of.items()}
        ratings = Ratings(rules, {player: from_stored(stored) for player, stored in firsts.items()})
        afters: list[Record | None] = []
        befores: list[Record | None] = []
        while (start := len(afters)) < len(players):
            game = slice(start, start + length_of(self._scores[start]))
            befores += map(ratings.records.get, players[game])
            if start not in self.skipped:
                ratings.play(players[game], self._scores[game])
            afters += map(ratings.records.get, players[game])
        fields: dict[str, object] = {}
        latest = dict(firsts)
        if self._in_bulk and not self.skipped:
            latest = {player: to_stored(record, rules) for player, record in ratings.records.items()}
            self._sent = [[firsts[player], latest[player]] for player in firsts]
            fields = {"in_bulk": True, "afters": [each and each.score for each in afters] if rules.history else None}
        else:
            self._sent = [False] * len(players)
            for row, player in enumerate(players):
                if row not in self.skipped:
                    self._sent[row] = [latest[player], new := to_stored(afters[row], rules)]
                    latest[player] = new
        if rules.history:
            fields["rating_changes"] = list(map(ratings.change, befores, afters))
        for player, stored in latest.items():
            self._known.put(self._key_of[player], [stored])
        return fields | {"swaps": self._sent}
