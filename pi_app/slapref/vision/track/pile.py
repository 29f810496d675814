"""Observes one pile, and gives evidence when a card comes to rest or the pile goes.

It compares each frame with the pile as it last lay at rest. Any card that differs from that is
followed and read. Whether it is a flip is for the decoder.
"""

from dataclasses import dataclass, replace
from itertools import count as counter

from slapref.core.clock import MS, NEVER, SECOND
from slapref.core.observations import BACK
from slapref.core.pictures import Picture
from slapref.vision.detect.finder import LiveDetection, Memory, Outline
from slapref.vision.detect.views import FINDER_PX, count, eroded
from slapref.vision.read.reading import Reader, Reading
from slapref.vision.track.evidence_writer import EvidenceWriter
from slapref.vision.track.pick_up import PickUpWatcher
from slapref.vision.track.place import GUESS, Place, is_cardlike
from slapref.vision.track.top import Top, is_same_print, is_still
from slapref.vision.track.track_reader import CERTAIN, IN_VIEW, TrackReader, is_settled
from slapref.vision.track.tracks import OVER, Sample, Track, paired

TAKEN_AWAY = 1.5  # cards from the middle, beyond which an old card has left the pile
# How long a card is followed while it is out of sight: any card, and a new one under a hand.
LOST, LOST_UNDER_A_HAND = 120 * MS, 2500 * MS
HAND = 0.02  # of the window; less is no hand


@dataclass(frozen=True)
class Pace:
    """How quick the game is."""

    patience: int = 2 * SECOND  # the longest that a call waits for a card to be read
    reading: int = 2 * SECOND  # from its landing until it counts unread
    racing: bool = False  # a card may be covered as it lands, so it is read in the air too


class Pile:
    def __init__(self, reader: Reader, pace: Pace, place: Place) -> None:
        self.evidence = EvidenceWriter(place)
        self.place, self.tracks = place, list[Track]()
        self.top: Top | None = None
        self.memory: Memory | None = None  # the scene when it was last at rest
        self.touched_at = -NEVER  # when an empty hand last came down on it
        self.unsettled = True  # it needs another look, even if nothing moves
        self._reader, self._pace = TrackReader(reader, place, pace.racing), pace
        self._numbers = counter()
        self._pick_up, self._touched_since = PickUpWatcher(), NEVER
        self._bare = True  # nothing has been laid since the pile went
        self._gone = False  # and the hands that took it have yet to leave

    def undecided_since(self, t: int) -> int:
        """Return when a card came that may yet be a flip, as far back as a call will wait."""
        since = min((each.over_since() for each in self._undecided()), default=NEVER)
        return max(since, t - self._pace.patience)

    def look(self, t: int, picture: Picture, at_rest: bool) -> None:
        """Take in a frame. `at_rest` says that nothing near has moved for a few frames."""
        detection = LiveDetection(picture, self.place.window, self.memory)
        seen = self._follow(t, detection)
        self._note_hands_and_table(t, detection, seen)
        for followed in seen:
            due = not self._is_old_top(followed) and self._reader.is_due(followed)
            track = self._read(followed) if due else followed
            if self._is_old_top(track):  # a hand or a shadow has passed over it
                self.tracks.remove(track)
            elif (
                self._pick_up.missed and track.last.outline.sureness <= GUESS and not track.readings
            ):
                continue  # there may be nothing there
            elif due and is_settled(track):
                self._settle(track)
                break
        for track in [each for each in self.tracks if each.last.t < t]:
            hidden = track.is_newcomer and detection.hand.any()
            if t - track.last.t > (LOST_UNDER_A_HAND if hidden else LOST):
                self._give_up(track)
        if not self.memory:
            self._rest(detection)
        elif self.memory.picture is not picture and not self.tracks:
            self._refresh(detection, self.memory, at_rest)
        going = self._gone or self._pick_up.bare_since != NEVER
        self.unsettled = bool(self.tracks) or going or not at_rest

    def hurry(self, t: int) -> None:
        """Report, as it is, any card that has landed and for which a call can wait no longer."""
        for track in self._undecided():
            if t - min(track.slow_since, track.last.t) >= self._pace.reading:
                self._report_early(track)

    def finish(self) -> None:
        """Report whatever is still being followed, since nothing more of it will be seen."""
        if still := [e for e in self.tracks if e.still and e.last.outline.sureness > GUESS]:
            self._settle(max(still, key=lambda each: (each.last.t, each.last.new)))
        for track in self.tracks[:]:
            self._give_up(track)
        if (since := self._pick_up.bare_since) != NEVER:
            self.evidence.bare(since, since, hands=False)
        self.unsettled, self._pick_up.bare_since = False, NEVER

    def found_aside(self, t: int, detection: LiveDetection, outline: Outline) -> None:
        """Read a card that was left outside the window, and report it."""
        if self.top and self.top.outline.distance(outline) < OVER:
            return
        track = Track(next(self._numbers), [self._sample(t, detection, outline)], detection)
        while track.tries < 3 and not track.readings:
            track.note(self._reader.read(track, None))
        if self.top and track.readings:  # the pile stays where it is
            self._report(track, track.reading, rested=True)
        elif not self.top and (track.readings or (is_cardlike(outline) and not self.place.size)):
            self._settle(track)

    def look_afresh(self, t: int, picture: Picture) -> None:
        """Take a frame for the same pile at rest, and read its top card if that was unread."""
        detection, top = LiveDetection(picture, self.place.window), self.top
        self._rest(detection, *((top.reading, top.outline) if top else ()))
        if top and not top.reading.card:
            self.evidence.relit = True
            detection = LiveDetection(picture, self.place.window, self.memory)
            sample = self._sample(t, detection, detection.nearest(top.outline) or top.outline)
            track = Track(next(self._numbers), [sample], detection)
            while track.tries < 3 and not track.readings:
                track.note(self._reader.read(track, None))
            if track.readings:
                self._settle(track)
            self.evidence.relit = False

    def _is_old_top(self, track: Track) -> bool:
        known = self.top and self.top.reading.card
        return bool(known and track.last.unchanged and not track.is_newcomer)

    def _is_near(self, card: Outline) -> bool:
        return self.place.off_centre(card) < TAKEN_AWAY

    def _undecided(self) -> list[Track]:
        unreported = (each for each in self.tracks if each.is_newcomer and not each.reported)
        return [e for e in unreported if e.slow_since != NEVER or self._is_near(e.last.outline)]

    def _sample(self, t: int, detection: LiveDetection, outline: Outline) -> Sample:
        mask, top, memory = detection.window.mask(outline.points), self.top, self.memory
        from_top = top.outline.distance(outline) if top else 1
        unchanged = memory and is_same_print(detection, memory, eroded(mask, 1))
        return Sample(
            t, outline, mask, count(mask & detection.clear) / max(1, count(mask)),
            detection.newness(mask), detection.arm(mask), from_top,
            top.showing(detection, mask) if top and from_top > 0.25 and not unchanged else 0,
            bool(unchanged),
        )  # fmt: skip

    def _follow(self, t: int, detection: LiveDetection) -> list[Track]:
        """Add each card in a frame to its track, or start one. Return those tracks."""
        cards, top = self.place.cards_in(detection, self.memory), self.top
        if (
            top
            and self._pick_up.missed
            and all(top.outline.distance(each) > OVER for each in cards)
        ):
            cards.append(Outline(top.outline.points, GUESS))
        samples = [self._sample(t, detection, each) for each in cards]
        samples = [
            s for s in samples if s.unchanged or not self._pick_up.is_table(detection, s.mask)
        ]
        pairs, seen = paired(self.tracks, samples, self.place.home), []
        for place, sample in enumerate(samples):
            if track := pairs.get(place):
                track.add(sample, detection, is_still(detection, track.detection, sample.mask))
            elif self._is_worth_following(sample):
                self.tracks.append(track := Track(next(self._numbers), [sample], detection))
            if track:
                seen.append(track)
        return sorted(seen, key=lambda each: -each.last.new)

    def _is_worth_following(self, sample: Sample) -> bool:
        if not sample.unchanged:
            return sample.new > 0.3 or (sample.visible > IN_VIEW and self._is_near(sample.outline))
        top = self.top  # one that is unread is read again when a hand has left it
        unread = top and not top.reading.card and sample.from_top < 0.3
        return bool(top and unread and sample.visible > top.share(top.face) + 0.35)

    def _note_hands_and_table(self, t: int, detection: LiveDetection, seen: list[Track]) -> None:
        top, hand = self.top, count(detection.hand) / FINDER_PX**2
        self.evidence.note_hand(hand)
        if not top:
            self.evidence.top_seen_at = t
            if self._gone:
                self._gone = hand > HAND
                self.evidence.bare(t, t, self._gone)
            return
        if top.share(top.face & detection.hand) > 0.3:
            self._touched_since = min(self._touched_since, t)
        if top.reading.card and top.showing(detection) > 0.3:
            self.evidence.top_seen_at = t
            self._pick_up.pile_shows()
            return
        older = [each.last.outline for each in seen if not each.is_newcomer]
        carried = any(each.sureness > GUESS and self._is_near(each) for each in older)
        has_gone = self._pick_up.has_gone(t, detection, top, carried)
        self.evidence.note_bared(self._pick_up.bared)
        if has_gone:
            self.evidence.bare(self._pick_up.bare_since, t, hands=True)
            self._bare, self._gone, self._pick_up.bare_since = True, True, NEVER
            self.memory = Memory.of(self._pick_up.table) if self._pick_up.table else None
            self._reader.covered.clear()
            self.tracks = [each for each in self.tracks if each.is_newcomer]
            self._rest(detection)

    def _read(self, track: Track) -> Track:
        """Read a card. Return its track, which is a new one if it has taken another's place."""
        reading = self._reader.read(track, self.memory)
        if track.is_another(reading, self._pace.racing):
            track = track.split(next(self._numbers))
            if self.top and reading.card == self.top.reading.card:  # the other went under it
                del track.samples[:-1]
            self.tracks.append(track)
        track.note(reading)
        return track

    def _settle(self, track: Track) -> None:
        """Report a card that lies at rest, after any that it has covered."""
        sample = track.last
        self.tracks = [each for each in self.tracks if each is not track]
        for other in [each for each in self.tracks if each.last.t < sample.t]:
            if track.continues(other):
                track.join(other)
                self.tracks.remove(other)
            else:
                self._give_up(other)
        self._report(track, track.reading, rested=True)
        if track.is_newcomer:
            self._touched_since, self._bare = NEVER, False
        self._rest(track.detection, *self._top_after(track))
        self.evidence.top_seen_at = sample.t

    def _top_after(self, track: Track) -> tuple[Reading | None, Outline | None]:
        """Return the top card, now that this one is at rest, and move the window to it."""
        sample, reading, top, new = track.last, track.reading, self.top, track.is_newcomer
        outline = reading.outline or sample.outline
        if top and not new and top.showing(track.detection) > 0.3:
            return top.reading, top.outline
        if reading.card == BACK or not (reading.card or (new and is_cardlike(outline))):
            if top and sample.from_top < 1:  # it has been moved or covered
                return Reading(), outline
            return (top.reading, top.outline) if top else (None, None)
        other = not (top and reading.is_like(top.reading))
        if top and top.reading.card and other and self._pace.racing and sample.from_top < OVER:
            self._reader.covered.append(top)
        if other or (new and not reading.card):
            self.place.add(outline, bool(reading.card))
        self.place.follow(outline, track.detection.picture)
        return reading, outline

    def _give_up(self, track: Track) -> None:
        self.tracks.remove(track)
        if track.is_newcomer and (not track.reported or track.readings):
            self._report_early(track)

    def _report_early(self, track: Track) -> None:
        """Report a card that was never read at rest, if it seemed to come down on the pile."""
        track.reported, racing = True, self._pace.racing
        off_centre, speed = self.place.off_centre(track.last.outline), abs(track.velocity)
        came_down = len(track.samples) > 1 and (off_centre < OVER or speed < 0.15)
        near = off_centre < (OVER if racing else TAKEN_AWAY)  # or it is bound for another pile
        if racing and near and came_down and not track.readings:
            reading = self._reader.read_back(track)
            if not (self.top and reading.card == self.top.reading.card):
                track.note(reading)
        reading = track.reading
        if not (track.agreeing > 1 or reading.confidence > CERTAIN or (racing and speed < 0.3)):
            reading = Reading()  # it can be named later, but not renamed
        if (near and (came_down or reading.card)) or (came_down and reading.card and not racing):
            self._report(track, reading, rested=False)
            if reading.card:
                self.evidence.top_seen_at = track.last.t

    def _report(self, track: Track, reading: Reading, rested: bool) -> None:
        self.evidence.sighting(track, reading, self.top, rested, self._reader.knew(track))

    def _refresh(self, detection: LiveDetection, memory: Memory, at_rest: bool) -> None:
        """Remember a frame in which the pile is as it was, if it shows more or is at rest."""
        top, more = self.top, count(detection.clear) - count(memory.clear)
        if (more > 100 or (at_rest and more >= 0)) and not detection.newcomers:
            if not top:
                self._rest(detection)
            elif top.showing(detection) > 0.9 * top.share(top.face):
                self._rest(detection, top.reading, top.outline)

    def _rest(
        self, detection: LiveDetection, reading: Reading | None = None, card: Outline | None = None
    ) -> None:
        """Take a frame for the pile at rest, with its top card if it has one."""
        if detection.window != self.place.window:
            detection = LiveDetection(detection.picture, self.place.window, self.memory)
        memory = Memory.of(detection, card, self.memory)
        self.evidence.restart()
        if card:  # or the finder would go on taking that print for cards
            memory = replace(memory, cards=memory.cards & ~self._pick_up.print_in(detection)[0])
        self.memory = memory
        self.top = Top(reading, card, detection, self.memory) if reading and card else None
        if self._touched_since != NEVER and self.top:
            self.touched_at = self._touched_since
        self._touched_since = NEVER
        self._bare &= not self.top
        if self._bare and count(detection.hand) < HAND * FINDER_PX**2 and not self.tracks:
            self._pick_up.table = detection
