"""Many scores, in short atomic steps."""

from collections.abc import Callable, Iterable
from typing import Any

from leaderboard.model import batches, checks
from leaderboard.model.checks import WriteId
from leaderboard.model.errors import InvalidInputError, LeaderboardError
from leaderboard.model.results import Batch
from leaderboard.model.rules import Mode, checked_mode
from leaderboard.storage import scripts
from leaderboard.storage.context import BoardContext
from leaderboard.storage.evaluation import unpack


async def submit_many(
    board: BoardContext,
    pairs: Iterable[Any],
    id: WriteId | None,
    mode: Mode | None,
    only_existing: bool,
    league: str | None,
    singly: bool,
    progress: Callable[[int], object] | None,
) -> Batch:
    if not (progress is None or callable(progress)):
        raise InvalidInputError("progress must be a function")
    players, scores = batches.checked(pairs)
    options = {
        "id": None if id is None else _id_field(id),
        "total": len(players),
        "singly": bool(singly),
        "mode": checked_mode(mode),
        "only_existing": bool(only_existing),
        "league": checks.optional_id(league, "a league's name"),
    }
    done = skipped = 0
    while done < len(players):
        end = done + (1 if singly else await _rows_in_a_step(board))
        amounts = scores[done:end]
        step = {
            "players": players[done:end],
            # As text, which Redis takes as it is. Lua would have to format a number first.
            "amounts": list(map(repr, amounts)),
            "magnitude": float(sum(map(abs, amounts))),
            "done": done,
            "skipped": skipped,
        }
        try:
            _, (done, skipped, _) = await board.run(scripts.BATCH, options | step)
        except LeaderboardError as error:
            if done:
                error.args = (f"{error} (the batch was applied up to row {done:,})",)
            raise
        if progress:
            progress(done)
    return Batch(done - skipped, skipped)


async def rows_done(board: BoardContext, id: WriteId) -> int | None:
    records = await _in_both_generations(board, "HGET", id)
    return next((int(unpack(record)[0]) for record in records if record), None)


async def forget(board: BoardContext, id: WriteId) -> None:
    await _in_both_generations(board, "HDEL", id)


async def _in_both_generations(board: BoardContext, command: str, id: WriteId) -> list[Any]:
    field = checks.encode(_id_field(id))
    return await board.transport.pipeline([(command, key, field) for key in (await board.locate()).id_keys()])


def _id_field(id: WriteId) -> str:
    return "batch:" + checks.new_id(id, "an id")


async def _rows_in_a_step(board: BoardContext) -> int:
    """As many as take a few milliseconds on a board of a million players."""
    rules = (await board.known_layout()).rules
    return 200 if board.in_game or rules.leagues or rules.ties != "shared" else 1000
