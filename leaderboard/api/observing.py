"""Reports each call to the hook `on_call`. Only the boards, claims and servers that have a hook get these wrappers."""

import inspect
import logging
import time
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import AbstractContextManager, aclosing, closing
from functools import wraps
from typing import Any, Self, TypeVar

from leaderboard.model.results import Call
from leaderboard.transport.retry import RetryCount

T = TypeVar("T")

_NEVER_REACH_THE_SERVER = {"board", "game", "view", "league", "cohort", "season", "events", "close"}
_SUBCLASSES: dict[type[Any], type[Any]] = {}
_END = object()
_log = logging.getLogger("leaderboard")


def observe(handle: object) -> None:
    """Makes a board or server that is being constructed report its calls.

    Changing its class leaves objects without a hook at full speed: a wrapper that checks for a hook adds 7% to the CPU
    time of `submit`. `__new__` cannot choose the class, since a subclass's constructor may supply the hook.
    """
    handle.__class__ = observed(type(handle))


def observed(kind: type[T]) -> type[T]:
    """A subclass whose calls are reported to `_connection.on_call`."""
    return _SUBCLASSES.get(kind) or _SUBCLASSES.setdefault(kind, _subclass(kind))


def _subclass(kind: type[Any]) -> type[Any]:
    own = {name for base in kind.__mro__ if base.__module__.startswith("leaderboard.") for name in vars(base)}
    calls = {
        name: _reported(name, call)
        for name, call in inspect.getmembers(kind, inspect.isfunction)
        if name in own - _NEVER_REACH_THE_SERVER and not name.startswith("_")
    }
    return type(kind.__name__, (kind,), calls | {"__module__": kind.__module__, "__doc__": kind.__doc__})


class _Report(AbstractContextManager["_Report"]):
    def __init__(self, handle: Any, name: str) -> None:
        self._hook, self._name, self._board = handle._connection.on_call, name, getattr(handle, "name", None)
        self.retries = RetryCount()

    def __enter__(self) -> Self:
        self._started, self._began = time.time(), time.perf_counter()
        return self

    def __exit__(self, _: object, error: BaseException | None, __: object) -> None:
        seconds, error = time.perf_counter() - self._began, None if isinstance(error, GeneratorExit) else error
        try:
            self._hook(Call(self._name, self._board, self._started, seconds, self.retries.count, error))
        except Exception:
            # A score that has counted must not look as if it had failed.
            _log.exception("the hook on_call failed")


def _reported(name: str, call: Callable[..., Any]) -> Callable[..., Any]:
    """An iterator is one call, which lasts until it ends or is dropped."""

    def blocking(handle: object, /, *args: Any, **options: Any) -> Any:
        with _Report(handle, name) as report, report.retries:
            return call(handle, *args, **options)

    async def awaited(handle: object, /, *args: Any, **options: Any) -> Any:
        with _Report(handle, name) as report, report.retries:
            return await call(handle, *args, **options)

    def iterated(handle: object, /, *args: Any, **options: Any) -> Iterator[Any]:
        with _Report(handle, name) as report, closing(call(handle, *args, **options)) as items:
            while True:
                with report.retries:
                    item = next(items, _END)
                if item is _END:
                    return
                yield item

    async def iterated_async(handle: object, /, *args: Any, **options: Any) -> AsyncIterator[Any]:
        with _Report(handle, name) as report:
            async with aclosing(call(handle, *args, **options)) as items:
                while True:
                    with report.retries:
                        item = await anext(items, _END)
                    if item is _END:
                        return
                    yield item

    if inspect.isasyncgenfunction(call):
        return wraps(call)(iterated_async)
    if inspect.isgeneratorfunction(call):
        return wraps(call)(iterated)
    return wraps(call)(awaited if inspect.iscoroutinefunction(call) else blocking)
