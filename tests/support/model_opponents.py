"""Head-to-head and ratings, worked out from scratch from a list of events. It shares no code with the library."""

from collections import Counter
from dataclasses import dataclass
from itertools import groupby

from openskill.models import PlackettLuce


@dataclass
class Event:
    kind: str
    """match, ranking, points or remove. The model takes no other."""
    players: list
    numbers: list = ()
    """A match's goals, the points, or each player's side in a ranking, best first."""
    round: str | None = None
    id: str | None = None


def league(events, hidden, *, corrects=False):
    """(rank, team, points, why) for each team that is not hidden. With `corrects`, a round's last result stands."""
    sides, matches = {}, {}
    for number, event in enumerate(events):
        if event.kind == "remove":
            sides.pop(event.players[0], None)
            matches = {key: match for key, match in matches.items() if event.players[0] not in match}
        elif event.kind == "points":
            sides.setdefault(event.players[0], {})[event.round if corrects else number] = (event.numbers[0], 0, 0)
        else:
            key = event.round if corrects else number
            matches[key, frozenset(event.players)] = match = dict(zip(event.players, event.numbers, strict=True))
            for team in match:
                sides.setdefault(team, {})[key] = _side(match, team)
    totals = {team: _sums(own.values()) for team, own in sides.items() if team not in hidden}

    def by_head_to_head(teams):
        between = [match for match in matches.values() if match.keys() <= set(teams)]
        groups = _groups(teams, lambda team: _sums(_side(match, team) for match in between if team in match))
        return groups if len(groups) == 1 else [each for group in groups for each in by_head_to_head(group)]

    levels = []
    for on_points in _groups(sorted(totals, reverse=True), lambda team: totals[team][0]):
        for h, tied in enumerate(by_head_to_head(on_points)):
            for d, on_difference in enumerate(_groups(tied, lambda team: totals[team][1])):
                for g, teams in enumerate(_groups(on_difference, lambda team: totals[team][2])):
                    levels.append((teams, "for" if g else "difference" if d else "head-to-head" if h else None))
    rows = []
    for at, (teams, reason) in enumerate(levels):
        why = reason and f"behind {levels[at - 1][0][-1]} on {reason}"
        if at + 1 < len(levels) and levels[at + 1][1]:
            why = f"ahead of {levels[at + 1][0][0]} on {levels[at + 1][1]}"
        rows += [(len(rows) + 1, team, totals[team][0], why) for team in teams]
    return rows


def _side(match, team):
    scored, conceded = match[team], sum(match.values()) - match[team]
    return 3 if scored > conceded else int(scored == conceded), scored - conceded, scored


def _sums(sides):
    return tuple(map(sum, zip((0, 0, 0), *sides, strict=True)))


def _groups(teams, key):
    return [list(group) for _, group in groupby(sorted(teams, key=key, reverse=True), key)]


def ratings(events, hidden, scoring):
    """(rating, games played) for each player who is not hidden."""
    model, found, played = PlackettLuce(), {}, Counter()
    for event in events:
        if event.kind == "remove":
            found.pop(event.players[0], None)
            del played[event.players[0]]
            continue
        played.update(event.players)
        if scoring == "elo":
            (home, away), (scored, conceded) = event.players, event.numbers
            own, other = found.get(home, 1500), found.get(away, 1500)
            gain = 32 * ((scored > conceded) + (scored == conceded) / 2 - 1 / (1 + 10 ** ((other - own) / 400)))
            found[home], found[away] = own + gain, other - gain
            continue
        sides, places = [[player] for player in event.players], [-goals for goals in event.numbers]
        if event.kind == "ranking":
            places = sorted(set(event.numbers))
            sides = [[p for p, side in zip(event.players, event.numbers, strict=True) if side == n] for n in places]
        rated = model.rate([[found.get(player) or model.rating() for player in side] for side in sides], ranks=places)
        for side, own in zip(sides, rated, strict=True):
            found.update(zip(side, own, strict=True))
    return {p: (own if scoring == "elo" else own.ordinal(), played[p]) for p, own in found.items() if p not in hidden}
