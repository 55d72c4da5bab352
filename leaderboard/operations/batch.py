"""Many scores, in short atomic steps."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

from leaderboard.model import batches, checks
from leaderboard.model.checks import WriteId
from leaderboard.model.errors import InvalidInputError, LeaderboardError
from leaderboard.model.results import Batch
from leaderboard.model.rules import Mode, checked_mode
from leaderboard.storage import scripts
from leaderboard.storage.context import BoardContext
from leaderboard.storage.layout import Layout


async def submit_many(
    board: BoardContext,
    pairs: Iterable[Any],
    id: WriteId | None,
    only_resume: bool,
    mode: Mode | None,
    only_existing: bool,
    league: str | None,
    singly: bool,
    progress: Callable[[int], object] | None,
) -> Batch:
    check_progress(progress)
    players, scores = batches.checked(pairs)
    options = {
        "total": len(players),
        "singly": bool(singly),
        "mode": checked_mode(mode),
        "only_existing": bool(only_existing),
        "league": checks.optional_id(league, "a league's name"),
    }
    if id is not None:
        options |= {"id": _id_field(id), "digest": batches.digest(players, scores), "only_resume": bool(only_resume)}
    elif only_resume:
        raise InvalidInputError("only_resume needs the batch's id")
    done = skipped = 0
    is_repeat = bool(players)
    while done < len(players):
        end = done + (1 if singly else rows_in_a_step(board, await board.known_layout()))
        request = options | step(players[done:end], scores[done:end]) | {"done": done, "skipped": skipped}
        try:
            _, (done, skipped, season, applied) = await board.run(scripts.BATCH, request | {"continues": done > 0})
        except LeaderboardError as error:
            if done:
                error.args = (f"{error} (the batch was applied up to row {done:,})",)
            raise
        is_repeat = is_repeat and not applied
        if season and done < len(players):
            # The rest goes to the same season, even if that ends meanwhile.
            board = board.in_season(season)
        if progress:
            progress(done)
    return Batch(done - skipped, skipped, is_repeat)


async def rows_done(board: BoardContext, id: WriteId) -> int | None:
    _, done = await board.run(scripts.BATCH_PROGRESS, {"id": _id_field(id)})
    return None if done is False else int(done)


async def forget(board: BoardContext, id: WriteId) -> None:
    await board.run(scripts.FORGET_BATCH, {"id": _id_field(id)})


def check_progress(progress: object) -> None:
    if not (progress is None or callable(progress)):
        raise InvalidInputError("progress must be a function")


def step(players: Sequence[str], scores: Sequence[int | float]) -> dict[str, object]:
    """The rows as lua/common/batch_step.lua takes them."""
    return {
        "players": players,
        # As text, which Redis takes as it is. Lua would have to format a number first.
        "amounts": list(map(repr, scores)),
        "magnitude": float(sum(map(abs, scores))),
    }


def rows_in_a_step(board: BoardContext, layout: Layout) -> int:
    """As many as take a few milliseconds on a board of a million players."""
    return 200 if board.in_game or layout.rules.leagues or layout.rules.ties != "shared" else 1000


def _id_field(id: WriteId) -> str:
    return "batch:" + checks.new_id(id, "an id")
