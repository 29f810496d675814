"""Watches a camera's frames for flips and pick-ups, doing as little as it can for each.

Every frame gets a thumbnail. Only if that has changed, by more than a hand that is leaving, is the
finder run, on a window around the pile; and only when a card that is not the old top card has come
to rest is it read.
"""

from dataclasses import replace

from slapref.core.clock import MS
from slapref.core.errors import BadInputError
from slapref.core.pictures import Picture
from slapref.devices.camera.frames import Frame
from slapref.vision.detect.finder import Detection, Window
from slapref.vision.detect.thumbnail import Thumbnail
from slapref.vision.detect.views import count
from slapref.vision.messages import Box
from slapref.vision.read.reading import Reader
from slapref.vision.track.off_pile import AT_REST, OffPileWatcher
from slapref.vision.track.pile import Pile, PileEvent

NEAR = 1.45  # the side, in cards, of the square in which motion starts the finder
LINGER = 1400 * MS  # how long a still scene is searched, while something is unsettled


class Watcher:
    def __init__(self, reader: Reader, box: Box | None = None) -> None:
        self.complete = 0  # no event from before this time is still to come
        self.pile = Pile(reader)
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
        events = self._events()
        undecided = min(pile.undecided_since, off_pile.undecided_since)
        self.complete = max(self.complete, min(undecided, t + 1))
        return events

    def finish(self) -> list[PileEvent]:
        self.pile.finish()
        return self._events()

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
        # A top card that has slid away lays bare the one beneath, which is no flip.
        slid = off_pile and off_pile.top and top and top.distance(off_pile.top) > 0.3
        if not off_pile or pile.events or slid:
            before = earlier.picture if earlier and top else None
            off_pile = self._off_pile = OffPileWatcher(t, picture, thumbnail, top, before)
        return off_pile

    def _events(self) -> list[PileEvent]:
        events, self.pile.events = self.pile.events, []
        return [replace(event, t=max(event.t, self.complete)) for event in events]


def cropped(picture: Picture, box: Box | None) -> Picture:
    if not box:
        return picture
    x, y, width, height = box
    rows, columns = picture.shape[:2]
    if min(columns - x, rows - y) < 16:
        raise BadInputError(
            f"--pile lies outside the {columns}x{rows} picture. Give X,Y,W,H inside it."
        )
    return picture[y : y + height, x : x + width]
