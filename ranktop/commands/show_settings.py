"""The options by which `show` reads its files. Typed options override the ones that were saved in an event file."""

import os
import shlex
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from ranktop import output
from ranktop.commands.event_options import Event, is_event_file, is_stated, params_for, read_event_file
from ranktop.following.copies import Save
from ranktop.remote import SharedSheet
from ranktop.results import in_file
from ranktop.results.competitions.competition import as_board_name
from ranktop.setup import saved


class Settings:
    def __init__(self, files: Sequence[str], values: Mapping[str, Any], save: str | None) -> None:
        """`values` are the command's keyword arguments about the results, and `save` is the path of --save."""
        self._files, self._values, self._save, self._params = files, values, save, params_for(values)
        self.board = as_board_name(Path(save).stem if save else saved.stem_of(files))
        self.note: str | None = None
        """What the user was last told about the saved settings."""
        is_named = len(files) == 1 and is_event_file(files[0])
        self._event_file = files[0] if is_named else saved.find(files)
        if self._event_file and not is_named:
            self._tell(f"Using the settings in {self._event_file}; --setup changes them.")

    def event(self) -> Event:
        return Event.of([self._event_file] if self._event_file else self._files, self._values, is_followed=True)

    def expect_a_freeze(self) -> None:
        """From now on the files are read as under --edit."""
        self._values = {**self._values, "may_freeze": True}

    def save_if_asked(self) -> None:
        if self._save:
            from ranktop import event_file

            event_file.write(self._save, self._draft(self._save))
            output.note(f"Saved. From now on, run `ranktop show {shlex.quote(self._save)}`.")

    def ask(self, event: Event, frozen: Save | None = None) -> Event | None:
        """Runs the set-up screen, and saves the answers. Returns their event, or None if the user left.

        During a freeze the screen reads only the `frozen` save, so that it shows no held result.
        """
        from ranktop import event_file
        from ranktop.setup import screen

        files = frozen.copies_of(event.files) if frozen else event.files
        if not files:
            raise click.ClickException("all the results in these files are held by a freeze; --setup would show them")
        for sheet in (each for each in files if isinstance(each, SharedSheet)):
            # Report a failed download now, since no answer on the screen could fix it.
            with in_file(sheet):
                sheet.content()
        path = self._save or self._event_file or saved.free_path(self._files)
        draft = self._draft(path)
        before = event_file.as_saved(event_file.read(path, self._params, draft).options)
        # The typed options are in the draft now. Clear them here, or they would override the answers.
        values = {**self._values, **{str(each.name): _unstated(each) for each in self._params}}

        def text_of(options: Mapping[str, Any]) -> str:
            changes = {key: options.get(key) for key in {**before, **options} if options.get(key) != before.get(key)}
            return event_file.edited(draft, changes)

        def event_of(options: Mapping[str, Any]) -> Event:
            try:
                return read_event_file(path, self._params, values, True, text_of(options))._replace(file=None)
            except click.ClickException as error:
                raise click.ClickException(error.message.removeprefix(path).partition(": ")[2]) from None

        def preview_of(options: Mapping[str, Any]) -> Event:
            found = event_of(options)
            return Event(files, replace(found.choices, adjust=(), unranked=()), found.given) if frozen else found

        if (options := screen.ask(files, Path(path).name, before, preview_of)) is None:
            return None
        self._save = None
        try:
            event_file.write(path, text_of(options), replace=path == self._event_file)
        except click.ClickException as error:
            self._tell(f"The settings are not saved, and last only for this run ({error.message}).")
            return event_of(options)
        self._event_file, self._values = path, values
        self._tell(f"Saved the settings in {path}; --setup changes them.")
        return self.event()

    def _draft(self, path: str) -> str:
        """The text of an event file at `path` that has the saved and the typed options."""
        from ranktop import event_file

        names = {each.name for each in self._params}
        changes = event_file.as_saved(
            {n: value for n, value in self._values.items() if n in names and is_stated(value)}
        )
        if path != self._event_file:
            folder = Path(path).absolute().parent
            files = [
                each.address if isinstance(each, SharedSheet) else os.path.relpath(each, folder) for each in self._files
            ]
            changes = {"files": files} | changes
        return event_file.edited(event_file.text_of(self._event_file) if self._event_file else "", changes)

    def _tell(self, note: str) -> None:
        self.note = note
        output.note(note)


def _unstated(param: click.Parameter) -> object:
    """The value that click gives an option which is left out."""
    return () if param.multiple else False if getattr(param, "is_flag", False) else None
