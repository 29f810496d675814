"""The one seam for cameras: a Pi camera, a webcam and a video file all give timed frames."""

import os
import time
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Protocol

import cv2

from slapref.core.clock import MS, SECOND
from slapref.core.errors import BadInputError
from slapref.core.pictures import Picture, hushed
from slapref.devices.camera.exposure import Exposure

SIZE = (1280, 720)
RATE = 60  # frames/s; a camera that cannot gives its own best
SILENT_S = 3  # without a frame, after which a camera has stopped
# libcamera answers with one of these if it has no RGB888, as for a webcam.
TO_BGR = {
    "NV12": cv2.COLOR_YUV2BGR_NV12,
    "YUYV": cv2.COLOR_YUV2BGR_YUYV,
    "MJPEG": cv2.COLOR_RGB2BGR,
}

os.environ.setdefault("OPENCV_FFMPEG_LOGLEVEL", "-8")  # our own message says what is wrong
os.environ.setdefault("OPENCV_VIDEOIO_V4L_SELECT_TIMEOUT", str(SILENT_S))


@dataclass(frozen=True)
class Frame:
    t: int  # on the monotonic clock if the camera is live, else from the recording's start
    picture: Picture


class Camera(Protocol):
    live: bool

    def frames(self) -> Iterator[Frame]: ...

    def close(self) -> None: ...


def is_live(name: str) -> bool:
    return name.casefold() == "pi" or name.isdecimal()


def open_camera(name: str) -> Camera:
    if not is_live(name):
        return VideoFile(Path(name))
    return Webcam(int(name[:6])) if name.isdecimal() else PiCamera()


class VideoFile:
    live = False

    def __init__(self, path: Path) -> None:
        if not path.is_file():
            raise BadInputError(f"{path}: there is no such video. Check the file's name.")
        self._path = path
        with hushed():
            self._video = cv2.VideoCapture(str(path.absolute()))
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
        if t < promised - SECOND:
            raise BadInputError(
                f"{self._path}: the video is cut off at {t / SECOND:.1f} s of "
                f"{promised / SECOND:.1f} s. Copy it again."
            )

    def close(self) -> None:
        self._video.release()


def on_our_clock(stamp: int) -> int:
    """On Linux a driver's stamp is on the monotonic clock. Elsewhere it is not."""
    now = time.monotonic_ns()
    return stamp if 0 <= now - stamp < SECOND else now


class Webcam:
    live = True

    def __init__(self, number: int) -> None:
        self._number = number
        with hushed():
            self._video = cv2.VideoCapture(number)
        if not self._video.isOpened():
            raise BadInputError(
                f"there is no webcam {number}. Plug one in and close other programs that use it, "
                "or choose another camera."
            )
        # Uncompressed, most webcams give only 10 frames/s at this size.
        self._video.set(cv2.CAP_PROP_FOURCC, cv2.VideoWriter.fourcc(*"MJPG"))
        self._video.set(cv2.CAP_PROP_FRAME_WIDTH, SIZE[0])
        self._video.set(cv2.CAP_PROP_FRAME_HEIGHT, SIZE[1])
        self._video.set(cv2.CAP_PROP_FPS, RATE)

    def frames(self) -> Iterator[Frame]:
        while self._video.grab():
            t = on_our_clock(round(self._video.get(cv2.CAP_PROP_POS_MSEC) * MS))
            read, picture = self._video.retrieve()
            if read:
                yield Frame(t, picture)
        raise BadInputError(f"webcam {self._number} stopped. Check its cable.")

    def close(self) -> None:
        self._video.release()


def widest(modes: list[dict[str, Any]]) -> dict[str, Any]:
    """The fastest sensor mode with the whole view. picamera2's own choice is a cropped one."""
    modes = [mode for mode in modes if mode.get("size", (0, 0))[0] >= SIZE[0]]
    if not modes:
        return {}
    whole = max(mode["crop_limits"][2] for mode in modes)
    best = max(
        (mode for mode in modes if mode["crop_limits"][2] >= 0.95 * whole),
        key=lambda mode: (min(mode["fps"], RATE), mode["bit_depth"]),
    )
    return {"output_size": best["size"], "bit_depth": best["bit_depth"]}


class PiCamera:
    live = True

    def __init__(self) -> None:
        os.environ.setdefault("LIBCAMERA_LOG_LEVELS", "*:FATAL")
        try:
            from picamera2 import Picamera2
        except (ImportError, ValueError):  # ValueError: it was built for another numpy
            raise BadInputError(
                "the Pi camera needs picamera2. Run `sudo apt install python3-picamera2` and "
                "install slapref with ./run, or give a webcam, as in --camera 0."
            ) from None
        if not Picamera2.global_camera_info():
            raise BadInputError("no Pi camera is connected. Switch off and check its ribbon cable.")
        with ExitStack() as unless_it_starts:
            try:
                self._camera: Any = Picamera2()
                unless_it_starts.callback(self.close)
                self._start()
            except (RuntimeError, OSError) as error:
                raise BadInputError(
                    f"the Pi camera will not start ({error}). Close other programs that use it, "
                    "and check that you are in the group video."
                ) from None
            while not self._exposure.settled:
                self._frame()
            unless_it_starts.pop_all()

    def _start(self) -> None:
        camera = self._camera
        main = {"size": SIZE, "format": "RGB888"}  # which is B, G, R in memory
        sensor = widest(camera.sensor_modes)
        camera.configure(camera.create_video_configuration(main, raw=None, sensor=sensor))
        self._format = camera.camera_configuration()["main"]["format"]
        if self._format not in ("RGB888", *TO_BGR):
            raise BadInputError(f"this camera gives only {self._format}. Try it as --camera 0.")
        offered = camera.camera_controls  # whose limits are only now this mode's
        if "FrameDurationLimits" in offered:
            frame_us = max(offered["FrameDurationLimits"][0], round(1e6 / RATE))
            camera.set_controls({"FrameDurationLimits": (frame_us, frame_us)})
        self._exposure = Exposure(offered)
        camera.start()

    def _frame(self) -> Frame:
        try:
            request = self._camera.capture_request(wait=SILENT_S)
        except TimeoutError:
            raise BadInputError(
                "the Pi camera stopped. Switch off and check its ribbon cable."
            ) from None
        try:
            # The array is a copy, without the padding at the end of each row.
            metadata, picture = request.get_metadata(), request.make_array("main")
            t = on_our_clock(metadata.get("SensorTimestamp", 0))
            if controls := self._exposure.controls(t, metadata):
                self._camera.set_controls(controls)
        finally:
            request.release()
        if self._format in TO_BGR:
            picture = cv2.cvtColor(picture, TO_BGR[self._format])
        return Frame(t, picture)

    def frames(self) -> Iterator[Frame]:
        while True:
            yield self._frame()

    def close(self) -> None:
        self._camera.close()
