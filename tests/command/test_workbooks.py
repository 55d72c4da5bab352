"""Workbooks. `workbooks/race.xlsx` was written with XlsxWriter, and saved as the other two by LibreOffice."""

import zipfile
from pathlib import Path

import pytest

from ranktop.results import FileError
from ranktop.results.formats import source
from tests.support.workbooks import workbook

SAVED = Path(__file__).with_name("workbooks")
HEADER = ["Name", "Points"]


@pytest.mark.parametrize("kind", ["xlsx", "xls", "ods"])
def test_a_title_several_sheets_times_and_dates(read, kind):
    content = (SAVED / f"race.{kind}").read_bytes()
    assert read(content, new={}) == [("José", 1198.25), ("Bo", 95725), ("Cy", 95726)]
    assert (read.plan.rules.order, read.results.title) == ("asc", "Hill race")
    assert "in the sheet 'Results'" in read.notes
    assert "skipped 1 (no result): row 7" in read.notes
    assert read(content, player="Bib", sheet="2", where=[("Date", ">", "2026-11-03")]) == [("13", 95726)]


def test_a_number_is_exact_whatever_the_notation_of_the_text(read):
    content = workbook([HEADER, [" ana ", 1.234], [7, "2,5"], ["cy", 0.1 + 0.2], ["di", "1.000"], ["'=x", 1e15]])
    assert read(content) == [("ana", 1.234), ("7", 2.5), ("cy", 0.3), ("di", 1000), ("'=x", 1e15)]


def test_notes_beside_the_table_and_hidden_sheets_are_passed_over(read):
    content = workbook([HEADER, ["ana", 1, None, "check"], ["bo", 2]], Old=[HEADER, ["zed", 9]], hidden=["Old"])
    assert read(content) == [("ana", 1), ("bo", 2)]
    assert read(content, sheet="old") == [("zed", 9)]


@pytest.mark.parametrize(
    ("content", "choices", "message"),
    [
        (workbook([HEADER, ["a", 1]], B=[HEADER, ["b", 2]]), {}, r"several sheets .*\('Sheet1', 'B'\).*--sheet"),
        (workbook([HEADER, ["a", 1]]), {"sheet": "x"}, "no sheet 'x'; the sheets are 'Sheet1'"),
        (workbook([["Quiz"], [], HEADER, ["a", 1], ["b", "1O"]]), {}, "cell B5: '1O' is not a number"),
        (workbook([HEADER, ["a", "=1/0"]]), {}, "cell B2: '#DIV/0!' is not a number"),
        (workbook([HEADER, ["a", 1], [None, 3]]), {}, "cell A3 has a score but no player"),
        (workbook([HEADER, ["a", 1]])[:2000], {}, "half written"),
        (b"\xd0\xcf\x11\xe0" + bytes(600), {}, "half written"),
        (workbook([HEADER, ["a", 1]], far=True), {}, "too large.*far outside the table"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_refusal_names_its_cause(read, content, choices, message):
    with pytest.raises(FileError, match=message):
        read(content, **choices)


def test_minutes_that_a_spreadsheet_took_for_hours_crown_nobody(read):
    rows = [["Name", "Time"], ["ana", (19, 58, 0)], ["bo", (59, 30, 0)], ["slow", (1, 2, 3)]]
    with pytest.raises(FileError, match="type 0:19:58"):
        read(workbook(rows), new={})
    assert read(workbook(rows[:3]), new={}) == [("ana", 71_880), ("bo", 214_200)]
    assert "type 0:19:58" in read.notes


def test_the_limit_is_on_the_unpacked_size(read, tmp_path, monkeypatch):
    path = tmp_path / "large.xlsx"
    path.write_bytes(workbook([HEADER, ["a", 1]]))
    with zipfile.ZipFile(path, "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/filler.xml", bytes(1 << 21))
    monkeypatch.setattr(source, "MAX_BYTES", 1 << 20)
    with pytest.raises(FileError, match="unpacked, it is larger than the limit"):
        read(path.read_bytes())
    honest, understated = (size.to_bytes(4, "little") for size in (1 << 21, 10))
    with pytest.raises(FileError, match="damaged"):
        read(path.read_bytes().replace(honest, understated))


def test_a_total_that_was_never_calculated_does_not_count(read):
    row = ["Owls", 1, 2, "=B2+C2"]
    assert read(workbook([["Team", "R1", "R2", "Total"], row]), new={}, prefers_rounds=True) == [("Owls", 3)]
    with pytest.raises(FileError, match="never been calculated"):
        read(workbook([["Team", "Music", "Sport", "Total"], row], Notes=[["a"]]), new={}, prefers_rounds=True)
