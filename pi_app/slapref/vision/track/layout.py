"""Reads the face-up cards in front of Slam's players, when the whole table is in view."""

from dataclasses import dataclass, field, replace
from itertools import pairwise

import numpy as np

from slapref.core.clock import MS
from slapref.core.observations import BACK, Layout, Seat
from slapref.core.pictures import Picture
from slapref.vision.detect.finder import Detection, LiveDetection, Outline, Window, closer
from slapref.vision.detect.thumbnail import Thumbnail
from slapref.vision.detect.views import UNIT_CARD, count
from slapref.vision.mat import Area, Mat, holds, in_pixels
from slapref.vision.read.reading import Reader, Reading

AT_REST = 130 * MS
STRIP = 0.7  # of the layout's depth
TRIES = 5


@dataclass
class Strip:
    area: Area
    cells: tuple[slice, slice]  # of the thumbnail
    moved_at: int = 0
    known: Thumbnail | None = None  # as it was when it was read
    cards: list[Reading] = field(default_factory=list)
    hidden: bool = False
    tries: int = 0


class PlayerLayout:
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
        detection = (LiveDetection, Detection)[strip.tries % 2](picture, window)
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
        reading = self._reader.read(detection, outline, thorough=attempt > 1)
        if not reading.card and (found := closer(detection.picture, outline, attempt)):
            reading = self._reader.read(*found, thorough=attempt > 0)
        return replace(reading, outline=reading.outline or outline)

    def _cards(self) -> list[Reading]:
        readings = [reading for strip in self._strips for reading in strip.cards]
        kept: list[Reading] = []
        for reading in sorted(readings, key=lambda each: each.card is None):
            here = reading.outline
            if here and all(o.outline and o.outline.distance(here) > 0.5 for o in kept):
                kept.append(reading)
        return kept


class LayoutWatcher:
    """Reads every player's layout."""

    def __init__(self, reader: Reader, mat: Mat, picture: Picture, thumbnail: Thumbnail) -> None:
        self._last = thumbnail.copy()
        self._layouts = [
            PlayerLayout(reader, Seat(player), in_pixels(area, picture.shape), thumbnail.cell)
            for player, area in enumerate(mat.layouts)
        ]

    def see(self, t: int, picture: Picture, thumbnail: Thumbnail) -> list[Layout[int]]:
        """Return the layouts that have changed."""
        moving = thumbnail.changes(self._last)
        self._last.cells[moving] = thumbnail.cells[moving]  # so that a slow change adds up
        return [seen for each in self._layouts for seen in each.see(t, picture, thumbnail, moving)]
