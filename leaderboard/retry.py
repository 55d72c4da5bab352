"""Which faults are worth another attempt, and for how long."""

import random
import time
from typing import Any, Protocol

from redis import exceptions as redis_errors

from leaderboard import errors
from leaderboard.steps import Steps

FAULTS = (redis_errors.RedisError, redis_errors.RedisClusterException, OSError)
_SILENCE = (
    redis_errors.ConnectionError,
    redis_errors.TimeoutError,
    redis_errors.InvalidResponse,
    redis_errors.ClusterError,
    redis_errors.RedisClusterException,
    OSError,
)
_MOVING = (redis_errors.TryAgainError, redis_errors.AskError)


_ABSENT = ("connecting to", "SSL", "No master found")


class _Link(Protocol):
    label: str
    reached: bool
    cluster: bool
    retry_for: float

    def sleep(self, seconds: float) -> Any: ...


class Retry:
    """The attempts of one call."""

    def __init__(self, link: _Link, began: float) -> None:
        self._link, self._began, self._pause = link, began, 0.002
        self._uncertain = False

    def judge(self, fault: Exception, board: str, *, writes: bool = False) -> errors.UnavailableError:
        """Raise if the fault is final. Otherwise give the error to raise should the time run out."""
        link, cause = self._link, str(fault)
        if isinstance(fault, redis_errors.AuthenticationError):
            raise errors.NotPermittedError(f"{link.label} refused the user name or password") from None
        if isinstance(fault, redis_errors.MovedError) and not link.cluster:
            raise errors.InvalidInputError(f"{link.label} is part of a cluster; pass a URL or a RedisCluster") from None
        # Sentinel's message goes on to list its clients.
        cause = cause.partition(" : ")[0] if cause.startswith("No master found") else cause
        silent = isinstance(fault, _SILENCE)
        self._uncertain |= writes and silent and link.reached
        if not (silent or isinstance(fault, _MOVING) or cause.startswith("BUSY ")):
            refusal = errors.explain(cause, board)
            # A script that refuses has found no record of an earlier attempt. A server that refuses has not looked.
            if not (self._uncertain and isinstance(refusal, errors.ServerRefusedError)):
                raise refusal from None
        doubt = "; the write may or may not have counted" if self._uncertain else ""
        failure = errors.UnavailableError(f"no answer from {link.label} ({cause.rstrip('.')}){doubt}")
        failure.uncertain = self._uncertain
        # A server that has never answered is most likely a wrong address.
        if not link.reached and any(sign in cause for sign in _ABSENT):
            raise failure from None
        return failure

    def wait(self, otherwise: Exception) -> Steps[None]:
        """Pause, a little longer each time, or give up once the link's `retry_for` has passed."""
        yield self._link.sleep(self._pause * random.uniform(0.5, 1))
        self._pause = min(0.25, self._pause * 2)
        # The wall clock, because the server forgets a write even while this machine sleeps.
        if time.time() - self._began >= self._link.retry_for:
            raise otherwise
