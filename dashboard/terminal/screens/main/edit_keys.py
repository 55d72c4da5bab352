"""The keys of --edit. Whoever types without looking must never give a score to the wrong player."""

import asyncio
import time
from functools import partial
from uuid import uuid4

from textual import events

from dashboard.live.editing.conventions import Permission
from dashboard.live.editing.session import Question, Reply, Session
from dashboard.live.frame import Frame, Source
from dashboard.live.watcher import Watcher
from dashboard.terminal.keymap import Hint
from dashboard.terminal.prompts import Draft, DraftKind, advice, badge, prompt
from dashboard.terminal.screens.main.navigator import Navigator
from dashboard.terminal.screens.main.panes import Panes
from dashboard.terminal.tasks import crash, start
from dashboard.terminal.typing_line import completed, edited
from dashboard.terminal.widgets.entry_line import EntryLine
from leaderboard import AsyncServer, ConflictError, InvalidInputError, LeaderboardError, UnavailableError

_STARTS_A_SCORE = frozenset("0123456789-=")
_DRAFT_KEYS: dict[str, DraftKind] = {"o": "round", "a": "player", "m": "match"}
_KEYS = {*_STARTS_A_SCORE, *_DRAFT_KEYS, *"uxz "}
_ROWS_SECONDS = 3.0
"""How long a key waits for the rows that it is about."""


class EditKeys:
    def __init__(self, permission: Permission, navigator: Navigator, panes: Panes, watcher: Watcher) -> None:
        self._permission, self._navigator, self._panes, self._watcher = permission, navigator, panes, watcher
        self.line = EntryLine()
        self._sessions: dict[Source, Session] = {}
        self._session: Session | None = None
        self._draft: Draft | None = None
        self._question: Question | None = None
        self._message = self._error = ""
        self._gone: str | None = None
        self._lock = asyncio.Lock()
        """Held while a key is handled, and while a round is chosen automatically."""

    @property
    def _is_editable(self) -> bool:
        frame = self._navigator.frame
        return bool(frame and not frame.view.season and frame.snapshot.owner not in self._permission.except_boards)

    @property
    def takes_scores(self) -> bool:
        frame = self._navigator.frame
        return bool(frame and self._may_score(frame)) and self._is_editable and not self._panes.projecting

    def _may_score(self, frame: Frame) -> bool:
        rules = frame.snapshot.rules
        return self._permission.takes_scores and not (rules.finished or rules.members)

    @property
    def can_freeze(self) -> bool:
        return bool(self._is_editable and self._session and not self._session.frame.snapshot.rules.leagues)

    @property
    def has_scorekeepers(self) -> bool:
        """Whether the scorekeepers' secret link can be shown now. The whole room sees the projector view."""
        return self._permission.scorekeepers_link is not None and not self._panes.projecting

    @property
    def _target(self) -> str | None:
        table = self._panes.table
        player = table.under_cursor if table.aimed is None else table.aimed
        return None if player == self._gone else player

    def observe(self, frame: Frame, server: AsyncServer) -> None:
        source = frame.view.source
        session, board = self._sessions.get(source), server.board(source[0])
        if session is None or session.frame.snapshot.season != frame.snapshot.season:
            session = self._sessions[source] = Session(self._permission, frame, board)
        session.frame, session.board, session.is_paused = frame, board, self._watcher.pause is not None
        if session is not self._session:
            if self._draft or self._question:
                self._error = "Nothing was changed: the season or the cohort changed while you were typing."
            self._session, self._draft, self._question, self._message, self._gone = session, None, None, "", None
            self._panes.table.aimed = session.sheet.expected
        if self._needs_round(session) and not self._lock.locked():
            start(self.line, partial(self._choose_round, session), group="round")
        elif session.sheet.round and frame.snapshot.size and not frame.snapshot.rules.rounds:
            session.sheet.round = None
        self.draw()

    def _needs_round(self, session: Session) -> bool:
        is_due = session.sheet.round is None or (session.is_left_behind and not (self._draft or self._question))
        return self.takes_scores and bool(session.frame.snapshot.rules.rounds) and is_due

    async def _choose_round(self, session: Session) -> None:
        async with self._lock:
            if session is self._session and self._needs_round(session):
                await self._show(session, await session.open_latest_round())
                self.draw()

    async def take_key(self, event: events.Key) -> bool:
        is_taken = True
        async with self._lock:
            if self._session:
                self._session.last_written = ""
            try:
                is_taken = await self._dispatch(event)
            except LeaderboardError as error:
                self._report(error)
            except Exception:
                crash(self.line)
        self.draw()
        return is_taken

    def _report(self, error: LeaderboardError) -> None:
        if self._session and self._session.last_written:
            self._error, self._draft = f"{self._session.last_written}. After that: {error}.", None
        elif isinstance(error, UnavailableError) and error.uncertain:
            self._error = f"That may have counted. Sending the same again is safe: {error}."
        else:
            self._error = f"Nothing was changed: {error}."
        self.line.app.bell()

    async def _dispatch(self, event: events.Key) -> bool:
        session = self._session
        if self._error:
            if event.key in ("escape", "backspace"):
                draft = self._draft if event.key == "backspace" else None
                self._error, self._draft = "", draft and draft._replace(text=draft.text[:-1])
        elif session and self._question:
            await self._answer(session, self._question, event)
        elif session and self._draft:
            await self._type(session, self._draft, event)
        else:
            return event.key != "paste" and event.character in _KEYS and await self._command(event.character or "")
        return True

    async def _answer(self, session: Session, question: Question, event: events.Key) -> None:
        if event.key.lower() not in ("y", "n", "escape"):
            if event.key == "space" or (event.character or "").isalpha():
                # A y or an n further on in the same words must not count as the answer.
                raise InvalidInputError("a question needs its y or n first")
            self.line.app.bell()
            return
        self._question, self._message = None, ""
        if work := {"y": question.on_yes, "n": question.on_no}.get(event.key.lower()):
            await self._show(session, await work())

    async def _command(self, key: str) -> bool:
        await self._wait_for_rows()
        session, frame = self._session, self._navigator.frame
        if session is None or frame is None:
            raise ConflictError("the board has not been read yet")
        if key in "z " and self.can_freeze:
            await self._show(session, await (session.freeze() if key == "z" else session.reveal()))
            return True
        if frame.snapshot.owner in self._permission.except_boards or not self._may_score(frame):
            return False
        if frame.view.season:
            raise ConflictError("a past season cannot be edited; ] leads back to the present one")
        if key in "z " or self._panes.projecting:
            return False
        if self._needs_round(session):
            await self._show(session, await session.open_latest_round())
        await self._score_command(session, key)
        return True

    async def _wait_for_rows(self) -> None:
        """A key can come before the frame that an earlier key asked for."""
        navigator, deadline = self._navigator, time.monotonic() + _ROWS_SECONDS
        while navigator.tabs.names and time.monotonic() < deadline and not self._watcher.pause:
            if navigator.frame and (self._target is not None or not (navigator.frame.rows and self.takes_scores)):
                return
            await asyncio.sleep(0.005)

    async def _score_command(self, session: Session, key: str) -> None:
        target = self._target
        if key in _DRAFT_KEYS:
            await session.read_roster()
            self._draft = Draft(_DRAFT_KEYS[key], uuid4().hex)
        elif key == "u":
            await self._show(session, await session.undo())
        elif target is None:
            raise ConflictError("no player is under the cursor; a adds one")
        elif key == "x":
            self._question = session.ban(target)
        elif question := session.question_before_a_score():
            self._question = question
            self.line.app.bell()
        else:
            self._draft = Draft("score", uuid4().hex, key, target)

    async def _type(self, session: Session, draft: Draft, event: events.Key) -> None:
        if event.key == "escape":
            self._draft = None
        elif event.key == "enter":
            await self._send(session, draft)
        elif event.key == "tab":
            known = session.roster.rounds if draft.kind == "round" else [*session.roster.names.values()]
            self._draft = draft._replace(text=completed(draft.text, known or [row.name for row in session.frame.rows]))
        elif (text := edited(draft.text, event)) is not None:
            self._draft = draft._replace(text=text) if text or draft.kind != "score" else None

    async def _send(self, session: Session, draft: Draft) -> None:
        """After an error, the draft is still there to be corrected."""
        text = draft.text.strip()
        if draft.kind == "round":
            await self._show(session, await session.choose_round(text))
        elif draft.kind == "newcomer":
            await self._show(session, await session.add(draft.player, text, draft.write_id, self._target))
        elif not text:
            self._draft = None
        elif draft.kind == "score":
            await self._show(session, await session.enter(draft.player, text, draft.write_id))
        elif draft.kind == "match":
            await self._show(session, await session.enter_match(text, draft.write_id))
        elif known := await session.look_for(text):
            await self._show(session, known)
        else:
            self._draft = draft._replace(kind="newcomer", text="", player=text)

    async def _show(self, session: Session, reply: Reply) -> None:
        self._draft, table = None, self._panes.table
        if isinstance(reply, Question):
            self._question = reply
            return
        self._message, self._gone = reply.message, reply.gone
        self._watcher.read_now()
        if reply.gone is not None:
            table.aimed = None
        if reply.cursor is not None and not self._panes.projecting and session is self._session:
            # Aim at the player before reading the position, in case that read fails.
            table.aim_at(reply.cursor, None)
            if not (session.is_paused or table.shows_everyone):
                table.aim_at(reply.cursor, await session.position(reply.cursor))

    def hints(self) -> list[Hint]:
        if not (self._is_editable and self._session):
            return []
        snapshot = self._session.frame.snapshot
        revealing = [("space", "reveal"), ("z", "reveal all")] * (self.can_freeze and snapshot.frozen)
        freezing = [("z", "freeze")] * (self.can_freeze and not (snapshot.frozen or snapshot.rules.looks_at_opponents))
        if not self.takes_scores:
            return revealing + freezing
        rules, is_empty = snapshot.rules, not snapshot.size
        scorekeepers = [("s", "scorekeepers")] * self.has_scorekeepers
        match = [("m", "match")] * (rules.takes_matches or is_empty)
        rounds = [("o", "round")] * bool(rules.rounds or is_empty)
        return [*revealing, *scorekeepers, *match, *rounds, ("a", "add"), ("u", "undo"), *freezing, ("x", "ban")]

    def modal_hints(self) -> list[Hint]:
        """While an error, a question or a draft has the keyboard, its keys are the only ones."""
        if self._error:
            return [("⌫", "correct it")] * bool(self._draft) + [("esc", "go on")]
        if self._question:
            return [("y", "yes"), ("n", "no")]
        if not (self._draft and self._session):
            return []
        can_complete = self._draft.kind in ("round", "match") or self._session.frame.snapshot.rules.takes_matches
        return [("⏎", "enter"), *[("tab", "complete")] * bool(can_complete), ("esc", "cancel")]

    def draw(self) -> None:
        session, is_asking = self._session, bool(self._error or self._question)
        self.line.display = is_asking or self.takes_scores or bool(self._message and not self._panes.projecting)
        if self._error:
            self.line.show((), None, self._error, "alarm!")
        elif self._question:
            self.line.show((), None, f"{self._question.text} y/n", "warning!")
        elif not (session and self.takes_scores):
            self.line.show((), None, self._message)
        elif draft := self._draft:
            self.line.show(prompt(session, draft), draft.text, advice(session, draft))
        elif (target := self._target) is not None:
            idle = Draft("score", player=target)
            self.line.show(prompt(session, idle), "", self._message or advice(session, idle))
        else:
            self.line.show(badge(session), None, self._message or "Press a to add a player")
