"""Each feature through the library, the command and the dashboard's keys, on a small and a large input."""

import json
import random
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from itertools import product
from pathlib import Path

from benchmarks.delay import distant
from benchmarks.rig import MILLION, Table, draw, figure, fill, process_cost, seconds, server
from leaderboard import Leaderboard, Server
from tests.support.servers import Running
from tests.support.terminal import RANKTOP, Terminal

KINDS = {
    "`shared`": {},
    "`dense`": {"ties": "dense"},
    "`first`": {"ties": "first"},
    "game": {"leagues": ["bronze", "silver", "gold"], "every": "1h", "promote": 5},
}


def crowded(at: Running, rules: dict, players: int) -> Leaderboard:
    """A board on which half of the players are tied on one score."""
    board = Leaderboard("crowded", url=at.url)
    board.delete()
    board.create(**rules)
    board.submit_many((f"p{n}", 50_000 if n % 2 else random.randrange(100_000)) for n in range(players))
    return board


def microseconds(call: Callable[[str, int], object], players: int, calls: int = 10_000) -> str:
    return figure(statistics.median(seconds(partial(call, *row)) for row in draw(calls, players)) * 1e6) + " µs"


def rules() -> Table:
    table: Table = [("board", "players", "`submit`", "`entry`", "`page`", "`snapshot`", "`submit_many`")]
    with server() as at:
        for kind, stated in KINDS.items():
            for players in (1000, MILLION):
                table.append((kind, f"{players:,}", *_calls(crowded(at, stated, players), players)))
    return table


def _calls(board: Leaderboard, players: int) -> Iterator[str]:
    yield microseconds(board.submit, players)
    yield microseconds(lambda player, _: board.entry(player), players)
    yield microseconds(lambda player, _: board.page(int(player[1:]) + 1), players)
    yield microseconds(lambda player, _: board.snapshot(1, 35, player, 4), players)
    rows = draw(50_000, players)
    yield figure(len(rows) / seconds(lambda: board.submit_many(rows))) + "/s"


def command_cost(at: Running, *arguments: object) -> str:
    """Seconds and peak memory of the whole process."""
    took, megabytes = process_cost([RANKTOP, *map(str, arguments), "--url", at.url])
    return f"{figure(took)} s, {int(megabytes)} MB"


def _write_log(folder: Path, rows: int) -> None:
    with (folder / "log.csv").open("w") as table, (folder / "log.json").open("w") as array:
        table.write("player,team,score,at\n")
        for n in range(rows):
            player, score = f"player{n * 7919 % rows}", random.randrange(100_000) / 4
            table.write(f"{player},Reds,{score},2027-01-{1 + n % 28:02}T{n % 24:02}:{n % 59:02}:{n % 57:02}Z\n")
            array.write(("," if n else "[") + json.dumps({"player": player, "team": "Reds", "score": score}))
        array.write("]")


def commands(sizes: tuple[int, ...] = (1000, MILLION)) -> Table:
    columns = []
    for rows in sizes:
        with server() as at, tempfile.TemporaryDirectory() as name:
            log = Path(name, "log.csv")
            _write_log(Path(name), rows)
            works = {
                "`import` CSV with `--time`": ("import", "b", log, "--time", "at"),
                "`import` JSON": ("import", "c", log.with_suffix(".json")),
                "`create --ties first` on existing scores": ("create", "c", "--ties", "first"),
                "`simulate`, as many players and updates": (
                    "simulate",
                    "--history=none",
                    "--rate",
                    0,
                    "--players",
                    rows,
                    "--updates",
                    rows,
                ),
                "`delete` of that game": ("delete", "demo", "--yes"),
            }
            columns.append([command_cost(at, *arguments) for arguments in works.values()])
    return [("command", *(f"{rows:,} rows" for rows in sizes)), *zip(works, *columns, strict=True)]


def _keys(at: Running, url: str, size: int) -> Iterator[tuple[str, float]]:
    fill(at, "board", size)
    Server(at.url).board("board").set_profiles({f"p{n}": {"username": f"name{n}x"} for n in range(size // 10)})
    at.raw.eval("for n = 1, ARGV[1] do redis.call('ZADD', 'set' .. n, 1, 'a') end", 0, size // 10)
    last = size // 10 - 1
    steps = (
        ("a score and Enter, under `--edit`", "1\r", "Entered 1"),
        ("`G`, to the last row", "G", f"–{size:,} of"),
        ("`/`, an exact id", f"/p{size - 1}", f"› p{size - 1}"),
        ("", "\r", f"Around p{size - 1}"),
        ("`/`, the first of a hundred matching usernames", f"/NAME{size // 1000 - 1 or ''}", "› name"),
        ("", "\r", "Around name"),
        ("`/`, a whole search by username; a tenth have profiles", f"/NAME{last}X", "1 found"),
        ("", "\r", f"Around name{last}x"),
        ("`r`, the race", "r", "since opening"),
        ("`d`, the distribution", "d", "median"),
        ("`i`, Describe", "i", "sorted set"),
        ("", "i", "median"),
        ("`f`, the projector", "f", "page 1 of"),
        ("`b`, the overview; a tenth as many sorted sets", "b", "boards ▸"),
    )
    with Terminal("watch", "board", "--edit", "--url", url) as terminal:
        terminal.shows("Top ")
        for work, keys, sign in steps:
            began = time.perf_counter()
            terminal.press(keys)
            terminal.shows(sign)
            if work:
                yield work, time.perf_counter() - began


def keys() -> Table:
    columns = {}
    for size, is_far in product((1000, MILLION), (False, True)):
        with server() as at, distant(at.port) as far:
            title = "5 ms away" if is_far else f"{size:,} players"
            columns[title, size] = dict(_keys(at, far.url if is_far else at.url, size))
    works = next(iter(columns.values()))
    rows = [(work, *(f"{figure(1000 * column[work])} ms" for column in columns.values())) for work in works]
    return [("key", *(title for title, _ in columns)), *rows]


def simulator() -> Table:
    table: Table = [("`--rate`", "reached", "batch", "p50", "p99")]
    with server() as at:
        for rate in (1, 1000, 10_000, 50_000, 0):
            command = f"simulate g{rate} --rate {rate} --duration 5s --verify --format json --url {at.url}"
            summary = json.loads(subprocess.check_output([RANKTOP, *command.split()]))
            times = (f"{figure(summary[name])} ms" for name in ("p50_ms", "p99_ms"))
            table.append((f"{rate:,}", f"{summary['rate_reached']:,.0f}/s", str(summary["batch"]), *times))
    return table
