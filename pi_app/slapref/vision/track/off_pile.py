"""Watches the rest of the table, for a card that misses the pile or is too small to find."""

import cv2
import numpy as np

from slapref.core.clock import MS
from slapref.core.pictures import Picture
from slapref.vision.detect.finder import LiveDetection, Memory, Outline, Window
from slapref.vision.detect.thumbnail import Thumbnail
from slapref.vision.detect.views import count, grown

LAIN = 400 * MS  # a card beside the pile may be a penalty on its way under
LEAST_CHANGE = 0.15  # of a card
SMALLEST = 8  # cells of the thumbnail


class OffPileWatcher:
    def __init__(self, t: int, picture: Picture, thumbnail: Thumbnail) -> None:
        self._picture = picture.copy()  # each part as it last lay at rest
        self._known, self._last = thumbnail.copy(), thumbnail.copy()
        self._moved_at = np.full(thumbnail.cells.shape, t)
        self._noted_at = t

    def note_motion(self, t: int, thumbnail: Thumbnail) -> None:
        if t - self._noted_at >= LAIN // 4:
            moving = thumbnail.changes(self._last)
            self._moved_at[moving], self._last.cells[moving] = t, thumbnail.cells[moving]
            self._noted_at = t

    def search(
        self, t: int, picture: Picture, thumbnail: Thumbnail, watched: Window | None, size: float
    ) -> tuple[int, LiveDetection, Outline] | None:
        """Return a card that has lain untouched outside `watched`, and since when.

        `size` is a card's, or 0 if none has been seen.
        """
        if t != self._noted_at:
            return None
        left = thumbnail.changes(self._known) & ~grown(t - self._moved_at < LAIN, 1)
        if count(left) < SMALLEST:
            return None
        _, labels, blobs, middles = cv2.connectedComponentsWithStats(grown(left, 2).view(np.uint8))
        largest = 1 + int(blobs[1:, cv2.CC_STAT_AREA].argmax())
        blob, found = labels == largest, None
        x, y = (middles[largest] + 0.5) * thumbnail.cell
        outside = not watched or max(abs(x - watched.x), abs(y - watched.y)) > watched.side / 2
        if outside and count(blob & left) * thumbnail.cell**2 > LEAST_CHANGE * size**2:
            side = 2.8 * size or 2 * blobs[largest, 2:4].max() * thumbnail.cell
            found = self._new_card(picture, Window(x, y, side).snapped(), size)
        moved_at = self._moved_at[thumbnail.within(found[1].window(0.6)) if found else blob]
        if found and (not moved_at.size or count(t - moved_at < LAIN) > 1):
            return None  # it has only just been turned up, on something that had changed
        self._known.cells[blob] = thumbnail.cells[blob]
        mask = cv2.resize(blob.view(np.uint8), picture.shape[1::-1], None, 0, 0, cv2.INTER_NEAREST)
        cv2.copyTo(picture, mask, self._picture)
        return found and (int(np.percentile(moved_at, 75)), *found)

    def _new_card(
        self, picture: Picture, window: Window, size: float
    ) -> tuple[LiveDetection, Outline] | None:
        detection = LiveDetection(picture, window, Memory.of(LiveDetection(self._picture, window)))
        for outline in detection.newcomers[:2]:
            touched = count(window.mask(outline.points) & detection.hand) > 10
            if not touched and outline.size > 0.7 * size:
                return detection, outline
        return None
