"""Decides whether the rows need a finished table, and turns the options into its format."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain
from typing import Any

from click import ClickException

from leaderboard import HEAD_TO_HEAD, Rules, order_of_points, scoring, scoring_rule
from leaderboard.scoring import BUILT_IN_TIEBREAKS, SCORINGS, SWISS_VALUES, Format
from ranktop.results import FileError, first_few
from ranktop.results.captions import OWN_PLACE, Origin
from ranktop.results.choices import Choices, Named
from ranktop.results.combined import Results
from ranktop.results.competitions import series
from ranktop.results.competitions.competition import Competition
from ranktop.results.rules import Plan
from ranktop.results.similar_names import look_alikes
from ranktop.results.tables.labels import JOKER, Labels
from ranktop.results.tables.matches import MatchTable
from ranktop.results.tables.table import Table

_ONLY_FOR_SCORES = ("every", "span", "leagues", "cap", "ends", "profiles")
"""The rules that need a board which takes the scores one by one."""
_SHOWN_DECIMALS, _TIME_DECIMALS = 2, 3


class Sums:
    def __init__(self, files: Sequence[Table], choices: Choices, plan: Plan) -> None:
        self._files, self._choices, self._stated = files, choices, plan.rules
        self.guests: set[str] = set()
        """The players whom the files' own places mark as guests."""
        self._texts = _text_columns(files, plan)
        self.labels = Labels(files, [*filter(None, [choices.team]), *chain(*choices.category), *self._texts], choices)
        self._is_chess = _are_chess_games(files, plan)
        left = {*_worked_out(files, plan), *self._texts}
        rules = _with_only(plan.rules, lambda name: name not in left, head_to_head=False)
        self.plan = replace(plan, rules=rules, is_finished=True)
        """The rules by which the rows are read and checked."""
        if choices.points and series.add_own_places(files):
            self.plan = replace(self.plan, rules=replace(rules, tiebreak=(*rules.tiebreak, f"{OWN_PLACE}:asc")))

    @classmethod
    def needed_by(cls, files: Sequence[Table], choices: Choices, plan: Plan) -> "Sums | None":
        """None where a board can take the rows as scores or matches."""
        barred = [rule for rule in _ONLY_FOR_SCORES if plan.given.get(rule)]
        need = "these options" if choices.as_table or plan.is_finished else _need(files, choices, plan)
        if plan.rules.scoring and not choices.match and not need:
            raise FileError(f"{plan.board!r} rates matches; name their columns with --match, or games with --round")
        if choices.kind == "elo" and not choices.match and any(table.players for table in files):
            raise FileError("Elo rates matches; name their columns with --match, or use openskill for games of many")
        if need and barred:
            raise ClickException(
                f"with {need} the whole table is worked out at once, which --{barred[0]} does not allow"
            )
        if need and not plan.is_new:
            raise FileError(f"{plan.board!r} takes scores one by one, and so cannot have {need}; use another name")
        if shown := {HEAD_TO_HEAD, "countback"}.intersection(plan.given.get("show") or (), _worked_out(files, plan)):
            raise ClickException(f"{min(shown)} is no number to show; pass it to --tiebreak")
        if choices.match and (choices.labels or choices.points or choices.average):
            raise FileError("teams, categories, points by place and averages need scores, and these are matches")
        return cls(files, choices, plan) if need else None

    def competition(self, results: Results) -> Competition:
        choices, names = self._choices, self.labels.names
        rows: list[Any] = list(chain.from_iterable(results.submissions))
        if self.guests:
            results.notes.append(f"Listed as guests, with no place: {first_few(sorted(self.guests))}.")
        if choices.points:
            series.check(results, rows, is_order_proven=any(each.proven_order for each in self._files))
        if choices.match and results.plan.given.get("mode") == "set":
            rows = list({(each.round, frozenset(each[:3:2]), each.kind == "fixture"): each for each in rows}.values())
        if SWISS_VALUES.keys() & self._stated.values:
            # A player who is paired in a round is not absent from it.
            rows += (each for table in self._files if isinstance(table, MatchTable) for each in table.fixtures)
        format = self._format(results.plan.rules)
        rules = replace(format.rules, headings=results.headings, round_names=tuple(results.round_order or ()))
        if rules.display == "rounded" and (choices.precision or 0) > _SHOWN_DECIMALS:
            rules = replace(rules, display="number")
        format = replace(
            format,
            rules=rules,
            adjust={player: each.points for each in choices.adjust for player in _ids_of(each, results.names)},
            unranked=self.guests.union(*(_ids_of(each, results.names) for each in choices.unranked)),
            precision=format.precision if choices.precision is None else choices.precision,
            notes=list(dict.fromkeys(names.values())),
            names=results.names,
        )
        # Under `openskill`, the teams are the sides of a game.
        team = names[choices.team] if choices.team and choices.kind != "openskill" else None
        categories = [[names[column] for column in columns] for columns in choices.category]
        for name in dict.fromkeys(filter(None, chain([team], *categories))):
            results.notes += _about_labels(name, rows, results.names, is_team=name == team)
        # One race's title must not become the title of its series.
        own_title = results.title if len({table.sheet.title for table in self._files}) == 1 else None
        title = results.plan.given.get("title") or (own_title and own_title[:200])
        origin = Origin(
            results.score_heading * (not choices.judges), not results.timestamps, choices, results.plan.rules
        )
        team_score = choices.team_score or "sum"
        return Competition(results.plan.board, rows, format, title, team, team_score, categories, origin=origin)

    def _format(self, read: Rules) -> Format:
        """`read` are the rules that the rows were read by, including the rules that the files imply."""
        choices, stated = self._choices, self._stated
        show = tuple(name for name in stated.show if name not in self._texts)
        rules = replace(read, tiebreak=stated.tiebreak or read.tiebreak, show=show)
        if rule := choices.scoring or stated.scoring:
            name, settings = scoring_rule.parse(rule)
            if name == "openskill":
                return scoring.openskill(read, self.labels.names.get(choices.team or ""))
            return SCORINGS[name](**settings)
        if choices.match:
            rules = replace(rules, matches=tuple(choices.overtime) or rules.matches)
            return scoring.chess(rules) if self._is_chess else Format(rules)
        stages = [scoring.joker(JOKER)] if choices.joker else []
        if choices.points:
            stages.insert(0, scoring.points_by_place(choices.points, read))
            # The values of a race rank that race. Only beside columns of rounds do they belong to the player.
            kept = [*BUILT_IN_TIEBREAKS, *(read.values if any(table.rounds for table in self._files) else ())]
            rules = _with_only(
                rules, lambda name: name in kept, order=order_of_points(choices.points), display="number"
            )
        has_means = choices.average or choices.judges or choices.team_score == "average"
        if (has_means or choices.precision) and rules.display == "number":
            rules = replace(rules, display="rounded")
        precision = _TIME_DECIMALS if has_means and rules.display == "time" else None
        return Format(rules, score=stages, total=scoring.average if choices.average else None, precision=precision)


def can_be_finished(plan: Plan) -> bool:
    return plan.is_new and not any(map(plan.given.get, _ONLY_FOR_SCORES))


def _ids_of(named: Named, names: Mapping[str, str]) -> list[str]:
    """The ids that an event file's entry may mean. Where the players have ids such as bibs, it may give a name."""
    return [named.name, *(player for player, name in names.items() if name == named.name)]


def _bare(tiebreak: str) -> str:
    return tiebreak.removesuffix(":asc")


def _with_only(rules: Rules, is_kept: Callable[[str], bool], **changes: Any) -> Rules:
    """The rules with only some of their tie-breaks and shown values, and with any other `changes`."""
    tiebreak, show = (tuple(name for name in names if is_kept(_bare(name))) for names in (rules.tiebreak, rules.show))
    return replace(rules, tiebreak=tiebreak, show=show, **changes)


def _about_labels(column: str, rows: Sequence[Any], names: Mapping[str, str], *, is_team: bool) -> Iterator[str]:
    """Notes on whatever splits one team or category, or one player's rows, in two."""
    pairs = {(row.player, row.data[column]) for row in rows if row.data}
    yield from look_alikes(sorted({text for _, text in pairs if text}), f"values of {column!r}", allows_slips=True)
    counts = Counter(player for player, text in pairs if text)
    if is_team and (torn := sorted(player for player, text in pairs if not text and player in counts)):
        yield f"Rows with no {column} count for no team, and these players have some: {first_few(torn)}."
    if split := sorted(player for player, count in counts.items() if count > 1):
        one, other, *_ = sorted(text for player, text in pairs if player == split[0])
        first, *others = (names.get(player, player) for player in split)
        also = f" Also split: {first_few(others)}." * bool(others)
        yield (
            f"{first!r} has both {one!r} and {other!r} in {column!r}, and is split between them; "
            f"write the same {column} in all of the player's rows or, for two people, change one of the names.{also}"
        )


def _worked_out(files: Sequence[Table], plan: Plan) -> list[str]:
    """The built-in tie-breaks that are asked for. A file's own column of that name wins."""
    given = (name.removesuffix(":desc") for rule in ("tiebreak", "show") for name in plan.given.get(rule) or ())
    return [n for n in map(_bare, given) if n in BUILT_IN_TIEBREAKS and not any(n in table.values for table in files)]


def _text_columns(files: Sequence[Table], plan: Plan) -> list[str]:
    return [name for name in plan.given.get("show") or () if any(name in table.labels for table in files)]


def _need(files: Sequence[Table], choices: Choices, plan: Plan) -> str | None:
    """What the files have that a board cannot work out score by score, if anything."""
    for name in _worked_out(files, plan) if files else ():
        if name != "countback" and not choices.match:
            raise FileError(f"{name} needs matches, or a column of that name")
        # A board can keep head-to-head, but cannot then follow the corrections in a file.
        if name != HEAD_TO_HEAD or choices.is_followed:
            return f"the tie-break {name}"
    if texts := _text_columns(files, plan):
        return f"the text of {texts[0]!r}"
    for table in files:
        if isinstance(table, MatchTable) and (line := table.first_line_with_a_kind()):
            return f"the bye or forfeit on {table.name_lines([line])} of {table.name}"
    if can_be_finished(plan) and _are_chess_games(files, plan):
        return "chess"
    # Where only a player's best counts, a board's freeze would mark only the players who have improved.
    keeps_the_best = plan.rules.mode == "best" or choices.judges or any(table.has_times for table in files)
    # A frozen board could not take up the tie-break that the file's places turn out to need.
    has_places = any(table.reading.places and table.reading.places.is_sure for table in files)
    return "a freeze" if can_be_finished(plan) and choices.may_freeze and (keeps_the_best or has_places) else None


def _are_chess_games(files: Sequence[Table], plan: Plan) -> bool:
    """Whether the table is one of single games, which counts no goals. Team matches, and --matches, count goals."""
    tables = [table for table in files if isinstance(table, MatchTable)]
    is_chess = any(table.is_chess for table in tables) and all(table.has_single_games for table in tables)
    return is_chess and "matches" not in plan.given and not plan.rules.scoring
