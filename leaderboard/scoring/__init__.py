"""Every scoring rule, as pure functions: results in, standings out. Nothing here does I/O or imports Redis.

    >>> from leaderboard import Row, Rules, scoring
    >>> rows = [Row("ana", 7, round="music"), Row("bo", 9, round="music"), Row("ana", 5, round="films")]
    >>> [(entry.rank, entry.player, entry.score) for entry in scoring.standings(rows, Rules(rounds="all"))]
    [(1, 'ana', 12.0), (2, 'bo', 9.0)]

`folding.py` says what scores do to one player's record, and `formats/` has the sums that look at the whole field.
"""

from leaderboard.model.tables import Table
from leaderboard.scoring.arithmetic import add, mean, total
from leaderboard.scoring.formats.contests import dynamic, icpc
from leaderboard.scoring.formats.groups import categories, teams
from leaderboard.scoring.formats.leagues import chess
from leaderboard.scoring.formats.parts import Field, Format, Total
from leaderboard.scoring.formats.points import joker, points_by_place, trimmed_mean
from leaderboard.scoring.formats.ratings import elo, openskill
from leaderboard.scoring.formats.stages import standings, table
from leaderboard.scoring.formats.sums import average, of_scores

# isort: split
# What the command shares with the library. These are not in `__all__`, and may change in any release.
from leaderboard.scoring.boards import ranked as ranked
from leaderboard.scoring.boards import records_of as records_of
from leaderboard.scoring.formats.groups import TeamScore as TeamScore
from leaderboard.scoring.formats.leagues import CHESS_POINTS as CHESS_POINTS
from leaderboard.scoring.formats.stages import BUILT_IN_TIEBREAKS as BUILT_IN_TIEBREAKS
from leaderboard.scoring.formats.stages import MAX_PRECISION as MAX_PRECISION
from leaderboard.scoring.formats.stages import SCORINGS as SCORINGS
from leaderboard.scoring.formats.swiss import SWISS_VALUES as SWISS_VALUES
from leaderboard.scoring.latest_results import with_results as with_results
from leaderboard.scoring.rows import scores_of as scores_of
from leaderboard.scoring.totals import merit as merit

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
