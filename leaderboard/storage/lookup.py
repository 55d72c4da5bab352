"""Asks the server what a name stands for: a board, or a league or season of one."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass, replace
from itertools import compress
from typing import NamedTuple

from leaderboard.model.checks import encode
from leaderboard.model.declaration import Declaration
from leaderboard.model.errors import InvalidInputError
from leaderboard.model.rule_changes import changed_rules, fixed_by_scores
from leaderboard.model.rules import DEFAULTS, HALL
from leaderboard.storage import formats, keys, scripts
from leaderboard.storage.binding import bind
from leaderboard.storage.evaluation import evaluate
from leaderboard.storage.layout import Layout
from leaderboard.storage.refusals import refusal
from leaderboard.transport.base import Transport


@dataclass(frozen=True, slots=True)
class Stored:
    """What the server holds under a name. Times are Unix milliseconds."""

    rules: str
    now: int
    is_key: bool
    has_records: bool
    was_deleted: bool
    """Whether `delete` removed the rules within the last day."""
    latest_season: str
    """The label of the latest season that any write has seen."""
    unretired_end: float
    """The end of the oldest played season that has not been given its TTL."""
    keep_changed: bool


class Seen(NamedTuple):
    """What a connection last found under a name."""

    rules: str
    season_start: float


async def read_stored(transport: Transport, name: str) -> Stored:
    """It makes one attempt."""
    if not _can_hold(transport, name):
        raise InvalidInputError(f"on a cluster, the braces in {name!r} must enclose a hash tag, as in {{game}}:scores")
    return Stored(**await evaluate(transport, bind(Layout(name, transport.db), scripts.LOCATE), (b"",), name))


async def check_declared(transport: Transport, declared: Declaration, layout: Layout, stored: Stored) -> None:
    """Refuses if the board conflicts with the rules that the program declares. It makes one attempt."""
    if layout.unstored == "declared":
        # Scores that came without rules are in other keys than the declared rules use, or lack their records.
        rules = layout.rules
        fixed = fixed_by_scores(DEFAULTS, rules)
        if stored.is_key and fixed and (rules.every or rules.leagues or not stored.has_records):
            raise refusal("HOLDS_SCORES", layout.owner, fixed)
    elif values := list(declared.differences(layout.rules).values()):
        # The replaced values may have vanished with the rules. This program used those rules, so it goes on.
        command = b"SMISMEMBER", layout.board_key("replaced"), *map(encode, values)
        declared.check_against(
            layout.rules, set(values if layout.unstored else compress(values, await transport.send(command)))
        )


def whole_board(name: str, db: int, stored: Stored, seen: Seen | None, declared: Declaration | None) -> Layout:
    """The layout under the stored rules, else under the rules that have vanished, else under the declared rules."""
    vanished = "" if stored.rules or stored.was_deleted or seen is None else seen.rules
    text = stored.rules or vanished
    if declared and not text:
        text = formats.dump_rules(changed_rules(DEFAULTS, declared.rules, stored.now))
    season_start = seen.season_start if seen and seen.rules == text else 0
    layout = Layout.of(name, db, text, stored.now, stored.latest_season, season_start)
    if text != stored.rules:
        return replace(layout, stored_rules="", unstored="vanished" if vanished else "declared")
    has_ended = layout.current is not None and stored.unretired_end <= round(layout.current.start * 1000)
    return replace(layout, retirement_due=stored.keep_changed or (has_ended and layout.rules.keep is not None))


async def look_up(
    transport: Transport, name: str, read_board: Callable[[str], Awaitable[tuple[Layout, bool]]]
) -> tuple[Layout, bool]:
    """The name's layout now, and whether it can be kept until a script finds it stale. It makes one attempt.

    `read_board` gives the layout of a whole board or game, and whether its name is a key.
    """
    game = None
    for owner, league, label in keys.possible_owners(name):
        if not _can_hold(transport, owner):
            continue
        layout, _ = await read_board(owner)
        schedule = layout.rules.schedule()
        if league in layout.standings and (label is None or (schedule and schedule.labelled(label))):
            layout = replace(layout, league=league)
            return (layout.in_season(label) if label else layout), not layout.unstored
        if layout.rules.leagues and name == f"{owner}/{league}":
            game = layout

    layout, is_key = await read_board(name)
    if layout.stored_rules or not keys.is_ambiguous(name) or (layout.unstored and not game):
        return layout, not layout.unstored
    if not is_key and (named := keys.parse_cohort(name)) and _can_hold(transport, named[0]):
        whole, _ = await read_board(named[0])
        if whole.rules.cohort and named[1] not in whole.rules.leagues:
            raise _no_league(whole, named[1], whole.rules.leagues)
        if whole.rules.cohort:
            return replace(whole, league=named[1], cohort=named[2]), not whole.unstored
    if game and not is_key:
        raise _no_league(game, name.rpartition("/")[2], (*game.rules.leagues, HALL))
    # An unused name such as arena/gold may yet become a league, so it is looked up again at each call.
    return replace(layout, must_hold_scores=is_key), is_key and not layout.unstored


def _can_hold(transport: Transport, name: str) -> bool:
    """On a cluster, a board's keys must be able to share a slot."""
    return not transport.cluster or keys.hash_tag(name) is not None


def _no_league(game: Layout, league: str, choices: tuple[str, ...]) -> InvalidInputError:
    return InvalidInputError(f"the game {game.owner!r} has no league {league!r}; it has {', '.join(choices)}")
