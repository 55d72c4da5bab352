"""A view reads boards with another order, display or source of names than their rules give."""

from dataclasses import dataclass, replace
from typing import NamedTuple, get_args

from leaderboard.model import checks
from leaderboard.model.errors import InvalidInputError
from leaderboard.model.rules import CHOICES, Order, Rules, ViewDisplay

_ID = "{id}"


class NameSource(NamedTuple):
    """A field of an application's hashes. A player's key is the rule `profiles`, then the id, then `suffix`."""

    field: str
    suffix: str = ""


@dataclass(frozen=True, slots=True)
class ViewOptions:
    """A field that is None leaves the board's own rule as it is."""

    order: Order | None
    display: ViewDisplay | None
    profiles: str | None
    names: NameSource | None
    hides_application_profiles: bool = False

    @classmethod
    def of(
        cls, order: Order | None, display: ViewDisplay | None, names: str | None, field: str | None, is_public: bool
    ) -> "ViewOptions":
        if order is not None:
            checks.choice(order, "order", CHOICES["order"])
        if display is not None:
            checks.choice(display, "display", get_args(ViewDisplay))
        field = None if field is None else checks.new_id(field, "a field's name")
        if names is None:
            return cls(order, display, None, NameSource(field) if field else None, bool(is_public) and not field)
        if checks.new_id(names, "names").count(_ID) != 1:
            raise InvalidInputError(f"names must have {_ID} once, as in 'user:{_ID}', and {names!r} does not")
        prefix, _, suffix = names.partition(_ID)
        return cls(order, display, prefix, NameSource(field or "name", suffix))

    def reverses(self, rules: Rules) -> bool:
        return self.order not in (None, rules.order)

    def applied_to(self, rules: Rules) -> Rules:
        if self.order and self.reverses(rules):
            # Ties, promotion, history and the caption make sense only in the board's own order.
            rules = replace(rules, order=self.order, ties="shared", promote=None, history=None, caption=None)
        profiles = rules.profiles if self.profiles is None else self.profiles
        return replace(rules, display=self.display or rules.display, profiles=profiles)
