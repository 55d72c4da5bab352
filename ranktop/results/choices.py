"""The command's options for reading."""

from collections.abc import Sequence
from dataclasses import dataclass

AS_LISTED = "none"
"""The value of --time that applies the rows as they are listed."""


@dataclass(frozen=True)
class Choices:
    player: str | None = None
    score: Sequence[str] = ()
    round: str | None = None
    match: Sequence[str] | None = None
    """The columns of the home side, the result and the away side. The result may take two."""
    name: Sequence[str] = ()
    split: str | None = None
    time: str | None = None
    where: Sequence[tuple[str, str]] = ()
    decimal: str | None = None
    dates: str | None = None
    delimiter: str | None = None
    encoding: str | None = None
    all_rows: bool = False
    replay: float | None = None

    @property
    def main_columns(self) -> tuple[str | None, str | None]:
        """Those of the player and of a score, by which the header is recognised."""
        if self.match:
            return self.match[0], self.match[1]
        return self.player, self.score[0] if self.score else None
