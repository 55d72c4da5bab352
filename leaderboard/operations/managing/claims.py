"""Hands each ended season to one worker of a job at a time, until one of them marks it as done.

A board that has an end and no seasons counts as one season, which is stored with the end 0. So that season stays done
wherever the board's end is moved.
"""

import logging
import os
from contextlib import suppress
from datetime import UTC, datetime
from functools import partial

from leaderboard.model import checks
from leaderboard.model.checks import Length
from leaderboard.model.errors import (
    ClaimLostError,
    ConflictError,
    InvalidInputError,
    LeaderboardError,
    RulesChangedError,
)
from leaderboard.model.seasons import FINAL, Season
from leaderboard.operations.writing import dates
from leaderboard.storage import keys, scripts
from leaderboard.storage.binding import BoundScript, bind, with_more_keys
from leaderboard.storage.context import BoardContext
from leaderboard.storage.layout import HELD_KEYS, Layout
from leaderboard.storage.refusals import refusal
from leaderboard.storage.scripts import Script

LEASE = 30
_LONGEST_LEASE = 86_400
_SEASONS_IN_A_STEP = 100
_log = logging.getLogger("leaderboard")


class Lease:
    """One worker's hold on a season. It is renewed in the background until `stop_renewing`."""

    def __init__(
        self, owner: BoardContext, season: Season, attempt: int, request: dict[str, object], seconds: float
    ) -> None:
        self.season, self.attempt, self._owner = season, attempt, owner
        # An update passes any lock, since the claim could lapse while it waited.
        self._request = request | {"label": season.label, "passes": ""}
        end = 0 if season.label == FINAL else round(season.end * 1000)
        self._request |= {"season_start": round(season.start * 1000), "season_end": end}
        self._is_settled = False
        self.stop_renewing = owner.transport.repeat(seconds / 3, self._renew)

    @property
    def season_choice(self) -> Season | int:
        """What `season` takes to give the claimed standings."""
        return 0 if self.season.label == FINAL else self.season

    async def _renew(self) -> None:
        try:
            await self._owner.run(scripts.UPDATE_CLAIM, self._request)
        except LeaderboardError as error:
            if not self._is_settled:
                _log.warning(
                    "the claim on season %s of %r was not renewed: %s", self.season.label, self._owner.name, error
                )
            if isinstance(error, ClaimLostError):
                self.stop_renewing()

    async def mark_done(self) -> None:
        if not await self._settle({"done": True}):
            raise ConflictError(
                f"season {self.season.label} of {self._owner.name!r} passed keep while it was claimed, so its "
                "standings may have been read as empty; raise keep"
            )

    async def release(self) -> None:
        with suppress(ClaimLostError):
            await self._settle({"lease": 0})

    async def _settle(self, how: dict[str, object]) -> bool:
        """Returns whether the season is still kept."""
        if self._is_settled:
            return True
        self._is_settled = True
        self.stop_renewing()
        try:
            _, is_kept = await self._owner.run(scripts.UPDATE_CLAIM, self._request | how)
        except BaseException:
            self._is_settled = False
            raise
        return bool(is_kept)


async def pending(board: BoardContext, job: str, since: object) -> list[Season]:
    while True:
        with suppress(RulesChangedError):
            return (await _pending(board, job, since))[1]


async def jobs(board: BoardContext) -> dict[str, list[Season]]:
    layout = await board.locate()
    owner, found = board.owner(layout), {}
    if layout.rules.every or layout.rules.ends:
        for field, value in (await board.transport.command("HGETALL", layout.board_key("claims"))).items():
            if field.startswith(b":"):
                # How far the job has come. It may have begun with `since`, and earlier seasons do not wait for it.
                job, since = checks.decode(field[1:]), float(value) and datetime.fromtimestamp(float(value) / 1000, UTC)
                found[job] = await pending(owner, job, since)
    return dict(sorted(found.items()))


async def _pending(board: BoardContext, job: str, since: object) -> tuple[Layout, list[Season], int | None]:
    """The whole board's layout, the pending seasons oldest first, and the time up to which the job had seen seasons."""
    job, named = checks.new_id(job, "a job's name"), await board.locate()
    owner = board.owner(named)
    layout = named if owner is board else await owner.locate()
    if named.league:
        raise refusal("WHOLE_GAME", board.name)
    schedule, ends = layout.rules.schedule(), layout.rules.ends
    has_ended = ends and ends.timestamp() * 1000 <= layout.located_at
    since = since.start if isinstance(since, Season) else since
    start = dates.resolve(since, layout, "start") // 1000 if since else 0
    if not (schedule and layout.current):
        if not ends:
            raise InvalidInputError(f"{board.name!r} has no seasons and no end, or has not been created")
        is_due = has_ended and ends.timestamp() * 1000 > start
        is_pending = is_due and await owner.run_under(layout, scripts.FINAL_IS_PENDING, {"job": job})
        return layout, [Season(FINAL, 0, ends.timestamp())] if is_pending else [], None
    through = round((layout.current.end if has_ended else layout.current.start) * 1000)
    request = {"job": job, "since": start, "through": str(through)}
    steps = await owner.run_in_steps(layout, scripts.PENDING_SEASONS, request)
    seasons = (schedule.labelled(label) for step in steps for label in step["labels"])
    return layout, list(filter(None, seasons)), steps[0]["seen_through"] or None


async def claim(board: BoardContext, job: str, since: object, length: Length) -> Lease | None:
    if not 1 <= (seconds := checks.score(length, "a lease")) <= _LONGEST_LEASE:
        raise InvalidInputError("a lease must last from one second to a day")
    while True:
        with suppress(RulesChangedError):
            return await _claim(board, job, since, seconds)


async def _claim(board: BoardContext, job: str, since: object, seconds: float) -> Lease | None:
    layout, seasons, seen_through = await _pending(board, job, since)
    owner, current = board.owner(layout), layout.current
    if layout.rules.keep == 0:
        raise ConflictError(f"{owner.name!r} has keep=0, so a season is gone as soon as it ends; raise keep")
    if layout.unstored:
        return None
    if seen_through and seen_through < float(layout.kept_after):
        _log.warning(
            "seasons of %r have passed keep before the job %r did them; any that were played are lost", owner.name, job
        )
    held = {"job": checks.new_id(job), "token": os.urandom(12).hex(), "lease": round(seconds * 1000)}
    seen = {"seen_through": str(round((seasons[0] if seasons else current).start * 1000)) if current else "0"}
    for start in range(0, len(seasons) or 1, _SEASONS_IN_A_STEP):
        some = {season.label: season for season in seasons[start : start + _SEASONS_IN_A_STEP]}
        request = held | seen | {"labels": list(some)}
        if claimed := await owner.run_under(layout, scripts.CLAIM, request, partial(_bind, list(some))):
            label, attempt = claimed
            return Lease(owner, some[label], attempt, held, seconds)
    return None


async def warn_if_claimed(owner: BoardContext, old: Layout) -> None:
    """Call this before the board's end is moved."""
    if label := await owner.run_under(old, scripts.FIRST_CLAIMED, None):
        _log.warning(
            "season %s of %r has been claimed, and a job that has done it will not get it again after the new end; "
            "to pay out again, use a new name",
            label,
            owner.name,
        )


def _bind(labels: list[str], layout: Layout, script: Script) -> BoundScript:
    waiting = (keys.metadata(layout.owner, HELD_KEYS["WAITING"], None, layout.label and label) for label in labels)
    return with_more_keys(bind(layout, script), list(map(checks.encode, waiting)))
