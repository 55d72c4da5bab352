"""What scorekeepers enter on their phones, and the board as they see it, without any held score."""

import asyncio
from collections.abc import Iterator, Sequence
from typing import Annotated, Any, Literal

from msgspec import Meta, Struct

from dashboard.live.editing import cell_values
from dashboard.live.editing.cell_values import JOKER
from dashboard.live.editing.conventions import Permission
from dashboard.live.editing.roster import MOST_LISTED, Roster, read_roster
from dashboard.live.editing.round_names import round_after
from dashboard.live.editing.writer import Writer
from dashboard.live.table import round_title
from leaderboard import (
    AsyncLeaderboard,
    ConflictError,
    InvalidInputError,
    MatchRow,
    Rules,
    Submission,
    checks,
    show_score,
    without_controls,
)

MOST_SUBMISSIONS = 1000
_TOO_MANY = f"a scorekeeper's page lists at most {MOST_LISTED:,} players"
_ROUNDS_AHEAD = 30
"""A phone with no connection can start this many rounds."""

_Text = Annotated[str, Meta(max_length=256)]


class Edit(Struct, forbid_unknown_fields=True):
    """One thing that a scorekeeper has done. It may come any number of times, and counts once."""

    board: str
    id: Annotated[str, Meta(min_length=1, max_length=64)]
    kind: Literal["join", "set", "add", "best", "match", "undo", "rename"]
    player: _Text = ""
    text: _Text = ""
    """A score or a result as it was typed, a new name, or the id of the submission to undo."""
    round: _Text | None = None
    opponent: _Text = ""
    newcomers: Annotated[list[_Text], Meta(max_length=2)] = []
    """Which of `player` and `opponent` may join the board with this edit. Anyone else must be on it already."""
    for_matches: bool = False
    """Whether a join makes an empty board a league table."""


class Scorekeeping:
    def __init__(self, permission: Permission, board: AsyncLeaderboard) -> None:
        """`board` is the spectators' view, so that scorekeepers see no more of a profile than spectators do."""
        self._permission, self._board = permission, board
        self._turns = asyncio.Lock()
        """Two scorekeepers who add one team at once, in different letter case, must not get two teams."""

    async def _roster(self) -> Roster:
        return await read_roster(self._board, await self._board.info(), is_paused=False)

    async def enter(self, edit: Edit) -> str | None:
        """Returns the id of the submission, if the edit has made one."""
        async with self._turns:
            roster = await self._roster()
            writer = Writer(self._permission, roster.snapshot)
            if edit.kind == "undo":
                await writer.void([edit.text])
                return None
            if edit.kind == "rename":
                await _rename(writer, roster, edit)
                return None
            if edit.kind == "join":
                return await _join(writer, roster, edit)
            player = await _listed(writer, roster, edit.player, edit)
            if edit.kind == "match":
                goals = self._permission.conventions.result(edit.text)
                away = await _listed(writer, roster, edit.opponent, edit)
                match = MatchRow(player, goals[0], away, goals[1], edit.round)
                return (await writer.match(match, [player, away], edit.id)).submission
            return (await writer.score(player, player, edit.text, edit.round, edit.id, edit.kind)).submission

    async def state(self) -> dict[str, Any]:
        roster = await self._roster()
        if not roster.is_whole:
            raise ConflictError(_TOO_MANY)
        snapshot, rules = roster.snapshot, roster.snapshot.rules
        submissions = await self._board.history(count=MOST_SUBMISSIONS, unfrozen=True)
        shown = {entry.player: entry for entry in snapshot.rows}
        players = roster.names if JOKER in rules.values else ()
        jokers = await cell_values.joker_rounds(self._board, players, unfrozen=False)
        # A joker is no secret, and whoever types over a held score must not take its joker away unawares.
        true_jokers = await cell_values.joker_rounds(self._board, players, unfrozen=True) if snapshot.frozen else jokers
        rounds = list(roster.rounds)
        for _ in range(_ROUNDS_AHEAD):
            rounds.append(round_after(rounds))

        def team(player: str, name: str) -> dict[str, Any]:
            entry = shown.get(player)
            scores = {**entry.rounds, "": entry.score} if entry else {}
            cells = {
                round_name: cell_values.as_typed(score, rules, is_joker=round_name == jokers.get(player))
                for round_name, score in scores.items()
            }
            return {"player": player, "name": without_controls(name), "cells": cells, "joker": true_jokers.get(player)}

        return {
            "board": self._board.name,
            "title": rules.title or snapshot.owner,
            "frozen": snapshot.frozen,
            "has_rounds": bool(rules.rounds),
            "has_matches": rules.takes_matches,
            "is_open": not (roster.names or rules.rounds or rules.takes_matches or _joins_by_result(rules)),
            "joins_by_result": _joins_by_result(rules),
            "mode": rules.mode,
            "allows_jokers": cell_values.allows_jokers(rules),
            "is_timed": rules.display == "time",
            "rounds": [{"name": name, "title": round_title(name)} for name in rounds],
            "rounds_begun": len(roster.rounds),
            "teams": [team(player, name) for player, name in roster.names.items()],
            "submissions": list(_standing(submissions[::-1], rules)),
        }


def _joins_by_result(rules: Rules) -> bool:
    """Whether a score of 0 cannot stand for a player who has not played yet."""
    return rules.is_rated or rules.order == "asc"


async def _join(writer: Writer, roster: Roster, edit: Edit) -> str | None:
    """Adding 0 does nothing to a player who is there already, and a repeat gets its first submission again."""
    if _joins_by_result(roster.snapshot.rules):
        return None
    if len(roster.names) >= MOST_LISTED:
        raise ConflictError(_TOO_MANY)
    if edit.for_matches:
        await writer.prepare(None, edit.round, is_match=True)
    player = roster.find(edit.player.strip()) or edit.player.strip()
    return (await writer.score(player, player, "0", edit.round, edit.id, "add")).submission


async def _rename(writer: Writer, roster: Roster, edit: Edit) -> None:
    player, name = await _listed(writer, roster, edit.player, edit), checks.new_id(edit.text.strip(), "a name")
    if roster.find(name) not in (None, player):
        raise ConflictError(f"{name} is on the board already")
    await writer.rename(player, name)


async def _listed(writer: Writer, roster: Roster, player: str, edit: Edit) -> str:
    """An edit that was on its way during a rename still finds the player."""
    if player in edit.newcomers:
        return roster.find(player) or player
    if found := roster.find(player) or await writer.renamed(player, roster.names):
        return found
    raise InvalidInputError(f"{player} is no longer on the board")


def _standing(submissions: Sequence[Submission], rules: Rules) -> Iterator[dict[str, Any]]:
    """The submissions that still count, oldest first. A match is listed once, and a member's transfer not at all."""
    home: Submission | None = None
    for each in submissions:
        if each.member and each.opponent:
            continue
        is_away = home is not None and (each.player, each.opponent) == (home.opponent, home.player)
        home = each if each.opponent and not is_away else None
        if each.void or is_away:
            continue
        fields = {"id": each.id, "kind": "match" if each.opponent else each.mode, "player": each.player}
        yield fields | {
            "at": each.received.timestamp(),
            "round": each.round,
            "opponent": each.opponent,
            "text": _text(each, rules),
        }


def _text(submission: Submission, rules: Rules) -> str | None:
    if submission.held or submission.amount is None:
        return None
    if submission.opponent:
        return "-".join(show_score(submission.values[side]) for side in ("for", "against"))
    return cell_values.as_typed(submission.amount, rules, is_joker=bool(submission.values.get(JOKER)))
