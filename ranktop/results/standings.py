"""The standings that results give, worked out by `leaderboard.scoring` with no server.

`show` prints them, and a follower publishes the difference between the standings of two saves.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import chain
from typing import Any, NamedTuple

from click import ClickException

from leaderboard import Entry, MatchRow, Row, Rules, ScoreTooLargeError, batches, checks, scoring
from leaderboard.scoring import ranked, records_of, scores_of
from ranktop.results import captions
from ranktop.results.combined import Results
from ranktop.results.tables.submissions import as_scores


class Ranked(NamedTuple):
    """One season's entries, best first. Where they are printed, this stands in for a board's snapshot."""

    rules: Rules
    entries: Sequence[Entry]
    rounds: Sequence[str]
    league: None = None

    @property
    def leader(self) -> Entry | None:
        return next(iter(self.entries), None)


class Standings:
    def __init__(self, results: Results) -> None:
        self.results, self.rules, self.rows = results, results.plan.rules, list(results.batch())

    @cached_property
    def _rows_by_player(self) -> Mapping[str, list[Any]]:
        found: defaultdict[str, list[Any]] = defaultdict(list)
        for row in self.rows:
            found[row[0]].append(row)
            if type(row) is MatchRow:
                found[str(row.away)].append(row)
        return dict(found)

    def scores_of(self, player: str) -> list[Row]:
        """The player's rows, with the player's own side of each match."""
        return [row for row in as_scores(self._rows_by_player.get(player, []), self.rules) if row.player == player]

    def players_who_differ(self, other: "Standings") -> set[str]:
        own, others = self._rows_by_player, other._rows_by_player
        return {player for player in own.keys() | others.keys() if own.get(player) != others.get(player)}

    def current(self) -> Ranked:
        """The standings of the current season."""
        rows, names = batches.checked(self._current_rows()), self.results.names
        title = self.rules.title or self.results.title
        rules = replace(self.rules, data="data" in rows.details, headings=self.results.headings, title=title)
        rules = replace(rules, caption=caption_of(self.results))
        try:
            records, arrivals = records_of(rows.players, scores_of(rows, rules), rules)
        except ScoreTooLargeError:
            check_totals(self.results.players, self.results.scores, {})
            raise
        order = list(dict.fromkeys(self.results.round_order or rows.details.get("rounds", [])))
        entries = [
            replace(entry, profile={"username": names[entry.player]}) if entry.player in names else entry
            for entry in ranked(records, rules, arrivals, order)[: rules.cap]
        ]
        played = set().union(*(entry.rounds for entry in entries))
        return Ranked(rules, entries, [name for name in order if name in played])

    def _current_rows(self) -> list[Any]:
        plan = self.results.plan
        if not (plan.season and self.results.are_backdated):
            return self.rows
        start = self.rules.shift(plan.season, 1 - (self.rules.span or 1)).start
        return [row for row in self.rows if row.at >= start]


def caption_of(results: Results, *, is_frozen: bool = False) -> str:
    """Under a freeze the caption does not count the rounds or look for repeats, since some rows are held."""
    rules, rows = results.plan.rules, list(chain.from_iterable(results.submissions))
    origin = captions.Origin(results.score_heading, is_as_listed=not results.timestamps)
    if is_frozen:
        return captions.caption(rules, origin)
    has_repeats = captions.has_repeats(rows) if rows else results.has_repeats
    # Rows of earlier seasons have rounds too.
    played = 0 if results.are_backdated else len({row.round for row in rows} - {None})
    return captions.caption(rules, origin, rounds=played, has_repeats=has_repeats)


def check_totals(players: Sequence[str], scores: Iterable[float], held: Mapping[str, float]) -> None:
    """Raises an error that names a player whose total would grow too large. Totals start from the `held` ones."""
    totals = dict(held)
    for player, score in zip(players, scores, strict=True):
        try:
            totals[player] = scoring.add(totals.get(player, 0), score)
        except ScoreTooLargeError:
            limit = f"the largest exact score, {checks.MAX_SCORE:,}"
            raise ClickException(f"the total of {player!r} would pass {limit}") from None
