"""Things that cards lie on: wood, cloth, carpet, paper, game boards and clutter."""

import cv2
import numpy as np
from numpy.random import Generator

from slapref.core.pictures import Picture

from . import artwork
from .paint import any_colour, clouds, log_uniform, one_of, stamp

SIDE = 384
SIZE = (SIDE, SIDE)


def table(rng: Generator) -> Picture:
    kind = one_of(rng, (plain, plain, white, wood, wood, wood, carpet, checks, checks, photograph))
    page: Picture = np.clip(kind(rng), 0, 255).astype(np.uint8, order="C")
    if rng.random() < 0.3:
        one_of(rng, (paper, paper, paper, board, pattern))(rng, page)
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


def paper(rng: Generator, page: Picture) -> None:
    """Lay a sheet that is larger than any card: blank, ruled, or printed with words and blocks."""
    rows, columns = map(int, rng.uniform(0.85, 1.5, 2) * SIDE)
    sheet = np.full((rows, columns, 3), rng.uniform(180, 245) + rng.normal(0, 4, 3), np.uint8)
    y, ink, kind = 0, (rng.uniform(10, 110),) * 3, one_of(rng, ("blank", "ruled", *["print"] * 5))
    small, font = rng.uniform(0.25, 0.6), int(rng.integers(5))
    while y < rows and kind != "blank":
        size = small * one_of(rng, (1, 1, 1, 1, 1.5, 3))
        y += round(32 * (size if kind == "print" else small))
        if kind == "ruled":
            cv2.line(sheet, (0, y), (columns, y), (200, 170, 150), 1)
        if kind == "print" or rng.random() < 0.2:
            words = "".join(rng.choice([*"etaoinshrdlumwSTM120    "], 130))
            cv2.putText(sheet, words, (12, y), font, size, ink, 1, cv2.LINE_AA)
    for _ in range(int(rng.integers(6)) * (kind == "print")):
        block = np.full((4, 4, 3), any_colour(rng), np.uint8)
        art = one_of(rng, (block, block, photograph(rng), one_of(rng, artwork.clip_art())))
        stamp(sheet, art, *rng.random(2), *rng.uniform(0.08, 0.4, 2))
    placing = cv2.getRotationMatrix2D((columns / 2, rows / 2), rng.normal(0, 12), 1)
    placing[:, 2] = placing[:, 2] + rng.uniform(-0.4, 0.2, 2) * SIDE
    cv2.warpAffine(sheet, placing, SIZE, page, borderMode=cv2.BORDER_TRANSPARENT)


def board(rng: Generator, page: Picture) -> None:
    """Cover the table with a board game's rings or squares."""
    page[:] = one_of(rng, (any_colour(rng), (170, 215, 235), (235, 235, 235)))
    pitch, round_ones = int(rng.integers(18, 55)), rng.random() < 0.6
    colours = [any_colour(rng) for _ in range(4)] + [(240.0,) * 3] * 4
    for x, y in np.argwhere(rng.random((SIDE // pitch + 1,) * 2) < rng.uniform(0.4, 1)) * pitch:
        for colour, thickness in ((one_of(rng, colours), -1), ((30, 30, 30), 1)):
            if round_ones:
                cv2.circle(page, (int(x), int(y)), int(pitch * 0.42), colour, thickness)
            else:
                cv2.rectangle(page, (int(x), int(y), pitch, pitch), colour, thickness)


def pattern(rng: Generator, page: Picture) -> None:
    """Print a few pictures again and again, as on an oilcloth."""
    motifs = [one_of(rng, artwork.clip_art()) for _ in range(int(rng.integers(1, 4)))]
    across = int(rng.integers(3, 11))
    for x, y in np.ndindex(across, across):
        middle = ((x + y % 2 / 2) / across, (y + 0.5) / across)
        stamp(page, one_of(rng, motifs), *middle, 0.7 / across, 0.7 / across)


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
