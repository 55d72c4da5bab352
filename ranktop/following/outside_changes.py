"""Notices what others have done to a followed file's own scores: an undo, a removal or a rename.

A save is applied as a difference, so that scores from elsewhere stay. That is right only if the board still holds the
rows of the save before.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from itertools import takewhile
from typing import Any, NamedTuple

from leaderboard import Entry, Friend, Leaderboard, Row, Rules, Snapshot, Submission, scoring
from ranktop.results import first_few
from ranktop.results.standings import Standings

_MOST_WATCHED = 2000
"""With more players, a save checks only the players whom it changes, unless one of them was changed from outside."""
_WHOLE_HISTORY = 10**9

Held = Mapping[int, tuple[float, Mapping[str, float], Mapping[str, float]]]
"""A player's score, values and rounds, by the number of each season that has any."""


class Repairs(NamedTuple):
    rows: list[Row]
    """Rows to add to the last save's, so that they describe what the board holds. An undone row is negated."""
    players: set[str]
    """The players whose scores must be set to exactly the file's."""


class _Departure(NamedTuple):
    """A player of the file who has left the board, perhaps for another name."""

    rows: list[Row]
    heirs: list[str]
    """The players whose scores changed at that time, the likeliest first."""
    gained_it_all: set[str]
    """The heirs whose scores rose by exactly the player's score."""
    corrected: set[str]
    """The players whose scores have since been set to exactly the file's."""


class OutsideChanges:
    def __init__(self, board: Leaderboard, note: Callable[[str], None]) -> None:
        self._board, self._note = board, note
        self._seasons: dict[str, None] = {}
        self._held: dict[str, Held] = {}
        """The file's players, as the follower left them."""
        self._everyone: Mapping[str, Held] = {}
        """Every player, as the follower left them. On a large board, only the players of the last save."""
        self._idle: list[tuple[float, float]] = []
        """The times between saves. A submission that arrived in one of them came from elsewhere."""
        self._left_at = 0.0
        self._undone: set[str] = set()
        """The ids of the undone submissions that have been made up for."""
        self._undone_since = 0.0
        """`_undone` may lack submissions from before this time."""
        self._departures: dict[str, _Departure] = {}

    def remember(self, players: Collection[str], seasons: Iterable[str]) -> None:
        """Call it after each save, with the players that it changed and the seasons that the rows' dates choose."""
        snapshot = self._board.info()
        self._seasons |= dict.fromkeys(seasons)
        found = self._everyone = self._read(None if snapshot.size <= _MOST_WATCHED else players, snapshot.rules)
        self._held |= {player: found.get(player, {}) for player in players}
        for table in self._tables() if snapshot.rules.history and not self._left_at else ():
            latest = table.history(count=_MOST_WATCHED, unfrozen=True)
            self._undone.update(each.id for each in latest if each.void)
            if len(latest) == _MOST_WATCHED:
                self._undone_since = max(self._undone_since, latest[-1].received.timestamp())
        self._left_at = snapshot.now

    def repairs(self, old: Standings, new: Standings, differing: Collection[str], snapshot: Snapshot) -> Repairs:
        """Call it before a save is applied. `differing` are the players whose rows the save changes."""
        rules, repairs = snapshot.rules, Repairs([], set())
        self._idle.append((self._left_at, snapshot.now))
        is_worth_a_look = len(self._held) <= _MOST_WATCHED or self._changed(differing, rules)
        changed = self._changed({*self._held, *differing}, rules) if is_worth_a_look else {}
        if not (changed or self._departures):
            return repairs
        departed = {}
        for player in changed.keys() - self._board.bans():
            rows, history = old.scores_of(player), self._history(player, rules) if rules.history else []
            if changed[player] or history:
                self._make_up_for_undos(player, history, {row.round for row in rows}, rules, repairs)
            elif rows and not rules.cap:
                departed[player] = rows
            if not (changed[player] or rules.cap):
                repairs.players.add(player)
        if departed:
            self._notice_departures(departed, rules)
        self._held |= changed
        self._follow_renames(old, new, rules, repairs)
        return repairs

    def _tables(self) -> list[Leaderboard]:
        return list(map(self._board.season, self._seasons)) or [self._board]

    def _read(self, players: Collection[str] | None, rules: Rules) -> Mapping[str, Held]:
        """The scores of the `players`, or with None of everyone. Scores that a freeze holds are included."""
        found: defaultdict[str, dict[int, Any]] = defaultdict(dict)
        for number, table in enumerate(self._tables()):
            entries: Sequence[Entry | Friend]
            entries = table.standings(unfrozen=True) if players is None or rules.has_freeze else table.friends(players)
            for each in entries:
                if each.score is not None:
                    found[each.player][number] = each.score, each.values, each.rounds
        return found

    def _changed(self, players: Collection[str], rules: Rules) -> dict[str, Held]:
        found = self._read(players, rules)
        return {player: held for player in players if (held := found.get(player, {})) != self._held.get(player, {})}

    def _history(self, player: str, rules: Rules) -> list[Submission]:
        """The submissions behind the player's score, newest first. Under `add`, they go back only to the last `set`."""
        adds = rules.mode == "add"
        histories = (table.history(player, count=_WHOLE_HISTORY, unfrozen=True) for table in self._tables())
        entries = (
            each
            for history in histories
            for each in takewhile(lambda each: each.void or not (adds and each.mode == "set"), history)
        )
        return list({each.id: each for each in entries}.values())

    def _make_up_for_undos(
        self, player: str, history: list[Submission], rounds: set[Any], rules: Rules, repairs: Repairs
    ) -> None:
        """`rounds` are the player's rounds in the file."""
        own, has_others = [], False
        for each in history:
            if any(start < each.received.timestamp() <= end for start, end in self._idle):
                has_others |= not each.void and (each.round is None or each.round in rounds)
            elif each.void and each.id not in self._undone:
                own.append(each)
        self._undone.update(each.id for each in own)
        if own and not has_others:
            repairs.players.add(player)
        elif rules.mode == "add":
            repairs.rows.extend(
                _negated(each, is_dated=bool(self._seasons))
                for each in own
                if each.mode != "set" and each.received.timestamp() >= self._undone_since
            )

    def _notice_departures(self, rows: Mapping[str, list[Row]], rules: Rules) -> None:
        def total(held: Held) -> float:
            return scoring.total([score for score, _, _ in held.values()])

        known, present = {**self._everyone, **self._held}, self._read(None, rules).items()
        gains = {
            player: total(now) - total(known.get(player, {})) for player, now in present if now != known.get(player)
        }
        for player, own in rows.items():
            # Of two players who gained the same, one who is new to the board is the likelier heir.
            score = total(self._held[player])
            distances = {heir: (abs(gain - score), bool(known.get(heir))) for heir, gain in gains.items()}
            exact = {heir for heir, (distance, _) in distances.items() if distance < 1e-9}
            self._departures[player] = _Departure(own, sorted(distances, key=distances.__getitem__), exact, set())

    def _follow_renames(self, before: Standings, after: Standings, rules: Rules, repairs: Repairs) -> None:
        """A rename on the board is certain once the file gives the old name's rows to the new name."""

        def results(rows: list[Row]) -> Counter[object]:
            return Counter((row.score, row.round, str(row.values)) for row in rows)

        old, new = before.scores_of, after.scores_of
        for player, (rows, heirs, gained_it_all, corrected) in list(self._departures.items()):
            corrected |= repairs.players
            lost = results(old(player)) - results(new(player))
            taken = {each: (lost & (results(new(each)) - results(old(each)))).total() for each in heirs if lost}
            gainers = [each for each in taken if taken[each] or (each in gained_it_all and new(each) != old(each))]
            if len(new(player)) < len(old(player)) and (heir := max(gainers, key=taken.__getitem__, default=None)):
                del self._departures[player]
                scores = {score for score, _, _ in self._held.get(heir, {}).values()}
                has_only_the_files = scores <= {row.score for row in (*rows, *old(heir))}
                if rules.mode == "set" or (rules.mode == "best" and has_only_the_files):
                    repairs.players.add(heir)
                elif heir not in corrected:
                    repairs.rows.extend(row._replace(player=heir) for row in rows)
            elif not new(player):
                del self._departures[player]
        if back := [player for player in self._departures if player in repairs.players]:
            self._note(f"Renamed or removed on the board, but back since the file has them: {first_few(back)}.")


def _negated(undone: Submission, *, is_dated: bool) -> Row:
    values = {name: -number for name, number in undone.values.items()}
    return Row(undone.player, -(undone.amount or 0), values or None, undone.round, at=undone.at if is_dated else None)
