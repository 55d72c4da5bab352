"""The simulator plays games with cohorts, and --verify checks them."""

import json
import threading

import pytest

from leaderboard import ConflictError
from simulator import run
from simulator.audit import Audit
from simulator.cohort_audit import CohortAudit
from simulator.plan import Plan, prepare
from simulator.tally import Tally
from simulator.worker import Worker

RULES = {"leagues": ["low", "top"], "every": "7d", "promote": 1, "cohort": 3, "simulated": True}
SEATS = "ranktop:{arena}/low:cohorts:1"


@pytest.fixture
def game(clock, blocking):
    game = blocking.game("arena")
    game.create(**RULES)
    return game


class Run:
    """A verified run whose scores the test chooses."""

    def __init__(self, server, game):
        self.game, self.audit, self.tally = game, Audit(server, "arena"), Tally()

    def play(self, **scores):
        self.game.submit_many(scores)
        self.tally.acknowledged.update(scores)

    def differences(self):
        return self.audit.differences(self.tally)


@pytest.fixture
def played(game, blocking):
    """The cohorts are a b c, d e f and g. Their leaders are c, f and g."""
    played = Run(blocking, game)
    played.play(a=1, b=2, c=3, d=4, e=5, f=6, g=7)
    return played


def test_it_makes_a_game_and_plays_it_again_in_later_seasons(ranktop, clock, blocking, url):
    arguments = ("simulate", "--updates", 600, "--players", 60, "--rate", 0, "--verify", "--format", "json")
    assert json.loads(ranktop(*arguments, "--cohort", 6, "--workers", 2).stdout)["verified"]
    game = blocking.game("demo")
    assert (game.rules().cohort, game.rules().promote, game.cohort("gold", 1).size()) == (6, 1, 6)
    clock.advance(minutes=5)
    again = run.simulate(Plan(url, players=60, rate=0, updates=600, verify=True), threading.Event(), lambda *_: None)
    assert (again.tally.updates, again.differences) == (600, [])
    with pytest.raises(ConflictError, match="exists with cohorts of 6"):
        prepare(blocking, Plan(url, cohort=7))


def test_seasons_turn_during_a_run(game, url, clock):
    stop = threading.Event()

    def turn(*_):
        if len(game.seasons()) == 3:
            stop.set()
        elif game.size():
            clock.advance(days=7)

    outcome = run.simulate(Plan(url, "arena", players=40, rate=0, verify=True), stop, turn)
    assert (outcome.differences, outcome.tally.errors) == ([], 0)
    assert {move.direction for move in game.season(-1).moves()} == {"up", "down"}


def test_a_verified_call_is_one_step_so_that_no_season_ends_within_it(game, url, blocking):
    worker = Worker(blocking, Plan(url, "arena", rate=0, updates=1000, verify=True), 0, new_game=False)
    steps, submit_many = [], worker.board.submit_many

    class Board:
        def submit_many(self, rows, **options):
            steps.append([])
            submit_many(rows, **options | {"progress": steps[-1].append})

    worker.board = Board()
    worker.run(lambda: False)
    assert (worker.tally.updates, {len(each) for each in steps}) == (1000, {1})


def test_ties_and_a_cohort_of_one_pass(played, clock):
    played.play(b=1)
    clock.advance(days=7)
    played.play(a=1, b=1, f=2, g=1)
    clock.advance(days=7)
    assert played.differences() == []


def test_what_happened_before_the_run_is_no_difference(game, blocking, clock):
    game.submit_many({"a": 1, "b": 2, "guest": 99, "d": 4, "e": 5})
    game.ban("a"), game.remove("d"), game.assign("guest", "top"), game.create(cohort=2)
    later = Run(blocking, game)
    later.play(b=1, guest=1, f=1, g=1, h=1, i=1, j=1)
    clock.advance(days=7)
    later.play(b=1, guest=1, g=1, h=1)
    assert later.differences() == []


def seat(raw, number, players):
    raw.hset(SEATS, f"#{number}", b"".join(b"\xa1" + player.encode() for player in players))


@pytest.mark.parametrize(
    ("cohorts", "difference"),
    [
        (("abc", "def", ""), "g is in 0 cohorts of low"),
        (("abc", "def", "ga"), "a is in 2 cohorts of low"),
        (("abcd", "ef", "g"), "cohort 1 of low has 4 players, more than 3"),
        (("bc", "def", "ga"), "cohort 1 of low has 2 of 3 players, though the next has begun"),
        (("abe", "dcf", "g"), "e should go up from cohort 1 of low, but does not"),
        (("abe", "dcf", "g"), "c goes up from cohort 1 of low, but should not"),
    ],
)
def test_verify_catches_tampered_cohorts(played, raw, cohorts, difference):
    for number, players in enumerate(cohorts, 1):
        seat(raw, number, players)
    assert f"in season 1, {difference}" in played.differences()


def test_verify_catches_moves_that_had_no_effect(played, game, clock):
    clock.advance(days=7)
    game.assign("c", "low"), game.assign("f", "low"), game.assign("a", "top")
    played.play(a=1, c=1, g=1)
    assert played.differences() == [
        "in season 2, a scored in top, but belongs in low",
        "in season 2, c scored in low, but belongs in top",
        "f is in low, but was moved to top",
    ]


def test_a_season_that_expires_while_it_is_read_is_not_taken_for_a_broken_one(played, game, monkeypatch):
    read = CohortAudit._read
    monkeypatch.setattr(CohortAudit, "_read", lambda *arguments: (game.reset(), read(*arguments))[1])
    assert played.differences() == ["the scores of season 1 were gone before its cohorts were read; try longer seasons"]


def test_a_run_reports_a_game_that_is_tampered_with_meanwhile(game, url, raw):
    stop = threading.Event()

    def tamper(*_):
        if game.cohort("low", 2).size():
            raw.hdel(SEATS, "#1")
            stop.set()

    outcome = run.simulate(Plan(url, "arena", players=40, verify=True), stop, tamper)
    assert sum("is in 0 cohorts of low" in each for each in outcome.differences) == 3
