"""Sends scripts to the server, and turns what comes back into values and errors."""

from collections.abc import Awaitable, Sequence
from typing import Any

from leaderboard.model.errors import LeaderboardError, ServerRefusedError
from leaderboard.model.packing import pack, unpack
from leaderboard.storage import clock_shift, refusals, scripts
from leaderboard.storage.binding import BoundScript, standalone
from leaderboard.transport import faults
from leaderboard.transport.base import Command, Transport
from leaderboard.transport.signals import raise_if_interrupted

PIPELINE_LENGTH = 500
FAILED = object()
"""From `evaluate_all`, in place of the reply of a script that must be run again on its own."""


def send(transport: Transport, bound: BoundScript, arguments: tuple[bytes, ...]) -> Awaitable[bytes]:
    """Sends a script by its hash, and returns the packed reply. `arguments` are binding.CALL_ARGS."""
    if transport.on_test_clock:
        bound = clock_shift.shifted(bound)
    return transport.send_prepared(bound.command, arguments, bound.script.writes)


async def evaluate(
    transport: Transport, bound: BoundScript, arguments: tuple[bytes, ...], board: str, fault: Exception | None = None
) -> Any:
    """One attempt at a script, for use inside `Transport.retry`. With `fault`, it carries on from a failed `send`."""
    try:
        try:
            if fault:
                raise fault
            return unpack(await send(transport, bound, arguments))
        except faults.ErrorReply as error:
            if error.status_code != "NOSCRIPT":
                raise
        bound = _as_sent(transport, bound)
        return unpack(await transport.send(bound.in_full() + arguments, writes=bound.script.writes))
    except faults.ErrorReply as error:
        if error.status_code in ("RANKTOP", "ERR"):
            raise await explain(transport, bound, error.status_code, str(error), board) from None
        raise


async def evaluate_all(transport: Transport, calls: Sequence[BoundScript], request: object) -> list[Any]:
    """The replies of many scripts, with few round trips. If they write, they must all belong to one board."""
    replies = []
    for start in range(0, len(calls), PIPELINE_LENGTH):
        replies += await _evaluate_pipeline(transport, calls[start : start + PIPELINE_LENGTH], pack(request))
    return replies


async def explain(transport: Transport, bound: BoundScript, code: str, message: str, board: str) -> LeaderboardError:
    """The error for a script's failure."""
    if code == "RANKTOP":
        return refusals.parse(message, board)
    if code == "ERR":
        return await _diagnose(transport, bound, message)
    return faults.explain(code, bound.script.name_origins(message), board)


def _as_sent(transport: Transport, bound: BoundScript) -> BoundScript:
    return clock_shift.shifted(bound) if transport.on_test_clock else bound


async def _evaluate_pipeline(transport: Transport, calls: Sequence[BoundScript], request: bytes) -> list[Any]:
    writes, calls = calls[0].script.writes, [_as_sent(transport, bound) for bound in calls]
    # Each write has a writer of its own, because a board remembers only each writer's last write.
    writers = [transport.writers.take() for _ in calls] if writes else []
    arguments: list[Command] = [(request, *writer.arguments) for writer in writers] or [(request,)] * len(calls)

    async def send_all(commands: list[Command]) -> list[Any]:
        return await transport.send_all(commands, writes=writes)

    async def attempt() -> list[Any]:
        for writer in writers:
            writer.in_flight = True
        replies = await send_all([bound.command.start + last for bound, last in zip(calls, arguments, strict=True)])
        if unknown := [n for n, reply in enumerate(replies) if faults.code_of(reply) == "NOSCRIPT"]:
            for n, reply in zip(
                unknown, await send_all([calls[n].in_full() + arguments[n] for n in unknown]), strict=True
            ):
                replies[n] = reply
        return [FAILED if isinstance(reply, Exception) else unpack(reply) for reply in replies]

    return await transport.retry(attempt, writers=writers[::-1])


async def denied_command(transport: Transport, bound: BoundScript) -> str | None:
    """One of the script's commands that the user may not run, if there is any. It makes one attempt."""
    probe, request = standalone(scripts.FIND_DENIED), pack({"commands": bound.script.commands})
    return unpack(await transport.send(("EVAL_RO", probe, b"1", bound.key, request))) or None


async def _diagnose(transport: Transport, bound: BoundScript, message: str) -> LeaderboardError:
    """Redis has one code for an old server, a command denied inside a script and a bug. A second script tells which."""
    try:
        if denied := await denied_command(transport, bound):
            return faults.not_permitted(f"it may not run {denied}")
    except faults.FAULTS as fault:
        raise_if_interrupted(fault)
        if faults.code_of(fault) == "ERR":
            return ServerRefusedError(
                f"the server cannot run ranktop's scripts; it must be Redis 7.0 or newer, or Valkey ({message})"
            )
    return ServerRefusedError(f"a script failed: {bound.script.name_origins(message)}")
