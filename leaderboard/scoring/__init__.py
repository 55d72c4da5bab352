"""Every scoring rule, as pure functions: results in, standings out. Nothing here does I/O or imports Redis.

    >>> from leaderboard import Row, Rules, scoring
    >>> rows = [Row("ana", 7, round="music"), Row("bo", 9, round="music"), Row("ana", 5, round="films")]
    >>> [(entry.rank, entry.player, entry.score) for entry in scoring.standings(rows, Rules(rounds="all"))]
    [(1, 'ana', 12.0), (2, 'bo', 9.0)]

`folding.py` says what scores do to one player's record, and `formats/` has the sums that look at the whole field.
"""

from leaderboard.scoring.arithmetic import add, mean, total
from leaderboard.scoring.formats.contests import dynamic, icpc
from leaderboard.scoring.formats.groups import categories, teams
from leaderboard.scoring.formats.leagues import chess
from leaderboard.scoring.formats.parts import Field, Format, Table, Total
from leaderboard.scoring.formats.points import joker, points_by_place, trimmed_mean
from leaderboard.scoring.formats.ratings import elo, openskill
from leaderboard.scoring.formats.stages import standings, table
from leaderboard.scoring.formats.sums import average, of_scores

__all__ = [
    "Field",
    "Format",
    "Table",
    "Total",
    "add",
    "average",
    "categories",
    "chess",
    "dynamic",
    "elo",
    "icpc",
    "joker",
    "mean",
    "of_scores",
    "openskill",
    "points_by_place",
    "standings",
    "table",
    "teams",
    "total",
    "trimmed_mean",
]
