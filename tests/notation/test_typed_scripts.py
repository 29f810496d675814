"""What people type by mistake, or in their own language, is read rightly or refused."""

import pytest

from slapref.core.errors import BadInputError
from slapref.notation.script import parse_script, script_lines
from slapref.rules.deal import named, replay
from slapref.rules.settings import Settings, with_house_rules


def typed(text):
    return parse_script(text.split("|"), "s.txt", typed=True)


@pytest.mark.parametrize(
    "quotes",
    ["\u201e\u201d", "\u201e\u201c", "\u201d\u201d", '"\u201d', '\u201c"', '\u201e"', "«»", "»«",
     "「」", "\u201a\u2018", "\u2018\u2019", "\u2019\u2019", "\u2039\u203a", "''"],
)  # fmt: skip
def test_any_pair_of_quotes(quotes):
    cy, neil = (name.join(quotes) for name in ("Cy Jr", "O\u2019Neil Sr"))
    script = typed(f'players {cy} Ben {neil}|1 slap "O\'Neil Sr"')
    assert script.deal.players == ("Cy Jr", "Ben", "O\u2019Neil Sr")
    assert script.observations[0].player == 2


@pytest.mark.parametrize("names", ["\u201eCy Jr Ben", "Cy Jr\u201d Ben", 'Ben"Cy Jr"', "«Cy Jr"])
def test_a_quote_with_no_partner(names):
    with pytest.raises(BadInputError, match=r"line 1: the quote .* no partner"):
        typed(f"players {names}|game slamwich")


@pytest.mark.parametrize(
    ("line", "mend"),
    [
        ("1 flip thief1", "thief-1"),
        ('1 flip "Muncher 2"', "muncher-2"),
        ("1 flip egg or Thieves", "thief"),
        ("1 insert 1 muncher_3", "muncher-3"),
        ("pile egg thief_cat", "thief-cat"),
        ("1 flip muncher", "muncher-1 to muncher-9"),
        ("1 flip theif", "Write thief"),
    ],
)
def test_a_misspelt_role_is_refused_with_its_spelling(line, mend):
    with pytest.raises(BadInputError, match=f"line 3: .*{mend}"):
        typed(f"version 1|players Ana Ben|{line}")


def test_a_stored_food_with_such_a_name_replays_as_a_food():
    stored = parse_script(["players A B", "hands 5 5", "1 flip thief1", "1.5 slap B"], "a match")
    exported = typed("|".join(script_lines(stored.deal, stored.observations)))
    _, calls = replay(exported.deal, exported.observations)
    assert [call.kind for call in calls] == ["slip-slap"]


@pytest.mark.parametrize(
    "line",
    ["hand 5 5", "head-start 0 200", "Head start: 0 200", "piles egg", "sett tie_ms=5", "tie=ask",
     "1 flp egg", "0:01 flip egg", "flip egg"],
)  # fmt: skip
def test_a_mistyped_line_is_no_title(line):
    with pytest.raises(BadInputError, match=f"line 2: '{line}' looks like"):
        typed(f"players Ana Ben|{line}|game slamwich")


def test_every_mistyped_header_is_named(slapref, tmp_path):
    (tmp_path / "s.txt").write_text("players A B\nhand 5 5\nhead-start 0 200\ngame slamwich")
    assert slapref("replay", tmp_path / "s.txt").refused("mistyped hands", "mistyped head_start")


@pytest.mark.parametrize(
    "title", ["2026 Slam cup", "Slap night!", 'The "final', "Table 3", "sep=;"]
)
def test_a_title_is_passed_over(title):
    assert typed(f"{title}|game slamwich|players Ana Ben").deal.players == ("Ana", "Ben")


def test_names_in_any_script_survive_export():
    script = typed("players हिन्दी گل\u200cگلی|set slap_on=पनीर/अंडा|1 flip ශ්\u200dරී")
    assert typed("|".join(script_lines(script.deal, script.observations))) == script
    assert with_house_rules(Settings(), ["slap_on=अंडा"]).slap_on == ("अंडा",)


def test_a_name_that_is_not_valid_text():
    with pytest.raises(BadInputError, match="cannot name a player"):
        named("Ana,B\udcffn")
