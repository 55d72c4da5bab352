"""What a run did: its ledger, its latencies and its summary."""

import math
from collections import Counter
from dataclasses import dataclass, field

_BUCKETS_PER_E = 100
TOLERANCE = 0.02


@dataclass
class Tally:
    updates: int = 0
    errors: int = 0
    last_error: str | None = None
    fatal: bool = False
    seconds: float = 0.0
    acknowledged: Counter[str] = field(default_factory=Counter)
    """The ledger: each player's points that the server confirmed."""
    uncertain: Counter[str] = field(default_factory=Counter)
    """Points whose write got no answer at all."""
    latencies: Counter[int] = field(default_factory=Counter)
    """Calls by duration, in buckets 1% wide, so that a long run takes no more memory."""

    def time_call(self, seconds: float) -> None:
        self.latencies[round(math.log(max(seconds, 1e-9)) * _BUCKETS_PER_E)] += 1

    def latency_ms(self, quantile: float) -> float | None:
        wanted = quantile * self.latencies.total()
        for bucket, calls in sorted(self.latencies.items()):
            wanted -= calls
            if wanted <= 0:
                return round(math.exp(bucket / _BUCKETS_PER_E) * 1000, 3)
        return None

    def add(self, other: "Tally") -> None:
        self.updates += other.updates
        self.errors += other.errors
        self.last_error = self.last_error if self.fatal else other.last_error or self.last_error
        self.fatal |= other.fatal
        self.seconds = max(self.seconds, other.seconds)
        self.acknowledged.update(other.acknowledged)
        self.uncertain.update(other.uncertain)
        self.latencies.update(other.latencies)

    def rate(self, asked: float, head_start: int) -> float:
        """Updates a second. The last update counts as a full interval, so a short run's rate is not overstated."""
        paced = max(0, self.updates - head_start)
        seconds = max(self.seconds, paced / asked) if asked else self.seconds
        return paced / seconds if seconds else 0.0

    def held(self, asked: float, head_start: int) -> bool | None:
        """Whether the asked rate was reached, within the tolerance. None if none was asked."""
        return self.rate(asked, head_start) >= asked * (1 - TOLERANCE) if asked else None
