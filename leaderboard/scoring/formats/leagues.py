"""League tables and chess tournaments, with the tie-break head-to-head."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache, partial

from leaderboard.model import values
from leaderboard.model.errors import InvalidInputError
from leaderboard.model.records import Score
from leaderboard.model.rules import DEFAULTS, Rules
from leaderboard.model.values import HEAD_TO_HEAD, MATCH_TIEBREAK
from leaderboard.scoring.arithmetic import add, total
from leaderboard.scoring.boards import records_of
from leaderboard.scoring.formats import swiss
from leaderboard.scoring.formats.parts import Field, Format, Results, TiebreakStage, Total, is_match
from leaderboard.scoring.formats.sums import of_records
from leaderboard.scoring.formats.tiebreaks import by_key
from leaderboard.scoring.rows import match_side

Points = tuple[float, ...]
"""For a win, a draw and a loss. Or four: a win, a win and a loss after overtime, and a loss."""

CHESS_POINTS = (1, 0.5, 0)
_GAME_COUNTS = ("played", "won", "drawn", "lost")
_NOTHING_PLAYED = Score("add", 0)


def league(format: Format) -> Format:
    """With no tie-break named but head-to-head, difference and goals follow."""
    rules = format.rules
    names = rules.tiebreak + MATCH_TIEBREAK * (set(rules.tiebreak) <= {HEAD_TO_HEAD})
    return _of_matches(replace(format, rules=replace(rules, tiebreak=names)), rules.matches)


def chess(rules: Rules = DEFAULTS) -> Format:
    """A game gives 1, ½ or 0 unless the rules have `matches`. The table counts no goals."""
    plain = replace(rules, matches=(), show=tuple(dict.fromkeys((*_GAME_COUNTS, *rules.show))))
    return _of_matches(Format(plain), rules.matches or CHESS_POINTS)


def _of_matches(format: Format, points: Points) -> Format:
    if len(points) not in (3, 4):
        raise InvalidInputError("matches must give three numbers, or four where overtime has points of its own")
    if isinstance(format.rules.rounds, int):
        raise InvalidInputError("in this table every match counts, so it cannot count only the best rounds")
    tiebreaks: dict[str, TiebreakStage] = {HEAD_TO_HEAD: partial(head_to_head, points), **format.tiebreaks}
    return replace(format, total=partial(_totals, points), tiebreaks=tiebreaks)


@lru_cache(maxsize=4096)
def _side(scored: float, conceded: float, kind: str | None, points: Points) -> Score:
    if kind == "fixture":
        return _NOTHING_PLAYED
    if len(points) == 4:
        if scored == conceded:
            raise InvalidInputError("with points for overtime, a match cannot end level")
        points = (points[1], 0, points[2]) if kind == "overtime" else (points[0], 0, points[3])
    amount, counts = match_side(scored, conceded, points)
    if kind == "forfeit" and scored == conceded:
        amount, counts = points[2], {**counts, "drawn": 0, "lost": 1}
    # Whole numbers are quicker to add exactly as ints.
    counts = {name: int(count) if count % 1 == 0 else count for name, count in counts.items()}
    return Score("add", amount, {"values": counts})


def _totals(points: Points, matches: Results, rules: Rules) -> dict[str, Total]:
    if matches and not is_match(matches):
        raise InvalidInputError("a league table needs matches, and not scores")
    players, scores = list[str](), list[Score]()
    rounds: defaultdict[str, dict[str, float]] = defaultdict(dict)
    for home, scored, away, conceded, name, _, kind in matches:
        players += (home,) if kind == "bye" else (home, away)
        scores.append(_side(scored, conceded, kind, points))
        if kind != "bye":
            scores.append(_side(conceded, scored, kind, points))
        if name and rules.rounds and kind != "fixture":
            for side in (-1,) if kind == "bye" else (-2, -1):
                own, amount = rounds[players[side]], scores[side].amount
                own[name] = add(own[name], amount) if name in own else amount
    adding = replace(rules, rounds=None, mode="add", matches=points, head_to_head=False)
    found = of_records(*records_of(players, scores, adding), adding)
    found = {player: own._replace(rounds=rounds[player]) for player, own in found.items()} if rounds else found
    if names := [name for name in values.names(rules.tiebreak, rules.show, False) if name in swiss.VALUES]:
        finals = {player: own.score for player, own in found.items()}
        draw = points[1] if len(points) == 3 else (points[0] + points[3]) / 2
        for player, games in swiss.games_of(matches, [each.amount for each in scores], finals, draw).items():
            more = {name: swiss.VALUES[name](games) for name in names}
            found[player] = found[player]._replace(values={**found[player].values, **more})
    return found


def head_to_head(points: Points, level: Sequence[str], field: Field) -> dict[str, int]:
    """Points, difference and goals in the matches among the level. It is applied again to those still level."""
    done: list[list[str]] = []
    waiting = [list(level)]
    while waiting:
        players = waiting.pop()
        groups = by_key(players, _among(players, field, points)) if len(players) > 1 else [players]
        if len(groups) == 1:
            done.append(players)
        else:
            waiting += groups
    return {player: merit for merit, players in enumerate(done) for player in players}


def _among(players: Sequence[str], field: Field, points: Points) -> dict[str, tuple[float, float, float]]:
    rivals, found = set(players), {}
    for player in players:
        sides = [
            (scored, conceded, kind) if home == player else (conceded, scored, kind)
            for home, scored, away, conceded, _, _, kind in field.results_of[player]
            if home in rivals and away in rivals and kind in (None, "overtime")
        ]
        goals, against = total([side[0] for side in sides]), total([side[1] for side in sides])
        found[player] = total([_side(*side, points).amount for side in sides]), add(goals, -against), goals
    return found
