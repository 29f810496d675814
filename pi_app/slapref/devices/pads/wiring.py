"""Which pad is on which pin, and the default pins for everything else. Numbers are BCM's."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from slapref.core.errors import BadInputError

MAX_PADS = 8
# All of these are pulled down at boot, and none is taken by the serial port, I2C or I2S.
PAD_PINS = (17, 27, 22, 23, 24, 25, 16, 26)
LIGHT_PINS = (5, 6, 12, 13, 20, 4)
BUZZER_PIN = 10
BUTTON_PIN = 3  # which also wakes a Pi 4 that has been shut down
PICO_PINS = tuple(range(2, 10))

# kind: whether a hit takes the pin high
KINDS = {"piezo": True, "piezo-low": False, "button": False, "button-high": True}


@dataclass(frozen=True)
class Wiring:
    pin: int
    kind: str = "piezo"

    @property
    def piezo(self) -> bool:
        return self.kind.startswith("piezo")

    @property
    def active_high(self) -> bool:
        return KINDS[self.kind]

    @property
    def pull(self) -> str:
        """Up, down or none. The piezo circuit has a resistor of its own."""
        return "n" if self.kind == "piezo" else "d" if self.active_high else "u"

    def __str__(self) -> str:
        return f"{self.pin}:{self.kind}"


def parse_wiring(text: str | None, pads: int, usual: Sequence[int] = PAD_PINS) -> list[Wiring]:
    """Parse --pins: `17,27:button` is a piezo on 17 and a button on 27; `button` is all buttons."""
    words = [word.strip() for word in (text or "piezo").casefold().strip(", ").split(",")]
    if all(word in KINDS for word in words) and len(words) <= MAX_PADS:
        words = words * pads if len(words) == 1 else words
        words = [f"{pin}:{kind}" for pin, kind in zip(usual, words, strict=False)]
    wiring = []
    for word in words:
        match = re.fullmatch(rf"(?:gp|gpio)?([0-9]{{1,3}})(?::({'|'.join(KINDS)}))?", word)
        if not match:
            raise BadInputError(
                f"--pins: {word[:40]!r} is no pin. Write it as 17 or 17:KIND, "
                f"where KIND is one of {', '.join(KINDS)}."
            )
        wiring.append(Wiring(int(match[1]), match[2] or "piezo"))
    if len(wiring) > MAX_PADS:
        raise BadInputError(f"--pins: the limit is {MAX_PADS} pads. Give fewer.")
    if len({pad.pin for pad in wiring}) != len(wiring) or len(wiring) < pads:
        raise BadInputError(f"--pins: {pads} players need {pads} different pins. Give one each.")
    return wiring
