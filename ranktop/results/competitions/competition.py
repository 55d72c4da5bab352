"""One set of results with its format, and the tables that it gives."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from click import ClickException

from leaderboard import InvalidInputError, MatchRow, Rules, own_profiles, scoring
from leaderboard.scoring import Format, Table, with_results
from ranktop.results import captions, first_few

OVERALL, TEAMS = "overall", "teams"


@dataclass(frozen=True)
class Competition:
    board: str
    """The board of its main table. The others are `board:NAME`."""
    rows: Sequence[Any]
    format: Format
    title: str | None = None
    team: str | None = None
    """The key of the team in each row's data. `categories` are keys of that data too."""
    team_score: str = "sum"
    categories: Sequence[Sequence[str]] = ()
    has_main_table: bool = True
    origin: captions.Origin = captions.BARE

    def as_further(self) -> "Competition":
        """For a `[[table]]`. If that names a team or a category, it gives only the tables of teams or categories."""
        return replace(self, has_main_table=not (self.team or self.categories))

    def followed_by(self, later: "Competition") -> "Competition":
        """The competition with the `later` rows added, for rows that come a few at a time."""
        old, new = self.format, later.format
        format = replace(old, names={**old.names, **new.names}, unranked={*old.unranked, *new.unranked})
        return replace(self, rows=[*self.rows, *later.rows], format=format)

    @property
    def teams_board(self) -> str | None:
        if not self.team:
            return None
        return f"{self.board}:{TEAMS}" if self.has_main_table or self.categories else self.board

    def tables(self) -> Iterator[tuple[str, Table]]:
        """Each table, after the name of its board."""
        if self.has_main_table:
            yield self.board, with_results(scoring.table(self.rows, self.format), self.rows)
        taken = {OVERALL, TEAMS}
        for names in self.categories:
            format = replace(self.format, notes=[name for name in self.format.notes if name not in names])
            tables = scoring.categories(self.rows, format, *names)
            # Two columns may have a value in common, such as Open.
            prefix = "" if taken.isdisjoint(map(str.casefold, tables)) else " ".join([*names, ""])
            for value, table in tables.items():
                taken.add((prefix + value).casefold())
                yield f"{self.board}:{as_board_name(prefix + value)}", table
        if self.team and self.teams_board:
            yield self.teams_board, scoring.teams(self.rows, self.format, self.team, self.team_score)

    def caption(self, board: str, table: Table) -> str:
        """The caption depends only on the rows and the format, so it gives away no result that a freeze holds."""
        return captions.caption(
            self.format.rules,
            self.origin,
            rounds=len(table.rules.round_names),
            has_repeats=self._has_repeats,
            team_score=self.team_score if board == self.teams_board else None,
        )

    @cached_property
    def _has_repeats(self) -> bool:
        return captions.has_repeats(self.rows)


def owners(row: Any, team: str | None) -> Iterable[str]:
    """The row's players, or its team if `team` is the key of that in the row's data."""
    if type(row) is MatchRow:
        return filter(None, (str(row.home), str(row.away)))
    return filter(None, [(row.data or {}).get(team) if team else row.player])


def as_board_name(text: str) -> str:
    """The text without the characters that mark a league's or a season's board."""
    return text.translate({ord("{"): "(", ord("}"): ")"})[:60]


def table_name(event: str, board: str) -> str:
    """What --table and the tabs call a board of the event."""
    return board.removeprefix(event).removeprefix(":") or OVERALL


def table_heading(event: str, board: str) -> str:
    name = table_name(event, board)
    return name.capitalize() if name in (OVERALL, TEAMS) else name.replace(f":{TEAMS}", f" {TEAMS}")


def caption_notes(event: str, boards: Mapping[str, Rules]) -> list[str]:
    """Each caption once. If there are several, each follows the names of its tables."""
    names: dict[str | None, list[str]] = {}
    for board, rules in boards.items():
        names.setdefault(rules.caption, []).append(table_heading(event, board))
    return [f"{first_few(each)}: " * (len(names) > 1) + f"{caption}." for caption, each in names.items()]


def tables_of(event: str, competitions: Sequence[Competition]) -> Mapping[str, Table]:
    """All the tables of an event, by board, with the rules that those boards get."""
    found: dict[str, tuple[Competition, Table]] = {}
    for competition in competitions:
        try:
            for board, table in competition.tables():
                if found.setdefault(board, (competition, table))[1] is not table:
                    raise ClickException(f"two tables would be called {table_name(event, board)!r}; rename one")
        except InvalidInputError as error:
            raise ClickException(str(error)) from None
    tables = {}
    for board, (competition, table) in found.items():
        title = competition.title
        if title and len(found) > 1:
            title = f"{title} · {table_heading(event, board)}"
        rules = replace(table.rules, title=title, caption=competition.caption(board, table))
        if competition.format.names and board != competition.teams_board:
            rules = replace(rules, profiles=own_profiles(board))
        tables[board] = table._replace(rules=rules)
    return tables
