"""A key for each player, typed in the terminal or pressed in the browser."""

import os
import select
import sys
import termios
import tty

from slapref.core.clock import MS, NEVER, SECOND, DeviceTime
from slapref.core.observations import Pad
from slapref.devices.pads.edges import Edge, NewsBuffer, PadNews, Pads
from slapref.devices.pads.wiring import MAX_PADS

KEYS = "alzmqpvy"  # far apart, for hands that slap; the digits 1 to 8 work too
TIE_MS = 20  # a USB keyboard is polled every 8 ms or so, and its keys carry no time
REPEAT_DELAY = 700 * MS

PAGE_DELIVERY = 50 * MS


class KeyboardPads:
    def __init__(self, pads: int) -> None:
        self.piezos = [False] * pads
        self._pads = {key: Pad(n) for n in range(pads) for key in (KEYS[n], str(n + 1))}
        self._terminal = sys.stdin.fileno()
        self._modes = termios.tcgetattr(self._terminal)
        self._last_pad, self._last_at = 0, -NEVER
        tty.setcbreak(self._terminal)

    def start(self, origin: int) -> None:
        termios.tcflush(self._terminal, termios.TCIFLUSH)

    def read(self, now: int) -> PadNews:
        """Return the keys typed since the last read, all with one time, so that they tie."""
        t, edges = DeviceTime(now), []
        if select.select([self._terminal], [], [], 0)[0]:
            typed = os.read(self._terminal, 1024)
            if not typed:  # the terminal has gone
                raise KeyboardInterrupt
            for key in typed.decode(errors="ignore").casefold():
                if (pad := self._pads.get(key)) is not None:
                    # A held key starts to repeat after half a second, which is no second slap.
                    held = pad == self._last_pad and t - self._last_at < REPEAT_DELAY
                    self._last_pad, self._last_at = pad, t
                    edges.append(Edge(t, pad, pressed=not held))
        return PadNews(edges, t)

    def fileno(self) -> int:
        return self._terminal

    def close(self) -> None:
        termios.tcsetattr(self._terminal, termios.TCSAFLUSH, self._modes)


class PageKeys:
    """Keys pressed in the browser, beside any that `others` reads."""

    def __init__(self, others: Pads | None) -> None:
        self.piezos = [False] * MAX_PADS
        self._others, self._news = others, NewsBuffer()
        self._offset, self._last = 0, -NEVER

    def press(self, pad: int, stamp: int, now: int) -> None:
        """`stamp` is on the browser's clock. The keys of one race keep the gaps that it saw."""
        if now - self._last > SECOND or abs(stamp + self._offset - now) > SECOND // 2:
            self._offset = now - stamp
        self._last = now
        self._news.add_edge(stamp + self._offset, pad)

    def start(self, origin: int) -> None:
        if self._others:
            self._others.start(origin)

    def read(self, now: int) -> PadNews:
        if self._others:
            self._news.edges += self._others.read(now).edges
        return self._news.release(now - PAGE_DELIVERY)

    def fileno(self) -> int | None:
        return self._others.fileno() if self._others else None

    def close(self) -> None:
        if self._others:
            self._others.close()
