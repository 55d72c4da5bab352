"""Takes the projector through a board's pages and then to the next tab, or to a reveal."""

import time

from dashboard.live.frame import Source, View
from dashboard.terminal.screens.main.navigator import Navigator
from dashboard.terminal.widgets.projector import Projector


class Tour:
    def __init__(self, navigator: Navigator, projector: Projector, *, can_reveal: bool) -> None:
        """`can_reveal` is whether Space reveals a player of the board on screen."""
        self._navigator, self._projector, self._can_reveal = navigator, projector, can_reveal
        self._visited: dict[Source, float] = {}
        """For each board, the `uncovered_at` of the last step that the projector turned to."""

    @property
    def views(self) -> list[View]:
        return [*map(self._navigator.view_of, self._navigator.tabs.names)]

    def turn(self) -> None:
        projector = self._projector
        if projector.reveal.is_on(time.monotonic()) or projector.next_page():
            return
        if self._can_reveal and projector.reveal.is_frozen:
            views, index = self.views, self._navigator.tabs.index
            frozen = [n for n, view in enumerate(views) if projector.reveals.of(view.source).is_frozen]
            self._navigator.go_to_tab(min(frozen, key=lambda n: (n <= index, n), default=index))
        else:
            self._navigator.cycle_tabs()

    def go_to_reveal(self) -> None:
        """Turns to a board's reveal only once for each uncovered score, so that the user can choose another tab."""
        reveals, frame, now = self._projector.reveals, self._navigator.frame, time.monotonic()
        if frame is None or not (running := reveals.running(frame.view.source, now)):
            return
        sources = [view.source for view in self.views]
        source = next((each for each in running if each in sources), None)
        if source and self._visited.get(source) != (uncovered_at := reveals.of(source).uncovered_at):
            self._visited[source] = uncovered_at
            is_own_reveal = self._can_reveal and frame.snapshot.frozen and self._projector.reveal.is_on(now)
            if source != frame.view.source and not is_own_reveal:
                self._navigator.go_to_tab(sources.index(source))
