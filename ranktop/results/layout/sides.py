"""Finds the columns of matches: two sides, and a result, a winner or each side's goals."""

import re
from collections.abc import Sequence
from contextlib import suppress
from itertools import combinations, pairwise, zip_longest

from ranktop.results import DoubtError, headings
from ranktop.results.layout.columns import Column
from ranktop.results.layout.header import Header
from ranktop.results.match_results import read_outcome
from ranktop.results.scores import has_no_result

_SIDE = r"(?:{0})(?: ?(?:team|side|player))?(?: name)?|(?:team|player) ?(?:{1})"
_HOME = re.compile(_SIDE.format("home|white|heim|domicile|local|casa|thuis|hemma", "1|a"))
_AWAY = re.compile(_SIDE.format("away|black|gast|auswärts|extérieur|visitante|ospiti|uit|borta", "2|b"))
_GOALS = r"(?:{0})(?: team)? ?(?:goals|score|points)|(?:goals|score) ?(?:{0}|{1})|ft{2}g"
_FOR, _AGAINST = re.compile(_GOALS.format("home", "1|a", "h")), re.compile(_GOALS.format("away", "2|b", "a"))
_RESULT = re.compile(r"result|score|sets|final score|ft|score\.ft")
_THINGS_WON = re.compile(r".*\b(?:games|sets|frames|legs|racks|maps|goals|runs|wins|tore|sätze)\b.*")
_POINTS_WON = re.compile(r"(?:points|pts|punkte|ends|shots|touches|boards) \w+")
"""With a further word, as in Ranking points, they may come from before the match."""
_OPPONENT = re.compile(r"opponent|gegner|adversaire|rival")
_KICK_OFF = re.compile(r"\d\d?:(?:00|15|30|45)(?::00)?")
_MOST_TEXTS = 20


def by_headings(header: Header, columns: Sequence[Column]) -> list[Column]:
    """The headings come first here, since the cells of a list of fixtures may have no results and no name twice."""

    def only(kind: headings.Kind) -> list[Column]:
        found = [each for each in columns if kind.fullmatch(each.key)]
        return found[-1:] if len(found) == 1 or (found and found[-1].key == "score.ft") else []

    home, away, goals = only(_HOME), only(_AWAY), only(_FOR) + only(_AGAINST)
    if not home and (winner := only(headings.WINNER)) and (loser := only(headings.LOSER)):
        return winner + only(_RESULT) + loser
    if not (home and away) or header.obvious("player"):
        return []
    result = goals if len(goals) == 2 else only(_RESULT) or _between(home[0], away[0], columns)
    return home + result + away if result else []


def by_cells(header: Header, free: Sequence[Column]) -> list[Column]:
    """The sides are two columns that draw on the same names, or that have results such as 2-1 between them."""
    results = [each for each in free if _has_results(each)]
    texts = [each for each in free if each.kind == "text" and each not in results][:_MOST_TEXTS]
    has_scores = any(each.kind == "number" and each.index in header.obvious("score") for each in free)
    pairs = [pair for pair in combinations(texts, 2) if _share_names(*pair)]
    pairs += [(a, b) for a, b in pairwise(texts) for each in results if a.index + 1 == each.index == b.index - 1]
    pairs += [(a, b) for a, b in pairwise(texts) if b.is_headed(_OPPONENT, _AWAY)]
    if not pairs:
        return []
    home, away = pairs[0]
    between = [each for each in free if home.index < each.index < away.index]
    found = [] if has_scores else [each for each in results if each in between] or results[:1]
    if len(found) != 1:
        numbers = [each for each in free if each.kind == "number" and each.index > home.index and not each.has_times]
        inside = [each for each in numbers if each in between]
        goals = [[a, b] for a, b in pairwise(numbers) if _are_goals(a, b, away)]
        winner = [each for each in texts if each.is_headed(headings.WINNER, _RESULT)][:1]
        winner = [each for each in winner if names_winners(home.cells, each.cells, away.cells)]
        if not (goals or has_scores):
            goals = [pair for pair in _one_for_each_side(home, away, numbers) if _agree(pair, home, winner)]
        found = inside if len(inside) == 2 else goals[0] if len(goals) == 1 else winner
        if not found:
            return []
    if _lists_both_sides(home, away, found):
        if has_scores:
            return []
        raise DoubtError("each match seems to be there twice, once for each side; keep one row, or pass --match")
    return [home, *found, away]


def _are_goals(own: Column, other: Column, away: Column) -> bool:
    """Whether the second heading is empty, repeats the first, or names the other side. Goals and Assists do not."""
    return other.key in ("", own.key) or "against" in other.key or (len(away.key) > 2 and away.key[:4] in other.key)


def _one_for_each_side(home: Column, away: Column, numbers: Sequence[Column]) -> list[list[Column]]:
    """Pairs whose headings differ as those of the sides do, such as Games 1 and Games 2. Seed 1 and Seed 2 are none."""

    def difference(one: Column, other: Column) -> list[tuple[str, str]]:
        return [(a, b) for a, b in zip_longest(one.key.split(), other.key.split(), fillvalue="") if a != b]

    pairs = [[one, other] for one, other in pairwise(numbers) if difference(one, other) == difference(home, away)]
    things, points = ([pair for pair in pairs if pair[0].is_headed(kind)] for kind in (_THINGS_WON, _POINTS_WON))
    return things or points


def names_winners(homes: Sequence[str], cells: Sequence[str], aways: Sequence[str]) -> bool:
    """Whether any of the cells repeats one side of its row."""
    rows = ([text.strip().casefold() for text in row] for row in zip(cells, homes, aways, strict=True))
    return any(cell in sides and not has_no_result(cell) and cell != "bye" for cell, *sides in rows)


def _agree(goals: Sequence[Column], home: Column, winner: Sequence[Column]) -> bool:
    """Whether the side with more goals is always the one that any column of winners names."""
    rows = zip(goals[0].numbers, goals[1].numbers, home.cells, winner[0].cells if winner else (), strict=False)
    return all((a > b) == (side == named) for a, b, side, named in rows if named and a is not None and b is not None)


def _between(home: Column, away: Column, columns: Sequence[Column]) -> list[Column]:
    """Two columns between the sides are their goals, also with a third for a "v" or a dash."""
    return [columns[home.index + 1], columns[away.index - 1]] if away.index - home.index in (3, 4) else []


def _share_names(one: Column, other: Column) -> bool:
    names, others = set(one.filled), set(other.filled)
    is_shared = 3 * len(names & others) >= min(len(names), len(others))
    return is_shared and not any(a and a == b for a, b in zip(one.cells, other.cells, strict=True) if a in names)


def _has_results(column: Column) -> bool:
    if column.is_headed(headings.DURATION, headings.WHEN) or all(map(_KICK_OFF.fullmatch, column.filled)):
        return False
    count = 0
    for cell in column.filled[:20]:
        with suppress(ValueError):
            count += bool(read_outcome(cell))
    return 2 * count > len(column.filled[:20])


def _lists_both_sides(home: Column, away: Column, result: Sequence[Column]) -> bool:
    """Whether the rows come in pairs that mirror each other."""
    goals = zip(*(each.cells for each in result), strict=True)
    numbers = (tuple(re.findall(r"\d+", " ".join(each))) for each in goals)
    rows = {row for row in zip(home.cells, away.cells, numbers, strict=True) if row[2]}
    return 10 * sum((b, a, score[::-1]) in rows for a, b, score in rows) > 9 * len(rows)
