"""People playing Slam with real cards. They know the rules for themselves, and check the referee.

Nothing here is shared with the engine but the observations that it is told and the calls it makes.
"""

import random
from collections import Counter

from slapref.core import observations as seen
from slapref.core.calls import Kind
from slapref.core.clock import MS, SECOND
from slapref.notation.script import parse_script
from slapref.rules.slam import engine

RANKS = ["A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K"]
RANK = {rank + suit: value for value, rank in enumerate(RANKS) for suit in "CDHS"}
HOUSE_RULES = [
    "wrap=off", "choose=on", "pick_up=on", "borrow=live", "shout=on", "tie_ms=20", "race_s=5",
    "lead_ms=0", "rest_ms=0",
]  # fmt: skip
BEAT = 400 * MS  # longer than a player must rest, or may see ahead of the camera
MOST_ROUNDS = 500
CHECKED = (Kind.ILLEGAL, Kind.PILE, Kind.TIE, Kind.ASK, Kind.NO_STOCK, Kind.WINNER)


class Player:
    def __init__(self, cards):
        self.hidden, self.shown = [[] for _ in range(5)], [[] for _ in range(5)]
        rows = [place for row in range(5) for place in range(row, 5)]
        for place, card in zip(rows, cards, strict=False):
            self.hidden[place].append(card)
        self.left, self.stock, self.lent = len(cards[:15]), cards[15:], []
        self.borrows = not self.stock
        self.tidy()

    @property
    def held(self):
        return self.left + len(self.stock) + len(self.lent)

    def layout(self):
        return [card for place in self.hidden + self.shown for card in place]

    def playable(self, pick_up):
        if pick_up and self.left <= 5:
            return self.layout()
        return [place[-1] for place in self.shown if place]

    def remove(self, card):
        next(place for place in self.shown + self.hidden if card in place).remove(card)
        self.left -= 1
        self.tidy()

    def tidy(self):
        """Turn up, stack and fill spaces, for as long as that uncovers a card."""
        while True:
            for hidden, shown in zip(self.hidden, self.shown, strict=True):
                if hidden and not shown:
                    shown.append(hidden.pop())
            moves = (
                (shown, other)
                for hidden, shown in zip(self.hidden, self.shown, strict=True)
                if hidden
                for other in self.shown
                if other is not shown and (not other or RANK[other[0]] == RANK[shown[0]])
            )
            if not (move := next(moves, None)):
                return
            move[1].extend(move[0])
            move[0].clear()


class Game:
    def __init__(self, seats, seed):
        self.rng = rng = random.Random(f"{seats} {seed}")
        self.seats, self.t, self.events = range(seats), 0, Counter()
        decks = 2 if seats == 4 or rng.random() < (0.1, 0.5)[seats - 2] else 1
        self.rules = [f"decks={decks}", *(rule for rule in HOUSE_RULES if rng.random() < 0.25)]
        header = ["game slam", f"players {' '.join('ABCD'[:seats])}", f"set {' '.join(self.rules)}"]
        self.state = engine.begin(parse_script(header, "test").deal)
        self.steps = (1,) if "wrap=off" in self.rules else (1, 12)
        self.names_piles, self.quickest = rng.random() < 0.3, rng.randrange(seats)
        self.overlooks = rng.choice([0, 0, 0, 0.5])  # careless players run out of stock
        cards = rng.sample(list(RANK) * decks, 52 * decks)
        each = len(cards) // seats
        self.hands = [cards[seat * each : (seat + 1) * each] for seat in self.seats]
        self.dealt, self.heard, self.expected = sorted(cards[: each * seats]), [], []

    def tell(self, kind, *details, after=BEAT):
        self.t += after
        self.state, calls = engine.step(self.state, kind(self.t, *details))
        self.heard += [
            (call.kind, call.player, call.pile, call.cards)
            for call in calls
            if call.kind in CHECKED
        ]

    def expect(self, kind, player=None, pile=None, cards=None):
        self.expected.append((kind, player, pile, cards))
        self.events[kind] += 1

    def check(self, hands):
        table = self.state.table
        assert self.heard == self.expected, (self.rules, self.heard, self.expected)
        assert list(table.hands) == hands, (self.rules, table.hands, hands)
        assert [[laid.card for laid in pile.cards] for pile in table.piles] == self.piles
        self.heard, self.expected = [], []

    def chance(self, odds):
        return self.rng.random() < odds

    def one_of(self, seats):
        """Evenly matched players can go on all night."""
        lucky = self.quickest in seats and self.chance(0.8)
        return self.quickest if lucky else self.rng.choice(seats)

    def fits(self, card, pile):
        lying = self.piles[pile]
        return bool(lying) and abs(RANK[card] - RANK[lying[-1]]) in self.steps

    def play(self):
        for _ in range(MOST_ROUNDS):
            self.lay_out()
            winner = self.slam(*self.play_round())
            if winner is not None:
                self.expect(Kind.WINNER, winner)
            self.check([len(hand) for hand in self.hands])
            assert sorted(card for hand in self.hands for card in hand) == self.dealt
            assert self.state.table.over == (winner is not None)
            if winner is not None:
                return self.events
        raise AssertionError("nobody won")

    def lay_out(self):
        self.players = [Player(self.rng.sample(hand, len(hand))) for hand in self.hands]
        self.piles = [[] for _ in self.seats]
        self.events["round"] += 1
        for player in self.players:
            self.events["short hand"] += player.borrows
            if player.borrows and "borrow=live" not in self.rules:
                lender = self.richest()
                lender.lent.append(lender.stock.pop())

    def richest(self):
        return max(self.players, key=lambda player: len(player.stock))

    def play_round(self):
        """Who went out, and who slammed as the last card came down."""
        pick_up = "pick_up=on" in self.rules
        while True:
            self.check([player.held for player in self.players])
            self.make_mistakes()
            plays = [
                (seat, pile, card)
                for seat, player in enumerate(self.players)
                for card in player.playable(pick_up)
                for pile in self.seats
                if self.fits(card, pile)
            ]
            if not plays or self.chance(self.overlooks):
                if not self.turn_cards():
                    return None, None
                continue
            seat = self.one_of(sorted({play[0] for play in plays}))
            _, pile, card = self.rng.choice([play for play in plays if play[0] == seat])
            self.players[seat].remove(card)
            self.piles[pile].append(card)
            out = not self.players[seat].left
            eager = out and "lead_ms=0" not in self.rules and self.chance(0.2)
            if eager:
                self.tell(seen.Slap, seat)
            self.tell(seen.Play, seat, pile, card, after=60 * MS if eager else BEAT)
            if out:
                return seat, seat if eager else None

    def make_mistakes(self):
        if self.chance(0.02):
            self.tell(seen.Slap, self.rng.choice(self.seats))
            self.events["early slam"] += 1
        if self.chance(0.06):
            seat, pile = self.rng.choice(self.seats), self.rng.choice(self.seats)
            card = self.rng.choice(self.players[seat].playable(False))
            if not self.fits(card, pile):
                self.tell(seen.Play, seat, pile, card, after=self.rng.choice([1, BEAT]))
                self.expect(Kind.ILLEGAL, seat, pile)
                if self.chance(0.5):
                    self.tell(seen.TakeBack, pile)

    def turn_cards(self):
        """False if nobody has one to turn."""
        turned = []
        for player, pile in zip(self.players, self.piles, strict=True):
            borrows = player.borrows and "borrow=live" in self.rules and not pile
            stock = (self.richest() if borrows else player).stock
            turned.append(stock[-1] if stock else seen.NO_CARD)
            if stock:
                pile.append(stock.pop())
        if set(turned) == {seen.NO_CARD}:
            self.tell(seen.Stuck)
            return False
        if self.chance(0.3):
            self.tell(seen.Stuck)
        self.tell(seen.Spit, tuple(turned))
        return True

    def slam(self, out, eager):
        """Shares the piles out, and gives the winner if there is one."""
        self.hands = [player.layout() + player.stock + player.lent for player in self.players]
        self.free = sorted(self.seats, key=lambda pile: len(self.piles[pile]))
        self.takers = []
        first = list(self.seats)
        if "choose=on" in self.rules:
            fewest = min(player.left for player in self.players)
            first = [seat for seat in self.seats if self.players[seat].left == fewest]
        if out is None:
            self.expect(Kind.NO_STOCK, first[0] if len(first) == 1 else None)
        self.tell(seen.Shout, after=1)
        if eager is not None:
            self.take(eager, self.free[0])
        elif others := [seat for seat in self.seats if seat not in first]:
            self.tell(seen.Slap, self.rng.choice(others))
        while not self.takers:
            self.race(first, out)
        while len(self.free) > 1 and not self.won_at_once() and self.chance(0.8):
            self.race(self.waiting(), out)
        for seat in self.waiting():
            self.take(seat, self.free[0])
        self.tell(seen.Wait, after=6 * SECOND)
        if self.won_at_once():
            return self.takers[0]
        return next((seat for seat in self.seats if not self.hands[seat]), None)

    def won_at_once(self):
        first = self.players[self.takers[0]]
        return "borrow=live" in self.rules and first.borrows and not first.held

    def waiting(self):
        return [seat for seat in self.seats if seat not in self.takers]

    def race(self, seats, out):
        named = self.names_piles
        pile = self.rng.choice(self.free) if named and self.chance(0.2) else self.free[0]
        seat = self.one_of(seats)
        rivals = [rival for rival in seats if rival != seat]
        self.tell(seen.Slap, seat, pile if named else None)
        if not rivals or not self.chance(0.2):
            self.take(seat, pile)
            return
        rival = self.rng.choice(rivals)
        self.tell(seen.Slap, rival, pile if named else None, after=self.rng.randint(0, 3 * MS))
        if out not in (seat, rival):
            self.expect(Kind.TIE, None, pile)
            return
        self.events["tie won"] += 1
        self.take(out, pile)
        if not named and not self.won_at_once() and len(self.free) > 1:
            self.take(rival if seat == out else seat, self.free[0])  # the other slam still counts

    def take(self, seat, pile):
        self.expect(Kind.PILE, seat, pile, len(self.piles[pile]))
        self.hands[seat] += self.piles[pile]
        self.piles[pile] = []
        self.free.remove(pile)
        self.takers.append(seat)
