"""Chooses when a card that is being followed is read, and how."""

from collections import deque

from slapref.core.clock import MS, NEVER
from slapref.vision.detect.finder import Detection, Memory, Outline, closer
from slapref.vision.read.reading import Reader, Reading
from slapref.vision.track.place import Place
from slapref.vision.track.top import Top
from slapref.vision.track.tracks import Track

IN_VIEW = 0.45  # the share of a card that must show for it to be read
MOSTLY = 0.55  # and for a slow, thorough reading to be worth trying
CERTAIN, FAIR = 0.99, 0.9  # a reading less sure than these needs a second, and a third
TRIES = 6  # readings of a card in plain view before it is called unknown
# In cards a frame: a speed at which few cards can be read, and one at which a card has landed.
BLURRED, SETTLING = 0.35, 0.06
RETRY = 130 * MS  # if no more of it shows


class TrackReader:
    def __init__(self, reader: Reader, place: Place, in_the_air: bool) -> None:
        self.covered: deque[Top] = deque(maxlen=2)  # known by their print if they are uncovered
        self._reader, self._place, self._in_the_air = reader, place, in_the_air

    def is_due(self, track: Track) -> bool:
        sample = track.last
        if sample.visible < IN_VIEW:
            return False
        soon, hidden = sample.t - track.tried_at < RETRY, sample.visible < 0.9
        if track.tries > 2 and soon and hidden and sample.visible < track.tried_visible + 0.03:
            return False
        speed = abs(track.velocity) if len(track.samples) > 1 else BLURRED
        legible = speed < (SETTLING if track.reading.confidence > CERTAIN else BLURRED)
        landing = self._in_the_air and legible and self._place.off_centre(sample.outline) < 0.9
        slow = track.slow_since != NEVER and not track.readings
        return track.still or (track.is_newcomer and (landing or slow))

    def knew(self, track: Track) -> bool:
        return self._uncovered(track) is not None

    def _uncovered(self, track: Track) -> Top | None:
        near = (old for old in self.covered if old.outline.distance(track.last.outline) < 0.4)
        return next((old for old in near if old.showing(track.detection) > 0.5), None)

    def read(self, track: Track, memory: Memory | None) -> Reading:
        """Read a card, in another way each time that it fails."""
        sample, doubts = track.last, sum(each.confidence < FAIR for each in track.readings)
        attempt = track.tries + doubts
        if old := self._uncovered(track):
            return old.reading
        view: tuple[Detection, Outline] | None = (track.detection, sample.outline)
        thorough = attempt > 1 and sample.visible > MOSTLY
        if attempt % 2:
            before = memory if attempt % 4 == 1 else None
            view = closer(track.detection.picture, sample.outline, attempt // 2, before)
        reading = self._reader.read(*view, thorough) if view else Reading()
        card = reading.outline or sample.outline
        if reading.by_detail and sample.visible < 0.99:
            # The finder may have missed the fingertip that decided it, so ask the other network.
            close = Detection(track.detection.picture, card.window(2.1))
            reading = self._reader.read(close, card)
        # Part of a ten can be read as a small card, and a close-up can stray to a neighbour.
        sized = self._place.fits(card) or not reading.outline or attempt >= TRIES - 2
        return reading if sized and sample.outline.distance(card) < 0.7 else Reading()

    def read_back(self, track: Track) -> Reading:
        """Read a card that has been covered, in the frames in which it landed."""
        for detection, sample in sorted(track.views, key=lambda view: -view[1].visible)[:4]:
            for attempt in range(2):
                view = closer(detection.picture, sample.outline, attempt)
                reading = self._reader.read(*view, thorough=True) if view else Reading()
                older = any(reading.card == old.reading.card for old in self.covered)
                if reading.outline and self._place.fits(reading.outline) and not older:
                    return reading
        return Reading()


def is_settled(track: Track) -> bool:
    """Whether a card that has just been read lies at rest, as well read as it will be."""
    if abs(track.velocity) > 0.3:  # its outline has jumped, perhaps to another card
        return False
    if track.tries:
        return track.still and track.plain_tries >= TRIES // (1 + bool(track.readings))
    *earlier, last = track.readings
    if track.reading.confidence < FAIR and len(earlier) < 2:
        return False
    if earlier and (before := earlier[-1].outline) and last.outline and last.is_like(earlier[-1]):
        return track.still or before.distance(last.outline) < 0.06
    return track.still and (last.confidence > CERTAIN or track.agreeing > 1)
