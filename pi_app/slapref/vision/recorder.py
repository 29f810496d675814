"""Writes what the camera sees to a video, on a thread that nothing waits for."""

import queue
import threading
from pathlib import Path

import cv2

from slapref.core.clock import MS, SECOND
from slapref.core.disk_space import has_spare_space
from slapref.core.log import logged
from slapref.devices.camera.frames import Frame

MOST_MB = 2_000


class Recorder:
    def __init__(self, path: Path, started_at: int, apart: int) -> None:
        """Start a video, given the usual time between frames."""
        self._path, self._started_at, self._rate = path, started_at, 30 if apart > 25 * MS else 60
        self._frames: queue.Queue[Frame | None] = queue.Queue(8)
        self._thread = threading.Thread(target=self._write, daemon=True)
        self._thread.start()

    def see(self, frame: Frame) -> None:
        with logged(queue.Full):
            self._frames.put_nowait(frame)

    def close(self) -> None:
        self._frames.put(None)
        self._thread.join()

    def _write(self) -> None:
        """Write frames evenly spaced, repeating one for any that are missing."""
        video, last, written, fits = None, None, 0, True
        while frame := self._frames.get():
            if not video:
                size, codec = frame.picture.shape[1::-1], cv2.VideoWriter.fourcc(*"mp4v")
                video = cv2.VideoWriter(str(self._path), codec, self._rate, size)
            place = round((frame.t - self._started_at) * self._rate / SECOND)
            while fits and written <= place:
                video.write((frame if written == place else last or frame).picture)
                written += 1
                fits = bool(written % 100) or self._fits()
            last = frame
        if video:
            video.release()

    def _fits(self) -> bool:
        with logged(OSError):
            return self._path.stat().st_size < MOST_MB * 1_000_000 and has_spare_space(self._path)
        return False
