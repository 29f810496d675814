"""Rosters as people save them, and ones that must be refused."""

import io
import zipfile

import openpyxl
import pytest

from slapref.core.errors import BadInputError
from slapref.protocol.desk_setup import Player
from slapref.tournament import roster

TWO = ["Zoë Ray", "Ben Ode"]


def label(value):
    """Name a case. A zip file starts with the time, and every worker must find the same names."""
    return "zip" if value[:2] == b"PK" else repr(value[:24])


def read(data):
    return roster.uploaded("list.csv", data if isinstance(data, bytes) else data.encode())


def workbook(*sheets):
    book, data = openpyxl.Workbook(), io.BytesIO()
    for number, rows in enumerate(sheets):
        sheet = book.create_sheet() if number else book.active
        for row in rows:
            sheet.append(row)
    book.save(data)
    return data.getvalue()


def zipped(parts):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, body in parts.items():
            archive.writestr(name, body)
    return data.getvalue()


@pytest.mark.parametrize(
    "data",
    [
        "Zoë Ray\nBen Ode",
        "Name\nZoë Ray,\nBen Ode,\n",
        "Name,#\nZoë Ray,1\nBen Ode,2\n",
        "Spring Cup 2026\n\nZoë Ray\nBen Ode\n",
        "Players\n\nName\nZoe\u0308  Ray \n\nBen\u00a0Ode\n",
        "\ufeffName;Club\r\nZoë Ray;A, B\r\nBen Ode;\r\n;\r\n",
        "Spring Cup, 2026;;\n;;\n#;First name;Surname\n1;Zoë;Ray\n2;Ben;Ode\nTotal;2;\n",
        "sep=;\nName;Vorname\nRay;Zoë\nOde;Ben\n",
        'Player,Player\'s name,Notes\n1,"Zoë Ray","two\nlines"\n2,Ben Ode,\n',
        "Name\tAge\nZoë Ray\t9\nName\tAge\nBen Ode\t8\n".encode("utf-16"),
        "NAME,Email\nZoë Ray,z@example.org\nBen Ode,\n".encode("cp1252"),
        workbook(
            [
                ["Cup"],
                [],
                [None, "Last name", "First name"],
                [None, "Ray", "Zoë"],
                [None, "Ode", "Ben"],
            ]
        ),
        workbook([["Read me first"]], [["Name"], ["Zoë Ray"], ["Ben Ode"]]),
        workbook([[None, "Zoë Ray"], [None, "Ben Ode"]]),
    ],
    ids=label,
)
def test_the_same_two_players(data):
    assert [player.name for player in read(data)] == TWO


def test_seeds_ratings_and_clubs():
    text = "Name;Seed;Rating (Elo);Club\nAna;2;1.850;Kings\nBen;;1850,5;\nCy;1.0;n/a\n"
    assert read(text) == [
        Player("Ana", "Kings", 2, 1850),
        Player("Ben", "", None, 1850.5),
        Player("Cy", "", 1),
    ]
    assert read(workbook([["Name", "Rating"], ["Ana", 4.125]]))[0].rating == 4.125


def test_a_comma_in_a_single_column_is_part_of_the_name():
    assert [player.name for player in read('Name\nRay, Zoë\n"Ode, Ben"\n')] == [
        "Ray, Zoë",
        "Ode, Ben",
    ]


@pytest.mark.parametrize(
    ("data", "words"),
    [
        ("Name\nAna\n\nBen\n ANA\n", "row 5: ANA is also on row 2"),
        ("Name,Club\nAna,A\n,B\n", "row 3: the name is empty"),
        (workbook([["Name", "Club"], ["Ana", "A"], [], [None, "B"]]), "row 4: the name is empty"),
        ("Club,Age\nKings,9\n", "row 1: there is no name column"),
        ("Email\na@example.org\n", "row 1: there is no name column"),
        (workbook([["Name,Club"], ["Ana,Kings"]]), "row 1: all the headings are in one cell"),
        ("1500\n1600\n", "row 1: '1500' is no name"),
        ("Name,Seed\nAna,top\n", "row 2: the seed 'top' is no number"),
        ("Name,Seed\nAna,1.5\n", "row 2: the seed 1.5"),
        ("Name,Club\nRay, Zoë,Kings\n", "row 2: it has more cells"),
        ('Name,Club\nAna,"Kings\nBen,Rooks\n', "row 2: a quote is never closed"),
        (f"Name\n{'x' * 41}\n", "row 2: .* 40 letters"),
        ("Name\n" + "".join(f"P{n}\n" for n in range(201)), "row 202: the limit is 200"),
        ("", "no players"),
        ("Name\n", "no players"),
        ("a\n" * 3000, "2000 rows"),
        (b"x" * 2_000_001, "2 MB"),
        (b"\x89PNG\0\0", "not a text file"),
        (b"\xd0\xcf\x11\xe0", "Save it as xlsx"),
        (workbook([["Name"], ["Ana"]])[:900], "no xlsx workbook"),
        (zipped({"content.xml": "<a/>"}), "no xlsx workbook"),
        (zipped({"xl/sharedStrings.xml": b"0" * 20_000_000}), "unpacks to more than"),
    ],
    ids=label,
)
def test_a_bad_roster_is_refused_by_name_and_row(data, words):
    with pytest.raises(BadInputError, match=rf"^list\.csv.*{words}"):
        read(data)


def test_the_command_refuses_a_bad_roster_before_it_stores_anything(slapref, tmp_path, home):
    (path := tmp_path / "players.csv").write_text("Name\nAna\nAna\n")
    assert slapref("desk", "--roster", path).refused(path, "row 3", "row 2")
    assert not home.exists()
