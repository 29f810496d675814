"""Where a pile lies, how large its cards are, and the window through which it is watched."""

from collections import deque
from statistics import median

import cv2
import numpy as np

from slapref.core.pictures import Picture
from slapref.vision.detect.finder import CHANGE, LiveDetection, Memory, Outline, Window
from slapref.vision.detect.views import carried
from slapref.vision.mat import Area, holds

# In cards.
WINDOW_CARDS = 3.5
WHOLE_CARDS = 4.3  # a picture no larger than this is watched whole
NEAR_CARDS = 2.4  # the side of the square in which motion has the pile looked at
OFF_CENTRE = 1.1  # the furthest that the top card may be from the window's middle
SMALLEST, LARGEST = 0.5, 1.45  # outlines of one card

FEWEST_PIXELS = 30
GUESS = 0.5  # the sureness of an outline that the finder did not give


class Place:
    def __init__(self, window: Window, area: Area | None) -> None:
        """Start by looking through `window`. Cards outside `area` are another pile's."""
        self.window, self.home = window, complex(window.x, window.y)
        self.size: float | None = None  # of a card, in pixels
        self._area = area
        self._cards: deque[Outline] = deque(maxlen=5)
        self._read = False  # those cards were, so they were surely cards

    @property
    def near(self) -> Window:
        return Window(self.home.real, self.home.imag, NEAR_CARDS * (self.size or self.window.side))

    def off_centre(self, card: Outline) -> float:
        return abs(card.at - self.home) / self.size if self.size else 0

    def fits(self, card: Outline) -> bool:
        """Whether a card is as large as those that were read."""
        return not (self._read and self.size) or 0.75 < card.size / self.size < 1.35

    def add(self, card: Outline, read: bool) -> None:
        if read and not (self._read and self.fits(card)):  # the camera may have been moved
            self._cards.clear()
        self._read |= read
        if read or not self._read:
            self._cards.append(card)

    def follow(self, card: Outline, picture: Picture) -> None:
        """Move the window, if need be, for the top card."""
        size = self.size = median(each.size for each in self._cards)
        middle = complex(*np.median([each.centre for each in self._cards], axis=0))
        aside = card.at - middle
        self.home = middle + aside * max(0, 1 - OFF_CENTRE * size / max(1, abs(aside)))
        wanted = Window(self.home.real, self.home.imag, WINDOW_CARDS * size)
        if max(picture.shape) < WHOLE_CARDS * size:
            wanted = Window.whole(picture)
        wanted = wanted.inside(picture).snapped()
        astray = abs(complex(wanted.x - self.window.x, wanted.y - self.window.y)) > 0.25 * size
        if astray or not 0.87 < wanted.side / self.window.side < 1.15:
            self.window = wanted

    def cards_in(self, detection: LiveDetection, memory: Memory | None) -> list[Outline]:
        """Return the uncovered cards. The finder joins any that touch, unless one is new."""
        cards, size = detection.tops[:4], self.size
        if size and memory:
            for new in detection.newcomers[:2]:
                same = min(cards, key=new.distance, default=None)
                if not same or new.distance(same) > 0.7:
                    cards.append(new)
                elif abs(new.size - size) + 0.1 * size < abs(same.size - size):
                    cards[cards.index(same)] = new
            if memory.top:
                single = [each for each in cards if SMALLEST < each.size / size <= LARGEST]
                joined = [each for each in cards if each.size / size > LARGEST]
                guesses = [] if detection.newcomers else joined[:1]
                cards = single + [changed_part(detection, memory, memory.top, j) for j in guesses]
        return [each for each in cards if not self._area or holds(self._area, *each.centre)]


def is_cardlike(outline: Outline) -> bool:
    """Whether something that cannot be read has the size and shape of a card."""
    short, long = sorted(cv2.minAreaRect(outline.points.astype(np.float32))[1])
    return outline.sureness > 0.75 and short > FEWEST_PIXELS and long < 2.2 * short


def changed_part(
    detection: LiveDetection, memory: Memory, top: Outline, joined: Outline
) -> Outline:
    """Return the top card's shape, laid where a heap of cards has changed, or else where it was."""
    changed = np.abs(detection.detail - memory.detail) > CHANGE
    changed &= detection.window.mask(joined.points) & detection.clear & memory.clear
    sums = cv2.moments(changed.view(np.uint8))
    if sums["m00"] < 20:
        return top
    middle = np.array([[sums["m10"], sums["m01"]]]) / sums["m00"]
    return Outline(top.points - top.centre + carried(detection.window.to_picture, middle), GUESS)
