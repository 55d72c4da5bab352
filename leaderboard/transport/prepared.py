"""A command that is sent again and again with only its last arguments changed."""

from functools import cached_property
from typing import Any

import hiredis

from leaderboard.transport import resp


class PreparedCommand:
    def __init__(self, start: tuple[Any, ...], more: int) -> None:
        """`more` is how many arguments follow `start`: from 1 to 9."""
        self.start, self.more = start, more

    def pack(self, rest: tuple[Any, ...]) -> bytes:
        """The whole command as Redis reads it. Only `rest` is packed anew, and it must hold only bytes."""
        # A packed command begins with its number of arguments, as in *3\r\n, which `_packed_start` already has.
        packed: bytes = self._packed_start + hiredis.pack_command(rest)[4:]
        return packed

    @cached_property
    def _packed_start(self) -> bytes:
        _, _, arguments = resp.pack(self.start).partition(b"\r\n")
        return b"*%d\r\n%b" % (len(self.start) + self.more, arguments)
