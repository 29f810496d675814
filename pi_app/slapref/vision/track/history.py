"""What the decoder remembers of a pile, and what the game has told it."""

from dataclasses import dataclass, field

from slapref.core.clock import NEVER
from slapref.core.observations import BACK, Due
from slapref.vision.read.reading import are_alike
from slapref.vision.track.evidence import Bare, Evidence, Pose, Sighting

NO_HAND = 0.01
KEPT = 40  # pieces of evidence


@dataclass(frozen=True)
class Priors:
    """What the game knows."""

    twins: bool = True  # the deck holds equal cards
    take_backs: bool = False  # a card may be taken off the pile again
    due: Due | None = None


@dataclass(eq=False)
class Card:
    track: int
    name: str | None
    confidence: float
    pose: Pose
    home: Pose  # where it first came to rest
    rested: bool

    @classmethod
    def of(cls, seen: Sighting) -> "Card":
        rested = seen.approach.rested
        return cls(seen.track, seen.card, seen.confidence, seen.pose, seen.pose, rested)

    def move(self, seen: Sighting) -> None:
        self.home = self.home if self.rested else seen.pose
        self.pose, self.rested = seen.pose, self.rested or seen.approach.rested


@dataclass
class PileHistory:
    priors: Priors = field(default_factory=Priors)
    due_at: int = -NEVER  # when the game began to expect what it does
    cards: list[Card] = field(default_factory=list)  # bottom first
    changed_at: int = -NEVER  # by a flip, a take-back or a pick-up
    since: list[Evidence] = field(default_factory=list)  # all that has been seen since
    gone: Bare | None = None  # while the pile is out of sight. Its `now` is when the hands left.

    @property
    def top(self) -> Card | None:
        return self.cards[-1] if self.cards else None

    def note(self, evidence: Evidence) -> None:
        repeated = self.since and isinstance(evidence, Bare) and isinstance(self.since[-1], Bare)
        if not repeated:
            self.since = [*self.since[1 - KEPT :], evidence]

    def change(self, t: int, cards: list[Card]) -> None:
        self.cards, self.changed_at, self.since, self.gone = cards, t, [], None

    def namesake(self, seen: Sighting) -> Card | None:
        """Return the card of the pile that this is likeliest to be, if it is no new one."""
        same = [card for card in self.cards if seen.card and card.name == seen.card]
        untouched = seen.change.same_print > 0.75 or seen.change.hand < NO_HAND
        doubtful, old = untouched or seen.confidence < 0.95, seen.approach.new < 0.5
        misread = (card for card in self.cards[-2:] if doubtful or (old and card.confidence < 0.95))
        same = same or [card for card in misread if are_alike(card.name, seen.card)]
        if self.top in same:
            return self.top
        return min(same, key=lambda card: seen.pose.distance(card.pose), default=None)

    def strangers(self, but: Sighting) -> int:
        """Return how many other cards have shown since the pile changed, and are not in it."""
        names = {each.card for each in self.since if isinstance(each, Sighting)}
        return len(names - {None, BACK, but.card, *(card.name for card in self.cards)})

    def followed(self, seen: Sighting) -> Card | None:
        """Return the card that was counted when this one's track was last sighted."""
        return next((card for card in self.cards[-3:] if card.track == seen.track), None)
