"""Writer ids, by which a board knows a repeated write from a new one."""

import os


class Writer:
    """Sends one write at a time, and numbers them. A board remembers each writer's last number."""

    __slots__ = ("arguments", "epoch", "id", "in_flight", "number")

    def __init__(self, epoch: int) -> None:
        self.epoch = epoch
        self.in_flight = False
        """Whoever sends the write sets this. A lost reply then leaves the write in doubt."""
        self.take_new_id()

    def take_new_id(self) -> None:
        self.id, self.number = os.urandom(12).hex().encode(), 0
        self.begin_write()

    def begin_write(self) -> None:
        self.number += 1
        # A process that was cloned from a snapshot has the same id and number as its twin, but not these random bytes.
        self.arguments: tuple[bytes, ...] = self.id, b"%012d%b" % (self.number, os.urandom(8))
        """What every attempt at the present write carries."""
        self.in_flight = False


class WriterPool:
    """Writers are reused, so that a board keeps only as many records as there are concurrent writes."""

    def __init__(self) -> None:
        self.idle: list[Writer] = []
        self._pid, self._epoch = os.getpid(), 0

    def take(self) -> Writer:
        """A writer that is ready for one write. Put it back in `idle` afterwards."""
        if self._pid != os.getpid():
            self.retire_all()
            self._pid = os.getpid()
        while True:
            try:
                writer = self.idle.pop()
            except IndexError:
                return Writer(self._epoch)
            if writer.epoch == self._epoch:
                writer.begin_write()
                return writer

    def retire_all(self) -> None:
        """No present writer begins another write. Call it on any sign that this process is a copy of another.

        A lost connection is such a sign, since two copies of a process cannot share a connection.
        """
        self._epoch += 1
