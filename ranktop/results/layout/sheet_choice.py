"""Judges which sheet of a workbook, or which list of a JSON document, has the results."""

from collections.abc import Sequence
from enum import IntEnum
from typing import TYPE_CHECKING

from ranktop.results import headings
from ranktop.results.scores import meaning_of

if TYPE_CHECKING:
    from ranktop.results.layout.sheets import Sheet

_MOST_COMPARED = 100


class Basis(IntEnum):
    """What shows a sheet to have players and scores."""

    NONE = 0
    CELLS = 1
    HEADINGS = 2
    PLACES = 3


def basis_of(sheet: "Sheet") -> Basis:
    header, choices, reading = sheet.header, sheet.stated, sheet.reading
    if sheet.choices.match:
        return Basis.HEADINGS if all(map(header.has, sheet.choices.match)) else Basis.NONE
    player, score = choices.main_columns
    has_player = header.candidates("player", player) or any(map(header.has, choices.name))
    has_score = header.candidates("score", score) or (score and header.matching(score)) or sheet.choices != choices
    if not ((has_player or reading.players) and (has_score or reading.score is not None)):
        return Basis.NONE
    if reading.places and reading.places.is_proven and reading.score != reading.places.column:
        return Basis.PLACES
    return Basis.HEADINGS if has_player and has_score else Basis.CELLS


def candidates(sheets: Sequence["Sheet"]) -> list["Sheet"]:
    """Just one, unless there is doubt."""
    best = max(map(basis_of, sheets), default=Basis.NONE)
    found = [sheet for sheet in sheets if best and basis_of(sheet) == best]
    if best < Basis.PLACES:
        return found
    found = [one for one in found if all(_includes(one, each) for each in found if each is not one)] or found
    others = [each for each in sheets if Basis.NONE < basis_of(each) < Basis.PLACES]
    people = list(filter(_has_people, others))
    if people and not any(_has_people(each) or _is_named_overall(each) for each in found):
        # Prizes and timetables are numbered too.
        strangers = [each for each in people if not any(_share_players(one, each) for one in found)]
        found = [each for each in strangers if each.header.all_of(headings.SUMMARY)] or found + strangers
    # A sheet with other scores may be tonight's, and the one with places last year's.
    rivals = [each for each in others if basis_of(each) == Basis.HEADINGS or _is_named_overall(each)]
    rivals = [each for each in rivals if each not in found and each.header.names and _is_a_table(each)]
    return found + [each for each in rivals if not any(_includes(one, each) for one in found)]


def _includes(whole: "Sheet", part: "Sheet") -> bool:
    """Whether `part` is an excerpt or a copy of `whole`, or one of its races."""
    ours, theirs = _scores(whole), _scores(part)
    if theirs.items() < ours.items() or (theirs == ours and basis_of(whole) > basis_of(part)):
        return True
    if not _share_players(whole, part) or _is_named_overall(part):
        return False
    # The overall standings have a column with each race's score, place or points.
    places = part.reading.places.column if part.reading.places else 0
    results = [_cells(part, n).items() for n in {_score_column(part), places, part.header.width - 1}]
    columns = {*range(whole.header.width)[:_MOST_COMPARED]} - {_score_column(whole), *whole.reading.players}
    columns -= {whole.reading.places.column} if whole.reading.places else set()
    numbers = ({each for each in _cells(whole, n).items() if meaning_of(each[1])} for n in columns)
    return _is_named_overall(whole) or any(4 * len(one & each) > 3 * len(each) for one in numbers for each in results)


def _is_named_overall(sheet: "Sheet") -> bool:
    return bool(headings.OVERALL.fullmatch(headings.key(sheet.part)))


def _score_column(sheet: "Sheet") -> int:
    return sheet.reading.total or sheet.reading.score or 0


def _cells(sheet: "Sheet", column: int) -> dict[str, str]:
    """By player."""
    return {" ".join(cells[n] for n in sheet.reading.players): cells[column] for _, cells in sheet.sample}


def _scores(sheet: "Sheet") -> dict[str, str]:
    return _cells(sheet, _score_column(sheet))


def _share_players(whole: "Sheet", part: "Sheet") -> bool:
    return 2 * len(_scores(whole).keys() & _scores(part).keys()) > len(_scores(part))


def _has_people(sheet: "Sheet") -> bool:
    header = sheet.header
    return bool(header.names and (header.candidates("player", sheet.stated.player) or header.all_of(headings.PERSON)))


def _is_a_table(sheet: "Sheet") -> bool:
    """Whether it has scores, and a row for each player. A log is what the standings are worked out from."""
    return any(scores := _scores(sheet).values()) and len(scores) == len(sheet.sample)
