"""The standings at a past time, replayed from the history. Nothing is written."""

from collections import defaultdict
from collections.abc import Container
from itertools import chain

from leaderboard.model import collector, timeline
from leaderboard.model.errors import ConflictError
from leaderboard.model.log import Logged
from leaderboard.model.ranking import round_names
from leaderboard.model.results import Entry
from leaderboard.operations.history.logs import Logs, State, with_history
from leaderboard.operations.opponents import rating_replays
from leaderboard.operations.reading import scans
from leaderboard.operations.writing import dates
from leaderboard.scoring.replay import NO_SCORE, replay
from leaderboard.scoring.running_league import RunningLeague
from leaderboard.storage import scripts
from leaderboard.storage.context import BoardContext
from leaderboard.storage.layout import Layout


async def standings_at(board: BoardContext, when: object, unfrozen: bool) -> list[Entry]:
    async def read(layout: Layout) -> list[Entry]:
        at = dates.resolve(when, layout, "standings")
        dates.check_not_ahead(board, layout, at)
        if not dates.is_in_chosen_season(board, layout):
            layout = dates.season_of(board, layout, at)
        if layout.rules.looks_at_opponents:
            return await _replayed_together(Logs(board, layout), at)
        only = await scans.scores(board.in_season(layout.label)) if layout.cohort else None
        while (found := await _replayed(Logs(board, layout), at, unfrozen, only)) is None:
            pass
        return found

    return await with_history(board, read)


async def _replayed(logs: Logs, at: int, unfrozen: bool, only: Container[str] | None) -> list[Entry] | None:
    """The standings of all players, or of those in `only`. None if the scores were reset or replaced meanwhile.

    The logs are read before the bases, so an entry that a trim takes meanwhile is in the log or in a base.
    """
    table, first = logs.shown(), await logs.state()
    _check_begun(logs, first, at, 0)
    histories: defaultdict[str, list[Logged]] = defaultdict(list)
    outdated = [0]

    def take(page: list[Logged]) -> None:
        for entry in page:
            if entry.at <= at:
                histories[entry.player].append(entry)
        if page[0].moment < (kept_from := first.logs[page[0].log].kept_from):
            outdated.append(max(entry.at for entry in page if entry.moment < kept_from))

    for number in table.logs:
        await logs.read_through(number, take)
    with_bases = await logs.players_with_bases({table.set_of(number) for number in table.logs})
    histories.update((player, []) for player in with_bases - histories.keys())
    state = await logs.state(histories if first.has_bans or logs.rules.has_freeze else with_bases)
    if any(state.logs[number].floor != each.floor for number, each in first.logs.items()):
        return None
    _check_begun(logs, state, at, max(outdated))

    round_order = await _round_names(logs) if logs.rules.rounds else ()
    found = scans.Unranked(logs.layout, {}, {}, list(round_order))
    secrets, shown = {} if unfrozen else state.logs[1].secrets, table.sets[0] if table.is_game else 1
    with collector.paused():
        for player, own in histories.items():
            if player not in state.banned and (only is None or player in only):
                steps = timeline.without_secrets(timeline.steps(table, state.logs, player, own), secrets.get(player))
                record, stamp = replay(steps, logs.rules).get(shown, NO_SCORE)
                if record:
                    found.records[player], found.stamps[player] = record, stamp or ""
        if set().union(*(record.rounds for record in found.records.values())).difference(round_order):
            # A round that nobody has any more is listed by its first entry.
            entries = sorted(chain.from_iterable(histories.values()))
            found.round_names.extend(dict.fromkeys(entry.detail("round") for entry in entries))
        return found.entries()


async def _replayed_together(logs: Logs, at: int) -> list[Entry]:
    """For a board on which a player's record depends on those of others."""
    _check_begun(logs, await logs.state(), at, 0)
    if logs.rules.is_rated:
        records, _ = await rating_replays.records_at(logs, at)
        banned = (await logs.state(records)).banned
    else:
        league = RunningLeague(logs.rules)
        await logs.read_through(1, lambda page: league.add(entry for entry in page if entry.at <= at))
        banned = (await logs.state(league.totals)).banned
        records = league.ranked_after(league.totals, banned)
    shown = {player: record for player, record in records.items() if record and player not in banned}
    return scans.Unranked(logs.layout, shown, {}, list(await _round_names(logs))).entries()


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
