"""The dashboard's only writes: what someone types under --edit, and taking it back."""

from collections.abc import Awaitable, Callable, Collection, Mapping, Sequence
from typing import Any, NamedTuple, Protocol

from dashboard.live.table import round_title
from leaderboard import AsyncLeaderboard, AsyncServer, Entry, InvalidInputError, MatchRow, Result, Row, Snapshot
from leaderboard.model.notation import show_score
from leaderboard.model.rules import HALL


class TypedScore(NamedTuple):
    value: float
    is_time: bool = False
    values: Mapping[str, float] = {}


class Conventions(Protocol):
    """How the command reads what people type, and which rules that implies. Each raises InvalidInputError."""

    def score(self, text: str) -> TypedScore: ...

    def result(self, text: str) -> tuple[float, float]: ...

    def rules(
        self, snapshot: Snapshot, score: TypedScore | None, *, has_round: bool, is_match: bool
    ) -> Mapping[str, Any]: ...


class Edit(NamedTuple):
    description: str
    undo: Callable[[], Awaitable[object]] | None
    """None if it cannot be taken back."""


class Edits(NamedTuple):
    """What a dashboard may write, and how."""

    editor: "Editor"
    takes_scores: bool = True
    """False where a file is the only source of scores, so that only a freeze and its reveal are left."""
    except_boards: Collection[str] = ()


class Editor:
    """Each method takes the latest snapshot of the board that it writes to."""

    def __init__(self, server: AsyncServer, conventions: Conventions) -> None:
        self._server, self.conventions = server, conventions

    def board(self, snapshot: Snapshot) -> AsyncLeaderboard:
        """A score for a row of the hall goes to the player's own league."""
        is_league = snapshot.league not in (None, HALL)
        return self._server.board(f"{snapshot.owner}/{snapshot.league}" if is_league else snapshot.owner)

    async def _prepared(
        self, shown: Snapshot, score: TypedScore | None, round_name: str | None, *, is_match: bool = False
    ) -> tuple[AsyncLeaderboard, Snapshot]:
        """The board and its state. A new one is given the rules that its first result implies."""
        board = self.board(shown)
        snapshot = await board.snapshot(count=0)
        if rules := self.conventions.rules(snapshot, score, has_round=round_name is not None, is_match=is_match):
            await self._server.board(snapshot.owner).create(**rules)
            snapshot = await board.snapshot(count=0)
        return board, snapshot

    async def enter(self, shown: Snapshot, player: str, name: str, text: str, round_name: str | None) -> Edit:
        """A score that starts with = takes the place of the player's, whatever the board's mode."""
        score = self.conventions.score(text.removeprefix("="))
        board, snapshot = await self._prepared(shown, score, round_name)
        rules, mode = snapshot.rules, "set" if text.startswith("=") else snapshot.rules.mode
        is_deduction = score.value < 0 and mode == "add"
        if rules.display == "time" and rules.order == "asc" and score.value <= 0 and not is_deduction:
            raise InvalidInputError("a time of 0 or less is no result, and would win")
        before = None if rules.history else await board.entry(player)
        result = await board.submit(player, score.value, values=score.values, round=round_name, mode=mode)
        amount = "a held score" if result.held else show_score(score.value, rules.display)
        description = f"{amount} for {name}" + (f" in {round_title(round_name)}" if round_name else "")
        if mode == "best" and not result.held and result.score == result.previous_score:
            description += ", who keeps a score as good"
        if result.submission:
            return Edit(description, lambda: board.void(result))
        if result.held or (round_name and rules.values):
            return Edit(description, None)
        wrong, right = _cell(await board.entry(player), round_name), _cell(before, round_name)
        if not round_name:
            # Another program may have written between the reads and the write.
            wrong, right = _with_score(wrong, result.score), _with_score(right, result.previous_score)
        return Edit(description, lambda: _in_its_season(board, result).revise(wrong, right))

    async def enter_match(self, shown: Snapshot, match: MatchRow, names: Sequence[str]) -> Edit:
        round_name = None if match.round is None else str(match.round)
        board, snapshot = await self._prepared(shown, None, round_name, is_match=True)
        result, _ = await board.submit_match(*match[:4], round=round_name)
        goals = (
            "v" if result.held else "–".join(show_score(float(each)) for each in (match.home_score, match.away_score))
        )
        description = f"{names[0]} {goals} {names[1]}"
        if result.submission:
            return Edit(description, lambda: board.void(result))
        can_subtract = snapshot.rules.mode == "add" and not result.held
        return Edit(description, (lambda: _in_its_season(board, result).revise([match], [])) if can_subtract else None)

    async def ban(self, shown: Snapshot, player: str, name: str) -> Edit:
        board = self._server.board(shown.owner)
        is_new = await board.ban(player)
        return Edit(f"the ban on {name}", (lambda: board.unban(player)) if is_new else None)


def _cell(entry: Entry | None, round_name: str | None) -> list[Row]:
    """The row that would give a newcomer the player's score, or their score in the round."""
    if entry is None or (round_name and round_name not in entry.rounds):
        return []
    return [
        Row(entry.player, entry.rounds[round_name] if round_name else entry.score, entry.values or None, round_name)
    ]


def _with_score(rows: list[Row], score: float | None) -> list[Row]:
    return [row._replace(score=score) for row in rows if score is not None]


def _in_its_season(board: AsyncLeaderboard, result: Result) -> AsyncLeaderboard:
    return board.season(result.season) if result.season else board
