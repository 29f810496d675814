"""Learns which side each player's hand comes from, to notice a flip out of turn."""

import cmath
import math
from collections import defaultdict, deque
from dataclasses import replace

from slapref.core.observations import Flip
from slapref.rules.turns.outcomes import debt_is_due
from slapref.rules.turns.state import State

LEARNT = 4  # flips from one side before a seat counts as known
STEADY = 0.9  # the length of their mean direction
# Charging the wrong child is worse than missing a slip of the turn, so it must be blatant.
NEAR, APART, FAR = 25, 55, 85  # degrees


def gap(one: float, other: float) -> float:
    return abs((one - other + 180) % 360 - 180)


class Seats:
    def __init__(self) -> None:
        self._bearings: dict[int, deque[float]] = defaultdict(lambda: deque(maxlen=8))

    def attributed(self, flip: Flip, state: State) -> Flip:
        table, bearing = state.table, flip.bearing
        # Just after a slap, the turn is not yet the rules' to vouch for.
        unsettled = (
            state.queue or table.question or (table.on_its_way and flip.t < table.on_its_way[0])
        )
        if bearing is None or flip.player is not None or unsettled or debt_is_due(table):
            return flip
        seats = [seat for seat, cards in enumerate(table.hands) if cards]
        gaps = {
            seat: gap(bearing, side) for seat in seats if (side := self._side(seat)) is not None
        }
        if len(gaps) == len(seats) > 1 and gaps[table.turn] > FAR:
            nearest, second = sorted(gaps, key=gaps.__getitem__)[:2]
            if gaps[nearest] < NEAR and gaps[second] > APART:
                return replace(flip, player=nearest)
        self._bearings[table.turn].append(bearing)
        return flip

    def _side(self, seat: int) -> float | None:
        bearings = self._bearings[seat]
        total = sum((cmath.rect(1, math.radians(bearing)) for bearing in bearings), 0j)
        known = len(bearings) >= LEARNT and abs(total) > STEADY * len(bearings)
        return math.degrees(cmath.phase(total)) if known else None
