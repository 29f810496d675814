"""Tells apart pictures that differ little, as Munchers do by one corner digit."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from slapref.vision.detect.views import Matrix
from slapref.vision.read.matching import Cutout, Overlay, in_pixels, overlaid, squared_gap
from slapref.vision.read.rings import Rings

ALIKE = 0.8
NEAREST = 8  # pictures that are compared with each
TINT = 0.16


@dataclass(frozen=True)
class Lookalike:
    picture: int
    matrix: Matrix  # lays it on the picture that it resembles


def lookalikes(pictures: Sequence[tuple[str, Cutout]], rings: Rings, of: int) -> list[Lookalike]:
    """Return the pictures of other kinds that resemble picture `of`.

    The taught pictures are compared, so a finger on a played card cannot hide a rival.
    """
    kind, ours = pictures[of]
    guesses = rings.guesses(ours.spectra(1), len(pictures))
    others = [guess for guess in guesses if pictures[guess.picture][0] != kind]
    found = []
    for guess in (guess for guess in others[:NEAREST] if guess.score > 0.7):
        overlay = overlaid(ours, pictures[guess.picture][1], in_pixels(guess))
        if overlay and overlay.likeness > ALIKE and overlay.tint < TINT:
            found.append(Lookalike(guess.picture, overlay.matrix))
    return found


def beats(overlay: Overlay, rival: Overlay) -> bool:
    """Whether `overlay` fits better than `rival`, where their two pictures differ most."""
    if rival.tint > TINT or rival.likeness < overlay.likeness - 0.15:
        return True
    apart = squared_gap(overlay.laid, rival.laid) / overlay.contrast**2
    seen = apart * (overlay.shared & rival.shared).astype(np.float32)
    patches = cv2.blur(seen, (7, 7))
    printed = squared_gap(overlay.printed, rival.printed) * (overlay.whole & rival.whole)
    in_view = cv2.blur(printed * overlay.shared, (7, 7)).max()
    if patches.max() < 0.25 or in_view < 0.4 * cv2.blur(printed, (7, 7)).max():
        return False  # what tells them apart cannot be seen
    spot = patches > 0.4 * patches.max()
    ours, theirs = overlay.misfit[spot].mean(), rival.misfit[spot].mean()
    return bool(ours < 0.5 * theirs and ours < 0.6 * seen[spot].mean())
