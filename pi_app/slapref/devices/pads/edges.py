"""The seam between a pad device and the referee."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Protocol

from slapref.core.observations import Trouble


@dataclass(frozen=True, order=True)
class Edge:
    t: int
    pad: int  # from 0, in the device's order
    pressed: bool = True  # False when a button is let go


@dataclass(frozen=True)
class PadNews:
    edges: list[Edge]  # in order
    complete: int  # there are no more before this time
    held: frozenset[int] = frozenset()  # the pads that are down now
    troubles: Sequence[tuple[Trouble, int | None]] = ()  # each with its pad; None for all


class Pads(Protocol):
    piezos: list[bool]

    def start(self, origin: int) -> None:
        """Count times from this reading of the monotonic clock."""

    def read(self, now: int) -> PadNews:
        """Return what has happened since the last time, without blocking."""

    def fileno(self) -> int | None:
        """Something to wait on for news."""

    def close(self) -> None: ...


class Settling:
    """Holds the newest edges back for any that are older, since pads are served one by one."""

    def __init__(self) -> None:
        self._waiting: list[Edge] = []

    def release(self, edges: Iterable[Edge], complete: int) -> list[Edge]:
        waiting = sorted([*self._waiting, *edges], key=lambda edge: edge.t)
        self._waiting = [edge for edge in waiting if edge.t >= complete]
        return [edge for edge in waiting if 0 <= edge.t < complete]
