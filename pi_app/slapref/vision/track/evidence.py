"""What was seen of a pile, with no decision in it. Stored, it replays a clip in milliseconds.

Areas and distances are in cards, and shares and chances from 0 to 1.
"""

import cmath
from dataclasses import dataclass


@dataclass(frozen=True)
class Pose:
    centre: complex  # in pixels
    size: float  # the side, in pixels, of a square of the card's area
    angle: float | None = None  # known only for a card that was read

    def distance(self, other: "Pose") -> float:
        return abs(self.centre - other.centre) / self.size

    def turn(self, other: "Pose") -> float | None:
        """Return the angle between two poses, whichever way up the cards are."""
        if self.angle is None or other.angle is None:
            return None
        return abs(cmath.phase(cmath.rect(1, 2 * (self.angle - other.angle)))) / 2


@dataclass(frozen=True)
class Approach:
    """How a card came to where it is. `new` is the finder's chance that it was not there before."""

    new: float = 0  # at the end
    new_over: float = 0  # at most, while it lay partly on the old top card
    new_far: float = 0  # at most, while it was clear of that
    new_mean: float = 0
    flight: float = 0  # how far it came
    inward: float = 0  # how much nearer to the pile that brought it
    with_top: float = 0  # the most of the old top that lay in view, unmoved, while it was apart
    frames: float = 0  # in which it was seen, as a share of ten
    speed: float = 0  # at the end, in cards a frame
    visible: float = 1  # at the end
    rested: bool = False
    recognised: bool = False  # by its print, as a card that lay just there and was covered


@dataclass(frozen=True)
class Change:
    """How the pile differs from when it was last at rest."""

    gained: float = 0  # card, where there was table
    lost: float = 0  # table, where there was card
    overlap: float = 0  # of the card with the old top's place
    top_beside: float = 0  # print of the old top that lies unmoved beside the card
    pile_beside: float = 0  # the same, of the whole pile
    pile_shifted: float = 0  # print beside the card that is no longer what it was
    same_print: float = 0  # agreement, under the card, with what was there
    bared: float = 0  # the most of the pile's place that has shown the table since
    hand: float = 0  # the most hand that has been in view since
    hand_now: float = 0


@dataclass(frozen=True)
class Sighting:
    """A card has come to a place. It may be new, or one that was there before."""

    t: int  # when it came over that place
    track: int  # a card that is sighted again, once it is read or uncovered, has the same number
    card: str | None
    confidence: float
    pose: Pose
    sureness: float  # the finder's, that it is a card
    scale: float  # its size, against that of the cards before it
    off_centre: float  # from the middle of the pile
    last: Pose | None  # of the old top card; None if the table was bare
    approach: Approach
    change: Change
    came_from: complex = 0  # the way to whoever brought it; up to 1 long, as that is surer
    start: complex = 0  # where it was first seen, in pixels
    unseen_for: int = 0  # how long the pile had been out of sight when it came to rest
    relit: bool = False  # it lies where the top card lay, and the camera's settings have changed


@dataclass(frozen=True)
class Bare:
    """The pile is nowhere in view. It is repeated until the hands have left too."""

    t: int  # when it went
    now: int
    hands: bool


Evidence = Sighting | Bare
