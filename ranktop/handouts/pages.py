"""Standings as HTML and as Markdown."""

import html
import re
from collections.abc import Iterable, Iterator

# Also the characters of links, mentions, emoji and formulas, which some sites add to Markdown.
_MARKDOWN = re.compile(r"[\\`*_{}\[\]<>#|~&$:@!^=]|(?<=www)\.", re.IGNORECASE)
_STYLE = """
:root { color-scheme: light dark; font: 16px/1.4 system-ui, sans-serif; }
body { width: fit-content; min-width: min(28rem, 90vw); margin: 2rem auto; padding: 0 1rem; }
h1 { margin: 0; overflow-wrap: anywhere; }
p { margin: .5rem 0; opacity: .7; }
table { width: 100%; margin-top: 1rem; border-collapse: collapse; font-variant-numeric: tabular-nums; }
th, td { padding: .35rem .7rem; text-align: right; white-space: nowrap; }
th { border-bottom: 2px solid; }
td { border-bottom: 1px solid #8884; }
.text { text-align: left; white-space: pre-wrap; }
td:nth-child(3) { font-weight: bold; }
tbody tr:nth-child(even) { background: #8881; }
tr { break-inside: avoid; }
"""


def as_html(title: str, subtitle: str, lines: list[list[str]], numeric: list[bool], footnote: str) -> Iterator[str]:
    def row(tag: str, cells: list[str]) -> str:
        starts = (f"<{tag}>" if is_number else f'<{tag} class="text" dir="auto">' for is_number in numeric)
        texts = (
            html.escape(cell.strip() if is_number else cell) for cell, is_number in zip(cells, numeric, strict=True)
        )
        return f"<tr>{''.join(f'{start}{text}</{tag}>' for start, text in zip(starts, texts, strict=True))}</tr>"

    yield '<!DOCTYPE html>\n<html lang="en">\n<head>\n<meta charset="utf-8">'
    yield '<meta name="viewport" content="width=device-width, initial-scale=1">'
    yield f"<title>{html.escape(title)}</title>\n<style>{_STYLE}</style>\n</head>"
    yield f"<body>\n<h1>{html.escape(title)}</h1>"
    yield from [f"<p>{html.escape(subtitle)}</p>"] * bool(subtitle)
    yield f"<table>\n<thead>{row('th', lines[0])}</thead>\n<tbody>"
    yield from (row("td", cells) for cells in lines[1:])
    yield "</tbody>\n</table>"
    yield from [f"<p>{footnote}</p>"] * bool(footnote)
    yield "</body>\n</html>"


def as_markdown(title: str, subtitle: str, lines: list[list[str]], numeric: list[bool], footnote: str) -> Iterator[str]:
    def escaped(text: str) -> str:
        return _MARKDOWN.sub(r"\\\g<0>", text.strip())

    def row(cells: Iterable[str]) -> str:
        return f"| {' | '.join(cells)} |"

    yield f"# {escaped(title)}\n"
    yield from [f"*{escaped(subtitle)}*\n"] * bool(subtitle)
    yield row(map(escaped, lines[0]))
    yield row("---:" if is_number else "---" for is_number in numeric)
    for cells in lines[1:]:
        yield row(cell.strip() if is_number else escaped(cell) for cell, is_number in zip(cells, numeric, strict=True))
    yield from ["\n" + footnote] * bool(footnote)
