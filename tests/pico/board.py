"""Runs firmware/main.py under MicroPython's Unix port, on a board whose time the test moves.

Whenever the firmware sleeps, this says so on standard error and waits for a line from the test:
microseconds to let pass, then any changes of level as PAD:LEVEL:TICK.
"""

import os
import sys

orders = open(sys.argv[1])  # noqa: SIM115
queues = [[] for _ in range(8)]
levels = [0] * 28
board = sys.argv[3]
latches = board == "early Pico 2"


class Time:
    us = 123_456

    def ticks_us(self):
        return Time.us % 2**30

    def ticks_diff(self, later, earlier):
        return (later - earlier + 2**29) % 2**30 - 2**29

    def sleep_ms(self, ms):
        pass

    def sleep_us(self, _):
        sys.stderr.write("\n")
        words = orders.readline().split()
        if not words:
            sys.exit()
        Time.us += int(words[0])
        for change in words[1:]:
            pad, level, tick = (int(number) for number in change.split(":"))
            levels[pad] = level
            if len(queues[pad]) < 8:
                queues[pad].append((~tick & 0x7FFFFFFF) << 1 | level)


class Pin:
    IN, OUT, PULL_UP, PULL_DOWN = range(4)

    def __init__(self, number, mode, pull=None, value=None):
        self.pad = number - 2
        assert not (number in (23, 24, 25, 29) and board.endswith("W")), "that is the radio's"
        if pull is not None and not (latches and levels[self.pad]):
            levels[self.pad] = int(pull == Pin.PULL_UP)

    def on(self):
        pass

    def value(self):
        return levels[self.pad]


class StateMachine:
    def __init__(self, number, program, jmp_pin):
        self.queue = queues[jmp_pin.pad]

    def active(self, on):
        pass

    def rx_fifo(self):
        return len(self.queue)

    def get(self):
        return self.queue.pop(0)


class Os:
    urandom = staticmethod(os.urandom)
    machine = f"Raspberry Pi {board} with RP2040"

    def uname(self):
        return self


class Hardware:
    Pin = Pin
    StateMachine = StateMachine

    class PIO:
        JOIN_RX = 2

    def freq(self, hz):
        assert hz == 125_000_000

    def asm_pio(self, **_):
        return lambda program: program


sys.modules["time"], sys.modules["os"] = Time(), Os()
sys.modules["machine"] = sys.modules["rp2"] = Hardware()
sys.path.insert(0, sys.argv[2])
__import__("main")
