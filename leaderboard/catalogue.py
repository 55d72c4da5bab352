"""Calls on a whole server: which boards it has, and one score for several of them."""

from collections.abc import Iterable, Sequence

from leaderboard import checks, keys
from leaderboard.basic import BasicCalls
from leaderboard.checks import Number, PlayerId
from leaderboard.errors import LeaderboardError, UnavailableError
from leaderboard.link import Link
from leaderboard.rules import DEFAULTS
from leaderboard.steps import Steps, call
from leaderboard.values import Result, Summary

_STEP = 500


class ServerCalls:
    _link: Link

    def _handle(self, name: str) -> BasicCalls:
        return BasicCalls()._attach(self._link, name)

    @property
    def address(self) -> str:
        """Where the server is, without any password."""
        return self._link.label

    @property
    def retry_for(self) -> float:
        """For how many seconds a call is retried. Lowering it also cuts short the calls in progress."""
        return self._link.retry_for

    @retry_for.setter
    def retry_for(self, seconds: float) -> None:
        self._link.set_retry_for(seconds)

    @call
    def names(self) -> Steps[list[str]]:
        """Every board, game and other sorted set, found with SCAN, in order of name."""
        return self._names()

    @call
    def boards(self, names: Iterable[str] | None = None) -> Steps[list[Summary]]:
        """The size, time left and rules of the named boards and games, or of all."""
        wanted, found = (yield from self._names()) if names is None else checks.listed(names, "names"), []
        for start in range(0, len(wanted), _STEP):
            step = wanted[start : start + _STEP]
            asked = [
                (command, checks.encode(key))
                for name in step
                for command, key in (("EXISTS", keys.side(name, "rules")), ("ZCARD", name), ("PTTL", name))
            ]
            replies = iter((yield from self._link.pipeline(asked, passing="WRONGTYPE|permission")))
            for name, has_rules, size, left in zip(step, replies, replies, replies, strict=False):
                if left is None:
                    continue  # The user's ACL does not reach it.
                summary = Summary(name, size or 0, left / 1000 if left >= 0 else None, DEFAULTS)
                found.append((yield from self._summary(summary)) if has_rules or not size else summary)
        return found

    def _summary(self, bare: Summary) -> Steps[Summary]:
        try:
            seen = yield from self._handle(bare.name)._snapshot(1, 0, None, 0)
        except UnavailableError:
            raise
        except LeaderboardError:
            # One board that cannot be read must not hide the others; opening it says why.
            return bare
        return Summary(bare.name, seen.size, seen.time_left, seen.rules)

    def _names(self) -> Steps[list[str]]:
        found: set[str] = set()

        def keep(page: list[str]) -> Steps[None]:
            found.update(page)
            yield from ()

        yield from self._link.scan(keep, keys.OWNER_PATTERN)
        owners = set(filter(None, map(keys.owner_of, found)))
        found.clear()
        yield from self._link.scan(keep, "*", "zset")
        parts = {key for key in found if (sheet := keys.parse_sheet(key)) and sheet[0] in owners}
        return sorted(owners | {key for key in found - parts if key and not key.startswith(keys.RESERVED)})

    @call
    def submit_to(
        self, boards: Sequence[str], player: PlayerId, score: Number, *, id: str | int | None = None
    ) -> Steps[dict[str, Result]]:
        """Apply one score to each board in turn, under its own rules. With an `id`, a repeat finishes the rest."""
        results = {}
        for board in {board.name: board for board in map(self._handle, checks.listed(boards, "boards"))}.values():
            results[board.name] = yield from board._submit(player, score, id)
        return results
