"""The options that ask `import` and `show` for an organiser's sums."""

from dataclasses import replace
from typing import Any

import click

from leaderboard import checks, scoring_rule
from leaderboard.scoring import MAX_PRECISION, TeamScore
from ranktop import options
from ranktop.results.choices import Choices


def _team_score(text: str) -> str:
    TeamScore.of(text)
    return text


def _categories(text: str) -> list[str]:
    if not all(columns := options.column_list(text) or [""]):
        raise ValueError("it must name a column, or several with commas between them")
    return columns


_OPTIONS: dict[str, dict[str, Any]] = {
    "category": {
        "type": options.Parsed("COLS", _categories),
        "multiple": True,
        "help": "Add a table for each value in this column. Sex,Age adds one for each combination. May be repeated.",
    },
    "team": {"metavar": "COL", "help": "Add a table of the teams in this column."},
    "team-score": {
        "type": options.Parsed("how", _team_score),
        "help": "How to score a team: sum (the default), average, best:4, or nth:3 for its third-best member.",
    },
    "points": {"type": options.POINTS, "help": "Points for each place in a round or file. `place` adds up the places."},
    "average": {"is_flag": True, "help": "Score the mean of a player's counted rounds or rows, not their sum."},
    "precision": {
        "type": click.IntRange(0, MAX_PRECISION),
        "metavar": "N",
        "help": "Round totals to N decimals, half up, and rank them as rounded.",
    },
    "judges": {
        "metavar": "COL",
        "multiple": True,
        "help": "The columns of judges' marks, such as 'Judge *'. A row scores their mean.",
    },
    "trim": {"type": click.IntRange(0), "metavar": "N", "help": "Drop the N highest and the N lowest marks."},
    "joker": {"metavar": "COL", "help": "The column naming the round that counts double, or `none`."},
    "verdict": {"metavar": "COL", "help": "The column of a programming contest's verdicts, such as AC and WA."},
}
declare = options.several(_OPTIONS)

_NEEDS = {"team_score": "team", "trim": "judges"}
_NOT_BESIDE_SCORING = ("points", "average", "judges", "joker", "team_score")
_RULES_BESIDE_SCORING = {"scoring", "order", "show"}
_RULES_OF_A_BOARD = {"title", "display", "history", "every", "tz", "keep", "ends", "profiles"}


def with_sums(choices: Choices, given: dict[str, Any], *, is_followed: bool) -> Choices:
    """Checks the options for sums. A rule that no board can store is moved from `given` into the choices."""
    for option, needed in _NEEDS.items():
        if getattr(choices, option) is not None and not getattr(choices, needed):
            raise click.UsageError(f"--{option.replace('_', '-')} needs --{needed}")
    if choices.joker == "none":
        choices = replace(choices, joker=None, has_no_joker=True)
    if len(given.get("matches") or ()) == 4:
        choices = replace(choices, overtime=[checks.score(each, "the points of a match") for each in given["matches"]])
        given["matches"] = (choices.overtime[0], 0, choices.overtime[3])
    sums = (choices.labels, choices.points, choices.average, choices.overtime, choices.precision is not None)
    as_table = choices.as_table or any((*sums, choices.adjust, choices.unranked, choices.further))
    if rule := given.get("scoring"):
        kind = scoring_rule.parse(rule)[0]
        # Only a plain list of matches leaves its ratings to the board, which can then take further matches.
        has_games = choices.round or choices.player or choices.score
        if as_table or is_followed or has_games or kind not in scoring_rule.VALUES:
            choices, as_table = replace(choices, scoring=given.pop("scoring")), True
        _check_scoring(replace(choices, scoring=rule), given)
    if choices.verdict and not choices.is_contest:
        raise click.UsageError("--verdict needs --scoring icpc or --scoring dynamic")
    return replace(choices, as_table=as_table)


def _check_scoring(choices: Choices, given: dict[str, Any]) -> None:
    others = [option for option in _NOT_BESIDE_SCORING if getattr(choices, option)]
    others += sorted(given.keys() - _RULES_BESIDE_SCORING - _RULES_OF_A_BOARD)
    others += ["team"] * bool(choices.team and choices.kind != "openskill")
    others += [option for option in ("score", "match") if choices.is_contest and getattr(choices, option)]
    others += ["order"] * ("order" in given and choices.kind != "openskill")
    if others:
        raise click.UsageError(
            f"--scoring {choices.kind} has rules of its own, and takes no --{others[0].replace('_', '-')}"
        )
