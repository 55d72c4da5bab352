"""What to call boards that are open together. The tables of one event are called by what tells them apart."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import takewhile
from typing import NamedTuple

_OWN_TABLES = {"": "Overall", "teams": "Teams"}


class Named(NamedTuple):
    name: str
    title: str | None = None
    is_finished: bool = False


class TabTitles(NamedTuple):
    event: str
    """What all the boards share, such as "Summer series". Empty if they are not one event's."""
    titles: tuple[str, ...]


@lru_cache(maxsize=8)
def tab_titles(boards: tuple[Named, ...]) -> TabTitles:
    """An event's boards have titles such as "Cup · Teams", or else one title and names such as cup:teams."""
    names, titles = tuple(each.name for each in boards), tuple(each.title or each.name for each in boards)
    if len(boards) < 2:
        return TabTitles("", titles)
    are_distinct = len(set(titles)) == len(titles)
    if are_distinct and (event := _shared(titles, " · ")):
        return TabTitles(event, tuple(title.removeprefix(f"{event} · ") for title in titles))
    stem = _shared([f"{name}:" for name in names], ":")
    # An application's scores and scores:old are not a whole field and one of its categories.
    has_finished = any(each.is_finished for each in boards)
    if stem and len({each.title for each in boards}) == 1 and (has_finished or stem not in names):
        parts = (name[len(stem) + 1 :] for name in names)
        return TabTitles(boards[0].title or stem, tuple(_OWN_TABLES.get(part, part) for part in parts))
    return TabTitles("", titles if are_distinct else names)


def _shared(texts: Sequence[str], separator: str) -> str:
    """The whole parts with which all the texts begin."""
    columns = zip(*(text.split(separator)[:-1] for text in texts), strict=False)
    return separator.join(parts[0] for parts in takewhile(lambda parts: len(set(parts)) == 1, columns))
