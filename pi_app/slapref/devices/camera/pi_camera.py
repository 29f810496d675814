"""Takes frames from a Pi camera, through picamera2."""

import os
from collections.abc import Iterator
from contextlib import ExitStack
from typing import Any

import cv2

from slapref.core.errors import BadInputError
from slapref.devices.camera.exposure import Exposure, Fields
from slapref.devices.camera.frames import RATE, SILENT_S, SIZE, Frame, capture_time

# libcamera answers with one of these if it has no RGB888, as for a webcam.
TO_BGR = {
    "NV12": cv2.COLOR_YUV2BGR_NV12,
    "YUYV": cv2.COLOR_YUV2BGR_YUYV,
    "MJPEG": cv2.COLOR_RGB2BGR,
}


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
            t = capture_time(metadata.get("SensorTimestamp", 0))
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
