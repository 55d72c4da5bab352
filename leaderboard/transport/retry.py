"""Which faults are worth another attempt, and after what pause."""

import logging
import random
import time
from contextvars import ContextVar

from redis import exceptions

from leaderboard.model import errors
from leaderboard.model.checks import MAX_RETRY_FOR
from leaderboard.transport import faults

RETRYABLE = (*faults.FAULTS, errors.StaleLayoutError, errors.RebuildingError, errors.ServerRefusedError)
"""The exceptions that go to `Backoff.classify`, which finds some of them to be final."""
DOUBT = "; the write may or may not have counted"

_BUSY_CODES = ("BUSY", "TRYAGAIN", "ASK", "MOVED", "UNBLOCKED")
_IMMEDIATE_REPEATS = 4
_LONGEST_PAUSE = 0.25
_log = logging.getLogger("leaderboard")

RETRIES: ContextVar["RetryCount | None"] = ContextVar("retries", default=None)


class RetryCount:
    """Counts the retries that this thread or task makes within a block."""

    count = 0

    def __enter__(self) -> None:
        self._token = RETRIES.set(self)

    def __exit__(self, *_: object) -> None:
        RETRIES.reset(self._token)


def no_answer(server: str, fault: Exception, *, uncertain: bool = False) -> errors.UnavailableError:
    error = errors.UnavailableError(f"no answer from {server} ({str(fault).rstrip('.')}){DOUBT if uncertain else ''}")
    error.uncertain = uncertain
    return error


def wrong_login(server: str) -> errors.NotPermittedError:
    return errors.NotPermittedError(f"{server} refused the user name or password")


class Stopwatch:
    """Never runs slow, since a write must not be repeated after the server has forgotten it.

    The wall clock can step back, and the monotonic clock stops while this machine sleeps. So between two readings it
    counts whichever clock went further.
    """

    def __init__(self, began: float | None = None) -> None:
        """`began` is a time on the wall clock. The default is now."""
        self._wall, self._monotonic = time.time(), time.monotonic()
        self._elapsed = max(0.0, self._wall - began) if began else 0.0

    def read(self) -> float:
        wall, monotonic = time.time(), time.monotonic()
        self._elapsed += max(wall - self._wall, monotonic - self._monotonic)
        self._wall, self._monotonic = wall, monotonic
        return self._elapsed


class Backoff:
    """The failed attempts of one call."""

    def __init__(self, server: str, subject: str, stopwatch: Stopwatch) -> None:
        self._server, self._subject, self._stopwatch = server, subject, stopwatch
        self._pause, self._transient_faults = 0.002, 0
        self.uncertain = self._lost_server = False
        self._retries = 0
        self.at_once = False
        """Whether the last fault calls for another attempt with no pause, even if `retry_for` has passed."""

    def classify(
        self, fault: Exception, *, sent_write: bool, cluster: bool, failing_over: bool
    ) -> errors.LeaderboardError:
        """Raises if the fault is final. Otherwise returns the error to raise if the time runs out."""
        code = faults.code_of(fault)
        # Transient faults need only a fresh look at the board or a new connection, unless they keep coming.
        is_transient = code == "READONLY" or isinstance(fault, errors.StaleLayoutError | faults.DroppedError)
        self._transient_faults += is_transient
        self.at_once = is_transient and self._transient_faults <= _IMMEDIATE_REPEATS and self.elapsed < MAX_RETRY_FOR
        self.at_once |= isinstance(fault, errors.SettlingError)
        if isinstance(fault, errors.RebuildingError):
            # The server has answered, and no earlier attempt has counted. So the time for retries starts again.
            self._stopwatch, self.uncertain = Stopwatch(), False
        if isinstance(fault, errors.StaleLayoutError | errors.RebuildingError):
            return fault
        if isinstance(fault, exceptions.AuthenticationError):
            raise wrong_login(self._server) from None
        if isinstance(fault, exceptions.MovedError) and not cluster:
            raise errors.InvalidInputError(
                f"{self._server} is part of a cluster; pass a URL or a RedisCluster"
            ) from None
        if isinstance(fault, faults.NO_ANSWER):
            self.uncertain |= sent_write and faults.leaves_doubt(fault)
        elif code not in _BUSY_CODES:
            refusal = (
                fault if isinstance(fault, errors.LeaderboardError) else faults.explain(code, str(fault), self._subject)
            )
            # A full server or a replica refuses before the script can look for an earlier attempt. If there may have
            # been such an attempt, the write is still in doubt, so keep trying.
            if not (self.uncertain and type(refusal) is errors.ServerRefusedError):
                if code == "READONLY" and (self.at_once or failing_over):
                    return refusal
                raise refusal from None
        return no_answer(self._server, fault, uncertain=self.uncertain)

    def note_retry(self, fault: Exception) -> None:
        """Counts and logs a retry. Reading a board's changed rules or season again is routine, and is left out."""
        if isinstance(fault, errors.StaleLayoutError | errors.SettlingError):
            return
        self._retries += 1
        self._lost_server |= isinstance(fault, faults.NO_ANSWER)
        if counted := RETRIES.get():
            counted.count += 1
        level = logging.INFO if self._retries == 1 else logging.DEBUG
        about = f" about {self._subject!r}" if self._subject else ""
        _log.log(level, "retrying a call%s to %s (retry %d): %s", about, self._server, self._retries, fault)

    def note_success(self) -> None:
        if self._lost_server:
            _log.info("reconnected to %s after %.3f s (retries: %d)", self._server, self.elapsed, self._retries)

    def next_pause(self) -> float:
        pause, self._pause = self._pause, min(_LONGEST_PAUSE, self._pause * 2)
        return pause * random.uniform(0.5, 1)

    @property
    def elapsed(self) -> float:
        return self._stopwatch.read()
