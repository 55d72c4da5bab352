"""Many scores, in short atomic steps."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

from leaderboard.model import batches, checks
from leaderboard.model.batches import Columns
from leaderboard.model.checks import RoundName, WriteId
from leaderboard.model.errors import InvalidInputError, LeaderboardError, MisfitError, RulesChangedError
from leaderboard.model.needs import Needs
from leaderboard.model.results import Batch
from leaderboard.model.rules import Mode
from leaderboard.model.times import SECOND, When
from leaderboard.operations import dates, fitting
from leaderboard.operations.history import late, trimming
from leaderboard.operations.steps import Steps
from leaderboard.storage import features, scripts
from leaderboard.storage.context import BoardContext
from leaderboard.storage.layout import Layout
from leaderboard.storage.refusals import refusal

_REVISED_ROWS_IN_A_STEP = 400
"""Rows that have modes of their own never take the faster ways."""


async def submit_many(
    board: BoardContext,
    pairs: Iterable[Any] | Columns,
    id: WriteId | None = None,
    only_resume: bool = False,
    mode: Mode | None = None,
    only_existing: bool = False,
    league: str | None = None,
    round_order: Sequence[RoundName] | None = None,
    singly: bool = False,
    progress: Callable[[int], object] | None = None,
    at: When | None = None,
    correction: bool = False,
) -> Batch:
    check_progress(progress)
    rows = batches.checked(pairs, at)
    total, sides = len(rows.players), rows.sides
    options = {
        "total": total,
        "singly": bool(singly),
        "correction": bool(correction),
        "mode": rows.checked_mode(mode),
        "only_existing": bool(only_existing),
        "league": checks.optional_id(league, "a league's name"),
        "round_order": batches.checked_round_order(round_order),
    }
    if rows.are_matches and only_existing:
        raise InvalidInputError("only_existing cannot go with matches, since it could pass over one side alone")
    if id is not None:
        options |= {"id": _id_field(id), "digest": rows.digest(), "only_resume": bool(only_resume)}
        options["sides"] = sides if rows.are_matches else None
    elif only_resume:
        raise InvalidInputError("only_resume needs the batch's id")
    if (
        "rounds" not in rows.details
        and (rows.first_that_needs_a_round() or 0) > 1
        and (await board.locate()).rules.rounds
    ):
        # The rows before it are players' own values. A step meets only its own rows, so those would be applied.
        raise refusal("NO_ROUND", board.name)
    if rows.times:
        rows = dates.put_in_order(board, await board.locate_to_write(), rows)
    done = skipped = untrimmed = 0
    steps = Steps(board.transport, total, rows.step)
    is_repeat, most = bool(total), sides if singly else _REVISED_ROWS_IN_A_STEP if rows.modes else total
    while done < total:
        start, end = done, done + min(most, rows_in_a_step(board, await board.known_layout()))
        request = options | {"done": done, "skipped": skipped}
        try:
            try:
                if rows.times:
                    layout, end, reply = await _backdated_step(board, request, rows, start, end)
                else:
                    step = request | steps.take(start, end) | {"continues": done > 0}
                    layout, reply = await board.run(_script_for(rows), step)
            except MisfitError:
                await fitting.make_fit(board, Needs.of_batch(rows))
                continue
        except LeaderboardError as error:
            if done:
                error.args = (f"{error} (the batch was applied up to row {done // sides:,})",)
            raise
        done, skipped, season, applied, options["write"] = reply
        is_repeat = is_repeat and not applied
        if applied and done < min(end, total):
            most = done - start
        untrimmed += done - start if applied else 0
        if untrimmed and layout.rules.history and not _goes_on_in(layout, rows.times[done : done + 1]):
            await trimming.after_write(board, layout, untrimmed)
            untrimmed = 0
        if season and done < total and not rows.times:
            # The rest goes to the same season, even if that ends meanwhile.
            board = board.in_season(season)
        if progress:
            progress(done // sides)
    return Batch((done - skipped) // sides, skipped // sides, is_repeat)


def _script_for(rows: Columns) -> scripts.Script:
    return scripts.REVISE if rows.modes else scripts.BATCH


def _goes_on_in(layout: Layout, next_time: Sequence[int]) -> bool:
    """Whether a backdated batch has another row for this season, which a trim could put before its player's base."""
    return any(layout.season is None or at < layout.season.end * SECOND for at in next_time)


async def _backdated_step(
    board: BoardContext, request: dict[str, Any], rows: Columns, start: int, end: int
) -> tuple[Layout, int, Any]:
    """A step stays within one season. Returns that season's layout, where the step was cut, and the reply."""
    layout = await board.known_layout()
    while True:
        season, within = next(dates.by_season(board, layout, rows.times[start:end]))
        step = request | rows.step(start, start + len(within))
        try:
            return season, start + len(within), await late.send(board, season, _script_for(rows), step, step)
        except RulesChangedError:
            layout = await board.locate_to_write()


async def rows_done(board: BoardContext, id: WriteId) -> int | None:
    _, done = await board.run(scripts.BATCH_PROGRESS, {"id": _id_field(id)})
    return None if done is False else int(done)


async def forget(board: BoardContext, id: WriteId) -> None:
    await board.run(scripts.FORGET_BATCH, {"id": _id_field(id)})


def check_progress(progress: object) -> None:
    if not (progress is None or callable(progress)):
        raise InvalidInputError("progress must be a function")


def rows_in_a_step(board: BoardContext, layout: Layout) -> int:
    """As many as take a few milliseconds on a board of a million players. A script may take fewer."""
    rules = layout.rules
    if rules.span:
        return max(2, 200 // rules.span * 2)
    has_more = rules.leagues or rules.has_index or rules.has_records or rules.has_freeze
    return 200 if board.in_game or (has_more and not features.takes_rows_in_bulk(rules)) else 1000


def _id_field(id: WriteId) -> str:
    return "batch:" + checks.new_id(id, "an id")
