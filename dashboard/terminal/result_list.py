"""The lines of the list of latest results."""

import shlex
from datetime import datetime

from dashboard.live.frame import Frame
from dashboard.live.latest_results import Latest, Match, Side
from dashboard.live.table import number_text, round_title
from dashboard.terminal.cells import Line, Span, clip
from dashboard.terminal.grid import grid
from dashboard.terminal.submissions import amount_of, subject_of, time_of
from leaderboard import Rules, Submission, show_score

_FORM_STYLES = {"W": "good!", "D": "muted", "L": "bad"}
_OUTCOMES = {"W": "won", "D": "drew", "L": "lost"}


def lines(latest: Latest, frame: Frame, width: int) -> list[Line]:
    now = frame.snapshot.now
    if latest.scores:
        rows = [_score(each, now, frame.snapshot.rules, has_name=latest.player is None) for each in latest.scores]
        return grid(rows, "<ll><>>", width, optional=[(4, 5), (0,)])
    if latest.player is not None:
        return grid([_own_match(each, now) for each in latest.matches], "<l<>l<>>", width, optional=[(0,), (1,), (6,)])
    rows = [_match(each, now) for each in latest.matches]
    return grid(rows, "<l>>r>l<><", width, optional=[(2, 7), (0,), (1,)])


def form(latest: Latest) -> Line:
    """The picked player's recent wins, draws and losses, oldest first, as in a league table."""
    letters = latest.matches[0].home.form if latest.player is not None and latest.matches else ""
    return ((" · form", "muted"), *((f" {each}", _FORM_STYLES[each]) for each in letters)) if letters else ()


def why_empty(frame: Frame, *, has_own_order: bool) -> tuple[str, str]:
    rules = frame.snapshot.rules
    if rules.finished:
        return "No matches to list", "This table has only finished rows."
    if not (rules.history or has_own_order):
        return "No history in this order", "A board has one only in its own order. Press O to turn the order round."
    if not rules.history:
        name = clip(shlex.quote(frame.snapshot.owner), 60)
        return "This board keeps no history", f"To list its results from now on:\nranktop create {name} --history all"
    return "No results yet", ""


def _when_and_round(at: datetime | None, round: str | None, now: float) -> list[Span]:
    return [(time_of(at, now) if at else "", "muted"), (round_title(round) if round else "", "muted")]


def _goals(match: Match) -> Span:
    return "–".join("½" if side.goals == 0.5 else show_score(side.goals) for side in (match.home, match.away)), "plain!"


def _rating(rating: float | None) -> Span:
    return "" if rating is None else number_text(rating, "rounded", 2), "muted"


def _change(change: float | None) -> Span:
    if change is None:
        return "", "plain"
    return number_text(change, "rounded", 2, signed=True), "bad" if change < 0 else "good"


def _match(match: Match, now: float) -> list[Span]:
    def name(side: Side) -> Span:
        return side.name, {"W": "plain!", "D": "plain", "L": "muted"}[side.form[-1]]

    def standing(side: Side) -> Span:
        return (side.form, "muted") if side.rating is None else _rating(side.rating)

    home, away = match.home, match.away
    return [
        *_when_and_round(match.at, match.round, now),
        *(standing(home), _change(home.change), name(home), _goals(match)),
        *(name(away), standing(away), _change(away.change), (match.kind or "", "muted")),
    ]


def _own_match(match: Match, now: float) -> list[Span]:
    own, outcome = match.home, match.home.form[-1]
    return [
        *_when_and_round(match.at, match.round, now),
        *((_OUTCOMES[outcome], _FORM_STYLES[outcome]), _goals(match), (f"v {match.away.name}", "plain")),
        *((match.kind or "", "muted"), _rating(own.rating), _change(own.change)),
    ]


def _score(each: Submission, now: float, rules: Rules, *, has_name: bool) -> list[Span]:
    after = ""
    if not (each.score is None or each.void or each.score == each.amount):
        after = number_text(each.score, rules.display, 2 * rules.is_rated)
    return [
        (time_of(each.at, now), "muted"),
        (each.player * has_name, "plain"),
        (subject_of(each), "muted" if has_name else "plain"),
        (amount_of(each, rules), "muted" if each.void else "plain!"),
        ("undone", "bad") if each.void else ("→" * bool(after), "muted"),
        (after, "muted"),
        _change(None if each.void else each.change),
    ]
