"""Altered copies of a workbook, from which calamine reads what it would otherwise lose.

calamine gives a formula with no saved value as an empty cell. It rounds a time to milliseconds, drops the sign of a
time of day, and turns one of more than 24 hours into a date. It has no option for any of these.
"""

import io
import re
import zipfile
from collections.abc import Mapping

from ranktop.results.formats.source import UNCALCULATED

_MAY_LACK_A_VALUE = re.compile(rb"f>\s*<(?:/(?:\w+:)?c>|(?:\w+:)?v(?: ?/>|></))")
_XLSX_FORMULA = re.compile(
    rb"<(?P<ns>(?:\w+:)?)c\b(?P<attributes>[^<>]*)>\s*<(?P=ns)f\b[^<>]*(?:/>|>[^<]*</(?P=ns)f>)"
    rb"\s*(?P<value><(?P=ns)v(?: ?/>|></(?P=ns)v>))?\s*</(?P=ns)c>"
)
_ODS_FORMULA = re.compile(rb"(<table:table-cell (?=[^<>]*table:formula=)(?![^<>]*value-type=)[^<>]*)/>")
# The cell formats of an .xls are a run of at least 16 records. Bytes 6 and 7 of each choose its number format.
_XLS_FORMATS = re.compile(rb"\xe0\x00\x14\x00.{20}(?:\xe0\x00\x14\x00.{20}){15,}", re.DOTALL)


def with_formulas_marked(data: bytes, archive: zipfile.ZipFile) -> bytes:
    """Each formula with no saved value becomes the text UNCALCULATED. It reads every part, and so checks each."""
    changed, text = {}, UNCALCULATED.encode()

    def marked(cell: re.Match[bytes]) -> bytes:
        if cell["value"] and b't="str"' in cell["attributes"]:
            return cell[0]  # Its value is an empty text.
        attributes = re.sub(rb'\st="\w*"', b"", cell["attributes"])
        return b'<c%s t="str"><v>%s</v></c>' % (attributes, text)

    for info in archive.infolist():
        with archive.open(info) as file:
            old = new = file.read(info.file_size + 1)
        if "worksheets/" in info.filename and _MAY_LACK_A_VALUE.search(old):
            new = _XLSX_FORMULA.sub(marked, old)
        elif info.filename == "content.xml" and b"table:formula=" in old:
            new = _ODS_FORMULA.sub(rb'\1 office:value-type="string" office:string-value="%s"/>' % text, old)
        if new != old:
            changed[info.filename] = new
    return _with_parts(data, changed) if changed else data


def without_formats(data: bytes) -> bytes:
    """The times and dates of an Excel workbook become plain numbers of days. Those of an .ods stay as they are."""

    def plain(run: re.Match[bytes]) -> bytes:
        records = bytearray(run[0])
        records[6::24] = records[7::24] = bytes(len(records) // 24)
        return bytes(records)

    if data.startswith(b"PK"):
        return _with_parts(data, {"xl/styles.xml": b"<styleSheet></styleSheet>"})
    return _XLS_FORMATS.sub(plain, data)


def _with_parts(data: bytes, parts: Mapping[str, bytes]) -> bytes:
    """The new parts are appended and the old ones unlisted, so that nothing is packed again."""
    with zipfile.ZipFile(file := io.BytesIO(data), "a") as archive:
        for name, content in parts.items():
            if old := archive.NameToInfo.pop(name, None):
                archive.filelist.remove(old)
            archive.writestr(name, content)
    return file.getvalue()
