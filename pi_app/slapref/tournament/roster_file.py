"""Turns a roster's bytes into rows of cells: a workbook's sheets, or text split in each way."""

import csv
import io
import warnings
import zipfile
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Any, NamedTuple

from slapref.core.errors import BadInputError, unknown
from slapref.core.files import decoded, lines_of
from slapref.core.log import log
from slapref.core.names import tidy

MOST_MB, MOST_UNPACKED_MB, MOST_PARTS = 2, 8, 300
MOST_ROWS, MOST_COLUMNS, MOST_SHEETS = 2000, 200, 10
EXCEL_ROWS = 2**20
TOO_LONG = f"the limit is {MOST_ROWS} rows. Keep only the players."
OPEN_QUOTE = ['"']  # stands for a row whose quote is never closed
# No text file has a NUL, so with that separator each line is one cell.
SEPARATORS = {"none": "\0", "comma": ",", "semicolon": ";", "tab": "\t", "bar": "|"}
ENCODINGS = {
    "utf-8": "Unicode",
    "utf-16": "Unicode, UTF-16",
    "windows-1252": "Western European",
    "windows-1250": "Central European",
    "windows-1251": "Cyrillic",
    "windows-1253": "Greek",
    "windows-1254": "Turkish",
    "windows-1255": "Hebrew",
    "windows-1256": "Arabic",
    "windows-1257": "Baltic",
    "windows-1258": "Vietnamese",
    "mac-roman": "Old Mac",
    "cp850": "MS-DOS",
    "cp874": "Thai",
    "cp932": "Japanese",
    "cp949": "Korean",
    "gb18030": "Simplified Chinese",
    "big5": "Traditional Chinese",
}


class Row(NamedTuple):
    number: int
    cells: list[str]

    def at(self, place: int | None) -> str:
        return self.cells[place] if place is not None and place < len(self.cells) else ""

    @property
    def filled(self) -> list[str]:
        return [cell for cell in self.cells if cell]


@dataclass(frozen=True)
class Sheet:
    name: str  # for text, that of its separator
    rows: list[Row]  # none is blank; one more than `MOST_ROWS` if there are too many


def is_workbook(data: bytes) -> bool:
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise BadInputError("this is an old or locked workbook. Save it as xlsx or CSV.")
    return data.startswith(b"PK\x03\x04")


def text_of(data: bytes, encoding: str) -> tuple[str, str]:
    """Return the text and its encoding. Unless one is given, that is Unicode or Windows-1252."""
    if not encoding:
        text, found = decoded(data)
        return text, found.replace("_", "-") if found.startswith("utf") else "windows-1252"
    encoding = encoding.casefold().replace("cp125", "windows-125")
    if encoding not in ENCODINGS:
        raise unknown("encoding", encoding, ENCODINGS)
    try:
        return data.decode(encoding), encoding
    except UnicodeError:
        raise BadInputError(f"it is not in {encoding}. Choose another encoding.") from None


def splittings(text: str) -> list[Sheet]:
    """Return a text split at each separator that it may use."""
    lines = lines_of(text)
    while lines and not lines[-1].strip(" \t,;"):
        lines.pop()
    if lines and lines[0].casefold().startswith("sep="):  # a hint to Excel
        lines[0] = ""
    try:
        return [sheet_of(name, split(lines, mark)) for name, mark in SEPARATORS.items()]
    except csv.Error:
        raise BadInputError("a cell is far too long. Look for a stray quote.") from None


def sheet_of(name: str, rows: Iterable[Row]) -> Sheet:
    return Sheet(name, list(islice(rows, MOST_ROWS + 1)))


def split(lines: list[str], separator: str) -> Iterator[Row]:
    reader = csv.reader((f"{line}\n" for line in lines), delimiter=separator, skipinitialspace=True)
    number = 1
    for row in reader:
        cells = [as_text(cell) for cell in row[:MOST_COLUMNS]]
        # A quote left open would swallow the players below it.
        if reader.line_num == len(lines) > number and row[-1].endswith("\n"):
            cells = OPEN_QUOTE
        if any(cell.strip(",; ") for cell in cells):
            yield Row(number, cells)
        number = reader.line_num + 1


def sheets(data: bytes) -> list[Sheet]:
    """Return a workbook's visible sheets, with the one that was open when it was saved first."""
    import openpyxl

    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            parts = archive.infolist()
            # zipfile never unpacks more than the size that a part declares.
            if len(parts) > MOST_PARTS or sum(p.file_size for p in parts) > MOST_UNPACKED_MB * 1e6:
                raise BadInputError(
                    f"it unpacks to more than {MOST_UNPACKED_MB} MB or {MOST_PARTS} parts. "
                    "Save only the roster's sheet, as CSV."
                )
            if any(b"<!ENTITY" in archive.read(part).replace(b"\0", b"") for part in parts):
                raise ValueError("no spreadsheet writes entities, and they can swell without end")
        with warnings.catch_warnings(action="ignore"):  # about styles, which are not needed
            book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
            shown = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
            shown.sort(key=lambda sheet: sheet is not book.active)
            return [sheet_of(sheet.title, rows_of(sheet)) for sheet in shown[: MOST_SHEETS + 1]]
    except BadInputError:
        raise
    except Exception as error:  # noqa: BLE001 - a damaged workbook can raise almost anything
        log.warning("a workbook was not read: %r", error)
        raise BadInputError("this is no xlsx workbook. Save it as xlsx or CSV.") from None


def rows_of(sheet: Any) -> Iterator[Row]:
    last = None
    for number, row in enumerate(sheet.iter_rows(1, EXCEL_ROWS, 1, MOST_COLUMNS, True), 1):
        # openpyxl gives the same tuple for each row of a gap, which may be a million rows long.
        if row is not last and row.count(None) < len(row):
            cells = [as_text(value) for value in row]
            if any(cells):
                yield Row(number, cells)
        last = row


def as_text(value: object) -> str:
    if isinstance(value, float):
        return f"{value:.0f}" if value.is_integer() else f"{value:.4f}"
    return "" if value is None else tidy(str(value)[:1000])
