"""Programming contests and capture-the-flag, from their raw logs.

A result is one submission. Its round is the problem, and its data has the `verdict`.
"""

import math
from collections import Counter, defaultdict
from dataclasses import replace
from fractions import Fraction
from functools import partial
from operator import attrgetter

from leaderboard.model.errors import InvalidInputError
from leaderboard.model.rules import DEFAULTS, Rules
from leaderboard.scoring.arithmetic import total
from leaderboard.scoring.formats.parts import Format, Results, Total, is_match, label
from leaderboard.scoring.formats.tiebreaks import earlier

VERDICT = "verdict"
_ACCEPTED = frozenset(("ac", "ok", "accepted", "correct"))
_SOLVED = _ACCEPTED | {"solved", "true", "yes", "1"}
_FREE = frozenset(("ce", "compilation error", "compile error", "compiler-error"))
_CONTEST = replace(DEFAULTS, mode="set", finished="contest")


def icpc(penalty: float = 20) -> Format:
    """The most problems solved wins, then the least penalty, and then the earlier last accept.

    Each result's score is the seconds since the start. A problem's column has the minute in which it was solved.
    """
    rules = replace(_CONTEST, tiebreak=("penalty:asc", "last accept"), scoring="icpc")
    return Format(rules, total=partial(_icpc_totals, penalty), tiebreaks={"last accept": earlier})


def _icpc_totals(penalty: float, results: Results, _: Rules) -> dict[str, Total]:
    _check(results)
    solved: dict[str, dict[str, float]] = {result.player: {} for result in results}
    rejections: Counter[tuple[str, str]] = Counter()
    for result in sorted(results, key=attrgetter("score")):
        team, seconds, _, problem, *_ = result
        if problem not in solved[team]:
            if (verdict := label(result, VERDICT).casefold()) in _ACCEPTED:
                solved[team][problem] = int(seconds // 60)
            elif verdict not in _FREE:
                rejections[team, problem] += 1
    return {
        team: Total(
            len(minutes),
            {"penalty": total([*minutes.values(), penalty * sum(rejections[team, problem] for problem in minutes)])},
            minutes,
            reached=max(minutes.values(), default=0),
        )
        for team, minutes in solved.items()
    }


def dynamic(initial: float = 500, minimum: float = 100, decay: float = 20) -> Format:
    """A challenge is worth less with each solver, as in CTFd. The earlier last solve wins a tie.

    The results are in the order in which they came. A result with no verdict is a solve.
    """
    if not (0 <= minimum <= initial and decay > 0):
        raise InvalidInputError("dynamic scoring needs a minimum from 0 up to initial, and a decay above 0")
    rules = replace(_CONTEST, tiebreak=("last solve",), scoring="dynamic")
    worth = partial(_worth, initial, minimum, decay)
    return Format(rules, total=partial(_dynamic_totals, worth), tiebreaks={"last solve": earlier})


def _worth(initial: float, minimum: float, decay: float, solvers: int) -> float:
    fall = Fraction(str(initial - minimum)) * (solvers - 1) ** 2 / Fraction(str(decay)) ** 2
    return max(minimum, math.ceil(Fraction(str(initial)) - fall))


def _dynamic_totals(worth: "partial[float]", results: Results, _: Rules) -> dict[str, Total]:
    _check(results)
    solves: defaultdict[str, dict[str, int]] = defaultdict(dict)
    for number, result in enumerate(results):
        own = solves[result.player]
        if not (result.data and VERDICT in result.data) or label(result, VERDICT).casefold() in _SOLVED:
            own.setdefault(result.round, number)
    points = {name: worth(count) for name, count in Counter(name for own in solves.values() for name in own).items()}
    found = {}
    for player, own in solves.items():
        rounds = {name: points[name] for name in own}
        found[player] = Total(total([*rounds.values()]), rounds=rounds, reached=max(own.values(), default=0))
    return found


def _check(results: Results) -> None:
    if is_match(results) or not all(result.round for result in results):
        raise InvalidInputError("each submission of a contest must name its problem as its round")
