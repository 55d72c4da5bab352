"""The projector view: everyone in turn, as large as they fit."""

import time
from collections.abc import Sequence
from dataclasses import replace

from textual.message import Message

from dashboard.live.cohorts import cohort_title
from dashboard.live.countdown import countdown_caption
from dashboard.live.frame import Frame, Row, Status, state_of
from dashboard.live.pause import MOST_ROWS
from dashboard.live.reveal import Reveal, Scene
from dashboard.terminal import columns, large_rows, projection
from dashboard.terminal.cells import Line, clip, on_background, shorten, spread, width_of
from dashboard.terminal.digits import large
from dashboard.terminal.layout import Planner
from dashboard.terminal.notices import instead_of_rows, repair_notice, reveal_caption
from dashboard.terminal.projection import GUTTER, Grid
from dashboard.terminal.widgets.caption import caption_lines
from dashboard.terminal.widgets.countdown import time_left
from dashboard.terminal.widgets.pane import FramePane, PaneLine
from dashboard.terminal.widgets.top_bar import status_line
from leaderboard import Entry

PAGES_IN_A_TOUR = 5
"""After so many pages the first comes round again, and the tour then goes on where it left off."""
_WIDEST_ROW, _TALL_HEADER_FROM = 150, 30
_ANIMATION_SECONDS = 0.05


class Projector(FramePane):
    BOXED = False
    status = Status("connecting")
    heading = ""

    class Turned(Message):
        """The user has chosen a page."""

    def __init__(self, top: int | None) -> None:
        super().__init__()
        self.top, self.page, self.reveal = top, 0, Reveal()
        self._planner = Planner()
        self._grid: Grid | None = None
        self._widest_name = self._widest_score = self._pages_shown = 0
        self._resume_at: dict[object, int] = {}
        self._scene: Scene | None = None

    def on_mount(self) -> None:
        self._animation = self.set_interval(_ANIMATION_SECONDS, self._animate_reveal, pause=True)

    @property
    def _players(self) -> int:
        snapshot = self.frame.snapshot if self.frame else None
        size = min(snapshot.size, MOST_ROWS if self._needs_everyone else snapshot.size) if snapshot else 0
        return min(size, self.top or size)

    @property
    def pages(self) -> int:
        return max(1, -(-self._players // self._grid.capacity)) if self._grid else 1

    @property
    def _needs_everyone(self) -> bool:
        """A reveal can move anyone, from any page."""
        return bool(self.frame and self.frame.snapshot.frozen) or self.reveal.is_on(time.monotonic())

    @property
    def window(self) -> tuple[int, int]:
        """The first row to ask for, and how many."""
        if self._needs_everyone:
            return 1, MOST_ROWS
        count = self._grid.capacity if self._grid and self.pages > 1 else 4 * self.inner_height
        return 1 + self.page * count, max(1, min(count, MOST_ROWS))

    def show(self, frame: Frame | None) -> None:
        self.reveal.observe(frame, time.monotonic())
        if frame is None:
            self.page = self._pages_shown = self._widest_name = self._widest_score = 0
            self._grid = None
        super().show(frame)

    def move_by(self, rows: int) -> None:
        """There is no cursor here, so the keys that would move it turn the page."""
        self.page_by(rows)

    def page_by(self, pages: int) -> None:
        self._go_to_page(self.page + pages)

    def go_to_first(self) -> None:
        self._go_to_page(0)

    def go_to_last(self) -> None:
        self._go_to_page(-1)

    def _go_to_page(self, page: int) -> None:
        """The user's choice ends a reveal's hold on the screen."""
        self.reveal.stop()
        self.page, self._pages_shown = page % self.pages, 0
        self.draw()
        self.post_message(self.Turned())

    def next_page(self) -> bool:
        """Returns False at the end of a tour, when the first page shows again."""
        source = self.frame.view.source if self.frame else None
        following = self.page + 1 if self.page else self._resume_at.get(source, 1)
        self._pages_shown += 1
        goes_on = following < self.pages and self._pages_shown < PAGES_IN_A_TOUR
        if goes_on:
            self.page = following
        else:
            self._resume_at[source] = following if following < self.pages else 1
            self.page = self._pages_shown = 0
        self.draw()
        return goes_on

    def _animate_reveal(self) -> None:
        if self.reveal.scene(time.monotonic()) != self._scene:
            self.draw()

    def draw(self) -> None:
        frame, width = self.frame, max(1, self.inner_width - 4)
        scene = self._scene = self.reveal.scene(time.monotonic())
        if self.is_mounted:
            (self._animation.resume if scene and scene.act in ("uncovered", "placed") else self._animation.pause)()
        header = self._header(width) + caption_lines(frame, width, self.app.size.height)
        notice = instead_of_rows(frame, self.status)
        rows: list[Line] = []
        if frame and not notice and self.inner_height:
            grid = self._grid = self._choose_grid(frame, width, self.inner_height - len(header) - 1)
            self.page = min(scene.focus // grid.capacity if scene else self.page, self.pages - 1)
            if not (pairs := self._on_page(frame, grid, scene)):
                return  # The page's rows have been asked for.
            if scene:
                # Gaps and bars that were measured from the true leader would give a climb's end away.
                frame = replace(frame, snapshot=replace(frame.snapshot, leader=scene.rows[0][1]))
            rows = self._rows(frame, grid, pairs, width, {row.player for row in scene.lit} if scene else set())
        body: list[PaneLine] = [((("  ", "plain"), *line), "") for line in (*header, self._rule(width, scene), *rows)]
        self.paint(body + self.message(*notice)[len(body) :] if notice else body)

    def _choose_grid(self, frame: Frame, width: int, height: int) -> Grid:
        display = frame.snapshot.rules.display
        names = (
            columns.name_width(row.name) + 3 * (columns.is_icon(row.avatar) + bool(row.waiting)) for row in frame.rows
        )
        scores = (len(columns.score_text(row.score, display)) for row in (frame.rows[0], frame.rows[-1]))
        name = self._widest_name = max(self._widest_name, *names)
        score = self._widest_score = max(self._widest_score, 5, *scores)
        least, large_least = projection.least_width(frame.table, name, score), large_rows.least_width(frame, name)
        return projection.choose(
            self._players, width, height, least, large_least, has_headings=bool(frame.table.columns)
        )

    def _on_page(self, frame: Frame, grid: Grid, scene: Scene | None) -> Sequence[tuple[Row, Entry]]:
        pairs = scene.rows if scene else list(zip(frame.rows, frame.snapshot.rows, strict=True))
        first = self.page * grid.capacity
        count, skipped = min(grid.capacity, self._players - first), first - frame.snapshot.start + 1
        found = pairs[skipped : skipped + count] if skipped >= 0 else []
        return found if len(found) == count or frame.incomplete else []

    def _rows(
        self, frame: Frame, grid: Grid, pairs: Sequence[tuple[Row, Entry]], width: int, lit: set[str]
    ) -> list[Line]:
        each = min(_WIDEST_ROW, (width + GUTTER) // grid.across - GUTTER)
        heading: Line = ()
        if grid.is_large:
            blocks = large_rows.large_rows(frame, pairs, each)
        else:
            rows, entries = zip(*pairs, strict=True)
            page = replace(frame, rows=rows, snapshot=replace(frame.snapshot, rows=entries))
            name_width = min(self._widest_name, columns.PROJECTED_NAME)
            layout = self._planner.layout(page, frame.snapshot.leader or entries[0], each, name_width)
            blocks = [[layout.line(row._replace(changed=False), entry)] for row, entry in pairs]
            heading = layout.heading() if frame.table.columns else ()

        def filled(line: Line) -> Line:
            return (*shorten(line, each), (" " * (each - width_of(line)), "plain"))

        stacks: list[list[Line]] = [[filled(heading)] * bool(heading) for _ in range(grid.across)]
        for at, ((row, _), block) in enumerate(zip(pairs, blocks, strict=True)):
            lines = [on_background(filled(line), "lit") if row.player in lit else filled(line) for line in block]
            stacks[at // grid.down] += lines + [filled(())] * (grid.pitch - len(block))
        divider = "│".center(GUTTER), "faint"
        margin = " " * ((width + GUTTER - grid.across * (each + GUTTER)) // 2), "plain"
        return [
            (margin, *(span for stack in stacks if y < len(stack) for span in (*stack[y], divider)))[:-1]
            for y in range(len(stacks[0]))
        ]

    def _header(self, width: int) -> list[Line]:
        frame = self.frame
        clock = time_left(frame) if frame else None
        title: Line = ((f" {clip(self.heading, width)} ", "tab!"),)
        if cohort := frame and cohort_title(frame.snapshot):
            title += ((f" {cohort}", "plain!"),)
        if state := frame and state_of(frame):
            # The state comes before the title gives way, since the standings mislead without it.
            words: Line = ((f"  {state[0].upper()}{state[1:]}", "gold!"),)
            title = (*shorten(title, max(8, width - 18 - width_of(words))), *words)
        status = status_line(self.status)
        if not (frame and clock and self.inner_height >= _TALL_HEADER_FROM):
            return [spread(title, (*([clock, ("  ", "plain")] if clock else ()), *status), width)]
        captions = "", countdown_caption(frame), ""
        return [
            spread(left, ((text, "muted"), ("  " + row, clock[1])), width)
            for left, text, row in zip(((), title, status), captions, large(clock[0]), strict=True)
        ]

    def _rule(self, width: int, scene: Scene | None) -> Line:
        """The line below the header, which carries the page number and any announcement."""
        pages: Line = ((f" page {self.page + 1:,} of {self.pages:,}", "muted"),) if self.pages > 1 else ()
        room = width - width_of(pages)
        said = shorten(
            reveal_caption(self.frame, scene) if self.frame and scene else repair_notice(self.frame, room), room
        )
        spare = room - width_of(said)
        return ("─" * (spare // 2), "faint"), *said, ("─" * (spare - spare // 2), "faint"), *pages
