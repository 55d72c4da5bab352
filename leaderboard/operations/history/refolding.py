"""Has Redis run the board's own fold over a player's entries, so that the scoring rules exist only once."""

from collections.abc import AsyncIterator, Iterator, Sequence
from itertools import chain, islice
from typing import Any, NamedTuple

from leaderboard.model import replay
from leaderboard.model.log import BASE, Base, Logged
from leaderboard.model.unordered import Unordered
from leaderboard.operations.history.logs import Logs
from leaderboard.storage import scripts

Steps = Sequence[Logged]
"""One player's, in order."""


class Outcome(NamedTuple):
    """A player's place in one set. Each field is False if they have no score there."""

    score: Any
    record: str | bool
    stamp: str | bool


class _Reply(NamedTuple):
    jobs: Sequence[Steps]
    stamps: list[str | bool]
    """For each job and each wanted set."""
    fields: dict[str, Any]


async def outcomes(logs: Logs, jobs: Sequence[Steps]) -> list[tuple[Outcome, ...]]:
    """For each job, the outcome in each set of a table."""
    sets, found = _all_sets(logs), list[Outcome]()
    async for reply in _replies(logs, jobs, sets, {"records": True}):
        found += map(Outcome, reply.fields["scores"], reply.fields["records"], reply.stamps)
    return [tuple(found[at : at + len(sets)]) for at in range(0, len(found), len(sets))]


async def add_rows(logs: Logs, jobs: Sequence[Steps], shown: int, rows: Unordered) -> None:
    """Adds the players who have a score in the set `shown` after their steps. No job may be empty."""
    is_hall = shown > len(logs.rules.leagues) > 0
    async for jobs_done, stamps, fields in _replies(logs, jobs, [shown], {"rows": True}):
        scores = fields["scores"]
        scored = [at for at, score in enumerate(scores) if score is not False]
        rows.add(
            [jobs_done[at][0].player for at in scored],
            [scores[at] for at in scored],
            [stamps[at] for at in scored],
            fields["keys"],
            not is_hall and fields["details"],
        )


async def traces(logs: Logs, jobs: Sequence[Steps], shown: int) -> list[list[Any]]:
    """For each job, the score in the set `shown` after each step, or False."""
    sets, found = [shown, *_all_sets(logs)], list[list[Any]]()
    for some in _in_steps(logs, jobs):
        if len(some) == 1:
            found.append(await _long_trace(logs, some[0], sets))
        else:
            trace = iter((await _refold(logs, some, sets, {"trace": True})).fields["trace"])
            found += (list(islice(trace, len(job))) for job in some)
    return found


async def _long_trace(logs: Logs, job: Steps, sets: list[int]) -> list[Any]:
    """For a job that may need several steps. `sets` has the one to trace, and then every set."""
    trace, bases, size = list[Any](), list[Logged](), _step_size(logs)
    for start in range(0, len(job), size):
        reply = await _refold(logs, [[*bases, *job[start : start + size]]], sets, {"records": True, "trace": True})
        trace += reply.fields["trace"][len(bases) :]
        bases = _as_bases(logs, job[0].player, reply.fields["records"][1:], reply.stamps[1:])
    return trace


def _all_sets(logs: Logs) -> list[int]:
    return list(range(1, len(logs.layout.standings) + 1))


def _step_size(logs: Logs) -> int:
    """As many as take a few milliseconds."""
    rules = logs.rules
    return (200 if rules.has_records else 4000) // (1 + len(rules.leagues) // 4)


def _in_steps(logs: Logs, jobs: Sequence[Steps]) -> Iterator[Sequence[Steps]]:
    """A job that is too long for one step comes alone."""
    size, start, count = _step_size(logs), 0, 0.0
    # The step size allows for players with many rounds. One with few entries and no base has few.
    few = size // 10 if logs.rules.has_records else 0
    for at, job in enumerate(jobs):
        cost = (len(job) + 3) / (4 if 0 < len(job) <= few and job[0].mode != BASE else 1)
        if count and count + cost > size:
            yield jobs[start:at]
            start, count = at, 0
        count += cost
    if count:
        yield jobs[start:]


async def _replies(
    logs: Logs, jobs: Sequence[Steps], sets: list[int], wanted: dict[str, bool]
) -> AsyncIterator[_Reply]:
    size, every_set = _step_size(logs), _all_sets(logs)
    for some in _in_steps(logs, jobs):
        job, start, bases = some[0], 0, list[Logged]()
        while len(job) - start > size:
            reply = await _refold(logs, [[*bases, *job[start : start + size]]], every_set, {"records": True})
            bases, start = _as_bases(logs, job[0].player, reply.fields["records"], reply.stamps), start + size
        yield await _refold(logs, [[*bases, *job[start:]]] if start else some, sets, wanted)


def _as_bases(logs: Logs, player: str, records: Sequence[str | bool], stamps: Sequence[str | bool]) -> list[Logged]:
    """Where a long job has come to, in each set."""
    sets = zip(_all_sets(logs), records, stamps, strict=True)
    return [replay.as_step(Base(0, 0, stamp, record), number, player) for number, record, stamp in sets if record]


async def _refold(logs: Logs, jobs: Sequence[Steps], sets: list[int], wanted: dict[str, bool]) -> _Reply:
    steps = list(chain.from_iterable(jobs))
    _, _, numbers, _, amounts, modes, details, *_ = zip(*steps, strict=True) if steps else [()] * len(Logged._fields)
    request = {"lengths": list(map(len, jobs)), "amounts": amounts, "modes": modes, "details": details, "wanted": sets}
    fields = await logs.run(scripts.REFOLD, {**request, **wanted, "sets": numbers if logs.rules.leagues else None})
    has_stamps, outcomes = logs.rules.ties == "first", zip(fields["scores"], fields["arrivals"], strict=True)
    return _Reply(jobs, [has_stamps and score is not False and steps[at - 1].stamp for score, at in outcomes], fields)
