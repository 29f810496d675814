"""What to beat: find the contours in every whole frame, and read the largest each time."""

from functools import cached_property

import cv2
import numpy as np

from slapref.core.pictures import Picture
from slapref.devices.camera.frames import Frame
from slapref.vision.detect.finder import SIZE, Detection, Outline
from slapref.vision.read.reading import Reader
from slapref.vision.track.decoder import PileEvent
from slapref.vision.track.watcher import Watcher

SMALLEST = 0.01  # of the frame


class Unsearched(Detection):
    """So that reading it runs no finder."""

    @cached_property
    def clear(self) -> Picture:
        return np.ones(SIZE, bool)


def brightest(picture: Picture) -> Outline | None:
    # A card is bright in every colour, as wood and skin are not.
    blue, green, red = cv2.split(picture)
    grey = cv2.GaussianBlur(cv2.min(cv2.min(blue, green), red), (5, 5), 0)
    _, bright = cv2.threshold(grey, 160, 255, cv2.THRESH_BINARY)
    contours, _ = cv2.findContours(bright, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    large = [c for c in contours if cv2.contourArea(c) > SMALLEST * grey.size]
    return Outline(cv2.convexHull(max(large, key=cv2.contourArea))[:, 0] + 0.5) if large else None


class EveryFrame(Watcher):
    """A flip is a change of name, so it cannot see a twin."""

    def __init__(self, reader: Reader, *_: object) -> None:
        super().__init__(reader)
        self._card: str | None = None

    def see(self, frame: Frame) -> list[PileEvent]:
        self.complete, last = frame.t + 1, self._card
        if not (outline := brightest(frame.picture)):
            self._card = None
            return [PileEvent(frame.t, "clear")] if last else []
        reading = self._reader.read(Unsearched(frame.picture, outline.window(2)), outline)
        self._card = reading.card or last
        return [PileEvent(frame.t, "flip", self._card)] if self._card != last else []
