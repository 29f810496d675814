"""Rosters as people save them, and ones that must be refused."""

import io
import zipfile
from pathlib import Path

import openpyxl
import pytest

from slapref.core.errors import BadInputError
from slapref.protocol.desk_setup import Player
from slapref.tournament import roster

CASES = Path(__file__).with_name("rosters")
TWO = ["Zoë Ray", "Ben Ode"]


def label(value):
    """Name a case. A zip file starts with the time, and every worker must find the same names."""
    return "zip" if value[:2] == b"PK" else repr(value[:24])


def settled(data, *choices):
    data = data if isinstance(data, bytes) else data.encode()
    return roster.settled("list.csv", data, choices, roster.as_flags)


def read(data, *choices):
    return settled(data, *choices).players


def names(data, *choices):
    return [player.name for player in read(data, *choices)]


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
        "Name,Parent's name,Team name,User\nZoë Ray,Pat Ray,Kings,z\nBen Ode,Sam Ode,Elm,b\n",
        "Name,Member,Student ID\nZoë Ray,Yes,11\nBen Ode,No,12\n",
        "Name,First name,Last name\nZoë Ray,Zoë,Ray\nBen Ode,Ben,Ode\n",
        "Name (first),Name (last)\nZoë,Ray\nBen,Ode\n",
        "Player name,Name\nZoë Ray,Pat Ray\nBen Ode,Sam Ode\n",
        "Christian,Surname\nZoë,Ray\nBen,Ode\n",
        "Name:,Spring Cup\nName,Club\nZoë Ray,\nBen Ode,\n",
        "Spring Cup\nPlayer\nZoë Ray\nBen Ode\n",
        "Name,Kind\nZoë Ray,Student\nBen Ode,Student\n",
        "Club,Name\nTotal,Zoë Ray\n# 2,Ben Ode\n# made on Monday, by the office\nTotal,2 players\n",
        "Name,Quiz\nMax points,10\nZoë Ray,8\nBen Ode,7\nClass average,7.5\n",
        "姓名\nZoë Ray\nBen Ode\n",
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
        ("Club,Age\nKings,9\n", "Which column holds"),
        ("Email\na@example.org\n", "Which column holds"),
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


RUSSIAN = ["Иван Петров", "Ольга Ким", "Юрий Ли"]
FULL = ["Ana Alder", "Ben Birch"]


@pytest.mark.parametrize(
    ("file", "choices", "players"),
    [
        ("christian.csv", "", ["Ana", "Ben", "Cy", "Christian", "Dee", "Eva"]),
        ("ticket-type.csv", "", ["Ana", "Ben", "Cy"]),
        ("buyer-and-attendee.csv", "first=F last=G", FULL),
        ("player-and-parent.csv", "", FULL),
        ("club-called-total.csv", "", ["Ana", "Ben", "Cy", "Dee"]),
        ("hash-number.csv", "", ["Ana", "Ben", "Cy", "Dee"]),
        ("row2001.xlsx", "", ["Ana", "Ben", "Cy"]),
        ("class-list.csv", "", ["Alder, Ana", "Birch, Ben", "Cedar, Cy"]),
        ("russian-heading.csv", "", RUSSIAN),
        ("footer.csv", "", ["Alder, Ana", "Birch, Ben"]),
        ("question-heading.csv", "name=C", FULL),
        ("empty-name-column.csv", "name=G", FULL),
        ("windows-1250.csv", "encoding=windows-1250", ["Łucja Wiśnia", "Paweł Dąb"]),
    ],
)
def test_a_file_that_was_misread_gives_its_players_or_offers_them(file, choices, players):
    data = (CASES / file).read_bytes()
    if choices:
        with pytest.raises(BadInputError, match=" --choose ".join(["", *choices.split()])):
            read(data)
    assert names(data, *choices.split()) == players


@pytest.mark.parametrize(
    ("data", "choices"),
    [
        ("Name,Child's name\nPat Ray,Zoë Ray\nSam Ode,Ben Ode\n", "name=B"),
        ("Parent name,Who is playing?\nPat Ray,Zoë Ray\nSam Ode,Ben Ode\n", "name=B"),
        ("Name (parent),Child\nPat Ray,Zoë Ray\nSam Ode,Ben Ode\n", "name=B"),
        ("Name,Player\nPat Ray,Zoë Ray\nSam Ode,Ben Ode\n", "name=B"),
        ("Name,Swimmer's name\nPat Ray,Zoë Ray\nSam Ode,Ben Ode\n", "name=B"),
        ("Name,ID,Class,Quiz\nDue date,,,3\nZoë Ray,1,5B,8\nBen Ode,2,5B,9\n", "skip=2"),
        ("Zoë Ray,9\nBen Ode,8\nName,Age\n", "heading=none name=A skip=3"),
        ("Name,Name\nZoë Ray,Pat Ray\nBen Ode,Sam Ode\n", "name=A"),
        ("Имя,Фамилия\nZoë,Ray\nBen,Ode\n", "first=A last=B"),
        ("Zoë Ray,Player\nBen Ode,Junior\n", "name=A heading=none"),
        ("Zoë Ray,Junior\nBen Ode,Player\n", "heading=none name=A"),
        ("Zoë Ray\tElm\nBen Ode\tOak\n", "heading=none name=A"),
        ("Deelnemers\nZoë Ray\nBen Ode\n", "heading=1"),
        ("Class 5B\nZoë Ray\nBen Ode\n", "heading=1"),
        ("Name,Age\nZoë Ray,9\nBen Ode,8\n\nPrinted by the school office,\n", "skip=5"),
        ("Name\nZoë Ray\nYear 5\nBen Ode\n", "skip=3"),
        ("Name\nTest Student\nZoë Ray\nBen Ode\n", "skip=2"),
        (workbook([["Name"], ["Pat Ray"]], [["Name"], ["Zoë Ray"], ["Ben Ode"]]), "sheet=Sheet1"),
    ],
    ids=lambda value: label(value) if value else None,
)
def test_a_file_with_two_readings_is_refused_until_the_choice_is_made(data, choices):
    with pytest.raises(BadInputError, match="--choose"):
        read(data)
    assert names(data, *choices.split()) == TWO


@pytest.mark.parametrize("text", ["Ana\nBen\nLast\nDee\n", "Ana\n\nBen\nCy\n"])
def test_no_name_is_dropped_as_a_heading_or_a_title_unasked(text):
    with pytest.raises(BadInputError, match="heading=none"):
        read(text)
    assert names(text, "heading=none") == text.split()


@pytest.mark.parametrize(
    "name", ["Junior", "Page", "Max", "Ana de la Cruz García López", "@Zoë", "=A1", "<b>Zoë 2</b>"]
)
@pytest.mark.parametrize("heading", ["", "Name\n"])
def test_an_unusual_name_is_taken_unasked(heading, name):
    assert names(f"{heading}{name}\nBen\nCy\nDee\n") == [name, "Ben", "Cy", "Dee"]


def test_another_encoding_is_asked_about_or_else_noticed():
    with pytest.raises(BadInputError, match='encoding=windows-1251 for "Иван'):
        read("\n".join(["Name", *RUSSIAN]).encode("cp1251"))
    assert "Western European, as in Øehoø" in settled("Name\nŘehoř\n".encode("cp1250")).notices[0]


def test_two_children_of_one_name_are_told_apart():
    text = "Name,Class\nAna,5A\nAna,5B\n"
    with pytest.raises(BadInputError, match=r"also on row 2.*--choose row3=NAME"):
        read(text)
    assert names(text, "row2=Ana (5A)", "row3=Ana (5B)") == ["Ana (5A)", "Ana (5B)"]


def test_divisions_and_notes_are_chosen_and_only_a_plain_yes_is_consent():
    text = "Name,Division,Year,Publish?\nAna,U8,3,Yes\nBen,u8,4,\nCy,U8,,I don't\nDee,U9,,hm"
    assert {player.division for player in read(text)} == {""}
    assert "Column B, Division, is not used" in " ".join(settled(text).notices)
    players = read(text, "division=B", "keep=year")
    assert players[0] == Player("Ana", division="U8", consent=True, columns=(("Year", "3"),))
    assert [(each.division, each.consent) for each in players[1:]] == [
        ("U8", False),
        ("U8", False),
        ("U9", False),
    ]
    assert {player.consent for player in read(text, "consent=none")} == {None}


def test_the_preview_accounts_for_every_row_and_column():
    shown = roster.preview(roster.read(b"Cup\n\nName,Elo,Age\nAna,1500,9\n,,8\nTotal,,2\n"))
    assert [column["taken_for"] for column in shown["columns"]] == ["name", "rating", ""]
    assert [(row["number"], row["left_out"] or row["fault"][:17]) for row in shown["rows"]] == [
        (1, "It is above the headings."),
        (3, "It is the heading."),
        (4, ""),
        (5, "the name is empty"),
        (6, "It is a sum."),
    ]


@pytest.mark.parametrize(
    ("choice", "words"),
    [
        ("name", "KEY=VALUE"),
        ("nmae=A", "Did you mean name"),
        ("name=Z", r"no column 'Z'. Give one of: A \(Name\)"),
        ("heading=9", "row 9 is empty"),
        ("skip=two", "a row's number"),
        ("encoding=rot13", "no encoding"),
        ("encoding=utf-16", "not in utf-16"),
    ],
)
def test_a_bad_choice_is_refused(choice, words):
    with pytest.raises(BadInputError, match=words):
        read("Name\nAna\n", choice)
