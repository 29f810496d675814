"""A key for each player, typed in the terminal or pressed in the browser."""

import os
import select
import sys
import termios
import tty

from slapref.core.clock import MS, NEVER, SECOND
from slapref.devices.pads.edges import Edge, PadNews, Pads, Settling
from slapref.devices.pads.wiring import MAX_PADS

KEYS = "alzmqpvy"  # far apart, for hands that slap; the digits 1 to 8 work too
TIE_MS = 20  # a USB keyboard is polled every 8 ms or so, and its keys carry no time
REPEAT_DELAY = 700 * MS

PAGE_DELIVERY = 50 * MS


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


class PageKeys:
    """Keys pressed in the browser, beside any that `others` reads."""

    def __init__(self, others: Pads | None) -> None:
        self.piezos = [False] * MAX_PADS
        self._others, self._settling = others, Settling()
        self._edges: list[Edge] = []
        self._offset, self._last = 0, -NEVER

    def press(self, pad: int, stamp: int, now: int) -> None:
        """`stamp` is on the browser's clock. The keys of one race keep the gaps that it saw."""
        if now - self._last > SECOND or abs(stamp + self._offset - now) > SECOND // 2:
            self._offset = now - stamp
        self._last = now
        self._edges.append(Edge(stamp + self._offset, pad))

    def start(self, origin: int) -> None:
        if self._others:
            self._others.start(origin)

    def read(self, now: int) -> PadNews:
        typed = self._others.read(now).edges if self._others else []
        edges, self._edges = [*self._edges, *typed], []
        return PadNews(self._settling.release(edges, now - PAGE_DELIVERY), now - PAGE_DELIVERY)

    def fileno(self) -> int | None:
        return self._others.fileno() if self._others else None

    def close(self) -> None:
        if self._others:
            self._others.close()
