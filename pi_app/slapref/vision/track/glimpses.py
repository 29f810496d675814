"""Reads whatever is over a centre pile in one frame, trying harder as the cheap ways fail."""

from collections import deque
from collections.abc import Iterator, Sequence
from statistics import median

from slapref.vision.detect.changes import Sight
from slapref.vision.detect.finder import Outline, closer
from slapref.vision.read.reading import Reader, Reading
from slapref.vision.track.arrival import Glimpse
from slapref.vision.track.laid import Laid

JOKER = "JOKER"  # Slam has none, and a court card in the air can look like one


class Glimpser:
    def __init__(self, reader: Reader) -> None:
        self.before: Sight | None = None  # the pile as it last lay
        self._reader = reader
        self._sizes: deque[float] = deque(maxlen=25)

    def card_size(self, otherwise: float) -> float:
        return median(self._sizes or [otherwise])

    def quick(self, t: int, sight: Sight, outlines: Sequence[Outline]) -> Iterator[Glimpse]:
        for outline in outlines:
            yield from self._kept(t, sight, outline, self._reader.read(sight, outline))

    def thorough(self, t: int, sight: Sight, outline: Outline, attempt: int) -> Iterator[Glimpse]:
        yield from self._kept(t, sight, outline, self._reader.read(sight, outline, thorough=True))
        yield from self.closer(t, sight, outline, attempt)

    def closer(self, t: int, sight: Sight, outline: Outline, attempt: int) -> Iterator[Glimpse]:
        if found := closer(sight.picture, outline, attempt, self.before):
            yield from self._kept(t, sight, found[1], self._reader.read(*found, attempt > 1))

    def _kept(self, t: int, sight: Sight, outline: Outline, reading: Reading) -> Iterator[Glimpse]:
        if reading.card in (None, JOKER):
            return
        if reading.outline:  # part of a ten can be read as a whole card of half the size
            outline = reading.outline
            self._sizes.append(outline.size)
            if not 0.8 < outline.size / median(self._sizes) < 1.25:
                return
        yield Glimpse(t, reading, outline, sight)


def newest(glimpses: Iterator[Glimpse], lying: Sequence[Laid]) -> Glimpse | None:
    """A card that lay there before may be read from its corners, so any other is preferred."""
    old = None
    for glimpse in glimpses:
        if not any(card.is_where(glimpse) for card in lying):
            return glimpse
        old = old or glimpse
    return old
