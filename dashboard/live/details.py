"""What a frame shows beyond its snapshot. It is read at a slower pace, and never holds a frame up."""

from contextlib import suppress

from dashboard.live.distribution import Distribution, read_distribution
from dashboard.live.frame import View
from dashboard.live.names import Names
from dashboard.live.pacing import contents
from dashboard.live.race import RUNNERS, Race, RaceRecorder
from leaderboard import AsyncLeaderboard, ConflictError, NotPermittedError, Snapshot, Submission

MOST_SUBMISSIONS = 5


class Details:
    def __init__(self, board: AsyncLeaderboard, recorder: RaceRecorder) -> None:
        self._board, self.recorder, self._names = board, recorder, Names()
        self.race: Race | None = None
        self.distribution: Distribution | None = None
        self.submissions: dict[str, tuple[Submission, ...]] = {}
        """The picked player's latest."""
        self._submissions_as_of: object = None

    async def read(self, view: View, snapshot: Snapshot, now: float) -> None:
        """`snapshot` is the latest of the board on screen."""
        await self._read_submissions(view.player, snapshot)
        self.distribution = (
            await read_distribution(self._board, view.bars, snapshot.rules.display)
            if view.chart == "distribution"
            else None
        )
        self.race = await self._read_race(view.player, now) if view.chart == "race" else None

    async def _read_submissions(self, player: str | None, snapshot: Snapshot) -> None:
        if player is None or not snapshot.rules.history:
            self.submissions, self._submissions_as_of = {}, None
        elif (state := (player, snapshot.season, snapshot.updates, contents(snapshot))) != self._submissions_as_of:
            with suppress(ConflictError, NotPermittedError):
                self.submissions = {player: tuple(await self._board.history(player, MOST_SUBMISSIONS))}
            self._submissions_as_of = state

    async def _read_race(self, player: str | None, now: float) -> Race:
        top = await self._board.snapshot(1, RUNNERS, player, 0)
        players = [entry.player for entry in (*top.rows, *top.around)]
        await self._names.load(self._board, top.rules, players, None, now)
        return await self.recorder.read(self._board, top, player, self._names.name)
