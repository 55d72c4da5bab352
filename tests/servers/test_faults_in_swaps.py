"""Writers race for the same few players while faults strike and seasons turn.

Python works out these kinds of score, so their outcome depends on the order of the calls. Each season must equal a
board that takes the acknowledged calls one by one, in the order of that season's history.

The quick form has every kind once. `make faults` has every combination, at full length.
"""

import random
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from dataclasses import replace
from functools import partial
from itertools import chain, product

from leaderboard import NoAttemptsLeftError, Server
from tests.servers.test_faults_by_kind import open_writers
from tests.support.faults import FAULTS, ONLY_ON_A_CLUSTER
from tests.support.plays import EVERYTHING, NAME, WRITERS

PLAYERS = "ana", "bo", "cy", "di", "ed"
UNDONE = 0.05
"""The share of calls that their writer takes back, where a kind has undo."""


def score(board, **arguments):
    with suppress(NoAttemptsLeftError):
        return [board.submit(**arguments)]
    return []


def steal(board, thief, victim):
    def take_a_third(entries):
        own, other = (entries[player].score if entries[player] else 90 for player in (thief, victim))
        return {thief: own + other // 3 + 1, victim: other - other // 3 - 1}

    return list(board.update([thief, victim], take_a_third).values())


def transfer(board, member, old, new):
    """The reply has no submission, so it is looked up. Nobody else moves this member."""
    if not board.transfer(member, old, new):
        return []
    seasons = [board.season(each) for each in board.seasons()] or [board]
    return [entry for each in seasons for entry in each.history(count=EVERYTHING) if entry.member == member][:2]


def _round(dice, _writer):
    return partial(score, player=dice.choice(PLAYERS[:2]), score=dice.randrange(300) / 7, round=dice.randrange(6))


def _attempt(dice, _writer):
    return partial(score, player=dice.choice(PLAYERS), score=dice.randrange(300) / 7)


def _member(dice, writer):
    member, (team, other) = f"member-{writer}-{dice.randrange(3)}", dice.sample(PLAYERS[:3], 2)
    if dice.random() < 0.2:
        return partial(transfer, member=member, old=team, new=other)
    return partial(score, player=team, score=dice.randrange(300) / 7, member=member)


def _match(dice, _writer):
    (home, away), goals = dice.sample(PLAYERS, 2), (dice.randrange(3), dice.randrange(3))
    return lambda board: board.submit_match(home, goals[0], away, goals[1])


def _ranking(dice, _writer):
    first, second, *others = dice.sample(PLAYERS, 4)
    return lambda board: board.submit_ranking([[first, second], *others])


def _theft(dice, _writer):
    thief, victim = dice.sample(PLAYERS, 2)
    return partial(steal, thief=thief, victim=victim)


KINDS = {
    "rounds": ({"rounds": 3}, _round, UNDONE),
    "attempts": ({"mode": "best", "attempts": 8}, _attempt, UNDONE),
    "guilds": ({"members": 2}, _member, 0),
    "head-to-head": ({"matches": (3, 1, 0), "tiebreak": ["head-to-head"]}, _match, UNDONE),
    "elo": ({"scoring": "elo"}, _match, UNDONE),
    "openskill": ({"scoring": "openskill"}, _ranking, UNDONE),
    "update": ({}, _theft, 0),
}
QUICK = [
    ("rounds", "script flush", "server"),
    ("attempts", "lost replies", "server"),
    ("guilds", "script flush", "server"),
    ("head-to-head", "lost replies", "server"),
    ("elo", "killed server", "server"),
    ("openskill", "script flush", "server"),
    ("update", "lost replies", "server"),
]
LONG = [
    (kind, fault, where)
    for kind, fault, where in product(KINDS, FAULTS, ["server", "cluster"])
    if fault != "killed writer" and (where == "cluster" or fault not in ONLY_ON_A_CLUSTER)
]


def pytest_generate_tests(metafunc):
    metafunc.parametrize(("kind", "fault_name", "where"), LONG if metafunc.config.getoption("--long") else QUICK)


def test_each_acknowledged_call_counts_once_and_in_turn(blocking, tmp_path, request, kind, fault_name, where):
    (rules, make_call, undone), long, retries = KINDS[kind], request.config.getoption("--long"), []
    rules, dice = rules | {"history": "all"}, random.Random(kind)
    acts = [
        [
            [(make_call(dice, writer), dice.random() < undone) for _ in range(60 if long else 20)]
            for writer in range(WRITERS)
        ]
        for _ in range(3 if long else 2)
    ]
    calls, answered = list(chain(*chain(*acts))), []
    with ExitStack() as stack:
        fault = FAULTS[fault_name](stack, tmp_path, cluster=where == "cluster", calls=calls, long=long)
        board = stack.enter_context(Server(fault.nodes[-1].url, retry_for=60)).board(NAME)
        writers = open_writers(stack, fault.url, on_call=lambda call: retries.append(call.retries))
        writers[0].create(**rules, every="1s")
        for act in acts:
            # Each act begins just before a season ends.
            time.sleep((board.info().time_left - 0.02) % 1)
            with ThreadPoolExecutor(WRITERS) as threads:
                answered += chain(*threads.map(partial(write, fault), writers, act))
            fault.wait()
        fault.check(sum(retries))
        seasons = [board.season(each) for each in board.seasons()]
        logged = [each.id for season in seasons for each in season.history(count=EVERYTHING) if not each.void]
        assert sorted(logged) == sorted(id for _, ids in answered for id in ids)
        call_of = {ids[0]: call for call, ids in answered if ids}
        for number, season in enumerate(seasons):
            expected = blocking.board(f"season-{number}", rules=rules)
            for entry in reversed(season.history(count=EVERYTHING)):
                assert entry.id not in call_of or call_of[entry.id](expected)
            assert rows(season) == rows(expected)
        assert len(seasons) > 1
        assert not board.repair()
    print(f"{kind}, {fault_name}, {where}: {len(seasons)} seasons, {fault.count} faults, {sum(retries)} retries")


def rows(board):
    """Without the order of the rounds: a score that was undone can have given its round a place."""
    return [
        (replace(each, dropped=()), sorted(each.rounds[name] for name in each.dropped)) for each in board.standings()
    ]


def write(fault, board, calls):
    """Returns the calls that stand, each with the ids of its submissions."""
    answered = []
    for call, is_undone in calls:
        ids = [getattr(each, "submission", None) or each.id for each in fault.make(call, board)]
        if is_undone and ids:
            assert len(board.void(ids[0])) == len(ids)
        else:
            answered.append((call, ids))
    return answered
