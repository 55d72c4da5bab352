"""Finds the last write that still stands, in whichever seasons and leagues it went to."""

from operator import attrgetter

from leaderboard.model import log
from leaderboard.model.errors import ConflictError
from leaderboard.model.log import REMOVE, Logged
from leaderboard.model.results import Submission
from leaderboard.operations.history.logs import Logs, other_periods, with_history
from leaderboard.operations.writing import dates
from leaderboard.storage import scripts
from leaderboard.storage.context import BoardContext
from leaderboard.storage.layout import Layout
from leaderboard.storage.refusals import refusal

_GLANCE = 8
_NAME_ONE = "to take back a single score, name it as `ranktop history` lists it"


async def last_write(board: BoardContext) -> list[Submission]:
    async def find(layout: Layout) -> list[Submission]:
        if layout.cohort:
            raise refusal("COHORT", board.name)
        ends = await _ends_of_logs(board, layout)
        last = None
        for season, entries in ends:
            last = await _last_standing(Logs(board, season), entries, last) or last
            if last and entries[0].moment < last.moment:
                break
        if last is None:
            return []
        if last.mode == REMOVE:
            raise ConflictError(f"the last write removed {last.player!r}, which cannot be undone; {_NAME_ONE}")
        if any(each.floor > last.moment for each in (await Logs(board, layout).state()).logs.values()):
            return []
        found: list[Submission] = []
        for season, entries in ends:
            if entries[0].moment >= last.write:
                found += await _part_of_write(Logs(board, season), entries[0].log, last.write)
        return sorted(found, key=attrgetter("received"), reverse=True)

    return await with_history(board, find)


async def _ends_of_logs(board: BoardContext, layout: Layout) -> list[tuple[Layout, list[Logged]]]:
    """The last few entries of each log that has any, newest first. The log that was written last comes first."""
    logs = Logs(board, layout)
    numbers = logs.shown().logs if layout.rules.leagues else (1,)
    ranges = [{"set": number, "first": "-", "last": "+", "count": _GLANCE} for number in numbers]
    request = {"ranges": ranges, "newest_first": True}
    replies = [(layout, await logs.run(scripts.OWN_LOG_PAGE, request))]
    if layout.season and not dates.is_in_chosen_season(board, layout):
        owner = board.owner(layout)
        whole, labels = await other_periods(owner)
        replies += await owner.run_in_seasons(whole, labels, scripts.OWN_LOG_PAGE, request)
    ends = [
        (season, entries)
        for season, pages in replies
        for number, packed in zip(numbers, pages, strict=True)
        if (entries := log.entries_in(packed, number))
    ]
    return sorted(ends, key=lambda end: end[1][0].moment, reverse=True)


async def _last_standing(logs: Logs, entries: list[Logged], rival: Logged | None) -> Logged | None:
    """A log's last entry that is not void, if it came after `rival`. `entries` are the log's newest entries."""
    while entries:
        for entry in entries:
            if rival and entry.moment < rival.moment:
                return None
            if not entry.void:
                return entry
        last = "(" + log.stream_id(entries[-1].moment)
        entries = await logs.page(entries[0].log, "-", last, logs.page_size, newest_first=True)
    return None


async def _part_of_write(logs: Logs, number: int, write: int) -> list[Submission]:
    entries = [each for each in await logs.since(number, write) if each.write == write]
    if not entries:
        return []
    state = await logs.state({entry.player for entry in entries} if logs.rules.has_freeze else ())
    own, name = state.logs[number], logs.layout.owner
    if write < own.replaced:
        raise ConflictError(
            f"the last write replaced the scores of {name!r}, and the earlier ones are gone; {_NAME_ONE}"
        )
    if entries[0].moment < own.kept_from or write <= own.trimmed_write:
        raise ConflictError(f"the history of {name!r} no longer has all of the last write, so it cannot be undone")
    return logs.submissions([entry for entry in entries if not entry.void], state)
