"""Referee scripted games in which the camera slips, and the players take no notice.

Simulated players play a whole game of Slamwich by the rules. Slips are put into what the camera
saw of it, and the referee's calls are held against those of the true game.
"""

import argparse
import random
from collections import Counter, deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

import numpy as np

from slapref.core.calls import Call, Kind
from slapref.core.clock import MS, SECOND, DeviceTime, MatchTime
from slapref.core.observations import (
    CAMERA,
    PADS,
    Clear,
    Flip,
    Hit,
    Leftover,
    Observation,
    Pad,
    Seat,
    Slap,
    Wait,
)
from slapref.referee.pad_map import pad_map, usual_pads
from slapref.referee.referee import MatchState, Referee
from slapref.rules.deal import even_deal, replay
from slapref.rules.game import Deal
from slapref.rules.games import SLAMWICH
from slapref.rules.settings import Settings
from slapref.rules.state import State, Table
from slapref.simulator.game import SimulatedGame, pack, reaction

SLIPS = ("dropped", "doubled", "unread", "pick-up missed", "pick-up false", "stuck")
BLAME = (Kind.SLIP_SLAP, Kind.OUT_OF_TURN)
IN_TIME = 30 * SECOND  # after the true end, which allows for asking about a last card
NO_BEARINGS, WRONG_BEARINGS = 0.2, 0.03  # of the flips; but no two in a row are wrong


class TrueGame:
    """A whole game, in which each flip names its player. Some cards may stick together."""

    def __init__(self, deal: Deal, seed: int, stuck_at: frozenset[int] = frozenset()) -> None:
        self.deal, self.seen, self.calls = deal, list[Observation](), list[Call]()
        self._rng, self._t = np.random.default_rng(seed), 0
        self._state, cards = deal.game.engine.begin(deal), pack(deal.game, deal.settings)
        self._rng.shuffle(cards)
        self._hands = [deque(cards.pop() for _ in range(held)) for held in deal.hands]
        self._pile = cards
        for card in cards:
            self._tell(Leftover(self._after(0), card))
        self.flips = 0
        while not self._state.table.over:
            self._take_turn(stuck=self.flips in stuck_at)
        self.ending = next(call for call in self.calls if call.kind == Kind.WINNER)

    def _after(self, least: float, most: float = 0) -> MatchTime:
        self._t += round(self._rng.uniform(least, most or least) * 1000) * MS
        return MatchTime(self._t)

    def _tell(self, observation: Observation) -> None:
        self._state, calls = self.deal.game.engine.step(self._state, observation)
        self.calls += calls
        if not isinstance(observation, Wait):
            self.seen.append(observation)

    def _take_turn(self, stuck: bool) -> None:
        table, heard = self._state.table, len(self.calls)
        seat, hand = table.turn, self._hands[table.turn]
        if stuck and len(hand) > 1:  # the true game knows of it, and no script does
            self._pile.append(hand.popleft())
            table.give(seat, -1)
            table.unseen += 1
        self._pile.append(hand.popleft())
        self._tell(Flip(self._after(0.7, 1.5), self._pile[-1], seat))
        self.flips += 1
        flipped_at = self._t
        for delay, player in sorted(self._slaps()):
            self._t = flipped_at
            self._tell(Slap(self._after(delay), player))
        while self._state.queue or self._is_waiting():
            self._tell(Wait(self._after(0.4)))
        for call in self.calls[heard:]:
            self._obey(call)

    def _is_waiting(self) -> bool:
        table = self._state.table
        return not table.over and bool(table.debt_is_due or (table.race and table.holders < 2))

    def _slaps(self) -> Iterator[tuple[float, Seat]]:
        table, rng = self._state.table, self._rng
        playing = [seat for seat in table.seats if seat not in table.out]
        if table.race:
            yield from ((delay, seat) for seat in playing if (delay := reaction(rng, seat)))
        elif not table.won and not table.over and rng.random() < SimulatedGame.slips:
            yield rng.uniform(0.4, 0.6), playing[rng.integers(len(playing))]

    def _obey(self, call: Call) -> None:
        if call.kind == Kind.PILE and call.player is not None:
            self._hands[call.player].extend(self._pile)
            self._pile = []
            self._tell(Clear(self._after(1, 1.8)))
        elif call.kind == Kind.SLIP_SLAP and call.player is not None:
            if call.cards:
                self._pile.insert(0, self._hands[call.player].popleft())
            self._after(1, 2)


def deal_for(seed: int, heal: bool) -> Deal:
    return even_deal(SLAMWICH, "ABCDEF"[: 2 + seed % 5], Settings(heal=heal))


def slipped(seen: list[Observation], slip: str, rng: random.Random) -> list[Observation]:
    """What the camera reports, with one slip at a random place."""
    kind = Clear if slip == "pick-up missed" else Flip
    place = rng.choice([place for place, each in enumerate(seen) if isinstance(each, kind)])
    true, later = seen[place], MatchTime(seen[place].t + rng.randint(50, 600) * MS)
    reports: dict[str, Callable[[], list[Observation]]] = {
        "doubled": lambda: [true, true.at(later)],
        "unread": lambda: [replace(true, card=None) if isinstance(true, Flip) else true],
        "pick-up false": lambda: [true, Clear(later)],
    }
    seen = [*seen[:place], *reports.get(slip, list)(), *seen[place + 1 :]]
    return sorted(seen, key=lambda each: each.t)


@dataclass(frozen=True)
class Trial:
    slips: list[str]
    truth: TrueGame
    seen: list[Observation]


def trial(seed: int, count: int) -> Trial:
    rng, deal = random.Random(f"slips {seed}"), deal_for(seed, heal=False)
    slips, truth = rng.choices(SLIPS, k=count), TrueGame(deal, seed)
    if stuck := slips.count("stuck"):
        truth = TrueGame(deal, seed, frozenset(rng.choices(range(truth.flips), k=stuck)))
    seen = truth.seen
    for slip in (slip for slip in slips if slip != "stuck"):
        seen = slipped(seen, slip, rng)
    return Trial(slips, truth, [*seen, Wait(MatchTime(seen[-1].t + 2 * IN_TIME))])


def by_bearings(deal: Deal, seen: list[Observation], seed: int) -> tuple[State[Table], list[Call]]:
    """Referee a game whose flips give only where the hand came from, as the camera's do."""
    referee = Referee(MatchState.dealt(deal), pad_map(deal, usual_pads(deal)), None, False)
    rng, calls, wrong = random.Random(seed), list[Call](), False
    for each in seen:
        now = DeviceTime(each.t)
        news: Observation[DeviceTime] = each.at(now)
        if isinstance(each, Flip) and each.player is not None:
            wrong = not wrong and rng.random() < WRONG_BEARINGS
            side = 360 * (rng.random() if wrong else each.player / len(deal.players))
            bearing = None if rng.random() < NO_BEARINGS else side + rng.gauss(0, 8)
            news = Flip(now, each.card, bearing=bearing)
        elif isinstance(each, Leftover):
            news = Flip(DeviceTime(now + 1), each.card)
        elif isinstance(each, Slap):
            news = Hit(now, Pad(each.player))
        referee.receive(PADS, [news] if isinstance(news, Hit) else [], now)
        referee.receive(CAMERA, [] if isinstance(news, Hit) else [news], now)
        calls += referee.advance(now).calls
    calls += referee.close(DeviceTime(seen[-1].t)).calls
    return referee.state.rules, calls


def score(game: Trial, deal: Deal, bearings_seed: int | None = None) -> dict[str, bool]:
    if bearings_seed is None:
        state, calls = replay(deal, game.seen)
    else:
        state, calls = by_bearings(deal, game.seen, bearings_seed)
    truth, ending = game.truth, state.table.latest(Kind.WINNER)
    last_flip = max(each.t for each in truth.seen if isinstance(each, Flip))
    right = bool(
        ending
        and ending.player == truth.ending.player
        and last_flip <= ending.t <= truth.ending.t + IN_TIME
    )
    just = {call.key for call in truth.calls}
    unjust = [call for call in calls if call.kind in BLAME and call.key not in just]
    withdrawn = {key for call in calls for key in call.overrules}
    return {
        "right winner at the right time": right,
        "and no win announced before": right and sum(c.kind == Kind.WINNER for c in calls) == 1,
        "someone blamed unjustly": bool(unjust),
        "and that call not withdrawn": any(call.key not in withdrawn for call in unjust),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=1000)
    parser.add_argument("--first-seed", type=int, default=10_000, help="lower ones are for tuning")
    parser.add_argument("--slips", type=int, nargs="+", default=[1, 5], help="in each game")
    parser.add_argument("--bearings", action="store_true", help="flips give a side, not a name")
    options, short = parser.parse_args(), False
    for count in options.slips:
        totals = {True: Counter[str](), False: Counter[str]()}
        for seed in range(options.first_seed, options.first_seed + options.games):
            game = trial(seed, count)
            for heal, total in totals.items():
                total.update(score(game, deal_for(seed, heal), seed if options.bearings else None))
        for heal, total in totals.items():
            shares = "; ".join(f"{name} {n / options.games:.1%}" for name, n in total.items())
            print(f"{count} slips, heal={'on' if heal else 'off'}: {shares}", flush=True)
        if count == 1 and not options.bearings:
            short = totals[True]["right winner at the right time"] < 0.95 * options.games
            short |= totals[True]["someone blamed unjustly"] > 0.05 * options.games
    if short:
        raise SystemExit("Short of the goal: 95% won rightly, and at most 5% with unjust blame.")


if __name__ == "__main__":
    main()
