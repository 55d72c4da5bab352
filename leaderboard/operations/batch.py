"""Many scores, in short atomic steps."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

from leaderboard.model import batches, checks
from leaderboard.model.checks import RoundName, WriteId
from leaderboard.model.errors import InvalidInputError, LeaderboardError, MisfitError
from leaderboard.model.needs import Needs
from leaderboard.model.results import Batch
from leaderboard.model.rules import Mode
from leaderboard.operations import fitting
from leaderboard.storage import features, scripts
from leaderboard.storage.context import BoardContext
from leaderboard.storage.layout import Layout
from leaderboard.storage.refusals import refusal


async def submit_many(
    board: BoardContext,
    pairs: Iterable[Any],
    id: WriteId | None,
    only_resume: bool,
    mode: Mode | None,
    only_existing: bool,
    league: str | None,
    round_order: Sequence[RoundName] | None,
    singly: bool,
    progress: Callable[[int], object] | None,
) -> Batch:
    check_progress(progress)
    rows = batches.checked(pairs)
    total, sides = len(rows.players), rows.sides
    options = {
        "total": total,
        "singly": bool(singly),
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
    done = skipped = 0
    is_repeat, most = bool(total), sides if singly else total
    while done < total:
        start, end = done, done + min(most, rows_in_a_step(board, await board.known_layout()))
        request = options | rows.step(done, end) | {"done": done, "skipped": skipped, "continues": done > 0}
        try:
            try:
                _, (done, skipped, season, applied) = await board.run(scripts.BATCH, request)
            except MisfitError:
                await fitting.make_fit(board, Needs.of_batch(rows))
                continue
        except LeaderboardError as error:
            if done:
                error.args = (f"{error} (the batch was applied up to row {done // sides:,})",)
            raise
        is_repeat = is_repeat and not applied
        if applied and done < end:
            most = done - start
        if season and done < total:
            # The rest goes to the same season, even if that ends meanwhile.
            board = board.in_season(season)
        if progress:
            progress(done // sides)
    return Batch((done - skipped) // sides, skipped // sides, is_repeat)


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
    is_slow = (rules.leagues or rules.has_index or rules.has_records) and not features.takes_records_in_bulk(rules)
    return 200 if board.in_game or is_slow else 1000


def _id_field(id: WriteId) -> str:
    return "batch:" + checks.new_id(id, "an id")
