"""What was seen of a pile, with no decision in it. Stored, it replays a clip in milliseconds.

Areas and distances are in cards, unless they say otherwise.
"""

import cmath
from dataclasses import dataclass


@dataclass(frozen=True)
class Pose:
    centre: complex  # in pixels
    size: float  # the side, in pixels, of a square of the card's area
    angle: float | None  # known only for a card that was read

    def distance(self, other: "Pose") -> float:
        return abs(self.centre - other.centre) / self.size

    def turn(self, other: "Pose") -> float | None:
        """Return the angle between two poses, whichever way up the cards are."""
        if self.angle is None or other.angle is None:
            return None
        return abs(cmath.phase(cmath.rect(1, 2 * (self.angle - other.angle)))) / 2


@dataclass(frozen=True)
class Motion:
    """What the frames showed since the last card was at rest."""

    hand: float = 0  # the most hand that was in view
    beyond: float = 0  # the most card that showed beyond the pile
    further: float = 0  # the same, while the old top lay in view
    travel: float = 0  # how far the old top was followed
    bared: float = 0  # the most of its place that showed the table
    hidden: float = 0  # the most of it that was under a hand
    broken: bool = False  # its print was lost from plain view
    covered: bool = False  # and a further card had come by then
    sudden: bool = False  # it never moved, and a moment later its picture lay another way

    @property
    def card_came(self) -> bool:
        return bool(self.covered or self.sudden or self.further)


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
    touched: float = 0  # the share of the card that is under a hand


@dataclass(frozen=True)
class Sighting:
    """A card lies at rest. It may be new, or one that was there before."""

    t: int  # when it came over that place
    card: str | None
    confidence: float
    pose: Pose
    sureness: float  # the finder's, that it is a card
    last: Pose | None  # of the last sighting's card, as it last lay; None if the table was bare
    alike: bool  # to that card, by name or else by print
    motion: Motion
    change: Change
    bearing: float | None  # where the hand came from, in degrees clockwise from the top


@dataclass(frozen=True)
class Bare:
    """The pile is nowhere in view. It is repeated until the hands have left too."""

    t: int  # when it went
    now: int
    hands: bool


@dataclass(frozen=True)
class Bump:
    """The picture shifted, with no hand in view."""

    t: int


Evidence = Sighting | Bare | Bump
