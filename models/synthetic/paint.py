"""Small painting tools shared by the faces, tables and hands."""

from collections.abc import Sequence
from typing import TypeVar

import cv2
import numpy as np
from numpy.random import Generator

from slapref.core.pictures import Picture

T = TypeVar("T")
Colour = tuple[float, ...]


def one_of(rng: Generator, choices: Sequence[T]) -> T:
    return choices[int(rng.integers(len(choices)))]


def log_uniform(rng: Generator, low: float, high: float) -> float:
    return float(np.exp(rng.uniform(np.log(low), np.log(high))))


def any_colour(rng: Generator) -> Colour:
    colour = rng.uniform(0, 255, 3)
    return tuple(colour + (colour.mean() - colour) * rng.random() ** 2)


def clouds(rng: Generator, size: tuple[int, int], across: int, down: int) -> Picture:
    """Smooth noise around zero, with so many bumps across and down."""
    bumps = rng.standard_normal((down, across), np.float32)
    return cv2.resize(bumps, size, interpolation=cv2.INTER_CUBIC)


def blend(under: Picture, over: Picture, alpha: Picture) -> None:
    weight = alpha.astype(np.float32) * np.float32(1 / 255)
    under[:] = cv2.blendLinear(np.ascontiguousarray(over), under, weight, 1 - weight)


def stamp(
    page: Picture, art: Picture, x: float, y: float, width: float, height: float, ink: Colour = ()
) -> None:
    """Centre a picture, or a mask in `ink`, on x, y. All four are fractions of the page."""
    rows, columns = page.shape[:2]
    w, h = max(1, round(width * columns)), max(1, round(height * rows))
    left, top = round(x * columns - w / 2), round(y * rows - h / 2)
    art = cv2.resize(art, (w, h), interpolation=cv2.INTER_AREA)
    art = art[max(0, -top) : max(0, rows - top), max(0, -left) : max(0, columns - left)]
    if not art.size:
        return
    under = page[max(0, top) : top + h, max(0, left) : left + w]
    if ink:
        blend(under, np.full(under.shape, ink, np.uint8), art)
    elif art.shape[2] == 4:
        blend(under, art[..., :3], art[..., 3])
    else:
        under[:] = art


def rounded(size: tuple[int, int], radius: int, inset: int = 1) -> Picture:
    mask = np.zeros(size[::-1], np.uint8)
    near, right, bottom = inset + radius, size[0] - 1 - inset - radius, size[1] - 1 - inset - radius
    corners = np.array([[near, near], [right, near], [right, bottom], [near, bottom]])
    cv2.fillConvexPoly(mask, corners, 255)
    cv2.polylines(mask, [corners], True, 255, max(1, 2 * radius), cv2.LINE_AA)
    return mask
