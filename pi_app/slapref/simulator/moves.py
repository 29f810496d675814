"""What players do at the table. A move is a generator of what is moving in each frame."""

import cmath
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import pairwise

from slapref.core.clock import SECOND
from slapref.devices.camera.frames import Frame
from slapref.simulator.stage import Sprite, Stage, hand_picture, moved

FPS = 30
REACH = 2.6  # card lengths from the pile to where a hand is out of sight
EXPOSURE = 0.3  # of the time between frames
GRIP = 0.3  # from a card's middle to the fingertips

Steps = Iterator[list[Sprite]]
Move = tuple[float, Callable[[Stage], Steps]]  # when it starts, in seconds


def eased(start: complex, end: complex, seconds: float) -> list[tuple[complex, complex]]:
    """Return a place on the way for each frame, slowing at the end, each with its blur."""
    steps = max(1, round(seconds * FPS))
    places = [end + (start - end) * (1 - n / steps) ** 1.6 for n in range(steps + 1)]
    return [(at, 0 if at == end else (at - before) * EXPOSURE) for before, at in pairwise(places)]


@dataclass(frozen=True)
class Arm:
    side: complex  # points from the pile to the player
    skin: int

    def path(self, start: float, seconds: float) -> list[tuple[complex, complex]]:
        """Return offsets along the arm's line, from `start` in to 0, each with its blur."""
        return [(at * self.side, streak * self.side) for at, streak in eased(start, 0, seconds)]

    def hand(self, at: complex, streak: complex = 0) -> Sprite:
        fingertips, angle = at + GRIP * self.side, cmath.phase(self.side) - cmath.pi / 2
        return Sprite(hand_picture(self.skin), fingertips, angle, 5.6, streak=streak, height=0.05)

    def reach(self, at: complex, seconds: float = 0.25, far: float = REACH) -> Steps:
        for offset, streak in self.path(far, seconds):
            yield [self.hand(at + offset, streak)]

    def stay(self, at: complex, seconds: float) -> Steps:
        for _ in range(round(seconds * FPS)):
            yield [self.hand(at)]

    def leave(self, at: complex, seconds: float = 0.25, far: float = REACH) -> Steps:
        yield from reversed(list(self.reach(at, seconds, far)))


def flip(
    stage: Stage, arm: Arm, card: Sprite, flight: float = 0.27, hold: float = 0.1,
    leave: float = 0.25, reach: float = REACH,
) -> Steps:  # fmt: skip
    """Land a card `flight` seconds in. A short `reach` keeps the hand in view throughout."""
    for offset, streak in arm.path(reach, flight):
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
    for offset, streak in arm.path(REACH, 0.7):
        stage.cards[0] = replace(moved(card, offset), streak=streak)
        yield [arm.hand(card.at + offset + 0.1 * arm.side, streak)]
    yield from arm.leave(card.at + 0.1 * arm.side)


def pick_up(stage: Stage, arm: Arm) -> Steps:
    if not (cards := stage.cards):
        return
    at = cards[-1].at - 0.35 * arm.side
    yield from arm.reach(at)
    for offset, streak in reversed(arm.path(REACH + 2, 0.4)):
        stage.cards = [replace(moved(card, offset), streak=streak) for card in cards]
        yield [arm.hand(at + offset, streak)]
    stage.cards = []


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


class SimulatedCamera:
    live = False  # its frames are timed from the start, as a recording's are

    def __init__(
        self,
        table: Callable[[], Stage],
        moves: Iterable[Move],
        linger: float = 1.5,
        more: Callable[[], list[Move]] = list,
    ) -> None:
        self._frames = filmed(table(), moves, linger, more)

    def frames(self) -> Iterator[Frame]:
        return self._frames

    def close(self) -> None:
        pass
