"""A card that has landed, and what the readings of it have said so far."""

from dataclasses import dataclass

from slapref.core.clock import MS, NEVER
from slapref.vision.detect.finder import Detection, Outline
from slapref.vision.read.reading import Reading

RETRY = 150 * MS


@dataclass
class Candidate:
    since: int
    detection: Detection
    outline: Outline
    reading: Reading = Reading()  # noqa: RUF009 (it is frozen)
    read_at: int = 0
    tries: int = 0
    plain_tries: int = 0  # when it was surely a card
    latest: Reading = Reading()  # noqa: RUF009
    touched_at: int = -NEVER
    tried_at: int = 0
    visible: float = 0  # the share of it that showed then

    def tried(self, t: int, visible: float, reading: Reading) -> None:
        self.tries, self.tried_at, self.visible, self.latest = self.tries + 1, t, visible, reading

    def is_as_hidden(self, t: int, visible: float) -> bool:
        """Whether no more of the card shows than when a slow, thorough reading just failed."""
        failed = self.tries > 1 and not self.latest.card and not self.reading.card
        return failed and t - self.tried_at < RETRY and visible < self.visible + 0.02

    def is_lost(self, detection: Detection) -> bool:
        """Whether the card has been moved or covered."""
        if detection.window != self.detection.window:
            return True
        where = (
            detection.window.mask(self.outline.points) & self.detection.clear & self.detection.cards
        )
        return detection.agreement(self.detection, where & detection.clear) < 0.65
