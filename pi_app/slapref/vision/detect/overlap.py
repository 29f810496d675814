"""Tells which of two overlapping cards is on top: the one whose edge crosses the other."""

import cv2
import numpy as np

from slapref.core.pictures import Picture
from slapref.vision.detect.finder import Outline

STEPS = 40  # along a side
REACH = 0.04  # of a card, to either side of where its edge is thought to be


def lies_on(upper: Outline | None, lower: Outline | None, picture: Picture) -> bool:
    if not upper or not lower or upper.distance(lower) < 0.4:
        return False
    return edge_across(upper, lower, picture) > 1.5 * edge_across(lower, upper, picture) + 1


def edge_across(card: Outline, other: Outline, picture: Picture) -> float:
    """Return how strongly a line shows along the sides of `card` that cross `other`."""
    grey = cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY).astype(np.float32)
    corners = card.points if len(card.points) == 4 else card.corners()
    across = np.linspace(-REACH, REACH, 17) * card.size
    rim = other.points.astype(np.float32)
    strength = length = 0.0
    for start, end in zip(corners, np.roll(corners, -1, axis=0), strict=True):
        along = np.linspace(start, end, STEPS)
        over = along[[cv2.pointPolygonTest(rim, spot.tolist(), True) > 0 for spot in along]]
        if len(over) < 4:
            continue
        normal = (end - start)[::-1] * (1, -1) / np.linalg.norm(end - start)
        spots = (over[:, None] + across[:, None] * normal - 0.5).astype(np.float32)
        profiles = cv2.remap(grey, spots[..., 0].copy(), spots[..., 1].copy(), cv2.INTER_LINEAR)
        # Print crosses the side here and there. An edge runs all along it.
        steps = np.abs(np.median(profiles[:, 2:] - profiles[:, :-2], axis=0))
        strength, length = strength + float(steps.max()) * len(over), length + len(over)
    return strength / max(1, length)
