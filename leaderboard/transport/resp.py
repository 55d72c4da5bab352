"""Commands as bytes for the server, and its replies as values."""

from collections.abc import Callable, Iterable
from functools import cache
from typing import Any, cast

import hiredis
import redis
from redis.connection import DefaultParser

from leaderboard.transport import faults

Command = tuple[Any, ...]
_NUMBERS = int, float


class Packed(tuple[Any, ...]):
    """A long command that has been packed beforehand. As a tuple it has only its name and its key."""

    packed: bytes

    @classmethod
    def of(cls, name: str, key: bytes, words: Iterable[str | bytes]) -> "Packed":
        command, whole = cls((name, key)), cast(Any, (name, key, *words))
        command.packed = hiredis.pack_command(whole)
        return command


def pack(command: Command) -> bytes:
    if type(command) is Packed:
        return command.packed
    # hiredis crashes the interpreter if a signal handler raises while it turns a number into text.
    words: Any = tuple([str(word) if isinstance(word, _NUMBERS) else word for word in command])
    packed: bytes = hiredis.pack_command(words)
    return packed


def new_reader() -> hiredis.Reader:
    """A parser that calls no Python code, so that no signal handler runs inside it."""
    return hiredis.Reader(protocolError=redis.InvalidResponse)


def error_of(reply: hiredis.ReplyError) -> Exception:
    """An error reply as redis-py's exception. One that leaves the connection useless is raised."""
    error = DefaultParser.parse_error(str(reply))  # type: ignore[no-untyped-call]
    if isinstance(error, redis.ConnectionError):
        raise error
    return faults.with_own_code(error)


def shaped(command: Command, reply: Any) -> Any:
    """The reply as redis-py would give it: a dict for HGETALL, for one. A command named in bytes is left as it is."""
    shape = _shapes().get(command[0])
    return reply if shape is None or isinstance(reply, Exception | dict) else shape(reply)


@cache
def _shapes() -> dict[str, Callable[[Any], Any]]:
    return dict(redis.Redis(protocol=2, driver_info=None).response_callbacks)
