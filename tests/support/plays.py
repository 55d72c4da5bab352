"""Seeded calls for several writers on each kind of board, whose outcome does not depend on how they interleave.

Each writer has players of its own. Where the order of scores cannot matter, they all write to SHARED too.
"""

import random
from collections import defaultdict
from collections.abc import Callable
from datetime import UTC, datetime, timedelta
from functools import partial
from typing import NamedTuple

from leaderboard import MatchRow, Row

NAME, SHARED, WRITERS = "demo", "shared", 3
EVERYTHING = 10**6
TURN = "the season turns"
"""An act of a play is this, or a list of calls for each writer."""


def submit(board, row):
    if isinstance(row, MatchRow):
        results = board.submit_match(*row[:4])
    else:
        results = [board.submit(row.player, row.score, values=row.values, round=row.round, at=row.at)]
    return [(r.player != SHARED and (r.score, r.values), r.league, r.season, r.held, r.duplicate) for r in results]


def batch(board, rows, **options):
    return board.submit_many(rows, **options)


def undo(board, writer, player, back):
    return _take_back(board, writer, board.history(player, count=EVERYTHING, unfrozen=True), back)


def undo_many(board, writer, players):
    entries = board.history(count=EVERYTHING, unfrozen=True)
    return _take_back(board, writer, [each for each in entries if each.player in players], 0)


def _take_back(board, writer, entries, back):
    """Each player's entry that is `back` from their newest, but never their first. A repeat finds the same ones."""
    chosen = [own[back] for (_, by), own in _by_sender(entries).items() if by in (None, writer) and own[back + 1 :]]
    return sorted((each.player, each.amount) for each in board.void(chosen)) if chosen else None


def _by_sender(entries):
    """By the player, and for SHARED also by the writer, whom the amount tells."""
    found = defaultdict(list)
    for each in entries:
        if each.amount or each.opponent:
            found[each.player, each.amount % WRITERS if each.player == SHARED else None].append(each)
    return found


def freeze(board):
    return board.freeze()


def reveal(board, left):
    """Until so many players are left waiting."""
    return [board.reveal() for _ in range(len(board.waiting()) - left)]


def reveal_next(board):
    board.reveal()


def unfreeze(board):
    board.unfreeze()


class Kind(NamedTuple):
    rules: dict
    row: Callable
    """Makes a row, given a `Script`, the player, and the players who could be an opponent."""
    acts: Callable
    shares_a_player: bool = False
    crowd: int = 55
    """How many players each writer has for batches. It is more than one step of an undo takes."""
    batch_rows: int = 0
    """If that is not one for each of them."""

    @property
    def trims(self):
        return isinstance(self.rules.get("history"), int)


class Script:
    """Makes up one writer's calls."""

    def __init__(self, kind, writer, length):
        self.kind, self.writer, self.length, self.dice = kind, writer, length, random.Random(writer)
        self.regulars = [f"regular-{writer}-{n}" for n in range(5)] + [SHARED] * kind.shares_a_player
        self.crowd = [f"crowd-{writer}-{n}" for n in range(kind.crowd)]
        self._seconds, self._may_be_late = 0, False

    def amount(self):
        return self.dice.randint(1, 9) * WRITERS + self.writer

    def time(self):
        """No two writers have the same."""
        late = self.dice.randrange(20) if self._may_be_late and self.dice.random() < 0.3 else 0
        return datetime(2026, 1, 1, tzinfo=UTC) + timedelta(seconds=self._seconds - late, milliseconds=self.writer)

    def _rows(self, players, count):
        self._seconds += 1
        # A trim can get a late row refused, and with it the rest of its batch.
        self._may_be_late = count == 1 or not self.kind.trims
        order = self.dice.sample(players, len(players))
        return [self.kind.row(self, order[n % len(order)], players) for n in range(count)]

    def opening(self, *, with_regulars=True):
        players = self.regulars * with_regulars + self.crowd
        return [partial(batch, rows=self._rows(players, len(players)))]

    def calls(self, *extras):
        """Single scores and `extras` in any order, with undos and batches among them."""
        has_history, calls = "history" in self.kind.rules, []
        steps = ["score"] * self.length + ["undo", "singly"] * (self.length // 8) + ["crowd", *extras]
        for step in self.dice.sample(steps, len(steps)):
            if step == "score":
                calls.append(partial(submit, row=self._rows(self.regulars, 1)[0]))
            elif step == "singly":
                calls.append(partial(batch, rows=self._rows(self.regulars, 4), singly=True))
            elif step == "undo":
                player, back = self.dice.choice(self.regulars), self.dice.randrange(2)
                calls += [partial(undo, writer=self.writer, player=player, back=back)] * has_history
            elif step == "crowd":
                calls.append(partial(batch, rows=self._rows(self.crowd, self.kind.batch_rows or self.kind.crowd)))
                if has_history and not self.kind.trims:
                    calls.append(partial(undo_many, writer=self.writer, players=set(self.crowd)))
            else:
                calls.append(partial(step))
        return calls


def _round_row(script, player, _):
    return Row(player, script.amount(), {"penalty": script.dice.randrange(3)}, script.dice.randrange(5))


def _match_row(script, player, players):
    away = players[players.index(player) - script.dice.randint(1, 3)]
    return MatchRow(player, script.dice.randrange(4), away, script.dice.randrange(4))


def _dated_row(script, player, _):
    return Row(player, script.amount(), at=script.time())


def _row_of_a_recent_period(script, player, _):
    return Row(player, script.amount(), at=script.dice.choice([None] * 4 + [-timedelta(hours=1), -timedelta(hours=2)]))


def _plain_row(script, player, _):
    return Row(player, script.amount())


def _from_the_start(scripts):
    return [each.opening() + each.calls() for each in scripts]


def _two_acts(scripts):
    return [_from_the_start(scripts), [each.calls() for each in scripts]]


def _frozen_acts(scripts):
    """In the last act, the freeze comes and goes while the others write."""
    first, *others = scripts
    waiting = len({player for each in scripts for player in each.regulars + each.crowd})
    return [
        [each.opening() for each in scripts],
        [[partial(freeze)]],
        _from_the_start(scripts),
        [[partial(reveal, left=waiting - 3 * n) for n in range(1, 1 + first.length // 4)]],
        Unordered(
            [[*first.calls(*[reveal_next] * 4, unfreeze, freeze), partial(unfreeze)], *map(Script.calls, others)]
        ),
    ]


class Unordered(list):
    """An act whose replies depend on how its calls interleave."""


def _window_acts(scripts):
    """The second period has a freeze, since a reveal then takes a write for each window."""
    return [TURN, TURN, _from_the_start(scripts), TURN, *_frozen_acts(scripts)[:-1], [[partial(unfreeze)]], TURN, TURN]


def _cohort_acts(scripts):
    """After the first season, the regulars take their seats one by one."""
    acts = [_from_the_start(scripts), TURN]
    for _ in range(2):
        acts += [[each.opening(with_regulars=False) + each.calls() for each in scripts], TURN]
    return acts


_PENALTY, _LOGGED = {"tiebreak": ["penalty:asc"]}, {"history": "all"}
_GAME = {"leagues": ["low", "mid", "top"], "weights": [1, 2, 3], "every": "1h", "cohort": 12, "promote": 3}
KINDS = {
    "rounds": Kind({"rounds": 3, "ties": "dense", **_PENALTY}, _round_row, _two_acts, batch_rows=1100),
    "matches": Kind({"matches": (3, 1, 0), **_LOGGED}, _match_row, _two_acts, crowd=210),
    "history": Kind({"ties": "first", **_LOGGED}, _dated_row, _two_acts, shares_a_player=True, crowd=210),
    "trimmed": Kind({"ties": "first", "history": 400}, _dated_row, _two_acts, batch_rows=210),
    "freeze": Kind({"rounds": "all", **_PENALTY, **_LOGGED}, _round_row, _frozen_acts, shares_a_player=True),
    "windows": Kind({"every": "1h", "span": 3, **_LOGGED}, _row_of_a_recent_period, _window_acts, shares_a_player=True),
    "cohorts": Kind(_GAME | _LOGGED, _plain_row, _cohort_acts, shares_a_player=True),
}


def play(kind, length):
    """Its acts. In each, a writer sends about `length` single scores."""
    return kind.acts([Script(kind, writer, length) for writer in range(WRITERS)])


def seat_alike(board, other):
    """Gives `other` the order of first scores that `board` has seen, since that decides the cohorts."""
    other.submit_many(dict.fromkeys((each.player for each in reversed(board.history(count=EVERYTHING))), 0))


def state(server):
    """What a reader can see of the board: the history of this season, and all else of two more on each side."""
    board, found = server.board(NAME), {}
    if (rules := board.rules()).history:
        found |= {("history", *key): each for key, each in _history(board).items()}
    to_come = [str(int(board.seasons()[0].label) + n) for n in range(1, rules.span)] if rules.span else []
    for label in [*to_come, *(each.label for each in board.seasons()[:3])] or [None]:
        shown = board.season(label) if label else board
        found[label, "standings"] = _rows(shown.standings())
        found[label, "rounds"] = sorted(shown.snapshot(count=0).rounds)
        if rules.frozen:
            found[label, "held"] = shown.waiting(), _rows(shown.standings(unfrozen=True))
        if rules.leagues:
            game = server.game(NAME).season(label)
            found[label, "moves"] = set(game.moves())
            for each in (*map(game.league, rules.leagues), *game.cohorts()):
                found[label, each.name] = _rows(each.standings())
    return found


def _rows(entries):
    return [(each.rank, each.player, each.score, each.values, each.rounds, set(each.dropped)) for each in entries]


def _history(board):
    """Newest first."""
    return {
        key: [
            (e.amount, e.player != SHARED and e.score, e.values, e.round, e.opponent, e.league, e.void, e.held)
            for e in own
        ]
        for key, own in _by_sender(board.history(count=EVERYTHING, unfrozen=True)).items()
    }
