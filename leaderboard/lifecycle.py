"""Calls on a board as a whole: create, expire, reset, delete."""

import math
from dataclasses import replace
from typing import Unpack

from leaderboard import checks, keys, scripts
from leaderboard.checks import Number
from leaderboard.errors import InvalidInputError, StaleLayoutError, explain
from leaderboard.handle import Handle, locate
from leaderboard.layout import Layout
from leaderboard.rules import RuleChanges, Rules
from leaderboard.season import MAX_SECONDS
from leaderboard.steps import Steps, call
from leaderboard.writes import parked_key

_WHOLE_BOARD_KEYS = ("seasons", "members", "moves", "rebuilding", "ids", "ids-old")


class LifecycleCalls(Handle):
    @call
    def create(self, **changes: Unpack[RuleChanges]) -> Steps[Rules]:
        """Store the rules, and rebuild the tie index if it is out of step. Rules left out keep their values."""
        if (yield from self._locate()).owner != self.name:
            raise explain("RANKTOP WHOLE_GAME", self.name)
        while True:
            old, now, _ = yield from locate(self._link, self.name)
            rules = old.rules.changed(changes, now)
            if self._in_game and not rules.leagues:
                raise InvalidInputError("a game needs leagues, lowest first, as in leagues=['bronze', 'gold']")
            try:
                if rules.dump() != old.stored:
                    yield from self._store_rules(old, rules, now)
                break
            except StaleLayoutError:
                continue
        for season in reversed((yield from self._each_season())):
            if old.rules.ties not in ("shared", rules.ties):
                outdated = replace((yield from season._locate()), rules=old.rules)
                unused = [key for league in outdated.sheets for key in outdated.index_keys(league)]
                yield from self._link.command("UNLINK", *unused)
            yield from season._reindex()
        yield from self._locate()
        return rules

    def _store_rules(self, old: Layout, rules: Rules, now: int) -> Steps[None]:
        new = Layout.at(old.owner, old.db, rules.dump(), rules, now)
        for league in set(new.sheets) - set(old.sheets) - {None}:
            if (yield from locate(self._link, new.board_name(league)))[2]:
                raise explain("RANKTOP KEY_TAKEN", self.name)
        request = {
            "rules": new.stored,
            "fixed": old.rules.fixed_by_scores(rules),
            "cap": rules.cap if rules.cap != old.rules.cap else None,
            "reindex": rules.ties not in ("shared", old.rules.ties),
            "listeners": [new.listener(league) for league in {None, *old.sheets, *new.sheets}],
        }
        new_sets = set(map(new.set_key, new.sheets)) - set(map(old.set_key, old.sheets))
        declared = (*old.keys, *parked_key(old), old.side("rebuilding"), *new_sets)
        yield from self._link.evaluate(
            scripts.load("create"), declared, (*old.arguments, scripts.pack(request)), self.name
        )

    def _reindex(self) -> Steps[None]:
        """Bring each tie index of one season in line with its set."""
        layout = yield from self._locate()
        if layout.rules.ties != "shared":
            for sheet in range(1, len(layout.sheets) + 1):
                yield from self._rebuild("prune", sheet)
                yield from self._rebuild("fill", sheet)
            yield from self._rebuild("release", 1)

    def _rebuild(self, step: str, sheet: int) -> Steps[None]:
        cursor = None
        while cursor != "0":
            _, cursor = yield from self._run("rebuild", {"step": step, "sheet": sheet, "cursor": cursor or "0"})

    @call
    def set_expiry(self, seconds: Number | None) -> Steps[None]:
        """Delete the scores after so many seconds, or with None never. It holds for an empty board too."""
        if seconds is not None and not 0 <= checks.score(seconds, "seconds") <= MAX_SECONDS:
            raise InvalidInputError("an expiry must be from 0 seconds to 100 years away, or None for never")
        yield from self._run("expire", None if seconds is None else math.ceil(seconds * 1000), parked_key)

    @call
    def reset(self) -> Steps[None]:
        """Empty the board and clear its expiry. Rules, bans, league places and other seasons stay."""
        return self._reset()

    def _reset(self) -> Steps[None]:
        yield from self._run("reset", None, lambda layout: (*parked_key(layout), *layout.id_keys))

    @call
    def delete(self) -> Steps[bool]:
        """Delete the board or game with all its seasons and rules. Gives whether there was one."""
        layout = yield from self._locate()
        if layout.owner != self.name or self._season is not None:
            raise InvalidInputError(f"delete applies to all of {layout.owner!r}; reset empties one season")
        for season in (yield from self._each_season())[:-1]:
            yield from season._reset()
        if layout.season:
            # A season that only other programs wrote is in no list.
            pattern = keys.literal(keys.stem(self.name)) + "[/:]*"
            yield from self._link.scan(
                lambda found: self._unlink([*filter(layout.is_past_sheet, found)]), pattern, "zset"
            )
        if layout.rules.profiles == keys.own_profiles(self.name):
            yield from self._link.scan(self._unlink, keys.literal(layout.rules.profiles) + "*", "hash")
        _, found = yield from self._run(
            "delete", layout.listener(None), lambda at: (*parked_key(at), *map(at.side, _WHOLE_BOARD_KEYS))
        )
        return bool(found)

    def _unlink(self, found: list[str]) -> Steps[None]:
        if found:
            yield from self._link.command("UNLINK", *map(checks.encode, found))
