"""A filmed game for timing: in each round two cards make a race, which is slapped and picked up."""

import math
import os
import time
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from unittest.mock import patch

import numpy as np

from baseline import EveryFrame
from disturbances import nudge
from slapref.core.clock import MS, SECOND
from slapref.devices.camera.frames import Frame
from slapref.devices.pads.edges import Edge
from slapref.simulator import deck, moves
from slapref.simulator.game import FLIGHT, arm_of, face_of, ringing
from slapref.simulator.moves import GRIP, REACH, Arm, Move
from slapref.simulator.stage import Sprite, Stage, wood

SIZE, CARD_PX = (1280, 720), 260
FIRST_S, ROUND_S = 8, 3.2  # the first leaves time to open a journal on a slow disk
SECOND_CARD_S, SLAP_S, PICK_UP_S = 0.9, 1.95, 2.2
LEAVE_S, STAY_S = 0.25, 0.7
EDGE = 0.5  # card lengths from a card's middle


class Palm(Arm):
    """It lays a card under a flat hand."""

    def hand(self, at: complex, streak: complex = 0) -> Sprite:
        return super().hand(at - 2 * GRIP * self.side, streak)


@dataclass(frozen=True)
class Laid:
    card: str
    start: int
    landed: int
    uncovered: int  # the first frame in which the fingertips have left it
    hidden: bool


@dataclass(frozen=True)
class Rounds:
    game: str
    count: int
    fps: int = 60
    hurried: bool = False
    baseline: bool = False
    covered: bool = False  # a hand comes down on the pile with the slap, and stays

    def played(self) -> tuple[list[Move], list[Laid], list[Edge], list[int]]:
        """What the hands do, the cards that they lay, the pads' edges, and the winning ones."""
        rng = np.random.default_rng(1)
        script, laid, edges, wins = list[Move](), list[Laid](), list[Edge](), list[int]()

        def lay(t: float, card: str, seat: int, hidden: bool) -> None:
            arm, hold = arm_of(seat, 2), 0.2 if hidden else 0.1
            arm = Palm(arm.side, arm.skin) if hidden else arm
            sprite = Sprite(face_of(card), complex(*rng.normal(0, 0.09, 2)), rng.uniform(0, 7))
            script.append((t, partial(moves.flip, arm=arm, card=sprite, hold=hold, leave=LEAVE_S)))
            with patch.object(moves, "FPS", self.fps):
                way_out = [abs(offset) for offset, _ in arm.path(REACH, LEAVE_S)][::-1]
            start = math.ceil(t * self.fps)
            landed = start + round(FLIGHT * self.fps)
            covered = sum(offset + (-GRIP if hidden else GRIP) < EDGE for offset in way_out)
            frames = (start, landed, landed + round(hold * self.fps) + covered)
            start, landed, uncovered = (frame * SECOND // self.fps for frame in frames)
            laid.append(Laid(card, start, landed, uncovered, hidden))

        if self.game == "slamwich":  # 55 cards leave one over
            lay(FIRST_S - 1.5, "muncher-1", 0, hidden=False)
        later = STAY_S * self.covered
        for number in range(self.count):
            t, leader = FIRST_S + number * (ROUND_S + later), number % 2
            first, second = self._race(rng)
            lay(t, first, leader, hidden=rng.random() < 0.5)
            lay(t + SECOND_CARD_S, second, 1 - leader, hidden=rng.random() < 0.5)
            wins.append(round((t + SLAP_S + rng.uniform(0, 0.05)) * SECOND))
            edges += ringing(rng, wins[-1], 1 - leader) + ringing(rng, wins[-1] + 90 * MS, leader)
            if self.covered:
                rest = partial(nudge, arm=arm_of(leader, 2), by=0, turn=0, tidy=0, seconds=later)
                script.append((t + SLAP_S - rng.uniform(0.2, 0.3), rest))
            script.append(
                (t + later + PICK_UP_S, partial(moves.pick_up, arm=arm_of(1 - leader, 2)))
            )
        return script, laid, edges, wins

    def _race(self, rng: np.random.Generator) -> list[str]:
        if self.game == "slamwich":
            thieves = [kind for kind in deck.COUNTS if kind.startswith("thief")]
            others = [kind for kind in deck.COUNTS if kind not in thieves]
            return [str(rng.choice(others)), str(rng.choice(thieves))]
        rank = rng.choice([*"A23456789", "10", *"JQK"])
        return [f"{rank}{suit}" for suit in rng.permutation(list("CDHS"))[:2]]


class RoundsCamera:
    """It is opened in the vision process, and draws its frames there."""

    def __init__(self, rounds: Rounds) -> None:
        self.live = rounds.hurried  # nothing paces a live camera's frames
        self._script = rounds.played()[0]
        self._stage = Stage(wood(np.random.default_rng(1), SIZE), CARD_PX, 1)
        patch.object(moves, "FPS", rounds.fps).start()
        if rounds.baseline:
            patch("slapref.vision.worker.Watcher", EveryFrame).start()

    def frames(self) -> Iterator[Frame]:
        # A real camera's frames cost no drawing, so that is done off the table's one core.
        if others := set(range(os.cpu_count() or 1)) - os.sched_getaffinity(0):
            os.sched_setaffinity(0, others)
        origin = time.monotonic_ns() * self.live
        for frame in moves.filmed(self._stage, self._script):
            yield replace(frame, t=origin + frame.t)

    def close(self) -> None:
        pass
