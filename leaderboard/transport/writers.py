"""Writer ids, by which a board knows a repeated write from a new one."""

import os


class Writer:
    """Sends one write at a time, and numbers them. A board remembers each writer's last number."""

    __slots__ = ("arguments", "id", "in_flight", "number")

    def __init__(self) -> None:
        self.id, self.number = os.urandom(12).hex().encode(), 0
        self.arguments: tuple[bytes, ...] = ()
        """The id and the number, which every attempt at the present write carries."""
        self.in_flight = False
        """Whoever sends the write sets this. A lost reply then leaves it in doubt."""


class WriterPool:
    """Writers are reused, so that a board keeps only as many records as there are concurrent writes."""

    def __init__(self) -> None:
        self.idle: list[Writer] = []
        self._pid = os.getpid()

    def take(self) -> Writer:
        """A writer that is ready for one write. Put it back in `idle` afterwards."""
        if self._pid != os.getpid():
            # A child process must not use its parent's ids. Empty the pool first, for the child's other threads.
            self.idle = []
            self._pid = os.getpid()
        try:
            writer = self.idle.pop()
        except IndexError:
            writer = Writer()
        writer.number += 1
        writer.arguments, writer.in_flight = (writer.id, b"%012d" % writer.number), False
        return writer
