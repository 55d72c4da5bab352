"""What every benchmark needs: a server, random rows, a stopwatch and a way to state a result."""

import random
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from tests.support.servers import Running, running

ROUNDS = 5
MILLION = 1_000_000


@dataclass(frozen=True)
class Comparison:
    work: str
    unit: str
    figures: Mapping[str, float]
    """ranktop's and each baseline's."""
    goals: Mapping[str, float]
    """For some baselines, the ratio that ranktop's figure must reach, or for a cost stay under."""

    @property
    def is_cost(self) -> bool:
        return self.unit != "/s"

    def ratio(self, baseline: str) -> float:
        return self.figures["ranktop"] / self.figures[baseline]

    def meets(self, baseline: str) -> bool:
        return (
            self.ratio(baseline) <= self.goals[baseline]
            if self.is_cost
            else self.ratio(baseline) >= self.goals[baseline]
        )


Table = list[tuple[str, ...]]
"""A header and its rows."""


@contextmanager
def server(**settings: object) -> Iterator[Running]:
    with tempfile.TemporaryDirectory() as folder, running(Path(folder, "server"), **settings) as each:
        yield each


def draw(count: int, players: int) -> list[tuple[str, int]]:
    return [(f"p{random.randrange(players)}", random.randint(1, 50)) for _ in range(count)]


def fill(at: Running, key: str, players: int) -> None:
    at.raw.delete(key)
    for start in range(0, players, 10_000):
        at.raw.zadd(key, {f"p{n}": random.randrange(100_000) for n in range(start, min(players, start + 10_000))})


def seconds(work: Callable[[], object]) -> float:
    began = time.perf_counter()
    work()
    return time.perf_counter() - began


def side_by_side(contenders: Mapping[str, Callable[[], float]], rounds: int = ROUNDS) -> dict[str, float]:
    """The median of each. They take turns, so that a noisy moment hurts them alike."""
    results = [{name: measure() for name, measure in contenders.items()} for _ in range(rounds)]
    return {name: statistics.median(result[name] for result in results) for name in contenders}


def figure(value: float) -> str:
    rounded = float(f"{value:.3g}")
    return f"{rounded:,.0f}" if rounded >= 100 else f"{rounded:g}"


def process_cost(command: list[str], environment: dict[str, str] | None = None) -> tuple[float, float]:
    """Seconds, and the most megabytes that any of its processes held.

    A child's peak memory starts at its parent's, so a small parent stands between.
    """
    parent = """
import resource, subprocess, sys, time
began = time.perf_counter()
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, check=True)
print(time.perf_counter() - began, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024)
"""
    took, megabytes = subprocess.check_output([sys.executable, "-S", "-c", parent, *command], env=environment).split()
    return float(took), float(megabytes)
