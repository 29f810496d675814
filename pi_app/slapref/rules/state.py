"""The part of a game's state that both engines have.

Every field's value is immutable, so a shallow copy is a snapshot.
"""

from abc import ABC, abstractmethod
from copy import copy
from dataclasses import dataclass, replace
from typing import Any, Generic, Self, TypeVar

from slapref.core.calls import RULINGS, Call, Kind, Topic
from slapref.core.clock import NEVER, SECOND, MatchTime
from slapref.core.observations import Due, Fault, Observation, Seat, Slap, TieWindows, Timeout, Wait
from slapref.rules.game import Deal

UNDOS = 20  # steps in a row
REOPENS = 30 * SECOND  # after a win, if the players go on
REMEMBERED = 100  # rulings, beyond which none is overruled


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


@dataclass(frozen=True)
class Rewind(Observation):
    """What an undo leaves as it is: the pads, the camera and the clock.

    Its time `t` is that of the step which was undone, so that no timer runs in between.
    """

    now: MatchTime
    last_slaps: tuple[LastSlap, ...]
    paused: bool
    blind: bool
    stopped_since: int | None
    stopped_for: int
    cleared: bool = False  # the pile has been picked up meanwhile


@dataclass(kw_only=True)
class Table(ABC):
    deal: Deal
    last_slaps: tuple[LastSlap, ...]
    rested_until: int = -NEVER  # slaps up to then are being judged again, and were rested
    finish: Finish | None = None
    question: Topic | None = None
    asked: Call | None = None  # the call that put the last question
    out: frozenset[Seat] = frozenset()  # of the game
    away: frozenset[Seat] = frozenset()  # sitting out or, if they are out too, gone
    paused: bool = False
    blind: bool = False  # the camera is behind
    stopped_since: int | None = None  # when the match clock stopped
    stopped_for: int = 0
    time_up: bool = False  # or the game was stopped
    over: bool = False
    winner: Seat | None = None
    calls: tuple[Call, ...] = ()  # made and not yet handed over
    standing: tuple[Call, ...] = ()  # the rulings that nothing has overruled
    standing_since: int = -NEVER  # any up to then are forgotten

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
    def pile_sizes(self) -> tuple[int, ...]: ...

    @property
    def pile_size(self) -> int:
        """How many cards lie in the middle."""
        return sum(self.pile_sizes)

    @property
    def reopens_until(self) -> int:
        """Until when play that goes on takes back the ending."""
        ending = self.latest(Kind.WINNER)
        heals = self.deal.settings.heal and not self.time_up
        return ending.t + REOPENS if ending and heals else -NEVER

    @property
    def missing(self) -> int:
        """The cards that were dealt, less those that are counted."""
        return self.deal.total - sum(self.hands) - self.pile_size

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
        self.reopen()
        self.over, self.winner = True, best[0] if len(best) == 1 else None
        self.say(Call(t, Kind.WINNER, reason if len(best) == 1 else "draw", self.winner))

    def reopen(self) -> None:
        self.over, self.winner = False, None
        self.withdraw(self.latest(Kind.WINNER))

    def catch_up(self, rewind: Rewind) -> None:
        """Bring a table from before an undone step into the present."""
        self.last_slaps = rewind.last_slaps + self.last_slaps[len(rewind.last_slaps) :]
        self.paused, self.blind, self.finish = rewind.paused, rewind.blind, None
        self.stopped_since, self.stopped_for = rewind.stopped_since, rewind.stopped_for

    def report(self, trouble: Timeout | Fault) -> None:
        if isinstance(trouble, Timeout):
            self.say(Call(trouble.t, Kind.TIMEOUT, trouble.source))
        else:
            self.say(Call(trouble.t, Kind.PAD, trouble.trouble, trouble.player))

    @abstractmethod
    def shown_with(self, call: Call) -> tuple[str | None, ...]:
        """The cards that a call concerns."""

    def say(self, call: Call) -> None:
        call = replace(call, shown=self.shown_with(call))
        self.calls += (call,)
        if call.kind in RULINGS:
            if len(self.standing) == REMEMBERED:
                self.standing_since = max(self.standing_since, self.standing[0].t)
            self.standing = (*self.standing[1 - REMEMBERED :], call)

    def latest(self, kind: Kind, player: Seat | None = None, t: int | None = None) -> Call | None:
        """The latest standing call of a kind, and of any player and time that are given."""
        for call in reversed(self.standing):
            if call.kind == kind and player in (None, call.player) and t in (None, call.t):
                return call
        return None

    def withdraw(self, call: Call | None) -> None:
        if call:
            self.standing = tuple(each for each in self.standing if each is not call)

    def is_overruled(self, call: Call) -> bool:
        remembered = call.kind in RULINGS and call.t > self.standing_since
        return remembered and not self.latest(call.kind, call.player, call.t)


AnyTable = TypeVar("AnyTable", bound=Table, covariant=True)


@dataclass(frozen=True)
class Step:
    """An observation that can be undone, and the whole state before it."""

    observation: Observation
    before: "State[Any]"
    cleared: bool = False  # the pile has been picked up since


@dataclass(kw_only=True)
class State(Generic[AnyTable]):
    table: AnyTable
    queue: tuple[Observation, ...] = ()  # a slap that must wait, and all that came after it
    now: int = 0
    needed: int = NEVER  # the moment that time must pass for the next call to be made
    steps: tuple[Step, ...] = ()
    tie_windows: tuple[int, ...] = ()

    def given(self, observation: Observation) -> Self:
        """A copy of the state, with time moved on and the observation in the queue."""
        state = replace(self, table=copy(self.table), now=max(self.now, observation.t))
        if isinstance(observation, TieWindows):
            state.tie_windows = observation.windows
        elif isinstance(observation, Slap) and self.tie_windows:
            state.queue += (replace(observation, tie_windows=self.tie_windows),)
        elif not isinstance(observation, Wait):
            state.queue += (observation,)
        return state

    @property
    def waiting_since(self) -> int:
        """When the next call arose."""
        return self.queue[0].t if self.queue else self.needed


def added(counts: tuple[int, ...], seat: int, cards: int) -> tuple[int, ...]:
    return tuple(count + cards * (place == seat) for place, count in enumerate(counts))


def shifted(counts: tuple[int, ...], gains: tuple[int, ...]) -> tuple[int, ...]:
    """The counts with each gain added. What one cannot lose, the largest does."""
    result = [count + gain for count, gain in zip(counts, gains, strict=True)]
    while min(result) < 0 < max(result):
        result[result.index(max(result))] -= 1
        result[result.index(min(result))] += 1
    return tuple(max(0, count) for count in result)
