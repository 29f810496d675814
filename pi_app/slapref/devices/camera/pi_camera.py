"""Takes frames from a Pi camera through picamera2, with its exposure held steady."""

import os
from collections.abc import Iterator
from contextlib import ExitStack
from typing import Any

import cv2

from slapref.core.clock import MS, NEVER, SECOND
from slapref.core.errors import BadInputError
from slapref.devices.camera.frames import RATE, SILENT_S, SIZE, Frame, capture_time

SETTLE = 700 * MS
CHANGE, LASTING = 2.0, 3 * SECOND  # in the light: more and longer than a hand makes
MANUAL, CONTINUOUS, FOCUSED = 0, 2, 2  # libcamera's AfMode and AfState
SIXTY_HERTZ = ("America/", "US/", "Canada/", "Honolulu", "Seoul", "Taipei", "Manila", "Riyadh")
AUTOMATIC = {"ExposureTime": 0, "AnalogueGain": 0.0, "ColourGains": (0.0, 0.0), "AwbEnable": True}

Fields = dict[str, Any]  # libcamera's controls, metadata or mode, which differ by sensor

# libcamera answers with one of these if it has no RGB888, as for a webcam.
TO_BGR = {
    "NV12": cv2.COLOR_YUV2BGR_NV12,
    "YUYV": cv2.COLOR_YUV2BGR_YUYV,
    "MJPEG": cv2.COLOR_RGB2BGR,
}


def flicker_us() -> int:
    """Return the period of a lamp's flicker: half that of the mains, guessed by time zone."""
    zone = os.path.realpath("/etc/localtime")
    hertz = os.environ.get("SLAPREF_MAINS") or (
        "60" if any(z in zone for z in SIXTY_HERTZ) else "50"
    )
    if hertz not in ("50", "60"):
        raise BadInputError(f"SLAPREF_MAINS is {hertz[:20]!r}. Set it to 50 or 60.")
    return round(500_000 / int(hertz))


class Exposure:
    """Holds the exposure, colour and focus, which would hunt at every passing hand.

    They are let go again when the room's light changes, since a box is left on from noon to night.
    """

    def __init__(self, offered: Fields) -> None:
        """Take the least, greatest and usual value of each of the camera's controls."""
        self.settled = False
        self._offered, self._flicker_us = offered, flicker_us()
        self._free_since: int | None = None
        self._held_at_lux: float | None = None
        self._changed_since = NEVER
        self._focusing = False

    def controls(self, t: int, metadata: Fields) -> Fields:
        """Return the controls to set after this frame: usually none."""
        wanted = self._wanted(t, metadata)
        return {name: v for name, v in wanted.items() if name in self._offered and v is not None}

    def _wanted(self, t: int, metadata: Fields) -> Fields:
        lux = max(metadata.get("Lux", 0.0), 5.0)  # below that, it is noise
        if self._free_since is None:
            self._free_since, self._focusing = t, True
            return {"AfMode": CONTINUOUS}
        if self._held_at_lux is None:
            if t - self._free_since < SETTLE:
                return {}
            self._held_at_lux, self.settled = lux, True
            return self._shortest(metadata) | {"ColourGains": metadata.get("ColourGains")}
        # A bare table may give nothing to focus on until the first card.
        if self._focusing and metadata.get("AfState") == FOCUSED:
            self._focusing = False
            return {"AfMode": MANUAL, "LensPosition": metadata.get("LensPosition")}
        same = 1 / CHANGE < lux / self._held_at_lux < CHANGE
        self._changed_since = NEVER if same else min(self._changed_since, t)
        if t - self._changed_since < LASTING:
            return {}
        self._free_since, self._held_at_lux, self._changed_since = None, None, NEVER
        return AUTOMATIC

    def _shortest(self, metadata: Fields) -> Fields:
        """Expose for one flicker, the least blur that leaves no bands. Gain does the rest."""
        if not {"ExposureTime", "AnalogueGain"} <= metadata.keys() & self._offered.keys():
            return {}
        light = metadata["ExposureTime"] * metadata["AnalogueGain"] * metadata.get("DigitalGain", 1)
        least, most, _ = self._offered["AnalogueGain"]
        gain = min(max(light / self._flicker_us, least), most)
        # picamera2 sets the two manual modes itself, and 0 would mean automatic.
        return {"ExposureTime": max(1, round(light / gain)), "AnalogueGain": gain}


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
