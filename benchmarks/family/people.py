"""A player: where they sit, their two hands, and where their stock lies."""

import cmath
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.random import Generator

from family.style import Habit, Style
from family.table import Table
from family.tracks import Art, Easing, Pose, Track, smoothly
from synthetic.arms import SHAPES, TONES, Cutout, choose_cutout, dressed
from synthetic.paint import Colour, any_colour, one_of

ABOVE_CARDS = 1e6  # a hand's order, to which is added the time at which it came
SHOULDER = 8  # card lengths from the pile


@dataclass(frozen=True)
class Build:
    """How one player's arms look."""

    tone: str
    palm: float  # its radius in card lengths
    sleeve: Colour | None


def arm_art(rng: Generator, cutout: Cutout, build: Build, mirrored: bool) -> Art:
    arm, tips = dressed(rng, cutout, TONES[build.tone], build.sleeve, mirrored)
    return Art(arm, cutout.palm / build.palm, complex(0, tips))


class Hand:
    def __init__(self, shapes: dict[str, Art], side: complex, away: complex) -> None:
        self.side, self.away = side, away  # from the pile towards its shoulder; out of sight
        self.free = 0.0  # when it may next set off
        self._shapes = shapes
        self.track = Track(0, Pose(shapes["flat"], away, cmath.phase(side), order=ABOVE_CARDS))

    def move(
        self, start: float, end: float, at: complex, shape: str | None = None,
        height: float = 0.08, easing: Easing = smoothly,
    ) -> None:  # fmt: skip
        """Move the fingertips. A hand that takes a `shape` passes over those that are there."""
        now = self.track.pose(start)
        art, order = (self._shapes[shape], ABOVE_CARDS + end) if shape else (now.art, now.order)
        angle = cmath.phase(self.side) + cmath.phase(SHOULDER - at / self.side)
        self.track.move(start, end, Pose(art, at, angle, height, order), easing)
        self.free = end

    def leave(self, start: float, seconds: float = 0.4) -> None:
        self.move(start, start + seconds, self.away, height=0.5)
        self.free = start


@dataclass
class Player:
    build: Build
    side: complex  # from the pile towards them
    hand: Hand
    other_hand: Hand
    stock_at: complex
    stock: Track | None = None  # while they have cards


def seat_player(
    rng: Generator, folder: Path, style: Style, table: Table, side: complex, card_mm: float
) -> Player:
    sleeve = any_colour(rng) if rng.random() < 0.5 else None
    build = Build(one_of(rng, list(TONES)), rng.uniform(27, 42) / card_mm, sleeve)
    cutouts = {shape: choose_cutout(rng, folder, shape, style.aside) for shape in SHAPES}

    def hand(left: bool) -> Hand:
        towards = side * cmath.rect(1, 0.3 if left else -0.3)
        shapes = {shape: arm_art(rng, cutout, build, left) for shape, cutout in cutouts.items()}
        return Hand(shapes, towards, towards * (table.edge(towards) + 2.2))

    left_handed = rng.random() < 0.25
    beyond = rng.uniform(-0.5, 0.1) if Habit.STOCKS in style.habits else 1.2
    stock_at = side * max(1.9, table.edge(side) + beyond)
    return Player(build, side, hand(left_handed), hand(not left_handed), stock_at)


def seat_players(
    rng: Generator, folder: Path, style: Style, table: Table, card_mm: float
) -> list[Player]:
    seats = len(style.players)
    turns = rng.random() + np.arange(seats) / seats + rng.normal(0, 0.02, seats)
    return [
        seat_player(rng, folder, style, table, cmath.rect(1, 2 * np.pi * turn), card_mm)
        for turn in turns
    ]
