"""Watches a Slam table: a thumbnail of every frame, and full-size crops of whatever has moved."""

from dataclasses import replace

from slapref.core.clock import MS
from slapref.core.observations import Observation, Seat
from slapref.core.pictures import Picture
from slapref.devices.camera.frames import Frame
from slapref.vision.detect.finder import Outline
from slapref.vision.detect.thumbnail import Thumbnail
from slapref.vision.detect.views import count
from slapref.vision.mat import Mat, in_pixels
from slapref.vision.messages import Box
from slapref.vision.read.reading import Reader
from slapref.vision.track.centre import CentrePile
from slapref.vision.track.layout import LayoutWatcher
from slapref.vision.track.watcher import cropped

LINGER = 700 * MS  # how long a still pile is searched, while something about it is unsettled
NEAR = 1.3  # the side, in cards, of the square in which motion starts the finder


class SlamWatcher:
    def __init__(self, reader: Reader, mat: Mat, box: Box | None = None) -> None:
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
