"""The values that pass between the stages, and the type of each stage's function."""

from collections import defaultdict
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from leaderboard.model.batches import MatchRow
from leaderboard.model.results import NOTHING, no_items
from leaderboard.model.rules import DEFAULTS, Rules

Results = Sequence[Any]
"""Either Rows or MatchRows, in the order in which they count. A Row's `data` has its text, such as a club."""


class Total(NamedTuple):
    """What one player's results come to."""

    score: float
    values: Mapping[str, float] = NOTHING
    rounds: Mapping[str, float] = NOTHING
    dropped: Collection[str] = ()
    """The rounds that do not count."""
    tier: float = 0
    """A higher tier ranks first whatever the scores, as a complete team does."""
    reached: float = 0
    """When the player got this score, in any unit. Under first-come ties, the earlier wins."""
    notes: Mapping[str, Any] = NOTHING


@dataclass(frozen=True)
class Field:
    """What a tie-break may look at: the results after the score stage, and everyone's total."""

    results: Results
    totals: Mapping[str, Total]
    rules: Rules

    @cached_property
    def results_of(self) -> Mapping[str, Results]:
        """Each player's results. A match is listed under both of its sides."""
        return _by_player(self.results)

    @cached_property
    def level_matches_of(self) -> Mapping[str, Results]:
        """As `results_of`, with only the matches between two players who have the same score."""
        score_of = {player: total.score for player, total in self.totals.items()}.get
        return _by_player([match for match in self.results if score_of(match[0]) == score_of(match[2])])


ScoreStage = Callable[[Results], Results]
TotalStage = Callable[[Results, Rules], Mapping[str, Total]]
TiebreakStage = Callable[[Sequence[str], Field], Mapping[str, Any]]
"""Takes players who are level, and gives each a key. The greatest wins."""


@dataclass(frozen=True)
class Format:
    """How results become a table.

    Attributes:
        rules: The order, mode, ties, rounds, matches, tie-breaks and shown values, as a board would have them.
        select: Whether a result counts at all.
        score: Functions that are applied in turn. Each takes all the results, and returns them with new scores.
        total: Gives each player's `Total`. The default follows the rules.
        tiebreaks: Functions for names in `rules.tiebreak`. Any other name is a value's, or a built-in tie-break's.
        adjust: Points to add to some players' totals.
        precision: How many decimals the totals are rounded to, half up, before they are ranked.
        unranked: Guests. They are listed last, with no place, and take no points from others.
        notes: The fields of the results' data that are shown as text.
        names: What to call the players, where their ids are not their names.
    """

    rules: Rules = DEFAULTS
    select: Callable[[Any], object] | None = None
    score: Sequence[ScoreStage] = ()
    total: TotalStage | None = None
    tiebreaks: Mapping[str, TiebreakStage] = no_items()
    adjust: Mapping[str, float] = no_items()
    precision: int | None = None
    unranked: Collection[str] = ()
    notes: Sequence[str] = ()
    names: Mapping[str, str] = no_items()


def _by_player(results: Results) -> Mapping[str, Results]:
    found: defaultdict[str, list[Any]] = defaultdict(list)
    are_matches = is_match(results)
    for result in results:
        found[result[0]].append(result)
        if are_matches:
            found[result[2]].append(result)
    return found


def is_match(results: Results) -> bool:
    return bool(results) and type(results[0]) is MatchRow


def label(result: Any, name: str) -> str:
    """A row's text under that name, or "" if it has none."""
    found = (result.data or NOTHING).get(name)
    return "" if found is None else str(found)
