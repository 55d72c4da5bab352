"""Calls that only a game has."""

from leaderboard import checks
from leaderboard.checks import PlayerId
from leaderboard.lifecycle import LifecycleCalls
from leaderboard.steps import Steps, call
from leaderboard.writes import WriteCalls


class LeagueCalls(WriteCalls, LifecycleCalls):
    _in_game = True

    @call
    def league_of(self, player: PlayerId) -> Steps[str | None]:
        """The league that takes the player's scores, or None for a newcomer."""
        return (yield from self._ask("league", checks.existing_id(player)))[1] or None

    @call
    def assign(self, player: PlayerId, league: str) -> Steps[None]:
        """Make a league the player's own. Scores already made stay where they are."""
        yield from self._change_player("assign", checks.new_id(player), checks.new_id(league, "a league's name"))

    @call
    def rebuild_hall(self) -> Steps[None]:
        """Make the hall anew with ZUNIONSTORE, as after another program's writes to the leagues."""
        layout = yield from self._locate()
        game, hall = self._sibling(layout.owner, layout.label), len(layout.sheets)
        yield from game._rebuild("union", hall)
        yield from game._rebuild("round", hall)
        yield from game._reindex()
