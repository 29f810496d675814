"""Makes a player of each row of a roster, or says why it is left out or cannot be taken."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

from slapref.core.errors import BadInputError
from slapref.core.names import folded, is_text
from slapref.protocol.desk_setup import Player
from slapref.tournament import roster_words as words
from slapref.tournament.checks import check_room, checked_name
from slapref.tournament.roster_choices import Choices
from slapref.tournament.roster_file import OPEN_QUOTE, Row
from slapref.tournament.roster_layout import Layout, name_in

LONGEST_CELL = 60
COMMENT = r"#\s(?!\S*\d\S*$)"  # but "# 12" is a number


@dataclass(frozen=True)
class Entry:
    row: Row
    name: str = ""
    player: Player | None = None
    left_out: str = ""
    fault: str = ""


def clipped(cell: str) -> str:
    return cell[:LONGEST_CELL] if is_text(cell) else ""


def player_of(row: Row, name: str, layout: Layout) -> Player:
    cell = {role: row.at(place) for role, place in layout.columns.items()}
    name = checked_name(name)
    if not any(letter.isalpha() for letter in name) or name.startswith(("#N/A", "#REF", "#NAME")):
        raise BadInputError(f"{name!r} is no name. Put the players' names under the heading Name.")
    seed, rating = (words.number(what, cell.get(what, "")) for what in ("seed", "rating"))
    if seed is not None and (seed < 0 or not seed.is_integer()):
        raise BadInputError(f"the seed {cell['seed']} is no whole number. Count seeds from 1.")
    return Player(
        name,
        clipped(cell.get("club", "")),
        int(seed) if seed else None,
        rating,
        division=clipped(cell.get("division", "")),
        consent=bool(words.consent(cell["consent"])) if "consent" in cell else None,
        columns=tuple((clipped(layout.title(p)), clipped(row.at(p))) for p in layout.kept),
    )


def footer(layout: Layout) -> list[Row]:
    """Return the rows of one cell each that end a wider table, below a blank row."""
    rows, start = layout.body, len(layout.body)
    while start and len(rows[start - 1].filled) == 1:
        start -= 1
    gaps = (
        i for i in range(start or len(rows), len(rows)) if rows[i].number > rows[i - 1].number + 1
    )
    return rows[next(gaps, len(rows)) :]


def why_left_out(row: Row, name: str, layout: Layout, in_footer: bool) -> str:
    first, named = row.filled[0], words.could_be_name(name)
    if row.cells == layout.heading.cells:
        return "It repeats the headings."
    if re.match(COMMENT, first) and not (name[:1].isupper() and named):
        return "It is a comment."
    is_sum = words.is_sum(first) or re.match(r"(?i)(grand )?totals?\s*[:=(\d]", first)
    if words.is_sum(name) or (is_sum and (not named or words.is_only(words.BESIDE_SUMS, name))):
        return "It is a sum."
    is_note = in_footer and not name and len(words.words(first)) > 2
    return "It is a note below the list." if is_note else ""


def doubtful(entries: list[Entry], layout: Layout, below: list[Row]) -> set[int]:
    """Return the rows that have a name, but are too unlike the others to be taken unasked."""
    labels = {entry.row.number for entry in entries if words.is_label(entry.name)}
    found = labels if len(labels) <= len(entries) / 2 else set()
    for entry in entries:
        said = entry.name.split()
        is_note = not words.could_be_name(entry.name) or (said[2:] and not entry.name.istitle())
        if (is_note and entry.row in below) or re.match(COMMENT, entry.row.filled[0]):
            found.add(entry.row.number)
    if len(entries) > 2:  # exports put units, limits or an example just below the headings
        first, *rest = (entry.row for entry in entries)
        lacks = [p for p in layout.places if not first.at(p) and all(row.at(p) for row in rest)]
        has = [p for p in layout.places if first.at(p)]
        least = 3 if entries[0].name.istitle() else 2
        if len(lacks) >= least and len(has) > 1 and min(lacks) < max(has):
            found.add(first.number)
    return found


def entry_of(row: Row, layout: Layout, choices: Choices, below: list[Row]) -> Entry:
    mended = row.number in choices.names
    name = choices.names[row.number] if mended else name_in(row, layout.columns)
    if row.number in choices.skip:
        return Entry(row, name, left_out="You left it out.")
    if row.number <= layout.heading.number:
        if mended:
            raise BadInputError(f"row {row.number} is not below the headings. Choose heading=none.")
        above = row.number < layout.heading.number
        return Entry(row, left_out="It is above the headings." if above else "It is the heading.")
    if row.cells == OPEN_QUOTE:
        raise BadInputError(f"row {row.number}: a quote is never closed. Close it, or remove it.")
    if not mended and (why := why_left_out(row, name, layout, row in below)):
        return Entry(row, name, left_out=why)
    try:
        if not mended and layout.heading.cells and any(row.cells[len(layout.heading.cells) :]):
            raise BadInputError("it has more cells than the heading. Quote a name with a comma.")
        player = player_of(row, name, layout)
    except BadInputError as error:
        return Entry(row, name, fault=str(error))
    return Entry(row, player.name, player)


def entries_of(
    rows: list[Row], layout: Layout, choices: Choices, entered: Sequence[Player]
) -> list[Entry]:
    """Return what becomes of every row. `entered` are the players whom these are to join."""
    if missing := {*choices.names, *choices.skip} - {row.number for row in rows}:
        raise BadInputError(f"row {min(missing)} is empty. Choose a row that has a name.")
    below = footer(layout)
    entries = [entry_of(row, layout, choices, below) for row in rows]
    doubts = doubtful([entry for entry in entries if entry.player], layout, below)
    taken = {folded(player.name): "already in the event" for player in entered}
    players = list(entered)
    for index, entry in enumerate(entries):
        if not entry.player:
            continue
        try:
            if entry.row.number in doubts - choices.names.keys():
                raise BadInputError(f"is {entry.name!r} a player? Take the row, or leave it out.")
            if where := taken.get(folded(entry.name)):
                raise BadInputError(f"{entry.name} is {where}. Remove one, or add an initial.")
            check_room(players)
        except BadInputError as error:
            entries[index] = replace(entry, player=None, fault=str(error))
        else:
            players.append(entry.player)
            taken[folded(entry.name)] = f"also on row {entry.row.number}"
    return same_divisions(entries)


def same_divisions(entries: list[Entry]) -> list[Entry]:
    """Spell "u10" as "U10" if most do, since it would otherwise be a division of its own."""
    counts = Counter(entry.player.division for entry in entries if entry.player)
    usual = {folded(division): division for division, _ in reversed(counts.most_common())}
    return [
        replace(entry, player=replace(player, division=usual[folded(player.division)]))
        if (player := entry.player)
        else entry
        for entry in entries
    ]
