"""Weighs a sighting against the cards that are known to lie in the pile, and what is expected."""

import json
import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

from slapref.core.clock import MS, NEVER, SECOND
from slapref.core.observations import Due
from slapref.vision import MODELS
from slapref.vision.read.reading import are_alike
from slapref.vision.track.evidence import Approach, Pose, Sighting

WEIGHTS = MODELS / "tracker.json"  # models/fit_tracker.py writes them
SETTLED = 2500 * MS  # after which a card that was moved is at home in its new place
NO_HAND = 0.01

Features = dict[str, float]


@dataclass(frozen=True)
class Priors:
    """What the game knows."""

    twins: bool = True  # the deck holds equal cards
    take_backs: bool = False  # a card may be taken off the pile again
    due: Due | None = None


@dataclass(frozen=True)
class Away:
    """Whether the pile has left its place."""

    gone: bool
    held: bool  # another card was laid meanwhile
    back_at: int  # when it last came back
    paid: bool  # and that was for the penalty that is due


@dataclass(eq=False)
class Card:
    t: int  # when it was first sighted
    track: int
    name: str | None
    confidence: float
    pose: Pose
    home: Pose  # where it lay before it was last moved
    rested: bool
    moved_at: int = -NEVER

    @classmethod
    def of(cls, seen: Sighting) -> "Card":
        return cls(
            seen.t,
            seen.track,
            seen.card,
            seen.confidence,
            seen.pose,
            seen.pose,
            seen.approach.rested,
        )

    def carried(self, t: int) -> float:
        """Return how far it has lately been taken from its place."""
        return self.pose.distance(self.home) if t - self.moved_at < SETTLED else 0

    def lies_at(self, pose: Pose) -> bool:
        return pose.distance(self.pose) < 0.1 and (pose.turn(self.pose) or 0) < 0.12

    def move(self, seen: Sighting) -> None:
        if not self.rested or seen.off_centre < 0.6:
            self.home = seen.pose
        elif seen.pose.distance(self.pose) > 0.05:
            self.home = self.pose if seen.t - self.moved_at > SETTLED else self.home
            self.moved_at = seen.t
        self.pose, self.rested = seen.pose, seen.approach.rested


def namesake(seen: Sighting, pile: Sequence[Card]) -> Card | None:
    """Return the card of the pile that this is likeliest to be, if it is no new one."""
    same = [card for card in pile if seen.card and card.name == seen.card]
    untouched = seen.change.same_print > 0.75 or seen.change.hand < NO_HAND
    doubtful, old = untouched or seen.confidence < 0.95, seen.approach.new < 0.5
    misread = (card for card in pile[-2:] if doubtful or (old and card.confidence < 0.95))
    same = same or [card for card in misread if are_alike(card.name, seen.card)]
    return min(
        same,
        key=lambda c: min(map(seen.pose.distance, (c.pose, c.home))) - (c is pile[-1]),
        default=None,
    )


def nearness(gap: float | None, scale: float) -> float:
    return 0 if gap is None else math.exp(-gap / scale)


def ramp(value: float, low: float, high: float) -> float:
    return min(1, max(0, (value - low) / (high - low)))


def case_of(seen: Sighting, pile: Sequence[Card]) -> str:
    """Return which weights apply: to a card unread, or named as the top, an older or no card."""
    old = namesake(seen, pile)
    return (
        "unread"
        if not seen.card
        else "other"
        if not old
        else "twin"
        if old is pile[-1]
        else "older"
    )


def flew_onto_top(way: Approach) -> float:
    """Return how surely a card came from outside, while the top card lay still, and covered it."""
    return ramp(way.new_over, 0.3, 0.7) * ramp(way.with_top, 0.2, 0.6) * ramp(way.inward, 0.4, 1.2)


def signs_of_a_flip(seen: Sighting, old: Card | None) -> Features:
    way, change = seen.approach, seen.change
    return {
        "new": way.new,
        "new_over": way.new_over,
        "new_far": way.new_far * ramp(way.inward, 0, 0.5),
        "new_mean": way.new_mean,
        "flew_onto_top": flew_onto_top(way),
        "flight": ramp(way.flight, 0.1, 1) * way.new_mean,
        "with_top": ramp(way.with_top, 0, 0.4),
        "brought": min(1, way.brought),
        "frames": min(1, way.frames),
        "gained": ramp(change.gained - change.lost, 0, 0.3) * bool(seen.last),
        "top_beside": ramp(change.top_beside, 0.005, 0.06),
        "pile_beside": ramp(change.pile_beside - change.pile_shifted, 0, 0.1),
        "other_suit": bool(old and old.name != seen.card) * ramp(seen.confidence, 0.85, 0.98),
    }


def signs_against(
    seen: Sighting, pile: Sequence[Card], old: Card | None, priors: Priors, away: Away
) -> Features:
    way, change, pose, top = seen.approach, seen.change, seen.pose, pile[-1] if pile else None
    carried = ramp(top.carried(seen.t), 0.4, 0.9) if top else 0
    lifted = max(away.gone, away.held, carried, ramp(change.bared, 0.3, 0.7)) if pile else 0
    penalty, won = (
        priors.due == Due.PENALTY and not away.paid,
        priors.due == Due.PICK_UP and bool(pile),
    )
    unbrought = 1 - max(way.new, way.new_over)
    jostled = ramp(change.overlap, 0.85, 0.97) * ramp(change.pile_shifted, 0.03, 0.09)
    unturned = nearness(pose.turn(old.pose), 0.12) if old else 0
    unmoved = nearness(pose.distance(old.pose), 0.1) if old else 0
    # A twin leaves the rest of the old card where it lay; a card that is moved does not.
    moved_off = ramp(1 - change.overlap, 0.1, 0.4) * nearness(change.top_beside, 0.02)
    soon = nearness(abs(seen.t - top.t), 250 * MS) if top else 0
    return {
        "lifted": lifted * (not won),
        "lifted_for_penalty": lifted * penalty,
        "slid_under": penalty * max(1 - way.new, jostled),
        "just_back": ramp(seen.t - away.back_at, 1.2 * SECOND, 0.8 * SECOND) * away.paid,
        "beside_for_penalty": penalty * ramp(1 - change.overlap, 0.7, 0.9) * bool(seen.last),
        "being_picked_up": won and not away.gone,
        "uncovered_by_pick_up": won * unbrought,
        "uncovered_by_take_back": priors.take_backs * ramp(way.inward, 0.6, 0.2) * bool(old),
        "twin_in_a_race": priors.take_backs and bool(old and old is top and old.name == seen.card),
        "recognised": way.recognised,
        "no_twin": bool(old and not priors.twins),
        "misread": bool(old and old.name != seen.card) * ramp(change.same_print, 0.7, 0.9),
        "unmoved": unmoved * (1 - max(way.new_over, flew_onto_top(way))),
        "as_it_lay": unmoved * unturned * (1 - flew_onto_top(way)),
        "same_print": ramp(change.same_print, 0.7, 0.95) * (1 - flew_onto_top(way)),
        "top_missing": moved_off * bool(old),
        "lost": ramp(change.lost, 0.03, 0.3),
        "pile_shifted": ramp(change.pile_shifted, 0.02, 0.2) * unbrought,
        "still_landing": soon * (0.5 if top and top.rested else 1),
        "top_unread": bool(top and not top.name) * unbrought,
        "unrested": not way.rested,
        "passing": 0 if way.rested else ramp(way.speed, 0.05, 0.4),
        "appeared": ramp(way.flight, 0.35, 0.05) * nearness(change.top_beside, 0.03) * bool(old),
        "astray": ramp(seen.off_centre, 0.6, 1.5) * (not way.rested or not seen.card),
        "glimpsed": not way.rested and way.frames < 0.25,
        "unsure": ramp(1 - seen.sureness, 0.05, 0.3) * (not seen.card),
        "small": ramp(1 - seen.scale, 0.08, 0.35),
        "no_hand": change.hand < NO_HAND and bool(seen.last),
    }  # fmt: skip


def features_of(seen: Sighting, pile: Sequence[Card], priors: Priors, away: Away) -> Features:
    """Return what the weights multiply: up to 1 for a flip, and down to -1 against."""
    old = namesake(seen, pile)
    against = signs_against(seen, pile, old, priors, away)
    return {"bias": 1} | signs_of_a_flip(seen, old) | {k: -float(v) for k, v in against.items()}


@cache
def weights() -> dict[str, Features]:
    fitted: dict[str, Features] = json.loads(WEIGHTS.read_text())
    return fitted


def fitted_chance(case: str, features: Features, _: Sighting) -> float:
    """Return the chance that a sighting is a flip, by logistic regression."""
    odds = sum(weights()[case][name] * value for name, value in features.items())
    return 0.5 + 0.5 * math.tanh(odds / 2)
