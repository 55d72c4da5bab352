"""Costs that must stay level as a board gets wider, larger or older."""

import random
import statistics
from collections.abc import Callable
from functools import partial

from benchmarks.rig import MILLION, Table, draw, figure, fill, seconds, server, side_by_side
from leaderboard import Server
from tests.support.servers import Running, turn_season

USUAL_GAME = {"leagues": ["bronze", "silver", "gold"], "every": "1h", "promote": 5}
GAMES = {
    "the usual game": {},
    "`promote=1000`": {"promote": 1000},
    "64 leagues": {"leagues": [f"league{n}" for n in range(64)]},
}
GAME_PLAYERS = 20_000


def _in_the_server(at: Running, call: Callable[[str, int], object], players: int) -> float:
    """Microseconds for each call."""
    at.raw.config_resetstat()
    for row in draw(3000, players):
        call(*row)
    return float(at.raw.info("commandstats")["cmdstat_evalsha"]["usec_per_call"])


def _in_a_new_game(at: Running, rules: dict, first_score: Callable[[], int]) -> float:
    at.raw.flushall()
    with Server(at.url).game("game") as game:
        leagues = game.create(**USUAL_GAME | rules).leagues
        for number, league in enumerate(leagues):
            players = range(number, GAME_PLAYERS, len(leagues))
            game.submit_many(((f"p{n}", first_score()) for n in players), league=league)
        return _in_the_server(at, game.submit, GAME_PLAYERS)


def server_time() -> Table:
    table: Table = [("work", "in the server", "of the usual game", "goal")]
    with server() as at, Server(at.url) as client:
        fill(at, "board", 1000)
        board, ids = client.board("board"), iter(range(MILLION))
        calls = {
            "`update_score`, 1,000 players": board.update_score,
            "`submit` with an `id`": lambda player, points: board.submit(player, points, id=next(ids)),
        }
        figures = side_by_side({work: partial(_in_the_server, at, call, 1000) for work, call in calls.items()})
        table += [
            (work, f"{figure(figures[work])} µs", "", goal) for work, goal in zip(calls, ("≤ 16 µs", ""), strict=True)
        ]
        for start, first_score in (("", partial(random.randrange, 100_000)), (", all tied at first", int)):
            figures = side_by_side({name: partial(_in_a_new_game, at, GAMES[name], first_score) for name in GAMES})
            usual = figures.pop("the usual game")
            table.append((f"`submit`, the usual game{start}", f"{figure(usual)} µs", "", ""))
            table += [
                (f"`submit`, {name}{start}", f"{figure(time)} µs", f"{time / usual:.2f}×", "≤ 1.5×")
                for name, time in figures.items()
            ]
    return table


def upkeep() -> Table:
    def row(work: str, call: Callable[[], object], rounds: int = 5) -> tuple[str, str]:
        return work, f"{figure(1000 * statistics.median(seconds(call) for _ in range(rounds)))} ms"

    table: Table = [("work", "time")]
    with server() as at, Server(at.url) as client:
        for players in (1000, 2 * MILLION):
            fill(at, "large", players)
            large = client.board("large")
            large.create(ties="first")
            table.append(row(f"`create` with nothing to change, `first`, {players:,} players", large.create))
            table.append(row(f"`repair` with nothing to mend, `first`, {players:,} players", large.repair, 1))
            large.delete()

        old = client.board("old")
        old.create(every="1h", ties="first")
        for _ in range(730):
            old.submit_many(draw(20, 20))
            turn_season(at.raw, "old")
        table.append(row("`create` with nothing to change, 730 seasons", old.create))
        table.append(row("`ban` and then `unban`, 730 seasons", lambda: (old.ban("p1"), old.unban("p1"))))
        table.append(row("`season_snapshots`, 730 seasons", old.season_snapshots))
        old.delete()

        for n in range(2000):
            client.board(f"daily{n}").create(every="day")
            client.board(f"daily{n}").submit("ana", 1)
        table.append(row("`boards()`, 2,000 daily boards", client.boards))
    return table
