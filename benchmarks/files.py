"""Whole boards in and out, through the command, beside what a shell can do; and `ranktop show` on a real terminal."""

import os
import random
import statistics
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import xlsxwriter

from benchmarks.rig import MILLION, Comparison, Table, figure, process_cost, seconds, server, side_by_side
from tests.support.servers import Running
from tests.support.terminal import RANKTOP, Terminal

_COMMAND = r"*4\r\n$4\r\nZADD\r\n$1\r\nb\r\n$%d\r\n%s\r\n$%d\r\n%s\r\n"
_AWK = f'NR > 1 {{ printf "{_COMMAND}", length($2), $2, length($1), $1 }}'
_FILES: dict[str, Callable[[int], str]] = {
    "": lambda n: f"p{n * 7919 % 9_999_991},{random.randrange(MILLION)}",
    ", names and decimals": lambda n: f"José Müller {n * 7919 % 9_999_991},{random.uniform(0, 5000):.2f}",
    ", a log of 100,000 players": lambda _: f"p{random.randrange(100_000)},{random.randint(1, 50)}",
    ", already in order": lambda n: f"p{n},{n}",
}


def _shell(at: Running, command: str) -> tuple[float, float]:
    """Seconds, and the most megabytes that any of its processes held."""
    environment = os.environ | {"REDIS_URL": at.url, "LC_ALL": "C.UTF-8" if "ranktop" in command else "C"}
    return process_cost(["sh", "-c", command], environment)


def _afresh(at: Running, command: str, *keys: str) -> Callable[[], float]:
    def measure() -> float:
        at.raw.delete(*keys)
        return _shell(at, command)[0]

    return measure


def _write(path: Path, row: Callable[[int], str]) -> None:
    with path.open("w", encoding="utf-8") as file:
        file.write("player,score\n")
        file.writelines(row(n) + "\n" for n in range(MILLION))


def run() -> Iterator[Comparison]:
    with server() as at, tempfile.TemporaryDirectory() as folder:
        path, cli = Path(folder, "rows.csv"), f"redis-cli -p {at.port}"
        for kind, row in _FILES.items():
            _write(path, row)
            contenders = {
                "awk, redis-cli --pipe": _afresh(at, f"awk -F, '{_AWK}' {path} | {cli} --pipe", "b"),
                "ranktop": _afresh(at, f"{RANKTOP} import b {path}", "b"),
            }
            yield Comparison(
                f"`import` of a million rows{kind}", " s", side_by_side(contenders, 3), {"awk, redis-cli --pipe": 1}
            )
        for name in "ab":
            _write(path, _FILES[""])
            _shell(at, f"{RANKTOP} import {name} {path} --replace")
        contenders = {
            "ranktop": _afresh(at, f"{RANKTOP} export b", "c"),
            "redis-cli --csv": _afresh(at, f"{cli} --csv ZRANGE b 0 -1 REV WITHSCORES", "c"),
        }
        yield Comparison("`export` of a million rows", " s", side_by_side(contenders, 3), {"redis-cli --csv": 1})
        contenders = {
            "ranktop": _afresh(at, f"{RANKTOP} merge c a b", "c"),
            "ZUNIONSTORE": _afresh(at, f"{cli} ZUNIONSTORE c 2 a b", "c"),
        }
        yield Comparison("`merge` of two", " s", side_by_side(contenders, 3), {"ZUNIONSTORE": 2})


def costs() -> Table:
    table: Table = [("a million players", "time", "memory", "longest command")]
    with server() as at, tempfile.TemporaryDirectory() as folder:
        at.raw.config_set("slowlog-log-slower-than", 1000, "slowlog-max-len", 10_000)
        path, dump = Path(folder, "rows.csv"), Path(folder, "dump")
        _write(path, _FILES[""])
        commands = {
            "`import`": f"import a {path}",
            "`export`": "export a",
            "`export --format json`": "export a --format json",
            "`export --format html`": "export a --format html",
            "`export --format xlsx`": f"export a --format xlsx > {folder}/a.xlsx",
            "`import` of that workbook": f"import x {folder}/a.xlsx",
            "`dump`": f"dump a > {dump}",
            "`restore`": f"restore {dump} --as b",
            "`merge` of two": "merge c a b",
        }
        for work, command in commands.items():
            at.raw.slowlog_reset()
            took, memory = _shell(at, f"{RANKTOP} {command}")
            longest = max((entry["duration"] for entry in at.raw.slowlog_get(10_000)), default=0) / 1000
            table.append((work, f"{figure(took)} s", f"{figure(memory)} MB", f"{figure(longest)} ms"))
    return table


def save(path: Path, rows: list[list[object]]) -> None:
    """As a spreadsheet does: whole, and then under the file's name."""
    aside = path.with_name("aside")
    if path.suffix == ".csv":
        aside.write_text("".join(",".join(map(str, row)) + "\n" for row in rows))
    else:
        with xlsxwriter.Workbook(aside) as book:
            sheet = book.add_worksheet()
            for number, row in enumerate(rows):
                sheet.write_row(number, 0, row)
    aside.replace(path)


def until_shown(terminal: Terminal, text: str) -> None:
    """It looks in the bytes, since emulating the terminal would take much of the time."""
    while text.encode() not in terminal.output:
        terminal.output += os.read(terminal.master, 1 << 16)


def time_saves(terminal: Terminal, save_leader: Callable[[int, str], None]) -> float:
    """The median from a save to the screen. `save_leader` saves the file for a turn, with that name in the lead."""
    saves = []
    # The dashboard sends only the cells that change. These names have no letter in common, so each one arrives whole.
    for turn, name in enumerate(letter * 8 for letter in "ABCDEFG"):
        time.sleep(0.7)
        save_leader(turn, name)
        saves.append(seconds(partial(until_shown, terminal, name)))
    terminal.press("q")
    terminal.exit_status()
    return statistics.median(saves)


def _show(path: Path, teams: int, rounds: int) -> tuple[float, float]:
    """Seconds to the first rows, and the median from a save to the screen."""
    header: list[object] = ["Team", *(["Points"] if rounds == 1 else (f"Round {n + 1}" for n in range(rounds)))]
    rows = [header, *([f"Team {n}", *(random.randrange(10) for _ in range(rounds))] for n in range(teams))]
    rows[1][:2] = "Leaders", 1000
    save(path, rows)

    def save_leader(turn: int, name: str) -> None:
        rows[2 + turn][:2] = name, 2000 + 100 * turn
        save(path, rows)

    began = time.perf_counter()
    with Terminal("show", str(path)) as terminal:
        until_shown(terminal, "Leaders")
        start = time.perf_counter() - began
        return start, time_saves(terminal, save_leader)


def show() -> Table:
    table: Table = [("file", "command to first rows (goal 1 s)", "save to screen (goal 0.3 s)")]
    with tempfile.TemporaryDirectory() as folder:
        for name, teams, rounds in (
            ("a.xlsx", 20, 8),
            ("a.csv", 1000, 1),
            ("a.xlsx", 1000, 1),
            ("a.xlsx", 1000, 8),
            ("a.csv", 50_000, 1),
        ):
            runs = [_show(Path(folder, name), teams, rounds) for _ in range(3)]
            work = f"`{name[1:]}`, {teams:,} rows" + f" of {rounds} rounds" * (rounds > 1)
            table.append((work, *(f"{figure(statistics.median(each))} s" for each in zip(*runs, strict=True))))
    return table
