"""Players' profiles: one hash each, under the prefix that a board's rules name."""

from collections.abc import Iterable, Mapping, Sequence

from leaderboard import checks
from leaderboard.checks import PlayerId
from leaderboard.errors import InvalidInputError
from leaderboard.handle import Handle
from leaderboard.layout import Layout
from leaderboard.steps import Steps, call
from leaderboard.values import Profile

ProfileFields = Mapping[str, str | int]
_STEP = 1000


def profile_key(layout: Layout, player: str) -> bytes:
    return checks.encode(layout.rules.profiles + player)


class ProfileCalls(Handle):
    @call
    def set_profile(self, player: PlayerId, fields: ProfileFields) -> Steps[None]:
        """Store fields such as `username` and `avatar`. Other fields keep their values."""
        flat, layout = checks.profile(fields), (yield from self._locate())
        key = profile_key(layout, checks.new_id(player))
        if flat:
            yield from self._link.command("HSET", key, *map(checks.encode, flat), board=checks.decode(key))

    @call
    def set_profiles(self, profiles: Mapping[str, ProfileFields]) -> Steps[None]:
        """Store many profiles, a thousand to a round trip. A key of another type is left alone."""
        if not isinstance(profiles, Mapping):
            raise InvalidInputError("set_profiles takes a mapping from players to their fields")
        rows = [(checks.new_id(player), checks.profile(fields)) for player, fields in profiles.items() if fields]
        layout = yield from self._locate()
        for start in range(0, len(rows), _STEP):
            step = rows[start : start + _STEP]
            yield from self._link.pipeline(
                [("HSET", profile_key(layout, player), *map(checks.encode, flat)) for player, flat in step]
            )

    @call
    def profile(self, player: PlayerId) -> Steps[Profile]:
        """A player's fields; empty if there are none."""
        players = [checks.existing_id(player)]
        return (yield from self._profiles((yield from self._locate()), players))[0]

    @call
    def profiles(self, players: Iterable[PlayerId], fields: Sequence[str] = ()) -> Steps[dict[str, Profile]]:
        """Many players' profiles: the given fields, or all."""
        ids = [checks.existing_id(player) for player in checks.listed(players, "players")]
        fields = [checks.new_id(field, "a field's name") for field in checks.listed(fields, "fields")]
        found = yield from self._profiles((yield from self._locate()), ids, fields)
        return dict(zip(ids, found, strict=True))

    @call
    def delete_profile(self, player: PlayerId) -> Steps[bool]:
        """Delete a profile, for every board that shares it. Gives whether there was one."""
        key = profile_key((yield from self._locate()), checks.existing_id(player))
        if not (yield from self._link.command("HLEN", key, board=checks.decode(key))):
            return False
        yield from self._link.command("UNLINK", key)
        return True

    def _profiles(self, layout: Layout, players: Sequence[str], fields: Sequence[str] = ()) -> Steps[list[Profile]]:
        command = "HMGET" if fields else "HGETALL"
        found: list[Profile] = []
        for start in range(0, len(players), _STEP):
            wanted = [(command, profile_key(layout, player), *fields) for player in players[start : start + _STEP]]
            for reply in (yield from self._link.pipeline(wanted)):
                pairs = () if not reply else zip(fields, reply, strict=True) if fields else reply.items()
                found.append({checks.decode(name): checks.decode(value) for name, value in pairs if value is not None})
        return found
