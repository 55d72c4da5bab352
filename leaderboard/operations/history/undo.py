"""Takes submissions back."""

from bisect import bisect, bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache, partial
from operator import attrgetter

from leaderboard.model import log
from leaderboard.model.errors import ConflictError, InvalidInputError, LeaderboardError
from leaderboard.model.log import LEAVE, REMOVE, TOGETHER, Address, Logged
from leaderboard.model.results import Submission
from leaderboard.model.values import MATCH_VALUES
from leaderboard.operations.history import replays
from leaderboard.operations.history.logs import Logs, State, by_player, with_history
from leaderboard.operations.history.replays import Histories
from leaderboard.operations.history.whole_logs import WholeLogs
from leaderboard.operations.opponents import follow_ups, head_to_head, rating_replays
from leaderboard.operations.steps import in_steps
from leaderboard.storage import scripts
from leaderboard.storage.context import BoardContext
from leaderboard.storage.layout import Layout
from leaderboard.storage.refusals import refusal

_ENTRIES_IN_A_STEP = 20_000
_MOST_WITH_OWN_EVENTS = 2


async def void(board: BoardContext, given: object) -> list[Submission]:
    given = given.values() if isinstance(given, Mapping) else given
    ids = [given] if isinstance(given, str) or not isinstance(given, Iterable) else list(given)
    done: list[Submission] = []

    async def take_back(layout: Layout) -> None:
        if layout.cohort:
            raise refusal("COHORT", board.name)
        seasons: defaultdict[str | None, list[Address]] = defaultdict(list)
        for each in ids:
            address = log.parse_id(each, layout.rules)
            seasons[address.season].append(address)
        await follow_ups.finish(board, layout, seasons)
        # Every id is looked up before the first change.
        found, whole_logs = [], WholeLogs()
        for label, addresses in seasons.items():
            logs = Logs(board, layout.in_season(label) if label else layout)
            found.append((logs, await _entries(logs, whole_logs, addresses)))
        for logs, entries in found:
            if layout.rules.is_rated:
                gone = await rating_replays.void(logs, entries) if entries else []
                done.extend(logs.submissions(gone, await logs.state()))
                continue
            quietly, taken = len(entries) > _MOST_WITH_OWN_EVENTS, set[tuple[int, int]]()
            for some in _by_player_in_steps(logs, entries):
                # The other side of a match may have gone in an earlier step.
                if left := [entry for entry in some if (entry.log, entry.moment) not in taken]:
                    state, gone = await replays.despite_writers(logs, partial(_void, logs, whole_logs, left, quietly))
                    taken.update((entry.log, entry.moment) for entry in gone)
                    done.extend(logs.submissions(gone, state))

    try:
        await with_history(board, take_back)
    except LeaderboardError as error:
        if done:
            error.args = (f"{error} ({len(done):,} of the submissions were taken back before that)",)
        raise
    return sorted(done, key=attrgetter("received"), reverse=True)


async def _entries(logs: Logs, whole_logs: WholeLogs, addresses: Sequence[Address]) -> list[Logged]:
    """The entries at these addresses that are not void, with the other entries of any `update` among them."""
    moments: defaultdict[int, set[int]] = defaultdict(set)
    for each in addresses:
        moments[logs.number_of(each.league)].add(each.moment)
    state, entries = await logs.state(with_versions=True), []
    for number in moments if logs.tables() and (logs.rules.span or logs.layout.is_kept) else ():
        entries += await whole_logs.at_moments(logs, state, number, moments[number])
    known = {(e.log, e.moment) for e in entries if e.mode != REMOVE and e.moment >= state.logs[e.log].kept_from}
    for address in addresses:
        if (logs.number_of(address.league), address.moment) not in known:
            raise InvalidInputError(
                f"the history of {logs.layout.owner!r} has no submission {str(address)!r}; it may be older than the "
                "history keeps, or from before a reset or a replacement"
            )
    standing = [entry for entry in entries if not entry.void]
    if logs.rules.head_to_head and any(map(_has_lost_its_opponent, standing)):
        raise ConflictError(f"the other side has been erased from {logs.layout.owner!r}, so the match cannot be undone")
    for write, count in {each.write: each.detail(TOGETHER) for each in standing if each.detail(TOGETHER)}.items():
        standing += await _of_update(logs, state, write, count)
    return list({(entry.log, entry.moment): entry for entry in standing}.values())


async def _of_update(logs: Logs, state: State, write: int, count: int) -> list[Logged]:
    kept = [
        each
        for number, own in state.logs.items()
        for each in await logs.page(number, log.stream_id(write), "+", count)
        if each.write == write and each.moment >= own.kept_from
    ]
    # If no log has been trimmed that far, the entries that are missing are those of erased players.
    if len(kept) < count and any(write <= own.trimmed_write or write < own.kept_from for own in state.logs.values()):
        raise ConflictError(f"the history of {logs.layout.owner!r} no longer has all of that update")
    standing = [each for each in kept if not each.void]
    # The undo may take several steps, so whatever would refuse a later step is checked first.
    for some in _by_player_in_steps(logs, standing):
        histories = await replays.load(logs, list(own_entries := by_player(some)), WholeLogs())
        for entries in own_entries.values():
            replays.check_after_base(logs, histories, entries)
    return standing


def _has_lost_its_opponent(entry: Logged) -> bool:
    return entry.detail("values", {}).keys() == set(MATCH_VALUES) and not entry.detail("opponent")


def _by_player_in_steps(logs: Logs, entries: Iterable[Logged]) -> Iterator[list[Logged]]:
    """Each player's entries go together, so that their history is replayed once."""
    step: list[Logged] = []
    players: set[str] = set()
    for player, own in by_player(entries).items():
        for some in in_steps(own, _ENTRIES_IN_A_STEP):
            if len(players) >= replays.players_in_a_step(logs) or len(step) >= _ENTRIES_IN_A_STEP:
                yield step
                step, players = [], set()
            step += some
            players |= {player, *(entry.detail("opponent", player) for entry in some)}
    if step:
        yield step


async def _void(
    logs: Logs, whole_logs: WholeLogs, targets: Sequence[Logged], quietly: bool
) -> tuple[State, list[Logged]]:
    """One atomic step. Returns the entries that no other client had taken back first."""
    opponents = filter(None, (entry.detail("opponent") for entry in targets))
    histories = await replays.load(logs, [*(entry.player for entry in targets), *opponents], whole_logs)
    wanted = {(entry.log, entry.moment) for entry in targets}
    present = [e for own in histories.entries.values() for e in own if (e.log, e.moment) in wanted]
    if len(present) < len(targets):
        # A rename may have given the entries to another id since they were looked up.
        now = await logs.follow(list(wanted), 1)
        if len(now) == len(targets) and {entry.player for entry in now} != {entry.player for entry in targets}:
            return await _void(logs, whole_logs, now, quietly)
        raise refusal("BEFORE_BASE", logs.layout.owner, repr(targets[0].player))
    standing = [entry for entry in present if not entry.void]
    standing += _other_sides(logs, histories, standing)
    voided = by_player({(entry.log, entry.moment): entry for entry in standing if not entry.void}.values())
    if not voided:
        return histories.state, []
    for own in voided.values():
        replays.check_after_base(logs, histories, own)

    left = _without(histories, voided)
    for team, own in voided.items() if logs.rules.members else ():
        _check_no_later_transfer(own, left[team])
    restated = replays.restated(logs, histories, left, shown_too=True)
    for player, own in voided.items():
        ids = restated[player]["void"] = {}
        for entry in own:
            ids.setdefault(entry.log, []).append(log.stream_id(entry.moment))
    request = {"restated": restated, "quietly": quietly}
    if logs.rules.head_to_head:
        await head_to_head.restate(logs, request, [entry for own in voided.values() for entry in own])
    else:
        await logs.run(scripts.RESTATE, request)
    whole_logs.drop_voided(logs, voided)
    return histories.state, [Logged._make((*entry[:-1], 1)) for own in voided.values() for entry in own]


def _without(histories: Histories, voided: Mapping[str, list[Logged]]) -> dict[str, list[Logged]]:
    gone = {(entry.log, entry.moment) for own in voided.values() for entry in own}
    return {player: [e for e in histories.entries[player] if (e.log, e.moment) not in gone] for player in voided}


def _check_no_later_transfer(voided: Sequence[Logged], others: Sequence[Logged]) -> None:
    """The transfer has taken the member's score out of the team, so the undo would not reach it."""
    transfers = {each.detail("member"): each for each in sorted(others) if each.mode == LEAVE and not each.void}
    for entry in voided:
        if (member := entry.detail("member")) and member in transfers and entry.moment < transfers[member].moment:
            raise ConflictError(f"the member has left {entry.player!r} since then; undo that transfer first")


def _other_sides(logs: Logs, histories: Histories, entries: Iterable[Logged]) -> list[Logged]:
    """The other side of each entry that is part of a match. The home side is logged just before the away side."""
    found, moment_of = [], attrgetter("moment")
    in_order = cache(lambda player: sorted(histories.entries[player], key=moment_of))
    for side in entries:
        if opponent := side.detail("opponent"):
            others = in_order(opponent)
            at = (
                bisect_left(others, side.moment, key=moment_of) - 1
                if side.detail("away")
                else bisect(others, side.moment, key=moment_of)
            )
            if not (0 <= at < len(others) and others[at].write == side.write and others[at].detail("opponent")):
                raise refusal("BEFORE_BASE", logs.layout.owner, repr(opponent))
            found.append(others[at])
    return found
