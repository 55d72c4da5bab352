"""Takes results through the stages of a format, to a finished table."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from decimal import ROUND_HALF_UP, Decimal
from itertools import chain
from operator import attrgetter
from typing import Any

from leaderboard.model import checks, collector, ranking, records, scoring_rule
from leaderboard.model.errors import InvalidInputError
from leaderboard.model.needs import Needs, check_range
from leaderboard.model.records import Record
from leaderboard.model.results import NOTHING, Entry, unfrozen
from leaderboard.model.rules import DEFAULTS, MAX_ROUNDS, Rules
from leaderboard.model.tables import Table
from leaderboard.model.values import HEAD_TO_HEAD, MATCH_VALUES
from leaderboard.scoring import attempts, boards
from leaderboard.scoring.arithmetic import add
from leaderboard.scoring.formats import contests, leagues, ratings, sums, swiss, tiebreaks
from leaderboard.scoring.formats.checking import checked
from leaderboard.scoring.formats.parts import Field, Format, Results, Total, is_match
from leaderboard.scoring.formats.tiebreaks import Criterion

ADJUSTMENT = "adjustment"
MAX_PRECISION = 12
BUILT_IN_TIEBREAKS = frozenset((HEAD_TO_HEAD, tiebreaks.COUNTBACK, *swiss.SWISS_VALUES))
SCORINGS: dict[str, Callable[..., Format]] = {
    "elo": ratings.elo,
    "openskill": ratings.openskill,
    "icpc": contests.icpc,
    "dynamic": contests.dynamic,
}
_UnfrozenEntry = unfrozen(Entry)

Level = tuple[list[str], str | None]
"""Players who share a place, and the tie-break that put them below the level above, or None if the score did."""


def standings(results: Iterable[Any], format: Format | Rules = DEFAULTS) -> list[Entry]:
    """The entries of `table`. Given `Rules`, they are what an empty board with those rules would show."""
    if isinstance(format, Rules) and not (
        format.scoring or BUILT_IN_TIEBREAKS.intersection(format.values) or format.head_to_head
    ):
        return boards.standings(results, format)
    return list(table(results, format).entries)


def table(results: Iterable[Any], format: Format | Rules = DEFAULTS) -> Table:
    """The standings that the results give. They are Rows, (player, score) pairs or MatchRows, in the order played.

    Raises:
        InvalidInputError: A result is unusable, or the format does not fit the results.
    """
    format = as_format(format)
    with collector.paused():
        return ranked(totalled(checked(results), format), format)


def as_format(format: Format | Rules) -> Format:
    if isinstance(format, Rules):
        if format.scoring:
            name, settings = scoring_rule.parse(format.scoring)
            return SCORINGS[name](**settings)
        format = Format(format)
    return leagues.league(format) if format.rules.matches and not format.total else format


def scored(results: Results, format: Format, *, with_guests: bool = False) -> Results:
    """The results after the stages select and score."""
    if format.select:
        results = list(filter(format.select, results))
    if not is_match(results):
        _check_limits(results, format.rules)
    if format.unranked and not (with_guests or is_match(results)):
        guests = set(format.unranked)
        results = [result for result in results if result.player not in guests]
    for stage in format.score:
        results = stage(results)
    return results


def _check_limits(rows: Results, rules: Rules) -> None:
    """Refuses the scores that a board with these rules would refuse."""
    if rules.has_limits:
        sent = [row for row in rows if row.round or not rules.rounds]
        check_range("the table", rules, Needs(players=[row.player for row in sent], scores=[row.score for row in sent]))
    if rules.attempts:
        for player, count in Counter(row.player for row in rows).items():
            attempts.check(player, attempts.with_used(Record(0), count), rules.attempts)


def totalled(results: Results, format: Format) -> Field:
    counted = scored(results, format, with_guests=True)
    if format.unranked and format.score:
        counted = [*scored(results, format), *(each for each in counted if each.player in format.unranked)]
    return Field(counted, (format.total or sums.by_rules)(counted, format.rules), format.rules)


def ranked(field: Field, format: Format) -> Table:
    """The last two stages: break ties, and rank."""
    field = replace(field, totals=_adjusted(field.totals, format))
    criteria = tiebreaks.criteria(field, format)
    levels = _levels([player for player in field.totals if player not in format.unranked], field, criteria)
    if guests := [player for player in field.totals if player in format.unranked]:
        levels += [(players, None) for players, _ in _levels(guests, field, criteria)]
    rules = _finished_rules(field, format, criteria)
    return Table(rules, _entries(levels, field, format, rules)[: format.rules.cap])


def _adjusted(totals: Mapping[str, Total], format: Format) -> Mapping[str, Total]:
    totals = dict(totals)
    for player in format.adjust.keys() & totals.keys():
        own, points = totals[player], checks.score(format.adjust[player], "an adjustment")
        totals[player] = own._replace(score=add(own.score, points), values={**own.values, ADJUSTMENT: points})
    if format.precision is not None:
        step = Decimal(1).scaleb(-checks.integer(format.precision, "precision", 0, MAX_PRECISION))
        for player, own in totals.items():
            if own.score % 1:
                rounded = float(Decimal(repr(own.score)).quantize(step, ROUND_HALF_UP)) + 0
                totals[player] = Total(rounded, *own[1:])
    return totals


def _levels(players: Iterable[str], field: Field, criteria: Sequence[Criterion]) -> list[Level]:
    sign, totals = 1 if field.rules.order == "desc" else -1, field.totals
    merits: dict[str, Any] = {player: sign * totals[player].score for player in players}
    if len({own.tier for own in totals.values()}) > 1:
        merits = {player: (totals[player].tier, merit) for player, merit in merits.items()}
    found: list[Level] = []
    for level in tiebreaks.by_key(ranking.in_id_order(merits, field.rules.order), merits):
        found += _parted(level, None, field, criteria) if len(level) > 1 else [(level, None)]
    return found


def _parted(level: list[str], reason: str | None, field: Field, criteria: Sequence[Criterion]) -> Iterator[Level]:
    if len(level) == 1 or not criteria:
        yield level, reason
        return
    for players in tiebreaks.by_key(level, criteria[0].keys(level, field)):
        yield from _parted(players, reason, field, criteria[1:])
        reason = criteria[0].name


def _finished_rules(field: Field, format: Format, criteria: Sequence[Criterion]) -> Rules:
    rules, totals = format.rules, field.totals.values()
    played = set(chain.from_iterable(each.rounds for each in totals))
    if len(played) > MAX_ROUNDS:
        raise InvalidInputError(f"the results have {len(played):,} rounds, and a table may have {MAX_ROUNDS:,}")
    # A contest's problems are listed by name, and any other rounds as they came.
    as_played = map(attrgetter("round"), field.results if played and rules.finished != "contest" else ())
    in_order = chain(rules.round_names, as_played, sorted(played))
    hidden = {each.name for each in criteria if not each.is_value} | set(MATCH_VALUES if rules.matches else ())
    # The counts of games come first, as they do in a league table.
    shown = [*(name for name in MATCH_VALUES if name in rules.show), *rules.values]
    if format.adjust.keys() & field.totals.keys():
        shown.append(ADJUSTMENT)
    return Rules(
        order=rules.order,
        # Under `add`, a value that is left out stands for 0.
        mode="add" if rules.matches or rules.mode == "add" else "set",
        ties="dense" if rules.ties == "dense" else "shared",
        display=rules.display,
        profiles=rules.profiles,
        title=rules.title,
        headings=rules.headings,
        caption=rules.caption,
        matches=rules.matches,
        show=tuple(name for name in dict.fromkeys(shown) if name not in hidden),
        finished=rules.finished or "table",
        notes=tuple(format.notes),
        round_names=tuple(name for name in dict.fromkeys(in_order) if name in played),
    )


def _entries(levels: Sequence[Level], field: Field, format: Format, rules: Rules) -> list[Entry]:
    texts, entries, size = _texts(field.results, format), list[Entry](), len(field.totals)
    has_values, place_of = bool(rules.values), {name: at for at, name in enumerate(rules.round_names)}.__getitem__
    for number, ((players, _), reason) in enumerate(zip(levels, _reasons(levels, format.names), strict=True), 1):
        rank, percentile = number if rules.ties == "dense" else len(entries) + 1, 100.0 * (size - len(entries)) / size
        for player in players:
            score, values, rounds, dropped, _, _, notes = field.totals[player]
            notes = {**texts[player], **notes} if player in texts else notes
            notes = {**notes, "why": reason} if reason else notes
            entry = _UnfrozenEntry()
            entry.rank, entry.player, entry.score, entry.percentile = rank, player, float(score), percentile
            entry.profile = {"username": format.names[player]} if player in format.names else None
            entry.values = records.values_in_order(values, rules) if has_values else NOTHING
            entry.rounds = rounds and {name: rounds[name] for name in sorted(rounds, key=place_of)}
            entry.dropped, entry.data = tuple(sorted(dropped, key=place_of)) if dropped else (), NOTHING
            entry.notes = {**notes, "unranked": True} if player in format.unranked else notes
            entry.__class__ = Entry
            entries.append(entry)
    return entries


def _texts(results: Results, format: Format) -> Mapping[str, Mapping[str, str]]:
    """Each player's latest text under each of the format's `notes`."""
    found: dict[str, dict[str, str]] = {}
    for name in () if is_match(results) else format.notes:
        latest = {each[0]: text for each in results if each.data and (text := each.data.get(name)) not in (None, "")}
        for player, text in latest.items():
            found.setdefault(player, {})[name] = str(text)
    return found


def _reasons(levels: Sequence[Level], names: Mapping[str, str]) -> list[str | None]:
    """For each level, what puts it ahead of the next one or, failing that, behind the one before."""
    found: list[str | None] = [None] * len(levels)
    for at, (players, reason) in enumerate(levels):
        if reason:
            above = levels[at - 1][0][-1]
            found[at - 1] = f"ahead of {names.get(players[0], players[0])} on {reason}"
            found[at] = f"behind {names.get(above, above)} on {reason}"
    return found
