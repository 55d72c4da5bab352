"""What the command tells a dashboard that may write."""

from collections.abc import Callable, Collection, Mapping
from typing import Any, NamedTuple, Protocol

from leaderboard import AsyncServer, Snapshot


class TypedScore(NamedTuple):
    value: float
    is_time: bool = False
    values: Mapping[str, float] = {}

    def is_false_best_time(self, order: str, mode: str) -> bool:
        """Whether this is a time of 0 or less that would win. Where times add up, a negative time is a deduction."""
        is_deduction = self.value < 0 and mode == "add"
        return order == "asc" and self.value <= 0 and not is_deduction


class Conventions(Protocol):
    """How the command reads what people type, and which rules that implies. Each raises InvalidInputError."""

    def score(self, text: str) -> TypedScore: ...

    def result(self, text: str) -> tuple[float, float]: ...

    def rules(
        self, snapshot: Snapshot, score: TypedScore | None, *, has_round: bool, is_match: bool
    ) -> Mapping[str, Any]: ...


class Freezer(Protocol):
    """A source of scores that freezes and reveals its own boards. These calls block, and raise LeaderboardError."""

    def freeze(self) -> None: ...

    def players_waiting(self) -> int:
        """Counts the players of all its boards together."""

    def reveal(self, board: str) -> str | None:
        """Lets the results of the next player on that board count, and returns who that was."""

    def unfreeze(self) -> int:
        """Returns how many players had results held."""


class Permission(NamedTuple):
    server: AsyncServer
    """The server itself, and not a view of it."""
    conventions: Conventions
    takes_scores: bool = True
    """False where a file is the only source of scores. The dashboard can then only freeze and reveal."""
    except_boards: Collection[str] = ()
    freezer: Freezer | None = None
    scorekeepers_link: Callable[[bool], str] | None = None
    """Set where phones can enter scores. It returns their secret link, and given True it makes a new link first."""
