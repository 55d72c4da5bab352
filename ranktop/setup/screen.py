"""The set-up screen's app: its keys, and which answer is being tried."""

import asyncio
import re
import signal
import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar

from textual.app import App, ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal
from textual.message import Message

from dashboard.terminal import themes
from dashboard.terminal.cells import Line, clip, fit
from dashboard.terminal.hangup import exit_when_terminal_closes
from dashboard.terminal.widgets.hints import Hints
from ranktop.commands.event_options import Event
from ranktop.following.saves import Saves
from ranktop.remote import SharedSheet
from ranktop.setup.menu import NONE, Answer, Menu, Setting, changed
from ranktop.setup.outline import Outline
from ranktop.setup.panes import ListPane, Question, SheetPane, StandingsPane
from ranktop.setup.previews import Options, Previews

_ACCEPT = "Save and show"
_DONE = Answer("Done", {})
_SAVES_SECONDS = 0.5
_LONG_LIST = re.compile(r"((?:\d+ '[^']*', ){3})(?:\d+ '[^']*', ){3,}")


def ask(files: Sequence[str], target: str, options: Options, event_of: Callable[[Options], Event]) -> Options | None:
    """The options that the user accepts, or None if the user leaves. `target` names the file that they will go to."""
    app = Setup(files, target, options, event_of)
    with exit_when_terminal_closes():
        accepted = app.run()
    if app.return_code:
        raise SystemExit(app.return_code)
    return accepted


def _moved(cursor: int, rows: int, length: int) -> int:
    """An arrow goes round from one end to the other."""
    return (cursor + rows) % length if abs(rows) == 1 else max(0, min(cursor + rows, length - 1))


@dataclass
class _Previewed(Message):
    error: Exception | None


class Setup(App[Options]):
    TITLE = "ranktop"
    ENABLE_COMMAND_PALETTE = False
    CSS = """
    Screen { overflow: hidden; }
    Screen, Pane { background: $background; }
    SheetPane { height: 31%; min-height: 5; max-height: 14; }
    ListPane { width: 45%; max-width: 52; height: 1fr; }
    StandingsPane { width: 1fr; height: 1fr; }
    Hints { height: 1; }
    """
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("up", "move(-1)"),
        Binding("down", "move(1)"),
        Binding("pageup", "move(-10)"),
        Binding("pagedown", "move(10)"),
        Binding("home", "move(-100000)"),
        Binding("end", "move(100000)"),
        Binding("left", "scroll(-1)"),
        Binding("right", "scroll(1)"),
        Binding("enter,space", "choose"),
        Binding("escape", "close"),
        Binding("q,ctrl+c", "quit", priority=True),
    ]

    def __init__(
        self, files: Sequence[str], target: str, options: Options, event_of: Callable[[Options], Event]
    ) -> None:
        super().__init__()
        self._files, self._target, self._options = files, target, options
        self._previews = Previews(event_of, lambda error: self.post_message(_Previewed(error)))
        self._local_files = [each for each in files if not isinstance(each, SharedSheet)]
        self._saves = Saves(self._local_files, threading.Event())
        self._question, self._sheet, self._list, self._standings = Question(), SheetPane(), ListPane(), StandingsPane()
        self._hints = Hints()
        self._outline = Outline()
        """The sheet as the present options read it."""
        self._problem: str | None = None
        """It is not updated while a list of answers is open, since some answers come from this message."""
        self._menu = Menu(options, self._outline, None)
        self._label = _ACCEPT
        """The label of the setting under the cursor. Settings come and go, so a position would not do."""
        self._answer: int | None = None
        """The cursor among that setting's answers, or None if the list of settings is shown."""
        self._leads = True
        """Whether the cursor jumps to the next question once the preview is done. Moving the cursor turns this off."""
        self._was_asked = True
        """Whether the last answer was to a question. If so, the cursor goes on to saving when no question is left."""
        self._is_accepting = False
        self.register_theme(themes.DARK)
        self.register_theme(themes.LIGHT)
        remembered = self.available_themes.get(themes.remembered() or "")
        self.theme = (remembered if remembered and not remembered.ansi else themes.DARK).name

    def compose(self) -> ComposeResult:
        yield from (self._question, self._sheet, Horizontal(self._list, self._standings), self._hints)

    def on_mount(self) -> None:
        for signal_number in (signal.SIGTERM, signal.SIGHUP, signal.SIGINT):
            asyncio.get_running_loop().add_signal_handler(signal_number, self.exit)
        self.set_interval(_SAVES_SECONDS, self._take_any_save)
        self._update()

    def on_unmount(self) -> None:
        self._previews.want()

    def on__previewed(self, message: _Previewed) -> None:
        if message.error:
            raise message.error
        self._update()

    def _take_any_save(self) -> None:
        if self._saves.changes_within(0):
            self._saves.follow(self._local_files)
            self._previews.forget()
            self._update()

    @property
    def _setting(self) -> Setting | None:
        return next((each for each in self._menu.settings if each.label == self._label), None)

    @property
    def _answers(self) -> Sequence[Answer]:
        """The answers that are listed now, if any."""
        if not (setting := self._setting) or self._answer is None:
            return ()
        return [*[_DONE] * setting.takes_several, *setting.answers]

    def action_move(self, rows: int) -> None:
        if self._answer is None:
            labels = [_ACCEPT, *(each.label for each in self._menu.settings)]
            self._label = labels[_moved(labels.index(self._label), rows, len(labels))]
        else:
            self._answer = _moved(self._answer, rows, len(self._answers))
        self._leads = self._is_accepting = False
        self._update()

    def action_scroll(self, columns: int) -> None:
        self._sheet.turn_wheel(columns)

    def action_choose(self) -> None:
        if not (setting := self._setting):
            self._is_accepting = self._leads = True
        elif self._answer is None:
            self._answer, self._leads = 0, False
            first = _DONE if setting.takes_several else next(each for each in setting.answers if each.is_chosen)
            self._answer = self._answers.index(self._menu.proposed(setting) or first)
        else:
            answer = self._answers[self._answer]
            self._options = changed(self._options, answer.changes)
            if answer is _DONE or not setting.takes_several:
                # Someone who is answering questions is led on to the next, and at last to saving.
                self._answer, self._leads, self._was_asked = None, True, bool(self._problem)
        self._update()

    def action_close(self) -> None:
        if self._answer is None:
            self.exit()
        self._answer = None
        self._update()

    def _update(self) -> None:
        preview = self._previews.so_far(self._options)
        self._outline = preview.outline or self._outline
        if self._answer is None:
            self._problem = preview.problem
        if self._menu.made_from != (self._options, self._outline, self._problem):
            self._menu = Menu(self._options, self._outline, self._problem)
        if preview.is_done and self._is_accepting and not preview.problem:
            self.exit(self._options)
        if preview.is_done and self._leads:
            stays = preview.problem or not self._was_asked
            self._label = next(iter(self._menu.in_question()), self._label if stays else _ACCEPT)
            self._leads = self._is_accepting = False
        if not (setting := self._setting):
            self._label, self._answer = _ACCEPT, None
        if setting and self._answer is not None:
            self._answer = min(self._answer, len(self._answers) - 1)
            self._draw_answers(setting, self._answer)
        else:
            self._draw_settings()

    def _draw_settings(self) -> None:
        settings, asked = self._menu.settings, self._menu.in_question()
        items: list[Line] = [((_ACCEPT, "muted" if self._problem else "good!"),)]
        for each in settings:
            is_stated = each.value != NONE and any(key in self._options for key in each.keys)
            value = ("? ", "gold!") if each.label in asked else ("", "plain")
            label = fit(each.label, 12) + " ", "gold" if each.label in asked else "plain"
            items.append((label, value, (clip(each.value, 100), "primary" if is_stated else "muted")))
        self._list.show("Settings", items, [_ACCEPT, *(each.label for each in settings)].index(self._label))
        self._draw_rest(self._options, None)
        self._hints.show([("↑↓", "move"), ("Enter", "change" if self._setting else "save"), ("Esc", "leave unsaved")])

    def _draw_answers(self, setting: Setting, cursor: int) -> None:
        answers, marks = self._answers, ("☐ ", "☑ ") if setting.takes_several else ("○ ", "● ")
        items: list[Line] = [
            ((marks[each.is_chosen], "primary" if each.is_chosen else "muted"), (clip(each.label, 100), "plain"))
            if each is not _DONE
            else ((each.label, "good!"),)
            for each in answers
        ]
        self._list.show(f"{setting.label.strip()}: {setting.value}", items, cursor)
        # A single choice is previewed while the cursor is on it. A tick is previewed once it is made.
        tried = self._options if setting.takes_several else changed(self._options, answers[cursor].changes)
        self._draw_rest(tried, answers[cursor])
        verb = "tick" if setting.takes_several and cursor else "choose"
        self._hints.show([("↑↓", "move"), ("Enter", verb), ("Esc", "back"), ("q", "leave unsaved")])

    def _draw_rest(self, options: Options, answer: Answer | None) -> None:
        self._previews.want(options)
        setting, preview = self._setting, self._previews.so_far(options)
        if setting and answer and (setting.takes_several or self._label not in self._menu.in_question()):
            self._question.show(setting.advice, "plain")
        elif self._problem:
            self._question.show(self._as_question(self._problem), "gold")
        else:
            saving = f"If the standings look right, press Enter. The settings go into {self._target}."
            self._question.show(setting.advice if setting else saving, "plain")
        self._sheet.show(Path(self._files[0]).name, preview.outline or self._outline, answer and answer.column)
        problem = preview.problem and self._brief(preview.problem)
        is_asked = preview.problem == self._problem and self._menu.in_question()
        if problem and (is_asked or self._question.shows_all_of(problem)):
            problem = "They will show here once that is settled."
        self._standings.show(preview._replace(problem=problem))

    def _as_question(self, problem: str) -> str:
        """The setting's own question takes the place of advice on options."""
        parts = self._brief(problem).split("; ")
        finding = "; ".join(part for part in parts if "--" not in part and not part.startswith("the columns are"))
        setting = self._setting if self._label in self._menu.in_question() else None
        return f"{finding[0].upper()}{finding[1:]}. {setting.advice}" if setting and finding else self._brief(problem)

    def _brief(self, problem: str) -> str:
        """The problem without the file's name and long lists of columns, which are on the screen already."""
        return _LONG_LIST.sub(r"\1…, ", problem.removeprefix(f"{self._files[0]}: " * (len(self._files) == 1)))
