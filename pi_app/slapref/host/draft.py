"""A deck that is being taught or mended: its cards in groups, to be named and rearranged."""

import shutil
import tempfile
from dataclasses import dataclass, field, replace
from pathlib import Path

from slapref.core.errors import BadInputError
from slapref.core.files import unwritable
from slapref.protocol.commands import OUT_OF_DATE
from slapref.protocol.set_up_commands import EditGroup
from slapref.protocol.set_up_views import DraftView, GroupView
from slapref.rules.decks import taught_kind
from slapref.storage import past_decks
from slapref.vision.decks import catalog, draft_files
from slapref.vision.decks.catalog import Entry
from slapref.vision.messages import Learnt

PICTURES = 3  # a group that has so many keeps no more copies of them
MOST = 99


@dataclass
class Group:
    id: int
    kind: str
    cards: list[int] = field(default_factory=list)
    count: int = 0


class Draft:
    def __init__(self, scratch: Path, deck: str = "") -> None:
        """Start with no cards, or with those of the taught `deck` that is to be mended."""
        self.deck, self.changed, self._counted = catalog.stored_name(deck), False, True
        self._groups: dict[int, Group] = {}
        self._resembling: list[tuple[int, int]] = []
        self._copies: set[int] = set()  # cards that are equal to an earlier one
        self._stored: list[Entry] = []  # the first cards, as the deck has them
        self._made = 0
        self.folder = Path(tempfile.mkdtemp(dir=scratch))
        try:
            if deck:
                self._open()
        except OSError as error:
            self.discard()
            raise unwritable(scratch, error) from None

    def _open(self) -> None:
        from slapref.vision.decks import deck_file  # which loads OpenCV

        catalog.deck_path(self.deck)  # refuses a built-in deck
        deck_file.check(self.deck)  # and a damaged picture, which would stop the camera
        pngs, counts = catalog.pngs_and_counts(self.deck)
        self._stored, self._counted = [entry for entry, _ in pngs], bool(counts)
        kinds = dict.fromkeys([*(entry.kind for entry in self._stored), *counts])
        # A group's id numbers its food or Thief, which must not take the name of a stored one.
        endings = (kind.rpartition("-")[2] for kind in kinds)
        self._made = max((int(n) for n in endings if n.isdecimal() and len(n) < 9), default=0)
        groups = {kind: self._new_group() for kind in kinds}
        for kind, group in groups.items():
            group.kind, group.count = kind, counts.get(kind, 0 if counts else 1)
        for card, (entry, png) in enumerate(pngs):
            draft_files.write(self.folder, card, png, entry.outline)
            groups[entry.kind].cards.append(card)

    def discard(self) -> None:
        shutil.rmtree(self.folder, ignore_errors=True)

    def add(self, card: Learnt) -> None:
        if card.folder != self.folder:  # it was on its way when teaching was started again
            return
        homes = [group for other in card.equals if (group := self._group_of(other))]
        self._put(card.card, homes[0] if homes else self._new_group())
        self._resembling += [(card.card, other) for other in card.resembles + card.equals]
        if homes:
            self._copies.add(card.card)
        self.changed = True

    def edit(self, change: EditGroup) -> None:
        if not (group := self._groups.get(change.group)):
            raise BadInputError(OUT_OF_DATE)
        match change:
            case EditGroup(kind=str(kind)):
                group.kind = taught_kind(kind.strip() or f"food-{group.id}")
            case EditGroup(count=int(count)) if 0 < count <= MOST:
                group.count, self._counted = count, True
            case EditGroup(into=int(other)) if other in self._groups.keys() - {group.id}:
                self._groups[other].cards += group.cards
                self._groups[other].count += self._groups.pop(group.id).count
            case EditGroup(split=int(card)) if card in group.cards and len(group.cards) > 1:
                group.cards.remove(card)
                group.count = max(1, group.count - 1)
                self._put(card, self._new_group())
            case EditGroup(drop=True):
                del self._groups[group.id]
        self.changed = True

    @property
    def renamed(self) -> dict[str, str]:
        """The kind that each of the stored deck's has become, going by its first picture."""
        kinds = {card: group.kind for group in self._groups.values() for card in group.cards}
        stored = reversed([*enumerate(self._stored)])
        return {entry.kind: kinds[card] for card, entry in stored if card in kinds}

    def store(self, name: str) -> None:
        """Store the deck. One that was mended is replaced, even under another name."""
        path, now = catalog.deck_path(name), self._still_stored()
        if path.exists() and not (now and path.stem == self.deck):
            raise BadInputError(f"there is a deck called {name} already. Choose another name.")
        if not (pngs := self._pictures(now)):
            raise BadInputError("no card has been seen. Flip the deck under the camera first.")
        if len(pngs) > catalog.MAX_PICTURES:
            raise BadInputError(f"the limit is {catalog.MAX_PICTURES} pictures. Leave some out.")
        counts: dict[str, int] = {}
        for group in self._groups.values() if self._counted else ():
            counts[group.kind] = min(MOST, counts.get(group.kind, 0) + group.count)
        past_decks.keep(self.deck if now else path.stem)
        catalog.write(path, pngs, counts)
        if now and path.stem != self.deck:
            catalog.delete(self.deck)

    def _still_stored(self) -> list[tuple[Entry, bytes]]:
        """The mended deck's pictures as they are now, unless it was deleted or replaced."""
        if self.deck not in catalog.taught_decks():
            return []
        pngs, _ = catalog.pngs_and_counts(self.deck)
        taught = [entry for entry in self._stored if not entry.learnt]
        return pngs if [entry for entry, _ in pngs if not entry.learnt] == taught else []

    def _pictures(self, now: list[tuple[Entry, bytes]]) -> list[tuple[Entry, bytes]]:
        """The pictures to store. Views may have been learnt or removed since it was opened."""
        stored, renamed = dict(enumerate(self._stored)), self.renamed
        entries = [entry for entry, _ in now]
        removed = {card for card, entry in stored.items() if now and entry not in entries}
        pngs: list[tuple[Entry, bytes]] = []
        for group in self._groups.values():
            for place, card in enumerate(group.cards):
                if place and (card in removed or (card in self._copies and place >= PICTURES)):
                    continue
                entry, png = draft_files.read(self.folder, card, group.kind)
                # A view that leads a group of its own is that kind's picture from now on.
                learnt = place > 0 and card in stored and stored[card].learnt
                pngs.append((replace(entry, learnt=learnt), png))
        fresh = ((entry, png) for entry, png in now if entry not in self._stored)
        pngs += [(replace(e, kind=renamed[e.kind]), png) for e, png in fresh if e.kind in renamed]
        return [
            (replace(entry, file=catalog.file_name(png, number, entry.learnt)), png)
            for number, (entry, png) in enumerate(pngs)
        ]

    def view(self) -> DraftView:
        ids = {card: group.id for group in self._groups.values() for card in group.cards}
        alike: dict[int, set[int]] = {id_: set() for id_ in self._groups}
        for one, other in ((ids[a], ids[b]) for a, b in self._resembling if a in ids and b in ids):
            alike[one].add(other)
            alike[other].add(one)
        groups = [
            GroupView(**vars(group), alike=sorted(alike[id_] - {id_}))
            for id_, group in self._groups.items()
        ]
        return DraftView(
            folder=self.folder.name, deck=self.deck, changed=self.changed, counted=self._counted,
            groups=groups,
        )  # fmt: skip

    def _group_of(self, card: int) -> Group | None:
        return next((group for group in self._groups.values() if card in group.cards), None)

    def _new_group(self) -> Group:
        self._made += 1
        return self._groups.setdefault(self._made, Group(self._made, f"food-{self._made}"))

    def _put(self, card: int, group: Group) -> None:
        group.cards.append(card)
        group.count += 1
