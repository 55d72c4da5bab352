"""Drives the dashboard with Textual's Pilot."""

import asyncio
import time
from contextlib import asynccontextmanager

from textual import events

from dashboard.terminal.widgets.pane import Pane
from ranktop.commands.live import dashboard


class Viewer:
    """Presses keys in the dashboard, and waits for text to appear."""

    def __init__(self, pilot):
        self.pilot, self.app = pilot, pilot.app

    def lines(self, pane=None):
        """The text of one pane of the main screen, or of all that are showing."""
        panes = [getattr(self.app.board.panes, pane)] if pane else self.app.screen.query(Pane)
        return [each.render_line(y).text for each in panes if each.region for y in range(each.size.height)]

    def text(self, pane=None):
        return "\n".join(self.lines(pane))

    async def until(self, condition):
        deadline = time.monotonic() + 20
        while not condition():
            assert time.monotonic() < deadline, self.text()
            await asyncio.sleep(0.01)

    async def press(self, *keys):
        await self.pilot.press(*keys)
        await self._until_keys_are_handled()

    async def _until_keys_are_handled(self):
        await self.until(lambda: not self.app._input)

    async def type(self, text):
        """All at once, as a fast typist's keys arrive. A line break is Enter."""
        for character in text:
            key = {"\n": "enter", " ": "space", "\t": "tab", "\x1b": "escape"}.get(character, character)
            self.app.post_message(events.Key(key, character))
        await self.pilot.pause()
        await self._until_keys_are_handled()

    async def sees(self, *texts, pane=None):
        await self.until(lambda: all(text in " ".join(self.text(pane).split()) for text in texts))


@asynccontextmanager
async def watching(*boards, at, size=(120, 36), notifications=False, **settings):
    app = dashboard(at, boards, **settings)
    async with app.run_test(size=size, notifications=notifications) as pilot:
        yield Viewer(pilot)
    assert not app.return_code
