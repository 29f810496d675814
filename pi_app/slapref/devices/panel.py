"""The box's own lights, buzzer and button. All are optional, and none needs a thread or a sleep."""

import os
import subprocess
import tempfile
from collections.abc import Sequence
from contextlib import ExitStack, chdir
from enum import Enum, auto
from typing import Any

from slapref.core.calls import Call, Kind
from slapref.core.clock import MS, NEVER, SECOND
from slapref.core.errors import BadInputError
from slapref.core.log import log, logged
from slapref.devices.pads import gpio

# call: how long its player's light flashes, how long a flash takes, and how long the buzzer sounds
SIGNALS = {
    Kind.PILE: (1200 * MS, 120 * MS, 80 * MS),
    Kind.SLIP_SLAP: (1800 * MS, 600 * MS, 500 * MS),
    Kind.ILLEGAL: (1800 * MS, 600 * MS, 500 * MS),
    Kind.TIE: (1200 * MS, 300 * MS, 0),
    Kind.SLAP_OFF: (0, 1, 200 * MS),
    Kind.WINNER: (6 * SECOND, 120 * MS, SECOND),
}
TICK = 40 * MS


class Press(Enum):
    SHORT = auto()
    LONG = auto()
    VERY_LONG = auto()


HELD = {Press.SHORT: 30 * MS, Press.LONG: 2 * SECOND, Press.VERY_LONG: 6 * SECOND}


def pin_factory() -> Any:
    """Return gpiozero's pins on the header's chip, whose number differs between kernels."""
    if os.environ.get("GPIOZERO_PIN_FACTORY"):
        return None
    chip = int(gpio.find_chip().rpartition("gpiochip")[2])
    try:
        # Importing lgpio leaves a pipe in the working directory.
        with tempfile.TemporaryDirectory() as folder, chdir(folder):
            import lgpio  # type: ignore[import-untyped]
            from gpiozero.pins.lgpio import LGPIOFactory, LGPIOPin
    except ImportError:
        raise BadInputError(
            "lights, a buzzer and a button need lgpio. Run `sudo apt install python3-lgpio`."
        ) from None

    class HeaderFactory(LGPIOFactory):  # type: ignore[misc]
        """Opens the chip itself, since gpiozero 2.0.1 opens 0 or 4 whichever it is given."""

        def __init__(self) -> None:
            super(LGPIOFactory, self).__init__()
            self._handle, self._chip, self.pin_class = lgpio.gpiochip_open(chip), chip, LGPIOPin

    return HeaderFactory()


class Panel:
    def __init__(
        self, lights: Sequence[int] = (), buzzer: int | None = None, button: int | None = None
    ) -> None:
        self._parts = ExitStack()
        self._factory: Any = None
        self._lights = [self._part("LED", pin) for pin in lights]
        self._buzzer = None if buzzer is None else self._part("Buzzer", buzzer)
        self._button = None if button is None else self._part("Button", button)
        self.pads: Sequence[int] = range(len(lights))  # each seat's, which its light is beside
        self._calls: list[Call] = []
        self._flashing: dict[int, tuple[int, Kind]] = {}
        self._buzz_until = -NEVER
        self._down_since = NEVER

    def _part(self, kind: str, pin: int) -> Any:
        try:
            if not self._factory and (factory := pin_factory()):
                self._factory = self._parts.enter_context(factory)
            import gpiozero

            part = getattr(gpiozero, kind)(pin, pin_factory=self._factory)
        except Exception as error:  # lgpio's errors share no narrower class
            self.close()
            if isinstance(error, BadInputError):
                raise
            raise gpio.refusal(error, pin) from None
        log.info("opened the %s on GPIO %d", kind, pin)
        return self._parts.enter_context(part)

    def announce(self, call: Call) -> None:
        if call.kind in SIGNALS:
            self._calls.append(call)

    def show(self, now: int, turn: int | None) -> None:
        """Set the lights and the buzzer. They ignore the pile, so none hints at a slap."""
        for call in self._calls:
            self._buzz_until = now + SIGNALS[call.kind][2]
            for seat in call.players if call.player is None else [call.player]:
                self._flashing[seat] = (now, call.kind)
        self._calls = []
        flashing = {
            seat: (now - since) % SIGNALS[kind][1] < SIGNALS[kind][1] // 2
            for seat, (since, kind) in self._flashing.items()
            if now - since < SIGNALS[kind][0]
        }
        lit = [pad for seat, pad in enumerate(self.pads) if flashing.get(seat, seat == turn)]
        for pad, light in enumerate(self._lights):
            light.value = pad in lit
        if self._buzzer:
            ticks = (
                now - self._down_since - HELD[press] for press in (Press.LONG, Press.VERY_LONG)
            )
            self._buzzer.value = now < self._buzz_until or any(0 <= t < TICK for t in ticks)

    def pressed(self, now: int) -> Press | None:
        """Return the kind of press that has just been let go, if any."""
        if self._button and self._button.is_pressed:
            self._down_since = min(self._down_since, now)
            return None
        held, self._down_since = now - self._down_since, NEVER
        return next((press for press in reversed(Press) if held >= HELD[press]), None)

    def close(self) -> None:
        self._parts.close()


def shut_down() -> None:
    log.info("shutting the box down")
    for command in ("systemctl --no-ask-password poweroff", "sudo -n systemctl poweroff"):
        with logged(OSError):
            if not subprocess.run(command.split(), capture_output=True, check=False).returncode:
                return
    raise BadInputError(
        "you may not shut the box down. Allow `sudo systemctl poweroff` in sudoers."
    )
