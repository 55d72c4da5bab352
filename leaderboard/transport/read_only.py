"""A transport that refuses to write."""

from collections.abc import Sequence
from typing import Any, NoReturn

from leaderboard.model import checks
from leaderboard.model.errors import ConflictError
from leaderboard.transport.base import Command, Transport

_READS = frozenset(
    (
        *("EVALSHA_RO", "EVAL_RO", "EXISTS", "GET", "PTTL", "PEXPIRETIME", "XRANGE"),
        *("HEXISTS", "HGET", "HGETALL", "HLEN", "HMGET", "HSCAN", "SISMEMBER", "SMEMBERS", "SMISMEMBER", "SSCAN"),
        *("ZCARD", "ZRANGE", "ZREVRANGE", "ZSCAN", "ZSCORE"),
        *("MEMORY", "SCARD", "TYPE", "XLEN"),
    )
)
"""Some clean-up is sent as a read, since it need not wait for a replica. So the command's name decides."""


def read_only(real: Transport) -> Transport:
    """A twin of `real` that shares all of its state, and so its connections."""

    class ReadOnly(type(real)):  # type: ignore[misc]
        write_queues = property(lambda _: None)

        async def send_all(self, commands: Sequence[Command], *, writes: bool = False) -> Any:
            return _refuse() if writes or not all(map(_only_reads, commands)) else await real.send_all(commands)

        def send_prepared(self, command: Any, rest: tuple[bytes, ...], writes: bool) -> Any:
            return _refuse() if writes else real.send_prepared(command, rest, False)

        def subscribers(self) -> Any:
            return real.subscribers()

    twin: Transport = object.__new__(ReadOnly)
    twin.__dict__ = real.__dict__
    return twin


def _only_reads(command: Command) -> bool:
    return checks.decode(command[0]) in _READS


def _refuse() -> NoReturn:
    raise ConflictError("a view only reads; write through the server that it came from")
