"""What the line of --edit says around the text that is being typed."""

from typing import Literal, NamedTuple

from dashboard.live.editing.roster import rounds_of
from dashboard.live.editing.round_names import round_after
from dashboard.live.editing.session import Session
from dashboard.live.table import round_title
from dashboard.terminal.cells import Line, clip
from leaderboard import show_score

DraftKind = Literal["score", "player", "newcomer", "round", "match"]
"""A "player" is a new name, and a "newcomer" that player's first score."""

_LABELS = {"round": "Round", "player": "New player", "match": "Match"}
_VERBS = {"add": "adds to", "set": "replaces", "best": "counts if better than"}


class Draft(NamedTuple):
    kind: DraftKind
    id: str = ""
    text: str = ""
    player: str = ""

    @property
    def write_id(self) -> str:
        """A draft that is sent again unchanged has the same id, so that it counts once."""
        return f"{self.id}:{hash(self.text.strip()):x}"


def badge(session: Session) -> Line:
    name = session.sheet.round
    return (f" {clip(round_title(name), 24) if name else 'Edit'} ", "tab!"), (" ", "plain")


def prompt(session: Session, draft: Draft) -> Line:
    return *badge(session), (f"{_LABELS.get(draft.kind) or _both_ends(session.name(draft.player))}: ", "accent!")


def _both_ends(name: str) -> str:
    """Long names often differ only at the end."""
    return clip(name if len(name) <= 32 else f"{name[:15]}…{name[-16:]}", 48)


def advice(session: Session, draft: Draft) -> str:
    snapshot, round_name = session.frame.snapshot, session.sheet.round
    rules, rounds = snapshot.rules, rounds_of(snapshot)
    if draft.kind == "round":
        return f"Enter alone starts {round_after(rounds)}" + f" · there are {', '.join(rounds[-8:])}" * bool(rounds)
    if draft.kind == "newcomer":
        return "Their first score" + ", or Enter alone for 0" * (rules.order == "desc")
    if draft.kind != "score":
        return "such as Sales 2-1 Dev" * (draft.kind == "match")
    if rules.takes_matches:
        return "Type a match such as 2-1 Dev" + ", or -3 to dock points" * (not rules.is_rated)
    if not draft.text:
        return "Type a score, and Enter"
    verb = _VERBS["set" if draft.text.startswith("=") else rules.mode]
    entry = next((entry for entry in snapshot.rows if entry.player == draft.player), None)
    present = None if entry is None else entry.rounds.get(round_name) if round_name else entry.score
    effect = [] if present is None else [f"{verb} {show_score(present, rules.display)}"]
    if not effect and session.sheet.has_entered(draft.player):
        effect = [f"{verb} a held score"]
    return " · ".join(effect + [f"then {name}=…" for name in rules.values[:1]])
