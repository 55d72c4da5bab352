"""League tables and chess tournaments, with the tie-break head-to-head."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache, partial
from itertools import chain
from typing import Any

from leaderboard.model.errors import InvalidInputError
from leaderboard.model.results import NOTHING
from leaderboard.model.rules import DEFAULTS, Rules
from leaderboard.model.values import HEAD_TO_HEAD, MATCH_TIEBREAK, MATCH_VALUES
from leaderboard.scoring.arithmetic import add, sum_is_exact, total
from leaderboard.scoring.formats import swiss
from leaderboard.scoring.formats.parts import Field, Format, Results, TiebreakStage, Total, is_match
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
        if scored == conceded and kind != "forfeit":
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
    results = {(scored, conceded, kind) for _, scored, _, conceded, _, _, kind in matches}
    sides_of = {(a, b, kind): (_side(a, b, kind, points), _side(b, a, kind, points)) for a, b, kind in results}
    games: defaultdict[str, list[swiss.Pairing]] = defaultdict(list)
    for home, scored, away, conceded, name, _, kind in matches:
        own, other = sides_of[scored, conceded, kind]
        games[home].append((own, name, away, kind))
        if kind != "bye":
            games[away].append((other, name, home, kind))
    # Python's own sum takes a third of the time.
    summed: Any = sum if sum_is_exact({*chain(*chain(*sides_of.values()))}, len(matches)) else total
    last = {side: at for at, match in enumerate(matches) for side in match[:3:2]} if rules.ties == "first" else {}
    finals, values = dict[str, float](), dict[str, dict[str, float]]()
    for player, own_games in games.items():
        finals[player], *counts = map(summed, zip(*[game[0] for game in own_games], strict=True))
        values[player] = dict(zip(MATCH_VALUES, counts, strict=True))
    if names := [name for name in rules.values if name in swiss.SWISS_VALUES]:
        draw = points[1] if len(points) == 3 else (points[0] + points[3]) / 2
        for player, against in swiss.games_of(games, finals, matches, draw):
            values[player] |= {name: swiss.SWISS_VALUES[name](against) for name in names}
    return {
        player: Total(
            finals[player], values[player], _by_round(own) if rules.rounds else NOTHING, (), 0, last.get(player, 0)
        )
        for player, own in games.items()
    }


def _by_round(games: Sequence[swiss.Pairing]) -> dict[str, float]:
    found: dict[str, float] = {}
    for side, name, _, kind in games:
        if name and kind != "fixture":
            found[name] = add(found[name], side[0]) if name in found else side[0]
    return found


def head_to_head(points: Points, level: Sequence[str], field: Field) -> dict[str, int]:
    """Points, difference and goals in the matches among the level players, and again among any still level."""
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
