"""The state of a game that takes turns."""

from dataclasses import dataclass, replace

from slapref.core.calls import Call, Kind, Topic
from slapref.core.clock import NEVER, SECOND, MatchTime
from slapref.core.observations import Award, Due, Observation, Seat, Slap
from slapref.rules.patterns import Role
from slapref.rules.state import State, Table, added

AFTER_AWARD = SECOND  # slaps are ignored, and a card may still be on its way
UNSURE = (Topic.UNSURE_FLIP, Topic.UNSURE_TWIN, Topic.UNSURE_CARD)


@dataclass(frozen=True)
class Race:
    t: MatchTime
    opener: Seat
    patterns: tuple[str, ...]  # empty if there is a race only should an unread card make one
    shouted: bool = False
    beep: int = -NEVER  # in a slap-off, when it starts
    rivals: tuple[Seat, ...] = ()  # and between whom


@dataclass(frozen=True)
class Debt:
    owner: Seat
    owed: int
    unread: bool = False  # an unread card was paid, which may have been a challenge itself


@dataclass(frozen=True)
class Won:
    """The last pile won, kept until the next one starts."""

    player: Seat
    cards: int
    lying: bool  # not yet picked up


@dataclass(frozen=True)
class Slip:
    cards: int
    turn: Seat  # whose it was
    taker: Seat | None = None  # of the pile that the penalty went under


@dataclass(kw_only=True)
class TurnsTable(Table):
    hands: tuple[int, ...] = ()
    pile: tuple[str | None, ...]  # bottom first, without the penalty cards
    turn: Seat
    flippers: tuple[Seat | None, ...]  # of the pile's cards
    slips: tuple[Slip | None, ...]  # each player's last
    penalties: int = 0
    flipped_at: int | None = None  # None until a card is flipped onto this pile
    race: Race | None = None
    covered: Race | None = None  # the last unslapped race; its `t` is when it was covered
    debt: Debt | None = None
    won: Won | None = None
    offenders: frozenset[Seat] = frozenset()  # on the top card
    quiet_until: int = -NEVER  # slaps outside a race are ignored until then
    on_its_way: tuple[int, int] | None = None  # until when, and from whom, a card may still land
    beep_due: int = NEVER
    blind: bool = False
    time_up: bool = False

    @property
    def pile_size(self) -> int:
        return len(self.pile) + self.penalties

    @property
    def on_turn(self) -> Seat | None:
        return None if self.over else self.turn

    @property
    def is_racing(self) -> bool:
        return self.race is not None

    @property
    def expects_hands(self) -> bool:
        return bool(self.offenders or self.won)

    @property
    def asks_about_flip(self) -> bool:
        return self.question in UNSURE

    @property
    def expects(self) -> Due | None:
        if self.debt_is_due or (self.won and self.won.lying):
            return Due.PICK_UP
        return Due.PENALTY if self.offenders else None

    @property
    def holders(self) -> int:
        return sum(cards > 0 for cards in self.hands)

    @property
    def debt_is_due(self) -> bool:
        """Whether a debt is paid, or can be paid no further."""
        debt, turn = self.debt, self.turn
        return bool(debt and (not debt.owed or not self.hands[turn] or turn == debt.owner))

    def seats_from(self, place: int) -> list[Seat]:
        place %= len(self.hands)
        return self.seats[place:] + self.seats[:place]

    def holder_from(self, place: int) -> Seat:
        """The first player with cards, going left from `place`; that seat if there is none."""
        seats = self.seats_from(place)
        return next((player for player in seats if self.hands[player]), seats[0])

    def role(self, card: str | None) -> Role | None:
        return None if card is None else self.deal.game.deck.role(card, self.deal.settings)

    def answer(self, slap: Slap) -> Award | None:
        # Who took the pile is answered by one slap, which the rules judge.
        return Award(slap.t, slap.player) if self.question not in (None, Topic.TAKEN) else None

    def give(self, player: Seat, cards: int) -> None:
        self.hands = added(self.hands, player, cards)

    def say(self, call: Call) -> None:
        self.calls += (replace(call, shown=self.pile[-4:]),)

    def ask(
        self, t: MatchTime, topic: Topic, players: tuple[Seat, ...] = (), depth: int | None = None
    ) -> None:
        if self.question != topic:
            self.say(Call(t, Kind.ASK, topic, players=players, depth=depth))
            self.question, self.asked = topic, self.calls[-1]
            self.keep_clock(t)

    def keep_clock(self, t: int) -> None:
        """Stop the match clock for a pause or a question, or start it again."""
        if self.stopped_since is not None:
            self.stopped_for += max(0, t - self.stopped_since)
        self.stopped_since = t if self.paused or self.question else None

    def award(self, t: MatchTime, player: Seat, reason: str, slapped: tuple[str, ...] = ()) -> None:
        """Give a player the pile. `slapped` are the patterns that it showed."""
        cards, lying = self.pile_size, self.question != Topic.TAKEN
        after = t - self.flipped_at if slapped and self.flipped_at is not None else None
        self.say(Call(t, Kind.PILE, reason, player, cards=cards, patterns=slapped, after=after))
        self.give(player, cards)
        self.out -= {player}
        self.won = Won(player, cards, lying)
        self.on_its_way = (t + AFTER_AWARD, self.turn) if lying else None
        self.quiet_until = t + AFTER_AWARD - 1
        self.turn = player
        self.pile, self.penalties, self.flipped_at, self.offenders = (), 0, None, frozenset()
        self.race = self.covered = self.debt = self.question = None
        self.flippers = ()
        self.slips = tuple(
            replace(slip, taker=player) if slip and slip.taker is None else slip
            for slip in self.slips
        )


@dataclass(frozen=True)
class Reading:
    """The table as it would be with each unsure flip of the pile taken one way."""

    rivals: tuple[bool, ...]  # for each of them, whether its rival is taken
    table: TurnsTable  # its calls are those of the last observation that was tried


@dataclass(frozen=True)
class Step:
    """An observation that moved cards, and so can be undone."""

    observation: Observation
    before: TurnsTable
    cleared: bool = False  # the pile has been picked up since
    doubts: "TurnsState | None" = None  # the history and readings of a pile with unsure flips


@dataclass(kw_only=True)
class TurnsState(State[TurnsTable]):
    before: TurnsTable  # when the present pile began
    since: tuple[Observation, ...] = ()  # what has been judged since
    said: tuple[Call, ...] = ()  # and the calls that it gave
    steps: tuple[Step, ...] = ()
    readings: tuple[Reading, ...] = ()  # none unless the pile has unsure flips
