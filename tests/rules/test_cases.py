"""Scripts that were once ruled wrongly. The first line of each gives the right result."""

from pathlib import Path

import pytest

from notation import Ruled, printed
from slapref.notation.script import read_script
from slapref.rules.deal import replay

CASES = Path(__file__).with_name("cases")
# The last calls, and then each hand, the pile and whose turn it is.
RIGHT = {
    "forgive-after-overrule": (["correction Cy Ana"], (17, 17, 20, 0, "Cy")),
    "forgive-undo-change": (["pile Cy double-decker 3"], (17, 17, 21, 0, "Cy")),
    "heal-card-left-behind": (["heal Ben", "pile Ben muncher 3"], (17, 21, 16, 0, "Ben")),
    "heal-lifted-pile": (["slip-slap Cy", "heal", "pile Ben thief 6"], (16, 22, 16, 0, "Ben")),
    "heal-missed-flip": (["heal Ben", "pile Ana thief 4"], (20, 17, 17, 0, "Ana")),
    "heal-no-cards-left": (["ask any-cards", "heal Ben", "out Ben", "winner Ana"], (8, 0, 3, None)),
    "heal-one-card-more": (["winner Ana", "heal Ben", "pile Ben thief 4"], (6, 4, 0, "Ben")),
    "heal-penalty-on-top": (["heal Cy", "pile Ana muncher 5"], (21, 16, 17, 0, "Ana")),
    "last-cards-together": (["out Ana", "out Ben", "winner"], (0, 0, 4, None)),
    "recount-then-change": (["pile Ben muncher 4"], (17, 20, 18, 0, "Ben")),
    "slam-choose": (["pile Ana slam 3", "pile Ben slam 0", "round"], (3, 49, 0, None)),
    "slam-echo": (["out Cy", "ask crosstalk"], (32, 33, 18, 19, None)),
    "undo-end": (["winner Cy", "undo"], (17, 17, 20, 0, "Cy")),
    "undo-naming": (["undo"], (17, 17, 18, 2, "Cy")),
    "undo-then-change": (["undo", "correction"], (17, 17, 18, 2, "Cy")),
    "undo-then-insert": (["undo", "correction"], (17, 17, 18, 3, "Cy")),
    "undo-then-twin": (["pile Cy double-decker 2"], (17, 17, 20, 0, "Cy")),
}


@pytest.mark.parametrize("path", sorted(CASES.glob("*.txt")), ids=lambda path: path.stem)
def test_a_case_gives_its_stated_result(path):
    script, (last, cards) = read_script(path), RIGHT[path.stem]
    state, calls = replay(script.deal, script.observations)
    game = Ruled(printed(script.deal, calls, state.table))
    assert (game.calls[-len(last) :], game.state) == (last, cards)


def test_last_cards_paid_together_draw_in_the_other_order_too():
    script = read_script(CASES / "last-cards-together.txt")
    *flips, one, other = script.observations
    table = replay(script.deal, [*flips, other, one])[0].table
    assert (table.over, table.winner) == (True, None)


def test_an_undone_naming_leaves_the_card_unread():
    script = read_script(CASES / "undo-naming.txt")
    assert replay(script.deal, script.observations)[0].table.pile == ("egg", None)
