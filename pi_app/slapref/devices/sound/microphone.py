"""Listens for shouts. Sound goes to the gate and nowhere else."""

import threading
from collections import deque
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from slapref.core.errors import BadInputError
from slapref.core.log import log, logged
from slapref.devices.sound import LOUD_DB

HOP_S, FRAME_S = 0.02, 0.04
BAND, PITCHES = (250, 3500), (85, 650)  # Hz; a thump's weight is below the band
AROUND_HZ = 600
RISE_DB, FALL_DB = 6, 4  # from one hop to the next; a knock only jumps and fades
CHANCE = 0.125  # how harmonic mere noise looks
MOST, ENOUGH, HOPS = 0.1, 0.29, 12  # beyond chance: from one hop, and added over so many
REST_S = 0.4

SILENT_S = 1.5  # without a sample, after which it is taken to be unplugged


class Gate:
    """Finds shouts in a stream of samples, of which it holds only the last 40 ms.

    Unlike a thump or quiet talk, a shout is loud, has harmonics, and holds steady.
    """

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


def import_sounddevice() -> Any:
    try:
        import sounddevice
    except Exception:  # noqa: BLE001 (its own error is out of reach if importing raises it)
        raise BadInputError(
            "a microphone needs PortAudio. Run `sudo apt install libportaudio2`."
        ) from None
    return sounddevice


class Microphone:
    def __init__(self, loud_db: float, own_voice: Callable[[], bool]) -> None:
        self.working = True
        self._sounddevice, self._own_voice = import_sounddevice(), own_voice
        self._shouts: deque[bool] = deque(maxlen=1)
        self._fed, self._closing = False, threading.Event()
        self._stream: Any = None
        self._open(loud_db)
        self._watchdog = threading.Thread(target=self._reopen_when_silent, daemon=True)
        self._watchdog.start()

    def _open(self, loud_db: float) -> None:
        try:
            self._start(loud_db)
        except (self._sounddevice.PortAudioError, ValueError):
            # PortAudio lists devices only as it starts, and has no public way to look again.
            with logged(self._sounddevice.PortAudioError):
                self._sounddevice._terminate()
            try:
                self._sounddevice._initialize()
                self._start(loud_db)
            except (self._sounddevice.PortAudioError, ValueError):
                raise BadInputError(
                    "there is no microphone. Plug one in, or play without the shout."
                ) from None

    def _start(self, loud_db: float) -> None:
        # At its own rate, since USB microphones often refuse any other.
        rate = round(self._sounddevice.query_devices(kind="input")["default_samplerate"])
        self.gate = Gate(rate, loud_db)
        stream = self._sounddevice.InputStream(
            rate, round(rate * HOP_S), channels=1, dtype="float32", callback=self._on_samples
        )
        try:
            stream.start()
        except self._sounddevice.PortAudioError:
            stream.close()
            raise
        self._stream = stream
        log.info("opened the microphone at %d Hz", rate)

    def _reopen_when_silent(self) -> None:
        """Reopen a stream that stops calling back, which is all it does when unplugged."""
        while not self._closing.wait(SILENT_S):
            self.working, self._fed = self._fed, False
            if not self.working:
                log.warning("lost the microphone")
                self._close_stream()
                with logged(BadInputError):
                    self._open(self.gate.loud_db)
        self._close_stream()

    def _close_stream(self) -> None:
        if self._stream:
            self._stream.close()
        self._stream = None

    def _on_samples(self, samples: Any, *_: object) -> None:
        self._fed = True
        if self._own_voice():
            self.gate.forget()
        elif self.gate.feed(samples[:, 0]):
            self._shouts.append(True)

    def shouted(self) -> bool:
        """Return whether anybody has shouted since this was last asked."""
        return bool(self._shouts) and self._shouts.pop()

    def close(self) -> None:
        self._closing.set()
        self._watchdog.join(2 * SILENT_S)
