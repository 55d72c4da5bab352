"""Says what a score event did to a player's rounds or values, for the activity feed."""

from collections.abc import Mapping
from typing import NamedTuple

from dashboard.live.table import ABSENT, number_text, round_title
from leaderboard import Event, Rules, Snapshot

Values = Mapping[str, float]
_State = tuple[float | None, Values]
"""A score, and the values that went with it."""


class Change(NamedTuple):
    subject: str
    """What `points` is of, such as a round. Empty for the score itself."""
    points: str
    is_score: bool = True
    """Whether `points` is in the unit of the board's scores."""
    dropped: bool = False


UPDATED = Change("updated", "", is_score=False)
"""A change to nothing that the table shows."""


class RecordChanges:
    """An event has only a player's new values, so this keeps the old values of the players on screen."""

    def __init__(self) -> None:
        self._rules = Rules()
        # Each player's last two states, because a snapshot can show a change before its event arrives.
        self._states: dict[str, tuple[_State, _State]] = {}

    def observe(self, snapshot: Snapshot) -> None:
        self._rules, known, self._states = snapshot.rules, self._states, {}
        for entry in (*snapshot.rows, *snapshot.around) if snapshot.values else ():
            state = entry.score, entry.values
            earlier, latest = known.get(entry.player, (state, state))
            self._states[entry.player] = (earlier if latest == state else latest), state

    def describe(self, event: Event, before: Values | None) -> Change | None:
        """`before` is from `follow`. Returns None where the change of the score says it best."""
        after = event.values or {}
        if self._rules.matches and before is not None and (result := _match_result(before, after)):
            return result
        if event.round is not None and event.rounds and event.round in event.rounds:
            # An event lists the rounds best first.
            counted = self._rules.rounds
            dropped = isinstance(counted, int) and list(event.rounds).index(event.round) >= counted
            points = number_text(event.rounds[event.round], self._rules.display)
            return Change(round_title(event.round), points, dropped=dropped)
        if event.score != event.previous_score:
            return None
        display = "rounded" if self._rules.display == "rounded" else "number"
        tiebreaks = () if self._rules.has_notes else self._rules.tiebreaks
        for name in (*(tiebreak.name for tiebreak in tiebreaks), *self._rules.values):
            if before is not None and before.get(name) != after.get(name):
                return Change(name, number_text(after[name], display) if name in after else ABSENT, is_score=False)
        return UPDATED

    def follow(self, event: Event) -> Values | None:
        """Call it for every score event. Returns the player's values before it, or None if they are not known."""
        before = None
        if event.player is not None and event.player in self._states:
            # The event may also have a hidden value, which entries lack.
            shown = {name: number for name, number in (event.values or {}).items() if name in self._rules.values}
            state, (earlier, latest) = (event.score, shown), self._states[event.player]
            score, values = earlier if latest == state else latest
            before = values if score == event.previous_score else None
            self._states[event.player] = state, state
        return {} if event.previous_score is None else before


def _match_result(before: Values, after: Values) -> Change | None:
    """Such as "won 2–1", if the values differ by exactly one match."""
    gained = {name: round(number - before.get(name, 0), 9) for name, number in after.items()}
    for name, verb in (("won", "won"), ("drawn", "drew"), ("lost", "lost")):
        if gained.get("played") == gained.get(name) == 1:
            goals = (number_text(gained.get(side, 0)) for side in ("for", "against"))
            return Change(verb, "–".join(goals), is_score=False)
    return None
