"""The state of a game of Slam."""

from dataclasses import dataclass, replace
from typing import Any

from slapref.core.calls import Call, Kind, Topic
from slapref.core.clock import NEVER, MatchTime
from slapref.core.observations import Award, Out, Play, Seat, Slap, Spit
from slapref.rules.patterns import RANKS
from slapref.rules.settings import Settings
from slapref.rules.state import Rewind, State, Table, added

LAYOUT = 15
ANY_RANK = frozenset(range(len(RANKS)))

DOUBTED_SLAM = (Topic.SHOUT, Topic.CROSSTALK)
ABOUT_THE_RACE = (*DOUBTED_SLAM, Topic.TAKEN)

Ranks = frozenset[int]


def ranks_of(card: str | None) -> Ranks:
    """The ranks that a card may have. A joker has none, and so fits nowhere."""
    if card is None:
        return ANY_RANK
    return frozenset(n for n, rank in enumerate(RANKS) if rank == card.rstrip("CDHS"))


def beside(ranks: Ranks, settings: Settings) -> Ranks:
    near = (rank + step for rank in ranks for step in (-1, 1))
    return frozenset(rank % len(RANKS) if settings.wrap else rank for rank in near) & ANY_RANK


@dataclass(frozen=True)
class Laid:
    card: str | None
    ranks: Ranks
    player: Seat  # whom it was charged to
    turned: bool = False  # from the stock
    guessed: bool = False  # nobody saw who played it


@dataclass(frozen=True)
class CentrePile:
    cards: tuple[Laid, ...] = ()
    strays: tuple[Play, ...] = ()  # that did not fit, and are thought to lie there still
    borrowed: bool = False  # its player had no stock at the deal
    taker: Seat | None = None

    @property
    def ranks(self) -> Ranks:
        return self.cards[-1].ranks if self.cards else frozenset()


@dataclass(frozen=True)
class SlamRace:
    t: MatchTime
    gone_out: Seat | None  # None if everyone is stuck for good
    shouted: bool = False
    slammed_at: int = NEVER  # the first slam, from which the others have `race_s`
    tied: tuple[int, int] = (-1, -NEVER)  # a pile, and until when it cannot be raced for again


@dataclass(kw_only=True)
class SlamTable(Table):
    layouts: tuple[int, ...] = ()
    stocks: tuple[int, ...] = ()
    lent: tuple[int, ...] = ()  # of each stock, to mark a pile that has no cards
    piles: tuple[CentrePile, ...] = ()
    round: int = 0
    due: frozenset[int] = frozenset()  # the piles that a stock card is about to be turned onto
    counted: bool = False  # the round's first count has been given
    race: SlamRace | None = None
    early: tuple[Slap, ...] = ()  # void slams since the last card
    doubt: bool = False  # that the counts are right
    gained: tuple[int, ...] = ()  # by recounts in this round: in the layout, or perhaps the stock
    amended: tuple[int, ...] = ()  # by recounts after this round's slam, which has been overruled
    turned_late: tuple[Spit, ...] = ()  # after the win
    asked_about: int | None = None  # a pile
    last_round: "SlamTable | None" = None  # as it stood before its first slam

    @property
    def hands(self) -> tuple[int, ...]:
        return tuple(self.layouts[seat] + self.stocks[seat] for seat in self.seats)

    @property
    def pile_sizes(self) -> tuple[int, ...]:
        return tuple(len(pile.cards) for pile in self.piles)

    @property
    def is_racing(self) -> bool:
        return self.race is not None

    @property
    def laying_out(self) -> bool:
        return not self.race and not self.pile_size

    @property
    def is_slammed(self) -> bool:
        return any(pile.taker is not None for pile in self.piles)

    def fits(self, card: str | None, pile: int) -> Ranks:
        return ranks_of(card) & beside(self.piles[pile].ranks, self.deal.settings)

    def source_of(self, pile: int) -> Seat | None:
        """Whose stock turns a card onto a pile."""
        if not self.piles[pile].borrowed:
            return Seat(pile) if self.stocks[pile] else None
        lender = self.lender()
        live = self.deal.settings.borrow == "live" and not self.piles[pile].cards
        return lender if live and self.stocks[lender] else None

    def lender(self) -> Seat:
        return max(self.seats, key=lambda seat: self.stocks[seat] - self.lent[seat])

    def turnable(self) -> frozenset[int]:
        sources = {pile: self.source_of(pile) for pile in self.seats}
        return frozenset(
            pile for pile, s in sources.items() if s is not None and self.stocks[s] > self.lent[s]
        )

    def lay_out(self, hands: tuple[int, ...]) -> None:
        self.layouts = tuple(min(LAYOUT, held) for held in hands)
        self.stocks = tuple(max(0, held - LAYOUT) for held in hands)
        self.piles = tuple(CentrePile(borrowed=not stock) for stock in self.stocks)
        self.lent = self.gained = self.amended = (0,) * len(hands)
        for pile in self.piles:
            if pile.borrowed and self.deal.settings.borrow != "live" and any(self.stocks):
                self.lent = added(self.lent, self.lender(), 1)
        self.due, self.counted = self.turnable(), False
        self.race, self.early, self.doubt, self.turned_late = None, (), False, ()

    def change(self, number: int, **changes: Any) -> None:
        piles = enumerate(self.piles)
        self.piles = tuple(replace(pile, **changes) if n == number else pile for n, pile in piles)

    def shown_with(self, call: Call) -> tuple[str | None, ...]:
        cards = self.piles[call.pile].cards if call.pile is not None else ()
        lying = (*(laid.card for laid in cards[-4:]), *filter(None, [call.card]))
        return lying[-4:]

    def catch_up(self, rewind: Rewind) -> None:
        super().catch_up(rewind)
        if self.question != Topic.WHO_OUT:  # or its slams still wait for the answer
            self.early = ()

    def withdraw_refusal(self, stray: Play) -> None:
        self.withdraw(self.latest(Kind.ILLEGAL, stray.player, stray.t))

    def ask(
        self, t: MatchTime, topic: Topic, pile: int | None = None, card: str | None = None,
        players: tuple[Seat, ...] = (),
    ) -> None:  # fmt: skip
        self.say(Call(t, Kind.ASK, topic, players=players, pile=pile, card=card))
        self.question, self.asked, self.asked_about = topic, self.calls[-1], pile

    def answer(self, slap: Slap) -> Out | Award | None:
        if self.question == Topic.WHO_OUT:
            return Out(slap.t, slap.player)
        return Award(slap.t, slap.player, slap.pile) if self.question in DOUBTED_SLAM else None

    def end(self, t: MatchTime, best: list[Seat], reason: str) -> None:
        self.question = self.race = None
        super().end(t, best, reason)

    def restart_race(self, t: MatchTime) -> None:
        """Give those who have not slammed their whole time again, after a stop."""
        if self.race and self.is_slammed:
            self.race = replace(self.race, slammed_at=t)


SlamState = State[SlamTable]
