"""Keeps callers from piling up on a node that does not answer.

An attempt that gets no answer begins an outage. From then on, nothing is sent to the node until a probe is answered.
The probe is a harmless read that a caller sends before its own command, so an outage leaves no new write in doubt.

    the outage so far    a caller
    a blip               sends a probe of its own
    longer               sends the probe, or waits a moment for the result of another caller's
    `retry_for`          does the same, and `Transport.retry` then makes no second attempt

Threads, event loops and signal handlers share an Outage with no lock. A race costs one probe too many, at worst.
"""

import math
import os
from time import monotonic

from redis import exceptions

from leaderboard.transport import faults, resp
from leaderboard.transport.pool import ALL_BUSY, Pool
from leaderboard.transport.signals import raise_if_interrupted

BLIP = 0.5
PROBE_WAIT = 0.25
"""Other callers wait until a probe is this many seconds old. So a burst of calls finds a node that has come back."""
FORGOTTEN_AFTER = 30.0
"""After this many seconds without a fault, the node may have been up, so the next fault begins a new outage."""

_PROBE = resp.pack((b"EXISTS", b"ranktop:probe"))
"""Unlike PING, this shows whether a cluster is down. A redirect or a refusal is an answer."""
_NAP = 0.005
_STALE_CONNECTIONS = 4


class OutageError(faults.NotSentError):
    """A probe has failed or is overdue. The outage has `lasted` so many seconds."""

    lasted = 0.0


def is_unheard(fault: Exception) -> bool:
    """Whether a node gave no answer, or answered that it serves no key at all. A full pool says nothing of it."""
    if isinstance(fault, exceptions.AuthenticationError | faults.UnconfirmedError | OutageError):
        return False
    return isinstance(fault, faults.NO_ANSWER) and str(fault) not in (ALL_BUSY, "Hash slot not served")


class Outage:
    def __init__(self, pool: Pool) -> None:
        self._pool = pool
        self.is_on = False
        self._cause = "", False
        """The latest fault's message, and whether nothing accepted the connection."""
        self._since = self._failed_at = self._failure_began = self._answered_at = -math.inf
        self._probes: dict[int, list[float]] = {}
        """When the present probe began, by process, since a child must not wait for its parent's thread."""

    @property
    def lasted(self) -> float:
        return monotonic() - self._since

    def note(self, fault: Exception, began: float) -> None:
        """Records the fault of an attempt that `began` at that time on the monotonic clock."""
        if not is_unheard(fault) or began < self._answered_at:
            return
        if not self.is_on or began - self._failed_at > FORGOTTEN_AFTER:
            self._since = began
        self._failure_began, self._failed_at = max(began, self._failure_began), monotonic()
        self._cause = str(fault), isinstance(fault, faults.NotSentError) and fault.unreachable
        self.is_on = True

    def error(self) -> OutageError:
        message, unreachable = self._cause
        error = OutageError(message, unreachable=unreachable)
        error.lasted = self.lasted
        return error

    def probe_due_in(self) -> float:
        """For how many more seconds a caller should wait for another's probe."""
        probe = self._probes.get(os.getpid())
        return PROBE_WAIT - (monotonic() - probe[0] if probe else 0)

    async def admit(self) -> None:
        """Returns once the node has answered, or raises OutageError."""
        pid, arrived = os.getpid(), monotonic()
        if self._failed_at - self._since < BLIP or arrived - self._failed_at > FORGOTTEN_AFTER:
            return await self._probe()
        turn = [arrived]
        try:
            while self.is_on:
                # A failure that began before this call came says nothing of a node that has just come back.
                if self._failure_began > arrived:
                    raise self.error()
                if self._takes_turn(pid, turn):
                    return await self._probe()
                if self.probe_due_in() <= 0:
                    raise self.error()
                await self._pool.sleep(_NAP)
        finally:
            if self._probes.get(pid) is turn:
                self._probes.pop(pid, None)

    def _takes_turn(self, pid: int, turn: list[float]) -> bool:
        """A turn lapses, since its holder may be on an event loop that has stopped, or be cut short by a signal."""
        turn[0] = monotonic()
        if turn[0] - self._probes.setdefault(pid, turn)[0] > (self._pool.endpoint.timeout or 5.0) + PROBE_WAIT:
            self._probes[pid] = turn
        return self._probes.get(pid) is turn

    async def _probe(self) -> None:
        began = monotonic()
        for tries_left in reversed(range(_STALE_CONNECTIONS)):
            try:
                await self._pool.exchange(_PROBE)
            except faults.FAULTS as fault:
                raise_if_interrupted(fault)
                if isinstance(fault, faults.DroppedError) and tries_left:
                    continue
                if is_unheard(fault):
                    self.note(fault, began)
                    if self.is_on:
                        raise self.error() from None
                elif isinstance(fault, faults.NotSentError):
                    raise
            break
        self._answered_at, self.is_on = monotonic(), False
