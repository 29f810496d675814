"""Listens for shouts. Sound goes to the gate and nowhere else."""

import threading
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from slapref.core.errors import BadInputError
from slapref.devices.sound.gate import HOP_S, Gate

SILENT_S = 1.5  # without a sample, after which it is taken to be unplugged


def library() -> Any:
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
        self._sounddevice, self._own_voice = library(), own_voice
        self._shouts: deque[bool] = deque(maxlen=1)
        self._fed, self._closing = False, threading.Event()
        self._stream: Any = None
        self._open(loud_db)
        self._minder = threading.Thread(target=self._mind, daemon=True)
        self._minder.start()

    def _open(self, loud_db: float) -> None:
        try:
            self._start(loud_db)
        except (self._sounddevice.PortAudioError, ValueError):
            # PortAudio lists devices only as it starts, and has no public way to look again.
            with suppress(self._sounddevice.PortAudioError):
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
            rate, round(rate * HOP_S), channels=1, dtype="float32", callback=self._hear
        )
        try:
            stream.start()
        except self._sounddevice.PortAudioError:
            stream.close()
            raise
        self._stream = stream

    def _mind(self) -> None:
        """A stream whose device has gone raises nothing: it just stops calling back."""
        while not self._closing.wait(SILENT_S):
            self.working, self._fed = self._fed, False
            if not self.working:
                self._shut()
                with suppress(BadInputError):
                    self._open(self.gate.loud_db)
        self._shut()

    def _shut(self) -> None:
        if self._stream:
            self._stream.close()
        self._stream = None

    def _hear(self, samples: Any, *_: object) -> None:
        self._fed = True
        if self._own_voice():
            self.gate.forget()
        elif self.gate.hear(samples[:, 0]):
            self._shouts.append(True)

    def shouted(self) -> bool:
        """Since this was last asked."""
        return bool(self._shouts) and self._shouts.pop()

    def close(self) -> None:
        self._closing.set()
        self._minder.join(2 * SILENT_S)
