"""A cheap camera in a kitchen: uneven light, hunting exposure and focus, noise and compression."""

import math

import cv2
import numpy as np
from numpy.random import Generator

from family.acting import Doing
from family.style import Habit, Style
from family.table import SIZE
from slapref.core.pictures import Picture
from synthetic.paint import clouds

SPARE_ROWS = 32  # of noise, so that each frame takes another part of it


def episodes(rng: Generator, seconds: float, what: str, apart: float, length: float) -> list[Doing]:
    """Return spells that are about `apart` seconds apart, and about `length` long."""
    starts = np.cumsum(rng.uniform(0.4, 1.6, int(seconds)) * apart)
    return [Doing(t, t + length * rng.uniform(0.6, 1.4), what) for t in starts[starts < seconds]]


class Camera:
    def __init__(self, rng: Generator, style: Style, seconds: float) -> None:
        self._rng, self._habits, self._fps = rng, style.habits, style.fps
        slow = Habit.BLUR in style.habits
        self.exposure = min(1 / style.fps, rng.uniform(0.016, 0.033) if slow else 0.008)
        self.doings: list[Doing] = []
        for habit, apart, length in (
            (Habit.FOCUS, 12, 1.1), (Habit.EXPOSURE, 14, 1.6), (Habit.LAMP, 22, 0.1),
        ):  # fmt: skip
            if habit in style.habits:
                self.doings += episodes(rng, seconds, habit.value, apart, length)
        self._lights = [self._light(1), self._light(rng.uniform(0.55, 0.8))]
        self._quality = int(rng.integers(30, 60))
        grain = rng.normal(0, rng.uniform(0.6, 1.8), (SIZE[1] + SPARE_ROWS, SIZE[0], 1)) + 4
        self._noise = np.clip(grain, 0, 255).round().astype(np.uint8).repeat(3, axis=2)
        self._gain, self._usual = 1.0, 0.0
        self._last: tuple[Picture, tuple[int, float, float], Picture] | None = None

    def photograph(self, t: float, scene: Picture) -> Picture:
        lamp = sum(doing.what == Habit.LAMP and doing.start <= t for doing in self.doings) % 2
        gain = self._metered(scene, lamp) * (1 + 0.22 * self._swing(t, Habit.EXPOSURE, 3))
        settings = (lamp, round(gain, 2), round(2.6 * abs(self._swing(t, Habit.FOCUS, 2)), 1))
        if not self._last or self._last[0] is not scene or self._last[1] != settings:
            self._last = (scene, settings, self._developed(scene, *settings))
        row = int(self._rng.integers(SPARE_ROWS))
        return cv2.add(self._last[2], self._noise[row : row + SIZE[1]])

    def _light(self, strength: float) -> Picture:
        """Return how brightly each pixel is lit, where 200 leaves it as it is."""
        uneven = 1 + clouds(self._rng, SIZE, 3, 2) * self._rng.uniform(0.02, 0.08)
        colour = np.exp(np.array([-1, 0, 0.6]) * self._rng.normal(0.02, 0.06))
        light: Picture = uneven[..., None] * colour * strength * 195
        return np.clip(light, 0, 255).astype(np.uint8)

    def _swing(self, t: float, habit: Habit, swings: int) -> float:
        """Return how far a hunt is off its mark, from -1 to 1."""
        for start, end, what in self.doings:
            if what == habit and start <= t < end:
                done = (t - start) / (end - start)
                return math.sin(done * swings * math.pi) * (1 - 0.6 * done)
        return 0

    def _metered(self, scene: Picture, lamp: int) -> float:
        """Return the gain of automatic exposure, which lags behind the scene's brightness."""
        if Habit.EXPOSURE in self._habits:
            brightness = float(scene[::24, ::24].mean() * self._lights[lamp][::48, ::48].mean())
            self._usual = self._usual or brightness
            wanted = min(1.35, (self._usual / brightness) ** 0.8)
            self._gain += (wanted - self._gain) * 3 / self._fps
        return self._gain

    def _developed(self, scene: Picture, lamp: int, gain: float, defocus: float) -> Picture:
        page = cv2.multiply(scene, self._lights[lamp], scale=gain / 200)
        if defocus:
            page = cv2.GaussianBlur(page, (2 * math.ceil(2 * defocus) + 1,) * 2, defocus)
        if Habit.COMPRESSION in self._habits:
            _, data = cv2.imencode(".jpg", page, [cv2.IMWRITE_JPEG_QUALITY, self._quality])
            return np.asarray(cv2.imdecode(data, cv2.IMREAD_COLOR))
        return page
