"""From edges to hits: one for each burst, and none from a pad that is stuck or chattering."""

from collections import deque
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from slapref.core.clock import MS, NEVER, SECOND, DeviceTime
from slapref.core.observations import CROSSTALK, Hit, Observation, Pad, PadFault, Trouble
from slapref.devices.pads.edges import Edge, PadNews

RING = 60 * MS  # a hard hit rings for up to 55 ms
QUIET = 80 * MS
LONGEST_BURST = 1500 * MS
TOO_MANY, WITHIN = 10, 4 * SECOND  # slaps
STUCK = 4 * SECOND
CALM = 1500 * MS  # without an edge, before a chattering pad is trusted again
LOSSES_APART = 10 * SECOND  # so that a flood is not announced over and over


@dataclass
class PadState:
    piezo: bool
    number: Pad
    last_edge: int = -NEVER
    burst_began: int = -NEVER
    last_blow: int = -NEVER  # which the table may carry to other pads
    slaps: deque[int] = field(default_factory=lambda: deque([-NEVER] * TOO_MANY, TOO_MANY))
    held_since: int = NEVER
    muted: Trouble | None = None


class SlapFilter:
    def __init__(self, piezos: Sequence[bool]) -> None:
        self._pads = [PadState(piezo, Pad(number)) for number, piezo in enumerate(piezos)]
        self._lost_at = -NEVER

    def hits(self, news: PadNews) -> list[Observation[DeviceTime]]:
        found = [seen for edge in news.edges for seen in self._edge(edge)]
        for pad in self._pads:
            found += self._check(pad, news.complete, pad.number in news.held)
        return found + list(self._faults(news))

    def _edge(self, edge: Edge) -> list[Observation[DeviceTime]]:
        pad, t = self._pads[edge.pad], edge.t
        found = self._check(pad, t, held=pad.held_since != NEVER)
        # A button bounces when it is let go, too, so any edge restarts the wait.
        fresh, pad.last_edge = t - pad.last_edge >= QUIET, t
        if fresh:
            pad.burst_began = t
        if pad.muted or not edge.pressed:
            return found
        if fresh:
            pad.slaps.append(t)
        if fresh or t - pad.burst_began > RING:
            pad.last_blow = t
        if t - pad.burst_began > LONGEST_BURST or t - pad.slaps[0] < WITHIN:
            return found + self._mute(pad, t, Trouble.CHATTERING)
        if fresh:
            found.append(Hit(t, pad.number, echo=self._may_be_echo(pad, t)))
        return found

    def _may_be_echo(self, pad: PadState, t: int) -> bool:
        """Whether another pad was hit just before. Edges cannot tell crosstalk from a soft slap."""
        others = (other for other in self._pads if other is not pad)
        return pad.piezo and any(0 < t - other.last_blow <= CROSSTALK for other in others)

    def _check(self, pad: PadState, t: DeviceTime, held: bool) -> list[Observation[DeviceTime]]:
        pad.held_since = min(pad.held_since, t) if held else NEVER
        if not pad.muted and t - pad.held_since >= STUCK:
            return self._mute(pad, t, Trouble.STUCK)
        calm = t - pad.last_edge >= (CALM if pad.muted == Trouble.CHATTERING else QUIET)
        if pad.muted and calm and not held:
            pad.slaps.extend([-NEVER] * TOO_MANY)
            return self._mute(pad, t, None)
        return []

    def _mute(
        self, pad: PadState, t: DeviceTime, why: Trouble | None
    ) -> list[Observation[DeviceTime]]:
        pad.muted = why
        return [PadFault(t, why or Trouble.WORKING, pad.number)]

    def _faults(self, news: PadNews) -> Iterable[PadFault]:
        for trouble, number in news.troubles:
            if number is not None and self._pads[number].muted:
                continue
            if trouble == Trouble.LOST_EDGES:
                if news.complete - self._lost_at < LOSSES_APART:
                    continue
                self._lost_at = news.complete
            yield PadFault(news.complete, trouble, number)
