import pytest
from hypothesis import given
from hypothesis import strategies as st

from slapref.core.clock import parse_time
from slapref.core.errors import BadInputError
from slapref.notation.script import header_lines, parse_script
from slapref.rules.deal import even_deal, replay
from slapref.rules.games import SLAMWICH
from slapref.rules.settings import Settings

CLEAN = """game slamwich
players Zoë "Ben Jr" O'Neil   # Zoë leads
pile cheese
set tie_ms=5
1.0 flip bacon
2.0 flip bacon
2.412 slap "Ben Jr"
2.435 slap Zoë
4.0 clear
"""
CALLS = [
    {"t": 2.412, "call": "pile", "player": "Ben Jr", "reason": "double-decker", "cards": 3,
     "margin_ms": 23.0, "after_ms": 412.0},
    {"call": "state", "hands": {"Zoë": 17, "Ben Jr": 20, "O'Neil": 18}, "pile": 0,
     "turn": "Ben Jr", "winner": None},
]  # fmt: skip
HEAD, PLAY = CLEAN.splitlines()[:4], CLEAN.splitlines()[4:]
SAVED = {
    "clean": CLEAN.encode(),
    "bom and crlf": CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
    "old mac": CLEAN.replace("\n", "\r").encode(),
    "utf-16": CLEAN.encode("utf-16"),
    "windows": CLEAN.encode("cp1252"),
    "decomposed": CLEAN.replace("slap Zoë", "slap Zoe\u0308").encode(),
    "case": CLEAN.replace("1.0 flip bacon", "1.0 FLIP Bacon").replace("p Zoë", "p ZOË").encode(),
    "title": ('Game night, 12" table\n\nRound one\n' + CLEAN).encode(),
    "blank rows": CLEAN.replace("\n", "\n\n;;\n \t\n").encode(),
    "tabs": CLEAN.replace(" flip ", "\tflip\t").replace(" slap ", "\u00a0slap ").encode(),
    "semicolons": CLEAN.replace(".0 flip ", ",0;flip;").replace("2.412 ", "2,412 ").encode(),
    "commas": CLEAN.replace(" flip ", ",flip,").replace('Zoë "', 'Zoë, "').encode(),
    "hard spaces": CLEAN.replace("Ben Jr", "Ben\u00a0Jr").encode(),
    "curly quotes": CLEAN.replace('"Ben Jr"', "\u201cBen Jr\u201d").encode(),
    "loose option": CLEAN.replace("set tie_ms=5", "Set: TIE_MS = 5").encode(),
    "out of order": "\n".join(HEAD + PLAY[::-1]).encode(),
}


@pytest.mark.parametrize("form", SAVED)
def test_a_script_as_people_save_it(slapref, tmp_path, form):
    (tmp_path / "s.txt").write_bytes(SAVED[form])
    assert slapref("replay", "--json", tmp_path / "s.txt").lines == CALLS


def test_calls_for_people(slapref, tmp_path):
    (tmp_path / "s.txt").write_text(CLEAN, "utf-8")
    assert slapref("replay", tmp_path / "s.txt").out.splitlines() == [
        "   2.412  Double Decker! Ben Jr takes 3 cards. (by 23.0 ms)",
        "Cards: Zoë 17, Ben Jr 20, O'Neil 18; 0 on the pile. Ben Jr is next.",
    ]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("game chess|players A B", ["line 1", "chess", "slamwich"]),
        ("players A", ["line 1", "2 to 6"]),
        ("players A B C D E F G", ["line 1", "not 7"]),
        ("players Ana ANA", ["two players"]),
        ('players A "B', ["line 1", "quote"]),
        ("players A B|players C D", ["line 2", "second"]),
        ("players A B|hands 1", ["line 2", "count for each"]),
        ("players A B|hands 1 -1", ["line 2", "'-1'"]),
        ("players A B|set tie_sm=1", ["line 2", "tie_ms?"]),
        ("players A B|set tie=maybe", ["line 2", "slap-off"]),
        ("players A B|set tie_ms=nan", ["line 2", "'nan'"]),
        ("players A B|set tie_ms=9999", ["line 2", "1000"]),
        ("players A B|version 2", ["line 2", "Upgrade"]),
        ("players A B|hnads 1 1", ["line 2", "hands?"]),
        ("players A B|1 slap C", ["line 2", "'C'", "A, B"]),
        ("players A B|1 flop egg", ["line 2", "flip?"]),
        ("players A B|1 flip", ["line 2", "flip CARD [PLAYER]"]),
        ("players A B|flip egg", ["line 2", "no time"]),
        ("players A B|-1 flip egg", ["line 2", "'-1'"]),
        ("players A B|1e99 flip egg", ["line 2", "too long"]),
        ("players A B|1 flip muncher-0", ["line 2", "muncher-1"]),
        ("players A B|1 card ?", ["line 2", "names nothing"]),
        ("players A B|1 flip egg|hands 1 1", ["line 3", "Move it"]),
        ("game beggar|players A B|1 flip 11H", ["line 3", "10H"]),
        ("", ["no players"]),
        ("\0\1", ["not a text file"]),
    ],
)
def test_a_bad_script_names_the_file_the_line_and_the_mend(slapref, tmp_path, text, words):
    (tmp_path / "s.txt").write_text(text.replace("|", "\n"))
    result = slapref("replay", "--json", tmp_path / "s.txt")
    assert result.refused("s.txt", *words)
    assert not result.out


def test_a_missing_or_huge_script(slapref, tmp_path):
    assert slapref("replay", tmp_path / "none.txt").refused("none.txt", "No such file")
    assert slapref("replay", tmp_path).refused("directory")
    (tmp_path / "huge.txt").write_bytes(b" " * 10_000_001)
    assert slapref("replay", tmp_path / "huge.txt").refused("10 MB")


@pytest.mark.parametrize(
    ("header", "hands", "leftovers"),
    [
        ("players A B", (27, 27), (None,)),
        ("players A B C D E", (11,) * 5, ()),
        ("players A B C D|pile egg", (13,) * 4, (None, None, "egg")),
        ("players A B C|set munchers=off", (15,) * 3, (None, None)),
        ("players A B|hands 3 4", (3, 4), ()),
        ("game beggar|players A B", (26, 26), ()),
    ],
)
def test_the_deal(header, hands, leftovers):
    deal = parse_script(header.split("|"), "test").deal
    assert (deal.hands, deal.leftovers) == (hands, leftovers)


@given(st.text(st.sampled_from("aZë '\"#;,=<>?\u201c\u2019\\-"), min_size=1, max_size=12))
def test_any_name_survives_export(name):
    deal = even_deal(SLAMWICH, ["Bo", name.strip() if name.strip(" ?") else "x"], Settings())
    assert parse_script(header_lines(deal), "test").deal == deal


WORDS = "game players hands pile set flip slap card award A B 1 2.5 ? \" ' # tie=ask egg ; , \n \n"


@given(st.lists(st.sampled_from(WORDS.split(" ")), max_size=14))
def test_nonsense_is_ruled_or_refused(words):
    try:
        script = parse_script(["players A B", *" ".join(words).split("\n")], "test")
    except BadInputError as error:
        message = str(error)
    else:
        message = "test, line" * bool(replay(script.deal, script.observations)[0].table.hands)
    assert message.startswith("test, line")


@pytest.mark.parametrize("text", ["1018.5", "1018,5", "1,018.5", "1.018,5", "1 018,5", "1.0185e3"])
def test_a_time_as_spreadsheets_write_it(text):
    assert parse_time(text) == 1_018_500_000_000
