"""Reads whatever is over a centre pile in one frame, trying harder as the cheap ways fail."""

from collections import deque
from collections.abc import Iterator, Sequence
from statistics import median

from slapref.vision.detect.finder import Detection, Outline, closer
from slapref.vision.read.reading import Reader, Reading
from slapref.vision.track.arrival import CardSample
from slapref.vision.track.centre_card import CentreCard

JOKER = "JOKER"  # Slam has none, and a court card in the air can look like one


class Sampler:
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
        yield from self._kept(
            t, detection, outline, self._reader.read(detection, outline, thorough=True)
        )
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
