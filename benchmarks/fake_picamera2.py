"""A stand-in for picamera2 and a Camera Module 3, which exposes as libcamera does.

The numbers are from libcamera's imx708.json for each Pi, and the behaviour from its agc_channel.cpp
and af.cpp. Colour, flicker, lens shading, denoising and contrast enhancement are not simulated.
"""

from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import cv2
import numpy as np

from slapref.core.pictures import Picture
from slapref.devices.camera.frames import Frame

Fields = dict[str, Any]

MEAN_Y = 0.162  # the target for the mean, in a room's light
KNOTS = np.array([0, 1, 2, 4, 6, 8, 12, 16, 20, 24, 32, 40, 48, 56, 64]) / 64
FRAME_US, GAINS = 17_849, (1.12, 16.0)
DELAY = 5  # frames until a control shows: 170 ms, as are 6 queued requests and the sensor's 3
GREY = 0.18  # the reflectance that the tuning's reference scene is taken to have had
BLUR = 0.7  # sigma in pixels, for each 1/metre that the lens is out
TONES = np.arange(256) / 255
REFLECTANCE = np.where(TONES > 0.04045, ((TONES + 0.055) / 1.055) ** 2.4, TONES / 12.92)


@dataclass(frozen=True)
class Tuning:
    brightest_y: float  # the least that the brightest 2% of the picture may be
    speed: float
    sensitivity: float  # the Y of the reference scene, for each lux and microsecond at a gain of 1
    gamma: tuple[int, ...]  # at each of KNOTS


PIS = {
    "Pi 4": Tuning(
        0.2, 0.15, 8627 / 65536 / (977 * 10672 * 1.12),
        (0, 5040, 9338, 15312, 20790, 25744, 33975, 40642, 45749, 49621, 54876, 58656, 61183,
         63419, 65535),
    ),
    "Pi 5": Tuning(
        0.5, 0.2, 13994 / 65536 / (810 * 20716 * 1.12),
        (0, 5033, 9309, 15225, 20534, 25212, 32696, 38445, 42687, 45871, 50470, 54294, 57824,
         61558, 65535),
    ),
}  # fmt: skip


class FakePicamera2:
    """Films a scene whose pictures are reflectances. It is its own request, too."""

    sensor_modes = ()

    def __init__(
        self, tuning: Tuning, scene: Iterator[Frame], lux: Callable[[int], float], metres: float
    ) -> None:
        self.camera_controls: Fields = dict.fromkeys(
            ["ExposureTime", "ColourGains", "AwbEnable", "AfMode", "LensPosition"]
        ) | {"AnalogueGain": (*GAINS, 1.0), "FrameDurationLimits": (FRAME_US, 10**8, None)}
        self.t, self.lens = 0, 1.0
        self.asked: list[tuple[int, Fields]] = []
        self._tuning, self._scene, self._lux, self._sharp_at = tuning, scene, lux, 1 / metres
        self._controls: Fields = {}
        self._queue: deque[Fields] = deque({} for _ in range(DELAY))
        self._automatic = deque([20_000.0] * 3, maxlen=3)  # the exposures on their way
        self._frames = 0
        self._rng = np.random.default_rng(0)
        self._noise: dict[int, Picture] = {}

    def __call__(self) -> "FakePicamera2":
        return self

    def global_camera_info(self) -> list[Fields]:
        return [{"Model": "imx708"}]

    def create_video_configuration(self, main: Fields, **_: object) -> Fields:
        return {"main": main}

    def configure(self, configuration: Fields) -> None:
        self._configuration = configuration

    def camera_configuration(self) -> Fields:
        return self._configuration

    def start(self) -> None:
        pass

    release = close = start

    def set_controls(self, controls: Fields) -> None:
        self.asked.append((self.t, controls))
        self._queue[-1] |= controls

    def capture_request(self, wait: float) -> "FakePicamera2":
        if not (frame := next(self._scene, None)):
            raise TimeoutError(wait)
        self._queue.append({})
        arrived = self._queue.popleft()
        self._controls |= arrived
        self.t, self._frames = frame.t, self._frames + 1
        time, gain = self._time_and_gain()
        per_lux = self._tuning.sensitivity * time * gain
        signal = np.minimum(1, REFLECTANCE / GREY * self._lux(frame.t) * per_lux)
        y = signal[frame.picture[::16, ::16]] @ (0.114, 0.587, 0.299)
        self._meter(y, time * gain)
        self._metadata = {
            "SensorTimestamp": frame.t, "ExposureTime": time, "AnalogueGain": gain,
            "DigitalGain": 1.0, "ColourGains": (2.0, 1.6), "Lux": float(y.mean() / per_lux),
            "AfState": self._focus(frame.picture, arrived), "LensPosition": self.lens,
        }  # fmt: skip
        self._picture = self._developed(frame.picture, signal, gain)
        return self

    def get_metadata(self) -> Fields:
        return self._metadata

    def make_array(self, _: str) -> Picture:
        return self._picture

    def _time_and_gain(self) -> tuple[float, float]:
        exposure = self._automatic[0]
        time = min(FRAME_US, self._controls.get("ExposureTime") or exposure / GAINS[0])
        return time, float(np.clip(self._controls.get("AnalogueGain") or exposure / time, *GAINS))

    def _meter(self, y: Picture, exposure: float) -> None:
        """Bring the mean to its target, and then higher if the brightest 2% is too dark."""
        more = 1.0
        for _ in range(8):
            more *= min(10, MEAN_Y / (np.minimum(1, y * more).mean() + 0.001))
        brightest = np.sort(y, axis=None)[-y.size // 50 :].mean()
        more = max(more, self._tuning.brightest_y / max(brightest, 1e-4))
        target, last = min(exposure * more, FRAME_US * GAINS[1]), self._automatic[-1]
        self._automatic.append(last + (target - last) * (self._frames <= 5 or self._tuning.speed))

    def _focus(self, picture: Picture, arrived: Fields) -> int:
        """Move the lens, and return AfState. With no edge in the middle of the view, it fails."""
        if self._controls.get("AfMode") != 2:
            self.lens = arrived.get("LensPosition", self.lens)
            return 0
        rows, columns = picture.shape[:2]
        if np.ptp(picture[rows // 3 : -rows // 3 : 8, columns // 4 : -columns // 4 : 8, 1]) < 25:
            return 3
        self.lens += 0.25 * (self._sharp_at - self.lens)
        return 2 if abs(self._sharp_at - self.lens) < 0.1 else 1

    def _developed(self, picture: Picture, signal: Picture, gain: float) -> Picture:
        if (blur := BLUR * abs(self.lens - self._sharp_at)) > 0.4:
            picture = cv2.GaussianBlur(picture, (0, 0), blur)
        tones = np.interp(signal, KNOTS, self._tuning.gamma) / 257
        sigma, shift = round(np.sqrt(gain)), int(self._rng.integers(32))
        if sigma not in self._noise:
            shape = (len(picture) + 32, *picture.shape[1:])
            self._noise[sigma] = self._rng.normal(0, sigma, shape).round().astype(np.int8)
        noise = self._noise[sigma][shift : shift + len(picture)]
        return cv2.add(cv2.LUT(picture, tones.round().astype(np.uint8)), noise, dtype=cv2.CV_8U)
