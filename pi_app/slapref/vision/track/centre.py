"""Follows one centre pile of Slam.

There is no rest: a card may show for three frames, between two hands. So whenever the top card's
print is not in plain view, whatever is over the pile is read, in the air too. A card counts once it
is read twice in one place, or once another has landed on it.
"""

from collections.abc import Iterator
from dataclasses import replace

from slapref.core.clock import MS, NEVER
from slapref.core.observations import Clear, Flip, Observation, TakeBack
from slapref.core.observations import Top as Named
from slapref.core.pictures import Picture
from slapref.vision.detect.changes import Sight
from slapref.vision.detect.finder import Outline, Window
from slapref.vision.mat import Area, Mat
from slapref.vision.read.reading import BACK, Reader, Reading
from slapref.vision.track import clashes
from slapref.vision.track.arrival import FLOWN, OVER, Arrival, Glimpse, visible
from slapref.vision.track.glimpses import newest
from slapref.vision.track.laid import Laid
from slapref.vision.track.recall import GONE, ON_THE_PILE, SHOWN, TRIES, WINDOW_CARDS, Recall
from slapref.vision.track.top import SAME, Fit

LONGEST_HOLD = 330 * MS
HIDDEN = 215 * MS  # long enough for a card to have landed unseen under the next
STALE = 150 * MS
REMEMBERED = 6  # cards, any of which may be uncovered again


class CentrePile:
    def __init__(self, reader: Reader, mat: Mat, number: int, area: Area) -> None:
        self.events: list[Observation] = []
        self.unsettled = True  # it wants another look, even if nothing stirs
        self._number, self._past = number, Recall(reader, mat, area)
        self._unread: list[int] = []  # when something lay in plain view, and could not be read
        self._still = 0  # looks in a row, of those, in which it did not move
        self._bare_since = NEVER
        self._gap_under_top = False  # a card may have landed unseen just before it

    @property
    def lying(self) -> list[Laid]:
        return self._past.lying

    @property
    def window(self) -> Window:
        if self.lying:
            return self.lying[-1].sight.window
        left, top, right, bottom = self._past.area
        side = max(1.15 * min(right - left, bottom - top), right - left, bottom - top)
        return Window(
            (left + right) / 2, (top + bottom) / 2, side * (1.3 if self._past.mat.whole else 1)
        )

    def complete(self, t: int) -> int:
        """No event from before this time is still to come."""
        first = min([t, *self._unread[:1], *(each.glimpses[0].t for each in self._past.arrivals)])
        return max(first - SHOWN, t - LONGEST_HOLD) if self.unsettled else t + 1

    def look(self, t: int, picture: Picture) -> None:
        sight, top = Sight(picture, self.window, self._past.glimpser.before), self._past.top
        if (
            self._past.sights and self._past.sights[-1][0] == self._past.seen_at
        ):  # nothing has stirred since
            self._past.seen_at = max(self._past.seen_at, t - SHOWN)
        self._past.sights.append((t, sight))
        if top and top.shows(sight, top.known):  # the finder need not run
            self._top_is_there(t)
            self.unsettled = not top.reading.card or bool(top.sight.hand[top.mask].any())
            if self.unsettled:
                self._improve(t, sight, top)
            return
        self.unsettled = True
        outlines = self._past.candidates(sight)
        if top and top.mostly_shows(sight):
            self._top_is_there(t)
            outlines = [each for each in outlines if each.distance(top.outline) > 0.25]
            if not outlines:
                return
        elif top and top.is_bare(sight):
            self._past.seen_at, self._unread = t, []
        elif (
            len(self.lying) > 1
            and (under := self.lying[-2]).reading.card
            and under.is_uncovered(sight, self.lying[-1])
        ):
            self._note(Glimpse(t, under.reading, under.outline, sight))
            return
        if glimpse := newest(self._glimpses(t, sight, outlines), self.lying):
            self._bare_since = NEVER
            self._note(glimpse)
        elif outlines:
            self._bare_since = NEVER
            self._puzzle_over(t, sight, outlines[0])
        else:
            self._mind_the_table(t, sight)

    def _top_is_there(self, t: int) -> None:
        self._past.seen_at, self._bare_since, self._unread = t, NEVER, []
        self._past.arrivals = [each for each in self._past.arrivals if t - each.last.t < STALE]

    def _improve(self, t: int, sight: Sight, top: Laid) -> None:
        """It was first seen with a hand on it, which may have misled, or could not be read."""
        if top.reading.card and sight.hand[top.mask].any():
            return
        again = self._past.glimpser.quick(t, sight, [top.outline])
        if not top.reading.card:
            again = self._past.glimpser.closer(t, sight, top.outline, t // MS % 5)
        reading = next((each.reading for each in again), top.reading)
        if reading.rank != top.reading.rank:
            sure = reading.confidence > 0.99 or not top.reading.card
            if sure and reading.rank and reading.card and not self._past.has_namesake(reading):
                self.events.append(Named(t, self._number, reading.card))
            else:
                reading = top.reading
        self.lying[-1] = Laid(reading, reading.outline or top.outline, sight, top.t)
        self._past.glimpser.before = sight

    def _glimpses(self, t: int, sight: Sight, outlines: list[Outline]) -> Iterator[Glimpse]:
        top = self._past.top
        outlines = [each for each in outlines if visible(sight, each) > 0.4]
        recent = [each.last.outline for each in self._past.arrivals[-1:] if t - each.last.t < GONE]
        recent = [each for each in recent if not top or top.outline.distance(each) < ON_THE_PILE]
        yield from self._past.glimpser.quick(t, sight, outlines + recent)
        if t == self._past.seen_at:
            return
        if not outlines and top and top.share(top.mask & sight.cards & ~sight.hand) > 0.5:
            outlines = [top.outline]
        for outline in outlines[:1]:
            yield from self._past.glimpser.thorough(t, sight, outline, len(self._unread))

    def _note(self, glimpse: Glimpse) -> None:
        top, t = self._past.top, glimpse.t
        pile = top.outline if top else glimpse.outline
        takers = (each for each in reversed(self._past.arrivals) if each.takes(glimpse, pile))
        arrival = next(
            (each for each in takers if not clashes.is_rival(self._past, glimpse, each, pile)), None
        )
        if arrival:
            arrival.add(glimpse)
        else:
            arrival = Arrival(glimpse)
            self._past.arrivals = [*self._past.arrivals[-REMEMBERED:], arrival]
        depth = self._past.depth_of(arrival)
        if depth == 0 and top and top.is_where(glimpse) and glimpse.visible > 0.85:
            self._past.seen_at, self._unread = t, []
        # A buried card's corner may be read while a hand hides the card on top of it.
        if depth is not None:
            plain = self._past.is_bared(arrival, depth)
        elif self._past.has_namesake(glimpse.reading):
            plain = glimpse.visible > 0.7 and len(arrival.glimpses) > 2
        else:
            plain = glimpse.visible > 0.6 or arrival.flew_to(pile)
        landed = arrival.landed and pile.distance(glimpse.outline) < ON_THE_PILE
        if landed and plain and not clashes.is_disputed(self._past, arrival):
            self._settle(arrival)

    def _settle(self, arrival: Arrival) -> None:
        """It has landed, and so have any that were over the pile before it."""
        arrival.disputed = clashes.is_disputed(self._past, arrival)
        self._trace_back(arrival)
        since = arrival.over_since(arrival.last.outline)
        others = [each for each in self._past.arrivals if each is not arrival]
        self._past.arrivals = [each for each in others if each.glimpses[0].t > since]
        for other in sorted(others, key=lambda each: each.last.t):
            lately = other.last.t > self._past.seen_at and other.glimpses[0].t <= since
            if lately and clashes.lay_under(self._past, other, arrival):
                self._decide(other, placed=False)
        if (
            self.lying
            and self._past.depth_of(arrival) is None
            and (under := clashes.unseen(self._past, arrival))
        ):
            self._decide(under, placed=False)
        self._decide(arrival, placed=arrival.landed)

    def _trace_back(self, arrival: Arrival) -> None:
        """It may have lain there for a while before it could be read."""
        last = arrival.last
        card = Laid(last.reading, last.outline, last.sight, last.t)
        if abs(arrival.path) < FLOWN:
            arrival.glimpses[:0] = [
                Glimpse(t, last.reading, last.outline, sight)
                for t, sight in self._past.sights
                if self._past.seen_at < t < arrival.glimpses[0].t and card.is_bare(sight)
            ]

    def _puzzle_over(self, t: int, sight: Sight, outline: Outline) -> None:
        if t == self._past.seen_at or visible(sight, outline) < 0.6:
            return
        mask = sight.window.mask(outline.points)
        still = any(sight.is_still(last, mask) for last in self._past.earlier(t)[-1:])
        self._unread.append(t)
        self._still = self._still + 1 if still else 0
        read = [
            each
            for each in self._past.arrivals
            if each.last.outline.distance(outline) < OVER
            and not self._past.has_namesake(each.reading)
        ]
        if read and sum(at > read[-1].last.t for at in self._unread) > 5:
            self._settle(read[-1])
        elif self._still >= TRIES and visible(sight, outline) > 0.95:
            top = self._past.top
            if top and top.find(sight, Fit(), search=True).agreement > SAME:  # it was only nudged
                self._rest(Glimpse(t, top.reading, outline, sight), replacing=1)
            elif outline.sureness > 0.75:
                self._past.arrivals = []
                self._decide(Arrival(Glimpse(t, Reading(), outline, sight)), placed=True)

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
            sure = len(arrival.glimpses) > 1 and not (bared or arrival.disputed)
            self._gap_under_top = unseen > 0
            self.events.append(
                Flip(shown, reading.card, self._past.seat(arrival), self._number, sure, unseen)
            )
        elif any(card.reading.card != BACK for card in self.lying):
            return  # a stock card, about to be turned
        replacing = 0 if depth is None else depth + 1
        self._rest(Glimpse(last.t, reading, last.outline, last.sight), replacing, placed)
        if depth is None:
            self.lying[-1] = replace(self.lying[-1], seat=self._past.seat(arrival))

    def _rest(self, glimpse: Glimpse, replacing: int, placed: bool = True) -> None:
        sight, outline = glimpse.sight, glimpse.outline
        size = self._past.glimpser.card_size(outline.size)
        window, wanted = sight.window, outline.window(WINDOW_CARDS * size / outline.size)
        astray = abs(complex(window.x - wanted.x, window.y - wanted.y)) > 0.45 * outline.size
        if (not self.lying or (placed and glimpse.visible > 0.85)) and (
            astray or not 0.8 < window.side / wanted.side < 1.25
        ):
            sight = Sight(sight.picture, wanted)
            self._past.lying = [
                replace(c, sight=Sight(c.sight.picture, wanted)) for c in self.lying
            ]
        kept = self.lying[: len(self.lying) - replacing]
        self._past.lying = [
            *kept[1 - REMEMBERED :],
            Laid(glimpse.reading, outline, sight, glimpse.t, placed),
        ]
        self._past.glimpser.before = sight
        self._top_is_there(glimpse.t if placed else glimpse.t + 2 * SHOWN)  # it had yet to land

    def _mind_the_table(self, t: int, sight: Sight) -> None:
        top = self._past.top
        if not top:
            self._top_is_there(t)
            self.unsettled = bool(self._past.arrivals)
            if not sight.hand.any() and not sight.cards.any():
                self._past.glimpser.before = sight
        elif top.share(top.mask & sight.clear) < 0.7 or top.share(top.mask & sight.cards) > 0.1:
            self._bare_since = NEVER
        elif t - (since := min(t, self._bare_since)) < GONE:
            self._bare_since = since
        else:
            self.events.append(Clear(since, self._number))
            self._past.lying, self._past.glimpser.before, self._past.arrivals = [], None, []
            self._top_is_there(t)
