"""Finds where a card of known shape could lie among those already read, when cards touch."""

from collections.abc import Sequence

import cv2
import numpy as np

from slapref.core.pictures import Picture
from slapref.vision.detect.finder import SIZE, Detection, Outline
from slapref.vision.detect.views import FINDER_PX, carried, scaling, turning, warped

TURNS = 12
FILLED = 0.7  # the share of a pose that must lie on unread card


def unread(detection: Detection, known: Sequence[Outline]) -> Picture:
    mask: Picture = detection.cards.copy()
    for outline in known:
        mask &= ~detection.window.mask(outline.points)
    return mask


def gaps(detection: Detection, known: Sequence[Outline], like: Outline, most: int) -> list[Outline]:
    """Return poses of the card `like`, those that best fill a corner of what is unread first."""
    mask = unread(detection, known).astype(np.float32)
    corners = like.corners()
    across, down = np.linalg.norm(corners[1:3] - corners[:2], axis=1)
    width, length = (
        max(3, round(side * FINDER_PX / detection.window.side)) for side in (across, down)
    )
    if mask.sum() < FILLED * width * length:
        return []
    level = carried(
        turning(-np.arctan2(*(corners[1] - corners[0])[::-1])), like.points - like.centre
    )
    middle, step = FINDER_PX / 2, max(3, width // 3) | 1
    poses = []
    for angle in np.arange(TURNS) * np.pi / TURNS:
        matrix = scaling(1, 1, middle, middle) @ turning(angle) @ scaling(1, 1, -middle, -middle)
        turned = warped(mask, matrix, SIZE, (0,))
        inside = cv2.blur(turned, (width, length), borderType=cv2.BORDER_CONSTANT)
        around = cv2.blur(turned, (width + 8, length + 8), borderType=cv2.BORDER_CONSTANT)
        fit = (inside - 0.5 * around) * (inside > FILLED)
        peaks = (fit > 0) & (fit == cv2.dilate(fit, np.ones((step, step), np.uint8)))
        to_picture = np.linalg.inv(matrix @ detection.window.from_picture)
        spots = {(y // step, x // step): (x, y) for y, x in np.argwhere(peaks)}  # plateaus
        for x, y in spots.values():
            centre = carried(to_picture, np.array([[x + 0.5, y + 0.5]]))
            poses.append((fit[y, x], carried(turning(-angle), level) + centre))
    return [Outline(points) for _, points in sorted(poses, key=lambda pose: -pose[0])[:most]]
