"""Decides which snapshots become frames. Changes of place are drawn sooner than changes of numbers alone."""

from leaderboard import Snapshot

PODIUM = 3
"""A change of order among this many top rows is drawn at once, unless the last such change was only just drawn."""
LEAP = 4
"""A move is drawn at once if it is this many places longer than three times the board's usual move."""
PLACES_SECONDS = 1 / 12
"""The least time between two frames for any other change of place. It grows where every read finds rows shuffled."""
NUMBERS_SECONDS = 1 / 5
"""The least time from one change on screen to a frame in which only numbers change."""
TICK_SECONDS = 0.09
"""A board that stands still has frames too, for its countdown and the marks that fade."""


class Pacer:
    """A frame is drawn whole or not at all, so the screen always shows one instant."""

    def __init__(self) -> None:
        self._shown: Snapshot | None = None
        self._shown_order: list[str] = []
        self._last_places: dict[str, int] = {}
        self._shown_at = self._numbers_at = self._places_at = self._podium_at = float("-inf")
        self._usual_move = 0.0
        """A running median of the longest move from one read to the next."""

    def admits(self, snapshot: Snapshot, now: float, *, forced: bool = False) -> bool:
        """Call it for each read. If it returns True, the caller must draw the snapshot."""
        shown, order = self._shown, [entry.player for entry in snapshot.rows]
        has_leap, has_moved = self._has_leap(order), order != self._shown_order
        has_changed = shown is None or has_moved or contents(shown) != contents(snapshot)
        if forced or has_leap:
            is_due = True
        elif order[:PODIUM] != self._shown_order[:PODIUM] and now - self._podium_at >= NUMBERS_SECONDS:
            is_due, self._podium_at = True, now
        elif has_changed:
            is_move_due = has_moved and now - self._places_at >= PLACES_SECONDS * (1 + self._usual_move / 2)
            is_due = is_move_due or now - self._numbers_at >= NUMBERS_SECONDS
        else:
            is_due = now - self._shown_at >= TICK_SECONDS
        if is_due:
            self._places_at = now if has_moved else self._places_at
            self._numbers_at = now if has_changed else self._numbers_at
            self._shown, self._shown_order, self._shown_at = snapshot, order, now
        return is_due

    def _has_leap(self, order: list[str]) -> bool:
        before, self._last_places = self._last_places, {player: at for at, player in enumerate(order)}
        # Whoever comes onto the screen or leaves it has gone at least as far as the row below it.
        moves = [abs(before.get(player, len(order)) - at) for at, player in enumerate(order)]
        moves += [len(before) - before[player] for player in before.keys() - self._last_places.keys()]
        longest, usual = max(moves, default=0), self._usual_move
        self._usual_move = max(0.0, usual + (0.2 if longest > usual else -0.2))
        return longest >= LEAP + 3 * usual


def contents(snapshot: Snapshot) -> object:
    """The parts of a snapshot that change only when the board is written to."""
    # A cohort's count of updates is that of its whole league.
    updates = None if snapshot.cohort else snapshot.updates
    return updates, snapshot.size, snapshot.players_waiting, snapshot.rows, snapshot.around
