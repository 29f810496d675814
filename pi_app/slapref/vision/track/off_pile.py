"""Watches the rest of the table, for a card that misses the pile or is too small to find."""

from dataclasses import replace

import cv2
import numpy as np

from slapref.core.clock import MS, NEVER
from slapref.core.pictures import Picture
from slapref.vision.detect.finder import Detection, Outline, Window
from slapref.vision.detect.thumbnail import Thumbnail
from slapref.vision.detect.views import FINDER_PX, count
from slapref.vision.track.top import SAME

AT_REST = 90 * MS
# A card beside the pile may be a penalty on its way under, held by a hand that is out of frame.
ASIDE, ASIDE_AND_CUT_OFF = 400 * MS, 800 * MS
LONGEST_HOLD = 1500 * MS
MIDDLE = FINDER_PX // 2
SMALLEST = 8  # cells of the thumbnail


class OffPileWatcher:
    def __init__(
        self, t: int, picture: Picture, thumbnail: Thumbnail, top: Outline | None,
        earlier: Picture | None = None,
    ) -> None:  # fmt: skip
        """Start from `picture`, which may hold an arm. What is as it was `earlier` is ignored."""
        self.top = top
        self.undecided_since = NEVER
        self._picture = picture
        self._known, self._last = thumbnail.copy(), thumbnail.copy()
        self._earlier = None if earlier is None else Thumbnail(earlier)
        self._moved_at = np.full(thumbnail.cells.shape, t)
        self._due = t
        self._away = ~thumbnail.within(top.window(1.5)) if top else True

    def see(
        self, t: int, picture: Picture, thumbnail: Thumbnail, busy: bool
    ) -> tuple[Detection, Outline] | None:
        """Return a card that has lain long enough, untouched, where there was none."""
        moving = thumbnail.changes(self._last)
        if count(moving):
            self._moved_at[moving] = t
            self._last.cells[moving] = thumbnail.cells[moving]
        if busy:  # with the pile itself
            self.undecided_since = NEVER
        if t < self._due or busy:
            return None
        self._due, self.undecided_since = t + AT_REST, NEVER
        left = thumbnail.changes(self._known)
        if not count(left):
            return None
        left &= self._away & (t - self._moved_at >= AT_REST)
        if self._earlier:
            restored = left & ~thumbnail.changes(self._earlier)
            if count(left & ~restored) < SMALLEST / 2:
                self._known.cells[restored] = thumbnail.cells[restored]
                return None
        if count(left) < SMALLEST:
            return None
        joined = cv2.dilate(left.view(np.uint8), np.ones((5, 5), np.uint8))
        _, labels, blobs, middles = cv2.connectedComponentsWithStats(joined)
        largest = 1 + int(blobs[1:, 4].argmax())
        blob = left & (labels == largest)
        since = int(np.percentile(self._moved_at[blob], 30))
        if count(blob) >= SMALLEST and t - since < LONGEST_HOLD:
            side = (
                2.6 * self.top.size if self.top else 2 * blobs[largest, 2:4].max() * thumbnail.cell
            )
            x, y = (middles[largest] + 0.5) * thumbnail.cell
            if found := self._new_card(picture, Window(x, y, side).snapped()):
                self.undecided_since = since
                moving = t - self._moved_at[thumbnail.within(found[1].window(0.7))] < AT_REST
                if moving.any() or not self._has_lain(*found, t - since):
                    return None
                self._known.cells[blob] = thumbnail.cells[blob]
                return found
        self._known.cells[blob] = thumbnail.cells[blob]
        return None

    def _new_card(self, picture: Picture, window: Window) -> tuple[Detection, Outline] | None:
        for angle in (0, 0.8, 2):
            window = replace(window, angle=angle)
            earlier = Detection(self._picture, window)
            detection = Detection(picture, window, earlier)
            for outline in detection.tops[:3]:
                top, mask = self.top, window.mask(outline.points) & detection.clear
                apart = not top or (top.distance(outline) > 0.75 and outline.size > 0.7 * top.size)
                if apart and detection.agreement(earlier, mask) < SAME:
                    return detection, outline
            if not (detection.cards & detection.clear)[MIDDLE, MIDDLE]:
                break
        return None

    def _has_lain(self, detection: Detection, outline: Outline, time: int) -> bool:
        mask = detection.window.mask(outline.points)
        whole = count(mask & detection.clear) > 0.9 * count(mask)
        touched = count(mask & detection.hand) > 10
        return not self.top or (not touched and time >= (ASIDE if whole else ASIDE_AND_CUT_OFF))
