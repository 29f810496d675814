"""Collects the readings of one card as it comes to a centre pile."""

from collections import defaultdict
from dataclasses import dataclass, replace

import numpy as np

from slapref.vision.detect.finder import Detection, Outline
from slapref.vision.detect.views import count
from slapref.vision.read.reading import Reading

# Distances are in cards.
LANDED = 0.1  # that it may move between two readings
FLOWN = 0.15
OVER = 0.55  # from the pile's middle
UNMOVED = 0.05


@dataclass(frozen=True)
class CardSample:
    t: int
    reading: Reading
    outline: Outline
    detection: Detection

    @property
    def visible(self) -> float:
        return visible(self.detection, self.outline)


class Arrival:
    def __init__(self, first: CardSample) -> None:
        self.samples = [first]
        self.disputed = False  # other frames gave it another rank

    def add(self, sample: CardSample) -> None:
        """Add a sample, keeping only the first and latest few, since each holds a frame."""
        self.samples.append(sample)
        del self.samples[4:-16]

    @property
    def last(self) -> CardSample:
        return self.samples[-1]

    @property
    def landed(self) -> bool:
        return any(gap(self.last.outline, each.outline) < LANDED for each in self.samples[:-1])

    @property
    def rested_at(self) -> int:
        return self.over_since(self.last.outline, 2 * LANDED)

    @property
    def reading(self) -> Reading:
        """The card by a vote of the samples, in which later and surer ones count for more."""
        votes: dict[str | None, float] = defaultdict(float)
        for place, each in enumerate(self.samples):
            votes[each.reading.card] += 1.3**place * each.reading.confidence**3
        card = max(votes, key=votes.__getitem__)
        readings = [each.reading for each in self.samples if each.reading.card == card]
        best = max(readings, key=lambda reading: reading.confidence)
        return replace(best, outline=self.last.outline)

    @property
    def path(self) -> complex:
        """The vector from where the card is to where it was first read, in cards."""
        first, last = self.samples[0].outline, self.last.outline
        return complex(*(first.centre - last.centre)) / last.size

    def flew_to(self, pile: Outline) -> bool:
        first, last = self.samples[0].outline, self.last.outline
        return abs(self.path) > FLOWN and pile.distance(first) > pile.distance(last)

    def over_since(self, pile: Outline, within: float = OVER) -> int:
        over = (each.t for each in self.samples if pile.distance(each.outline) < within)
        return next(over, self.last.t)

    def takes(self, sample: CardSample, pile: Outline) -> bool:
        """Whether a sample is of this card. Two may be alike, but a card does not fly back."""
        last = self.last
        if not alike(last.reading, sample.reading):
            return False
        step = last.outline.distance(sample.outline)
        if last.reading.agrees(sample.reading):
            return step < 0.3 or pile.distance(sample.outline) < pile.distance(last.outline)
        return gap(last.outline, sample.outline) < 0.2 or (step < 0.6 and not self._is_near(pile))

    def _is_near(self, pile: Outline) -> bool:
        return pile.distance(self.last.outline) < 0.3


def visible(detection: Detection, outline: Outline) -> float:
    mask = detection.window.mask(outline.points)
    return count(mask & ~detection.hand) / max(1, count(mask))


def alike(one: Reading, other: Reading) -> bool:
    """Whether rank and colour match. Blur can turn a club into a spade, but not a heart."""
    if not (one.rank and other.rank and one.card and other.card):
        return one.card is not None and one.card == other.card
    return one.rank == other.rank and (one.card[-1] in "CS") == (other.card[-1] in "CS")


def gap(one: Outline, other: Outline) -> float:
    """Return the mean distance between corners, in cards, whichever way up the two are."""
    if len(one.points) != 4 or len(other.points) != 4:
        return one.distance(other) / 3  # the finder's outlines are rough
    turns = (np.roll(other.points, turn, axis=0) for turn in (0, 2))
    return min(float(np.linalg.norm(one.points - p, axis=1).mean()) for p in turns) / one.size
