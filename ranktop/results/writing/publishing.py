"""Puts the finished tables of an event on their boards."""

from collections.abc import Mapping

from click import ClickException

from leaderboard import Server
from leaderboard.scoring import Table
from ranktop.results.writing.loading import store_names


class Publisher:
    def __init__(self, server: Server, event: str, *, is_private: bool = False) -> None:
        """Nobody else writes to a server that `is_private`, so a table that has not changed needs no look there."""
        self._server, self._event, self._is_private = server, event, is_private
        self._last: dict[str, object] = {}
        self._names: dict[str, Mapping[str, str]] = {}
        self.boards: list[str] = []
        """Those that were last published."""

    def check(self, tables: Mapping[str, Table], *, replace: bool) -> None:
        """Refuses to overwrite any scores, and without `replace` an earlier table."""
        for name in tables:
            snapshot = self._server.board(name).info()
            rules = snapshot.rules
            if not rules.finished and (snapshot.size or rules.every or rules.leagues or rules.history):
                raise ClickException(
                    f"{name!r} takes scores one by one, and this table is worked out whole; delete that board first, "
                    "or use another name"
                )
            if snapshot.size and not replace:
                raise ClickException(
                    f"{name!r} holds a table already, which these results would replace; if they are all of its "
                    "results, pass --replace"
                )

    def publish(self, tables: Mapping[str, Table], waiting: Mapping[str, Mapping[str, int]] | None = None) -> int:
        """Returns how many rows have changed. `waiting` is as `Leaderboard.publish` takes it, by board."""
        earlier, count = dict.fromkeys([*self.boards, *self._server.board(self._event).rules().tables]), 0
        states = {name: self._server.board(name).info() for name in {**earlier, **tables}}
        is_frozen = any(each.frozen for each in states.values())
        for name, table in tables.items():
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
        for name in (name for name in earlier if name not in tables):
            if states[name].rules.finished:
                self._server.board(name).delete()
            self._last.pop(name, None)
            self._names.pop(name, None)
        self.boards = list(tables)
        return count
