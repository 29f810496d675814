"""Weighs a sighting against the cards that are known to lie in the pile."""

import json
import math
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from functools import cache

from slapref.core.clock import MS, NEVER
from slapref.vision import MODELS
from slapref.vision.track.evidence import Pose, Sighting

WEIGHTS = MODELS / "tracker.json"  # models/fit_tracker.py writes them
SETTLED = 2500 * MS  # after which a card that was moved is at home in its new place

Features = dict[str, float]


@dataclass(eq=False)
class Card:
    t: int  # when it was first sighted
    name: str | None
    pose: Pose
    home: Pose  # where it lay before it was last moved
    moved_at: int = -NEVER

    @classmethod
    def of(cls, seen: Sighting) -> "Card":
        return cls(seen.t, seen.card, seen.pose, seen.pose)

    def move(self, pose: Pose, t: int) -> None:
        if t - self.moved_at > SETTLED:
            self.home = self.pose
        if pose.distance(self.pose) > 0.05:
            self.moved_at = t
        self.pose = pose


def namesake(seen: Sighting, pile: Sequence[Card]) -> Card | None:
    """Return the nearest card of the pile that has this one's name."""
    same = (card for card in pile if seen.card and card.name == seen.card)
    return min(same, key=lambda card: seen.pose.distance(card.pose), default=None)


def is_unchanged(seen: Sighting) -> bool:
    """Whether the last card's print is where it lay, and no card was seen to come."""
    return seen.change.overlap > 0.3 and seen.change.same_print > 0.7 and not seen.motion.further


def never_left(seen: Sighting, pile: Sequence[Card]) -> bool:
    """Whether this is a card of the pile, just as it lay, with none seen to come."""
    older = namesake(seen, pile)
    if not older or seen.motion.covered:
        return False
    turn, distance = seen.pose.turn(older.pose), seen.pose.distance(older.pose)
    in_place = turn is not None and turn < 0.1 and distance < 0.1
    return in_place or (seen.change.same_print > 0.95 and distance < 0.3)


def carried(seen: Sighting, pile: Sequence[Card]) -> float:
    """Return how far the top card has lately been taken from its place."""
    return max(seen.motion.travel, pile[-1].pose.distance(pile[-1].home) if pile else 0)


def nearness(gap: float | None, scale: float) -> float:
    return 0 if gap is None else math.exp(-gap / scale)


def features_of(seen: Sighting, pile: Sequence[Card], gone: bool) -> Features:
    """Return what the weights multiply, each from 0 to 1."""
    older, pose, last = namesake(seen, pile), seen.pose, seen.last
    measured = asdict(seen.motion) | asdict(seen.change)
    features = {name: math.sqrt(min(1, max(0, value))) for name, value in measured.items()}
    return features | {
        "bias": 1,
        "mostly_bared": min(1, seen.motion.bared) ** 2,
        # A twin leaves the rest of the old card where it lay; a card that is moved does not.
        "top_missing": max(0, 1 - seen.change.overlap) * nearness(seen.change.top_beside, 0.03),
        "empty": not pile,
        "gone": gone,
        "carried": min(1, carried(seen, pile)),
        "unturned": nearness(pose.turn(last), 0.25) if last else 0,
        "unmoved": nearness(pose.distance(last), 0.1) if last else 0,
        "older": bool(older),
        "older_unturned": nearness(pose.turn(older.pose), 0.25) if older else 0,
        "older_unmoved": nearness(pose.distance(older.pose), 0.1) if older else 0,
        "unread": not seen.card,
        "unread_touched": 0 if seen.card else seen.change.touched,
        "unread_shifted": 0 if seen.card else features["lost"],
        "sureness": seen.sureness,
    }


@cache
def weights() -> dict[str, Features]:
    fitted: dict[str, Features] = json.loads(WEIGHTS.read_text())
    return fitted


def fitted_chance(case: str, features: Features, _: Sighting) -> float:
    """Return the chance that a sighting is a flip, by logistic regression."""
    odds = sum(weights()[case][name] * value for name, value in features.items())
    return 0.5 + 0.5 * math.tanh(odds / 2)
