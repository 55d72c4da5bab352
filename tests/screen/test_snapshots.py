"""The main screens: their text, and their colours in each theme. `pytest --update-snapshots` accepts a change."""

import asyncio
import contextlib
from datetime import UTC, datetime
from pathlib import Path
from unittest.mock import AsyncMock

import pytest

from leaderboard import Health, StoredKey
from tests.screen.colours import colour_map, rendered_lines

SNAPSHOTS = Path(__file__).with_name("snapshots")
SCREENS = {
    "main-80x24": ((80, 24), "j", "laps"),
    "main-120x40": ((120, 40), "j", "arena"),
    "main-40x12": ((40, 12), "", "laps"),
    "projector": ((100, 30), "f", "laps"),
    "help": ((80, 24), "?", "laps"),
    "search": ((80, 24), "/car_12", "laps"),
    "overview": ((80, 24), "b", "laps"),
    "distribution": ((80, 24), ["j", "enter", "d"], "laps"),
    "race": ((80, 24), "r", "quiz"),
    "results": ((80, 24), "v", "cup"),
    "describe": ((80, 24), "i", "laps"),
    "edit": ((80, 24), "7", "quiz"),
    "waiting": ((80, 24), "", "missing"),
    "league-80x24": ((80, 24), ["enter"], "league"),
    "series-120x24": ((120, 24), ["j", "enter"], "series"),
}


@pytest.mark.parametrize("name", SCREENS)
async def test_screen(watch, blocking, request, monkeypatch, name):
    size, keys, board = SCREENS[name]
    if board in ("league", "series", "quiz"):
        request.getfixturevalue(board)
    laps, arena = blocking.board("laps"), blocking.game("arena")
    laps.create(order="asc", mode="best", display="time")
    laps.submit_many((f"car_{n}", round(96 + n * n / 97, 3)) for n in range(1, 41))
    arena.create(leagues=["bronze", "gold"])
    arena.submit_many(((f"player{n}", 9000 // (n // 2 + 1) + 0.5 * (n == 7)) for n in range(60)), league="gold")
    arena.set_profile("player3", {"username": "伊藤 健司", "avatar": "🦊"})

    if board == "cup":
        cup, played = blocking.board("cup"), datetime(2020, 5, 4, 12, tzinfo=UTC)
        cup.create(matches=(3, 1, 0), history="all")
        for home, scored, away, conceded in (("Dev", 2, "Legal", 0), ("Sales", 1, "Dev", 1), ("Legal", 3, "Sales", 2)):
            cup.submit_match(home, scored, away, conceded, at=played)

    # These figures differ from run to run, and from server to server.
    health = Health(0.0004, "Redis 7.0.15", 700 << 20, 1 << 30, 1234, 1, 2, "allkeys-lru")
    monkeypatch.setattr("leaderboard.AsyncServer.health", AsyncMock(return_value=health))
    stored = [StoredKey("laps", "zset", 40, 2048, None), StoredKey("ranktop:{laps}:rules", "string", 1, 96, 90)]
    monkeypatch.setattr("leaderboard.AsyncLeaderboard.stored_keys", AsyncMock(return_value=stored))
    # The sparkline would gain a bar each second.
    monkeypatch.setattr("dashboard.terminal.widgets.around.sparkline", lambda _: "▄")

    def text():
        return "".join(f"{line.rstrip()}\n" for line in viewer.lines())

    def colours():
        return colour_map(rendered_lines(viewer.app.screen.query("Pane")))

    async def matches(path, capture):
        if request.config.getoption("--update-snapshots"):
            await asyncio.sleep(1)
            path.write_text(capture(), "utf-8")
        expected = path.read_text("utf-8")
        # If they never match, the assertion below shows the difference.
        with contextlib.suppress(AssertionError):
            await viewer.until(lambda: capture() == expected)
        assert capture() == expected

    async with watch(board, size=size, address="localhost:6379", edit={} if name == "edit" else None) as viewer:
        await viewer.sees("● live", "Waiting" if board == "missing" else "Top ")
        await viewer.press(*keys)
        await matches(SNAPSHOTS / f"{name}.txt", text)
        await matches(SNAPSHOTS / "dark" / f"{name}.txt", colours)
        viewer.app.action_light_or_dark()
        await matches(SNAPSHOTS / "light" / f"{name}.txt", colours)
