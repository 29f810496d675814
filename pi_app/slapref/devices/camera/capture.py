"""Takes frames on a thread of its own, so that it never waits for a card to be read."""

import threading
import time
from collections.abc import Iterator
from dataclasses import replace

from slapref.core.clock import MS, NEVER, SECOND, monotonic_ns
from slapref.devices.camera.frames import Camera, Frame

QUEUED_FRAMES = 8  # each is 2.8 MB
CLOSE = 28 * MS  # frames this near each other are worth watching only with time to spare


class Backlog:
    """A queue of frames, thinned evenly when full, since a gap could hide a whole flip."""

    def __init__(self) -> None:
        self.frames: list[Frame] = []
        self._taken_at = -NEVER

    def put(self, frame: Frame) -> None:
        self.frames.append(frame)
        if len(self.frames) > QUEUED_FRAMES:
            times = [self._taken_at, *(each.t for each in self.frames)]
            del self.frames[min(range(QUEUED_FRAMES), key=lambda n: times[n + 2] - times[n])]

    def take(self) -> Frame:
        while len(self.frames) > 1 and self.frames[0].t - self._taken_at < CLOSE:
            del self.frames[0]
        self._taken_at = self.frames[0].t
        return self.frames.pop(0)


class Capture:
    def __init__(self, camera: Camera, origin: int) -> None:
        self._backlog = Backlog()
        self._ended = False
        self._error: Exception | None = None
        self._changed = threading.Condition()
        threading.Thread(target=self._capture, args=(camera, origin), daemon=True).start()

    def _capture(self, camera: Camera, origin: int) -> None:
        try:
            for frame in camera.frames():
                if not camera.live:
                    time.sleep(max(0, origin + frame.t - monotonic_ns()) / SECOND)
                    self._put(frame)
                elif frame.t >= origin:
                    self._put(replace(frame, t=frame.t - origin))
        except Exception as error:  # noqa: BLE001 (raised again in the watching thread)
            self._error = error
        with self._changed:
            self._ended = True
            self._changed.notify()

    def _put(self, frame: Frame) -> None:
        with self._changed:
            self._backlog.put(frame)
            self._changed.notify()

    def __iter__(self) -> Iterator[Frame]:
        while True:
            with self._changed:
                self._changed.wait_for(lambda: self._backlog.frames or self._ended)
                if not self._backlog.frames:
                    break
                frame = self._backlog.take()
            yield frame
        if self._error:
            raise self._error
