"""Single scores."""

from collections.abc import Awaitable, Callable, Hashable, Mapping, Sequence
from functools import partial
from typing import Any

from leaderboard.model import checks, records
from leaderboard.model.checks import Data, PlayerId, ProfileFields, RoundName, Score, Values, WriteId
from leaderboard.model.errors import (
    LeaderboardError,
    MisfitError,
    NoAttemptsLeftError,
    OpponentsRuleError,
    OutOfStepError,
    RoundTakenError,
    RulesChangedError,
    ScoreTooLargeError,
    TeamFullError,
)
from leaderboard.model.log import Address
from leaderboard.model.needs import Needs
from leaderboard.model.packing import fingerprint
from leaderboard.model.results import NOTHING, Result, unfrozen
from leaderboard.model.rules import Mode, checked_mode
from leaderboard.model.times import When
from leaderboard.operations.history import trimming
from leaderboard.operations.writing import fitting, sending
from leaderboard.storage import scripts
from leaderboard.storage.binding import BoundScript, bind, with_more_keys
from leaderboard.storage.context import Bind, BoardContext
from leaderboard.storage.evaluation import explain
from leaderboard.storage.layout import Layout
from leaderboard.storage.scripts import Script
from leaderboard.transport.faults import CrossSlotError

Submission = dict[str, Any]
"""What lua/scores/submission.lua takes. An option that is not in use is left out, since each costs time there."""
Outcome = list[Any]
"""What lua/scores/submission.lua returns: the fields of a Result after `player`, with False for None. The fields after
`duplicate` may be absent. The field `submission` comes as the moment of the log's entry."""
Sent = tuple[Layout, Outcome]
DUPLICATE = 6
"""The index of the field `duplicate` in an outcome."""

_LARGEST_GROUP_WITH_ROUNDS = 16
"""A score takes time in proportion to its player's rounds or its team's members, so such groups are kept short."""
_REFUSED_BY_FOLD = ScoreTooLargeError, RoundTakenError, OpponentsRuleError, NoAttemptsLeftError, TeamFullError
_UnfrozenResult = unfrozen(Result)


async def apply(board: BoardContext, player: PlayerId, amount: Score, mode: Mode) -> float:
    """Applies a score with no options. Returns the player's new score."""
    submission = {"player": checks.new_id(player), "amount": checks.score(amount), "mode": mode}
    try:
        layout, outcome = await _send(board, submission)
    except MisfitError:
        await fitting.make_fit(board, Needs.of_score(submission))
        return await apply(board, player, amount, mode)
    if layout.rules.history:
        await trimming.after_write(board, layout)
    return float(outcome[0])


async def submit(
    board: BoardContext,
    player: PlayerId,
    amount: Score,
    id: WriteId | None = None,
    mode: Mode | None = None,
    only_existing: bool = False,
    league: str | None = None,
    profile: ProfileFields | None = None,
    values: Values | None = None,
    round: RoundName | None = None,
    data: Data | None = None,
    at: When | None = None,
    correction: bool = False,
    member: PlayerId | None = None,
) -> Result:
    submission = checked(player, amount, id, mode, only_existing, league, values, round, data, member)
    fields = profile is not None and checks.profile(profile)
    while True:
        try:
            if at is not None:
                send = partial(_send_backdated, board, submission | {"correction": bool(correction)}, at)
                layout, outcome = await (_then_store_profile(board, submission, fields, send) if fields else send())
            elif fields:
                layout, outcome = await _submit_with_profile(board, submission, fields)
            else:
                layout, outcome = await _send(board, submission)
            if layout.rules.history:
                await trimming.after_write(board, layout)
            return result(layout, submission["player"], outcome)
        except MisfitError:
            await fitting.make_fit(board, Needs.of_score(submission))


def checked(
    player: PlayerId,
    amount: Score,
    id: WriteId | None = None,
    mode: Mode | None = None,
    only_existing: bool = False,
    league: str | None = None,
    values: Values | None = None,
    round: RoundName | None = None,
    data: Data | None = None,
    member: PlayerId | None = None,
) -> Submission:
    submission: Submission = {"player": checks.new_id(player), "amount": checks.score(amount)}
    if mode is not None:
        submission["mode"] = checked_mode(mode)
    if not (values is None and round is None and data is None) and (details := _details(values, round, data)):
        submission["details"] = details
    if member is not None:
        submission.setdefault("details", {})["member"] = checks.new_id(member, "a member's id")
    if only_existing:
        submission["only_existing"] = True
    if league is not None:
        submission["league"] = checks.new_id(league, "a league's name")
    if id is not None:
        submission["id"] = checks.new_id(id, "an id")
        details = submission.get("details", NOTHING)
        sent_values = sorted(details.get("values", NOTHING).items())
        # The `id` of a member's score belongs to the member, so the fingerprint leaves the team out.
        part = details.get("round", "member" in details or None)
        submission["fingerprint"] = fingerprint(submission["amount"], sent_values, part)
    return submission


def _details(values: Values | None, round: RoundName | None, data: Data | None) -> dict[str, object]:
    details: dict[str, object] = {}
    if values is not None and (numbers := checks.values(values)):
        details["values"] = numbers
    if round is not None:
        details["round"] = checks.new_id(round, "a round's name")
    if data is not None and (text := checks.data(data)):
        details["data"] = text
    return details


def queue_of(board: BoardContext, player: str) -> Hashable:
    """A board has two queues, so that Redis works on one while Python reads the other's reply.

    A player is always in the same queue, so their scores stay in order.
    """
    return board.identity, hash(player) & 1


def _send(board: BoardContext, submission: Submission) -> Awaitable[Sent]:
    queues = board.transport.write_queues
    if queues is None:
        return _send_alone(board, submission)
    outage = board.transport.lasting_outage(layout.owner if (layout := board.state.layout) else board.name)
    return queues.add(queue_of(board, submission["player"]), submission, send_group, board, outage)


def _send_alone(board: BoardContext, submission: Submission) -> Awaitable[Sent]:
    return _run(board, scripts.SUBMIT_WITH_ID if "id" in submission else scripts.SUBMIT, submission, [submission])


async def send_group(board: BoardContext, group: list[Submission]) -> list[Sent | LeaderboardError]:
    """Applies the first of the submissions in order, as many as `group_length` allows. Any may have a `profile`."""
    submissions = group[: group_length(board, group)]
    # A board's first data changes its rules. The change is made here, so that no later score overtakes it.
    has_data = any("details" in each and each["details"].keys() == {"data"} for each in submissions)
    if len(submissions) == 1 and not (has_data or "profile" in submissions[0]):
        return [await _send_alone(board, submissions[0])]
    script = scripts.SUBMIT_GROUP.with_records if has_data else scripts.SUBMIT_GROUP
    binding = _with_profile_keys(submissions)
    while True:
        try:
            layout, reply = await _run(board, script, {"submissions": submissions}, submissions, binding)
        except MisfitError:
            await fitting.make_fit(board, Needs(data=True))
            continue
        except _REFUSED_BY_FOLD as error:
            return [error]  # Python has folded the first score, and refused it.
        for item in reply.get("redo", ()):
            if "skipped" in item:
                submissions[item["row"] - 1]["is_repeat"] = True  # So the next group's swaps leave it out.
        outcomes = reply["outcomes"]
        return [await refusal_of(board, layout, each) if type(each) is str else (layout, each) for each in outcomes]


async def _run(
    board: BoardContext,
    script: Script,
    request: dict[str, Any],
    submissions: Sequence[Submission],
    binding: Bind = bind,
) -> tuple[Layout, Any]:
    """Runs the script, with swaps if Python folds. `submissions` are the scores that the request holds."""
    if not ((layout := board.state.layout) and layout.rules.folds_in_python):
        sent = await board.run(script, request, None, binding)
        if type(reply := sent[1]) is list or reply.get("outcomes"):
            return sent
    while True:
        try:
            write = sending.of_submissions(board, board.state.layout or await board.locate(), request, submissions)
            return await sending.send(board, script, write, binding)
        except RulesChangedError:
            continue


def _person(submission: Submission) -> str:
    """Whose profile comes with the score."""
    person: str = submission.get("details", NOTHING).get("member", submission["player"])
    return person


def _with_profile_keys(submissions: Sequence[Submission]) -> Bind:
    """Passes the script the key of each profile. On a sharded server, the script then raises CrossSlotError."""
    with_profile = [each for each in submissions if "profile" in each]
    for number, each in enumerate(reversed(with_profile)):
        each["profile_key"] = number

    def bind_with_keys(layout: Layout, script: Script) -> BoundScript:
        return with_more_keys(bind(layout, script), [layout.profile_key(_person(each)) for each in with_profile])

    return bind_with_keys if with_profile else bind


def group_length(board: BoardContext, submissions: Sequence[Submission]) -> int:
    """How many of the submissions one script can take without stalling the server."""
    length = len(submissions)
    if length > _LARGEST_GROUP_WITH_ROUNDS and submissions[0].get("details", NOTHING).keys() & {"round", "member"}:
        length = _LARGEST_GROUP_WITH_ROUNDS
    return layout.rules.within_cohort_step(length) if (layout := board.state.layout) else length


async def refusal_of(board: BoardContext, layout: Layout, reply: str) -> LeaderboardError:
    code, _, _ = reply.partition(" ")
    error = await explain(board.transport, bind(layout, scripts.SUBMIT_GROUP), code, reply, board.name)
    if isinstance(error, OutOfStepError):
        board.note_out_of_step(layout)
    return error


def _send_backdated(board: BoardContext, submission: Submission, when: When) -> Awaitable[Sent]:
    def write_at(season: Layout, at: int) -> sending.Write:
        return sending.of_submissions(board, season, submission | {"times": [at], "latest": at}, [submission])

    return sending.send_backdated(board, scripts.SUBMIT_WITH_ID, write_at, when)


async def _submit_with_profile(board: BoardContext, submission: Submission, fields: list[str]) -> Sent:
    await board.transport.connect()
    if not board.transport.sharded:
        try:
            request = submission | {"profile": fields}
            return await _run(board, scripts.SUBMIT_WITH_ID, request, [request], _with_profile_keys([request]))
        except CrossSlotError:
            board.transport.sharded = True
    # On a sharded server the profile lies in another slot.
    send = partial(_run, board, scripts.SUBMIT_WITH_ID, submission, [submission])
    return await _then_store_profile(board, submission, fields, send)


async def _then_store_profile(
    board: BoardContext, submission: Submission, fields: list[str], send: Callable[[], Awaitable[Sent]]
) -> Sent:
    """Sends the score, and stores the profile once the score has counted."""
    key = (await board.locate()).profile_key(_person(submission))
    # If the key has another type, or the user may not touch it, this fails before the score is sent.
    await board.transport.command("HLEN", key, subject=board.name)
    layout, outcome = await send()
    done = result(layout, submission["player"], outcome)
    if (done.score is not None or done.held) and not done.duplicate:
        try:
            await board.transport.write([("HSET", key, *map(checks.encode, fields))], subject=board.name)
        except LeaderboardError as error:
            error.args = (f"the score counted, but its profile was not stored: {error}",)
            raise
    return layout, outcome


def results(layout: Layout, players: Sequence[str], reply: Mapping[str, Any]) -> list[Result]:
    """The results of one write for several players, in their order. A player who got no score has no result."""
    outcomes = [(player, each) for player, each in zip(players, reply["results"], strict=True) if each]
    for _, outcome in outcomes:
        outcome[DUPLICATE] = reply["duplicate"]
    return [result(layout, player, outcome) for player, outcome in outcomes]


def result(layout: Layout, player: str, outcome: Outcome) -> Result:
    score, rank, previous_score, previous_rank, league, season, duplicate, *more = outcome
    done = _UnfrozenResult()
    done.player = player
    done.score = None if score is False else float(score)
    done.rank = rank or None
    done.previous_score = None if previous_score is False else float(previous_score)
    done.previous_rank = previous_rank or None
    done.league = league or None
    done.season = season or None
    done.duplicate = duplicate
    done.values, done.submission, done.held, done.cohort = NOTHING, None, False, None
    if more:
        values, moment, done.held, cohort, *_ = *more, False, False, False
        done.cohort = cohort or None
        if values is not False:
            done.values = records.values_in_order(values or {}, layout.rules)
        if moment:
            done.submission = str(Address(season, league, int(moment)))
    done.__class__ = Result
    return done  # type: ignore[no-any-return]
