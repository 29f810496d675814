"""Merges sources that deliver at their own pace into one stream, in the order things happened."""

import heapq
from collections.abc import Iterable
from itertools import count

from slapref.core.clock import MS, NEVER, SECOND, DeviceTime
from slapref.core.observations import Back, Observation, Timeout

PATIENCE = 500 * MS  # the longest that a slow source may hold up a call
SILENCE = 5 * SECOND  # a source this far behind is announced even if no call waits for it


class ReorderBuffer:
    def __init__(self, sources: Iterable[str], since: DeviceTime) -> None:
        # Each source has told everything from before its time.
        self.complete = dict.fromkeys(sources, int(since))
        self.behind: set[str] = set()
        self.released = since  # everything before this time has been passed on
        self._held: list[tuple[int, int, int, Observation[DeviceTime]]] = []
        self._arrivals = count()

    def add(
        self, source: str, observations: Iterable[Observation[DeviceTime]], complete: int
    ) -> None:
        for observation in observations:
            self._hold(source, observation)
        self.complete[source] = max(self.complete[source], complete)
        if source in self.behind and complete >= self.released:
            self.behind.remove(source)
            self._hold(source, Back(self.released, source))

    def _hold(self, source: str, observation: Observation[DeviceTime]) -> None:
        # Calls have been made up to `released`, so news from before then counts from then.
        t = max(observation.t, self.released)
        rank = list(self.complete).index(source)
        heapq.heappush(self._held, (t, rank, next(self._arrivals), observation.at(t)))

    def time_out(self, now: int, waiting_since: int, needed: int) -> list[Observation[DeviceTime]]:
        """Give up on the sources that are too slow.

        The rules may have a call that has waited since one time, and needs news up to another.
        """
        if self._held and self._held[0][0] < waiting_since:
            waiting_since = needed = self._held[0][0]
        overdue = now - waiting_since >= PATIENCE and now - needed >= PATIENCE // 2
        slow = [
            source
            for source, complete in self.complete.items()
            if source not in self.behind
            if (overdue and complete <= needed) or now - complete >= SILENCE
        ]
        self.behind.update(slow)
        return [Timeout(self.released, source) for source in slow]

    def release(self, now: int) -> list[Observation[DeviceTime]]:
        marks = (mark for source, mark in self.complete.items() if source not in self.behind)
        self.released = DeviceTime(max(self.released, min([now, *marks])))
        ready = []
        while self._held and self._held[0][0] < self.released:
            ready.append(heapq.heappop(self._held)[-1])
        return ready

    def release_all(self, now: int) -> list[Observation[DeviceTime]]:
        """Release whatever is held, since the sources have ended."""
        self.complete = dict.fromkeys(self.complete, NEVER)
        return self.release(max([now, *(held[0] + 1 for held in self._held)]))
