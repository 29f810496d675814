"""What is at each physical pin of a Pi and a Pico, counted from 1. A number is a GPIO."""

from slapref.devices.pads.wiring import BUTTON_PIN, BUZZER_PIN, LIGHT_PINS, PAD_PINS, PICO_PINS

GND, V33, V5 = "ground", "3.3 V", "5 V"
Header = tuple[int | str, ...]
PI: Header = (
    V33, V5, 2, V5, 3, GND, 4, 14, GND, 15, 17, 18, 27, GND, 22, 23, V33, 24, 10, GND,
    9, 25, 11, 8, GND, 7, 0, 1, 5, GND, 6, 12, 13, GND, 19, 16, 26, 20, GND, 21,
)  # fmt: skip
PICO: Header = (
    0, 1, GND, 2, 3, 4, 5, GND, 6, 7, 8, 9, GND, 10, 11, 12, 13, GND, 14, 15,
    16, 17, GND, 18, 19, 20, 21, GND, 22, "RUN", 26, 27, GND, 28, "VREF", V33, "EN", GND, V5, V5,
)  # fmt: skip


def numbered(what: str, pins: tuple[int, ...]) -> dict[int | str, str]:
    return {pin: f"{what} {number}" for number, pin in enumerate(pins, 1)}


PI_JOBS = numbered("pad", PAD_PINS) | numbered("light", LIGHT_PINS)
PI_JOBS |= {BUZZER_PIN: "buzzer", BUTTON_PIN: "box button"}
PICO_JOBS = numbered("pad", PICO_PINS)
