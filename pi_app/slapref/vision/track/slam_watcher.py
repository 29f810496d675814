"""Watches a Slam table: a thumbnail of every frame, and full-size crops of whatever has moved."""

from dataclasses import dataclass, field, replace
from itertools import pairwise

import numpy as np

from slapref.core.clock import MS
from slapref.core.observations import BACK, Layout, Observation, Seat
from slapref.core.pictures import Picture
from slapref.devices.camera.frames import Frame
from slapref.vision.detect.finder import Detection, Outline, Window, closer
from slapref.vision.detect.thumbnail import Thumbnail
from slapref.vision.detect.views import UNIT_CARD, count
from slapref.vision.mat import Area, Mat, holds, in_pixels
from slapref.vision.messages import Crop
from slapref.vision.read.reading import Reader, Reading
from slapref.vision.track.centre import CentrePile
from slapref.vision.track.watcher import cropped

AT_REST = 130 * MS
STRIP = 0.7  # of the layout's depth
TRIES = 3

LINGER = 700 * MS  # how long a still pile is searched, while something about it is unsettled
NEAR = 1.3  # the side, in cards, of the square in which motion starts the finder


@dataclass
class Strip:
    area: Area
    cells: tuple[slice, slice]  # of the thumbnail
    moved_at: int = 0
    known: Thumbnail | None = None  # as it was when it was read
    cards: list[Reading] = field(default_factory=list)
    hidden: bool = False
    tries: int = 0


class LayoutWatcher:
    """Reads a player's face-up cards, one strip at a time, as each strip comes to rest."""

    def __init__(self, reader: Reader, player: Seat, area: Area, cell: float) -> None:
        self._reader, self._player = reader, player
        left, top, right, bottom = area
        self._depth = min(right - left, bottom - top)
        across, down = (
            max(1, round(side / self._depth / STRIP)) for side in (right - left, bottom - top)
        )
        xs = np.linspace(left, right, 1 + (across if across > down else 1))
        ys = np.linspace(top, bottom, 1 + (down if down > across else 1))
        self._strips = [
            Strip(
                (x0, y0, x1, y1),
                np.s_[round(y0 / cell) : round(y1 / cell), round(x0 / cell) : round(x1 / cell)],
            )
            for x0, x1 in pairwise(xs)
            for y0, y1 in pairwise(ys)
        ]
        self._told = Layout(0, player, still=False)

    def see(
        self, t: int, picture: Picture, thumbnail: Thumbnail, moving: Picture
    ) -> list[Layout[int]]:
        """Return the layout if it has changed. One strip at most is read, so piles never wait."""
        for strip in self._strips:
            if count(moving[strip.cells]) > 1:
                strip.moved_at, strip.tries = t, 0
        stale = [strip for strip in self._strips if self._is_stale(strip, t, thumbnail)]
        if stale:
            self._read(stale.pop(), picture, thumbnail)
        busy = any(t - strip.moved_at < AT_REST or strip.hidden for strip in self._strips)
        cards = [reading.card for reading in self._cards()]
        faces = tuple(card for card in cards if card != BACK)
        layout = Layout(0, self._player, faces, cards.count(BACK), not (busy or stale))
        if layout == self._told:
            return []
        self._told = layout
        return [Layout(t, self._player, faces, layout.backs, layout.still)]

    def _is_stale(self, strip: Strip, t: int, thumbnail: Thumbnail) -> bool:
        if t - strip.moved_at < AT_REST or strip.tries >= TRIES:
            return False
        if not strip.known or any(not reading.card for reading in strip.cards):
            return True
        if not strip.tries and count(thumbnail.changes(strip.known)[strip.cells]):
            return True
        strip.tries = TRIES  # a hand only passed over it
        return False

    def _read(self, strip: Strip, picture: Picture, thumbnail: Thumbnail) -> None:
        left, top, right, bottom = strip.area
        window = Window(
            (left + right) / 2, (top + bottom) / 2, 1.55 * self._depth, 0.8 * strip.tries
        )
        detection = Detection(picture, window)
        inside = window.mask(UNIT_CARD * (right - left, bottom - top) + (left, top))
        strip.known, strip.hidden = thumbnail, count(detection.hand & inside) > 0.1 * count(inside)
        # A card on the line between two strips is read by both, and never by neither.
        margin = 0.08 * self._depth
        wider = (left - margin, top - margin, right + margin, bottom + margin)
        mine = [
            each
            for each in detection.tops
            if holds(wider, *each.centre) and each.size > self._depth / 5
        ]
        strip.cards = [self._reading(detection, outline, strip.tries) for outline in mine]
        strip.tries += 1

    def _reading(self, detection: Detection, outline: Outline, attempt: int) -> Reading:
        reading = self._reader.read(detection, outline, thorough=attempt > 0)
        if not reading.card and (found := closer(detection.picture, outline, attempt)):
            reading = self._reader.read(*found, thorough=True)
        return replace(reading, outline=reading.outline or outline)

    def _cards(self) -> list[Reading]:
        readings = [reading for strip in self._strips for reading in strip.cards]
        kept: list[Reading] = []
        for reading in sorted(readings, key=lambda each: each.card is None):
            here = reading.outline
            if here and all(o.outline and o.outline.distance(here) > 0.5 for o in kept):
                kept.append(reading)
        return kept


class SlamWatcher:
    def __init__(self, reader: Reader, mat: Mat, box: Crop | None = None) -> None:
        self.complete = 0  # no event from before this time is still to come
        self._reader, self._mat, self._box = reader, mat, box
        self._piles: list[CentrePile] = []
        self._layouts: list[LayoutWatcher] = []
        self._moved_at: list[int] = []
        self._last: Thumbnail | None = None

    @property
    def card(self) -> Outline | None:
        """The outline of any card that lies in the centre."""
        return next((pile.lying[-1].outline for pile in self._piles if pile.lying), None)

    def see(self, frame: Frame) -> list[Observation[int]]:
        t, picture = frame.t, cropped(frame.picture, self._box)
        thumbnail = Thumbnail(picture)
        if not self._last:
            self._lay_out(t, picture, thumbnail.cell)
            self._last = thumbnail.copy()
        moving = thumbnail.changes(self._last)
        self._last.cells[moving] = thumbnail.cells[moving]  # so that a slow change adds up
        events: list[Observation[int]] = []
        complete = t + 1
        for number, pile in enumerate(self._piles):
            near = pile.lying[-1].outline.window(NEAR) if pile.lying else pile.window
            if count(moving & thumbnail.within(near)) > 1:
                self._moved_at[number] = t
            idle = t - self._moved_at[number]
            if not idle or (pile.unsettled and idle < LINGER):
                pile.update(t, picture)
                complete = min(complete, pile.complete(t))
            events, pile.events = events + pile.events, []
        for layout in self._layouts:
            events += layout.see(t, picture, thumbnail, moving)
        events = [replace(event, t=max(event.t, self.complete)) for event in events]
        self.complete = max(self.complete, complete)
        return events

    def _lay_out(self, t: int, picture: Picture, cell: float) -> None:
        reader, mat = self._reader, self._mat
        for number, area in enumerate(mat.piles):
            self._piles.append(CentrePile(reader, mat, number, in_pixels(area, picture.shape)))
            self._moved_at.append(t)
        for player, area in enumerate(mat.layouts):
            self._layouts.append(
                LayoutWatcher(reader, Seat(player), in_pixels(area, picture.shape), cell)
            )
