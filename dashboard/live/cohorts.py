"""Which cohort each league's tab shows, in games that are played in cohorts."""

from dataclasses import dataclass, field
from typing import NamedTuple

from dashboard.live.frame import Frame, View, league_title
from leaderboard import Season, Snapshot, checks

_LONGEST_NAME = checks.MAX_ID_BYTES - len("/9999999")
"""A league with a longer name is shown whole, since its cohorts' names could be too long for a board."""


class Place(NamedTuple):
    """A cohort among the others of its league."""

    league: str
    """The name of the league's board."""
    number: int
    total: int

    @property
    def has_others(self) -> bool:
        return self.total > 1 or self.number > self.total > 0

    def step(self, step: int) -> int:
        """The number of the next cohort (1) or the previous one (-1). The first comes after the last."""
        if self.number > self.total:
            return 1 if step > 0 else self.total
        return (self.number - 1 + step) % self.total + 1


@dataclass
class _Shown:
    """What the tabs of one game show in one season. Leagues go by the names of their boards."""

    season: Season | None = None
    numbers: dict[str, int] = field(default_factory=dict)
    totals: dict[str, int] = field(default_factory=dict)
    chosen: set[str] = field(default_factory=set)
    """The leagues in which the user has chosen a cohort. Other leagues follow the picked player."""


class Cohorts:
    """In each call, `season` is the label of a past season, or None for the current one."""

    def __init__(self) -> None:
        self._games: dict[str, str] = {}
        """The game of each league that is played in cohorts."""
        self._named: dict[str, tuple[str, int]] = {}
        """The league and number of each tab that is a single cohort, such as arena/gold/7."""
        self._shown: dict[tuple[str, str | None], _Shown] = {}

    def _of(self, league: str, season: str | None) -> _Shown:
        return self._shown.setdefault((self._games[league], season), _Shown())

    def number(self, tab: str, season: str | None) -> int | None:
        """The cohort to show, or None if the tab is not a league with cohorts."""
        return self._of(tab, season).numbers.get(tab, 1) if tab in self._games else None

    def place(self, tab: str | None, season: str | None) -> Place | None:
        """None if the tab shows no cohort."""
        league, number = self._named.get(tab or "", (tab or "", None))
        if league not in self._games:
            return None
        shown = self._of(league, season)
        return Place(league, number or shown.numbers.get(league, 1), shown.totals.get(league, 0))

    def choose(self, league: str, season: str | None, number: int) -> None:
        """Show this cohort until the season ends, or until `follow_pick`."""
        self.suggest(league, season, number)
        self._of(league, season).chosen.add(league)

    def suggest(self, league: str, season: str | None, number: int) -> None:
        """Show this cohort, unless the picked player turns out to be in another cohort of the league."""
        self._of(league, season).numbers[league] = number

    def follow_pick(self) -> None:
        for shown in self._shown.values():
            shown.chosen.clear()

    def learn(self, snapshot: Snapshot) -> None:
        """Note whether the leagues of the snapshot's game have cohorts."""
        if snapshot.rules.cohort:
            leagues = (f"{snapshot.owner}/{league}" for league in snapshot.rules.leagues)
            self._games |= {league: snapshot.owner for league in leagues if len(checks.encode(league)) <= _LONGEST_NAME}
        elif self._games:
            self._forget(snapshot.owner)

    def _forget(self, game: str | None) -> None:
        self._games = {league: owner for league, owner in self._games.items() if owner != game}
        self._shown = {key: shown for key, shown in self._shown.items() if key[0] != game}

    def observe(self, frame: Frame, player: str | None) -> None:
        """Bring the numbers up to date. `player` is who is picked now, which the frame may not know yet."""
        view, snapshot = frame.view, frame.snapshot
        if view.cohort and not snapshot.cohort:
            self._forget(self._games.get(view.board))  # The game was deleted, or has lost this league.
        self.learn(snapshot)
        if not snapshot.rules.cohort:
            return
        shown = self._shown.setdefault((snapshot.owner, view.season), _Shown())
        if shown.season != snapshot.season:
            # Each season has new cohorts, so the old numbers mean nothing.
            shown = self._shown[snapshot.owner, view.season] = _Shown(snapshot.season)
        if snapshot.cohort:
            league = f"{snapshot.owner}/{snapshot.league}"
            shown.totals[league] = snapshot.cohorts
            if view.cohort is None:
                self._named[view.board] = league, snapshot.cohort
            if shown.numbers.get(league, 1) > snapshot.cohorts:
                shown.numbers.pop(league, None)
                shown.chosen.discard(league)
        if snapshot.home_cohort and view.player == player and (home := home_of(snapshot)) not in shown.chosen:
            shown.numbers[home] = snapshot.home_cohort


def home_of(snapshot: Snapshot) -> str:
    """The name of the board of the picked player's league."""
    return f"{snapshot.owner}/{snapshot.home}"


def other_cohort(snapshot: Snapshot) -> str | None:
    """The picked player's cohort in words, if another one is on screen."""
    here, home = (snapshot.league, snapshot.cohort), (snapshot.home, snapshot.home_cohort)
    if not (snapshot.cohort and snapshot.home and snapshot.home_cohort) or here == home:
        return None
    league = f"{league_title(snapshot.home)}, " if snapshot.home != snapshot.league else ""
    return f"{league}cohort {snapshot.home_cohort:,}"


def cohort_title(snapshot: Snapshot) -> str:
    """Empty unless the snapshot is of a cohort that has begun."""
    if snapshot.cohort is None or snapshot.cohort > snapshot.cohorts:
        return ""
    return f"Cohort {snapshot.cohort:,} of {snapshot.cohorts:,}"


def nearest_cohorts(snapshot: Snapshot, most: int) -> list[View]:
    """The cohorts that are the fewest steps from the snapshot's, nearest first."""
    number, total = min(snapshot.cohort or 1, snapshot.cohorts), snapshot.cohorts
    offsets = ((n + 1) // 2 * (1 if n % 2 else -1) for n in range(min(most + 1, total)))
    numbers = ((number - 1 + offset) % total + 1 for offset in offsets)
    league = f"{snapshot.owner}/{snapshot.league}"
    return [View(league, cohort=each) for each in numbers if each != snapshot.cohort][:most]
