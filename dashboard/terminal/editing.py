"""The keys of --edit, and the line that they type on."""

from collections.abc import Awaitable, Callable
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from textual import events

from dashboard.live.editor import Edits
from dashboard.live.frame import Frame
from dashboard.live.score_sheet import round_after, rounds_of
from dashboard.live.scoring import Outcome, Scoring
from dashboard.live.table import round_title
from dashboard.terminal.cells import Line, clip
from dashboard.terminal.keymap import Hint
from dashboard.terminal.tasks import crash
from dashboard.terminal.typing_line import completed, edited
from dashboard.terminal.widgets.entry_line import EntryLine
from leaderboard import LeaderboardError, Snapshot, UnavailableError
from leaderboard.model.notation import show_score

if TYPE_CHECKING:
    from dashboard.terminal.screens.panes import PanesScreen

_STARTS_A_SCORE = "0123456789-="
_VERBS = {"add": "adds to", "set": "replaces", "best": "counts if better than"}
_PROMPTS = {"o": "round", "a": "player", "m": "match"}


class _Typing(NamedTuple):
    kind: str
    """One of "score", "newcomer", "player", "round" and "match"."""
    text: str = ""
    player: str = ""


class Editing:
    def __init__(self, screen: "PanesScreen", edits: Edits) -> None:
        self._screen, self._edits, self.line = screen, edits, EntryLine()
        self._scorings: dict[str, Scoring] = {}
        self._frame: Frame | None = None
        self._typing: _Typing | None = None
        self._question: Outcome | None = None
        self._message = self._error = ""

    @property
    def _is_editable(self) -> bool:
        frame = self._screen.frame
        return bool(frame and not frame.view.season and frame.snapshot.owner not in self._edits.except_boards)

    @property
    def takes_scores(self) -> bool:
        return self._is_editable and self._edits.takes_scores and not self._screen.projecting

    @property
    def can_freeze(self) -> bool:
        return self._is_editable and not self._snapshot.rules.leagues

    @property
    def _snapshot(self) -> Snapshot:
        assert self._frame
        return self._frame.snapshot

    @property
    def _scoring(self) -> Scoring:
        assert self._frame
        name = self._frame.view.source[0]
        if name not in self._scorings:
            self._scorings[name] = Scoring(self._edits.editor, self._screen.server.board(name))
        return self._scorings[name]

    @property
    def _target(self) -> str | None:
        table = self._screen.table
        return table.under_cursor if table.aimed is None else table.aimed

    def observe(self, frame: Frame) -> None:
        last, self._frame = self._frame, frame
        if last and last.view.source != frame.view.source:
            self._typing, self._question, self._message = None, None, ""
        scoring = self._scoring
        scoring.shown_names = {row.player: row.name for row in frame.rows}
        if self.takes_scores and frame.snapshot.rules.rounds and scoring.sheet.round is None:
            if lacking := scoring.sheet.choose_round(frame.snapshot):
                self._screen.table.aim_at(lacking, None)
        elif scoring.sheet.round and frame.snapshot.size and not frame.snapshot.rules.rounds:
            scoring.sheet.round = None
        self.draw()

    async def take_key(self, event: events.Key) -> bool:
        if event.key in ("ctrl+c", "ctrl+z") or self._frame is None:
            return False
        try:
            is_taken = await self._dispatch(event)
        except LeaderboardError as error:
            is_uncertain = isinstance(error, UnavailableError) and error.uncertain
            self._error = f"{'Check the table' if is_uncertain else 'Nothing was changed'}: {error}."
            self._screen.app.bell()
            is_taken = True
        except Exception:
            crash(self._screen)
            return True
        self.draw()
        self._screen.draw_hints()
        return is_taken

    async def _dispatch(self, event: events.Key) -> bool:
        if self._error:
            # Whoever types without looking must not give the next scores to the wrong players.
            if event.key in ("escape", "backspace"):
                self._error, self._typing = "", self._typing if event.key == "backspace" else None
            return True
        if question := self._question:
            if event.key in ("y", "Y", "n", "N", "escape"):
                self._question, self._message = None, ""
                if event.key.lower() == "y" and question.go_on:
                    await self._apply(question.go_on)
            return True
        if self._typing:
            await self._type(self._typing, event)
            return True
        return event.key != "paste" and await self._command(event.character or "")

    async def _command(self, key: str) -> bool:
        if not (key and self._is_editable):
            return False
        scoring, snapshot, target = self._scoring, self._snapshot, self._target
        if key in "z " and self.can_freeze:
            await self._apply(partial(scoring.freeze if key == "z" else scoring.reveal, snapshot))
        elif not self.takes_scores:
            return False
        elif key in _STARTS_A_SCORE and target is not None:
            self._typing = _Typing("score", key, target)
        elif key in _PROMPTS:
            self._typing = _Typing(_PROMPTS[key])
            if key != "o":
                await scoring.list_players(snapshot)
        elif key == "u":
            await self._apply(partial(scoring.undo, snapshot))
        elif key == "x" and target is not None:
            self._question = scoring.ban(snapshot, target)
        else:
            return False
        return True

    async def _type(self, typing: _Typing, event: events.Key) -> None:
        if event.key == "escape":
            self._typing = None
        elif event.key == "enter":
            await self._finish(typing, typing.text.strip())
        elif event.key == "tab":
            known = rounds_of(self._snapshot) if typing.kind == "round" else list(self._scoring.names.values())
            self._typing = typing._replace(text=completed(typing.text, known))
        elif (text := edited(typing.text, event)) is not None:
            self._typing = typing._replace(text=text) if text or typing.kind != "score" else None

    async def _finish(self, typing: _Typing, text: str) -> None:
        """After an error, what was typed is still there to be corrected."""
        scoring, snapshot, following = self._scoring, self._snapshot, None
        if typing.kind == "round":
            self._message = scoring.choose_round(snapshot, text or round_after(rounds_of(snapshot))).message
            await scoring.list_players(snapshot)
            await self._aim_at(next((each for each in scoring.sheet.order if not scoring.sheet.is_done(each)), None))
        elif typing.kind == "newcomer" and not text:
            await self._apply(partial(scoring.add_without_score, snapshot, typing.player))
        elif typing.kind in ("score", "newcomer"):
            await self._apply(partial(scoring.enter, snapshot, typing.player, text))
        elif text and typing.kind == "match":
            await self._apply(partial(scoring.enter_match, snapshot, text))
        elif text and (known := await scoring.known_player(text)) is not None:
            self._message = f"{scoring.name(known)} is on the board already"
            await self._aim_at(known)
        elif text:
            following = _Typing("newcomer", player=text)
        self._typing = following

    async def _apply(self, work: Callable[[], Awaitable[Outcome]]) -> None:
        outcome = await work()
        if outcome.go_on:
            self._question = outcome
            return
        self._message, self._typing = outcome.message, None
        await self._aim_at(outcome.player)
        self._screen.watcher.read_now()

    async def _aim_at(self, player: str | None) -> None:
        if player is not None and not self._screen.projecting:
            position = None if self._screen.watcher.pause else await self._scoring.position(player)
            self._screen.table.aim_at(player, position)

    def hints(self) -> list[Hint]:
        if not self._is_editable:
            return []
        rules, is_frozen = self._snapshot.rules, self._snapshot.frozen
        freezing = ([("space", "reveal"), ("z", "reveal all")] if is_frozen else [("z", "freeze")]) * self.can_freeze
        if not self.takes_scores:
            return freezing
        is_open = not self._snapshot.size
        first = [("m", "match")] * bool(rules.matches or is_open) + [("o", "round")] * bool(rules.rounds or is_open)
        return [*freezing * is_frozen, *first, ("a", "add"), ("u", "undo"), *freezing * (not is_frozen), ("x", "ban")]

    def only_hints(self) -> list[Hint]:
        """While these are given, no other key does anything."""
        if self._error:
            return [("⌫", "correct it")] * bool(self._typing) + [("esc", "go on")]
        if self._question:
            return [("y", "yes"), ("n", "no")]
        can_complete = self._typing and (self._typing.kind in ("round", "match") or self._snapshot.rules.matches)
        return [("⏎", "enter"), *[("tab", "complete")] * bool(can_complete), ("esc", "cancel")] if self._typing else []

    def draw(self) -> None:
        is_asking = bool(self._error or self._question)
        self.line.display = is_asking or self.takes_scores or bool(self._message and not self._screen.projecting)
        if self._error:
            self.line.show((), None, self._error, "alarm!")
        elif self._question:
            self.line.show((), None, f"{self._question.message} y/n", "warning!")
        elif not self.takes_scores:
            self.line.show((), None, self._message)
        elif typing := self._typing:
            self.line.show(self._prompt(typing), typing.text, self._advice(typing))
        elif (target := self._target) is not None:
            self.line.show(self._prompt(_Typing("score", player=target)), "", self._message or self._idle_advice())
        else:
            self.line.show(self._badge(), None, self._message or "Press a to add a player")

    def _idle_advice(self) -> str:
        return "Type a result and an opponent" if self._snapshot.rules.matches else "Type a score, and Enter"

    def _badge(self) -> Line:
        name = self._scoring.sheet.round
        return (f" {clip(round_title(name), 24) if name else 'Edit'} ", "tab!"), (" ", "plain")

    def _prompt(self, typing: _Typing) -> Line:
        asked = {"round": "Round", "player": "New player", "match": "Match"}.get(typing.kind)
        return *self._badge(), (f"{asked or clip(self._scoring.name(typing.player), 32)}: ", "accent!")

    def _advice(self, typing: _Typing) -> str:
        snapshot, round_name = self._snapshot, self._scoring.sheet.round
        rules, rounds = snapshot.rules, rounds_of(snapshot)
        if typing.kind == "round":
            return f"Enter alone starts {round_after(rounds)}" + f" · there are {', '.join(rounds[-8:])}" * bool(rounds)
        if typing.kind == "newcomer":
            return "Their first score" + ", or Enter alone for 0" * (rules.order == "desc")
        if typing.kind == "match" or (typing.kind == "score" and rules.matches):
            return "such as Sales 2-1 Dev" if typing.kind == "match" else "such as 2-1 Dev, or -3 to dock points"
        entry = next((entry for entry in snapshot.rows if entry.player == typing.player), None)
        present = None if entry is None else entry.rounds.get(round_name) if round_name else entry.score
        mode = "set" if typing.text.startswith("=") else rules.mode
        effect = [] if present is None else [f"{_VERBS[mode]} {show_score(present, rules.display)}"]
        return " · ".join(effect + [f"then {name}=…" for name in rules.values[:1] if typing.kind == "score"])
