"""Each kind of board under each fault must come out as it does when the acknowledged calls meet no fault.

The quick form has every kind and every fault at least once. `make faults` has every combination, at full length.
"""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from itertools import chain, product

from leaderboard import AsyncServer, ConflictError, InvalidInputError, Server
from tests.support import plays, topologies
from tests.support.blocking import Driven
from tests.support.faults import FAULTS, ONLY_ON_A_CLUSTER, KilledWriter
from tests.support.plays import KINDS, NAME, TURN, WRITERS
from tests.support.servers import turn_season

QUICK = [
    ("rounds", "failover", "cluster"),
    ("matches", "script flush", "server"),
    ("history", "lost replies", "server"),
    ("trimmed", "killed server", "server"),
    ("freeze", "killed writer", "server"),
    ("windows", "moved slot", "cluster"),
    ("cohorts", "lost replies", "server"),
]
LONG = [
    (kind, fault, where)
    for kind, fault, where in product(KINDS, FAULTS, ["server", "cluster"])
    if where == "cluster" or fault not in ONLY_ON_A_CLUSTER
]


def pytest_generate_tests(metafunc):
    metafunc.parametrize(("kind_name", "fault_name", "where"), LONG if metafunc.config.getoption("--long") else QUICK)


def test_a_fault_changes_nothing(blocking, raw, tmp_path, request, kind_name, fault_name, where):
    kind, long, retries = KINDS[kind_name], request.config.getoption("--long"), []
    if fault_name != "killed writer":
        # Large crowds take most of the time, and only a killed writer needs every kind's undo to have two steps.
        kind = kind._replace(crowd=min(kind.crowd, 55 if long else 15))
    acts = plays.play(kind, 56 if long else 16)
    calls = [call for act in acts if act != TURN for call in chain(*act)]
    with ExitStack() as stack:
        fault = FAULTS[fault_name](stack, tmp_path, cluster=where == "cluster", calls=calls, long=long)
        reader = stack.enter_context(Server(fault.nodes[-1].url, retry_for=60))
        boards = open_writers(stack, fault.url, on_call=lambda call: retries.append(call.retries))
        expected = blocking.board(NAME)
        for board in boards:
            board.create(**kind.rules)
        expected.create(**kind.rules | ({"history": "all"} if kind.trims else {}))
        for act in acts:
            if act == TURN:
                turn_season(raw, NAME)
                turn_season(fault.raw, NAME)
                fault.raw.wait(len(topologies.online_replicas(fault.nodes[0])), 0)
            else:
                with ThreadPoolExecutor(WRITERS) as threads:
                    answered = list(threads.map(lambda *each: write(kind, fault, *each), boards, act))
                fault.wait()
                if "cohort" in kind.rules:
                    plays.seat_alike(reader.board(NAME), expected)
                assert 4 * sum(map(len, answered)) >= 3 * sum(map(len, act))
                for call, reply in chain(*answered):
                    assert call(expected) == reply or reply == KilledWriter.UNKNOWN or type(act) is plays.Unordered
            compare(kind, plays.state(reader), plays.state(blocking))
        fault.check(sum(retries))
        assert not reader.board(NAME).repair()
    print(f"{kind_name}, {fault_name}, {where}: {len(calls)} calls, {fault.count} faults, {sum(retries)} retries")


def open_writers(stack, url, **options):
    """A board for each, on connections of its own. The last uses asyncio."""
    servers = [Server(url, retry_for=60, **options) for _ in range(WRITERS - 1)]
    servers.append(Driven(AsyncServer(url, retry_for=60, **options), stack.enter_context(asyncio.Runner())))
    return [stack.enter_context(closing(server)).board(NAME) for server in servers]


def write(kind, fault, board, calls):
    """Returns the calls that were acknowledged, each with its reply. Only a trim is a reason for one not to be."""
    answered = []
    for call in calls:
        try:
            reply = fault.make(call, board)
        except (ConflictError, InvalidInputError) as error:
            if not (kind.trims and call.func is not plays.batch and "history" in str(error)):
                raise
        else:
            if reply is not None or not kind.trims:
                answered.append((call, reply))
    return answered


def compare(kind, found, expected):
    if kind.trims:
        histories = [key for key in expected if "history" in key]
        kept = sum(len(found.get(key, [])) for key in histories)
        assert kind.rules["history"] <= kept < sum(len(expected[key]) for key in histories)
        for key in histories:
            expected[key] = expected[key][: len(found.setdefault(key, []))]
    assert found.keys() == expected.keys()
    for key in expected:
        assert found[key] == expected[key], key
