"""slapref's pad controller, for MicroPython on a Pico. README.md gives the lines that it speaks."""

import os
import select
import sys
from binascii import crc32
from time import sleep_ms, sleep_us, ticks_diff, ticks_us  # type: ignore[attr-defined]

import machine
import rp2
from machine import Pin

from stamp import stamp

VERSION = 1
PAD_PINS = range(2, 10)
START_PIN = 22  # left unwired: every kind of Pico has it free
LED_PIN = 25  # on a board with a radio this is the radio's, and the LED is behind that
BEAT_US = 5_000
KEPT = 64  # edges that can be sent again
QUEUE = 8
COUNTER = (1 << 31) - 1
PULLS = {"u": Pin.PULL_UP, "d": Pin.PULL_DOWN, "n": None}


def latches() -> bool:
    """Return whether a pin stays high against a pull-down, as on an early Pico 2 (erratum E9)."""
    Pin(START_PIN, Pin.IN, Pin.PULL_UP)
    sleep_ms(1)
    pin = Pin(START_PIN, Pin.IN, Pin.PULL_DOWN)
    sleep_ms(1)
    return bool(pin.value())


class Controller:
    def __init__(self) -> None:
        machine.freq(125_000_000)
        self.boot = os.urandom(3).hex()
        self.sequence = 0
        self.kept = [""] * KEPT
        self.heard = ""
        self.host = select.poll()
        self.host.register(sys.stdin, select.POLLIN)
        self.latches = latches()
        self.pull("d" * len(PAD_PINS))
        start = Pin(START_PIN, Pin.OUT, value=0)
        self.stampers = [rp2.StateMachine(n, stamp, jmp_pin=p) for n, p in enumerate(self.pins)]
        for stamper in self.stampers:
            stamper.active(1)
        start.on()
        self.read_us, self.elapsed_us = ticks_us(), 0
        if "W" not in os.uname().machine.split():
            Pin(LED_PIN, Pin.OUT, value=1)

    def pull(self, pulls: str) -> None:
        self.pulls = pulls.replace("d", "x").replace("n", "x") if self.latches else pulls
        self.pins = [Pin(pin, Pin.IN, PULLS[pulls[pad]]) for pad, pin in enumerate(PAD_PINS)]

    def now(self) -> int:
        """In the stampers' ticks. The timer runs off the same crystal as they do."""
        read_us = ticks_us()
        self.elapsed_us += ticks_diff(read_us, self.read_us)
        self.read_us = read_us
        return self.elapsed_us * 5 // 2

    def send(self, words: str) -> str:
        text = f"{self.boot} {self.sequence} {words}"
        line = f"{text} {crc32(text.encode()):08x}\n"
        sys.stdout.write(line)
        return line

    def send_edges(self, now: int) -> None:
        for pad, stamper in enumerate(self.stampers):
            waiting = stamper.rx_fifo()
            for place in range(1, waiting + 1):
                word = stamper.get()
                # The counter wraps every 14 minutes, so take the reading that is nearest to now.
                ahead = (COUNTER - (word >> 1) - now + COUNTER // 2 & COUNTER) - COUNTER // 2
                self.sequence += 1
                line = self.send(f"edge {now + ahead} {pad} {word & 1} {int(place == QUEUE)}")
                self.kept[self.sequence % KEPT] = line

    def listen(self) -> None:
        for _ in range(32):
            if not self.host.poll(0):
                return
            letter = sys.stdin.buffer.read(1)
            if letter not in (b"\n", b"\r"):
                self.heard = self.heard[-40:] + (chr(letter[0]) if letter else "")
                continue
            (verb, _, rest), self.heard = self.heard.partition(" "), ""
            if verb == "pull" and len(rest) == len(PAD_PINS) and all(c in PULLS for c in rest):
                self.pull(rest)
            elif verb == "again" and rest.isdigit():
                for number in range(max(int(rest), self.sequence - KEPT + 1), self.sequence + 1):
                    sys.stdout.write(self.kept[number % KEPT])

    def run(self) -> None:
        beat_us = 0
        while True:
            now = self.now()  # first, so that a beat follows every edge that is older than it
            self.send_edges(now)
            if self.elapsed_us >= beat_us:
                beat_us = self.elapsed_us + BEAT_US
                levels = "".join(str(pin.value()) for pin in self.pins)
                self.send(f"beat {now} {VERSION} {self.pulls} {levels}")
            self.listen()
            sleep_us(200)


Controller().run()
