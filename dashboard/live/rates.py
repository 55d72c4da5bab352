"""How fast a board changes. ranktop counts its own writes, and those of other programs can only be estimated."""

import math
from collections import deque
from typing import NamedTuple

from leaderboard import Probe

_SPAN_SECONDS, _SAMPLE_SECONDS = 1.9, 0.3
"""The least time between two probes, and between two samples, from which a rate is worked out."""
_NOISE = 10
_FEWEST_CHANGED = 4
"""Fewer changed players than this say little about a set. One busy player may just happen to be in the sample."""


class Rate(NamedTuple):
    writes: float = 0.0
    """Writes per second."""
    is_estimate: bool = False


class _Comparison(NamedTuple):
    writes: float
    seconds: float
    changed: frozenset[str]


class RateMeter:
    __slots__ = ("_base", "_comparisons", "_counted", "_least", "_sampled")

    def __init__(self, first: Probe) -> None:
        self._base = first
        self._sampled = first if first.sample else None
        self._counted = self._least = 0.0
        self._comparisons: deque[_Comparison] | None = None

    def observe(self, probe: Probe) -> None:
        if probe.sample:
            self._compare_samples(probe)
        base, seconds = self._base, probe.now - self._base.now
        if 0 <= seconds < (_SPAN_SECONDS if self._counted or self._least else _SAMPLE_SECONDS):
            return
        # ranktop's count starts again every few minutes.
        counted = probe.updates - base.updates if probe.updates >= base.updates else probe.updates
        least = max(abs(probe.size - base.size), probe.leader != base.leader or probe.median != base.median)
        is_explained = counted or probe.rules.every
        self._counted, self._least = (
            (counted / seconds, 0 if is_explained else least / seconds) if seconds > 0 else (0, 0)
        )
        if not (least or (self._sampled and probe.now - self._sampled.now < _SPAN_SECONDS)):
            self._sampled = self._comparisons = None
        self._base = probe

    def _compare_samples(self, probe: Probe) -> None:
        before = self._sampled
        if before and 0 <= probe.now - before.now < _SAMPLE_SECONDS:
            return
        self._sampled = probe
        if before and probe.now > before.now and (both := before.sample.keys() & probe.sample.keys()):
            changed = frozenset(player for player in both if before.sample[player] != probe.sample[player])
            # With writes at random, a player is missed by n writes with the probability exp(-n / size).
            writes = -probe.size * math.log(max(0.5, len(both) - len(changed)) / len(both))
            self._comparisons = self._comparisons or deque(maxlen=6)
            self._comparisons.append(_Comparison(writes, probe.now - before.now, changed))

    def rate(self, reported: float) -> Rate:
        """`reported` is what the server's key tracking gives, which counts a whole pipeline as one write."""
        estimate = max(reported, self._least)
        if self._comparisons:
            writes, seconds, changed = zip(*self._comparisons, strict=True)
            if len(frozenset().union(*changed)) >= _FEWEST_CHANGED and sum(writes) / sum(seconds) > 2 * estimate:
                estimate = sum(writes) / sum(seconds)
        # The count and the estimate cover different moments, so only a large excess shows a second writer.
        is_counted = estimate <= 2 * self._counted + _NOISE * bool(self._counted)
        return Rate(self._counted) if is_counted else Rate(estimate, is_estimate=True)
