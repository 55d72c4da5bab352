"""Living with signal handlers that raise, such as Ctrl-C's or that of a task's time limit.

Python runs a handler in the main thread, after any call and at the end of any turn of a loop.
"""

import _thread
import os
import sys
import threading
import traceback
from collections.abc import Callable
from queue import Empty, SimpleQueue
from types import FrameType
from typing import Any, TypeVar

T = TypeVar("T")
_Job = tuple[Callable[[], Any], SimpleQueue[tuple[Any, BaseException | None]]]

_IDLE_SECONDS = 1.0
_idle_workers: list[SimpleQueue[_Job]] = []
os.register_at_fork(after_in_child=_idle_workers.clear)


def raise_if_interrupted(fault: BaseException) -> None:
    """If a signal handler's exception is `fault` or has caused it, raises that exception.

    Only the traceback's frames can tell. A time limit's TimeoutError("timed out") has the type, text and errno of a
    socket's, and comes out of the same call. Mistaken for a socket's, it would be retried and never reach the caller.
    """
    cause: BaseException | None = fault
    while cause:
        frames = [frame for frame, _ in traceback.walk_tb(cause.__traceback__)]
        # An exception that the application caught, and is still handling, is no part of this call.
        if not frames or not frames[0].f_globals.get("__name__", "").startswith(("redis.", "leaderboard.")):
            return
        if any(map(_is_handler, frames)):
            raise cause from None
        cause = cause.__context__


def _is_handler(frame: FrameType) -> bool:
    """A handler is called with the frame that it interrupted."""
    values = [each for value in frame.f_locals.values() for each in (value if type(value) is tuple else (value,))]
    return frame.f_back is not None and any(value is frame.f_back for value in values)


def shielded(work: Callable[[], T]) -> T:
    """The result of `work`, which runs to its end even if a handler raises meanwhile. The exception is not delayed."""
    if threading.get_ident() != threading.main_thread().ident or sys.is_finalizing():
        return work()
    try:
        jobs = _idle_workers.pop()
    except IndexError:
        jobs = SimpleQueue()
        if not start_thread(lambda: _serve(jobs)):
            return work()
    outcomes: SimpleQueue[tuple[T, BaseException | None]] = SimpleQueue()
    jobs.put((work, outcomes))
    result, error = outcomes.get()
    if error:
        raise error
    return result


def start_thread(target: Callable[[], object]) -> bool:
    """Starts a daemon thread in one step, which `threading` does not. Returns False if there can be no more threads."""
    try:
        _thread.start_new_thread(target, ())
    except RuntimeError as error:
        raise_if_interrupted(error)
        return False
    return True


def _serve(jobs: SimpleQueue[_Job]) -> None:
    job: _Job | None = jobs.get()
    while job:
        work, outcomes = job
        try:
            outcome: tuple[Any, BaseException | None] = work(), None
        except BaseException as error:
            outcome = None, error
        _idle_workers.append(jobs)
        outcomes.put(outcome)
        job = _next_job(jobs)


def _next_job(jobs: SimpleQueue[_Job]) -> _Job | None:
    try:
        return jobs.get(timeout=_IDLE_SECONDS)
    except Empty:
        try:
            _idle_workers.remove(jobs)
        except ValueError:
            return jobs.get()  # A caller has just chosen this worker.
    return None
