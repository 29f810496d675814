"""The seam between a pad device and the referee."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Generic, Protocol

from typing_extensions import TypeVar

from slapref.core.clock import DeviceTime
from slapref.core.observations import Pad, Trouble

Time = TypeVar("Time", bound=int, default=DeviceTime)  # a record's edges are in match time


@dataclass(frozen=True, order=True)
class Edge(Generic[Time]):
    t: Time
    pad: Pad
    pressed: bool = True  # False when a button is let go


@dataclass(frozen=True)
class PadNews:
    edges: list[Edge]  # in order
    complete: DeviceTime  # there are no more before this time
    held: frozenset[int] = frozenset()  # the pads that are down now
    troubles: Sequence[tuple[Trouble, Pad | None]] = ()  # each with its pad; None for all
    tie_windows: Mapping[Pad, int] = field(default_factory=dict)  # where they are measured


class Pads(Protocol):
    piezos: list[bool]

    def start(self, origin: int) -> None:
        """Count times from this reading of the monotonic clock."""
        return

    def read(self, now: int) -> PadNews:
        """Return what has happened since the last time, without blocking."""

    def fileno(self) -> int | None:
        """Return a descriptor to wait on for news, if there is one."""
        return None

    def close(self) -> None:
        return None


class NewsBuffer:
    """Collects a driver's edges and troubles, and puts the edges of all its pads in order."""

    def __init__(self) -> None:
        self.edges: list[Edge] = []
        self._troubles: list[tuple[Trouble, Pad | None]] = []

    def add_edge(self, t: int, pad: int, pressed: bool = True) -> None:
        self.edges.append(Edge(DeviceTime(t), Pad(pad), pressed))

    def add_trouble(self, trouble: Trouble, pad: int | None = None) -> None:
        self._troubles.append((trouble, None if pad is None else Pad(pad)))

    def release(
        self, complete: int, held: Iterable[int] = (), tie_windows: Mapping[Pad, int] | None = None
    ) -> PadNews:
        """Return the news up to a time. Later edges wait, since older ones may still come."""
        edges, troubles = sorted(self.edges, key=lambda edge: edge.t), self._troubles
        self.edges, self._troubles = [edge for edge in edges if edge.t >= complete], []
        ready = [edge for edge in edges if 0 <= edge.t < complete]
        return PadNews(ready, DeviceTime(complete), frozenset(held), troubles, tie_windows or {})
