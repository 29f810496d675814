"""Reads a list of players as people save it. It gives all of them, or names the row at fault."""

import re
import tempfile
from pathlib import Path

from slapref.core.errors import BadInputError
from slapref.core.files import located
from slapref.protocol.desk_setup import Player
from slapref.tournament.event import MOST_PLAYERS
from slapref.tournament.names import checked_name, folded, is_text
from slapref.tournament.sheets import Rows, readings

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
Columns = dict[str, int]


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
    header = rows[start][1] if columns else []
    rows, columns = (
        (rows[start + 1 :], columns) if columns else (bare_list(path, choices), {"name": 0})
    )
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
            if len(players) == MOST_PLAYERS:
                raise BadInputError(f"the limit is {MOST_PLAYERS} players. Split the event in two.")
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
