"""Sheets as people keep them, in many languages and sports. The sheets and their right tables are model-written."""

import tomllib
from functools import partial
from pathlib import Path

import pytest

from ranktop.results import DoubtError, groups
from ranktop.results.choices import Choices
from ranktop.results.competitions.competition import tables_of
from ranktop.results.rules import Plan
from ranktop.results.standings import Standings
from tests.support.workbooks import workbook

SHEETS = sorted(Path(__file__).with_name("sheets").glob("*.toml"))
OTHER_SCORES = {
    "pt-swimming": "Its times and its points give the same places. The points count, since a series adds those up.",
    "en-club-ten": "Its 22.33 means 22:33, and is shown as it is typed.",
    "sv-orientering": "Its 36.42 means 36:42, and is shown as it is typed.",
    "en-dressage": "Its collective marks give the same places as its percentages.",
    "tr-bilgi-yarismasi": "Its net answers give the same places as its points.",
}
ASKED = ("fr-minigolf", "sv-bangolf")
"""These have strokes and no places."""


def saved(sample, folder):
    if "text" in sample:
        (path := folder / "results.csv").write_text(sample["text"], "utf-8")
        return path

    def cell(value):
        return (0, 0, value["seconds"]) if isinstance(value, dict) else value

    sheets = {each["name"]: [list(map(cell, row)) for row in each["rows"]] for each in sample["sheet"]}
    (path := folder / "results.xlsx").write_bytes(workbook(None, **sheets))
    return path


def standings(*paths, given=None, is_shown=True, **choices):
    """The rank, name and score of each ranked player, as `show` or `import` reads the files."""
    choices = Choices(prefers_rounds=is_shown, is_followed=is_shown, **choices)
    plan = partial(Plan.new, given=given or {}, now=0)
    found = groups.read("b", list(map(str, paths)), choices, given or {}, plan, lambda _: None)
    tables = tables_of("b", found.competitions)
    entries = tables["b"].entries if tables else Standings(found.boards[0]).current().entries
    return [[each.rank, each.player, round(each.score, 6)] for each in entries if not each.notes.get("unranked")]


@pytest.mark.parametrize("is_shown", [True, False], ids=["show", "import"])
@pytest.mark.parametrize("path", SHEETS, ids=lambda path: path.stem)
def test_a_sheet_gives_its_table_with_no_option(path, is_shown, tmp_path):
    sample = tomllib.loads(path.read_text("utf-8"))
    if sample["may_ask"] or path.stem in ASKED:
        with pytest.raises(DoubtError, match="--"):
            standings(saved(sample, tmp_path), is_shown=is_shown)
    else:
        found = standings(saved(sample, tmp_path), is_shown=is_shown)
        # Namesakes get something in parentheses that tells them apart.
        names = {name for _, name, _ in sample["table"]}
        found = [[rank, name if name in names else name.rpartition(" (")[0], score] for rank, name, score in found]
        width = 2 if path.stem in OTHER_SCORES else 3
        assert sorted(row[:width] for row in found) == sorted(row[:width] for row in sample["table"])
