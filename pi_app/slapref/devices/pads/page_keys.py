"""Keys pressed in the browser, beside any that are typed in the terminal."""

from slapref.core.clock import MS, NEVER, SECOND
from slapref.devices.pads.edges import Edge, PadNews, Pads, Settling
from slapref.devices.pads.wiring import MAX_PADS

DELIVERY = 50 * MS


class PageKeys:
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
        return PadNews(self._settling.release(edges, now - DELIVERY), now - DELIVERY)

    def fileno(self) -> int | None:
        return self._others.fileno() if self._others else None

    def close(self) -> None:
        if self._others:
            self._others.close()
