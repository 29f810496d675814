"""A USB keyboard or arcade encoder, read through evdev with the kernel's timestamps."""

import fcntl
import os
import selectors
import struct
import time
from pathlib import Path

from slapref.core.clock import MS, SECOND
from slapref.core.errors import BadInputError
from slapref.core.log import log, logged
from slapref.core.observations import Trouble
from slapref.devices.pads.edges import NewsBuffer, PadNews

TIE_MS = 10  # most are polled every 8 ms
DELIVERY = 2 * MS

# From the kernel's input.h and input-event-codes.h.
EVENT = struct.Struct("llHHi")
SET_CLOCK, GET_KEYS = 0x400445A0, 0x80604521
EV_SYN, EV_KEY, SYN_DROPPED, REPEAT = 0, 1, 3, 2
LETTERS = (30, 38, 44, 50, 16, 25, 47, 21)  # A L Z M Q P V Y
DIGITS, JOYSTICK, GAMEPAD = range(2, 10), range(0x120, 0x128), range(0x130, 0x138)
PADS = {key: pad for keys in (LETTERS, DIGITS, JOYSTICK, GAMEPAD) for pad, key in enumerate(keys)}


def open_keys(path: Path) -> int | None:
    """Open an input device, or return None if it has none of the pads' keys, like a mouse."""
    device = os.open(path, os.O_RDONLY | os.O_NONBLOCK)
    with logged(OSError):
        keys = int.from_bytes(fcntl.ioctl(device, GET_KEYS, bytes(0x60)), "little")
        if any(keys >> key & 1 for key in PADS):
            fcntl.ioctl(device, SET_CLOCK, struct.pack("i", time.CLOCK_MONOTONIC))
            return device
    os.close(device)
    return None


class UsbPads:
    def __init__(self, pads: int, devices: Path = Path("/dev/input")) -> None:
        self.piezos = [False] * pads
        self._folder, self._origin, self._scanned = devices, 0, 0
        self._devices: dict[Path, int] = {}
        self._held: set[int] = set()
        self._missing = 0
        self._news = NewsBuffer()
        self._ready = selectors.DefaultSelector()
        refused = self._scan()
        if not self._devices:
            raise BadInputError(
                "you may not read the keys. Run `sudo usermod -aG input $USER`, then log in again."
                if refused
                else "no USB keyboard or arcade encoder is connected. Plug one in, or run "
                "slapref in a terminal with --pads keyboard."
            )

    def _scan(self) -> bool:
        """Open any new devices, and return whether one was forbidden."""
        refused = False
        for path in set(self._folder.glob("event*")) - set(self._devices):
            try:
                if (device := open_keys(path)) is not None:
                    log.info("opened the keys at %s", path)
                    self._devices[path] = device
                    self._ready.register(device, selectors.EVENT_READ, path)
            except OSError as error:
                log.info("cannot open %s: %s", path, error)
                refused |= isinstance(error, PermissionError)
        return refused

    def start(self, origin: int) -> None:
        self._origin, self._scanned = origin, 0

    def read(self, now: int) -> PadNews:
        for key, _ in self._ready.select(0):
            try:
                events = EVENT.iter_unpack(os.read(key.fd, EVENT.size * 1024))
            except OSError as error:
                log.warning("lost the keys at %s: %s", key.data, error)
                self._drop(key.data)
                continue
            for seconds, micros, kind, code, value in events:
                if (kind, code) == (EV_SYN, SYN_DROPPED):
                    self._held.clear()
                    self._news.add_trouble(Trouble.LOST_EDGES)
                elif kind == EV_KEY and value != REPEAT and PADS.get(code, 99) < len(self.piezos):
                    t = seconds * SECOND + micros * 1000 - self._origin
                    self._news.add_edge(t, PADS[code], bool(value))
                    (self._held.add if value else self._held.discard)(PADS[code])
        if self._missing and self._has_returned(now):
            self._news.add_trouble(Trouble.WORKING)
        return self._news.release(now - DELIVERY, self._held)

    def _drop(self, path: Path) -> None:
        device = self._devices.pop(path)
        self._ready.unregister(device)
        os.close(device)
        self._held.clear()
        self._missing += 1
        self._news.add_trouble(Trouble.UNPLUGGED)

    def _has_returned(self, now: int) -> bool:
        if now - self._scanned < SECOND:
            return False
        self._scanned, known = now, len(self._devices)
        self._scan()
        self._missing = max(0, self._missing - (len(self._devices) - known))
        return not self._missing

    def fileno(self) -> int:
        return self._ready.fileno()

    def close(self) -> None:
        self._ready.close()
        for device in self._devices.values():
            os.close(device)
