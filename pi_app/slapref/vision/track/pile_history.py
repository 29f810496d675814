"""What has lately been seen of a centre pile, and whether a card is one that lay there before."""

from collections import deque

from slapref.core.clock import MS
from slapref.core.observations import Seat
from slapref.vision.detect.finder import Detection, Outline
from slapref.vision.mat import Area, Mat, holds
from slapref.vision.read.reading import Reader, Reading
from slapref.vision.track.arrival import (
    AKIN,
    FLOWN,
    OVER,
    UNMOVED,
    Arrival,
    CardSample,
    CentreCard,
    Sampler,
    alike,
    gap,
)
from slapref.vision.track.hands import brought_by, holder, seat_of, was_flying

WINDOW_CARDS = 2.8
ON_THE_PILE = 0.95  # cards from the top card
SHOWN = 33 * MS  # before it is first read, when its face was over the pile
CLASH = 115 * MS  # from one card to the soonest that another player's can lie on it
GONE = 200 * MS
TRIES = 8  # frames of a card in plain view before it is called unknown


class PileHistory:
    def __init__(self, reader: Reader, mat: Mat, area: Area) -> None:
        self.mat, self.area, self.sampler = mat, area, Sampler(reader)
        self.lying: list[CentreCard] = []
        self.detections: deque[tuple[int, Detection]] = deque(maxlen=16)
        self.arrivals: list[Arrival] = []
        self.seen_at = 0  # when the top card last was

    @property
    def top(self) -> CentreCard | None:
        return self.lying[-1] if self.lying else None

    def candidates(self, detection: Detection) -> list[Outline]:
        top = self.top
        if not top:
            return [each for each in detection.tops if holds(self.area, *each.centre)][:1]
        near = [
            each
            for each in detection.tops
            if 0.5 < each.size * WINDOW_CARDS / detection.window.side < 1.6
            and top.outline.distance(each) < ON_THE_PILE
        ]
        return sorted(near, key=top.outline.distance)[:2]

    def is_bared(self, arrival: Arrival, depth: int) -> bool:
        """Whether a buried card is uncovered: by its print, or by more readings if it is deep."""
        card, last = self.lying[-1 - depth], arrival.last
        likeness = card.likeness_under(last.detection, self.lying[-1]) if depth else None
        if likeness is not None and likeness > AKIN:
            return True
        unlike = likeness is not None and likeness < AKIN / 2
        if unlike and card.placed and len(arrival.samples) < TRIES:
            return False
        return self.is_plain(arrival.last) and len(arrival.samples) > max(2, 2 * depth**2)

    def has_same_card(self, reading: Reading) -> bool:
        return any(card.reading.card == reading.card for card in self.lying)

    def is_plain(self, sample: CardSample) -> bool:
        """Whether a sample is in plain view, with no hand over the middle of the pile."""
        top, detection = self.lying[-1], sample.detection
        if any(card.is_uncovered(detection, top) for card in self.lying[-2:-1]):
            return True
        bare = top.middle & detection.cards & ~detection.hand
        plain = top.share(bare) >= 0.85 * top.share(top.middle)
        return plain and sample.visible > 0.8

    def depth_of(self, arrival: Arrival) -> int | None:
        """Return how many cards lay on this one, or None if it is new to the pile."""
        cards = enumerate(reversed(self.lying))
        return next((depth for depth, card in cards if self.is_card(arrival, card, depth)), None)

    def is_card(self, arrival: Arrival, card: CentreCard, depth: int) -> bool:
        first, reading = arrival.samples[0], arrival.reading
        if depth == 1 and not (card.reading.card or card.placed):  # it was covered unread
            brought = brought_by(first, self.earlier(first.t), self.mat) is not None
            new = brought or arrival.flew_to(card.outline)
            return bool(reading.rank) and not (new or self.has_same_card(reading))
        if not alike(card.reading, reading):
            return False
        same_card, flew = card.reading.card == reading.card, arrival.flew_to(card.outline)
        if not depth and card.placed and flew and card.outline.distance(first.outline) > OVER:
            return False  # a card that has landed does not come again
        if not depth and self._is_a_rivals(arrival, card):
            return False
        if card.is_where(arrival.last):
            return same_card or not flew
        if not depth and first.t - card.t < CLASH / 2:  # it was still settling
            return same_card or not flew
        if not same_card or self.mat.players == 2:  # one deck has no twins
            blurred = depth == 1 and not card.placed  # so that its suit may be wrong
            return (same_card or blurred) and not flew
        if depth:
            return not flew and (not card.placed or gap(card.outline, arrival.last.outline) < FLOWN)
        flew = flew or was_flying(first, self.earlier(first.t), self.mat)
        covers = card.shows_beside(arrival.last.detection, arrival.last.outline)
        return arrival.last.visible < 0.7 or not (flew or covers)

    def _is_a_rivals(self, arrival: Arrival, top: CentreCard) -> bool:
        """Whether a card like the one just landed lies otherwise, in another player's hand."""
        if top.seat is None or arrival.samples[0].t - top.t > GONE + CLASH:
            return False
        hands = [holder(each, self.mat) for each in arrival.samples]
        if sum(hand not in (None, top.seat) for hand in hands) < 2 or top.seat in hands:
            return False
        apart = gap(top.outline, arrival.last.outline)
        return apart > (FLOWN if top.reading.card == arrival.reading.card else UNMOVED)

    def earlier(self, before: int) -> list[Detection]:
        return [detection for t, detection in self.detections if before - GONE < t < before]

    def seat(self, arrival: Arrival) -> Seat | None:
        return seat_of(arrival, self.earlier(arrival.samples[0].t), self.mat)
