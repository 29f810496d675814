"""Simulated people play Slam: fast, with both hands, and now and then a card that does not fit."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

import numpy as np

from slapref.core import observations as seen
from slapref.core.calls import Call, Kind
from slapref.core.clock import SECOND
from slapref.core.observations import BACK
from slapref.core.pictures import Picture
from slapref.devices.pads.edges import Edge
from slapref.rules.game import Deal
from slapref.rules.slam import cards as slam_cards
from slapref.rules.slam import engine
from slapref.rules.slam.table import LAYOUT, ranks_of
from slapref.simulator import slam_stage as acts
from slapref.simulator import standard_deck
from slapref.simulator.game import ringing
from slapref.simulator.moves import Arm, Move, Steps
from slapref.simulator.slam_stage import Heap, Lying, SlamStage
from slapref.vision.mat import Mat

PLACES, STOCK = 5, -1  # in a layout, and the stock's number beside theirs

# Each seat's least time from one card to the next, in seconds: three a second in all, or more.
PACES = {2: (0.34, 0.27), 3: (0.55, 0.42, 0.62), 4: (0.62, 0.46, 0.7, 0.66)}
REACTIONS = (0.55, 0.32, 0.6, 0.65)
MISTAKES, CLASHES, TOGETHER, UNCOUNTED = 0.025, 0.3, 0.2, 0.15
SEEING = 0.33  # from one card to the soonest that another can be played on it
# Of the centre piles, in card lengths from the middle.
SPOTS = {
    2: (-0.75, 0.75),
    3: (0.85j, -0.8 - 0.75j, 0.8 - 0.75j),
    4: (-0.8 + 0.8j, -0.8 - 0.8j, 0.8 - 0.8j, 0.8 + 0.8j),
}


@dataclass
class Place:
    number: int
    hidden: list[str] = field(default_factory=list)
    faces: list[str] = field(default_factory=list)  # a stack of one rank
    free_at: float = 0  # when the last hand has left it


class Holding:
    """The cards in front of one player."""

    def __init__(self, cards: list[str]) -> None:
        self.stock, self.places = cards[LAYOUT:], [Place(n) for n in range(PLACES)]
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


def card_px(mat: Mat) -> int:
    """Return a card's length. The view is 75 cm wide for a whole table, and 54 for two piles."""
    return 150 if mat.whole else 210 if mat.players == 2 else 170


def slam_table(
    mat: Mat, seed: int, faces: Callable[[str], Picture] = standard_deck.face
) -> SlamStage:
    return SlamStage(faces, card_px(mat), seed)


class SlamGame:
    """A whole game, as `moves` and `edges`, with the `truth` and the `calls` to check by."""

    def __init__(self, deal: Deal, mat: Mat, seed: int, rounds: int = 1000) -> None:
        self.moves: list[Move] = []
        self.edges: list[Edge] = []
        self.truth: list[seen.Observation] = []
        self.calls: list[Call] = []
        self.state = engine.begin(deal)
        self._deal, self._mat, self._rng = deal, mat, np.random.default_rng(seed)
        self._seats, self._paces = range(len(deal.players)), PACES[len(deal.players)]
        deck = list(standard_deck.CARDS) * -(-sum(deal.hands) // 52)
        self._rng.shuffle(deck)
        self._cards = [[deck.pop() for _ in range(held)] for held in deal.hands]
        self._t = 0.3
        while not self.state.table.over and self.state.table.round <= rounds:
            self._lay_out()
            self._play()
            self._slam()

    def _tell(self, observation: Callable[..., seen.Observation], t: float, *fields: Any) -> None:
        self.truth.append(observation(round(t * SECOND), *fields))
        self.state, calls = engine.step(self.state, self.truth[-1])
        self.calls += calls

    def _act(self, t: float, act: Callable[..., Steps], **fields: Any) -> None:
        self.moves.append((t, partial(act, **fields)))

    def _arm(self, seat: int, at: complex) -> Arm:
        """Return either of a player's arms, so that arms cross."""
        shoulder = self._mat.towards(seat) * (6 + 2j * self._rng.choice([-1, 1]))
        return Arm((shoulder - at) / abs(shoulder - at), seat)

    def _slap(self, seat: int, t: float, pile: int = 0) -> None:
        pad = 2 * seat + pile if self._deal.settings.pile_pads else seat
        self.edges += ringing(self._rng, round(t * SECOND), pad)

    def _spot(self, seat: int, place: Place | None) -> complex:
        """Return where a place of the layout is or, for None, the stock."""
        towards, along = self._mat.towards(seat), (place.number if place else STOCK) - 2
        if self._mat.whole:
            return towards * (1.62 - 0.92j * along if place else 0.15 + 2.8j)
        away = 4.2 if seat % 2 and len(self._seats) == 4 else 2.9
        return towards * away * (1 - 0.12j * along)

    def _heap(self, seat: int, place: Place | None) -> list[Heap]:
        """Return a place of the layout or, for None, the stock, as it now lies."""
        if not self._mat.whole:
            return []
        faces, hidden = (place.faces, place.hidden) if place else ([], self._holdings[seat].stock)
        pictures, lying = [BACK] * min(2, len(hidden)) + faces[-2:], []
        for card in pictures:
            at = self._spot(seat, place) + complex(*self._rng.normal(0, 0.025, 2))
            lying.append(Lying(card, at, self._rng.normal(0, 0.05)))
        return [(f"{seat}/{place.number if place else STOCK}", lying)]

    def _lay_out(self) -> None:
        for cards in self._cards:
            self._rng.shuffle(cards)
        self._holdings = [Holding(cards) for cards in self._cards]
        self._piles: list[list[Lying]] = [[] for _ in self._seats]
        heaps = []
        for seat, holding in enumerate(self._holdings):
            for place in (None, *holding.places):
                heaps += self._heap(seat, place)
        self._act(self._t, acts.set_out, heaps=heaps)
        for pile in (n for n in self._seats if not self._holdings[n].stock):
            if self._deal.settings.borrow != "live":
                marker = Lying(BACK, SPOTS[len(self._seats)][pile], 0.1)
                self._piles[pile] = [marker]
                self._act(self._t, acts.set_out, heaps=[(f"pile {pile}", [marker])])
        self._t += 0.6
        self._say_stuck()
        self._spit()

    def _say_stuck(self) -> None:
        for seat in self._seats:
            self._slap(seat, self._t)
            self._t += self._rng.uniform(0.12, 0.3)
        self._t += 1.2

    def _spit(self) -> None:
        table, t = self.state.table, self._t
        landings = sorted((t + self._rng.uniform(0, 0.15), pile) for pile in table.turnable())
        for landed, pile in landings:
            seat = self.state.table.source_of(pile)
            assert seat is not None
            card = self._holdings[seat].stock.pop()
            self._put(seat, None, card, pile, landed)
            cards = tuple(card if n == pile else seen.NO_CARD for n in self._seats)
            self._tell(seen.Spit, landed, cards)
        self._open_at = [t + 0.7] * len(self._seats)  # when each pile can next be played on
        self._ready_at = [
            t + 0.3 + self._paces[seat] + self._rng.uniform(0, 0.2) for seat in self._seats
        ]
        self._landed_at = self._stirred_at = t + 0.15

    def _put(self, seat: int, place: Place | None, card: str, pile: int, landed: float) -> None:
        rng = self._rng
        at = SPOTS[len(self._seats)][pile] + complex(*np.clip(rng.normal(0, 0.08, 2), -0.2, 0.2))
        lying = Lying(card, at, rng.normal(0, 0.35) + np.angle(self._mat.towards(seat) / 1j))
        self._piles[pile].append(lying)
        reach, flight = 4 / 30, int(rng.integers(6, 10)) / 30
        times = (reach, flight, rng.uniform(0.03, 0.12), rng.uniform(0.17, 0.25))
        self._act(
            landed - reach - flight, acts.carry, arm=self._arm(seat, at), card=lying,
            start=self._spot(seat, place), before=self._heap(seat, place),
            after=[(f"pile {pile}", self._piles[pile][-6:])], times=times,
        )  # fmt: skip

    def _options(self, seat: int, fitting: bool) -> list[tuple[Place, int]]:
        return [
            (place, pile)
            for place in self._holdings[seat].places
            for pile in self._seats
            if place.faces and self.state.table.piles[pile].cards
            if bool(self.state.table.fits(place.faces[-1], pile)) == fitting
        ]

    def _play(self) -> None:
        while not self.state.table.race:
            able = [s for s in self._seats if self._options(s, True) or self._holdings[s].tidying()]
            if not able:
                self._be_stuck()
                continue
            seat = min(able, key=self._ready_at.__getitem__)
            self._t = t = max(self._ready_at[seat], self._t)
            fitting = self._rng.random() > MISTAKES
            options = [
                (place, pile)
                for place, pile in self._options(seat, fitting)
                if max(self._open_at[pile], place.free_at + 0.45) <= t
            ]
            if options:
                self._take_turn(seat, *options[self._rng.integers(len(options))])
            elif tidying := self._holdings[seat].tidying():
                self._tidy(seat, *tidying)
            else:
                self._ready_at[seat] = t + 0.07

    def _take_turn(self, seat: int, place: Place, pile: int) -> None:
        rng, others = self._rng, [other for other in self._seats if other != seat]
        rivals = [
            (other, theirs)
            for other in others
            for theirs, aim in self._options(other, True)
            if aim == pile and max(self._ready_at[other] - 0.3, theirs.free_at + 0.3) < self._t
        ]
        fitted = self._lay(seat, place, pile)
        if fitted and rivals and not self.state.table.race and rng.random() < CLASHES:
            self._t += rng.uniform(0.17, 0.27)  # too late to hold it back
            self._lay(*rivals[0], pile)
        elif rng.random() < TOGETHER:
            other = int(rng.choice(others))
            self._ready_at[other] = max(self._t, self._ready_at[other] - 0.15)

    def _lay(self, seat: int, place: Place, pile: int) -> bool:
        t, card = self._t, place.faces.pop()
        fits = bool(self.state.table.fits(card, pile))
        self._put(seat, place, card, pile, t)
        self._tell(seen.Play, t, seat, pile, card)
        place.free_at, self._landed_at, self._open_at[pile] = t - 0.15, t, t + SEEING
        self._ready_at[seat] = t + self._paces[seat] * self._rng.uniform(1, 1.35)
        if not fits:
            self._take_back(seat, place, card, pile)
        self._stirred_at = max(self._stirred_at, self._landed_at)
        return fits

    def _take_back(self, seat: int, place: Place, card: str, pile: int) -> None:
        t, lying = self._t + self._rng.uniform(0.7, 1.1), self._piles[pile].pop()
        place.faces.append(card)
        home = self._spot(seat, place)
        self._act(
            t, acts.carry, arm=self._arm(seat, lying.at), card=replace(lying, at=home, angle=0),
            start=lying.at, before=[(f"pile {pile}", self._piles[pile][-6:])],
            after=self._heap(seat, place), times=(0.25, 0.35, 0.03, 0.15),
        )  # fmt: skip
        place.free_at = self._open_at[pile] = self._landed_at = t + 0.85
        self._ready_at[seat] = t + 1.3

    def _tidy(self, seat: int, place: Place, to: Place | None) -> None:
        t = max(self._t - 0.3, place.free_at, to.free_at if to else 0)
        if to:
            to.faces, place.faces, to.free_at = to.faces + place.faces, [], t + 0.3
        place.faces, place.free_at = [place.hidden.pop()], t + 0.3
        if self._mat.whole:
            heaps = [heap for each in filter(None, (place, to)) for heap in self._heap(seat, each)]
            at = heaps[0][1][-1].at
            self._act(t, acts.touch, arm=self._arm(seat, at), at=at, heaps=heaps)
        self._ready_at[seat] = t + 0.3 + self._paces[seat] / 2
        self._stirred_at = max(self._stirred_at, t + 0.35)

    def _be_stuck(self) -> None:
        self._t, turnable = self._stirred_at + 1.7, self.state.table.turnable()
        if len(turnable) > 1 and self._rng.random() < UNCOUNTED:
            self._t += 0.3
        elif self._mat.whole and self._rng.random() < 0.5 and turnable:
            self._t += 2.7  # the referee sees it, and counts by itself
        else:
            self._say_stuck()
        self._tell(seen.Stuck, self._t - 0.01)
        self._landed_at = self._t
        if turnable:
            self._spit()

    def _slam(self) -> None:
        heard, rng, number = len(self.calls), self._rng, self.state.table.round
        t = self._t
        while self.state.table.round == number and not self.state.table.over:
            table = self.state.table
            pile = min(self._seats, key=lambda n: len(table.piles[n].cards))
            picker = slam_cards.picker(table)
            times = {
                s: t + 0.15 + (REACTIONS[s] - 0.15) * rng.lognormal(0, 0.3) for s in self._seats
            }
            for seat in sorted(times, key=times.__getitem__) if picker is None else [picker]:
                self._slap(seat, times[seat], pile)
                chosen = pile if self._deal.settings.pile_pads else None
                self._tell(seen.Slap, times[seat], seat, chosen)
            t = max(times.values()) + 0.9
            self._tell(seen.Wait, t)
        self._cards = [holding.layout + holding.stock for holding in self._holdings]
        t = max(t, self._landed_at)
        for call in self.calls[heard:]:
            if call.kind == Kind.PILE and call.player is not None and call.pile is not None:
                lying = self._piles[call.pile]
                self._cards[call.player] += [each.card for each in lying if each.card != BACK]
                arm = self._arm(call.player, lying[-1].at)
                start = t + rng.uniform(0, 0.3)
                self._act(start, acts.gather, arm=arm, name=f"pile {call.pile}", cards=lying)
        self._t = t + 1.5
