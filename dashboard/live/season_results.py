"""Who won the season that has just ended, and who changes leagues."""

from collections.abc import Iterator
from typing import NamedTuple

from dashboard.live.frame import league_title
from dashboard.live.names import Names
from dashboard.live.table import Table
from dashboard.live.table_builder import TableBuilder
from leaderboard import MAX_COHORT, AsyncLeaderboard, Season, Snapshot, printable, show_score

_MOST_NAMED, _LONGEST_NAME = 5, 100


class SeasonResults(NamedTuple):
    remarks: list[tuple[str | None, str]]
    """For the activity feed, each with the player whom it is about. The most important is last."""
    headline: str | None = None


async def read_season_results(
    board: AsyncLeaderboard, season: Season, cohort: int | None, names: Names, table: Table
) -> SeasonResults:
    past = board.season(season.label)
    # The players who leave a cohort need not be its first and last, so the whole cohort is read.
    top = await past.snapshot(1, MAX_COHORT if cohort else _MOST_NAMED + 1)
    if top.leader is None:
        return SeasonResults([(None, f"Season {season.label} is over")])
    has_bottom = cohort or not top.relegated
    bottom = top if has_bottom else await past.snapshot(top.size, min(top.relegated, _MOST_NAMED))
    winners = [entry.player for entry in top.rows if entry.rank == 1]
    winners, others = winners[:_MOST_NAMED], " and others" * (len(winners) > _MOST_NAMED)
    prize = f"cohort {cohort:,}" if cohort else f"season {season.label}"
    await names.load(top, winners)
    subject = " and ".join(printable(names.name(winner))[:_LONGEST_NAME] for winner in winners) + others
    decimals = max(table.score_decimals, TableBuilder().observe(top).score_decimals)
    score = show_score(top.leader.score, top.rules.display, decimals)
    return SeasonResults(
        [*_moves(bottom, -1, "drops"), *_moves(top, 1, "goes up"), *((winner, f"wins {prize}") for winner in winners)],
        f"{subject} {'wins' if len(winners) == 1 else 'win'} {prize} with {score}",
    )


def _moves(snapshot: Snapshot, step: int, verb: str) -> Iterator[tuple[str, str]]:
    rows, leagues = enumerate(snapshot.rows, snapshot.start), snapshot.rules.leagues
    movers = [entry.player for position, entry in rows if snapshot.move_at(position, entry.player) == step]
    for player in reversed(movers[:_MOST_NAMED]):
        yield player, f"{verb} to {league_title(leagues[leagues.index(snapshot.league or '') + step])}"
