"""A contest's log, which has a submission on each row."""

import re
from array import array

from leaderboard import Rules
from ranktop.results import FileError, first_few, headings
from ranktop.results.formats.source import Block, column_of
from ranktop.results.tables.table import Table

_USUAL_VERDICT = r"ac|ok|accepted|correct|ce|compil(?:ation |e |er-)error|wa|[tmo]le|rte?|pe|no|rejected|wrong.answer"


class _ContestTable(Table):
    def _describe_columns(self) -> str:
        columns = {"problems": self.round_column, "verdicts": self.labels.get(self.choices.verdict or "")}
        others = (f"{role} from {self.header.title(n)}" for role, n in columns.items() if n is not None)
        return ", ".join([f"players from {self._player_title}", *others])

    def _note_unknown_verdicts(self, usual: str) -> None:
        cells = self.cells[self.labels[self.choices.verdict]] if self.choices.verdict else []
        if unknown := [each for each in dict.fromkeys(cells) if not re.fullmatch(usual, each.strip(), re.IGNORECASE)]:
            self.notes.append(f"these verdicts count as rejections: {first_few(unknown)}; an accept is written AC")


class SolvesTable(_ContestTable):
    """For dynamic scoring. Its scores are all 0."""

    has_score_column = False

    def _resolve(self, rules: Rules) -> list[int]:
        self._note_unknown_verdicts(f"{_USUAL_VERDICT}|solved|true|yes|1|false|0|wrong|incorrect")
        return []

    def _score_cells(self, block: Block) -> list[str]:
        return ["0" if cell.strip() else "" for cell in column_of(block, self.score_column)]


class TimedTable(_ContestTable):
    """For ICPC's scoring. Its scores are the seconds since the start."""

    def _find_columns(self) -> tuple[int, int]:
        player, time = super()._find_columns()
        self.keep([time])
        return player, time

    def _describe_columns(self) -> str:
        return f"{super()._describe_columns()}, times from {self.score_title}"

    def _resolve(self, rules: Rules) -> list[int]:
        self.resolve_column(self.scores, self.score_column, None)
        times = self.scores.values
        if early := [row for row, time in enumerate(times) if not time >= 0]:
            raise FileError(f"{self.where(early[0])}: {self.score_title} must be the time since the start")
        if self.score_is(headings.MINUTES) and not self.has_times:
            self.scores.values = array("d", (60 * time for time in times))
        elif any(times) and not (self.has_times or self.score_is(headings.SECONDS)):
            raise FileError(
                f"{self.score_title} could be minutes or seconds; head it Minutes or Seconds, or write times as 1:02:03"
            )
        are_short = times and max(times) < 600 and not self.choices.is_partial
        if are_short and all(cell.count(":") == 1 for cell in self.cells[self.score_column]):
            raise FileError(f"{self.score_title} could be hours and minutes, or minutes and seconds; write 1:02:03")
        self._note_unknown_verdicts(_USUAL_VERDICT)
        return []
