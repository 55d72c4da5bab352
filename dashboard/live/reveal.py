"""Stages a reveal for an audience: a score is uncovered where its player stands, who then climbs row by row."""

import math
from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from dashboard.live.frame import Frame, Pairs, Row
from dashboard.live.table import number_text
from dashboard.live.uncovering import Step, steps, uncovered

PAUSE_SECONDS, STEP_SECONDS, CLIMB_SECONDS = 0.7, 0.22, 1.8
"""The wait before a climb, the time for each row of it, and the most that a whole one takes."""
REST_SECONDS, HURRIED_REST_SECONDS = 2.0, 0.6
"""How long the screen stays on a player after their climb, and how long if the next player is already uncovered."""
FINALE_SECONDS, _NEXT_SECONDS = 30.0, 120.0
_HURRY = 4
"""A climb is this many times faster while other players wait for their turn."""
_MOST_AT_ONCE, _MOST_AT_THE_END = 15, 3
"""The freeze was simply lifted if more players than this are uncovered between two frames, or in its last frame."""
_MOST_IN_LINE = 60
_MOST_NAMED = 30


class Scene(NamedTuple):
    rows: Pairs
    focus: int
    """The index of the row that must be on screen."""
    lit: tuple[Row, ...]
    act: str
    """One of "uncovered", "placed", "next" and "finale"."""
    places: int = 0
    """How many places the player has gained."""


@dataclass
class _Climb:
    step: Step
    began: float
    hurried_at: float = math.inf
    """When the next player was uncovered."""

    @property
    def _moving(self) -> float:
        return min(CLIMB_SECONDS, STEP_SECONDS * abs(self.step.origin - self.step.goal))

    @property
    def arrives(self) -> float:
        unhurried = self.began + PAUSE_SECONDS + self._moving
        hurried_at = min(unhurried, max(self.began, self.hurried_at))
        return hurried_at + (unhurried - hurried_at) / _HURRY

    @property
    def ends(self) -> float:
        return min(self.arrives + REST_SECONDS, max(self.arrives + HURRIED_REST_SECONDS, self.hurried_at))

    def scene(self, now: float) -> Scene:
        rows, origin, goal, old_ranks = self.step
        if now >= self.arrives:
            row = rows[goal][0]
            return Scene(rows, goal, (row,), "placed", old_ranks.get(row.player, row.rank) - row.rank)
        played = now - self.began + (_HURRY - 1) * max(0.0, now - max(self.began, self.hurried_at))
        done = max(0.0, played - PAUSE_SECONDS) / self._moving if self._moving else 0
        return _midway(self.step, origin + int((goal - origin) * done))


class Reveal:
    """The reveal of one board. Climbs are shown one after another, however quickly the scores are uncovered."""

    def __init__(self) -> None:
        self.frame: Frame | None = None
        """The latest frame that had all the rows which a reveal covers."""
        self.steps = 0
        """How many times scores were uncovered."""
        self.uncovered_at = self._until = -math.inf
        self._climbs: deque[_Climb] = deque()

    def observe(self, frame: Frame, now: float) -> None:
        """`frame` must begin at the board's first row."""
        last, self.frame = self.frame, frame
        while self._climbs and self._climbs[0].ends <= now:
            self._climbs.popleft()
        if last is None or last.snapshot.season != frame.snapshot.season:
            self.stop()
        elif last.snapshot.frozen:
            if players := uncovered(last, frame, is_revealing=self.is_on(now)):
                self._line_up(last, frame, players, now)
            if not frame.snapshot.frozen:
                # The freeze may end a frame after its last score is uncovered.
                self._until = min(self._until, (self._climbs[-1].ends if self._climbs else now) + FINALE_SECONDS)
        elif frame.snapshot.frozen:
            self.stop()

    def _line_up(self, last: Frame, frame: Frame, players: Sequence[str], now: float) -> None:
        climbs = self._climbs
        self.steps, self.uncovered_at, self._until = self.steps + 1, now, now + _NEXT_SECONDS
        goes_in_turn = frame.snapshot.players_waiting or len(climbs) > 1
        if len(players) > min(_MOST_IN_LINE - len(climbs), _MOST_AT_ONCE if goes_in_turn else _MOST_AT_THE_END):
            climbs.clear()
            return
        for step in steps(last, frame, players):
            if climbs:
                climbs[-1].hurried_at = now
            climbs.append(_Climb(step, max(now, climbs[-1].ends) if climbs else now))

    @property
    def is_frozen(self) -> bool:
        return self.frame is not None and self.frame.snapshot.frozen

    def is_on(self, now: float) -> bool:
        return now < self._until

    def is_climbing(self, now: float) -> bool:
        return bool(self._climbs) and now < self._climbs[-1].ends

    def stop(self) -> None:
        self._climbs.clear()
        self._until = -math.inf

    def scene(self, now: float) -> Scene | None:
        if self.frame is None or not self.is_on(now):
            return None
        climb = next((each for each in self._climbs if now < each.ends), None)
        return climb.scene(now) if climb else at_rest(self.frame)


def at_rest(frame: Frame) -> Scene | None:
    """The scene while nobody climbs: who is next, or who has won."""
    if not (rows := frame.pairs):
        return None
    if not frame.snapshot.frozen:
        winners = tuple(row for row, _ in rows if row.place == 1)
        return Scene(rows, 0, winners, "finale") if winners else None
    waiting = [n for n, (row, _) in enumerate(rows) if row.waiting]
    # Players who are not on the board yet come first, and will enter at its foot.
    if len(waiting) < frame.snapshot.players_waiting:
        return Scene(rows, len(rows) - 1, (), "next")
    return Scene(rows, waiting[-1], (rows[waiting[-1]][0],), "next") if waiting else None


def announcement(frame: Frame, scene: Scene, shortened: Callable[[str], str], gap: str = " ") -> str:
    """What the audience is told. `shortened` makes a name fit for the screen, and `gap` follows each name."""
    named = [shortened(row.name) for row in scene.lit[:_MOST_NAMED]]
    if len(scene.lit) > _MOST_NAMED:
        named[-1] = f"{len(scene.lit) - _MOST_NAMED + 1:,} others"
    names = f"{gap}and ".join(filter(None, (f",{gap}".join(named[:-1]), *named[-1:])))
    if scene.act == "next":
        return f"Next: {names or 'a new name'}"
    row = scene.lit[0]
    score = number_text(row.score, frame.snapshot.rules.display, frame.table.decimals)
    if scene.act == "finale":
        verb = "share first place" if len(scene.lit) > 1 else "wins" if frame.snapshot.final else "is first"
        return f"★ {names}{gap}{verb} with {score} ★"
    if scene.act == "uncovered":
        return f"{names}{gap}has {score}…"
    if row.is_guest:
        return f"{names}{gap}has {score}, as a guest"
    return f"{names}{gap}{_outcome(row, scene)} with {score}"


def _outcome(row: Row, scene: Scene) -> str:
    is_level = sum(other.place == row.place for other, _ in scene.rows) > 1
    if is_level:
        return f"{'falls' if scene.places < 0 else 'draws'} level at #{row.rank:,}"
    if row.rank == 1 and scene.places:
        return "takes the lead"
    return f"{'climbs to' if scene.places > 0 else 'falls to' if scene.places else 'is'} #{row.rank:,}"


def _midway(step: Step, index: int) -> Scene:
    """A moment of a climb. Rows not yet passed keep their old ranks, and no mark gives the outcome away."""
    rows, origin, goal, old_ranks = step
    unpassed = range(min(goal, index), max(goal, index) + 1)
    staged = [
        (row._replace(move=0, rank=old_ranks.get(row.player, row.rank) if n in unpassed else row.rank), entry)
        for n, (row, entry) in enumerate(rows)
    ]
    row, entry = staged.pop(goal)
    row = row._replace(rank=old_ranks.get(row.player, index + 1) if index == origin else index + 1)
    staged.insert(index, (row, entry))
    return Scene(staged, index, (row,), "uncovered")
