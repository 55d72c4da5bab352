"""Changes that replay many players' histories: a freeze from a past time, and a change to `first` ties."""

from contextlib import suppress
from functools import partial

from leaderboard.model import times
from leaderboard.model.errors import ConflictError
from leaderboard.model.log import Logged, Secret
from leaderboard.operations.history import replays
from leaderboard.operations.history.logs import Logs, other_periods
from leaderboard.operations.history.whole_logs import WholeLogs
from leaderboard.operations.players import traces
from leaderboard.operations.steps import in_steps
from leaderboard.operations.writing import dates
from leaderboard.storage import scripts
from leaderboard.storage.context import BoardContext
from leaderboard.storage.layout import Layout

_TIES_UNORDERED = b"ties-unordered"


async def _logs_since(owner: BoardContext, at: int) -> list[Logs]:
    """The logs of each season that had not ended by `at`."""
    layout, labels = await other_periods(owner)
    seasons = (layout, *map(layout.in_season, labels))
    return [Logs(owner, each) for each in seasons if not each.season or each.season.end * times.SECOND > at]


async def check_known_since(owner: BoardContext, at: int) -> None:
    """Refuses if scores from `at` on may be in a base, from which they cannot be taken out again."""
    for logs in await _logs_since(owner, at):
        if (own := (await logs.state()).logs[1]).begins > max(at, own.floor):
            start = dates.show(own.begins, logs.layout)
            raise ConflictError(f"the history of {owner.name!r} begins at {start}, so it cannot be frozen before that")


async def hold_since(owner: BoardContext, at: int) -> None:
    """Takes the scores that are dated from `at` on off the board, and holds them."""
    for logs in await _logs_since(owner, at):
        players = {each.player: None for each in await logs.since(1, at) if each.at >= at}
        whole_logs = WholeLogs()
        for some in in_steps(players, replays.players_in_a_step(logs)):
            await replays.despite_writers(logs, partial(_restate, logs, whole_logs, some, at))


async def note_ties_unordered(owner: BoardContext, layout: Layout) -> None:
    """Call it before the rules change. If the work that follows is cut short, the next `create` then finishes it."""
    await owner.transport.write([(b"HSET", layout.board_key("calendar"), _TIES_UNORDERED, 1)], subject=owner.name)


async def order_ties_if_due(owner: BoardContext, layout: Layout) -> None:
    """Puts tied players in their order of arrival in the history, since an undo goes by that order."""
    mark = layout.board_key("calendar"), _TIES_UNORDERED
    if not (layout.rules.history and layout.rules.ties == "first" and await owner.transport.command(b"HEXISTS", *mark)):
        return
    every_season = await _logs_since(owner, 0)
    # A rolling window replays the logs of several periods, so all are numbered before the first replay.
    players = [await _number_arrivals(logs) for logs in every_season]
    for logs, of_season in zip(every_season, players, strict=True):
        whole_logs = WholeLogs()
        for some in in_steps(of_season, replays.players_in_a_step(logs)):
            # Players whom another program has written to stay as the conversion listed them.
            with suppress(ConflictError):
                await replays.despite_writers(logs, partial(_restate, logs, whole_logs, some, None))
    await owner.transport.write([(b"HDEL", *mark)], subject=owner.name)


async def _number_arrivals(logs: Logs) -> list[str]:
    """Numbers the scores that have the same time, as the tie rule `first` would have. Returns the logs' players."""
    players: dict[str, None] = {}
    backdated: set[int] = set()

    def take(page: list[Logged]) -> None:
        players.update(dict.fromkeys(entry.player for entry in page))
        backdated.update(entry.log for entry in page if entry.detail("at"))

    for number in logs.own:
        await logs.read_through(number, take)
        if number in backdated:
            await traces.number_arrivals(logs.owner, logs.layout.standings[number - 1], logs.layout.label)
    return list(players)


async def has_best_scores(owner: BoardContext) -> bool:
    """Whether any entry has the mode `best`, and so would count differently under another order."""
    modes: set[str] = set()
    for logs in await _logs_since(owner, 0):
        for number in logs.own:
            await logs.read_through(number, lambda page: modes.update(entry.mode for entry in page))
    return "best" in modes


async def _restate(logs: Logs, whole_logs: WholeLogs, players: list[str], held_from: int | None) -> None:
    histories = await replays.load(logs, players, whole_logs)
    entries = {player: histories.entries[player] for player in players}
    secret = None if held_from is None else Secret(histories.state.now, held_from)
    restated = replays.restated(logs, histories, entries, shown_too=True, secret=secret, restamp=not secret)
    await logs.run(scripts.RESTATE, {"restated": restated, "quietly": True})
