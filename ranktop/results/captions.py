"""Says how a table is scored, in one line of an organiser's words, such as "Fastest Net time wins"."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from leaderboard import HEAD_TO_HEAD, MatchRow, Points, Rules, plain_number, scoring_rule
from leaderboard.scoring import CHESS_POINTS
from ranktop.results.choices import Choices

OWN_PLACE = "own place"
"""The value that has a file's own place for a row, used where only those places separate equal scores."""

_LONGEST_NAME, _MOST_POINTS = 32, 3
_GOALS = {"difference": "goal difference", "for": "goals scored", "against": "goals conceded", "won": "matches won"}
_TIEBREAKS = {
    "buchholz": "Buchholz",
    "buchholz-cut1": "Buchholz cut 1",
    "sonneborn-berger": "Sonneborn-Berger",
    "last accept": "the earlier last accept",
    "last solve": "the earlier last solve",
}
_FILES_PLACES, _FILES_ORDER = "the file's places", "the file's order"


class Origin(NamedTuple):
    """What the files and the options say of the scores, beyond the rules. The defaults are for a bare board."""

    heading: str = ""
    """The files' own word for the score."""
    is_as_listed: bool = False
    """Whether the results count in the order of the files' rows."""
    choices: Choices = Choices()
    race: Rules = Rules()
    """Under points by place, the rules that rank one round."""


BARE = Origin()


def caption(
    rules: Rules, origin: Origin = BARE, *, rounds: int = 0, has_repeats: bool = True, team_score: str | None = None
) -> str:
    """`rounds` is how many rounds have been played, or 0 if unknown. `team_score` is given for a table of teams.

    Unless a player `has_repeats`, the mode decides nothing and is not mentioned.
    """
    choices = origin.choices
    unit = "race" if choices.points and origin.race.order == "asc" else "round"
    if rule := choices.scoring or rules.scoring:
        clauses = [_scoring(rule)]
    elif rules.matches or choices.match:
        clauses = [_matches(rules)]
    elif choices.points:
        clauses = [_series(choices.points, rules, _counted(rules, rounds, unit), is_average=choices.average)]
        clauses += [] if team_score else [f"{_best(origin.race)} {_subject(origin.race, origin)} wins a {unit}"]
    else:
        clauses = list(_scores(rules, origin, rounds, has_repeats and not team_score))
    if team_score:
        clauses.insert(0, f"a team scores {_members(team_score)}" + f" in each {unit}" * bool(rules.rounds))
    clauses += ["a joker doubles its round"] * bool(choices.joker)
    clauses += _ties(rules, origin, of_teams=bool(team_score))
    line = "; ".join(clauses)
    return line[0].upper() + line[1:]


def has_repeats(rows: Sequence[Any]) -> bool:
    """Whether a player has several of the rows, or with rounds several in one round. Matches are no repeats."""
    scores = [(row[0], getattr(row, "round", None)) for row in rows if type(row) is not MatchRow]
    return len(set(scores)) < len(scores)


def _scoring(rule: str) -> str:
    name, settings = scoring_rule.parse(rule)
    return {
        "elo": "highest Elo rating wins; everyone starts at {start}, and K is {k}",
        "openskill": "highest OpenSkill rating wins",
        "icpc": "most problems solved wins; a rejection costs {penalty} minutes",
        "dynamic": "most points win; a challenge falls from {initial} to {minimum} points as more solve it",
    }[name].format(**settings)


def _matches(rules: Rules) -> str:
    """Only chess has no rule `matches`."""
    win, *others = ("½" if points == 0.5 else plain_number(points) for points in rules.matches or CHESS_POINTS)
    outcomes = ["a draw", "a loss"] if len(others) == 2 else ["an overtime win", "an overtime loss", "a loss"]
    parts = [f"{win} point{'s' * (win != '1')} for a win"]
    parts += [f"{points} for {outcome}" for points, outcome in zip(others, outcomes, strict=True) if points != "0"]
    parts += [f"best {rules.rounds} rounds count"] * isinstance(rules.rounds, int)
    return ", ".join(parts) + "; fewest points win" * (rules.order == "asc")


def _series(points: Points, rules: Rules, counted: str, *, is_average: bool) -> str:
    if isinstance(points, str):
        first = f"lowest {'average place' if is_average else 'total of places'} wins"
    else:
        listed = ", ".join(map(plain_number, map(float, points[:_MOST_POINTS]))) + "…" * (len(points) > _MOST_POINTS)
        first = f"{'average ' * is_average}points by place ({listed})" + ", fewest win" * (rules.order == "asc")
    return f"{first}, {counted} count{'s' * (rules.rounds == 1)}"


def _scores(rules: Rules, origin: Origin, played: int, has_repeats: bool) -> Iterator[str]:
    choices, best, subject = origin.choices, _best(rules), _subject(rules, origin)
    if rules.rounds == 1:
        yield f"{best} single round wins"
    elif rules.rounds:
        counted = "the " * (rules.rounds != "all") + _counted(rules, played, "round")
        yield f"{best} {'average' if choices.average else 'total'} of {counted} wins"
    elif choices.average:
        yield f"{best} average {subject} wins"
    else:
        is_sum = has_repeats and rules.mode == "add"
        yield f"{best} {('sum of ' if 'total' in subject.casefold() else 'total ') * is_sum}{subject} wins"
    if choices.judges:
        trimmed = f"{choices.trim} " * (choices.trim != 1)
        yield "a score is the judges' average" + f" without the {trimmed}highest and lowest" * bool(choices.trim)
    if has_repeats and rules.rounds and rules.mode != "set":
        yield "a round's scores add up" if rules.mode == "add" else "a round's best score counts"
    elif has_repeats and not (rules.rounds or choices.average or rules.mode == "add"):
        yield f"each player's {'best' if rules.mode == 'best' else 'latest'} counts"


def _best(rules: Rules) -> str:
    lowest, highest = ("fastest", "longest") if rules.display == "time" else ("lowest", "highest")
    return lowest if rules.order == "asc" else highest


def _subject(rules: Rules, origin: Origin) -> str:
    return _clipped(origin.heading) or ("time" if rules.display == "time" else "score")


def _counted(rules: Rules, played: int, unit: str) -> str:
    if not isinstance(rules.rounds, int):
        return f"{played if played > 1 else 'all'} {unit}s"
    if played > rules.rounds:
        return f"best {rules.rounds} of {played} {unit}s"
    return f"best {rules.rounds} {unit}s" if rules.rounds > 1 else f"best {unit}"


def _members(team_score: str) -> str:
    how, _, size = team_score.partition(":")
    if how == "nth":
        ending = {"1": "st", "2": "nd", "3": "rd"}.get(size[-1], "th") if size[-2:-1] != "1" else "th"
        return f"what its {size}{ending} member does"
    return f"the sum of its best {size}" if size else f"the {how} of its members"


def _ties(rules: Rules, origin: Origin, *, of_teams: bool) -> Iterator[str]:
    names = [name.removesuffix(":asc") for name in rules.tiebreak if not of_teams or name == "countback"]
    names += ["difference", "for"] * bool(rules.matches and set(names) <= {HEAD_TO_HEAD})
    known = {**_TIEBREAKS, **(_GOALS if rules.matches else {}), OWN_PLACE: _FILES_PLACES}
    words = [known.get(name) or _clipped(name) for name in names]
    if rules.ties == "first" and not of_teams:
        words.append(_FILES_ORDER if origin.is_as_listed else "whoever got there first")
    if words:
        yield f"ties {'follow' if words[0] in (_FILES_PLACES, _FILES_ORDER) else 'go to'} {', then '.join(words)}"
    if rules.ties == "dense":
        yield "no place is skipped after a tie"


def _clipped(name: str) -> str:
    return name if len(name) <= _LONGEST_NAME else name[: _LONGEST_NAME - 1] + "…"
