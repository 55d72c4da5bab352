"""Calls that change scores."""

from collections.abc import Callable, Iterable
from typing import Any

from leaderboard import batch, checks
from leaderboard.checks import Number, PlayerId
from leaderboard.errors import InvalidInputError, LeaderboardError, explain
from leaderboard.handle import Handle
from leaderboard.layout import Layout
from leaderboard.profiles import ProfileFields, profile_key
from leaderboard.rules import CHOICES
from leaderboard.scripts import unpack
from leaderboard.steps import Steps, call
from leaderboard.values import Batch, Result

# Rows in one script call. Each takes a few milliseconds at most on a board of a million players.
_PLAIN_STEP, _PLANNED_STEP = 1000, 200


def _mode(mode: str | None) -> str | None:
    return None if mode is None else checks.choice(mode, "mode", CHOICES["mode"])


def _optional(value: object, what: str) -> str | None:
    return None if value is None else checks.new_id(value, what)


def _batch_field(batch_id: object) -> str:
    return "batch:" + checks.new_id(batch_id, "an id")


def _id_keys(layout: Layout) -> tuple[bytes, ...]:
    return layout.id_keys


def parked_key(layout: Layout) -> tuple[bytes, ...]:
    return (layout.seasonal("parked"),)


class WriteCalls(Handle):
    @call
    def submit(
        self,
        player: PlayerId,
        score: Number,
        *,
        id: str | int | None = None,
        mode: str | None = None,
        only_existing: bool = False,
        league: str | None = None,
        profile: ProfileFields | None = None,
    ) -> Steps[Result]:
        """Apply one score, exactly once. A repeat of `id` for the same player within a day changes nothing."""
        return self._submit(player, score, id, mode, only_existing, league, profile)

    def _submit(
        self,
        player: PlayerId,
        score: Number,
        id: str | int | None,
        mode: str | None = None,
        only_existing: bool = False,
        league: str | None = None,
        profile: ProfileFields | None = None,
    ) -> Steps[Result]:
        item = [checks.new_id(player), checks.score(score), _mode(mode), bool(only_existing)]
        if league is not None or id is not None or profile is not None:
            item += [_optional(league, "a league's name"), _optional(id, "an id")]
        if profile is not None and (fields := checks.profile(profile)):
            return self._result(item[0], (yield from self._submit_with_profile(item, fields)))
        return self._result(item[0], (yield self._link.share(self._submit_all, item)))

    def _submit_all(self, items: list[Any]) -> Steps[tuple[Layout, list[Any]]]:
        """The script's outcome for each item: a result, or the text of a refusal."""
        return self._run("submit", items, _id_keys if len(items) > 1 or len(items[0]) > 5 else None)

    def _submit_with_profile(self, item: list[Any], fields: list[str]) -> Steps[Any]:
        yield from self._link.reach()
        if not self._link.cluster:
            items = [[*item, fields]]
            return (yield from self._run("submit", items, lambda at: (*at.id_keys, profile_key(at, item[0]))))[1][0]
        # The profile lies in another slot, so it follows a score that was accepted. HLEN meets most refusals first.
        key = profile_key((yield from self._locate()), item[0])
        yield from self._link.command("HLEN", key, board=self.name)
        outcome = (yield from self._submit_all([item]))[1][0]
        result = self._result(item[0], outcome)
        if result.score is not None and not result.duplicate:
            try:
                yield from self._link.command("HSET", key, *map(checks.encode, fields), board=self.name)
            except LeaderboardError as error:
                error.args = (f"the score counted, but its profile was not stored: {error}",)
                raise
        return outcome

    def _checked(self, outcome: Any) -> Any:
        if type(outcome) is str:
            raise explain(outcome, self.name)
        return outcome

    def _result(self, player: Any, outcome: Any) -> Result:
        score, rank, old, before, league, season, duplicate = self._checked(outcome)
        return Result(
            player,
            None if score is False else float(score),
            rank or None,
            None if old is False else float(old),
            before or None,
            league or None,
            season or None,
            duplicate,
        )

    @call
    def submit_many(
        self,
        pairs: Iterable[tuple[PlayerId, Number]],
        *,
        id: str | int | None = None,
        mode: str | None = None,
        only_existing: bool = False,
        league: str | None = None,
        singly: bool = False,
        progress: Callable[[int], object] | None = None,
    ) -> Steps[Batch]:
        """Apply any number of (player, score) pairs in order, each exactly once, in short atomic steps.

        With an `id`, a repeat of a batch that was cut short applies only the rest. `progress` is told the
        number of rows done after each step. `singly` makes each row a step, with a `score` event of its own.
        """
        if not (progress is None or callable(progress)):
            raise InvalidInputError("progress must be a function")
        players, scores = batch.checked(pairs)
        request = {
            "id": None if id is None else _batch_field(id),
            "total": len(players),
            "singly": singly,
            "mode": _mode(mode),
            "only_existing": bool(only_existing),
            "league": _optional(league, "a league's name"),
        }
        done = skipped = 0
        while done < len(players):
            rules = (self._layout or (yield from self._locate())).rules
            end = done + (1 if singly else _PLANNED_STEP if rules.leagues or rules.ties != "shared" else _PLAIN_STEP)
            amounts = scores[done:end]
            step = {"players": players[done:end], "amounts": list(map(repr, amounts)), "rows": len(amounts)}
            state = {"reach": float(sum(map(abs, amounts))), "done": done, "skipped": skipped}
            try:
                done, skipped, *_ = (yield from self._run("batch", request | step | state, _id_keys))[1]
            except LeaderboardError as error:
                if done:
                    error.args = (f"{error} (the batch was applied up to row {done:,})",)
                raise
            if progress:
                progress(done)
        return Batch(done - skipped, skipped)

    @call
    def batch_progress(self, id: str | int) -> Steps[int | None]:
        """How many rows of the batch with this id are done, or None if the board does not know it."""
        field = checks.encode(_batch_field(id))
        records = yield from self._link.pipeline([("HGET", key, field) for key in (yield from self._locate()).id_keys])
        return next((int(unpack(record)[0]) for record in records if record), None)

    @call
    def forget_batch(self, id: str | int) -> Steps[None]:
        """Free a batch's id, so that it counts again."""
        field = checks.encode(_batch_field(id))
        yield from self._link.pipeline([("HDEL", key, field) for key in (yield from self._locate()).id_keys])

    @call
    def remove(self, player: PlayerId) -> Steps[bool]:
        """Remove a player's score, but not the profile. Gives whether there was one."""
        return self._change_player("remove", checks.existing_id(player))

    @call
    def ban(self, player: PlayerId) -> Steps[bool]:
        """Hide a player in every season and league, and refuse their scores. Gives whether that is new."""
        player, seasons = checks.existing_id(player), (yield from self._each_season())
        banned = yield from seasons.pop()._change_player("ban", player)
        # Listed again, in case the season turned meanwhile.
        for season in (yield from self._each_season())[:-1]:
            yield from season._change_player("ban", player)
        return banned

    @call
    def unban(self, player: PlayerId) -> Steps[bool]:
        """Lift a ban and bring the player's scores back. Gives whether there was a ban."""
        player = checks.existing_id(player)
        for season in (yield from self._each_season()):
            freed = yield from season._change_player("unban", player)
        return freed

    def _change_player(self, action: str, player: str, league: str | None = None) -> Steps[bool]:
        request = {"action": action, "player": player, "league": league}
        return bool((yield from self._run("player", request, parked_key))[1])
