"""Replays a rated board's history, for an undo, an erasure or past standings.

A rating depends on those of the opponents, so a replay takes in every game, and not one player's.
"""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import chain
from typing import Any

from leaderboard.model import log
from leaderboard.model.errors import ConflictError
from leaderboard.model.log import REMOVE, Base, Logged
from leaderboard.model.records import Record, from_kept, to_kept, to_stored
from leaderboard.operations.history.logs import Logs
from leaderboard.operations.reading import scans
from leaderboard.operations.steps import in_steps
from leaderboard.scoring.rated_games import Game, Games, Ratings
from leaderboard.storage import scripts
from leaderboard.storage.refusals import refusal

MOST_LATER_GAMES = 100_000
_PLAYERS_IN_A_STEP = 1000
_GAMES_IN_A_STEP = 5000
_MOST_WITH_OWN_EVENTS = 2

Records = Mapping[str, Record | None]


async def _at_bases(logs: Logs) -> tuple[Ratings, int]:
    """The ratings that a replay starts from, and the moment of the last entry that they cover."""
    bases = (await logs.state(await logs.players_with_bases([1]))).logs[1].bases
    ratings = Ratings(logs.rules, {player: from_kept(base.record) for player, base in bases.items()})
    return ratings, max((base.moment for base in bases.values()), default=0)


async def _read_games(logs: Logs, after: int, take: Callable[[Game], object]) -> None:
    games = Games()
    await logs.read_through(1, lambda page: list(map(take, games.in_page(page))), after + 1)


async def records_at(logs: Logs, moment: int) -> tuple[Records, int]:
    """The records after every game that had begun by `moment`, and the moment of the last entry that they cover."""
    ratings, last = await _at_bases(logs)

    def take(game: Game) -> None:
        nonlocal last
        if game[0].moment <= moment:
            ratings.replay([game])
            last = game[-1].moment
            # The players of an undone game are listed too, so that a base can always say where a replay starts.
            ratings.records |= {entry.player: ratings.records.get(entry.player) for entry in game}

    await _read_games(logs, last, take)
    return ratings.records, last


async def start_after(logs: Logs, player: str) -> None:
    """Makes later replays start after the player's last game, so that their entries can go. It needs the lock."""
    if not (moment := (await logs.state([player])).logs[1].latest.get(player)):
        return
    records, last = await records_at(logs, moment)
    bases = [(each, Base(last, last, False, to_kept(record, logs.rules))) for each, record in records.items()]
    for some in in_steps(bases, _PLAYERS_IN_A_STEP):
        await logs.store_bases(some, begins=last)


async def void(logs: Logs, targets: Sequence[Logged]) -> list[Logged]:
    """Takes back the games of these entries, and rates the later ones again. Returns the entries that it made void."""
    async with logs.lock:
        await logs.lock.take()
        moments = {entry.moment for entry in targets}
        before, later = await _from_first(logs, targets, moments)
        undone = [game for game in later if any(entry.moment in moments for entry in game)]
        _check_no_removal(logs, later, undone)
        after, gone = Ratings(logs.rules, dict(before.records)), {game[0].moment for game in undone}
        for some in in_steps(later, _GAMES_IN_A_STEP):
            before.replay(some)
            after.replay(game for game in some if game[0].moment not in gone)
            await logs.lock.renew()
        changed = {each: new for each, old in before.records.items() if (new := after.records.get(each)) != old}
        await _check_present(logs, before.records, changed)
        quietly = len(changed) > _MOST_WITH_OWN_EVENTS
        for records, entries in _steps_of_undo(changed, undone):
            await _store(logs, records, entries, quietly)
        return [entry._replace(void=1) for game in undone for entry in game]


async def _from_first(logs: Logs, targets: Sequence[Logged], moments: set[int]) -> tuple[Ratings, list[Game]]:
    """The ratings before the first game that is to be undone, and the games that stand from that one on."""
    (ratings, start), first = await _at_bases(logs), min(targets)
    if first.moment <= start:
        raise ConflictError(
            f"a player who has since been erased from {logs.layout.owner!r} played in that game or a later one, so "
            "the ratings cannot be worked out without it"
        )
    later, left = list[Game](), MOST_LATER_GAMES

    def take(game: Game) -> None:
        nonlocal left
        if game[-1].moment < first.moment:
            ratings.replay([game])
        elif not game[0].void and left >= 0:
            later.append(game)
            left -= moments.isdisjoint(entry.moment for entry in game)

    await _read_games(logs, start, take)
    if left < 0:
        raise ConflictError(
            f"more than {MOST_LATER_GAMES:,} games on {logs.layout.owner!r} came after that one, "
            "which is too many to rate again"
        )
    return ratings, later


def _check_no_removal(logs: Logs, later: Sequence[Game], undone: Sequence[Game]) -> None:
    removed = {game[0].player: game[0].moment for game in later if game[0].mode == REMOVE}
    for entry in chain.from_iterable(undone):
        if entry.moment < removed.get(entry.player, 0):
            raise refusal("BEFORE_BASE", logs.layout.owner, repr(entry.player))


async def _check_present(logs: Logs, before: Records, changed: Records) -> None:
    """Refuses unless each stored rating is the old one or, after an undo that was cut short, the new one.

    The comparison is loose, since machines differ in the last digits.
    """
    present = await scans.scores(logs.owner, logs.lock.renew)
    for player in changed.keys() & present.keys():
        records = filter(None, (before[player], changed[player]))
        if not any(math.isclose(record.score, present[player], abs_tol=1e-6) for record in records):
            raise ConflictError(
                f"the history of {logs.layout.owner!r} does not give the rating that {player!r} has, as after another "
                "program's write, so the ratings cannot be worked out anew"
            )


def _steps_of_undo(changed: Records, undone: Sequence[Game]) -> Iterator[tuple[Records, list[Logged]]]:
    """A small undo is one step. In a large undo the games become void last, so that a repeat finishes it."""
    records, entries = dict[str, Record | None](), list[Logged]()
    for player, record in changed.items():
        if len(records) == _PLAYERS_IN_A_STEP:
            yield records, []
            records = {}
        records[player] = record
    for game in undone:
        if len(entries) >= _PLAYERS_IN_A_STEP:
            yield records, entries
            records, entries = {}, []
        entries += game
    if entries:
        yield records, entries


async def _store(logs: Logs, records: Records, void: Sequence[Logged], quietly: bool) -> None:
    versions = (await logs.state({*records, *(entry.player for entry in void)}, with_versions=True)).versions
    restated: dict[str, Any] = {player: {"version": version, "sets": []} for player, version in versions.items()}
    for player, record in records.items():
        restated[player]["sets"] = [
            {"set": 1, "record": to_stored(record, logs.rules), "stamp": False, "changed": True}
        ]
    for entry in void:
        restated[entry.player].setdefault("void", {1: []})[1].append(log.stream_id(entry.moment))
    await logs.run(scripts.RESTATE, {"restated": restated, "quietly": quietly})
