"""The cards in front of a simulated Slam player."""

from dataclasses import dataclass, field

from slapref.rules.slam.table import LAYOUT, ranks_of

PLACES = 5


@dataclass
class Place:
    hidden: list[str] = field(default_factory=list)
    faces: list[str] = field(default_factory=list)  # a stack of one rank
    free_at: float = 0  # when the last hand has left it


class Holding:
    def __init__(self, cards: list[str]) -> None:
        self.stock, self.places = cards[LAYOUT:], [Place() for _ in range(PLACES)]
        rows = [place for row in range(PLACES) for place in self.places[row:]]
        for place, card in zip(rows, cards, strict=False):
            place.hidden.append(card)
        for place in self.places:
            place.faces = [place.hidden.pop()] if place.hidden else []

    @property
    def layout(self) -> list[str]:
        return [card for place in self.places for card in (*place.hidden, *place.faces)]

    def tidying(self) -> tuple[Place, Place | None] | None:
        """Return a card to turn up, or a stack and where to move it so as to uncover one."""
        for place in self.places:
            if place.hidden and not place.faces:
                return place, None
        for place in (place for place in self.places if place.hidden):
            for other in (other for other in self.places if other is not place):
                if not other.faces or ranks_of(other.faces[0]) == ranks_of(place.faces[0]):
                    return place, other
        return None
