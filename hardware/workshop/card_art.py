"""The print-and-play card: the simulator's slice of bread, on a square that is quick to cut."""

from dataclasses import replace

import cv2
import numpy as np

from slapref.core.observations import BACK
from slapref.core.pictures import Picture
from slapref.simulator import deck
from slapref.simulator.deck import CRUMB, CRUST, Pen
from slapref.vision.decks.deck_file import Lesson, TaughtDeck, lesson_from
from slapref.vision.detect.finder import Outline

CARD_MM = 63
CLOTH = "2b6cb0"


def back(pen: Pen) -> None:
    """Well inside the edge, since printers shift one side of a sheet against the other."""
    pen.oval(CLOTH, 50, 50, 40, frills=16, edge=False)
    pen.oval(deck.WHITE, 50, 50, 27, edge=False)
    pen.shape(CRUST, 31, 60, 50, 29, 69, 60)
    pen.shape(CRUMB, 38, 56, 50, 36, 62, 56, edge=False)
    pen.line("5cb83c", 4, 31, 64, 69, 64)


def edge_of(mask: Picture) -> Picture:
    contours, _ = cv2.findContours(mask.astype(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)
    points = contours[0][:, 0] + 0.5
    # A running mean takes out the pixels' steps, which would show in print.
    smooth: Picture = np.mean([np.roll(points, n, 0) for n in range(-5, 6)], axis=0)[::4]
    return smooth


def lesson(kind: str, square: bool) -> Lesson:
    page = np.full((deck.SIDE, deck.SIDE, 3), 255, np.uint8)
    bread = deck.bread()[1] > 127
    if kind == BACK:
        back(Pen(page))
    else:
        page[bread] = deck.face(kind)[bread, :3]
    corners = np.array([(0, 0), (1, 0), (1, 1), (0, 1)], float) * deck.SIDE
    room = deck.SIDE // 3
    table = cv2.copyMakeBorder(page, room, room, room, room, cv2.BORDER_REPLICATE)
    exact = lesson_from(kind, table, Outline((corners if square else edge_of(bread)) + room))
    return replace(exact, picture=exact.picture & 0xF8 | 4)  # fewer shades make a smaller file


def as_taught() -> TaughtDeck:
    """Cut square, or around the crust as the simulator's are."""
    kinds = (*deck.COUNTS, BACK)
    return TaughtDeck(
        [lesson(kind, square) for square in (False, True) for kind in kinds], deck.COUNTS
    )
