"""Maps a browser's clock to this computer's, and knows how far off that can be.

Each message from the browser bears its own time, and the last of our stamps that it had heard. So
its time lies between that stamp and the message's arrival, however uneven the network is. The
tightest such bounds are kept, and loosened as fast as two clocks can drift apart.
"""

from slapref.core.clock import MS, NEVER

MOST_DRIFT = 200e-6
ROUNDING = MS // 2  # either way, since Safari and Firefox give whole milliseconds


class BrowserClock:
    def __init__(self) -> None:
        self._least, self._most, self._at = -NEVER, NEVER, 0  # bounds on our time less theirs

    @property
    def offset(self) -> int:
        """What to add to the browser's time."""
        return (self._least + self._most) // 2

    def error_of(self, offset: int) -> int:
        """Return the most by which an offset can be wrong."""
        return max(offset - self._least, self._most - offset)

    def sample(self, heard: int, theirs: int, arrived: int) -> bool:
        """Take a message's times. Return whether the browser's clock has jumped, as in sleep."""
        drift, self._at = round(MOST_DRIFT * abs(arrived - self._at)), arrived
        least, most = min(heard, arrived) - theirs - ROUNDING, arrived - theirs + ROUNDING
        self._least, self._most = max(least, self._least - drift), min(most, self._most + drift)
        if jumped := self._least > self._most:
            self._least, self._most = least, most
        return jumped
