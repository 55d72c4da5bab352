"""Further tables from the same results: one for each category, and one of teams."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from leaderboard.model import checks, collector
from leaderboard.model.batches import Row
from leaderboard.model.errors import InvalidInputError
from leaderboard.model.rules import Rules
from leaderboard.model.tables import Table
from leaderboard.scoring.arithmetic import mean, total
from leaderboard.scoring.formats import stages, sums
from leaderboard.scoring.formats.checking import checked
from leaderboard.scoring.formats.parts import Field, Format, Results, Total, is_match, label
from leaderboard.scoring.formats.tiebreaks import COUNTBACK

MAX_CATEGORIES = 1000
MOST_MEMBERS_LISTED = 100


@collector.paused()
def categories(results: Iterable[Any], format: Format | Rules, *names: str) -> dict[str, Table]:
    """A table for each text, or combination of texts, that the results' data have under these names.

    Places are counted within the category, but ratings and contests are scored over the whole field. A result with no
    category counts in its player's category, if the player's other results agree on one.
    """
    format, rows = stages.as_format(format), _scores_only(results, "categories")
    keys = [" ".join(texts) if all(texts := [label(row, name) for name in names]) else "" for row in rows]
    known: dict[str, str] = {}
    for row, key in zip(rows, keys, strict=True) if "" in keys else ():
        if key and known.setdefault(row.player, key) != key:
            known[row.player] = ""  # The player's results disagree.
    groups: defaultdict[str, list[Row]] = defaultdict(list)
    for row, key in zip(rows, keys, strict=True):
        groups[key or known.get(row.player, "")].append(row)
    groups.pop("", None)
    if len(groups) > MAX_CATEGORIES:
        raise InvalidInputError(f"there would be {len(groups):,} categories, and the limit is {MAX_CATEGORIES:,}")
    whole = stages.totalled(rows, format) if format.rules.scoring else None

    def field_of(own: Results) -> Field:
        if not whole:
            return stages.totalled(own, format)
        totals = {row.player: whole.totals[row.player] for row in own if row.player in whole.totals}
        return Field(own, totals, format.rules)

    return {key: stages.ranked(field_of(groups[key]), format) for key in sorted(groups, key=_naturally)}


def _naturally(text: str) -> list[tuple[int, str]]:
    """A sort key under which U9 comes before U11."""
    return [(int(digits[:18] or 0), rest.casefold()) for digits, rest in re.findall(r"([0-9]*)([^0-9]*)", text)]


def _scores_only(results: Iterable[Any], kind: str) -> Results:
    if is_match(rows := checked(results)):
        raise InvalidInputError(f"{kind} need a result for each player, and not matches")
    return rows


class TeamScore(NamedTuple):
    how: str
    size: int | None = None

    @classmethod
    def of(cls, text: str) -> "TeamScore":
        if not (found := re.fullmatch(r"(sum|average)|(best|nth):([1-9][0-9]{0,5})", text)):
            raise InvalidInputError(f"{text!r} is not a team's score; give sum, average, best:N or nth:N")
        return cls(found[1]) if found[1] else cls(found[2], int(found[3]))

    def of_members(self, scores: Sequence[float]) -> float:
        """`scores` are those of the members who count, best first."""
        return mean(scores) if self.how == "average" else scores[-1] if self.how == "nth" else total(scores)


class _TeamRound(NamedTuple):
    score: float
    members: Sequence[str]
    """The members who count."""
    lacking: int
    """How many members the team is short of."""


@collector.paused()
def teams(results: Iterable[Any], format: Format | Rules, name: str, score: str = "sum") -> Table:
    """The table of the teams that the results' data have under that name. With rounds, each round is scored apart.

    `score` is "sum", "average", "best:N" or "nth:N". Each entry's `notes["members"]` lists its members, best first.
    """
    format, team_score = stages.as_format(format), TeamScore.of(score)
    if format.rules.scoring:
        raise InvalidInputError(f"{format.rules.scoring} gives no table of teams")
    rules = replace(format.rules, tiebreak=(), show=(), ties="dense" if format.rules.ties == "dense" else "shared")
    rules = replace(rules, cap=None, attempts=None)  # These two are about players.
    rows: defaultdict[str, list[Row]] = defaultdict(list)
    for row in (scored := stages.scored(_scores_only(results, "teams"), format)):
        if (team := label(row, name)) and (row.round or not rules.rounds):
            rows[team].append(row)
    members = {checks.new_id(team): _members(own, format, rules) for team, own in rows.items()}
    rounds = _team_rounds(members, team_score, rules)
    counted = [Row(team, each.score, None, at) for team in rounds for at, each in rounds[team].items()]
    totals = dict((format.total or sums.by_rules)(counted, rules))
    for team, own in totals.items():
        lacking = min(each.lacking for each in rounds[team].values())
        counting = {p for at, each in rounds[team].items() if at not in own.dropped for p in each.members}
        notes = _listed(members[team], counting, format, rules)
        totals[team] = own._replace(tier=-lacking or own.tier, notes=notes)
    rules = replace(rules, tiebreak=(COUNTBACK,) * (COUNTBACK in format.rules.tiebreak), headings=(name,))
    rules = replace(rules, round_names=(*rules.round_names, *dict.fromkeys(row.round for row in scored)), caption=None)
    # Without rounds, a team counts back through its members' results.
    results = counted if rules.rounds else [row._replace(player=team) for team in rows for row in rows[team]]
    own_format = Format(rules, adjust=format.adjust, precision=format.precision, unranked=format.unranked)
    return stages.ranked(Field(results, totals, rules), own_format)


def _members(rows: Results, format: Format, rules: Rules) -> Mapping[str, Total]:
    """Each member's total for this team. The team can use every round, even one that the member's own total drops."""
    if rules.rounds:
        return sums.by_rules(rows, replace(rules, rounds="all"))
    return (format.total or sums.by_rules)(rows, rules)


def _team_rounds(
    members: Mapping[str, Mapping[str, Total]], score: TeamScore, rules: Rules
) -> dict[str, dict[str | None, _TeamRound]]:
    """A team's complete rounds or, if it has none, its incomplete ones."""
    scores: defaultdict[str | None, defaultdict[str, dict[str, float]]] = defaultdict(lambda: defaultdict(dict))
    for team, totals in members.items():
        for player, own in totals.items():
            for name, amount in own.rounds.items() if rules.rounds else [(None, own.score)]:
                scores[name][team][player] = amount
    found: dict[str, dict[str | None, _TeamRound]] = {team: {} for team in members}
    # Only in these cases could a team gain by having fewer members.
    must_be_complete = score.how == "nth" or (rules.order == "asc" and score.how != "average")
    for name, by_team in scores.items():
        needed = (score.size or max(map(len, by_team.values()))) * must_be_complete
        for team, amounts in by_team.items():
            best = sorted(amounts, key=amounts.__getitem__, reverse=rules.order == "desc")[: score.size]
            amount = score.of_members([amounts[player] for player in best])
            found[team][name] = _TeamRound(amount, best, max(0, needed - len(best)))
    return {
        team: {name: each for name, each in own.items() if not each.lacking} or own
        for team, own in found.items()
        if own
    }


def _listed(members: Mapping[str, Total], counting: set[str], format: Format, rules: Rules) -> dict[str, Any]:
    sign = -1 if rules.order == "desc" else 1
    players = sorted(members, key=lambda each: (each not in counting, -members[each].tier, sign * members[each].score))
    listed = [
        {"name": format.names.get(player, player), "score": members[player].score, "counts": player in counting}
        for player in players[:MOST_MEMBERS_LISTED]
    ]
    return {"members": listed} | ({"more": len(players) - len(listed)} if len(players) > len(listed) else {})
