"""A spreadsheet cannot show a negative duration."""

import io

from python_calamine import CalamineWorkbook

from ranktop.handouts import Section, workbook


def test_a_workbook_has_plain_seconds_if_any_time_is_negative(blocking):
    board = blocking.board("gaps", rules={"order": "asc", "mode": "set", "display": "time"})
    board.submit_many({"ana": -1.5, "bo": 96})
    content = workbook.contents([Section("gaps", board.snapshot(), board.standings())], "Gaps", "")
    rows = (
        CalamineWorkbook.from_filelike(io.BytesIO(content)).get_sheet_by_index(0, load_merged_cells=False).to_python()
    )
    assert rows[3:] == [[1, "ana", -1.5], [2, "bo", 96]]
