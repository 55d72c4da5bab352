"""Opens a file, and judges which sheet of a workbook, or which list of a JSON document, has the results."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from enum import IntEnum
from itertools import islice

from ranktop.results import DoubtError, FileError, first_few, headings
from ranktop.results.choices import Choices
from ranktop.results.formats import opening
from ranktop.results.formats.source import SAMPLE, Row, Source
from ranktop.results.layout.sheets import Sheet
from ranktop.results.scores import meaning_of

_MOST_COMPARED = 100


class _Basis(IntEnum):
    """What shows a sheet to have players and scores."""

    NONE = 0
    CELLS = 1
    HEADINGS = 2
    PLACES = 3


@contextmanager
def opened(path: str, name: str, choices: Choices) -> Iterator[Sheet | None]:
    """None if the file is empty."""
    with opening.opened(path, choices) as sources:
        filled = [(source, sample) for source in sources if (sample := list(islice(source.rows, SAMPLE)))]
        if len(filled) > 1:
            yield _likeliest(name, filled, choices)
        else:
            yield Sheet(name, *filled[0], choices) if filled else None


def _likeliest(name: str, tables: Sequence[tuple[Source, list[Row]]], choices: Choices) -> Sheet:
    """The one sheet of a workbook, or list of a JSON document, that has the results."""
    sheets, doubts = [], []
    for source, sample in tables:
        try:
            sheets.append(Sheet(name, source, sample, choices))
        except FileError as error:
            if source.part in choices.earlier.parts:
                raise
            doubts += [error] * isinstance(error, DoubtError)
    unlikely = {source.part for source, _ in tables if source.is_unlikely}
    earlier = [sheet for sheet in sheets if sheet.part in choices.earlier.parts and _basis_of(sheet)]
    fitting = earlier[:1] or _candidates([each for each in sheets if each.part not in unlikely])
    fitting = fitting or _candidates(sheets)
    if doubts and not any(_basis_of(sheet) > _Basis.CELLS for sheet in fitting):
        raise doubts[0]
    kind, option = ("list", "--rows") if tables[0][0].unit == "record" else ("sheet", "--sheet")
    if len(fitting) != 1:
        parts = [sheet.part for sheet in fitting] or [source.part for source, _ in tables]
        which = "could be the results" if fitting else "are there, and none has obvious players and scores"
        series = ", or for a series save each race as a file of its own" * bool(choices.points)
        raise DoubtError(f"several {kind}s {which} ({first_few(parts)}); choose one with {option}{series}")
    fitting[0].notes.append(f"the results are in the {kind} {fitting[0].part!r}; {option} chooses another")
    return fitting[0]


def _basis_of(sheet: Sheet) -> _Basis:
    header, choices, reading = sheet.header, sheet.stated, sheet.reading
    if sheet.choices.match:
        return _Basis.HEADINGS if all(map(header.has, sheet.choices.match)) else _Basis.NONE
    player, score = choices.main_columns
    has_player = header.candidates("player", player) or any(map(header.has, choices.name))
    has_score = header.candidates("score", score) or (score and header.matching(score)) or sheet.choices != choices
    if not ((has_player or reading.players) and (has_score or reading.score is not None)):
        return _Basis.NONE
    if reading.places and reading.places.is_proven and reading.score != reading.places.column:
        return _Basis.PLACES
    return _Basis.HEADINGS if has_player and has_score else _Basis.CELLS


def _candidates(sheets: Sequence[Sheet]) -> list[Sheet]:
    """The sheets that could have the results. There is only one, unless there is doubt."""
    best = max(map(_basis_of, sheets), default=_Basis.NONE)
    found = [sheet for sheet in sheets if best and _basis_of(sheet) == best]
    if best < _Basis.PLACES:
        return found
    found = [one for one in found if all(_includes(one, each) for each in found if each is not one)] or found
    others = [each for each in sheets if _Basis.NONE < _basis_of(each) < _Basis.PLACES]
    people = list(filter(_has_people, others))
    if people and not any(_has_people(each) or _is_named_overall(each) for each in found):
        # Prizes and timetables are numbered too.
        strangers = [each for each in people if not any(_share_players(one, each) for one in found)]
        found = [each for each in strangers if each.header.all_of(headings.SUMMARY)] or found + strangers
    # A sheet with other scores may be tonight's, and the one with places last year's.
    rivals = [each for each in others if _basis_of(each) == _Basis.HEADINGS or _is_named_overall(each)]
    rivals = [each for each in rivals if each not in found and each.header.names and _is_a_table(each)]
    return found + [each for each in rivals if not any(_includes(one, each) for one in found)]


def _includes(whole: Sheet, part: Sheet) -> bool:
    """Whether `part` is an excerpt or a copy of `whole`, or one of its races."""
    ours, theirs = _scores(whole), _scores(part)
    if theirs.items() < ours.items() or (theirs == ours and _basis_of(whole) > _basis_of(part)):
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


def _is_named_overall(sheet: Sheet) -> bool:
    return headings.is_of(sheet.part, headings.OVERALL)


def _score_column(sheet: Sheet) -> int:
    return sheet.reading.total or sheet.reading.score or 0


def _cells(sheet: Sheet, column: int) -> dict[str, str]:
    """Each player's cell in the column."""
    return {" ".join(cells[n] for n in sheet.reading.players): cells[column] for _, cells in sheet.sample}


def _scores(sheet: Sheet) -> dict[str, str]:
    return _cells(sheet, _score_column(sheet))


def _share_players(whole: Sheet, part: Sheet) -> bool:
    return 2 * len(_scores(whole).keys() & _scores(part).keys()) > len(_scores(part))


def _has_people(sheet: Sheet) -> bool:
    header = sheet.header
    return bool(header.names and (header.candidates("player", sheet.stated.player) or header.all_of(headings.PERSON)))


def _is_a_table(sheet: Sheet) -> bool:
    """Whether it has scores, and a row for each player. A log is what the standings are worked out from."""
    return any(scores := _scores(sheet).values()) and len(scores) == len(sheet.sample)
