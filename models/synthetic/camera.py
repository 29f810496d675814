"""Photographs layers on a table, with a cheap camera's light, blur and noise."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.random import Generator

from slapref.core.pictures import Picture
from slapref.vision.detect.views import UNIT_CARD, Matrix, carried, scaling, turning, warped

from .paint import blend, clouds, log_uniform


@dataclass(frozen=True)
class Layer:
    picture: Picture  # B G R A
    placing: Matrix  # from the unit square to the table, where a card is about 1 long
    hand: bool = False
    streak: float = 0  # how far it moves during the exposure


def photographed(
    rng: Generator, table: Picture, layers: list[Layer], view: Matrix, size: tuple[int, int]
) -> tuple[list[Picture], list[Picture]]:
    """The page before and after each layer, and their outlines.

    `view` takes the table to pixels.
    """
    unit = np.sqrt(abs(cv2.contourArea(carried(view, UNIT_CARD - 0.5))))
    spin = turning(rng.uniform(0, 7)) @ scaling(1, 1, *-rng.uniform(0, len(table), 2))
    cloth = view @ scaling(log_uniform(rng, 2, 7) / len(table)) @ spin
    page = cv2.warpPerspective(table, cloth, size, borderMode=cv2.BORDER_REFLECT)
    paper = rng.uniform(0.78, 1) * (1 - rng.random(3) * (0.12, 0.04, 0.02))
    fall = rng.normal(0, 0.007, 2) * unit
    darkness, softness = log_uniform(rng, 0.1, 0.7), max(0.6, unit * log_uniform(rng, 0.004, 0.02))
    pages, outlines = [], []
    for layer in layers:
        pages.append(page.copy())
        art = laid(layer, view, size)
        if layer.streak:
            art = streaked(rng, art, layer.streak * unit)
        colour, alpha = art[..., :3], np.ascontiguousarray(art[..., 3])
        outlines.append(alpha)
        x, y, width, height = cv2.boundingRect(alpha)
        if not width:
            continue
        height_above = 5 if layer.hand or layer.streak else 1
        reach = int(3 * softness * height_above + np.abs(fall).max() * height_above) + 1
        near = np.s_[max(0, y - reach) : y + height + reach, max(0, x - reach) : x + width + reach]
        shadow = warped(alpha[near], scaling(1, 1, *fall * height_above), alpha[near].T.shape, (0,))
        shadow = cv2.blur(shadow, (int(softness * height_above) * 2 + 1,) * 2)
        blend(page[near], np.zeros_like(page[near]), shadow * np.float32(darkness))
        tone = (1, 1, 1) if layer.hand else paper * rng.uniform(0.96, 1)
        blend(page[near], cv2.transform(colour[near].copy(), np.diag(tone)), alpha[near])
    return [*pages, page], outlines


def laid(layer: Layer, view: Matrix, size: tuple[int, int]) -> Picture:
    picture, matrix = layer.picture, view @ layer.placing
    area = abs(cv2.contourArea(carried(matrix, UNIT_CARD)))
    while picture.shape[0] * picture.shape[1] > 3.5 * area > 0 and len(picture) > 30:
        picture = cv2.resize(picture, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
    # Clear white outside, or the card's edge would gain a dark line that real cards lack.
    matrix = matrix @ scaling(1 / picture.shape[1], 1 / picture.shape[0])
    return warped(picture, matrix, size, (235, 235, 235, 0))


def streaked(rng: Generator, picture: Picture, length: float) -> Picture:
    half = int(np.clip(length / 2, 1, 12))
    kernel = np.zeros((2 * half + 1, 2 * half + 1), np.float32)
    angle = rng.uniform(0, np.pi)
    x, y = round(half * np.cos(angle)), round(half * np.sin(angle))
    cv2.line(kernel, (half - x, half - y), (half + x, half + y), 1)
    return cv2.filter2D(picture, -1, kernel / kernel.sum())


def developed(rng: Generator, page: Picture, size: tuple[int, int], coarsest: float) -> Picture:
    """Light the scene and degrade it. `coarsest` is the lowest resolution, as a share of `size`."""
    detail = log_uniform(rng, coarsest, 1) if rng.random() < 0.45 else 1
    small = (round(size[0] * detail), round(size[1] * detail))
    lit: Picture = cv2.resize(page, small, interpolation=cv2.INTER_AREA).astype(np.float32)
    light = 1 + clouds(rng, small, 2, 2) * rng.uniform(0, 0.15)
    if rng.random() < 0.25:  # a cast shadow
        edge = np.clip(clouds(rng, small, 3, 3) * log_uniform(rng, 1.5, 20), 0, 1)
        light *= 1 - edge * rng.uniform(0.15, 0.6)
    lit *= light[..., None]
    if rng.random() < 0.2:  # glare
        glare = np.clip(clouds(rng, small, 4, 4) - 0.5, 0, 1) * rng.uniform(0.3, 0.85)
        lit += (265 - lit) * glare[..., None]
    if rng.random() < 0.3:
        lit = cv2.GaussianBlur(lit, (0, 0), rng.uniform(0.4, 0.9))
    elif rng.random() < 0.35:  # phones sharpen
        lit += (lit - cv2.GaussianBlur(lit, (0, 0), 1)) * rng.uniform(0.2, 1)
    lit *= (log_uniform(rng, 0.45, 1.3) * np.exp(rng.normal(0, 0.07, 3))).astype(np.float32)
    lit += rng.standard_normal((*small[::-1], 1), np.float32) * log_uniform(rng, 0.3, 5)
    page = np.clip(lit, 0, 255).astype(np.uint8)
    if rng.random() < 0.4:
        _, data = cv2.imencode(".jpg", page, [cv2.IMWRITE_JPEG_QUALITY, int(rng.uniform(45, 95))])
        page = np.asarray(cv2.imdecode(data, cv2.IMREAD_COLOR))
    return cv2.resize(page, size)
