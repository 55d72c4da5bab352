"""Stages a reveal for an audience: a score is uncovered where its player stands, who then climbs row by row."""

from collections.abc import Callable
from typing import NamedTuple

from dashboard.live.frame import Frame, Row
from dashboard.live.table import number_text
from leaderboard import Entry

PAUSE_SECONDS, STEP_SECONDS, CLIMB_SECONDS = 0.7, 0.22, 1.8
"""The wait before a climb, the time for each row of it, and the most that a whole one takes."""
REST_SECONDS = 2.0
"""How long the screen stays on a player after their climb."""
_NEXT_SECONDS, _FINALE_SECONDS = 120.0, 30.0
_MOST_AT_ONCE = 3
"""Where more players than this are uncovered between two frames, the freeze was simply lifted."""


class Climb(NamedTuple):
    row: Row
    origin: int
    goal: int
    """Both are indexes into the frame's rows."""
    old_ranks: dict[str, int]
    began: float

    @property
    def ends(self) -> float:
        return self.began + PAUSE_SECONDS + min(CLIMB_SECONDS, STEP_SECONDS * abs(self.origin - self.goal))

    def row_at(self, now: float) -> int:
        moving = self.ends - self.began - PAUSE_SECONDS
        done = 1 if now >= self.ends or moving <= 0 else max(0.0, (now - self.began - PAUSE_SECONDS) / moving)
        return self.origin + int((self.goal - self.origin) * done)


class Scene(NamedTuple):
    rows: list[tuple[Row, Entry]]
    focus: int
    """The index of the row that must be on screen."""
    lit: tuple[Row, ...]
    act: str
    """One of "uncovered", "placed", "next" and "finale"."""
    places: int = 0
    """How many places the player has gained."""


class Reveal:
    """It needs frames that have the board from its first row."""

    def __init__(self) -> None:
        self._frame: Frame | None = None
        self._climb: Climb | None = None
        self._until = float("-inf")

    def observe(self, frame: Frame | None, now: float) -> None:
        last, self._frame = self._frame, frame
        if not (
            last and frame and (last.view.source, last.snapshot.season) == (frame.view.source, frame.snapshot.season)
        ):
            self._climb, self._until = None, float("-inf")
        elif last.snapshot.frozen and last.snapshot.start == frame.snapshot.start == 1:
            self._notice_uncovered(last, frame, now)
            if not frame.snapshot.frozen:
                # The freeze may end a frame after its last score is uncovered.
                self._until = min(self._until, now + _FINALE_SECONDS)
        elif frame.snapshot.frozen and not last.snapshot.frozen:
            self._climb, self._until = None, float("-inf")

    def _notice_uncovered(self, last: Frame, frame: Frame, now: float) -> None:
        before = {row.player: (index, row) for index, row in enumerate(last.rows)}
        newcomers_are_known = len(last.rows) == last.snapshot.size and last.snapshot.players_waiting
        uncovered = [
            (index, row)
            for index, row in enumerate(frame.rows)
            if not row.waiting and (before[row.player][1].waiting if row.player in before else newcomers_are_known)
        ]
        if not uncovered:
            return
        goal, row = uncovered[0]
        origin = min(len(frame.rows) - 1, before[row.player][0] if row.player in before else len(frame.rows))
        climb = Climb(row, origin, goal, {each.player: each.rank for each in last.rows}, now)
        self._climb = climb if len(uncovered) <= _MOST_AT_ONCE else None
        self._until = now + _NEXT_SECONDS

    def is_on(self, now: float) -> bool:
        return now < self._until

    def stop(self) -> None:
        self._until = float("-inf")

    def scene(self, now: float) -> Scene | None:
        frame, climb = self._frame, self._climb
        if not (frame and frame.rows and frame.snapshot.start == 1 and self.is_on(now)):
            return None
        rows = list(zip(frame.rows, frame.snapshot.rows, strict=True))
        at = next((n for n, (row, _) in enumerate(rows) if climb and row.player == climb.row.player), None)
        if climb and at is not None and now < climb.ends + REST_SECONDS:
            if now < climb.ends:
                return _midway(rows, at, climb, min(climb.row_at(now), len(rows) - 1))
            row = rows[at][0]
            return Scene(rows, at, (row,), "placed", climb.old_ranks.get(row.player, row.rank) - row.rank)
        if not frame.snapshot.frozen:
            winners = tuple(row for row, _ in rows if row.place == 1)
            return Scene(rows, 0, winners, "finale") if winners else None
        waiting = [n for n, (row, _) in enumerate(rows) if row.waiting]
        # Those who are not on the board yet come first, and will enter at its foot.
        if len(waiting) < frame.snapshot.players_waiting:
            return Scene(rows, len(rows) - 1, (), "next")
        return Scene(rows, waiting[-1], (rows[waiting[-1]][0],), "next") if waiting else None


def announcement(frame: Frame, scene: Scene, shortened: Callable[[str], str]) -> str:
    """What the audience is told. `shortened` makes a name fit for the screen."""
    names = " and ".join(shortened(row.name) for row in scene.lit[:3]) + " and others" * (len(scene.lit) > 3)
    if scene.act == "next":
        return f"Next: {names or 'a new name'}"
    row = scene.lit[0]
    score = number_text(row.score, frame.snapshot.rules.display, frame.table.score_decimals)
    if scene.act == "finale":
        verb = "share first place" if len(scene.lit) > 1 else "wins" if frame.snapshot.final else "is first"
        return f"★ {names} {verb} with {score} ★"
    if scene.act == "uncovered":
        return f"{names} has {score}…"
    if row.is_guest:
        return f"{names} has {score}, as a guest"
    moved = "climbs to" if scene.places > 0 else "falls to" if scene.places else "is"
    return f"{names} {'takes the lead' if row.rank == 1 and scene.places else f'{moved} #{row.rank:,}'} with {score}"


def _midway(rows: list[tuple[Row, Entry]], at: int, climb: Climb, index: int) -> Scene:
    """Those whom the player has yet to pass keep their old ranks, and no mark gives the outcome away."""
    unpassed = range(min(at, index), max(at, index) + 1)
    staged = [
        (row._replace(move=0, rank=climb.old_ranks.get(row.player, row.rank) if n in unpassed else row.rank), entry)
        for n, (row, entry) in enumerate(rows)
    ]
    row, entry = staged.pop(at)
    first_rank = climb.old_ranks.get(row.player, index + 1)
    row = row._replace(rank=first_rank if index == climb.origin else index + 1)
    staged.insert(index, (row, entry))
    return Scene(staged, index, (row,), "uncovered")
