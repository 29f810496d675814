"""Listens to pads away from a game, one blow at a time."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from slapref.core.clock import MS, NEVER, SECOND, monotonic_ns
from slapref.core.waiting import wait_for_any
from slapref.devices.pads.edges import Edge, PadNews, Pads
from slapref.devices.pads.filter import QUIET
from slapref.devices.pads.recording import RecordedPads

STEP = 10 * MS
OVER = 150 * MS  # with no edge on any pad
LONGEST = SECOND


@dataclass(frozen=True)
class Blow:
    """One hit, as all the pads felt it."""

    edges: list[Edge]

    @property
    def firsts(self) -> dict[int, int]:
        """Return when each pad first fired, earliest first."""
        firsts: dict[int, int] = {}
        for edge in self.edges:
            firsts.setdefault(edge.pad, edge.t)
        return firsts

    def pulses(self, pad: int) -> int:
        return sum(edge.pad == pad for edge in self.edges)

    def ringing(self, pad: int) -> int:
        return max(edge.t for edge in self.edges if edge.pad == pad) - self.firsts[pad]


class Bench:
    """Groups edges into blows. It waits for live pads, and hurries through a recording."""

    def __init__(self, pads: Pads, on_news: Callable[[PadNews], None] = lambda _: None) -> None:
        self.now = 0
        self._pads, self._on_news = pads, on_news
        self._edges: list[Edge] = []
        self._let_go: dict[int, int] = {}
        self._origin = monotonic_ns()
        pads.start(self._origin)

    def blows(self, patience: int = NEVER) -> Iterator[Blow]:
        """Yield each blow, until none has begun for as long as `patience`."""
        until = self.now + patience
        while self._edges or self.now < until:
            if not self._wait(until):
                return
            news = self._pads.read(self.now)
            self._on_news(news)
            self._edges += [edge for edge in news.edges if self._is_a_hit(edge)]
            edges = self._edges
            if edges and news.complete >= min(edges[-1].t + OVER, edges[0].t + LONGEST):
                self._edges = []
                yield Blow(edges)
                until = self.now + patience

    def _is_a_hit(self, edge: Edge) -> bool:
        """Return whether an edge is part of a hit, and not a button's bounce as it is let go."""
        if not edge.pressed:
            self._let_go[edge.pad] = edge.t
        begun = any(earlier.pad == edge.pad for earlier in self._edges)
        return edge.pressed and (begun or edge.t - self._let_go.get(edge.pad, -NEVER) >= QUIET)

    def _wait(self, until: int) -> bool:
        pads = self._pads
        if not isinstance(pads, RecordedPads):
            wait_for_any([pads.fileno()], STEP / SECOND)
            self.now = monotonic_ns() - self._origin
        elif self._edges:
            self.now += STEP
        elif (due := min(pads.next_edge + 1, until)) < NEVER:
            self.now = due
        else:
            return False
        return True
