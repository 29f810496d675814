"""A key for each player, typed in the terminal."""

from slapref.core.clock import MS, NEVER, DeviceTime
from slapref.core.observations import Pad
from slapref.devices.pads.edges import Edge, PadNews

KEYS = "alzmqpvy"  # far apart, for hands that slap; the digits 1 to 8 work too
TIE_MS = 20  # a USB keyboard is polled every 8 ms or so, and its keys carry no time
REPEAT_DELAY = 700 * MS


class KeyboardPads:
    def __init__(self, pads: int) -> None:
        from slapref.devices.pads.terminal import Terminal  # only now is a terminal needed

        self.piezos = [False] * pads
        self._pads = {key: Pad(n) for n in range(pads) for key in (KEYS[n], str(n + 1))}
        self._terminal = Terminal()
        self._last_pad, self._last_at = 0, -NEVER

    def start(self, origin: int) -> None:
        self._terminal.typed()

    def read(self, now: int) -> PadNews:
        """Return the keys typed since the last read, all with one time, so that they tie."""
        t, edges = DeviceTime(now), []
        for key in self._terminal.typed().casefold():
            if (pad := self._pads.get(key)) is not None:
                # A held key starts to repeat after half a second, which is no second slap.
                held = pad == self._last_pad and t - self._last_at < REPEAT_DELAY
                self._last_pad, self._last_at = pad, t
                edges.append(Edge(t, pad, pressed=not held))
        return PadNews(edges, t)

    def fileno(self) -> int | None:
        return self._terminal.fileno()

    def close(self) -> None:
        self._terminal.close()
