"""The results that a freeze holds: the differences between the latest save and what the audience sees."""

from collections import Counter
from collections.abc import Collection, Hashable, Iterable, Sequence
from dataclasses import replace
from typing import Any

from leaderboard import MatchRow
from ranktop.following.mirror import FrozenError
from ranktop.results.captions import OWN_PLACE
from ranktop.results.competitions.competition import Competition, owners


def _identity(row: Any) -> Hashable:
    """What makes two rows the same result. The file's own place is left out, since it changes with other rows."""
    if type(row) is MatchRow:
        return row
    values = [item for item in (row.values or {}).items() if item[0] != OWN_PLACE]
    return row.player, row.score, row.round, *values, *(row.data or {}).items()


def _shape(competition: Competition) -> object:
    """What must stay the same for earlier and later results to go into one table."""
    rules = competition.format.rules
    return rules.order, bool(rules.rounds), competition.team, competition.team_score, competition.categories


def _only_in(rows: Sequence[Any], others: Sequence[Any]) -> list[int]:
    """The positions of the `rows` that are not in `others`. Among equal rows, the last ones count as missing."""
    left, found = Counter(map(_identity, others)), []
    for at, identity in enumerate(map(_identity, rows)):
        if left[identity]:
            left[identity] -= 1
        else:
            found.append(at)
    return found


def _results_only_in(rows: Sequence[Any], others: Sequence[Any]) -> list[int]:
    """Leaves out fixtures, which are not results. The fixtures on show stay as they are until the freeze is over."""
    return [at for at in _only_in(rows, others) if getattr(rows[at], "kind", None) != "fixture"]


def _put_in_order_of(rows: list[Any], others: Sequence[Any]) -> None:
    """The order can decide ties and ratings. A row that is not in `others` stays where it is."""
    staying, absent = set(_only_in(rows, others)), set(_only_in(others, rows))
    ordered = (row for at, row in enumerate(others) if at not in absent)
    rows[:] = [row if at in staying else next(ordered) for at, row in enumerate(rows)]


class Held:
    """Holds added results, removed results and changed adjustments. A correction is a removal and an addition."""

    def __init__(self, shown: Competition | None, latest: Competition) -> None:
        """`shown` is None if the audience has not seen this competition at all."""
        self.latest, self._rows = latest, shown.rows if shown else []
        self._adjust = shown.format.adjust if shown else {}
        # Held results may change the format too, as a first draw of ½-½ does.
        self._format = shown.format if shown and shown.rows else latest.format
        if shown and shown.rows and latest.rows and _shape(shown) != _shape(latest):
            raise FrozenError
        self._added = _results_only_in(latest.rows, self._rows)
        self._removed = _results_only_in(self._rows, latest.rows)
        self._adjusted = {name for name, _ in self._adjust.items() ^ latest.format.adjust.items()}

    def _owners(self, row: Any, *, of_teams: bool) -> Iterable[str]:
        return owners(row, self.latest.team if of_teams else None)

    def waiting(self, *, of_teams: bool) -> Counter[str]:
        """How many held results each player or team has, even results that would change nothing."""
        added, removed = (
            Counter(owner for at in positions for owner in self._owners(rows[at], of_teams=of_teams))
            for rows, positions in ((self.latest.rows, self._added), (self._rows, self._removed))
        )
        return (added | removed) + Counter(self._adjusted)

    def shown(self, revealed: Collection[str] = (), *, are_teams: bool = False) -> Competition:
        """What the audience may see, once the results of the `revealed` players or teams count too."""

        def of_revealed(rows: Sequence[Any], positions: Iterable[int]) -> list[int]:
            return [at for at in positions if any(o in revealed for o in self._owners(rows[at], of_teams=are_teams))]

        added, removed = of_revealed(self.latest.rows, self._added), set(of_revealed(self._rows, self._removed))
        rows = [row for at, row in enumerate(self._rows) if at not in removed] + [self.latest.rows[at] for at in added]
        if added:
            _put_in_order_of(rows, self.latest.rows)
        adjust = {name: points for name, points in self._adjust.items() if name not in revealed}
        adjust |= {name: points for name, points in self.latest.format.adjust.items() if name in revealed}
        old, new = self._format, self.latest.format
        guests = {
            name for name in (*old.unranked, *new.unranked) if name in (new if name in revealed else old).unranked
        }
        rules = replace(old.rules, round_names=new.rules.round_names)
        format = replace(old, rules=rules, adjust=adjust, unranked=guests, names={**old.names, **new.names})
        return replace(self.latest, rows=rows, format=format)
