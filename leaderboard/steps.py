"""Lets each call be written once for blocking and asyncio code.

A call is a generator that writes `reply = yield link.send(...)` wherever it would wait. On a blocking link
the yielded value is already the reply, and goes straight back. On an asyncio link it is an awaitable.
"""

import functools
import inspect
from collections.abc import AsyncIterator, Callable, Coroutine, Generator, Iterator
from typing import TYPE_CHECKING, Any, Concatenate, Generic, NamedTuple, ParamSpec, TypeVar, overload

P = ParamSpec("P")
T = TypeVar("T")
Steps = Generator[Any, Any, T]


class Chunk(NamedTuple):
    """Items that a stream hands to its caller before it goes on."""

    items: list[Any]


def run(steps: Steps[T]) -> T:
    try:
        reply = None
        while True:
            reply = steps.send(reply)
    except StopIteration as stop:
        return stop.value  # type: ignore[no-any-return]


def run_stream(steps: Steps[list[T]]) -> Iterator[T]:
    while isinstance(chunk := run(_until_chunk(steps)), Chunk):
        yield from chunk.items
    yield from chunk


async def run_async(steps: Steps[T]) -> T:
    try:
        pending = next(steps)
        while True:
            try:
                reply = await pending
            except BaseException as error:
                pending = steps.throw(error)
            else:
                pending = steps.send(reply)
    except StopIteration as stop:
        return stop.value  # type: ignore[no-any-return]


async def run_stream_async(steps: Steps[list[T]]) -> AsyncIterator[T]:
    while isinstance(chunk := await run_async(_until_chunk(steps)), Chunk):
        for item in chunk.items:
            yield item
    for item in chunk:
        yield item


def _until_chunk(steps: Steps[list[T]]) -> Steps[Chunk | list[T]]:
    try:
        pending = next(steps)
        while not isinstance(pending, Chunk):
            try:
                reply = yield pending
            except BaseException as error:
                pending = steps.throw(error)
            else:
                pending = steps.send(reply)
    except StopIteration as stop:
        return stop.value  # type: ignore[no-any-return]
    return pending


class _Marked:
    def __init__(self, steps: Callable[..., Steps[Any]]) -> None:
        self.steps = steps


class call(_Marked, Generic[P, T]):  # noqa: N801
    """Marks steps that become a method: plain on a `Blocking` class, a coroutine on an `Awaiting` one."""

    if TYPE_CHECKING:

        def __init__(self, steps: Callable[Concatenate[Any, P], Steps[T]]) -> None: ...
        @overload
        def __get__(self, instance: "Blocking", owner: type) -> Callable[P, T]: ...
        @overload
        def __get__(self, instance: "Awaiting", owner: type) -> Callable[P, Coroutine[Any, Any, T]]: ...
        def __get__(self, instance: object, owner: type) -> Any: ...


class stream(_Marked, Generic[P, T]):  # noqa: N801
    """Marks steps that become an iterator over the `Chunk`s that they yield and the list that they return."""

    if TYPE_CHECKING:

        def __init__(self, steps: Callable[Concatenate[Any, P], Steps[list[T]]]) -> None: ...
        @overload
        def __get__(self, instance: "Blocking", owner: type) -> Callable[P, Iterator[T]]: ...
        @overload
        def __get__(self, instance: "Awaiting", owner: type) -> Callable[P, AsyncIterator[T]]: ...
        def __get__(self, instance: object, owner: type) -> Any: ...


def _method(steps: Callable[..., Steps[Any]], runner: Callable[[Any], Any]) -> Callable[..., Any]:
    def method(*args: Any, **kwargs: Any) -> Any:
        return runner(steps(*args, **kwargs))

    async def coroutine(*args: Any, **kwargs: Any) -> Any:
        return await run_async(steps(*args, **kwargs))

    return functools.wraps(steps)(coroutine if runner is run_async else method)


def _install(cls: type, for_call: Callable[[Any], Any], for_stream: Callable[[Any], Any]) -> None:
    for name, marked in inspect.getmembers_static(cls, lambda member: isinstance(member, _Marked)):
        setattr(cls, name, _method(marked.steps, for_stream if isinstance(marked, stream) else for_call))


class Blocking:
    def __init_subclass__(cls) -> None:
        _install(cls, run, run_stream)


class Awaiting:
    def __init_subclass__(cls) -> None:
        _install(cls, run_async, run_stream_async)
