"""The pads of one table: those of the kind that was chosen, and any in browsers."""

from dataclasses import replace

from slapref.devices.pads.browser import BrowserPads
from slapref.devices.pads.edges import NewsBuffer, PadNews, Pads


class NoPads(Pads):
    """Stands for the kinds that are only in browsers."""

    def __init__(self) -> None:
        self.piezos = []

    def read(self, now: int) -> PadNews:
        return NewsBuffer().release(now)


class MixedPads(Pads):
    def __init__(self, chosen: Pads, browsers: BrowserPads) -> None:
        self.piezos = chosen.piezos + browsers.piezos[len(chosen.piezos) :]
        self._chosen, self._browsers, self._news = chosen, browsers, NewsBuffer()

    def has(self, pad: int) -> bool:
        """Whether a pad is there or, as with phones, may come at any time."""
        count = len(self._chosen.piezos or self.piezos)
        return pad < count or pad in self._browsers.connected

    def start(self, origin: int) -> None:
        self._chosen.start(origin)
        self._browsers.start(origin)

    def read(self, now: int) -> PadNews:
        own, theirs = self._chosen.read(now), self._browsers.read(now)
        self._news.edges += own.edges + theirs.edges
        # Slaps that one clock has timed compare exactly, however far off that clock is.
        exact = self._browsers.share_a_clock and not self._chosen.piezos
        windows = {} if exact else theirs.tie_windows
        news = self._news.release(min(own.complete, theirs.complete), own.held, windows)
        return replace(news, troubles=[*own.troubles, *theirs.troubles])

    def fileno(self) -> int | None:
        return self._chosen.fileno()
