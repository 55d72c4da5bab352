"""Under asyncio's eager task factory, which Textual sets, a new task runs at once until it first waits."""

import asyncio
import sys

import pytest

from leaderboard import AsyncServer

pytestmark = pytest.mark.skipif(sys.version_info < (3, 12), reason="eager tasks came with Python 3.12")


@pytest.fixture
async def eager(url):
    asyncio.get_running_loop().set_task_factory(asyncio.eager_task_factory)
    async with AsyncServer(url) as server:
        yield server


async def test_a_score_is_written(eager):
    assert (await asyncio.wait_for(eager.board("b").submit("ana", 7), 20)).score == 7


async def test_concurrent_scores_keep_their_order(eager):
    board = eager.board("b")
    calls = (board.submit("ana", 1) if n % 3 else eager.submit_to(["b", "c"], "ana", 1) for n in range(300))
    results = await asyncio.wait_for(asyncio.gather(*calls), 20)
    assert [(each if n % 3 else each["b"]).score for n, each in enumerate(results)] == list(range(1, 301))


async def test_a_subscription_gets_its_events(eager):
    board = eager.board("b")
    async with asyncio.timeout(20), board.events() as events:
        await board.submit("ana", 7)
        assert (await events.get(20)).player == "ana"
