"""Watches a camera's frames for flips and pick-ups, doing as little as it can for each.

Every frame gets a thumbnail. Only if that has changed, by more than a hand that is leaving, is the
finder run, on a window around the pile; and only when a card that is not the old top card has come
to rest is it read.
"""

from dataclasses import replace

import cv2
import numpy as np

from slapref.core.clock import MS, NEVER
from slapref.core.errors import BadInputError
from slapref.core.pictures import Picture
from slapref.devices.camera.frames import Frame
from slapref.vision.detect.finder import Detection, Outline, Window
from slapref.vision.detect.thumbnail import Thumbnail
from slapref.vision.detect.views import FINDER_PX, count, grown
from slapref.vision.messages import Crop
from slapref.vision.read.reading import Reader
from slapref.vision.track.decoder import Decoder, PileEvent
from slapref.vision.track.evidence import Bare, Bump, Sighting
from slapref.vision.track.pile import Pile
from slapref.vision.track.top import SAME

NEAR = 1.45  # the side, in cards, of the square in which motion starts the finder
LINGER = 1400 * MS  # how long a still scene is searched, while something is unsettled

AT_REST = 90 * MS
# A card beside the pile may be a penalty on its way under, held by a hand that is out of frame.
ASIDE, ASIDE_AND_CUT_OFF = 400 * MS, 800 * MS
LONGEST_HOLD = 1500 * MS
MIDDLE = FINDER_PX // 2
SMALLEST = 8  # cells of the thumbnail


class OffPileWatcher:
    """Watches the rest of the table, for a card that misses the pile or is too small to find."""

    def __init__(
        self, t: int, picture: Picture, thumbnail: Thumbnail, top: Outline | None,
        earlier: Picture | None = None,
    ) -> None:  # fmt: skip
        """Start from `picture`, which may hold an arm. What is as it was `earlier` is ignored."""
        self.top = top
        self.undecided_since = NEVER
        self._picture = picture
        self._known, self._last = thumbnail.copy(), thumbnail.copy()
        self._earlier = None if earlier is None else Thumbnail(earlier)
        self._moved_at = np.full(thumbnail.cells.shape, t)
        self._due = t
        self._away = ~thumbnail.within(top.window(1.5)) if top else True

    def see(
        self, t: int, picture: Picture, thumbnail: Thumbnail, busy: bool
    ) -> tuple[Detection, Outline] | None:
        """Return a card that has lain long enough, untouched, where there was none."""
        moving = thumbnail.changes(self._last)
        if count(moving):
            self._moved_at[moving] = t
            self._last.cells[moving] = thumbnail.cells[moving]
        if busy:  # with the pile itself
            self.undecided_since = NEVER
        if t < self._due or busy:
            return None
        self._due, self.undecided_since = t + AT_REST, NEVER
        left = thumbnail.changes(self._known)
        if not count(left):
            return None
        left &= self._away & (t - self._moved_at >= AT_REST)
        if self._earlier:
            restored = left & ~thumbnail.changes(self._earlier)
            if count(left & ~restored) < SMALLEST / 2:
                self._known.cells[restored] = thumbnail.cells[restored]
                return None
        if count(left) < SMALLEST:
            return None
        joined = grown(left, 2).view(np.uint8)
        _, labels, blobs, middles = cv2.connectedComponentsWithStats(joined)
        largest = 1 + int(blobs[1:, 4].argmax())
        blob = left & (labels == largest)
        since = int(np.percentile(self._moved_at[blob], 30))
        if count(blob) >= SMALLEST and t - since < LONGEST_HOLD:
            side = (
                2.6 * self.top.size if self.top else 2 * blobs[largest, 2:4].max() * thumbnail.cell
            )
            x, y = (middles[largest] + 0.5) * thumbnail.cell
            if found := self._new_card(picture, Window(x, y, side).snapped()):
                self.undecided_since = since
                moving = t - self._moved_at[thumbnail.within(found[1].window(0.7))] < AT_REST
                if moving.any() or not self._has_lain(*found, t - since):
                    return None
                self._known.cells[blob] = thumbnail.cells[blob]
                return found
        self._known.cells[blob] = thumbnail.cells[blob]
        return None

    def _new_card(self, picture: Picture, window: Window) -> tuple[Detection, Outline] | None:
        for angle in (0, 0.8, 2):
            window = replace(window, angle=angle)
            earlier = Detection(self._picture, window)
            detection = Detection(picture, window, earlier)
            for outline in detection.tops[:3]:
                top, mask = self.top, window.mask(outline.points) & detection.clear
                apart = not top or (top.distance(outline) > 0.75 and outline.size > 0.7 * top.size)
                if apart and detection.agreement(earlier, mask) < SAME:
                    return detection, outline
            if not (detection.cards & detection.clear)[MIDDLE, MIDDLE]:
                break
        return None

    def _has_lain(self, detection: Detection, outline: Outline, time: int) -> bool:
        mask = detection.window.mask(outline.points)
        whole = count(mask & detection.clear) > 0.9 * count(mask)
        touched = count(mask & detection.hand) > 10
        return not self.top or (not touched and time >= (ASIDE if whole else ASIDE_AND_CUT_OFF))


class Watcher:
    def __init__(self, reader: Reader, box: Crop | None = None) -> None:
        self.complete = 0  # no call need wait for anything from before this time
        self.pile, self.decoder = Pile(reader), Decoder()
        self._box = box
        self._detected: Thumbnail | None = None
        self._known: Thumbnail | None = None  # at the last detection or motion
        self._passed: Frame | None = None  # the last frame, if it was not searched
        self._moved_at = 0
        self._off_pile: OffPileWatcher | None = None

    def see(self, frame: Frame) -> list[PileEvent]:
        t, picture, pile = frame.t, cropped(frame.picture, self._box), self.pile
        thumbnail = Thumbnail(picture)
        window = pile.before.window if pile.before else Window.whole(picture)
        earlier = pile.top.detection if pile.top else None
        near = pile.top.outline.window(NEAR) if pile.top and not pile.is_busy else window
        moved, leaving = self._motion(thumbnail, near)
        if moved:
            self._moved_at, self._known = t, thumbnail
        idle, passed, self._passed = t - self._moved_at, self._passed, None
        if moved and not leaving and passed and pile.top and not pile.is_busy:
            # The frame just before the pile is reached shows best whether a card is coming.
            pile.update(passed.t, Detection(passed.picture, window, pile.before), at_rest=False)
            window = pile.before.window if pile.before else window
        at_rest = idle >= AT_REST
        wanted = idle < LINGER and pile.needs_update(at_rest)
        if wanted and pile.search_for_hand() and self._detected:  # a resting hand shows nothing new
            wanted = count(thumbnail.changes(self._detected) & thumbnail.within(window)) > 1
        if (moved and not leaving) or wanted:
            self._known = self._detected = thumbnail
            pile.update(t, Detection(picture, window, pile.before), at_rest)
        else:
            self._passed = Frame(t, picture)
            if idle >= LINGER:
                pile.give_up()
        off_pile = self._watch_off_pile(t, picture, thumbnail, earlier)
        events = self._events(t)
        undecided = min(pile.undecided_since(t), off_pile.undecided_since)
        self.complete = max(self.complete, min(undecided, t + 1))
        return events

    def finish(self) -> list[PileEvent]:
        self.pile.finish()
        return self._events(NEVER)

    def _motion(self, thumbnail: Thumbnail, near: Window) -> tuple[bool, bool]:
        """Return whether anything has moved, and whether that is only a hand on its way out."""
        if not self._known:
            return True, False
        changes = thumbnail.changes(self._known)
        if count(changes) <= 1 or count(changes := changes & thumbnail.within(near)) <= 1:
            return False, False
        held = self.pile.search_for_hand()
        return True, bool(held and count(changes & ~thumbnail.under_a_hand(held)) <= 1)

    def _watch_off_pile(
        self, t: int, picture: Picture, thumbnail: Thumbnail, earlier: Detection | None
    ) -> OffPileWatcher:
        off_pile, pile = self._off_pile, self.pile
        if off_pile and (found := off_pile.see(t, picture, thumbnail, pile.is_busy)):
            pile.found_aside(off_pile.undecided_since, *found)
        top = pile.top.outline if pile.top else None
        changed = (earlier is None) != (top is None) or any(
            isinstance(each, Bump) or (isinstance(each, Sighting) and not each.alike)
            for each in pile.evidence
        )
        # A top card that has slid away lays bare the one beneath, which is no flip.
        slid = off_pile and off_pile.top and top and top.distance(off_pile.top) > 0.3
        if not off_pile or changed or slid:
            before = earlier.picture if earlier and top else None
            off_pile = self._off_pile = OffPileWatcher(t, picture, thumbnail, top, before)
        return off_pile

    def _events(self, t: int) -> list[PileEvent]:
        evidence, self.pile.evidence = self.pile.evidence, []
        # A call may have been made since the card seemed to come, so it counts from no earlier.
        stamped = [
            e if isinstance(e, Bare) else replace(e, t=max(e.t, self.complete)) for e in evidence
        ]
        return self.decoder.decide(t, stamped)


def cropped(picture: Picture, box: Crop | None) -> Picture:
    if not box:
        return picture
    x, y, width, height = box
    rows, columns = picture.shape[:2]
    if min(columns - x, rows - y) < 16:
        raise BadInputError(
            f"--pile lies outside the {columns}x{rows} picture. Give X,Y,W,H inside it."
        )
    return picture[y : y + height, x : x + width]
