"""Checks the results that a caller passes, and gives each the one form that the stages expect."""

from collections.abc import Iterable, Mapping
from itertools import chain
from operator import eq
from typing import Any, get_args

from leaderboard.model import batches, checks
from leaderboard.model.batches import MatchKind, MatchRow, Row
from leaderboard.model.errors import InvalidInputError
from leaderboard.scoring.formats.parts import Results

_KINDS = {None, *get_args(MatchKind)}


def checked(results: Iterable[Any]) -> Results:
    """Rows or MatchRows, whose players and rounds are text, and whose numbers are ints or floats."""
    found = list(results.items() if isinstance(results, Mapping) else results)
    kinds = set(map(type, found))
    if not found or (kinds == {Row} and _are_plain_rows(found)) or (kinds == {MatchRow} and _are_plain_matches(found)):
        return found
    if MatchRow in kinds and len(kinds) > 1:
        raise InvalidInputError("the results must be either matches or scores, and not both")
    for at, result in enumerate(found):
        try:
            found[at] = _match(result) if type(result) is MatchRow else _row(Row(*result))
        except InvalidInputError as error:
            raise type(error)(f"row {at + 1}: {error}") from None
        except TypeError:
            raise InvalidInputError(f"row {at + 1} is not a (player, score) pair, a Row or a MatchRow") from None
    return found


def _are_plain_rows(rows: list[Any]) -> bool:
    players, scores, values, rounds, data, _, members = zip(*rows, strict=True)
    if not {*map(type, values), *map(type, data)} <= {dict, type(None)}:
        return False
    numbers = [*scores, *chain.from_iterable(map(dict.values, filter(None, values)))]
    return batches.are_ids(players) and batches.are_scores(numbers) and _are_optional_ids(rounds + members)


def _are_plain_matches(matches: list[Any]) -> bool:
    homes, scored, aways, conceded, rounds, _, kinds = zip(*matches, strict=True)
    if not (batches.are_ids(homes + aways) and batches.are_scores(scored + conceded) and _are_optional_ids(rounds)):
        return False
    return min(scored + conceded) >= 0 and set(kinds) <= _KINDS and not any(map(eq, homes, aways))


def _are_optional_ids(names: tuple[Any, ...]) -> bool:
    named = [name for name in names if name is not None]
    return not named or batches.are_ids(named)


def _row(row: Row) -> Row:
    if not isinstance(row.data, Mapping | None):
        raise InvalidInputError("data must be a mapping, such as {'Club': 'Ash'}")
    values = None if row.values is None else checks.values(row.values)
    name = checks.optional_id(row.round, "a round's name")
    member = checks.optional_id(row.member, "a member's id")
    return Row(checks.new_id(row.player), checks.score(row.score), values, name, row.data, row.at, member)


def _match(match: MatchRow) -> MatchRow:
    checks.choice(match.kind or "fixture", "kind", get_args(MatchKind))
    # A bye has no away side to check.
    away = match.away if match.kind != "bye" else "-" if match.home != "-" else "+"
    sides = batches.checked_match(match._replace(away=away, at=None, kind=None))
    (home, away), (scored, conceded), (name, _) = sides.players, sides.scores, sides.details.get("rounds", [None] * 2)
    return MatchRow(home, scored, "" if match.kind == "bye" else away, conceded, name, match.at, match.kind)
