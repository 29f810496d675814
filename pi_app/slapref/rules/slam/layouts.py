"""What the camera has seen of the players' layouts in Slam, where it sees them at all."""

from collections import defaultdict

from slapref.core.observations import Layout, Seat
from slapref.rules.slam.table import Table, ranks_of

PLACES = 5
MAY_BE_HELD = 5  # with pick_up=on


class Layouts:
    def __init__(self) -> None:
        self.changed_at = 0
        self._now: dict[Seat, Layout] = {}
        self._holders: dict[str | None, set[Seat]] = defaultdict(set)

    @property
    def in_view(self) -> bool:
        return bool(self._now)

    def see(self, layout: Layout) -> None:
        self._now[layout.player], self.changed_at = layout, layout.t
        for card in filter(None, layout.faces):
            self._holders[card].add(layout.player)

    def start_afresh(self) -> None:
        self._holders.clear()
        for layout in self._now.values():
            self.see(layout)

    def holder_of(self, card: str | None) -> Seat | None:
        holders = self._holders.get(card, ())
        return min(holders) if len(holders) == 1 else None

    def are_known(self, table: Table) -> bool:
        """Whether every face-up card lies in plain view, and has been read."""
        layouts = [self._now.get(seat) for seat in table.seats]
        plain = all(each and each.still and each.faces and all(each.faces) for each in layouts)
        return plain and not any(self._may_be_held(table, seat) for seat in table.seats)

    def playable(self, table: Table) -> list[tuple[Seat, str]]:
        return [
            (player, card)
            for player, layout in self._now.items()
            for card in filter(None, layout.faces)
            if any(table.fits(card, pile) for pile in table.seats)
        ]

    def may_uncover(self, table: Table) -> bool:
        """Whether someone could still uncover a card, by turning, stacking or filling a space."""
        return any(
            len({ranks_of(card) for card in layout.faces}) < min(PLACES, table.layouts[player])
            for player, layout in self._now.items()
        )

    def bare(self, table: Table) -> list[Seat]:
        return [
            player
            for player, layout in self._now.items()
            if layout.still and not (layout.faces or layout.backs)
            if not self._may_be_held(table, player)
        ]

    @staticmethod
    def _may_be_held(table: Table, player: Seat) -> bool:
        return table.deal.settings.pick_up and table.layouts[player] <= MAY_BE_HELD
