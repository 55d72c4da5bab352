"""The standings at a past time, replayed from the history. Nothing is written."""

from collections.abc import Container

from leaderboard.model import timeline
from leaderboard.model.errors import ConflictError
from leaderboard.model.log import Logged
from leaderboard.model.ranking import round_names
from leaderboard.model.results import Entry
from leaderboard.operations import dates, scans
from leaderboard.operations.history.logs import Logs, State, by_player, with_history
from leaderboard.scoring.replay import NO_SCORE, replay
from leaderboard.storage import scripts
from leaderboard.storage.context import BoardContext
from leaderboard.storage.layout import Layout


async def standings_at(board: BoardContext, when: object, unfrozen: bool) -> list[Entry]:
    async def read(layout: Layout) -> list[Entry]:
        at = dates.resolve(when, layout, "standings")
        dates.check_not_ahead(board, layout, at)
        if not dates.is_in_chosen_season(board, layout):
            layout = dates.season_of(board, layout, at)
        only = await scans.scores(board.in_season(layout.label)) if layout.cohort else None
        while (found := await _replayed(Logs(board, layout), at, unfrozen, only)) is None:
            pass
        return found

    return await with_history(board, read)


async def _replayed(logs: Logs, at: int, unfrozen: bool, only: Container[str] | None) -> list[Entry] | None:
    """Of all players, or `only` of some. None if the scores were reset or replaced meanwhile.

    The logs are read before the bases, so an entry that a trim takes meanwhile is in one or the other.
    """
    table, first = logs.shown(), await logs.state()
    _check_begun(logs, first, at, 0)
    entries: list[Logged] = []
    outdated = 0
    for number in table.logs:
        kept_from = first.logs[number].kept_from
        async for page in logs.since(number):
            entries += [entry for entry in page if entry.at <= at]
            if page[0].moment < kept_from:
                outdated = max(outdated, *(entry.at for entry in page if entry.moment < kept_from))
    histories = by_player(entries)
    with_bases: set[str] = set()
    for number in {table.set_of(number) for number in table.logs}:
        for step in await logs.owner.run_in_steps(logs.layout, scripts.SCAN_BASES, {"set": number}):
            with_bases.update(step["players"])
    histories.update((player, []) for player in with_bases - histories.keys())
    state = await logs.state(histories if first.has_bans or logs.rules.has_freeze else with_bases)
    if any(state.logs[number].floor != each.floor for number, each in first.logs.items()):
        return None
    _check_begun(logs, state, at, outdated)

    secrets = {} if unfrozen else state.logs[1].secrets
    found = scans.Unranked(logs.layout, {}, {}, list(await _round_names(logs)) if logs.rules.rounds else [])
    shown = table.sets[0] if table.is_game else 1
    for player, own in histories.items():
        if player not in state.banned and (only is None or player in only):
            steps = timeline.without_secrets(timeline.steps(table, state.logs, player, own), secrets.get(player))
            record, stamp = replay(steps, logs.rules).get(shown, NO_SCORE)
            if record:
                found.records[player], found.stamps[player] = record, stamp or ""
    if logs.rules.rounds:
        # A round that nobody has any more is listed by its first entry.
        first_steps = {entry.detail("round"): entry for entry in sorted(entries, reverse=True)}
        found.round_names.extend(sorted(first_steps, key=first_steps.__getitem__))
    return found.entries()


async def _round_names(logs: Logs) -> tuple[str, ...]:
    named = logs.owner.league(logs.layout.league) if logs.layout.league else logs.owner
    return round_names(await named.run_under(logs.layout, scripts.PAGE, {"first": 0, "count": 0}))


def _check_begun(logs: Logs, state: State, at: int, outdated: int) -> None:
    """`outdated` is the latest time among the entries that are beyond the rule `history`."""
    begins = max((state.logs[number].begins for number in logs.shown().logs), default=0)
    if at < (begins := max(begins, outdated)):
        start = dates.show(begins, logs.layout)
        raise ConflictError(
            f"the history of {logs.layout.owner!r} begins at {start}, so earlier standings are not known"
        )
