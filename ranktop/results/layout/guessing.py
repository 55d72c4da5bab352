"""Finds the columns that no option names and no heading gives away, where the cells leave no doubt."""

import re
import shlex
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

from leaderboard import SWISS_VALUES
from ranktop.results import DoubtError, first_few, headings
from ranktop.results.choices import AS_LISTED, Choices
from ranktop.results.dates import timestamps
from ranktop.results.formats.json_rows import KEY
from ranktop.results.formats.source import SAMPLE, Nested, Row, Unit
from ranktop.results.layout.header import Header
from ranktop.results.layout.round_finder import RoundFinder
from ranktop.results.scores import has_no_result, number_in

_FIRST_NAME, _SURNAME = (
    re.compile(r"(?:first|given) ?name|first|forename"),
    re.compile(r"(?:last|family) ?name|last|surname"),
)
_NEVER_SCORES = headings.PLACE, headings.STATUS, headings.DATE, headings.ROUND, headings.TIEBREAK
_VERDICT = re.compile(r"(?:is )?(?:correct|solved|accepted|valid)")
_SIDE = r"(?:{0})(?: ?(?:team|side|player))?(?: name)?|(?:team|player) ?(?:{1})"
_HOME, _AWAY = re.compile(_SIDE.format("home|white", "1|a")), re.compile(_SIDE.format("away|black", "2|b"))
_GOALS = r"(?:{0})(?: team)? ?(?:goals|score|points)|(?:goals|score) ?(?:{0}|{1})|ft{2}g"
_FOR, _AGAINST = re.compile(_GOALS.format("home", "1|a", "h")), re.compile(_GOALS.format("away", "2|b", "a"))
_RESULT = re.compile(r"result|score|sets|final score|ft|score\.ft")


class Guess(NamedTuple):
    header: Header
    """With the player's and the score's columns, where their cells gave them away."""
    choices: Choices
    """With the columns of any rounds or matches."""
    notes: Sequence[str] = ()


def guess(header: Header, unit: Unit, rows: Sequence[Row], choices: Choices, conditions: Iterable[int]) -> Guess:
    """`rows` are those below the header, or the first of them. `conditions` are the columns of --where."""
    choices = _with_contest_columns(header, choices) if choices.is_contest else _with_obvious_round(header, choices)
    header = replace(header, labels=frozenset(n for name in choices.labels for n in header.candidates("", name)))
    if choices.match or header.is_export:
        return Guess(header, choices)
    if not (any(choices.main_columns) or choices.name) and (match := _match_columns(header)):
        return Guess(header, replace(choices, match=match))
    choices = _with_earlier_player(header, choices)
    time = None if choices.time == AS_LISTED else choices.time
    named = [choices.player, choices.round, choices.split, time, *choices.score, *choices.name, *choices.values]
    named += choices.labels
    taken = {column for name in named if name for column in header.candidates("", name)}
    players, scores = (header.candidates(*each) for each in zip(("player", "score"), choices.main_columns, strict=True))
    needs_player = not (players or choices.player or choices.name)
    needs_score = not (scores or choices.main_columns[1])
    needs_rounds = not (choices.main_columns[1] or choices.round) and (not scores or choices.prefers_rounds)
    if not (needs_player or needs_rounds or needs_score):
        return Guess(header, choices)

    kinds = {n: _kind(header, rows, n) for n in range(header.width) if n not in {*taken, *players, *scores}}
    earlier = {
        column: "text" if name in choices.earlier.players else "number"
        for column, name in enumerate(header.names)
        if column in kinds and name in choices.earlier.players | choices.earlier.scores
    }
    kinds |= earlier
    guessed: dict[str, int] = {}
    names = header.all_of(_FIRST_NAME) + header.all_of(_SURNAME)
    if needs_player and len(names) != 2 and (texts := _only(earlier, "text", ()) or _only(kinds, "text", conditions)):
        guessed["player"], players = texts[0], texts
    elif needs_player and len(names) == 2:
        guessed["player"], guessed["surname"], players = *names, names[:1]
    who = [*players, *guessed.values()] if len(players) == 1 else []
    finder = RoundFinder(header, unit, rows, who) if needs_rounds and who else None
    notes = finder.notes if finder else []
    if finder and (rounds := (finder.beside_a_joker if choices.joker else finder.find)(kinds, scores)):
        choices = replace(choices, score=[header.names[column] for column in rounds])
    elif needs_score and (choices.points or choices.scoring) and len(places := header.all_of(headings.PLACE)) == 1:
        guessed["score"] = places[0]
    elif needs_score and (numbers := _only(earlier, "number", ()) or _only(kinds, "number", conditions)):
        guessed["score"] = numbers[0]
        if numbers != _only(kinds, "number", conditions):
            notes.append(f"only {header.title(numbers[0])} counts, as before; to count other columns, use --score")
    elif needs_score and not rows and (blanks := _only(kinds, "empty", conditions)):
        guessed["score"] = blanks[0]
    return Guess(replace(header, guessed=guessed), choices, notes)


def _with_contest_columns(header: Header, choices: Choices) -> Choices:
    """Under `icpc` the elapsed time is read as each row's score."""

    def column(option: str, wanted: str | None, kind: headings.Kind, *, is_needed: bool = True) -> str | None:
        found = header.all_of(kind)
        if not wanted and (len(found) > 1 or (is_needed and not found)):
            raise DoubtError(f"--scoring {choices.kind} needs --{option}, with one of {first_few(header.names)}")
        return wanted or (header.names[found[0]] if found else None)

    is_icpc, time = choices.kind == "icpc", None if choices.time == AS_LISTED else choices.time
    problem = column("round", choices.round, headings.PROBLEM)
    choices = replace(
        choices, round=problem, verdict=column("verdict", choices.verdict, headings.VERDICT, is_needed=is_icpc)
    )
    return replace(choices, score=[str(column("time", time, headings.ELAPSED))], time=AS_LISTED) if is_icpc else choices


def _with_obvious_round(header: Header, choices: Choices) -> Choices:
    """A Swiss needs the rounds to tell who was absent, and so do points by place where one file has every race."""
    is_series = choices.points and choices.prefers_rounds and len(choices.score) < 2
    is_needed = is_series or any(name in SWISS_VALUES and not header.has(name) for name in choices.values)
    found = header.all_of(headings.ROUND) if is_needed and not choices.round else []
    return replace(choices, round=header.names[found[0]]) if len(found) == 1 else choices


def _with_earlier_player(header: Header, choices: Choices) -> Choices:
    """A followed file's players stay in their column when one with a likelier heading is added."""
    earlier = [column for column, name in enumerate(header.names) if name in choices.earlier.players]
    likeliest = header.candidates("player", None) or header.all_of(_FIRST_NAME) or earlier
    if choices.player or choices.name or len(earlier) != 1 or likeliest == earlier:
        return choices
    return replace(choices, player=header.names[earlier[0]])


def _only(kinds: dict[int, str], kind: str, conditions: Iterable[int]) -> list[int]:
    """The one column of a kind, or none. One that --where tests counts only if there is no other."""
    found = [column for column, each in kinds.items() if each == kind]
    found = [column for column in found if column not in conditions] or found
    return found if len(found) == 1 else []


def _kind(header: Header, rows: Sequence[Row], column: int) -> str:
    """By most of its cells "number", "text" or "empty"; or "other" for a column such as places, ids or dates."""
    heading = headings.key(header.names[column]) if header.names else ""
    cells = [cells[column] for _, cells in rows[:SAMPLE] if column < len(cells)]
    filled = [cell for cell in cells if not has_no_result(cell)]
    if any(kind.fullmatch(heading) for kind in _NEVER_SCORES):
        return "other"
    if not filled:
        return "empty" if heading else "other"
    if 2 * sum(number_in(cell) is not None for cell in filled) >= len(filled):
        is_id = heading == KEY or headings.START_NUMBER.fullmatch(heading) or headings.ANY_NUMBER.fullmatch(heading)
        is_time = headings.WHEN.fullmatch(heading) and timestamps.is_date(filled[0])
        return "other" if is_id or is_time else "number"
    is_dated = any(map(str.isdigit, filled[0])) and all(map(timestamps.is_date, filled[:3]))
    return "other" if is_dated or type(filled[0]) is Nested else "text"


def _match_columns(header: Header) -> list[str]:
    def only(kind: headings.Kind) -> list[str]:
        found = [name for name in header.names if kind.fullmatch(headings.key(name))]
        return found[-1:] if len(found) == 1 or found[-1:] == ["score.ft"] else []

    home, away, goals = only(_HOME), only(_AWAY), only(_FOR) + only(_AGAINST)
    result = goals if len(goals) == 2 else only(_RESULT)
    if not home and (winner := only(headings.WINNER)) and (loser := only(headings.LOSER)):
        return winner + only(_RESULT) + loser
    if home and away and not result:
        # Two columns between the sides are their goals, also with a third for a "v" or a dash.
        first, last = header.names.index(home[0]) + 1, header.names.index(away[0]) + 1
        result = [str(first + 1), str(last - 1)] if last - first in (3, 4) else []
    return home + result + away if home and result and away and not header.candidates("player", None) else []


def about_failed_attempts(header: Header, rows: Sequence[Row], conditions: Iterable[int]) -> list[str]:
    """A contest's log may list wrong answers with their task's points. Returns a note if no --where leaves them out."""
    verdicts = header.all_of(_VERDICT)
    for column in sorted(set(range(len(header.names))).difference(conditions)):
        marks = ("incorrect", "wrong", "rejected", *("false", "no", "0") * (column in verdicts))
        for mark in (cells[column].strip() for _, cells in rows if column < len(cells)):
            if mark.casefold() in marks:
                condition = shlex.quote(f"{header.names[column]}!={mark}")
                return [f"rows with {mark!r} in {header.title(column)} count too; --where {condition} leaves them out"]
    return []


def about_unused_tiebreaks(header: Header, choices: Choices) -> list[str]:
    """Only the user knows which way such a column runs."""
    if header.is_export:
        return []
    used = {
        n for name in (*choices.values, *choices.score) for n in (*header.candidates("", name), *header.matching(name))
    }
    return [
        f"{header.title(column)} breaks no ties; pass --tiebreak {shlex.quote(header.names[column].strip() + ':asc')} "
        "if its lowest wins, or :desc"
        for column in header.all_of(headings.TIEBREAK)
        if column not in used
    ]
