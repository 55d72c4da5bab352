"""Whose score is typed next."""

from collections.abc import Sequence

from dashboard.live.editing.roster import Roster


class ScoreSheet:
    """One pass through the players, in the table's order at the start, since each score moves the rows."""

    def __init__(self, round_name: str | None = None) -> None:
        self.round = round_name
        self.order: Sequence[str] = ()
        self.expected: str | None = None
        """Whose turn it is."""
        self.is_closed = False
        """Set where a further score could be a correction as well as the start of the next round."""
        self._entered: set[str] = set()
        self._unplayed: set[str] = set()
        """Players whose 0 in this round only puts them on the board."""

    def take_order(self, roster: Roster) -> None:
        self.order = ()
        self.catch_up(roster)

    def catch_up(self, roster: Roster) -> None:
        """Takes in what other people have entered. Players whom they have added come last."""
        self.order = [player for player in dict.fromkeys([*self.order, *roster.names]) if player in roster.names]
        self._entered = (self._entered | roster.who_has(self.round)) - self._unplayed if self.round else set()

    def has_entered(self, player: str) -> bool:
        return player in self._entered

    def expect_next(self, after: str | None = None) -> str | None:
        """Gives the turn to the next player after `after` who lacks a score. In a round, the search wraps around."""
        at = self.order.index(after) + 1 if after in self.order else 0
        following = [*self.order[at:], *(self.order[:at] if self.round else ())]
        self.expected = next((player for player in following if player not in self._entered), None)
        return self.expected

    def enter(self, player: str) -> None:
        if self.round:
            self._entered.add(player)
            self._unplayed.discard(player)

    def add(self, player: str, *, has_played: bool) -> None:
        self.order = [*self.order, player]
        if has_played:
            self.enter(player)
        else:
            self._unplayed.add(player)

    def drop(self, player: str) -> None:
        if self.expected == player:
            self.expect_next(player)
        self.order = [each for each in self.order if each != player]
        self.expected = self.expected if self.expected != player else None

    def reopen(self, player: str, *, had_entered: bool) -> None:
        """After an undo, it is that player's turn again."""
        self.expected, self.is_closed = player, False
        if not had_entered:
            self._entered.discard(player)
