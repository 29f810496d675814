"""What a reader says of a card, and the reading of the top card in a photograph."""

from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

import cv2
import numpy as np

from slapref.core.files import located, read_bytes
from slapref.core.observations import BACK
from slapref.core.pictures import Picture
from slapref.vision.detect.finder import Detection, Outline, piles, search
from slapref.vision.read.picture_files import decode

MAX_PICTURE_MB = 50

SUITS_ALIKE = ({"C", "S"}, {"D", "H"})

STEPS = 40  # along a side
REACH = 0.04  # of a card, to either side of where its edge is thought to be


@dataclass(frozen=True)
class Reading:
    card: str | None = None  # None if unsure; BACK if it lies face down
    confidence: float = 0
    outline: Outline | None = None  # where the reader found its edges to be
    rank: str | None = None  # of a standard card, whose suit may be less sure
    by_detail: bool = False  # it differs from another kind so little that a finger could mislead

    def is_like(self, other: "Reading") -> bool:
        return are_alike(self.card, other.card)


def are_alike(one: str | None, other: str | None) -> bool:
    """Whether two names may be of one card. Blur can make a spade of a club, but not a heart."""
    if not one or not other:
        return False
    return one == other or (one[:-1] == other[:-1] and {one[-1], other[-1]} in SUITS_ALIKE)


class Reader(Protocol):
    def read(self, detection: Detection, outline: Outline, thorough: bool = False) -> Reading:
        """Read the card at an outline. A `thorough` reading searches further, and is slower."""

    def scan(self, detection: Detection) -> list[Reading]:
        """Try to read a card everywhere on the pile. This is too slow for a live table."""


def load_picture(path: Path) -> Picture:
    data = read_bytes(path, MAX_PICTURE_MB)
    with located(path):
        return decode(data)


def read_picture(picture: Picture, reader: Reader) -> Reading:
    """Read the top card of a photograph, by a vote of many readings."""
    readings: list[Reading] = []
    for detection, outline in search(picture):
        readings.append(reader.read(detection, outline, thorough=True))
        best, votes = elected(readings, picture)
        if votes > 1 and best.confidence > 0.99:
            return best
    for detection in piles(picture):
        readings += reader.scan(detection)
    best, votes = elected(readings, picture)
    return best if best.confidence > 0.99 or votes > 1 else Reading()


def elected(readings: list[Reading], picture: Picture) -> tuple[Reading, int]:
    """Return the surest reading of an uncovered card, if it has no rival, and its votes."""
    faces = [reading for reading in readings if reading.card not in (None, BACK)]
    surest = {face.card: face for face in sorted(faces, key=lambda face: face.confidence)}
    sure = [face for face in surest.values() if face.confidence > 0.98]
    uncovered = [
        face
        for face in surest.values()
        if not any(lies_on(other.outline, face.outline, picture) for other in sure)
    ]
    best = max(uncovered, key=lambda face: face.confidence, default=Reading())
    doubt = min((1 - other.confidence for other in uncovered if other is not best), default=1)
    if doubt < 10 * (1 - best.confidence) + 0.002:
        return Reading(), 0
    return best, sum(other.card == best.card for other in faces)


def lies_on(upper: Outline | None, lower: Outline | None, picture: Picture) -> bool:
    """Whether `upper` overlaps `lower`, and is the one whose edge crosses the other."""
    if not upper or not lower or upper.distance(lower) < 0.4:
        return False
    return edge_across(upper, lower, picture) > 1.5 * edge_across(lower, upper, picture) + 1


def edge_across(card: Outline, other: Outline, picture: Picture) -> float:
    """Return how strongly a line shows along the sides of `card` that cross `other`."""
    grey = cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY).astype(np.float32)
    corners = card.points if len(card.points) == 4 else card.corners()
    across = np.linspace(-REACH, REACH, 17) * card.size
    rim = other.points.astype(np.float32)
    strength = length = 0.0
    for start, end in zip(corners, np.roll(corners, -1, axis=0), strict=True):
        along = np.linspace(start, end, STEPS)
        over = along[[cv2.pointPolygonTest(rim, spot.tolist(), True) > 0 for spot in along]]
        if len(over) < 4:
            continue
        normal = (end - start)[::-1] * (1, -1) / np.linalg.norm(end - start)
        spots = (over[:, None] + across[:, None] * normal - 0.5).astype(np.float32)
        profiles = cv2.remap(grey, spots[..., 0].copy(), spots[..., 1].copy(), cv2.INTER_LINEAR)
        # Print crosses the side here and there. An edge runs all along it.
        steps = np.abs(np.median(profiles[:, 2:] - profiles[:, :-2], axis=0))
        strength, length = strength + float(steps.max()) * len(over), length + len(over)
    return strength / max(1, length)
