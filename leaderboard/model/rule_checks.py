"""The values that each rule may have, and the rules that cannot go together."""

from collections.abc import Mapping, Sequence
from types import UnionType

from leaderboard.model import checks, seasons, values
from leaderboard.model.errors import ConflictError, InvalidInputError
from leaderboard.model.rules import HALL, MAX_COHORT, MAX_MEMBERS, MAX_ROUNDS, Rules

MAX_LEAGUES = 64
_COUNTS = {
    "keep": (0, 10_000),
    "cap": (1, 2**32),
    "promote": (1, 1000),
    "span": (1, 60),
    "cohort": (2, MAX_COHORT),
    "attempts": (1, 10**9),
}
_TYPES: dict[type | UnionType, tuple[str, ...]] = {
    str: ("tz", "profiles"),
    str | None: ("every", "title", "caption", "scoring", "finished"),
    int: ("origin", "index_slot", "simulated", "data", "frozen", "head_to_head"),
    int | None: tuple(_COUNTS),
    str | int | None: ("rounds", "history", "members"),
    int | float | None: ("min_score", "max_score"),
}
_ITEM_TYPES: dict[type | UnionType, tuple[str, ...]] = {
    str: ("leagues", "tiebreak", "show", "headings", "notes", "round_names", "tables"),
    int | float: ("weights", "matches"),
}
_BECAUSE = {
    **dict.fromkeys(("matches", "scoring"), "which takes results and not scores"),
    "rounds": "which gives each player several scores already",
    "leagues": "since a player has a record in each league",
    "span": "since a score counts in several seasons",
    "cap": "since a player who is off the board would lose their record",
    **dict.fromkeys(("attempts", "tiebreak", "show", "data"), "since a member has nothing but a score"),
}
_CANNOT_GO_WITH = {
    **dict.fromkeys(("min_score", "max_score"), ("matches", "scoring")),
    "attempts": ("matches", "scoring", "rounds", "leagues", "span", "cap"),
    "members": tuple(_BECAUSE),
}


def check_types(rules: Rules) -> None:
    """For rules that were read from JSON, which another program may have written. Every release's rules pass."""
    wrong = [rule for kind, names in _TYPES.items() for rule in names if not isinstance(getattr(rules, rule), kind)]
    for kind, names in _ITEM_TYPES.items():
        for rule in names:
            items = getattr(rules, rule)
            if not (isinstance(items, tuple) and all(isinstance(item, kind) for item in items)):
                wrong.append(rule)
    if wrong:
        raise TypeError(f"the rule {wrong[0]} has a value of the wrong type")
    if not 0 <= rules.origin <= checks.MAX_SCORE or rules.index_slot not in (0, 1):
        raise ValueError("origin or index_slot is out of range")


def check(rules: Rules) -> None:
    """For rules that are about to be stored."""
    _check_basics(rules)
    _check_records(rules)
    _check_limits_and_members(rules)
    _check_history(rules)
    check_freeze(rules)


def _check_basics(rules: Rules) -> None:
    for rule, (least, most) in _COUNTS.items():
        if getattr(rules, rule) is not None:
            checks.integer(getattr(rules, rule), rule, least, most)
    for rule in ("profiles", "tz", "every", "title", "caption"):
        value = getattr(rules, rule)
        if value is not None and not (isinstance(value, str) and 0 < len(value) <= 1024):
            raise InvalidInputError(f"{rule} must be text of 1 to 1,024 characters")
    if rules.simulated not in (True, False):
        raise InvalidInputError("simulated must be True or False")
    seasons.time_zone(rules.tz)
    if rules.schedule() is None and (rules.keep is not None or rules.promote):
        raise InvalidInputError("keep and promote need seasons; set every as well")
    if rules.promote and len(rules.leagues) < 2:
        raise InvalidInputError("promote needs at least two leagues")
    if rules.cohort and not rules.leagues:
        raise InvalidInputError("cohort divides the leagues of a game; set leagues as well, and one will do")
    if rules.cap and rules.leagues:
        raise InvalidInputError("a game cannot have a cap")


def _check_records(rules: Rules) -> None:
    if rules.rounds not in (None, "all") and not (type(rules.rounds) is int and 1 <= rules.rounds <= MAX_ROUNDS):
        raise InvalidInputError(f"rounds must be 'all', or how many of the best count, from 1 to {MAX_ROUNDS:,}")
    if not isinstance(rules.data, bool):
        raise InvalidInputError("data must be True or False")
    if len(rules.values) > values.MAX_VALUES:
        of_matches = f", of which matches take {len(values.MATCH_VALUES)}" * bool(rules.matches)
        raise InvalidInputError(f"a board may have at most {values.MAX_VALUES} values{of_matches}")
    if rules.cap and rules.rounds:
        raise InvalidInputError("cap cannot go with rounds: a player who is off the board would lose their total")
    if rules.matches and rules.mode != "add" and not (rules.rounds and rules.mode == "set"):
        raise InvalidInputError(
            f"matches need mode 'add', or 'set' with rounds: under {rules.mode!r}, a team would keep only one match"
        )


def _check_limits_and_members(rules: Rules) -> None:
    members = rules.members
    if members not in (None, "all", "average") and not (type(members) is int and 1 <= members <= MAX_MEMBERS):
        raise InvalidInputError(
            f"members must be 'all', 'average', or how many of the best count, from 1 to {MAX_MEMBERS:,}"
        )
    if rules.min_score is not None and rules.max_score is not None and rules.min_score > rules.max_score:
        raise InvalidInputError("min_score cannot be above max_score")
    for rule, others in _CANNOT_GO_WITH.items():
        for other in others if getattr(rules, rule) is not None else ():
            if getattr(rules, other):
                raise InvalidInputError(f"{rule} cannot go with {other}, {_BECAUSE[other]}")


def _check_history(rules: Rules) -> None:
    history = rules.history
    is_age = (
        isinstance(history, str)
        and seasons.is_length(history)
        and 1 <= seasons.parse_length(history) <= seasons.MAX_SECONDS
    )
    if not (history in (None, "all") or is_age or (type(history) is int and 1 <= history <= checks.MAX_SCORE)):
        raise InvalidInputError(
            "history must be 'all', how many submissions to keep, or for how long, from 1s up, such as '30d'"
        )
    if history and rules.cap:
        raise InvalidInputError("history cannot go with cap: an undo could not bring back those who dropped off")
    if rules.span and not rules.every:
        raise InvalidInputError("span counts periods of every, so set every as well")
    if rules.span and rules.leagues:
        raise InvalidInputError("a game cannot have a span: its players change leagues while a window is open")


def check_storable(rules: Rules) -> None:
    """Refuses what `scoring.table` can work out from a list of results, but a board cannot keep up to date."""
    if rules.scoring and not rules.is_rated:
        raise InvalidInputError(
            f"a board cannot keep the scoring {rules.scoring!r} up to date; "
            "`ranktop show` and `ranktop import` work it out from a file (in Python, scoring.table)"
        )
    if not rules.looks_at_opponents:
        return
    refused: dict[str, object] = {
        "order 'asc'": rules.order == "asc",
        "ties 'first'": rules.ties == "first",
        "a history other than 'all'": rules.history not in (None, "all"),
        **{rule: getattr(rules, rule) for rule in ("leagues", "span", "cap", "data")},
    }
    if rules.is_rated:
        refused |= {rule: getattr(rules, rule) for rule in ("matches", "rounds", "tiebreak", "show")}
    else:
        refused["the best N rounds"] = isinstance(rules.rounds, int)
    for what in filter(refused.get, refused):
        raise InvalidInputError(f"on a stored board, {opponents_rule(rules)} cannot go with {what}")


def opponents_rule(rules: Rules) -> str:
    """What messages call the rule of a board that looks at opponents."""
    return "a rating" if rules.is_rated else values.HEAD_TO_HEAD


def check_freeze(rules: Rules) -> None:
    if rules.has_freeze and rules.looks_at_opponents:
        raise ConflictError(
            f"a board with {opponents_rule(rules)} cannot be frozen, since each result moves other players too"
        )
    if rules.has_freeze and rules.finished == "contest":
        raise ConflictError(
            "a contest's board cannot be frozen, since the rows that wait would give its verdicts away; "
            "`ranktop show --edit` freezes the submissions themselves"
        )
    if rules.has_freeze and rules.leagues:
        raise ConflictError("a game cannot be frozen: its promotions and its hall would give the scores away")
    if rules.has_freeze and rules.cap and rules.mode != "best":
        raise ConflictError(
            "a board with a cap can be frozen only under mode 'best': otherwise who drops off depends on when"
        )


def leagues(given: object) -> tuple[str, ...]:
    if isinstance(given, str) or not isinstance(given, Sequence) or len(given) > MAX_LEAGUES:
        raise InvalidInputError(f"leagues must be a list of at most {MAX_LEAGUES} names")
    names = tuple(checks.new_id(name, "a league's name") for name in given)
    if len(set(names)) < len(names) or HALL in names or any("/" in name or ":" in name for name in names):
        raise InvalidInputError(f"leagues need different names, without / or :, and none may be {HALL!r}")
    return names


def headings(given: object) -> tuple[str, ...]:
    if isinstance(given, str) or not isinstance(given, Sequence) or len(given) > 2:
        raise InvalidInputError("headings must list the heading of the players, and perhaps that of their names")
    return tuple(checks.new_id(text, "a heading") for text in given)


def match_points(given: object) -> tuple[float, ...]:
    if isinstance(given, str) or not isinstance(given, Sequence) or len(given) not in (0, 3):
        raise InvalidInputError("matches must give the points for a win, a draw and a loss, such as 3, 1, 0")
    return tuple(checks.score(points, "the points of a match") for points in given)


def weights(given: object, names: tuple[str, ...]) -> tuple[float, ...]:
    if isinstance(given, Mapping) and given.keys() <= set(names):
        given = [given.get(league, 1) for league in names]
    if not isinstance(given, Sequence) or len(given) not in (0, len(names)):
        raise InvalidInputError("weights must give one number for each league")
    numbers = tuple(checks.score(weight, "a weight") for weight in given)
    return numbers if set(numbers) - {1} else ()
