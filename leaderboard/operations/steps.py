"""Splits long work into short steps, so that no call stalls the server."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import islice
from typing import Any, Generic, TypeVar

from leaderboard.transport.base import Command, Transport

T = TypeVar("T")
Step = TypeVar("Step")

COMMANDS_IN_A_STEP = 1000
UNREADABLE = "WRONGTYPE", "NOPERM"
"""The errors to ignore in a pipeline over keys that may be another program's."""


def in_steps(items: Iterable[T], size: int) -> Iterator[list[T]]:
    """As `itertools.batched`, which Python 3.11 lacks."""
    left = iter(items)
    while some := list(islice(left, size)):
        yield some


async def pipeline_in_steps(
    transport: Transport, commands: Iterable[Command], ignoring: Sequence[str] = ("WRONGTYPE",)
) -> list[Any]:
    """As `Transport.pipeline`, for any number of commands."""
    replies = []
    for some in in_steps(commands, COMMANDS_IN_A_STEP):
        replies += await transport.pipeline(some, ignoring)
    return replies


class Steps(Generic[Step]):
    """Prepares the next step of a batch while the server works on the present one.

    Without this, an import of 100,000 rows with four rounds takes 40% longer.
    """

    def __init__(self, transport: Transport, total: int, make: Callable[[int, int], Step]) -> None:
        """`make` takes the start and the end of a step, among `total` rows."""
        self._transport, self._total, self._make = transport, total, make
        self._ready: dict[tuple[int, int], Step] = {}

    def take(self, start: int, end: int) -> Step:
        """Returns this step, and has the following one prepared on the guess that it will be as long."""
        step = self._ready.pop((start, end), None) or self._make(start, end)
        if end < self._total:
            self._transport.while_waiting(partial(self._prepare, end, 2 * end - start))
        return step

    def drop_next(self) -> Step | None:
        """Forgets the step that is ready, and returns it."""
        return self._ready.popitem()[1] if self._ready else None

    def _prepare(self, start: int, end: int) -> None:
        self._ready = {(start, end): self._make(start, end)}
