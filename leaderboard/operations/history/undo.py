"""Takes submissions back."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import partial
from operator import attrgetter

from leaderboard.model import log
from leaderboard.model.errors import InvalidInputError, LeaderboardError
from leaderboard.model.log import REMOVE, Address, Logged
from leaderboard.model.results import Submission
from leaderboard.operations.history import restating
from leaderboard.operations.history.logs import Logs, by_player, with_history
from leaderboard.operations.history.restating import Histories
from leaderboard.storage import scripts
from leaderboard.storage.context import BoardContext
from leaderboard.storage.layout import Layout
from leaderboard.storage.refusals import refusal

_ENTRIES_IN_A_STEP = 5000
_MOST_WITH_OWN_EVENTS = 2


async def void(board: BoardContext, given: object) -> list[Submission]:
    ids = [given] if isinstance(given, str) or not isinstance(given, Iterable) else list(given)
    done: list[Submission] = []

    async def take_back(layout: Layout) -> None:
        if layout.cohort:
            raise refusal("COHORT", board.name)
        seasons: defaultdict[str | None, list[Address]] = defaultdict(list)
        for each in ids:
            address = log.parse_id(each, layout.rules)
            seasons[address.season].append(address)
        # Every id is looked up before the first change.
        found = []
        for label, addresses in seasons.items():
            logs = Logs(board, layout.in_season(label) if label else layout)
            found.append((logs, await _entries(logs, addresses)))
        for logs, entries in found:
            for some in _in_steps(logs, entries):
                attempt = partial(_void, logs, some, quietly=len(entries) > _MOST_WITH_OWN_EVENTS)
                done.extend(await restating.despite_writers(logs, attempt))

    try:
        await with_history(board, take_back)
    except LeaderboardError as error:
        if done:
            error.args = (f"{error} ({len(done):,} of the submissions were taken back before that)",)
        raise
    return sorted(done, key=attrgetter("received"), reverse=True)


async def _entries(logs: Logs, addresses: Sequence[Address]) -> list[Logged]:
    """Those that still stand."""
    chains = list(dict.fromkeys((logs.number_of(each.league), each.moment) for each in addresses))
    state = await logs.state()
    entries = await logs.follow(chains, 1) if logs.tables() and (logs.rules.span or logs.layout.is_kept) else []
    known = {(e.log, e.moment) for e in entries if e.mode != REMOVE and e.moment >= state.logs[e.log].kept_from}
    for address in addresses:
        if (logs.number_of(address.league), address.moment) not in known:
            raise InvalidInputError(
                f"the history of {logs.layout.owner!r} has no submission {str(address)!r}; it may be older than the "
                "history keeps, or from before a reset or a replacement"
            )
    return [entry for entry in entries if not entry.void]


def _in_steps(logs: Logs, entries: Iterable[Logged]) -> Iterator[list[Logged]]:
    """Each player's entries go together, so that their history is replayed once."""
    step: list[Logged] = []
    players: set[str] = set()
    for player, own in by_player(entries).items():
        for start in range(0, len(own), _ENTRIES_IN_A_STEP):
            if len(players) >= restating.players_in_a_step(logs) or len(step) >= _ENTRIES_IN_A_STEP:
                yield step
                step, players = [], set()
            step += own[start : start + _ENTRIES_IN_A_STEP]
            players |= {player, *(entry.detail("opponent", player) for entry in step[-len(own) :])}
    if step:
        yield step


async def _void(logs: Logs, targets: Sequence[Logged], *, quietly: bool) -> list[Submission]:
    """One atomic step. Returns the submissions that no other client had taken back first."""
    opponents = filter(None, (entry.detail("opponent") for entry in targets))
    histories = await restating.load(logs, [*(entry.player for entry in targets), *opponents])
    wanted = {(entry.log, entry.moment) for entry in targets}
    present = [e for own in histories.entries.values() for e in own if (e.log, e.moment) in wanted]
    if len(present) < len(targets):
        # A rename may have given the entries to another id since they were looked up.
        now = await logs.follow(list(wanted), 1)
        if len(now) == len(targets) and {entry.player for entry in now} != {entry.player for entry in targets}:
            return await _void(logs, now, quietly=quietly)
        raise refusal("BEFORE_BASE", logs.layout.owner, repr(targets[0].player))
    standing = [entry for entry in present if not entry.void]
    standing += [_other_side(logs, histories, entry) for entry in standing if entry.detail("opponent")]
    voided = by_player({(entry.log, entry.moment): entry for entry in standing if not entry.void}.values())
    if not voided:
        return []
    for own in voided.values():
        restating.check_after_base(logs, histories, own)

    restated = await restating.restated(logs, histories, _without(histories, voided), shown_too=True)
    for player, own in voided.items():
        ids = restated[player]["void"] = {}
        for entry in own:
            ids.setdefault(entry.log, []).append(log.stream_id(entry.moment))
    await logs.run(scripts.RESTATE, {"restated": restated, "quietly": quietly})
    entries = (entry for own in voided.values() for entry in own)
    return [logs.submission(each._replace(void=1), histories.state) for each in entries]


def _without(histories: Histories, voided: Mapping[str, list[Logged]]) -> dict[str, list[Logged]]:
    gone = {(entry.log, entry.moment) for own in voided.values() for entry in own}
    return {player: [e for e in histories.entries[player] if (e.log, e.moment) not in gone] for player in voided}


def _other_side(logs: Logs, histories: Histories, side: Logged) -> Logged:
    """The home side of a match is logged just before the other."""
    opponent, is_away = side.detail("opponent"), side.detail("away", False)
    candidates = [
        each
        for each in histories.entries[opponent]
        if each.write == side.write and (each.moment < side.moment) == is_away and each.detail("opponent")
    ]
    if not candidates:
        raise refusal("BEFORE_BASE", logs.layout.owner, repr(opponent))
    return min(candidates, key=lambda each: abs(each.moment - side.moment))
