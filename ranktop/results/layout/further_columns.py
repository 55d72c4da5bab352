"""Finds what the columns beside the players and the scores may say about who wins."""

import shlex
from collections.abc import Iterator, Sequence

from ranktop.results import headings
from ranktop.results.choices import Choices
from ranktop.results.layout.columns import Column, numbered
from ranktop.results.layout.header import Header
from ranktop.results.layout.roles import Reading
from ranktop.results.scores import meaning_of, says_unfinished

_MOST_KEPT = 16
_NO_TIEBREAKS = headings.PLACE, headings.START_NUMBER, headings.ANY_NUMBER


def add_to(reading: Reading, others: Sequence[Column], score: Column | None) -> None:
    """Notes the columns that the checks need in every row. `score` is None if the scores are in several rounds."""
    rounds = {each for each in numbered(others) if not each.is_headed(headings.TIEBREAK)}
    others = [each for each in others if each not in rounds]
    texts = [each for each in others if each.kind == "text"]
    marked = [each for each in texts if len(set(each.filled)) < 2 or any(map(says_unfinished, set(each.cells)))]
    reading.statuses = [each.index for each in others if each.kind == "empty" or each in marked][:_MOST_KEPT]
    reading.date = next((each.index for each in others if each.kind == "date"), None)
    if score and reading.date is not None:
        reading.task = next((each.index for each in texts if _names_tasks(each, score)), None)
    is_stated = reading.choices.score or reading.choices.round
    if score and not (is_stated or score.is_headed(headings.SUMMARY, headings.AMOUNT)):
        labels = (each for each in others if each.kind == "text" or each.unit)
        reading.events = next((each.index for each in labels if _names_events(each, score)), None)
    has_places = reading.places and reading.places.are_binding
    if has_places or reading.choices.points:
        reading.texts = [each.index for each in texts[:_MOST_KEPT]]
    if has_places:
        numbers = [each for each in others if each.kind == "number" and not each.is_headed(*_NO_TIEBREAKS)]
        reading.numbers = [each.index for each in numbers[:_MOST_KEPT]]


def _names_tasks(column: Column, score: Column) -> bool:
    """Whether each of the column's values always has the same score, and some values are repeated."""
    return 1 < len(set(column.cells)) == len(set(zip(column.cells, score.cells, strict=True))) < len(column.cells)


def _names_events(column: Column, score: Column) -> bool:
    """Whether it has several distances or field events, or only some of its values go with times."""
    if not 1 < len(names := set(column.filled)) < len(column.filled):
        return False
    if sum(headings.is_of(name, headings.DISTANCE, headings.FIELD_EVENT) for name in names) > 1:
        return True
    meanings = zip(column.cells, map(meaning_of, score.cells), strict=True)
    kinds = {(name, each.is_time) for name, each in meanings if each}
    is_timed = score.is_headed(headings.DURATION)
    return not is_timed and len({is_time for _, is_time in kinds}) == 2 and len(kinds) == len(dict(kinds))


def about_a_net_score(header: Header, others: Sequence[Column], score: Column) -> Iterator[str]:
    """Without places that vouch for a gross score, a net one may count."""
    if score.is_headed(headings.NET):
        return
    for each in others:
        if each.filled and each.is_headed(headings.NET):
            yield f"either {header.title(score.index)} or {header.title(each.index)} may count; choose one with --score"


def about_a_joker(
    header: Header, others: Sequence[Column], rounds: Sequence[Column], choices: Choices
) -> Iterator[str]:
    """Asks about a column that names one of the rounds in each row, or is headed Joker and may do so later."""
    if choices.joker or choices.has_no_joker:
        return
    names = {each.key for each in rounds}
    for each in others:
        is_headed = each.is_headed(headings.JOKER) and (each.filled or choices.can_ask)
        if is_headed or (each.filled and names.issuperset(map(headings.key, each.filled))):
            yield (
                f"{header.title(each.index)} may name a round that counts double; "
                f"pass --joker {shlex.quote(header.option(each.index))} if it does, or else --joker none"
            )
