"""The projector view: the leaders in large figures, to be read across a room."""

from dashboard.live.frame import Frame, Row, Status
from dashboard.terminal import columns
from dashboard.terminal.cells import Line, bar, clip, fit, shorten, spread, width_of
from dashboard.terminal.digits import large
from dashboard.terminal.notices import instead_of_rows, repair_notice
from dashboard.terminal.widgets.countdown import caption, time_left
from dashboard.terminal.widgets.pane import FramePane, PaneLine
from dashboard.terminal.widgets.top_bar import status_line

_HEADER = _ROW = 4
_WIDEST = 150


class Projector(FramePane):
    BOXED = False
    status = Status("connecting")
    heading = ""

    @property
    def count(self) -> int:
        return (self.inner_height - _HEADER + 1) // _ROW if self._tall else max(1, self.inner_height - 2)

    @property
    def _tall(self) -> bool:
        """Whether to use large rows, which is when at least five fit."""
        return self.inner_height - _HEADER + 1 >= 5 * _ROW

    def draw(self) -> None:
        frame, width = self.frame, min(_WIDEST, self.inner_width - 4)
        lines = self._header(width)
        notice = instead_of_rows(frame, self.status)
        if frame and not notice:
            lines += self._rows(frame, width)
        margin = (" " * ((self.inner_width - width) // 2), "plain")
        body: list[PaneLine] = [((margin, *line), "") for line in lines]
        self.paint(body + self.message(*notice)[len(body) :] if notice else body)

    def _header(self, width: int) -> list[Line]:
        clock = time_left(self.frame) if self.frame else None
        title: Line = ((clip(self.heading, width), "plain!"),)
        if self.frame and self.frame.view.season:
            title = ((f"Season {self.frame.view.season}, final · ", "gold"), *title)
        status = status_line(self.status)
        notice = shorten(repair_notice(self.frame, width), width)
        rule: Line = (*notice, ("─" * (width - width_of(notice)), "faint"))
        if not self._tall:
            return [spread(title, (*([clock, ("  ", "plain")] if clock else ()), *status), width), rule]
        label = caption(self.frame) if self.frame and (clock or self.frame.view.season) else ""
        digits = large(clock[0]) if clock else ("", "", "")
        return [
            *(
                spread(left, ((text, "muted"), ("  " + row, clock[1] if clock else "plain")), width)
                for left, text, row in zip(((), title, status), ("", label, ""), digits, strict=True)
            ),
            rule,
        ]

    def _rows(self, frame: Frame, width: int) -> list[Line]:
        rules, rows = frame.snapshot.rules, frame.rows
        texts = [columns.score_text(row.score, rules.display) for row in rows]
        scores = [large(columns.padded(text, columns.decimals_of(texts))) for text in texts]
        rank_width, score_width = len(large(str(rows[-1].rank))[0]), max(len(score[0]) for score in scores)
        middle = width - rank_width - score_width - 6
        if not self._tall or middle < 16:
            plan = columns.plan(rows, rows[0].score, rules, width, bars=True)
            return [columns.line(row._replace(changed=False), plan) for row in rows]
        lines: list[Line] = []
        floor = columns.bar_floor(rows[0].score, rows[-1].score, rules.order)
        for row, score in zip(rows, scores, strict=True):
            medal = columns.MEDALS.get(row.rank)
            gauge = bar(columns.share(row.score, rows[0].score, floor), middle)
            between = (
                (" " * middle, "plain"),
                (fit(_label(row), middle), "plain!"),
                (gauge.ljust(middle), medal or "bar"),
            )
            for rank, span, figures in zip(large(str(row.rank)), between, score, strict=True):
                left = rank.rjust(rank_width) + "   ", medal or "muted"
                lines.append((left, span, (figures.rjust(score_width + 3), medal or "plain")))
            lines.append(())
        return lines


def _label(row: Row) -> str:
    return f"{row.avatar}  {row.name}" if columns.is_icon(row.avatar) else row.name
