"""The picked player's latest submissions, and the words for a submission that the list of results also uses."""

from collections.abc import Sequence
from datetime import datetime

from dashboard.live.frame import Frame
from dashboard.live.table import round_title
from dashboard.terminal.cells import Line, clip, spread
from leaderboard import LEAVE, RETRACT, Rules, Submission, show_score


def submission_list(frame: Frame, submissions: Sequence[Submission], width: int) -> list[Line]:
    if not submissions:
        return []
    rules = frame.snapshot.rules
    lines: list[Line] = [(("Latest ", "muted"), ("─" * (width - 7), "faint"))]
    for each in submissions:
        when, subject, amount = time_of(each.at, frame.snapshot.now).ljust(8), subject_of(each), amount_of(each, rules)
        after = "" if each.score is None or each.score == each.amount else f" → {show_score(each.score, rules.display)}"
        right = ((amount, "muted"), (" undone", "bad")) if each.void else ((amount, "plain"), (after, "muted"))
        lines.append(spread(((when + " ", "muted"), (clip(subject, width), "plain")), right, width))
    return lines


def time_of(at: datetime, now: float) -> str:
    at = at.astimezone()
    return f"{at:%H:%M:%S}" if at.date() == datetime.fromtimestamp(now).date() else f"{at:%d %b}"


def subject_of(submission: Submission) -> str:
    member, other = submission.member, submission.opponent
    if submission.mode == LEAVE:
        return f"{member or ''} to {other}" if other else member or ""
    if member:
        return f"{member} from {other}" if other else member
    return f"v {other}" if other else round_title(submission.round) if submission.round else ""


def amount_of(submission: Submission, rules: Rules) -> str:
    if submission.opponent and {"for", "against"} <= submission.values.keys():
        return "–".join(show_score(submission.values[side]) for side in ("for", "against"))
    if submission.mode == LEAVE:
        return "left"
    if submission.mode == RETRACT or submission.amount is None:
        return "removed"
    if rules.scoring:
        return f"place {show_score(submission.amount)}"
    return "+" * (submission.mode == "add" and submission.amount > 0) + show_score(submission.amount, rules.display)
