"""Tells what has changed between frames, whatever the light has done meanwhile."""

from copy import copy

import cv2
import numpy as np

from slapref.core.pictures import Picture
from slapref.vision.detect.finder import Look, Window
from slapref.vision.detect.views import count, halved, scaling, warped

THUMB_CELLS = 64
STIR = 0.09  # of a cell's brightness
LOGS = np.log(np.arange(256, dtype=np.float32) + 24)
STILL = 0.93  # agreement with the frame before
CHANGE = 0.2  # of a pixel's brightness against its surroundings


class Thumbnail:
    """Cheap enough to make of every frame."""

    def __init__(self, picture: Picture) -> None:
        rows, columns = picture.shape[:2]
        self.cell = max(rows, columns) / THUMB_CELLS
        size = (max(1, round(columns / self.cell)), max(1, round(rows / self.cell)))
        sampled = cv2.resize(picture, (size[0] * 4, size[1] * 4), interpolation=cv2.INTER_NEAREST)
        self.cells = cv2.LUT(halved(halved(cv2.cvtColor(sampled, cv2.COLOR_BGR2GRAY))), LOGS)

    def copy(self) -> "Thumbnail":
        twin = copy(self)
        twin.cells = self.cells.copy()
        return twin

    def changes(self, other: "Thumbnail") -> Picture:
        gap = self.cells - other.cells
        least, most, _, _ = cv2.minMaxLoc(gap)
        if most - least <= STIR:  # as in most frames
            return np.zeros(gap.shape, bool)
        # Mains flicker lights the rows unevenly, so each row has its own allowance.
        middle = gap.shape[1] // 2
        gap -= np.partition(gap, middle, axis=1)[:, middle, None]
        changed: Picture = np.abs(gap) > STIR
        return changed

    def within(self, window: Window) -> Picture:
        inside = np.zeros(self.cells.shape, bool)
        left, top, right, bottom = (
            max(0, round((middle + side * window.side / 2) / self.cell))
            for side in (-1, 1)
            for middle in (window.x, window.y)
        )
        inside[top:bottom, left:right] = True
        return inside

    def under_a_hand(self, look: Look) -> Picture:
        """With a cell's margin, for its shadow."""
        onto = scaling(1 / self.cell) @ np.linalg.inv(look.window.from_picture)
        hand = warped(look.hand.view(np.uint8), onto, self.cells.shape[::-1], (0,))
        return cv2.dilate(hand, np.ones((3, 3), np.uint8)).view(bool)


class Sight(Look):
    """A look that can be compared with another through the same window."""

    def agreement(self, other: "Sight", where: Picture) -> float:
        return agreement(self.detail[where], other.detail[where])

    def is_still(self, last: "Sight", where: Picture) -> bool:
        if last.window != self.window:
            return False
        where = where & self.clear & (last.clear if last.was_searched else True)
        now, then = self.detail[where], last.detail[where]
        return agreement(now, then) > STILL and changed_share(now, then) < 0.015


def changed_share(one: Picture, other: Picture) -> float:
    return count(np.abs(one - other) > CHANGE) / max(1, len(one))


def agreement(one: Picture, other: Picture) -> float:
    """1 for the same print, about 0 for another. Two blank patches agree."""
    blank = 0.0004 * len(one) + 1e-6
    return float((2 * one @ other + blank) / (one @ one + other @ other + blank))
