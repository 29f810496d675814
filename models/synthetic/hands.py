"""Hands and arms of many skin tones, reaching up from the bottom of their picture."""

import cv2
import numpy as np
from numpy.random import Generator

from slapref.core.pictures import Picture

from .paint import any_colour, clouds

SIZE = (200, 400)
FINGERTIPS = (100, 40)


def hand(rng: Generator) -> Picture:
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
    limb([np.array([100, 200]), np.array([rng.uniform(60, 140), 430])], girth * 3.2)
    limb([np.array([100, 138]), np.array([100, 172])], girth * 4.2)

    shade[mask == 0] = 1 - roundness
    shade = cv2.GaussianBlur(shade, (0, 0), rng.uniform(0.7, 3))
    blotches = clouds(rng, SIZE, 6, 12) * rng.uniform(0, 0.12) + clouds(rng, SIZE, 50, 90) * 0.02
    shade = shade * (1 + blotches)
    green = rng.uniform(0.45, 0.86)
    skin = np.array([green * rng.uniform(0.65, 0.98), green, 1]) * rng.uniform(70, 255)
    page = skin * shade[..., None]
    if rng.random() < 0.4:
        cuff = int(rng.uniform(215, 330))
        page[cuff:] = np.array(any_colour(rng)) * shade[cuff:, :, None]
    picture = np.dstack([np.clip(page, 0, 255).astype(np.uint8), mask])
    return picture[:, ::-1].copy() if rng.random() < 0.5 else picture
