"""Moves a player to another id in every kept season, and merges the two accounts where both have played."""

from collections.abc import Mapping
from contextlib import suppress
from functools import partial
from typing import Any

from leaderboard.model import checks
from leaderboard.model.checks import SHARED_PROFILES, PlayerId
from leaderboard.model.errors import ConflictError, InvalidInputError, RulesChangedError
from leaderboard.model.log import Logged
from leaderboard.model.records import OWN
from leaderboard.model.rule_checks import opponents_rule
from leaderboard.model.rules import Rules
from leaderboard.operations.history.logs import Logs
from leaderboard.operations.lock import Lock, with_lock
from leaderboard.operations.opponents import follow_ups
from leaderboard.operations.players import merged_accounts, moderation, profiles, team_members, traces
from leaderboard.operations.players.merged_accounts import Overlap
from leaderboard.operations.players.scope import Scope
from leaderboard.operations.players.traces import LATEST, Task, Whereabouts
from leaderboard.storage import scripts
from leaderboard.storage.context import BoardContext
from leaderboard.storage.inventory import SCORES
from leaderboard.storage.layout import Layout

_TRIES_WITHOUT_LOCK = 3
_MOVED_AFTER_THE_RECORDS = LATEST, "stayed", "bans"
"""lua/scripts/rename.lua sees to the other keys that a probe can find the id in."""


async def rename(board: BoardContext, old: PlayerId, new: PlayerId, *, copies_shared_profile: bool = True) -> bool:
    old, new = _checked(old, new)
    owner = board.owner(await board.locate())
    for passes in range(traces.PASSES + 1):
        with suppress(RulesChangedError):
            now = await _after_follow_ups(owner, old, whereabouts := await traces.find(owner, old))
            if not whereabouts.found:
                if not passes:
                    call = f"server.rename({old!r}, {new!r}, boards={owner.name!r})"
                    await team_members.check_is_no_member(owner, whereabouts.layout, old, call)
                return passes > 0
            if await _Move(owner, old, new).run(now, copies_shared_profile):
                return True
    raise ConflictError(f"{old!r} keeps coming back on {owner.name!r}; stop their scores, and rename again")


async def rename_in(scope: Scope, old: PlayerId, new: PlayerId, dry_run: bool) -> list[str]:
    """The shared profile moves last. It stays if a board outside the scope needs it, since it may be someone else's."""
    (old, new), prefixes = _checked(old, new), set[str]()
    as_member = await scope.boards_of_member(old)

    async def changes(board: BoardContext) -> bool:
        prefixes.add((await board.locate()).rules.profiles)
        if board.name in as_member:
            return await team_members.rename(board, old, new, dry_run)
        if dry_run:
            return bool((await traces.find(board, old)).found)
        return await rename(board, old, new, copies_shared_profile=False)

    changed = await scope.where(await scope.changeable(), changes, "may still have the old id")
    if not dry_run and SHARED_PROFILES + old in (await scope.profiles(old, prefixes))[0]:
        await profiles.hand_over(scope.connection.transport, SHARED_PROFILES, old, new, deletes=True)
    return changed


async def _after_follow_ups(
    owner: BoardContext, player: str, now: Whereabouts, lock: Lock | None = None
) -> Whereabouts:
    """Where the player is once an earlier rename that was cut short has reached the history."""
    if await follow_ups.finish(owner, now.layout, {slot.season for slot in now.slots if slot.kind == LATEST}, lock):
        return await traces.find(owner, player)
    return now


def _checked(old: PlayerId, new: PlayerId) -> tuple[str, str]:
    old, new = checks.existing_id(old), checks.new_id(new)
    if old == new:
        raise InvalidInputError(f"{old!r} is both the old id and the new")
    return old, new


class _Move:
    """One pass over a board. The rename takes effect when the records move; a later score starts a new player."""

    def __init__(self, owner: BoardContext, old: str, new: str) -> None:
        self._owner, self._old, self._new = owner, old, new
        self._last_entry = 0
        """The moment of the old id's last entry in any log, before the records moved."""

    async def run(self, before: Whereabouts, copies_shared_profile: bool) -> bool:
        """Returns whether the rename is complete.

        The keys that no probe would find are changed first, so that a repeat finishes a call that was cut short.
        """
        owner, layout, old, new = self._owner, before.layout, self._old, self._new
        await self._check_no_merge(before)
        for season in _seasons(before):
            # This raises if the accounts cannot be merged. It gives nothing if the reply was lost.
            while not merged_accounts.request(await self._run_in(season, {}), season.rules, Overlap()):
                pass
        if any(await owner.transport.command(b"SMISMEMBER", layout.board_key("bans"), *map(checks.encode, (old, new)))):
            await moderation.ban(owner, new, refuses_member=False)
            await moderation.ban(owner, old)
        searches = [task for task in traces.searches(*before) if task.name not in ("moves", "log")]
        await traces.scrub(owner, searches, old, new)
        prefix = layout.rules.profiles
        if not layout.rules.has_application_profiles and (copies_shared_profile or prefix != SHARED_PROFILES):
            await profiles.hand_over(owner.transport, prefix, old, new, deletes=layout.has_own_profiles)
        return await with_lock(owner, partial(self._move, layout.rules))

    async def _move(self, rules: Rules, lock: Lock) -> bool:
        owner, old = self._owner, self._old
        # A score reaches several windows at once, and in a history it changes which account scored last.
        if rules.span or rules.history or rules.looks_at_opponents:
            await lock.take()
        now = await _after_follow_ups(owner, old, await traces.find(owner, old), lock)
        await self._check_no_merge(now)
        has_league = await self._move_records(now, lock)
        await lock.hold_only_replays()
        # The searches are repeated for the ids and opponents of the scores that came before the records moved.
        tasks = [task for task in traces.searches(*now) if task.name != "moves"]
        tasks += traces.removals(slot for slot in now.found if slot.kind in _MOVED_AFTER_THE_RECORDS)
        await traces.scrub(owner, tasks, old, self._new, lock, until_moment=self._last_entry)
        await follow_ups.close(owner, now.layout, [season.label for season in _seasons(now)], lock)
        return has_league

    async def _check_no_merge(self, old: Whereabouts) -> None:
        """Two accounts that have played each other, or the same opponents, have no joint rating or head-to-head."""
        rules = old.layout.rules
        if not (rules.looks_at_opponents or rules.members):
            return
        if _played(old) & _played(await traces.find(self._owner, self._new)):
            both = f"{self._old!r} and {self._new!r} have both played on {self._owner.name!r}"
            if rules.members:
                raise ConflictError(f"{both}, and teams cannot be merged; transfer the members instead")
            raise ConflictError(
                f"{both}, and accounts cannot be merged under {opponents_rule(rules)}; "
                + (
                    f"undo the games of {self._old!r}, and enter them again as {self._new!r}"
                    if rules.history
                    else f"without a history no game can be undone, so remove {self._old!r} or enter all the games anew"
                )
            )

    async def _move_records(self, now: Whereabouts, lock: Lock) -> bool:
        """Returns False if the season has ended meanwhile, so that the league stays with the old id."""
        *others, current = [(season, await self._overlap(season, lock)) for season in _seasons(now)]
        for season, overlap in others:
            await self._merge_in(season, overlap, lock)
        # Moving a past season's records notes its moves, under the old id. The current season goes last, so
        # that the old id keeps its league for as long as anything else is left to do.
        moved = [Task("moves", slot) for slot in now.slots if slot.kind == "moved" and now.layout.rules.leagues]
        await traces.scrub(self._owner, moved, self._old, self._new)
        return await self._merge_in(*current, lock)

    async def _merge_in(self, season: Layout, overlap: Overlap, lock: Lock) -> bool:
        request, tries = dict[str, Any](), 0
        while isinstance(reply := await self._run_in(season, request | {"lock": lock.token}), dict):
            request = merged_accounts.request(reply, season.rules, overlap)
            if (tries := tries + 1) > _TRIES_WITHOUT_LOCK:
                await lock.take()
        return bool(reply)

    async def _run_in(self, season: Layout, request: Mapping[str, Any]) -> Any:
        request = {**request, "old": self._old, "new": self._new}
        if season.rules.looks_at_opponents:
            request["follow_up"] = follow_ups.rename_note(self._old, self._new, self._last_entry)
        return await self._owner.in_season(season.label).run_under(season, scripts.RENAME, request)

    async def _overlap(self, season: Layout, lock: Lock) -> Overlap:
        if not season.rules.history:
            return Overlap()
        old, new, logs = self._old, self._new, Logs(self._owner, season, lock)
        state, counted = await logs.state([old, new]), logs.shown().logs
        self._last_entry = max(self._last_entry, *(each.latest.get(old, 0) for each in state.logs.values()))
        if len({player for n in counted for player in (*state.logs[n].latest, *state.logs[n].bases)}) < 2:
            return Overlap()
        entries = await logs.of_players([old, new], state, counted)
        standing = sorted(entry for entry in (*entries[old], *entries[new]) if not entry.void)
        last_players = {entry.detail("round", OWN): entry.player for entry in standing}
        overruling = (entry for entry in standing if _overrules_earlier_ones(entry, season.rules.mode))
        return Overlap(
            frozenset(name for name, player in last_players.items() if player == old),
            frozenset(logs.shown().set_of(entry.log) for entry in overruling),
        )


def _played(whereabouts: Whereabouts) -> set[str | None]:
    """The seasons in which the player has a record or a history."""
    return {slot.season for slot in whereabouts.found if slot.kind in (LATEST, SCORES, "parked")}


def _seasons(whereabouts: Whereabouts) -> list[Layout]:
    """The seasons in which records may have to move, with the current season last."""
    layout, slots, found = whereabouts
    labels = {slot.season for slot in (slots if layout.rules.span else found) if slot.season}
    return [*(layout.in_season(label) for label in labels if label != layout.label), layout]


def _overrules_earlier_ones(entry: Logged, mode: str) -> bool:
    """In one replay, a removal or a correction of one account would wipe the other's earlier scores."""
    return entry.mode != mode or bool(entry.detail("only_existing"))
