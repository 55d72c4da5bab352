"""The command's options, as the screens need them."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple


class Opening(NamedTuple):
    """What the dashboard shows first."""

    boards: Sequence[str] = ()
    patterns: Sequence[str] = ()
    """With any, it opens on an overview of the boards that match."""
    player: str | None = None
    top: int | None = None
    address: str = ""
    view: Mapping[str, Any] = {}
    """The keywords of the server's `view`."""
