"""The picked player's latest submissions."""

from collections.abc import Sequence
from datetime import datetime

from dashboard.live.frame import Frame
from dashboard.live.table import round_title
from dashboard.terminal.cells import Line, clip, spread
from leaderboard import LEAVE, RETRACT, Submission, show_score


def submission_list(frame: Frame, submissions: Sequence[Submission], width: int) -> list[Line]:
    if not submissions:
        return []
    today, display = datetime.fromtimestamp(frame.snapshot.now).date(), frame.snapshot.rules.display
    lines: list[Line] = [(("Latest ", "muted"), ("─" * (width - 7), "faint"))]
    for each in submissions:
        at = each.at.astimezone()
        when = f"{at:%H:%M:%S}" if at.date() == today else f"{at:%d %b}".ljust(8)
        subject, amount = _subject(each), _amount(each, display)
        after = "" if each.score is None or each.score == each.amount else f" → {show_score(each.score, display)}"
        right = ((amount, "muted"), (" undone", "bad")) if each.void else ((amount, "plain"), (after, "muted"))
        lines.append(spread(((when + " ", "muted"), (clip(subject, width), "plain")), right, width))
    return lines


def _subject(submission: Submission) -> str:
    member, other = submission.member, submission.opponent
    if submission.mode == LEAVE:
        return f"{member or ''} to {other}" if other else member or ""
    if member:
        return f"{member} from {other}" if other else member
    return f"v {other}" if other else round_title(submission.round) if submission.round else ""


def _amount(submission: Submission, display: str) -> str:
    if submission.opponent and {"for", "against"} <= submission.values.keys():
        return "–".join(show_score(submission.values[side]) for side in ("for", "against"))
    if submission.mode == LEAVE:
        return "left"
    if submission.mode == RETRACT or submission.amount is None:
        return "removed"
    return "+" * (submission.mode == "add" and submission.amount > 0) + show_score(submission.amount, display)
