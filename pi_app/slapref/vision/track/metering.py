"""Sets a camera's exposure and focus for the cards, from their own pixels.

A camera's own meter makes the table grey, which burns out white cards on a dark cloth.
"""

from collections import deque
from collections.abc import Sequence

import numpy as np

from slapref.core.clock import MS, NEVER, SECOND
from slapref.core.observations import BACK
from slapref.core.pictures import Picture
from slapref.devices.camera.frames import Settings
from slapref.vision.detect.finder import LiveDetection
from slapref.vision.detect.views import count
from slapref.vision.track.top import Top

# Light is a share of the sensor's full scale. This is about the curve of a Pi's tuning files.
LIGHT = np.interp(
    np.arange(256),
    (0, 36, 60, 99, 130, 154, 182, 205, 231, 255),
    (0.001, 0.031, 0.0625, 0.125, 0.1875, 0.25, 0.375, 0.5, 0.75, 1),
)
PAPER = 0.48  # the aim for a card's lightest tenth, so that the light can double before it clips
BARE = 0.05  # the aim for a table on which no card has been seen, since it may be a dark one
CLIPPED, CLIPPED_STEP = 0.96, 0.4  # by how much it is too bright cannot be seen
TOLERANCE = 1.5  # times too bright or too dark
BURNT_PATCH = 0.005  # of the picture; a card is larger
APART = 250 * MS
REMEMBERED = 24  # meterings
# How long the cards must have lain still before the camera is focused, and how long that takes.
BEFORE_FOCUS, FOCUSING = SECOND, 1200 * MS
MOVED, RELIT = 1.2, 2.5  # changes in a card's size and in the exposure that call for it again


class Meter:
    def __init__(self) -> None:
        self.racing = False
        self._metered_at, self._still_since, self._focusing_since = -NEVER, NEVER, NEVER
        self._focused: tuple[float, float] | None = None  # at which card size and exposure
        # How bright the table is when each of the last cards is exposed rightly.
        self._tables: deque[float] = deque(maxlen=REMEMBERED)

    def see(
        self, t: int, picture: Picture, settings: Settings, tops: Sequence[Top], at_rest: bool
    ) -> None:
        """Correct the camera if it needs it, and if the piles are at rest with no race on."""
        cards = [top for top in tops if top.reading.card != BACK]
        # Any unread card may be a race, so waiting for that could leave every card unread.
        racing = self.racing and cards and all(top.reading.card for top in cards)
        if racing or not at_rest:
            self._still_since = NEVER
            self._stop_focusing(settings)
            return
        self._still_since = min(self._still_since, t)
        if t - self._metered_at < APART:
            return
        self._metered_at = t
        light = brightness(picture[::8, ::8])
        step = self._for_cards(picture, light, cards) if cards else self._for_table(light)
        # From this frame's own exposure, so asking again before a change has come does no harm.
        wanted = min(settings.exposure * step, settings.most)
        if step != 1 and not is_within(wanted / settings.exposure, 1.1):
            settings.controls.expose(wanted)
        elif cards:
            self._focus(t, picture, settings, cards[0])

    def _for_cards(self, picture: Picture, light: Picture, cards: Sequence[Top]) -> float:
        """Return by what to multiply the exposure, for the lightest card in view."""
        paper, card = max(((paper_of(picture, top), top) for top in cards), key=lambda p: p[0])
        step, table = PAPER / paper, float(np.median(light))
        if not is_within(step, TOLERANCE) and not is_in_view(picture, card):
            return 1
        if paper > CLIPPED:
            self._tables.clear()
            return CLIPPED_STEP
        self._tables.append(table * step)
        if step > 1:  # a dark card is no reason to burn out the next one
            step = max(1, min(self._tables) / table)
        return 1 if is_within(step, TOLERANCE) else step

    def _for_table(self, light: Picture) -> float:
        """Return by what to multiply the exposure, for the card that will come."""
        if count(light > CLIPPED) > BURNT_PATCH * light.size:
            self._tables.clear()  # it may be a card that is too bright to be found
        step = min(self._tables, default=BARE) / float(np.median(light))
        return 1 if is_within(step, TOLERANCE) else step

    def _focus(self, t: int, picture: Picture, settings: Settings, card: Top) -> None:
        if self._focusing_since != NEVER:
            if t - self._focusing_since >= FOCUSING:
                self._focused = (card.outline.size, settings.exposure)
                self._stop_focusing(settings)
            return
        if self._focused:
            size, exposure = self._focused
            unmoved = is_within(card.outline.size / size, MOVED)
            if unmoved and is_within(settings.exposure / exposure, RELIT):
                return
        if t - self._still_since >= BEFORE_FOCUS and is_in_view(picture, card):
            self._focusing_since = t
            settings.controls.focus()

    def _stop_focusing(self, settings: Settings) -> None:
        if self._focusing_since != NEVER:
            self._focusing_since = NEVER
            settings.controls.hold()


def brightness(pixels: Picture) -> Picture:
    """Return the light in each pixel's strongest colour, which is the first to clip."""
    light: Picture = LIGHT[np.maximum(np.maximum(pixels[..., 0], pixels[..., 1]), pixels[..., 2])]
    return light


def paper_of(picture: Picture, card: Top) -> float:
    """Return the light that a tenth of a card reaches."""
    light = brightness(card.detection.window.cut(picture)[card.mask])
    return float(np.percentile(light, 90)) if light.size else PAPER


def is_in_view(picture: Picture, card: Top) -> bool:
    """Whether no hand lies on most of a card."""
    hand = LiveDetection(picture, card.detection.window).hand
    return card.share(card.mask & hand) < 0.4


def is_within(ratio: float, times: float) -> bool:
    return 1 / times < ratio < times
