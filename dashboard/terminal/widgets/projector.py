"""The projector view: the leaders in large figures, to be read across a room."""

from dashboard.live.cohorts import cohort_title
from dashboard.live.frame import Frame, Row, Status, state_of
from dashboard.live.gaps import rounds_text
from dashboard.live.table import padded
from dashboard.terminal import columns
from dashboard.terminal.cells import Line, bar, clip, fit, shorten, spread, width_of
from dashboard.terminal.digits import large
from dashboard.terminal.layout import Planner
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

    def __init__(self) -> None:
        super().__init__()
        self._planner = Planner()

    @property
    def count(self) -> int:
        if self._tall:
            return (self.inner_height - _HEADER + 1) // _ROW
        has_headings = bool(self.frame and self.frame.table.columns)
        return max(1, self.inner_height - 2 - has_headings)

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
        if cohort := self.frame and cohort_title(self.frame.snapshot):
            title += ((f" · {cohort}", "plain!"),)
        if state := self.frame and state_of(self.frame):
            title = ((f"{state[0].upper()}{state[1:]} · ", "gold"), *title)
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
        rules, rows, table = frame.snapshot.rules, frame.rows, frame.table
        texts = [columns.score_text(row.score, rules.display) for row in rows]
        decimals = table.time_decimals if rules.display == "time" else columns.decimals_of(texts)
        scores = [large(padded(text, decimals)) for text in texts]
        rank_width, score_width = len(large(str(rows[-1].rank))[0]), max(len(score[0]) for score in scores)
        middle = width - rank_width - score_width - 6
        if not self._tall or middle < 16:
            return self._small_rows(frame, width)
        lines: list[Line] = []
        floor = None if table.most_rounds_first else columns.bar_floor(rows[0].score, rows[-1].score, rules.order)
        deciders = _deciders(frame, middle - min(middle // 2, max(columns.name_width(_label(row)) for row in rows)) - 2)
        for row, score, decider in zip(rows, scores, deciders, strict=True):
            medal = columns.MEDALS.get(row.rank)
            gauge = bar(columns.share(row.score, rows[0].score, floor), middle)
            mark = columns.waiting_mark(row)
            between = (
                ((" " * middle, "plain"),),
                ((fit(_label(row), middle - width_of(decider) - len(mark)), "plain!"), (mark, "gold!"), *decider),
                ((gauge.ljust(middle), medal or "bar"),),
            )
            for rank, spans, figures in zip(large(str(row.rank)), between, score, strict=True):
                left = rank.rjust(rank_width) + "   ", medal or "muted"
                lines.append((left, *spans, (figures.rjust(score_width + 3), medal or "plain")))
            lines.append(())
        return lines

    def _small_rows(self, frame: Frame, width: int) -> list[Line]:
        layout = self._planner.layout(frame, frame.snapshot.rows[0], width)
        pairs = zip(frame.rows, frame.snapshot.rows, strict=True)
        lines = [layout.line(row._replace(changed=False), entry) for row, entry in pairs]
        return [layout.heading(), *lines] if frame.table.columns else lines


def _deciders(frame: Frame, room: int) -> list[Line]:
    """For each row, what else decides its rank, as far as that fits: the number of rounds, and then the tie-breaks."""
    entries, parts = frame.snapshot.rows, []
    if frame.table.most_rounds_first:
        parts.append([("", rounds_text(entry.counted)) for entry in entries])
    for column in frame.table.by_importance[1 : 1 + len(frame.snapshot.rules.tiebreaks)]:
        label = clip(column.abbreviation or column.heading, 16) + " "
        parts.append([(label, column.cell(entry).text) for entry in entries])
    lines: list[Line] = [()] * len(entries)
    for part in parts:
        widest = max(len(text) for _, text in part)
        spans = [(("   " + label, "muted"), (text.rjust(widest), "plain")) for label, text in part]
        if width_of(lines[0] + spans[0]) > room:
            break
        lines = [line + more for line, more in zip(lines, spans, strict=True)]
    return lines


def _label(row: Row) -> str:
    return f"{row.avatar}  {row.name}" if columns.is_icon(row.avatar) else row.name
