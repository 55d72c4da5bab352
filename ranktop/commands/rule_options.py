"""The options that state a board's rules, for every subcommand that can make a board."""

from itertools import chain
from typing import Any

import click

from leaderboard import CHOICES, Rules, is_length
from ranktop import options

_NONE = "none"
_COUNT = options.Parsed("n", lambda text: text if text == _NONE else int(text))
ROUNDS = options.Parsed("all|n", options.count_or_word)
_NAMES = options.Parsed("a,b,...", lambda text: [part.strip() for part in text.split(",")])
_OPTIONS: dict[str, dict[str, Any]] = {
    "order": {"type": click.Choice(CHOICES["order"]), "help": "With asc, the lowest score wins."},
    "mode": {"type": click.Choice(CHOICES["mode"]), "help": "Add scores up, keep the latest, or keep the best."},
    "ties": {"type": click.Choice(CHOICES["ties"]), "help": "Rank ties 1 2 2 4, or 1 2 2 3, or by who scored first."},
    "display": {"type": click.Choice(CHOICES["display"]), "help": "`time` shows 96.012 seconds as 1:36.012."},
    "every": {"metavar": "WHEN", "help": "A season's length: day, week, month, a length such as 5m, or a cron line."},
    "tz": {"metavar": "ZONE", "help": "The time zone of seasons, and of times written without one. Default: UTC."},
    "keep": {"type": _COUNT, "help": "How many past seasons to keep. Default: all."},
    "cap": {"type": _COUNT, "help": "Keep only the best N players."},
    "profiles": {"metavar": "PREFIX", "help": "The key prefix of your own profile hashes, such as 'user:'."},
    "leagues": {"type": _NAMES, "help": "Make a game with these leagues, lowest first."},
    "promote": {"type": _COUNT, "help": "How many players move up and down a league when a season ends."},
    "cohort": {"type": _COUNT, "help": "Play each league in groups of this size."},
    "hall": {"type": click.Choice(CHOICES["hall"]), "help": "How the hall of fame combines the leagues."},
    "weights": {"type": options.NUMBERS, "help": "Each league's weight in the hall of fame."},
    "tiebreak": {
        "type": _NAMES,
        "metavar": "NAME[:asc]",
        "multiple": True,
        "help": "Break ties by this value, or by `head-to-head`. With :asc the lowest value wins. May be repeated.",
    },
    "show": {
        "type": _NAMES,
        "metavar": "NAME",
        "multiple": True,
        "help": "Show this value beside the score, without ranking by it. May be repeated.",
    },
    "rounds": {"type": ROUNDS, "help": "Score the sum of all of a player's rounds, or of the best N."},
    "matches": {
        "type": options.Parsed("win,draw,loss", lambda text: text if text == _NONE else options.numbers(text)),
        "help": "Make a league table with these points, such as 3,1,0.",
    },
    "scoring": {
        "metavar": "KIND",
        "help": "Rate players with elo[:k=32,start=1500] or openskill. A file can also be scored with "
        "icpc[:penalty=20] or dynamic[:initial=500,minimum=100,decay=20].",
    },
    "history": {"type": options.HISTORY, "help": "Log submissions, for undo: all, the latest N, or a period like 30d."},
    "span": {"type": _COUNT, "help": "Make a rolling window, which covers this many periods of --every."},
    "ends": {"metavar": "TIME", "help": "Refuse scores from this time on, such as 17:00, 2h or '2027-01-31 17:00'."},
    "title": {"metavar": "TEXT", "help": "The title that screens and handouts show in place of the name."},
}


def _limit(text: str) -> float | str:
    from ranktop.results import typed  # It loads the Redis client, which a printed `show` does without.

    return text if text == _NONE else typed.score(text).value


_LIMIT = options.Parsed("score", _limit)
_OF_LIVE_SCORES: dict[str, dict[str, Any]] = {
    "min_score": {"type": _LIMIT, "help": "Refuse any score below this."},
    "max_score": {"type": _LIMIT, "help": "Refuse any score above this."},
    "attempts": {"type": _COUNT, "help": "How many scores a player may send in a season."},
    "members": {
        "type": options.Parsed("all|average|n", options.count_or_word),
        "help": "Rank teams by the sum of all their members, the average, or the sum of the best N.",
    },
}
"""Only `create` takes these rules, since a table from a file has no use for them."""

declare, declare_all = options.several(_OPTIONS), options.several(_OPTIONS | _OF_LIVE_SCORES)


def take(values: dict[str, Any]) -> dict[str, Any]:
    """Removes the rules from a subcommand's keyword arguments, and returns the given ones as keywords of `create`."""
    stated = {rule: values.pop(rule, None) for rule in (*_OPTIONS, *_OF_LIVE_SCORES)}
    for rule in ("tiebreak", "show"):
        names = list(chain.from_iterable(stated[rule]))
        stated[rule] = _NONE if names == [_NONE] else names or None
    return {rule: None if value == _NONE else value for rule, value in stated.items() if value is not None}


def note_unused(rules: Rules) -> None:
    """Tells the user about each rule option that has no effect under the board's other `rules`."""
    takes_times = rules.history or rules.ends or rules.ties == "first"
    if not (rules.every or takes_times):
        options.no_effect("--tz", "the board has no seasons; --every gives it some")
    elif rules.every and is_length(rules.every) and not takes_times:
        options.no_effect("--tz", f"seasons of {rules.every} are counted from the board's creation")
    if not rules.leagues:
        options.no_effect("--hall", "the board has no leagues; --leagues gives it some")
