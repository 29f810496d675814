"""Deals piles at random and photographs them as the readers' networks will see them."""

from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np
from numpy.random import Generator

from slapref.core.pictures import Picture
from slapref.vision.detect import views
from slapref.vision.detect.views import UNIT_CARD, Matrix, carried, placing, scaling, turning

from . import hands
from .artwork import Face
from .camera import Camera, Layer, developed
from .paint import log_uniform, one_of
from .picture_cards import picture_deck
from .standard import back, standard_face
from .tables import table

Sample = tuple[Picture, Picture]  # what the network sees, and the right answer
UNLABELLED = -1


class Studio:
    """Keeps a stock of props, since they cost more than a photograph, and renews it slowly."""

    def __init__(self, rng: Generator, hand_photographs: Path | None, stock: int = 400) -> None:
        self.rng, self._hand_photographs = rng, hand_photographs
        self.tables = [table(rng) for _ in range(stock)]
        self.hands = [hands.hand(rng, hand_photographs) for _ in range(stock // 2)]
        self.decks = [picture_deck(rng, 4) for _ in range(stock // 2)]
        self.faces = [standard_face(rng) for _ in range(stock * 2)]

    def restock(self) -> None:
        rng = self.rng
        self.tables = [*self.tables[1:], table(rng)]
        self.hands = [*self.hands[1:], hands.hand(rng, self._hand_photographs)]
        self.decks = [*self.decks[1:], picture_deck(rng, 4)]
        self.faces = [*self.faces[8:], *(standard_face(rng) for _ in range(8))]

    def dealt(self, face: Face, spread: float, angle: float) -> Layer:
        rows, columns = face.picture.shape[:2]
        width = columns / rows * self.rng.uniform(0.88, 1.04)
        spot = scaling(1, 1, *self.rng.normal(0, spread, 2))
        placing = spot @ turning(angle) @ scaling(width, 1, -width / 2, -0.5)
        return Layer(face.picture, placing, shade=self.rng.uniform(0.96, 1))

    def pile(self, top: Face, others: list[Face], most: int) -> list[Layer]:
        rng = self.rng
        spread, askew = log_uniform(rng, 0.07, 0.36), one_of(rng, (0.08, 0.3, 0.6, 3))
        count = one_of(rng, (0, 1, 1, 1, 2, 3, int(rng.integers(most + 1))))
        under = [
            self.dealt(one_of(rng, others), spread, rng.normal(0, askew)) for _ in range(count)
        ]
        return [*under, self.dealt(top, 0, 0)]

    def reaching(self, nearest: float, furthest: float) -> Layer:
        """Return a hand whose fingertips are so far short of the middle."""
        rng = self.rng
        x, y = hands.FINGERTIPS
        sprite = scaling(1, 1, -x, -y) @ scaling(*hands.SIZE)
        size = scaling(log_uniform(rng, 0.0068, 0.023), None, rng.normal(0, 0.15), 0)
        where = turning(rng.uniform(0, 7)) @ scaling(1, 1, 0, rng.uniform(nearest, furthest))
        streak = rng.uniform(0, 0.3) * (rng.random() < 0.35)
        return Layer(one_of(rng, self.hands), where @ size @ sprite, True, streak)

    def clip(self, page: Picture, nearest: float) -> Picture:
        """Put one side of the page out of frame. Returns the mask of what is left."""
        rng, (rows, columns) = self.rng, page.shape[:2]
        angle = rng.integers(4) * np.pi / 2 + rng.normal(0, 0.25)
        y, x = np.ogrid[-0.5 : 0.5 : rows * 1j, -0.5 : 0.5 : columns * 1j]
        seen: Picture = x * np.cos(angle) + y * np.sin(angle) < rng.uniform(nearest, 0.48)
        page[~seen] = views.OUT_OF_FRAME
        return seen

    def crop(self, page: Picture, from_card: Matrix, loosest: float) -> Picture:
        """Leave only a small photograph around the card. Returns the mask of what is left."""
        rng = self.rng
        margin = log_uniform(rng, 0.01, loosest)
        left, top, right, bottom = margin * rng.uniform(0.3, 1.5, 4) - rng.uniform(0, 0.03)
        spin = turning(rng.normal(0, margin / 2))
        frame = scaling(1 + left + right, 1 + top + bottom, -0.5 - left, -0.5 - top)
        corners = carried(from_card @ scaling(1, 1, 0.5, 0.5) @ spin @ frame, UNIT_CARD)
        seen = np.zeros(page.shape[:2], np.uint8)
        cv2.fillConvexPoly(seen, np.rint(corners - 0.5).astype(np.int32), 1)
        page[seen == 0] = views.OUT_OF_FRAME
        return seen

    def close_up(
        self, layers: list[Layer], card: Layer, corners: Picture, view: views.View, coarsest: float
    ) -> tuple[Picture, list[Picture]]:
        """Photograph `card` as it is cut out by a reader that takes it to lie at `corners`."""
        aim: Matrix = view.from_card @ np.linalg.inv(card.placing @ placing(corners))
        large = (view.size[0] * 3 // 2, view.size[1] * 3 // 2)
        cloth = one_of(self.rng, self.tables)
        page, outlines = Camera(self.rng, cloth, scaling(1.5) @ aim, large).photograph(layers)
        page = developed(self.rng, page, view.size, coarsest)
        if self.rng.random() < 0.06:
            self.crop(page, aim @ card.placing, 0.1)
        return page, outlines

    def guess(self, error: float) -> Picture:
        rng = self.rng
        corners = UNIT_CARD + rng.normal(0, error, (4, 2)) + rng.normal(0, error / 2, 2)
        return np.roll(corners, 2 * int(rng.integers(2)), axis=0)

    def face(self) -> Sample:
        """The answer is the face, the suit and how far each corner is from the guess."""
        rng, luck = self.rng, self.rng.random()
        top = standard_face(rng, 0.15)
        if luck < 0.08:
            top = back(rng) if luck < 0.035 else one_of(rng, one_of(rng, self.decks))
        layers = self.pile(top, self.faces, 4)
        card, corners = layers[-1], self.guess(log_uniform(rng, 0.008, 0.065))
        name = "court" if top.index in views.COURT_LETTERS else top.index
        if 0.08 < luck < 0.11:  # taken sideways
            corners, name = np.roll(corners, 1, axis=0), "other"
        elif 0.11 < luck < 0.13:  # no card there
            layers, name = layers[:-1] if rng.random() < 0.3 else [], "other"
            corners = corners + rng.choice([-0.6, 0.6], 2)
        elif 0.13 < luck < 0.21:  # buried
            cover = self.dealt(one_of(rng, self.faces), 0, rng.normal(0, 0.6))
            aside = turning(rng.uniform(0, 7)) @ (rng.uniform(0.25, 0.55), 0, 1)
            layers.append(replace(cover, placing=scaling(1, 1, *aside[:2]) @ cover.placing))
            name = "other"
        elif 0.21 < luck < 0.25:  # two cards side by side, taken for one
            apart = rng.uniform(0.5, 0.95)
            under = self.dealt(one_of(rng, self.faces), 0.03, rng.normal(0, 0.15))
            layers.insert(-1, replace(under, placing=scaling(1, 1, apart * 0.7) @ under.placing))
            corners = np.roll(corners * (1 + apart, 1), int(rng.integers(2)), axis=0)
            name = "other"
        elif rng.random() < 0.06:
            layers[-1] = replace(card, streak=rng.uniform(0.02, 0.08))
        if rng.random() < 0.25:
            layers.append(self.reaching(0.1, 0.7))
        page, _ = self.close_up(layers, card, corners, views.FACE, 0.5)
        if rng.random() < 0.22:
            self.clip(page, 0.1)
        truth = carried(np.linalg.inv(placing(corners)), UNIT_CARD)
        truth = np.roll(truth, -int(truth.sum(axis=1).argmin()), axis=0)
        suit = views.SUITS.index(top.suit) if top.suit and name != "other" else UNLABELLED
        answer = [views.FACES.index(name), suit, *(truth - UNIT_CARD).ravel()]
        return page, np.array(answer, np.float32)

    def index(self) -> Sample:
        """The answer is the letter or number in the corner, and the suit."""
        rng, luck = self.rng, self.rng.random()
        top = standard_face(rng, 0.48)
        if luck < 0.05:
            top = back(rng) if luck < 0.015 else one_of(rng, one_of(rng, self.decks))
        layers = self.pile(top, self.faces, 2)
        card, corners = layers[-1], self.guess(log_uniform(rng, 0.006, 0.024))
        name = top.index if top.index in views.INDICES else "other"
        if 0.05 < luck < 0.1:  # not a corner at all
            corners, name = corners + np.sign(0.5 - corners[0]) * rng.uniform(0.25, 0.6, 2), "other"
        if rng.random() < 0.2:
            layers.append(self.reaching(0.1, 0.6))
        page, outlines = self.close_up(layers, card, corners, views.INDEX, 0.42)
        if layers[-1].hand and outlines[-1][18:44, 18:38].mean() > 150:
            name = "other"
        if rng.random() < 0.12 and self.clip(page, 0.05)[12:30, 12:26].mean() < 0.4:
            name = "other"
        suit = views.SUITS.index(top.suit) if top.suit and name != "other" else UNLABELLED
        return page, np.array([views.INDICES.index(name), suit], np.float32)
