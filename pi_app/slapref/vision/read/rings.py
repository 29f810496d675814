"""Finds which picture a card may be, and where and at what turn, from rings around its centre.

Turning a card only shifts its rings, so one product of spectra scores every turn of every picture.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import cv2
import numpy as np

from slapref.core.pictures import Picture
from slapref.vision.detect.views import Matrix, scaling, turning

SIDE = 64
SPREAD = 11.5  # pixels to one standard deviation of the card's area
RINGS, SPOKES, WAVES = 10, 64, 15
MOST_TRIED = 500  # pairs of a picture and a centre
STEP = 2  # pixels between the centres that are tried

ANGLES = np.arange(SPOKES) * 2 * np.pi / SPOKES
RADII = np.linspace(0.2, 1.62, RINGS) * SPREAD
RIM = RADII[:, None] * np.exp(1j * ANGLES)
WAVE = np.exp(-1j * np.outer(ANGLES, np.arange(WAVES)))
TO_WAVES = WAVE.astype(np.complex64).view(np.float32)
TO_TURNS = TO_WAVES.T.copy()


@dataclass(frozen=True)
class Guess:
    picture: int
    score: float  # 1 at best
    centre: complex  # of the picture on the card, in pixels from the card's
    spoke: int  # to which the picture is turned

    @property
    def matrix(self) -> Matrix:
        """From the picture to the card, both in standard deviations from the centre."""
        shift = self.centre / SPREAD
        matrix: Matrix = scaling(1, 1, shift.real, shift.imag) @ turning(ANGLES[self.spoke])
        return matrix


@cache
def centres(reach: int) -> Picture:
    steps = np.arange(-reach, reach + 1) * STEP
    return (steps[None] + 1j * steps[:, None]).ravel()


@cache
def spots(reach: int) -> tuple[Picture, Picture]:
    places = (centres(reach)[:, None, None] + RIM + (SIDE - 1) / 2 * (1 + 1j)).reshape(-1, SPOKES)
    return places.real.astype(np.float32), places.imag.astype(np.float32)


def spectra(colours: Picture, clear: Picture, reach: int = 0) -> Picture:
    """Return the spectra of the rings of each colour. `colours` is SIDE pixels square."""
    x, y = spots(reach)
    weight = clear.astype(np.float32)
    planes = list(cv2.split(cv2.GaussianBlur(colours, (5, 5), 1.2)))
    planes[0] -= cv2.blur(planes[0] * weight, (25, 25)) / (cv2.blur(weight, (25, 25)) + 1e-3)
    rings = np.stack([cv2.remap(plane * weight, x, y, cv2.INTER_LINEAR) for plane in planes])
    waves = (rings.reshape(-1, SPOKES) @ TO_WAVES).view(np.complex64).reshape(3, -1, RINGS, WAVES)
    waves *= np.sqrt(RADII, dtype=np.float32)[:, None]
    waves[..., 0] *= 0.4  # what every turn has in common says least
    waves = waves.transpose(3, 1, 0, 2).reshape(WAVES, -1, 3 * RINGS)
    unit: Picture = waves / (np.linalg.norm(waves, axis=(0, 2))[:, None] + 1e-6)
    return unit


class Rings:
    def __init__(self, pictures: Sequence[Picture]) -> None:
        self._pictures = np.concatenate(pictures, axis=1).transpose(0, 2, 1).conj().copy()

    def guesses(self, card: Picture, most: int, near: float = 2) -> list[Guess]:
        """Return the best pose of each picture that scores `near` the best, best first."""
        products = np.ascontiguousarray((card @ self._pictures).transpose(2, 1, 0))
        scores = products.view(np.float32).reshape(-1, 2 * WAVES) @ TO_TURNS
        scores = scores.reshape(len(products), -1)
        best = scores.argmax(axis=1)
        peaks = scores[np.arange(len(best)), best]
        least = peaks.max() - near
        return [
            Guess(int(picture), float(peaks[picture]), *pose(card, *divmod(best[picture], SPOKES)))
            for picture in np.argsort(-peaks)[:most]
            if peaks[picture] > least
        ]

    def best(self, card: Picture) -> Guess:
        """Return the best guess, trying turns only where the waves could add up to much."""
        products = (card @ self._pictures).reshape(WAVES, -1)
        ceilings = np.abs(products).sum(axis=0)
        tried = np.argpartition(-ceilings, min(MOST_TRIED, len(ceilings) - 1))[:MOST_TRIED]
        scores = np.ascontiguousarray(products[:, tried].T).view(np.float32) @ TO_TURNS
        row, spoke = divmod(int(scores.argmax()), SPOKES)
        place, picture = divmod(int(tried[row]), self._pictures.shape[2])
        return Guess(picture, float(scores[row, spoke]), *pose(card, place, spoke))


def pose(card: Picture, place: int, spoke: int) -> tuple[complex, int]:
    return centres(math.isqrt(card.shape[1]) // 2)[place], spoke
