"""Writes previews, clips and videos of what the camera sees, on threads that nothing waits for."""

import queue
import shutil
import threading
import zipfile
from collections import deque
from collections.abc import Callable
from functools import partial
from pathlib import Path

import cv2

from slapref.core.clock import MS, SECOND
from slapref.core.disk_space import has_spare_space, over_cap, picture_folders
from slapref.core.errors import BadInputError
from slapref.core.files import replacing, save
from slapref.core.log import logged
from slapref.core.pictures import Picture
from slapref.devices.camera.frames import Frame
from slapref.vision.messages import Clip

KEPT, APART = 4 * SECOND, 30 * MS
CLIP_PX, PREVIEW_PX = 360, 640
MOST_FRAMES = 24
MOST_MB = 500  # of all matches' pictures

MOST_VIDEO_MB = 2_000


def shrunk(picture: Picture, longest: int) -> Picture:
    zoom = min(1, longest / max(picture.shape))
    return cv2.resize(picture, [max(1, round(side * zoom)) for side in picture.shape[1::-1]])


def packed(picture: Picture) -> Picture:
    """Halve a picture's memory, by keeping its colour only as fine as a JPEG's."""
    rows, columns = picture.shape[:2]
    even = cv2.copyMakeBorder(picture, 0, rows % 2, 0, columns % 2, cv2.BORDER_REPLICATE)
    return cv2.cvtColor(even, cv2.COLOR_BGR2YUV_I420)


def jpeg(picture: Picture) -> bytes:
    return cv2.imencode(".jpg", picture, (cv2.IMWRITE_JPEG_QUALITY, 75))[1].tobytes()


class ClipWriter:
    """Keeps the last few seconds of frames, and writes the clips that are `wanted` of them."""

    def __init__(self) -> None:
        self.wanted: list[Clip] = []
        self._recent: deque[Frame] = deque()
        self._jobs: queue.Queue[Callable[[], None] | None] = queue.Queue(8)
        self._thread = threading.Thread(target=self._work, daemon=True)
        self._thread.start()

    def see(self, t: int, picture: Picture) -> None:
        recent = self._recent
        if not recent or t - recent[-1].t >= APART:
            recent.append(Frame(t, packed(shrunk(picture, CLIP_PX))))
        while t - recent[0].t > KEPT:
            recent.popleft()
        for clip in [clip for clip in self.wanted if clip.end <= t]:
            self._cut(clip)

    def preview(self, picture: Picture, path: Path) -> None:
        if self._jobs.empty():
            self._jobs.put(lambda: save(path, jpeg(shrunk(picture, PREVIEW_PX)), sync=False))

    def close(self) -> None:
        for clip in self.wanted[:]:
            self._cut(clip)
        self._jobs.put(None)
        self._thread.join()

    def _cut(self, clip: Clip) -> None:
        self.wanted.remove(clip)
        frames = [frame for frame in self._recent if clip.start <= frame.t <= clip.end]
        with logged(queue.Full):
            self._jobs.put_nowait(partial(store, clip, frames[:: 1 + len(frames) // MOST_FRAMES]))

    def _work(self) -> None:
        while job := self._jobs.get():
            with logged(OSError, BadInputError):  # the journal tells of a full disk
                job()


def store(clip: Clip, frames: list[Frame]) -> None:
    folder = clip.path.parent
    if not has_spare_space(folder):
        return
    if not folder.exists():
        folder.mkdir()
        delete_old_clips(folder.parent)
    with replacing(clip.path) as draft, zipfile.ZipFile(draft, "w") as archive:
        for frame in frames:
            picture = cv2.cvtColor(frame.picture, cv2.COLOR_YUV2BGR_I420)
            archive.writestr(f"{(frame.t - clip.started_at) // MS}.jpg", jpeg(picture))


def delete_old_clips(matches: Path) -> None:
    """Delete the oldest matches' pictures, once all pass the limit."""
    for folder in over_cap(picture_folders(matches), MOST_MB):
        shutil.rmtree(folder)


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
            return self._path.stat().st_size < MOST_VIDEO_MB * 1_000_000 and has_spare_space(
                self._path
            )
        return False
