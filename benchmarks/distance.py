"""The library, the command and HTTP, with the server 5 ms away."""

import statistics
import subprocess
import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from benchmarks.delay import distant
from benchmarks.rig import Table, draw, figure, seconds, server
from leaderboard import Row, Server
from tests.support.terminal import RANKTOP
from tests.support.web import TOKEN, Web, serving

SIZES = 1000, 100_000
_BOARDS = {
    "plain": {},
    "logged": {"history": "all", "ties": "first", "every": "week"},
    "quiz": {"history": "all", "rounds": "all", "mode": "set"},
    "window": {"every": "day", "span": 7},
    "league": {"history": "all", "matches": (3, 1, 0)},
    "game": {"leagues": ["low", "high"], "every": "week", "cohort": 30, "promote": 5},
}

Works = dict[str, Callable[[], object]]


def _fill(client: Server, rows: list[tuple[str, int]]) -> None:
    for name, rules in _BOARDS.items():
        board = client.board(name)
        board.create(**rules)
        board.submit_many(Row(*row, round=n % 4 if name == "quiz" else None) for n, row in enumerate(rows))
    client.board("plain").set_profiles({player: {"username": f"{player}x"} for player, _ in rows[::10]})


def _library(client: Server, rows: list[tuple[str, int]]) -> Works:
    plain, logged, quiz, window, league, game = map(client.board, _BOARDS)
    players = [player for player, _ in rows[:10]]

    def reveal_one() -> None:
        quiz.freeze()
        quiz.submit(players[0], 1, round=1)
        quiz.reveal()

    return {
        "`submit`, to a rolling window": partial(window.submit, players[0], 1),
        "`submit` with an id and a profile, in a cohort": partial(game.submit, "a", 1, id=1, profile={"avatar": "x"}),
        "`page` with profiles": partial(plain.page, profiles=True),
        "`submit_each` of 1,000": partial(logged.submit_each, [{"player": p, "score": s} for p, s in rows[:1000]]),
        "one player's `history`": partial(logged.history, players[0]),
        "`scores_over_time` of ten": partial(logged.scores_over_time, players),
        "`submit_match`, and its `void`": lambda: league.void(league.submit_match("a", 1, "b", 0)),
        "`submit` backdated to before another": partial(quiz.submit, players[0], 1, round=1, at="1h ago"),
        "`freeze`, `submit` and `reveal`": reveal_one,
        "`search` by username": lambda: list(plain.search("P77X")),
        "`standings`": plain.standings,
        "`standings(at=...)`": partial(quiz.standings, at="now"),
        "`submit_many`, a row for each player": partial(plain.submit_many, rows),
        "the same, with history and `first` ties": partial(logged.submit_many, rows),
    }


def _commands(url: str, folder: Path) -> Works:
    def command(line: str) -> Callable[[], object]:
        line = f"{RANKTOP} {line} --url {url}"
        return partial(subprocess.run, line, shell=True, cwd=folder, capture_output=True, check=True)

    return {
        "`ranktop top`": command("top quiz"),
        "`ranktop submit --round`": command("submit quiz a 1 --round 1"),
        "`ranktop import`": command("import copy rows.csv --replace"),
        "`ranktop export`": command("export plain"),
        "`ranktop dump`, with history": command("dump quiz > quiz.dump"),
        "`ranktop restore` of that": command("restore quiz.dump --as restored --replace"),
    }


def _requests(web: Web, rows: list[tuple[str, int]]) -> Works:
    scores = [{"board": "plain", "player": player, "score": score} for player, score in rows[:1000]]

    def request(path: str, body: object = None) -> Callable[[], object]:
        method, headers = "GET" if body is None else "POST", {"Authorization": f"Bearer {TOKEN}"}
        return lambda: web.client.request(method, path, json=body, headers=headers).raise_for_status()

    return {
        "`GET /api/standings`": request("api/standings?board=quiz"),
        "`GET /api/player`, in a cohort": request("api/player?board=game&player=a"),
        "`POST /api/scores`": request("api/scores", scores[0]),
        "the same, with a list of 1,000": request("api/scores", scores),
    }


def _column(size: int) -> Iterator[tuple[str, str]]:
    rows = [(f"p{n * 7919 % size}", score) for n, (_, score) in enumerate(draw(size, size))]
    with server() as at, distant(at.port) as far, tempfile.TemporaryDirectory() as name:
        Path(name, "rows.csv").write_text("player,score\n" + "".join(f"{player},{score}\n" for player, score in rows))
        _fill(Server(at.url), rows)
        with serving(at.url, *_BOARDS) as near_web, serving(far.url, *_BOARDS) as far_web:
            near_works, far_works = (
                _library(Server(url), rows) | _commands(url, Path(name)) | _requests(web, rows)
                for url, web in ((at.url, near_web), (far.url, far_web))
            )
            for work, call in far_works.items():
                # The first call connects, and loads the scripts.
                runs = 5 if seconds(call) < 0.5 else 1
                near, before = statistics.median(seconds(near_works[work]) for _ in range(runs)), far.round_trips
                away = statistics.median(seconds(call) for _ in range(runs))
                trips = round((far.round_trips - before) / runs)
                yield work, f"{figure(1000 * near)} → {figure(1000 * away)} ms; {trips:,}"


def run() -> Table:
    columns = [dict(_column(size)) for size in SIZES]
    rows = [(work, *(column[work] for column in columns)) for work in columns[0]]
    return [("work", *(f"{size:,} players" for size in SIZES)), *rows]
