"""The state of a game. Every field's value is immutable, so a shallow copy is a snapshot."""

from dataclasses import dataclass, replace

from slapref.core.calls import Call, Topic
from slapref.core.clock import NEVER
from slapref.rules.deal import Deal
from slapref.rules.patterns import Role


@dataclass(frozen=True)
class Race:
    t: int
    opener: int
    patterns: tuple[str, ...]  # empty if there is a race only should an unread card make one
    shouted: bool = False
    beep: int = -NEVER  # in a slap-off, when it starts
    rivals: tuple[int, ...] = ()  # and between whom


@dataclass(frozen=True)
class Debt:
    owner: int
    owed: int
    unread: bool = False  # an unread card was paid, which may have been a challenge itself


@dataclass(frozen=True)
class Won:
    """The last pile won, kept until the next one starts."""

    player: int
    cards: int
    lying: bool  # not yet picked up


@dataclass(frozen=True)
class Finish:
    """A slapped pile whose runner-up is still awaited."""

    t: int
    counted: int  # less any head start
    winner: int
    rivals: frozenset[int]


@dataclass(frozen=True)
class LastSlap:
    t: int = -NEVER
    sure: int = -NEVER  # the last that was surely the player's own, and no echo
    run: int = 0  # how many came before it with no rest between


@dataclass(frozen=True)
class Slip:
    cards: int
    turn: int  # whose it was
    taker: int | None = None  # of the pile that the penalty went under


@dataclass
class Table:
    deal: Deal
    hands: tuple[int, ...]
    pile: tuple[str | None, ...]  # bottom first, without the penalty cards
    turn: int
    last_slaps: tuple[LastSlap, ...]
    flippers: tuple[int | None, ...]  # of the pile's cards
    slips: tuple[Slip | None, ...]  # each player's last
    penalties: int = 0
    out: frozenset[int] = frozenset()
    flipped_at: int | None = None  # None until a card is flipped onto this pile
    race: Race | None = None
    covered: Race | None = None  # the last unslapped race; its `t` is when it was covered
    debt: Debt | None = None
    question: Topic | None = None
    won: Won | None = None
    finish: Finish | None = None
    offenders: frozenset[int] = frozenset()  # on the top card
    quiet_until: int = -NEVER  # slaps outside a race are ignored until then
    on_its_way: tuple[int, int] | None = None  # until when, and from whom, a card may still land
    beep_due: int = NEVER
    blind: bool = False
    paused: bool = False
    stopped_since: int | None = None  # the match clock stops for a pause or a question
    stopped_for: int = 0
    time_up: bool = False
    over: bool = False
    winner: int | None = None
    calls: tuple[Call, ...] = ()  # made and not yet handed over

    @classmethod
    def dealt(cls, deal: Deal) -> "Table":
        seats, flippers = len(deal.hands), (None,) * len(deal.leftovers)
        slaps, slips = (LastSlap(),) * seats, (None,) * seats
        return cls(deal, deal.hands, deal.leftovers, deal.leader, slaps, flippers, slips)

    @property
    def ends_at(self) -> int:
        return self.deal.settings.limit + self.stopped_for

    @property
    def pile_size(self) -> int:
        return len(self.pile) + self.penalties

    @property
    def holders(self) -> int:
        return sum(cards > 0 for cards in self.hands)

    def seats_from(self, seat: int) -> list[int]:
        return [(seat + step) % len(self.hands) for step in range(len(self.hands))]

    def holder_from(self, seat: int) -> int:
        """The first player with cards, going left from `seat`; `seat` itself if there is none."""
        seats = self.seats_from(seat)
        return next((player for player in seats if self.hands[player]), seats[0])

    def role(self, card: str | None) -> Role | None:
        return None if card is None else self.deal.game.role(card, self.deal.settings)

    def give(self, player: int, cards: int) -> None:
        self.hands = tuple(n + cards * (seat == player) for seat, n in enumerate(self.hands))

    def say(self, call: Call) -> None:
        self.calls += (replace(call, shown=self.pile[-4:]),)
