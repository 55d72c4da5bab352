"""Keeps the boards of an event in step with the finished tables of each save."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import replace
from itertools import groupby
from typing import Any

from click import ClickException

from leaderboard import Server
from leaderboard.scoring import Table
from ranktop.following.held_results import Held
from ranktop.following.kept_freezes import Revealed
from ranktop.following.mirror import FrozenError
from ranktop.results.competitions.competition import Competition, tables_of
from ranktop.results.writing.publishing import Publisher


class TablesMirror:
    """On a private server, a freeze holds back results, so a player's count of waiting scores gives nothing away.

    On any other server, each board's own freeze holds back the table's changed rows.
    """

    def __init__(
        self, server: Server, event: str, note: Callable[[str], None], *, replace: bool, is_private: bool
    ) -> None:
        self._server, self._event, self._is_private = server, event, is_private
        self._note, self._replace = note, replace
        self._publisher = Publisher(server, event, is_private=is_private)
        self._shown: dict[str, Competition] = {}
        self._latest: dict[str, Competition] = {}
        self.is_used = False
        self.is_frozen = False
        """Whether the whole event is frozen. It may have no board yet on which to store that."""

    @property
    def boards(self) -> list[str]:
        return self._publisher.boards

    @property
    def is_holding(self) -> bool:
        return self.is_frozen or (self._is_private and any(self._server.board(n).info().frozen for n in self.boards))

    def apply(self, competitions: Sequence[Competition], given: Mapping[str, Any]) -> int:
        """Returns how many rows have changed. `given` are the rules that the user has stated."""
        latest = {each.board: each for each in competitions}
        if self.is_holding:
            # A group that has left the file stays until the reveal.
            latest = {name: replace(each, rows=[]) for name, each in self._shown.items()} | latest
            return self._hold(latest)
        tables = self._publisher.tables_of(competitions)
        if self.is_used:
            self._publisher.check_rules(tables, given)
        else:
            for note in self._publisher.check(tables, given, replace=self._replace, may_repeat=True):
                self._note(note)
        count = self._publish(tables, {})
        self._shown, self._latest, self.is_used = latest, latest, True
        return count

    def _hold(
        self, latest: Mapping[str, Competition], revealed: Sequence[Revealed] = (), *, are_teams: bool = False
    ) -> int:
        whole = tables_of(self._event, list(latest.values()))
        shown = {
            name: Held(self._shown.get(name), each).shown(
                {one.name for one in revealed if one.counts_on(self._event, name)}, are_teams=are_teams
            )
            for name, each in latest.items()
        }
        try:
            visible = tables_of(self._event, list(shown.values()))
        except ClickException:
            raise FrozenError from None
        # A table whose results are all held is shown empty, without the rounds and caption that could give them away.
        empty = {name: Table(replace(each.rules, round_names=(), caption=None), []) for name, each in whole.items()}
        tables = {**empty, **visible}
        waiting = {}
        for name, competition in latest.items():
            held = Held(shown[name], competition)
            counts = {of_teams: held.waiting(of_teams=of_teams) for of_teams in (False, True)}
            for board in (each for each in tables if _owner(each, latest) == name):
                listed = {entry.player for each in (whole, visible) if board in each for entry in each[board].entries}
                waiting[board] = {p: n for p, n in counts[board == competition.teams_board].items() if p in listed}
        count = self._publish(tables, waiting)
        self._shown, self._latest, self.is_used = shown, dict(latest), True
        return count

    def _publish(self, tables: Mapping[str, Table], waiting: Mapping[str, Mapping[str, int]]) -> int:
        if not self._is_private:
            return self._publisher.publish(tables)
        # A board that is marked as a contest refuses a freeze, so every board is marked as a plain table.
        tables = {name: Table(replace(rules, finished="table"), entries) for name, (rules, entries) in tables.items()}
        return self._publisher.publish(tables, waiting, is_frozen=self.is_frozen)

    def is_of_teams(self, board: str) -> bool:
        return any(board == each.teams_board for each in self._latest.values())

    def reveal(self, revealed: Sequence[Revealed]) -> None:
        """Lets the held results of the `revealed` players and teams count."""
        for are_teams, some in groupby(revealed, lambda each: each.is_team):
            self._hold(self._latest, list(some), are_teams=are_teams)

    def unfreeze(self) -> int:
        """Returns how many players had results held."""
        held = (Held(self._shown.get(name), each) for name, each in self._latest.items())
        players = set().union(*(each.waiting(of_teams=False) for each in held))
        self._shown = self._latest = {
            name: each for name, each in self._latest.items() if each.rows or name == self._event
        }
        tables = tables_of(self._event, list(self._latest.values()))
        self._publish(tables, {})
        for name in self.boards:
            self._server.board(name).unfreeze()
        # A table that has lost all its rows is deleted only when it is not frozen, so publish again.
        self._publish(tables, {})
        return len(players)


def _owner(board: str, competitions: Collection[str]) -> str:
    """The name of the competition that a board belongs to: the longest that begins the board's name."""
    return max((name for name in competitions if f"{board}:".startswith(f"{name}:")), key=len)
