"""Adds cohorts to the main screen: the keys that choose one, and following the picked player into theirs."""

import time

from dashboard.live.cohorts import Place, home_of, other_cohort
from dashboard.live.frame import Frame
from dashboard.terminal.screens.board import BoardScreen
from dashboard.terminal.screens.panes import Opening
from leaderboard import AsyncServer
from leaderboard.model.rules import HALL


class CohortScreen(BoardScreen):
    def __init__(self, server: AsyncServer, opening: Opening) -> None:
        super().__init__(server, opening)
        self._follows_league = opening.player is not None
        """Whether the tab changes with the picked player's league. It does while their cohort is on screen."""

    @property
    def cohort_place(self) -> Place | None:
        """The cohort on screen, if its league has another to go to."""
        place = self.cohorts.place(self.tabs.current, self.season)
        return place if place and place.has_others else None

    def _show(self, frame: Frame) -> None:
        self.cohorts.observe(frame, self.player)
        if (tab := self._tab_instead_of(frame)) is None:
            super()._show(frame)
            return
        activity = self.watcher.activity
        self._open_tab(tab)
        if activity and self.watcher.activity:
            self.watcher.activity.keep_results(activity, time.monotonic())

    def _tab_instead_of(self, frame: Frame) -> str | None:
        """The tab to load, if the frame is not of the cohort that should be on screen."""
        view, snapshot = frame.view, frame.snapshot
        if view.cohort != self.cohorts.number(view.board, view.season):
            return view.board
        if view.cohort and snapshot.home and view.player == self.player:
            if self._follows_league and snapshot.home != snapshot.league and home_of(snapshot) in self.tabs.names:
                return home_of(snapshot)
            self._follows_league = snapshot.home == snapshot.league and not other_cohort(snapshot)
        return None

    def _open_tab(self, name: str) -> None:
        self.tabs.index = self.tabs.include(name)
        self._reload()

    def _pick(self, player: str | None) -> None:
        self._follows_league = False
        self.cohorts.follow_pick()
        super()._pick(player)

    def _go_to_pick(self, frame: Frame) -> None:
        if other_cohort(frame.snapshot) and not frame.snapshot.around:
            self._open_cohort_of_pick(frame)
        else:
            super()._go_to_pick(frame)

    def _open_cohort_of_pick(self, frame: Frame) -> None:
        self.cohorts.follow_pick()
        self.cohorts.observe(frame, self.player)
        self._going_to_pick = True
        self._open_tab(home_of(frame.snapshot))

    def action_centre(self) -> None:
        """In the hall, the first press goes to the player's row, and the second to their cohort."""
        if self.frame and self._on_pick_in_hall:
            self._open_cohort_of_pick(self.frame)
        else:
            super().action_centre()

    @property
    def _on_pick_in_hall(self) -> bool:
        """Whether the cursor is on the picked player, in the hall of a game with cohorts."""
        frame = self.frame
        if frame is None or not frame.snapshot.home_cohort or frame.snapshot.league != HALL:
            return False
        return frame.view.player == self.player == self.table.under_cursor

    def _more_hints(self) -> list[tuple[str, str]]:
        if self._on_pick_in_hall:
            return [("c", "their cohort")]
        return [("n N C", "cohort")] if self.cohort_place else []

    def action_tab(self, index: int) -> None:
        self._follows_league = False
        super().action_tab(index)

    def _cycle_tabs(self) -> None:
        """Each time a league comes round it shows its next cohort, unless the picked player is on screen."""
        frame, place = self.frame, self.cohort_place
        if frame and frame.view.cohort and place and not frame.snapshot.around:
            self.cohorts.suggest(place.league, self.season, place.step(1))
            if len(self.tabs.names) == 1:
                self._reload()
        super()._cycle_tabs()

    def action_next_cohort(self, step: int) -> None:
        if place := self.cohort_place:
            self._choose(place, place.step(step))

    async def action_cohort(self) -> None:
        from dashboard.terminal.screens.number_prompt import NumberPrompt

        def go(number: int | None) -> None:
            if number and (place := self.cohort_place):
                self._choose(place, min(number, place.total))

        if place := self.cohort_place:
            await self.app.push_screen(NumberPrompt(f"Go to cohort (1–{place.total:,})"), go)

    def _features(self) -> dict[str, object]:
        return super()._features() | {"cohorts": self.cohort_place}

    def _choose(self, place: Place, number: int) -> None:
        if self.watcher.pause and not self.watcher.pause.holds(f"{place.league}/{number}", self.season):
            self._ask_to_resume(f"see cohort {number:,}")
        elif number != place.number:
            self.cohorts.choose(place.league, self.season, number)
            self._follows_league = False
            self._page_timer.reset()
            self._open_tab(place.league)
