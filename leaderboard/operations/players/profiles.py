"""Players' profiles: one hash each, under the prefix that a board's rules name."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import starmap
from typing import Any, TypeVar

from leaderboard.model import checks
from leaderboard.model.checks import PlayerId, ProfileChoice, ProfileFields
from leaderboard.model.errors import ConflictError, InvalidInputError
from leaderboard.model.results import Entry, Friend, Profile
from leaderboard.operations.steps import COMMANDS_IN_A_STEP, UNREADABLE, in_steps, pipeline_in_steps
from leaderboard.storage.context import BoardContext
from leaderboard.storage.layout import Layout
from leaderboard.transport.base import Command, Transport

Row = TypeVar("Row", bound=Entry | Friend)


async def store(board: BoardContext, player: PlayerId, fields: ProfileFields) -> None:
    player, flat = checks.new_id(player), checks.profile(fields)
    key = (await board.locate()).profile_key(player)
    if flat:
        await board.transport.write([("HSET", key, *map(checks.encode, flat))], subject=checks.decode(key))


async def store_many(board: BoardContext, profiles: Mapping[Any, ProfileFields]) -> None:
    if not isinstance(profiles, Mapping):
        raise InvalidInputError("set_profiles takes a mapping from players to their fields")
    rows = [(checks.new_id(player), checks.profile(fields)) for player, fields in profiles.items() if fields]
    layout = await board.locate()
    for step in in_steps(rows, COMMANDS_IN_A_STEP):
        commands = [("HSET", layout.profile_key(player), *map(checks.encode, flat)) for player, flat in step]
        await board.transport.write(commands, ignoring=("WRONGTYPE",))


async def get(board: BoardContext, player: PlayerId, fields: Sequence[str]) -> Profile:
    (profile,) = (await get_many(board, [player], fields)).values()
    return profile


async def get_many(board: BoardContext, players: Iterable[PlayerId], fields: Sequence[str]) -> dict[str, Profile]:
    ids = [checks.existing_id(player) for player in checks.listed(players, "players")]
    fields = _checked_fields(fields)
    return dict(zip(ids, await _read_under_present_rules(board, ids, fields), strict=True))


async def _read_under_present_rules(
    board: BoardContext, players: Sequence[str], fields: Sequence[str]
) -> list[Profile]:
    """The rules seldom change, so one round trip reads a page under the remembered rules and checks them."""
    known = board.state.layout
    if known and not known.must_hold_scores and len(players) < COMMANDS_IN_A_STEP:
        commands = [("GET", known.board_key("rules")), *(_command(known, each, fields) for each in players)]
        rules, *replies = await board.transport.retry(lambda: board.transport.send_all(commands), board.name)
        is_answered = not [each for each in (rules, *replies) if isinstance(each, Exception)]
        if is_answered and checks.decode(rules or "") == known.stored_rules:
            return [_profile(known, fields, reply) for reply in replies]
    return await read(board, await board.locate(), players, fields)


async def delete(board: BoardContext, player: PlayerId) -> bool:
    player, layout = checks.existing_id(player), await board.locate()
    key = layout.profile_key(player)
    if layout.rules.has_application_profiles:
        raise ConflictError(f"{checks.decode(key)!r} is the application's own hash, so ranktop does not delete it")
    # HLEN fails on a key of another type, which must not be deleted.
    if not await board.transport.command("HLEN", key, subject=checks.decode(key)):
        return False
    await board.transport.write([("UNLINK", key)])
    return True


async def hand_over(transport: Transport, prefix: str, old: str, new: str, *, deletes: bool) -> None:
    """Gives `new` the fields that only `old` has, and with `deletes` then deletes the old profile."""
    old_key, new_key = checks.encode(prefix + old), checks.encode(prefix + new)
    (given,) = await transport.pipeline([("HGETALL", old_key)])
    if given:
        await transport.write([(b"HSETNX", new_key, name, value) for name, value in given.items()], ("WRONGTYPE",))
        await transport.write([(b"UNLINK", old_key)] if deletes else [])


async def attached(board: BoardContext, layout: Layout, rows: list[Row], choice: ProfileChoice) -> list[Row]:
    """The rows, each with its player's profile."""
    named = [*checks.PUBLIC_PROFILE_FIELDS, *_checked_fields(choice)] if isinstance(choice, Iterable) else []
    found = await read(board, layout, [row.player for row in rows], named)
    return [replace(row, profile=profile) for row, profile in zip(rows, found, strict=True)]


async def read(
    board: BoardContext, layout: Layout, players: Sequence[str], fields: Sequence[str] = ()
) -> list[Profile]:
    """The given fields of each player's profile. A key of another type gives an empty profile.

    With no fields given, ranktop's own profiles come whole. An application's hashes may hold secrets, so they give only
    the public fields.
    """
    replies = await pipeline_in_steps(board.transport, (_command(layout, player, fields) for player in players))
    return [_profile(layout, fields, reply) for reply in replies]


def _fields_to_read(layout: Layout, fields: Sequence[str]) -> Sequence[str]:
    return fields or (checks.PUBLIC_PROFILE_FIELDS if layout.rules.has_application_profiles else ())


def _command(layout: Layout, player: str, fields: Sequence[str]) -> Command:
    if layout.names:
        return _username_command(layout, player)
    fields = _fields_to_read(layout, fields)
    return "HMGET" if fields else "HGETALL", layout.profile_key(player), *fields


def _username_command(layout: Layout, player: str) -> Command:
    return b"HGET", layout.profile_key(player), checks.encode(layout.names.field) if layout.names else b"username"


def _profile(layout: Layout, fields: Sequence[str], reply: Any) -> Profile:
    """The profile in a reply to `_command`."""
    if reply is None:
        return {}
    if layout.names:
        return {"username": checks.decode(reply)} if not fields or "username" in fields else {}
    pairs = zip(_fields_to_read(layout, fields), reply, strict=True) if isinstance(reply, list) else reply.items()
    return {checks.decode(name): checks.decode(value) for name, value in pairs if value is not None}


async def usernames(transport: Transport, players: Iterable[tuple[Layout, str]]) -> list[str | None]:
    """The usernames of players on any boards. A name that the user may not read is None."""
    replies = await pipeline_in_steps(transport, starmap(_username_command, players), UNREADABLE)
    return [None if reply is None else checks.decode(reply) for reply in replies]


def _checked_fields(fields: Iterable[str]) -> list[str]:
    return [checks.new_id(field, "a field's name") for field in checks.listed(fields, "fields")]
