"""Every scoring rule, as pure functions: results in, standings out. Nothing here does I/O or imports Redis.

    >>> from leaderboard import Row, Rules, scoring
    >>> rows = [Row("ana", 7, round="music"), Row("bo", 9, round="music"), Row("ana", 5, round="films")]
    >>> [(entry.rank, entry.player, entry.score) for entry in scoring.standings(rows, Rules(rounds="all"))]
    [(1, 'ana', 12.0), (2, 'bo', 9.0)]

Start at `folding.py`, which says what scores do to one player's record.
"""

from leaderboard.scoring.arithmetic import add, total
from leaderboard.scoring.table import standings

__all__ = ["add", "standings", "total"]
