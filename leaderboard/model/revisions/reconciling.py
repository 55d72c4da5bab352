"""Compares rows with the entries that a board has."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping

from leaderboard.model.results import Entry, Friend
from leaderboard.model.revisions import cells
from leaderboard.model.revisions.cells import Cell, Grid, Key
from leaderboard.model.revisions.changes import Change, by_difference, retraction
from leaderboard.model.rules import Rules


def corrections(
    present: Mapping[str, Entry | Friend], wanted: Grid, players: Iterable[str], rounds: Collection[str], rules: Rules
) -> Iterator[Change]:
    """Gives each of the `players` just the `wanted` cells. On a board with rounds, only these `rounds` can go."""
    by_player: defaultdict[str, dict[str | None, Cell]] = defaultdict(dict)
    for (player, name), rows in wanted.items():
        by_player[player][name] = cells.outcome(rows, rules) or Cell(0)
    for player in players:
        entry, own = present.get(player), by_player[player]
        if rules.rounds:
            yield from _of_rounds(player, entry, own, rounds, rules)
            continue
        held, new = cells.cell_of(entry), own.get(None)
        if new and not cells.is_same(held, new, rules):
            yield Change(Key(player, None), "set", new)
        elif held and not new:
            yield retraction(Key(player, None), held)


def _of_rounds(
    player: str, entry: Entry | Friend | None, wanted: Mapping[str | None, Cell], rounds: Collection[str], rules: Rules
) -> Iterator[Change]:
    """A board tells only the total of a player's values. So where rounds have values, any doubt sets them all anew."""
    held, whole = cells.cell_of(entry), cells.total(list(wanted.values()))
    scores = {name: score for name, score in (entry.rounds if entry else {}).items() if name in rounds}
    differing = {name for name in {*scores, *wanted} if name and scores.get(name) != (wanted.get(name) or [None])[0]}
    agrees = held and cells.is_zero(cells.total([whole], [held])._replace(score=0)) and whole.data == held.data
    if any(cell.values for name, cell in wanted.items() if name) and (differing or (entry and entry.dropped)):
        agrees = False
    for name, cell in wanted.items():
        if name in differing or not agrees:
            if name and rules.matches and name in scores:
                # It may have been a match against someone else.
                yield retraction(Key(player, name), Cell(scores[name]))
            yield Change(Key(player, name), "set", cell)
    for name in scores.keys() - wanted.keys():
        yield retraction(Key(player, name), Cell(scores[name]))
    if entry and not wanted and len(scores) == len(entry.rounds):
        yield retraction(Key(player, None), Cell(0))


def differences(
    present: Mapping[str, Cell | None], wanted: Grid, players: Iterable[str], rules: Rules
) -> Iterator[Change]:
    """The same by additions. Setting a score would overrule rows that are backdated later, and reach later windows."""
    for player in players:
        key, old = Key(player, None), present.get(player)
        new = cells.total(wanted[key]) if key in wanted else None
        # A window has a player at 0 in each period that gave them nothing.
        comes_or_goes = (new and not old) or (old and not new and not rules.span)
        if comes_or_goes or not cells.is_zero(cells.total([new] if new else [], [old] if old else [])):
            yield from by_difference(key, old, new, rules)
