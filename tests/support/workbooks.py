"""Writes workbooks. A tuple of hours, minutes and seconds becomes a cell that has the format `times`."""

import io
import zipfile

import xlsxwriter


def workbook(rows, *, hidden=(), stray=None, times="[h]:mm:ss", date_1904=False, **other_sheets):
    file = io.BytesIO()
    with xlsxwriter.Workbook(file, {"in_memory": True, "date_1904": date_1904}) as book:
        duration = book.add_format({"num_format": times})
        for name, each in (({} if rows is None else {"Sheet1": rows}) | other_sheets).items():
            sheet = book.add_worksheet(name)
            for number, row in enumerate(each):
                for column, value in enumerate(row):
                    if isinstance(value, tuple):
                        sheet.write_number(number, column, (value[0] + value[1] / 60 + value[2] / 3600) / 24, duration)
                    elif value == "=1/0":
                        sheet.write_formula(number, column, value, None, "#DIV/0!")
                    else:
                        sheet.write(number, column, value)
            if name in hidden:
                sheet.hide()
            if stray:
                sheet.write(stray, "x")
    return file.getvalue()


def edited(content, old, new):
    """The workbook with a piece of its XML replaced, as another program would have written it."""
    with zipfile.ZipFile(io.BytesIO(content)) as source, zipfile.ZipFile(file := io.BytesIO(), "w") as target:
        assert any(old in source.read(name) for name in source.namelist())
        for name in source.namelist():
            target.writestr(name, source.read(name).replace(old, new))
    return file.getvalue()
