"""Keeps the last few seconds of frames, and writes pictures on a thread that nothing waits for."""

import queue
import shutil
import threading
import zipfile
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import cv2

from slapref.core.clock import MS, SECOND
from slapref.core.disk_space import has_spare_space, picture_folders
from slapref.core.files import replacing
from slapref.core.pictures import Picture
from slapref.devices.camera.frames import Frame

KEPT, APART = 4 * SECOND, 30 * MS
FILM_PX, PREVIEW_PX = 360, 640
MOST_FRAMES = 24
MOST_MB = 500  # of all matches' pictures


@dataclass(frozen=True)
class Clip:
    """Frames to keep. They are named by their match time, which began at `started_at`."""

    path: Path
    start: int
    end: int
    started_at: int


def shrunk(picture: Picture, longest: int) -> Picture:
    zoom = min(1, longest / max(picture.shape))
    return cv2.resize(picture, [max(1, round(side * zoom)) for side in picture.shape[1::-1]])


def packed(picture: Picture) -> Picture:
    """In half the memory: its colour is only as fine as a JPEG's will be."""
    rows, columns = picture.shape[:2]
    even = cv2.copyMakeBorder(picture, 0, rows % 2, 0, columns % 2, cv2.BORDER_REPLICATE)
    return cv2.cvtColor(even, cv2.COLOR_BGR2YUV_I420)


def jpeg(picture: Picture) -> bytes:
    return cv2.imencode(".jpg", picture, (cv2.IMWRITE_JPEG_QUALITY, 75))[1].tobytes()


class Darkroom:
    def __init__(self) -> None:
        self.clips: list[Clip] = []
        self._film: deque[Frame] = deque()
        self._jobs: queue.Queue[Callable[[], None] | None] = queue.Queue(8)
        self._thread = threading.Thread(target=self._work, daemon=True)
        self._thread.start()

    def see(self, t: int, picture: Picture) -> None:
        film = self._film
        if not film or t - film[-1].t >= APART:
            film.append(Frame(t, packed(shrunk(picture, FILM_PX))))
        while t - film[0].t > KEPT:
            film.popleft()
        for clip in [clip for clip in self.clips if clip.end <= t]:
            self._cut(clip)

    def preview(self, picture: Picture, path: Path) -> None:
        if self._jobs.empty():
            self._jobs.put(lambda: replace_file(path, jpeg(shrunk(picture, PREVIEW_PX))))

    def close(self) -> None:
        for clip in self.clips[:]:
            self._cut(clip)
        self._jobs.put(None)
        self._thread.join()

    def _cut(self, clip: Clip) -> None:
        self.clips.remove(clip)
        frames = [frame for frame in self._film if clip.start <= frame.t <= clip.end]
        with suppress(queue.Full):
            self._jobs.put_nowait(partial(store, clip, frames[:: 1 + len(frames) // MOST_FRAMES]))

    def _work(self) -> None:
        while job := self._jobs.get():
            with suppress(OSError):  # the journal tells of a full disk
                job()


def replace_file(path: Path, data: bytes) -> None:
    with replacing(path, sync=False) as draft:
        draft.write_bytes(data)


def store(clip: Clip, frames: list[Frame]) -> None:
    folder = clip.path.parent
    if not has_spare_space(folder):
        return
    if not folder.exists():
        folder.mkdir()
        make_room(folder.parent)
    with replacing(clip.path) as draft, zipfile.ZipFile(draft, "w") as archive:
        for frame in frames:
            picture = cv2.cvtColor(frame.picture, cv2.COLOR_YUV2BGR_I420)
            archive.writestr(f"{(frame.t - clip.started_at) // MS}.jpg", jpeg(picture))


def make_room(matches: Path) -> None:
    """The oldest matches lose their pictures, and keep all else."""
    used = 0
    for folder in reversed(picture_folders(matches)):
        used += sum(clip.stat().st_size for clip in folder.iterdir())
        if used > MOST_MB * 1_000_000:
            shutil.rmtree(folder)
