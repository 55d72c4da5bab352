"""Says why the picked player is ahead of or behind a neighbour who has the same score."""

from collections.abc import Iterator
from itertools import pairwise

from dashboard.live.frame import Frame, Row
from dashboard.live.gaps import extra_rounds
from dashboard.live.notes import note_text
from leaderboard import Entry, Rules


def tie_reasons(frame: Frame) -> list[str]:
    """The reason for the neighbour above comes before that for the one below. Names are not yet made printable."""
    return list(dict.fromkeys(_reasons(frame))) if frame.pick and not frame.snapshot.out_of_step else []


def _reasons(frame: Frame) -> Iterator[str]:
    assert frame.pick
    player, rows = frame.pick.player, list(zip(frame.pick.rows, frame.snapshot.around, strict=True))
    for above, below in pairwise(rows):
        is_ahead = above[0].player == player
        (row, own), (other_row, other) = (above, below) if is_ahead else (below, above)
        if row.player != player or own.score != other.score or not (own.place and other.place):
            continue
        side = f"{'ahead of' if is_ahead else 'behind'} {other_row.name}"
        if own.rank == other.rank:
            yield f"level with {other_row.name}"
        elif frame.snapshot.rules.has_notes:
            if reason := _noted(above, below):
                yield f"{side} on {reason}"
        elif extra_rounds(own, other, frame.table):
            yield f"{side} on rounds counted, {own.counted:,} to {other.counted:,}"
        elif value := _deciding_value(own, other, frame):
            yield f"{side} on {value}"
        elif frame.snapshot.rules.ties == "first":
            yield f"{side}, who got there {'later' if is_ahead else 'first'}"
    # The player's own note may be about someone who is not next to them, where several share a place.
    yield from filter(None, (note_text(entry, "why") for row, entry in rows if row.player == player))


def _noted(above: tuple[Row, Entry], below: tuple[Row, Entry]) -> str:
    """A row's note is about only one of its neighbours, so the reason may be in either row."""
    for (_, entry), side, (other, _) in ((above, "ahead of", below), (below, "behind", above)):
        for name in (other.name, other.player):
            start, reason = f"{side} {name} on ", note_text(entry, "why")
            if reason.startswith(start):
                return reason.removeprefix(start)
    return ""


def _deciding_value(own: Entry, other: Entry, frame: Frame) -> str:
    columns = {column.name: column for column in frame.table.columns if column.kind == "value"}
    rules = frame.snapshot.rules
    is_short = rules.short_ranks_last and rules.members and _counting(own, rules) != _counting(other, rules)
    for name in ["members"] if is_short else [tiebreak.name for tiebreak in rules.tiebreaks]:
        if (column := columns.get(name)) and column.number(own) != column.number(other):
            ours, theirs = (column.cell(entry, exact=True).text.strip() for entry in (own, other))
            return f"{column.name}, {ours} to {theirs}"
    return ""


def _counting(team: Entry, rules: Rules) -> float:
    """How many members count, where a team that is short of them ranks last."""
    members = team.values.get("members", 0)
    return min(members, rules.members) if isinstance(rules.members, int) else members * (rules.members == "all")
