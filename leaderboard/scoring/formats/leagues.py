"""League tables and chess tournaments, with the tie-break head-to-head."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache, partial

from leaderboard.model.errors import InvalidInputError
from leaderboard.model.results import NOTHING
from leaderboard.model.rules import DEFAULTS, Rules
from leaderboard.model.values import HEAD_TO_HEAD, MATCH_TIEBREAK, MATCH_VALUES
from leaderboard.scoring.arithmetic import add, total
from leaderboard.scoring.formats import swiss
from leaderboard.scoring.formats.parts import Field, Format, Results, TiebreakStage, Total, by_player, is_match
from leaderboard.scoring.formats.tiebreaks import by_key
from leaderboard.scoring.rows import match_side

Points = tuple[float, ...]
"""For a win, a draw and a loss. Or four: a win, a win and a loss after overtime, and a loss."""

CHESS_POINTS = (1, 0.5, 0)
_GAME_COUNTS = ("played", "won", "drawn", "lost")
_NO_MATCHES: tuple[float, ...] = (0, 0, 0)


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
def _side(scored: float, conceded: float, kind: str | None, points: Points) -> tuple[float, ...]:
    """What a match gives one side: its points, and then each of `MATCH_VALUES`."""
    if kind == "fixture":
        return (0,) * (1 + len(MATCH_VALUES))
    if len(points) == 4:
        if scored == conceded:
            raise InvalidInputError("with points for overtime, a match cannot end level")
        points = (points[1], 0, points[2]) if kind == "overtime" else (points[0], 0, points[3])
    amount, counts = match_side(scored, conceded, points)
    if kind == "forfeit" and scored == conceded:
        amount, counts = points[2], {**counts, "drawn": 0, "lost": 1}
    # Whole numbers are quicker to add exactly as ints.
    return tuple(int(number) if number % 1 == 0 else number for number in (amount, *counts.values()))


def _totals(points: Points, matches: Results, rules: Rules) -> dict[str, Total]:
    if matches and not is_match(matches):
        raise InvalidInputError("a league table needs matches, and not scores")
    sides: defaultdict[str, list[tuple[float, ...]]] = defaultdict(list)
    rounds: defaultdict[str, dict[str, float]] = defaultdict(dict)
    last_match = {}
    for home, scored, away, conceded, _, _, kind in matches:
        sides[home].append(_side(scored, conceded, kind, points))
        if kind != "bye":
            sides[away].append(_side(conceded, scored, kind, points))
    results_of = by_player(matches) if rules.rounds or _swiss_values(rules) else {}
    for player, own in sides.items() if rules.rounds else ():
        played = rounds[player]
        for match, side in zip(results_of[player], own, strict=True):
            if (name := match.round) and match.kind != "fixture":
                played[name] = add(played[name], side[0]) if name in played else side[0]
    if rules.ties == "first":
        last_match = {player: at for at, match in enumerate(matches) for player in (match.home, match.away)}
    found = {}
    for player, numbers in sides.items():
        score, *counts = map(total, zip(*numbers, strict=True))
        values = dict(zip(MATCH_VALUES, counts, strict=True))
        found[player] = Total(score, values, rounds.get(player, NOTHING), reached=last_match.get(player, 0))
    if names := _swiss_values(rules):
        draw = points[1] if len(points) == 3 else (points[0] + points[3]) / 2
        games = {player: (results_of[player], [side[0] for side in own]) for player, own in sides.items()}
        for player, own_games in swiss.games_of(games, matches, draw).items():
            more = {name: swiss.VALUES[name](own_games) for name in names}
            found[player] = Total(found[player].score, {**found[player].values, **more}, *found[player][2:])
    return found


def _swiss_values(rules: Rules) -> list[str]:
    return [name for name in rules.values if name in swiss.VALUES]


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


def _among(players: Sequence[str], field: Field, points: Points) -> dict[str, tuple[float, ...]]:
    rivals, found = set(players), dict.fromkeys(players, _NO_MATCHES)
    for player in rivals & field.level_matches_of.keys():
        sides = [
            _side(scored, conceded, kind, points) if home == player else _side(conceded, scored, kind, points)
            for home, scored, away, conceded, _, _, kind in field.level_matches_of[player]
            if home in rivals and away in rivals and kind in (None, "overtime")
        ]
        if sides:
            got, *_, goals, _, difference = zip(*sides, strict=True)
            found[player] = total(got), total(difference), total(goals)
    return found
