"""Follows one centre pile of Slam.

There is no rest: a card may show for three frames, between two hands. So whenever the top card's
print is not in plain view, whatever is over the pile is read, in the air too. A card counts once it
is read twice in one place, or once another has landed on it.
"""

from collections.abc import Iterator
from dataclasses import replace

from slapref.core.clock import MS, NEVER
from slapref.core.observations import BACK, Clear, Flip, Observation, TakeBack
from slapref.core.observations import Top as Named
from slapref.core.pictures import Picture
from slapref.vision.detect.finder import Detection, Outline, Window
from slapref.vision.mat import Area, Mat
from slapref.vision.read.reading import Reader, Reading
from slapref.vision.track import clashes
from slapref.vision.track.arrival import (
    FLOWN,
    OVER,
    Arrival,
    CardSample,
    CentreCard,
    newest,
    visible,
)
from slapref.vision.track.pile_history import (
    GONE,
    ON_THE_PILE,
    SHOWN,
    TRIES,
    WINDOW_CARDS,
    PileHistory,
)
from slapref.vision.track.top import SAME, Fit

LONGEST_HOLD = 330 * MS
HIDDEN = 215 * MS  # long enough for a card to have landed unseen under the next
STALE = 150 * MS
REMEMBERED = 6  # cards, any of which may be uncovered again


class CentrePile:
    def __init__(self, reader: Reader, mat: Mat, number: int, area: Area) -> None:
        self.events: list[Observation[int]] = []
        self.unsettled = True  # it needs an update, even if nothing moves
        self._number, self._past = number, PileHistory(reader, mat, area)
        self._unread: list[int] = []  # when something lay in plain view, and could not be read
        self._still = 0  # frames in a row, of those, in which it did not move
        self._bare_since = NEVER
        self._gap_under_top = False  # a card may have landed unseen just before it

    @property
    def lying(self) -> list[CentreCard]:
        return self._past.lying

    @property
    def window(self) -> Window:
        if self.lying:
            return self.lying[-1].detection.window
        left, top, right, bottom = self._past.area
        side = max(1.15 * min(right - left, bottom - top), right - left, bottom - top)
        return Window(
            (left + right) / 2, (top + bottom) / 2, side * (1.3 if self._past.mat.whole else 1)
        )

    def complete(self, t: int) -> int:
        """Return the time before which no event is still to come."""
        first = min([t, *self._unread[:1], *(each.samples[0].t for each in self._past.arrivals)])
        return max(first - SHOWN, t - LONGEST_HOLD) if self.unsettled else t + 1

    def update(self, t: int, picture: Picture) -> None:
        detection, top = Detection(picture, self.window, self._past.sampler.before), self._past.top
        if self._past.detections and self._past.detections[-1][0] == self._past.seen_at:
            self._past.seen_at = max(self._past.seen_at, t - SHOWN)  # nothing moved meanwhile
        self._past.detections.append((t, detection))
        if top and top.shows(detection, top.known):  # the finder need not run
            self._top_is_there(t)
            self.unsettled = not top.reading.card or bool(top.detection.hand[top.mask].any())
            if self.unsettled:
                detection.searched = True
                self._improve(t, detection, top)
            return
        self.unsettled = detection.searched = True
        outlines = self._past.candidates(detection)
        if top and top.mostly_shows(detection):
            self._top_is_there(t)
            outlines = [each for each in outlines if each.distance(top.outline) > 0.25]
            if not outlines:
                return
        elif top and top.is_bare(detection):
            self._past.seen_at, self._unread = t, []
        elif (
            len(self.lying) > 1
            and (under := self.lying[-2]).reading.card
            and under.is_uncovered(detection, self.lying[-1])
        ):
            self._note(CardSample(t, under.reading, under.outline, detection))
            return
        if sample := newest(self._samples(t, detection, outlines), self.lying):
            self._bare_since = NEVER
            self._note(sample)
        elif outlines:
            self._bare_since = NEVER
            self._note_unread(t, detection, outlines[0])
        else:
            self._check_for_clear(t, detection)

    def _top_is_there(self, t: int) -> None:
        self._past.seen_at, self._bare_since, self._unread = t, NEVER, []
        self._past.arrivals = [each for each in self._past.arrivals if t - each.last.t < STALE]

    def _improve(self, t: int, detection: Detection, top: CentreCard) -> None:
        """Read the top card again, if it was unread or first seen under a hand."""
        if top.reading.card and detection.hand[top.mask].any():
            return
        again = self._past.sampler.quick(t, detection, [top.outline])
        if not top.reading.card:
            again = self._past.sampler.closer(t, detection, top.outline, t // MS % 5)
        reading = next((each.reading for each in again), top.reading)
        if reading.rank != top.reading.rank:
            sure = reading.confidence > 0.99 or not top.reading.card
            if sure and reading.rank and reading.card and not self._past.has_same_card(reading):
                self.events.append(Named(t, self._number, reading.card))
            else:
                reading = top.reading
        self.lying[-1] = CentreCard(reading, reading.outline or top.outline, detection, top.t)
        self._past.sampler.before = detection

    def _samples(
        self, t: int, detection: Detection, outlines: list[Outline]
    ) -> Iterator[CardSample]:
        top = self._past.top
        outlines = [each for each in outlines if visible(detection, each) > 0.4]
        recent = [each.last.outline for each in self._past.arrivals[-1:] if t - each.last.t < GONE]
        recent = [each for each in recent if not top or top.outline.distance(each) < ON_THE_PILE]
        yield from self._past.sampler.quick(t, detection, outlines + recent)
        if t == self._past.seen_at:
            return
        if not outlines and top and top.share(top.mask & detection.cards & ~detection.hand) > 0.5:
            outlines = [top.outline]
        for outline in outlines[:1]:
            yield from self._past.sampler.thorough(t, detection, outline, len(self._unread))

    def _note(self, sample: CardSample) -> None:
        top, t = self._past.top, sample.t
        pile = top.outline if top else sample.outline
        takers = (each for each in reversed(self._past.arrivals) if each.takes(sample, pile))
        arrival = next(
            (each for each in takers if not clashes.is_rival(self._past, sample, each, pile)), None
        )
        if arrival:
            arrival.add(sample)
        else:
            arrival = Arrival(sample)
            self._past.arrivals = [*self._past.arrivals[-REMEMBERED:], arrival]
        depth = self._past.depth_of(arrival)
        if depth == 0 and top and top.is_where(sample) and sample.visible > 0.85:
            self._past.seen_at, self._unread = t, []
        # A buried card's corner may be read while a hand hides the card on top of it.
        if depth is not None:
            plain = self._past.is_bared(arrival, depth)
        elif self._past.has_same_card(sample.reading):
            plain = sample.visible > 0.7 and len(arrival.samples) > 2
        else:
            plain = sample.visible > 0.6 or arrival.flew_to(pile)
        landed = arrival.landed and pile.distance(sample.outline) < ON_THE_PILE
        if landed and plain and not clashes.is_disputed(self._past, arrival):
            self._settle(arrival)

    def _settle(self, arrival: Arrival) -> None:
        """Decide on a card that has landed, and on any that were over the pile before it."""
        arrival.disputed = clashes.is_disputed(self._past, arrival)
        self._trace_back(arrival)
        since = arrival.over_since(arrival.last.outline)
        others = [each for each in self._past.arrivals if each is not arrival]
        self._past.arrivals = [each for each in others if each.samples[0].t > since]
        for other in sorted(others, key=lambda each: each.last.t):
            lately = other.last.t > self._past.seen_at and other.samples[0].t <= since
            if lately and clashes.lay_under(self._past, other, arrival):
                self._decide(other, placed=False)
        new = self.lying and self._past.depth_of(arrival) is None
        if new and (under := clashes.unseen(self._past, arrival)):
            self._decide(under, placed=False)
        self._decide(arrival, placed=arrival.landed)

    def _trace_back(self, arrival: Arrival) -> None:
        """Add the earlier frames in which the card lay there, but could not be read."""
        last = arrival.last
        card = CentreCard(last.reading, last.outline, last.detection, last.t)
        if abs(arrival.path) < FLOWN:
            arrival.samples[:0] = [
                CardSample(t, last.reading, last.outline, detection)
                for t, detection in self._past.detections
                if self._past.seen_at < t < arrival.samples[0].t and card.is_bare(detection)
            ]

    def _note_unread(self, t: int, detection: Detection, outline: Outline) -> None:
        if t == self._past.seen_at or visible(detection, outline) < 0.6:
            return
        mask = detection.window.mask(outline.points)
        still = any(detection.is_still(last, mask) for last in self._past.earlier(t)[-1:])
        self._unread.append(t)
        self._still = self._still + 1 if still else 0
        read = [
            each
            for each in self._past.arrivals
            if each.last.outline.distance(outline) < OVER
            and not self._past.has_same_card(each.reading)
        ]
        if read and sum(at > read[-1].last.t for at in self._unread) > 5:
            self._settle(read[-1])
        elif self._still >= TRIES and visible(detection, outline) > 0.95:
            top = self._past.top
            if top and top.find(detection, Fit(), search=True).agreement > SAME:  # only nudged
                self._rest(CardSample(t, top.reading, outline, detection), replacing=1)
            elif outline.sureness > 0.75:
                self._past.arrivals = []
                self._decide(Arrival(CardSample(t, Reading(), outline, detection)), placed=True)

    def _decide(self, arrival: Arrival, placed: bool) -> None:
        reading, last, depth = arrival.reading, arrival.last, self._past.depth_of(arrival)
        over = arrival.over_since(last.outline) if reading.card else min([last.t, *self._unread])
        shown = max(over - SHOWN, self._past.seen_at)
        if depth is not None:
            self.events += [TakeBack(shown, self._number)] * depth
            if self.lying[-1 - depth].reading.card:
                reading = self.lying[-1 - depth].reading
            elif reading.card:
                self.events.append(Named(shown, self._number, reading.card))
        elif reading.card != BACK:
            unseen = max(0, arrival.rested_at - self._past.seen_at) // HIDDEN
            # A card that does not fly in may be one that landed unseen, and is now uncovered.
            bared = self._gap_under_top and abs(arrival.path) < FLOWN
            sure = len(arrival.samples) > 1 and not (bared or arrival.disputed)
            self._gap_under_top = unseen > 0
            self.events.append(
                Flip(shown, reading.card, self._past.seat(arrival), self._number, sure, unseen)
            )
        elif any(card.reading.card != BACK for card in self.lying):
            return  # a stock card, about to be turned
        replacing = 0 if depth is None else depth + 1
        self._rest(CardSample(last.t, reading, last.outline, last.detection), replacing, placed)
        if depth is None:
            self.lying[-1] = replace(self.lying[-1], seat=self._past.seat(arrival))

    def _rest(self, sample: CardSample, replacing: int, placed: bool = True) -> None:
        detection, outline = sample.detection, sample.outline
        size = self._past.sampler.card_size(outline.size)
        window, wanted = detection.window, outline.window(WINDOW_CARDS * size / outline.size)
        astray = abs(complex(window.x - wanted.x, window.y - wanted.y)) > 0.45 * outline.size
        if (not self.lying or (placed and sample.visible > 0.85)) and (
            astray or not 0.8 < window.side / wanted.side < 1.25
        ):
            detection = Detection(detection.picture, wanted)
            self._past.lying = [
                replace(c, detection=Detection(c.detection.picture, wanted)) for c in self.lying
            ]
        kept = self.lying[: len(self.lying) - replacing]
        self._past.lying = [
            *kept[1 - REMEMBERED :],
            CentreCard(sample.reading, outline, detection, sample.t, placed),
        ]
        self._past.sampler.before = detection
        self._top_is_there(sample.t if placed else sample.t + 2 * SHOWN)  # it had yet to land

    def _check_for_clear(self, t: int, detection: Detection) -> None:
        top = self._past.top
        if not top:
            self._top_is_there(t)
            self.unsettled = bool(self._past.arrivals)
            if not detection.hand.any() and not detection.cards.any():
                self._past.sampler.before = detection
        elif (
            top.share(top.mask & detection.clear) < 0.7
            or top.share(top.mask & detection.cards) > 0.1
        ):
            self._bare_since = NEVER
        elif t - (since := min(t, self._bare_since)) < GONE:
            self._bare_since = since
        else:
            self.events.append(Clear(since, self._number))
            self._past.lying, self._past.sampler.before, self._past.arrivals = [], None, []
            self._top_is_there(t)
