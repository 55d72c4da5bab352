"""Keeps one board in step with the results of each save."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import replace as changed
from typing import Any

from click import ClickException

from leaderboard import Leaderboard, MatchRow, Revision, Server, Snapshot
from ranktop.results import first_few
from ranktop.results.combined import Results
from ranktop.results.writing import existing_scores, loading


class SeasonEndedError(ClickException):
    """No later save can be applied either."""


class FrozenError(ClickException):
    """The same save can be applied once the freeze is over."""


class Mirror:
    def __init__(self, server: Server, name: str, *, replace: bool, note: Callable[[str], None]) -> None:
        """With `replace`, the first results take the place of all that the board holds."""
        self.board, self._server, self._replace, self._note = server.board(name), server, replace, note
        self._last: Results | None = None
        """The results that were last applied. None until there have been any rows."""
        self._rows: list[Any] = []
        self._season: str | None = None
        """The season that rows without dates have gone to."""
        self._uncertain: set[str] = set()
        """The players whose last change failed or was skipped, so that the board may hold either version."""
        self._rounds: dict[str, None] = {}
        self._seasons: set[str] = set()
        """Every season that any save has had rows for. `_rounds` has every round likewise."""

    @property
    def is_replacing(self) -> bool:
        return self._replace and self._last is None

    def apply(self, results: Results) -> int:
        """Returns how many players have changed. If it fails, the next call makes up for that."""
        snapshot, rows = self.board.snapshot(count=0), list(results.batch())
        self._check_season(snapshot)
        if not (rows or self._last):
            return 0
        names = self._last.names if self._last else {}
        results = loading.with_profile_rules(self.board, results) if results.names != names else results
        self._rounds |= dict.fromkeys(results.round_names)
        self._seasons.update(loading.seasons_of(results))
        has_scores = loading.holds_scores(self.board, snapshot, sorted(self._seasons))
        if rows and self._must_load(results, rows, has_scores=has_scores):
            load = loading.Load(self._server, results, append=False, replace=self._replace or has_scores, speed=None)
            # If this is cut short, the next call begins as a restart does.
            self._last, self._rows, names = None, [], {}
            load.run(lambda _: None)
            count = len(set(results.everyone))
        elif self._last is None:
            count = self._sync_existing(results, rows, snapshot)
        else:
            count = self._revise(results, rows)
        self._last, self._rows, self._replace = changed(results, names=names), rows, False
        if results.plan.rules.every and rows and not (results.are_backdated or self._season):
            self._season = (snapshot.season or self.board.seasons()[0]).label
        loading.store_names(self.board, dict(results.names.items() - names.items()))
        self._last = results
        return count

    def clear(self) -> int:
        """Takes the rows back, for a group that the file no longer has."""
        return self.apply(Results(changed(self._last.plan, implied={}))) if self._last and self._rows else 0

    def _must_load(self, results: Results, rows: list[Any], *, has_scores: bool) -> bool:
        """Whether to import the rows whole: at the start, or when someone has emptied the board."""
        return self.is_replacing or not (has_scores or (self._last and not self._rows))

    def _check_season(self, snapshot: Snapshot) -> None:
        if self._season and snapshot.season and snapshot.season.label != self._season:
            raise SeasonEndedError(
                f"season {self._season} of {self.board.name!r} has ended, and the file's rows count in it; follow the "
                "next season's file, or pass --time with a column of dates"
            )

    def _sync_existing(self, results: Results, rows: list[Any], snapshot: Snapshot) -> int:
        """The first rows, on a board that holds scores."""
        board, players = results.plan.handle(self._server), {*results.everyone, *results.without_result} - {""}
        between, outside = loading.other_seasons(board, results) if snapshot.season else ([], [])
        revision = board.sync(rows, players=players, round_order=results.round_order, seasons=between)
        self._uncertain = set(revision.skipped)
        if count := len(revision.changed):
            self._note(f"{board.name!r} held other scores for {count:,} of the file's players; they now match it.")
        entries = board.standings(unfrozen=True) if snapshot.frozen else board.page(1, existing_scores.MOST_COMPARED)
        others = {
            "Players": [entry.player for entry in entries if entry.player not in players],
            "Rounds": [name for name in snapshot.rounds if name not in results.round_names],
            "Seasons": outside,
        }
        for kind, names in others.items():
            if names:
                cure = ". --replace takes them off" * (kind != "Seasons")
                self._note(f"{kind} that the file lacks keep their scores: {first_few(names)}{cure}.")
        return count

    def _revise(self, results: Results, rows: list[Any]) -> int:
        board, order, before = results.plan.handle(self._server), results.round_order, self._rows
        caught_up = Revision(frozenset(), frozenset())
        # A match is revised for both sides or neither, so a team that is uncertain first goes back to the last version.
        uncertain, are_matches = self._uncertain, any(type(each[0]) is MatchRow for each in (before, rows) if each)
        if uncertain:
            rounds, seasons = list(self._rounds) or None, sorted(self._seasons)
            caught_up = board.sync(
                before if are_matches else rows, players=uncertain, round_order=rounds, seasons=seasons
            )
        differing = _players_who_differ(before, rows) - (set() if are_matches else uncertain)
        self._uncertain = uncertain | differing
        old, new = ([r for r in each if are_matches or r[0] in differing] for each in (before, rows))
        revision = board.revise(old, new, round_order=order)
        self._uncertain = {*revision.skipped, *caught_up.skipped}
        _refill(board, results, rows)
        return len(revision.changed | caught_up.changed)


class PrivateMirror(Mirror):
    """Nobody else writes to this board. So it can be made anew whenever a save calls for other rules."""

    _rules: object = None
    """The rules that the board was made with."""

    def apply(self, results: Results) -> int:
        results = loading.with_profile_rules(self.board, results)
        plan = results.plan
        if results.players and (rules := {**plan.given, **plan.implied}) != self._rules:
            if self.board.snapshot(count=0).frozen:
                raise FrozenError("this save changes how the board is scored, so it waits until the freeze is over")
            self.board.delete()
            self._last, self._rules, self._season, self._seasons = None, rules, None, set()
        count = super().apply(results)
        title = plan.rules.title or (results.title and results.title[:200])
        if title != self.board.rules().title:
            self.board.create(title=title)
        return count

    def _must_load(self, results: Results, rows: list[Any], *, has_scores: bool) -> bool:
        """Where the file's own dates decide ties, a correction must take its place in time."""
        rules = results.plan.rules
        goes_by_dates = rules.ties == "first" and results.timestamps and not (rules.every or rules.has_freeze)
        is_appended = rows[: len(self._rows)] == self._rows and rules.mode == "add"
        return bool(goes_by_dates and not is_appended) or super()._must_load(results, rows, has_scores=has_scores)


def _players_who_differ(before: Iterable[Any], after: Iterable[Any]) -> set[str]:
    old, new = defaultdict[str, list[Any]](list), defaultdict[str, list[Any]](list)
    for rows, by_player in ((before, old), (after, new)):
        for row in rows:
            by_player[row[0]].append(row)
            if type(row) is MatchRow:
                by_player[str(row.away)].append(row)
    return {player for player in old.keys() | new.keys() if old[player] != new[player]}


def _refill(board: Leaderboard, results: Results, rows: list[Any]) -> None:
    """Under a cap, a correction can make room for players who had dropped off."""
    if results.plan.rules.cap and not results.are_backdated:
        present = {entry.player for entry in board.standings(unfrozen=True)}
        board.submit_many(row for row in rows if row[0] not in present)
