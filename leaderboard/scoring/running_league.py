"""A league table with head-to-head, which follows a board's history and ranks only the teams that a change concerns."""

from collections import defaultdict
from collections.abc import Collection, Container, Iterable, Mapping, Sequence

from leaderboard.model.batches import MatchRow
from leaderboard.model.log import BASE, REMOVE, Logged
from leaderboard.model.records import Record, Scored
from leaderboard.model.rules import Rules
from leaderboard.model.values import MATCH_VALUES, ORDER
from leaderboard.scoring import finished
from leaderboard.scoring.formats import stages
from leaderboard.scoring.formats.parts import Field, Total
from leaderboard.scoring.replay import NO_SCORE, replay

Totals = Mapping[str, Record | None]
"""Records that have no order or notes yet. None is no record."""


def match_of(team: str, side: Scored) -> MatchRow | None:
    """The match, if this is the score of its home side."""
    details = side.details
    if not details or "opponent" not in details or "away" in details:
        return None
    return MatchRow(
        team, details["values"]["for"], details["opponent"], details["values"]["against"], details.get("round")
    )


class RunningLeague:
    def __init__(self, rules: Rules) -> None:
        self.rules, self._format = rules, stages.as_format(rules)
        self.totals: dict[str, Record | None] = {}
        self._met: defaultdict[str, dict[str, dict[int, MatchRow]]] = defaultdict(dict)
        """For a team and an opponent, their matches by the moment of the home side's entry. The two share one dict."""

    def add(self, entries: Iterable[Logged]) -> None:
        """Takes the next entries of the log."""
        steps: defaultdict[str, list[Logged]] = defaultdict(list)
        for entry in entries:
            team = entry.player
            if entry.void:
                continue
            steps[team].append(entry)
            if entry.mode == REMOVE:
                for opponent in self._met.pop(team, ()):
                    del self._met[opponent][team]
            elif match := match_of(team, entry):
                away = entry.details["opponent"]
                self._met[away][team] = between = self._met[team].setdefault(away, {})
                between[entry.moment] = match
        for team, own in steps.items():
            base = Logged(0, 0, 1, team, 0, BASE, self.totals.get(team))
            self.totals[team] = replay([base, *own], self.rules).get(1, NO_SCORE).record

    def undo(self, entries: Iterable[Logged], totals: Totals) -> None:
        """Takes the entries back. `totals` has their teams' records without those entries."""
        for entry in entries:
            self._met[entry.player].get(entry.detail("opponent"), {}).pop(entry.moment, None)
        self.totals.update(totals)

    def ranked_after(
        self, changed: Totals, absent: Container[str], added: Sequence[MatchRow] = (), undone: Container[int] = ()
    ) -> dict[str, Record | None]:
        """The records of the changed teams, and of all who are or were level with one. The league stays as it is.

        `absent` teams have no place, as under a ban. `undone` has the moments of the matches that no longer count.
        """
        scores = {record.score for team in changed for record in (changed[team], self.totals.get(team)) if record}
        level = {
            team: record
            for team, record in {**self.totals, **changed}.items()
            if record and record.score in scores and team not in absent
        }
        omitted = dict.fromkeys(self.rules.values if self.rules.mode == "add" else MATCH_VALUES, 0)
        totals = {team: Total(own.score, {**omitted, **own.values}) for team, own in level.items()}
        table = stages.ranked(Field(self._among(level, added, undone), totals, self._format.rules), self._format)
        found = dict(changed)
        for team, row in finished.records_of(table.entries, table.rules).items():
            own = level[team]
            found[team] = own._replace(values={**own.values, ORDER.name: row.values[ORDER.name]}, data=row.data)
        return found

    def _among(
        self, teams: Mapping[str, Record], added: Sequence[MatchRow], undone: Container[int]
    ) -> Sequence[MatchRow]:
        """The matches between any two of the teams that have the same points."""
        by_score: defaultdict[float, set[str]] = defaultdict(set)
        for team, record in teams.items():
            by_score[record.score].add(team)
        found = [
            match
            for team, record in teams.items()
            for opponent in by_score[record.score] & self._met[team].keys()
            if team < opponent
            for moment, match in self._met[team][opponent].items()
            if moment not in undone
        ]
        found += (match for match in added if match.home in teams and match.away in teams)
        return list(_latest_of_each_round(found)) if self.rules.mode == "set" else found


def _latest_of_each_round(matches: Iterable[MatchRow]) -> Collection[MatchRow]:
    """Under `set`, a match corrects the one that the same teams played in that round."""
    return {(frozenset((match.home, match.away)), match.round): match for match in matches}.values()
