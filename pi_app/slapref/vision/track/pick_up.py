"""Notices that a pile has gone, by the finder and by the look of the table before the pile."""

import cv2
import numpy as np

from slapref.core.clock import MS, NEVER
from slapref.core.pictures import Picture
from slapref.vision.detect.finder import SIZE, LiveDetection
from slapref.vision.detect.views import count, grown
from slapref.vision.track.top import Top

PATCH = (7, 7)
PRINTED, BOLD = 0.003, 0.01  # the mean square of a patch's detail
NOWHERE = np.zeros(SIZE, bool)
GONE = 120 * MS  # how long the table must be bare
SURELY_GONE = 900 * MS  # if it does not look as it did


class PickUpWatcher:
    def __init__(self) -> None:
        self.table: LiveDetection | None = None  # with no pile, since its print may pass for a card
        self.bare_since = NEVER
        self.bared = 0.0  # the share of the pile's place that plainly shows the table
        self.missed = False  # the finder sees no pile, but nor does the table show

    def is_table(self, now: LiveDetection, where: Picture) -> bool:
        """Whether a place and its edge look as they did with no pile."""
        if not (then := self._table_through(now)):
            return False
        where = grown(where, 1) & now.clear & then.clear
        return count(where) > 60 and now.difference(then, where)[0] > 0.7

    def print_in(self, now: LiveDetection) -> tuple[Picture, Picture]:
        """Return the pixels at which the table's print shows, and those at which it is covered."""
        if not (then := self._table_through(now)):
            return NOWHERE, NOWHERE
        strength = cv2.blur(then.detail**2, PATCH)
        gap = cv2.blur((now.detail - then.detail) ** 2, PATCH)
        same, other = gap < 0.35 * strength, gap > 0.75 * strength
        return (strength > PRINTED) & same & then.clear, (strength > BOLD) & other & then.clear

    def pile_shows(self) -> None:
        self.bare_since, self.bared, self.missed = NEVER, 0, False

    def has_gone(self, t: int, now: LiveDetection, top: Top, carried: bool) -> bool:
        """Whether its place has been bare for long enough. It may be `carried` close by."""
        shows, hidden = self.print_in(now)
        bared, covered = top.bared(now, now.cards & ~shows)
        place = top.pile & now.clear
        blank = cv2.mean(now.detail**2, place.view(np.uint8))[0] < PRINTED
        plain = blank or count(place & hidden) < 0.4 * count(top.pile)
        self.bared, self.missed = bared * plain, not plain and bared > 0.3
        bare = bared >= 0.5 and covered <= 0.15 and not carried
        self.bare_since = min(t, self.bare_since) if bare else NEVER
        return t - self.bare_since >= (GONE if plain else SURELY_GONE)

    def _table_through(self, now: LiveDetection) -> LiveDetection | None:
        if self.table and self.table.window != now.window:
            self.table = LiveDetection(self.table.picture, now.window)
        return self.table
