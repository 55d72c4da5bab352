"""Results as Markdown tables and a chart."""

import re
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
    return "".join(f"| {' | '.join(cells)} |\n" for cells in (header, ("---",) * len(header), *rows))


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
    """Replace the suite's table, and its chart if it has one, in docs/performance.md."""
    page = DOCS / "performance.md"
    page.write_text(
        re.sub(rf"(?<=<!-- {suite} -->\n)(\|.*\n)*", lambda _: markdown(table), page.read_text("utf-8")), "utf-8"
    )
    if results:
        (DOCS / f"{suite}.svg").write_text(chart(results), "utf-8")
