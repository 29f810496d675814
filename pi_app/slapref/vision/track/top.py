"""The top card as it was last seen at rest, and the search for it in a later frame."""

import cmath
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from slapref.core.pictures import Picture
from slapref.vision.detect.finder import CHANGE, SIZE, Detection, Outline, agreement, changed_share
from slapref.vision.detect.views import (
    FINDER_PX,
    Matrix,
    carried,
    count,
    eroded,
    grown,
    scaling,
    turning,
    warped,
)
from slapref.vision.read.matching import Cutout
from slapref.vision.read.reading import Reading
from slapref.vision.track.evidence import Change, Pose

SAME = 0.8  # agreement above which print is the same
STEPS = np.arange(-8, 9, 2)
JUMPS = (STEPS[None] + 1j * STEPS[:, None]).ravel().astype(np.complex64)
STIFFNESS = np.diag(np.array([0.02, 0.02, 5], np.float32))  # against shifts and turns


@dataclass(frozen=True)
class Fit:
    """Where the top card is now, in the window's pixels, and how well it shows there."""

    shift: complex = 0
    angle: float = 0
    visible: float = 1
    agreement: float = 1
    changed: float = 0  # the share of its pixels that differ

    @property
    def whole(self) -> bool:
        """Whether nothing lies on the card, as far as can be seen."""
        return self.agreement > SAME and self.changed < 0.02

    @property
    def moved(self) -> bool:
        return abs(self.shift) > 0.5 or abs(self.angle) > 0.02


@dataclass(frozen=True, eq=False)
class Top:
    reading: Reading
    outline: Outline
    detection: Detection

    @cached_property
    def mask(self) -> Picture:
        return self.detection.window.mask(self.outline.points)

    @property
    def _card_pixels(self) -> Picture:
        """The pixels found to be card, or the whole outline if the finder missed most of it."""
        cards = self.detection.cards
        return cards if self.share(self.mask & cards) > 0.5 else self.mask

    @cached_property
    def known(self) -> Picture:
        """The part of its face that was in plain view."""
        known: Picture = eroded(self.mask & self._card_pixels, 2) & self.detection.clear
        return known

    @cached_property
    def pile(self) -> Picture:
        """The pixels where a card lay, or may have lain under a hand."""
        return grown(self.detection.cards | self.mask | self.detection.hand, 2)

    @cached_property
    def cutout(self) -> Cutout:
        return Cutout.of(self.detection, self.outline)

    def share(self, mask: Picture) -> float:
        """Return a mask's area, in cards."""
        return count(mask) * self.in_cards(1) ** 2

    def in_cards(self, pixels: float) -> float:
        return pixels * self.detection.window.side / FINDER_PX / self.outline.size

    def direction_of(self, mask: Picture) -> complex:
        sums = cv2.moments(mask.view(np.uint8))
        return complex(sums["m10"], sums["m01"]) / sums["m00"] - self._centre

    @cached_property
    def _centre(self) -> complex:
        return complex(*carried(self.detection.window.from_picture, self.outline.centre[None])[0])

    @cached_property
    def _print(self) -> tuple[Picture, Picture, Picture]:
        """Its pixels' places, their detail, and how a shift or a turn would change that."""
        y, x = np.divmod(np.flatnonzero(self.known)[::2], FINDER_PX)
        places = (x + 1j * y - self._centre + 0.5 + 0.5j).astype(np.complex64)
        across, down = (
            cv2.Sobel(self.detection.detail, -1, *way, ksize=1, scale=0.5)[y, x]
            for way in ((1, 0), (0, 1))
        )
        slopes = np.column_stack([across, down, down * places.real - across * places.imag])
        return places, self.detection.detail[y, x], slopes

    def _motion(self, fit: Fit) -> Matrix:
        here, there = self._centre, self._centre + fit.shift
        from_here = scaling(1, 1, -here.real, -here.imag)
        matrix: Matrix = scaling(1, 1, there.real, there.imag) @ turning(fit.angle) @ from_here
        return matrix

    def carried_along(self, mask: Picture, fit: Fit) -> Picture:
        if not fit.moved:
            return mask
        return warped(mask.view(np.uint8), self._motion(fit), SIZE, (0,)).view(bool)

    def outline_at(self, fit: Fit) -> Outline:
        if not fit.shift and not fit.angle:
            return self.outline
        into = self.detection.window.from_picture
        return Outline(carried(np.linalg.inv(into) @ self._motion(fit) @ into, self.outline.points))

    def shows_beside(self, detection: Detection, other: Outline) -> bool:
        """Whether some of it can still be made out, unmoved, past the edge of another card."""
        if detection.window != self.detection.window:
            return False
        beside = self.mask & ~grown(detection.window.mask(other.points), 2)
        beside &= detection.clear & self.detection.clear
        printed = self.share(beside) > 0.05 and self.detection.detail[beside].std() > 0.05
        return bool(printed and detection.agreement(self.detection, beside) > 0.9)

    def change(self, detection: Detection, card: Outline) -> Change:
        """Measure how the pile differs, now that `card` lies on it or beside it."""
        then, now = self.detection, detection
        if now.window != then.window:
            now = Detection(detection.picture, then.window, then)
        mask, clear = now.window.mask(card.points), now.clear & then.clear
        beside = clear & eroded(then.cards, 1) & ~grown(mask, 2)
        printed, moved = np.abs(then.detail) > CHANGE / 2, np.abs(now.detail - then.detail)
        kept = beside & printed & (moved < np.abs(then.detail) / 2)
        return Change(
            gained=self.share(clear & now.cards & ~grown(then.cards, 1)),
            lost=self.share(clear & then.cards & ~grown(now.cards, 1)),
            overlap=self.share(mask & self.mask),
            top_beside=self.share(kept & self.known),
            pile_beside=self.share(kept),
            pile_shifted=self.share(beside & printed & ~kept),
            same_print=now.agreement(then, mask & clear) if count(mask & clear) > 100 else 0,
            touched=count(mask & now.hand) / max(1, count(mask)),
        )

    def find(self, detection: Detection, last: Fit, search: bool) -> Fit:
        """Look for the card where it was a frame ago, then, if `search`, all around."""
        if not self.known.any():
            return Fit(visible=0, agreement=0)
        fit = self._fitted(detection, last.shift, last.angle, 4 if search else 0)
        if not fit.whole and last.moved:
            fit = max(fit, self._fitted(detection, 0, 0, 0), key=lambda each: each.agreement)
        if not fit.whole and search:
            places, detail, _ = self._print
            spots = places[::4] * cmath.rect(1, last.angle) + last.shift + JUMPS[:, None]
            scores = sampled(detection.detail * detection.clear, self._spots(spots)) @ detail[::4]
            jump = complex(JUMPS[scores.argmax()])
            jumped = self._fitted(detection, last.shift + jump, last.angle, 4)
            if jumped.agreement > max(fit.agreement, 0.7) and jumped.visible > 0.4:
                fit = jumped
        return fit

    def _spots(self, places: Picture) -> Picture:
        """Turn places relative to the card's centre into a map for `sampled`."""
        spots = (places + (self._centre - 0.5 - 0.5j)).astype(np.complex64, copy=False)
        return spots.view(np.float32).reshape(-1, places.shape[-1], 2)

    def _fitted(self, detection: Detection, shift: complex, angle: float, steps: int) -> Fit:
        places, detail, slopes = self._print
        while True:
            turn = cmath.rect(1, angle)
            spots = self._spots(places * turn + shift)
            seen = sampled(detection.clear.view(np.uint8), spots)[0].view(bool)
            now, then = sampled(detection.detail, spots)[0][seen], detail[seen]
            alike, visible = agreement(now, then), len(now) / len(places)
            if not steps or alike > 0.97 or visible < 0.2:
                return Fit(shift, angle, visible, alike, changed_share(now, then))
            slope = slopes.compress(seen, axis=0)
            step = cv2.solve(slope.T @ slope + STIFFNESS, slope.T @ (then - now)[:, None])[1]
            x, y, spin = step.ravel().tolist()
            shift, angle, steps = shift + complex(x, y) * turn, angle + spin, steps - 1


def pose_of(outline: Outline, reading: Reading) -> Pose:
    """Return a card's pose. A reader starts its outline at the same place on every such card."""
    centre = complex(*outline.centre)
    angle = cmath.phase(complex(*outline.points[0]) - centre) if reading.outline else None
    return Pose(centre, outline.size, angle)


def sampled(values: Picture, spots: Picture) -> Picture:
    return cv2.remap(values, spots, None, cv2.INTER_LINEAR)
