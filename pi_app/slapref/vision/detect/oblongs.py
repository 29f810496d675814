"""Lists the ways that an oblong card could lie in a pile, for when the finder misses it."""

import cv2
import numpy as np

from slapref.vision.detect.finder import SIZE, Detection
from slapref.vision.detect.views import (
    FINDER_PX,
    UNIT_CARD,
    Points,
    carried,
    scaling,
    turning,
    warped,
)

WIDTH = 0.68  # of a card's length
TURNS = 12
LENGTHS = 96 * 0.9 ** np.arange(12)


def oblongs(detection: Detection, most: int) -> list[Points]:
    """Return the corners of each pose, those that best follow the pile's edge first."""
    middle = FINDER_PX / 2
    found: list[tuple[float, Points]] = []
    turned = []
    for angle in np.arange(TURNS) * np.pi / TURNS:
        matrix = scaling(1, 1, middle, middle) @ turning(angle) @ scaling(1, 1, -middle, -middle)
        cards = warped(detection.cards.astype(np.float32), matrix, SIZE, (0,))
        turned.append((cards, np.linalg.inv(matrix @ detection.window.from_picture)))
    sizes = 0
    for length in LENGTHS:
        box = (round(length * WIDTH), round(length))
        step = max(2, round(length * 0.09))
        for cards, to_picture in turned:
            inside = cv2.blur(cards, box, borderType=cv2.BORDER_CONSTANT)[::step, ::step]
            around = cv2.blur(cards, (box[0] + 10, box[1] + 10))[::step, ::step]
            for y, x in np.argwhere(inside > 0.92):
                corners = (UNIT_CARD - 0.5) * box + (x * step, y * step)
                found.append((inside[y, x] - around[y, x], carried(to_picture, corners)))
        sizes += bool(found)
        if sizes == 6:  # a card is never much smaller than its pile is wide
            break
    return [corners for _, corners in sorted(found, key=lambda each: -each[0])[:most]]
