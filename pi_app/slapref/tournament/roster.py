"""Reads players from a CSV or xlsx file. It gives all of them, or asks what it cannot tell."""

import hashlib
import re
import shlex
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace

from slapref.core.errors import BadInputError, unknown
from slapref.core.names import folded
from slapref.protocol.desk_roster import Answer, Question, RosterPreview
from slapref.protocol.desk_setup import Player
from slapref.tournament import roster_file as file
from slapref.tournament import roster_words as words
from slapref.tournament.desk import Desk
from slapref.tournament.roster_choices import Choices, parsed
from slapref.tournament.roster_file import Row, Sheet
from slapref.tournament.roster_layout import (
    LETTERS,
    NO_HEADING,
    TITLE_ROWS,
    Layout,
    known,
    layout_of,
)
from slapref.tournament.roster_rows import Entry, entries_of

MOST_KEPT, MOST_NOTICES = 10, 10
DIVISIONS = "divisions?|(age)?(group|category)|section"

Spelling = Callable[[dict[str, str]], str]  # writes choices as a command or a route takes them


@dataclass
class Source:
    """The rows that are read, and where in the file they came from."""

    rows: list[Row]
    sheets: list[str] = field(default_factory=list)
    sheet: int = 0
    encoding: str = ""
    separator: str = ""
    questions: list[Question] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Roster:
    source: Source
    layout: Layout
    entries: list[Entry]
    questions: list[Question]
    notices: list[str]

    @property
    def players(self) -> list[Player]:
        return [entry.player for entry in self.entries if entry.player]

    @property
    def digest(self) -> str:
        """Tell this roster from another, however its file was saved."""
        listed = [
            (p.name, p.club, p.seed, p.rating, p.division, p.consent, p.columns)
            for p in self.players
        ]
        return hashlib.sha256(ascii(listed).encode()).hexdigest()


def fit(sheet: Sheet) -> tuple[int, int]:
    """Score a sheet, or a way to split a text: by its known headings, and then by its cells."""
    headed = [(known(row), len(row.cells)) for row in sheet.rows[:TITLE_ROWS] if known(row)]
    return max(headed, default=(0, 0))


def from_workbook(data: bytes, choices: Choices) -> Source:
    sheets = file.sheets(data)
    notices = []
    if sheets[file.MOST_SHEETS :]:
        notices.append(f"Only its first {file.MOST_SHEETS} sheets were looked at.")
    sheets = sheets[: file.MOST_SHEETS]
    names, filled = [sheet.name for sheet in sheets], [sheet for sheet in sheets if sheet.rows]
    if choices.sheet:
        likely = [sheet for sheet in sheets if sheet.name.casefold() == choices.sheet.casefold()]
        if not likely:
            raise unknown("sheet", choices.sheet, names)
    else:
        # A sheet that is called Players needs no heading to be a rival of one that has it.
        called = [s for s in filled if words.mentions(f"{words.PLAYER}|roster", s.name)]
        likely = [s for s in filled if s.rows[1:] and (fit(s)[0] or s in called)]
        likely = likely or [sheet for sheet in filled if sheet.rows[1:]] or filled[:1]
        if len(called) == 1 and fit(called[0])[0]:
            likely = called
    if not likely:
        return Source([])
    top = likely[0].rows[0] if likely[0].rows else NO_HEADING
    parts = Row(0, re.split("[,;]", top.filled[0] if len(top.filled) == 1 else ""))
    if not fit(likely[0])[0] and known(parts) and choices.heading is None:
        raise BadInputError(
            f"row {top.number}: all the headings are in one cell. Split it into columns."
        )
    source = Source(likely[0].rows, names, names.index(likely[0].name) + 1, notices=notices)
    if any(sheet.rows != source.rows for sheet in likely):
        answers: list[Answer] = [
            {"label": f"{sheet.name}: {len(sheet.rows)} rows", "choices": {"sheet": sheet.name}}
            for sheet in likely
        ]
        source.questions.append({"text": "Which sheet holds the players?", "answers": answers})
    elif filled[1:] and not choices.sheet:
        notices.append(f"Only the sheet {likely[0].name} was read.")
    return source


def from_text(data: bytes, choices: Choices) -> Source:
    text, encoding = file.text_of(data, choices.encoding)
    splits = {sheet.name: sheet for sheet in file.splittings(text)}
    if choices.separator and choices.separator not in splits:
        raise unknown("separator", choices.separator, splits)

    def split_rows(sheet: Sheet) -> int:
        wide = sum(len(row.cells) > 1 for row in sheet.rows)
        return wide if wide > len(sheet.rows) / 2 else 0

    best = max(splits.values(), key=fit)
    widest = max(splits.values(), key=split_rows)
    # Under a lone heading, a comma is part of a name.
    if not fit(best)[0] or (best.name == "none" and widest.name != "comma"):
        best = widest
    best = splits.get(choices.separator, best)
    return Source(best.rows, encoding=encoding, separator=best.name)


def which_encoding(name: str) -> Question:
    """Ask by showing a name that was read as Windows-1252 in each encoding that can read it."""
    data = b"".join(c.encode("cp1252", "ignore") or c.encode("latin-1", "ignore") for c in name)
    answers: list[Answer] = []
    for encoding, label in file.ENCODINGS.items():
        with suppress(UnicodeError):
            text = data.decode(encoding)
            plain = (
                re.fullmatch(r"([^\W\d]|[ ,.'-])+", text) and text.replace(" ", "").isprintable()
            )
            if encoding == "windows-1252" or (plain and encoding != "utf-16"):
                answers.append({"label": f"{text} ({label})", "choices": {"encoding": encoding}})
    return {
        "text": "Read as Western European, it looks garbled. Which encoding is right?",
        "answers": answers,
    }


def column_notices(layout: Layout, entries: list[Entry], choices: Choices) -> list[str]:
    notices = []
    if (place := layout.columns.get("consent")) is not None:
        cells = [entry.row.at(place) for entry in entries if entry.player]
        if unclear := [cell for cell in cells if words.consent(cell) is None]:
            notices.append(f"A consent that is no plain yes, as {unclear[0][:40]!r}, counts as no.")
    for role, pattern in (("division", DIVISIONS), ("consent", r"\w*(consent|permission)\w*")):
        if role not in {*layout.columns, *choices.columns}:
            notices += [
                f"Column {LETTERS[place]}, {cell[:60]}, is not used. It could give the {role}."
                for place, cell in enumerate(layout.heading.cells)
                if re.fullmatch(pattern, words.squeezed(cell))
                and place not in {*layout.kept, *layout.columns.values()}
            ][:1]
    return notices


def read(data: bytes, given: Sequence[str] = (), entered: Sequence[Player] = ()) -> Roster:
    """Read a roster as the choices say. `entered` are the players whom it is to join."""
    if len(data) > file.MOST_MB * 10**6:
        raise BadInputError(
            f"the limit is {file.MOST_MB} MB. Save only the roster's sheet, as CSV."
        )
    choices = parsed(given)
    source = (from_workbook if file.is_workbook(data) else from_text)(data, choices)
    if len(source.rows) > file.MOST_ROWS:
        raise BadInputError(file.TOO_LONG)
    layout = layout_of(source.rows, choices)
    if len(layout.kept) > MOST_KEPT:
        raise BadInputError(f"the limit is {MOST_KEPT} kept columns. Keep fewer.")
    entries = entries_of(source.rows, layout, choices, entered)
    questions, notices = [*source.questions, *layout.questions], source.notices
    if source.encoding == "windows-1252" and not choices.encoding:
        names = [entry.name for entry in entries if not entry.left_out and not entry.name.isascii()]
        if garbled := [name for name in names if words.is_garbled(name)]:
            questions.insert(0, which_encoding(garbled[0][:60]))
        elif not data.isascii():
            notices.append(
                f"It was read as Western European{f', as in {names[0]}' if names else ''}. If that "
                "is misspelt, choose an encoding such as windows-1250, or save it as CSV UTF-8."
            )
    notices += column_notices(layout, entries, choices)
    return Roster(source, layout, entries, questions, notices)


def as_flags(choices: dict[str, str]) -> str:
    return " ".join(f"--choose {shlex.quote(f'{key}={value}')}" for key, value in choices.items())


def as_query(choices: dict[str, str]) -> str:
    return "&".join(f"choose={key}={value}" for key, value in choices.items())


def settled(
    name: str, data: bytes, given: Sequence[str], spelt: Spelling, entered: Sequence[Player] = ()
) -> Roster:
    """Return a roster that leaves nothing to ask, or refuse and name the choices."""
    try:
        roster = read(data, given, entered)
    except BadInputError as error:
        raise BadInputError(
            f"{name}{',' if re.match(r'row .*:', str(error)) else ':'} {error}"
        ) from None
    if roster.questions:
        question = roster.questions[0]
        answers = (
            f'{spelt(each["choices"])} for "{each["label"]}"' for each in question["answers"]
        )
        raise BadInputError(
            f"{name}: {question['text']} Give {'; or '.join(answers)}. "
            "Or import it on the desk's page, which shows each choice."
        )
    for entry in roster.entries:
        if entry.fault:
            row = entry.row.number
            raise BadInputError(
                f"{name}, row {row}: {entry.fault} {spelt({f'row{row}': 'NAME'})} names that "
                f"row's player, and {spelt({'skip': str(row)})} leaves it out."
            )
    if not roster.players:
        raise BadInputError(f"{name}: it names no players. Give one name on each row.")
    return roster


def replace_players(desk: Desk, roster: Roster) -> None:
    """Enter a roster in place of the event's players. Those who have checked in stay so."""
    with desk.lock:
        here = {folded(player.name) for player in desk.event.players if player.here}
        desk.add_players([replace(p, here=folded(p.name) in here) for p in roster.players], True)
        with desk.store.transaction():
            desk.store.put_roster(desk.event.id, roster.digest)


def remarks(roster: Roster) -> list[str]:
    """Return what to tell somebody who imports a roster without seeing its preview."""
    heading = roster.layout.heading
    left_out = [
        f"Row {entry.row.number} ({', '.join(entry.row.filled)[:40]}) was left out. "
        + entry.left_out
        for entry in roster.entries
        if entry.left_out and not (entry.row == heading and known(heading))
    ]
    if more := len(left_out[MOST_NOTICES:]):
        left_out[MOST_NOTICES:] = [f"{more} more rows were left out."]
    return [*roster.notices, *left_out]


def details(player: Player) -> list[str]:
    said = [
        player.division,
        player.club,
        player.seed and f"seed {player.seed}",
        player.rating is not None and f"rated {player.rating:g}",
        player.consent is False and "no consent to publish",
        *(cell and f"{heading}: {cell}" for heading, cell in player.columns),
    ]
    return [str(each) for each in said if each]


def preview(roster: Roster) -> RosterPreview:
    source, layout = roster.source, roster.layout
    roles = dict.fromkeys(layout.kept, "keep") | {p: role for role, p in layout.columns.items()}
    return {
        "sheets": source.sheets,
        "sheet": source.sheet,
        "encodings": file.ENCODINGS if source.encoding else {},
        "encoding": source.encoding,
        "separator": source.separator,
        "heading": layout.heading.number,
        "columns": [
            {
                "letter": LETTERS[place],
                "heading": layout.heading.at(place)[:80],
                "samples": [cell[:40] for cell in layout.values(place)[:3]],
                "taken_for": roles.get(place, ""),
            }
            for place in layout.places
        ],
        "rows": [
            {
                "number": entry.row.number,
                "cells": [cell[:60] for cell in entry.row.filled[:12]],
                "name": entry.name[:80],
                "details": details(entry.player) if entry.player else [],
                "left_out": entry.left_out,
                "fault": entry.fault,
            }
            for entry in roster.entries
        ],
        "players": len(roster.players),
        "questions": roster.questions,
        "notices": roster.notices,
    }
