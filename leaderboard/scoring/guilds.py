"""The rule `members`: the mode applies to each member, and a team's score is their sum, mean or the sum of the best.

A team's `Record.details` maps its members to their scores, in the order in which they last scored. A banned
member's id has MEMBER_MARK before it.
"""

from collections.abc import Iterable, Mapping, Sequence

from leaderboard.model.errors import TeamFullError
from leaderboard.model.log import LEAVE
from leaderboard.model.ranking import best_first
from leaderboard.model.records import Record, Scored
from leaderboard.model.results import NOTHING, Member
from leaderboard.model.rules import MAX_MEMBERS, MEMBER_MARK, Rules
from leaderboard.model.values import MEMBERS
from leaderboard.scoring.arithmetic import add, mean, total


def fold(record: Record | None, scores: Sequence[Scored], rules: Rules) -> Record | None:
    """A team that is left with no member has no record. The scores of an erased member name nobody, and count for 0."""
    named = ((each.details["member"], each.mode, each.amount) for each in scores if "member" in (each.details or ()))
    before = record.details if record else NOTHING
    members = _after(before, named, rules)
    return record if members == before and rules.mode != "set" else record_of(members, rules)


def with_new_id(members: Mapping[str, float], old: str, new: str | None, rules: Rules) -> Record | None:
    """The team's record once `old` is called `new`, or is gone. Where both are members, they merge under the mode."""
    renamed = ((new if member == old else member, rules.mode, score) for member, score in members.items())
    return record_of(_after(NOTHING, renamed, rules), rules)


def _after(
    before: Mapping[str, float], scores: Iterable[tuple[str | None, str, float]], rules: Rules
) -> dict[str, float]:
    members = dict(before)
    for member, mode, amount in scores:
        if member is not None and (new := _applied(members.pop(member, None), mode, amount, rules)) is not None:
            members[member] = new
    return members


def _applied(old: float | None, mode: str, amount: float, rules: Rules) -> float | None:
    if mode == LEAVE:
        # If the member's score is not `amount`, a score was backdated to before the transfer. It stays with this team.
        return None if old is None or old == amount else total([old, -amount]) if rules.mode == "add" else old
    if old is None or mode == "set":
        return amount
    if mode == "best":
        return max(old, amount) if rules.order == "desc" else min(old, amount)
    return int(new) if (new := add(old, amount)) % 1 == 0 else new


def record_of(members: Mapping[str, float], rules: Rules) -> Record | None:
    if not members:
        return None
    playing = _without_banned(members)
    counted = sorted(playing.values(), reverse=rules.order == "desc")[: _most_counted(rules)]
    if rules.members == "average" and counted:
        counted = [mean(counted)]
    return Record(total(counted), {MEMBERS: len(playing)}, counted=len(counted), details=members)


def _without_banned(members: Mapping[str, float]) -> Mapping[str, float]:
    if MEMBER_MARK not in "".join(members):
        return members
    return {member: score for member, score in members.items() if not member.startswith(MEMBER_MARK)}


def listed(members: Mapping[str, float], rules: Rules) -> list[Member]:
    most, players = _most_counted(rules), best_first(_without_banned(members), rules.order)
    return [Member(player, float(members[player]), most is None or at < most) for at, player in enumerate(players)]


def _most_counted(rules: Rules) -> int | None:
    return rules.members if isinstance(rules.members, int) else None


def check(team: str, record: Record | None) -> None:
    if record and len(record.details) > MAX_MEMBERS:
        raise TeamFullError(f"{team!r} would have more members than the limit of {MAX_MEMBERS:,}")
