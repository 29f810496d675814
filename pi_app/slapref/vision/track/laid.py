"""A card that lies on a centre pile, and how to know it again."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from slapref.core.pictures import Picture
from slapref.vision.detect.changes import Sight, changed_share
from slapref.vision.track.arrival import UNMOVED, Glimpse, alike, gap
from slapref.vision.track.top import Top

AKIN = 0.7  # agreement of the same print, with a shadow or a blurred hand on it
MIDDLE = 0.42  # cards around its centre, which any card played on it hides


@dataclass(frozen=True, eq=False)
class Laid(Top):
    t: int
    placed: bool = True  # False if it was last seen in the air
    seat: int | None = None  # whose hand brought it

    @cached_property
    def middle(self) -> Picture:
        rim = MIDDLE * self.outline.size * np.exp(2j * np.pi * np.arange(12) / 12)
        disc = self.sight.window.mask(self.outline.centre + np.column_stack([rim.real, rim.imag]))
        middle: Picture = self.known & disc
        return middle

    def shows(self, sight: Sight, where: Picture) -> bool:
        """Whether that part of its print lies just as it did."""
        now, then = sight.detail[where], self.sight.detail[where]
        same = len(now) > 100 and sight.agreement(self.sight, where) > 0.9
        return same and changed_share(now, then) < 0.02

    def mostly_shows(self, sight: Sight) -> bool:
        where = self.known & sight.clear
        return self.share(where) > 0.35 and self.shows(sight, where) and self.is_bare(sight)

    def is_bare(self, sight: Sight) -> bool:
        """No card lies on it. Its corners say nothing, since they stick out from under one."""
        where = self.middle & sight.clear
        if sight.window != self.sight.window or self.share(where) < 0.15:
            return False
        if self.sight.detail[where].std() < 0.04:  # one blank patch is like another
            if changed_share(sight.detail[where], self.sight.detail[where]) > 0.03:
                return False
            where = self.known & sight.clear
        return sight.agreement(self.sight, where) > AKIN

    def is_uncovered(self, sight: Sight, upper: "Laid") -> bool:
        return (self.likeness_under(sight, upper) or 0) > AKIN

    def likeness_under(self, sight: Sight, upper: "Laid") -> float | None:
        """Of the print that `upper` hid. None if there is too little to go by."""
        where = self.known & upper.mask & sight.clear
        printed = self.share(where) > 0.17 and self.sight.detail[where].std() > 0.04
        return sight.agreement(self.sight, where) if printed else None

    def is_where(self, glimpse: Glimpse) -> bool:
        """The reader may misplace a card that is partly hidden, so its print counts too."""
        if not alike(self.reading, glimpse.reading):
            return False
        if gap(self.outline, glimpse.outline) < UNMOVED:
            return True
        sight = glimpse.sight
        where = self.known & sight.clear & sight.window.mask(glimpse.outline.points)
        now, then = sight.detail[where], self.sight.detail[where]
        # Only what has gone counts against it. A passing hand adds lines of its own.
        return self.share(where) > 0.1 and bool(now @ then > AKIN * (then @ then))
