"""Workbooks. `workbooks/race.xlsx` was written with XlsxWriter, and saved as the other two by LibreOffice.

xlwt wrote `times-1904.xls`, which has the rows of TIMES, formatted mm:ss.
"""

import io
import subprocess
import zipfile
from pathlib import Path

import pytest

from ranktop.results import FileError
from ranktop.results.formats import source
from tests.support.terminal import limited
from tests.support.workbooks import edited, workbook

SAVED = Path(__file__).with_name("workbooks")
HEADER = ["Name", "Points"]
TIMES = {"a": 90_900, "b": 86_400, "c": 86_399.9999, "d": 83.4564, "e": 83.4561, "f": -5, "g": -90_000}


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


@pytest.fixture
def show(ranktop, tmp_path):
    def show(content, *options, status=0):
        (path := tmp_path / "results").write_bytes(content)
        done = ranktop("show", path, "--format", "csv", *options, status=status)
        rows = (line.split(",") for line in done.stdout.splitlines()[1:])
        return done.stderr if status else [(int(rank), player, float(score)) for rank, player, score, *_ in rows]

    return show


def timed(seconds, **settings):
    return workbook([["Name", "Time"], *([name, (0, 0, each)] for name, each in seconds.items())], **settings)


@pytest.mark.parametrize(
    "content",
    [timed(TIMES), timed(TIMES, times="mm:ss"), timed(TIMES, times="mm:ss", date_1904=True), SAVED / "times-1904.xls"],
    ids=["duration", "time of day", "1904", "xls"],
)
def test_a_time_keeps_its_sign_its_days_and_its_digits(show, content):
    rows = show(content.read_bytes() if isinstance(content, Path) else content, "--order", "desc")
    assert rows == [(rank, *each) for rank, each in enumerate(TIMES.items(), 1)]


def test_the_noise_in_a_difference_of_two_dates_parts_no_equal_times(show):
    # A date of today that was saved with 15 digits is out by some microseconds.
    times = {"ana": 1458, "bo": (float(f"{46_000.1 + 1458.5 / 86_400:.15g}") - 46_000.1) * 86_400 - 0.5}
    assert [(rank, score) for rank, _, score in show(timed(times))] == [(1, 1458), (1, 1458)]


FORMULA = workbook([HEADER, ["ana", "=5+9"], ["bo", 3]])
SAVED_CELL = b'<c r="B2"><f>5+9</f><v>0</v></c>'


@pytest.mark.parametrize(
    "cell",
    [
        b'<c r="B2"><f>5+9</f><v /></c>',
        b'<c r="B2" s="0" t="n"><f>5+9</f><v></v></c>',
        b'<x:c xmlns:x="x" r="B2" t="str"><x:f>5+9</x:f></x:c>',
    ],
)
def test_a_formula_with_no_saved_value_is_refused(show, cell):
    assert "cell B2: '#FORMULA WITH NO SAVED VALUE'" in show(edited(FORMULA, SAVED_CELL, cell), status=1)


def test_so_it_is_in_an_ods(show):
    time = b'office:value-type="time" office:time-value="PT00H19M58.25S" calcext:value-type="time">'
    content = edited((SAVED / "race.ods").read_bytes(), time, b'table:formula="of:=1"/><table:table-cell>')
    assert "'#FORMULA WITH NO SAVED VALUE'" in show(content, status=1)


def test_a_formula_that_gave_an_empty_text_is_no_result(show):
    assert show(edited(FORMULA, SAVED_CELL, b'<c r="B2" t="str"><f>""</f><v></v></c>')) == [(1, "bo", 3)]


def test_formulas_with_no_saved_value_do_no_harm_outside_the_scores(show):
    rows = [[1, "ana", 1, 2, "=1", "=1"], [2, "bo", 3, 4, "=1", "=1"], [3, None, None, "=1", "=1", "=1"]]
    rows += [[None, None, "=1", "=1"], [None, "Total", "=1", "=1", "=1"]]
    content = edited(workbook([["No", "Team", "R1", "R2", "Total", "Rank"], *rows]), b"</f><v>0</v>", b"</f><v/>")
    assert show(content) == [(1, "bo", 7), (2, "ana", 3)]
