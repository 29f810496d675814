"""Pads that are timed more coarsely than the deal says."""

import pytest

from slapref.notation.script import parse_script, script_lines
from slapref.rules.deal import replay

SLAMWICH = "players Ana Ben Cy\nhands 9 9 9\n0 tie-windows 3 3 40\n1 flip thief\n"


def calls(text):
    script = parse_script(text.splitlines(), "script")
    again = parse_script(script_lines(script.deal, script.observations), "again")
    assert again.observations == script.observations
    made = replay(script.deal, script.observations)[1]
    return [(c.kind, c.players or c.player) for c in made if c.kind in ("pile", "tie")]


@pytest.mark.parametrize(
    ("slaps", "call"),
    [
        ("1.4 slap Ana\n1.41 slap Ben", ("pile", 0)),
        ("1.4 slap Ana\n1.43 slap Cy", ("tie", (0, 2))),
        ("1.4 slap Cy\n1.43 slap Ana", ("tie", (2, 0))),
        ("1.4 slap Ana\n1.41 slap Ben\n1.43 slap Cy", ("tie", (0, 2))),
        ("1.4 slap Cy\n1.441 slap Ana", ("pile", 2)),
        ("1.2 tie-windows\n1.4 slap Cy\n1.41 slap Ana", ("pile", 2)),
    ],
)
def test_a_race_is_judged_by_the_coarser_of_two_pads(slaps, call):
    assert calls(SLAMWICH + slaps) == [call]


def test_an_undo_leaves_the_windows_as_they_are():
    lines = "2 flip egg\n3 tie-windows 90 3 3\n4 undo\n4.4 slap Ana\n4.48 slap Ben"
    assert calls(SLAMWICH + lines) == [("tie", (0, 1))]


def test_a_pile_that_is_ruled_again_keeps_the_windows_of_its_slaps():
    unread = SLAMWICH.replace("thief", "?")
    assert calls(unread + "1.4 slap Ana\n1.43 slap Cy\n2 tie-windows\n3 card thief") == [
        ("tie", (0, 2))
    ]


@pytest.mark.parametrize("words", ["3 3 3 3", "3 3 1001", "wide"])
def test_bad_windows(slapref, tmp_path, words):
    (tmp_path / "s.txt").write_text(f"players Ana Ben Cy\n0 tie-windows {words}")
    assert slapref("replay", tmp_path / "s.txt").refused("line 2")
