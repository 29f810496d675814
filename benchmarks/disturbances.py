"""What may mislead the camera at a simulated table: nudges, shadows, lamps and bumps."""

import cv2
import numpy as np

from slapref.core.pictures import Picture
from slapref.simulator.moves import FPS, Arm, Steps
from slapref.simulator.stage import Sprite, Stage, moved


class UnsteadyStage(Stage):
    """A stage whose light may change, and whose camera may be bumped."""

    def __init__(self, table: Picture, card_px: float, seed: int) -> None:
        super().__init__(table, card_px, seed)
        self.light = np.ones(3)
        self.flicker = 0.0
        self.shadow: tuple[complex, float] | None = None  # where, and how much light is left
        self.aim = 0j  # in pixels
        self._unmoved = (table, self._middle)

    def aim_at(self, aim: complex) -> None:
        table, middle = self._unmoved
        self._table = np.roll(table, (round(aim.imag), round(aim.real)), (0, 1))
        self.aim, self._middle, self._drawn = aim, middle + aim, ((), self._table)

    def _scene(self, t: float, moving: list[Sprite]) -> Picture:
        page = super()._scene(t, moving)
        rows, columns = page.shape[:2]
        if self.shadow:
            at, left = self.shadow
            dark = np.full((rows // 16, columns // 16, 3), 255, np.uint8)
            middle = self._pixel(at) / 16
            spot = (round(middle.real), round(middle.imag))
            cv2.circle(dark, spot, int(self._card_px / 14), (255 * left,) * 3, -1, cv2.LINE_AA)
            page = cv2.multiply(page, cv2.resize(dark, (columns, rows)), scale=1 / 255)
        if self.flicker:  # a rolling shutter turns it into bands that drift
            for top in range(0, rows, 12):
                gain = 1 - self.flicker * (1 + np.sin(top / rows * 14 + t * 63)) / 2
                page[top : top + 12] = cv2.convertScaleAbs(page[top : top + 12], alpha=gain)
        if (self.light != 1).any():
            page = cv2.transform(page, np.diag(self.light))
        return page


def nudge(stage: Stage, arm: Arm, by: complex, turn: float, tidy: float, seconds: float) -> Steps:
    """Push the pile, and square it up by the share `tidy`. With no push, the hand just rests."""
    cards, top = stage.cards, stage.cards[-1]
    at = top.at - (0 if by else 0.4) * arm.side
    yield from arm.reach(at)
    for done in np.linspace(0, 1, round(seconds * FPS)):
        stage.cards = [
            moved(
                c,
                (by + (top.at - c.at) * tidy) * done,
                (turn + (top.angle - c.angle) * tidy) * done,
            )
            for c in cards
        ]
        yield [arm.hand(at + by * done)]
    yield from arm.leave(at + by)


def pass_shadow(stage: UnsteadyStage, side: complex, light_left: float, seconds: float) -> Steps:
    for along in np.linspace(-3, 3, round(seconds * FPS)):
        stage.shadow = (side * along, light_left)
        yield []
    stage.shadow = None


def switch_light(stage: UnsteadyStage, light: Picture, flicker: float) -> Steps:
    stage.light, stage.flicker = light, flicker
    yield []


def bump(stage: UnsteadyStage, aim: complex) -> Steps:
    start = stage.aim
    for wobble in (0.6, 1.3, 0.85, 1.05):
        stage.aim_at(start + (aim - start) * wobble)
        yield []
    stage.aim_at(aim)
