"""What every call of a board stands on: finding its keys, and running a script on them."""

import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any, Self, TypeVar

from leaderboard import checks, keys, scripts
from leaderboard.errors import InvalidInputError, RebuildingError, StaleLayoutError, explain
from leaderboard.layout import Layout
from leaderboard.link import Link
from leaderboard.retry import Retry
from leaderboard.rules import DEFAULTS, HALL, Rules
from leaderboard.steps import Steps

ExtraKeys = Callable[[Layout], Sequence[bytes]]
H = TypeVar("H", bound="Handle")
MAX_SEASONS_BACK = 10_000


def locate(link: Link, name: str) -> Steps[tuple[Layout, int, bool]]:
    """The layout that `name`'s own rules give now, the server's time in ms, and whether the name is in use."""
    yield from link.reach()
    if link.cluster and keys.hash_tag(name) is None:
        raise InvalidInputError(f"on a cluster, the braces in {name!r} must enclose a hash tag, as in {{game}}:scores")
    wanted = checks.encode(keys.side(name, "rules")), checks.encode(name)
    stored, now, is_key = scripts.unpack((yield from link.evaluate(scripts.load("locate"), wanted, (), name)))
    return Layout.at(name, link.db, stored, Rules.load(stored, name), now), now, bool(stored or is_key)


def in_season(layout: Layout, wanted: int | str) -> Layout:
    """The same board in the season with a label, or so many seasons back."""
    schedule = layout.rules.schedule()
    if schedule is None or layout.current is None:
        raise InvalidInputError(f"{layout.owner!r} has no seasons")
    label = wanted if isinstance(wanted, str) else layout.rules.shift(layout.current, wanted).label
    season = schedule.labelled(label)
    if season is None:
        raise InvalidInputError(f"{layout.owner!r} has no season {wanted}; the current one is {layout.current.label}")
    return replace(layout, season=season, follows_clock=not isinstance(wanted, str))


class Handle:
    name: str
    _in_game = False
    """Set on a game and its leagues, whose scores must never fall into a plain board of that name."""

    def _attach(self, link: Link, name: str, season: int | str | None = None) -> Self:
        self.name = checks.new_id(name, "a board's name")
        if self.name.startswith(keys.RESERVED):
            raise InvalidInputError(f"names that start with {' or '.join(keys.RESERVED)} are ranktop's own")
        self._link, self._season = link, season
        self._layout: Layout | None = None
        if season is None and not self._in_game and not set(self.name) & set("/}"):
            # Most boards have no rules, so the first call goes out on that guess.
            self._layout = Layout(self.name, link.db, "", DEFAULTS)
        return self

    def _sibling(self, name: str, season: int | str | None = None) -> Self:
        return object.__new__(type(self))._attach(self._link, name, season)

    def _league(self, kind: type[H], league: str) -> H:
        board = object.__new__(kind)
        board._in_game = True
        return board._attach(self._link, f"{self.name}/{league}", self._season)

    def __repr__(self) -> str:
        season = "" if self._season is None else f" season {self._season}"
        return f"<{type(self).__name__} {self.name!r}{season} on {self._link.label}>"

    def season(self, which: int | str) -> Self:
        """This board in another season: by its label, or -1 for the last one and 0 for the current."""
        if isinstance(which, int):
            checks.whole(which, "a season", -MAX_SEASONS_BACK)
            return self._sibling(self.name, str(which) if which > 0 else which or None)
        return self._sibling(self.name, checks.new_id(which, "a season's label"))

    def _locate(self) -> Steps[Layout]:
        """Ask the server what the name stands for now."""
        layout, settled = yield from self._locate_part()
        if layout is None:
            layout, _, in_use = yield from locate(self._link, self.name)
            # `arena/gold` may yet turn out to be a league, so it is looked up again until it is in use.
            settled = settled or in_use
        if self._season is not None:
            layout = in_season(layout, self._season)
        self._layout = layout if settled and (layout.rules.leagues or not self._in_game) else None
        return layout

    def _locate_part(self) -> Steps[tuple[Layout | None, bool]]:
        """The layout if the name is a league, hall or season of another board, and whether the answer lasts."""
        game, _, league = self.name.rpartition("/")
        parts = keys.parse_sheet(self.name)
        for owner, part, label in filter(None, (parts, (game, league, None) if game and league else None)):
            if self._link.cluster and keys.hash_tag(owner) is None:
                continue
            layout, _, _ = yield from locate(self._link, owner)
            schedule = layout.rules.schedule()
            if part in layout.sheets and (label is None or (schedule and schedule.labelled(label))):
                layout = replace(layout, league=part)
                return (in_season(layout, label) if label else layout), True
            if layout.rules.leagues and not parts and not (yield from locate(self._link, self.name))[2]:
                choices = ", ".join((*layout.rules.leagues, HALL))
                raise InvalidInputError(f"the game {owner!r} has no league {league!r}; it has {choices}")
        return None, not (parts or game)

    def _run(self, script: str, request: object, extra: ExtraKeys | None = None) -> Steps[tuple[Layout, Any]]:
        """Run a script on the board's keys as they are now. Gives the layout that held, and the reply."""
        loaded, packed = scripts.load(script), scripts.pack(request)
        layout, retry, misses = self._layout, None, 0
        while True:
            layout = layout or (yield from self._locate())
            if self._in_game and not layout.rules.leagues and script in ("submit", "batch"):
                raise explain("RANKTOP NOT_A_GAME", self.name)
            declared = (*layout.keys, *extra(layout)) if extra else layout.keys
            try:
                reply = yield from self._link.evaluate(loaded, declared, (*layout.arguments, packed), self.name)
                return layout, scripts.unpack(reply)
            except (StaleLayoutError, RebuildingError) as error:
                layout = self._layout = None
                misses += 1
                if misses > 3 or isinstance(error, RebuildingError):
                    retry = retry or Retry(self._link, time.time())
                    yield from retry.wait(error)

    def _ask(self, *question: object) -> Steps[tuple[Layout, Any]]:
        return self._run("read", question)

    def _pinned(self) -> Steps[Self]:
        """This board in the season that it shows now, for a read of many steps during which the season may turn."""
        label = (yield from self._locate()).label
        return self if label is None else self._sibling(self.name, label)

    def _each_season(self) -> Steps[list[Self]]:
        """The whole board or game in each past season that it keeps, and last in the current one."""
        layout, labels = yield from self._ask("seasons")
        past = [label for label in labels if layout.current and label != layout.current.label]
        return [self._sibling(layout.owner, label) for label in (*past, None)]
