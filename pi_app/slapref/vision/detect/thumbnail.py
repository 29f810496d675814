"""Tells what has changed between frames, whatever the light has done meanwhile."""

from copy import copy

import cv2
import numpy as np

from slapref.core.pictures import Picture
from slapref.vision.detect.finder import Window
from slapref.vision.detect.views import halved

THUMB_CELLS = 64
MOTION = 0.09  # of a cell's brightness
LOGS = np.log(np.arange(256, dtype=np.float32) + 24)


class Thumbnail:
    """A frame shrunk to a grid of brightness, cheap enough to make of every frame."""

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
        if most - least <= MOTION:  # as in most frames
            return np.zeros(gap.shape, bool)
        # Mains flicker lights the rows unevenly, so each row has its own allowance.
        middle = gap.shape[1] // 2
        gap -= np.partition(gap, middle, axis=1)[:, middle, None]
        changed: Picture = np.abs(gap) > MOTION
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
