"""Which faults are worth another attempt, and after what pause."""

import random
import time

from redis import exceptions

from leaderboard.model import errors
from leaderboard.transport import faults

RETRYABLE = (*faults.FAULTS, errors.StaleLayoutError, errors.RebuildingError, errors.ServerRefusedError)
"""What `Backoff.classify` must see. Some of them turn out to be final."""

_BUSY_CODES = ("BUSY", "TRYAGAIN", "ASK", "MOVED")
_IMMEDIATE_REPEATS = 3
_LONGEST_PAUSE = 0.25


def no_answer(server: str, fault: Exception, *, uncertain: bool = False) -> errors.UnavailableError:
    # Sentinel's own message lists every one of its clients.
    no_primary = isinstance(fault, faults.NO_PRIMARY)
    cause = "no Sentinel knows of a primary" if no_primary else str(fault).rstrip(".")
    doubt = "; the write may or may not have counted" if uncertain else ""
    error = errors.UnavailableError(f"no answer from {server} ({cause}){doubt}")
    error.uncertain = uncertain
    return error


class Backoff:
    """The failed attempts of one call."""

    def __init__(self, server: str, subject: str, began: float) -> None:
        self._server, self._subject, self._began = server, subject, began
        self._pause, self._immediate_repeats = 0.002, _IMMEDIATE_REPEATS
        self._uncertain = False

    def classify(self, fault: Exception, *, sent_write: bool, cluster: bool) -> errors.LeaderboardError:
        """Raises if the fault is final. Otherwise returns the error to raise if the time runs out."""
        if isinstance(fault, errors.RebuildingError):
            # The server has answered, and no earlier attempt has counted. So the time for retries starts again.
            self._began, self._uncertain = time.time(), False
        if isinstance(fault, errors.StaleLayoutError | errors.RebuildingError):
            return fault
        if isinstance(fault, exceptions.AuthenticationError):
            raise errors.NotPermittedError(f"{self._server} refused the user name or password") from None
        if isinstance(fault, exceptions.MovedError) and not cluster:
            raise errors.InvalidInputError(
                f"{self._server} is part of a cluster; pass a URL or a RedisCluster"
            ) from None
        code = faults.code_of(fault)
        if isinstance(fault, faults.NO_ANSWER):
            self._uncertain |= sent_write
        elif code not in _BUSY_CODES:
            explained = isinstance(fault, errors.LeaderboardError)
            refusal = fault if explained else faults.explain(code, str(fault), self._subject)
            # A full server or a replica refuses before the script can look for an earlier attempt. If there may have
            # been one, the write is still in doubt, so keep trying.
            if not (self._uncertain and isinstance(refusal, errors.ServerRefusedError)):
                raise refusal from None
        return no_answer(self._server, fault, uncertain=self._uncertain)

    def skips_pause(self, failure: errors.LeaderboardError) -> bool:
        """A change of rules or season needs only a fresh look, unless they keep changing."""
        if not (isinstance(failure, errors.StaleLayoutError) and self._immediate_repeats):
            return False
        self._immediate_repeats -= 1
        return True

    def next_pause(self) -> float:
        pause, self._pause = self._pause, min(_LONGEST_PAUSE, self._pause * 2)
        return pause * random.uniform(0.5, 1)

    @property
    def elapsed(self) -> float:
        # The wall clock, because the server forgets a write even while this machine sleeps.
        return time.time() - self._began
