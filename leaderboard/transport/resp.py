"""Commands as bytes for the server, and its replies as values."""

from collections.abc import Callable, Iterable
from functools import cache, cached_property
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


class PreparedCommand:
    """A command that is sent again and again with only its last arguments changed."""

    def __init__(self, start: tuple[Any, ...], more: int) -> None:
        """`more` is how many arguments follow `start`: from 1 to 9."""
        self.start, self.more = start, more

    def pack(self, rest: tuple[Any, ...]) -> bytes:
        """The whole command as Redis reads it. Only `rest` is packed anew, and it must hold only bytes."""
        # A packed command begins with its number of arguments, as in *3\r\n, which `_packed_start` already has.
        packed: bytes = self._packed_start + hiredis.pack_command(rest)[4:]
        return packed

    @cached_property
    def _packed_start(self) -> bytes:
        _, _, arguments = pack(self.start).partition(b"\r\n")
        return b"*%d\r\n%b" % (len(self.start) + self.more, arguments)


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
    """An error reply as redis-py's exception. An error that leaves the connection useless is raised."""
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
