"""How the family flips, slaps, fidgets, pays and picks up, as tracks of cards and hands."""

import cmath
import math
from dataclasses import replace
from typing import NamedTuple

from numpy.random import Generator

from family.decks import Deck
from family.people import Hand, Player
from family.style import Habit, Style
from family.tracks import Easing, Pose, Track, slowing, smoothly, speeding
from slapref.core.observations import BACK
from synthetic.paint import one_of

STOCK_ORDER = -1e6
REACH = 0.3  # seconds for a hand to come to the stock or the pile


class Doing(NamedTuple):
    start: float
    end: float
    what: str


class Acting:
    """Each deed starts no sooner than the time that it is given, nor before the pile is free."""

    def __init__(self, rng: Generator, style: Style, deck: Deck, players: list[Player]) -> None:
        self.tracks = [hand.track for p in players for hand in (p.hand, p.other_hand)]
        self.doings: list[Doing] = []
        self.free = 0.8  # when the pile is next left alone
        self._rng, self._habits, self._faces = rng, style.habits, deck.faces
        self._pile: list[Track] = []
        self._slapping: dict[Hand, float] = {}  # hands on the pile, and until when
        self._angle = rng.uniform(0, math.pi)  # at which tidy players lay their cards
        for player in players:
            self._add_stock(player, -1)

    def flip(self, t: float, player: Player, card: str, last: bool) -> float:
        """Play a card, which may be the `last` of the stock. Return when it lands."""
        rng, hand = self._rng, player.hand
        quick = Habit.QUICK in self._habits
        pause = rng.uniform(0.05, 0.3) if quick else rng.uniform(0.25, 0.8)
        start = max(t + pause, self.free, hand.free + REACH)
        landing = start + (rng.uniform(0.3, 0.42) if quick else rng.uniform(0.38, 0.6))
        track = self._take_card(start, player, hand, card, last)
        flat = self._landing_pose(track.last)
        self._pile.append(track)
        self._slapping = {}

        tossed, grip = self._does(Habit.TOSS, 0.6), hand.side * rng.uniform(0.1, 0.4)
        # It is face up by a point on the way, where a tossed card is let go.
        left = 0.5 if tossed else rng.uniform(0.1, 0.3)
        over = replace(flat, at=flat.at + (player.stock_at - flat.at) * left, height=0.5)
        over = replace(over, angle=flat.angle + rng.normal(0, 0.9 if tossed else 0.15))
        turned = start + (landing - start) * 0.6
        if not self._does(Habit.TURN, 0.9):  # it is turned at once, at the stock
            track.move(start, start + 0.08, replace(track.last, turned=0, height=0.3))
            start += 0.08
        track.move(start, turned, over, speeding)
        hand.move(start, turned, over.at + grip, height=0.55, easing=speeding)
        track.move(turned, landing, flat, slowing)
        self.free = landing + 0.1
        if tossed:
            hand.leave(turned + 0.03)
            return landing
        hand.move(turned, landing, flat.at + grip, easing=slowing)
        if self._does(Habit.LINGER, 0.35):
            self.free = landing + rng.uniform(0.5, 1.6)
            hand.move(landing, self.free, flat.at + grip * rng.uniform(0, 1))
            self.doings.append(Doing(landing, self.free + 0.3, "linger"))
        hand.leave(self.free)
        return landing

    def slap(self, t: float, player: Player) -> None:
        """Bring a hand down on the pile as the player's pad is hit, if that is their habit."""
        self.free = max(self.free, t + 0.2)
        if Habit.SLAP not in self._habits:
            return
        hand, down = player.hand, t + 0.03
        at = self._palm_on_pile(player)
        hand.move(down - 0.2, down, at, "flat", easing=speeding)
        if not self._slapping:
            push = -hand.side * self._rng.uniform(0, 0.12)
            for depth, card in enumerate(reversed(self._pile[-3:]), 1):
                self._shift(card, down, down + 0.06, push / depth, self._rng.normal(0, 0.06))
        until = down + self._rng.uniform(0.35, 1.2)
        hand.move(down, until, at + self._scatter(0.02))
        hand.leave(until)
        self._slapping[hand], self.free = until, max(self.free, until + 0.1)
        self.doings.append(Doing(down - 0.2, until + 0.5, "slap"))

    def fidget(self, t: float, player: Player) -> None:
        """Perhaps lean on the pile, or square it up."""
        if not self._pile:
            return
        hand = player.other_hand
        start = max(t + 0.5, self.free, hand.free)
        down = start + REACH + 0.1
        if self._does(Habit.LEAN, 0.07):
            what, end = "lean", down + self._rng.uniform(0.8, 3)
            at = self._palm_on_pile(player) + hand.side * self._rng.uniform(0, 0.7)
            hand.move(start, down, at, one_of(self._rng, ("flat", "fist")))
            hand.move(down, end, at + self._scatter(0.04))
        elif len(self._pile) > 2 and self._does(Habit.SQUARE, 0.15):
            what, end = "square", down + self._rng.uniform(0.5, 1.2)
            hand.move(start, down, self._palm_on_pile(player), "flat")
            to = self._scatter(0.1)
            hand.move(down, end, hand.track.last.at + to - self._pile[-1].last.at)
            self._gather(down, end, to, 0.9, turn=self._rng.normal(0, 0.25))
        else:
            return
        hand.leave(end)
        self.free = end + 0.2
        self.doings.append(Doing(start, end + 0.4, what))

    def pay_penalty(self, t: float, player: Player, card: str, last: bool) -> float:
        """Put a card under the pile. Return when that is done."""
        rng, hand = self._rng, player.hand
        start = max(t + rng.uniform(0.4, 0.9), self.free)
        lifted, face_up = self._does(Habit.LIFT, 0.85), rng.random() < 0.5
        taken, home = start + REACH, self._pile[0].last.at
        if lifted:
            taken = self._lift(start, player.other_hand) - 0.2
        track = self._take_card(taken, player, hand, card, last)
        under = replace(track.last, order=self._pile[0].last.order - 1, turned=0 if face_up else 1)
        under = replace(under, angle=under.angle + rng.normal(0, 0.4))
        near, end = taken + 0.4, taken + rng.uniform(0.7, 1.1)
        at = home + self._scatter(0.08) + (0 if lifted else player.side * rng.uniform(0, 0.3))
        track.move(taken, near, replace(under, at=at + player.side, height=0.2 if lifted else 0))
        hand.move(taken, near, at + player.side + 0.35 * hand.side)
        track.move(near, end, replace(under, at=at))
        hand.move(near, end, at + 0.35 * hand.side)
        hand.leave(end)
        if lifted:
            end = self._put_back(end + rng.uniform(0.05, 0.5), player.other_hand, home)
        else:
            for above in self._pile:
                self._shift(above, near, end, -0.04 * player.side, 0.03)
        self._pile.insert(0, track)
        self._slapping, self.free = {}, end + 0.2
        what = f"{'lift' if lifted else 'slide-under'}-face-{'up' if face_up else 'down'}"
        self.doings.append(Doing(start, end + 0.4, what))
        return end

    def pick_up(self, t: float, player: Player) -> float:
        """Take the pile away. Return when the last of it has left its place."""
        rng, hand = self._rng, player.hand
        down = max(t + rng.uniform(0.6, 1.2), self.free + 0.15, hand.free + REACH)
        start = self._slapping.get(hand, down - REACH)
        shape = None if hand in self._slapping else "flat"
        hand.move(start, down, self._palm_on_pile(player), shape)
        what = "pick-up"
        if len(self._pile) > 2 and self._does(Habit.BAD_SCOOP, 0.6):
            what, down = "bad-scoop", self._spread(down, player)
        gathered, end = down + 0.25, down + rng.uniform(0.7, 1.1)
        self._gather(down, gathered, self._pile[-1].last.at, 0.6)
        by = hand.away + 0.5 * hand.side - self._pile[-1].last.at
        for card in self._pile:
            self._shift(card, gathered, end, by, 0.3, easing=speeding)
            card.end = end
        hand.move(gathered, end, hand.track.last.at + by, easing=speeding)
        hand.leave(end)
        self._pile, self._slapping, self.free = [], {}, end + 0.2
        if not player.stock:
            self._add_stock(player, end)
            self.free = end + 1
        self.doings.append(Doing(start, end, what))
        return gathered + (end - gathered) * math.sqrt(1.2 / abs(by))

    def _does(self, habit: Habit, chance: float) -> bool:
        return habit in self._habits and self._rng.random() < chance

    def _scatter(self, spread: float) -> complex:
        return complex(*self._rng.normal(0, spread, 2))

    def _palm_on_pile(self, player: Player) -> complex:
        """Return where the fingertips are when a hand covers the top card."""
        beyond = player.build.palm * self._rng.uniform(1, 2.6)
        return self._pile[-1].last.at - beyond * player.side + self._scatter(0.1)

    def _landing_pose(self, taken: Pose) -> Pose:
        rng, askew = self._rng, Habit.ASKEW in self._habits
        at = self._scatter(0.17 if askew else 0.08)
        if self._pile and self._does(Habit.BESIDE, 0.12):
            at = cmath.rect(rng.uniform(0.65, 1), rng.uniform(0, 2 * math.pi))
        turn = math.remainder(self._angle - taken.angle, math.pi) + rng.normal(0, 0.2)
        if askew:
            turn = rng.uniform(-1.6, 1.6)
        order = len(self.tracks)
        return replace(taken, at=at, angle=taken.angle + turn, turned=0, order=order)

    def _add_stock(self, player: Player, t: float) -> None:
        back, angle = self._faces[BACK], cmath.phase(player.side) + self._rng.normal(1.57, 0.2)
        lying = Pose(back, player.stock_at, angle, height=0.04, order=STOCK_ORDER)
        player.stock = Track(t, replace(lying, at=player.other_hand.away))
        player.stock.move(t, t + 0.6, lying)
        self.tracks.append(player.stock)
        if t > 0:
            player.other_hand.move(t, t + 0.6, player.stock_at, "flat")
            player.other_hand.leave(t + 0.6)

    def _take_card(self, t: float, player: Player, hand: Hand, card: str, last: bool) -> Track:
        """Have a hand at the stock by `t`, and return the track of its top card."""
        assert player.stock
        shape = one_of(self._rng, ("flat", "fist", "two-fingers"))
        hand.move(t - REACH, t, player.stock_at + 0.3 * hand.side, shape)
        top = replace(player.stock.last, art=self._faces[card], back=self._faces[BACK], turned=1)
        top = replace(top, height=0, order=len(self.tracks), axis=cmath.phase(player.side))
        self.tracks.append(track := Track(t, top))
        if last:
            player.stock.end, player.stock = t, None
        return track

    def _shift(
        self, card: Track, start: float, end: float, by: complex, turn: float = 0,
        height: float = 0, easing: Easing = smoothly,
    ) -> None:  # fmt: skip
        was = card.last
        to = replace(was, at=was.at + by, angle=was.angle + turn, height=height)
        card.move(start, end, to, easing)

    def _gather(self, start: float, end: float, to: complex, share: float, turn: float = 0) -> None:
        """Move the top card to a place, and line the rest up with it by a share."""
        top = self._pile[-1].last
        for card in self._pile:
            by = to - top.at + (top.at - card.last.at) * share
            straighter = math.remainder(top.angle - card.last.angle, math.pi) * share
            self._shift(card, start, end, by, turn + straighter)

    def _lift(self, start: float, hand: Hand) -> float:
        """Lift the pile to one side, which may be out of sight. Return when it is there."""
        top = self._pile[-1].last.at
        held, gathered = start + REACH, start + REACH + 0.25
        hand.move(start, held, top + 0.15 * hand.side, one_of(self._rng, ("flat", "fist")))
        self._gather(held, gathered, top, 0.7)
        by = hand.side * cmath.rect(self._rng.uniform(0.9, 2.8), self._rng.normal(0, 0.4))
        end, turn = gathered + self._rng.uniform(0.3, 0.5), self._rng.normal(0, 0.3)
        for card in self._pile:
            self._shift(card, gathered, end, by, turn, height=0.5)
        hand.move(gathered, end, hand.track.last.at + by, height=0.55)
        return end

    def _put_back(self, start: float, hand: Hand, home: complex) -> float:
        end = start + self._rng.uniform(0.35, 0.6)
        by, turn = home + self._scatter(0.1) - self._pile[-1].last.at, self._rng.normal(0, 0.3)
        for card in self._pile:
            self._shift(card, start, end, by, turn)
        hand.move(start, end, hand.track.last.at + by)
        hand.leave(end + 0.1)
        return end + 0.1

    def _spread(self, start: float, player: Player) -> float:
        """Drag the upper cards off the lower, and reach again. Return when the hand is back."""
        rng, hand = self._rng, player.hand
        end, by = start + rng.uniform(0.3, 0.5), player.side * rng.uniform(0.7, 1.4)
        for n, card in enumerate(self._pile):
            share = (n / (len(self._pile) - 1)) ** 2
            slip = (by + self._scatter(0.12)) * share
            self._shift(card, start, end, slip, rng.normal(0, 0.4) * share)
        hand.move(start, end, hand.track.last.at + by * 1.5)
        again = end + rng.uniform(0.15, 0.5)
        hand.move(again, again + REACH, self._pile[0].last.at - 0.5 * player.side)
        hand.move(again + REACH, again + REACH + 0.25, hand.track.last.at + by * 0.6)
        return again + REACH
