"""Puts the boards of a dump on a server, each whole or not at all."""

import math
import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from itertools import chain
from typing import Any

from leaderboard.model import checks
from leaderboard.model.dump_format import Reader
from leaderboard.model.errors import (
    ConflictError,
    InvalidInputError,
    LeaderboardError,
    NewerFormatError,
    ServerRefusedError,
    UnavailableError,
)
from leaderboard.model.results import Restored
from leaderboard.model.rule_changes import changed_rules
from leaderboard.operations.copying import raw_keys
from leaderboard.operations.lock import Lock
from leaderboard.operations.managing import create
from leaderboard.operations.players import profiles
from leaderboard.operations.reading import snapshots, standings
from leaderboard.operations.steps import in_steps
from leaderboard.operations.writing import batch
from leaderboard.storage import formats, inventory, keys, scripts
from leaderboard.storage.binding import bind, with_more_keys
from leaderboard.storage.context import BoardContext, Connection
from leaderboard.storage.inventory import SCORES, Slot
from leaderboard.storage.layout import Layout
from leaderboard.storage.refusals import refusal
from leaderboard.storage.scripts import Script

_STAGING_LIFETIME = 3_600_000
"""In milliseconds. A staged key must last until all the others of its board are ready."""


async def restore(
    connection: Connection,
    lines: Iterable[str],
    only: Iterable[str] | None,
    rename: Mapping[str, str] | str | None,
    overwrite: bool,
    progress: Callable[[Restored], object] | None,
) -> list[Restored]:
    batch.check_progress(progress)
    if isinstance(lines, str | bytes):
        raise InvalidInputError("restore takes the lines of a dump, such as an open file, and not one text")
    reader = Reader(lines)
    targets = {name: connection.board(target) for name, target in _targets(reader.names, only, rename).items()}
    for board in targets.values():
        await _check_target(board, overwrite)
    restored = []
    for name in reader.names:
        if name in targets:
            restored.append(await _Restoration(targets[name], reader, name, overwrite).run())
            if progress:
                progress(restored[-1])
        else:
            _skip(reader.section())
    reader.check_end()
    return restored


def _skip(records: Iterator[object]) -> None:
    """Reads to the end of a board's lines, which raises if their checksum fails."""
    for _ in records:
        pass


def _targets(names: list[str], only: Iterable[str] | None, rename: Mapping[str, str] | str | None) -> dict[str, str]:
    chosen = list(dict.fromkeys(names if only is None else checks.listed(only, "boards")))
    if isinstance(rename, str) and len(chosen) != 1:
        raise InvalidInputError(f"a new name fits only one board; choose it from {', '.join(map(repr, chosen[:20]))}")
    new_names = {chosen[0]: rename} if isinstance(rename, str) else rename or {}
    if unknown := [name for name in (*chosen, *new_names) if name not in names]:
        raise InvalidInputError(f"the dump has no board {unknown[0]!r}; it has {', '.join(map(repr, names[:20]))}")
    targets = {name: new_names.get(name, name) for name in chosen}
    if len(set(targets.values())) < len(targets):
        raise InvalidInputError("two boards of the dump would get the same name")
    return targets


async def _check_target(board: BoardContext, overwrite: bool) -> bool:
    """Returns whether there is a board of that name."""
    snapshot = await snapshots.take(board, 1, 0, None, 0)
    if snapshot.owner != board.name:
        raise ConflictError(f"{board.name!r} is part of {snapshot.owner!r}; restore the board under another name")
    # Rules that only this connection remembers are no board.
    exists = snapshot.exists and not ((await board.locate()).unstored and not snapshot.size)
    if exists and not overwrite:
        raise ConflictError(
            f"there is a board {board.name!r} already; pass --replace to overwrite it, or --as with another name "
            "(in Python, replace=True or rename=...)"
        )
    return exists


@dataclass
class _Staged:
    key: bytes
    expires: int | None
    size: int = 0


class _Restoration:
    """Builds one board's keys aside. Once its checksum holds, one script puts them all in place."""

    def __init__(self, board: BoardContext, reader: Reader, dumped_name: str, overwrite: bool) -> None:
        self._board, self._reader, self._dumped_name, self._overwrite = board, reader, dumped_name, overwrite
        self._token = os.urandom(8).hex()
        self._staged: dict[Slot, _Staged] = {}
        self._profiles: dict[str, dict[str, str]] = {}
        self._slots_by_season: dict[str | None, set[Slot]] = {}
        self._early_profiles: list[bytes] = []
        """The keys of the board's own profiles that were stored before it, to be removed if it is not restored."""
        self._had_expired = False

    async def run(self) -> Restored:
        board, records = self._board, self._reader.section()
        self._old = await board.locate()
        try:
            self._new = self._layout_of(first := next(records, {}))
        except LeaderboardError:
            # Damage can look like a newer format or an unknown time zone.
            _skip(records)
            raise
        try:
            if replaced := first.get("replaced"):
                await self._stage({**Slot("replaced")._asdict(), "expires": None, "items": replaced})
            for record in records:
                await self._stage(record)
            await self._change_over()
        except BaseException as error:
            # Without a server to ask, the staged keys are left to expire.
            if not isinstance(error, UnavailableError):
                strays = [*(each.key for each in self._staged.values()), *self._early_profiles]
                await board.transport.write([("UNLINK", key) for key in strays])
            if isinstance(error, ServerRefusedError):
                # The server may have refused a damaged line, and the checksum says so more clearly.
                _skip(records)
            raise
        if not self._new.stored_rules and first.get("own", True):
            await board.run(scripts.ADOPT)
        await board.locate()
        return Restored(board.name, await standings.size(board), self._had_expired)

    @contextmanager
    def _checking(self) -> Iterator[None]:
        """Reports a record of the wrong shape as damage. Records are used before their checksum is known."""
        try:
            yield
        except NewerFormatError:
            raise
        except (LookupError, TypeError, ValueError, AttributeError, ArithmeticError, RecursionError, LeaderboardError):
            raise self._reader.damaged() from None

    def _layout_of(self, record: dict[str, Any]) -> Layout:
        name, now = self._board.name, self._old.located_at
        with self._checking():
            if record["board"] != self._dumped_name or not isinstance(text := record["rules"], str):
                raise ValueError
            rules = formats.load_rules(text, name)
        try:
            changed_rules(rules, {}, now)
        except LeaderboardError as error:
            raise InvalidInputError(f"the dump's rules for {self._dumped_name!r} cannot be used: {error}") from None
        if rules.profiles == keys.own_profiles(self._dumped_name):
            text = formats.dump_rules(replace(rules, profiles=keys.own_profiles(name)))
        with self._checking():
            return Layout.of(name, self._old.db, text, now)

    async def _stage(self, record: dict[str, Any]) -> None:
        with self._checking():
            if "profiles" in record:
                for player, fields in record["profiles"].items():
                    checks.profile(fields)
                    self._profiles[checks.existing_id(player)] = fields
                return
            slot, expires = Slot(record["kind"], record["league"], record["season"]), record["expires"]
            if not self._may_have(slot):
                raise ValueError
            items = _arguments(slot.type, record["items"])
            if expires is not None:
                checks.integer(expires, "an expiry", 1, checks.MAX_SCORE)
        if expires and expires <= self._old.located_at:
            if not self._outlives_its_expiry(slot):
                return
            expires, self._had_expired = None, True
        key = self._old.board_key(f"staging:{self._token}-{len(self._staged)}")
        staged = self._staged.setdefault(slot, _Staged(key, expires))
        request = {"items": items, "type": slot.type, "size": staged.size, "lifetime": _STAGING_LIFETIME}
        staged.size = await self._run(scripts.RESTORE_STEP, request, [staged.key])

    def _may_have(self, slot: Slot) -> bool:
        label = slot.season if inventory.is_label(self._new, slot.season) else self._new.label
        if label not in self._slots_by_season:
            self._slots_by_season[label] = {*inventory.slots(self._new, [label]), Slot("replaced")}
        return slot in self._slots_by_season[label]

    def _outlives_its_expiry(self, slot: Slot) -> bool:
        """The user wants scores back that have expired since the dump, unless the rules no longer keep them."""
        is_kept = slot.season is None or self._new.in_season(slot.season).is_kept
        return is_kept and slot.kind not in ("deadline", "ids", "ids-old")

    async def _change_over(self) -> None:
        board, name, old, new = self._board, self._board.name, self._old, self._new
        exists = await _check_target(board, self._overwrite)
        async with Lock(board) as lock:
            if exists:
                await lock.take()
            contents = await raw_keys.contents(board, old, lock, unused_too=True)
            known = {*contents.expiries, *inventory.slots(old, [old.label], unused_too=True)}
            await self._check_new_keys(known)
            # Whatever a board of this name has left under the new rules must go as well.
            leftovers = await raw_keys.contents(board, new, lock, unused_too=True)
            slots = sorted({*known, *leftovers.expiries, *self._staged}, key=lambda slot: slot.kind != SCORES)
            if not exists:
                # Nobody reads the profiles before the board exists. They go first, so the board never lacks its names.
                if new.has_own_profiles:
                    self._early_profiles = list(map(new.profile_key, self._profiles))
                await self._store_profiles()
            request = {
                "token": self._token,
                "lock": lock.token,
                "replace": bool(self._overwrite),
                "rules": new.stored_rules,
                "events": old.events("rules") | new.events("rules"),
                "staged": [(s.type, each.size, str(each.expires or "") or None) for s, each in self._staged.items()],
                "old_count": len(slots),
                "standings_count": sum(slot.kind == SCORES for slot in slots),
            }
            pairs = chain.from_iterable((each.key, slot.key(name)) for slot, each in self._staged.items())
            await self._run(scripts.RESTORE, request, [*pairs, *(slot.key(name) for slot in slots)])
            self._early_profiles = []
        if exists:
            await self._store_profiles()
        prefix = keys.own_profiles(name)
        gone = [player for player in contents.profiles if player not in self._profiles or not new.has_own_profiles]
        await board.transport.write([("UNLINK", checks.encode(prefix + player)) for player in gone])

    async def _check_new_keys(self, known: set[Slot]) -> None:
        """A sorted set that is not the old board's must be free, as for `create`."""
        board = self._board
        fresh = [slot.key(board.name) for slot in self._staged if slot.kind == SCORES and slot not in known]
        if any(await board.transport.pipeline([("EXISTS", key) for key in fresh])) or await create.needs_a_key_in_use(
            board, self._old, self._new
        ):
            raise refusal("KEY_TAKEN", board.name)

    async def _store_profiles(self) -> None:
        """Other boards use a shared profile too, so it only gains the fields that it lacks."""
        layout = self._new
        if not _holds_only_profiles(layout.rules.profiles):
            return
        is_own = layout.has_own_profiles
        for some in in_steps(self._profiles, raw_keys.STEP):
            commands: list[tuple[Any, ...]] = []
            for player, present in zip(some, await profiles.read(self._board, layout, some), strict=True):
                key, fields = layout.profile_key(player), self._profiles[player]
                fields = fields if is_own else {name: fields[name] for name in fields if name not in present}
                if fields:
                    commands.append(("HSET", key, *map(checks.encode, checks.profile(fields))))
                if is_own and (others := present.keys() - fields.keys()):
                    commands.append(("HDEL", key, *map(checks.encode, others)))
            await self._board.transport.write(commands, ignoring=("WRONGTYPE",))

    async def _run(self, script: Script, request: dict[str, Any], more_keys: list[bytes]) -> Any:
        return await self._board.run_under(
            self._old, script, request, lambda layout, script: with_more_keys(bind(layout, script), more_keys)
        )


def _arguments(key_type: str, items: object) -> list[str]:
    """A line's items, as the command that adds them to a key takes them. Raises if they cannot be that key's."""
    width, most = {"string": (1, 1), "set": (1, 2 * raw_keys.STEP)}.get(key_type, (2, 2 * raw_keys.STEP))
    if not (isinstance(items, list) and 0 < len(items) <= most and len(items) % width == 0):
        raise ValueError
    checks.encode("".join(items))
    if key_type == "zset":
        # ZADD takes the score first.
        items[::2], items[1::2] = items[1::2], items[::2]
        if any(map(math.isnan, map(float, items[::2]))):
            raise ValueError
    return items


def _holds_only_profiles(prefix: str) -> bool:
    """Under any other prefix, a player's id could complete the key of an application's hash or of another board."""
    owner = (keys.parse_metadata(prefix) or ("",))[0]
    return prefix.startswith((checks.SHARED_PROFILES, keys.own_profiles(owner)))
