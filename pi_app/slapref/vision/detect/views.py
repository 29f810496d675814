"""The networks' inputs and outputs. Training imports this, so the two agree."""

from dataclasses import dataclass
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from slapref.core.pictures import Picture

Matrix = NDArray[Any]  # 3x3, from one plane to another
Points = NDArray[Any]  # one x, y to a row

OUT_OF_FRAME = (128, 128, 128)
UNIT_CARD = np.array([[0, 0], [1, 0], [1, 1], [0, 1]], np.float32)

FINDER_PX = 128
FINDER_CELLS = 32  # along a side of its maps
# Four logits, then the way to the shoulder, on a hand and on the card that it brings.
FINDER_MAPS = ("top", "cards", "hand", "new", "arm x", "arm y")
ARM_SCALE = 8  # so that the last two keep their precision beside logits, in eight bits
# What lay at each pixel before, as the finder is told it. Under a hand that is unknown.
UNKNOWN, TABLE, CARD, TOP_CARD = 0, -32, 24, 64

NUMBERS = ("A", "2", "3", "4", "5", "6", "7", "8", "9", "10")
COURT_LETTERS = ("J", "Q", "K", "B", "D", "H", "R", "V")
SUITS = ("C", "D", "H", "S")
FACES = (*NUMBERS, "court", "JOKER", "back", "other")
INDICES = (*NUMBERS, *COURT_LETTERS, "JOKER", "other")


@dataclass(frozen=True)
class View:
    """A part of a card, in card widths and heights, and the pixels it is shown at."""

    left: float
    top: float
    right: float
    bottom: float
    size: tuple[int, int]

    @property
    def from_card(self) -> Matrix:
        across = self.size[0] / (self.right - self.left)
        down = self.size[1] / (self.bottom - self.top)
        return np.array([[across, 0, -self.left * across], [0, down, -self.top * down], [0, 0, 1]])


FACE = View(-0.16, -0.12, 1.16, 1.12, (80, 96))
INDEX = View(-0.09, -0.07, 0.39, 0.38, (48, 64))


def placing(corners: Points) -> Matrix:
    """Return the matrix that lays the unit card on four corners, clockwise from top left."""
    return cv2.getPerspectiveTransform(UNIT_CARD, corners.astype(np.float32))


def carried(matrix: Matrix, points: Points) -> Points:
    return cv2.perspectiveTransform(points.astype(np.float32)[None], matrix).reshape(-1, 2)


def scaling(across: float, down: float | None = None, x: float = 0, y: float = 0) -> Matrix:
    return np.array([[across, 0, x], [0, across if down is None else down, y], [0, 0, 1]], float)


def turning(angle: float) -> Matrix:
    cos, sin = np.cos(angle), np.sin(angle)
    return np.array([[cos, -sin, 0], [sin, cos, 0], [0, 0, 1]])


def warped(
    picture: Picture,
    matrix: Matrix,
    size: tuple[int, int],
    outside: tuple[int, ...] = OUT_OF_FRAME,
) -> Picture:
    """Warp with a pixel's corner, not its centre, on whole numbers, so that scales compose."""
    centred = scaling(1, 1, -0.5, -0.5) @ matrix @ scaling(1, 1, 0.5, 0.5)
    if abs(centred[2, 0]) + abs(centred[2, 1]) < 1e-12:
        return cv2.warpAffine(picture, centred[:2] / centred[2, 2], size, borderValue=outside)
    return cv2.warpPerspective(picture, centred, size, borderValue=outside)


def detail(picture: Picture) -> Picture:
    """Return a picture's print, with the lighting taken out."""
    tones = cv2.transform(picture.astype(np.float32), np.array([[0.35, 0.55, 0.1]]))
    tones = cv2.log(cv2.GaussianBlur(tones, (3, 3), 0) + (0.15 * cv2.mean(tones)[0] + 4))
    return cv2.subtract(tones, cv2.blur(tones, (9, 9)))


def finder_input(picture: Picture, change: Picture, memory: Picture) -> Picture:
    """Return five channels: the picture without its exposure, `change_of`, and the memory."""
    mean = sum(cv2.mean(picture)) / 3
    spread = cv2.norm(picture, np.full_like(picture, round(mean)), cv2.NORM_L1) / picture.size + 6
    levels = np.rint((np.arange(256) - mean) * 32 / spread).astype(np.int16)
    return cv2.merge([cv2.LUT(picture, levels), change.astype(np.int16), memory.astype(np.int16)])


def change_of(now: Picture, before: Picture) -> Picture:
    """Return how much two pictures' `detail` differs, in int8."""
    return cv2.multiply(cv2.absdiff(now, before), 450.0, dtype=cv2.CV_8S)


def memory_of(top: Picture, cards: Picture, hand: Picture) -> Picture:
    """Return what lay at each pixel, in int8, from three masks."""
    memory = np.full(top.shape, TABLE, np.int8)
    memory[cards], memory[hand], memory[top] = CARD, UNKNOWN, TOP_CARD
    return memory


def count(mask: Picture) -> int:
    return int(np.count_nonzero(mask))


def filled(points: Points, shape: tuple[int, ...]) -> Picture:
    """Return a picture that is 1 inside a polygon, and 0 elsewhere."""
    return cv2.fillPoly(np.zeros(shape[:2], np.uint8), [np.rint(points - 0.5).astype(np.int32)], 1)


def grown(mask: Picture, pixels: int) -> Picture:
    return cv2.dilate(mask.view(np.uint8), np.ones((2 * pixels + 1,) * 2, np.uint8)).view(bool)


def eroded(mask: Picture, pixels: int) -> Picture:
    kernel = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (2 * pixels + 1,) * 2)
    return cv2.erode(mask.view(np.uint8), kernel).view(bool)


def padded(picture: Picture, left: int, top: int, side: int) -> Picture:
    """Cut out a square, filling any part that is outside the picture with grey."""
    part = picture[max(0, top) : max(0, top + side), max(0, left) : max(0, left + side)]
    if part.shape[:2] == (side, side):
        return part
    if not part.size:
        return np.full((side, side, 3), OUT_OF_FRAME, np.uint8)
    above, before = max(0, -top), max(0, -left)
    below, after = side - above - part.shape[0], side - before - part.shape[1]
    return cv2.copyMakeBorder(
        part, above, below, before, after, cv2.BORDER_CONSTANT, value=OUT_OF_FRAME
    )


def halved(picture: Picture) -> Picture:
    return cv2.resize(picture, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)


def cut_out(picture: Picture, matrix: Matrix, size: tuple[int, int]) -> Picture:
    """Warp a picture, averaging where it shrinks so that fine print does not alias."""
    source = carried(np.linalg.inv(matrix), UNIT_CARD * size)
    shrink = np.sqrt(abs(cv2.contourArea(source)) / (size[0] * size[1]))
    if not shrink > 1.3:
        return warped(picture, matrix, size)
    times = 2 if shrink < 7 else 4
    large = warped(picture, scaling(times) @ matrix, (size[0] * times, size[1] * times))
    return cv2.resize(large, size, interpolation=cv2.INTER_AREA)
