"""Opens the pads that `--pads` and `--pins` name, and seats them as they were calibrated."""

import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from slapref.core.errors import BadInputError
from slapref.devices.pads import calibration, keyboard, usb
from slapref.devices.pads.calibration import Calibration
from slapref.devices.pads.edges import Pads
from slapref.devices.pads.gpio import GpioPads
from slapref.devices.pads.page_keys import PageKeys
from slapref.devices.pads.pico import PicoPads
from slapref.devices.pads.pico_port import Port
from slapref.devices.pads.recording import read_recording
from slapref.devices.pads.wiring import MAX_PADS, PAD_PINS, PICO_PINS, Wiring, parse_wiring

RECORDING = "recording"
TIE_MS = {"keyboard": keyboard.TIE_MS, "usb": usb.TIE_MS}
USUAL_TIE_MS = 3
BUTTONS = ",".join(["button"] * 6)  # unlike a piezo's, an unwired button's pin cannot float


@dataclass(frozen=True)
class SeatedPads:
    device: Pads
    seats: Sequence[int]  # each seat's pad
    kind: str = RECORDING
    wiring: Sequence[Wiring] = ()
    calibration: Calibration | None = None

    @property
    def tie_ms(self) -> float:
        usual = TIE_MS.get(self.kind, USUAL_TIE_MS)
        return self.calibration.tie_ms if self.calibration else usual

    def close(self) -> None:
        self.device.close()


def kind_of(name: str) -> str:
    kind = "pico" if name.casefold().startswith("pico:") else name.casefold()
    if kind == "keyboard" and not (sys.stdin and sys.stdin.isatty()):
        return "usb"
    return kind if kind in ("gpio", "pico", "keyboard", "usb") else RECORDING


def port_of(name: str) -> Port:
    return Port(name.partition(":")[2] or None)


def open_pads(name: str, pins: str | None, count: int) -> SeatedPads:
    """Uncalibrated: the pads are in seat order."""
    kind, wiring = kind_of(name), []
    device: Pads
    if kind == "gpio":
        device = GpioPads(wiring := parse_wiring(pins, count))
    elif kind == "pico":
        device = pico = PicoPads(wiring := parse_wiring(pins, count, PICO_PINS), port_of(name))
        pico.greet()
    elif kind == "usb":
        device = usb.UsbPads(MAX_PADS)
    elif kind == "keyboard":
        device = keyboard.KeyboardPads(MAX_PADS)
    else:
        device = read_recording(Path(name), count)
    return SeatedPads(device, range(count), kind, wiring)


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
    return SeatedPads(pads.device, known.pads_of(players), pads.kind, pads.wiring, known)


def misfit_of(known: Calibration, pins: str | None, players: int) -> str | None:
    if len(known.seats) < players:
        return f"for {len(known.seats)} players"
    if pins and known.pins:
        usual = PICO_PINS if known.device == "pico" else PAD_PINS
        given = ",".join(
            map(str, parse_wiring(pins, players if "," in pins else len(known.seats), usual))
        )
        return None if given == known.pins else "on other pins"
    return None


def kinds_of(known: Calibration) -> str | None:
    """A box of buttons is still one when a further player joins."""
    kinds = {pad.partition(":")[2] for pad in known.pins.split(",")}
    return kinds.pop() or None if len(kinds) == 1 else known.pins


def page_keys_alone(players: int = 0) -> SeatedPads:
    return SeatedPads(PageKeys(None), range(players), "keyboard")


def page_keys(players: Sequence[str], warn: Callable[[str], None]) -> SeatedPads:
    """Beside the terminal's keys or, with no terminal, any USB keyboard's, as calibrated."""
    try:
        typed = seat_pads("keyboard", None, players, warn)
    except BadInputError:
        return page_keys_alone(len(players))
    return replace(typed, device=PageKeys(typed.device), kind="keyboard")


def open_as_chosen(name: str, pins: str, warn: Callable[[str], None]) -> SeatedPads:
    """Open the pads that set-up chose, before it is known who sits at them."""
    if name == "keyboard":
        return page_keys("AB", warn)
    return seat_pads(
        name, pins or (None if calibration.path_of(name).exists() else BUTTONS), "AB", warn
    )
