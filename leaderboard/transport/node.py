"""One primary, and the writes that wait for its replicas."""

import contextlib
import logging
import math
import time
from collections.abc import Sequence
from typing import Any

from leaderboard.transport import faults, resp
from leaderboard.transport.pool import Pool
from leaderboard.transport.resp import Command
from leaderboard.transport.retry import Stopwatch
from leaderboard.transport.sentinel import Sentinels
from leaderboard.transport.signals import raise_if_interrupted

CHECK_EVERY = 0.5
"""On a server with no replica, one write in this many seconds also asks whether it has gained one."""
SILENT_FOR = 3
"""A replica reports to its primary every second. One that has not for this many seconds does not count as online."""

ASKING = (b"ASKING",)

_Answer = tuple[Command, Any]
"""A question about the replicas, and its reply."""
_LONGEST_ATTEMPT = SILENT_FOR + 2
_REPLICATION = (b"INFO", b"replication")
_CONSEQUENCES = {
    "INFO": "writes do not wait for a replica, and the eviction policy is not checked",
    "WAIT": "writes do not wait for a replica",
    "UNSUBSCRIBE": "the events of closed subscriptions keep arriving until the last one is closed",
}
_log = logging.getLogger("leaderboard")


class MissingCommands:
    """The commands that the library can do without, and that a server lacks or denies."""

    def __init__(self, server: str) -> None:
        self._server = server
        self.refusals: dict[str, object] = {}

    def note(self, command: str, reply: object) -> bool:
        """Returns whether `reply` shows the command to be missing. That is logged the first time."""
        if not faults.is_denied_or_absent(reply):
            return False
        if command not in self.refusals:
            self.refusals[command] = cause = str(reply)
            _log.warning("%s does not allow %s, so %s (%s)", self._server, command, _CONSEQUENCES[command], cause)
        return True


class Node:
    def __init__(self, pool: Pool, replicas: int | None, missing: MissingCommands, sentinels: Sentinels | None) -> None:
        """`replicas` must confirm each write. None stands for one, for as long as one is online."""
        self.pool, self._replicas, self._missing, self._sentinels = pool, replicas, missing, sentinels
        self.check_at = 0.0
        """Until this time on the monotonic clock, a write needs nothing that `write` would add to it."""
        self.demoted_at = -math.inf
        """When a server that had taken writes first refused one as a replica."""
        self._took_writes = self._has_replica = False
        # A primary with no replica is unusual under Sentinel, unless it has just been replaced.
        self._expects_replica = sentinels is not None
        # The reply to WAIT must come before the socket times out.
        self._wait_ms = math.ceil(1000 * min(1 if replicas else 0.5, (pool.endpoint.timeout or math.inf) / 2))

    async def send(self, commands: Sequence[Command]) -> list[Any]:
        """The replies, with any error reply as an exception."""
        replies: list[Any] = await self.pool.exchange(b"".join(map(resp.pack, commands)), len(commands))
        return replies

    async def write(self, commands: Sequence[Command]) -> list[Any]:
        """As `send`, but it returns only when the replicas have the writes. It may send them more than once."""
        stopwatch = Stopwatch()
        replies, answer = await self._send_and_ask(commands)
        applied = [n for n, reply in enumerate(replies) if not isinstance(reply, Exception) and commands[n] != ASKING]
        if not applied:
            return replies
        self._took_writes = True
        try:
            while not await self._is_settled(answer):
                if stopwatch.read() > _LONGEST_ATTEMPT:
                    raise faults.UnconfirmedError("a replica is online, but did not confirm the write")
                replies, answer = await self._send_and_ask(commands)
                if refusal := next((replies[n] for n in applied if isinstance(replies[n], Exception)), None):
                    raise faults.DroppedError(str(refusal))
        except faults.FAULTS as fault:
            raise_if_interrupted(fault)
            # Whatever stopped the repeat, the first sending stands.
            raise (fault if faults.leaves_doubt(fault) else faults.UnconfirmedError(str(fault))) from None
        return replies

    async def note_read_only(self) -> None:
        if self._took_writes:
            self._took_writes, self.demoted_at = False, time.monotonic()
        await self._reconnect()

    async def _reconnect(self) -> None:
        """Finds the primary afresh, and whether it has a replica."""
        await self.pool.reconnect()
        self.check_at = 0.0

    async def _send_and_ask(self, commands: Sequence[Command]) -> tuple[list[Any], _Answer | None]:
        """WAIT counts only the writes of its own connection, so the question goes in the same pipeline."""
        question = self._question()
        if question is None:
            return await self.send(commands), None
        *replies, reply = await self.send([*commands, question])
        return replies, (question, reply)

    def _question(self) -> Command | None:
        if self._never_waits():
            return None
        if self._replicas or self._has_replica:
            return b"WAIT", self._replicas or 1, self._wait_ms
        return _REPLICATION if time.monotonic() >= self.check_at else None

    def _never_waits(self) -> bool:
        if self._replicas is None:
            return "INFO" in self._missing.refusals or "WAIT" in self._missing.refusals
        return self._replicas == 0

    async def _is_settled(self, answer: _Answer | None) -> bool:
        """Whether the replies can go to the caller. If not, the writes must be sent again."""
        if answer is None:
            if self._never_waits():
                self.check_at = math.inf
            return True
        question, reply = answer
        return await (self._needs_no_replica(reply) if question is _REPLICATION else self._is_confirmed(reply))

    async def _needs_no_replica(self, info: Any) -> bool:
        if isinstance(info, Exception):
            self._missing.note("INFO", info)
            return True
        if _shows_replica(info):
            self._has_replica, self.check_at = True, 0.0
        elif self._expects_replica:
            await self._go_on_alone()
            return False
        elif not self._has_replica:
            self.check_at = time.monotonic() + CHECK_EVERY
        return not self._has_replica

    async def _go_on_alone(self) -> None:
        """The replica may have left to become the primary. So the write must go again, to wherever that is now."""
        if self._sentinels:
            await self._sentinels.check_no_failover()
        await self._reconnect()
        self._has_replica = self._expects_replica = False

    async def _is_confirmed(self, copies: Any) -> bool:
        if isinstance(copies, int) and copies >= (self._replicas or 1):
            return True
        if self._replicas:
            # This may be a primary that has been replaced.
            await self._reconnect()
            raise faults.UnconfirmedError(f"{self._replicas} replicas were to confirm the write; WAIT gave {copies}")
        if self._missing.note("WAIT", copies):
            return True
        (info,) = await self.send([_REPLICATION])
        if self._missing.note("INFO", info):
            return True
        if isinstance(info, Exception):
            raise info
        if self._has_replica and not _shows_replica(info):
            await self._go_on_alone()
        return False


def parse_info(text: bytes) -> dict[str, str]:
    lines = (line.partition(":") for line in text.decode(errors="replace").splitlines())
    return {name: value for name, colon, value in lines if colon}


def _shows_replica(info: bytes) -> bool:
    for name, value in parse_info(info).items():
        if name.removeprefix("slave").isdigit():
            replica = dict(each.partition("=")[::2] for each in value.split(","))
            with contextlib.suppress(ValueError):
                if replica.get("state") == "online" and int(replica.get("lag", 0)) < SILENT_FOR:
                    return True
    return False
