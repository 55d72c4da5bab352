"""The command's options, as the screens need them."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple


class Opening(NamedTuple):
    """What the dashboard shows first."""

    boards: Sequence[str]
    patterns: Sequence[str]
    """If there are any, the dashboard opens on an overview of the boards that match."""
    player: str | None
    top: int | None
    address: str
    view: Mapping[str, Any]
    """The keywords of the server's `view`."""
