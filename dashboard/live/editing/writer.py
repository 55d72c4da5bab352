"""All of the dashboard's writes. Each is the last thing that its method does, so no later read can fail it."""

import asyncio
import json
from collections.abc import Awaitable, Callable, Iterable, Mapping, Sequence
from functools import partial
from typing import NamedTuple

from dashboard.live.cohorts import home_of
from dashboard.live.editing import cell_values
from dashboard.live.editing.cell_values import JOKER
from dashboard.live.editing.conventions import Permission, TypedScore
from dashboard.live.table import round_title
from leaderboard import (
    HALL,
    AsyncLeaderboard,
    ConflictError,
    Entry,
    InvalidInputError,
    MatchRow,
    Mode,
    Result,
    ReusedIdError,
    Row,
    Snapshot,
    Submission,
    own_profiles,
    show_score,
)

_FORMERLY = "formerly"


class Change(NamedTuple):
    description: str
    undo: Callable[[], Awaitable[object]] | None
    """None if it cannot be taken back."""
    submission: str | None = None


class Writer:
    def __init__(self, permission: Permission, shown: Snapshot) -> None:
        """Writes go to the board or league of the snapshot `shown`. A hall's scores go to each player's league."""
        self._conventions, self._owner = permission.conventions, permission.server.board(shown.owner)
        self._server, self._freezer = permission.server, permission.freezer
        is_league = shown.league not in (None, HALL)
        self._board = permission.server.board(f"{shown.owner}/{shown.league}") if is_league else self._owner

    async def prepare(self, score: TypedScore | None, round_name: str | None, *, is_match: bool = False) -> Snapshot:
        """A new board is given the rules that its first result implies."""
        snapshot = await self._board.info()
        if rules := self._conventions.rules(snapshot, score, has_round=round_name is not None, is_match=is_match):
            await self._owner.create(**rules)
            snapshot = await self._board.info()
        return snapshot

    async def score(
        self, player: str, name: str, text: str, round_name: str | None, write_id: str, mode: Mode | None = None
    ) -> Change:
        """`mode` replaces the board's own mode. A `text` that starts with = overwrites the player's score.

        A score that is followed by x2 plays the player's joker.
        """
        text, is_joker = cell_values.without_joker(text)
        score, board = self._conventions.score(text.removeprefix("=")), self._board
        shown = await self.prepare(score, round_name)
        rules = shown.rules
        mode = "set" if text.startswith("=") else mode or rules.mode
        if is_joker and not (cell_values.allows_jokers(rules) and mode == "set" and round_name):
            raise InvalidInputError("a joker needs rounds whose scores replace each other")
        home = await self._home_of(player) if rules.leagues else board
        score = await cell_values.to_send(home, shown, (player, round_name), score, mode, is_joker=is_joker)
        if is_joker and JOKER not in rules.values:
            await self._owner.create(show=[*rules.show, JOKER])
        if rules.display == "time" and score.is_false_best_time(rules.order, mode):
            raise InvalidInputError("a time of 0 or less is no result, and would win")
        before = None if rules.history else await board.entry(player)
        whose = f"for {name}" + (f" in {round_title(round_name)}" if round_name else "")
        try:
            result = await board.submit(
                player, score.value, values=score.values, round=round_name, mode=mode, id=write_id
            )
        except ReusedIdError:
            # This edit has counted before. Since then, someone has changed the cell's joker or values.
            return Change(f"a score {whose}", None)
        amount = "a held score" if result.held else cell_values.as_typed(score.value, rules, is_joker=is_joker)
        description = f"{amount} {whose}"
        if mode == "best" and not (result.held or round_name) and result.score == result.previous_score:
            description += ", who keeps a score as good"
        if result.submission:
            return Change(description, partial(self.void, [result.submission]), result.submission)
        if result.held or result.score is None or (round_name and (rules.values or is_joker or result.duplicate)):
            return Change(description, None)
        right = _rows_for(before, result, round_name)
        if round_name:
            wrong = [*right * (mode == rules.mode), Row(player, score.value, None, round_name)]
        else:
            wrong = [Row(player, result.score, result.values or None)]
        return Change(description, partial(self._revise, result, wrong, right, adds=mode == rules.mode == "add"))

    async def _home_of(self, player: str) -> AsyncLeaderboard:
        """The player's league, since a hall has no rounds of its own."""
        snapshot = await self._board.snapshot(count=0, player=player, n=0)
        return self._server.board(home_of(snapshot)) if snapshot.home else self._board

    async def match(self, match: MatchRow, names: Sequence[str], write_id: str) -> Change:
        round_name = None if match.round is None else str(match.round)
        rules = (await self.prepare(None, round_name, is_match=True)).rules
        result, _ = await self._board.submit_match(*match[:4], round=round_name, id=write_id)
        goals = "v" if result.held else "–".join(show_score(float(each)) for each in (match[1], match[3]))
        description = f"{names[0]} {goals} {names[1]}"
        if result.submission:
            return Change(description, partial(self._board.void, result), result.submission)
        can_subtract = rules.mode == "add" and not (result.held or rules.is_rated)
        return Change(description, partial(self._revise, result, [match], [], adds=True) if can_subtract else None)

    async def _revise(self, result: Result, wrong: Sequence[Row | MatchRow], right: list[Row], *, adds: bool) -> None:
        """An undo without a history. Points that others have added since stay. After any other change it refuses."""
        board = self._board.season(result.season) if result.season else self._board
        entry = await board.entry(result.player)
        if entry is None or not (adds or entry.score == result.score):
            raise ConflictError(f"someone else has changed the score of {result.player} since")
        await board.revise(wrong, right)

    async def ban(self, player: str, name: str) -> Change | None:
        """None if the player was banned already."""
        return (
            Change(f"the ban on {name}", partial(self._owner.unban, player)) if await self._owner.ban(player) else None
        )

    async def rename(self, player: str, name: str) -> None:
        """A player who is known by their id gets a new id, and their profile notes the old ones."""
        if (await self._owner.rules()).profiles != own_profiles(self._owner.name):
            raise ConflictError("this board shares its players' profiles with others; use `ranktop rename`")
        profile = await self._owner.profile(player)
        if "username" in profile:
            await self._owner.set_profile(player, {"username": name})
        elif name != player:
            await self._owner.set_profile(player, {_FORMERLY: json.dumps([*_old_ids(profile), player])})
            await self._owner.rename(player, name)

    async def renamed(self, old: str, players: Iterable[str]) -> str | None:
        """Which of the players once had that id, if any."""
        profiles = await self._owner.profiles(players, [_FORMERLY])
        return next((player for player, profile in profiles.items() if old in _old_ids(profile)), None)

    async def last_write(self) -> list[Submission]:
        return await self._board.last_write() if (await self._board.rules()).history else []

    async def void(self, submissions: Sequence[Submission | str]) -> None:
        if JOKER in (await self._board.rules()).values:
            await cell_values.check_undo(
                self._board, {each if isinstance(each, str) else each.id for each in submissions}
            )
        await self._board.void(submissions)

    async def state(self) -> Snapshot:
        """Reads the board afresh, since the snapshot on screen may be old, as during a pause."""
        return await self._board.info()

    async def players_waiting(self) -> int:
        if self._freezer:
            return await asyncio.to_thread(self._freezer.players_waiting)
        return (await self.state()).players_waiting

    async def freeze(self) -> None:
        await (asyncio.to_thread(self._freezer.freeze) if self._freezer else self._board.freeze())

    async def unfreeze(self) -> int:
        return await (asyncio.to_thread(self._freezer.unfreeze) if self._freezer else self._board.unfreeze())

    async def reveal(self) -> Entry | None:
        if self._freezer:
            player = await asyncio.to_thread(self._freezer.reveal, self._board.name)
            return None if player is None else await self._board.entry(player)
        return await self._board.reveal()


def _old_ids(profile: Mapping[str, str]) -> list[str]:
    return list(json.loads(profile.get(_FORMERLY, "[]")))


def _rows_for(before: Entry | None, result: Result, round_name: str | None) -> list[Row]:
    """The row that restores what the player had before `result`, in the round if there is one."""
    if round_name:
        score = before.rounds.get(round_name) if before else None
        return [] if score is None else [Row(result.player, score, None, round_name)]
    values = (before.values or None) if before else None
    return [] if result.previous_score is None else [Row(result.player, result.previous_score, values)]
