"""The part of a game's state that both engines have.

Every field's value is immutable, so a shallow copy is a snapshot.
"""

from abc import ABC, abstractmethod
from copy import copy
from dataclasses import dataclass, replace
from typing import Generic, Self, TypeVar

from slapref.core.calls import Call, Kind, Topic
from slapref.core.clock import NEVER, MatchTime
from slapref.core.observations import Due, Fault, Observation, Seat, Slap, Timeout, Wait
from slapref.rules.game import Deal

UNDOS = 20  # steps in a row


@dataclass(frozen=True)
class Finish:
    """A slapped pile whose runner-up is still awaited."""

    t: MatchTime
    counted: int  # less any head start
    winner: Seat
    rivals: frozenset[Seat]


@dataclass(frozen=True)
class LastSlap:
    t: int = -NEVER
    sure: int = -NEVER  # the last that was surely the player's own, and no echo
    run: int = 0  # how many came before it with no rest between
    raced: bool = False  # it won a race, or tied in one


@dataclass(kw_only=True)
class Table(ABC):
    deal: Deal
    last_slaps: tuple[LastSlap, ...]
    rested_until: int = -NEVER  # slaps up to then are being judged again, and were rested
    finish: Finish | None = None
    question: Topic | None = None
    asked: Call | None = None  # the call that put the last question
    out: frozenset[Seat] = frozenset()  # of the game
    paused: bool = False
    stopped_since: int | None = None  # when the match clock stopped
    stopped_for: int = 0
    over: bool = False
    winner: Seat | None = None
    calls: tuple[Call, ...] = ()  # made and not yet handed over

    @property
    def seats(self) -> list[Seat]:
        return self.deal.seats

    @property
    def ends_at(self) -> int:
        return self.deal.settings.limit + self.stopped_for

    @property
    @abstractmethod
    def hands(self) -> tuple[int, ...]:
        """How many cards each player has."""

    @property
    @abstractmethod
    def pile_size(self) -> int:
        """How many cards lie in the middle."""

    @property
    def on_turn(self) -> Seat | None:
        """Who flips next; None if the game is over, or has no turns."""
        return None

    @property
    @abstractmethod
    def is_racing(self) -> bool: ...

    @property
    def expects_hands(self) -> bool:
        """Whether someone has reason to touch the pile, other than to slap it."""
        return False

    @property
    def expects(self) -> Due | None:
        """What should next be done to the pile, other than a flip."""
        return None

    @abstractmethod
    def answer(self, slap: Slap) -> Observation | None:
        """What a double slap says to the open question, if it can answer that."""

    def end(self, t: MatchTime, best: list[Seat], reason: str) -> None:
        self.over, self.winner = True, best[0] if len(best) == 1 else None
        self.say(Call(t, Kind.WINNER, reason if len(best) == 1 else "draw", self.winner))

    def report(self, trouble: Timeout | Fault) -> None:
        if isinstance(trouble, Timeout):
            self.say(Call(trouble.t, Kind.TIMEOUT, trouble.source))
        else:
            self.say(Call(trouble.t, Kind.PAD, trouble.trouble, trouble.player))

    @abstractmethod
    def say(self, call: Call) -> None:
        """Make a call, with the cards that it concerns."""


AnyTable = TypeVar("AnyTable", bound=Table, covariant=True)


@dataclass(kw_only=True)
class State(Generic[AnyTable]):
    table: AnyTable
    queue: tuple[Observation, ...] = ()  # a slap that must wait, and all that came after it
    now: int = 0
    needed: int = NEVER  # the moment that time must pass for the next call to be made

    def given(self, observation: Observation) -> Self:
        """A copy of the state, with time moved on and the observation in the queue."""
        queue = self.queue if isinstance(observation, Wait) else (*self.queue, observation)
        return replace(self, table=copy(self.table), queue=queue, now=max(self.now, observation.t))

    @property
    def waiting_since(self) -> int:
        """When the next call arose."""
        return self.queue[0].t if self.queue else self.needed


def added(counts: tuple[int, ...], seat: int, cards: int) -> tuple[int, ...]:
    return tuple(count + cards * (place == seat) for place, count in enumerate(counts))
