"""Maps the Pico's clock to this computer's, from when its beats arrive.

USB only ever delays a beat, so the quickest of each second shows the true offset best. Those give
the drift. The offset in use is held still around slaps, so that they compare in the Pico's ticks.
"""

from collections import deque
from itertools import combinations
from statistics import median

from slapref.core.clock import MS, NEVER, SECOND

MOST_DRIFT = 300e-6
RACE = 150 * MS  # without an edge, before the offset may move
LONGEST_HOLD = 2 * SECOND  # after which a chattering pad lets it creep
CREEP = 2_000  # in each beat


class PicoClock:
    def __init__(self) -> None:
        self.offset = 0
        self._quickest: deque[tuple[int, int]] = deque(maxlen=20)  # Pico time, and offset
        self._drift = 0.0
        self._last_edge = self._moved_at = -NEVER

    def edge(self, pico: int) -> None:
        self._last_edge = max(self._last_edge, pico)

    def beat(self, pico: int, arrived: int) -> None:
        quickest, sample = self._quickest, (pico, arrived - pico)
        # Seconds of arrival, so that the beats that a stall held up count as one.
        if not quickest or arrived // SECOND != sum(quickest[-1]) // SECOND:
            if len(quickest) > 3:
                slopes = ((b[1] - a[1]) / max(1, b[0] - a[0]) for a, b in combinations(quickest, 2))
                self._drift = max(-MOST_DRIFT, min(MOST_DRIFT, median(slopes)))
            quickest.append(sample)
        elif sample[1] < quickest[-1][1]:
            quickest[-1] = sample
        recent = list(quickest)[-4:]
        best = min(offset + round(self._drift * (pico - then)) for then, offset in recent)
        if pico - self._last_edge >= RACE or self._moved_at == -NEVER:
            self.offset, self._moved_at = best, pico
        elif pico - self._moved_at >= LONGEST_HOLD:
            self.offset += max(-CREEP, min(CREEP, best - self.offset))
