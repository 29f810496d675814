"""Measures how far two ways of timing a race get its gap wrong, beside a busy thread.

It runs in the virtual machine that tests/kernel/boot starts, and writes $OUT/stamps.json.
"""

import json
import os
import random
import time
from collections.abc import Callable
from contextlib import ExitStack, closing
from functools import partial
from pathlib import Path

from sim_pins import racing
from slapref.core.clock import MS
from slapref.devices.pads.gpio import GpioPads
from slapref.devices.pads.wiring import PAD_PINS, Wiring
from slapref.devices.panel import pin_factory

RACES = 300
PINS = PAD_PINS[:2]
LOOSE = MS // 2  # if driving a pin took longer, the true time is not known well enough

Stamps = dict[int, list[int]]


def with_kernel(stamps: Stamps, parts: ExitStack) -> Callable[[], None]:
    pads = parts.enter_context(closing(GpioPads([Wiring(pin) for pin in PINS])))

    def read() -> None:
        for edge in pads.read(time.monotonic_ns()).edges:
            stamps[PINS[edge.pad]].append(edge.t)

    return read


def with_button(stamps: Stamps, parts: ExitStack) -> Callable[[], None]:
    factory = parts.enter_context(pin_factory())
    from gpiozero import Button

    def note(pin: int) -> None:
        stamps[pin].append(time.monotonic_ns())

    for pin in PINS:
        button = parts.enter_context(Button(pin, pull_up=False, pin_factory=factory))
        button.when_pressed = partial(note, pin)
    return lambda: None


def measure(way: Callable[[Stamps, ExitStack], Callable[[], None]]) -> list[tuple[int, int, int]]:
    """For each race: who was first, the true gap, and the error in the measured one."""
    rng = random.Random(1)
    races = [(rng.sample(PINS, 2), round(rng.uniform(0, 20) * MS)) for _ in range(RACES)]
    stamps: Stamps = {pin: [] for pin in PINS}
    with ExitStack() as parts:
        read = way(stamps, parts)
        with racing(races) as result:
            while not result.poll(0.01):
                read()
            driven = result.recv()
    rows = []
    for (pins, _), times in zip(races, driven, strict=True):
        seen = [
            next((t for t in stamps[pin] if 0 <= t - before < 120 * MS), None)
            for pin, (before, _) in zip(pins, times, strict=True)
        ]
        if seen[0] and seen[1] and all(after - before < LOOSE for before, after in times):
            gap = (sum(times[1]) - sum(times[0])) // 2
            rows.append((PINS.index(pins[0]), gap, seen[1] - seen[0] - gap))
    return rows


def main() -> None:
    found = {"slapref": measure(with_kernel), "gpiozero.Button": measure(with_button)}
    (Path(os.environ["OUT"]) / "stamps.json").write_text(json.dumps(found))
    for name, rows in found.items():
        errors = sorted(abs(error) / MS for *_, error in rows)
        middle, most, worst = (errors[(len(errors) - 1) * share // 100] for share in (50, 95, 100))
        print(
            f"{name}: in {len(rows)} of {RACES} races, the gap was out by {middle:.3f} ms "
            f"in the median, {most:.3f} at 95% and {worst:.3f} at worst"
        )


if __name__ == "__main__":
    main()
