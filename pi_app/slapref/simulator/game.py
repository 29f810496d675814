"""Simulated people play a whole game. They know the rules, and are not always quick or right."""

import math
from collections import deque
from collections.abc import Iterator
from functools import partial

import numpy as np

from slapref.core.calls import Call, Kind
from slapref.core.clock import MS, SECOND, DeviceTime, MatchTime
from slapref.core.observations import Clear, Flip, Leftover, Observation, Pad, Seat, Slap, Wait
from slapref.core.pictures import Picture
from slapref.devices.pads.edges import Edge
from slapref.rules.game import Deal, Game
from slapref.rules.settings import Settings
from slapref.rules.turns import engine
from slapref.simulator import deck, moves, standard_deck
from slapref.simulator.moves import Arm, Move
from slapref.simulator.stage import Sprite, Stage, wood
from slapref.vision.decks.deck_file import TaughtDeck, lesson_from

SIZE = (640, 480)
CARD_PX = 190
FLIGHT = 0.27
REACTIONS = (0.62, 0.40, 0.52, 0.58, 0.47, 0.66)  # each seat's median, in seconds
MISSES = 0.12  # of the races that a player could join
MOST_MOVES, FEWEST_PILES = 150, 5  # in a standard game that is worth showing


def reaction(rng: np.random.Generator, seat: int) -> float | None:
    if rng.random() <= MISSES:
        return None
    return min(0.95, 0.2 + (REACTIONS[seat] - 0.2) * rng.lognormal(0, 0.35))


def ringing(rng: np.random.Generator, t: int, pad: int) -> list[Edge]:
    pulses = rng.uniform(0.2, 50, rng.integers(0, 12))
    return [Edge(DeviceTime(t + round(after * MS)), Pad(pad)) for after in (0, *pulses)]


def arm_of(seat: int, seats: int) -> Arm:
    return Arm(np.exp(2j * np.pi * (0.25 + seat / seats)), seat)


def pack(game: Game, settings: Settings) -> list[str]:
    if game.deck.taught:
        kinds = [kind for kind in deck.COUNTS if settings.munchers or "muncher" not in kind]
        return [kind for kind in kinds for _ in range(deck.COUNTS[kind])]
    jokers = game.deck.size(settings) - len(standard_deck.CARDS)
    return [*standard_deck.CARDS, *[standard_deck.JOKER] * jokers]


def face_of(card: str) -> Picture:
    standard = card in (*standard_deck.CARDS, standard_deck.JOKER)
    return standard_deck.face(card) if standard else deck.face(card)


class SimulatedGame:
    """A whole game, as `moves` and `edges`, with the `calls` that the referee should make.

    To act it out differently, override `_lay`, `_slap`, `_pick_up` and `_pay_penalty`. All but
    `_slap` move the time `_t` on to when the deed is done.
    """

    slips = 0.02  # of the plain cards

    def __init__(self, deal: Deal, seed: int | list[int], most_moves: float = math.inf) -> None:
        """Play a game, or give up after `most_moves`."""
        self.moves: list[Move] = []
        self.edges: list[Edge] = []
        self.calls: list[Call] = []
        self.state = engine.begin(deal)
        self._rng = rng = np.random.default_rng(seed)
        cards = pack(deal.game, deal.settings)
        rng.shuffle(cards)
        seats = range(len(deal.players))
        self._hands = [deque(cards.pop() for _ in range(deal.hands[seat])) for seat in seats]
        self._arms = [arm_of(seat, len(seats)) for seat in seats]
        self._pile: list[str] = []
        self._t = 0.2
        for card in cards:
            self._lay(card, -1)
            self._pile.append(card)
            self._tell(Leftover(self._ns(), card))
            self._t += 0.2
        while not self.state.table.over and len(self.moves) < most_moves and self._plays_on():
            self._take_turn()
        self.state, last = engine.finish(self.state)
        self.calls += last

    def _ns(self, later: float = 0) -> MatchTime:
        return MatchTime(round((self._t + later) * SECOND))

    def _tell(self, observation: Observation) -> None:
        self.state, calls = engine.step(self.state, observation)
        self.calls += calls

    def _sprite(self, card: str) -> Sprite:
        at = complex(*self._rng.normal(0, 0.09, 2))
        return Sprite(face_of(card), at, self._rng.uniform(0, 2 * np.pi))

    def _lay(self, card: str, seat: int) -> None:
        self._t += self._rng.uniform(0.45, 0.75)
        self.moves.append(
            (self._t, partial(moves.flip, arm=self._arms[seat], card=self._sprite(card)))
        )
        self._t += FLIGHT

    def _slap(self, t: MatchTime, seat: Seat) -> None:
        self.edges += ringing(self._rng, t, seat)

    def _pick_up(self, seat: Seat) -> None:
        self._t += 0.6
        self.moves.append((self._t, partial(moves.pick_up, arm=self._arms[seat])))
        self._t += 0.8

    def _pay_penalty(self, card: str, seat: Seat) -> None:
        self._t += 0.6
        slide = partial(moves.slide_under, arm=self._arms[seat], card=self._sprite(card))
        self.moves.append((self._t, slide))
        self._t += 0.8

    def _plays_on(self) -> bool:
        return True

    def _take_turn(self) -> None:
        seat, heard = self.state.table.turn, len(self.calls)
        card = self._hands[seat].popleft()
        self._lay(card, seat)
        self._pile.append(card)
        self._tell(Flip(self._ns(), card))
        for time, player in sorted(self._reactions()):
            self._tell(Slap(self._ns(time), player))
            self._slap(self._ns(time), player)
        while self.state.queue or self._waiting():
            self._t += 0.4
            self._tell(Wait(self._ns()))
        for call in self.calls[heard:]:
            self._obey(call)
        if self.state.table.race or any(call.kind == Kind.TIE for call in self.calls[heard:]):
            self._t += 0.8  # they hesitate

    def _waiting(self) -> bool:
        table = self.state.table
        last_race = table.race is not None and table.holders < 2
        return not table.over and (table.debt_is_due or last_race)

    def _reactions(self) -> Iterator[tuple[float, Seat]]:
        rng, table = self._rng, self.state.table
        playing = [seat for seat in table.seats if seat not in table.out]
        if table.race:
            for seat in table.seats if table.deal.settings.slap_in else playing:
                if (time := reaction(rng, seat)) is not None:
                    yield time, seat
        elif playing and table.deal.patterns and not table.won and rng.random() < self.slips:
            yield rng.uniform(0.4, 0.6), Seat(int(rng.choice(playing)))

    def _obey(self, call: Call) -> None:
        if call.player is None:
            return
        if call.kind == Kind.PILE:
            self._t = max(self._t, call.t / SECOND)
            self._pick_up(call.player)
            self._hands[call.player].extend(self._pile)
            self._pile = []
            self._tell(Clear(self._ns()))
        elif call.kind == Kind.SLIP_SLAP and call.cards:
            self._t = max(self._t, call.t / SECOND)
            self._pile.insert(0, self._hands[call.player].popleft())
            self._pay_penalty(self._pile[0], call.player)


def game_to_show(deal: Deal, seed: int) -> SimulatedGame:
    """Shuffle until a game is worth showing: Beggar can go on for ever, and Snap lack a slap."""
    if deal.game.deck.taught:
        return SimulatedGame(deal, seed)
    shuffles = 0
    while True:
        # They ask for less each time, since the house rules may allow no such game.
        game = SimulatedGame(deal, [seed, shuffles], MOST_MOVES + shuffles)
        piles = sum(call.kind == Kind.PILE for call in game.calls)
        if game.state.table.over and piles >= FEWEST_PILES - shuffles // 10:
            return game
        shuffles += 1


def one_pile_table(seed: int) -> Stage:
    return Stage(wood(np.random.default_rng(seed), SIZE), CARD_PX, seed)


def sandwich_deck() -> TaughtDeck:
    """Teach the drawn deck as an owner would: from one photograph of each kind."""
    stage = Stage(np.full((400, 400, 3), (70, 80, 50), np.uint8), 260, 0)
    photographs = {kind: stage.photograph(0, [Sprite(deck.face(kind), 0j)]) for kind in deck.COUNTS}
    return TaughtDeck(
        [lesson_from(kind, picture) for kind, picture in photographs.items()], deck.COUNTS
    )
