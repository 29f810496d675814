"""The simulated family's truth follows from its flips and pad edges."""

from itertools import islice

import cv2
import numpy as np
import pytest

from family.recording import Recording
from slapref.core.clock import NEVER, SECOND
from slapref.core.errors import BadInputError
from slapref.devices.pads.filter import SlapFilter
from slapref.devices.pads.recording import read_recording
from slapref.notation import words
from slapref.notation.script import parse_script
from slapref.rules.deal import replay
from slapref.rules.games import SLAMWICH
from synthetic.arms import SHAPES, photographs


@pytest.fixture(scope="module")
def hands(tmp_path_factory):
    folder = tmp_path_factory.mktemp("hands")
    green, skin = (60, 150, 40), (130, 160, 210)
    photograph = np.full((200, 300, 3), green, np.uint8)
    cv2.ellipse(photograph, (150, 100), (100, 45), 0, 0, 360, skin, -1)
    cv2.rectangle(photograph, (200, 70), (300, 130), skin, -1)
    for shape in SHAPES:
        for number in range(4):
            cv2.imwrite(str(folder / f"{shape}-{number}.jpg"), photograph)
    return folder


def script_of(truth, pads):
    players = truth["players"]
    lines = ["game slamwich", "players " + " ".join(players)]
    leftovers = len(parse_script(lines, "the deal").deal.leftovers)
    for n, (t, card) in enumerate(truth["flips"]):
        lines.append(f"{t} {'leftover' if n < leftovers else 'flip'} {card}")
    lines += [f"{t} clear" for t in truth["clears"]]
    recorded = read_recording(pads, len(players))
    for hit in SlapFilter(recorded.piezos).hits(recorded.read(NEVER)):
        lines.append(f"{hit.t / SECOND:.6f} {'echo' if hit.echo else 'slap'} {players[hit.pad]}")
    return parse_script(lines, "the truth")


@pytest.mark.parametrize(("seed", "seconds"), [(0, 60), (1001, float("inf"))])
def test_the_flips_and_edges_replay_to_the_true_calls(hands, tmp_path, seed, seconds):
    recording = Recording(hands, SLAMWICH, seed, seconds)
    truth, pads = recording.truth(), tmp_path / "pads.csv"
    pads.write_text(recording.pads())
    script = script_of(truth, pads)

    state, calls = replay(script.deal, script.observations)

    made = [words.call_fields(c, script.deal) for c in calls if c.kind in ("pile", "slip-slap")]
    assert {call["call"] for call in made} == {"pile", "slip-slap"}
    for true, call in zip(truth["calls"], made, strict=True):
        assert true.items() <= call.items()
    assert truth["state"].items() <= words.state_fields(state.table).items()
    assert (truth["state"]["winner"] is None) == (seconds == 60)


def test_a_seed_is_repeatable(hands):
    first, second = (Recording(hands, SLAMWICH, 1, 10) for _ in range(2))
    assert (first.truth(), first.pads()) == (second.truth(), second.pads())
    films = [[frame.picture for frame in islice(each.frames(), 30)] for each in (first, second)]
    assert np.array_equal(*films)
    assert cv2.absdiff(films[0][0], films[0][-1]).max() > 50  # a card has come


def test_the_hands_kept_aside_are_not_the_others(hands):
    usual, aside = (set(photographs(hands, "flat", aside)) for aside in (False, True))
    assert (len(usual), len(aside), usual & aside) == (3, 1, set())


def test_a_folder_without_hands_is_refused(tmp_path):
    with pytest.raises(BadInputError, match="too few hands on green"):
        Recording(tmp_path, SLAMWICH, 0)
