"""Makes the next step of a batch ready while the server works on the present one."""

from functools import partial

from leaderboard.model.batches import Columns
from leaderboard.transport.base import Transport


class Steps:
    def __init__(self, transport: Transport, rows: Columns) -> None:
        self._transport, self._rows = transport, rows
        self._ready: dict[tuple[int, int], dict[str, object]] = {}

    def take(self, start: int, end: int) -> dict[str, object]:
        """As `Columns.step`. It expects the next to follow, and to be as long."""
        step = self._ready.get((start, end)) or self._rows.step(start, end)
        if end < len(self._rows.players):
            self._transport.while_waiting(partial(self._prepare, end, 2 * end - start))
        return step

    def _prepare(self, start: int, end: int) -> None:
        self._ready = {(start, end): self._rows.step(start, end)}
