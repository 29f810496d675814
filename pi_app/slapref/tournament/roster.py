"""Reads players from a CSV or xlsx file. It gives all of them, or names the row at fault."""

import csv
import io
import re
import tempfile
import warnings
import zipfile
from collections.abc import Iterator
from pathlib import Path

from slapref.core.errors import BadInputError
from slapref.core.files import located, read_bytes, read_lines
from slapref.core.log import log
from slapref.protocol.desk_setup import Player
from slapref.tournament.checks import check_room, checked_name, folded, is_text, tidy

MOST_MB, MOST_UNPACKED_MB, MOST_PARTS = 2, 8, 300
MOST_ROWS, MOST_COLUMNS, MOST_SHEETS = 2000, 60, 10
NO_SEPARATOR = "\0"  # no text file has one, so each line is one cell

PEOPLE = "player|participant|entrant|competitor|student|pupil|member|spieler|joueur|jugador"
HEADINGS = {
    "name": rf"(({PEOPLE})s?)?(full|display)?(names?)?|nom|nombre|naam",
    "first": r"(player)?(first|given|fore|christian)(names?)?|vorname|prénom|voornaam",
    "last": r"(player)?(last|family|sur)(names?)?|nachname|apellidos?|achternaam",
    "seed": r"seed(ing|no|number)?|rank(ing)?",
    "rating": r"(elo)?(rating)?|rtg",
    "club": r"(club|team|school)(name)?|verein",
}
NOT_A_NAME = r"e?mail(address)?|phone|id|no|number|age|score|points|country|city|notes?|date"
NO_NUMBER = ("", "-", "\u2013", "\u2014", "?", "na", "n/a", "#n/a", "none", "unrated", "unseeded")
TITLE_ROWS = 20

Rows = list[tuple[int, list[str]]]  # none is blank
Columns = dict[str, int]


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


def heading(cell: str) -> str:
    return re.sub(r"\(.*\)|['\u2019]s\b|[\W_]", "", cell[:60].casefold())


def columns_of(cells: list[str]) -> Columns:
    """Return the place of each known heading, or nothing if this row heads no list of names."""
    found: Columns = {}
    for place, word in enumerate(map(heading, cells)):
        for column, spelt in HEADINGS.items():
            if word and re.fullmatch(spelt, word):
                # "Player" beside "Name" is most often a number.
                if column not in found or word.endswith("name"):
                    found[column] = place
                break
    if "name" in found and "first" in found and "last" not in found:  # as in "Vorname;Name"
        found["last"] = found.pop("name")
    elif "name" in found and "last" in found and "first" not in found:  # as in "Name,Surname"
        found["first"] = found.pop("name")
    return found if {"name", "first", "last"} & {*found} else {}


def header_of(rows: Rows) -> tuple[int, Columns]:
    """Find the row with most headings. Of a title such as "Players" and the next, take the next."""
    found = [columns_of(cells) for _, cells in rows[:TITLE_ROWS]] or [{}]
    best = max(range(len(found)), key=lambda index: len(found[index]))
    if best + 1 < len(found) and 0 < len(found[best]) == len(found[best + 1]):
        best += 1
    return best, found[best]


def bare_list(path: Path, choices: list[Rows]) -> Rows:
    """Return the names of a list with no heading, which must have a single column."""
    choices = [rows for rows in choices if rows]
    if not choices:
        return []
    rows = [(number, [cell for cell in cells if cell]) for number, cells in choices[0]]
    for reading in choices[1:] if len(choices[0][0][1]) == 1 else []:  # other ways to split a text
        if sum(len(cells) > 1 for _, cells in reading) > len(reading) / 2:
            rows = [(number, [cell for cell in cells if cell]) for number, cells in reading]
    wide = next((number for number, cells in rows if len(cells) > 1), 0)
    top = heading(rows[0][1][0])
    if wide or (top and re.fullmatch("|".join([NOT_A_NAME, *HEADINGS.values()]), top)):
        raise BadInputError(
            f"{path}, row {wide or rows[0][0]}: there is no name column. Head one column Name, "
            "or two First name and Last name."
        )
    if columns_of(re.split("[,;]", rows[0][1][0])):
        raise BadInputError(
            f"{path}, row {rows[0][0]}: all the headings are in one cell. Split it into columns."
        )
    gaps = [index for index in range(1, len(rows)) if rows[index][0] > rows[index - 1][0] + 1]
    has_title = len(gaps) == 1 and gaps[0] == 1 and len(rows) > 2
    return rows[1:] if has_title else rows


def number(what: str, text: str) -> float | None:
    if text.casefold() in NO_NUMBER:
        return None
    plain = re.sub(r"[\s'\u2019#]", "", text).replace("\u2212", "-")
    # No rating has three decimals, so 1,850 and 1.850 are both thousands.
    plain = re.sub(r"^([1-9]\d{0,2})[.,](\d{3})(?=$|[.,])", r"\1\2", plain).replace(",", ".")
    if not re.fullmatch(r"[-+]?[0-9]{1,9}(\.[0-9]{0,20})?([eE]\+?0?[0-9])?", plain):
        raise BadInputError(f"the {what} {text[:40]!r} is no number. Give one, or leave it empty.")
    return float(plain)


def player_of(cells: list[str], columns: Columns) -> Player:
    row = {column: cells[place] if place < len(cells) else "" for column, place in columns.items()}
    name = row.get("name") or f"{row.get('first', '')} {row.get('last', '')}"
    name = checked_name(name.strip(",; "))
    if not any(letter.isalpha() for letter in name) or name.startswith(("#N/A", "#REF", "#NAME")):
        raise BadInputError(f"{name!r} is no name. Put the players' names under the heading Name.")
    seed, rating = (number(what, row.get(what, "")) for what in ("seed", "rating"))
    if seed is not None and (seed < 0 or not seed.is_integer()):
        raise BadInputError(f"the seed {row['seed']} is no whole number. Count seeds from 1.")
    club = row.get("club", "")[:60]
    return Player(name, club if is_text(club) else "", int(seed) if seed else None, rating)


def fit(rows: Rows, start: int, columns: Columns) -> tuple[int, int]:
    """Score a way to split the text: by its known headings, and then by its cells."""
    return len(columns), len(rows[start][1]) if columns else 0


def read(path: Path) -> list[Player]:
    choices = readings(path)
    found = [(rows, *header_of(rows)) for rows in choices]
    rows, start, columns = max(found, key=lambda each: fit(*each), default=([], 0, {}))
    if columns:
        header, rows = rows[start][1], rows[start + 1 :]
    else:
        header, rows, columns = [], bare_list(path, choices), {"name": 0}
    players: list[Player] = []
    rows_of: dict[str, int] = {}
    for row, cells in rows:
        first = next(cell for cell in cells if cell)
        if cells == header or re.match(r"(?i)#\s|(grand )?totals?\b(?! \D)", first):
            continue  # the heading again, a comment or a sum
        with located(f"{path}, row {row}"):
            if header and any(cells[len(header) :]):
                raise BadInputError(
                    "it has more cells than the heading. Quote a name with a comma."
                )
            if cells == ['"']:
                raise BadInputError("a quote is never closed. Close it, or remove it.")
            player = player_of(cells, columns)
            if earlier := rows_of.get(folded(player.name)):
                raise BadInputError(
                    f"{player.name} is also on row {earlier}. Remove one, or add an initial."
                )
            check_room(players)
        players.append(player)
        rows_of[folded(player.name)] = row
    if not players:
        raise BadInputError(f"{path}: it names no players. Give one name on each row.")
    return players


def uploaded(name: str, data: bytes) -> list[Player]:
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder) / "roster").write_bytes(data)
        try:
            return read(path)
        except BadInputError as error:
            raise BadInputError(str(error).replace(str(path), name[:80])) from None
