"""Reads the cards that come to a centre pile, and knows again those that lie there."""

from collections import defaultdict, deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from statistics import median

import numpy as np

from slapref.core.pictures import Picture
from slapref.vision.detect.finder import Detection, Outline, changed_share, closer
from slapref.vision.detect.views import count
from slapref.vision.read.reading import Reader, Reading
from slapref.vision.track.top import Top

# Distances are in cards.
LANDED = 0.1  # that it may move between two readings
FLOWN = 0.15
OVER = 0.55  # from the pile's middle
UNMOVED = 0.05

AKIN = 0.7  # agreement of the same print, with a shadow or a blurred hand on it
MIDDLE = 0.42  # cards around its centre, which any card played on it hides

JOKER = "JOKER"  # Slam has none, and a court card in the air can look like one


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
    """The readings of one card as it comes to the pile."""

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


@dataclass(frozen=True, eq=False)
class CentreCard(Top):
    t: int
    placed: bool = True  # False if it was last seen in the air
    seat: int | None = None  # whose hand brought it

    @cached_property
    def middle(self) -> Picture:
        rim = MIDDLE * self.outline.size * np.exp(2j * np.pi * np.arange(12) / 12)
        disc = self.detection.window.mask(
            self.outline.centre + np.column_stack([rim.real, rim.imag])
        )
        middle: Picture = self.known & disc
        return middle

    def shows(self, detection: Detection, where: Picture) -> bool:
        """Whether that part of its print lies just as it did."""
        now, then = detection.detail[where], self.detection.detail[where]
        same = len(now) > 100 and detection.agreement(self.detection, where) > 0.9
        return same and changed_share(now, then) < 0.02

    def mostly_shows(self, detection: Detection) -> bool:
        where = self.known & detection.clear
        return self.share(where) > 0.35 and self.shows(detection, where) and self.is_bare(detection)

    def is_bare(self, detection: Detection) -> bool:
        """Whether no card lies on it, judged by its middle, since its corners stick out."""
        where = self.middle & detection.clear
        if detection.window != self.detection.window or self.share(where) < 0.15:
            return False
        if self.detection.detail[where].std() < 0.04:  # one blank patch is like another
            if changed_share(detection.detail[where], self.detection.detail[where]) > 0.03:
                return False
            where = self.known & detection.clear
        return detection.agreement(self.detection, where) > AKIN

    def is_uncovered(self, detection: Detection, upper: "CentreCard") -> bool:
        return (self.likeness_under(detection, upper) or 0) > AKIN

    def likeness_under(self, detection: Detection, upper: "CentreCard") -> float | None:
        """Return the agreement of the print that `upper` hid, or None if too little shows."""
        where = self.known & upper.mask & detection.clear
        printed = self.share(where) > 0.17 and self.detection.detail[where].std() > 0.04
        return detection.agreement(self.detection, where) if printed else None

    def is_where(self, sample: CardSample) -> bool:
        """Whether a sample is this card, unmoved, by its outline or else by its print."""
        if not alike(self.reading, sample.reading):
            return False
        if gap(self.outline, sample.outline) < UNMOVED:
            return True
        detection = sample.detection
        where = self.known & detection.clear & detection.window.mask(sample.outline.points)
        now, then = detection.detail[where], self.detection.detail[where]
        # Only what has gone counts against it. A passing hand adds lines of its own.
        return self.share(where) > 0.1 and bool(now @ then > AKIN * (then @ then))


class Sampler:
    """Reads whatever is over the pile in one frame, trying harder as the cheap ways fail."""

    def __init__(self, reader: Reader) -> None:
        self.before: Detection | None = None  # the pile as it last lay
        self._reader = reader
        self._sizes: deque[float] = deque(maxlen=25)

    def card_size(self, otherwise: float) -> float:
        return median(self._sizes or [otherwise])

    def quick(
        self, t: int, detection: Detection, outlines: Sequence[Outline]
    ) -> Iterator[CardSample]:
        for outline in outlines:
            yield from self._kept(t, detection, outline, self._reader.read(detection, outline))

    def thorough(
        self, t: int, detection: Detection, outline: Outline, attempt: int
    ) -> Iterator[CardSample]:
        reading = self._reader.read(detection, outline, thorough=True)
        yield from self._kept(t, detection, outline, reading)
        yield from self.closer(t, detection, outline, attempt)

    def closer(
        self, t: int, detection: Detection, outline: Outline, attempt: int
    ) -> Iterator[CardSample]:
        if found := closer(detection.picture, outline, attempt, self.before):
            yield from self._kept(t, detection, found[1], self._reader.read(*found, attempt > 1))

    def _kept(
        self, t: int, detection: Detection, outline: Outline, reading: Reading
    ) -> Iterator[CardSample]:
        if reading.card in (None, JOKER):
            return
        if reading.outline:  # part of a ten can be read as a whole card of half the size
            outline = reading.outline
            self._sizes.append(outline.size)
            if not 0.8 < outline.size / median(self._sizes) < 1.25:
                return
        yield CardSample(t, reading, outline, detection)


def newest(samples: Iterator[CardSample], lying: Sequence[CentreCard]) -> CardSample | None:
    """Return the first sample of a new card, or else of one that lay there before."""
    old = None
    for sample in samples:
        if not any(card.is_where(sample) for card in lying):
            return sample
        old = old or sample
    return old
