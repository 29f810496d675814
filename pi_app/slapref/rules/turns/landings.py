"""Learns which side each player's hand comes from, to say who flipped a card."""

import cmath
import math
from collections import defaultdict, deque
from collections.abc import Iterator
from dataclasses import replace

from slapref.core.calls import Topic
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


def plainly_nearest(gaps: dict[Seat, float]) -> Seat | None:
    nearest, second = sorted(gaps, key=gaps.__getitem__)[:2]
    return nearest if gaps[nearest] < NEAR and gaps[second] > APART else None


class FlipAttribution(Landings[TurnsState]):
    def __init__(self, state: TurnsState) -> None:
        super().__init__(state)
        self._bearings: dict[Seat, deque[float]] = defaultdict(lambda: deque(maxlen=8))
        self._odd: Seat | None = None  # whose side the last plain flip came from, if not on turn

    def opening(self, top: str | None) -> list[Observation]:
        return [Leftover(MatchTime(0), top)] if self.state.table.deal.leftovers else []

    def meaning(self, observation: Observation) -> Iterator[Observation]:
        if isinstance(observation, Flip):
            yield Wait(observation.t)  # so that the turn is the same however time ticked
            observation = self._attributed(observation, self.state)
        yield observation

    def _attributed(self, flip: Flip, state: TurnsState) -> Flip:
        table, bearing = state.table, flip.bearing
        if flip.player is not None or state.queue:
            return flip
        heal = table.deal.settings.heal
        # A pick-up is told late, so a lead can seem to be a card that the scoop left behind.
        leads = heal and table.won and not table.won.lying and not table.over
        if bearing is None:
            return replace(flip, player=table.turn) if leads else flip
        # A player who is counted out may not be, and so keeps their side.
        seats = [s for s in table.seats if table.hands[s] or (heal and self._side(s) is not None)]
        gaps = {
            seat: gap(bearing, side) for seat in seats if (side := self._side(seat)) is not None
        }
        nearest = plainly_nearest(gaps) if len(gaps) == len(seats) > 1 else None
        if heal and (table.over or table.lifted or table.question == Topic.TAKEN):
            return replace(flip, player=nearest)  # the rules have no turn to weigh it against
        # Just after a slap, the turn is not yet the rules' to vouch for.
        hurried = table.on_its_way and flip.t < table.on_its_way[0]
        if table.question or hurried or table.debt_is_due:
            return flip
        if nearest is not None and gaps.get(table.turn, 0) > (APART if heal else FAR):
            # Healing changes the pile, so it needs two players' hands to agree on the slip.
            odd, self._odd = self._odd, nearest
            return replace(flip, player=nearest) if not heal or odd not in (None, nearest) else flip
        if nearest is not None:
            self._odd = None
        if flip.rival != NO_CARD and not state.readings:  # or it may not be that player's hand
            self._bearings[table.turn].append(bearing)
        vouched = leads or (heal and nearest == table.turn)
        return replace(flip, player=table.turn) if vouched else flip

    def _side(self, seat: Seat) -> float | None:
        bearings = self._bearings[seat]
        total = sum((cmath.rect(1, math.radians(bearing)) for bearing in bearings), 0j)
        known = len(bearings) >= LEARNT and abs(total) > STEADY * len(bearings)
        return math.degrees(cmath.phase(total)) if known else None
