"""Works out from two frames of a frozen board who was uncovered between them, and the table after each player."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from dashboard.live.frame import Frame, Pairs
from leaderboard import Entry, Rules


class Step(NamedTuple):
    rows: Pairs
    """The table once the player has been placed."""
    origin: int
    goal: int
    """The player's index in `rows`, before the climb and after it."""
    old_ranks: Mapping[str, int]


def uncovered(last: Frame, frame: Frame, *, is_revealing: bool) -> list[str]:
    """The players in a reveal's order: those who were not on the board, and then from the foot upwards."""
    shown = {row.player: entry for row, entry in frame.pairs if not row.waiting}
    newcomers = []
    if len(last.rows) == last.snapshot.size and last.snapshot.players_waiting:
        known = {row.player for row in last.rows}
        newcomers = [player for player in reversed(shown) if player not in known]
    waiting = [entry for row, entry in reversed(last.pairs) if row.waiting]
    gone = [entry for entry in waiting if entry.player in shown]
    if not (is_revealing or newcomers or any(_record(old) != _record(shown[old.player]) for old in gone)):
        # An undo also ends a player's wait, but out of turn or with no new round, and it never ends the freeze.
        is_in_turn = gone == waiting[: len(gone)] and frame.snapshot.players_waiting and not frame.snapshot.rules.rounds
        if frame.snapshot.frozen and not is_in_turn:
            return []
    return newcomers + [entry.player for entry in gone]


def _record(entry: Entry) -> object:
    return entry.score, entry.values, entry.rounds


def steps(last: Frame, frame: Frame, players: Sequence[str]) -> Iterator[Step]:
    before = last.pairs
    for count, player in enumerate(players, 1):
        after = _before_uncovering(last, frame, players[:count], players[count:])
        origin = next((n for n, (row, _) in enumerate(before) if row.player == player), len(before))
        goal = next(n for n, (row, _) in enumerate(after) if row.player == player)
        yield Step(after, min(origin, len(after) - 1), goal, {row.player: row.rank for row, _ in before})
        before = after


def _before_uncovering(last: Frame, frame: Frame, done: Sequence[str], later: Sequence[str]) -> Pairs:
    """The rows of `frame`, with the `later` players as they were in `last`."""
    if not later:
        return frame.pairs
    rules, old_index = frame.snapshot.rules, {row.player: n for n, row in enumerate(last.rows)}
    rows = [pair for pair in frame.pairs if pair[0].player not in later]

    def is_ahead(one: Entry, other: Entry) -> bool:
        if one.player in done or one.player not in old_index:
            return _order(one, rules) < _order(other, rules)
        return old_index[one.player] < old_index[other.player]

    for row, entry in last.pairs:
        if row.player in later:
            rows.insert(sum(is_ahead(each, entry) for _, each in rows), (row, entry))
    ranked: Pairs = []
    for position, (row, entry) in enumerate(rows, 1):
        rank = position
        if ranked and rules.ties != "first":
            above, is_level = ranked[-1][0].rank, _order(ranked[-1][1], rules) == _order(entry, rules)
            rank = above if is_level else above + 1 if rules.ties == "dense" else position
        ranked.append((row._replace(rank=rank, move=0), entry))
    return ranked


def _order(entry: Entry, rules: Rules) -> tuple[float, ...]:
    """Sorts the best first."""
    values = (entry.values.get(name, 0) * (1 if lowest_wins else -1) for name, lowest_wins in rules.tiebreaks)
    if rules.order == "asc":
        return entry.place is None, -entry.counted, entry.score, *values
    return entry.place is None, -entry.score, *values
