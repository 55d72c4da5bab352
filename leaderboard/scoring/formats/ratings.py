"""Elo and OpenSkill. A model takes the records of a game's players, and gives their new records."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cache, partial
from itertools import chain
from typing import Any, NamedTuple

from leaderboard.model import scoring_rule
from leaderboard.model.errors import InvalidInputError
from leaderboard.model.records import Record
from leaderboard.model.rules import DEFAULTS, Rules
from leaderboard.scoring.formats.parts import Format, Results, Total, is_match, label

_NO_GAMES: Mapping[str, float] = dict.fromkeys(scoring_rule.VALUES["elo"], 0)
_BARE = Record(0)[2:]


class Elo(NamedTuple):
    k: float = 32
    start: float = 1500

    def duel(self, home: Record | None, away: Record | None, outcome: float) -> tuple[Record, Record]:
        """`outcome` is 1 if the home side won, 0.5 for a draw and 0 if it lost."""
        rating, other = home.score if home else self.start, away.score if away else self.start
        # Beyond this gap the expected score is 0 or 1 to the last digit, and the power could overflow.
        gain = self.k * (outcome - 1 / (1 + 10 ** (min(other - rating, 100_000) / 400)))
        return _counted(rating + gain, home, outcome), _counted(other - gain, away, 1 - outcome)


def _counted(rating: float, old: Record | None, outcome: float) -> Record:
    counts = {**((old and old.values) or _NO_GAMES)}
    counts["played"] += 1
    counts["won" if outcome == 1 else "drawn" if outcome else "lost"] += 1
    # As Record(rating, counts), without a call of Python code.
    return tuple.__new__(Record, (rating, counts, *_BARE))


class OpenSkill:
    """The `openskill` library's Plackett-Luce model, with its defaults. The score is the ordinal."""

    def game(
        self, records: Mapping[str, Record | None], sides: Sequence[Sequence[str]], places: list[float]
    ) -> dict[str, Record]:
        """The new records of the players in `sides`. The lowest of the `places` wins, and equal places are a draw."""
        model = _plackett_luce()
        before = [[model.rating(*_mu_and_sigma(records.get(player))) for player in side] for side in sides]
        after = zip(chain(*sides), chain(*model.rate(before, ranks=places)), strict=True)
        return {player: _rated(rating, records.get(player)) for player, rating in after}

    def duel(self, home: Record | None, away: Record | None, outcome: float) -> tuple[Record, Record]:
        rated = self.game({"home": home, "away": away}, [["home"], ["away"]], [1 - outcome, outcome])
        return rated["home"], rated["away"]


@cache
def _plackett_luce() -> Any:
    # Imported here, so that only programs that use OpenSkill pay for the import.
    from openskill.models import PlackettLuce

    return PlackettLuce()


def _mu_and_sigma(record: Record | None) -> tuple[float, ...]:
    return (record.values["mu"], record.values["sigma"]) if record and record.values.get("sigma") else ()


def _rated(rating: Any, old: Record | None) -> Record:
    played = 1 + (old.values.get("played", 0) if old else 0)
    return Record(rating.ordinal(), {"mu": rating.mu, "sigma": rating.sigma, "played": played})


def model_of(rule: str) -> Elo | OpenSkill:
    """For a rule such as "elo:k=20"."""
    name, settings = scoring_rule.parse(rule)
    return Elo(**settings) if name == "elo" else OpenSkill()


def elo(k: float = 32, start: float = 1500) -> Format:
    """Ratings from matches, in the order played. Forfeits and byes are not rated."""
    return _format(Elo(k, start), "elo", DEFAULTS, None)


def openskill(game: Rules = DEFAULTS, side: str | None = None) -> Format:
    """Ratings from matches, or from rows whose rounds are games.

    `game.order` says which score wins a game. Players who have the same text in `data[side]` play together.
    """
    return _format(OpenSkill(), "openskill", game, side)


def _format(model: Elo | OpenSkill, name: str, game: Rules, side: str | None) -> Format:
    rules = replace(DEFAULTS, mode="set", display="rounded", show=scoring_rule.VALUES[name], scoring=name)
    return Format(rules, total=partial(_totals, model, game, side))


def _totals(model: Elo | OpenSkill, game: Rules, side: str | None, results: Results, _: Rules) -> dict[str, Total]:
    records: dict[str, Record] = {}
    if is_match(results):
        for home, scored, away, conceded, _, _, kind in results:
            if kind in (None, "overtime"):
                outcome = 1 if scored > conceded else 0.5 if scored == conceded else 0
                records[home], records[away] = model.duel(records.get(home), records.get(away), outcome)
    elif isinstance(model, OpenSkill):
        for sides, places in _games(results, game, side):
            records |= model.game(records, sides, places)
    elif results:
        raise InvalidInputError("Elo rates matches between two sides; for games of many players, use openskill")
    return {player: Total(record.score, record.values) for player, record in records.items()}


def _games(rows: Results, game: Rules, side: str | None) -> list[tuple[list[list[str]], list[float]]]:
    """The sides of each game and their places. A side has its best member's score. A game with one side is left out."""
    sign = -1 if game.order == "desc" else 1
    games: defaultdict[str | None, dict[str, Any]] = defaultdict(dict)
    for row in rows:
        if row.player in games[row.round]:
            where = f"in the game {row.round!r}" if row.round else "and the results name no games"
            raise InvalidInputError(f"{row.player!r} has two results, {where}")
        games[row.round][row.player] = row
    found = []
    for by_player in games.values():
        sides: defaultdict[object, list[str]] = defaultdict(list)
        for player, row in by_player.items():
            sides[(side and label(row, side)) or (player,)].append(player)
        if len(sides) > 1:
            places = [min(sign * by_player[player].score for player in players) for players in sides.values()]
            found.append((list(sides.values()), places))
    return found
