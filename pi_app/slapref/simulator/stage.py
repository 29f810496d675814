"""What the simulated camera sees: a table, the cards on it, and hands."""

from dataclasses import dataclass, replace
from functools import cache

import cv2
import numpy as np

from slapref.core.pictures import Picture
from slapref.vision.detect.views import UNIT_CARD, carried, scaling, turning, warped

DRAWN_CARDS = 7  # any below these are hidden well enough
SKINS = ((150, 180, 232), (105, 145, 200), (70, 105, 160), (48, 68, 105))


@dataclass(frozen=True)
class Sprite:
    """A picture with alpha. Its place is in card lengths from the middle of the view."""

    picture: Picture
    at: complex
    angle: float = 0
    length: float = 1
    width: float = 1  # less than 1 while a card turns over
    streak: complex = 0  # how far it moves during the exposure
    height: float = 0.012  # above what it shadows


def wood(rng: np.random.Generator, size: tuple[int, int]) -> Picture:
    grain = cv2.resize(rng.normal(0, 0.05, (size[1] // 4, 7)), size, interpolation=cv2.INTER_CUBIC)
    return cv2.convertScaleAbs((1 + grain[..., None]) * (70, 105, 140))


@cache
def hand_picture(skin: int) -> Picture:
    """Draw a hand, with the fingertips in the middle and the arm running down."""
    page = np.zeros((400, 120, 4), np.uint8)
    colour = SKINS[skin % len(SKINS)]
    page[..., :3] = colour
    limbs = [
        ((60, 310), (60, 420), 44),
        ((38, 290), (16, 252), 14),
        *(
            ((41 + 13 * n, 265), (37 + 16 * n, tip), 13)
            for n, tip in enumerate((212, 203, 208, 222))
        ),
        ((60, 272), (60, 292), 54),
    ]
    for start, end, girth in limbs:
        cv2.line(page, start, end, (*(0.72 * c for c in colour), 255), girth + 2, cv2.LINE_AA)
    for start, end, girth in limbs:
        cv2.line(page, start, end, (*colour, 255), girth - 2, cv2.LINE_AA)
    return page


class Stage:
    def __init__(self, table: Picture, card_px: float, seed: int) -> None:
        self.cards: list[Sprite] = []
        self._table, self._card_px = table, card_px
        self._middle = complex(*table.shape[1::-1]) / 2
        self._rng = np.random.default_rng(seed)
        self._noise = self._rng.integers(0, 7, (len(table) + 32, *table.shape[1:]), np.uint8)
        self._drawn: tuple[tuple[Sprite, ...], Picture] = ((), table)
        self._shrunk: dict[int, Picture] = {}

    def photograph(self, t: float, moving: list[Sprite]) -> Picture:
        page, grain = self._scene(t, moving), int(self._rng.integers(32))
        return cv2.add(page, self._noise[grain : grain + len(page)], dst=page)

    def _scene(self, t: float, moving: list[Sprite]) -> Picture:
        page = self._resting().copy()
        for sprite in moving:
            self.draw(page, sprite)
        return page

    def _resting(self) -> Picture:
        cards, page = self._drawn
        now = tuple(self.cards[-DRAWN_CARDS:])
        if list(map(id, cards)) != list(map(id, now)):
            page = self._table.copy()
            for card in now:
                self.draw(page, card)
            self._drawn = (now, page)
        return page

    def _pixel(self, at: complex) -> complex:
        return self._middle + at * self._card_px

    def draw(self, page: Picture, sprite: Sprite) -> None:
        art = self._at_scale(sprite)
        rows, columns = art.shape[:2]
        zoom, middle = self._card_px * sprite.length / rows, self._pixel(sprite.at)
        spot = scaling(1, 1, middle.real, middle.imag) @ turning(sprite.angle)
        matrix = spot @ scaling(zoom * sprite.width, zoom) @ scaling(1, 1, -columns / 2, -rows / 2)
        x, y, width, height = cv2.boundingRect(art[..., 3])
        corners = carried(matrix, UNIT_CARD * (width, height) + (x, y))
        left, top = np.maximum(corners.min(axis=0) - 14, 0).astype(int)
        under = page[
            top : max(0, int(corners[:, 1].max()) + 14),
            left : max(0, int(corners[:, 0].max()) + 14),
        ]
        if not under.size:
            return
        size = (under.shape[1], under.shape[0])
        art = warped(art, scaling(1, 1, -left, -top) @ matrix, size, (200, 200, 200, 0))
        streak = sprite.streak * self._card_px
        if abs(streak) > 2:
            art = cv2.blur(art, (int(abs(streak.real)) | 1, int(abs(streak.imag)) | 1))
        alpha = cv2.extractChannel(art, 3)
        fall = max(1, round(sprite.height * self._card_px))
        shade = cv2.blur(alpha, (2 * fall + 1,) * 2, anchor=(fall + fall // 2,) * 2)
        over = alpha.astype(np.float32) * np.float32(1 / 255)
        left_lit = cv2.cvtColor(
            cv2.convertScaleAbs(shade, alpha=-0.35, beta=255), cv2.COLOR_GRAY2BGR
        )
        shaded = cv2.multiply(under, left_lit, scale=1 / 255)
        under[:] = cv2.blendLinear(cv2.cvtColor(art, cv2.COLOR_BGRA2BGR), shaded, over, 1 - over)

    def _at_scale(self, sprite: Sprite) -> Picture:
        shrink = self._card_px * sprite.length / len(sprite.picture)
        if shrink > 0.8:
            return sprite.picture
        if id(sprite.picture) not in self._shrunk:
            self._shrunk[id(sprite.picture)] = cv2.resize(
                sprite.picture, None, fx=shrink, fy=shrink, interpolation=cv2.INTER_AREA
            )
        return self._shrunk[id(sprite.picture)]


def moved(sprite: Sprite, by: complex, turn: float = 0) -> Sprite:
    return replace(sprite, at=sprite.at + by, angle=sprite.angle + turn)
