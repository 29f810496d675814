"""Tells a shout from a thump or quiet talk: it is loud, it has harmonics, and it holds steady."""

from collections import deque

import numpy as np
from numpy.typing import NDArray

from slapref.devices.sound import LOUD_DB

HOP_S, FRAME_S = 0.02, 0.04
BAND, PITCHES = (250, 3500), (85, 650)  # Hz; a thump's weight is below the band
AROUND_HZ = 600
RISE_DB, FALL_DB = 6, 4  # from one hop to the next; a knock only jumps and fades
CHANCE = 0.125  # how harmonic mere noise looks
MOST, ENOUGH, HOPS = 0.1, 0.29, 12  # beyond chance: from one hop, and added over so many
REST_S = 0.4


class Gate:
    """Finds shouts in a stream of samples, of which it holds only the last 40 ms."""

    def __init__(self, rate: int, loud_db: float = LOUD_DB) -> None:
        self.loud_db, self.level_db = loud_db, -90.0
        self._hop, self._length = round(rate * HOP_S), round(rate * FRAME_S)
        self._sound = np.zeros(0, np.float32)
        self._window = np.hanning(self._length)
        hertz = np.fft.rfftfreq(2 * self._length, 1 / rate)
        self._band = (hertz > BAND[0]) & (hertz < BAND[1])
        self._around = np.ones(int(AROUND_HZ / hertz[1]) | 1)
        self._periods = slice(rate // PITCHES[1], rate // PITCHES[0])
        self._voicing: deque[float] = deque(maxlen=HOPS)
        self._resting = 0

    def forget(self) -> None:
        self._sound = self._sound[:0]
        self._voicing.clear()

    def feed(self, samples: NDArray[np.float32]) -> bool:
        """Take the next samples, and return whether they complete a shout."""
        sound, shouted = np.concatenate([self._sound, samples]), False
        while len(sound) >= self._length:
            self._voicing.append(self._voiced(sound[: self._length]))
            sound, self._resting = sound[self._hop :], max(0, self._resting - 1)
            if not self._resting and sum(self._voicing) > ENOUGH:
                shouted, self._resting = True, round(REST_S / HOP_S)
        self._sound = sound
        return shouted

    def _voiced(self, frame: NDArray[np.float32]) -> float:
        tones = np.abs(np.fft.rfft(frame * self._window, 2 * self._length))
        power = (tones[self._band] ** 2).sum() / self._length / (self._window @ self._window)
        before, self.level_db = self.level_db, float(10 * np.log10(power + 1e-9))
        if self.level_db < self.loud_db or not -FALL_DB < self.level_db - before < RISE_DB:
            return 0
        # Levelled and capped, a voice's many harmonics outweigh the one tone of a knock on wood.
        around = np.convolve(tones, self._around / len(self._around), "same")
        levelled = np.minimum(1.5, tones / (around + 0.06 * around[self._band].max()))
        likeness = np.fft.irfft(levelled * self._band)
        return float(np.clip(likeness[self._periods].max() / likeness[0] - CHANCE, 0, MOST))
