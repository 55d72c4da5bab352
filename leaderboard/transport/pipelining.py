"""Runs several calls side by side, so that they share their round trips, on a blocking transport too.

Each call runs until it sends something or pauses. What they all send then goes out in one pipeline to each node.
"""

import types
from collections import defaultdict
from collections.abc import Awaitable, Callable, Coroutine, Generator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from typing import Any, TypeVar

from leaderboard.model.errors import LeaderboardError
from leaderboard.transport.address import HostPort
from leaderboard.transport.base import Command, Stream, Transport
from leaderboard.transport.cluster import key_of
from leaderboard.transport.endpoint import Endpoint
from leaderboard.transport.resp import PreparedCommand
from leaderboard.transport.subscriber import Subscribers

T = TypeVar("T")

_MOST_AT_ONCE = 250
_LONGEST_PIPELINE = 1000
"""In commands. A longer one could outlast the socket's timeout."""


@dataclass(slots=True)
class _Request:
    """Commands to send or, if there are none, a pause."""

    commands: Sequence[Command] = ()
    writes: bool = False
    seconds: float = 0

    def __await__(self) -> Generator["_Request", Any, Any]:
        return (yield self)


@dataclass(slots=True)
class _Finished:
    outcome: Any

    @property
    def is_interruption(self) -> bool:
        return isinstance(self.outcome, BaseException) and not isinstance(self.outcome, LeaderboardError)


class _Sharing(Transport):
    """Has the state of another transport, but hands what it would send to `side_by_side`."""

    __slots__ = ("_real",)

    def __init__(self, real: Transport) -> None:
        self.__dict__, self._real = real.__dict__, real

    @property
    def write_queues(self) -> None:  # type: ignore[override]
        return None

    @property
    def turns(self) -> None:  # type: ignore[override]
        """A call that waited for a turn would hold up the calls beside it, and so could deadlock."""
        return None

    async def send_all(self, commands: Sequence[Command], *, writes: bool = False) -> list[Any]:
        return await _Request(commands, writes) if commands else []

    def send_prepared(self, command: PreparedCommand, rest: tuple[bytes, ...], writes: bool) -> Awaitable[Any]:
        return self.send(command.start + rest, writes=writes)

    async def sleep(self, seconds: float) -> None:
        await _Request(seconds=seconds)

    def while_waiting(self, work: Callable[[], object]) -> None:
        pass

    def repeat(self, seconds: float, work: Callable[[], Coroutine[Any, Any, None]]) -> Callable[[], None]:
        return self._real.repeat(seconds, work)

    async def open_stream(self, endpoint: Endpoint) -> Stream:
        return await self._real.open_stream(endpoint)

    def subscribers(self) -> Subscribers:
        return self._real.subscribers()


async def side_by_side(
    transport: Transport, calls: Sequence[Callable[[Transport], Coroutine[Any, Any, T]]]
) -> list[T | LeaderboardError]:
    """The result or error of each call, which must use the transport that it is given.

    Any other exception, such as an interruption, is thrown into the remaining calls and then raised.
    """
    await transport.connect()
    sharing, outcomes = _Sharing(transport), list[T | LeaderboardError]()
    for start in range(0, len(calls), _MOST_AT_ONCE):
        running = [call(sharing) for call in calls[start : start + _MOST_AT_ONCE]]
        try:
            outcomes += await _run(transport, running)
        except BaseException:
            # A signal can come between the calls' steps. Left to the garbage collector, their clean-up would run in a
            # finalizer, where the exception of a later signal is lost.
            for call in running:
                with suppress(RuntimeError):
                    call.close()
            raise
    return outcomes


async def _run(transport: Transport, running: list[Coroutine[Any, Any, Any]]) -> list[Any]:
    outcomes: list[Any] = [None] * len(running)
    answers: dict[int, Any] = dict.fromkeys(range(len(running)))
    waiting: dict[int, _Request] = {}
    interruption = None
    while answers:
        had_interruption = interruption
        for number, answer in answers.items():
            step = await _resume(running[number], _step(running[number], answer))
            if isinstance(step, _Request):
                waiting[number] = step
                continue
            outcomes[number] = step.outcome
            if step.is_interruption:
                interruption = interruption or step.outcome
        if not waiting:
            break
        if interruption is had_interruption:
            answers = await _answer(transport, waiting)
        else:
            answers = dict.fromkeys(waiting, interruption)
        waiting = {number: request for number, request in waiting.items() if number not in answers}
    if interruption:
        raise interruption
    return outcomes


async def started_at_once(calls: Sequence[Coroutine[Any, Any, T]]) -> list[T | LeaderboardError]:
    """As `side_by_side`, for asyncio calls that each begin by joining a queue. Tasks would join the queue later."""
    steps, outcomes = [_step(call, None) for call in calls], list[Any]()
    for call, step in zip(calls, steps, strict=True):
        finished = await _resume(call, step)
        assert isinstance(finished, _Finished)
        if finished.is_interruption:
            for other, future in zip(calls, steps, strict=True):
                if not isinstance(future, _Finished):
                    future.cancel()
                other.close()
            raise finished.outcome
        outcomes.append(finished.outcome)
    return outcomes


def _step(call: Coroutine[Any, Any, Any], answer: Any) -> Any:
    """Runs the call until it waits or ends."""
    try:
        return call.throw(answer) if isinstance(answer, BaseException) else call.send(answer)
    except StopIteration as stop:
        return _Finished(stop.value)
    except BaseException as error:
        return _Finished(error)


@types.coroutine
def _resume(call: Coroutine[Any, Any, Any], step: Any) -> Generator[Any, Any, _Request | _Finished]:
    """Waits on the event loop for whatever else the call waits for."""
    while not isinstance(step, _Request | _Finished):
        try:
            answer = yield step
        except BaseException as error:
            answer = error
        step = _step(call, answer)
    return step


async def _answer(transport: Transport, waiting: dict[int, _Request]) -> dict[int, Any]:
    """The replies or the fault for some of the requests. Pauses are taken together, after all the sending."""
    sending = {number: request for number, request in waiting.items() if request.commands}
    answers: dict[int, Any] = {}
    try:
        if not sending:
            await transport.sleep(max(request.seconds for request in waiting.values()))
            return dict.fromkeys(waiting)
        # A node that does not answer must fail only its own calls.
        shares: defaultdict[HostPort | None, dict[int, _Request]] = defaultdict(dict)
        room = _LONGEST_PIPELINE
        for number, request in sending.items():
            if room <= 0:
                break
            room -= len(request.commands)
            shares[await transport.primary_of(key_of(request.commands[0]))][number] = request
    except BaseException as fault:
        return dict.fromkeys(sending or waiting, fault)
    for share in shares.values():
        commands = [command for request in share.values() for command in request.commands]
        try:
            replies = iter(await transport.send_all(commands, writes=any(each.writes for each in share.values())))
        except BaseException as fault:
            return answers | dict.fromkeys(share, fault)
        answers |= {number: list(islice(replies, len(request.commands))) for number, request in share.items()}
    return answers
