"""How much of a hand the finder marks, by skin tone, on photographs that it was not trained on."""

import argparse
import sys
from pathlib import Path

import cv2
import numpy as np

from family.camera import Camera
from family.decks import sandwiches, standard
from family.drawing import Scene, patch_of
from family.people import Build, arm_art
from family.style import FIRST_ASIDE, choose_style
from family.table import SIZE, set_table
from family.tracks import Pose, Track
from slapref.vision.detect.finder import LiveDetection, Memory, Window
from slapref.vision.detect.views import count
from slapref.vision.track.place import WINDOW_CARDS
from synthetic.arms import SHAPES, TONES, choose_cutout
from synthetic.paint import one_of

FOUND = 0.5  # of a hand's pixels
GOAL = 0.95  # of the hands of each tone


def shares(hands: Path, seed: int) -> dict[str, float]:
    """Return the share that is marked of one bare hand over one pile, in each tone."""
    rng = np.random.default_rng(seed)
    style = choose_style(rng, seed)
    table, camera = set_table(rng, style), Camera(rng, style, 1)
    deck = standard(rng, aside=True) if seed % 2 else sandwiches(rng)
    faces = [one_of(rng, list(deck.faces.values())) for _ in range(3)]
    pile = [
        Track(0, Pose(art, complex(*rng.normal(0, 0.12, 2)), rng.uniform(0, 7))) for art in faces
    ]
    side = WINDOW_CARDS * abs(table.view[0, 0])
    window = Window(table.view[0, 2], table.view[1, 2], side).snapped()
    before = Memory.of(
        LiveDetection(camera.photograph(0, Scene(table, pile, 0).picture(0)), window)
    )
    cutout = choose_cutout(rng, hands, one_of(rng, SHAPES), aside=True)
    at, angle, palm = complex(*rng.normal(0, 0.4, 2)), rng.uniform(0, 7), rng.uniform(27, 42)
    marked = {}
    for tone in TONES:
        art = arm_art(rng, cutout, Build(tone, palm / deck.card_mm, None), mirrored=False)
        hand, page = Pose(art, at, angle, height=0.1, order=1), np.zeros((*SIZE[::-1], 3), np.uint8)
        patch = patch_of((hand, 0j), table.view)
        assert patch
        page[patch.area] = (patch.through < 40) * 255
        truth = window.cut(page)[..., 0] > 200
        picture = camera.photograph(0, Scene(table, [*pile, Track(0, hand)], 0).picture(0))
        marked[tone] = count(LiveDetection(picture, window, before).hand & truth) / count(truth)
    return marked


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("hands", type=Path, help="a folder of photographs of hands on green")
    parser.add_argument("--scenes", type=int, default=200)
    options = parser.parse_args()
    cv2.setNumThreads(1)
    scenes = [shares(options.hands, FIRST_ASIDE + seed) for seed in range(options.scenes)]
    found = {tone: sum(scene[tone] > FOUND for scene in scenes) for tone in TONES}
    for tone in TONES:
        marked = np.mean([scene[tone] for scene in scenes])
        print(f"{tone}: {found[tone]} of {len(scenes)} hands found, {marked:.1%} of their pixels")
    sys.exit(min(found.values()) < GOAL * len(scenes))


if __name__ == "__main__":
    main()
