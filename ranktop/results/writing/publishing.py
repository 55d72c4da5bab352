"""Puts the finished tables of an event on their boards."""

from collections.abc import Mapping, Sequence
from dataclasses import replace as changed
from typing import Any

from click import ClickException

from leaderboard import DEFAULTS, MatchRow, Server, Snapshot
from leaderboard.scoring import Table
from ranktop.results import first_few
from ranktop.results.competitions.competition import Competition, caption_notes, tables_of
from ranktop.results.rules import as_options
from ranktop.results.writing.loading import store_names


class Publisher:
    def __init__(self, server: Server, event: str, *, is_private: bool = False) -> None:
        """Nobody else writes to a server that `is_private`, so an unchanged table need not be sent to it again."""
        self._server, self._event, self._is_private = server, event, is_private
        self._last: dict[str, object] = {}
        self._names: dict[str, Mapping[str, str]] = {}
        self.boards: list[str] = []
        """The boards that were last published."""

    def tables_of(self, competitions: Sequence[Competition]) -> Mapping[str, Table]:
        """A player who is banned from a main table counts for no team, and is in no category."""
        return tables_of(self._event, list(map(self._without_banned, competitions)))

    def _without_banned(self, competition: Competition) -> Competition:
        banned = {player for name in {self._event, competition.board} for player in self._server.board(name).bans()}
        if not banned:
            return competition
        # A match still counts for the other side, as it does on any board.
        rows = [row for row in competition.rows if type(row) is MatchRow or row.player not in banned]
        return changed(competition, rows=rows)

    def check(
        self, tables: Mapping[str, Table], given: Mapping[str, Any], *, replace: bool, may_repeat: bool = False
    ) -> list[str]:
        """Refuses to overwrite scores, and without `replace` an earlier table.

        Returns notes on how the tables are scored, unless `show` has the caption on screen, and on what is discarded.
        With `may_repeat`, as for a follower that starts again, it needs `replace` only if something is discarded.
        """
        rules = {name: table.rules for name, table in tables.items()}
        notes = [] if self._is_private else caption_notes(self._event, rules)
        others = list(self._server.board(self._event).rules().tables)
        for name, table in tables.items():
            snapshot = (board := self._server.board(name)).info()
            _check_is_free(name, snapshot)
            others += snapshot.rules.tables
            players = {entry.player for entry in table.entries} if snapshot.size else set()
            if gone := [entry.player for entry in board.standings() if entry.player not in players]:
                notes.append(f"Rows of {name!r} that the input lacks are discarded ({len(gone):,}): {first_few(gone)}.")
            if snapshot.size and not replace and (gone or not may_repeat):
                raise ClickException(
                    f"{name!r} holds a table already, which these results would replace; if they are all of its "
                    "results, pass --replace"
                )
        if gone := [name for name in dict.fromkeys(others) if name not in tables and self._server.board(name).size()]:
            if not replace:
                raise ClickException(f"the input lacks the tables {first_few(gone)}; to delete those, pass --replace")
            notes.append(f"Tables that the input lacks are deleted: {first_few(gone)}.")
        self.check_rules(tables, given)
        return notes

    def check_rules(self, tables: Mapping[str, Table], given: Mapping[str, Any]) -> None:
        """A table's rules come from its options each time, so a forgotten option must not change who wins."""
        for name, table in list(tables.items())[:1]:
            snapshot = self._server.board(name).info()
            for rule in ("order", "matches") if snapshot.size and table.entries else ():
                old, new = getattr(snapshot.rules, rule), getattr(table.rules, rule)
                if old and new and old != new and rule not in given:
                    had, would = (as_options({rule: each}) for each in (old, new))
                    raise ClickException(f"{name!r} has {had}, and these results would give it {would}; state which")

    def publish(
        self,
        tables: Mapping[str, Table],
        waiting: Mapping[str, Mapping[str, int]] | None = None,
        *,
        is_frozen: bool = False,
    ) -> int:
        """Returns how many rows have changed. `waiting` is as `Leaderboard.publish` takes it, by board.

        Every table is frozen if any is, or with `is_frozen`.
        """
        states = {name: self._server.board(name).info() for name in dict.fromkeys([self._event, *tables])}
        for name in tables:
            _check_is_free(name, states[name])
        earlier, count = [*self.boards, *(name for each in states.values() for name in each.rules.tables)], 0
        states |= {name: self._server.board(name).info() for name in earlier if name not in states}
        gone = [name for name in dict.fromkeys(earlier) if name not in tables and states[name].rules.finished]
        if is_frozen := is_frozen or any(each.frozen for each in states.values()):
            # A table that has lost all of its rows stays until the freeze is over.
            tables = {**tables, **{name: Table(states[name].rules, []) for name in gone}}
            gone = []
        for name, table in tables.items():
            others = tuple(each for each in tables if each.startswith(f"{name}:"))
            table = table._replace(rules=changed(table.rules, tables=others))
            board, own = self._server.board(name), None if waiting is None else waiting.get(name, {})
            if is_frozen and not states[name].frozen:
                # Otherwise this table would give away what another one holds.
                if not states[name].rules.finished:
                    board.publish(table._replace(entries=[]))
                board.freeze()
            if not self._is_private or self._last.get(name) != (table, own):
                self._last.pop(name, None)
                names = {entry.player: entry.profile["username"] for entry in table.entries if entry.profile}
                count += board.publish(table, waiting=own)
                store_names(board, dict(names.items() - self._names.get(name, {}).items()))
                self._last[name], self._names[name] = (table, own), names
        for name in gone:
            self._server.board(name).delete()
            self._last.pop(name, None)
            self._names.pop(name, None)
        self.boards = list(tables)
        return count


def _check_is_free(name: str, snapshot: Snapshot) -> None:
    """A board that has rules is in use even while it is empty, since publishing would silently ignore those rules."""
    rules = changed(snapshot.rules, title=None, headings=(), caption=None)
    if not rules.finished and (snapshot.size or rules != DEFAULTS):
        raise ClickException(
            f"{name!r} takes scores one by one, and this table is worked out whole; delete that board first, "
            "or use another name"
        )
