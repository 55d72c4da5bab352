"""The stored form of a board's rules, which carries the version of the board's format."""

import json
from dataclasses import fields
from datetime import datetime

from leaderboard.model import checks, rule_checks
from leaderboard.model.errors import LeaderboardError, NewerFormatError
from leaderboard.model.rules import CHOICES, DEFAULTS, Rules
from leaderboard.storage import keys

NEWEST_FORMAT = max(rule.metadata.get("format", 1) for rule in fields(Rules))


def dump_rules(rules: Rules) -> str:
    """Each rule that is not at its default, and the lowest format that has all those rules.

    So an earlier release can go on sharing a board until the board uses a rule that the release does not know.
    """
    stated = [rule for rule in fields(rules) if getattr(rules, rule.name) != rule.default]
    version = max((rule.metadata.get("format", 1) for rule in stated), default=1)
    version = max(version, 3) if rules.display == "rounded" else version
    return json.dumps(
        {"format": version} | {rule.name: getattr(rules, rule.name) for rule in stated},
        separators=(",", ":"),
        default=datetime.isoformat,
    )


def load_rules(text: str, name: str) -> Rules:
    if not text:
        return DEFAULTS
    try:
        stored = json.loads(text)
        if (version := stored.pop("format")) > NEWEST_FORMAT:
            raise NewerFormatError(
                f"{name!r} is stored in format {version} and this ranktop reads {NEWEST_FORMAT}; upgrade ranktop"
            )
        stored |= {rule: datetime.fromisoformat(stored[rule]) for rule in stored.keys() & {"ends", "freeze_at"}}
        rules = Rules(**stored | {rule: tuple(value) for rule, value in stored.items() if isinstance(value, list)})
        # These values are written into the text of scripts, so each must be one of the known choices.
        for rule, choices in CHOICES.items():
            checks.choice(getattr(rules, rule), rule, choices)
        rule_checks.check_types(rules)
        return rules
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
        raise LeaderboardError(f"the rules of {name!r} in {keys.metadata(name, 'rules')!r} are damaged") from None
