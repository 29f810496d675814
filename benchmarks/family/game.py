"""A whole game by the rules, acted out by the family."""

from family.acting import Acting
from family.people import Player
from slapref.core.clock import SECOND, MatchTime
from slapref.core.observations import Seat
from slapref.rules.game import Deal
from slapref.simulator.game import SimulatedGame

SLIPS = 0.1  # of the plain cards
EARLY = 5  # seconds before the time asked for, from which a pick-up ends the game


class FamilyGame(SimulatedGame):
    def __init__(
        self, deal: Deal, seed: list[int], acting: Acting, players: list[Player], seconds: float,
        slips: float,
    ) -> None:  # fmt: skip
        self.flips: list[tuple[float, str]] = []  # the leftovers first
        self.clears: list[float] = []
        self._acting, self._players, self._seconds = acting, players, seconds
        self.slips = slips
        super().__init__(deal, seed)

    def _plays_on(self) -> bool:
        return not self.clears or self.clears[-1] < self._seconds - EARLY

    def _lay(self, card: str, seat: int) -> None:
        if len(self.flips) > len(self.state.table.deal.leftovers):
            self._acting.fidget(self._t, self._players[self._rng.integers(len(self._players))])
        last = not self._hands[seat]
        self._t = round(self._acting.flip(self._t, self._players[seat], card, last), 3)
        self.flips.append((self._t, card))

    def _slap(self, t: MatchTime, seat: Seat) -> None:
        super()._slap(t, seat)
        self._acting.slap(t / SECOND, self._players[seat])

    def _pick_up(self, seat: Seat) -> None:
        self._t = round(self._acting.pick_up(self._t, self._players[seat]), 3)
        self.clears.append(self._t)

    def _pay_penalty(self, card: str, seat: Seat) -> None:
        last = not self._hands[seat]
        self._t = self._acting.pay_penalty(self._t, self._players[seat], card, last)
