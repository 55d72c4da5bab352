"""Runs the workers, follows their progress and gathers their tallies."""

import contextlib
import multiprocessing
import os
import signal
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from multiprocessing.connection import Connection, wait
from typing import Any

from leaderboard import LeaderboardError, Server, UnavailableError, checks
from simulator.audit import Audit
from simulator.expiry import SeasonExpiry
from simulator.plan import Plan, prepare
from simulator.tally import Tally
from simulator.worker import Worker

_TICK = 0.25


@dataclass(frozen=True)
class Outcome:
    tally: Tally
    differences: list[str] | None
    """None unless the run was verified."""


def simulate(plan: Plan, stop: threading.Event, progress: Callable[[float, int, int], None]) -> Outcome:
    """Run until the plan is done or `stop` is set. `progress` receives the seconds, updates and errors so far."""
    with Server(plan.url) as server:
        new_game = prepare(server, plan)
        audit = Audit(server, plan.name) if plan.verify else None
        expiry = SeasonExpiry(server, plan.name)
        expiry.renew()
        pipes = [_start(plan, number, new_game) for number in range(plan.workers)]
        server.retry_for = 0
        tally = _collect_tallies(pipes, stop, progress, audit, expiry)
        server.retry_for = 5
        try:
            return Outcome(tally, audit.differences(tally) if audit and not tally.fatal else None)
        except LeaderboardError as error:
            tally.fatal, tally.last_error = True, f"could not verify: {error}"
            return Outcome(tally, None)


def _start(plan: Plan, number: int, new_game: bool) -> Connection:
    ours, theirs = multiprocessing.Pipe()
    if plan.workers == 1:
        threading.Thread(target=_work, args=(plan, number, new_game, theirs), daemon=True).start()
    else:
        context = multiprocessing.get_context("spawn")
        context.Process(target=_work_in_own_process, args=(plan, number, new_game, theirs), daemon=True).start()
        theirs.close()
    return ours


def _collect_tallies(
    pipes: list[Connection],
    stop: threading.Event,
    progress: Callable[[float, int, int], None],
    audit: Audit | None,
    expiry: SeasonExpiry,
) -> Tally:
    total, running = Tally(), list(pipes)
    counts = dict.fromkeys(pipes, (0, 0))

    def receive(pipe: Any) -> None:
        try:
            message = pipe.recv()
        except (EOFError, OSError):
            message = Tally(fatal=True, last_error="a worker process died")
        if isinstance(message, Tally):
            total.add(message)
            running.remove(pipe)
        else:
            counts[pipe] = message

    def broadcast(command: str) -> None:
        for pipe in running:
            with contextlib.suppress(OSError):
                pipe.send(command)

    for pipe in pipes:
        receive(pipe)
    broadcast("go")
    began = ticked = time.monotonic()
    while running:
        if stop.is_set() or total.fatal:
            broadcast("stop")
        for ready in wait(running, _TICK):
            receive(ready)
        expiry.renew()
        if time.monotonic() - ticked >= _TICK:
            ticked = time.monotonic()
            progress(ticked - began, *map(sum, zip(*counts.values(), strict=True)))
            with contextlib.suppress(UnavailableError):
                if audit:
                    audit.count_ended_seasons()
    return total


def _work_in_own_process(plan: Plan, number: int, new_game: bool, pipe: Connection) -> None:
    # Ignore signals sent to the whole process group: the parent stops the worker, which then sends its tally.
    for each in (signal.SIGINT, signal.SIGTERM):
        signal.signal(each, signal.SIG_IGN)
    try:
        _work(plan, number, new_game, pipe)
    finally:
        os._exit(0)


def _work(plan: Plan, number: int, new_game: bool, pipe: Connection) -> None:
    with pipe, Server(plan.url, retry_for=checks.MAX_RETRY_FOR) as server, contextlib.suppress(EOFError, OSError):
        try:
            worker = Worker(server, plan, number, new_game=new_game)
        except LeaderboardError as error:
            pipe.send(Tally(fatal=True, last_error=str(error)))
            return
        pipe.send((0, 0))
        pipe.recv()
        stop, done = threading.Event(), threading.Event()

        def report() -> None:
            # The pipe becomes readable when the parent sends "stop" or exits.
            with contextlib.suppress(OSError):
                while not done.wait(0.1) and not pipe.poll():
                    pipe.send((worker.tally.updates, worker.tally.errors))
            server.retry_for = 2
            stop.set()

        reporter = threading.Thread(target=report, daemon=True)
        reporter.start()
        try:
            worker.run(stop.is_set)
        finally:
            done.set()
            reporter.join()
        pipe.send(worker.tally)
