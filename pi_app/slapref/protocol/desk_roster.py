"""How a roster was read, as the desk's page shows it before anybody is entered."""

from typing_extensions import TypedDict


class Answer(TypedDict):
    label: str
    choices: dict[str, str]  # to add to those already made


class Question(TypedDict):
    text: str
    answers: list[Answer]


class RosterColumn(TypedDict):
    letter: str
    heading: str
    samples: list[str]
    taken_for: str  # a role, "keep", or "" if it is not used


class RosterRow(TypedDict):
    number: int
    cells: list[str]  # those that are filled
    name: str
    details: list[str]  # what else was taken from it, in words
    left_out: str  # why
    fault: str  # what must be mended or answered before the roster can be imported


class RosterPreview(TypedDict):
    sheets: list[str]  # none for text
    sheet: int  # from 1
    encodings: dict[str, str]  # each with its label; none for a workbook
    encoding: str
    separator: str
    heading: int  # its row, or 0
    columns: list[RosterColumn]
    rows: list[RosterRow]
    players: int
    questions: list[Question]
    notices: list[str]


class Imported(TypedDict):
    players: int
    notices: list[str]
