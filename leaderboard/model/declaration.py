"""Rules that a program declares on a board's handle."""

import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, replace
from datetime import datetime
from functools import lru_cache

from leaderboard.model import seasons, times
from leaderboard.model.errors import ConflictError, InvalidInputError
from leaderboard.model.rule_changes import changed_rules
from leaderboard.model.rules import DEFAULTS, SETTABLE, UNCHANGED, Rules

DeclaredRules = Mapping[str, object] | Rules

_BINDING = SETTABLE - {"display", "title", "headings", "caption", "show", "data", "simulated"}
"""The rules that decide results or retention. `show` and `data` are left out: a write never silently ignores them."""
_NEVER_STALE = ("order", "mode", "every")
"""These decide what a score means, so not even a worker that is about to be replaced may disagree on them."""


@dataclass(frozen=True, slots=True)
class Declaration:
    board: str
    text: str
    """Is compared and hashed in place of `rules`, which may hold lists."""
    rules: Mapping[str, object] = field(compare=False)

    def differences(self, stored: Rules) -> dict[str, str]:
        """Each binding rule that differs in `stored`, with its declared value in the form of `replaced_values`."""
        declared = changed_rules(replace(DEFAULTS, tz=stored.tz), self.rules, 0)
        stated = {rule for rule, value in self.rules.items() if rule in _BINDING and value is not UNCHANGED}
        if "ends" in stated and times.is_relative(self.rules["ends"]):
            stated.remove("ends")
        return _differing(declared, stored, stated)

    def check_against(self, stored: Rules, stale: set[str]) -> None:
        """Refuses a rule that would be ignored. `stale` has the declared values that `create` has since replaced."""
        unmet = [rule for rule, value in self.differences(stored).items() if rule in _NEVER_STALE or value not in stale]
        if unmet:
            found = ", ".join(f"{rule}={_shown(getattr(stored, rule))!r}" for rule in unmet)
            wanted = ", ".join(f"{rule}={_shown(self.rules[rule])!r}" for rule in unmet)
            raise ConflictError(
                f"{self.board!r} is stored with {found}, but this program declares {wanted}; "
                f"apply that with create({wanted}), correct the declaration, or use another name"
            )


def replaced_values(old: Rules, new: Rules) -> list[str]:
    """The old value of each binding rule that changes, as `rule=JSON`. These texts are stored in Redis."""
    return list(_differing(old, new, _BINDING).values())


def _differing(rules: Rules, other: Rules, names: set[str]) -> dict[str, str]:
    return {rule: text for rule in sorted(names) if (text := _text(rules, rule)) != _text(other, rule)}


def _text(rules: Rules, rule: str) -> str:
    """The same for every way to write one value: 60m and 1h are one length."""
    value = getattr(rules, rule)
    if rule in ("every", "history") and isinstance(value, str) and seasons.is_length(value):
        value = f"{round(seasons.parse_length(value) * 1000)}ms"
    return f"{rule}={json.dumps(value, default=times.microseconds)}"


def _shown(value: object) -> object:
    return value.isoformat(" ") if isinstance(value, datetime) else value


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
    changed_rules(DEFAULTS, declaration.rules, 0)
    return declaration
