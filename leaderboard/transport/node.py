"""One primary, and the writes that wait for its replicas.

By default a write is sent with a WAIT for every replica that is known to be online, and now and then with an INFO.

    the replicas in INFO    what follows
    not asked, or as known  The write is done if they all confirmed it. Otherwise it is sent again.
    more than known         It is sent again, to wait for them all.
    one has left            That replica may be the primary by now. The write is sent again, on a new connection.
"""

import math
import time
from collections.abc import Sequence
from typing import Any, NamedTuple

from leaderboard.transport import faults, resp
from leaderboard.transport.faults import MissingCommands
from leaderboard.transport.outage import Outage
from leaderboard.transport.pool import Pool
from leaderboard.transport.replication import INFO_REPLICATION, SILENT_FOR, Info, Replicas, parse_info
from leaderboard.transport.resp import Command
from leaderboard.transport.retry import Stopwatch
from leaderboard.transport.sentinel import Sentinels
from leaderboard.transport.signals import raise_if_interrupted

CHECK_EVERY = 0.5
"""One write in this many seconds also asks which replicas are online."""

ASKING = (b"ASKING",)

_LONGEST_ATTEMPT = SILENT_FOR + 2


class _Sent(NamedTuple):
    replies: list[Any]
    known: Replicas
    """The replicas that were known when the writes were sent. Another caller may have learned more since."""
    copies: Any
    """The reply to WAIT, or 0 if there was no replica to wait for."""
    info: Any
    """The reply to INFO, or None if no INFO was due."""


class Node:
    def __init__(self, pool: Pool, required: int | None, missing: MissingCommands, sentinels: Sentinels | None) -> None:
        """`required` replicas must confirm each write. None stands for all the replicas that are online."""
        self.pool, self._required, self._missing, self._sentinels = pool, required, missing, sentinels
        self.outage = Outage(pool)
        self.check_at = 0.0
        """Until this time on the monotonic clock, a write needs neither WAIT nor INFO, and so can skip `write`."""
        self.demoted_at = -math.inf
        """When a server that had taken writes first refused one as a replica."""
        self._took_writes = False
        self._known, self._info_due_at = Replicas(), 0.0
        # Under Sentinel a replaced primary takes writes for many seconds, so `Replicas.history` is needed too.
        self._info: Command = (b"INFO",) if sentinels else INFO_REPLICATION
        # The reply to WAIT must come before the socket times out.
        self._wait_ms = math.ceil(1000 * min(1 if required else 0.5, (pool.endpoint.timeout or math.inf) / 2))

    async def send(self, commands: Sequence[Command]) -> list[Any]:
        """The replies, with any error reply as an exception."""
        if self.outage.is_on:
            await self.outage.admit()
        replies: list[Any] = await self.pool.exchange(b"".join(map(resp.pack, commands)), len(commands))
        return replies

    async def write(self, commands: Sequence[Command]) -> list[Any]:
        """As `send`, but it returns only when the replicas have the writes. It may send them more than once."""
        stopwatch = Stopwatch()
        sent = await self._send_and_ask(commands)
        applied = [
            n for n, each in enumerate(sent.replies) if not isinstance(each, Exception) and commands[n] != ASKING
        ]
        if not applied:
            return sent.replies
        self._took_writes = True
        try:
            while not await self._is_done(sent):
                if stopwatch.read() > _LONGEST_ATTEMPT:
                    raise faults.UnconfirmedError("a replica is online, but did not confirm the write")
                sent = await self._send_and_ask(commands)
                if refusal := next((sent.replies[n] for n in applied if isinstance(sent.replies[n], Exception)), None):
                    raise faults.DroppedError(str(refusal))
        except faults.FAULTS as fault:
            raise_if_interrupted(fault)
            # The first sending was applied, so any fault of a repeat leaves the write in doubt.
            raise (fault if faults.leaves_doubt(fault) else faults.UnconfirmedError(str(fault))) from None
        return sent.replies

    async def note_read_only(self) -> None:
        if self._took_writes:
            self._took_writes, self.demoted_at = False, time.monotonic()
        await self.reconnect()

    async def reconnect(self) -> None:
        """The next call finds the primary afresh, and the next write its replicas."""
        await self.pool.reconnect()
        self.check_at = self._info_due_at = 0.0

    def _never_waits(self) -> bool:
        if self._required is None:
            return "INFO" in self._missing.refusals or "WAIT" in self._missing.refusals
        return self._required == 0

    async def _send_and_ask(self, commands: Sequence[Command]) -> _Sent:
        """WAIT counts only the writes of its own connection, so it goes in the same pipeline."""
        known = self._known
        if self._never_waits():
            return _Sent(await self.send(commands), known, 0, None)
        count = self._required or len(known.online)
        wait = [(b"WAIT", count, self._wait_ms)] if count else []
        ask = [self._info] if self._required is None and time.monotonic() >= self._info_due_at else []
        replies = await self.send([*commands, *wait, *ask])
        info = replies.pop() if ask else None
        copies = replies.pop() if wait else 0
        return _Sent(replies, known, copies, info)

    async def _is_done(self, sent: _Sent) -> bool:
        """Whether the replies can go to the caller. If not, the writes must be sent again."""
        if self._never_waits():
            self.check_at = math.inf
            return True
        confirmed = isinstance(sent.copies, int) and sent.copies >= (self._required or len(sent.known.online))
        if confirmed and sent.info is None:
            return True
        if self._required:
            # This may be a primary that has been replaced.
            await self.reconnect()
            raise faults.UnconfirmedError(
                f"{self._required} replicas were to confirm the write; WAIT gave {sent.copies}"
            )
        if self._missing.note("WAIT", sent.copies):
            return True
        info = (await self.send([self._info]))[0] if sent.info is None else sent.info
        if isinstance(info, Exception):
            if self._missing.note("INFO", info) or confirmed:
                return True
            raise info
        changed = await self._learn(sent.known, parse_info(info), confirmed=confirmed)
        return confirmed and not changed

    async def _learn(self, known: Replicas, info: Info, *, confirmed: bool) -> bool:
        """Returns whether the replicas differ from `known`."""
        found = known.updated(info, confirmed=confirmed)
        if self._known is not known:
            return found != known  # Another caller has dealt with a change, and may have later news.
        if found == known:
            self._info_due_at = time.monotonic() + CHECK_EVERY
            self.check_at = 0.0 if known.online else self._info_due_at
            return False
        if found.may_have_lost_one(known):
            await self._find_primary(info.get("run_id"))
        self._known, self.check_at, self._info_due_at = found, 0.0, 0.0
        return True

    async def _find_primary(self, run_id: str | None) -> None:
        """Drops the connections that may lead to a replaced primary. Raises while Sentinel is replacing it."""
        if self._sentinels and await self._sentinels.is_primary(run_id):
            # A caller's Sentinel pool never mixes two servers, so its connections can stay.
            await self.pool.close()
        else:
            await self.reconnect()
