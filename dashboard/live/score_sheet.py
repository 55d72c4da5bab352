"""Whose score is typed next, and for which round."""

import re
from collections.abc import Sequence

from leaderboard import Entry, Snapshot

_NUMBERED = re.compile(r"(.*?)(\d{1,9})", re.DOTALL)


def rounds_of(snapshot: Snapshot) -> tuple[str, ...]:
    return snapshot.held_rounds or snapshot.rounds


def round_after(rounds: Sequence[str]) -> str:
    """A new name in the style of the last: R4 after R3."""
    found = _NUMBERED.fullmatch(rounds[-1]) if rounds else None
    start, number = (found[1], int(found[2]) + 1) if found else ("", len(rounds) + 1)
    while (name := f"{start}{number:0{len(found[2]) if found else 1}}") in rounds:
        number += 1
    return name


def round_named(text: str, rounds: Sequence[str]) -> str:
    """The round that the user means, where 3 or "round 3" stands for Round 3. Other text names a new one."""
    known = [*rounds, round_after(rounds)]
    alike = [name for name in known if name.casefold() == text.casefold()]
    if not alike and text.isdecimal():
        alike = [name for name in known if (found := _NUMBERED.fullmatch(name)) and int(found[2]) == int(text)]
    return text if text in known or len(alike) != 1 else alike[0]


class ScoreSheet:
    """It keeps the order that the table had when the typing began, since each score moves the rows."""

    def __init__(self) -> None:
        self.round: str | None = None
        self.expected: str | None = None
        """The player whom `advance` last gave."""
        self._order: list[str] = []
        self._done: set[str] = set()
        self._added: set[str] = set()
        """Players whose 0 in this round only puts them on the board."""

    def open_round(self, name: str) -> None:
        self.round, self.expected, self._order, self._done, self._added = name, None, [], set(), set()

    def choose_round(self, snapshot: Snapshot) -> str | None:
        """The last round if it is unfinished, and else a new one. Returns the first player who lacks it."""
        rounds = rounds_of(snapshot)
        self.open_round(rounds[-1] if rounds else round_after(rounds))
        done = self._have_round(snapshot.rows, snapshot)
        lacking = next((entry.player for entry in snapshot.rows if entry.player not in done), None)
        if rounds and snapshot.rows and lacking is None:
            self.open_round(round_after(rounds))
        return lacking

    def _have_round(self, entries: Sequence[Entry], snapshot: Snapshot) -> set[str]:
        """A round in which all have 0 has not begun. A freeze hides its scores' rounds, so those count for the last."""
        name = self.round or ""
        scores = {entry.player: entry.rounds[name] for entry in entries if name in entry.rounds}
        held = snapshot.waiting if (self.round,) == snapshot.held_rounds[-1:] else ()
        return {*(scores if any(scores.values()) else ()), *held} - self._added

    def begin(self, entries: Sequence[Entry], unlisted: Sequence[str], snapshot: Snapshot) -> None:
        """Go by the order of `entries` from now on. The `unlisted` have only held scores."""
        self._order = list(dict.fromkeys([*(entry.player for entry in entries), *unlisted]))
        self._done = self._done | self._have_round(entries, snapshot) if self.round else set()

    def note_added(self, player: str) -> None:
        self._added.add(player)
        self.expected = None

    def advance(self, player: str) -> str | None:
        """Returns who comes after `player`, or None if that was the last. A correction goes on to the next row."""
        is_correction = player in self._done
        at = self._order.index(player) + 1 if player in self._order else 0
        following = self._order[at:] + self._order[: max(0, at - 1)] * bool(self.round)
        if self.round:
            self._done.add(player)
            self._added.discard(player)
        lacking = [each for each in following if each not in self._done]
        self.expected = next(iter((following or [player]) if is_correction else lacking), None)
        return self.expected

    def is_done(self, player: str) -> bool:
        return player in self._done

    def take_back(self, player: str, round_name: str | None, order: Sequence[str]) -> None:
        """After an undo. `order` is the one that held when the score was typed."""
        if round_name and round_name != self.round:
            self.open_round(round_name)
            self._done = set(order)
        self._done.discard(player)
        self._order, self.expected = list(order), player

    @property
    def order(self) -> Sequence[str]:
        return self._order
