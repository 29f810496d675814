"""The kinds of pad that --pads can name, and how to open and seat them."""

import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from slapref.core.errors import BadInputError
from slapref.core.log import log, logged
from slapref.devices.pads import browser, calibration, gpio, keyboard, pico_port, usb
from slapref.devices.pads.calibration import Calibration
from slapref.devices.pads.edges import Pads
from slapref.devices.pads.gpio import GpioPads
from slapref.devices.pads.mixed import NoPads
from slapref.devices.pads.pico import PicoPads
from slapref.devices.pads.recording import read_recording
from slapref.devices.pads.wiring import MAX_PADS, PAD_PINS, PICO_PINS, Wiring, parse_wiring

RECORDING = "recording"
USUAL_TIE_MS = 3
BUTTONS = ",".join(["button"] * 6)  # unlike a piezo's, an unwired button's pin cannot float


@dataclass(frozen=True)
class PadKind:
    label: str
    fairness: str
    open: Callable[[Sequence[Wiring], str], Pads]  # given what follows a colon in its name
    tie_ms: float = USUAL_TIE_MS
    pins: Sequence[int] = ()  # the usual ones, if it is wired
    find: Callable[[], object] | None = None  # it raises an error if there is none
    keys: bool = False
    on_page: bool = False  # it is only in browsers
    linux_only: bool = False


def open_pico(wiring: Sequence[Wiring], port: str) -> Pads:
    pico = PicoPads(wiring, pico_port.Port(port or None))
    pico.greet()
    return pico


def on_page(label: str, fairness: str) -> PadKind:
    return PadKind(label, fairness, lambda *_: NoPads(), browser.TIE_MS, on_page=True)


FINEST = "The fairest, and the only kind for close calls at an event."
BY_USB = "Fair. USB reports a press up to 8 ms late."
KINDS = {
    "tablet": on_page("One tablet", "Fair for a family: one screen times every hand alike."),
    "phones": on_page("A phone each", "Good fun, but some phones feel a touch sooner than others."),
    "controllers": on_page(
        "Game controllers", "Fair if they are alike. Bluetooth is slower than a cable."
    ),
    "keyboard": PadKind(
        "A key each", "Fair, but crowded for more than two.",
        lambda *_: keyboard.KeyboardPads(MAX_PADS), keyboard.TIE_MS, keys=True,
    ),
    "gpio": PadKind(
        "Pads on the Pi", FINEST, lambda wiring, _: GpioPads(wiring),
        pins=PAD_PINS, find=gpio.find_chip, linux_only=True,
    ),
    "pico": PadKind("Pads on a Pico", FINEST, open_pico, pins=PICO_PINS, find=pico_port.find_port),
    "usb": PadKind(
        "USB arcade buttons", BY_USB, lambda *_: usb.UsbPads(MAX_PADS), usb.TIE_MS,
        keys=True, linux_only=True,
    ),
    "usb-controllers": PadKind(
        "Controllers plugged into the box", BY_USB,
        lambda *_: usb.UsbPads(MAX_PADS, layout=usb.ControllerEach), usb.TIE_MS, linux_only=True,
    ),
}  # fmt: skip


@dataclass(frozen=True)
class SeatedPads:
    device: Pads
    seats: Sequence[int]  # each seat's pad
    kind: str = RECORDING
    wiring: Sequence[Wiring] = ()
    calibration: Calibration | None = None

    @property
    def tie_ms(self) -> float:
        usual = KINDS[self.kind].tie_ms if self.kind in KINDS else USUAL_TIE_MS
        return self.calibration.tie_ms if self.calibration else usual

    def close(self) -> None:
        self.device.close()


def kind_of(name: str) -> str:
    kind = name.casefold().partition(":")[0]
    if kind == "keyboard" and not (sys.stdin and sys.stdin.isatty()):
        return "usb"
    return kind if kind in KINDS else RECORDING


def found_kinds() -> list[str]:
    """Return the wired kinds that are connected."""
    found = []
    for name, kind in KINDS.items():
        # The first only says that there is none. The last is a call that the platform lacks.
        with suppress(BadInputError), logged(OSError, AttributeError):
            found += [name] if kind.find and kind.find() else []
    return found


def open_pads(name: str, pins: str | None, count: int) -> SeatedPads:
    """Open pads that are in seat order, whatever their calibration says."""
    log.info("opening pads %s, on pins %s", name, pins)
    if (called := kind_of(name)) == RECORDING:
        return SeatedPads(read_recording(Path(name), count), range(count))
    kind = KINDS[called]
    wiring = parse_wiring(pins, count, kind.pins) if kind.pins else []
    return SeatedPads(kind.open(wiring, name.partition(":")[2]), range(count), called, wiring)


def seat_pads(
    name: str, pins: str | None, players: Sequence[str], warn: Callable[[str], None]
) -> SeatedPads:
    known = calibration.load(kind_of(name), warn)
    if known and (misfit := misfit_of(known, pins, len(players))):
        warn(f"The pads were calibrated {misfit}, so that is not used. {calibration.AGAIN}")
        pins, known = pins or kinds_of(known), None
    if not known:
        return open_pads(name, pins, len(players))
    pads = open_pads(name, known.pins or None, len(players))
    return replace(pads, seats=known.pads_of(players), calibration=known)


def misfit_of(known: Calibration, pins: str | None, players: int) -> str | None:
    if len(known.seats) < players:
        return f"for {len(known.seats)} players"
    if pins and known.pins:
        count = players if "," in pins else len(known.seats)
        given = ",".join(map(str, parse_wiring(pins, count, KINDS[known.device].pins)))
        return None if given == known.pins else "on other pins"
    return None


def kinds_of(known: Calibration) -> str | None:
    """Return the wiring to keep when a further player joins: a box of buttons is still one."""
    kinds = {pad.partition(":")[2] for pad in known.pins.split(",")}
    return kinds.pop() or None if len(kinds) == 1 else known.pins


def page_keys_alone(players: int = 0) -> SeatedPads:
    return SeatedPads(NoPads(), range(players), "keyboard")


def page_keys(players: Sequence[str], warn: Callable[[str], None]) -> SeatedPads:
    """Take keys from the page, beside the terminal's or else any USB keyboard's."""
    with logged(BadInputError):
        return replace(seat_pads("keyboard", None, players, warn), kind="keyboard")
    return page_keys_alone(len(players))


def must_need_no_page(name: str) -> None:
    if (kind := KINDS.get(kind_of(name))) and kind.on_page:
        raise BadInputError(
            f"--pads {name} needs the page. Use `slapref play`, without --headless."
        )


def open_as_chosen(name: str, pins: str, warn: Callable[[str], None]) -> SeatedPads:
    """Open the pads that set-up chose, before it is known who sits at them."""
    if name == "keyboard":
        return page_keys("AB", warn)
    usual = None if calibration.path_of(name).exists() else BUTTONS
    return seat_pads(name, pins or usual, "AB", warn)
