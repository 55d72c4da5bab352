"""Counts every client's writes by key. CLIENT TRACKING reports them, and needs no setting on the server."""

import random
import time
from collections import Counter
from collections.abc import AsyncGenerator
from typing import Any

from leaderboard.model import checks
from leaderboard.model.errors import NotPermittedError
from leaderboard.transport import faults, resp
from leaderboard.transport.base import Stream, Transport
from leaderboard.transport.retry import no_answer

_MESSAGES = 250
"""About how many reports a turn should bring. On a busy server, tracking is on for only a part of each turn."""
_FIRST_SECONDS, _LEAST_SECONDS = 0.05, 0.002


async def write_rates(transport: Transport, prefix: str, every: float) -> AsyncGenerator[dict[str, float], None]:
    start = resp.pack(("CLIENT", "TRACKING", "ON", "BCAST", "PREFIX", checks.encode(prefix)))
    streams: list[Stream] = []
    try:
        for primary in await transport.retry(transport.primaries):
            streams.append(await transport.open_stream(transport.endpoint_of(primary)))
            # Only under RESP3 can a connection receive its own reports.
            await _ask(streams[-1], resp.pack(("HELLO", 3)), Counter())
        listening = min(every, _FIRST_SECONDS)
        while True:
            # At a random point of the turn, so as not to keep missing a writer that sends at a regular beat.
            before = random.uniform(0, every - listening)
            await transport.sleep(before)
            rates, messages = await _listen(transport, streams, start, listening)
            await transport.sleep(every - listening - before)
            listening = min(every, 4 * listening, max(_LEAST_SECONDS, listening * _MESSAGES / max(1, messages)))
            yield rates
    except faults.FAULTS as fault:
        if faults.is_denied_or_absent(fault) or faults.code_of(fault) == "NOPROTO":
            raise NotPermittedError(f"{transport.label} does not allow CLIENT TRACKING ({fault})") from None
        raise no_answer(transport.label, fault) from None
    finally:
        for stream in streams:
            stream.abort()


async def _listen(
    transport: Transport, streams: list[Stream], start: bytes, seconds: float
) -> tuple[dict[str, float], int]:
    began, rates, total = [], dict[str, float](), 0
    for stream in streams:
        began.append(time.monotonic())
        await _ask(stream, start, Counter())
    await transport.sleep(seconds)
    for stream, since in zip(streams, began, strict=True):
        counts, listened = Counter[bytes](), time.monotonic() - since
        await _ask(stream, resp.pack(("CLIENT", "TRACKING", "OFF")), counts)
        rates |= {checks.decode(key): count / listened for key, count in counts.items()}
        total += counts.total()
    return rates, total


async def _ask(stream: Stream, command: bytes, counts: Counter[bytes]) -> None:
    """Counts the reports that come before the reply."""
    stream.write(command)
    while _is_report(reply := await stream.reply()):
        counts.update(reply[1] or ())  # FLUSHALL names no keys.
    if isinstance(reply, Exception):
        raise reply


def _is_report(reply: Any) -> bool:
    return isinstance(reply, list) and reply[:1] == [b"invalidate"]
