"""What a seed chooses for a whole game: the players, their habits, the table and the camera."""

from dataclasses import dataclass
from enum import StrEnum

from numpy.random import Generator

from synthetic.paint import one_of

FIRST_ASIDE = 1000  # from this seed on, hands and decks are ones that lower seeds never use
NAMES = ("Ana", "Ben", "Cy", "Di")


class Habit(StrEnum):
    TURN = "turn"  # a card is turned over in the air, so its back shows first
    TOSS = "toss"
    ASKEW = "askew"
    BESIDE = "beside"  # now and then a card nearly misses the pile
    LINGER = "linger"
    QUICK = "quick"
    SLAP = "slap"  # hands come down on the pile as well as on the pads
    LEAN = "lean"
    SQUARE = "square"
    LIFT = "lift"  # the pile is lifted for a penalty card, which is otherwise slid under
    BAD_SCOOP = "bad-scoop"
    STOCKS = "stocks"
    CLUTTER = "clutter"
    TILT = "tilt"
    EXPOSURE = "exposure"
    FOCUS = "focus"
    LAMP = "lamp"
    BLUR = "blur"  # a slow shutter
    COMPRESSION = "compression"


USUAL = (Habit.TURN, Habit.SLAP, Habit.LIFT, Habit.STOCKS)


@dataclass(frozen=True)
class Style:
    players: tuple[str, ...]
    habits: frozenset[Habit]
    surface: str
    fps: int
    aside: bool


def choose_style(rng: Generator, seed: int) -> Style:
    return Style(
        players=NAMES[: one_of(rng, (2, 3, 3, 4))],
        habits=frozenset(h for h in Habit if rng.random() < (0.7 if h in USUAL else 0.4)),
        surface=one_of(rng, ("wood", "wood", "plain", "checks", "paper")),
        fps=one_of(rng, (15, 20, 24, 30, 30, 30, 30, 60)),
        aside=seed >= FIRST_ASIDE,
    )
