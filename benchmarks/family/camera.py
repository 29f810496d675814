"""A cheap camera in a kitchen: uneven light, hunting exposure and focus, noise and compression."""

import math
from io import BytesIO

import cv2
import numpy as np
from numpy.random import Generator
from PIL import Image

from family.acting import Doing
from family.style import Habit, Style
from family.table import SIZE
from slapref.core.pictures import Picture
from synthetic.paint import clouds

BLOCK = 16
SPARE_ROWS = 32  # of noise, so that each frame takes another part of it


def episodes(rng: Generator, seconds: float, what: str, apart: float, length: float) -> list[Doing]:
    """Return spells that are about `apart` seconds apart, and about `length` long."""
    starts = np.cumsum(rng.uniform(0.4, 1.6, int(seconds)) * apart)
    return [Doing(t, t + length * rng.uniform(0.6, 1.4), what) for t in starts[starts < seconds]]


class Compressor:
    """Puts frames through JPEG. Only the blocks that change are redone."""

    def __init__(self, quality: int) -> None:
        self._quality = quality
        self._given, self._page = np.zeros((2, SIZE[1], SIZE[0], 3), np.uint8)

    def compressed(self, page: Picture) -> Picture:
        gaps = cv2.absdiff(page, self._given).reshape(SIZE[1] // BLOCK, BLOCK, -1).max(axis=1)
        changed = gaps.reshape(len(gaps), -1, 3 * BLOCK).any(axis=2)
        if changed.any():
            # Side by side, since JPEG is slow with short rows.
            strip, data = blocks(page)[changed].swapaxes(0, 1).reshape(BLOCK, -1, 3), BytesIO()
            rgb = Image.fromarray(cv2.cvtColor(strip, cv2.COLOR_BGR2RGB))
            rgb.save(data, "JPEG", quality=self._quality)  # twice as fast as OpenCV's
            strip = cv2.cvtColor(np.asarray(Image.open(data)), cv2.COLOR_RGB2BGR)
            blocks(self._page)[changed] = strip.reshape(BLOCK, -1, BLOCK, 3).swapaxes(0, 1)
        self._given = page
        return self._page


def blocks(page: Picture) -> Picture:
    return page.reshape(-1, BLOCK, SIZE[0] // BLOCK, BLOCK, 3).swapaxes(1, 2)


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
        self._compressor = Compressor(int(rng.integers(30, 60)))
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
            return self._compressor.compressed(page)
        return page
