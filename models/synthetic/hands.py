"""Hands and arms of many skin tones, reaching up from the bottom of their picture."""

from pathlib import Path

import cv2
import numpy as np
from numpy.random import Generator

from slapref.core.pictures import Picture

from . import arms
from .paint import Colour, any_colour, clouds, one_of

SIZE = (200, 560)
FINGERTIPS = (100, 40)
PALM = 39  # its radius
GLOVED = 0.03


def hand(rng: Generator, photographs: Path | None) -> Picture:
    picture = photographed(rng, photographs) if photographs and rng.random() < 0.65 else drawn(rng)
    if rng.random() < 0.25:  # a watch, a bracelet or a striped cuff
        for top in rng.integers(210, 330, int(rng.integers(1, 5))):
            picture[top : top + int(rng.integers(4, 22)), :, :3] = any_colour(rng)
    return picture[:, ::-1].copy() if rng.random() < 0.5 else picture


def any_skin(rng: Generator) -> Colour:
    if rng.random() < GLOVED:
        return any_colour(rng)
    if rng.random() < 0.5:
        return tuple(one_of(rng, list(arms.TONES.values())) * np.exp(rng.normal(0, 0.06, 3)))
    green = rng.uniform(0.45, 0.9)
    return tuple(np.array([green * rng.uniform(0.65, 1.02), green, 1]) * rng.uniform(50, 250))


def photographed(rng: Generator, folder: Path) -> Picture:
    """Return a photographed hand, bent at random so that it has more poses than three."""
    cutout = arms.choose_cutout(rng, folder, one_of(rng, ("flat", *arms.SHAPES)), aside=False)
    sleeve = any_colour(rng) if rng.random() < 0.45 else None
    arm, tips = arms.dressed(rng, cutout, any_skin(rng), sleeve, mirrored=False)
    contrast, alpha = rng.uniform(0.9, 1.8), arm[..., 3].copy()
    smooth = cv2.blur(arm, (21, 21))
    arm = np.dstack([cv2.addWeighted(arm, contrast, smooth, 1 - contrast, 0)[..., :3], alpha])
    y, x = np.mgrid[: SIZE[1], : SIZE[0]].astype(np.float32)
    zoom, bend = cutout.palm / PALM, rng.uniform(0, 11)
    along = (y - FINGERTIPS[1] + clouds(rng, SIZE, 4, 8) * bend) * zoom * rng.uniform(0.9, 1.15)
    across = (x - FINGERTIPS[0] + clouds(rng, SIZE, 3, 8) * bend) * zoom
    middle = (tips + len(arm)) / 3
    spots = np.dstack([along, across + middle]).astype(np.float32)
    return cv2.remap(arm, spots, None, cv2.INTER_LINEAR)


def drawn(rng: Generator) -> Picture:
    shade: Picture = np.zeros(SIZE[::-1], np.float32)
    mask = np.zeros(SIZE[::-1], np.uint8)
    roundness, flatness = rng.uniform(0.05, 0.55), rng.choice([3, 3, 20])

    def limb(points: list[Picture], thickness: float) -> None:
        line = [np.array(points).astype(np.int32)]
        cv2.polylines(mask, line, False, 255, int(thickness), cv2.LINE_AA)
        for ring in (1, 0.85, 0.65, 0.4):
            cv2.polylines(shade, line, False, 1 - roundness * ring**flatness, int(thickness * ring))

    spread, girth = rng.uniform(0, 0.28), rng.uniform(15, 22)
    for place in (-1.5, -0.5, 0.5, 1.5, -2.6):
        thumb = place < -2
        knuckle = np.array([100 + place * girth * (0.6 if thumb else 1), 175 if thumb else 120])
        angle = -rng.uniform(0.3, 0.9) if thumb else place * spread + rng.normal(0, 0.04)
        length = (92 - 10 * abs(place)) * (rng.uniform(0.2, 0.6) if rng.random() < 0.25 else 1)
        joint = knuckle + length * 0.55 * np.array([np.sin(angle), -np.cos(angle)])
        angle += rng.normal(0, 0.2)
        tip = joint + length * 0.45 * np.array([np.sin(angle), -np.cos(angle)])
        limb([knuckle, joint, tip], girth)
        cv2.circle(shade, tip.astype(int).tolist(), int(girth * 0.3), rng.uniform(0.85, 1.15), -1)
    limb([np.array([100, 200]), np.array([rng.uniform(50, 150), 590])], girth * 3.2)
    limb([np.array([100, 138]), np.array([100, 172])], girth * 4.2)

    shade[mask == 0] = 1 - roundness
    shade = cv2.GaussianBlur(shade, (0, 0), rng.uniform(0.7, 3))
    blotches = clouds(rng, SIZE, 6, 12) * rng.uniform(0, 0.12) + clouds(rng, SIZE, 50, 90) * 0.02
    shade = shade * (1 + blotches)
    page = np.array(any_skin(rng)) * shade[..., None]
    if rng.random() < 0.4:
        cuff = int(rng.uniform(215, 330))
        page[cuff:] = np.array(any_colour(rng)) * shade[cuff:, :, None]
    return np.dstack([np.clip(page, 0, 255).astype(np.uint8), mask])
