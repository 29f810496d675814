"""Watches a camera's frames for flips and pick-ups, in every game, doing little for each frame.

Every frame gets a thumbnail. Only if that has changed near a pile is the finder run there, and only
a card that differs from the pile at rest is read.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from slapref.core.clock import MS, NEVER
from slapref.core.errors import BadInputError
from slapref.core.observations import Layout
from slapref.core.pictures import Picture
from slapref.devices.camera.frames import Frame, Settings
from slapref.vision.detect.finder import Memory, Window
from slapref.vision.detect.thumbnail import Thumbnail
from slapref.vision.detect.views import count
from slapref.vision.mat import Area, Mat, in_pixels
from slapref.vision.messages import Crop
from slapref.vision.read.reading import Reader
from slapref.vision.track.decoder import Decoder, PileEvent
from slapref.vision.track.history import Priors
from slapref.vision.track.layout import LayoutWatcher
from slapref.vision.track.metering import Meter
from slapref.vision.track.off_pile import OffPileWatcher
from slapref.vision.track.pile import Pace, Pile
from slapref.vision.track.place import Place
from slapref.vision.track.top import Top

AT_REST = 90 * MS
LINGER = 1400 * MS  # how long a still scene is looked at, while something is unsettled
# The least time between two looks at a pile: with a new card in view, with motion near it, and
# with motion further off.
FOLLOWING, WAITING, GLANCING = 28 * MS, 58 * MS, 150 * MS
LEISURELY, NO_GAME = Pace(), Priors()


@dataclass
class WatchedPile:
    """A pile, and when it was last looked at."""

    pile: Pile
    known: Thumbnail  # as at the last motion
    moved_at: int
    alone: bool  # so a card anywhere in its window is its own
    looked_at: int = -NEVER

    def see(self, t: int, picture: Picture, thumbnail: Thumbnail) -> None:
        pile = self.pile
        changes = thumbnail.changes(self.known)
        if count(changes) > 1 and count(changes & thumbnail.within(pile.place.window)) > 1:
            near = not pile.top or count(changes & thumbnail.within(pile.place.near)) > 1
            if near or pile.tracks:
                self.known, self.moved_at, pile.unsettled = thumbnail, t, True
            elif self.alone and t - self.looked_at >= GLANCING:
                self.known, self.looked_at = thumbnail, t
                pile.look(t, picture, at_rest=False)
                pile.unsettled, self.moved_at = bool(pile.tracks), t
        following = any(each.is_newcomer and each.last.t == self.looked_at for each in pile.tracks)
        if pile.unsettled and t - self.moved_at >= LINGER:
            pile.finish()
        elif pile.unsettled and t - self.looked_at >= (FOLLOWING if following else WAITING):
            self.looked_at = t
            pile.look(t, picture, at_rest=t - self.moved_at >= AT_REST)
        pile.hurry(t)


class Watcher:
    def __init__(
        self, reader: Reader, box: Crop | None = None, mat: Mat | None = None,
        pace: Pace = LEISURELY, priors: Priors = NO_GAME, meter: Meter | None = None,
    ) -> None:  # fmt: skip
        """Watch one pile, wherever it is in the `box`, or each pile and layout of a `mat`."""
        self.complete = 0  # no call need wait for anything from before this time
        self.priors, self.layouts = priors, list[Layout[int]]()  # those that the last frame changed
        self.watched: list[WatchedPile] = []
        self.decoders: Sequence[Decoder] = [Decoder() for _ in range(mat.players if mat else 1)]
        self._reader, self._box, self._mat, self._pace = reader, box, mat, pace
        self._layouts: LayoutWatcher | None = None
        self._off_pile: OffPileWatcher | None = None
        self._meter = meter or Meter()
        self._settings: Settings | None = None  # of the camera, when they last changed

    @property
    def top(self) -> Top | None:
        """The top card of the first pile that has one."""
        return next((each.pile.top for each in self.watched if each.pile.top), None)

    @property
    def memory(self) -> Memory | None:
        """The first pile, as it last lay at rest."""
        return self.watched[0].pile.memory if self.watched else None

    @property
    def touched_at(self) -> int:
        """When an empty hand last came down on a pile that nobody need touch."""
        return self.watched[0].pile.touched_at if self.watched and not self._mat else -NEVER

    def see(self, frame: Frame) -> list[PileEvent]:
        t, picture = frame.t, cropped(frame.picture, self._box)
        thumbnail = Thumbnail(picture)
        if not self.watched:
            self._lay_out(t, picture, thumbnail)
        if frame.settings:
            self._follow_settings(t, picture, thumbnail, frame.settings)
        for each in self.watched:
            each.see(t, picture, thumbnail)
        if self._off_pile:
            self._watch_off_pile(self._off_pile, t, picture, thumbnail)
        if self._layouts:
            self.layouts = self._layouts.see(t, picture, thumbnail)
        if frame.settings:
            piles = [each.pile for each in self.watched]
            tops, at_rest = [p.top for p in piles if p.top], not any(p.unsettled for p in piles)
            self._meter.see(t, picture, frame.settings, tops, at_rest)
        events = self._events(t)
        undecided = min(each.pile.undecided_since(t) for each in self.watched)
        self.complete = max(self.complete, min(undecided, t + 1))
        return events

    def finish(self) -> list[PileEvent]:
        for each in self.watched:
            each.pile.finish()
        self.layouts = []
        return self._events(NEVER)

    def _lay_out(self, t: int, picture: Picture, thumbnail: Thumbnail) -> None:
        places: list[tuple[Window, Area | None]] = [(Window.whole(picture).snapped(), None)]
        if mat := self._mat:
            areas = [in_pixels(area, picture.shape) for area in mat.piles]
            places = [(window_on(area, 1.3 if mat.whole else 1), area) for area in areas]
            self._layouts = (
                LayoutWatcher(self._reader, mat, picture, thumbnail) if mat.whole else None
            )
        else:
            self._off_pile = OffPileWatcher(t, picture, thumbnail)
        for place in places:
            pile = Pile(self._reader, self._pace, Place(*place))
            self.watched.append(WatchedPile(pile, thumbnail, t, alone=not self._mat))

    def _follow_settings(
        self, t: int, picture: Picture, thumbnail: Thumbnail, settings: Settings
    ) -> None:
        """Learn how the table looks when the camera has been corrected, since nothing has moved."""
        if self._settings and not settings.differs(self._settings):
            return
        self._settings = settings
        for each in self.watched:
            if each.pile.unsettled:
                each.pile.evidence.relit = True
            else:
                each.known = thumbnail
                each.pile.look_afresh(t, picture)
        if self._off_pile:
            self._off_pile = OffPileWatcher(t, picture, thumbnail)

    def _watch_off_pile(
        self, off_pile: OffPileWatcher, t: int, picture: Picture, thumbnail: Thumbnail
    ) -> None:
        pile = self.watched[0].pile
        window, size = pile.place.window, pile.place.size or 0
        # Only the middle of the window shows a card whole.
        watched = replace(window, side=window.side - 0.8 * size) if size else None
        busy = any(each.is_newcomer for each in pile.tracks)
        off_pile.note_motion(t, thumbnail)
        if not busy and (found := off_pile.search(t, picture, thumbnail, watched, size)):
            pile.found_aside(*found)

    def _events(self, t: int) -> list[PileEvent]:
        events = []
        for number, each in enumerate(self.watched):
            decided = self.decoders[number].decide(t, each.pile.evidence.take(), self.priors)
            events += [replace(event, pile=number) for event in decided]
        return events


def window_on(area: Area, margin: float) -> Window:
    left, top, right, bottom = area
    side = max(1.15 * min(right - left, bottom - top), right - left, bottom - top)
    return Window((left + right) / 2, (top + bottom) / 2, side * margin).snapped()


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
