"""The basic interface: the calls that Redis leaderboard tutorials teach."""

from leaderboard import checks
from leaderboard.checks import Number, PlayerId
from leaderboard.reads import MAX_AROUND, ReadCalls
from leaderboard.steps import Steps, call
from leaderboard.writes import WriteCalls


class BasicCalls(ReadCalls, WriteCalls):
    @call
    def add_player(self, player_id: PlayerId, score: Number) -> Steps[None]:
        """Set a player's score."""
        item = checks.new_id(player_id), checks.score(score), "set"
        self._checked((yield self._link.share(self._submit_all, item)))

    @call
    def update_score(self, player_id: PlayerId, increment: Number) -> Steps[float]:
        """Add to a player's score, and give the new one."""
        item = checks.new_id(player_id), checks.score(increment), "add"
        return float(self._checked((yield self._link.share(self._submit_all, item)))[0])

    @call
    def get_top(self, n: int = 10) -> Steps[list[tuple[str, float]]]:
        """The best `n` as (player, score), best first."""
        entries = yield from self._rows(("page",), 0, checks.whole(n, "n"), False)
        return [(entry.player, entry.score) for entry in entries]

    @call
    def get_rank(self, player_id: PlayerId) -> Steps[int | None]:
        """A player's position, from 0, or None."""
        _, (_, (position, _, _, rows)) = yield from self._ask("around", checks.existing_id(player_id), 0)
        return int(position) if rows else None

    @call
    def get_score(self, player_id: PlayerId) -> Steps[float | None]:
        """A player's score, or None."""
        _, score = yield from self._ask("score", checks.existing_id(player_id))
        return None if score is False else float(score)

    @call
    def get_around_me(self, player_id: PlayerId, n: int = 2) -> Steps[list[tuple[str, float]]]:
        """Up to `n` players above, the player, and up to `n` below; empty if the player has no score."""
        player, n = checks.existing_id(player_id), checks.whole(n, "n", 0, MAX_AROUND)
        return [(entry.player, entry.score) for entry in (yield from self._entries(False, "around", player, n))]

    @call
    def get_ttl(self) -> Steps[int]:
        """Seconds until the scores expire; -1 for no expiry, -2 for no board."""
        milliseconds = int((yield from self._ask("ttl"))[1])
        return milliseconds if milliseconds < 0 else (milliseconds + 500) // 1000
