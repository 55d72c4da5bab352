"""The demo's other boards: one of each kind, for the overview and for trying --edit on."""

import random
import threading
import time
from itertools import combinations

from leaderboard import Row, Server
from simulator import population

_COUNTRIES = ("br", "de", "es", "fr", "gb", "in", "it", "jp", "kr", "mx", "nl", "us")
_TEAMS = (
    *("Quizzy Rascals", "Agatha Quiztie", "Table Nine", "The Night Owls", "Wild Guesses", "Know It Ales"),
    *("Second Thoughts", "Trivia Newton", "The Regulars", "Late Arrivals", "Pencil Chewers", "Half Marks"),
)
_DEPARTMENTS = ("Dev", "Sales", "Legal", "Support", "Design", "Finance")
_START_SECONDS, _TURN_SECONDS, _HOT_SECONDS = 0.5, 0.05, 15


def play(url: str | None, seed: int, stop: threading.Event) -> None:
    """Keeps the countries' boards busy until `stop` is set. Now and then another of them becomes the hot one."""
    rng = random.Random(seed)
    stop.wait(_START_SECONDS)  # The game comes first.
    with Server(url) as server:
        players = population.players(400)[0]
        _hold_a_quiz(server, rng)
        _play_a_league(server, rng)
        laps = server.board("hot-laps")
        laps.create(order="asc", mode="best", display="time", title="Fastest lap", ends="2h")
        laps.submit_many((player, round(rng.gauss(98, 2.5), 3)) for player in players[:150])
        boards = [server.board(f"country:{code}") for code in _COUNTRIES]
        members = {board.name: rng.sample(players, rng.randint(60, 400)) for board in boards}
        for board in boards:
            board.submit_many((player, round(rng.lognormvariate(7, 0.5))) for player in members[board.name])
        weights, shuffled_at = [1 / n**1.5 for n in range(1, len(boards) + 1)], 0.0
        while not stop.wait(_TURN_SECONDS):
            if time.monotonic() - shuffled_at > _HOT_SECONDS:
                rng.shuffle(weights)
                shuffled_at = time.monotonic()
            for board in rng.choices(boards, weights, k=5):
                board.submit(rng.choice(members[board.name]), rng.randint(5, 120))


def _hold_a_quiz(server: Server, rng: random.Random) -> None:
    """The last round is held, ready for Space."""
    quiz = server.board("pub-quiz")
    quiz.create(rounds="all", mode="set", history="all", title="Tuesday quiz")
    for name in ("1", "2", "3", "4"):
        if name == "4":
            quiz.freeze()
        quiz.submit_many(Row(team, rng.randint(*(2, 20) if name == "4" else (3, 10)), None, name) for team in _TEAMS)


def _play_a_league(server: Server, rng: random.Random) -> None:
    league = server.board("office-league")
    league.create(matches=(3, 1, 0), history="all", title="Five-a-side")
    for home, away in rng.sample(list(combinations(_DEPARTMENTS, 2)), 11):
        league.submit_match(home, rng.randint(0, 4), away, rng.randint(0, 3))
