"""Reads the files by the options that are being tried, in a thread, so that the keys never wait for a large file."""

import threading
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any, NamedTuple

from click import ClickException

from leaderboard import LeaderboardError
from ranktop.commands.event_options import Event
from ranktop.results import groups
from ranktop.results.competitions.competition import table_heading
from ranktop.results.standings import Ranked
from ranktop.setup.outline import Outline, outline_of

Options = Mapping[str, Any]
"""Options in the form that an event file has."""

_BOARD = "preview"
_MOST_ENTRIES, _MOST_TABLES = 100, 30


class Preview(NamedTuple):
    outline: Outline | None = None
    """None until the first rows have been read, and for options that cannot go together."""
    tables: Sequence[tuple[str, Ranked]] = ()
    """The top of each table, with its heading."""
    problem: str | None = None
    is_done: bool = False


class _UnwantedError(Exception):
    pass


class Previews:
    def __init__(self, event_of: Callable[[Options], Event], report: Callable[[Exception | None], object]) -> None:
        """The thread calls `report` when a preview has grown, or with the error that ends it."""
        self._event_of, self._report = event_of, report
        self._known: dict[str, Preview] = {}
        self._wanted: dict[str, Options] = {}
        self._has_work = threading.Event()
        threading.Thread(target=self._run, name="previews", daemon=True).start()

    def want(self, *wanted: Options) -> None:
        """Asks for previews of these options, and drops any work on others."""
        self._wanted = {_key(each): each for each in wanted}
        self._has_work.set()

    def so_far(self, options: Options) -> Preview:
        return self._known.get(_key(options), Preview())

    def forget(self) -> None:
        self._known = {}

    def _run(self) -> None:
        try:
            while self._has_work.wait():
                self._has_work.clear()
                for key, options in self._wanted.items():
                    if key in self._wanted and not self._known.get(key, Preview()).is_done:
                        with suppress(_UnwantedError):
                            self._make(key, options)
        except Exception as error:
            self._report(error)

    def _make(self, key: str, options: Options) -> None:
        def check_is_wanted(_: int = 0) -> None:
            if key not in self._wanted:
                raise _UnwantedError

        known, outline = self._known, None
        try:
            event = self._event_of(options)
            known[key] = Preview(outline := outline_of(event.files[0], event.choices, event.given))
            self._report(None)
            check_is_wanted()
            known[key] = Preview(outline, _tables(event, check_is_wanted), is_done=True)
        except (ClickException, LeaderboardError, OSError) as error:
            known[key] = Preview(outline, problem=str(error), is_done=True)
        self._report(None)


def _key(options: Options) -> str:
    return repr(sorted(options.items()))


def _tables(event: Event, progress: Callable[[int], None]) -> list[tuple[str, Ranked]]:
    found = groups.read_afresh(_BOARD, event.files, replace(event.choices, can_ask=True), event.given, progress)
    progress(0)
    tables = found.standings(_BOARD)
    # A category can have many tables, which would push the teams out of view.
    names = sorted(tables, key=lambda name: name not in (_BOARD, f"{_BOARD}:teams"))[:_MOST_TABLES]
    return [(table_heading(_BOARD, n), tables[n]._replace(entries=tables[n].entries[:_MOST_ENTRIES])) for n in names]
