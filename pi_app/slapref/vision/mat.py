"""Where things lie on a Slam table, as shares of the camera's picture."""

import cmath
import math
from dataclasses import dataclass

Area = tuple[float, float, float, float]  # left, top, right, bottom
SIDES = {"bottom": 1 + 0j, "left": 1j, "top": -1 + 0j, "right": -1j}  # each a turn of the table
# With the first player at the bottom, and the others clockwise. Each pile is on its player's left.
PILES: dict[int, list[Area]] = {
    2: [(0, 0, 0.5, 1), (0.5, 0, 1, 1)],
    3: [(0.2, 0.5, 0.8, 1), (0, 0, 0.5, 0.5), (0.5, 0, 1, 0.5)],
    4: [(0, 0.5, 0.5, 1), (0, 0, 0.5, 0.5), (0.5, 0, 1, 0.5), (0.5, 0.5, 1, 1)],
}
PILES_OF_THE_TABLE: list[Area] = [(0.26, 0.33, 0.5, 0.67), (0.5, 0.33, 0.74, 0.67)]
LAYOUTS: list[Area] = [(0, 0.67, 1, 1), (0, 0, 1, 0.33)]
SEATED = 4  # times as far from the middle as a pile is
CLEARLY = math.radians(15)


@dataclass(frozen=True)
class Mat:
    players: int
    whole: bool = False  # both layouts are in view
    side: str = "bottom"  # of the picture, where the first player sits

    @property
    def piles(self) -> list[Area]:
        return [*map(self._turned, PILES_OF_THE_TABLE if self.whole else PILES[self.players])]

    @property
    def layouts(self) -> list[Area]:
        return [*map(self._turned, LAYOUTS if self.whole else [])]

    def towards(self, seat: int) -> complex:
        return 1j * SIDES[self.side] * cmath.rect(1, 2 * math.pi * seat / self.players)

    def seat_at(self, bearing: float, pile: int) -> int | None:
        """Return who sits at a bearing from a pile, unless it is between two seats."""
        left, top, right, bottom = self.piles[pile]
        aside = complex(left + right - 1, top + bottom - 1)
        way = cmath.rect(1, math.radians(bearing)) / 1j
        gaps = [
            abs(cmath.phase((SEATED * self.towards(seat) - aside / abs(aside)) / way))
            for seat in range(self.players)
        ]
        nearest, second = sorted(gaps)[:2]
        return gaps.index(nearest) if second - nearest > CLEARLY else None

    def _turned(self, area: Area) -> Area:
        middle = 0.5 + 0.5j
        one, other = (
            (complex(*corner) - middle) * SIDES[self.side] + middle
            for corner in (area[:2], area[2:])
        )
        left, right = sorted((one.real, other.real))
        top, bottom = sorted((one.imag, other.imag))
        return left, top, right, bottom


def in_pixels(area: Area, shape: tuple[int, ...]) -> Area:
    rows, columns = shape[:2]
    return area[0] * columns, area[1] * rows, area[2] * columns, area[3] * rows


def holds(area: Area, x: float, y: float) -> bool:
    return area[0] <= x < area[2] and area[1] <= y < area[3]
