"""Someone's work at the keyboard on one board and season: what each typed result does, and what comes after it."""

import re
from collections.abc import Awaitable, Callable
from typing import NamedTuple

from dashboard.live.editing.conventions import Permission
from dashboard.live.editing.roster import Roster, find_anywhere, read_roster, rounds_of, with_all_rounds
from dashboard.live.editing.round_names import round_after, round_named
from dashboard.live.editing.score_sheet import ScoreSheet
from dashboard.live.editing.writer import Change, Writer
from dashboard.live.frame import Frame, league_title, other_league
from dashboard.live.table import round_title
from leaderboard import AsyncLeaderboard, ConflictError, InvalidInputError, MatchRow, describe_submissions

_RESULT = re.compile(r"(?<!\S)[\d½][\d.,½]* ?[-–:] ?[\d½][\d.,½]*(?!\S)")


class Question(NamedTuple):
    text: str
    on_yes: Callable[[], Awaitable["Reply"]]
    on_no: Callable[[], Awaitable["Reply"]] | None = None


class Done(NamedTuple):
    message: str
    cursor: str | None = None
    """Whose row the cursor goes to. None leaves it."""
    gone: str | None = None
    """A player who has left the board, though the screen may still have them."""


Reply = Done | Question


class _Undoable(NamedTuple):
    change: Change
    sheet: ScoreSheet
    player: str | None = None
    had_entered: bool = False
    is_newcomer: bool = False


class Session:
    def __init__(self, permission: Permission, frame: Frame, board: AsyncLeaderboard) -> None:
        self._conventions, self._writer = permission.conventions, Writer(permission, frame.snapshot)
        self.frame, self.board, self.is_paused = frame, board, False
        """What is on screen, which the caller keeps up to date. `board` may be a view."""
        self.sheet = ScoreSheet()
        self.roster = Roster({}, {}, frame.snapshot)
        self.last_written = ""
        """Set as soon as a write has succeeded, so that a later error is not taken for its failure."""
        self._undo_stack: list[_Undoable] = []
        self._is_onlooker = True
        """True until the user types a result or chooses a round. Other people may be keeping the score meanwhile."""

    @property
    def is_left_behind(self) -> bool:
        """Whether an onlooker's round is stale, since others have begun a new one."""
        return self._is_onlooker and not set(rounds_of(self.frame.snapshot)) <= set(self.roster.rounds)

    def name(self, player: str) -> str:
        on_screen = (row.name for row in self.frame.rows if row.player == player)
        return next(on_screen, None) or self.roster.names.get(player, player)

    async def read_roster(self) -> Roster:
        listed = await read_roster(self.board, self.frame.snapshot, is_paused=self.is_paused)
        self.roster = await with_all_rounds(self.board, listed)
        return self.roster

    async def position(self, player: str) -> int | None:
        own = await self.board.snapshot(count=0, player=player, n=0)
        return own.around_start if own.around else None

    def _start_sheet(self, round_name: str | None) -> str | None:
        self.sheet = ScoreSheet(round_name)
        self.sheet.take_order(self.roster)
        return self.sheet.expect_next()

    async def open_latest_round(self) -> Done:
        """Open the last round if it is unfinished, or else a new one. Under a freeze, the next score asks first."""
        roster = await self.read_roster()
        if not roster.rounds or self._start_sheet(roster.rounds[-1]) is None:
            if roster.rounds[-1:] != roster.snapshot.rounds[-1:]:
                self.sheet.is_closed = True
            else:
                self._start_sheet(round_after(roster.rounds))
        return Done("", self.sheet.expected)

    async def choose_round(self, text: str) -> Done:
        roster = await self.read_roster()
        self._conventions.rules(roster.snapshot, None, has_round=True, is_match=False)
        name, self._is_onlooker = round_named(text or round_after(roster.rounds), roster.rounds), False
        return Done("" if name in roster.rounds else "A new round", self._start_sheet(name))

    def question_before_a_score(self) -> Question | None:
        async def correct() -> Done:
            self.sheet.is_closed = False
            return Done("Type the corrected score")

        if not (self.sheet.is_closed and self.sheet.round):
            return None
        text = f"{round_title(self.sheet.round)} is complete. Start another round? No corrects this one."
        return Question(text, lambda: self.choose_round(""), correct)

    def _record(self, change: Change, player: str | None = None, *, is_newcomer: bool = False) -> str:
        had_entered = player is not None and self.sheet.has_entered(player)
        self._is_onlooker = False
        self._undo_stack.append(_Undoable(change, self.sheet, player, had_entered, is_newcomer))
        self.last_written = f"{'Corrected to' if had_entered else 'Entered'} {change.description}"
        return self.last_written

    async def enter(self, player: str, text: str, write_id: str) -> Reply:
        if self.frame.snapshot.rules.takes_matches and (found := _RESULT.match(text)):
            if not (away := text[found.end() :].strip()):
                raise InvalidInputError(f"{text} needs the opponent after it")
            return await self._enter_match(player, found[0], away, write_id)
        if self.frame.snapshot.rules.is_rated:
            raise InvalidInputError("only a match changes a rating; type its result and the opponent, as in 1-0 NAME")
        sheet = self.sheet
        if player != sheet.expected:
            sheet.take_order(await self.read_roster())
        elif self.roster.is_whole:
            sheet.catch_up(await self.read_roster())
        if self.roster.is_whole and player not in self.roster.names:
            sheet.expected = None
            raise ConflictError(f"{self.name(player)} is no longer on the board")
        is_correction = sheet.has_entered(player)
        message = self._record(await self._writer.score(player, self.name(player), text, sheet.round, write_id), player)
        sheet.enter(player)
        if self.frame.snapshot.rules.takes_matches:
            return Done(message)
        if sheet.expect_next(player) is None and is_correction:
            # In a round that was complete, a correction simply goes on to the next row.
            sheet.expected = (
                [*sheet.order[sheet.order.index(player) + 1 :], player][0] if player in sheet.order else None
            )
        elif sheet.expected is None and sheet.round:
            message = f"{round_title(sheet.round)} is complete. {message}"
            await self.open_latest_round()
        elif sheet.expected is None:
            await self.read_roster()
            self._start_sheet(None)
        return Done(message, self.sheet.expected)

    async def look_for(self, text: str) -> Done | None:
        """Says where the player with that id or name already is. Returns None if the player is new."""
        roster = await self.read_roster()
        if (player := await find_anywhere(self.board, roster, text)) is not None:
            return Done(f"{self.name(player)} is on the board already", player)
        league = other_league(await self.board.snapshot(count=0, player=text)) if roster.snapshot.league else None
        return Done(f"{text} plays in {league_title(league)}") if league else None

    async def add(self, player: str, text: str, write_id: str, waiting: str | None) -> Done:
        """Without `text` the player gets 0. The turn stays with the player who is `waiting`."""
        if self.frame.snapshot.rules.is_rated:
            raise InvalidInputError(f"{player} gets a rating with their first match; press m to enter that")
        if not text and self.frame.snapshot.rules.order == "asc":
            raise InvalidInputError(f"{player} needs a score, since the lowest wins here and 0 would lead")
        if self.frame.snapshot.rules.takes_matches and _RESULT.match(text):
            raise InvalidInputError("press Enter alone to add the team, and then m for its match")
        sheet = self.sheet
        if waiting != sheet.expected or not sheet.order:
            sheet.take_order(self.roster)
        change = await self._writer.score(player, player, text or "0", sheet.round, write_id, None if text else "add")
        message = self._record(
            change if text else change._replace(description=f"the new player {player}"), player, is_newcomer=True
        )
        sheet.add(player, has_played=bool(text))
        sheet.expected = sheet.expect_next() if waiting is None or sheet.has_entered(waiting) else waiting
        sheet.is_closed = bool(sheet.round) and sheet.expected is None
        return Done(message, player if sheet.expected is None else sheet.expected)

    async def enter_match(self, text: str, write_id: str) -> Reply:
        splits = [
            (text[: each.start()].strip(), each[0], text[each.end() :].strip()) for each in _RESULT.finditer(text)
        ]
        if not (splits := [split for split in splits if all(split)]):
            raise InvalidInputError("type a match as HOME 2-1 AWAY")
        # A team's own name may look like a result.
        find = self.roster.find
        home, result, away = max(splits, key=lambda split: bool(find(split[0])) + bool(find(split[2])))
        return await self._enter_match(home, result, away, write_id)

    async def _enter_match(self, home: str, result: str, away: str, write_id: str) -> Reply:
        goals, roster = self._conventions.result(result), await self.read_roster()
        found = [await find_anywhere(self.board, roster, side) for side in (home, away)]
        sides = [typed if player is None else player for typed, player in zip((home, away), found, strict=True)]

        async def enter() -> Done:
            match = MatchRow(sides[0], goals[0], sides[1], goals[1], self.sheet.round)
            return Done(self._record(await self._writer.match(match, list(map(self.name, sides)), write_id)))

        new = [side for side, player in zip(sides, found, strict=True) if player is None]
        return Question(f"Add {' and '.join(new)} to the table?", enter) if new and roster.names else await enter()

    def ban(self, player: str) -> Question:
        name = self.name(player)

        async def ban() -> Done:
            if change := await self._writer.ban(player, name):
                self._record(change)
            self.sheet.drop(player)
            return Done(f"Banned {name}", self.sheet.expected, gone=player)

        return Question(f"Ban {name}?", ban)

    async def undo(self) -> Reply:
        """Undoes this session's own writes at once. An earlier write may be someone else's, so it asks first."""
        if not self._undo_stack:
            return await self._undo_earlier()
        change, sheet, player, had_entered, is_newcomer = self._undo_stack[-1]
        try:
            if change.undo is None:
                raise ConflictError(
                    f"without a history, {change.description} cannot be taken back; overwrite it with ="
                )
            await change.undo()
        except (ConflictError, InvalidInputError):
            self._undo_stack.pop()  # It will never work, and must not block those before it.
            raise
        self._undo_stack.pop()
        message = self.last_written = f"Took back {change.description}"
        if player is None:
            self.sheet.expected = None  # The players are listed again before the next score.
            return Done(message)
        self.sheet = sheet
        if is_newcomer:
            sheet.reopen(sheet.expected or player, had_entered=False)
            sheet.drop(player)
        else:
            sheet.reopen(player, had_entered=had_entered)
        return Done(message, sheet.expected, gone=player if is_newcomer else None)

    async def _undo_earlier(self) -> Reply:
        if not (last := await self._writer.last_write()):
            return Done("Nothing is left to undo")
        what = describe_submissions(last, self.frame.snapshot.rules)

        async def undo() -> Done:
            await self._writer.void(last)
            message = self.last_written = f"Took back {what}"
            self.sheet = ScoreSheet(self.sheet.round)
            return Done(message, (await self.open_latest_round()).cursor if self.sheet.round else None)

        return Question(f"Take back {what}?", undo)

    async def freeze(self) -> Reply:
        async def unfreeze() -> Done:
            return Done(f"The freeze is over; players revealed: {await self._writer.unfreeze():,}")

        if (present := await self._writer.state()).frozen:
            waiting = await self._writer.players_waiting()
            return Question(f"Reveal all {waiting:,} waiting at once?", unfreeze) if waiting else await unfreeze()
        if not present.exists:
            raise ConflictError("the board needs a first score, which decides its rules")
        await self._writer.freeze()
        return Done("Frozen. New scores are held until Space reveals them")

    async def reveal(self) -> Done:
        if not (present := await self._writer.state()).frozen:
            return Done("The board is not frozen, so there is nothing to reveal")
        if not present.players_waiting:
            return Done("Nobody was waiting, so the board stays frozen. z ends the freeze")
        if (entry := await self._writer.reveal()) is None:
            return Done("Revealed a player who is not on the board")
        self.last_written = f"{self.name(entry.player)} is now #{entry.rank:,}"
        # In the middle of a pass, the next score must still go to the player whose turn it is.
        return Done(self.last_written, entry.player if self._is_onlooker or self.sheet.expected is None else None)
