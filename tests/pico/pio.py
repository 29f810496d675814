"""Assembles firmware/stamp.py with Adafruit's assembler, and runs it in rp2040-pio-emulator."""

import runpy
import sys
from bisect import bisect_right
from collections import deque
from dataclasses import replace
from functools import cache
from pathlib import Path
from types import SimpleNamespace
from unittest.mock import patch

from adafruit_pioasm import Program
from pioemu import State, emulate

FIRMWARE = Path(__file__).parents[2] / "firmware"
CYCLES_A_US = 125
START_PIN = 22
OPERANDS = {"x_dec": "x--", "y_dec": "y--"} | {
    name: name for name in ("x", "y", "null", "osr", "gpio", "pin", "noblock")
}


class Listing(list):
    def writer(self, form):
        def write(*operands):
            self.append(form.format(" ".join(map(str, operands))))
            return self

        return write

    def __getitem__(self, delay):
        self.append(f"{self.pop()} [{delay}]")


@cache
def assembled():
    listing, options = Listing(), {}
    names = OPERANDS | {"invert": lambda source: f"~{source}", "label": listing.writer("{}:")}
    for name in ("mov", "wait", "jmp", "in_", "set", "push", "out"):
        names[name] = listing.writer(name.rstrip("_") + " {}")
    names |= {name: listing.writer(f".{name}") for name in ("wrap", "wrap_target")}

    def asm_pio(**given):
        options.update(given)
        return lambda program: program()

    rp2 = SimpleNamespace(asm_pio=asm_pio, PIO=SimpleNamespace(JOIN_RX="rx"))
    with patch.dict(sys.modules, rp2=rp2):
        runpy.run_path(str(FIRMWARE / "stamp.py"), names)
    assert options == {"fifo_join": "rx"}  # so the queue holds 8, and both registers shift left
    return Program("\n".join(listing))


@cache
def stamps(pin, changes_us, until_us, counter=None):
    """What a pad's state machine queues, as (tick, level), when nothing reads the queue.

    Times count from the start pin's rise. `counter` replaces the count that it sets off with.
    """
    program, start = assembled(), 40
    changes = [start + round(us * CYCLES_A_US) for us in changes_us]
    end, state, words = start + until_us * CYCLES_A_US, State(), []
    if counter is not None:
        state = State(program_counter=1, x_register=counter)

    def pins(state: State):
        return (state.clock >= start) << START_PIN | bisect_right(changes, state.clock) % 2 << pin

    while state.clock < end:
        *_, (_, state) = deque(
            emulate(
                list(program.assembled),
                stop_when=lambda _, now: now.clock >= end or bool(now.receive_fifo),
                initial_state=state,
                input_source=pins,
                jmp_pin=pin,
                shift_isr_right=False,
                shift_osr_right=False,
                wrap_target=program.pio_kwargs["wrap_target"],
                wrap_top=program.pio_kwargs["wrap"],
            ),
            maxlen=1,
        )
        # The emulator has no joined queue, so its words are moved to this one.
        words += state.receive_fifo
        state = replace(state, receive_fifo=deque())
    return [(~(word >> 1) & 0x7FFFFFFF, word & 1) for word in words[:8]]
