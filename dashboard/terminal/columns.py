"""Lays rows out in columns. In a narrow pane, optional columns are dropped and names shortened, but never a score."""

import math
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from rich.cells import cell_len

from dashboard.live.frame import Move, Row
from dashboard.live.table import PADDED_DISPLAYS, padded, place_text, score_heading
from dashboard.terminal.cells import Line, bar, clip, fit
from leaderboard import Rules, show_gap, show_score

MEDALS: dict[int | None, str] = {1: "gold", 2: "silver", 3: "bronze"}
_ZONES = {1: ("↑ ", "good"), -1: ("↓ ", "bad"), 0: ("  ", "plain")}
MOVE, SHORTEST_NAME, SHORTEST_BAR = 5, 13, 8

score_text = lru_cache(maxsize=1024)(show_score)
gap_text = lru_cache(maxsize=1024)(show_gap)


class Columns(NamedTuple):
    """Widths in cells, with the space before each; 0 for a column that is left out."""

    zone: int
    rank: int
    move: int
    avatar: int
    name: int
    score: int
    gap: int
    bar: int
    decimals: int
    display: str
    base: float
    """The score that gaps and bars are measured from."""
    floor: float | None
    """The score whose bar is empty, or None if no bars can be drawn."""
    clearance: int = 0
    """Spaces after the name."""


def decimals_of(texts: Sequence[str]) -> int:
    """How many decimals to pad to, so that points line up. Long fractions are left as they are."""
    most = max((len(text) - text.rfind(".") - 1 for text in texts if "." in text), default=0)
    return most if most <= 3 else 0


def lined_up(text: str, display: str) -> str:
    """A padded whole number gets spaces in place of its zeros, so that one half point does not add .0 to all."""
    whole, point, fraction = text.partition(".")
    return whole.ljust(len(text)) if point and display == "number" and not fraction.strip("0") else text


@lru_cache(maxsize=2048)
def name_width(name: str, most: int = 48) -> int:
    return cell_len(clip(name, most))


def is_icon(avatar: str) -> bool:
    """Whether the avatar fits in two cells, as an emoji does and a URL does not."""
    return 0 < name_width(avatar) <= 2


def plan(
    rows: Sequence[Row],
    base: float,
    rules: Rules,
    score_decimals: int,
    inner_width: int,
    *,
    bars: bool,
    whole_name: int = 0,
) -> Columns:
    scores = [score_text(row.score, rules.display) for row in rows]
    decimals = score_decimals if rules.display in PADDED_DISPLAYS else decimals_of(scores)
    score = 1 + max(5, *(len(padded(text, decimals)) for text in scores))
    rank = max(2, len(f"{rows[-1].rank:,}")) + (not rules.promote)
    extremes = rows if rules.finished else (rows[0], rows[-1])
    widest_gap = max(len(padded(gap_text(row.score, base, rules.display), decimals)) for row in extremes)
    wanted = {
        "zone": 2 * bool(rules.promote and (bars or any(row.zone for row in rows))),
        "move": MOVE * bars,
        "gap": 1 + max(widest_gap, min(score, 7) if bars else 5),
        "avatar": 3 * any(is_icon(row.avatar) for row in rows),
    }
    # Two cells go to the cursor's marker and the space before the name.
    spare, widest_name = inner_width - 2 - rank - score - SHORTEST_NAME, max(name_width(row.name) for row in rows)
    for column, width in wanted.items():
        # On a projector, a whole name is worth more than the gap.
        kept = max(0, whole_name - SHORTEST_NAME) * (column == "gap")
        wanted[column] = width if width <= spare - kept else 0
        spare -= wanted[column]
    # Rounded up to a multiple of 12, so that the columns do not jump whenever a longer name comes into view.
    longest = max(24, math.ceil(widest_name / 12) * 12)
    floor = bar_floor(base, rows, rules)
    bar_width = max(spare + SHORTEST_NAME - longest, spare // 3) if bars and floor is not None else 0
    bar_width = min(bar_width, spare + SHORTEST_NAME - whole_name)
    bar_width *= bar_width >= SHORTEST_BAR
    name = max(0, SHORTEST_NAME + spare - bar_width)
    return Columns(
        **wanted,
        rank=rank,
        name=name,
        score=score,
        bar=bar_width,
        decimals=decimals,
        display=rules.display,
        base=base,
        floor=floor,
    )


def bar_floor(best: float, rows: Sequence[Row], rules: Rules) -> float | None:
    """The score whose bar is empty: zero, or just past the worst on screen where zero is no natural base."""
    worst = rows[-1].score
    if rules.finished:
        worst = (min if rules.order == "desc" else max)(row.score for row in rows)
    floor = 0.0 if rules.order == "desc" and rules.display != "date" and worst >= 0 else worst + (worst - best) / 9
    return floor if floor != best and math.isfinite(floor - best) else None


def share(score: float, best: float, floor: float | None) -> float:
    return 0.0 if floor is None else (score - floor) / (best - floor)


def heading(columns: Columns, player: str, numbers: str = "") -> Line:
    """`numbers` takes the place of the score's heading, on a board that has other columns beside it."""
    score = score_heading(columns.display, columns.base)
    text = (
        " " * (1 + columns.zone)
        + "#".rjust(columns.rank)
        + " " * (columns.move + 1)
        + fit(player, columns.avatar + columns.name + columns.clearance)
        + (numbers or score.rjust(columns.score))
        + ("Gap".rjust(columns.gap) if columns.gap else "")
    )
    return ((text, "muted"),)


def move_mark(move: int | Move) -> tuple[str, str]:
    if move is Move.ENTERED:
        return " ▲".ljust(MOVE), "good"
    places = str(abs(move)) if abs(move) < 1000 else "1k+"
    return f" {'▲' if move > 0 else '▼'}{places}".ljust(MOVE) if move else " " * MOVE, "good" if move > 0 else "bad"


def waiting_mark(row: Row) -> str:
    """As on a contest's scoreboard: a question mark, and how many scores the freeze holds."""
    return f" ?{row.waiting if row.waiting < 1000 else '1k+'}" if row.waiting else ""


@lru_cache(maxsize=1024)
def line(
    row: Row,
    columns: Columns,
    *,
    cursor: bool = False,
    picked: bool = False,
    before: Line = (),
    after: Line = (),
    gap: str | None = None,
) -> Line:
    """`before` and `after` go on each side of the score. `gap` takes the place of the scores' difference and bar."""
    display = columns.display
    medal = MEDALS.get(row.place)
    spans = [("▸", "accent!") if picked else ("›", "primary!") if cursor else (" ", "plain")]
    if columns.zone:
        spans.append(_ZONES[row.zone])
    spans.append((place_text(row.place).rjust(columns.rank), f"{medal}!" if medal else "muted"))
    if columns.move:
        spans.append(move_mark(row.move))
    avatar = fit(row.avatar if is_icon(row.avatar) else "", columns.avatar)
    mark = waiting_mark(row) if columns.name > 6 else ""
    name = fit(row.name, columns.name - len(mark)) + " " * columns.clearance * (not mark)
    spans.append((f" {avatar}{name}", "accent!" if picked else "plain!" if cursor else "plain"))
    if mark:
        spans.append((mark + " " * columns.clearance, "gold!"))
    score = lined_up(padded(score_text(row.score, display), columns.decimals), display)
    spans += (*before, (score.rjust(columns.score), "good!" if row.changed else "plain"), *after)
    if columns.gap:
        text = gap
        if text is None:
            text = lined_up(padded(gap_text(row.score, columns.base, display), columns.decimals), display)
        spans.append(((text if len(text) < columns.gap else "").rjust(columns.gap), "muted"))
    if columns.bar and gap is None:
        spans.append(("  " + bar(share(row.score, columns.base, columns.floor), columns.bar - 2), medal or "bar"))
    return tuple(spans)
