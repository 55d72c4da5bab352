"""How a board's scores are spread."""

from leaderboard.model import checks
from leaderboard.model.checks import Number, Score
from leaderboard.model.errors import InvalidInputError
from leaderboard.model.results import Bucket
from leaderboard.storage import scripts
from leaderboard.storage.context import BoardContext

MAX_BUCKETS = 1000


async def count_between(board: BoardContext, low: Score, high: Score) -> int:
    _, count = await board.run(scripts.COUNT_BETWEEN, {"low": checks.bound(low), "high": checks.bound(high)})
    return int(count)


async def score_at_percentile(board: BoardContext, percentile: Number) -> float | None:
    if not 0 <= (wanted := checks.score(percentile, "a percentile")) <= 100:
        raise InvalidInputError("a percentile must be from 0 to 100")
    _, score = await board.run(scripts.PERCENTILE, {"percentile": wanted})
    return None if score is False else float(score)


async def histogram(board: BoardContext, buckets: int, low: Score | None, high: Score | None) -> list[Bucket]:
    ends = {name: checks.score(end, name) for name, end in (("low", low), ("high", high)) if end is not None}
    if len(ends) == 2 and ends["low"] > ends["high"]:
        raise InvalidInputError("low must not be above high")
    _, found = await board.run(
        scripts.HISTOGRAM, ends | {"buckets": checks.integer(buckets, "buckets", 1, MAX_BUCKETS)}
    )
    return [Bucket(float(start), float(end), count) for start, end, count in found]
