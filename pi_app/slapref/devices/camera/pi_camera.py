"""Takes frames from a Pi camera through picamera2, with nothing left on automatic."""

import os
from collections.abc import Iterator
from contextlib import ExitStack
from typing import Any

import cv2

from slapref.core.clock import MS
from slapref.core.errors import BadInputError
from slapref.core.pictures import Picture
from slapref.devices.camera.frames import RATE, SILENT_S, SIZE, Frame, capture_time
from slapref.devices.camera.pi_controls import Fields, PiControls

SETTLE = 700 * MS
FORMATS = ("RGB888", "NV12", "YUYV", "MJPEG")  # a webcam has no RGB888


def picture_of(request: Any, stream: Fields) -> Picture:
    """Return a copy of a request's picture, without the padding at the end of each row."""
    if stream["format"] == "NV12":  # of which most versions of picamera2 can make no array
        (width, height), stride = stream["size"], stream["stride"]
        rows = request.make_buffer("main")[: stride * height * 3 // 2].reshape(-1, stride)
        picture: Picture = cv2.cvtColor(rows[:, :width], cv2.COLOR_YUV2BGR_NV12)
        return picture
    array: Picture = request.make_array("main")
    if stream["format"] == "YUYV":
        return cv2.cvtColor(array[:, : stream["size"][0]], cv2.COLOR_YUV2BGR_YUYV)
    return cv2.cvtColor(array, cv2.COLOR_RGB2BGR) if stream["format"] == "MJPEG" else array


def widest(modes: list[Fields]) -> Fields:
    """Return the fastest sensor mode with the whole view, where picamera2 would crop."""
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
            self._settle()
            unless_it_starts.pop_all()

    def _start(self) -> None:
        camera = self._camera
        main = {"size": SIZE, "format": "RGB888"}  # which is B, G, R in memory
        sensor = widest(camera.sensor_modes)
        camera.configure(camera.create_video_configuration(main, raw=None, sensor=sensor))
        self._stream = camera.camera_configuration()["main"]
        if (given := self._stream["format"]) not in FORMATS:
            raise BadInputError(f"this camera gives only {given}. Try it as --camera 0.")
        self._controls = PiControls(camera.camera_controls)  # whose limits are only now this mode's
        self._controls.focus()
        self._set_controls()
        camera.start()

    def _settle(self) -> None:
        """Take the camera's own settings to start from, and fix them, or they would hunt."""
        first = frame = self._frame()
        while frame.t - first.t < SETTLE:
            frame = self._frame()
        self._controls.hold()
        if frame.settings:
            self._controls.expose(frame.settings.exposure)

    def _set_controls(self) -> None:
        if changes := self._controls.changes():
            self._camera.set_controls(changes)

    def _frame(self) -> Frame:
        try:
            request = self._camera.capture_request(wait=SILENT_S)
        except TimeoutError:
            raise BadInputError(
                "the Pi camera stopped. Switch off and check its ribbon cable."
            ) from None
        try:
            metadata, picture = request.get_metadata(), picture_of(request, self._stream)
            self._set_controls()  # they leave with the request
        finally:
            request.release()
        t = capture_time(metadata.get("SensorTimestamp", 0))
        return Frame(t, picture, self._controls.settings(metadata))

    def frames(self) -> Iterator[Frame]:
        while True:
            yield self._frame()

    def close(self) -> None:
        self._camera.close()
