"""The demo's other boards: one of each kind, for the overview and for trying --edit on."""

import math
import random
import threading
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from itertools import count, cycle, islice, permutations

from leaderboard import BannedError, ConflictError, MatchRow, Row, Server
from simulator import population

_COUNTRIES = (
    *("ar", "au", "br", "ca", "ch", "cl", "de", "dk", "es", "fi", "fr", "gb"),
    *("ie", "in", "it", "jp", "kr", "mx", "ng", "nl", "no", "pl", "se", "us"),
)
_TEAMS = (
    *("Quizzy Rascals", "Agatha Quiztie", "Table Nine", "The Night Owls", "Wild Guesses", "Know It Ales"),
    *("Second Thoughts", "Trivia Newton", "The Regulars", "Late Arrivals", "Pencil Chewers", "Half Marks"),
)
_DEPARTMENTS = ("Dev", "Sales", "Legal", "Support", "Design", "Finance")
_GUILDS = (
    "Iron Foxes",
    "Sea Wolves",
    "Red Kites",
    "Moss Giants",
    "Storm Crows",
    "Ember Hares",
    "Ice Bears",
    "Sun Moths",
)
_START_SECONDS, _TURN_SECONDS = 0.5, 0.05
_WRITES_WHILE_HOT, _HISTORY = 1500, 10_000

Writes = Iterator[Callable[[], object]]
"""A board's endless play. The board is set up before the first write."""


def play(url: str | None, seed: int, stop: threading.Event) -> None:
    """Keeps the boards busy until `stop` is set."""
    rng = random.Random(seed)
    stop.wait(_START_SECONDS)  # The game comes first.
    with Server(url) as server:
        players = population.players(400)[0]
        _hold_a_quiz(server, rng)
        laps = server.board("hot-laps")
        laps.create(order="asc", mode="best", display="time", title="Fastest lap", ends="2h")
        laps.submit_many((player, round(rng.gauss(98, 2.5), 3)) for player in players[:150])
        writes_a_second = {
            _league(server, rng): 0.25,
            _ladder(server, rng, players[:40]): 1.5,
            _guilds(server, rng, players[:96]): 6,
            _countries(server, rng, players): 100,
        }
        for turn in count():
            for writes, rate in writes_a_second.items():
                due = math.ceil((turn + 1) * _TURN_SECONDS * rate) - math.ceil(turn * _TURN_SECONDS * rate)
                for write in islice(writes, due):
                    with suppress(BannedError, ConflictError):  # The viewer may ban, freeze and undo.
                        write()
            if stop.wait(_TURN_SECONDS):
                return


def _countries(server: Server, rng: random.Random, players: list[str]) -> Writes:
    """A board for each country. Every so often, a different board becomes the busiest."""
    boards = [server.board(f"country:{code}") for code in _COUNTRIES]
    members = {board.name: rng.sample(players, rng.randint(60, 400)) for board in boards}
    for board in boards:
        board.submit_many((player, round(rng.lognormvariate(7, 0.5))) for player in members[board.name])
    weights = [1 / n**1.5 for n in range(1, len(boards) + 1)]
    while True:
        rng.shuffle(weights)
        for board in rng.choices(boards, weights, k=_WRITES_WHILE_HOT):
            yield partial(board.submit, rng.choice(members[board.name]), rng.randint(5, 120))


def _guilds(server: Server, rng: random.Random, players: list[str]) -> Writes:
    guilds = server.board("guilds")
    guilds.create(members=5, history=_HISTORY, title="Guild war")
    guild_of = {player: _GUILDS[number % len(_GUILDS)] for number, player in enumerate(players)}
    guilds.submit_many(Row(guild, rng.randint(50, 900), member=player) for player, guild in guild_of.items())
    while True:
        player = rng.choice(players)
        yield partial(guilds.submit, guild_of[player], rng.randint(10, 150), member=player)


def _ladder(server: Server, rng: random.Random, players: list[str]) -> Writes:
    ladder = server.board("ladder")
    ladder.create(scoring="elo", history="all", title="Table tennis")
    skill = {player: rng.gauss(0, 1) for player in players}

    def match() -> MatchRow:
        home, away = rng.sample(players, 2)
        games = 3, rng.randint(0, 2)
        scored, conceded = games if skill[home] - skill[away] > rng.gauss(0, 1.2) else games[::-1]
        return MatchRow(home, scored, away, conceded)

    ladder.submit_many([match() for _ in range(5 * len(players))])
    while True:
        yield partial(ladder.submit_match, *match()[:4])


def _league(server: Server, rng: random.Random) -> Writes:
    """Everyone plays everyone, again and again."""
    league = server.board("office-league")
    league.create(matches=(3, 1, 0), history="all", title="Five-a-side")
    pairs = list(permutations(_DEPARTMENTS, 2))
    fixtures = cycle(rng.sample(pairs, len(pairs)))
    matches = (MatchRow(home, rng.randint(0, 4), away, rng.randint(0, 3)) for home, away in fixtures)
    league.submit_many(list(islice(matches, 12)))
    return (partial(league.submit_match, *match[:4]) for match in matches)


def _hold_a_quiz(server: Server, rng: random.Random) -> None:
    """The last round is held, ready for Space."""
    quiz = server.board("pub-quiz")
    quiz.create(rounds="all", mode="set", history="all", title="Tuesday quiz")
    for name in ("1", "2", "3", "4"):
        if name == "4":
            quiz.freeze()
        quiz.submit_many(Row(team, rng.randint(*(2, 20) if name == "4" else (3, 10)), None, name) for team in _TEAMS)
