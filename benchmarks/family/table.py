"""The bare table as the camera sees it: its surface, its clutter and the point of view."""

import cmath
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.random import Generator

from family.style import Habit, Style
from slapref.core.pictures import Picture
from slapref.vision.detect.views import UNIT_CARD, Matrix, carried, scaling, turning
from synthetic import tables
from synthetic.paint import any_colour, one_of

SIZE = (640, 480)
PLAN, PLAN_PX = 1536, 128  # the table from straight above: its side, and a card's length
DISTANCE = 7  # from the camera to the pile, in card lengths
SURFACES = {"wood": tables.wood, "plain": tables.plain, "checks": tables.checks}
WORDS = ("Morning", "news", "weather", "page 24", "SALE", "the", "and", "Tuesday", "10", "Sport")


@dataclass(frozen=True)
class Table:
    picture: Picture
    view: Matrix  # from card lengths around the pile to pixels

    def edge(self, side: complex) -> float:
        """Return how far from the pile the picture ends, in one direction."""
        steps = np.arange(0, 5, 0.05)
        pixels = carried(self.view, np.outer(steps, (side.real, side.imag)))
        return float(steps[((pixels >= 0) & (pixels < SIZE)).all(axis=1)].max())

    def box(self, reach: float) -> str:
        """Return a --pile box that holds all within `reach` of the pile."""
        corners = np.clip(carried(self.view, (UNIT_CARD - 0.5) * 2 * reach), 0, SIZE).astype(int)
        near, far = corners.min(axis=0), corners.max(axis=0)
        return ",".join(map(str, (*near, *(far - near))))


def point_of_view(rng: Generator, style: Style) -> Matrix:
    tilted = Habit.TILT in style.habits
    tilt = np.radians(rng.uniform(20, 42) if tilted else 0)
    leaning = np.array([[1, 0, 0], [0, np.cos(tilt), 0], [0, -np.sin(tilt) / DISTANCE, 1]])
    card_px = rng.uniform(125, 160) if tilted else rng.uniform(105, 150)
    x, y = np.array(SIZE) / 2 + rng.uniform(-25, 25, 2)
    view: Matrix = scaling(card_px, card_px, x, y) @ leaning @ turning(rng.normal(0, 0.15))
    return view


def on_plan(at: complex) -> tuple[int, int]:
    return round(PLAN / 2 + at.real * PLAN_PX), round(PLAN / 2 + at.imag * PLAN_PX)


def printed_sheet(rng: Generator, plan: Picture, at: complex, width: float, height: float) -> None:
    """Lay a sheet with lines of words and a few coloured blocks on the plan."""
    columns, rows = round(width * PLAN_PX), round(height * PLAN_PX)
    sheet = np.full((rows, columns, 3), rng.uniform(195, 230), np.uint8)
    y = 10
    while y < rows:
        size = one_of(rng, (0.4, 0.4, 0.4, 0.6, 1.2))
        y += round(32 * size)
        words = " ".join(rng.choice(WORDS, 20))
        cv2.putText(sheet, words, (12, y), cv2.FONT_HERSHEY_SIMPLEX, size, (50, 45, 45), 1)
    for _ in range(int(width * height / 4)):
        corner = rng.integers(0, (columns, rows))
        cv2.rectangle(
            sheet, (*corner.tolist(), *rng.integers(40, 170, 2).tolist()), any_colour(rng), -1
        )
    placing = scaling(1, 1, *on_plan(at)) @ turning(rng.uniform(0, 7))
    placing = placing @ scaling(1, 1, -columns / 2, -rows / 2)
    cv2.warpAffine(sheet, placing[:2], (PLAN, PLAN), plan, borderMode=cv2.BORDER_TRANSPARENT)


def add_clutter(rng: Generator, plan: Picture) -> None:
    """Put plates, mugs, pencils, phones and notes round the table, clear of the pile."""
    for _ in range(rng.integers(3, 7)):
        at = cmath.rect(rng.uniform(2.2, 2.9), rng.uniform(0, 2 * np.pi))
        thing, colour = one_of(rng, ("dish", "pencil", "phone", "note")), any_colour(rng)
        along = cmath.rect(0.7, rng.uniform(0, np.pi))
        if thing == "dish":
            radius = rng.uniform(0.4, 0.8) * PLAN_PX
            for share, ring in ((1.04, (50, 50, 50)), (1, (215, 220, 220)), (0.8, colour)):
                cv2.circle(plan, on_plan(at), round(radius * share), ring, -1, cv2.LINE_AA)
        elif thing == "pencil":
            cv2.line(plan, on_plan(at - along), on_plan(at + along), colour, 11, cv2.LINE_AA)
        elif thing == "phone":
            corners = [on_plan(at + along * c) for c in (1 + 0.5j, 1 - 0.5j, -1 - 0.5j, -1 + 0.5j)]
            cv2.fillConvexPoly(plan, np.array(corners), (32, 28, 28), cv2.LINE_AA)
        else:
            printed_sheet(rng, plan, at, 0.9, 1.2)


def set_table(rng: Generator, style: Style) -> Table:
    tile = np.clip(SURFACES.get(style.surface, tables.wood)(rng), 0, 255).astype(np.uint8)
    spread = scaling(1, 1, PLAN / 2, PLAN / 2) @ turning(rng.uniform(0, 7)) @ scaling(1.8)
    spread = spread @ scaling(1, 1, -tables.SIDE / 2, -tables.SIDE / 2)
    plan = cv2.warpAffine(tile, spread[:2], (PLAN, PLAN), borderMode=cv2.BORDER_REFLECT)
    if style.surface == "paper":
        printed_sheet(rng, plan, complex(*rng.normal(0, 0.6, 2)), 3, 4.2)
    if Habit.CLUTTER in style.habits:
        add_clutter(rng, plan)
    view = point_of_view(rng, style)
    seen = view @ scaling(1 / PLAN_PX) @ scaling(1, 1, -PLAN / 2, -PLAN / 2)
    return Table(cv2.warpPerspective(plan, seen, SIZE, borderMode=cv2.BORDER_REFLECT), view)
