"""Calls that walk a whole board with ZSCAN, which meets every player even while scores change."""

import re
from collections.abc import Callable
from typing import Any

from leaderboard import checks, keys
from leaderboard.layout import Layout
from leaderboard.profiles import ProfileCalls
from leaderboard.steps import Chunk, Steps, call, stream
from leaderboard.ties import ranked
from leaderboard.values import Entry, Match


def best_first(scores: dict[str, float], order: str, stamps: dict[str, str] | None = None) -> list[str]:
    """Players in the order that Redis would give, or with equal scores in the order of their stamps."""
    descending = order == "desc"
    if stamps:
        players = sorted(scores, key=stamps.__getitem__)
    else:
        players = sorted(scores, key=None if all(map(str.isascii, scores)) else checks.encode, reverse=descending)
    players.sort(key=scores.__getitem__, reverse=descending)
    return players


def _any_case(text: str) -> str:
    """A pattern that lets through every id with `text` in it. Redis compares bytes, so it uses only ASCII."""
    run = max(re.split(r"[^\x00-\x7f]", text), key=len)
    return "*" + "".join(f"[{c.lower()}{c.upper()}]" if c.isalpha() else keys.literal(c) for c in run) + "*"


class ScanCalls(ProfileCalls):
    @call
    def standings(self) -> Steps[list[Entry]]:
        """Every entry, best first, each player once. Under writes, each score is one that held during the call."""
        layout, scores, stamps = yield from self._scores(stamped=True)
        flat = [
            value for player in best_first(scores, layout.rules.order, stamps) for value in (player, scores[player])
        ]
        return ranked((0, 1, 0, flat), len(scores), layout.rules.ties)

    def _scores(self, *, stamped: bool = False) -> Steps[tuple[Layout, dict[str, float], dict[str, str]]]:
        scores: dict[str, float] = {}
        stamps: dict[str, str] = {}

        def keep(flat: list[Any], page_stamps: list[str]) -> Steps[None]:
            scores.update(zip(flat[::2], map(float, flat[1::2]), strict=True))
            stamps.update(zip(flat[::2], page_stamps, strict=False))
            yield from ()

        return (yield from self._scan(keep, "*", stamped=stamped)), scores, stamps

    def _scan(
        self, visit: Callable[[list[Any], list[str]], Steps[None]], pattern: str, *, stamped: bool = False
    ) -> Steps[Layout]:
        board = yield from self._pinned()
        cursor = None
        while cursor != "0":
            layout, (cursor, flat, stamps) = yield from board._ask("scan", cursor or "0", pattern, stamped)
            yield from visit(flat, stamps)
        return layout

    @stream
    def search(self, text: str) -> Steps[list[Match]]:
        """Players whose id or username holds `text`, in any letter case: an exact id first, then as found."""
        text = checks.new_id(text, "the text to find")
        wanted = text.lower()
        seen: set[str] = set()
        layout, (exact,) = yield from self._ask("players", [text])
        prefix = layout.rules.profiles

        def report(players: list[str]) -> Steps[None]:
            players = [player for player in players if player not in seen]
            seen.update(players)
            cards = yield from self._profiles(layout, players, ["username"])
            yield Chunk([Match(player, card.get("username")) for player, card in zip(players, cards, strict=True)])

        def by_id(flat: list[Any], _: list[str]) -> Steps[None]:
            return report([player for player in flat[::2] if wanted in player.lower()])

        def by_username(found: list[str]) -> Steps[None]:
            ids = [key.removeprefix(prefix) for key in found]
            cards = yield from self._profiles(layout, ids, ["username"])
            ids = [
                player for player, card in zip(ids, cards, strict=True) if wanted in card.get("username", "").lower()
            ]
            places = (yield from self._ask("players", ids))[1] if ids else []
            yield from report([player for player, place in zip(ids, places, strict=True) if place])

        yield from report([text] if exact else [])
        yield from self._scan(by_id, _any_case(text))
        yield from self._link.scan(by_username, keys.literal(prefix) + "*", "hash")
        return []
