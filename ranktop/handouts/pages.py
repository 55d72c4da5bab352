"""Standings as HTML and as Markdown."""

import html
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from ranktop.standings_output import TextColumn

# Markdown's special characters, and those that some sites read as links, mentions, emoji or formulas.
_MARKDOWN = re.compile(r"[\\`*_{}\[\]<>#|~&$:@!^=]|(?<=www)\.", re.IGNORECASE)
_STYLE = """
:root { color-scheme: light dark; font: 16px/1.4 system-ui, sans-serif; }
body { width: fit-content; min-width: min(28rem, 90vw); margin: 2rem auto; padding: 0 1rem; }
h1 { margin: 0; overflow-wrap: anywhere; }
h2 { margin: 2rem 0 0; overflow-wrap: anywhere; break-after: avoid; }
p { margin: .5rem 0; opacity: .7; contain: inline-size; overflow-wrap: anywhere; break-after: avoid; }
table { width: 100%; margin-top: 1rem; border-collapse: collapse; font-variant-numeric: tabular-nums; }
th, td { padding: .35rem .7rem; text-align: right; white-space: nowrap; }
th { border-bottom: 2px solid; }
td { border-bottom: 1px solid #8884; }
.text { text-align: left; white-space: pre-wrap; }
.score { font-weight: bold; }
tbody tr:nth-child(even) { background: #8881; }
tr { break-inside: avoid; }
@media screen and (max-width: 48rem) {
  body { width: auto; min-width: 0; }
  .wide { overflow-x: auto; font-size: .875rem; }
  th, td { padding: .35rem .45rem; }
  .score { position: sticky; right: 0; background: Canvas; }
  .score ~ .text { white-space: pre; }
  tbody tr:nth-child(even) .score { background: linear-gradient(#8881 0 0) Canvas; }
}
"""


class TextTable(NamedTuple):
    heading: str
    """Empty where the page has only one table."""
    caption: str
    columns: Sequence[TextColumn]
    footnote: str


def as_html(title: str, subtitle: str, tables: Sequence[TextTable]) -> Iterator[str]:
    yield '<!DOCTYPE html>\n<html lang="en">\n<head>\n<meta charset="utf-8">'
    yield '<meta name="viewport" content="width=device-width, initial-scale=1">'
    yield f"<title>{html.escape(title)}</title>\n<style>{_STYLE}</style>\n</head>"
    yield f"<body>\n<h1>{html.escape(title)}</h1>"
    if subtitle:
        yield f"<p>{html.escape(subtitle)}</p>"
    for table in tables:
        yield from _html_table(*table)
    yield "</body>\n</html>"


def _html_table(heading: str, caption: str, columns: Sequence[TextColumn], footnote: str) -> Iterator[str]:
    # The first column of numbers is the rank, and the second the score.
    score = [each for each in columns if each.is_numeric][1]

    def template(tag: str) -> str:
        marks = (
            ' class="score"' * (each is score) if each.is_numeric else ' class="text" dir="auto"' for each in columns
        )
        return f"<tr>{''.join(f'<{tag}{mark}>{{}}</{tag}>' for mark in marks)}</tr>"

    headings = [html.escape(each.heading.strip() if each.is_numeric else each.heading) for each in columns]
    cells = [map(str.strip if each.is_numeric else html.escape, each.cells) for each in columns]
    if heading:
        yield f"<h2>{html.escape(heading)}</h2>"
    if caption:
        yield f"<p>{html.escape(caption)}</p>"
    yield f'<div class="wide"><table>\n<thead>{template("th").format(*headings)}</thead>\n<tbody>'
    yield from map(template("td").format, *cells)
    yield "</tbody>\n</table></div>"
    if footnote:
        yield f"<p>{footnote}</p>"


def as_markdown(title: str, subtitle: str, tables: Sequence[TextTable]) -> Iterator[str]:
    def escaped(text: str) -> str:
        return _MARKDOWN.sub(lambda found: "\\" + found[0], text.strip())

    def row(cells: Iterable[str]) -> str:
        return f"| {' | '.join(cells)} |"

    yield f"# {escaped(title)}"
    if subtitle:
        yield f"\n*{escaped(subtitle)}*"
    for heading, caption, columns, footnote in tables:
        if heading:
            yield f"\n## {escaped(heading)}"
        if caption:
            yield f"\n{escaped(caption)}"
        yield "\n" + row(escaped(each.heading) for each in columns)
        yield row("---:" if each.is_numeric else "---" for each in columns)
        cells = [map(str.strip if each.is_numeric else escaped, each.cells) for each in columns]
        yield from map(row, zip(*cells, strict=True))
        if footnote:
            yield "\n" + footnote
