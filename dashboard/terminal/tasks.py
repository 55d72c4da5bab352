"""Runs background work, and reports a crash in it without revealing the server's password."""

import traceback
from collections.abc import Awaitable, Callable
from functools import partial
from typing import Any

from rich.text import Text
from textual.dom import DOMNode

from leaderboard import LeaderboardError, printable


def start(owner: DOMNode, work: Callable[[], Awaitable[None]], group: str | None = None) -> None:
    """Run `work` until it ends or `owner` is removed. Earlier work in the same `group` is cancelled."""
    guarded: Any = partial(_guarded, owner, work)
    owner.run_worker(guarded, group=group or "default", exclusive=group is not None)


async def _guarded(owner: DOMNode, work: Callable[[], Awaitable[None]]) -> None:
    try:
        await work()
    except LeaderboardError as error:
        owner.app.notify(printable(str(error)), severity="error", markup=False)
    except Exception:
        crash(owner)


def crash(owner: DOMNode) -> None:
    """Exit with the exception that is being handled."""
    # Textual's own report prints local variables, and those of the Redis client hold the password.
    report = "\n".join(map(printable, traceback.format_exc().splitlines()))
    owner.app.exit(return_code=1, message=Text(report))
