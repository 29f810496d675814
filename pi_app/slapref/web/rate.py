"""Counts a browser's messages, so that a flood is refused."""

import time


class RateLimit:
    def __init__(self, most: int) -> None:
        self._most, self._second, self._count = most, 0, 0

    def allows(self) -> bool:
        """Count a message, and return whether this second has had no more than the most."""
        second = int(time.monotonic())
        self._count, self._second = self._count + 1 if second == self._second else 1, second
        return self._count <= self._most
