"""A deck that is being taught: its cards in groups, which the owner may name and rearrange."""

import tempfile
from dataclasses import dataclass, field
from pathlib import Path

from slapref.core.errors import BadInputError
from slapref.protocol.commands import OUT_OF_DATE
from slapref.protocol.set_up_commands import EditGroup
from slapref.protocol.set_up_views import DraftView, GroupView
from slapref.rules.decks import slamwich_card
from slapref.vision.decks import catalog
from slapref.vision.messages import Learnt

PICTURES = 3  # that are kept of each group
MOST = 99


@dataclass
class Group:
    id: int
    kind: str
    cards: list[int] = field(default_factory=list)
    count: int = 0


class Draft:
    def __init__(self, scratch: Path) -> None:
        self.folder = Path(tempfile.mkdtemp(dir=scratch))
        self._groups: dict[int, Group] = {}
        self._resembling: list[tuple[int, int]] = []
        self._made = 0

    def add(self, card: Learnt) -> None:
        homes = [group for other in card.equals if (group := self._group_of(other))]
        self._put(card.card, homes[0] if homes else self._new_group())
        self._resembling += [(card.card, other) for other in card.resembles + card.equals]

    def edit(self, change: EditGroup) -> None:
        if not (group := self._groups.get(change.group)):
            raise BadInputError(OUT_OF_DATE)
        match change:
            case EditGroup(kind=str(kind)):
                group.kind = slamwich_card(kind.strip() or f"food-{group.id}")
            case EditGroup(count=int(count)) if 0 < count <= MOST:
                group.count = count
            case EditGroup(into=int(other)) if other in self._groups.keys() - {group.id}:
                self._groups[other].cards += group.cards
                self._groups[other].count += self._groups.pop(group.id).count
            case EditGroup(split=int(card)) if card in group.cards and len(group.cards) > 1:
                group.cards.remove(card)
                group.count = max(1, group.count - 1)
                self._put(card, self._new_group())
            case EditGroup(drop=True):
                del self._groups[group.id]

    def store(self, name: str) -> None:
        from slapref.vision.decks import deck_file, learning  # which load OpenCV

        path, lessons, counts = catalog.deck_path(name), [], dict[str, int]()
        if not self._groups:
            raise BadInputError("no card has been seen. Flip the deck under the camera first.")
        if path.exists():
            raise BadInputError(f"there is a deck called {name} already. Choose another name.")
        for group in self._groups.values():
            counts[group.kind] = min(MOST, counts.get(group.kind, 0) + group.count)
            lessons += [
                learning.learnt(self.folder, card, group.kind) for card in group.cards[:PICTURES]
            ]
        deck_file.store(path, deck_file.TaughtDeck(lessons, counts))

    def view(self) -> DraftView:
        ids = {card: group.id for group in self._groups.values() for card in group.cards}
        pairs = {(ids[a], ids[b]) for a, b in self._resembling if a in ids and b in ids}
        alike = {id_ for pair in pairs if pair[0] != pair[1] for id_ in pair}
        groups = [GroupView(**vars(each), alike=each.id in alike) for each in self._groups.values()]
        return DraftView(folder=self.folder.name, groups=groups)

    def _group_of(self, card: int) -> Group | None:
        return next((group for group in self._groups.values() if card in group.cards), None)

    def _new_group(self) -> Group:
        self._made += 1
        return self._groups.setdefault(self._made, Group(self._made, f"food-{self._made}"))

    def _put(self, card: int, group: Group) -> None:
        group.cards.append(card)
        group.count += 1
