"""Recognises the seasons, leagues and rounds of a board whose rules have vanished, so that stating them again works."""

from dataclasses import replace

from leaderboard.model.rules import Rules
from leaderboard.model.seasons import is_length, parse_length
from leaderboard.storage.context import BoardContext
from leaderboard.storage.layout import HELD_KEYS, Layout


async def fitted(board: BoardContext, new: Layout) -> Rules | None:
    """The new rules, on the schedule that the board's own keys show. None if no such keys fit those rules."""
    rules = new.rules
    if not (rules.every or rules.leagues):
        return rules if (rules.folds_in_python or rules.matches) and await _has_its_records(board, new) else None
    latest, has_members = await board.transport.pipeline(
        [(b"ZRANGE", new.board_key("seasons"), -1, -1, b"WITHSCORES"), ("EXISTS", new.board_key("members"))]
    )
    if bool(latest) != bool(rules.every) or bool(has_members) != bool(rules.leagues):
        return None
    if not rules.every:
        return rules
    label, end = latest[0].decode(), int(latest[1])
    if is_length(rules.every) and label.isdecimal():
        rules = replace(rules, origin=end - int(label) * round(parse_length(rules.every) * 1000))
    schedule = rules.schedule()
    season = schedule.labelled(label) if schedule else None
    return rules if season and round(season.end * 1000) == end and rules.origin <= new.located_at else None


async def has_data(board: BoardContext, new: Layout) -> bool:
    """Programs seldom declare `data`, since a score with data turns it on. Without it, stored data would go stale."""
    return bool(await board.transport.command("EXISTS", *new.unused_keys(("records",))))


async def holds_scores(board: BoardContext, new: Layout) -> bool:
    """No program declares a freeze. But without the freeze, the held scores would never be revealed."""
    return bool(await board.transport.command("EXISTS", new.season_key(HELD_KEYS["WAITING"])))


async def _has_its_records(board: BoardContext, new: Layout) -> bool:
    commands = [("EXISTS", new.season_key(kind)) for kind in ("records", "rounds")]
    has_records, has_rounds = await board.transport.pipeline(commands)
    return bool(has_records) and bool(has_rounds) == bool(new.rules.rounds)
