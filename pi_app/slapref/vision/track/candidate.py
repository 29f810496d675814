"""A card that has landed, and what the readings of it have said so far."""

from dataclasses import dataclass

from slapref.core.clock import MS, NEVER
from slapref.vision.detect.changes import Sight
from slapref.vision.detect.finder import Outline
from slapref.vision.read.reading import Reading

RETRY = 150 * MS


@dataclass
class Candidate:
    """A card at rest that has not been read yet."""

    since: int
    sight: Sight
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
        """As when a thorough reading has just failed. Those are slow, and the hand will move."""
        failed = self.tries > 1 and not self.latest.card and not self.reading.card
        return failed and t - self.tried_at < RETRY and visible < self.visible + 0.02

    def is_lost(self, sight: Sight) -> bool:
        """It has been moved or covered."""
        if sight.window != self.sight.window:
            return True
        where = sight.window.mask(self.outline.points) & self.sight.clear & self.sight.cards
        return sight.agreement(self.sight, where & sight.clear) < 0.65
