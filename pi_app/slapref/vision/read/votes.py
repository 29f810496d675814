"""Turns many readings from one photograph into a list of cards, each counted once."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from slapref.vision.detect.finder import Outline
from slapref.vision.read.reading import Reading

SAME_PLACE = 0.6  # the share of a card that two readings have in common, if they are of one card
SAME_RANK = 0.25  # the same, if they agree: twins that overlap so far count as one
TAKEN = 0.6  # the share of a reading that may lie on surer cards
SURE = 0.99


@dataclass(frozen=True)
class Vote:
    reading: Reading
    outline: Outline

    @property
    def name(self) -> str | None:
        return self.reading.rank or self.reading.card

    @property
    def weight(self) -> float:
        return float(-np.log10(1.0001 - self.reading.confidence))


def shared(one: Outline, other: Outline) -> float:
    """Return the share of the smaller outline that lies within the larger."""
    if one.distance(other) * one.size > one.size + other.size:
        return 0
    hulls = [cv2.convexHull(each.points.astype(np.float32)) for each in (one, other)]
    return cv2.intersectConvexConvex(hulls[0], hulls[1])[0] / min(one.size, other.size) ** 2


def weight(group: Sequence[Vote]) -> float:
    return sum(vote.weight for vote in group)


def grouped(votes: Sequence[Vote]) -> list[list[Vote]]:
    """Group the votes for one rank in one place: the best group first, and its surest vote."""
    groups: list[list[Vote]] = []
    for new in sorted(votes, key=lambda each: -each.weight):
        for group in groups:
            if group[0].name == new.name and shared(group[0].outline, new.outline) > SAME_RANK:
                group.append(new)
                break
        else:
            groups.append([new])
    return sorted(groups, key=weight, reverse=True)


def commonest(group: Sequence[Vote]) -> Vote:
    """Return the surest vote for the suit that has most weight."""
    return max(
        group, key=lambda one: weight([s for s in group if s.reading.card == one.reading.card])
    )


def settled(votes: Sequence[Vote]) -> list[Vote]:
    """Return the cards that were read often or surely enough, with no near rival."""
    groups = grouped(votes)
    cards: list[Vote] = []
    for place, group in enumerate(groups):
        best = group[0]
        rivals = [
            weight(other)
            for other in groups[place + 1 :]
            if shared(other[0].outline, best.outline) > SAME_PLACE
        ]
        taken = sum(shared(other[0].outline, best.outline) for other in groups[:place])
        proven = len(group) > 1 or best.reading.confidence > SURE
        if proven and taken < TAKEN and weight(group) > 2 * max(rivals, default=0):
            cards.append(commonest(group))
    return cards
