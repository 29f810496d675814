"""Made-up picture decks of every shape, so that the finder knows a card it has never seen."""

import cv2
import numpy as np
from numpy.random import Generator

from slapref.core.pictures import Picture

from . import artwork
from .artwork import Face
from .paint import any_colour, blend, one_of, rounded, stamp


def outline(rng: Generator) -> Picture:
    shape = one_of(rng, ("oblong", "oblong", "round", "bread", "square"))
    if shape == "oblong":
        return rounded((int(rng.uniform(125, 175)), 210), int(rng.integers(5, 20)))
    if shape == "square":
        return rounded((200, 200), int(rng.integers(1, 16)))
    mask = np.zeros((200, 200), np.uint8)
    if shape == "round":
        return cv2.circle(mask, (100, 100), 98, 255, -1, cv2.LINE_AA)
    waist, crown = int(rng.uniform(6, 22)), int(rng.uniform(30, 55))
    mask[crown:, waist:-waist] = rounded((200 - 2 * waist, 200 - crown), int(rng.integers(6, 28)))
    lobes = one_of(rng, (((100, 98),), ((62, 60), (138, 60))))
    for x, reach in lobes:
        cv2.ellipse(mask, (x, crown + 1), (reach, crown), 0, 0, 360, 255, -1, cv2.LINE_AA)
    return cv2.resize(mask, (int(rng.uniform(160, 210)), 200))


def picture_deck(rng: Generator, cards: int) -> list[Face]:
    """A few cards that share one design."""
    mask = outline(rng)
    depth = cv2.distanceTransform(np.pad(mask, 1), cv2.DIST_L2, 3)[1:-1, 1:-1]
    border = np.clip((rng.uniform(4, 16) - depth) * 255, 0, 255) * (rng.random() < 0.6)
    edging = one_of(rng, ((255, 255, 255), (50, 105, 165), any_colour(rng)))
    paper = one_of(rng, ((255, 255, 255), (255, 255, 255), (205, 235, 250), None))
    design = one_of(rng, (one_picture, one_picture, scattered, scattered, numeral, photograph))
    digits = rng.random() < 0.4
    faces = []
    for _ in range(cards):
        page = np.full((*mask.shape, 3), paper or any_colour(rng), np.uint8)
        design(rng, page)
        if digits:
            digit = artwork.glyph(str(rng.integers(10)), one_of(rng, artwork.fonts()))
            for x, y in ((0.2, 0.16), (0.8, 0.84)):
                stamp(page, digit, x, y, 0.1, 0.12, any_colour(rng))
        blend(page, np.full_like(page, edging), border)
        faces.append(Face(np.dstack([page, mask]), "other"))
    return faces


def one_picture(rng: Generator, page: Picture) -> None:
    for _ in range(int(rng.integers(1, 3))):
        x, y = rng.normal(0.5, 0.04, 2)
        stamp(page, one_of(rng, artwork.clip_art()), x, y, *rng.uniform(0.5, 0.9, 2))


def scattered(rng: Generator, page: Picture) -> None:
    count = int(rng.integers(5, 9))
    for place in range(count + 1):
        angle = 2 * np.pi * place / count + rng.normal(0, 0.1)
        reach = rng.uniform(0.27, 0.35) * (place < count)
        x, y, size = (
            0.5 + reach * np.cos(angle),
            0.5 + reach * np.sin(angle),
            rng.uniform(0.13, 0.3),
        )
        stamp(page, np.rot90(one_of(rng, artwork.clip_art()), place), x, y, size, size)


def numeral(rng: Generator, page: Picture) -> None:
    rows, columns = page.shape[:2]
    colour = any_colour(rng)
    page[:] = colour
    axes = (int(columns * rng.uniform(0.3, 0.45)), int(rows * rng.uniform(0.25, 0.42)))
    middle, white = (columns // 2, rows // 2), (255, 255, 255)
    cv2.ellipse(page, middle, axes, rng.uniform(0, 40), 0, 360, white, -1, cv2.LINE_AA)
    text = artwork.glyph(one_of(rng, "0123456789+?%SWX"), one_of(rng, artwork.fonts()))
    stamp(page, text, 0.5, 0.5, rng.uniform(0.25, 0.45), rng.uniform(0.25, 0.45), colour)


def photograph(rng: Generator, page: Picture) -> None:
    x, y = rng.integers(0, 200, 2)
    piece = one_of(rng, artwork.photographs())[y : y + 400, x : x + 400, rng.permutation(3)]
    stamp(page, piece, 0.5, 0.5, *rng.uniform(0.6, 1, 2))
    one_picture(rng, page)
