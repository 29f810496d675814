"""Short films of the simulated table."""

from functools import cache, partial

import cv2
import numpy as np

from disturbances import UnsteadyStage
from slapref.simulator import deck, moves
from slapref.simulator.game import sandwich_deck
from slapref.simulator.moves import Arm
from slapref.simulator.stage import Sprite, wood
from slapref.vision.decks.deck_file import reader_of

BELOW, LEFT, ABOVE = Arm(1j, 0), Arm(-1 + 0j, 1), Arm(-1j, 2)

sandwiches = cache(sandwich_deck)
reader = cache(lambda: reader_of(sandwiches().lessons))


def card(kind, at=0j, angle=0.3):
    return Sprite(deck.face(kind), at, angle)


def flip(t, kind, at=0j, angle=0.3, arm=BELOW, **pace):
    return t, partial(moves.flip, arm=arm, card=card(kind, at, angle), **pace)


def stage(size=(640, 480)):
    return UnsteadyStage(wood(np.random.default_rng(3), size), 180, 3)


def film(*script):
    return moves.filmed(stage(), script)


def photograph(path, *sprites):
    path.parent.mkdir(parents=True, exist_ok=True)
    cv2.imwrite(str(path), stage((400, 360)).photograph(0, list(sprites)))
    return path


def save_video(path, frames):
    video = cv2.VideoWriter(str(path), cv2.VideoWriter.fourcc(*"MJPG"), moves.FPS, (640, 480))
    for frame in frames:
        video.write(frame.picture)
    video.release()
    return path
