"""What the camera sees from each height."""

import math
from dataclasses import dataclass

from slapref.devices.camera.frames import SIZE
from slapref.vision.mat import Mat

STANDARD, WIDE = 66, 102  # degrees across the picture, of the two Camera Modules 3
SHEET_CM = (21.0, 29.7)


@dataclass(frozen=True)
class View:
    games: str
    across_cm: int

    @property
    def down_cm(self) -> float:
        return self.across_cm * SIZE[1] / SIZE[0]

    def height_cm(self, lens: int = STANDARD) -> int:
        return round(self.across_cm / 2 / math.tan(math.radians(lens / 2)))


NEAR = View("one pile, or Slam for two", 54)
MIDDLE = View("Slam for three or four", 66)
FAR = View("Slam's whole table", 75)
VIEWS = (NEAR, MIDDLE, FAR)


def sheet_places(mat: Mat | None) -> list[tuple[float, float, float, float]]:
    """A mat's sheets, edge to edge: each one's middle and size, in cm from the picture's middle."""
    mat = mat or Mat(4)  # those for one pile lie as four players' do
    across, down = SHEET_CM if mat.players == 2 else SHEET_CM[::-1]
    return [
        (way(left, right) * across / 2, way(top, bottom) * down / 2, across, down)
        for left, top, right, bottom in mat.piles
    ]


def way(one: float, other: float) -> int:
    off_centre = round(one + other - 1, 3)
    return (off_centre > 0) - (off_centre < 0)
