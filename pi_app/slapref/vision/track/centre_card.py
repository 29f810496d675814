"""A card that lies on a centre pile, and how to know it again."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from slapref.core.pictures import Picture
from slapref.vision.detect.finder import Detection, changed_share
from slapref.vision.track.arrival import UNMOVED, CardSample, alike, gap
from slapref.vision.track.top import Top

AKIN = 0.7  # agreement of the same print, with a shadow or a blurred hand on it
MIDDLE = 0.42  # cards around its centre, which any card played on it hides


@dataclass(frozen=True, eq=False)
class CentreCard(Top):
    t: int
    placed: bool = True  # False if it was last seen in the air
    seat: int | None = None  # whose hand brought it

    @cached_property
    def middle(self) -> Picture:
        rim = MIDDLE * self.outline.size * np.exp(2j * np.pi * np.arange(12) / 12)
        disc = self.detection.window.mask(
            self.outline.centre + np.column_stack([rim.real, rim.imag])
        )
        middle: Picture = self.known & disc
        return middle

    def shows(self, detection: Detection, where: Picture) -> bool:
        """Whether that part of its print lies just as it did."""
        now, then = detection.detail[where], self.detection.detail[where]
        same = len(now) > 100 and detection.agreement(self.detection, where) > 0.9
        return same and changed_share(now, then) < 0.02

    def mostly_shows(self, detection: Detection) -> bool:
        where = self.known & detection.clear
        return self.share(where) > 0.35 and self.shows(detection, where) and self.is_bare(detection)

    def is_bare(self, detection: Detection) -> bool:
        """Whether no card lies on it, judged by its middle, since its corners stick out."""
        where = self.middle & detection.clear
        if detection.window != self.detection.window or self.share(where) < 0.15:
            return False
        if self.detection.detail[where].std() < 0.04:  # one blank patch is like another
            if changed_share(detection.detail[where], self.detection.detail[where]) > 0.03:
                return False
            where = self.known & detection.clear
        return detection.agreement(self.detection, where) > AKIN

    def is_uncovered(self, detection: Detection, upper: "CentreCard") -> bool:
        return (self.likeness_under(detection, upper) or 0) > AKIN

    def likeness_under(self, detection: Detection, upper: "CentreCard") -> float | None:
        """Return the agreement of the print that `upper` hid, or None if too little shows."""
        where = self.known & upper.mask & detection.clear
        printed = self.share(where) > 0.17 and self.detection.detail[where].std() > 0.04
        return detection.agreement(self.detection, where) if printed else None

    def is_where(self, sample: CardSample) -> bool:
        """Whether a sample is this card, unmoved, by its outline or else by its print."""
        if not alike(self.reading, sample.reading):
            return False
        if gap(self.outline, sample.outline) < UNMOVED:
            return True
        detection = sample.detection
        where = self.known & detection.clear & detection.window.mask(sample.outline.points)
        now, then = detection.detail[where], self.detection.detail[where]
        # Only what has gone counts against it. A passing hand adds lines of its own.
        return self.share(where) > 0.1 and bool(now @ then > AKIN * (then @ then))
