"""Someone's work at the keyboard on one board: each result that they type, whose turn is next, and their undo."""

import re
from collections.abc import Awaitable, Callable, Sequence
from typing import NamedTuple

from dashboard.live.editor import Edit, Editor
from dashboard.live.score_sheet import ScoreSheet, round_after, round_named, rounds_of
from dashboard.live.table import round_title
from leaderboard import AsyncLeaderboard, ConflictError, InvalidInputError, MatchRow, Snapshot
from leaderboard.model.descriptions import describe_submissions

MOST_LISTED = 1000
_RESULT = re.compile(r"(?:(?<=\s)|^)[\d½][\d.,½]* ?[-–:] ?[\d½][\d.,½]*(?=\s)")


class Outcome(NamedTuple):
    message: str
    player: str | None = None
    """Whose row the cursor goes to."""
    go_on: Callable[[], Awaitable["Outcome"]] | None = None
    """If it is set, nothing has happened yet: `message` is a question, and this is what a yes does."""


class _Done(NamedTuple):
    edit: Edit
    player: str | None = None
    round: str | None = None
    order: Sequence[str] = ()


class Scoring:
    """Each method takes the snapshot on screen."""

    def __init__(self, editor: Editor, shown: AsyncLeaderboard) -> None:
        """`shown` is the board as the table has it, which may be a view."""
        self._editor, self._shown, self.sheet = editor, shown, ScoreSheet()
        self.names: dict[str, str] = {}
        """Those of the players who were last listed. `shown_names` has those on screen."""
        self.shown_names: dict[str, str] = {}
        self._done: list[_Done] = []

    def name(self, player: str) -> str:
        return self.shown_names.get(player) or self.names.get(player, player)

    async def list_players(self, snapshot: Snapshot) -> None:
        """Reads who is on the board, and their order."""
        start = 1 if snapshot.size <= MOST_LISTED else snapshot.start
        listed = await self._shown.snapshot(start, MOST_LISTED)
        held = list(await self._shown.waiting()) if listed.frozen else []
        players = [*(entry.player for entry in listed.rows), *held]
        profiles = await self._shown.profiles(players, ["username"])
        self.names = {player: profiles[player].get("username", player) for player in players}
        self.sheet.begin(listed.rows, held[::-1], listed)

    def find(self, text: str) -> str | None:
        """The listed player with that id or name, in any letter case."""
        exact = [player for player, name in self.names.items() if text in (player, name)]
        alike = exact or [p for p, name in self.names.items() if text.casefold() in (p.casefold(), name.casefold())]
        if len(alike) > 1 and text not in alike:
            raise InvalidInputError(f"{len(alike)} players are called {text}; type the id, such as {alike[0]}")
        return text if text in alike else next(iter(alike), None)

    async def known_player(self, text: str) -> str | None:
        """As `find`, on a board of any size."""
        found = self.find(text)
        return text if found is None and await self.position(text) else found

    async def position(self, player: str) -> int | None:
        own = await self._shown.snapshot(count=0, player=player, n=0)
        return own.around_start if own.around else None

    def choose_round(self, snapshot: Snapshot, text: str) -> Outcome:
        self._editor.conventions.rules(snapshot, None, has_round=True, is_match=False)
        self.sheet.open_round(name := round_named(text, rounds_of(snapshot)))
        return Outcome("" if name in rounds_of(snapshot) else "A new round")

    async def enter(self, snapshot: Snapshot, player: str, text: str) -> Outcome:
        if snapshot.rules.matches and (found := _RESULT.match(text)):
            return await self._enter_match(snapshot, player, found[0], text[found.end() :].strip())
        sheet = self.sheet
        if player != sheet.expected:
            await self.list_players(snapshot)
        edit = await self._editor.enter(snapshot, player, self.name(player), text, sheet.round)
        self._done.append(_Done(edit, player, sheet.round, sheet.order))
        is_new, following = player not in sheet.order, sheet.advance(player)
        message = f"Entered {edit.description}"
        if is_new or snapshot.rules.matches:
            sheet.expected = None
            return Outcome(message, player)
        if following is None:
            if finished := sheet.round:
                message = f"{round_title(finished)} is complete. {message}"
                sheet.open_round(round_after(list(dict.fromkeys([*rounds_of(snapshot), finished]))))
            await self.list_players(snapshot)
            following = sheet.expected = next(iter(sheet.order), None)
        return Outcome(message, following)

    async def add_without_score(self, snapshot: Snapshot, player: str) -> Outcome:
        if snapshot.rules.order == "asc":
            raise InvalidInputError(f"{player} needs a score, since the lowest wins here and 0 would lead")
        edit = await self._editor.enter(snapshot, player, player, "0", self.sheet.round)
        self._done.append(_Done(edit._replace(description=f"the new player {player}")))
        self.sheet.note_added(player)
        return Outcome(f"Added {player}", snapshot.rows[0].player if snapshot.rows else None)

    async def enter_match(self, snapshot: Snapshot, text: str) -> Outcome:
        splits = [
            (text[: found.start()].strip(), found[0], text[found.end() :].strip()) for found in _RESULT.finditer(text)
        ]
        if not (splits := [split for split in splits if all(split)]):
            raise InvalidInputError("type a match as HOME 2-1 AWAY")
        await self.list_players(snapshot)
        # A team's own name may look like a result.
        home, result, away = max(splits, key=lambda split: bool(self.find(split[0])) + bool(self.find(split[2])))
        return await self._enter_match(snapshot, home, result, away)

    async def _enter_match(self, snapshot: Snapshot, home: str, result: str, away: str) -> Outcome:
        goals = self._editor.conventions.result(result)
        await self.list_players(snapshot)
        sides = [self.find(side) or side for side in (home, away)]

        async def enter() -> Outcome:
            match = MatchRow(sides[0], goals[0], sides[1], goals[1], self.sheet.round)
            edit = await self._editor.enter_match(snapshot, match, list(map(self.name, sides)))
            self._done.append(_Done(edit))
            return Outcome(f"Entered {edit.description}")

        new = [side for side in sides if side not in self.names]
        return Outcome(f"Add {' and '.join(new)} to the table?", go_on=enter) if new and self.names else await enter()

    def ban(self, snapshot: Snapshot, player: str) -> Outcome:
        async def ban() -> Outcome:
            self._done.append(_Done(await self._editor.ban(snapshot, player, self.name(player))))
            self.sheet.expected = None
            return Outcome(f"Banned {self.name(player)}")

        return Outcome(f"Ban {self.name(player)}?", go_on=ban)

    async def undo(self, snapshot: Snapshot) -> Outcome:
        """What was typed here goes back at once. Anything earlier may be someone else's, so it asks first."""
        if not self._done:
            return await self._undo_earlier(snapshot)
        edit, player, round_name, order = self._done[-1]
        if edit.undo is None:
            raise ConflictError(f"without a history, {edit.description} cannot be taken back; overwrite it with =")
        try:
            await edit.undo()
        except (ConflictError, InvalidInputError):
            self._done.pop()  # It will never work, and must not block those before it.
            raise
        self._done.pop()
        self.sheet.expected = None
        if player in order:
            self.sheet.take_back(str(player), round_name, order)
        return Outcome(f"Took back {edit.description}", self.sheet.expected)

    async def _undo_earlier(self, snapshot: Snapshot) -> Outcome:
        board = self._editor.board(snapshot)
        if not (snapshot.rules.history and (last := await board.last_write())):
            return Outcome("Nothing is left to undo")
        what = describe_submissions(last, snapshot.rules)

        async def undo() -> Outcome:
            await board.void(last)
            self.sheet.expected = None
            return Outcome(f"Took back {what}")

        return Outcome(f"Take back {what}?", go_on=undo)

    async def freeze(self, snapshot: Snapshot) -> Outcome:
        board = self._editor.board(snapshot)

        async def unfreeze() -> Outcome:
            return Outcome(f"The freeze is over; players revealed: {await board.unfreeze():,}")

        if (present := await board.snapshot(count=0)).frozen:
            waiting = present.players_waiting
            return Outcome(f"Reveal all {waiting:,} waiting at once?", go_on=unfreeze) if waiting else await unfreeze()
        if not present.exists:
            raise ConflictError("the board needs a first score, which decides its rules")
        await board.freeze()
        return Outcome("Frozen. New scores are held until Space reveals them")

    async def reveal(self, snapshot: Snapshot) -> Outcome:
        board = self._editor.board(snapshot)
        if not (await board.snapshot(count=0)).frozen:
            return Outcome("The board is not frozen, so there is nothing to reveal")
        if (entry := await board.reveal()) is None:
            return Outcome("Nobody was waiting, so the freeze is over")
        self.sheet.expected = None
        return Outcome(f"{self.name(entry.player)} is now #{entry.rank:,}", entry.player)
