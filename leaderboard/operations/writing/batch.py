"""Many scores, in short atomic steps."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

from leaderboard.model import batches, checks
from leaderboard.model.batches import Columns
from leaderboard.model.checks import RoundName, WriteId
from leaderboard.model.errors import InvalidInputError, LeaderboardError, RulesChangedError
from leaderboard.model.results import Batch
from leaderboard.model.rules import Mode
from leaderboard.model.times import SECOND, When
from leaderboard.operations.history import trimming
from leaderboard.operations.history.whole_logs import WholeLogs
from leaderboard.operations.steps import Steps
from leaderboard.operations.writing import dates, fitting, sending
from leaderboard.operations.writing.sending import Write
from leaderboard.storage import features, scripts
from leaderboard.storage.context import BoardContext
from leaderboard.storage.layout import Layout

_REVISED_ROWS_IN_A_STEP = 400
"""Rows that have modes of their own are applied one by one, which is slower."""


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
    if "fixtures" in rows.details and (await board.locate()).rules.is_rated:
        rows = rows.without_fixtures()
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
    elif only_resume:
        raise InvalidInputError("only_resume needs the batch's id")
    if not total:
        return Batch(0, 0)
    layout = await fitting.layout_for(board, rows)
    if rows.times:
        rows = dates.put_in_order(board, layout := await board.locate_to_write(), rows)
        fitting.check_rows(layout, rows)

    whole_logs = WholeLogs()

    def write_of(start: int, end: int) -> Write:
        """A backdated step stays within one season."""
        season, part = layout, rows.part(start, end)
        if rows.times:
            season, within = next(dates.by_season(board, layout, part.times))
            part = part.part(0, len(within))
        return sending.of_rows(board, season, part, options)._replace(whole_logs=whole_logs)

    steps, script = Steps(board.transport, total, write_of), scripts.REVISE if rows.modes else scripts.BATCH
    done = skipped = untrimmed = 0
    is_repeat, began, most = True, None, sides if singly else _REVISED_ROWS_IN_A_STEP if rows.modes else total
    while done < total:
        start, end = done, done + min(most, rows_in_a_step(board, layout))
        try:
            try:
                write = write_of(start, end) if rows.times else steps.take(start, end)
                write.request.update(done=done, skipped=skipped, write=began, continues=done > 0 and not rows.times)
                held, reply = await (sending.send_in_season if rows.times else sending.send)(board, script, write)
            except RulesChangedError:
                await board.locate_to_write()
                layout, steps = await fitting.layout_for(board, rows), Steps(board.transport, total, write_of)
                continue
        except LeaderboardError as error:
            if done:
                error.args = (f"{error} (the batch was applied up to row {done // sides:,})",)
            raise
        sending.drop_next_if_wrong(steps, write)
        if isinstance(reply, dict):
            most = reply["most"]
            continue
        done, skipped, season, applied, began = reply
        is_repeat = is_repeat and not applied
        untrimmed += done - start if applied else 0
        if untrimmed and held.rules.history and not _goes_on_in(held, rows.times[done : done + 1]):
            await trimming.after_write(board, held, untrimmed)
            untrimmed = 0
        if season and done < total and not rows.times:
            # The rest goes to the same season, even if the season ends meanwhile.
            board = board.in_season(season)
        if progress:
            progress(done // sides)
    return Batch((done - skipped) // sides, skipped // sides, is_repeat)


def _goes_on_in(layout: Layout, next_time: Sequence[int]) -> bool:
    """Whether a backdated batch has another row for this season. A trim now could make that row too old to add."""
    return any(layout.season is None or at < layout.season.end * SECOND for at in next_time)


async def rows_done(board: BoardContext, id: WriteId) -> int | None:
    _, done = await board.run(scripts.BATCH_PROGRESS, {"id": _id_field(id)})
    return None if done is False else int(done)


async def forget(board: BoardContext, id: WriteId) -> None:
    await board.run(scripts.FORGET_BATCH, {"id": _id_field(id)})


def check_progress(progress: object) -> None:
    if not (progress is None or callable(progress)):
        raise InvalidInputError("progress must be a function")


def rows_in_a_step(board: BoardContext, layout: Layout) -> int:
    """As many rows as take a few milliseconds on a board of a million players. A script may ask for fewer."""
    rules = layout.rules
    if rules.span:
        return max(2, 200 // rules.span * 2)
    has_more = rules.leagues or rules.has_index or rules.has_records or rules.has_freeze or rules.folds_in_python
    return 200 if board.in_game or (has_more and not features.takes_rows_in_bulk(rules)) else 1000


def _id_field(id: WriteId) -> str:
    return "batch:" + checks.new_id(id, "an id")
