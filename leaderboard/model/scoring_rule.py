"""The rule `scoring`, such as "elo:k=20": its names and their settings."""

import math
from difflib import get_close_matches

from leaderboard.model.errors import InvalidInputError

SETTINGS: dict[str, dict[str, float]] = {
    "elo": {"k": 32, "start": 1500},
    "openskill": {},
    "icpc": {"penalty": 20},
    "dynamic": {"initial": 500, "minimum": 100, "decay": 20},
}
"""The settings of each kind of scoring, with their defaults."""
VALUES = {"elo": ("played", "won", "drawn", "lost"), "openskill": ("mu", "sigma", "played")}
"""The values that each rating keeps. Ratings are the only kinds of scoring that a board can store."""
_LARGEST_SETTING = 1e9


def parse(rule: object) -> tuple[str, dict[str, float]]:
    """The name, and all of its settings."""
    name, _, rest = rule.partition(":") if isinstance(rule, str) else ("", "", "")
    if (name := name.strip().lower()) not in SETTINGS:
        near = "".join(f"did you mean {each!r}? " for each in get_close_matches(name, SETTINGS, 1))
        raise InvalidInputError(f"there is no scoring {rule!r}; {near}The kinds are {', '.join(SETTINGS)}")
    settings = dict(SETTINGS[name])
    for item in filter(str.strip, rest.split(",")):
        key, _, text = (part.strip().lower() for part in item.partition("="))
        if key not in settings:
            known = ", ".join(f"{each}={value}" for each, value in SETTINGS[name].items()) or "none"
            raise InvalidInputError(f"{name} has no setting {key!r}; it has {known}")
        try:
            number = float(text)
        except ValueError:
            number = math.nan
        if not 0 <= number <= _LARGEST_SETTING:
            raise InvalidInputError(f"{key} of {name} must be a number from 0 to {_LARGEST_SETTING:,.0f}")
        settings[key] = int(number) if number.is_integer() else number
    return name, settings


def checked(rule: object) -> str:
    """The canonical form of a rule: its name, and the settings that are not at their defaults."""
    name, settings = parse(rule)
    stated = ",".join(f"{key}={value}" for key, value in settings.items() if value != SETTINGS[name][key])
    return f"{name}:{stated}" if stated else name


def values_of(rule: str) -> tuple[str, ...]:
    """The values that a rating keeps. Empty for any other scoring."""
    return VALUES.get(rule.partition(":")[0], ())
