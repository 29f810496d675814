"""The state of a game that takes turns."""

from dataclasses import dataclass, replace

from slapref.core.calls import Call, Kind, Topic
from slapref.core.clock import NEVER, SECOND, MatchTime
from slapref.core.observations import Award, Dismiss, Due, Flip, Observation, Seat, Slap
from slapref.rules.patterns import Role
from slapref.rules.state import Rewind, State, Table, added

AFTER_AWARD = SECOND  # slaps are ignored, and a card may still be on its way
OVERRULABLE = 50  # piles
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
    guessed: bool = False  # its card was not read, so nobody knows how many it asks for


@dataclass(frozen=True)
class Won:
    """A pile that was won."""

    player: Seat
    cards: int
    lying: bool  # not yet picked up
    called: tuple[MatchTime, ...]  # when it was given, and each time that it was given again


@dataclass(frozen=True)
class Slip:
    t: MatchTime
    cards: int
    turn: Seat  # whose it was
    won_at: MatchTime | None = None  # when the pile that the penalty went under was won


@dataclass(frozen=True)
class Void(Observation):
    """A slap whose question lapsed. It counts only if healing finds that it took the pile."""

    slap: Slap


# Only healing makes the next three, for a pile's history.


@dataclass(frozen=True)
class Guessed(Flip):
    missed: bool = False  # the camera saw nothing
    asks: bool = False  # it is unread, but was answered as a challenge card is


@dataclass(frozen=True)
class Ignored(Observation):
    """The camera saw a card, which is taken to have been no flip."""

    player: Seat | None


@dataclass(frozen=True)
class Question(Observation):
    topic: Topic
    players: tuple[Seat, ...] = ()


@dataclass(kw_only=True)
class TurnsTable(Table):
    hands: tuple[int, ...] = ()
    pile: tuple[str | None, ...]  # bottom first, without the penalty cards
    turn: Seat
    flippers: tuple[Seat | None, ...]  # of the pile's cards
    slips: tuple[Slip | None, ...]  # each player's last
    unseen: int = 0  # cards that match nothing: penalties, and what a recount added or took
    flipped_at: int | None = None  # None until a card is flipped onto this pile
    race: Race | None = None
    covered: Race | None = None  # the last unslapped race; its `t` is when it was covered
    debt: Debt | None = None
    won: Won | None = None  # the last pile, until the next one starts
    won_before: tuple[Won, ...] = ()
    offenders: frozenset[Seat] = frozenset()  # on the top card
    quiet_until: int = -NEVER  # slaps outside a race are ignored until then
    on_its_way: tuple[int, int] | None = None  # until when, and from whom, a card may still land
    beep_due: int = NEVER
    lifted: bool = False  # the pile went after a Slip Slap, and should come back
    shaky: int = 0  # for so many more flips, the players may see a card that was not counted

    @property
    def pile_sizes(self) -> tuple[int]:
        return (len(self.pile) + self.unseen,)

    @property
    def piles_won(self) -> tuple[Won, ...]:
        return (*self.won_before, self.won) if self.won else self.won_before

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
        # The players may answer a slap at a card that was not read by paying for it.
        disputed = self.question in (Topic.UNREAD, Topic.UNSEEN) and self.asked
        return Due.PENALTY if self.offenders or (disputed and disputed.players) else None

    @property
    def holders(self) -> int:
        return sum(map(self.can_flip, self.seats))

    @property
    def debt_is_due(self) -> bool:
        """Whether a debt is paid, or can be paid no further."""
        debt, turn = self.debt, self.turn
        return bool(debt and (not debt.owed or not self.can_flip(turn) or turn == debt.owner))

    def can_flip(self, player: Seat) -> bool:
        return self.hands[player] > 0 and player not in self.away

    def largest_hand(self, but: Seat | None = None) -> Seat:
        others = (seat for seat in self.seats_from(self.deal.leader) if seat != but)
        return max(others, key=self.hands.__getitem__)

    def seats_from(self, place: int) -> list[Seat]:
        place %= len(self.hands)
        return self.seats[place:] + self.seats[:place]

    def holder_from(self, place: int) -> Seat:
        """The first player with cards, going left from `place`; that seat if there is none."""
        seats = self.seats_from(place)
        return next((player for player in seats if self.can_flip(player)), seats[0])

    def role(self, card: str | None) -> Role | None:
        return None if card is None else self.deal.game.deck.role(card, self.deal.settings)

    def answer(self, slap: Slap) -> Award | Dismiss | None:
        if self.question == Topic.HAS_CARD:
            return Dismiss(slap.t)
        # Who took the pile is answered by one slap, which the rules judge.
        return Award(slap.t, slap.player) if self.question not in (None, Topic.TAKEN) else None

    def give(self, player: Seat, cards: int) -> None:
        self.hands = added(self.hands, player, cards)

    def restore(self, player: Seat, cards: int) -> None:
        """Give a player cards, and so bring them back in, even if the game was over."""
        self.give(player, cards)
        if self.hands[player] and player in self.out:
            if player not in self.away:
                self.withdraw(self.latest(Kind.OUT, player))
            self.out, self.away = self.out - {player}, self.away - {player}
        self.reopen()

    def move(self, player: Seat, to: Seat, cards: int) -> int:
        """Hand over as many of the cards as the player has, and return how many that is."""
        cards = min(cards, self.hands[player])
        self.give(player, -cards)
        self.restore(to, cards)
        return cards

    def amend(self, pile: Won, amended: Won) -> None:
        self.won_before = tuple(amended if each is pile else each for each in self.won_before)
        self.won = amended if self.won is pile else self.won

    def start_pile(self) -> None:
        self.won_before, self.won = self.piles_won[-OVERRULABLE:], None

    def shown_with(self, call: Call) -> tuple[str | None, ...]:
        return self.pile[-4:]

    def catch_up(self, rewind: Rewind) -> None:
        super().catch_up(rewind)
        if self.race:  # it starts afresh, or it would run out at once
            self.race = replace(self.race, t=rewind.now)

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
        self.out, self.away = self.out - {player}, self.away - {player}
        self.start_pile()
        self.won = Won(player, cards, lying and not self.lifted, (t,))
        self.on_its_way = (t + AFTER_AWARD, self.turn) if lying else None
        self.quiet_until = t + AFTER_AWARD - 1
        self.turn = player
        self.pile, self.unseen, self.flipped_at, self.offenders = (), 0, None, frozenset()
        self.race = self.covered = self.debt = self.question = None
        self.flippers, self.lifted, self.shaky = (), False, 0
        self.slips = tuple(
            replace(slip, won_at=t) if slip and slip.won_at is None else slip for slip in self.slips
        )


@dataclass(frozen=True)
class Reading:
    """The table as it would be with each unsure flip of the pile taken one way."""

    rivals: tuple[bool, ...]  # for each of them, whether its rival is taken
    table: TurnsTable  # its calls are those of the last observation that was tried


@dataclass(kw_only=True)
class TurnsState(State[TurnsTable]):
    before: TurnsTable  # when the present pile, or the one just won, began
    since: tuple[Observation, ...] = ()  # what has been judged since
    said: tuple[Call, ...] = ()  # and the calls that it gave
    readings: tuple[Reading, ...] = ()  # none unless the pile has unsure flips
    slips_noticed: int = 0  # since the cards were counted; each may have left a count wrong
    stirred_at: int = NEVER  # when anything last happened, unless its silence has been ruled on
