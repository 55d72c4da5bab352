"""One score for many boards."""

from collections.abc import Hashable, Mapping, Sequence
from contextlib import ExitStack
from functools import partial
from typing import Any, NamedTuple

from leaderboard.model.errors import InvalidInputError, LeaderboardError, UnavailableError
from leaderboard.model.results import Result
from leaderboard.operations.writing import submit
from leaderboard.storage.context import BoardContext, Connection
from leaderboard.transport.base import Transport
from leaderboard.transport.pipelining import side_by_side, started_at_once

_SHARED_WITH_TEAM = "amount", "id", "mode", "only_existing", "at", "correction", "profile"


class Score(NamedTuple):
    player: str
    team: str | None
    has_no_team: bool
    """Whether the caller has said so, and not just left the team out."""
    options: Mapping[str, Any]
    """The other arguments of `submit.submit`."""

    def goes_to_team(self, board: BoardContext) -> bool:
        """Whether a team was named and the board has `members`, as far as its connection knows."""
        if self.team and board.state.layout:
            return bool(board.state.layout.rules.members)
        return bool(self.team and board.declared and board.declared.rules.get("members"))

    def queue(self, board: BoardContext) -> Hashable:
        return submit.queue_of(board, self.team if self.team and self.goes_to_team(board) else self.player)

    def turn(self, board: BoardContext) -> Hashable:
        """The record for which the score may have to race other writes, if any. An unknown board may rank teams."""
        rules = board.state.layout and board.state.layout.rules
        if rules and not rules.folds_in_python and self.options["at"] is None:
            return None
        return board.name, self.player if rules and not rules.members else self.team or self.player

    async def send(self, board: BoardContext) -> Result | None:
        """Returns None for a board that is passed over."""
        to_team = self.goes_to_team(board)
        try:
            if self.team and to_team:
                shared = {name: self.options[name] for name in _SHARED_WITH_TEAM}
                return await submit.submit(board, self.team, member=self.player, **shared)
            return await submit.submit(board, self.player, **self.options)
        except UnavailableError:
            raise
        except LeaderboardError:
            if not self.team and board.state.layout and board.state.layout.rules.members:
                if self.has_no_team:
                    return None
                cure = "pass team=..., or team=None for a player who has none"
                raise InvalidInputError(f"{board.name!r} ranks teams; {cure}") from None
            if self.goes_to_team(board) == to_team:
                raise
        return await self.send(board)


async def submit_to(connection: Connection, boards: Sequence[BoardContext], score: Score) -> dict[str, Result]:
    by_name: dict[str, BoardContext] = {}
    for board in map(connection.adopt, boards):
        other = by_name.setdefault(board.name, board)
        if (other.transport, other.season) != (board.transport, board.season) or (
            other.declared and board.declared and other.declared != board.declared
        ):
            raise InvalidInputError(f"{board.name!r} is given twice, with another server, season or rules")
        by_name[board.name] = board if board.declared else other
    outcomes: dict[str, Result | LeaderboardError | None] = {}
    for transport in dict.fromkeys(board.transport for board in by_name.values()):
        own = [board for board in by_name.values() if board.transport is transport]
        try:
            found = await _send_to_all(transport, own, score)
        except LeaderboardError as error:
            found = [error] * len(own)
        outcomes |= zip((board.name for board in own), found, strict=True)
    results = {name: each for name in by_name if isinstance(each := outcomes[name], Result)}
    failures = {name: each for name in by_name if isinstance(each := outcomes[name], LeaderboardError)}
    if not failures:
        return results
    first = max(failures.values(), key=_urgency)
    if len(by_name) > 1:
        first.args = (f"{first} (the boards that took the score: {', '.join(results) or 'none'})",)
    first.results, first.failures = results, failures
    raise first


def _urgency(error: LeaderboardError) -> int:
    """A write that may have counted matters most. Next comes a write that is worth sending again."""
    return 1 + error.uncertain if isinstance(error, UnavailableError) else 0


async def _send_to_all(
    transport: Transport, boards: list[BoardContext], score: Score
) -> list[Result | LeaderboardError | None]:
    """Nothing may be awaited before the score is in each board's queue, or a later score could overtake it."""
    queues, places = transport.write_queues, [ExitStack() for _ in boards]
    is_queued = score.options["at"] is None and not score.options["profile"]
    if queues and is_queued:
        names = list(map(score.queue, boards))
        if not all(map(queues.is_idle, names)):
            # The score must follow the scores in flight, and shares a round trip with the others that wait.
            return await started_at_once(list(map(score.send, boards)))
        for place, name, board in zip(places, names, boards, strict=True):
            place.enter_context(queues.occupied(name, submit.send_group, board))

    async def send_through(board: BoardContext, place: ExitStack, sharing: Transport) -> Result | None:
        with place:
            return await score.send(board.through(sharing))

    send = partial(side_by_side, transport, [partial(send_through, *each) for each in zip(boards, places, strict=True)])
    if transport.turns and not (queues and is_queued) and (turns := list(filter(None, map(score.turn, boards)))):
        # Calls that run side by side cannot wait for turns of their own, so one turn is taken for all the boards.
        return await transport.turns.take(turns, send)
    try:
        return await send()
    finally:
        for place in places:
            place.close()
