"""The parts of the set-up screen: the question, the sheet's first rows, the settings and the standings."""

from collections.abc import Sequence
from textwrap import wrap

from rich.cells import cell_len

from dashboard.terminal.cells import Line, clip, fit, shorten
from dashboard.terminal.widgets.pane import Pane, PaneLine
from leaderboard import printable
from ranktop import standings_output
from ranktop.results.standings import Ranked
from ranktop.setup.outline import Column, Outline
from ranktop.setup.previews import Preview

_QUESTION_LINES = 3
_WIDEST_CELL = 18
_ROLE_STYLES = {"player": "primary", "side": "primary", "score": "good", "round": "good", "result": "good"}


def _wrapped(text: str, width: int, height: int) -> list[str]:
    """A long message loses its middle, since its end says what to do."""
    lines = wrap(printable(text), max(10, width))
    if len(lines) > height:
        lines = [*lines[: height - 1], "… " + " ".join(lines)[2 - width :].partition(" ")[2]]
    return lines


class Question(Pane):
    BOXED = False
    DEFAULT_CSS = f"Question {{ height: {_QUESTION_LINES}; }}"
    _text, _style = "", "plain"

    def show(self, text: str, style: str) -> None:
        self._text, self._style = text, style
        self.draw()

    def shows_all_of(self, text: str) -> bool:
        return text == self._text and len(wrap(text, max(10, self.app.size.width - 2))) <= _QUESTION_LINES

    def draw(self) -> None:
        lines = _wrapped(self._text, self.inner_width - 2, _QUESTION_LINES)
        self.paint([(((f" {line}", self._style),), "") for line in lines])


class SheetPane(Pane):
    _title, _outline, _lit, _first = "", Outline(), -1, 0

    def show(self, title: str, outline: Outline, lit: Column | None) -> None:
        """Scrolls to the column that is `lit`."""
        before, names = (self._lit, self._outline), [each.name for each in outline.columns]
        self._title, self._outline = title, outline
        self._lit = names.index(lit.name) if lit and lit.name in names else -1
        if self._lit >= 0 and (self._lit, outline) != before:
            self._first = min(self._first, self._lit)
            while self._lit not in self._in_view():
                self._first += 1
        self.draw()

    def turn_wheel(self, notches: int) -> None:
        if notches < 0 or self._in_view().stop < len(self._outline.columns):
            self._first += notches
            self.draw()

    def _texts(self, column: Column) -> list[str]:
        cells = [" ".join(cell.split()) for cell in column.cells[: self.inner_height - 2]]
        return [clip(text, _WIDEST_CELL) for text in (column.role, column.heading, *cells)]

    def _in_view(self) -> range:
        room, columns = self.inner_width + 2, self._outline.columns
        for n in range(self._first, len(columns)):
            if (room := room - 2 - max(map(cell_len, self._texts(columns[n])))) < 0 and n > self._first:
                return range(self._first, n)
        return range(self._first, len(columns))

    def draw(self) -> None:
        columns, spans = self._outline.columns, []
        self._first = max(0, min(self._first, len(columns) - 1))
        for n in (shown := self._in_view()):
            role, texts, background = columns[n].role, self._texts(columns[n]), "@cursor" * (n == self._lit)
            colour, width = _ROLE_STYLES.get(role, "accent") if role else "muted", max(map(cell_len, texts))
            styles = [colour, f"{colour}!", *["plain" if role else "muted"] * (len(texts) - 2)]
            spans.append(
                [((fit(t, width), s + background), ("  ", "plain")) for t, s in zip(texts, styles, strict=True)]
            )
        body = [(sum(row, ()), "") for row in zip(*spans, strict=True)]
        title = " · ".join(filter(None, [self._title, self._outline.part]))
        place = f"← → columns {shown.start + 1}-{shown.stop} of {len(columns)}"
        footnote = ((place, "muted"),) * (len(shown) < len(columns))
        self.paint(body or self.message("No rows to show", style="muted"), ((clip(title, 200), "plain!"),), footnote)


class ListPane(Pane):
    _title, _cursor, _first = "", 0, 0
    _items: Sequence[Line] = ()

    def show(self, title: str, items: Sequence[Line], cursor: int) -> None:
        self._first = self._first if title == self._title else 0
        self._title, self._items, self._cursor = title, items, cursor
        self.draw()

    def draw(self) -> None:
        height, cursor = self.inner_height or len(self._items), self._cursor
        self._first = max(0, cursor - height + 1, min(self._first, cursor, len(self._items) - height))
        body = [
            (shorten((("› " if n == cursor else "  ", "primary!"), *item), self.inner_width), "cursor" * (n == cursor))
            for n, item in enumerate(self._items[self._first : self._first + height], self._first)
        ]
        below = len(self._items) - self._first - height
        self.paint(body, ((clip(self._title, 200), "plain!"),), ((f"↓ {below} more", "muted"),) * (below > 0))


class StandingsPane(Pane):
    _preview, _is_reading = Preview(), True

    def show(self, preview: Preview) -> None:
        """The last preview stays until the next is done."""
        self._preview, self._is_reading = preview if preview.is_done else self._preview, not preview.is_done
        self.draw()

    def draw(self) -> None:
        preview, body, hidden = self._preview, list[PaneLine](), 0
        if preview.problem:
            body = [(((line, "gold"),), "") for line in _wrapped(preview.problem, self.inner_width, self.inner_height)]
        elif preview.tables:
            caption = preview.tables[0][1].rules.caption or ""
            body = [(((line, "accent"),), "") for line in _wrapped(caption, self.inner_width, 3)]
            room = self.inner_height - len(body)
            tables = preview.tables[: max(1, room // 3)]
            hidden = len(preview.tables) - len(tables)
            for heading, table in tables:
                body += self._table(table, heading if len(preview.tables) > 1 else "", room // len(tables) - 1)
        elif preview.is_done:
            body = self.message("No scores yet", style="muted")
        if self._is_reading:
            body = [(tuple((text, "faint") for text, _ in line), "") for line, _ in body]
        title = "Reading…" if self._is_reading else "No standings yet" if preview.problem else "Standings"
        self.paint(body, ((title, "plain!"),), ((f"and {hidden} more", "muted"),) * bool(hidden))

    def _table(self, table: Ranked, heading: str, rows: int) -> list[PaneLine]:
        """The scores come before the columns of text, for which there may be no room."""
        columns = standings_output.as_text(table.entries[: max(1, rows)], table, str, str.capitalize)
        columns[:2] = columns[0]._replace(heading="#"), columns[1]._replace(heading=heading or columns[1].heading)
        kept = 2 + any(entry.profile for entry in table.entries)
        columns[kept:] = sorted(columns[kept:], key=lambda column: not column.is_numeric)
        spans, room = [], self.inner_width + 2
        for n, column in enumerate(columns):
            texts = [clip(text, max(_WIDEST_CELL, self.inner_width // 3)) for text in (column.heading, *column.cells)]
            width = max(map(cell_len, texts))
            if (room := room - width - 2) < 0 and n > kept:
                break
            padded = [
                " " * (width - cell_len(text)) + text if column.is_numeric else fit(text, width) for text in texts
            ]
            styles = [
                "primary!" if heading and n == 1 else "muted!",
                *["plain!" if n == kept else "plain" if n < kept else "muted"] * len(column.cells),
            ]
            spans.append([(f"{text}  ", style) for text, style in zip(padded, styles, strict=True)])
        return [(row, "") for row in zip(*spans, strict=True)]
