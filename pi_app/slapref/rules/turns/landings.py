"""Learns which side each player's hand comes from, to notice a flip out of turn."""

import cmath
import math
from collections import defaultdict, deque
from collections.abc import Iterator
from dataclasses import replace

from slapref.core.clock import MatchTime
from slapref.core.observations import NO_CARD, Flip, Leftover, Observation, Seat, Wait
from slapref.rules.game import Landings
from slapref.rules.turns.table import TurnsState

LEARNT = 4  # flips from one side before a seat counts as known
STEADY = 0.9  # the length of their mean direction
# Charging the wrong child is worse than missing a slip of the turn, so it must be blatant.
NEAR, APART, FAR = 25, 55, 85  # degrees


def gap(one: float, other: float) -> float:
    return abs((one - other + 180) % 360 - 180)


class FlipAttribution(Landings[TurnsState]):
    def __init__(self, state: TurnsState) -> None:
        super().__init__(state)
        self._bearings: dict[Seat, deque[float]] = defaultdict(lambda: deque(maxlen=8))

    def opening(self, top: str | None) -> list[Observation]:
        return [Leftover(MatchTime(0), top)] if self.state.table.deal.leftovers else []

    def meaning(self, observation: Observation) -> Iterator[Observation]:
        if isinstance(observation, Flip):
            yield Wait(observation.t)  # so that the turn is the same however time ticked
            observation = self._attributed(observation, self.state)
        yield observation

    def _attributed(self, flip: Flip, state: TurnsState) -> Flip:
        table, bearing = state.table, flip.bearing
        # Just after a slap, the turn is not yet the rules' to vouch for.
        unsettled = (
            state.queue or table.question or (table.on_its_way and flip.t < table.on_its_way[0])
        )
        if bearing is None or flip.player is not None or unsettled or table.debt_is_due:
            return flip
        seats = [seat for seat in table.seats if table.hands[seat]]
        gaps = {
            seat: gap(bearing, side) for seat in seats if (side := self._side(seat)) is not None
        }
        if len(gaps) == len(seats) > 1 and gaps[table.turn] > FAR:
            nearest, second = sorted(gaps, key=gaps.__getitem__)[:2]
            if gaps[nearest] < NEAR and gaps[second] > APART:
                return replace(flip, player=nearest)
        if flip.rival != NO_CARD and not state.readings:  # or it may not be that player's hand
            self._bearings[table.turn].append(bearing)
        return flip

    def _side(self, seat: Seat) -> float | None:
        bearings = self._bearings[seat]
        total = sum((cmath.rect(1, math.radians(bearing)) for bearing in bearings), 0j)
        known = len(bearings) >= LEARNT and abs(total) > STEADY * len(bearings)
        return math.degrees(cmath.phase(total)) if known else None
