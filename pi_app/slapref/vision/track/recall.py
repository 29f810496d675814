"""What has lately been seen of a centre pile, and whether a card is one that lay there before."""

from collections import deque

from slapref.core.clock import MS
from slapref.vision.detect.changes import Sight
from slapref.vision.detect.finder import Outline
from slapref.vision.mat import Area, Mat, holds
from slapref.vision.read.reading import Reader, Reading
from slapref.vision.track.arrival import FLOWN, OVER, UNMOVED, Arrival, Glimpse, alike, gap
from slapref.vision.track.glimpses import Glimpser
from slapref.vision.track.laid import AKIN, Laid
from slapref.vision.track.reach import brought_by, holder, seat_of, was_flying

WINDOW_CARDS = 2.8
ON_THE_PILE = 0.95  # cards from the top card
SHOWN = 33 * MS  # before it is first read, when its face was over the pile
CLASH = 115 * MS  # from one card to the soonest that another player's can lie on it
GONE = 200 * MS
TRIES = 8  # looks at a card in plain view before it is called unknown


class Recall:
    def __init__(self, reader: Reader, mat: Mat, area: Area) -> None:
        self.mat, self.area, self.glimpser = mat, area, Glimpser(reader)
        self.lying: list[Laid] = []
        self.sights: deque[tuple[int, Sight]] = deque(maxlen=16)
        self.arrivals: list[Arrival] = []
        self.seen_at = 0  # when the top card last was

    @property
    def top(self) -> Laid | None:
        return self.lying[-1] if self.lying else None

    def candidates(self, sight: Sight) -> list[Outline]:
        top = self.top
        if not top:
            return [each for each in sight.tops if holds(self.area, *each.centre)][:1]
        near = [
            each
            for each in sight.tops
            if 0.5 < each.size * WINDOW_CARDS / sight.window.side < 1.6
            and top.outline.distance(each) < ON_THE_PILE
        ]
        return sorted(near, key=top.outline.distance)[:2]

    def is_bared(self, arrival: Arrival, depth: int) -> bool:
        """Without its print to go by, the deeper it lay, the longer it must be read."""
        card, last = self.lying[-1 - depth], arrival.last
        likeness = card.likeness_under(last.sight, self.lying[-1]) if depth else None
        if likeness is not None and likeness > AKIN:
            return True
        if (
            likeness is not None
            and likeness < AKIN / 2
            and card.placed
            and len(arrival.glimpses) < TRIES
        ):
            return False
        return self.is_plain(arrival.last) and len(arrival.glimpses) > max(2, 2 * depth**2)

    def has_namesake(self, reading: Reading) -> bool:
        return any(card.reading.card == reading.card for card in self.lying)

    def is_plain(self, glimpse: Glimpse) -> bool:
        """The finder may take a blurred hand for the table, but not for a card."""
        top, sight = self.lying[-1], glimpse.sight
        if any(card.is_uncovered(sight, top) for card in self.lying[-2:-1]):
            return True
        plain = top.share(top.middle & sight.cards & ~sight.hand) >= 0.85 * top.share(top.middle)
        return plain and glimpse.visible > 0.8

    def depth_of(self, arrival: Arrival) -> int | None:
        """How many cards must have been taken off for this to be one that lay there before."""
        cards = enumerate(reversed(self.lying))
        return next((depth for depth, card in cards if self.is_card(arrival, card, depth)), None)

    def is_card(self, arrival: Arrival, card: Laid, depth: int) -> bool:
        first, reading = arrival.glimpses[0], arrival.reading
        if depth == 1 and not (card.reading.card or card.placed):  # it was covered unread
            brought = brought_by(first, self.earlier(first.t), self.mat) is not None
            new = brought or arrival.flew_to(card.outline)
            return bool(reading.rank) and not (new or self.has_namesake(reading))
        if not alike(card.reading, reading):
            return False
        namesake, flew = card.reading.card == reading.card, arrival.flew_to(card.outline)
        if not depth and card.placed and flew and card.outline.distance(first.outline) > OVER:
            return False  # a card that has landed does not come again
        if not depth and self._is_a_rivals(arrival, card):
            return False
        if card.is_where(arrival.last):
            return namesake or not flew
        if not depth and first.t - card.t < CLASH / 2:  # it was still settling
            return namesake or not flew
        if not namesake or self.mat.players == 2:  # one deck has no twins
            blurred = depth == 1 and not card.placed  # so that its suit may be wrong
            return (namesake or blurred) and not flew
        if depth:
            return not flew and (not card.placed or gap(card.outline, arrival.last.outline) < FLOWN)
        flew = flew or was_flying(first, self.earlier(first.t), self.mat)
        covers = card.shows_beside(arrival.last.sight, arrival.last.outline)
        return arrival.last.visible < 0.7 or not (flew or covers)

    def _is_a_rivals(self, arrival: Arrival, top: Laid) -> bool:
        """It is like the card that has just landed, but lies otherwise, in another's hand."""
        if top.seat is None or arrival.glimpses[0].t - top.t > GONE + CLASH:
            return False
        hands = [holder(each, self.mat) for each in arrival.glimpses]
        if sum(hand not in (None, top.seat) for hand in hands) < 2 or top.seat in hands:
            return False
        apart = gap(top.outline, arrival.last.outline)
        return apart > (FLOWN if top.reading.card == arrival.reading.card else UNMOVED)

    def earlier(self, before: int) -> list[Sight]:
        return [sight for t, sight in self.sights if before - GONE < t < before]

    def seat(self, arrival: Arrival) -> int | None:
        return seat_of(arrival, self.earlier(arrival.glimpses[0].t), self.mat)
