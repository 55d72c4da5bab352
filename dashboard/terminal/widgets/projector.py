"""The projector view: everyone in turn, as large as they fit."""

import time
from dataclasses import replace

from textual.message import Message

from dashboard.live.cohorts import cohort_title
from dashboard.live.countdown import countdown_caption
from dashboard.live.frame import Frame, Pairs, Status, state_of
from dashboard.live.pause import MOST_ROWS
from dashboard.live.reveal import Reveal, Scene
from dashboard.live.reveal_finder import Reveals
from dashboard.terminal import columns, projector_grid
from dashboard.terminal.cells import Line, Span, centred, on_background, shorten, spread, width_of
from dashboard.terminal.digits import large
from dashboard.terminal.layout import Planner
from dashboard.terminal.notices import instead_of_rows, repair_notice, reveal_caption
from dashboard.terminal.projector_grid import GUTTER, LONGEST_NAME, Grid, Names
from dashboard.terminal.projector_rows import large_rows, least_large_width, small_rows
from dashboard.terminal.shortening import with_its_end
from dashboard.terminal.widgets.caption import caption_lines
from dashboard.terminal.widgets.countdown import time_left
from dashboard.terminal.widgets.pane import FramePane, PaneLine
from dashboard.terminal.widgets.top_bar import status_line

PAGES_IN_A_TOUR = 5
"""After this many pages the first page comes round again. The next tour goes on where this one stopped."""
_WIDEST_ROW, _TALL_HEADER_FROM = 150, 30
_PAGE_NUMBER = len(" page 10 of 10")
_ANIMATION_SECONDS = 0.05
_NEWS = len(" takes the lead with 1,000,000")


class Projector(FramePane):
    BOXED = False
    status = Status("connecting")
    heading = ""

    class Turned(Message):
        """The user has chosen a page."""

    def __init__(self, top: int | None) -> None:
        super().__init__()
        self.top, self.page, self.reveals = top, 0, Reveals()
        self._planner = Planner()
        self._grid: Grid | None = None
        self._widest_name = self._widest_score = self._pages_shown = 0
        self._names = Names(0, 1)
        self._resume_at: dict[object, int] = {}
        self._scene: Scene | None = None

    def on_mount(self) -> None:
        self._animation = self.set_interval(_ANIMATION_SECONDS, self._animate_reveal, pause=True)

    @property
    def reveal(self) -> Reveal:
        """The reveal of the board on screen."""
        return self.reveals.of(self.frame.view.source) if self.frame else Reveal()

    @property
    def _players(self) -> int:
        snapshot = self.frame.snapshot if self.frame else None
        size = min(snapshot.size, MOST_ROWS if self._needs_everyone else snapshot.size) if snapshot else 0
        size = len(self._scene.rows) if self._scene else size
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
        if frame:
            self.reveals.observe(frame, time.monotonic())
        else:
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
        said = [repair_notice(frame, width - _PAGE_NUMBER * (self.pages > 1))]
        if frame and not notice and self.inner_height:
            self._measure(frame)
            if scene:
                said = self._announcement(frame, scene, width, self.inner_height - len(header))
            grid = self._grid = self._choose_grid(frame, width, self.inner_height - len(header) - len(said))
            self.page = min(scene.focus // grid.capacity if scene else self.page, self.pages - 1)
            if not (pairs := self._on_page(frame, grid, scene)):
                return  # The page's rows have been asked for.
            if scene:
                # Gaps and bars that were measured from the true leader would give a climb's end away.
                frame = replace(frame, snapshot=replace(frame.snapshot, leader=scene.rows[0][1]))
            rows = self._rows(frame, grid, pairs, width, {row.player for row in scene.lit} if scene else set())
        lines = *header, *(centred(line, width) for line in said[:-1]), self._rule(width, said[-1]), *rows
        body: list[PaneLine] = [((("  ", "plain"), *line), "") for line in lines]
        self.paint(body + self.message(*notice)[len(body) :] if notice else body)

    def _measure(self, frame: Frame) -> None:
        display = frame.snapshot.rules.display
        names = (
            columns.name_width(row.name, LONGEST_NAME) + 3 * (columns.is_icon(row.avatar) + bool(row.waiting))
            for row in frame.rows
        )
        scores = (len(columns.score_text(row.score, display)) for row in (frame.rows[0], frame.rows[-1]))
        self._widest_name, self._widest_score = max(self._widest_name, *names), max(self._widest_score, 5, *scores)

    def _announcement(self, frame: Frame, scene: Scene, width: int, height: int) -> list[Line]:
        """Until the finale, it always takes the lines that the longest name would need, so that the rows keep still."""
        if scene.act == "finale":
            return reveal_caption(frame, scene, width, height - 3)
        count = min(1 + (self._widest_name + _NEWS) // max(1, width - 6), max(1, height // 4))
        lines = reveal_caption(frame, scene, width, count)
        return [*[()] * (count - len(lines)), *lines]

    def _choose_grid(self, frame: Frame, width: int, height: int) -> Grid:
        table, name, score = frame.table, self._widest_name, self._widest_score
        self._names = projector_grid.room_for_names(table, name, score, min(width, _WIDEST_ROW))
        least = projector_grid.least_width(table, self._names.width if self._names.lines > 1 else name, score)
        return projector_grid.choose(
            self._players,
            width,
            height,
            least,
            least_large_width(frame, name),
            has_headings=bool(table.columns),
            name_lines=self._names.lines,
        )

    def _on_page(self, frame: Frame, grid: Grid, scene: Scene | None) -> Pairs:
        pairs = scene.rows if scene else frame.pairs
        first = self.page * grid.capacity
        count, skipped = min(grid.capacity, self._players - first), first - frame.snapshot.start + 1
        found = pairs[skipped : skipped + count] if skipped >= 0 else []
        return found if len(found) == count or frame.incomplete else []

    def _rows(self, frame: Frame, grid: Grid, pairs: Pairs, width: int, lit: set[str]) -> list[Line]:
        each = min(_WIDEST_ROW, (width + GUTTER) // grid.across - GUTTER)
        heading: Line = ()
        if grid.is_large:
            blocks = large_rows(frame, pairs, each)
        else:
            rows, entries = zip(*pairs, strict=True)
            page = replace(frame, rows=rows, snapshot=replace(frame.snapshot, rows=entries))
            layout = self._planner.layout(page, frame.snapshot.leader or entries[0], each, self._names.width)
            blocks = small_rows(frame, pairs, layout, self._names.lines)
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
        status, words = status_line(self.status), list[Span]()
        if cohort := frame and cohort_title(frame.snapshot):
            words.append((f" {cohort}", "plain!"))
        if state := frame and state_of(frame):
            words.append((f"  {state[0].upper()}{state[1:]}", "gold!"))
        # The title gives way to the state, since the standings mislead without that.
        room = width - width_of((*words, *status)) - 3 - (len(clock[0]) + 2 if clock else 0)
        title: Line = ((f" {with_its_end(self.heading, max(8, room))} ", "tab!"), *words)
        if not (frame and clock and self.inner_height >= _TALL_HEADER_FROM):
            return [spread(title, (*([clock, ("  ", "plain")] if clock else ()), *status), width)]
        captions = "", countdown_caption(frame), ""
        return [
            spread(left, ((text, "muted"), ("  " + row, clock[1])), width)
            for left, text, row in zip(((), title, status), captions, large(clock[0]), strict=True)
        ]

    def _rule(self, width: int, said: Line) -> Line:
        """The line below the header, which carries the page number and any announcement."""
        pages: Line = ((f" page {self.page + 1:,} of {self.pages:,}", "muted"),) if self.pages > 1 else ()
        said = shorten(said, width)
        pages = pages if width_of((*said, *pages)) <= width else ()
        spare = width - width_of((*said, *pages))
        before = min(spare, (width - width_of(said)) // 2)
        return ("─" * before, "faint"), *said, ("─" * (spare - before), "faint"), *pages
