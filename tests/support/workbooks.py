"""Writes workbooks. A tuple of hours, minutes and seconds becomes a cell that is formatted as a duration."""

import io

import xlsxwriter


def workbook(rows, *, hidden=(), stray=None, **other_sheets):
    file = io.BytesIO()
    with xlsxwriter.Workbook(file, {"in_memory": True}) as book:
        duration = book.add_format({"num_format": "[h]:mm:ss"})
        for name, each in (({"Sheet1": rows} if rows is not None else {}) | other_sheets).items():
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
