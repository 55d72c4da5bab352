"""An organiser's sums: `leaderboard.scoring` alone, through `ranktop show`, and on stored boards."""

import random
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from benchmarks.files import save, time_saves, until_shown
from benchmarks.rig import Table, figure, process_cost, seconds, server, side_by_side
from leaderboard import MatchRow, Row, Rules, Server, scoring
from tests.support.releases import SECOND_RELEASE
from tests.support.terminal import RANKTOP, Terminal

_HEAD_TO_HEAD = Rules(matches=(3, 1, 0), tiebreak=("head-to-head",))
_SERIES = scoring.Format(
    Rules(rounds=4, mode="set", tiebreak=("countback",)),
    score=[scoring.points_by_place(range(100, 0, -1), Rules(order="asc"))],
    notes=["Club"],
)


def _matches(count: int, teams: int) -> list[MatchRow]:
    names = [f"Team {n}" for n in range(teams)]
    pairs = (random.sample(names, 2) for _ in range(count))
    return [MatchRow(home, random.randrange(4), away, random.randrange(4)) for home, away in pairs]


def _swiss(count: int) -> list[MatchRow]:
    """Eleven rounds, in which one game in a hundred is a forfeit."""
    names, games = [f"Player {n}" for n in range(count // 11 * 2)], []
    for name in map(str, range(1, 12)):
        random.shuffle(names)
        for white, black in zip(names[::2], names[1::2], strict=True):
            points, kind = random.choice([(1, None), (0.5, None), (0, None)] * 33 + [(1, "forfeit")])
            games.append(MatchRow(white, points, black, 1 - points, name, None, kind))
    return games


def _races(count: int, races: int) -> list[Row]:
    runners = [(f"Runner {n}", {"Club": f"Club {n % 200}", "Age": f"Age {n % 20}"}) for n in range(count // races)]
    names = [f"Race {n}" if races > 1 else None for n in range(races)]
    return [Row(who, random.randrange(9000, 30_000) / 10, None, name, data) for name in names for who, data in runners]


def _log(count: int) -> list[Row]:
    teams, verdicts = [f"Team {n}" for n in range(count // 30)], [{"verdict": each} for each in ("AC", "WA", "WA")]
    pick = random.choice
    return [Row(pick(teams), 18_000 * n / count, None, pick("ABCDEFGHIJKL"), pick(verdicts)) for n in range(count)]


def _formats(count: int) -> Iterator[tuple[str, Callable[[], object]]]:
    league, series, log = _matches(count, count // 50), _races(count, 10), _log(count)
    chess = scoring.chess(Rules(rounds="all", tiebreak=("buchholz-cut1", "buchholz", "sonneborn-berger")))
    yield "head-to-head, 100 matches a team", partial(scoring.table, league, _HEAD_TO_HEAD)
    yield "a Swiss of 11 rounds, three tie-breaks", partial(scoring.table, _swiss(count), chess)
    yield "Elo, 100 matches a player", partial(scoring.table, league, scoring.elo())
    yield "one race", partial(scoring.table, _races(count, 1), Rules(order="asc"))
    yield "ten races: points, best four, count-back", partial(scoring.table, series, _SERIES)
    yield "its 20 categories", partial(scoring.categories, series, _SERIES, "Age")
    yield "its 200 clubs, by their best four", partial(scoring.teams, series, _SERIES, "Club", "best:4")
    average = scoring.Format(Rules(rounds="all"), total=scoring.average, precision=2)
    yield "the rounded average of ten rounds", partial(scoring.table, series, average)
    yield "ICPC", partial(scoring.table, log, scoring.icpc())
    yield "dynamic", partial(scoring.table, log, scoring.dynamic())
    if count <= 100_000:
        yield "OpenSkill (no goal)", partial(scoring.table, league, scoring.openskill())


def formats() -> Table:
    table: Table = [("format", "100,000 results (goal 0.5 s)", "ten times as many (goal 25×)")]
    small = {name: statistics.median(seconds(work) for _ in range(3)) for name, work in _formats(100_000)}
    large = {name: seconds(work) for name, work in _formats(1_000_000)}
    for name, took in small.items():
        missed = ", **missed**" * (took > 0.5 and name in large)
        table.append((name, f"{figure(took)} s{missed}", f"{figure(large[name] / took)}×" if name in large else ""))
    return table


def _printed(folder: Path) -> dict[str, float]:
    path, release = folder / "matches.csv", folder / "release"
    save(path, [["Home", "Result", "Away"], *([m[0], f"{m[1]}-{m[3]}", m[2]] for m in _matches(100_000, 200))])
    release.mkdir()
    subprocess.run(f"git archive {SECOND_RELEASE} | tar -x -C {release}", shell=True, check=True)
    subprocess.run([sys.executable, "-m", "compileall", "-q", release], check=True)
    earlier = ["env", "-C", str(release), sys.executable, "-m", "ranktop", "show", str(path)]
    present = [RANKTOP, "show", str(path), "--tiebreak", "head-to-head"]
    return side_by_side({"0.2.0": lambda: process_cost(earlier)[0], "now": lambda: process_cost(present)[0]}, 3)


def _save_to_screen(path: Path) -> float:
    rows: list[list[object]] = [["Runner", "Age", "Club", "Time"]]
    rows += ([row.player, row.data["Age"], row.data["Club"], _clock(row.score)] for row in _races(3000, 1))
    save(path, rows)

    def save_leader(turn: int, name: str) -> None:
        rows[1 + turn] = [name, *rows[1 + turn][1:3], _clock(800 - turn)]
        save(path, rows)

    with Terminal("show", str(path), "--category=Age", "--team=Club", "--team-score=best:4") as terminal:
        until_shown(terminal, "Runner ")
        return time_saves(terminal, save_leader)


def _clock(score: float) -> str:
    return f"0:{int(score // 60):02}:{score % 60:04.1f}"


def _stored_match(rules: dict[str, object]) -> float:
    with server() as at, Server(at.url) as client:
        board = client.board("league", rules=rules)
        board.submit_many(_matches(10_000, 200))
        return statistics.median(seconds(partial(board.submit_match, *each[:4])) for each in _matches(101, 200))


def commands() -> Table:
    table: Table = [("work", "time", "goal")]
    with tempfile.TemporaryDirectory() as folder:
        old, new = _printed(Path(folder)).values()
        beside = f"{figure(new)} s; 0.2.0's plain table takes {figure(old)} s"
        table.append(("`show` of 100,000 matches with head-to-head, printed", beside, "a quarter"))
        for name in ("a.csv", "a.xlsx"):
            work = f"save to screen, `{name[1:]}`: 3,000 runners, 20 categories and 200 clubs"
            table.append((work, f"{figure(_save_to_screen(Path(folder, name)))} s", "0.3 s"))
    stored = {
        "head-to-head": ({"matches": (3, 1, 0), "tiebreak": ["head-to-head"]}, "20 ms"),
        "Elo": ({"scoring": "elo"}, ""),
        "OpenSkill": ({"scoring": "openskill"}, ""),
    }
    for name, (rules, goal) in stored.items():
        work = f"a match on a stored {name} board of 10,000 matches among 200 teams"
        table.append((work, f"{figure(1000 * _stored_match(rules))} ms", goal))
    return table
