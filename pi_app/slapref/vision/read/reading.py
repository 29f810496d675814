"""What a reader says of a card, and the reading of a single photograph."""

from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

import cv2
import numpy as np

from slapref.core.errors import BadInputError
from slapref.core.files import read_bytes
from slapref.core.log import logged
from slapref.core.observations import BACK
from slapref.core.pictures import Picture, hushed
from slapref.vision.detect.finder import Detection, Outline, piles, search
from slapref.vision.detect.overlap import lies_on

MAX_PICTURE_MB = 50
LONGEST_SIDE = 1600


@dataclass(frozen=True)
class Reading:
    card: str | None = None  # None if unsure; BACK if it lies face down
    confidence: float = 0
    outline: Outline | None = None  # where the reader found its edges to be
    rank: str | None = None  # of a standard card, whose suit may be less sure

    def agrees(self, other: "Reading") -> bool:
        """Whether both name one card. An unsure reading may confuse two suits of one colour."""
        if self.card is None or other.card is None or self.card == other.card:
            return self.card is not None and other.card is not None
        same_colour = (self.card[-1] in "CS") == (other.card[-1] in "CS")
        unsure = min(self.confidence, other.confidence) < 0.9
        return self.rank is not None and self.rank == other.rank and same_colour and unsure


class Reader(Protocol):
    def read(self, detection: Detection, outline: Outline, thorough: bool = False) -> Reading:
        """Read the card at an outline. A `thorough` reading searches further, and is slower."""

    def scan(self, detection: Detection) -> list[Reading]:
        """Try to read a card everywhere on the pile. This is too slow for a live table."""


def load_picture(path: Path) -> Picture:
    data = read_bytes(path, MAX_PICTURE_MB)
    # Some versions of OpenCV fill the rest of a cut-off JPEG with grey.
    cut_off = data.startswith(b"\xff\xd8") and b"\xff\xd9" not in data[data.rfind(b"\xff\xda") :]
    picture = None
    if data and not cut_off:
        with logged(cv2.error), hushed():
            picture = cv2.imdecode(np.frombuffer(data, np.uint8), cv2.IMREAD_COLOR)
    if picture is None:
        raise BadInputError(f"{path}: this is damaged, or no picture. Save it as JPEG or PNG.")
    shrink = LONGEST_SIDE / max(picture.shape)
    if shrink < 1:
        size = [max(1, round(side * shrink)) for side in picture.shape[1::-1]]
        return cv2.resize(picture, size, interpolation=cv2.INTER_AREA)
    return picture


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
