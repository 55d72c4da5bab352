"""What to call boards that are open together. The tables of one event are called by what tells them apart."""

from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from itertools import takewhile
from typing import NamedTuple

from leaderboard import Snapshot

_OWN_TABLES = {"": "Overall", "teams": "Teams"}


class Named(NamedTuple):
    name: str
    title: str | None = None
    is_finished: bool = False

    @classmethod
    def of(cls, name: str, snapshot: Snapshot) -> "Named":
        rules = snapshot.rules
        return cls(name, rules.title if name == snapshot.owner else None, bool(rules.finished))


class TabTitles(NamedTuple):
    event: str
    """What all the boards share, such as "Summer series". Empty if they are not one event's."""
    titles: tuple[str, ...]


@lru_cache(maxsize=8)
def tab_titles(boards: tuple[Named, ...]) -> TabTitles:
    """An event's boards have titles such as "Cup · Teams", or else one title and names such as cup:teams."""
    names, titles = tuple(each.name for each in boards), tuple(each.title or each.name for each in boards)
    if len(boards) < 2:
        return TabTitles("", _full_titles(boards))
    are_distinct = len(set(titles)) == len(titles)
    if are_distinct and (event := _shared(titles, " · ")):
        return TabTitles(event, tuple(title.removeprefix(f"{event} · ") for title in titles))
    stem = _shared([f"{name}:" for name in names], ":")
    # An application's scores and scores:old are not a whole field and one of its categories.
    has_finished = any(each.is_finished for each in boards)
    if stem and len({each.title for each in boards}) == 1 and (has_finished or stem not in names):
        parts = (name[len(stem) + 1 :] for name in names)
        return TabTitles(boards[0].title or stem, tuple(_OWN_TABLES.get(part, part) for part in parts))
    titles = _full_titles(boards)
    uses = Counter(titles)
    return TabTitles("", tuple(title if uses[title] == 1 else name for name, title in zip(names, titles, strict=True)))


def _full_titles(boards: Sequence[Named]) -> tuple[str, ...]:
    """The boards of a split file all have its title, so each adds the last part of its name."""
    uses, titles = Counter(each.title for each in boards), []
    for name, title, _ in boards:
        stem, _, part = name.rpartition(":")
        # A sheet's groups are written for people, as in wc:Group A. An application's keys are not, as in lb:weekly.
        is_split = title and stem and (uses[title] > 1 or part[:1].isupper() or " " in part)
        lacks_part = f" {part} ".casefold() not in f" {title} ".casefold()
        titles.append(f"{title} · {part}" if is_split and lacks_part else title or name)
    return tuple(titles)


def _shared(texts: Sequence[str], separator: str) -> str:
    """The whole parts with which all the texts begin."""
    columns = zip(*(text.split(separator)[:-1] for text in texts), strict=False)
    return separator.join(parts[0] for parts in takewhile(lambda parts: len(set(parts)) == 1, columns))
