"""Listens for shouts. Sound goes to the gate and nowhere else."""

import threading
from collections import deque
from collections.abc import Callable
from typing import Any

from slapref.core.errors import BadInputError
from slapref.core.log import log, logged
from slapref.devices.sound.gate import HOP_S, Gate

SILENT_S = 1.5  # without a sample, after which it is taken to be unplugged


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
