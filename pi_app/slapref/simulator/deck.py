"""slapref's own sandwich deck, drawn on bread-shaped cards."""

from collections.abc import Callable
from functools import cache

import cv2
import numpy as np

from slapref.core.pictures import Picture

SIDE = 300  # drawing is on a grid of 100
INK, WHITE, CRUST, CRUMB = "3a2a24", "ffffff", "b06f30", "fbf0d4"
MUNCHERS = {"muncher-1": 3, "muncher-2": 3, "muncher-3": 2}


def bgr(colour: str) -> tuple[int, ...]:
    return tuple(bytes.fromhex(colour))[::-1]


class Pen:
    def __init__(self, page: Picture) -> None:
        self.page = page

    def shape(self, colour: str, *xy: float, edge: bool = True) -> None:
        points = [np.rint(np.reshape(xy, (-1, 2)) * SIDE / 100).astype(np.int32)]
        cv2.fillPoly(self.page, points, bgr(colour), cv2.LINE_AA)
        if edge:
            cv2.polylines(self.page, points, True, bgr(INK), 3, cv2.LINE_AA)

    def oval(
        self, colour: str, x: float, y: float, across: float, down: float = 0,
        tilt: float = 0, frills: int = 0, edge: bool = True,
    ) -> None:  # fmt: skip
        angles = np.linspace(0, 2 * np.pi, 90, endpoint=False)
        reach = 1 + 0.1 * np.sin(frills * angles)
        rim = (across * np.cos(angles) + 1j * (down or across) * np.sin(angles)) * reach
        rim = rim * np.exp(1j * np.radians(tilt)) + complex(x, y)
        self.shape(colour, *np.column_stack([rim.real, rim.imag]).ravel(), edge=edge)

    def line(self, colour: str, width: float, *xy: float) -> None:
        points = [np.rint(np.reshape(xy, (-1, 2)) * SIDE / 100).astype(np.int32)]
        cv2.polylines(self.page, points, False, bgr(colour), int(width * SIDE / 100), cv2.LINE_AA)

    def dots(self, colour: str, radius: float, *xy: float) -> None:
        for x, y in zip(xy[::2], xy[1::2], strict=True):
            self.oval(colour, x, y, radius, edge=False)

    def eyes(self, x: float, y: float) -> None:
        self.dots(WHITE, 4.5, x - 9, y, x + 9, y)
        self.dots("000000", 2.2, x - 8, y, x + 10, y)


def bacon(pen: Pen) -> None:
    along = np.linspace(22, 72, 30)
    for x in (30, 54):
        wave = np.column_stack([x + (along - 22) * 0.3 + 3 * np.sin(along / 4), along]).ravel()
        for colour, width in ((INK, 17), ("b8392f", 15), ("f6c3ae", 4)):
            pen.line(colour, width, *wave)


def cheese(pen: Pen) -> None:
    pen.shape("f7c325", 20, 46, 80, 46, 80, 72, 20, 72)
    pen.shape("fde175", 20, 46, 62, 22, 80, 46)
    pen.dots("b97a0a", 5, 32, 57, 54, 63, 70, 54, 58, 37)


def egg(pen: Pen) -> None:
    pen.oval(WHITE, 50, 48, 29, 26, frills=5)
    pen.oval("f7941d", 44, 44, 13)
    pen.dots(WHITE, 3, 40, 40)


def tomato(pen: Pen) -> None:
    pen.oval("e02f24", 50, 51, 28, 24)
    pen.shape(
        "2f8f3a", 50, 18, 54, 27, 68, 27, 57, 34, 60, 44, 50, 37, 39, 43, 43, 34, 33, 27, 46, 27
    )
    pen.line("ffb3a3", 4, 31, 52, 34, 61, 41, 66)


def lettuce(pen: Pen) -> None:
    pen.oval("5cb83c", 50, 46, 28, 27, frills=11)
    pen.line("e4f7c4", 5, 46, 76, 54, 24)
    for y in (38, 52, 64):
        pen.line("e4f7c4", 3, 32, y - 10, 52 - (y - 38) / 6, y, 68, y - 6)


def pickle(pen: Pen) -> None:
    pen.line(INK, 4, 72, 30, 78, 21)
    pen.oval("3f7a2a", 49, 50, 34, 13, -42)
    pen.dots("c3e07a", 2.6, 32, 63, 42, 62, 43, 50, 55, 51, 54, 39, 66, 38)


def onion(pen: Pen) -> None:
    for x, y, radius in ((41, 41, 20), (62, 59, 17)):
        pen.oval("8a3a9c", x, y, radius)
        pen.oval("f0d8f5", x, y, radius - 5, edge=False)
        pen.oval("8a3a9c", x, y, radius - 9, edge=False)
        pen.oval(CRUMB, x, y, radius - 13, edge=False)


def mushroom(pen: Pen) -> None:
    pen.shape("f3e6d8", 43, 48, 57, 48, 61, 76, 39, 76)
    pen.oval("7a4a2b", 50, 38, 30, 17)
    pen.dots(WHITE, 4, 34, 38, 50, 29, 64, 40)


def sardine(pen: Pen) -> None:
    pen.shape("2b6cb0", 62, 50, 80, 35, 80, 66)
    pen.oval("4f9bdc", 44, 50, 26, 15)
    pen.line(INK, 2, 36, 38, 40, 50, 36, 62)
    pen.dots(WHITE, 4, 29, 47)
    pen.dots(INK, 2, 29, 47, 50, 46, 57, 52, 49, 55)


def jam(pen: Pen) -> None:
    pen.shape("8c1040", 32, 32, 68, 32, 72, 40, 72, 76, 28, 76, 28, 40)
    pen.shape("3a9ad9", 30, 20, 70, 20, 70, 31, 30, 31)
    pen.oval(WHITE, 50, 55, 15, 11)
    pen.dots("d81b3c", 4.5, 45, 56, 55, 54)


def carrot(pen: Pen) -> None:
    for x, y in ((21, 27), (25, 19), (35, 17)):
        pen.line("2f8f3a", 5, 39, 37, x, y)
    pen.shape("f47b20", 30, 46, 36, 34, 49, 29, 77, 76)
    pen.line(INK, 2, 43, 52, 49, 46)
    pen.line(INK, 2, 58, 56, 62, 52)


def mouse(pen: Pen) -> None:
    for x in (29, 71):
        pen.oval("e9a8b4", x, 29, 12)
    pen.shape("9aa0a8", 28, 36, 50, 28, 72, 36, 68, 60, 50, 78, 32, 60)
    pen.dots("e0506e", 4, 50, 73)


def gull(pen: Pen) -> None:
    pen.oval("5fc4d8", 50, 48, 31, 29)
    pen.oval(WHITE, 46, 47, 20, 23)
    pen.shape("f7941d", 44, 55, 80, 64, 44, 68)


def fox(pen: Pen) -> None:
    pen.shape("e8641b", 24, 18, 42, 32, 58, 32, 76, 18, 78, 54, 50, 78, 22, 54)
    pen.shape(WHITE, 24, 55, 50, 60, 76, 55, 50, 78)
    pen.dots(INK, 4, 50, 72)


def muncher(pen: Pen, number: str) -> None:
    pen.oval("2aa79b", 56, 55, 24, 23, frills=9)
    pen.oval("6b1020", 56, 62, 16, 9)
    pen.shape(WHITE, 44, 56, 48, 63, 52, 54, 57, 63, 62, 54, 66, 62, 69, 56, edge=False)
    pen.eyes(57, 44)
    pen.oval(WHITE, 26, 26, 13)
    strokes = {
        "1": (23, 21, 27, 18, 27, 34),
        "2": (21, 21, 24, 18, 29, 18, 31, 23, 21, 34, 31, 34),
        "3": (21, 18, 31, 18, 25, 25, 31, 28, 29, 34, 21, 33),
    }
    pen.line(INK, 3.4, *strokes[number])


Drawing = Callable[[Pen], None]
FOODS: tuple[Drawing, ...] = (
    bacon, cheese, egg, tomato, lettuce, pickle, onion, mushroom, sardine, jam, carrot,
)  # fmt: skip
THIEVES: tuple[Drawing, ...] = (mouse, gull, fox)
SMEARED = "smeared"  # with chocolate, and so in no deck
COUNTS = {
    **{food.__name__: 4 for food in FOODS},
    **{f"thief-{thief.__name__}": 1 for thief in THIEVES},
    **MUNCHERS,
}


def filling(pen: Pen, kind: str) -> None:
    role, _, which = kind.partition("-")
    if kind == SMEARED:
        pen.oval("6b4423", 48, 50, 28, 24, frills=5)
        pen.dots("6b4423", 6, 74, 76, 26, 80)
    elif role == "muncher":
        muncher(pen, which)
    else:
        next(draw for draw in FOODS + THIEVES if draw.__name__ == (which or role))(pen)
    if role == "thief":
        pen.line("15151a", 13, 30, 44, 70, 44)
        pen.eyes(50, 44)


def bread() -> tuple[Picture, Picture]:
    """Return a bare slice, and its alpha."""
    slice_ = np.zeros((SIDE, SIDE, 3), np.uint8)
    pen = Pen(slice_)
    pen.line(WHITE, 14, 16, 35, 16, 88, 84, 88, 84, 35)
    pen.shape(WHITE, 16, 25, 16, 88, 84, 88, 84, 25, edge=False)
    for x in (33, 67):
        pen.oval(WHITE, x, 25, 31, 22, edge=False)
    alpha = slice_[..., 0].copy()
    page = np.full((SIDE, SIDE, 3), bgr(CRUST), np.uint8)
    page[cv2.distanceTransform(alpha, cv2.DIST_L2, 5) > 13] = bgr(CRUMB)
    return page, alpha


@cache
def face(kind: str) -> Picture:
    """Draw a card, in BGRA."""
    page, alpha = bread()
    filling(Pen(page), kind)
    return np.dstack([page, alpha])
