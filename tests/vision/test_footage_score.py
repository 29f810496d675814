from pathlib import Path

import pytest

from footage import compared, judged, with_names
from recordings import Event, Recording, TrueGame

TRUTH = [Event(1, "flip", "7C"), Event(2, "flip", "7C"), Event(3, "flip", "AS"), Event(5, "clear")]
CALL = {"call": "pile", "player": "Ana", "cards": 2}
STATE = {"call": "state", "hands": {"Ana": 30}}


def faults(*events):
    results = compared(Recording("clip", Path(), "standard", TRUTH), with_names(events))
    return [(result.t, result.verdict) for result in results if "right" not in result.verdict]


def test_each_kind_of_fault_is_counted():
    first, second, third, clear = TRUTH
    assert faults(*TRUTH) == []
    assert faults(first, third) == [(2, "flip missed"), (5, "clear missed")]
    assert faults(*TRUTH, Event(3.2, "flip", "AS")) == [(3.2, "flip false")]
    assert faults(first, second, Event(3, "flip", "AC"), clear) == [(3, "flip misread")]
    assert faults(first, second, Event(3, "flip"), clear) == [(3, "flip unknown")]
    assert faults(first, second, Event(3, "flip"), Event(4, "card", "AS"), clear) == []


@pytest.mark.parametrize(
    ("lines", "right"),
    [
        ([CALL | {"t": 2}, STATE], 1),
        ([STATE], 0),
        ([CALL, CALL, STATE], 0),
        ([CALL | {"cards": 3}, STATE], 0),
        ([CALL, {"call": "out-of-turn"}, STATE], 0),
        ([CALL, STATE | {"hands": {"Ana": 29}}], 0),
    ],
)
def test_a_game_is_right_only_if_all_of_it_is(lines, right):
    game = TrueGame("snap", ["Ana"], Path(), [CALL], {"hands": {"Ana": 30}})
    assert judged(game, lines)["games right"] == right
