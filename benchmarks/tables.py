"""Rounds, matches and series, through the library and the command."""

import random
import tempfile
from collections.abc import Iterator
from pathlib import Path

from benchmarks.features import command_cost, microseconds
from benchmarks.rig import Table, figure, seconds, server
from leaderboard import Leaderboard, MatchRow, Row
from tests.support.servers import Running


def _rate(board: Leaderboard, rows: list) -> str:
    return figure(len(rows) / seconds(lambda: board.submit_many(rows))) + "/s"


def _rounds(at: Running, players: int, rounds: int) -> Iterator[tuple[str, str]]:
    board = Leaderboard(f"rounds{rounds}", url=at.url, rules={"rounds": "all", "mode": "set"})
    rows = [Row(f"p{n}", random.randrange(50), round=round) for round in range(rounds) for n in range(players)]
    size = f"{players:,} players with {rounds:,} rounds"
    yield f"`submit_many`, filling {size}", _rate(board, rows)
    yield f"`submit`, {size}", microseconds(lambda player, score: board.submit(player, score, round=1), players, 1000)
    yield f"`page`, {size}", microseconds(lambda *_: board.page(), players, 1000)


def _matches(at: Running) -> Iterator[tuple[str, str]]:
    board = Leaderboard("league", url=at.url, rules={"matches": (3, 1, 0)})
    rows = [MatchRow(f"p{n % 1000}", n % 4, f"q{n % 997}", n % 3) for n in range(50_000)]
    yield "`submit_many` of matches, 2,000 teams", _rate(board, rows)
    yield "`submit_match`", microseconds(lambda team, goals: board.submit_match(team, goals % 4, "q1", 1), 1000)


def _commands(at: Running, rows: int) -> Iterator[tuple[str, str]]:
    with tempfile.TemporaryDirectory() as folder:
        sheet = Path(folder, "sheet.csv")
        lines = (f"p{n},q{n % 997},{n % 4}-{n % 3},{n % 101},{n % 61},{n % 7},{n % 13}\n" for n in range(rows))
        sheet.write_text("name,away,result,r1,r2,r3,r4\n" + "".join(lines))
        a, b, c, d = (f"{name}{rows}" for name in "abcd")
        works = {
            "`import` with three values": ("import", a, sheet, "--score", "r1", "--tiebreak", "r2,r3", "--show", "r4"),
            "`export` of that": ("export", a),
            "`import` with four rounds": ("import", b, sheet, "--score", "r?"),
            "`import --match`": ("import", c, sheet, "--match", "name,result,away"),
            "`merge --points` of two": ("merge", d, a, b, "--points", "10,8,6"),
        }
        for work, arguments in works.items():
            yield f"{work}, {rows:,} rows", command_cost(at, *arguments)


def run() -> Table:
    with server() as at:
        library = [*_rounds(at, 1000, 10), *_rounds(at, 25, 1000), *_matches(at)]
        return [("work", "cost"), *library, *_commands(at, 1000), *_commands(at, 100_000)]
