"""Players' profiles: one hash each, under the prefix that a board's rules name."""

from collections.abc import Callable, Coroutine, Iterable, Mapping, Sequence
from typing import Any

from leaderboard.model import checks
from leaderboard.model.checks import PlayerId, ProfileChoice, ProfileFields
from leaderboard.model.errors import ConflictError, InvalidInputError, LeaderboardError
from leaderboard.model.results import Profile
from leaderboard.storage.context import BoardContext
from leaderboard.storage.layout import Layout
from leaderboard.transport.base import Transport
from leaderboard.transport.pipelining import side_by_side

_PIPELINE_LENGTH = 1000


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
    for start in range(0, len(rows), _PIPELINE_LENGTH):
        step = rows[start : start + _PIPELINE_LENGTH]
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
    """The rules seldom change, so the profiles are read under the known ones in the round trip that checks those."""
    if (known := board.state.layout) is None:
        return await read(board, await board.locate(), players, fields)
    calls: list[Callable[[Transport], Coroutine[Any, Any, Any]]] = [
        lambda sharing: board.through(sharing).locate(),
        lambda sharing: read(board.through(sharing), known, players, fields),
    ]
    layout, found = await side_by_side(board.transport, calls)
    if isinstance(layout, LeaderboardError):
        raise layout
    if layout.rules.profiles != known.rules.profiles:
        return await read(board, layout, players, fields)
    if isinstance(found, LeaderboardError):
        raise found
    return list(found)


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


async def for_entries(
    board: BoardContext, layout: Layout, players: Sequence[str], choice: ProfileChoice
) -> list[Profile]:
    named = [*checks.PUBLIC_PROFILE_FIELDS, *_checked_fields(choice)] if isinstance(choice, Iterable) else []
    return await read(board, layout, players, named)


async def read(
    board: BoardContext, layout: Layout, players: Sequence[str], fields: Sequence[str] = ()
) -> list[Profile]:
    """The given fields of each player's profile. A key of another type gives an empty profile.

    With none given, ranktop's own profiles come whole. An application's hashes may hold secrets, so those do not.
    """
    if layout.names:
        names = await usernames(board.transport, [(layout, player) for player in players], ("WRONGTYPE",))
        return [{} if name is None or (fields and "username" not in fields) else {"username": name} for name in names]
    fields = fields or (checks.PUBLIC_PROFILE_FIELDS if layout.rules.has_application_profiles else ())
    command = "HMGET" if fields else "HGETALL"
    found: list[Profile] = []
    for start in range(0, len(players), _PIPELINE_LENGTH):
        step = players[start : start + _PIPELINE_LENGTH]
        for reply in await board.transport.pipeline([(command, layout.profile_key(each), *fields) for each in step]):
            pairs = () if not reply else zip(fields, reply, strict=True) if fields else reply.items()
            found.append({checks.decode(name): checks.decode(value) for name, value in pairs if value is not None})
    return found


async def usernames(
    transport: Transport, players: Iterable[tuple[Layout, str]], ignoring: Sequence[str] = ("WRONGTYPE", "NOPERM")
) -> list[str | None]:
    """Those of players on any boards."""
    commands = [
        (b"HGET", layout.profile_key(player), checks.encode(layout.names.field) if layout.names else b"username")
        for layout, player in players
    ]
    found: list[str | None] = []
    for start in range(0, len(commands), _PIPELINE_LENGTH):
        replies = await transport.pipeline(commands[start : start + _PIPELINE_LENGTH], ignoring)
        found += [None if reply is None else checks.decode(reply) for reply in replies]
    return found


def _checked_fields(fields: Iterable[str]) -> list[str]:
    return [checks.new_id(field, "a field's name") for field in checks.listed(fields, "fields")]
