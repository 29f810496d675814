"""Photographs layers on a table, with a cheap camera's light, blur and noise."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.random import Generator

from slapref.core.pictures import Picture
from slapref.vision.detect.views import UNIT_CARD, Matrix, carried, halved, scaling, turning, warped

from .paint import blend, clouds, log_uniform


@dataclass(frozen=True, eq=False)
class Layer:
    picture: Picture  # B G R A
    placing: Matrix  # from the unit square to the table, where a card is about 1 long
    hand: bool = False
    streak: float = 0  # how far it moves during the exposure
    shade: float = 1  # no two cards are equally white


Drawn = tuple[Picture, list[Picture]]  # a page, and the outline of each layer on it


class Camera:
    """One view of one table, in one light. `view` takes the table to pixels."""

    def __init__(self, rng: Generator, table: Picture, view: Matrix, size: tuple[int, int]) -> None:
        self._rng, self._view, self._size = rng, view, size
        self._unit = unit = np.sqrt(abs(cv2.contourArea(carried(view, UNIT_CARD - 0.5))))
        spin = turning(rng.uniform(0, 7)) @ scaling(1, 1, *-rng.uniform(0, len(table), 2))
        cloth = view @ scaling(log_uniform(rng, 2, 7) / len(table)) @ spin
        page = cv2.warpPerspective(table, cloth, size, borderMode=cv2.BORDER_REFLECT)
        self._drawn: dict[tuple[Layer, ...], Drawn] = {(): (page, [])}
        self._paper = rng.uniform(0.78, 1) * (1 - rng.random(3) * (0.12, 0.04, 0.02))
        self._fall = rng.normal(0, 0.007, 2) * unit
        self._darkness = log_uniform(rng, 0.1, 0.7)
        self._softness = max(0.6, unit * log_uniform(rng, 0.004, 0.02))

    def photograph(self, layers: Sequence[Layer]) -> Drawn:
        """Draw layers, lowest first. Those that an earlier photograph began with cost nothing."""
        if (key := tuple(layers)) not in self._drawn:
            page, outlines = self.photograph(key[:-1])
            page = page.copy()
            self._drawn[key] = page, [*outlines, self._draw(page, key[-1])]
        return self._drawn[key]

    def _draw(self, page: Picture, layer: Layer) -> Picture:
        outline, matrix = np.zeros(page.shape[:2], np.uint8), self._view @ layer.placing
        height = 5 if layer.hand or layer.streak else 1
        reach = (self._softness + np.abs(self._fall).max()) * height + layer.streak * self._unit + 2
        corners = carried(matrix, UNIT_CARD)
        if (matrix[2] @ np.vstack([UNIT_CARD.T, np.ones(4)]) * np.sign(matrix[2, 2])).min() <= 0:
            corners = UNIT_CARD * self._size  # it reaches behind a tilted camera
        left, top = np.maximum(corners.min(axis=0) - reach, 0).astype(int).tolist()
        right, bottom = np.minimum(corners.max(axis=0) + reach, self._size).astype(int).tolist()
        if right - left < 2 or bottom - top < 2:
            return outline
        near, size = np.s_[top:bottom, left:right], (right - left, bottom - top)
        art = laid(layer.picture, scaling(1, 1, -left, -top) @ matrix, size)
        if layer.streak:
            art = streaked(self._rng, art, layer.streak * self._unit)
        outline[near] = alpha = cv2.extractChannel(art, 3)
        shadow = warped(alpha, scaling(1, 1, *self._fall * height), size, (0,))
        shadow = cv2.blur(shadow, (int(self._softness * height) * 2 + 1,) * 2)
        lit = cv2.convertScaleAbs(shadow, alpha=-self._darkness, beta=255)
        under = cv2.multiply(page[near], cv2.cvtColor(lit, cv2.COLOR_GRAY2BGR), scale=1 / 255)
        tone = np.ones(3) if layer.hand else self._paper * layer.shade
        blend(under, cv2.transform(art, np.eye(3, 4) * tone[:, None]), alpha)
        page[near] = under
        return outline


def laid(picture: Picture, matrix: Matrix, size: tuple[int, int]) -> Picture:
    area = abs(cv2.contourArea(carried(matrix, UNIT_CARD)))
    while picture.shape[0] * picture.shape[1] > 3.5 * area > 0 and len(picture) > 30:
        picture = halved(picture)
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
    lit *= cv2.merge([light] * 3)
    if rng.random() < 0.2:  # glare
        glare = np.clip(clouds(rng, small, 4, 4) - 0.5, 0, 1) * rng.uniform(0.3, 0.85)
        lit += (265 - lit) * cv2.merge([glare] * 3)
    if rng.random() < 0.3:
        lit = cv2.GaussianBlur(lit, (0, 0), rng.uniform(0.4, 0.9))
    elif rng.random() < 0.35:  # phones sharpen
        lit += (lit - cv2.GaussianBlur(lit, (0, 0), 1)) * rng.uniform(0.2, 1)
    lit = cv2.transform(lit, np.diag(log_uniform(rng, 0.45, 1.3) * np.exp(rng.normal(0, 0.07, 3))))
    grain = rng.standard_normal(small[::-1], np.float32) * log_uniform(rng, 0.3, 5)
    lit = cv2.add(lit, cv2.merge([grain] * 3))
    page = np.clip(lit, 0, 255).astype(np.uint8)
    if rng.random() < 0.4:
        _, data = cv2.imencode(".jpg", page, [cv2.IMWRITE_JPEG_QUALITY, int(rng.uniform(45, 95))])
        page = np.asarray(cv2.imdecode(data, cv2.IMREAD_COLOR))
    return cv2.resize(page, size)
