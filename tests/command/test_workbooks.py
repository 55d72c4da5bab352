"""Workbooks. `workbooks/race.xlsx` was written with XlsxWriter, and saved as the other two by LibreOffice."""

import io
import subprocess
import zipfile
from pathlib import Path

import pytest

from ranktop.results import FileError
from ranktop.results.formats import source
from tests.support.terminal import limited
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
        (workbook([HEADER, ["a", 1]], stray="XFD1048576"), {}, "too large.*far outside the table"),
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


def shown(path, content):
    """`show`, with as much memory as under `ulimit -v 2000000`."""
    path.write_bytes(content)
    return subprocess.run(limited("AS", 2_048_000_000, "show", path), capture_output=True, text=True)


@pytest.mark.parametrize(
    "content",
    [workbook([HEADER, ["ana", 1]]), workbook([HEADER, ["ana", 1]], stray="C1048576"), b'[\n{"name":"ana","score":1}]'],
    ids=["workbook", "stray cell", "json"],
)
def test_a_small_file_needs_little_memory(tmp_path, content):
    assert shown(tmp_path / "results", content).stdout.split()[-3:] == ["1", "ana", "1"]


def with_a_stray_cell(ods):
    stray = (
        b'<table:table-row table:number-rows-repeated="1000000"><table:table-cell/></table:table-row><table:table-row>'
        b'<table:table-cell table:number-columns-repeated="90"/>'
        b'<table:table-cell office:value-type="float" office:value="1"/></table:table-row></table:table>'
    )
    with zipfile.ZipFile(ods) as old, zipfile.ZipFile(file := io.BytesIO(), "w") as new:
        for name in old.namelist():
            new.writestr(name, old.read(name).replace(b"</table:table>", stray, 1))
    return file.getvalue()


@pytest.mark.parametrize(
    "content",
    [workbook([HEADER, ["ana", 1]], stray="CM1048576"), with_a_stray_cell(SAVED / "race.ods")],
    ids=["xlsx", "ods"],
)
def test_a_stray_cell_cannot_take_gigabytes(read, content):
    with pytest.raises(FileError, match="far outside the table"):
        read(content)


@pytest.mark.parametrize("hours", [-1e15, 1e15])
def test_a_time_that_is_out_of_range_gets_one_line(ranktop, tmp_path, hours):
    (path := tmp_path / "results.xlsx").write_bytes(workbook([HEADER, ["ana", (hours, 0, 0)]]))
    (line,) = ranktop("show", path, status=1).stderr.splitlines()
    assert "formatted as a date or a time" in line


def test_a_total_that_was_never_calculated_does_not_count(read):
    row = ["Owls", 1, 2, "=B2+C2"]
    assert read(workbook([["Team", "R1", "R2", "Total"], row]), new={}, prefers_rounds=True) == [("Owls", 3)]
    with pytest.raises(FileError, match="never been calculated"):
        read(workbook([["Team", "Music", "Sport", "Total"], row], Notes=[["a"]]), new={}, prefers_rounds=True)
