"""Judges which sheet of a workbook, or which list of a JSON document, has the results."""

import re
from collections import Counter
from collections.abc import Sequence
from enum import IntEnum
from typing import TYPE_CHECKING

from ranktop.results import headings

if TYPE_CHECKING:
    from ranktop.results.layout.sheets import Sheet


class Proof(IntEnum):
    """What shows a sheet to have players and scores."""

    NONE = 0
    CELLS = 1
    HEADINGS = 2
    A_COUNT = 3
    PLACES = 4


def proof_of(sheet: "Sheet") -> Proof:
    header, choices, reading = sheet.header, sheet.stated, sheet.reading
    if sheet.choices.match:
        return Proof.HEADINGS if all(map(header.has, sheet.choices.match)) else Proof.NONE
    player, score = choices.main_columns
    has_player = header.candidates("player", player) or any(map(header.has, choices.name))
    has_score = header.candidates("score", score) or (score and header.matching(score)) or sheet.choices != choices
    if not ((has_player or reading.players) and (has_score or reading.score is not None)):
        return Proof.NONE
    if reading.places and reading.places.is_proven and reading.score != reading.places.column:
        return Proof.PLACES if reading.places.is_sure else Proof.A_COUNT
    return Proof.HEADINGS if has_player and has_score else Proof.CELLS


def candidates(sheets: Sequence["Sheet"]) -> list["Sheet"]:
    """Just one, unless there is doubt."""
    best = max(map(proof_of, sheets), default=Proof.NONE)
    found = [sheet for sheet in sheets if best and proof_of(sheet) == best]
    if best < Proof.A_COUNT:
        return found
    stems = Counter(map(_stem, sheets))
    found = [one for one in found if all(_includes(one, each, stems) for each in found if each is not one)] or found
    others = [each for each in sheets if Proof.NONE < proof_of(each) < Proof.A_COUNT and _has_people(each)]
    if others and not any(_has_people(each) or _is_named_overall(each) for each in found):
        # Prizes and timetables are numbered too.
        strangers = [each for each in others if not any(_share_players(one, each) for one in found)]
        found = [each for each in strangers if each.header.all_of(headings.SUMMARY)] or found + strangers
    # A sheet with other scores may be tonight's, and the one with places last year's.
    rivals = [each for each in others if proof_of(each) == Proof.HEADINGS and each not in found and _is_a_table(each)]
    return found + [each for each in rivals if not any(_includes(one, each, stems) for one in found)]


def _includes(whole: "Sheet", part: "Sheet", stems: Counter[str]) -> bool:
    """Whether `part` is an excerpt or a copy of `whole`, or one of its races. Race 1, beside Race 2, is no overall."""
    ours, theirs = _scores(whole), _scores(part)
    if theirs.items() < ours.items() or (theirs == ours and proof_of(whole) > proof_of(part)):
        return True
    signs = [(_is_named_overall(each), stems[_stem(each)] == 1, each.reading.has_totals) for each in (whole, part)]
    return signs[0] > signs[1] and _share_players(whole, part)


def _is_named_overall(sheet: "Sheet") -> bool:
    return bool(headings.OVERALL.fullmatch(headings.key(sheet.part)))


def _stem(sheet: "Sheet") -> str:
    return re.sub(r"\d+", "", sheet.part)


def _scores(sheet: "Sheet") -> dict[str, str]:
    reading = sheet.reading
    rows = (cells + [""] * sheet.header.width for _, cells in sheet.sample)
    return {" ".join(cells[n] for n in reading.players): cells[reading.total or reading.score or 0] for cells in rows}


def _share_players(whole: "Sheet", part: "Sheet") -> bool:
    return 2 * len(_scores(whole).keys() & _scores(part).keys()) > len(_scores(part))


def _has_people(sheet: "Sheet") -> bool:
    header = sheet.header
    return bool(header.names and (header.candidates("player", sheet.stated.player) or header.all_of(headings.PERSON)))


def _is_a_table(sheet: "Sheet") -> bool:
    """Whether it has scores, and a row for each player. A log is what the standings are worked out from."""
    return any(scores := _scores(sheet).values()) and len(scores) == len(sheet.sample)
