"""Finds a player. Matches stream in while the keys keep working."""

import asyncio

from textual.widgets import Input

from dashboard.terminal.cells import Line, clip, spread
from dashboard.terminal.screens.chooser import Chooser
from dashboard.terminal.tasks import start
from leaderboard import AsyncLeaderboard, LeaderboardError

MOST = 200
_TYPING_PAUSE = 0.08


class Search(Chooser):
    HEADING = "Find a player"
    PROMPT = "Id or username"

    def __init__(self, board: AsyncLeaderboard) -> None:
        super().__init__()
        self._board = board
        self._usernames: dict[str, str | None] = {}
        self._searching = self._wanted_at_once = False
        self.choices.notice = "Type part of an id or username."

    def describe(self, item: str, room: int) -> Line:
        username = self._usernames.get(item) or item
        return spread(
            ((clip(username, room), "plain"),), ((clip(item, room // 2), "muted"),) * (username != item), room
        )

    def on_input_changed(self, event: Input.Changed) -> None:
        self.choices.items, self.choices.cursor, self._usernames = [], 0, {}
        self._searching, self._wanted_at_once = bool(event.value), False
        self._say("Searching…" if event.value else "Type part of an id or username.")
        start(self, lambda: self._search(event.value), group="search")

    def on_input_submitted(self) -> None:
        # Someone who types an id and presses Enter at once means the first match.
        self._wanted_at_once = self._searching and not self.choices.items

    async def _search(self, text: str) -> None:
        if not text:
            return
        await asyncio.sleep(_TYPING_PAUSE)
        items = self.choices.items
        try:
            async for match in self._board.search(text):
                items.append(match.player)
                self._usernames[match.player] = match.username
                if self._wanted_at_once:
                    self.choose()
                    return
                if len(items) == MOST:
                    self._say("", f"the first {MOST}; type more to narrow them")
                    return
                self._say("", f"{len(items)} so far…")
            self._say("Nobody matches.", f"{len(items)} found" if items else "")
        except LeaderboardError as error:
            self._say(clip(str(error), 300))
        self._searching = False

    def _say(self, notice: str, footnote: str = "") -> None:
        self.choices.notice, self.choices.footnote = notice, footnote
        self.choices.draw()
