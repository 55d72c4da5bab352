"""Moves a player to another id in every kept season, and merges the two accounts where both have played."""

from contextlib import suppress
from functools import partial
from typing import Any

from leaderboard.model import checks
from leaderboard.model.checks import PlayerId
from leaderboard.model.errors import ConflictError, InvalidInputError, LeaderboardError, RulesChangedError
from leaderboard.model.log import Logged
from leaderboard.operations import discovery, players, profiles, traces
from leaderboard.operations.history.logs import Logs, other_periods
from leaderboard.storage import inventory, scripts
from leaderboard.storage.context import BoardContext, Connection
from leaderboard.storage.inventory import SCORES, Slot
from leaderboard.storage.layout import LOG_KINDS, Layout
from leaderboard.transport.base import Transport
from leaderboard.transport.pipelining import side_by_side

_OUTLAST_THEIR_SCORE = "records", "round-details", "first-notes"
"""These keep a player whom another program has removed, so they do not show that there is one."""
_MOVED_WITH_THE_RECORDS = SCORES, "parked", "held", "waiting", "log-bases", "cohorts"
"""lua/scripts/rename.lua sees to these. Whatever they have afterwards is a new score, for the next pass."""


async def rename(board: BoardContext, old: PlayerId, new: PlayerId) -> bool:
    old, new = _checked(old, new)
    owner, was_found = board.owner(await board.locate()), False
    for _ in range(traces.PASSES + 1):
        layout, labels = await other_periods(owner)
        # Of a period that is beyond `keep`, only the history counts.
        unkept = {label for label in labels if not layout.in_season(label).is_kept}
        every_slot = inventory.slots(layout, [layout.label, *labels])
        slots = [slot for slot in every_slot if slot.kind in LOG_KINDS or slot.season not in unkept]
        found = await traces.holding(owner, (slot for slot in slots if slot.kind not in _OUTLAST_THEIR_SCORE), old)
        if not found:
            return was_found
        with suppress(RulesChangedError):
            await _move(owner, layout, slots, found, old, new)
        was_found = True
    raise ConflictError(f"{old!r} keeps coming back on {owner.name!r}; stop their scores, and rename again")


async def rename_everywhere(connection: Connection, old: PlayerId, new: PlayerId) -> list[str]:
    """The profile that boards share goes last, once no board has the old id."""
    (old, new), transport = _checked(old, new), connection.transport
    names = sorted(await discovery.metadata_keys(transport))

    async def on_board(name: str, sharing: Transport) -> bool:
        return await rename(connection.board(name).through(sharing), old, new)

    outcomes = await side_by_side(transport, [partial(on_board, name) for name in names])
    if failures := [each for each in outcomes if isinstance(each, LeaderboardError)]:
        failures[0].args = (f"{failures[0]} (boards that may still have the old id: {len(failures):,})",)
        raise failures[0]
    await profiles.hand_over(transport, checks.SHARED_PROFILES, old, new, deletes=True)
    return [name for name, was_found in zip(names, outcomes, strict=True) if was_found]


def _checked(old: PlayerId, new: PlayerId) -> tuple[str, str]:
    old, new = checks.existing_id(old), checks.new_id(new)
    if old == new:
        raise InvalidInputError(f"{old!r} is both the old id and the new")
    return old, new


async def _move(owner: BoardContext, layout: Layout, slots: list[Slot], found: list[Slot], old: str, new: str) -> None:
    """What no probe would find goes first, so that a repeat finishes a call that was cut short."""
    labels = {
        slot.season for slot in (slots if layout.rules.span else found) if slot.season and slot.season != layout.label
    }
    # The current season goes first, since it has the player's league.
    seasons = [layout, *map(layout.in_season, labels)]
    requests = [(each, {"old": old, "new": new} | await _from_history(owner, each, old, new)) for each in seasons]

    async def move_records(**how: bool) -> None:
        for season, request in requests:
            await owner.in_season(season.label).run_under(layout, scripts.RENAME, request | how)

    await move_records(check=True)
    bans = await owner.transport.command(b"SMISMEMBER", layout.board_key("bans"), *map(checks.encode, (old, new)))
    if any(bans):
        await players.ban(owner, new)
        await players.ban(owner, old)
        found = [*found, Slot("bans")]
    searches = list(traces.searches(layout, slots, found))
    await traces.scrub(owner, [task for task in searches if task.name != "moves"], old, new)
    if not layout.rules.has_application_profiles:
        await profiles.hand_over(owner.transport, layout.rules.profiles, old, new, deletes=layout.has_own_profiles)
    await move_records()
    # Moving a past season's records notes its moves, under the old id. The player's league shows that until the end.
    moves = [task for task in searches if task.name == "moves" and layout.rules.leagues]
    rest = traces.removals(slot for slot in found if slot.kind not in _MOVED_WITH_THE_RECORDS)
    await traces.scrub(owner, moves + rest, old, new)


async def _from_history(owner: BoardContext, season: Layout, old: str, new: str) -> dict[str, Any]:
    """What lua/scripts/rename.lua and lua/history/renaming.lua need to know of the two accounts' entries."""
    later: dict[str, bool] = {}
    corrected: dict[int, bool] = {}
    if season.rules.history:
        logs = Logs(owner, season)
        state, counted = await logs.state([old, new]), logs.shown().logs
        if len({player for each in counted for player in (*state.logs[each].latest, *state.logs[each].bases)}) == 2:
            entries = await logs.of_players([old, new], state, counted)
            standing = sorted(entry for entry in (*entries[old], *entries[new]) if not entry.void)
            last_players = {entry.detail("round", ""): entry.player for entry in standing}
            later = {name: True for name, player in last_players.items() if player == old}
            overruling = (entry for entry in standing if _overrules_earlier_ones(entry, season.rules.mode))
            corrected = {logs.shown().set_of(entry.log): True for entry in overruling}
    return {"later": later, "corrected": corrected, "rebases": bool(season.rules.span)}


def _overrules_earlier_ones(entry: Logged, mode: str) -> bool:
    """In one replay, a removal or a correction of one account would wipe the other's earlier scores."""
    return entry.mode != mode or bool(entry.detail("only_existing"))
