"""Turns a CSV or xlsx file into numbered rows of text."""

import csv
import io
import warnings
import zipfile
from collections.abc import Iterator
from pathlib import Path

from slapref.core.errors import BadInputError
from slapref.core.files import read_bytes, read_lines
from slapref.core.log import log
from slapref.tournament.names import tidy

MOST_MB, MOST_UNPACKED_MB, MOST_PARTS = 2, 8, 300
MOST_ROWS, MOST_COLUMNS, MOST_SHEETS = 2000, 60, 10
NO_SEPARATOR = "\0"  # no text file has one, so each line is one cell
Rows = list[tuple[int, list[str]]]  # none is blank


def readings(path: Path) -> list[Rows]:
    """Return each sheet of a workbook, or a text file split at each separator that it may use."""
    data = read_bytes(path, MOST_MB)
    if data.startswith(b"PK\x03\x04"):
        return sheets(path, data)
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise BadInputError(f"{path}: this is an old or locked workbook. Save it as xlsx or CSV.")
    lines = read_lines(path)
    while lines and not lines[-1].strip(" \t,;"):
        lines.pop()
    if len(lines) > MOST_ROWS:
        raise BadInputError(f"{path}: the limit is {MOST_ROWS} rows. Keep only the players.")
    if lines and lines[0].casefold().startswith("sep="):  # a hint to Excel
        lines[0] = ""
    try:
        return [list(split(lines, separator)) for separator in (NO_SEPARATOR, *",;\t|")]
    except csv.Error:
        raise BadInputError(f"{path}: a cell is far too long. Look for a stray quote.") from None


def split(lines: list[str], separator: str) -> Iterator[tuple[int, list[str]]]:
    reader = csv.reader((f"{line}\n" for line in lines), delimiter=separator, skipinitialspace=True)
    number = 1
    for row in reader:
        cells = [tidy(cell) for cell in row[:MOST_COLUMNS]]
        # A quote left open would swallow the players below it.
        if reader.line_num == len(lines) > number and row[-1].endswith("\n"):
            cells = ['"']
        if any(cell.strip(",; ") for cell in cells):
            yield number, cells
        number = reader.line_num + 1


def sheets(path: Path, data: bytes) -> list[Rows]:
    import openpyxl

    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            parts = archive.infolist()
            # zipfile never unpacks more than the size that a part declares.
            if len(parts) > MOST_PARTS or sum(p.file_size for p in parts) > MOST_UNPACKED_MB * 1e6:
                raise BadInputError(
                    f"{path}: it unpacks to more than {MOST_UNPACKED_MB} MB or {MOST_PARTS} parts. "
                    "Save only the roster's sheet, as CSV."
                )
            if any(b"<!ENTITY" in archive.read(part).replace(b"\0", b"") for part in parts):
                raise ValueError("no spreadsheet writes entities, and they can swell without end")
        with warnings.catch_warnings(action="ignore"):  # about styles, which are not needed
            book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
            shown = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
            shown.sort(key=lambda sheet: sheet is not book.active)
            found = []
            for sheet in shown[:MOST_SHEETS]:
                rows = sheet.iter_rows(1, MOST_ROWS, 1, MOST_COLUMNS, values_only=True)
                cells = ([as_text(value) for value in row] for row in rows)
                found.append([(number, row) for number, row in enumerate(cells, 1) if any(row)])
            return found
    except BadInputError:
        raise
    except Exception as error:  # noqa: BLE001 - a damaged workbook can raise almost anything
        log.warning("%s was not read: %r", path, error)
        raise BadInputError(f"{path}: this is no xlsx workbook. Save it as xlsx or CSV.") from None


def as_text(value: object) -> str:
    if isinstance(value, float):
        return f"{value:.0f}" if value.is_integer() else f"{value:.4f}"
    return "" if value is None else tidy(str(value)[:1000])
