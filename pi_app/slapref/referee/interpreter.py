"""Says what a slap means: a race, a start, an answer, a count or "ready".

So nobody need touch a screen during a game. It runs after ordering, when the state of the game at
the moment of the slap is known. Only the meaning is stored, so a replay needs none of this.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Literal

from slapref.core import observations as seen
from slapref.core.calls import Call, Kind
from slapref.core.clock import MS, NEVER, SECOND, MatchTime
from slapref.core.observations import Observation, Seat, Slap
from slapref.rules.state import State, Table, added

SETTLED = 1200 * MS  # after a call, by when the slaps of its race are over
TWICE = SECOND
OBJECTION = 8 * SECOND  # for a player who was called out
COUNTED = 3 * SECOND  # after the last slap of a count
BEFORE_REMATCH = 3 * SECOND


@dataclass(frozen=True)
class Gesture:
    """A slap that is for the host, and not for the rules."""

    t: MatchTime
    asks: Literal["count", "rematch", "challenge"]
    seat: Seat


@dataclass(frozen=True)
class Counting:
    seat: Seat
    last: int  # when they slapped
    cards: int = 0


Meant = Iterator[Observation | Gesture]


class Interpreter:
    def __init__(self, state: State[Table], live: bool, pads_correct: bool) -> None:
        self.started, self.pads_correct = not live, pads_correct
        self.held = False  # by an official, so that no pad ends the pause
        self.counting: Counting | None = None
        self._state, self._landings = state, state.table.deal.game.landings(state)
        # A recording starts at once, and its first cards are the deal's leftovers.
        self._leftovers = 0 if live else len(state.table.deal.leftovers)
        self._top: str | None = None  # the card that lies there before the start
        self._last = Slap(MatchTime(-NEVER), Seat(0))
        self._ready_at: dict[Seat, int] = {}
        self._called_at: dict[tuple[Kind, Seat | None], int] = {}
        self._paused_at = -NEVER

    @property
    def waiting(self) -> set[Seat]:
        """The players who have said that they are stuck, or ready."""
        return {seat for seat, t in self._ready_at.items() if t > self._landings.busy_at}

    def follow(self, state: State[Table], judged: Observation, calls: list[Call]) -> None:
        self._state = state
        self._landings.follow(state, judged)
        for call in calls:
            self._called_at[call.kind, call.player] = self._called_at[call.kind, None] = state.now
        match judged:
            case seen.Pause():
                self._paused_at, self._ready_at = judged.t, {}
            case seen.MustPlay():
                self._ready_at = {}
            case seen.Resume() | seen.Count() | seen.Recount():
                self.counting = None

    def meaning(self, observation: Observation) -> Meant:
        """Yield what it means. Each must be judged and followed before the next is taken."""
        for admitted in self._admitted(observation):
            for meant in self._landings.meaning(admitted):
                if isinstance(meant, Slap):
                    yield from self._slapped(meant, self._state.table)
                else:
                    yield meant
        if self.counting and self.counting.cards and observation.t - self.counting.last >= COUNTED:
            yield from self._counted(observation.t, self.counting, self._state.table)

    def _admitted(self, observation: Observation) -> list[Observation]:
        """Let nothing count until the leader slaps, or the button is pressed."""
        match observation:
            case seen.Start() | Slap(player=0, echo=False) if not self.started:
                self.started = True
                return self._landings.opening(self._top)
            case seen.Start():
                return []
            case seen.Flip() if self._leftovers:
                # A pile that lies there in the first frame is all of them.
                self._leftovers = self._leftovers - 1 if observation.t else 0
                return [seen.Leftover(observation.t, observation.card)]
            case seen.Flip() | seen.Named() if not self.started:
                self._top = observation.card
            case seen.Clear() if not self.started:
                self._top = None
            case seen.Timeout() | seen.Back() | seen.Fault() | seen.Layout() | seen.TieWindows():
                return [observation]
        return [observation] if self.started else []

    def _slapped(self, slap: Slap, table: Table) -> Meant:
        t, seat, last = slap.t, slap.player, self._last
        if slap.echo:  # it may be a real slap, but not surely enough to change the game
            if not table.paused:
                yield from self._raced(slap, table)
            return
        self._last, twice = slap, last.player == seat and t - last.t < TWICE
        answer = twice and self._since(last.t, Kind.ASK) > SETTLED and table.answer(slap)
        if self.held and (table.paused or table.over):
            yield Gesture(t, "challenge", seat)
        elif table.over:
            yield slap
            if twice and seat == table.winner and self._since(t, Kind.WINNER) > BEFORE_REMATCH:
                yield Gesture(t, "rematch", seat)
        elif self.counting:
            if seat == self.counting.seat:
                self.counting = replace(self.counting, last=t, cards=self.counting.cards + 1)
            elif seat == table.on_turn and not self.counting.cards:
                yield seen.Resume(t)
        elif self._objects(slap, table):
            self.counting = Counting(seat, t)
            yield from (seen.Pause(t), Gesture(t, "count", seat))
        elif table.paused:
            if table.on_turn in (None, seat) and t - self._paused_at >= SETTLED:
                yield seen.Resume(t)
        elif answer and (self.pads_correct or not isinstance(answer, seen.Award)):
            yield answer
        else:
            yield from self._raced(slap, table)

    def _raced(self, slap: Slap, table: Table) -> Meant:
        """Pass a slap on to the rules or, if play is at a stand, take it for "ready"."""
        if table.over or not self._landings.is_idle(slap.t):
            yield slap
            return
        self._ready_at[slap.player] = slap.t
        if len(self.waiting) == len(table.seats):
            yield from self._landings.all_ready(slap.t)

    def _since(self, t: int, kind: Kind, seat: Seat | None = None) -> int:
        return t - self._called_at.get((kind, seat), -NEVER)

    def _objects(self, slap: Slap, table: Table) -> bool:
        """Whether a player who has just been called out is saying that they hold cards."""
        racing = table.is_racing or self._since(slap.t, Kind.PILE) < SETTLED
        lately = SETTLED < self._since(slap.t, Kind.OUT, slap.player) < OBJECTION
        return self.pads_correct and slap.player in table.out - table.away and lately and not racing

    def _counted(self, t: MatchTime, counting: Counting, table: Table) -> Meant:
        """Give a player the cards that they counted, from the largest hand."""
        largest = max(table.seats, key=table.hands.__getitem__)
        cards = min(counting.cards, table.hands[largest] - 1)
        yield seen.Recount(t, added(added(table.hands, largest, -cards), counting.seat, cards))
        yield seen.Resume(t)
