"""Results as Markdown tables and a chart."""

import re
from collections import defaultdict, deque
from collections.abc import Sequence
from html import escape
from pathlib import Path

from benchmarks.rig import Comparison, Table, figure

DOCS = Path(__file__).parent.parent / "docs"
HEADER = ("work", "ranktop", "baselines", "ratio, and goal")


def row(result: Comparison) -> tuple[str, ...]:
    baselines = {name: value for name, value in result.figures.items() if name != "ranktop"}

    def verdict(name: str) -> str:
        ratio = f"{result.ratio(name):.2f}×"
        if name not in result.goals:
            return ratio
        missed = "" if result.meets(name) else ", **missed**"
        return f"{ratio} ({'≤' if result.is_cost else '≥'} {result.goals[name]}{missed})"

    return (
        result.work,
        figure(result.figures["ranktop"]) + result.unit,
        "<br>".join(f"{name}: {figure(value)}{result.unit}" for name, value in baselines.items()),
        "<br>".join(map(verdict, baselines)),
    )


def markdown(table: Table) -> str:
    header, *rows = table
    return "".join(map(_line, (header, ("---",) * len(header), *rows)))


def _line(cells: Sequence[str]) -> str:
    return f"| {' | '.join(cells)} |\n"


def chart(results: Sequence[Comparison]) -> str:
    shapes, y = [], 8
    for result in results:
        better = "lower" if result.is_cost else "higher"
        title = escape(result.work.replace("`", "")) + f' <tspan font-weight="normal">({better} is better)</tspan>'
        shapes.append(f'<text x="12" y="{y + 16}" font-weight="bold">{title}</text>')
        y += 24
        for name, value in result.figures.items():
            width = 440 * value / max(result.figures.values())
            fill = "#1c62c9" if name == "ranktop" else "#b8bec9"
            shapes += [
                f'<text x="170" y="{y + 12}" text-anchor="end">{escape(name)}</text>',
                f'<rect x="180" y="{y}" width="{width:.0f}" height="15" fill="{fill}"/>',
                f'<text x="{186 + width:.0f}" y="{y + 12}">{figure(value)}{result.unit}</text>',
            ]
            y += 19
        y += 8
    opening = (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="720" height="{y}" font-family="sans-serif" font-size="13">'
    )
    return "\n".join([opening, '<rect width="100%" height="100%" fill="#fff"/>', *shapes, "</svg>\n"])


def record(suite: str, table: Table, results: Sequence[Comparison]) -> None:
    """Rewrites those of the suite's rows that docs/performance.md has, and the suite's chart if docs/ has one.

    A comment above each table on the page names its suites. A row is known by its first cell, so adding a line that has
    just that cell adds the row.
    """
    page, fresh = DOCS / "performance.md", defaultdict(deque)
    for cells in table[1:]:
        fresh[cells[0]].append(_line(cells))

    def rewritten(line: str) -> str:
        waiting = fresh[line.split("|")[1].strip()]
        return waiting.popleft() if waiting else line

    def rewritten_table(found: re.Match[str]) -> str:
        return found[1] + "".join(map(rewritten, found[2].splitlines(keepends=True)))

    page.write_text(
        re.sub(rf"(<!--.* {suite} .*-->\n)((?:\|.*\n)*)", rewritten_table, page.read_text("utf-8")), "utf-8"
    )
    if (picture := DOCS / f"{suite}.svg").exists():
        picture.write_text(chart(results), "utf-8")
