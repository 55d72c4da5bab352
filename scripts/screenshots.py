"""Makes docs/dashboard.svg from the real app, on a private server with the simulator running."""

import asyncio
import os
import re
import sys
import tempfile
from pathlib import Path

from dashboard.terminal.app import Dashboard
from leaderboard import AsyncServer
from ranktop.embedded import process, server

PICTURE = Path(__file__).parent.parent / "docs" / "dashboard.svg"


async def screenshot(url: str) -> str:
    client = AsyncServer(url)
    while await client.board("demo").size() < 500:
        await asyncio.sleep(0.2)
    await asyncio.sleep(2)
    player = (await client.board("demo/silver").page(7, 1))[0].player
    app = Dashboard(client, ["demo"], player=player, address="private server")
    async with app.run_test(size=(116, 30)) as pilot:
        await pilot.pause(0.5)
        await pilot.press("2")
        await asyncio.sleep(25)
        # A picture should not fetch fonts from the web.
        return re.sub(r"@font-face \{.*?\}", "", app.export_screenshot(), flags=re.DOTALL)


def main() -> None:
    with server.private() as (url, folder), tempfile.TemporaryDirectory() as settings:
        os.environ["XDG_CONFIG_HOME"] = settings
        simulate = [sys.executable, "-m", "ranktop", "simulate", "--url", url, "--seed=7", "--head-start=30000"]
        with process.Guarded(simulate, folder / "simulator.log", disposable=True):
            PICTURE.write_text(asyncio.run(screenshot(url)))


if __name__ == "__main__":
    main()
