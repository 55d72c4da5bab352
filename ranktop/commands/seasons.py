"""The subcommand `seasons`."""

from collections import defaultdict
from collections.abc import Iterable
from datetime import UTC, datetime
from itertools import takewhile
from typing import NamedTuple

import click

from leaderboard import Entry, Leaderboard, Server, Snapshot, time_zone
from ranktop import options, output

_USUAL_TIE = 20
"""How many extra rows are read, in case of a tie for the last winning place. A larger tie takes further reads."""


class _Winner(NamedTuple):
    league: str | None
    rank: int
    player: str
    username: str | None
    score: float

    def __str__(self) -> str:
        return " ".join(filter(None, (self.league, f"#{self.rank}", self.username or self.player)))


@click.command(epilog=options.example("ranktop seasons weekly", "ranktop seasons arena/gold -n 3"))
@click.argument("board")
@click.option(
    "-n", "places", type=click.IntRange(1, 100), default=1, help="How many places count as winning. Default: 1."
)
@options.output_format
@options.url
def seasons(board: str, places: int, form: str, url: str | None) -> None:
    """List a board's seasons, newest first, with their winners.

    A season has winners once it has ended. A game lists each league's winners, and the leader of its hall of fame.
    """
    server = options.connect(url)
    found, snapshot = options.existing(server, board)
    if snapshot.season is None:
        raise click.ClickException(f"{board!r} has no seasons; `ranktop create --every` gives a new board some")
    winners, rows = _winners(server, board, snapshot, places), []
    for then in found.season_snapshots():
        assert then.season
        times = (_time(at, snapshot.rules.tz, form) for at in (then.season.start, then.season.end))
        leader = (then.leader.player, then.leader.score) if then.leader else (None, None)
        won = tuple(each._asdict() if form == "json" else str(each) for each in winners[then.season.label])
        rows.append((then.season.label, *times, then.size, *leader, won))
    output.rows(("season", "start", "end", "players", "leader", "score", "winners"), rows, form, snapshot.rules.display)


def _time(at: float, zone: str, form: str) -> datetime | str:
    if form == "table":
        return datetime.fromtimestamp(at, time_zone(zone))
    return f"{datetime.fromtimestamp(at, UTC):%Y-%m-%dT%H:%M:%SZ}"


def _winners(server: Server, name: str, snapshot: Snapshot, places: int) -> defaultdict[str, list[_Winner]]:
    """The winners by season. A season has none while a freeze holds any of its scores."""
    winners: defaultdict[str, list[_Winner]] = defaultdict(list)
    for league in snapshot.parts_of(name)[:-1] or [None]:
        board = server.board(f"{name}/{league}" if league else name)
        ended = [
            (then.season.label, entry)
            for then in board.season_snapshots(places + _USUAL_TIE)
            if then.season and (then.season.end <= then.now or then.final) and not then.players_waiting
            for entry in takewhile(lambda entry: entry.rank <= places, _rows(board, then, places))
        ]
        profiles = board.profiles({entry.player for _, entry in ended}, ["username"])
        for label, entry in ended:
            username = profiles[entry.player].get("username")
            winners[label].append(_Winner(league, entry.rank, entry.player, username, entry.score))
    return winners


def _rows(board: Leaderboard, then: Snapshot, places: int) -> Iterable[Entry]:
    is_cut = then.size > len(then.rows) and then.rows[-1].rank <= places
    return board.season(then.season).entries() if is_cut and then.season else then.rows
