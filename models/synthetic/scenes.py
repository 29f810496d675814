"""Teaches the finder: a pile as it lay, and the same view after something has happened to it."""

import cmath
import math
from collections.abc import Callable
from dataclasses import dataclass, field, replace

import cv2
import numpy as np

from slapref.core.pictures import Picture
from slapref.vision.detect import views
from slapref.vision.detect.views import FINDER_CELLS, FINDER_PX, Matrix, scaling, turning

from .artwork import Face
from .camera import Camera, Layer, developed
from .paint import log_uniform, one_of
from .samples import Sample, Studio
from .standard import back

SIZE, CELLS = (FINDER_PX,) * 2, (FINDER_CELLS,) * 2
SAMPLES = 3  # of each scene, since setting one costs more than photographing it


@dataclass
class Moment:
    cards: list[Layer]  # lowest first
    hands: list[Layer] = field(default_factory=list)
    new: Layer | None = None  # a card that has come since the pile was at rest
    holder: Layer | None = None  # the hand that brings it


def middle(card: Layer) -> complex:
    return complex(*(card.placing @ (0.5, 0.5, 1))[:2])


def angle(card: Layer) -> float:
    return math.atan2(card.placing[1, 0], card.placing[0, 0])


def moved(layer: Layer, by: complex, turn: float = 0, about: complex | None = None) -> Layer:
    about = middle(layer) if about is None else about
    there, here = about + by, scaling(1, 1, -about.real, -about.imag)
    motion = scaling(1, 1, there.real, there.imag) @ turning(turn) @ here
    return replace(layer, placing=motion @ layer.placing)


class Scene:
    """A pile, among stocks and other piles, and the things that may happen to it."""

    def __init__(self, studio: Studio) -> None:
        self._studio, rng = studio, studio.rng
        self._rng, standard = rng, rng.random() < 0.55
        self._faces = studio.faces if standard else one_of(rng, studio.decks)
        self._back = back(rng) if standard else one_of(rng, self._faces)
        self._spread, self._askew = log_uniform(rng, 0.05, 0.3), one_of(rng, (0.08, 0.25, 0.6, 3))
        self._top = self._back if rng.random() < 0.03 else one_of(rng, self._faces)
        count = one_of(rng, (0, 1, 1, 2, 2, 3, 3, 4, 6, 8))
        self.pile = [self._landed(one_of(rng, self._faces)) for _ in range(count - 1)]
        self.pile += [self._landed(self._top)] * bool(count)
        self.around = []
        for _ in range(one_of(rng, (0, 0, 0, 1, 2))):
            at, stock = self._aside(1.4, 2.2), rng.random() < 0.6
            heap = [self._back if stock else one_of(rng, self._faces) for _ in range(2 - stock)]
            self.around += [moved(self._landed(face, beside=0), at) for face in heap]

    def at_rest(self) -> Moment:
        leaving = self._hand(self.pile[-1], 0, 0.9, 0.3) if self.pile else []
        return Moment(self.around + self.pile, leaving + self._passing_hands(0.15))

    def later(self) -> Moment:
        deeds: dict[Callable[[], Moment], int] = {self._flip: 34, self._flight: 17, self._rest: 16}
        if self.pile:
            deeds |= {self._nudge: 13, self._square_up: 8, self._carry: 9, self._take_back: 5}
            deeds |= {self._slide_under: 3, self._gone: 8}
        deed = [*deeds][
            self._rng.choice(len(deeds), p=np.divide([*deeds.values()], sum(deeds.values())))
        ]
        moment = deed()
        hands = moment.hands + self._passing_hands(0.2)
        return replace(
            moment, cards=self.around + moment.cards, hands=hands[:: one_of(self._rng, (1, -1))]
        )

    def _aside(self, nearest: float, furthest: float) -> complex:
        return cmath.rect(self._rng.uniform(nearest, furthest), self._rng.uniform(0, 2 * np.pi))

    def _landed(self, face: Face, beside: float = 0.12) -> Layer:
        card = self._studio.dealt(face, self._spread, self._rng.normal(0, self._askew))
        return moved(card, self._aside(0.5, 1.25)) if self._rng.random() < beside else card

    def _hand(self, card: Layer, nearest: float, furthest: float, chance: float) -> list[Layer]:
        if self._rng.random() > chance:
            return []
        return [moved(self._studio.reaching(nearest, furthest), middle(card))]

    def _passing_hands(self, chance: float) -> list[Layer]:
        count = (self._rng.random() < chance) * one_of(self._rng, (1, 1, 1, 2))
        return [moved(self._studio.reaching(-0.7, 1), self._aside(0, 0.8)) for _ in range(count)]

    def _bring(self, cards: list[Layer], card: Layer, held: float) -> Moment:
        holder = self._hand(card, 0.02, 0.5, held)
        return Moment([*cards, card], holder, card, next(iter(holder), None))

    def _next_face(self) -> Face:
        return self._top if self._rng.random() < 0.3 else one_of(self._rng, self._faces)

    def _flip(self) -> Moment:
        rng, face = self._rng, self._next_face()
        card = self._landed(face, beside=0.16)
        if self.pile and rng.random() < 0.17:  # almost squarely on the last
            card = moved(self.pile[-1], self._aside(0.03, 0.12), rng.normal(0, 0.12))
            if face is not self._top and rng.random() < 0.5:
                card = moved(self.pile[-1], self._aside(0, 0.04), rng.normal(0, 0.03))
            card = replace(card, picture=face.picture)
        unseen = [self._landed(one_of(rng, self._faces))] * (rng.random() < 0.07)
        return self._bring(self.pile + unseen, card, 0.6)

    def _flight(self) -> Moment:
        rng, face = self._rng, self._back if self._rng.random() < 0.25 else self._next_face()
        card = moved(self._studio.dealt(face, 0, rng.uniform(0, 7)), self._aside(0.1, 1.6))
        narrow, near = min(1, rng.uniform(0.35, 1.4)), rng.uniform(1, 1.15)
        tipped = card.placing @ scaling(
            narrow * near, near, (1 - narrow * near) / 2, (1 - near) / 2
        )
        card = replace(card, placing=tipped, streak=log_uniform(rng, 0.01, 0.25))
        moment = self._bring(self.pile, card, 0.85)
        if moment.holder:
            moment.holder = replace(moment.holder, streak=card.streak)
            moment.hands = [moment.holder]
        return moment

    def _rest(self) -> Moment:
        if not self.pile:
            return Moment([], self._passing_hands(0.7))
        return Moment(self.pile, self._hand(self.pile[-1], -1.2, 0.6, 0.85))

    def _nudge(self) -> Moment:
        rng, count = self._rng, one_of(self._rng, (1, 1, 2, 3))
        by, turn = (
            self._aside(0, 1) * log_uniform(rng, 0.03, 0.6),
            rng.normal(0, log_uniform(rng, 0.03, 0.5)),
        )
        upper = [moved(c, by / n, turn / n) for n, c in enumerate(self.pile[::-1][:count], 1)]
        return Moment(self.pile[:-count] + upper[::-1], self._hand(upper[0], -0.7, 0.5, 0.55))

    def _squared(self, by: complex) -> list[Layer]:
        top, share = self.pile[-1], self._rng.uniform(0.3, 1)
        turn = self._rng.normal(0, 0.3)
        straighter = (math.remainder(angle(top) - angle(card), math.pi) for card in self.pile)
        return [
            moved(card, by + (middle(top) - middle(card)) * share, turn + askew * share)
            for card, askew in zip(self.pile, straighter, strict=True)
        ]

    def _square_up(self) -> Moment:
        pile = self._squared(self._aside(0, 0.4))
        return Moment(pile, self._hand(pile[-1], -0.7, 0.5, 0.5))

    def _carry(self) -> Moment:
        """Take the pile aside, or its upper cards as a bad scoop does."""
        rng = self._rng
        pile, left = self._squared(self._aside(0.4, 1.7)), int(rng.integers(len(self.pile)))
        left *= rng.random() < 0.3
        streak = log_uniform(rng, 0.01, 0.2) * (rng.random() < 0.5)
        taken = [replace(card, streak=streak) for card in pile[left:][-3:]]
        return Moment(self.pile[:left] + taken, self._hand(pile[-1], -0.7, 0.4, 0.9))

    def _take_back(self) -> Moment:
        return Moment(self.pile[:-1], self._passing_hands(0.3))

    def _slide_under(self) -> Moment:
        card = moved(
            self._landed(one_of(self._rng, (self._back, self._next_face()))), self._aside(0, 0.7)
        )
        return Moment([card, *self.pile], self._hand(card, 0.2, 0.6, 0.6))

    def _gone(self) -> Moment:
        return Moment([], self._passing_hands(0.5))


def any_view(studio: Studio, close: bool) -> Matrix:
    """Return a view of the table: `close` as in a photograph, or as a pile is watched."""
    rng = studio.rng
    length = log_uniform(rng, *((0.33, 0.7) if close else (0.24, 0.46)))
    if rng.random() < 0.15:
        length = log_uniform(rng, 0.12, 1 if close else 0.6)
    tilt = np.eye(3)
    if rng.random() < 0.45:
        tilt[1, 1], tilt[2, 1] = rng.uniform(0.58, 1), -rng.uniform(0, 0.14)
    x, y = 0.5 + np.clip(rng.normal(0, 0.12, 2), -0.4, 0.4) * (1.05 - length)
    spin = rng.uniform(0, 7) if rng.random() < 0.75 else rng.normal(0, 0.06)
    view: Matrix = scaling(2 * FINDER_PX) @ scaling(length, None, x, y) @ tilt @ turning(spin)
    return view


def maps_of(moment: Moment, outlines: list[Picture], view: Matrix) -> Picture:
    """Return FINDER_MAPS, from -127 to 127. A top card is whole, even under a hand."""
    maps = np.zeros((len(views.FINDER_MAPS), *CELLS), np.float32)
    top, cards, hand, new = maps[:4]
    small = [views.halved(views.halved(views.halved(each))) / np.float32(255) for each in outlines]
    for card, outline in reversed([*zip(moment.cards, small, strict=False)]):
        if np.minimum(outline, cards).sum() < 0.035 * outline.sum():
            np.maximum(top, outline, out=top)
        if card is moment.new:
            new[:] = outline
        np.maximum(cards, outline, out=cards)
    for arm, outline in zip(moment.hands, small[len(moment.cards) :], strict=True):
        np.maximum(hand, outline, out=hand)
        maps[4:, outline > 0.5] = way_to_shoulder(arm, view)
    if moment.holder:
        maps[4:, new > 0.5] = way_to_shoulder(moment.holder, view)
    np.minimum(cards, 1 - hand, out=cards)
    return np.rint(np.moveaxis(maps, 0, -1) * 127).astype(np.int8)


def way_to_shoulder(arm: Layer, view: Matrix) -> Picture:
    tips, wrist = views.carried(view @ arm.placing, np.array([[0.5, 0.1], [0.5, 0.4]]))
    way: Picture = (wrist - tips)[:, None] / np.linalg.norm(wrist - tips)
    return way


def remembered(studio: Studio, maps: Picture, top: Picture | None) -> Picture:
    """Return the memory that a tracker would hold, with the faults of the finder's own maps."""
    rng = studio.rng
    cards, hand = (cv2.resize(maps[..., n].view(np.uint8), SIZE) > 63 for n in (1, 2))
    mask = np.zeros(SIZE, bool) if top is None else views.halved(top) > 127
    if rng.random() < 0.5:
        error = cv2.getRotationMatrix2D((64, 64), rng.normal(0, 3), np.exp(rng.normal(0, 0.04)))
        mask = cv2.warpAffine(mask.view(np.uint8), error, SIZE).view(bool)
    if rng.random() < 0.12:
        blot = np.zeros(SIZE, np.uint8)
        cv2.circle(blot, rng.integers(128, size=2).tolist(), int(rng.integers(8, 35)), 1, -1)
        cards[blot.view(bool)] = rng.random() < 0.5
    return views.memory_of(mask, cards, hand & (rng.random() > 0.2))


def framed(studio: Studio, cards: list[Layer], view: Matrix, cropped: bool) -> Picture:
    """Return the mask of what is in frame."""
    page, seen = np.zeros((*SIZE, 3), np.uint8), np.ones(SIZE, bool)
    if cropped:
        card = cards[-1].placing if cards else scaling(1, 1, -0.5, -0.5)
        return studio.crop(page, scaling(0.5) @ view @ card, 0.7).view(bool)
    for _ in range(one_of(studio.rng, (0, 0, 0, 1, 1, 2))):
        seen &= studio.clip(page, 0.14)
    return seen


def finder_samples(studio: Studio) -> list[Sample]:
    """Return samples of one scene. Each is a picture, its change and its memory, then its maps."""
    rng, scene, alone = studio.rng, Scene(studio), studio.rng.random() < 0.24
    view, light = any_view(studio, close=alone or rng.random() < 0.15), int(rng.integers(2**32))
    camera = Camera(rng, one_of(rng, studio.tables), view, (2 * FINDER_PX,) * 2)

    def photograph(
        moment: Moment, light: int, seen: Picture
    ) -> tuple[Picture, Picture, list[Picture]]:
        page, outlines = camera.photograph(moment.cards + moment.hands)
        page = developed(np.random.default_rng(light), views.halved(page), SIZE, 0.6)
        if not alone:
            grain = rng.standard_normal(SIZE, np.float32) * log_uniform(rng, 0.2, 3)
            page = cv2.add(page, cv2.merge([grain] * 3), dtype=cv2.CV_8U)
        maps = maps_of(moment, outlines, view)
        if not seen.all():
            page[~seen] = views.OUT_OF_FRAME
            maps[..., 1:3] *= seen[2::4, 2::4, None]
            # Nothing can be known of a card far outside the frame.
            near = views.grown(maps[..., 1:3].max(axis=2) > 63, 5)
            maps[..., [0, 3, 4, 5]] *= near[..., None]
        return page, maps, outlines

    samples = []
    if alone:
        for moment in (scene.at_rest(), scene.later()):
            seen = framed(studio, moment.cards, view, cropped=rng.random() < 0.3)
            page, maps, _ = photograph(replace(moment, new=None), int(rng.integers(2**32)), seen)
            samples.append((np.dstack([page, np.zeros((*SIZE, 2), np.uint8)]), maps))
        return samples
    seen, rest = framed(studio, [], view, cropped=False), scene.at_rest()
    before, maps, outlines = photograph(rest, light, seen)
    memory = remembered(studio, maps, outlines[len(rest.cards) - 1] if scene.pile else None)
    if rng.random() < 0.1:  # the camera has moved
        shift = scaling(1, 1, *rng.normal(0, log_uniform(rng, 0.3, 5), 2))[:2]
        before = cv2.warpAffine(before, shift, SIZE, None, 1, cv2.BORDER_REFLECT)
        memory = cv2.warpAffine(memory.view(np.uint8), shift, SIZE, None, 0).view(np.int8)
    detail = views.detail(before)
    for _ in range(SAMPLES):
        page, maps, _ = photograph(scene.later(), light + (rng.random() < 0.15), seen)
        change = views.change_of(views.detail(page), detail)
        samples.append((cv2.merge([page, change.view(np.uint8), memory.view(np.uint8)]), maps))
    return samples
