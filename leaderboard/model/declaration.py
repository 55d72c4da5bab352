"""Rules that a program declares on a board's handle."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from functools import lru_cache

from leaderboard.model import seasons
from leaderboard.model.errors import ConflictError, InvalidInputError
from leaderboard.model.rules import DEFAULTS, SETTABLE, Rules

DeclaredRules = Mapping[str, object] | Rules

_MEANING = ("order", "mode", "every")
"""These decide what a score means, so a declaration must agree with the stored rules on them."""


@dataclass(frozen=True, slots=True)
class Declaration:
    board: str
    text: str
    """Stands for `rules` in comparisons, since those may hold lists."""
    rules: Mapping[str, object] = field(compare=False)

    def check_against(self, stored: Rules) -> None:
        """Stored rules win, but not where they would give the scores another meaning."""
        declared = DEFAULTS.changed(self.rules, 0)
        for rule in _MEANING:
            wanted, found = getattr(declared, rule), getattr(stored, rule)
            if rule in self.rules and _comparable(wanted) != _comparable(found):
                raise ConflictError(
                    f"{self.board!r} is stored with {rule}={found!r}, but this program declares {wanted!r}; "
                    "correct the declaration, change the stored rule with create(), or use another name"
                )


def declare(board: str, rules: DeclaredRules | None) -> Declaration | None:
    if rules is None:
        return None
    if isinstance(rules, Rules):
        rules = {rule: value for rule, value in asdict(rules).items() if rule in SETTABLE}
    if not isinstance(rules, Mapping):
        raise InvalidInputError("rules must be a mapping of create()'s keywords, as in {'order': 'asc'}")
    copied = dict(rules)
    return _checked(Declaration(board, repr(copied), copied))


# A web application declares the same rules in each request.
@lru_cache(maxsize=4096)
def _checked(declaration: Declaration) -> Declaration:
    DEFAULTS.changed(declaration.rules, 0)
    return declaration


def _comparable(value: str | None) -> str | int | None:
    """60m and 1h are one length."""
    return round(seasons.parse_length(value) * 1000) if value and seasons.is_length(value) else value
