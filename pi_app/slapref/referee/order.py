"""Merges sources that deliver at their own pace into one stream, in the order things happened."""

import heapq
from collections.abc import Iterable
from dataclasses import replace
from itertools import count

from slapref.core.clock import MS, SECOND
from slapref.core.observations import Back, Observation, Timeout

PATIENCE = 500 * MS  # the longest that a slow source may hold up a call
SILENCE = 5 * SECOND  # a source this far behind is announced even if no call waits for it


class Order:
    def __init__(self, sources: Iterable[str], since: int = 0) -> None:
        self.complete = dict.fromkeys(sources, since)  # each has told everything before this time
        self.behind: set[str] = set()
        self.released = since  # everything before this time has been passed on
        self._held: list[tuple[int, int, int, Observation]] = []
        self._arrivals = count()

    @property
    def latest(self) -> int:
        return max((held[0] for held in self._held), default=0)

    def hear(self, source: str, observations: Iterable[Observation], complete: int) -> None:
        for observation in observations:
            self._hold(source, observation)
        self.complete[source] = max(self.complete[source], complete)
        if source in self.behind and complete >= self.released:
            self.behind.remove(source)
            self._hold(source, Back(self.released, source))

    def _hold(self, source: str, observation: Observation) -> None:
        # Calls have been made up to `released`, so news from before then counts from then.
        t = max(observation.t, self.released)
        rank = list(self.complete).index(source)
        heapq.heappush(self._held, (t, rank, next(self._arrivals), replace(observation, t=t)))

    def leave_behind(self, now: int, waiting_since: int, needed: int) -> list[Observation]:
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

    def release(self, now: int) -> list[Observation]:
        marks = (mark for source, mark in self.complete.items() if source not in self.behind)
        self.released = max(self.released, min([now, *marks]))
        ready = []
        while self._held and self._held[0][0] < self.released:
            ready.append(heapq.heappop(self._held)[-1])
        return ready
