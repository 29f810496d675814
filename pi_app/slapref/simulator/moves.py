"""What players do at the table. A move is a generator of what is moving in each frame."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from slapref.core.clock import SECOND
from slapref.core.pictures import Picture
from slapref.devices.camera.frames import Frame
from slapref.simulator.stage import Sprite, Stage, hand, moved

FPS = 30
REACH = 2.6  # card lengths from the pile to where a hand is out of sight
EXPOSURE = 0.3  # of the time between frames
GRIP = 0.3  # from a card's middle to the fingertips

Steps = Iterator[list[Sprite]]
Move = tuple[float, Callable[[Stage], Steps]]  # when it starts, in seconds


@dataclass(frozen=True)
class Arm:
    side: complex  # points from the pile to the player
    skin: int

    def path(self, start: float, end: float, seconds: float) -> Iterator[tuple[complex, complex]]:
        """Yield places along the arm's line, slowing at the end, each with its blur."""
        steps = max(1, round(seconds * FPS))
        places = [(end + (start - end) * (1 - n / steps) ** 1.6) for n in range(steps + 1)]
        for before, now in pairwise(places):
            yield now * self.side, (now - before) * EXPOSURE * self.side * (now != end)

    def hand(self, at: complex, streak: complex = 0) -> Sprite:
        return hand(self.skin, at + GRIP * self.side, self.side, streak)

    def reach(self, at: complex, seconds: float = 0.25) -> Steps:
        for offset, streak in self.path(REACH, 0, seconds):
            yield [self.hand(at + offset, streak)]

    def stay(self, at: complex, seconds: float) -> Steps:
        for _ in range(round(seconds * FPS)):
            yield [self.hand(at)]

    def leave(self, at: complex, seconds: float = 0.25, to: float = REACH) -> Steps:
        for offset, streak in reversed(list(self.path(to, 0, seconds))):
            yield [self.hand(at + offset, streak)]


def flip(
    stage: Stage, arm: Arm, card: Sprite, flight: float = 0.27, hold: float = 0.1,
    leave: float = 0.25, reach: float = REACH,
) -> Steps:  # fmt: skip
    """Land a card `flight` seconds in. A short `reach` keeps the hand in view throughout."""
    for offset, streak in arm.path(reach, 0, flight):
        away = abs(offset) / reach
        flying = replace(
            moved(card, offset, 0.5 * away),
            width=1 - 0.7 * away,
            streak=streak,
            height=0.012 + 0.1 * away,
        )
        yield [flying, arm.hand(flying.at, streak)]
    stage.cards.append(card)
    yield from arm.stay(card.at, hold)
    yield from arm.leave(card.at, leave, reach)


def slide_under(stage: Stage, arm: Arm, card: Sprite) -> Steps:
    stage.cards.insert(0, card)
    for offset, streak in arm.path(REACH, 0, 0.7):
        stage.cards[0] = replace(moved(card, offset), streak=streak)
        yield [arm.hand(card.at + offset + 0.1 * arm.side, streak)]
    yield from arm.leave(card.at + 0.1 * arm.side)


def pick_up(stage: Stage, arm: Arm) -> Steps:
    if not (cards := stage.cards):
        return
    at = cards[-1].at - 0.35 * arm.side
    yield from arm.reach(at)
    for offset, streak in reversed(list(arm.path(REACH + 2, 0, 0.4))):
        stage.cards = [replace(moved(card, offset), streak=streak) for card in cards]
        yield [arm.hand(at + offset, streak)]
    stage.cards = []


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


def pass_shadow(stage: Stage, side: complex, light_left: float, seconds: float) -> Steps:
    for along in np.linspace(-3, 3, round(seconds * FPS)):
        stage.shadow = (side * along, light_left)
        yield []
    stage.shadow = None


def switch_light(stage: Stage, light: Picture, flicker: float) -> Steps:
    stage.light, stage.flicker = light, flicker
    yield []


def bump(stage: Stage, aim: complex) -> Steps:
    for wobble in (0.6, 1.3, 0.85, 1.05):
        start, stage.aim = stage.aim, stage.aim + (aim - stage.aim) * wobble
        yield []
        stage.aim = start
    stage.aim = aim


def filmed(
    stage: Stage, moves: Iterable[Move], linger: float = 1.5, more: Callable[[], list[Move]] = list
) -> Iterator[Frame]:
    """Yield the frames of these moves, and of any that `more` returns meanwhile."""
    waiting = sorted(moves, key=lambda move: -move[0])
    active: list[Steps] = []
    frame, quiet = 0, 0
    while waiting or quiet < linger * FPS:
        waiting[:0] = reversed(more())
        while waiting and waiting[-1][0] * FPS <= frame:
            active.append(waiting.pop()[1](stage))
        steps = [(move, next(move, None)) for move in active]
        active = [move for move, sprites in steps if sprites is not None]
        moving = [sprite for _, sprites in steps for sprite in sprites or ()]
        yield Frame(frame * SECOND // FPS, stage.photograph(frame / FPS, moving))
        frame, quiet = frame + 1, 0 if active else quiet + 1
