"""Checks every row of a file against the file's own places: who is who, who has no place, and how ties are broken."""

import re
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from itertools import chain, compress, pairwise
from operator import eq, gt, lt
from typing import Any

from leaderboard import RESERVED
from leaderboard.scoring import BUILT_IN_TIEBREAKS
from ranktop.results import FileError, first_few, headings
from ranktop.results.captions import OWN_PLACE
from ranktop.results.checks.ties import Ties
from ranktop.results.layout.columns import Numbers
from ranktop.results.layout.evidence import totals_of
from ranktop.results.layout.places import Places
from ranktop.results.rules import Plan
from ranktop.results.scores import says_unfinished
from ranktop.results.tables.number_columns import NumberColumns
from ranktop.results.tables.table import Table

_GUEST = re.compile(r"guest|gast|h\.? ?c\.?|a\.? ?k\.?|unranked|unofficial|hors .*", re.IGNORECASE)
_DITTOS = ("", "-", "–", "—", "=", '"')
_MOST_WITH_TIEBREAKS = 100_000
"""Tie-breaks make an import five times as slow, so a longer file gets them unasked only to decide the winner."""
_ENOUGH_PAIRS = 4
"""A column that decides this many ties is the tie-break, wherever it stands and whatever it is called."""


class PlacesCheck:
    def __init__(self, table: Table, plan: Plan, *, is_settled: bool) -> None:
        """`is_settled` is whether an option, or a followed file's last save, has said which way wins."""
        assert table.reading.places
        self._table, self._plan, self._own = table, plan, table.reading.places
        self._title, self._is_settled = table.header.title(self._own.column), is_settled
        self._is_better = lt if plan.rules.order == "asc" else gt
        self.guests: set[str] = set()
        self.doubts: list[str] = []
        self.rules: dict[str, Any] = {}
        """The rules that make ties come out as the file has them."""
        self._read()
        if 0 < self._places.count < len(table.players) and not table.choices.all_rows:
            self._settle_unplaced()
        if self._own.are_binding and not table.choices.is_partial and self._places.count:
            self._check()

    def _read(self) -> None:
        table, rules = self._table, self._plan.rules
        race_names = () if table.round_column is None else table.cells[table.round_column]
        self._places = Places(table.cells[self._own.column], race_names)
        self._is_final = not table.is_one_of_several and len(self._places.races) == 1 and self._own.are_binding
        """Whether the places are the final standings, and not those of one race among several."""
        self._scores: Sequence[Any] = table.scores.values
        if table.rounds and rules.rounds:
            counted = None if rules.rounds == "all" else int(rules.rounds)
            self._scores = totals_of(list(table.rounds.values()), rules.order, counted)

    def _settle_unplaced(self) -> None:
        """A row with no place shares that of the row above, or is a guest's, or must not rank ahead of a placed row."""
        table, places, scores = self._table, self._places, self._scores
        cells, numbers, is_asc = table.cells[self._own.column], places.numbers, self._plan.rules.order == "asc"
        last = {row: race[-1] for race in places.races for row in race}
        above, out, shared = places.races[0][0], [], {}
        # Where the places begin with 3, the first two places are written in words, or are missing.
        first = min(filter(None, numbers))
        podium = [row for row in range(len(cells)) if not numbers[row] and self._is_better(scores[row], scores[above])]
        podium = podium if len(podium) < first else []
        for row, cell in enumerate(map(str.strip, cells)):
            is_ahead = not numbers[row] and self._is_better(scores[row], scores[last[above]])
            if numbers[row]:
                above = row
            elif cell in _DITTOS and row > above and scores[row] == scores[above]:
                shared[row] = str(numbers[above])
            elif _GUEST.fullmatch(cell):
                self.guests.add(table.players[row])
            elif not is_ahead or 2 * places.count < len(cells) or row in podium:
                continue
            elif is_asc or (self._is_final and says_unfinished(cell)):
                out += [row] * (not table.rounds or self._is_final)
            elif cell in _DITTOS[1:] or (self._is_final and cell):
                self.guests.add(table.players[row])
            elif self._is_final:
                self._doubt(f"{table.where(row)} has no place in {self._title}, but is ahead of a row that has one")
        table.cells[self._own.column] = [shared.get(row, cell) for row, cell in enumerate(cells)]
        table.leave_out(out, "no place, but ahead of a row that has one; --all-rows counts them")
        self._read()
        self.guests.difference_update(compress(table.players, self._places.numbers))

    def _doubt(self, finding: str) -> None:
        table, column = self._table, self._table.option(self._own.column)
        # A comparison in --where can leave parts of two races, which then look like one.
        is_cut = any(each.comparison[0] in "<>" for each in table.choices.where)
        if self._is_settled or table.sheet.stated.score or is_cut:
            table.notes.append(finding)
        else:
            self.doubts.append(
                f"{finding}; correct the file, pass --order {self._plan.rules.order} to go by the scores, "
                f"or pass --score {column} --order asc to go by the places"
            )

    def _check(self) -> None:
        table, places = self._table, self._places
        if table.has_repeats and not self._tell_apart():
            return
        if len(places.races) > 1 and not places.is_sorted:
            return
        level, wrong, numbers = [], [], places.numbers
        for race in places.races:
            scores, pairs = list(map(self._scores.__getitem__, race)), range(len(race) - 1)
            is_level, is_joint = list(map(eq, scores, scores[1:])), map(eq, (ranks := places.of(race)), ranks[1:])
            level += [(race[at], race[at + 1]) for at in compress(pairs, is_level)]
            misfits = chain(
                compress(pairs, map(self._is_better, scores[1:], scores)), compress(pairs, map(gt, is_joint, is_level))
            )
            wrong += [(race[at], race[at + 1]) for at in sorted(set(misfits))]
        agreement = self._agreement(len(wrong))
        if wrong:
            one, other = wrong[0]
            is_shared = numbers[one] == numbers[other]
            how, which = ("shares a place with", "another") if is_shared else ("is placed behind", "the better")
            score = table.score_title.removeprefix("the ")
            finding = f"{table.players[other]!r} {how} {table.players[one]!r}, yet has {which} {score}"
            if not table.is_one_of_several or self._own.order != self._plan.rules.order:
                self._doubt(f"{table.where(other)}: {finding} ({agreement})")
        elif self._own.is_sure or self._own.order:
            self._ask_about_sections()
            ties, rules = Ties(level, numbers), self._plan.rules
            is_fixed = not (self._plan.is_new or rules.tiebreak or rules.ties == "first")
            if ties.parted and (is_fixed or (places.count > _MOST_WITH_TIEBREAKS and numbers[ties.parted[0][0]] > 1)):
                agreement = (
                    self._agreement(len(ties.parted))
                    + "; the others part equal scores, which needs --tiebreak or --ties"
                )
            elif self._is_final and self._plan.is_new and not {"tiebreak", "ties"} & self._plan.given.keys():
                self._break_ties(ties)
            table.notes.append(agreement)

    def _agreement(self, misfits: int) -> str:
        return f"{self._places.count - misfits:,} of {self._places.count:,} places in {self._title} agree"

    def _tell_apart(self) -> bool:
        """If a few names have two places in a race, renames them as namesakes. Returns whether all names now differ."""
        table, races = self._table, self._places.races
        if table.choices.player or table.choices.name or table.header.is_export or "mode" in self._plan.given:
            return False
        rows_of = defaultdict(list)
        for number, race in enumerate(races):
            for row in race:
                rows_of[number, table.players[row]].append(row)
        if not (repeated := [rows for rows in rows_of.values() if len(rows) > 1]):
            return False
        bibs = [table.cells[column] for column in table.others(headings.START_NUMBER)]
        are_few = self._places.count - len(rows_of) <= max(1, self._places.count // 5) and len(rows_of) > 1
        are_few &= all(len({cells[row] for row in rows}) > 1 for cells in bibs for rows in repeated)
        if not (are_few and self._is_final):
            is_team = table.player_column in table.header.all_of(headings.TEAM)
            if self._plan.rules.mode == "add" and (are_few or self._is_final) and not is_team:
                self.doubts.append(
                    f"{table.players[repeated[0][0]]!r} has several places in one race; name a column that tells "
                    "the players apart with --player, or pass --mode best or --mode add if it is one player"
                )
            return False
        columns = [*bibs, *(table.cells[column] for column in (*table.reading.texts, *table.reading.numbers))]
        for rows in repeated:
            options = ([" ".join(cells[row].split())[:40] for row in rows] for cells in columns)
            marks = next((each for each in options if len({*each} - {""}) == len(rows)), range(1, len(rows) + 1))
            for row, mark in zip(rows, marks, strict=True):
                table.players[row] = f"{table.players[row][:50]} ({mark})"
        names = first_few([table.players[row] for rows in repeated for row in rows])
        table.notes.append(f"one name has several places, so these are different players: {names}")
        return not table.has_repeats

    def _ask_about_sections(self) -> None:
        """Asks whether each race needs its own table, unless the scores run in one order through all the races."""
        table, choices, races = self._table, self._table.choices, self._places.races
        is_one_order = not any(self._is_better(self._scores[b[0]], self._scores[a[-1]]) for a, b in pairwise(races))
        if is_one_order or self._is_settled or choices.category or choices.round or table.sheet.stated.score:
            return
        fitting = (n for n in (*table.reading.texts, *table.reading.numbers) if _names_races(table.cells[n], races))
        column = next(map(table.option, fitting), "section")
        self.doubts.append(
            f"{table.where(races[1][0])}: the places start again from 1; pass --split {column} for a table of each "
            f"race, or --order {self._plan.rules.order} for one of them all"
        )

    def _break_ties(self, ties: Ties) -> None:
        table, numbers = self._table, self._places.numbers
        self.rules = {"ties": "dense"} if ties.are_dense else {}
        if not ties.parted:
            return
        ties.values = values = self._possible_tiebreaks(len(ties.parted))
        if ties.undecided_by(found := ties.tiebreaks()):
            is_listed = self._places.is_sorted and table.reading.date is None and not table.rounds
            if is_listed and not ties.shared and self._places.count == len(numbers):
                self.rules = {"ties": "first"}
                return
            found, values = [f"{OWN_PLACE}:asc"], {OWN_PLACE: as_values(table)}
        self.rules["tiebreak"] = found
        table.values |= {(name := each.removesuffix(":asc")): values[name] for each in found}

    def _possible_tiebreaks(self, pairs: int) -> dict[str, Numbers]:
        """Any column may decide one tie by chance, so it needs a tie-break's heading, or must follow the points."""
        table, header, found = self._table, self._table.header, dict[str, Numbers]()
        headed = table.others(headings.TIEBREAK, headings.DIFFERENCE, headings.PENALTY, headings.DURATION)
        for column in sorted(table.reading.numbers, key=lambda each: (each not in headed, each < table.score_column)):
            name = header.heading(column)
            is_likely = (
                column in headed or pairs >= _ENOUGH_PAIRS or (column > table.score_column and not table.has_times)
            )
            is_usable = header.named(name) == [column] and name not in (*RESERVED, *BUILT_IN_TIEBREAKS)
            if is_likely and is_usable and column not in table.others(headings.BACKGROUND):
                with suppress(FileError):
                    (numbers,) = NumberColumns.of(table, [column]).resolve(None)
                    found |= {name: numbers} if re.fullmatch("[^:,=]{1,30}", name) and None not in numbers else {}
        return found


def _names_races(cells: Sequence[str], races: Sequence[Sequence[int]]) -> bool:
    names = [{cells[row] for row in race} for race in races]
    return all(len(each) == 1 for each in names) and len(set().union(*names)) == len(races)


def as_values(table: Table) -> Numbers:
    """The file's places as a tie-break. A row with no place comes last."""
    if not table.reading.places:
        return [None] * len(table.players)
    numbers = Places(table.cells[table.reading.places.column]).numbers
    last = max(filter(None, numbers), default=0) + 1
    return [number or last for number in numbers]
