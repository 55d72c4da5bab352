"""Decides which tab, season and cohort are on screen, and follows the picked player through them."""

from collections.abc import Callable

from dashboard.live.cohorts import Cohorts, Place, home_of, other_cohort
from dashboard.live.frame import Frame, View, other_league
from dashboard.live.tabs import Tabs
from dashboard.terminal.widgets.standings import Standings
from leaderboard import HALL


class Navigator:
    def __init__(self, tabs: Tabs, player: str | None, table: Standings, reload: Callable[[], None]) -> None:
        """`reload` is called whenever another board must be loaded."""
        self.tabs, self.player, self._table, self.reload = tabs, player, table, reload
        self.cohorts = Cohorts()
        self.season: str | None = None
        self.frame: Frame | None = None
        """The frame on screen."""
        self.was_picked_here = False
        """False while the pick is still the one that --player gave."""
        self._is_pick_tentative = self._is_going_to_pick = False
        self._follows_league = player is not None
        """Whether the tab changes with the picked player's league. It does while their cohort is on screen."""

    def view_of(self, tab: str) -> View:
        """What a tab shows, or would. The season carries over only within a game."""
        is_same_game = self.tabs.game or (self.frame and tab.startswith(self.frame.snapshot.owner + "/"))
        season = self.season if tab == self.tabs.current or is_same_game else None
        return View(tab, season, player=self.player, cohort=self.cohorts.number(tab, season))

    # Frames.

    def redirect(self, frame: Frame) -> bool:
        """If the frame is not of the cohort that should be on screen, load that one and return True."""
        self.cohorts.observe(frame, self.player)
        view, snapshot = frame.view, frame.snapshot
        if view.cohort != self.cohorts.number(view.board, view.season):
            self._open_tab(view.board)
            return True
        if view.cohort and snapshot.home and view.player == self.player:
            if self._follows_league and snapshot.home != snapshot.league and home_of(snapshot) in self.tabs.names:
                self._open_tab(home_of(snapshot))
                return True
            self._follows_league = snapshot.home == snapshot.league and not other_cohort(snapshot)
        return False

    def accept(self, frame: Frame) -> bool:
        """Returns False, and reloads, if the frame changes the tabs: its board is a game, or no longer a league."""
        view, snapshot = frame.view, frame.snapshot
        if self._is_pick_tentative and view.player == self.player:
            self._is_pick_tentative = False
            self.player = self.player if snapshot.around or snapshot.home else None
        if self.tabs.expand_game(view.board, snapshot) or self.tabs.collapse_game(view.board, snapshot):
            self.reload()
            return False
        self.frame = frame
        self.tabs.learn_title(snapshot)
        return True

    # Tabs and seasons.

    def open_board(self, name: str, player: str | None, *, is_tentative: bool) -> None:
        """Replaces all the tabs. A tentative pick is dropped if the board does not have that player."""
        self.tabs.open([name])
        self.season, self.player = None, player
        self.was_picked_here, self._is_pick_tentative = False, is_tentative
        self.reload()

    def go_to_tab(self, index: int) -> None:
        self._follows_league = False
        if index < len(self.tabs.names) and index != self.tabs.index:
            self.season, self.tabs.index = self.view_of(self.tabs.names[index]).season, index
            self.reload()

    def step_tab(self, step: int) -> None:
        self.go_to_tab((self.tabs.index + step) % max(1, len(self.tabs.names)))

    def cycle_tabs(self) -> None:
        """For the projector. Each time a league comes round it shows its next cohort, unless it has the pick."""
        frame, place = self.frame, self.cohort_place
        if frame and frame.view.cohort and place and not frame.snapshot.around:
            self.cohorts.suggest(place.league, self.season, place.step(1))
            if len(self.tabs.names) == 1:
                self.reload()
        self.step_tab(1)

    def _open_tab(self, name: str) -> None:
        self.tabs.index = self.tabs.include(name)
        self.reload()

    def step_season(self, labels: list[str], back: int) -> bool:
        """`labels` are the board's seasons, newest first. Returns False if there is no season that far back."""
        # A season that expired while on screen counts as older than all that are kept.
        shown = labels.index(self.season) if self.season in labels else len(labels) if self.season else 0
        if not 0 <= (index := shown + back) < len(labels):
            return False
        self.season = labels[index] if index else None
        self.reload()
        return True

    # Cohorts.

    @property
    def cohort_place(self) -> Place | None:
        """The cohort on screen, if its league has another to go to."""
        place = self.cohorts.place(self.tabs.current, self.season)
        return place if place and place.has_others else None

    def go_to_cohort(self, place: Place, number: int) -> None:
        if number != place.number:
            self.cohorts.choose(place.league, self.season, number)
            self._follows_league = False
            self._open_tab(place.league)

    # The picked player.

    def pick(self, player: str | None) -> None:
        self.player, self.was_picked_here, self._follows_league = player, True, False
        self.cohorts.follow_pick()

    @property
    def is_on_pick_in_hall(self) -> bool:
        """Whether the cursor is on the picked player, in the hall of a game with cohorts."""
        frame = self.frame
        if frame is None or not frame.snapshot.home_cohort or frame.snapshot.league != HALL:
            return False
        return frame.view.player == self.player == self._table.under_cursor

    def go_to_pick(self) -> None:
        """Move the cursor to the picked player, in whichever league or cohort. That may take several frames."""
        self._is_going_to_pick = self.player is not None
        self.continue_to_pick()

    def continue_to_pick(self) -> None:
        """Call it when a frame has been drawn."""
        if not (self._is_going_to_pick and self.frame and self.frame.view.player == self.player):
            return
        snapshot, table = self.frame.snapshot, self._table
        places = (n for n, entry in enumerate(snapshot.around, snapshot.around_start) if entry.player == self.player)
        if position := next(places, None):
            self._is_going_to_pick, is_on_screen = False, 0 <= position - table.start < table.count
            table.go_to(position, None if is_on_screen else position - table.count // 2)
        elif other_cohort(snapshot):
            self.go_to_cohort_of_pick()
        elif other_league(snapshot):
            self.go_to_tab(self.tabs.include(home_of(snapshot)))
        else:
            self._is_going_to_pick = False

    def go_to_cohort_of_pick(self) -> None:
        if frame := self.frame:
            self.cohorts.follow_pick()
            self.cohorts.observe(frame, self.player)
            self._is_going_to_pick = True
            self._open_tab(home_of(frame.snapshot))
