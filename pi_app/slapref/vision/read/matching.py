"""Compares a card with a picture of one: align the two, then see where they differ."""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from slapref.core.pictures import Picture
from slapref.vision.detect.finder import Detection, Outline
from slapref.vision.detect.views import (
    Matrix,
    Points,
    carried,
    count,
    cut_out,
    eroded,
    filled,
    scaling,
    warped,
)
from slapref.vision.read import rings

SIDE = 112
SIZE = (SIDE, SIDE)
SKETCH_SIDE = 48
PATCH = (11, 11)
DISC = 13  # a radius, of about a fifth of the card's width
MOST_GAIN = 2  # in contrast or saturation, from one camera to another
# From standard deviations of the card's area to pixels, such that its corners just fit.
TO_PIXELS = scaling(rings.SPREAD * SIDE / rings.SIDE, None, SIDE / 2, SIDE / 2)
TO_SKETCH = scaling(SKETCH_SIDE / SIDE, None, -0.5, -0.5)
FROM_PIXELS, FROM_SKETCH = np.linalg.inv(TO_PIXELS), np.linalg.inv(TO_SKETCH)
PROBES = np.array([[10, 10], [38, 10], [38, 38], [10, 38]])
# Lightness, red against green and yellow against blue.
OPPONENTS = np.array([[0.25, 0.45, 0.3], [0, -0.7, 0.7], [-0.6, 0.3, 0.3]], np.float32)


def local_sum(values: Picture, reach: int) -> Picture:
    return cv2.blur(cv2.blur(values, (reach, reach)), (reach, reach)) + np.float32(1e-4)


@dataclass(frozen=True, eq=False)
class Cutout:
    """A card, centred and made as wide as it is long, at an unknown turn."""

    pixels: Picture
    points: Points  # its outline
    clear: Picture  # which pixels can be seen
    from_picture: Matrix

    @classmethod
    def whole(cls, picture: Picture, outline: Outline) -> "Cutout":
        onto = TO_PIXELS @ outline.rounding
        points = carried(onto, outline.points)
        return cls(cut_out(picture, onto, SIZE), points, np.ones(SIZE, bool), onto)

    @classmethod
    def of(cls, detection: Detection, outline: Outline) -> "Cutout":
        whole = cls.whole(detection.picture, outline)
        onto = whole.from_picture
        return cls(whole.pixels, whole.points, detection.clear_in(onto, SIZE), onto)

    @cached_property
    def card(self) -> Picture:
        return filled(self.points, SIZE).view(bool)

    @cached_property
    def inside(self) -> Picture:
        """The visible pixels away from the edge, where the table and other cards would show."""
        inside: Picture = eroded(self.card, 4) & self.clear
        return inside

    @cached_property
    def colours(self) -> Picture:
        """The pixels in OPPONENTS, with the card's own brightest parts taken for white."""
        face = self.pixels[::3, ::3][(self.card & self.clear)[::3, ::3]]
        white = np.ones(3) * 255
        if len(face) > 20:
            place = len(face) * 90 // 100
            white = np.partition(face, place, axis=0)[place] + 2.0
            white = np.maximum(white, white.max() * 0.55)  # a card may have no white on it
        blurred = cv2.GaussianBlur(self.pixels, (5, 5), 1).astype(np.float32)
        return cv2.transform(blurred, OPPONENTS / white)

    def spectra(self, reach: int = 0) -> Picture:
        size = (rings.SIDE, rings.SIDE)
        clear = cv2.resize(self.clear.view(np.uint8), size, interpolation=cv2.INTER_NEAREST)
        return rings.spectra(cv2.resize(self.colours, size), clear, reach)

    @cached_property
    def nearby_spectra(self) -> Picture:
        """Its spectra around the centre and the places next to it, since an outline is inexact."""
        return self.spectra(1)

    @cached_property
    def sketch(self) -> Picture:
        """A small copy without the lighting, for alignment."""
        small = (SKETCH_SIDE, SKETCH_SIDE)
        colours = cv2.resize(self.colours, small)
        ink = colours[..., 0] - 0.6 * np.hypot(colours[..., 1], colours[..., 2])
        weights = cv2.resize((self.card & self.clear).astype(np.float32), small)
        sketch: Picture = (ink - local_sum(ink * weights, 7) / local_sum(weights, 7)) * weights
        return sketch

    def outline_of(self, picture: "Cutout", matrix: Matrix) -> Outline:
        """Return a picture's outline in the frame, when `matrix` lays it on this card."""
        return Outline(carried(np.linalg.inv(self.from_picture) @ matrix, picture.points))


def in_pixels(guess: rings.Guess) -> Matrix:
    matrix: Matrix = TO_PIXELS @ guess.matrix @ FROM_PIXELS
    return matrix


def aligned(card: Cutout, picture: Cutout, rough: Matrix) -> Matrix | None:
    """Refine the matrix that lays the picture on the card."""
    start = TO_SKETCH @ np.linalg.inv(rough) @ FROM_SKETCH
    start = (start / start[2, 2]).astype(np.float32)
    stop = (cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 12, 1e-3)
    everywhere = np.ones(picture.sketch.shape, np.uint8)
    try:
        _, warp = cv2.findTransformECC(
            card.sketch, picture.sketch, start.copy(), cv2.MOTION_HOMOGRAPHY, stop, everywhere, 3
        )
    except cv2.error:  # the two have nothing in common
        return None
    if not np.abs(carried(warp, PROBES) - carried(start, PROBES)).max() < 8:
        return None
    matrix: Matrix = FROM_SKETCH @ np.linalg.inv(warp) @ TO_SKETCH
    return matrix


class Overlay:
    """A picture laid on a card, and lit as the card is."""

    def __init__(self, card: Cutout, picture: Cutout, matrix: Matrix) -> None:
        self.matrix, self._card, self._picture = matrix, card, picture
        self.whole = warped(picture.inside.view(np.uint8) * 255, matrix, SIZE, (0,)) > 200
        self.shared = self.whole & card.clear
        self.seen = count(self.shared) / max(1, count(self.whole))
        weights = self.shared.astype(np.float32)
        self.printed = warped(picture.colours, matrix, SIZE, (0, 0, 0))
        ours, laid = card.colours, self.printed
        light = local_sum(ours[..., 0] * weights, 15) / local_sum(laid[..., 0] * weights, 15)
        laid = laid * cv2.merge([light] * 3)
        (our_mean, our_spread), (their_mean, their_spread) = (
            cv2.meanStdDev(each, mask=self.shared.view(np.uint8)) for each in (ours, laid)
        )
        self.tint = float(np.linalg.norm((our_mean - their_mean)[1:]))
        # A shadow or some table adds to the card's spread, and is no print to be alike in.
        _, print_spread = cv2.meanStdDev(self.printed, mask=self.shared.view(np.uint8))
        spreads = (np.linalg.norm(our_spread), MOST_GAIN * np.linalg.norm(print_spread))
        self.contrast = float(min(spreads)) + 1e-3
        # Cameras differ in contrast and in saturation, but never swap one hue for another.
        contrast, saturation = (
            np.linalg.norm(our_spread[part]) / (np.linalg.norm(their_spread[part]) + 1e-3)
            for part in (np.s_[:1], np.s_[1:])
        )
        gain = np.clip([contrast, saturation, saturation], 1 / MOST_GAIN, MOST_GAIN)
        fit = np.hstack([np.diag(gain), our_mean - gain[:, None] * their_mean])
        self.laid = cv2.transform(laid, fit)
        self.misfit = squared_gap(ours, self.laid) * weights / self.contrast**2

    @cached_property
    def likeness(self) -> float:
        """How alike the two are: 1 for the same picture, about 0 for an unrelated one."""
        return 1 - float(self.misfit.sum() / max(1, count(self.shared))) / 2

    @cached_property
    def strokes(self) -> float:
        """How well the fine lines agree. Two blobs of one size are alike in all else."""
        mask = self.shared.view(np.uint8)
        ours, theirs = (
            cv2.subtract(colours, cv2.blur(colours, (7, 7)), np.zeros_like(colours), mask).ravel()
            for colours in (self._card.colours, self.laid)
        )
        return float(ours @ theirs / np.sqrt((ours @ ours) * (theirs @ theirs) + 1e-9))

    @cached_property
    def worst(self) -> float:
        """The misfit of the patch that fits least."""
        return float(cv2.blur(self.misfit, PATCH).max())

    @cached_property
    def redrawn(self) -> Picture:
        """For each patch, the share of its print that differs by more than the ink's strength.

        Sheen, a lens or another printing makes ink paler or darker, but leaves its lines and hue.
        """
        weights = self.shared.astype(np.float32)
        seen = cv2.blur(weights, PATCH) + np.float32(1e-3)
        ours, laid = (each * cv2.merge([weights] * 3) for each in (self._card.colours, self.laid))
        our_mean, laid_mean = cv2.blur(ours, PATCH), cv2.blur(laid, PATCH)
        our_print = cv2.blur(dot(ours, ours), PATCH) - dot(our_mean, our_mean) / seen
        laid_print = cv2.blur(dot(laid, laid), PATCH) - dot(laid_mean, laid_mean) / seen
        common = cv2.blur(dot(ours, laid), PATCH) - dot(our_mean, laid_mean) / seen
        gain = np.clip(common / (np.maximum(laid_print, 0) + 1e-6), 0.4, 2.5)
        left = our_print - 2 * gain * common + gain**2 * laid_print
        share: Picture = left / np.maximum(our_print, self.contrast**2)
        return share

    @cached_property
    def around_worst(self) -> Picture:
        """The shared pixels, but for a disc around those that fit least."""
        *_, centre = cv2.minMaxLoc(cv2.blur(self.misfit, (DISC, DISC)))
        return cv2.circle(self.shared.astype(np.uint8), centre, DISC, 0, -1).view(bool)

    @cached_property
    def outline(self) -> Outline:
        return self._card.outline_of(self._picture, self.matrix)


def dot(one: Picture, other: Picture) -> Picture:
    return cv2.transform(one * other, np.ones((1, 3), np.float32))


def squared_gap(one: Picture, other: Picture) -> Picture:
    gap = one - other
    return dot(gap, gap)


def overlaid(card: Cutout, picture: Cutout, rough: Matrix | None = None) -> Overlay | None:
    if rough is None:
        (guess,) = rings.Rings([picture.spectra()]).guesses(card.spectra(3), 1)
        rough = in_pixels(guess)
    matrix = aligned(card, picture, rough)
    return None if matrix is None else Overlay(card, picture, matrix)
