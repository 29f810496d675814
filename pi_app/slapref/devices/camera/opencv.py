"""Takes frames from a webcam or a video file, through OpenCV."""

import sys
from collections.abc import Iterator
from pathlib import Path

import cv2

from slapref.core.clock import MS, SECOND
from slapref.core.errors import BadInputError
from slapref.core.pictures import hushed
from slapref.devices.camera.containers import is_whole
from slapref.devices.camera.frames import RATE, SIZE, Frame, capture_time

PAST_DAMAGE = 600  # frames that are tried after one that cannot be decoded
PERMISSION = {
    "win32": "In Settings, Privacy, Camera, let desktop apps use it.",
    "darwin": "In System Settings, Privacy, Camera, let Terminal use it.",
}


def webcams() -> dict[int, str]:
    """Return the webcams' names, by number."""
    from cv2_enumerate_cameras import enumerate_cameras, supported_backends

    usual = (cv2.CAP_V4L2, cv2.CAP_MSMF, cv2.CAP_AVFOUNDATION)  # each platform's numbers differ
    found = (cam for api in usual if api in supported_backends for cam in enumerate_cameras(api))
    # On a Pi, most video devices are stages of its own camera, and none of those is on USB.
    plugged_in = (each for each in found if each.vid or each.backend != cv2.CAP_V4L2)
    return dict(sorted((camera.index, camera.name) for camera in plugged_in))


def why_missing(number: int) -> str:
    """Say why a webcam would not open. On Linux the second is seldom number 1, but 2 or 4."""
    with hushed():
        found = webcams()
    if found and number not in found:
        others = " or ".join(f"{each} ({name})" for each, name in found.items())
        return f"there is no webcam {number}. Choose {others}."
    return (
        f"there is no webcam {number}. Plug one in and close other programs that use it, "
        f"or choose another camera. {PERMISSION.get(sys.platform, '')}".strip()
    )


class Webcam:
    live = True

    def __init__(self, number: int) -> None:
        self._number = number
        with hushed():
            self._video = cv2.VideoCapture(number)
        if not self._video.isOpened():
            raise BadInputError(why_missing(number))
        # Uncompressed, most webcams give only 10 frames/s at this size.
        self._video.set(cv2.CAP_PROP_FOURCC, cv2.VideoWriter.fourcc(*"MJPG"))
        self._video.set(cv2.CAP_PROP_FRAME_WIDTH, SIZE[0])
        self._video.set(cv2.CAP_PROP_FRAME_HEIGHT, SIZE[1])
        self._video.set(cv2.CAP_PROP_FPS, RATE)

    def frames(self) -> Iterator[Frame]:
        while self._video.grab():
            t = capture_time(round(self._video.get(cv2.CAP_PROP_POS_MSEC) * MS))
            read, picture = self._video.retrieve()
            if read:
                yield Frame(t, picture)
        raise BadInputError(f"webcam {self._number} stopped. Check its cable.")

    def close(self) -> None:
        self._video.release()


class VideoFile:
    live = False

    def __init__(self, path: Path) -> None:
        if not path.is_file():
            raise BadInputError(f"{path}: there is no such video. Check the file's name.")
        self._path = path
        with hushed():
            self._video = cv2.VideoCapture(str(path.absolute()))
            self._video.set(cv2.CAP_PROP_ORIENTATION_AUTO, 1)  # OpenCV 4.11 leaves it off
            self._read, self._first = self._video.read()
        # FFmpeg will play a text file, as pictures of its words.
        is_text = int(self._video.get(cv2.CAP_PROP_FOURCC)).to_bytes(8, "little", signed=True)
        if not self._read or is_text.startswith(b"ansi"):
            raise BadInputError(
                f"{path}: this is cut off, or no video. Copy it again, or save it as H.264 MP4."
            )

    def frames(self) -> Iterator[Frame]:
        video = self._video
        period = SECOND / (video.get(cv2.CAP_PROP_FPS) or 30)
        promised = video.get(cv2.CAP_PROP_FRAME_COUNT) * period
        start, t = video.get(cv2.CAP_PROP_POS_MSEC), 0
        read, picture = self._read, self._first
        while read:
            yield Frame(t, picture)
            read, picture = video.read()
            # Phones record at a varying rate, so each frame's own stamp is used where it has one.
            stamp = round((video.get(cv2.CAP_PROP_POS_MSEC) - start) * MS)
            t = stamp if stamp > t else t + round(period)
        if t >= promised - SECOND:
            return
        where = f"at {t / SECOND:.1f} s of {promised / SECOND:.1f} s. Copy it again."
        if not is_whole(self._path):
            raise BadInputError(f"{self._path}: the video is cut off {where}")
        if any(video.grab() for _ in range(PAST_DAMAGE)):
            raise BadInputError(f"{self._path}: the video is damaged {where}")

    def close(self) -> None:
        self._video.release()
