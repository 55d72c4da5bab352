"""Decides the rules under which `import` and `submit` write: the board's own, or those that a new board gets."""

import shlex
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from click import ClickException

from leaderboard import Leaderboard, Rules, Server, Snapshot

_MODES = {"add": "each player's scores add up", "set": "each player's last counts", "best": "each player's best counts"}


@dataclass(frozen=True)
class Plan:
    """The rules that a board has or is about to get. A new board's first write stores them."""

    board: str
    rules: Rules
    is_new: bool = False
    """Whether the rules are still open: the board stores none, and has no scores that will stay."""
    is_bare: bool = False
    """Whether the board keeps scores that it took under the default rules, without anyone choosing those."""
    given: Mapping[str, Any] = field(default_factory=dict)
    """The rules on the command line."""
    implied: Mapping[str, Any] = field(default_factory=dict)
    """The rules that follow from the scores being times."""
    now: float = 0

    @classmethod
    def of(cls, board: str, snapshot: Snapshot, given: Mapping[str, Any], *, replacing: bool = False) -> "Plan":
        """Raises an error if a `given` rule would change a board that is in use."""
        old = snapshot.rules
        rules = old.changed(given, round(snapshot.now * 1000)) if given else old
        has_rules = snapshot.has_rules
        is_new = not has_rules and (replacing or not snapshot.size)
        changed = {rule: value for rule, value in given.items() if getattr(old, rule) != getattr(rules, rule)}
        if changed and not is_new:
            present = as_options({rule: getattr(old, rule) for rule in changed})
            create = f"ranktop create {shlex.quote(snapshot.owner)} {as_options(changed)}"
            cure = f"to change them, run `{create}`" + ("" if has_rules else ", or pass --replace to start afresh")
            raise ClickException(f"{board!r} has {present}, and an import does not change a board's rules; {cure}")
        if is_new and snapshot.size and (rules.every or rules.leagues or rules.cap):
            raise ClickException(
                f"{board!r} holds scores, so an import cannot give it seasons, leagues or a cap; "
                f"run `ranktop delete {shlex.quote(board)}` first"
            )
        return cls(board, rules, is_new, not (has_rules or is_new), given, {}, snapshot.now)

    def for_times(self, *, as_clock: bool) -> "Plan":
        """The plan for scores that are times. Unless they are written `as_clock`, like 1:36.012, they imply no order.

        Raises an error if they would join a board on which the slowest wins only because nobody chose its rules.
        """
        if as_clock and self.is_bare and "order" not in self.given:
            create = f"ranktop create {shlex.quote(self.board)}"
            raise ClickException(
                f"{self.board!r} has no rules, so it would add times up and the slowest would win; run "
                f"`{create} --order asc --mode best --display time` if the fastest wins, or `{create} --display time`"
            )
        if not self.is_new:
            return self
        usual: dict[str, Any] = {"order": "asc", "display": "time"} if as_clock else {}
        if {**usual, **self.given}.get("order") == "asc":
            usual["mode"] = "best"
        implied = {rule: value for rule, value in usual.items() if rule not in self.given}
        return replace(self, rules=replace(self.rules, **implied), implied=implied)

    def notes(self, *, has_times: bool) -> list[str]:
        """What the user should know about rules that they did not state."""
        winner = f"the {'lowest' if self.rules.order == 'asc' else 'highest'} wins"
        meaning = f"{winner} and {_MODES[self.rules.mode]}"
        if self.implied:
            return [f"The scores are times, so the board gets {as_options(self.implied)}: {meaning}."]
        if has_times and self.rules.order == "desc" and self.rules.display != "time" and "order" not in self.given:
            return [f"Times count as seconds, and under the rules of {self.board!r} {meaning}."]
        return []

    def handle(self, server: Server) -> Leaderboard:
        """The board to write to."""
        declared = {**self.given, **self.implied} if self.is_new else {}
        return server.board(self.board, rules=declared or None)


def as_options(rules: Mapping[str, Any]) -> str:
    """Rules as they are typed on the command line."""

    def typed(value: object) -> str:
        return ",".join(map(str, value)) if isinstance(value, list | tuple) else "" if value is None else str(value)

    return " ".join(f"--{rule} {shlex.quote(typed(value) or 'none')}" for rule, value in rules.items())
