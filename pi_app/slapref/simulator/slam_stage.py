"""A Slam table for the simulated camera: many heaps of cards, and the moves that change them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np

from slapref.core.pictures import Picture
from slapref.simulator.moves import Arm, Steps, eased
from slapref.simulator.stage import Sprite, Stage, wood

SIZE = (1280, 720)
TURNS = 48  # at which a hand is drawn
OUT_OF_SIGHT = 4.4  # card lengths


@dataclass(frozen=True)
class Lying:
    card: str
    at: complex
    angle: float


Heap = tuple[str, Sequence[Lying]]  # its name, and what lies there from now on


class SlamStage(Stage):
    """A stage that caches its drawings of hands, since every frame has several."""

    def __init__(self, faces: Callable[[str], Picture], card_px: float, seed: int) -> None:
        super().__init__(wood(np.random.default_rng(seed), SIZE), card_px, seed)
        self.faces = faces
        self._page = self._table.copy()
        self._heaps: dict[str, Sequence[Lying]] = {}
        self._stamps: dict[tuple[int, int, int], tuple[Picture, Picture, complex]] = {}

    def sprite(self, lying: Lying) -> Sprite:
        return Sprite(self.faces(lying.card), lying.at, lying.angle)

    def lay(self, name: str, cards: Sequence[Lying]) -> None:
        old, self._heaps[name] = self._heaps.get(name, ()), cards
        if list(cards[:-1]) == list(old) and cards:
            self.draw(self._page, self.sprite(cards[-1]))
        elif old or cards:
            spots = np.array([self._pixel(card.at) for card in (*old, *cards)])
            reach = 0.75 * self._card_px
            left, top = (max(0, int(along.min() - reach)) for along in (spots.real, spots.imag))
            near = np.s_[
                top : max(0, int(spots.imag.max() + reach)),
                left : max(0, int(spots.real.max() + reach)),
            ]
            page = self._table.copy()
            for card in (card for heap in self._heaps.values() for card in heap):
                if np.abs(spots - self._pixel(card.at)).min() < 2.3 * reach:
                    self.draw(page, self.sprite(card))
            self._page[near] = page[near]

    def _resting(self) -> Picture:
        return self._page

    def draw(self, page: Picture, sprite: Sprite) -> None:
        if sprite.length == 1:
            return super().draw(page, sprite)
        colour, through, middle = self._stamp(sprite)
        corner = self._pixel(sprite.at) - middle
        x, y = round(corner.real), round(corner.imag)
        under = page[max(0, y) : max(0, y + len(colour)), max(0, x) : max(0, x + colour.shape[1])]
        if under.size:
            part = np.s_[
                max(0, -y) : max(0, -y) + len(under), max(0, -x) : max(0, -x) + under.shape[1]
            ]
            under[:] = cv2.add(cv2.multiply(under, through[part], scale=1 / 255), colour[part])
        return None

    def _stamp(self, sprite: Sprite) -> tuple[Picture, Picture, complex]:
        """Return a hand's colour, its transparency, and where its fingertips are."""
        turn, blur = round(sprite.angle / 2 / np.pi * TURNS), min(3, round(abs(sprite.streak) * 20))
        if (key := (id(sprite.picture), turn, blur)) not in self._stamps:
            side, angle = int(5.8 * self._card_px), turn * 2 * np.pi / TURNS
            middle = side * (0.5 + 0.5j)
            at = (middle - self._pixel(0)) / self._card_px
            posed = replace(sprite, at=at, angle=angle, streak=1j * np.exp(1j * angle) * blur / 20)
            black, white = (np.full((side, side, 3), tone, np.uint8) for tone in (0, 255))
            for page in (black, white):
                super().draw(page, posed)
            through = cv2.subtract(white, black)
            x, y, width, height = cv2.boundingRect(255 - through[..., 0])
            part = np.s_[y : y + height, x : x + width]
            if len(self._stamps) > 150:
                del self._stamps[next(iter(self._stamps))]
            self._stamps[key] = (black[part].copy(), through[part].copy(), middle - complex(x, y))
        return self._stamps[key]


def carry(
    stage: SlamStage, arm: Arm, card: Lying, start: complex, before: Sequence[Heap],
    after: Sequence[Heap], times: tuple[float, float, float, float],
) -> Steps:  # fmt: skip
    """Move a card between heaps. `times` are to reach, to fly, to hold and to withdraw."""
    yield from arm.reach(start, times[0], OUT_OF_SIGHT)
    yield from set_out(stage, before)
    for at, streak in eased(start, card.at, times[1])[:-1]:
        away = min(1, abs(at - card.at) / 1.5)
        flying = replace(stage.sprite(card), at=at, angle=card.angle + 0.3 * away, streak=streak)
        lifted = replace(flying, width=1 - 0.25 * away, height=0.012 + 0.06 * away)
        yield [lifted, arm.hand(at, streak)]
    yield from set_out(stage, after)
    yield from arm.stay(card.at, times[2])
    yield from arm.leave(card.at, times[3], OUT_OF_SIGHT)


def touch(stage: SlamStage, arm: Arm, at: complex, heaps: Sequence[Heap]) -> Steps:
    yield from arm.reach(at, 0.17, OUT_OF_SIGHT)
    yield from set_out(stage, heaps)
    yield from arm.leave(at, 0.17, OUT_OF_SIGHT)


def gather(stage: SlamStage, arm: Arm, name: str, cards: Sequence[Lying]) -> Steps:
    at = cards[-1].at
    yield from arm.reach(at, 0.25, OUT_OF_SIGHT)
    stage.lay(name, ())
    for place, streak in reversed(eased(at + OUT_OF_SIGHT * arm.side, at, 0.4)):
        moved = [replace(stage.sprite(c), at=c.at + place - at, streak=streak) for c in cards[-3:]]
        yield [*moved, arm.hand(place, streak)]


def set_out(stage: SlamStage, heaps: Sequence[Heap]) -> Steps:
    for heap in heaps:
        stage.lay(*heap)
    yield from ()
