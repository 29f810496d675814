"""Finds the cards that lie on top, whatever their shape, and the hands over them."""

import cmath
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

import cv2
import numpy as np

from slapref.core.pictures import Picture
from slapref.vision.detect.network import network
from slapref.vision.detect.views import (
    ARM_SCALE,
    FINDER_CELLS,
    FINDER_MAPS,
    FINDER_PX,
    UNKNOWN,
    Matrix,
    Points,
    carried,
    change_of,
    count,
    cut_out,
    detail,
    finder_input,
    grown,
    halved,
    memory_of,
    padded,
    scaling,
    turning,
    warped,
)

SIZE = (FINDER_PX, FINDER_PX)
TOP, CARDS, HAND, NEW, ARM_X, ARM_Y = range(len(FINDER_MAPS))
NOTHING = np.zeros(SIZE, np.int8)
TURNS = 12  # at which a card is tried, in half a circle
SMALLEST = 70  # pixels of a window; anything less is no card
CHANGE = 0.2  # of a pixel's brightness against its surroundings


@dataclass(frozen=True)
class Window:
    """A square of a picture. It may reach past the picture's edges."""

    x: float
    y: float
    side: float
    angle: float = 0

    @classmethod
    def whole(cls, picture: Picture, margin: float = 1, angle: float = 0) -> "Window":
        rows, columns = picture.shape[:2]
        return cls(columns / 2, rows / 2, max(rows, columns) * margin, angle)

    def inside(self, picture: Picture) -> "Window":
        """Return the window moved and shrunk to lie inside the picture, as far as it can."""
        rows, columns = picture.shape[:2]
        side = min(self.side, max(rows, columns))
        x, y = (
            min(max(middle, min(side, extent) / 2), extent - min(side, extent) / 2)
            for middle, extent in ((self.x, columns), (self.y, rows))
        )
        return Window(x, y, side)

    def snapped(self) -> "Window":
        """Return the window on whole pixels, from which it is cut much sooner."""
        return Window(round(self.x), round(self.y), 8 * round(self.side / 8))

    @cached_property
    def from_picture(self) -> Matrix:
        zoom = scaling(FINDER_PX / self.side, None, FINDER_PX / 2, FINDER_PX / 2)
        matrix: Matrix = zoom @ turning(self.angle) @ scaling(1, 1, -self.x, -self.y)
        return matrix

    @cached_property
    def to_picture(self) -> Matrix:
        return np.linalg.inv(self.from_picture)

    def cut(self, picture: Picture) -> Picture:
        left, top, side = self.x - self.side / 2, self.y - self.side / 2, self.side
        if self.angle or left % 1 or top % 1 or side % 8 or not 1 < side / FINDER_PX < 16:
            return cut_out(picture, self.from_picture, SIZE)
        square = padded(picture, int(left), int(top), int(side))
        while len(square) >= 1.7 * FINDER_PX and not len(square) % 2:
            square = halved(square)
        return cv2.resize(square, SIZE)

    def mask(self, points: Points) -> Picture:
        corners = np.rint((carried(self.from_picture, points) - 0.5) * 8).astype(np.int32)
        return cv2.fillPoly(np.zeros(SIZE, np.uint8), [corners], 1, shift=3).view(bool)

    def turns(self, mask: Picture) -> Iterator[tuple[float, Picture, Matrix]]:
        """Yield each angle, a mask turned by it, and the matrix from that to the picture."""
        half = FINDER_PX / 2
        for angle in np.arange(TURNS) * np.pi / TURNS:
            matrix = scaling(1, 1, half, half) @ turning(angle) @ scaling(1, 1, -half, -half)
            turned = warped(mask.astype(np.float32), matrix, SIZE, (0,))
            yield angle, turned, np.linalg.inv(matrix @ self.from_picture)


@lru_cache(4)
def out_of_frame(window: Window, rows: int, columns: int) -> Picture:
    return ~window.mask(np.array([[0, 0], [columns, 0], [columns, rows], [0, rows]]))


@dataclass(frozen=True, eq=False)
class Outline:
    """The edge of a whole card, with any part that is under a finger or out of frame."""

    points: Points
    sureness: float = 1

    @cached_property
    def _moments(self) -> dict[str, float]:
        return cv2.moments(self.points.astype(np.float32))

    @cached_property
    def centre(self) -> Points:
        return np.array([self._moments[axis] / self._moments["m00"] for axis in ("m10", "m01")])

    @cached_property
    def at(self) -> complex:
        return complex(*self.centre)

    @cached_property
    def size(self) -> float:
        """The side of a square of the same area."""
        return math.sqrt(self._moments["m00"])

    @cached_property
    def rounding(self) -> Matrix:
        """The matrix that centres the card and evens its spread, undoing a camera's tilt."""
        m = self._moments
        spread = np.array([[m["mu20"], m["mu11"]], [m["mu11"], m["mu02"]]]) / m["m00"]
        lengths, axes = np.linalg.eigh(spread)
        matrix = np.eye(3)
        matrix[:2, :2] = axes @ np.diag(lengths**-0.5) @ axes.T
        return matrix @ scaling(1, 1, *-self.centre)

    def corners(self) -> Points:
        """Return an oblong card's corners: clockwise, starting along a short side."""
        box = cv2.boxPoints(cv2.minAreaRect(carried(self.rounding, self.points) * 100)) / 100
        corners = carried(np.linalg.inv(self.rounding), box)
        if cv2.contourArea(corners, oriented=True) < 0:
            corners = corners[::-1]
        across, down = np.linalg.norm(corners[1:3] - corners[:2], axis=1)
        return np.roll(corners, int(across > down), axis=0)

    def window(self, cards: float, angle: float = 0) -> Window:
        return Window(self.centre[0], self.centre[1], self.size * cards, angle)

    def distance(self, other: "Outline") -> float:
        """Return the distance between the centres, in cards."""
        return abs(self.at - other.at) / self.size


@dataclass(frozen=True, eq=False)
class Memory:
    """A view as it was, by which the finder tells a new card from one that has only moved."""

    picture: Picture
    window: Window
    detail: Picture
    cards: Picture
    clear: Picture
    top: Outline | None

    @classmethod
    def of(
        cls, seen: "Detection", top: Outline | None = None, earlier: "Memory | None" = None
    ) -> "Memory":
        """Remember a detection. What a hand hides beside the top card is as it was `earlier`."""
        layers = (seen.detail, seen.cards, seen.clear)
        if earlier and earlier.window == seen.window and seen.hand.any():
            hidden = grown(seen.hand, 5) & earlier.clear
            if top:
                hidden &= ~grown(seen.window.mask(top.points), 2)
            then = (earlier.detail, earlier.cards, earlier.clear)
            a, b, c = (np.where(hidden, *pair) for pair in zip(then, layers, strict=True))
            layers = (a, b, c)
        return cls(seen.picture, seen.window, *layers, top)

    @cached_property
    def channel(self) -> Picture:
        top = self.window.mask(self.top.points) if self.top else NOTHING.view(bool)
        hidden = ~grown(self.clear, 2) & ~out_of_frame(self.window, *self.picture.shape[:2])
        return memory_of(top, self.cards, hidden)

    def within(self, window: Window) -> tuple[Picture, Picture]:
        """Return its detail and its channel, as seen through a window."""
        if window == self.window:
            return self.detail, self.channel
        onto = window.from_picture @ self.window.to_picture
        channel = warped(self.channel.astype(np.float32), onto, SIZE, (UNKNOWN,))
        return detail(window.cut(self.picture)), channel.astype(np.int8)


class Detection:
    """The cards and hands in one window of a lone picture. The network runs when first needed."""

    def __init__(self, picture: Picture, window: Window) -> None:
        self.picture, self.window = picture, window
        self.pixels = window.cut(picture)

    @cached_property
    def _answer(self) -> Picture:
        return network("still")(cv2.merge([self.pixels, NOTHING.view(np.uint8)]))

    @cached_property
    def _maps(self) -> Sequence[Picture]:
        chances = 255 / (1 + np.exp(-np.maximum(self._answer[..., :ARM_X], -20)))
        return [cv2.resize(each, SIZE) for each in cv2.split(chances.astype(np.uint8))]

    @cached_property
    def detail(self) -> Picture:
        return detail(self.pixels)

    @cached_property
    def cards(self) -> Picture:
        return self._maps[CARDS] > 128

    @cached_property
    def hand(self) -> Picture:
        return self._maps[HAND] > 128

    @cached_property
    def clear(self) -> Picture:
        """The pixels that are in frame, and well away from any hand."""
        hidden = (self._maps[HAND] > 90) | out_of_frame(self.window, *self.picture.shape[:2])
        return ~grown(hidden, 2)

    def clear_in(self, from_picture: Matrix, size: tuple[int, int]) -> Picture:
        onto = from_picture @ self.window.to_picture
        return warped(self.clear.view(np.uint8) * 255, onto, size, (255,)) > 128

    @cached_property
    def tops(self) -> list[Outline]:
        """The cards with no other on them, largest first."""
        return self._outlines(self._maps[TOP])

    def _outlines(self, chances: Picture) -> list[Outline]:
        found = (chances > 128).view(np.uint8)
        contours, _ = cv2.findContours(found, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
        outlines = []
        for contour in contours:
            area = cv2.contourArea(contour)
            if area < SMALLEST or min(cv2.minAreaRect(contour)[1]) < 4:
                continue
            inside = cv2.drawContours(np.zeros(SIZE, np.uint8), [contour], 0, 1, cv2.FILLED)
            # A contour runs through the middle of the edge pixels, half a pixel inside the card.
            points = contour[:, 0] + 0.5
            middle = points.sum(axis=0) / len(points)
            points = middle + (points - middle) * (1 + 1 / math.sqrt(area))
            points = carried(self.window.to_picture, points)
            outlines.append(Outline(points, cv2.mean(chances, inside)[0] / 255))
        return sorted(outlines, key=lambda outline: -outline.size)

    def nearest(self, outline: Outline) -> Outline | None:
        return min(self.tops, key=outline.distance, default=None)

    def difference(self, other: "Detection | Memory", where: Picture) -> tuple[float, float]:
        """Return the `agreement` of two detections' print at a mask, and the share that changed."""
        now, then = self.detail[where], other.detail[where]
        return agreement(now, then), changed_share(now, then)


class LiveDetection(Detection):
    """The same for a live table, by a network that also marks what is new since `before`."""

    def __init__(self, picture: Picture, window: Window, before: Memory | None = None) -> None:
        super().__init__(picture, window)
        self._before = before

    @cached_property
    def _answer(self) -> Picture:
        before, self._before = self._before, None  # or old frames would pile up
        change = memory = NOTHING
        if before:
            then, memory = before.within(self.window)
            change = change_of(self.detail, then)
        return network("finder")(finder_input(self.pixels, change, memory))

    @cached_property
    def newcomers(self) -> list[Outline]:
        """The cards that were not there before, largest first."""
        return self._outlines(self._maps[NEW])

    def newness(self, where: Picture) -> float:
        """Return the chance that the card at a mask was not there before."""
        return float(cv2.mean(self._maps[NEW], where.view(np.uint8))[0] / 255)

    def arm(self, where: Picture) -> complex:
        """Return the way to the shoulder of whoever brings the card at a mask. Sure is 1 long."""
        step = FINDER_PX // FINDER_CELLS
        cells = np.ascontiguousarray(where[step // 2 :: step, step // 2 :: step]).view(np.uint8)
        x, y, *_ = cv2.mean(np.ascontiguousarray(self._answer[..., ARM_X:]), cells)
        return complex(x, y) / ARM_SCALE * cmath.rect(1, -self.window.angle)


def changed_share(one: Picture, other: Picture) -> float:
    return count(np.abs(one - other) > CHANGE) / max(1, len(one))


def agreement(one: Picture, other: Picture) -> float:
    """Return 1 for the same print or two blank patches, and about 0 for different print."""
    blank = 0.0004 * len(one) + 1e-6
    return float((2 * one @ other + blank) / (one @ one + other @ other + blank))


def closer(
    picture: Picture, outline: Outline, attempt: int = 0, before: Memory | None = None
) -> tuple[Detection, Outline] | None:
    """Find the card again in a close-up. Each attempt is from another angle."""
    window = outline.window((2.1, 2.6, 1.8)[attempt % 3], attempt * 1.1)
    detection = LiveDetection(picture, window, before) if before else Detection(picture, window)
    nearest = detection.nearest(outline)
    return (detection, nearest) if nearest else None


def search(
    picture: Picture, attempts: int = 6, most: int = 3
) -> Iterator[tuple[Detection, Outline]]:
    """Yield guesses at the top card of a photograph."""
    for attempt in range(attempts):
        margin = (1.15, 1.6, 0.7)[attempt % 3]
        detection = Detection(picture, Window.whole(picture, margin, attempt // 3 * 0.8))
        for outline in detection.tops[:most]:
            if found := closer(picture, outline, attempt):
                yield found


def piles(picture: Picture) -> Iterator[Detection]:
    """Yield a close-up of each pile in a photograph, largest first."""
    detection = Detection(picture, Window.whole(picture, 1.15))
    heaps, _ = cv2.findContours(
        detection.cards.view(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE
    )
    for heap in sorted(heaps, key=cv2.contourArea, reverse=True)[:2]:
        if cv2.contourArea(heap) > SMALLEST:
            (x, y), radius = cv2.minEnclosingCircle(
                carried(detection.window.to_picture, heap[:, 0] + 0.5)
            )
            yield Detection(picture, Window(x, y, 2.5 * radius))
