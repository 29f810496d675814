"""USB keyboards, arcade encoders and game controllers, through Linux's evdev and its timestamps."""

import os
import selectors
import struct
import sys
import time
from pathlib import Path
from typing import Protocol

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
BUTTONS = {*range(0x120, 0x140), *range(0x220, 0x224), *range(0x2C0, 0x2E8)}
BUZZERS, BUTTONS_EACH = range(0x2C0, 0x2D4), 5  # a set of four Buzz! handsets is one device


class Layout(Protocol):
    """Which pad each key of each device is."""

    missing: str  # what to say if there is no such device

    def accepts(self, path: Path, keys: set[int]) -> bool: ...

    def pad_of(self, path: Path, key: int) -> int | None: ...

    def drop(self, path: Path) -> list[int | None]:
        """Forget a device, and return its pads; None stands for all."""


class KeyEach:
    missing = (
        "no USB keyboard or arcade encoder is connected. Plug one in, or run "
        "slapref in a terminal with --pads keyboard."
    )

    def accepts(self, path: Path, keys: set[int]) -> bool:
        return not keys.isdisjoint(PADS)

    def pad_of(self, path: Path, key: int) -> int | None:
        return PADS.get(key)

    def drop(self, path: Path) -> list[int | None]:
        return [None]


class ControllerEach:
    """Each controller or quiz buzzer takes the lowest free pad when a button is first pressed."""

    missing = "no game controller or quiz buzzer is connected. Plug one in."

    def __init__(self) -> None:
        self._pads: dict[tuple[Path, int], int] = {}  # by device and handset
        self._is_a_set: dict[Path, bool] = {}

    def accepts(self, path: Path, keys: set[int]) -> bool:
        self._is_a_set[path] = keys == set(BUZZERS)
        return not keys.isdisjoint(BUTTONS)

    def pad_of(self, path: Path, key: int) -> int | None:
        handset = (key - BUZZERS.start) // BUTTONS_EACH if self._is_a_set[path] else 0
        free = min(set(range(len(self._pads) + 1)) - set(self._pads.values()))
        return self._pads.setdefault((path, handset), free)

    def drop(self, path: Path) -> list[int | None]:
        return [self._pads.pop(each) for each in list(self._pads) if each[0] == path]


def open_keys(path: Path, layout: Layout) -> int | None:
    """Open an input device, or return None if it has none of the pads' keys, like a mouse."""
    assert sys.platform == "linux"
    import fcntl

    device = os.open(path, os.O_RDONLY | os.O_NONBLOCK)
    with logged(OSError):
        bits = int.from_bytes(fcntl.ioctl(device, GET_KEYS, bytes(0x60)), "little")
        if layout.accepts(path, {key for key in range(bits.bit_length()) if bits >> key & 1}):
            fcntl.ioctl(device, SET_CLOCK, struct.pack("i", time.CLOCK_MONOTONIC))
            return device
    os.close(device)
    return None


class UsbPads:
    def __init__(
        self, pads: int, devices: Path = Path("/dev/input"), layout: type[Layout] = KeyEach
    ) -> None:
        if sys.platform != "linux":
            raise BadInputError("those pads need Linux. Choose keyboard or controllers instead.")
        self.piezos = [False] * pads
        self._folder, self._layout, self._origin, self._scanned = devices, layout(), 0, 0
        self._devices: dict[Path, int] = {}
        self._passed_over: dict[Path, int] = {}  # each with when it was made
        self._held: set[int] = set()
        self._missing: list[int | None] = []
        self._news = NewsBuffer()
        self._ready = selectors.DefaultSelector()
        refused = self._scan()
        if not self._devices:
            raise BadInputError(
                "you may not read the keys. Run `sudo usermod -aG input $USER`, then log in again."
                if refused
                else self._layout.missing
            )

    def _scan(self) -> bool:
        """Open any new devices, and return whether one was forbidden."""
        refused = False
        for path in set(self._folder.glob("event*")) - set(self._devices):
            try:
                self._open(path)
            except OSError as error:
                log.info("cannot open %s: %s", path, error)
                refused |= isinstance(error, PermissionError)
        return refused

    def _open(self, path: Path) -> None:
        made = path.stat().st_ctime_ns
        if self._passed_over.get(path) == made:  # closing it again would hold up the referee
            return
        if (device := open_keys(path, self._layout)) is None:
            self._passed_over[path] = made
            return
        log.info("opened the keys at %s", path)
        self._devices[path] = device
        self._ready.register(device, selectors.EVENT_READ, path)
        if None in self._missing:
            self._found(None)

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
                elif kind == EV_KEY and value != REPEAT:
                    t = seconds * SECOND + micros * 1000 - self._origin
                    self._pressed(t, self._layout.pad_of(key.data, code), bool(value))
        if now - self._scanned >= SECOND:
            self._scanned = now
            self._scan()
        return self._news.release(now - DELIVERY, self._held)

    def _pressed(self, t: int, pad: int | None, down: bool) -> None:
        if pad is None or pad >= len(self.piezos):
            return
        if pad in self._missing:
            self._found(pad)
        self._news.add_edge(t, pad, down)
        (self._held.add if down else self._held.discard)(pad)

    def _drop(self, path: Path) -> None:
        device = self._devices.pop(path)
        self._ready.unregister(device)
        os.close(device)
        self._held.clear()
        for pad in self._layout.drop(path):
            if pad is None or pad < len(self.piezos):
                self._missing.append(pad)
                self._news.add_trouble(Trouble.UNPLUGGED, pad)

    def _found(self, pad: int | None) -> None:
        self._missing.remove(pad)
        if pad not in self._missing:
            self._news.add_trouble(Trouble.WORKING, pad)

    def fileno(self) -> int:
        return self._ready.fileno()

    def close(self) -> None:
        self._ready.close()
        for device in self._devices.values():
            os.close(device)
