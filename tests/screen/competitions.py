"""Finished tables, for the tests of the terminal and of the page."""

from leaderboard import MatchRow, Row, Rules, scoring
from leaderboard.scoring import Format

TIMES = {"ana": (1000, "Ash"), "bo": (1010, "Ash"), "cy": (1020, "Birch"), "di": (1030, "Birch")}
TIMES |= {"ed": (1040, "Cedar"), "flo": (1050, "Ash"), "gus": (900, "")}
RACE = Format(Rules(order="asc", display="time", headings=("Runner",)), notes=["Club"], unranked=["gus"])
MATCHES = [MatchRow("Ash", 1, "Birch", 0), MatchRow("Birch", 5, "Cedar", 0), MatchRow("Cedar", 0, "Dale", 0)]
GROUP = Rules(matches=(3, 1, 0), tiebreak=("head-to-head",))


def results(**changes):
    return [Row(name, time, data={"Club": club, "Phone": "0123"}) for name, (time, club) in (TIMES | changes).items()]


def publish_race(server, **changes):
    """The guest gus is fastest. Cedar has the lowest total, but only one of the two runners that a team needs."""
    server.board("xc").publish(scoring.table(results(**changes), RACE))
    server.board("xc:teams").publish(scoring.teams(results(**changes), RACE, "Club", "best:2"))
    return "xc", "xc:teams"
