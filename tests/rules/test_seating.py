"""People come and go. Players are A, B and C, with nine cards each."""

import pytest

from notation import ruled
from slapref.core.errors import BadInputError
from slapref.notation.script import parse_script, script_lines

WON = "1 flip thief | 1.4 slap C | 3 clear | "


@pytest.mark.parametrize(
    ("play", "state"),
    [
        ("1 flip egg | 2 sit-out B | 3 flip jam | 4 flip ham", (7, 9, 8, 3, "C")),
        ("1 sit-out B | 2 flip thief | 2.4 slap B", (8, 9, 9, 1, "C")),
        ("1 sit-out B | 2 flip egg | 3 join B | 4 flip jam | 5 flip ham", (7, 9, 8, 3, "B")),
        ("1 flip muncher-2 | 2 sit-out B | 3 flip egg | 4 flip jam", (11, 9, 7, 0, "A")),
        ("1 sit-out A | 2 sit-out B", (9, 9, 9, 0, "B")),
        ("1 flip egg | 2 leave B", (8, 0, 9, 10, "C")),
        ("1 flip egg | 2 leave B | 3 flip egg | 3.4 slap A", (19, 0, 8, 0, "A")),
        ("1 flip muncher-1 | 2 leave A | 3 flip egg", (0, 8, 9, 10, "C")),
        ("1 flip egg | 2 leave B | 3 undo", (8, 9, 9, 1, "B")),
        (WON + "4 join Di", (7, 7, 7, 6, 0, "C")),
        (WON + "4 join Di | 5 flip egg | 6 flip egg | 6.4 slap Di", (7, 7, 6, 7, 0, "Di")),
        (WON + "4 join Di | 5 undo | 6 flip egg", (8, 9, 9, 0, 1, "A")),
        ("1 flip egg | 2 join Di | 3 change 1 jam | 4 undo | 5 undo", (9, 9, 9, 0, 0, "A")),
    ],
)
def test_who_holds_what(play, state):
    assert ruled(play).state == state


def test_the_referee_says_which_cards_to_move():
    gifts = [(line["players"], line["cards"]) for line in ruled(WON + "4 join Di").lines[2:-1]]
    assert gifts == [(["A", "Di"], 1), (["B", "Di"], 2), (["C", "Di"], 3)]


def test_a_player_who_sits_out_is_called_back_when_one_other_is_left():
    game = ruled("1 sit-out C | 2 flip egg", "1 9 9")
    assert (game.calls[1:], game.state) == (["out A", "correction C"], (0, 9, 9, 1, "B"))


def test_when_one_of_two_leaves_the_other_wins():
    assert ruled("1 leave A", "9 9").calls == ["correction A", "winner B"]


def test_the_lines_are_written_as_they_are_read():
    lines = [
        "1 sit-out A",
        '2 join "Di Jr"',
        '3 overrule 0.25 "Di Jr"',
        "4 recount 1 2 3",
        "5 leave B",
    ]
    script = parse_script(["players A B", *lines], "test")
    assert script_lines(script.deal, script.observations)[-5:] == lines


@pytest.mark.parametrize(
    ("play", "hands", "words"),
    [("1 join G", "9 9 9 9 9 9", "seats are taken"), ("2 join D | 1 slap D", "9 9", "Move it")],
)
def test_bad_lines(play, hands, words):
    with pytest.raises(BadInputError, match=words):
        ruled(play, hands)
