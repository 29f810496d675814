"""Piezos and buttons on the Pi's own pins, with the times that the kernel gave their edges."""

import errno
import selectors
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from slapref.core.clock import MS
from slapref.core.errors import BadInputError
from slapref.core.log import log
from slapref.core.observations import Trouble
from slapref.devices.pads.edges import NewsBuffer, PadNews
from slapref.devices.pads.wiring import Wiring

if TYPE_CHECKING:
    import gpiod

CHIP_LABELS = ("pinctrl-rp1", "pinctrl-bcm2711", "pinctrl-bcm2835")
BUFFERED_EDGES = 1024  # the default 16 would drop the oldest, which is the one that matters
DELIVERY = 2 * MS  # allowed between an edge's timestamp and its being readable
NO_PERMISSION = (
    "you may not use the GPIO pins. Run `sudo usermod -aG gpio $USER`, then log in again."
)


def find_chip(devices: Path = Path("/dev")) -> str:
    """Return the header's GPIO chip, found by label since its number differs between kernels."""
    try:
        import gpiod
    except ImportError:
        raise BadInputError(
            "GPIO needs Linux and gpiod 2. Install it, or use --pads keyboard or pico."
        ) from None
    for path in sorted(devices.glob("gpiochip*")):
        with gpiod.Chip(str(path)) as chip:
            if chip.get_info().label in CHIP_LABELS:
                return str(path)
    raise BadInputError("this computer has no Raspberry Pi GPIO pins. Use --pads keyboard or pico.")


def request(chip: str, pad: Wiring) -> "gpiod.LineRequest":
    """Request a pad's line, without the kernel's debounce, which drops short pulses."""
    import gpiod
    from gpiod import line

    settings = gpiod.LineSettings(
        direction=line.Direction.INPUT,
        # Asked for both edges, the kernel reads the level, by when a piezo's pulse has gone.
        edge_detection=line.Edge.RISING if pad.piezo else line.Edge.BOTH,
        bias={"u": line.Bias.PULL_UP, "d": line.Bias.PULL_DOWN, "n": line.Bias.DISABLED}[pad.pull],
        active_low=not pad.active_high,
        event_clock=line.Clock.MONOTONIC,
    )
    return gpiod.request_lines(
        chip, {pad.pin: settings}, consumer="slapref", event_buffer_size=BUFFERED_EDGES
    )


class GpioPads:
    """Pads on GPIO pins. Each has its own queue, so a flood on one cannot spill another's."""

    def __init__(self, wiring: Sequence[Wiring]) -> None:
        self.piezos = [pad.piezo for pad in wiring]
        self._origin = 0
        self._requests: list[gpiod.LineRequest] = []
        self._counts = [0] * len(wiring)
        self._news = NewsBuffer()
        self._ready = selectors.DefaultSelector()
        for number, pad in enumerate(wiring):
            try:
                self._requests.append(request(find_chip(), pad))
            except (OSError, ValueError) as error:
                self.close()
                raise refusal(error, pad.pin) from None
            self._ready.register(self._requests[-1].fd, selectors.EVENT_READ, number)
        self._down = [bool(line.get_values()[0]) for line in self._requests]
        log.info("opened pads on GPIO %s", [pad.pin for pad in wiring])

    def start(self, origin: int) -> None:
        self._origin = origin

    def read(self, now: int) -> PadNews:
        for key, _ in self._ready.select(0):
            self._read_line(key.data)
        held = (pad for pad, line in enumerate(self._requests) if line.get_values()[0])
        return self._news.release(now - DELIVERY, held)

    def _read_line(self, pad: int) -> None:
        events = self._requests[pad].read_edge_events(BUFFERED_EDGES)
        if events[-1].line_seqno != (self._counts[pad] + len(events)) % 2**32:
            log.warning("lost edges from a GPIO pad")
            self._news.add_trouble(Trouble.LOST_EDGES, pad)
        self._counts[pad] = events[-1].line_seqno
        for event in events:
            # A button may have bounced back by the time that the kernel reads its level.
            pressed = self.piezos[pad] or not self._down[pad]
            self._down[pad] = event.event_type == event.Type.RISING_EDGE
            self._news.add_edge(event.timestamp_ns - self._origin, pad, pressed)

    def fileno(self) -> int:
        return self._ready.fileno()

    def close(self) -> None:
        self._ready.close()
        for line in self._requests:
            line.release()


def refusal(error: Exception, pin: int) -> BadInputError:
    if isinstance(error, PermissionError):
        return BadInputError(NO_PERMISSION)
    if getattr(error, "errno", None) == errno.EBUSY or "GPIO busy" in str(error):  # as lgpio has it
        return BadInputError(f"another program holds pin {pin}. Stop it, or choose other --pins.")
    return BadInputError(f"pin {pin} cannot be used ({error}). Choose other --pins.")
