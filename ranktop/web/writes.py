"""POST /api/scores, /api/matches, /api/rankings and /api/transfers."""

import hmac
from collections.abc import Mapping, Sequence
from itertools import groupby
from reprlib import repr as brief
from typing import NamedTuple

from starlette.requests import Request
from starlette.responses import Response

from dashboard.web.payloads import Json
from dashboard.web.published import NotPublishedError, Published
from leaderboard import AsyncServer, InvalidInputError, LeaderboardError, Snapshot, UnavailableError, checks
from ranktop.web import idempotency
from ranktop.web.bodies import MOST_ITEMS, Entered, Item, Score, read_json
from ranktop.web.errors import ApiError
from ranktop.web.responses import json_response
from ranktop.web.validation import validated

Outcome = Json | ApiError
_Checked = tuple[list[Item], dict[str, str]]
"""The items, and for each name among them the whole board or game that it belongs to."""
_NOT_SENT = ApiError(503, "unavailable", "this was not sent, since the Redis server stopped answering")


class Writing(NamedTuple):
    """What taking scores needs."""

    server: AsyncServer
    """It must not be a view, since a view cannot write."""
    token: str
    names: str | None = None
    name_field: str | None = None
    """`names` and `name_field` are as for `AsyncServer.view`."""

    def settable_fields(self, profiles: str) -> set[str]:
        """The fields that may be set in an application's hashes with the prefix `profiles`: at most the name's."""
        if self.names == f"{profiles}{{id}}":
            return {self.name_field or "name"}
        return {self.name_field} if self.name_field and not self.names else set()


class _Reach(NamedTuple):
    """What an item would touch. Most items of a list touch the same things, which are checked only once."""

    board: str
    names_league: bool
    profile_fields: frozenset[str]

    @classmethod
    def of(cls, item: Item) -> "_Reach":
        profile = item.profile if isinstance(item, Score) else None
        return cls(item.board, isinstance(item, Entered) and item.league is not None, frozenset(profile or ()))


class Writes:
    def __init__(self, published: Published, writing: Writing) -> None:
        self._published, self._writing = published, writing
        self._server, self._token = writing.server, checks.encode(writing.token)
        self._keys = idempotency.Keys()

    async def close(self) -> None:
        await self._server.close()

    async def post(self, kind: type[Item], request: Request) -> Response:
        self._check_token(request)
        key, body = idempotency.key_of(request), await read_json(request)
        is_list = type(body) is list
        try:
            items, owners = await (self._checked_list(body, kind) if is_list else self._checked(body, kind))
            is_new_key = key is not None and self._keys.use(key, items)
            outcomes = await self._submit(items, owners)
        except (LeaderboardError, NotPublishedError) as error:
            raise ApiError.of(error, is_trusted=True) from None
        except RecursionError:
            raise ApiError(400, "invalid", "the body is nested too deeply") from None
        failures = [each for each in outcomes if isinstance(each, ApiError)]
        if not failures:
            return json_response(outcomes if is_list else outcomes[0])
        if key and is_new_key and len(failures) == len(items) and all(each.status < 500 for each in failures):
            self._keys.release(key)
        raise _list_error(outcomes, failures) if is_list else failures[0]

    def _check_token(self, request: Request) -> None:
        scheme, _, token = request.headers.get("authorization", "").partition(" ")
        if scheme.lower() != "bearer" or not hmac.compare_digest(token.strip().encode("latin-1"), self._token):
            raise ApiError(
                401, "unauthorized", "send the header Authorization: Bearer, with the server's RANKTOP_TOKEN"
            )

    async def _checked(self, given: object, kind: type[Item]) -> _Checked:
        item = validated(given, kind)
        await self._check_reach(_Reach.of(item))
        return [item], {item.board: item.board}

    async def _check_reach(self, reach: _Reach) -> None:
        """The token reaches the published boards, and nothing else in Redis."""
        name = reach.board
        if name not in self._published.names:
            await self._published.read(name)
        elif reach.names_league and (await self._published.read(name)).snapshot.owner != name:
            raise InvalidInputError(f"league goes only with a whole game, and {name!r} is a part of one")
        if reach.profile_fields:
            rules = await self._server.board(name).rules()
            refused = reach.profile_fields - self._writing.settable_fields(rules.profiles)
            if refused and rules.has_application_profiles:
                raise InvalidInputError(
                    f"the profiles of {name!r} are an application's hashes, so {brief(min(refused))} cannot be set; "
                    "only the field that `ranktop web --name-field` names can"
                )

    async def _checked_list(self, body: list[object], kind: type[Item]) -> _Checked:
        """A list with a malformed item is refused whole."""
        if len(body) > MOST_ITEMS:
            raise ApiError(413, "too_large", f"a list may have at most {MOST_ITEMS:,} items")
        items: list[Item] = []
        allowed: set[_Reach] = set()
        states: dict[str, Snapshot] = {}
        for number, given in enumerate(body):
            try:
                item = validated(given, kind)
                if (reach := _Reach.of(item)) not in allowed:
                    await self._check_reach(reach)
                    allowed.add(reach)
                if item.board not in states:
                    states[item.board] = await self._server.board(item.board).info()
                item.check_against(states[item.board])
            except (InvalidInputError, NotPublishedError) as error:
                cause = ApiError.of(error)
                message = f"item {number}: {error}. Nothing in the list has counted"
                raise ApiError(cause.status, cause.fields["error"], message, item=number) from None
            items.append(item)
        return items, {name: state.owner for name, state in states.items()}

    async def _submit(self, items: Sequence[Item], owners: Mapping[str, str]) -> list[Outcome]:
        """A board's or game's items keep their order, which decides ranks, ties and what an undo takes back."""
        outcomes: list[Outcome] = [_NOT_SENT] * len(items)
        numbers = list(range(len(items)))
        if len(items) > 1 and not _changes_a_profile_twice(items):
            numbers.sort(key=lambda number: owners[items[number].board])
        for name, run in groupby(numbers, lambda number: items[number].board):
            places = list(run)
            sent = await items[0].submit_each(self._server.board(name), [items[number] for number in places])
            for number, each in zip(places, sent, strict=False):
                outcomes[number] = ApiError.of(each, is_trusted=True) if isinstance(each, LeaderboardError) else each
            if isinstance(sent[-1], UnavailableError):
                break
        return outcomes


def _changes_a_profile_twice(items: Sequence[Item]) -> bool:
    """Boards share profiles, so the order across boards then matters too."""
    given = {(str(item.player), repr(item.profile)) for item in items if isinstance(item, Score) and item.profile}
    return len(given) > len(dict(given))


def _list_error(outcomes: Sequence[Outcome], failures: Sequence[ApiError]) -> ApiError:
    """Reports the worst failure: first a write that may have counted, and then one that is worth sending again."""
    worst = max(failures, key=lambda each: (each.fields["error"] == "uncertain", each.status >= 500))
    number, counted = outcomes.index(worst), len(outcomes) - len(failures)
    message = f"item {number}: {worst}. {counted:,} of the {len(outcomes):,} items counted; results has each outcome"
    results = [each.fields if isinstance(each, ApiError) else each for each in outcomes]
    return ApiError(worst.status, worst.fields["error"], message, item=number, results=results)
