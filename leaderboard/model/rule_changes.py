"""How a board's rules may change."""

from collections.abc import Mapping
from dataclasses import fields, replace
from datetime import datetime, timedelta, timezone
from typing import Any
from zoneinfo import ZoneInfo

from leaderboard.model import checks, rule_checks, scoring_rule, seasons, times, values
from leaderboard.model.errors import ConflictError, InvalidInputError
from leaderboard.model.rules import CHOICES, DEFAULTS, SETTABLE, UNCHANGED, Rules

# These rules decide which keys hold the scores, and what a stored score means.
_STRUCTURE = ("every", "tz", "leagues", "hall", "weights", "rounds", "matches", "span", "scoring", "members")


def changed_rules(old: Rules, changes: Mapping[str, object], now_ms: int) -> Rules:
    """The rules with some of them changed, and checked as a whole. None restores a rule's default."""
    if unknown := changes.keys() - SETTABLE:
        raise InvalidInputError(f"there is no rule named {min(unknown)!r}")
    stated: dict[str, Any] = {
        rule: getattr(DEFAULTS, rule) if value is None else value
        for rule, value in changes.items()
        if value is not UNCHANGED
    }
    stated["leagues"] = rule_checks.leagues(stated.get("leagues", old.leagues))
    kept = {name: weight for name, weight in zip(old.leagues, old.weights, strict=False) if name in stated["leagues"]}
    stated["weights"] = rule_checks.weights(stated.get("weights", kept), stated["leagues"])
    for rule in stated.keys() & {"tiebreak", "show"}:
        stated[rule] = values.checked_rule(stated[rule], rule)
    for rule in stated.keys() & {"min_score", "max_score"}:
        stated[rule] = None if stated[rule] is None else checks.score(stated[rule], rule)
    if "headings" in stated:
        stated["headings"] = rule_checks.headings(stated["headings"])
    if "matches" in stated:
        stated["matches"] = rule_checks.match_points(stated["matches"])
    if stated.get("scoring") is not None:
        stated["scoring"] = scoring_rule.checked(stated["scoring"])
    if isinstance(stated.get("tz"), ZoneInfo | timezone):
        stated["tz"] = str(stated["tz"])
    if isinstance(stated.get("every"), timedelta):
        stated["every"] = _every(old, stated["every"])
    if isinstance(stated.get("history"), timedelta):
        stated["history"] = seasons.format_length(stated["history"])
    if stated.get("ends") is not None:
        stated["ends"] = times.resolve(stated["ends"], now_ms, stated.get("tz", old.tz), "end")
    if stated.get("every", old.every) != old.every:
        stated["origin"] = now_ms if stated["every"] else 0
    rules = replace(old, **stated)
    looks = {rule: getattr(old, rule) for rule in ("title", "display", "headings", "caption")}
    if old.finished and replace(rules, **looks) != old:
        raise ConflictError("the board holds a finished table, so its rules change only when that is published again")
    # A league table of format 2 may have a value named head-to-head, which stays a value.
    is_value = old.matches and values.HEAD_TO_HEAD in old.values
    rules = replace(rules, head_to_head=bool(rules.matches and values.HEAD_TO_HEAD in rules.tiebreak and not is_value))
    if rules.head_to_head and rules.history is None:
        rules = replace(rules, history="all")
    is_new_average = rules.members == "average" and old.members != "average" and old.display == "number"
    if "display" not in stated and (is_new_average or (rules.is_rated and not old.is_rated)):
        rules = replace(rules, display="rounded")
    is_new_game = rules.leagues and not old.leagues
    if is_new_game and changes.get("hall") in (None, UNCHANGED) and (rules.mode == "set" or rules.order == "asc"):
        # Two ratings or two lap times, from a player who has changed leagues, must not be added up.
        rules = replace(rules, hall="best")
    for rule, choices in CHOICES.items():
        checks.choice(getattr(rules, rule), rule, choices)
    rule_checks.check(rules)
    if not (old.has_sort_keys and rules.has_sort_keys):
        rules = replace(rules, index_slot=0)
    elif rules.index_definition != old.index_definition:
        rules = replace(rules, index_slot=1 - old.index_slot)
    # The first release had neither of the next two checks. They apply only to new values, so its boards can change.
    if rules.tz != old.tz:
        seasons.check_zone_name(rules.tz)
    if rules.cap and rules.mode == "add" and not (old.cap and old.mode == "add"):
        raise InvalidInputError(
            "cap needs mode 'best' or 'set': under 'add', a player who is off the board would lose their total"
        )
    if rules.keep and (schedule := rules.schedule()):
        for steps in (rules.keep, -rules.keep):
            rules.shift(schedule.at(now_ms / 1000), steps)
    return rules


def fixed_by_scores(old: Rules, new: Rules) -> str | None:
    """The first rule that differs in `new` and cannot change while the board holds scores."""
    holds_order = old.leagues or old.ties == "first" or old.has_parts or old.has_sort_keys
    fixed = {*_STRUCTURE, "order"} if holds_order else {*_STRUCTURE}
    if old.head_to_head or new.head_to_head:
        # The records hold the order that the old tie-breaks and mode gave.
        fixed |= {"tiebreak", "mode"}
    for rule in ("cohort", "attempts"):
        if bool(getattr(old, rule)) != bool(getattr(new, rule)):
            return rule
    if isinstance(old.rounds, int):
        # The tie-breaks have already chosen which equal rounds count. Only one on a new value leaves that choice alone.
        if tuple(each for each in new.tiebreaks if each.name in old.values) != old.tiebreaks:
            return "tiebreak"
        if old.tiebreaks and (old.mode == "add") != (new.mode == "add"):
            return "mode"
    if old.leagues and tuple(name for name in new.leagues if name in old.leagues) == old.leagues:
        # Leagues may be added anywhere, with weights of their own.
        weights = dict(zip(new.leagues, new.weights, strict=False))
        kept = rule_checks.weights([weights.get(name, 1) for name in old.leagues], old.leagues)
        new = replace(new, leagues=old.leagues, weights=kept)
    differing = (rule.name for rule in fields(old) if getattr(old, rule.name) != getattr(new, rule.name))
    # Values can be added, and can start or stop breaking ties. But what is stored must not be lost.
    lost = "values" if set(old.values) - set(new.values) else "data" if old.data and not new.has_records else None
    return next((rule for rule in differing if rule in fixed), lost)


def _every(old: Rules, length: timedelta) -> str:
    """The same length keeps its present spelling, because a new one would start the schedule afresh."""
    text = seasons.format_length(length)
    if old.every and seasons.is_length(old.every):
        present = seasons.format_length(timedelta(seconds=seasons.parse_length(old.every)))
        return old.every if present == text else text
    return text


def with_freeze(old: Rules, start: datetime | None) -> Rules:
    """The rules with a freeze from `start`, or of every score."""
    rules = replace(old, frozen=start is None, freeze_at=start)
    rule_checks.check_freeze(rules)
    return rules
