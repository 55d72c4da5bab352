"""pytest loads this in every run, so it imports the rest only for a test that uses the fixture."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import pytest

if TYPE_CHECKING:
    from leaderboard import Clock

_earlier_urls: list[str] = []
"""The URLs of earlier tests' servers. The program under test may still hold a client for one of them."""


@pytest.fixture
def ranktop_server(monkeypatch: pytest.MonkeyPatch) -> Iterator["Clock"]:
    """A private, empty Redis server for one test, with `url`, `advance(days=7)` and `set_time`. REDIS_URL names it.

    Every `Server` and board uses it, whatever its address or client, even if it was made before the test. Only those
    that are on another test clock do not.
    """
    import leaderboard

    if not hasattr(leaderboard, "AsyncLeaderboard"):
        pytest.fail(
            f"ranktop_server needs ranktop's package leaderboard, which {leaderboard.__file__} hides; "
            "rename that one (see docs/adopting.md)",
            pytrace=False,
        )
    from ranktop.testing import private_server

    with private_server() as server, server.stand_in_for(None, *_earlier_urls, others=True):
        _earlier_urls.append(server.url)
        monkeypatch.setenv("REDIS_URL", server.url)
        yield server
