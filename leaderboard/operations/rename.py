"""Moves a player to another id in every kept season, and merges the two accounts where both have played."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

from leaderboard.model import checks
from leaderboard.model.checks import PlayerId
from leaderboard.model.errors import ConflictError, InvalidInputError, RulesChangedError
from leaderboard.model.log import Logged
from leaderboard.operations import players, profiles, traces
from leaderboard.operations.history.logs import Logs, other_periods
from leaderboard.storage import inventory, scripts
from leaderboard.storage.context import BoardContext
from leaderboard.storage.inventory import SCORES, Slot
from leaderboard.storage.layout import LOG_KINDS, Layout

_SIDE_KEYS = "records", "round-details", "first-notes"
_LEFT_TO_THE_RULES = SCORES, "parked", "held", "waiting", "log-bases", "cohorts"
"""The script that knows the rules moves these. Whatever they have afterwards is a new score, for the next pass."""


async def rename(board: BoardContext, old: PlayerId, new: PlayerId) -> bool:
    old, new = checks.existing_id(old), checks.new_id(new)
    if old == new:
        raise InvalidInputError(f"{old!r} is both the old id and the new")
    owner, was_found = board.owner(await board.locate()), False
    for _ in range(traces.PASSES + 1):
        layout, labels = await other_periods(owner)
        if not (found := await traces.holding(owner, _slots_to_probe(layout, labels), old)):
            return was_found
        with suppress(RulesChangedError):
            await _pass_on(owner, layout, found, old, new)
        was_found = True
    raise ConflictError(f"{old!r} keeps getting scores on {owner.name!r}; stop those, and rename again")


def _slots_to_probe(layout: Layout, labels: list[str]) -> Iterator[Slot]:
    """Of a period that is beyond `keep`, only the history counts. Side keys may outlast another program's removal."""
    unkept = {label for label in labels if not layout.in_season(label).is_kept}
    for slot in inventory.slots(layout, [layout.label, *labels]):
        if slot.kind in LOG_KINDS or not (slot.season in unkept or slot.kind in _SIDE_KEYS):
            yield slot


async def _pass_on(owner: BoardContext, layout: Layout, found: list[Slot], old: str, new: str) -> None:
    """Each season changes in one step. The current one goes first, since it has the player's league."""
    seasons = [layout, *map(layout.in_season, {slot.season for slot in found if slot.season} - {layout.label or ""})]
    requests = [(each, {"old": old, "new": new} | await _from_history(owner, each, old, new)) for each in seasons]

    async def run(**how: bool) -> None:
        for season, request in requests:
            await owner.in_season(season.label).run_under(layout, scripts.RENAME, request | how)

    is_banned = await owner.transport.command(b"SMISMEMBER", layout.board_key("bans"), *map(checks.encode, (old, new)))
    if len(seasons) > 1 or any(is_banned):
        await run(check=True)
    for player in (new, old) if any(is_banned) else ():
        await players.ban(owner, player)
    await profiles.pass_on(owner, layout, old, new)
    await run()
    slots = inventory.slots(layout, [season.label for season in seasons])
    tasks = traces.tasks_for(layout, slots, {*found, *[Slot("bans")] * any(is_banned)})
    others = [task for task in tasks if task.name == "opponents" or task.slot.kind not in _LEFT_TO_THE_RULES]
    await traces.scrub(owner, traces.id_tasks() + others, old, new)


async def _from_history(owner: BoardContext, season: Layout, old: str, new: str) -> dict[str, Any]:
    """`later` and `corrected` of lua/scripts/rename.lua."""
    later: dict[int, dict[str, bool]] = {}
    corrected: list[int] = []
    if season.rules.history:
        logs = Logs(owner, season)
        state = await logs.state([old, new])
        for number in logs.own:
            if len(state.logs[number].latest.keys() | state.logs[number].bases.keys()) == 2:
                entries = await logs.of_players([old, new], state, [number])
                standing = sorted(entry for entry in (*entries[old], *entries[new]) if not entry.void)
                last_players = {entry.detail("round", ""): entry.player for entry in standing}
                later[number] = {name: True for name, player in last_players.items() if player == old}
                # An entry counts in several rolling windows, each of which has a record of its own.
                corrected += [number] * (not season.rules.span and _interfere(standing, season.rules.mode))
    return {"later": later, "corrected": corrected}


def _interfere(entries: Sequence[Logged], mode: str) -> bool:
    """Whether one account's entries would undo the other's in a replay, as a removal would."""
    return any(entry.mode != mode or entry.detail("only_existing") for entry in entries)
