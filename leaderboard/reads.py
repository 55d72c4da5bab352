"""Calls that read standings. None of them writes."""

import random
from collections.abc import Iterable

from leaderboard import checks
from leaderboard.checks import Number, PlayerId
from leaderboard.profiles import ProfileCalls
from leaderboard.rules import HALL, Rules
from leaderboard.season import Season
from leaderboard.steps import Chunk, Steps, call, stream
from leaderboard.ties import ranked
from leaderboard.values import Entry, Friend, Snapshot

STEP = 1000
"""The most rows that one script call reads, so that no read stalls the server."""
MAX_AROUND = 1000


class ReadCalls(ProfileCalls):
    @call
    def rules(self) -> Steps[Rules]:
        """The stored rules, or the defaults."""
        return (yield from self._locate()).rules

    @call
    def size(self) -> Steps[int]:
        """The number of players."""
        return int((yield from self._ask("size"))[1])

    @call
    def page(self, start: int = 1, count: int = 25, *, profiles: bool = False) -> Steps[list[Entry]]:
        """`count` entries from position `start`."""
        return self._rows(("page",), checks.whole(start, "start", 1) - 1, checks.whole(count, "count"), profiles)

    @call
    def entry(self, player: PlayerId, *, profiles: bool = False) -> Steps[Entry | None]:
        """A player's entry, or None."""
        found = yield from self._entries(profiles, "around", checks.existing_id(player), 0)
        return found[0] if found else None

    @call
    def around(self, player: PlayerId, n: int = 2, *, profiles: bool = False) -> Steps[list[Entry]]:
        """A player with `n` entries on each side, filled from the other side at either end."""
        return self._entries(profiles, "around", checks.existing_id(player), checks.whole(n, "n", 0, MAX_AROUND), True)

    @call
    def between(
        self, low: Number, high: Number, start: int = 1, count: int = STEP, *, profiles: bool = False
    ) -> Steps[list[Entry]]:
        """Entries whose scores lie from `low` to `high`, best first: `count` of them from the `start`th."""
        question = "between", checks.bound(low), checks.bound(high)
        return self._rows(question, checks.whole(start, "start", 1) - 1, checks.whole(count, "count"), profiles)

    @call
    def rank_for(self, score: Number) -> Steps[int]:
        """The rank that a newcomer with this score would take."""
        return int((yield from self._ask("rank_for", checks.score(score)))[1])

    @call
    def position_of_rank(self, rank: int) -> Steps[int]:
        """Where a rank's first entry stands, for `page`. Only under `dense` ties is that not the rank itself."""
        return int((yield from self._ask("position_of_rank", checks.whole(rank, "rank", 1)))[1])

    @call
    def random_entry(self, *, profiles: bool = False) -> Steps[Entry | None]:
        """Any one entry, each as likely as another; None on an empty board."""
        found = yield from self._entries(profiles, "random", random.random())
        return found[0] if found else None

    @call
    def friends(self, players: Iterable[PlayerId], *, profiles: bool = False) -> Steps[list[Friend]]:
        """The players ranked among themselves, then those who have no score."""
        ids, places = list(dict.fromkeys(map(checks.existing_id, checks.listed(players, "players")))), []
        if not ids:
            return []
        for start in range(0, len(ids), STEP):
            layout, found = yield from self._ask("players", ids[start : start + STEP])
            places += found
        known = {player: place for player, place in zip(ids, places, strict=True) if place}
        order = sorted(known, key=checks.encode, reverse=layout.rules.order == "desc")
        order.sort(key=lambda player: known[player][1])
        flat = [value for player in order for value in (player, known[player][0])]
        entries = ranked((0, 1, 0, flat), len(order), layout.rules.ties)
        friends = [Friend(entry.rank, entry.player, entry.score, known[entry.player][1]) for entry in entries]
        friends += [Friend(None, player, None, None) for player in ids if player not in known]
        if not profiles:
            return friends
        cards = yield from self._profiles(layout, [friend.player for friend in friends])
        return [friend._replace(profile=card) for friend, card in zip(friends, cards, strict=True)]

    @stream
    def entries(self, *, profiles: bool = False) -> Steps[list[Entry]]:
        """Every entry, best first, in bounded memory. Players who move meanwhile may be missed or met twice."""
        first, board = 0, (yield from self._pinned())
        while len(found := (yield from board._entries(profiles, "page", first, STEP))) == STEP:
            yield Chunk(found)
            first += STEP
        return found

    @call
    def seasons(self) -> Steps[list[Season]]:
        """The current season and the kept ones that were played, newest first."""
        layout, labels = yield from self._sibling(self.name)._ask("seasons")
        schedule = layout.rules.schedule()
        if schedule is None or layout.current is None:
            return []
        past = (schedule.labelled(label) for label in labels if label != layout.current.label)
        return [layout.current, *filter(None, past)]

    @call
    def snapshot(self, start: int = 1, count: int = 25, player: PlayerId | None = None, n: int = 2) -> Steps[Snapshot]:
        """All that a screen shows, from one instant. `start` moves back if the rows would pass the end."""
        return self._snapshot(start, count, player, n)

    def _snapshot(self, start: int, count: int, player: PlayerId | None, n: int) -> Steps[Snapshot]:
        layout, found = yield from self._ask(
            "snapshot",
            checks.whole(start, "start", 1) - 1,
            checks.whole(count, "count", 0, STEP),
            None if player is None else checks.existing_id(player),
            checks.whole(n, "n", 0, MAX_AROUND),
        )
        size, rules = found["size"], layout.rules
        leader, rows, around = (tuple(ranked(found[part], size, rules.ties)) for part in ("leader", "rows", "around"))
        return Snapshot(
            owner=layout.owner,
            league=layout.league or (HALL if rules.leagues else None),
            rules=rules,
            exists=found["exists"],
            size=size,
            start=found["rows"][0] + 1,
            rows=rows,
            leader=leader[0] if leader else None,
            around=around,
            around_start=found["around"][0] + 1,
            home=found["home"] or None,
            banned=found["banned"],
            promoted=found["zones"][0],
            relegated=found["zones"][1],
            season=layout.season,
            now=found["now"] / 1000,
            ttl=found["ttl"] / 1000 if found["ttl"] >= 0 else None,
            updates=found["updates"],
        )

    def _rows(self, question: tuple[object, ...], first: int, count: int, profiles: bool) -> Steps[list[Entry]]:
        rows: list[Entry] = []
        board = (yield from self._pinned()) if count > STEP else self
        while True:
            step = min(STEP, count - len(rows))
            found = yield from board._entries(profiles, *question, first + len(rows), step)
            rows += found
            if len(found) < STEP or len(rows) == count:
                return rows

    def _entries(self, profiles: bool, *question: object) -> Steps[list[Entry]]:
        layout, (size, window) = yield from self._run("read", question)
        entries = ranked(window, size, layout.rules.ties)
        if not profiles:
            return entries
        cards = yield from self._profiles(layout, [entry.player for entry in entries])
        return [entry._replace(profile=card) for entry, card in zip(entries, cards, strict=True)]
