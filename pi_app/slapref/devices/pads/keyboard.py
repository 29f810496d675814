"""A key for each player, read from the terminal."""

import os
import select
import sys
import termios
import tty

from slapref.core.clock import MS, NEVER
from slapref.devices.pads.edges import Edge, PadNews

KEYS = "alzmqpvy"  # far apart, for hands that slap; the digits 1 to 8 work too
TIE_MS = 20  # a USB keyboard is polled every 8 ms or so, and its keys carry no time
REPEAT_DELAY = 700 * MS


class KeyboardPads:
    def __init__(self, pads: int) -> None:
        self.piezos = [False] * pads
        self._seats = {key: seat for seat in range(pads) for key in (KEYS[seat], str(seat + 1))}
        self._terminal = sys.stdin.fileno()
        self._modes = termios.tcgetattr(self._terminal)
        self._last = Edge(-NEVER, 0)
        tty.setcbreak(self._terminal)

    def start(self, origin: int) -> None:
        termios.tcflush(self._terminal, termios.TCIFLUSH)

    def read(self, now: int) -> PadNews:
        """Return the keys typed since the last read, all with one time, so that they tie."""
        edges = []
        if select.select([self._terminal], [], [], 0)[0]:
            typed = os.read(self._terminal, 1024)
            if not typed:  # the terminal has gone
                raise KeyboardInterrupt
            for key in typed.decode(errors="ignore").casefold():
                if key in self._seats:
                    edges.append(self._edge(now, self._seats[key]))
        return PadNews(edges, now)

    def _edge(self, now: int, seat: int) -> Edge:
        # A held key starts to repeat after half a second, which is no second slap.
        held = seat == self._last.pad and now - self._last.t < REPEAT_DELAY
        self._last = Edge(now, seat, pressed=not held)
        return self._last

    def fileno(self) -> int:
        return self._terminal

    def close(self) -> None:
        termios.tcsetattr(self._terminal, termios.TCSAFLUSH, self._modes)
