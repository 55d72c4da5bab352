"""The rows of a batch, all checked before any of them is sent."""

import hashlib
from array import array
from collections.abc import Callable, Iterable, Mapping, MutableSequence, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain, islice, repeat
from typing import Any, Literal, NamedTuple

from leaderboard.model import checks
from leaderboard.model.checks import Data, Number, PlayerId, RoundName, Score, Values
from leaderboard.model.errors import InvalidInputError
from leaderboard.model.results import Entry
from leaderboard.model.rules import MAX_ROUNDS, Mode, checked_mode
from leaderboard.model.times import When

MAX_RANKED = 200
"""The most players in one ranking, all of whom change in one script call."""
_CHUNK_ROWS = 10_000
_DETAILS = ("values", "rounds", "data", "times", "member")
_SIDE = list, tuple, set, frozenset

MatchKind = Literal["fixture", "overtime", "forfeit", "bye"]
UpdateFunction = Callable[[dict[Any, Entry | None]], Mapping[Any, Score]]


class Row(NamedTuple):
    """One score of a batch, with what `submit` takes beside it. A plain tuple of two or more fields works too."""

    player: PlayerId
    score: Score
    values: Values | None = None
    round: RoundName | None = None
    data: Data | None = None
    at: When | None = None
    member: PlayerId | None = None


class MatchRow(NamedTuple):
    """One match of a batch, as `submit_match` takes it.

    A `kind` of "fixture" is yet to be played, and only lists its sides. The kinds "overtime", "forfeit" and "bye" are
    for `scoring.table`, and a board refuses them. The away side of a bye is ignored.
    """

    home: PlayerId
    home_score: Number
    away: PlayerId
    away_score: Number
    round: RoundName | None = None
    at: When | None = None
    kind: MatchKind | None = None


BatchRows = (
    Iterable[tuple[PlayerId, Score] | tuple[PlayerId, Score, Values | None] | Row | MatchRow] | Mapping[Any, Score]
)


@dataclass(slots=True)
class Columns:
    """A batch, column by column. A match takes two rows, one for each side. A ranking takes one for each player."""

    players: list[str] = field(default_factory=list)
    scores: MutableSequence[int | float] = field(default_factory=list)
    details: dict[str, list[Any]] = field(default_factory=dict)
    """The columns values, rounds, data, member, fixtures and seat, each only if some row has it. A gap is None."""
    value_names: set[str] = field(default_factory=set)
    are_matches: bool = False
    times: list[Any] = field(default_factory=list)
    """Empty unless some row is backdated. Times stay as the caller gave them until the board's zone is known."""
    modes: list[str] = field(default_factory=list)
    """Empty unless each row has a mode of its own, as in a revision."""
    sequence: Sequence[int] = ()
    """The order in which `part` gives the rows. If it is empty, they keep their own order."""

    @classmethod
    def by_score(cls, players: list[str], scores: MutableSequence[int | float]) -> "Columns":
        """For checked rows in which no player comes twice. Redis inserts twice as fast in order of score."""
        return cls(players, scores, sequence=sorted(range(len(scores)), key=list(scores).__getitem__, reverse=True))

    def extend(self, more: "Columns") -> None:
        before = len(self.players)
        if before and more.are_matches != self.are_matches:
            raise InvalidInputError("a batch holds either matches or scores, and not both")
        for kind in self.details.keys() | more.details.keys():
            if kind not in self.details:
                self.details[kind] = [None] * before
            self.details[kind] += more.details.get(kind) or [None] * len(more.players)
        self.players += more.players
        self.scores += more.scores
        self.value_names |= more.value_names
        self.are_matches = more.are_matches

    def taken(self, rows: Sequence[int]) -> "Columns":
        """The rows at these positions, in the order given."""

        def of(column: Sequence[Any]) -> list[Any]:
            return list(map(column.__getitem__, rows if column else ()))

        details = {kind: of(column) for kind, column in self.details.items()}
        return replace(
            self,
            players=of(self.players),
            scores=of(self.scores),
            details=details,
            times=of(self.times),
            modes=of(self.modes),
            sequence=(),
        )

    def without_fixtures(self) -> "Columns":
        if "fixtures" not in self.details:
            return self
        return self.taken([row for row, is_fixture in enumerate(self.details["fixtures"]) if not is_fixture])

    def checked_mode(self, mode: Mode | None) -> Mode | None:
        if mode and self.are_matches:
            raise InvalidInputError("matches follow the board's own mode, so they take no other")
        return checked_mode(mode)

    @property
    def sides(self) -> int:
        """How many rows of these columns one of the caller's rows takes."""
        return 2 if self.are_matches else 1

    def first_that_needs_a_round(self) -> int | None:
        """The number, from 1, of a row that a board with rounds would refuse."""
        if None not in self.details.get("rounds", [None]):
            return None
        columns = (self.details.get(kind) or repeat(None) for kind in ("values", "data", "fixtures", "rounds"))
        for at, (score, *details, round) in enumerate(zip(self.scores, *columns, strict=False)):
            if round is None and (score or details == [None, None, None]):
                return at // self.sides + 1
        return None

    def part(self, start: int, end: int) -> "Columns":
        """The rows from `start` to `end`, in the order of `sequence` if there is one."""
        if self.sequence:
            return self.taken(self.sequence[start:end])
        players, scores, times, modes = (
            each[start:end] for each in (self.players, self.scores, self.times, self.modes)
        )
        details = {kind: column[start:end] for kind, column in self.details.items()}
        return Columns(players, scores, details, self.value_names, self.are_matches, times, modes)  # type: ignore[arg-type]

    def digest(self) -> str:
        """Tells a true repeat of a batch from other rows under the same id."""
        found = hashlib.sha256(array("d", self.scores))
        found.update(array("H", map(len, self.players)))
        found.update(checks.encode("".join(self.players)))
        for values in self.details.get("values", ()):
            found.update(repr(sorted((name, float(value)) for name, value in (values or {}).items())).encode())
        if any(others := [self.details.get("rounds"), self.details.get("data"), self.are_matches]):
            found.update(repr(others).encode())
        for column in filter(None, (self.times, self.details.get("fixtures"), self.details.get("member"))):
            found.update(repr(column).encode())
        return found.hexdigest()[:32]


def checked(rows: Iterable[Any] | Columns, at: When | None = None) -> Columns:
    """`at` is the time of the rows that have none of their own. Columns are returned as they are."""
    if isinstance(rows, Columns):
        return rows
    try:
        remaining = iter(rows.items() if isinstance(rows, Mapping) else rows)
    except TypeError:
        raise InvalidInputError("a batch must be an iterable of (player, score) pairs") from None
    columns, count = Columns(), 0
    while chunk := list(islice(remaining, _CHUNK_ROWS)):
        columns.extend(_checked_in_bulk(chunk) or _checked_row_by_row(chunk, count))
        count += len(chunk)
    if (times := columns.details.pop("times", None)) or at is not None:
        columns.times = [at if each is None else each for each in times or [None] * len(columns.players)]
    if rounds := columns.details.get("rounds"):
        if row := columns.first_that_needs_a_round():
            raise InvalidInputError(f"row {row} has no round, and other rows do")
        if (count := len(set(rounds) - {None})) > MAX_ROUNDS:
            raise InvalidInputError(f"the rows have {count:,} rounds, and a board may have {MAX_ROUNDS:,}")
    return columns


def checked_round_order(names: Sequence[RoundName] | None) -> list[str] | None:
    if names is None:
        return None
    order = [checks.new_id(name, "a round's name") for name in checks.listed(names, "round_order")]
    if len(order) > MAX_ROUNDS:
        raise InvalidInputError(f"round_order may have at most {MAX_ROUNDS:,} names")
    return order


def checked_score(row: Row) -> Columns:
    return _columns_of([_checked_row(*row)])


def checked_match(match: MatchRow) -> Columns:
    players = [checks.new_id(match.home), checks.new_id(match.away)]
    goals = [checks.score(match.home_score), checks.score(match.away_score)]
    if players[0] == players[1]:
        raise InvalidInputError(f"{players[0]!r} is on both sides of the match")
    if min(goals) < 0:
        raise InvalidInputError("a side's score in a match cannot be negative; to dock points, submit them as a score")
    if match.kind not in (None, "fixture"):
        raise InvalidInputError(f"a board takes no match of the kind {match.kind!r}; scoring.table does")
    details: dict[str, list[Any]] = {"fixtures": [True, True]} if match.kind else {}
    if match.round is not None:
        details["rounds"] = [checks.new_id(match.round, "a round's name")] * 2
    if match.at is not None:
        details["times"] = [match.at] * 2
    return Columns(players, goals, details, are_matches=True)


def checked_ranking(sides: object, places: object) -> Columns:
    """A row's score is its side's place, and its `seat` is the number of its side and the number of players in all."""
    teams = [checks.listed(side, "a side") if isinstance(side, _SIDE) else [side] for side in _in_order(sides, "sides")]
    given = range(1, len(teams) + 1) if places is None else _in_order(places, "places")
    players = [checks.new_id(player) for team in teams for player in team]
    if len(teams) < 2 or not all(teams) or len(players) > MAX_RANKED:
        raise InvalidInputError(f"a ranking needs two or more sides, none empty, and at most {MAX_RANKED} players")
    if repeated := [player for player in players if players.count(player) > 1]:
        raise InvalidInputError(f"{repeated[0]!r} is in the ranking twice")
    if len(given) != len(teams):
        raise InvalidInputError("places must give one number for each side")
    numbers = [number for number, team in enumerate(teams) for _ in team]
    scores: list[int | float] = [checks.integer(given[number], "a place", 1) for number in numbers]
    return Columns(players, scores, {"seat": [[number, len(players)] for number in numbers]})


def _in_order(given: object, what: str) -> Sequence[Any]:
    if isinstance(given, str | bytes) or not isinstance(given, Sequence):
        raise InvalidInputError(f"{what} must be a list, best first")
    return given


def _checked_in_bulk(chunk: list[Any]) -> Columns | None:
    """Checks ordinary rows several times faster than row by row. Returns None if any row needs a closer look."""
    try:
        if len(chunk[0]) == 2:
            ids, numbers, more = [player for player, _ in chunk], [score for _, score in chunk], []
        elif len(chunk[0]) <= len(Row._fields) and set(map(type, chunk)) <= {tuple, list, Row}:
            ids, numbers, *more = map(list, zip(*chunk, strict=True))
        else:
            return None
    except (TypeError, ValueError):
        return None
    details = _details_in(more)
    if not (are_ids(ids) and are_scores(numbers)) or "data" in details:
        return None
    if not all(are_ids(details[kind]) for kind in details.keys() & {"rounds", "member"}):
        return None
    names: set[str] = set()
    if values := details.get("values"):
        if set(map(type, values)) != {dict} or not are_scores(list(chain.from_iterable(map(dict.values, values)))):
            return None
        if not are_ids(list(names := set().union(*values))):
            return None
    return Columns(ids, numbers, details, names)


def _details_in(columns: Sequence[list[Any]]) -> dict[str, list[Any]]:
    """`columns` are those after the score. Returns the ones that some row has filled, by their names."""
    return {kind: column for kind, column in zip(_DETAILS, columns, strict=False) if column.count(None) < len(column)}


def are_ids(ids: Sequence[Any]) -> bool:
    try:
        joined = "".join(ids)
        joined.encode()
    except (TypeError, ValueError):
        return False
    return all(ids) and max(map(len, ids)) * (1 if joined.isascii() else 4) <= checks.MAX_ID_BYTES


def are_scores(numbers: Sequence[Any]) -> bool:
    kinds = set(map(type, numbers))
    if not (kinds and kinds <= {int, float} and -checks.MAX_SCORE <= min(numbers) <= max(numbers) <= checks.MAX_SCORE):
        return False
    # min() and max() can miss a NaN, but it makes the sum NaN, which fails its comparison.
    return float not in kinds or abs(sum(numbers)) >= 0


def _checked_row_by_row(chunk: list[Any], before: int) -> Columns:
    columns, rows = Columns(), []
    for number, row in enumerate(chunk, before + 1):
        try:
            if isinstance(row, MatchRow):
                columns.extend(checked_match(row))
            else:
                rows.append(_checked_row(*row))
        except InvalidInputError as error:
            raise type(error)(f"row {number}: {error}") from None
        except (TypeError, ValueError):
            raise InvalidInputError(f"row {number} is not a (player, score) pair, a Row or a MatchRow") from None
    if rows:
        columns.extend(_columns_of(rows))
    return columns


def _columns_of(rows: list[Any]) -> Columns:
    players, scores, *more = map(list, zip(*rows, strict=True))
    details = _details_in(more)
    return Columns(players, scores, details, set().union(*filter(None, details.get("values", ()))))


def _checked_row(
    player: object,
    score: object,
    values: object = None,
    round: object = None,
    data: object = None,
    at: object = None,
    member: object = None,
) -> Any:
    return (
        checks.new_id(player),
        checks.score(score),
        None if values is None else checks.values(values),
        checks.optional_id(round, "a round's name"),
        None if data is None else checks.data(data),
        at,
        checks.optional_id(member, "a member's id"),
    )
