"""One client's concurrent writes to the same records take turns, and do not race each other."""

import asyncio
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from leaderboard import AsyncServer, UnavailableError
from leaderboard.transport.turns import AsyncTurns, Turns

CALLS = 60
NAMED = {"username": "x"}
GUILDS = {"members": "all"}


def add_one(entries):
    return {player: entry.score + 1 if entry else 1 for player, entry in entries.items()}


WRITES = {
    "profile": (GUILDS, lambda _, board, n: board.submit("a", 1, member=f"m{n}", profile=NAMED)),
    "at": ({"attempts": 99}, lambda _, board, n: board.submit("a", 1, at=time.time())),
    "late": ({"history": "all"}, lambda _, board, n: board.submit("a", 1, at=time.time() - n)),
    "to": (
        GUILDS,
        lambda server, _, n: server.submit_to(
            ["all", server.board("b", rules=GUILDS)], f"m{n}", 1, team="a", profile=NAMED
        ),
    ),
    "many": ({"attempts": 99}, lambda _, board, n: board.submit_many([("a", 1), (f"p{n}", 0)])),
    "update": ({}, lambda _, board, n: board.update(["a"], add_one)),
    "match": (
        {"matches": (1, 0, 0), "rounds": "all"},
        lambda _, board, n: board.submit_match("a", 1, f"t{n}", 0, round=n),
    ),
    "head-to-head": (
        {"matches": (1, 0, 0), "tiebreak": ["head-to-head"]},
        lambda _, board, n: board.submit_match("a", 1, f"t{n % 3}", 0),
    ),
}


@pytest.mark.parametrize("kind", WRITES)
@pytest.mark.parametrize("callers", ["tasks", "threads"])
def test_a_burst_for_one_player_takes_few_scripts(url, raw, blocking, kind, callers):
    rules, write = WRITES[kind]

    async def as_tasks():
        async with AsyncServer(url) as server:
            await asyncio.gather(*(write(server, server.board("b"), n) for n in range(CALLS)))

    (board := blocking.board("b")).create(**rules)
    write(blocking, board, CALLS)  # So a new connection guesses the record wrongly.
    raw.config_resetstat()
    if callers == "tasks":
        asyncio.run(as_tasks())
    else:
        with ThreadPoolExecutor(CALLS) as pool:
            list(pool.map(lambda n: write(blocking, board, n), range(CALLS)))
    assert raw.info("commandstats")["cmdstat_evalsha"]["calls"] <= CALLS * (8 if kind == "late" else 5)
    assert board.get_score("a") == CALLS + 1


def test_a_line_survives_a_cancelled_caller_and_breaks_up_in_an_outage():
    async def main():
        turns, begun, fails = AsyncTurns(), [], asyncio.Event()

        async def work():
            begun.append(True)
            await fails.wait()
            while 1 < len(begun) < 3:  # The other two must run at once.
                await asyncio.sleep(0)
            raise UnavailableError(str(len(begun)))

        tasks = [asyncio.create_task(turns.take("a", work)) for _ in range(4)]
        await asyncio.sleep(0)
        tasks.pop().cancel()
        assert len(begun) == 1
        fails.set()
        assert [str(each) for each in await asyncio.gather(*tasks, return_exceptions=True)] == ["1", "3", "3"]

    asyncio.run(main())


def test_teammates_take_turns_only_on_boards_that_rank_teams(blocking, monkeypatch):
    blocking.board("guilds").create(**GUILDS)
    blocking.submit_to(["all", "guilds"], "ana", 1, team="owls")
    taken, take = [], Turns.take
    monkeypatch.setattr(Turns, "take", lambda self, names, work: taken.extend(names) or take(self, names, work))
    blocking.submit_to(["all"], "bo", 1, team="owls")
    blocking.submit_to(["all", "guilds"], "bo", 1, team="owls")
    assert taken == [("guilds", "owls")]
