"""Things that cards lie on: wood, cloth, carpet, stone, paper and clutter."""

import cv2
import numpy as np
from numpy.random import Generator

from slapref.core.pictures import Picture

from . import artwork
from .paint import any_colour, clouds, log_uniform, one_of, stamp

SIDE = 384
SIZE = (SIDE, SIDE)


def table(rng: Generator) -> Picture:
    kind = one_of(rng, (plain, plain, white, wood, wood, carpet, checks, photograph))
    page: Picture = np.clip(kind(rng), 0, 255).astype(np.uint8, order="C")
    if rng.random() < 0.3:
        clutter(rng, page)
    return page


def tinted(colour: Picture | tuple[float, ...], shade: Picture) -> Picture:
    page: Picture = np.asarray(colour, np.float32) * (1 + shade[..., None])
    return page


def plain(rng: Generator) -> Picture:
    colour = np.array(any_colour(rng)) * one_of(rng, (0.03, 0.2, 0.5, 1))
    folds = clouds(rng, SIZE, *rng.integers(2, 20, 2)) * rng.uniform(0, 0.2)
    return tinted(colour, folds + clouds(rng, SIZE, 200, 200) * rng.uniform(0, 0.08))


def white(rng: Generator) -> Picture:
    colour = rng.uniform(185, 250) + rng.normal(0, 5, 3)
    return tinted(colour, clouds(rng, SIZE, *rng.integers(2, 80, 2)) * rng.uniform(0, 0.025))


def wood(rng: Generator) -> Picture:
    colour = np.array([rng.uniform(0.15, 0.75), rng.uniform(0.6, 0.85), 1]) * rng.uniform(60, 240)
    rings = np.arange(SIDE)[:, None] * rng.uniform(0.1, 0.7) + clouds(rng, SIZE, 3, 6) * 6
    grain = clouds(rng, SIZE, int(rng.integers(3, 30)), int(rng.integers(60, 300)))
    return tinted(colour, (np.sin(rings) ** 3 * rng.random() + grain) * rng.uniform(0.02, 0.28))


def carpet(rng: Generator) -> Picture:
    shade = np.zeros(SIZE, np.float32)
    for bumps in (5, 20, 70, 200):
        down = max(2, int(bumps * log_uniform(rng, 0.15, 1.5)))
        shade += clouds(rng, SIZE, bumps, down) * rng.uniform(0, 0.55) ** 2
    return tinted(any_colour(rng), shade)


def checks(rng: Generator) -> Picture:
    y, x = np.mgrid[:SIDE, :SIDE] + clouds(rng, SIZE, 5, 5) * rng.uniform(0, 6)
    pitch, duty = log_uniform(rng, 8, 90), rng.uniform(0.1, 0.6)
    woven = (x / pitch % 1 < duty) * 0.5 + (y / pitch % 1 < duty) * one_of(rng, (0, 0.5, 0.5))
    ground = np.array(one_of(rng, ((235, 235, 235), any_colour(rng))))
    cloth: Picture = ground + (np.array(any_colour(rng)) - ground) * woven[..., None]
    return cloth * (1 + clouds(rng, SIZE, 8, 4)[..., None] * 0.08)


def photograph(rng: Generator) -> Picture:
    source = one_of(rng, artwork.photographs())
    side = int(rng.uniform(150, min(source.shape[:2])))
    y, x = (int(rng.integers(extent - side + 1)) for extent in source.shape[:2])
    return cv2.resize(source[y : y + side, x : x + side], SIZE)[..., rng.permutation(3)]


def clutter(rng: Generator, page: Picture) -> None:
    for _ in range(int(rng.integers(1, 9))):
        points, colour = rng.integers(-SIDE // 2, SIDE * 3 // 2, (3, 2)), any_colour(rng)
        x, y, size = rng.random(), rng.random(), rng.uniform(0.05, 0.4)
        choice = rng.integers(5)
        if choice == 0:
            cv2.fillConvexPoly(page, points, colour, cv2.LINE_AA)
        elif choice == 1:
            cv2.polylines(page, [points], False, colour, int(rng.integers(1, 12)), cv2.LINE_AA)
        elif choice == 2:
            cv2.circle(page, points[0].tolist(), int(size * 500), colour, 6, cv2.LINE_AA)
        elif choice == 3:
            words = artwork.glyph("Morning News 24", one_of(rng, artwork.fonts()))
            stamp(page, words, x, y, size * 2, size / 5, colour)
        else:
            stamp(page, one_of(rng, artwork.clip_art()), x, y, size, size)
