"""Works out which column is what, where no option says. The cells come first, and headings only settle doubts."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import chain, islice

from leaderboard.scoring import SWISS_VALUES
from ranktop.results import DoubtError, first_few, headings
from ranktop.results.choices import AS_LISTED, Choices
from ranktop.results.formats.json_rows import KEY
from ranktop.results.formats.source import SAMPLE, Row, Unit, locate
from ranktop.results.layout import further_columns, players, sides, totals
from ranktop.results.layout.columns import Column, numbered
from ranktop.results.layout.evidence import Evidence, Proof
from ranktop.results.layout.header import Header
from ranktop.results.layout.roles import OwnPlaces, Reading
from ranktop.results.scores import has_no_result, meaning_of

_IDS = headings.START_NUMBER, headings.ANY_NUMBER
_NEVER_SCORES = headings.PLACE, headings.STATUS, headings.ROUND, headings.TIEBREAK
_MOST_TRIED = 16


def guess(header: Header, unit: Unit, rows: Iterable[Row], choices: Choices, conditions: Iterable[int]) -> Reading:
    """`rows` are the rows that count, none narrower than the header. `conditions` are the columns of --where.

    Only the first rows are read, except to check that rounds add up to their total in every row.
    """
    choices = _with_contest_columns(header, choices) if choices.is_contest else _with_obvious_round(header, choices)
    return Reading(choices) if choices.match else _Guesser(header, unit, rows, choices, {*conditions}).reading()


class _Guesser:
    def __init__(self, header: Header, unit: Unit, rows: Iterable[Row], choices: Choices, conditions: set[int]) -> None:
        self._header, self._unit, self._unread, self._choices = header, unit, iter(rows), choices
        self._rows, self._found = list(islice(self._unread, SAMPLE)), Reading(choices)
        self._columns = [Column(header, n, self._rows, choices.decimal) for n in range(header.width)]
        self._player = players.named(header, self._columns, choices)
        time = None if choices.time == AS_LISTED else choices.time
        taken = self._named(choices.round, choices.split, time, *choices.name, *choices.values, *choices.labels)
        free = [each for each in self._columns if each not in (*taken, *self._player)]
        # A column that --where tests has another use, unless it is the only one of its kind.
        kinds = {each.kind for each in free if each.index not in conditions} if conditions else ()
        self._free = [each for each in free if each.index not in conditions or each.kind not in kinds]
        self._earlier = [each for each in self._named(*choices.earlier.scores) if each in free]
        self._obvious = [self._columns[n] for n in header.obvious("score")]
        ids = [each for each in free if each.is_headed(*_IDS) or each.key == KEY]
        numeric = (each for each in self._free if each.kind in ("number", "empty") or each in self._earlier)
        self._numeric = [each for each in numeric if each not in ids and (each.key or each.filled)]
        self._numeric = [each for each in self._numeric if each.index not in header.inner or each in self._earlier]

    def _named(self, *names: str | None) -> list[Column]:
        return [self._columns[n] for name in names if name for n in self._header.named(name)]

    def reading(self) -> Reading:
        header, choices, found = self._header, self._choices, self._found
        is_open = not (any(choices.main_columns) or choices.name or header.is_export)
        if is_open and (match := sides.by_headings(header, self._columns)):
            return Reading(replace(choices, match=self._as_options(match)))
        self._totals = totals.find(self._numeric, with_joker=bool(choices.joker))
        keys = zip(*(each.cells for each in self._named(choices.round, choices.split)), strict=True)
        self._evidence = Evidence(self._free, self._numeric, self._totals, self._earlier)
        proof = self._evidence.best(list(map("\n".join, keys)))
        # A pipe's first rows are too few to tell a count from places.
        who, proof = self._players_and_proof(None if choices.is_partial and proof and not proof.is_sure else proof)
        is_ranked = proof and proof.fit.is_exact and len(proof.places.races) == 1
        if is_open and not is_ranked and (match := sides.by_cells(header, self._free)):
            return Reading(replace(choices, match=self._as_options(match)))
        found.players = [each.index for each in who]
        self._numeric = [each for each in self._numeric if each not in who and not (proof and each is proof.column)]
        scores = self._stated_scores() if choices.main_columns[1] else self._scores(proof)
        self._describe(scores, proof)
        if not choices.main_columns[1]:
            whole, scores = scores, self._in_rounds(scores, who, proof)
            found.total = whole[0].index if len(whole) == 1 < len(scores) else None
            found.score = scores[0].index if len(scores) == 1 else None
            found.choices = replace(choices, score=self._as_options(scores)) if len(scores) > 1 else choices
        found.decimal = self._decimal(scores, proof)
        self._look_at_the_rest(who, scores, proof)
        return found

    def _describe(self, scores: Sequence[Column], proof: Proof | None) -> None:
        """Notes what the scores show, before any total gives way to its rounds."""
        choices, found = self._choices, self._found
        if proof and not (choices.is_contest or choices.judges):
            found.places = self._own_places(proof, scores)
        is_whole = len(self._rows) < SAMPLE and not choices.is_partial
        if scores and is_whole and not (choices.all_rows or self._unit == "record" or self._header.is_export):
            found.summaries = {self._rows[n][0] for n in totals.closing_rows(self._columns[:_MOST_TRIED], scores[0])}
        if len(scores) == 1:
            found.unit = scores[0].unit
            found.parts = [each.index for each in numbered(self._totals.get(scores[0], []))]

    def _look_at_the_rest(self, who: Sequence[Column], scores: Sequence[Column], proof: Proof | None) -> None:
        header, choices, found = self._header, self._choices, self._found
        used = {*who, *scores, *([proof.column] if proof else [])}
        others = [each for each in self._columns if each not in used and each.index not in header.inner]
        further_columns.add_to(found, others, scores[0] if len(scores) == 1 else None)
        free = [each for each in self._free if each not in used]
        if scores and not (choices.main_columns[1] or header.is_export or (proof and proof.fit.is_exact)):
            found.doubts += further_columns.about_a_net_score(header, free, scores[0])
        if len(scores) > 1 and list(scores) not in self._totals.values():
            found.doubts += further_columns.about_a_joker(header, free, scores, choices)

    def _as_options(self, columns: Sequence[Column]) -> list[str]:
        return [self._header.option(each.index) for each in columns]

    def _players_and_proof(self, proof: Proof | None) -> tuple[list[Column], Proof | None]:
        """Drops the proof if its column only counts the rows of a log, or is needed as the players."""
        choices, races = self._choices, proof.places.races if proof else []
        free = [each for each in self._free if not (proof and each is proof.column)]
        if choices.player or choices.name:
            who = self._player if len(self._player) == 1 else []
        else:
            who = players.find(self._header, self._columns, free, races, choices)
        is_log = who[0].repeats(races) > 0.25 if len(who) == 1 else not (who or choices.name)
        # Where the only text is 1st, 2nd and 3rd, that column has the players, such as a school's years.
        is_needed = proof and proof.column.kind == "text" and not any(each.kind == "text" for each in free)
        if proof and ((is_log and not proof.is_sure) or (is_needed and not (who or choices.name))):
            return self._players_and_proof(None)
        return who, proof

    def _stated_scores(self) -> list[Column]:
        header, found = self._header, list[Column]()
        for wanted in self._choices.score:
            matching = [self._columns[n] for n in header.matching(wanted)] if header.is_pattern(wanted) else []
            found += [each for each in matching if each in self._numeric and each not in self._totals]
            found += self._named(wanted) * (not matching)
        return found

    def _scores(self, proof: Proof | None) -> list[Column]:
        """One column, or several that are rounds. Empty where there is doubt."""
        choices, obvious = self._choices, self._obvious
        if self._header.is_export:
            return obvious[:1]
        if proof and proof.scores and (len(proof.scores) == 1 or not choices.round):
            return list(proof.scores)
        numeric = [each for each in self._numeric if not each.is_headed(*_NEVER_SCORES)]
        filled = [each for each in numeric if each.filled]
        rounds = [each for each in numeric if each.is_headed(headings.ADDED_ROUND) or each in self._earlier]
        # A number after the total may be the net score after a penalty or a discard.
        last = [each for each in self._totals if each.is_headed(headings.TOTAL) or not obvious]
        last = [each for each in last if each in filled[-1:] or each.is_headed(headings.TOTAL)]
        last = [each for each in last if {*obvious} <= {each, *self._totals[each]}]
        if len(last) == 1 and not last[0].is_headed(headings.BACKGROUND):
            return last
        if obvious:
            return obvious if len(obvious) == 1 else self._as_before(obvious)
        first_text = min((each.index for each in self._columns if each.kind == "text"), default=0)
        counts = [each for each in filled if each.index < first_text and each.is_regular and each not in rounds]
        asides = [each for each in filled if each.is_headed(headings.BACKGROUND) or each.has_years]
        filled = [each for each in filled if each not in (*counts, *asides) or each in self._earlier] or filled
        rounds = numeric if self._unit == "column" else rounds
        if len(rounds) > 1 and {*filled} <= {*rounds} and not choices.round:
            return rounds
        if (choices.points or choices.scoring) and proof and proof.is_sure:
            return [proof.column]
        named = [each for each in filled if each.is_headed(headings.TOTAL, headings.NET)]
        if len(only := filled or ([] if self._rows and not proof else numeric)) == 1 or len(only := named) == 1:
            return only
        if proof and proof.is_sure and len(proof.places.races) == 1 and not numeric:
            return [proof.column]
        return self._as_before(numeric)

    def _as_before(self, candidates: Sequence[Column]) -> list[Column]:
        """A followed file's scores stay in their column when a new column would leave a doubt."""
        if len(earlier := [each for each in candidates if each in self._earlier]) != 1:
            return []
        title = self._header.title(earlier[0].index)
        self._found.notes.append(f"only {title} counts, as before; to count other columns, use --score")
        return earlier

    def _own_places(self, proof: Proof, scores: Sequence[Column]) -> OwnPlaces | None:
        column = proof.column.index
        if scores == [proof.column]:
            return OwnPlaces(column, "asc", is_sure=True, is_proven=True, are_binding=True)
        if proof.scores and proof.may_be_chance:
            return OwnPlaces(column, proof.fit.order, is_sure=False, is_proven=False, are_binding=False)
        if scores and scores == list(proof.scores):
            return OwnPlaces(
                column, proof.fit.order, proof.is_sure, is_proven=True, are_binding=True, counted=proof.counted
            )
        is_total = len(proof.scores) == 1 and list(scores) == self._totals.get(proof.scores[0])
        fit = proof.fit if is_total else self._evidence.with_column(proof, scores[0]).fit if len(scores) == 1 else None
        if not (proof.is_sure or is_total):
            return None
        order = fit.order if fit and fit.along > 1.5 * fit.against else None
        are_binding = is_total or not (self._choices.main_columns[1] and proof.scores)
        return OwnPlaces(column, order, proof.is_sure, is_proven=is_total, are_binding=are_binding)

    def _in_rounds(self, scores: list[Column], who: Sequence[Column], proof: Proof | None) -> list[Column]:
        """The parts of a total, where they are wanted and add up to it in every row."""
        choices, header, total = self._choices, self._header, scores[0] if len(scores) == 1 else None
        if choices.joker and not choices.round and len(scores) < 2:
            rounds = self._totals.get(total) if total else None
            if rounds := rounds or [each for each in self._numeric if each.is_headed(headings.ADDED_ROUND)]:
                return rounds
            if not total and len(self._numeric) > 1:
                return self._numeric
            raise DoubtError("--joker needs rounds; name their columns with --score, or each row's with --round")
        if not (total and choices.prefers_rounds and header.names and who) or choices.round or header.is_export:
            return scores
        before = [each for each in self._numeric if each.index < total.index and each.filled]
        if self._unit == "row" and len(before) > 1 and not any(total.numbers):
            return self._without_total(total, before)
        parts = self._totals.get(total, [])
        if len({each.key for each in parts} - {""}) < max(2, len(parts)):
            return scores
        rows = [row for row in chain(self._rows, self._unread) if row[0] not in self._found.summaries]
        if len({tuple(cells[each.index] for each in who) for _, cells in rows}) < len(rows):
            return scores  # It is a log, whose totals add up.
        cells = {row[each.index] for _, row in rows for each in parts}
        if any(not meaning_of(cell) and not has_no_result(cell) for cell in cells):
            # Without places to vouch for the total, reading the rounds names the cell that is mistyped.
            return scores if proof else parts
        if proof and proof.fit.order == "asc" and any(0 < len(each.filled) < len(total.filled) for each in parts):
            return scores
        for line, row in rows:
            if not totals.adds_up(row[total.index], [row[each.index] for each in parts]):
                # It may be a joker or a penalty, so the file's own total stands.
                where, names = locate(self._unit, line, total.index), first_few(self._as_options(parts))
                finding = f"{where}: {header.title(total.index)} is not the sum of {names}, as it is in most rows"
                self._found.notes += [f"{finding}; the totals count as they are"] * (not proof and any(total.numbers))
                return scores
        return parts

    def _without_total(self, total: Column, before: list[Column]) -> list[Column]:
        """A workbook that a program wrote has formulas, but not their results."""
        if all(each.is_headed(headings.ADDED_ROUND) for each in before):
            return [each for each in self._numeric if each.is_headed(headings.ADDED_ROUND)]
        title = self._header.title(total.index)
        raise DoubtError(
            f"{title} has nothing but 0, as if its formulas had never been calculated; save it from a spreadsheet "
            f"program, name the rounds with --score, or pass --score {title}"
        )

    def _decimal(self, scores: Sequence[Column], proof: Proof | None) -> str | None:
        """The decimal mark for scores such as 1.234, going by the places, then the rounds' sums, then other columns."""
        if len(scores) == 1 and not (score := scores[0]).marks:
            fits = [mark for mark in ".," if proof and proof.places.fit(score.numbers_with(mark)).is_exact]
            rows = zip(*(each.numbers for each in self._totals.get(score, ())), strict=True)
            sums = [sum(filter(None, row)) for row in rows]
            if len(fits) == 1 or len(fits := [mark for mark in ".," if score.numbers_with(mark) == sums]) == 1:
                return fits[0]
        marks = set[str]().union(*(each.marks for each in self._numeric[:_MOST_TRIED]))
        return marks.pop() if len(marks) == 1 else None


def _with_contest_columns(header: Header, choices: Choices) -> Choices:
    """Under `icpc` the elapsed time is read as each row's score."""

    def column(option: str, wanted: str | None, kind: headings.Kind, *, is_needed: bool = True) -> str | None:
        found = header.all_of(kind)
        if not wanted and (len(found) > 1 or (is_needed and not found)):
            raise DoubtError(f"--scoring {choices.kind} needs --{option}, with one of {first_few(header.names)}")
        return wanted or (header.names[found[0]] if found else None)

    is_icpc, time = choices.kind == "icpc", None if choices.time == AS_LISTED else choices.time
    problem = column("round", choices.round, headings.PROBLEM)
    choices = replace(
        choices, round=problem, verdict=column("verdict", choices.verdict, headings.VERDICT, is_needed=is_icpc)
    )
    return replace(choices, score=[str(column("time", time, headings.ELAPSED))], time=AS_LISTED) if is_icpc else choices


def _with_obvious_round(header: Header, choices: Choices) -> Choices:
    """Finds the column of rounds unasked for a Swiss, to tell who was absent, and for a series in one file."""
    is_series = choices.points and choices.prefers_rounds and len(choices.score) < 2
    is_swiss = any(name in SWISS_VALUES and not header.has(name) for name in choices.values)
    found = header.all_of(headings.ROUND) or (header.all_of(headings.SHORT_ROUND) if is_swiss else [])
    if (is_series or is_swiss) and not choices.round and len(found) == 1:
        return replace(choices, round=header.names[found[0]])
    return choices
