"""Which keys a board uses in one season, and what lua/parts/board.lua is told about them."""

import json
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from leaderboard import keys
from leaderboard.checks import encode
from leaderboard.rules import HALL, Rules
from leaderboard.scripts import pack
from leaderboard.season import Season

EVENT_VERSION = 1


def _ms(seconds: float) -> int:
    return round(seconds * 1000)


@dataclass(frozen=True)
class Layout:
    owner: str
    db: int
    stored: str
    """The rules as Redis holds them. Each script checks that they still stand."""
    rules: Rules
    league: str | None = None
    season: Season | None = None
    current: Season | None = None
    follows_clock: bool = True
    """False for a season that was chosen by its label, and so stays when the next begins."""

    @staticmethod
    def at(owner: str, db: int, stored: str, rules: Rules, now_ms: int) -> "Layout":
        """A whole board or game, in the season that `now_ms` falls in."""
        schedule = rules.schedule()
        season = schedule.at(now_ms / 1000) if schedule else None
        return Layout(owner, db, stored, rules, season=season, current=season)

    @property
    def label(self) -> str | None:
        return self.season.label if self.season else None

    @property
    def sheets(self) -> tuple[str | None, ...]:
        """The league of each sorted set: a game's leagues and hall, or just None for a board."""
        return (*self.rules.leagues, HALL) if self.rules.leagues else (None,)

    def board_name(self, league: str | None) -> str:
        return f"{self.owner}/{league}" if league else self.owner

    def side(self, kind: str) -> bytes:
        return encode(keys.side(self.owner, kind))

    def seasonal(self, kind: str, league: str | None = None) -> bytes:
        return encode(keys.side(self.owner, kind, league, self.label))

    def set_key(self, league: str | None) -> bytes:
        return encode(keys.sheet(self.owner, league, self.label))

    def is_past_sheet(self, key: str) -> bool:
        owner, league, label = keys.parse_sheet(key) or (None, None, None)
        schedule = self.rules.schedule()
        own = owner == self.owner and league in self.sheets
        return bool(own and schedule and label and label != self.label and schedule.labelled(label))

    def index_keys(self, league: str | None) -> tuple[bytes, ...]:
        ties = self.rules.ties
        return () if ties == "shared" else (self.seasonal(ties, league), self.seasonal(f"{ties}-notes", league))

    @cached_property
    def id_keys(self) -> tuple[bytes, bytes]:
        return self.side("ids"), self.side("ids-old")

    def listener(self, league: str | None) -> dict[str, Any]:
        """Where a sheet's events go, and how each of them begins."""
        name = self.board_name(league)
        fields = {"v": EVENT_VERSION, "board": name, "season": self.label, "type": ""}
        head = json.dumps(fields, separators=(",", ":")).removesuffix('"}')
        return {"channel": keys.channel(self.db, name), "head": head}

    @cached_property
    def keys(self) -> tuple[bytes, ...]:
        found = [self.side("rules"), self.seasonal("deadline"), *map(self.side, ("writers", "writers-old", "bans"))]
        for league in self.sheets:
            found += [self.set_key(league), *self.index_keys(league)]
        if self.rules.ties != "shared":
            found.append(self.side("rebuilding"))
        if self.season:
            found.append(self.side("seasons"))
        if self.rules.leagues:
            found += [self.side("members"), self.side("moves")]
        return tuple(found)

    @cached_property
    def arguments(self) -> tuple[bytes, bytes]:
        rules = self.rules
        # Lua decodes this on every call, so whatever is at its default is left out.
        board = {
            "sheets": [self._sheet(league) for league in self.sheets],
            "asc": rules.order == "asc",
            "mode": rules.mode != "add" and rules.mode,
            "ties": rules.ties != "shared" and rules.ties,
            "cap": rules.cap,
            "game": rules.leagues and rules.hall,
            "promote": rules.promote,
            "live": self.season and self.season == self.current,
            "season": self._season(),
        }
        stated = {name: value for name, value in board.items() if value}
        if rules.leagues:
            stated["named"] = self.sheets.index(self.league) + 1 if self.league else 0
        return encode(self.stored), pack(stated)

    def _sheet(self, league: str | None) -> dict[str, Any]:
        sheet = self.listener(league)
        if league:
            sheet |= {"league": league, "counter": f"#{league}"}
            weight = dict(zip(self.rules.leagues, self.rules.weights, strict=False)).get(league, 1)
            if weight != 1:
                sheet["weight"] = weight
        return sheet

    def _season(self) -> dict[str, Any] | None:
        if not (self.season and self.current):
            return None
        season: dict[str, Any] = {"label": self.season.label, "ends": _ms(self.season.end)}
        if self.follows_clock or self.season.start >= self.current.start:
            season |= {"from": _ms(self.current.start), "till": _ms(self.current.end)}
        if self.rules.keep is not None:
            season["expires"] = _ms(self.rules.shift(self.season, self.rules.keep).end)
            season["forget"] = _ms(self.rules.shift(self.current, -self.rules.keep).start)
        return season
