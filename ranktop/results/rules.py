"""Decides the rules under which `import` and `submit` write: the board's own, or a new board's."""

import shlex
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from datetime import datetime
from typing import TYPE_CHECKING, Any

from click import ClickException

from leaderboard import Rules, Season, Snapshot, changed_rules, checks, own_profiles
from leaderboard.scoring import CHESS_POINTS
from ranktop.results.captions import caption

if TYPE_CHECKING:
    from leaderboard import Leaderboard, Server


def usual_history(rules: Rules) -> dict[str, Any]:
    """What the command adds to a new board's rules. Results that people type in should be possible to undo."""
    is_typed_in = rules.values or rules.rounds or rules.ends
    return {"history": "all"} if is_typed_in and not (rules.history or rules.cap) else {}


@dataclass(frozen=True)
class Plan:
    """The rules that a board has or is about to get. A new board's first write stores them."""

    board: str
    rules: Rules
    is_new: bool = False
    """Whether the rules are still open: the board stores none, and has no scores that will stay."""
    has_scores_but_no_rules: bool = False
    """Whether the board keeps scores that it took under the default rules, which nobody chose."""
    given: Mapping[str, Any] = field(default_factory=dict)
    """The rules on the command line."""
    implied: Mapping[str, Any] = field(default_factory=dict)
    """The rules that follow from the input."""
    now: float = 0
    is_empty: bool = False
    """Whether the board has no scores, and so can still be given rounds, values or matches."""
    round_names: tuple[str, ...] = ()
    owner: str = ""
    """The name of the whole game, if the board is one of its leagues."""
    is_finished: bool = False
    """Whether the board holds a finished table, which only another table can replace."""
    has_caption: bool = False
    """Whether the standings have a caption that says how they are scored, as under `show` and in finished tables."""

    @classmethod
    def new(cls, board: str, given: Mapping[str, Any], now: float) -> "Plan":
        """The plan for standings that start from nothing, as under `show` and in finished tables."""
        rules = changed_rules(Rules(), given, round(now * 1000))
        plan = cls(board, rules, is_new=True, given=given, now=now, is_empty=True, owner=board, has_caption=True)
        return plan._with_usual_history()

    @classmethod
    def of(cls, board: str, snapshot: Snapshot, given: Mapping[str, Any], *, replacing: bool = False) -> "Plan":
        """Raises an error if a `given` rule would change a board that is in use."""
        old = snapshot.rules
        if old.finished:
            return replace(cls.new(board, given, snapshot.now), is_finished=True)
        rules = changed_rules(old, given, round(snapshot.now * 1000)) if given else old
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
        plan = cls(
            board,
            rules,
            is_new=is_new,
            has_scores_but_no_rules=not (has_rules or is_new),
            given=given,
            now=snapshot.now,
            is_empty=not (snapshot.size or snapshot.players_waiting),
            round_names=() if replacing else tuple(dict.fromkeys(snapshot.held_rounds + snapshot.rounds)),
            owner=snapshot.owner,
            has_caption=bool(old.caption),
        )
        return plan._with_usual_history() if is_new else plan

    def _with_usual_history(self) -> "Plan":
        return self if "history" in self.given else self._assuming(usual_history(self.rules))

    def _assuming(self, rules: Mapping[str, Any]) -> "Plan":
        return replace(self, rules=replace(self.rules, **rules), implied={**self.implied, **rules})

    @property
    def season(self) -> Season | None:
        return self.rules.season_at(self.now)

    def check_has_not_ended(self) -> None:
        if self.rules.ends and self.rules.ends.timestamp() <= self.now:
            raise ClickException(
                f"{self.board!r} has ended, and takes only rows that --time dates before its end; "
                f"`ranktop create {shlex.quote(self.owner)} --ends TIME` moves the end"
            )

    @property
    def can_grow(self) -> bool:
        return self.is_new or self.is_empty

    def implying(self, rules: Mapping[str, Any]) -> "Plan":
        """The plan with the `rules` added. Given rules win, and a board in use keeps its order, mode and ties."""
        fixed = {*self.given, *(() if self.is_new else ("mode", "ties", "order"))}
        if not (implied := {rule: value for rule, value in rules.items() if rule not in fixed}):
            return self
        changed = changed_rules(self.rules, implied, round(self.now * 1000))
        plan = replace(self, rules=changed, implied={**self.implied, **implied})
        return plan if usual_history(self.rules) else plan._with_usual_history()

    def for_rounds(self, counted: str | int = "all") -> "Plan":
        if self.rules.scoring:
            return self  # A rating has no use for rounds.
        if self.rules.rounds:
            return self.implying({"mode": "set"}) if self.is_new else self
        self._check_can_grow("rounds")
        return self.implying({"rounds": counted, "mode": "set"})

    def for_matches(self, *, is_chess: bool = False) -> "Plan":
        if self.rules.matches or self.rules.scoring:
            return self
        self._check_can_grow("matches")
        return self.implying({"matches": CHESS_POINTS if is_chess else (3, 1, 0)})

    @property
    def has_own_profiles(self) -> bool:
        """Whether the board has profiles of its own, or is new and can be given them."""
        is_open = self.is_new and "profiles" not in self.given
        return is_open or self.rules.profiles == own_profiles(self.owner or self.board)

    def for_names(self, *, has_shared_profiles: bool) -> "Plan":
        """Ids such as bibs mean someone else on the next board, so the names go into profiles of the board's own."""
        if self.rules.profiles != checks.SHARED_PROFILES or "profiles" in self.given or has_shared_profiles:
            return self
        return self._assuming({"profiles": own_profiles(self.owner or self.board)})

    def _check_can_grow(self, rule: str) -> None:
        if not self.can_grow or rule in self.given:
            cure = (
                "pass --replace to start afresh"
                if self.has_scores_but_no_rules
                else "use another name, or delete it first"
            )
            raise ClickException(f"{self.board!r} has no {rule}, and cannot get any while it holds scores; {cure}")

    def for_times(self, *, as_clock: bool) -> "Plan":
        """The plan for scores that are times. Unless they are written `as_clock`, like 1:36.012, they imply no order.

        Raises an error if they would join a board on which the slowest wins only because nobody chose its rules.
        """
        if as_clock and self.has_scores_but_no_rules and "order" not in self.given:
            create = f"ranktop create {shlex.quote(self.board)}"
            raise ClickException(
                f"{self.board!r} has no rules, so it would add times up and the slowest would win; run "
                f"`{create} --order asc --mode best --display time` if the fastest wins, or `{create} --display time`"
            )
        if not self.is_new:
            return self
        usual: dict[str, Any] = {"order": "asc", "display": "time"} if as_clock else {}
        if {**usual, **self.given}.get("order") == "asc" and not self.rules.rounds:
            usual["mode"] = "best"
        return self.implying(usual)

    @property
    def has_assumptions(self) -> bool:
        return bool(self.implied.keys() - {"history", "profiles"})

    def notes(self, *, has_times: bool) -> list[str]:
        """What the user should know about rules that they did not state."""
        rules = self.rules
        if self.has_assumptions and not self.has_caption:
            return [f"{caption(rules)}."]
        if has_times and rules.order == "desc" and rules.display != "time" and "order" not in self.given:
            return [f"Times count as seconds under the rules of {self.board!r}. {caption(rules)}."]
        return []

    def handle(self, server: "Server") -> "Leaderboard":
        """The board to write to. A board that is not new is given its `implied` rules now."""
        if self.is_finished:
            raise ClickException(
                f"{self.board!r} holds a finished table, and takes no scores; correct its files and import them again"
            )
        if self.implied and not self.is_new:
            server.board(self.owner or self.board).create(**self.implied)
        declared = {**self.given, **self.implied} if self.is_new else {}
        return server.board(self.board, rules=declared or None)


def as_options(rules: Mapping[str, Any]) -> str:
    """Rules as they are typed on the command line."""

    def typed(value: object) -> str:
        if isinstance(value, datetime):
            return value.isoformat(timespec="seconds")
        return ",".join(map(str, value)) if isinstance(value, list | tuple) else "" if value is None else str(value)

    return " ".join(f"--{rule} {shlex.quote(typed(value) or 'none')}" for rule, value in rules.items())
