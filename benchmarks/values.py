"""A board with three values, two of them tie-breaks, beside a plain board and a redis-py pipeline."""

import random
import statistics
from collections.abc import Callable, Iterator
from functools import partial

import redis

from benchmarks.rig import MILLION, Comparison, draw, seconds, server, side_by_side
from leaderboard import Leaderboard

RULES = {"tiebreak": ["wins", "penalty:asc"], "show": ["played"]}
BATCH = 1000


def values() -> dict[str, int]:
    return {"wins": random.randrange(2), "penalty": random.randrange(60), "played": 1}


def crowded(url: str, name: str, players: int, *, has_values: bool) -> Leaderboard:
    """A board on which half of the players are tied on the score."""
    board = Leaderboard(name, url=url, rules=RULES if has_values else None)
    pairs = ((f"p{n}", 50_000 if n % 2 else random.randrange(100_000)) for n in range(players))
    board.submit_many(((*pair, values()) for pair in pairs) if has_values else pairs)
    return board


def batches(url: str, count: int = 100_000) -> Comparison:
    client, board = redis.from_url(url), Leaderboard("batches", url=url, rules=RULES)

    def pipelined(rows: list[tuple]) -> None:
        pipeline = client.pipeline(transaction=False)
        for player, points, _ in rows:
            pipeline.zincrby("bare", points, player)
        pipeline.execute()

    def rate(send: Callable[[list[tuple]], object]) -> float:
        rows = [(*pair, values()) for pair in draw(count, 1000)]
        return count / sum(seconds(partial(send, rows[at : at + BATCH])) for at in range(0, count, BATCH))

    figures = side_by_side({"ranktop": partial(rate, board.submit_many), "bare ZINCRBYs": partial(rate, pipelined)})
    return Comparison("`submit_many`, 1,000 players, with values", "/s", figures, {"bare ZINCRBYs": 0.6})


def _median(board: Leaderboard, call: str, players: int, *, has_values: bool) -> float:
    def prepared(player: str, points: int) -> Callable[[], object]:
        if call == "submit":
            return partial(board.submit, player, points, values=values() if has_values else None)
        return partial(board.entry, player) if call == "entry" else partial(board.page, int(player[1:]) + 1)

    return statistics.median(seconds(prepared(*pair)) for pair in draw(3000, players)) * 1e6


def run(large: int = MILLION) -> Iterator[Comparison]:
    # The large board has a server of its own, since its scattered memory slows every script there.
    with server() as at, server() as other:
        yield batches(at.url)
        plain = crowded(at.url, "plain", 1000, has_values=False)
        small = crowded(at.url, "small", 1000, has_values=True)
        huge = crowded(other.url, "huge", large, has_values=True)
        # Reads come first, while half of the players are still tied.
        for call in ("entry", "page", "submit"):
            figures = side_by_side(
                {
                    "plain": partial(_median, plain, call, 1000, has_values=False),
                    "small": partial(_median, small, call, 1000, has_values=True),
                    "huge": partial(_median, huge, call, large, has_values=True),
                }
            )
            for size, own, name, baseline in (
                (1000, "small", "plain board", "plain"),
                (large, "huge", "1,000 players", "small"),
            ):
                yield Comparison(
                    f"`{call}`, {size:,} players, with values",
                    " µs",
                    {"ranktop": figures[own], name: figures[baseline]},
                    {name: 2},
                )
