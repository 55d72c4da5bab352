"""Sends scores until the script takes them. The script may first ask for a new fold, or for a replay."""

from collections.abc import Awaitable, Callable, Mapping, Sequence
from functools import partial
from typing import Any, NamedTuple

from leaderboard.model import times
from leaderboard.model.batches import Columns
from leaderboard.model.errors import LockLostError, ReplayOutdatedError, RulesChangedError
from leaderboard.model.needs import Needs, check_opponents_rule
from leaderboard.model.records import OWN, Score
from leaderboard.operations.history import replays
from leaderboard.operations.history.logs import Logs
from leaderboard.operations.history.whole_logs import WholeLogs
from leaderboard.operations.lock import WritersLock
from leaderboard.operations.opponents import head_to_head, known_leagues
from leaderboard.operations.opponents.head_to_head import LeagueScores
from leaderboard.operations.opponents.rating_swaps import RatingSwaps
from leaderboard.operations.steps import Steps
from leaderboard.operations.writing import dates
from leaderboard.operations.writing.swaps import Swaps
from leaderboard.scoring.rows import amounts_and_details, as_scores
from leaderboard.storage import features
from leaderboard.storage.binding import bind
from leaderboard.storage.context import Bind, BoardContext
from leaderboard.storage.known_records import KnownRecords
from leaderboard.storage.layout import Layout
from leaderboard.storage.scripts import Script


class Write(NamedTuple):
    """A request that is right only under the rules of its layout."""

    layout: Layout
    request: dict[str, Any]
    swaps: Swaps | None = None
    whole_logs: WholeLogs | None = None
    """Shared by the steps of a backdated batch."""
    league_scores: LeagueScores | None = None
    """In place of `swaps`, on a board with head-to-head."""


def drop_next_if_wrong(steps: Steps[Write], sent: Write) -> None:
    """The prepared step was folded on top of `sent`'s guesses. If those were wrong, every later step would be too."""
    if sent.swaps and sent.swaps.was_wrong and (following := steps.drop_next()) and following.swaps:
        following.swaps.withdraw(sent.swaps)


def of_submissions(
    board: BoardContext, layout: Layout, request: dict[str, Any], submissions: Sequence[Mapping[str, Any]]
) -> Write:
    """A write of single scores. `submissions` are the scores that the request holds."""
    if not (rules := layout.rules).folds_in_python:
        return Write(layout, request)
    keys, scores, only_existing = [], [], []
    for each in submissions:
        details = each.get("details", {})
        if rules.rounds and "round" not in details:
            details = details | {"round": OWN}
        keys.append((board.name, each.get("league"), each["player"]))
        scores.append(Score(each.get("mode", rules.mode), each["amount"], details))
        only_existing.append(each.get("only_existing"))
    if rules.looks_at_opponents:
        # Only the first score is ranked. The script stops at the second, which then goes in the next group.
        check_opponents_rule(layout.owner, rules, Needs.of_score(submissions[0]), is_backdated="times" in request)
        known = known_leagues.of(board.connection.known_records, layout)
        first = LeagueScores(known, [submissions[0]["player"]], scores[:1], only_existing=bool(only_existing[0]))
        return Write(layout, request, league_scores=first)
    swaps = Swaps(board.connection.known_records, rules, keys, scores, only_existing, is_atomic=False)
    swaps.skipped = {row for row, each in enumerate(submissions) if "is_repeat" in each}
    return Write(layout, request | swaps.fields(), swaps)


def of_rows(
    board: BoardContext, layout: Layout, rows: Columns, options: Mapping[str, Any], known: KnownRecords | None = None
) -> Write:
    """One step, as lua/scores/step.lua takes it. The rows must fit the rules."""
    rules = layout.rules
    amounts, details = amounts_and_details(rows, rules)
    request = {
        **options,
        "players": rows.players,
        # As text, which Redis takes as it is. Lua would have to format a number first.
        "amounts": list(map(repr, amounts)),
        "magnitude": float(sum(map(abs, amounts))),
        "has_fractions": not all(map(float.is_integer, map(float, amounts))),
        "details": [each.get("round", each) if len(each) == 1 else each or False for each in details] or None,
        "modes": rows.modes or None,
        "sides": rows.sides if rows.are_matches else None,
    }
    if rows.times:
        request |= {"times": rows.times, "latest": rows.times[-1]}
    if not rules.folds_in_python:
        return Write(layout, request)
    goes_row_by_row = rows.times or rows.modes or options.get("singly") or options.get("only_existing")
    known, only_existing = known or board.connection.known_records, bool(options.get("only_existing"))
    scores = as_scores(amounts, details, rows.modes, options.get("mode") or rules.mode)
    in_bulk = features.takes_rows_in_bulk(rules) and not goes_row_by_row
    if rules.head_to_head:
        table = known_leagues.of(known, layout)
        league_scores = LeagueScores(table, rows.players, scores, rows.are_matches, only_existing, in_bulk)
        return Write(layout, request, league_scores=league_scores)
    if rules.is_rated:
        swaps: Swaps = RatingSwaps(known, rules, board.name, rows.players, scores, in_bulk)
    else:
        keys = [(board.name, options.get("league"), player) for player in rows.players]
        swaps = Swaps(known, rules, keys, scores, [only_existing] * len(amounts), in_bulk=in_bulk)
    return Write(layout, request | swaps.fields(), swaps)


def send(board: BoardContext, script: Script, write: Write, bind: Bind = bind) -> Awaitable[tuple[Layout, Any]]:
    """As `BoardContext.run` under the write's layout.

    The reply to a group may cover only its first scores. The reply to a step that is too long is {"most": rows}.
    """
    request, may_be_late = write.request, "times" in write.request and write.layout.rules.history
    # A write under the board's lock must not wait for a turn, since the writer who has the turn waits for the lock.
    if request.get("lock") or not (write.swaps or write.league_scores or may_be_late):
        return _send(board, script, write, bind)
    players = request.get("players") or [each["player"] for each in request.get("submissions", [request])]
    # With head-to-head, any two writes clash.
    return board.in_turn(
        write.layout, [""] if write.league_scores else players, partial(_send, board, script, write, bind)
    )


async def _send(board: BoardContext, script: Script, write: Write, bind: Bind) -> tuple[Layout, Any]:
    if write.league_scores:
        return await head_to_head.send(board, script, write.layout, write.request, write.league_scores, bind)
    if write.swaps and (most := write.swaps.most_rows()):
        return write.layout, {"most": most}
    sent = await board.run(script, write.request, write.layout, bind)
    if not _learn_from(reply := sent[1], write.swaps):
        return sent
    async with WritersLock(board.owner(write.layout)) as lock:
        return await _send_again(board, script, write, bind, reply, lock)


def _learn_from(reply: Any, swaps: Swaps | None) -> bool:
    """Passes a reply to the swaps. Returns True if nothing has changed, and the write must be sent again."""
    if type(reply) is not dict or "redo" not in reply:
        return False
    if swaps:
        swaps.learn(reply["redo"], len(reply.get("outcomes", ())))
    return not reply.get("outcomes")


async def _send_again(
    board: BoardContext, script: Script, write: Write, bind: Bind, reply: Any, lock: WritersLock
) -> tuple[Layout, Any]:
    layout, swaps, whole_logs = write.layout, write.swaps, write.whole_logs or WholeLogs()
    late_rows: dict[int, Any] = {}
    losses, restated = 0, None
    while True:
        if found := {item["row"]: item["late"] for item in reply["redo"] if "late" in item}:
            late_rows, restated = late_rows | found, None
        else:
            await lock.give_way(losses := losses + 1)
        request = write.request | {"arrivals": reply.get("arrivals"), "lock": lock.token or write.request.get("lock")}
        if swaps:
            request |= {"in_bulk": None} | swaps.fields()
            if most := swaps.most_rows():
                return layout, {"most": most}
        try:
            if late_rows and not restated:
                restated = await replays.with_late_scores(Logs(board, layout, lock), whole_logs, late_rows)
            sent = await board.run(script, request | {"restated": restated}, layout, bind)
        except (ReplayOutdatedError, LockLostError) as error:
            if isinstance(error, LockLostError):
                lock.note_lapse(error)
            late_rows, restated, reply = {}, None, reply | {"redo": []}
            if swaps:
                swaps.forget_late()
        else:
            if not _learn_from(reply := sent[1], swaps):
                return sent


async def send_backdated(
    board: BoardContext, script: Script, write_at: Callable[[Layout, int], Write], when: object
) -> tuple[Layout, Any]:
    """Sends one score or match that has a time of its own.

    `write_at` takes the layout of the score's season, and the time in Unix microseconds.
    """
    layout = None if times.depends_on_now(when) else board.state.layout
    while True:
        if layout is None or not _is_known_enough(layout, when):
            layout = await board.locate_to_write()
            dates.check_not_ahead(board, layout, dates.resolve(when, layout))
        at = dates.resolve(when, layout)
        try:
            return await send_in_season(board, script, write_at(dates.season_of(board, layout, at), at))
        except RulesChangedError:
            layout = None


def send_in_season(board: BoardContext, script: Script, write: Write) -> Awaitable[tuple[Layout, Any]]:
    """For a write whose layout is that of its scores' season."""
    return send(board.in_season(write.layout.label), script.backdated, write)


def _is_known_enough(layout: Layout, when: object) -> bool:
    """Whether a remembered layout will do. The script notices changed rules, but a past season needs a look-up."""
    if layout.unstored or layout.current is None:
        return not layout.unstored
    return layout.current.start * times.SECOND <= dates.resolve(when, layout) < layout.current.end * times.SECOND
