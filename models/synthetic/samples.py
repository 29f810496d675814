"""Deals piles at random and photographs them as each network will see them."""

from dataclasses import replace

import cv2
import numpy as np
from numpy.random import Generator

from slapref.core.pictures import Picture
from slapref.vision.detect import views
from slapref.vision.detect.views import UNIT_CARD, Matrix, carried, placing, scaling, turning

from . import hands
from .artwork import Face
from .camera import Layer, developed, photographed
from .paint import log_uniform, one_of
from .picture_cards import picture_deck
from .standard import back, standard_face
from .tables import table

FINDER_CELLS = 32  # along a side of the finder's maps
Sample = tuple[Picture, Picture]  # what the network sees, and the right answer
UNLABELLED = -1


class Studio:
    """Keeps a stock of props, since they cost more than a photograph, and renews it slowly."""

    def __init__(self, rng: Generator, stock: int = 400) -> None:
        self.rng = rng
        self.tables = [table(rng) for _ in range(stock)]
        self.hands = [hands.hand(rng) for _ in range(stock // 2)]
        self.decks = [picture_deck(rng, 4) for _ in range(stock // 2)]
        self.faces = [standard_face(rng) for _ in range(stock * 2)]

    def restock(self) -> None:
        rng = self.rng
        self.tables = [*self.tables[1:], table(rng)]
        self.hands = [*self.hands[1:], hands.hand(rng)]
        self.decks = [*self.decks[1:], picture_deck(rng, 4)]
        self.faces = [*self.faces[8:], *(standard_face(rng) for _ in range(8))]

    def dealt(self, face: Face, spread: float, angle: float) -> Layer:
        rows, columns = face.picture.shape[:2]
        width = columns / rows * self.rng.uniform(0.88, 1.04)
        spot = scaling(1, 1, *self.rng.normal(0, spread, 2))
        return Layer(face.picture, spot @ turning(angle) @ scaling(width, 1, -width / 2, -0.5))

    def pile(self, top: Face, others: list[Face], most: int) -> list[Layer]:
        rng = self.rng
        spread, askew = log_uniform(rng, 0.07, 0.36), one_of(rng, (0.08, 0.3, 0.6, 3))
        count = one_of(rng, (0, 1, 1, 1, 2, 3, int(rng.integers(most + 1))))
        under = [
            self.dealt(one_of(rng, others), spread, rng.normal(0, askew)) for _ in range(count)
        ]
        return [*under, self.dealt(top, 0, 0)]

    def reaching(self, nearest: float, furthest: float) -> Layer:
        rng = self.rng
        x, y = hands.FINGERTIPS
        sprite = scaling(1, 1, -x, -y) @ scaling(*hands.SIZE)
        size = scaling(rng.uniform(0.007, 0.015), None, rng.normal(0, 0.15), 0)
        where = turning(rng.uniform(0, 7)) @ scaling(1, 1, 0, rng.uniform(nearest, furthest))
        streak = rng.uniform(0, 0.2) * (rng.random() < 0.3)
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

    def now_and_before(
        self, layers: list[Layer], view: Matrix
    ) -> tuple[Picture, Picture | None, list[Picture]]:
        """The scene, what a fixed camera saw at rest before it, if anything, and the outlines."""
        rng, size, large = self.rng, (views.FINDER_PX,) * 2, (2 * views.FINDER_PX,) * 2
        light, cloth = int(rng.integers(2**32)), one_of(rng, self.tables)
        pages, outlines = photographed(np.random.default_rng(light), cloth, layers, view, large)
        page = developed(np.random.default_rng(light), pages[-1], size, 0.6)
        if rng.random() < 0.38:
            return page, None, outlines
        cards = sum(not layer.hand for layer in layers)
        before = pages[max(0, cards - (rng.random() < 0.88))]
        if cards > 1 and rng.random() < 0.15:  # the new card is a penalty, under the others
            others = layers[1:cards]
            before = photographed(np.random.default_rng(light), cloth, others, view, large)[0][-1]
        elif rng.random() < (0.12 if cards else 0.8):  # cards or a hand have gone since
            gone = self.pile(one_of(rng, self.faces), self.faces, 3) if rng.random() < 0.7 else []
            gone = gone or layers[: max(0, cards - 1)]
            gone += [self.reaching(0, 0.7)] * int(rng.random() < 0.6)
            before = photographed(np.random.default_rng(light), cloth, gone, view, large)[0][-1]
        if rng.random() < 0.22:  # the pile or the camera has moved
            shift = scaling(1, 1, *rng.normal(0, log_uniform(rng, 0.5, 12), 2))
            before = cv2.warpAffine(
                before, shift[:2], before.shape[:2], None, 1, cv2.BORDER_REFLECT
            )
        before = developed(np.random.default_rng(light + (rng.random() < 0.12)), before, size, 0.6)
        noise = rng.standard_normal((*size, 1), np.float32) * log_uniform(rng, 0.3, 4)
        return page, np.clip(before + noise, 0, 255).astype(np.uint8), outlines

    def finder(self) -> Sample:
        rng, side = self.rng, views.FINDER_PX
        faces = self.faces if rng.random() < 0.55 else one_of(rng, self.decks)
        layers = self.pile(back(rng) if rng.random() < 0.03 else one_of(rng, faces), faces, 6)
        if rng.random() < 0.12:  # a card that missed the pile
            layers.insert(0, self.dealt(one_of(rng, faces), 1.1, rng.uniform(0, 7)))
        if rng.random() < 0.14:  # one in the air
            flying = self.dealt(one_of(rng, faces), 0.45, rng.uniform(0, 7))
            tipped = flying.placing @ scaling(rng.uniform(0.5, 1.1), rng.uniform(0.85, 1.1))
            layers.append(replace(flying, placing=tipped, streak=rng.uniform(0.01, 0.22)))
        if rng.random() < 0.1:
            layers = []
        for _ in range(
            one_of(rng, (0, 0, 0, 0, 1, 1, 1, 1, 2)) or int(not layers and rng.random() < 0.4)
        ):
            layers.append(self.reaching(-0.25, 0.9))
        length = log_uniform(rng, 0.32, 0.7) if rng.random() < 0.82 else log_uniform(rng, 0.12, 1)
        tilt = np.eye(3)
        if rng.random() < 0.5:
            tilt[1, 1], tilt[2, 1] = rng.uniform(0.58, 1), -rng.uniform(0, 0.16)
        middle = 0.5 + np.clip(rng.normal(0, 0.16, 2), -0.4, 0.4) * (1.05 - length)
        spin = rng.uniform(0, 7) if rng.random() < 0.75 else rng.normal(0, 0.06)
        view = scaling(2 * side) @ scaling(length, None, *middle) @ tilt @ turning(spin)
        page, before, outlines = self.now_and_before(layers, view)
        maps = finder_maps(layers, outlines)
        cropped = rng.random() < 0.2
        if cropped:
            resting = [layer.placing for layer in layers if not layer.hand and not layer.streak]
            card = resting[-1] if resting else scaling(1, 1, -0.5, -0.5)
            maps[..., 1:] *= self.crop(page, scaling(0.5) @ view @ card, 0.7)[..., None]
        for _ in range(0 if cropped else one_of(rng, (0, 0, 0, 1, 1, 2))):
            maps[..., 1:] *= self.clip(page, 0.12)[..., None]
        # Nothing can be known of a card far outside the frame.
        in_sight = cv2.dilate(maps[..., 1:].max(axis=2), np.ones((45, 45), np.uint8))
        maps[..., 0] = np.minimum(maps[..., 0], in_sight)
        change = None
        if before is not None:
            before[(page == views.OUT_OF_FRAME).all(axis=2)] = views.OUT_OF_FRAME
            change = views.detail(page) - views.detail(before)
        cells = (FINDER_CELLS,) * 2
        return views.with_change(page, change), cv2.resize(
            maps, cells, interpolation=cv2.INTER_AREA
        )

    def close_up(
        self, layers: list[Layer], card: Layer, corners: Picture, view: views.View, coarsest: float
    ) -> tuple[Picture, list[Picture]]:
        """Photograph `card` as it is cut out by a reader that takes it to lie at `corners`."""
        aim: Matrix = view.from_card @ np.linalg.inv(card.placing @ placing(corners))
        large = (view.size[0] * 3 // 2, view.size[1] * 3 // 2)
        cloth = one_of(self.rng, self.tables)
        pages, outlines = photographed(self.rng, cloth, layers, scaling(1.5) @ aim, large)
        page = developed(self.rng, pages[-1], view.size, coarsest)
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


def finder_maps(layers: list[Layer], outlines: list[Picture]) -> Picture:
    """Cards with no other on them (whole, even under a hand), all visible cards, and hands."""
    size = (views.FINDER_PX,) * 2
    top, cards, hand = np.zeros((3, *size), np.uint8)
    for layer, large in zip(reversed(layers), reversed(outlines), strict=True):
        outline = cv2.resize(large, size, interpolation=cv2.INTER_AREA)
        if layer.hand:
            hand = np.maximum(hand, outline)
            continue
        if np.minimum(outline, cards).sum() < 0.02 * outline.sum():
            top = np.maximum(top, outline)
        cards = np.maximum(cards, outline)
    return np.dstack([top, np.minimum(cards, 255 - hand), hand])
