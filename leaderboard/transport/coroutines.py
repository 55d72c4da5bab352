"""Runs the library's coroutines for blocking code, with no event loop."""

import sys
from collections.abc import AsyncIterator, Coroutine, Iterator
from typing import Any, TypeVar

T = TypeVar("T")


def run(coroutine: Coroutine[Any, Any, T]) -> T:
    """The result of a coroutine that uses only a blocking transport, and so never suspends."""
    try:
        coroutine.send(None)
    except StopIteration as stop:
        return stop.value  # type: ignore[no-any-return]
    coroutine.close()
    raise RuntimeError("a blocking call tried to wait on an event loop")


def iterate(items: AsyncIterator[T]) -> Iterator[T]:
    """As `run`, for an asynchronous generator."""
    while True:
        # An event loop that happens to be running would adopt the generator, and end it when the loop ends.
        hooks = sys.get_asyncgen_hooks()
        sys.set_asyncgen_hooks(None, None)
        try:
            item = run(anext(items))  # type: ignore[arg-type,var-annotated]
        except StopAsyncIteration:
            return
        finally:
            sys.set_asyncgen_hooks(*hooks)
        yield item
