"""What history costs a write, and how long it takes to read it, undo from it and replay it."""

import random
import statistics
import subprocess
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import partial

import redis

from benchmarks.rig import MILLION, Comparison, Table, draw, figure, seconds, server, side_by_side
from leaderboard import Leaderboard, MatchRow, Row, Server
from tests.support.servers import Running
from tests.support.terminal import RANKTOP

BATCH = 1000
ROUNDS = {"rounds": "all", "history": "all"}
OWN = 100
"""How many submissions the player has whose history is read."""


def _batch_rate(send: Callable[[list], object], count: int = 100_000) -> float:
    rows = draw(count, 1000)
    return count / sum(seconds(partial(send, rows[at : at + BATCH])) for at in range(0, count, BATCH))


def _median(calls: list[Callable[[], object]]) -> float:
    return statistics.median(map(seconds, calls)) * 1e6


def _submit_time(board: Leaderboard) -> float:
    return _median([partial(board.submit, *pair) for pair in draw(3000, 1000)])


def _writes(url: str) -> Iterator[Comparison]:
    client, plain = redis.from_url(url), Leaderboard("plain", url=url)
    logged = Leaderboard("logged", url=url, rules={"history": "all"})

    def pipelined(rows: list) -> None:
        pipeline = client.pipeline(transaction=False)
        for player, points in rows:
            pipeline.zincrby("plain", points, player)
        pipeline.execute()

    contenders = {"ranktop": partial(_batch_rate, logged.submit_many), "bare ZINCRBYs": partial(_batch_rate, pipelined)}
    yield Comparison(
        "`submit_many`, 1,000 players, with history", "/s", side_by_side(contenders), {"bare ZINCRBYs": 1.2}
    )
    contenders = {"ranktop": partial(_submit_time, logged), "plain board": partial(_submit_time, plain)}
    yield Comparison("`submit`, 1,000 players, with history", " µs", side_by_side(contenders), {"plain board": 1.3})


def _with_history(url: str, name: str, submissions: int) -> Leaderboard:
    """Ten players have OWN submissions each, spread evenly through the rest."""
    board, rows = Leaderboard(name, url=url, rules={"history": "all"}), draw(submissions, 1000)
    for turn, at in enumerate(range(0, submissions, submissions // (10 * OWN))):
        rows[at] = f"own{turn % 10}", rows[at][1]
    board.submit_many(rows)
    return board


def _reads(url: str, large: int) -> Iterator[Comparison]:
    boards = {"ranktop": _with_history(url, "large", large), "among 1,000": _with_history(url, "small", 1000)}

    def history(board: Leaderboard) -> float:
        return _median([partial(board.history, f"own{turn % 10}") for turn in range(100)])

    def undo(board: Leaderboard) -> float:
        standing = [each for n in range(10) for each in board.history(f"own{n}") if not each.void]
        return _median([partial(board.void, each.id) for each in random.sample(standing, 30)])

    for work, measure in (("one player's `history`", history), ("`void`", undo)):
        figures = side_by_side({name: partial(measure, board) for name, board in boards.items()})
        yield Comparison(f"{work}, among {large:,}", " µs", figures, {"among 1,000": 2})


def run(large: int = MILLION) -> Iterator[Comparison]:
    with server() as at:
        yield from _writes(at.url)
        yield from _reads(at.url, large)


def _used(at: Running) -> int:
    return sum(at.raw.memory_usage(key, samples=0) for key in at.raw.scan_iter())


def _memory(at: Running) -> Iterator[tuple[str, ...]]:
    board = Leaderboard("singles", url=at.url, rules={"history": "all"})
    board.submit_many(draw(5000, 1000))
    before = _used(at)
    for pair in draw(50_000, 1000):
        board.submit(*pair)
    yield "memory a plain submission", f"{(_used(at) - before) / 50_000:.0f} bytes", "≤ 80 bytes"
    at.raw.flushall()
    board, sizes = Leaderboard("bounded", url=at.url, rules={"history": 100_000}), []
    for _ in range(5):
        board.submit_many(draw(200_000, 1000))
        sizes.append(figure(_used(at) / 1e6))
    yield "memory under `history=100_000`, after each 200,000 more", f"{', '.join(sizes)} MB", "level"
    yield "`submit_many` at that bound", f"{figure(_batch_rate(board.submit_many))}/s", ""
    mean = seconds(lambda: [board.submit(*pair) for pair in draw(20_000, 1000)]) / 20_000
    yield "`submit` at that bound, with its share of the trims", f"{figure(mean * 1e6)} µs", ""


def _replays(at: Running) -> Iterator[tuple[str, ...]]:
    def command(*arguments: str) -> str:
        run = partial(subprocess.run, [RANKTOP, *arguments, "--url", at.url], check=True, capture_output=True)
        return f"{figure(seconds(run))} s"

    for players in (1000, 100_000):
        board = Leaderboard(f"past{players}", url=at.url, rules={"history": "all"})
        board.submit_many(draw(100_000, players))
        goal = "< 1 s"
        yield f"`top --at`, 100,000 submissions of {players:,} ids", command("top", board.name, "--at", "now"), goal
    board = Leaderboard("past1000", url=at.url)
    ten = [entry.player for entry in board.page(1, 10)]
    yield (
        "`scores_over_time` of ten there",
        f"{figure(_median([partial(board.scores_over_time, ten)] * 9) / 1000)} ms",
        "",
    )
    late = [partial(board.submit, *pair, at=time.time() - 3600) for pair in draw(300, 1000)]
    board.submit_many(draw(100_000, 1000))
    yield "`undo` of a batch of 100,000", command("undo", board.name, "--yes"), ""
    yield "`submit` backdated to before a player's 100 others", f"{figure(_median(late))} µs", ""
    late_batch = partial(board.submit_many, draw(5000, 1000), at="2h ago")
    yield "`submit_many` of 5,000 such scores", f"{figure(5000 / seconds(late_batch))}/s", ""
    league = Leaderboard("league", url=at.url, rules={"matches": (3, 1, 0), "history": "all"})
    pairings = (random.sample(range(20), 2) for _ in range(20_000))
    league.submit_many(MatchRow(home, random.randrange(4), away, random.randrange(4)) for home, away in pairings)
    yield "`undo` of 20,000 matches among 20 teams", command("undo", league.name, "--yes"), ""


def _write_rounds(url: str, start: float) -> int:
    """Writes one player's rounds for three seconds, and returns how many."""
    board, count = Leaderboard("contended", url=url, rules=ROUNDS), 0
    time.sleep(max(0, start - time.time()))
    while time.time() < start + 3:
        board.submit("ana", 1, round=(count := count + 1) % 8)
    return count


def _swaps(at: Running) -> Iterator[tuple[str, ...]]:
    boards = [Server(at.url).board("rounds", rules=ROUNDS) for _ in range(2)]
    for title, writers in (("the same connection", boards[:1]), ("another", boards)):
        scores = [(*pair, random.randrange(8)) for pair in draw(6000, 1000)]
        calls = [partial(each.submit, player, score, round=n) for player, score, n in scores for each in writers]
        yield f"`submit` for one of eight rounds, after a score from {title}", f"{figure(_median(calls))} µs", ""
    with ProcessPoolExecutor(8) as pool:
        counts = list(pool.map(_write_rounds, [at.url] * 8, [time.time() + 2] * 8))
    rates = f"{figure(sum(counts) / 3)}/s; the slowest has {min(counts) / max(counts):.0%} of the fastest's"
    yield "eight processes writing one player's rounds", rates, "≥ 2,000/s; ≥ 50%"


def _other_rules(at: Running) -> Iterator[tuple[str, ...]]:
    for title, rules in {
        "`span=7`": {"every": "day", "span": 7},
        "`span=60`": {"every": "day", "span": 60},
        "a frozen board": {},
    }.items():
        board = Leaderboard(title, url=at.url, rules=rules)
        if not rules:
            board.freeze()
        rate = figure(_batch_rate(board.submit_many, 10_000))
        yield f"`submit` and `submit_many`, {title}", f"{figure(_submit_time(board))} µs, {rate}/s", ""
    yield "`reveal` there, with 1,000 waiting", f"{figure(_median([board.reveal] * 9) / 1000)} ms", ""
    board, now = Leaderboard("month", url=at.url, rules={"every": "day", "history": "all"}), time.time()
    rows = [Row(*pair, at=now - random.random() * 30 * 86_400) for pair in draw(100_000, 1000)]
    yield (
        "`submit_many` backdated over 30 days",
        f"{figure(len(rows) / seconds(partial(board.submit_many, rows)))}/s",
        "",
    )


def costs() -> Table:
    table: Table = [("work", "cost", "goal")]
    for part in (_memory, _replays, _swaps, _other_rules):
        with server(slowlog_log_slower_than=1000, slowlog_max_len=100_000) as at:
            table += part(at)
            if part is _replays:
                longest = max(entry["duration"] for entry in at.raw.slowlog_get(100_000)) / 1000
                table.append(("the longest command during these replays", f"{figure(longest)} ms", ""))
    return table
