"""Which season a score's time belongs to, and which times a board refuses."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from typing import Any

from leaderboard.model import times
from leaderboard.model.batches import Columns
from leaderboard.model.errors import InvalidInputError
from leaderboard.storage.context import BoardContext
from leaderboard.storage.layout import Layout
from leaderboard.storage.refusals import refusal


def resolve(when: object, layout: Layout, meaning: times.Meaning = "score") -> int:
    """In Unix microseconds."""
    return times.microseconds(times.resolve(when, layout.located_at, layout.rules.tz, meaning))


def _latest_allowed(layout: Layout) -> int:
    return layout.located_at * 1000 + times.CLOCK_SKEW * times.SECOND


def show(at: int, layout: Layout) -> str:
    return times.show(times.from_microseconds(at), layout.rules.tz)


def check_not_ahead(board: BoardContext, layout: Layout, at: int) -> None:
    if at > _latest_allowed(layout):
        raise InvalidInputError(f"{show(at, layout)} is in the future for {board.name!r}, by the server's clock")


def is_in_chosen_season(board: BoardContext, layout: Layout) -> bool:
    return board.season is not None or layout.chosen_by_label


def season_of(board: BoardContext, layout: Layout, at: int) -> Layout:
    """The layout of the season that `at` falls in. A time after the current season counts in the current season."""
    schedule, current = layout.rules.schedule(), layout.current
    if schedule is None or current is None:
        return layout
    # Schedules go by whole milliseconds.
    season = current if at >= current.start * times.SECOND else schedule.at(at // 1000 / 1000)
    if schedule.labelled(season.label) is None:
        raise InvalidInputError(f"{show(at, layout)} is before the first season of {layout.owner!r}")
    if is_in_chosen_season(board, layout) and season != layout.season:
        raise InvalidInputError(f"{show(at, layout)} is in season {season.label}, and not in {layout.label}")
    found = layout.in_season(season.label)
    if not found.is_kept:
        raise InvalidInputError(
            f"{show(at, layout)} is in season {season.label}, which {layout.owner!r} no longer keeps"
        )
    return found


def check_range(board: BoardContext, layout: Layout, first: int, last: int) -> None:
    """Refuses scores with times from `first` to `last`, unless the board takes them all."""
    check_not_ahead(board, layout, last)
    season_of(board, layout, first)
    season_of(board, layout, last)
    if layout.rules.ends and min(last, layout.located_at * 1000) >= times.microseconds(layout.rules.ends):
        raise refusal("ENDED", layout.owner)


def put_in_order(board: BoardContext, layout: Layout, rows: Columns) -> Columns:
    """Sorts the rows by time, in microseconds. A row without a time counts as now. `layout` must be fresh."""
    known: dict[Any, int] = {None: _latest_allowed(layout)}
    for number, when in enumerate(rows.times):
        try:
            if when not in known:
                known[when] = resolve(when, layout)
        except (InvalidInputError, TypeError) as error:
            raise InvalidInputError(f"row {number // rows.sides + 1}: {error}") from None
    rows.times = list(map(known.__getitem__, rows.times))
    rows = rows.taken(sorted(range(len(rows.times)), key=rows.times.__getitem__))
    check_range(board, layout, rows.times[0], rows.times[-1])
    return rows


def by_season(board: BoardContext, layout: Layout, ats: Sequence[int]) -> Iterator[tuple[Layout, range]]:
    """Each season that the sorted times `ats` fall in, with the positions of its times."""
    start = 0
    while start < len(ats):
        found = season_of(board, layout, ats[start])
        end = len(ats)
        if found.season and found.season != found.current:
            end = bisect_left(ats, round(found.season.end * 1000) * 1000, start)
        yield found, range(start, end)
        start = end
