"""The referee: order, judge, write down, announce. It has no clock and never waits."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace

from slapref.core.calls import Call
from slapref.core.clock import NEVER
from slapref.core.observations import CAMERA, PADS, Flip, Observation, Pause, Wait
from slapref.referee.opening import Opening
from slapref.referee.order import Order
from slapref.referee.seats import Seats
from slapref.referee.steward import Steward
from slapref.rules import rulebook
from slapref.rules.deal import Deal
from slapref.rules.games import SLAM
from slapref.rules.rulebook import State
from slapref.rules.slam.table import Table as SlamTable
from slapref.rules.turns import state

Recorder = Callable[[list[Observation], list[Call], State], None]


class Referee:
    def __init__(
        self, deal: Deal, opening: Opening, record: Recorder, announce: Callable[[Call], None]
    ) -> None:
        self.state = rulebook.begin(deal)
        self.opening = opening
        self.order = Order((CAMERA, PADS), opening.since)
        self._seats = Seats()
        self.steward = Steward(self._slam_table) if deal.game is SLAM else None
        self._record, self._announce = record, announce

    @property
    def done(self) -> bool:
        """The game is over, and its last margin is known."""
        return self.state.table.over and not self.state.table.finish

    def take_up(self, known: State, observations: Sequence[Observation]) -> None:
        """Carry on a stored match, paused. Its time goes on from where it stopped."""
        self.state = known
        for observation in observations:
            self._step(observation)
        self.opening.started_at = self.opening.since - self.state.now - 1
        self.hear(PADS, [Pause(self.opening.since)], 0)

    def hear(self, source: str, observations: Iterable[Observation], complete: int) -> None:
        """A source's news, and its word that it has told everything from before `complete`."""
        self.order.hear(source, observations, complete)

    def advance(self, now: int) -> None:
        self._judge(self.order.release(now))
        started_at = self.opening.started_at
        since, needed = (min(NEVER, t + (started_at or 0)) for t in self.state.waiting)
        if timeouts := self.order.leave_behind(now, since, needed):
            self._judge(timeouts + self.order.release(now))

    def close(self, now: int) -> None:
        """The sources have ended: judge all that they told."""
        for source in self.order.complete:
            self.order.complete[source] = NEVER
        last = max(now, self.order.latest + 1)
        self._judge(self.order.release(last))
        # The wait that is stored is long enough to make the last calls again, or resuming would.
        waited, made = self.state, list[Call]()
        self.state, calls = rulebook.finish(self.state)
        while len(made) < len(calls) and waited.now <= waited.waiting[1] < NEVER:
            waited, more = rulebook.step(waited, Wait(waited.waiting[1] + 1))
            made += more
        self._tell([Wait(waited.now)], calls)

    def _judge(self, released: list[Observation]) -> None:
        admitted: list[Observation] = []
        calls: list[Call] = []
        for each in [*released, Wait(self.order.released)]:
            for seen in self._meant(self.opening.admit(each)):
                calls += (made := self._step(seen))
                # Time's passing is written down only if it made a call, which resuming must too.
                admitted += [seen] if made or not isinstance(seen, Wait) else []
        if admitted or calls:
            self._tell(admitted, calls)

    def _meant(self, observations: list[Observation]) -> Iterator[Observation]:
        for seen in observations:
            if self.steward:
                for meant in self.steward.meaning(seen):  # a script is read in time order
                    yield replace(meant, t=max(meant.t, self.state.now))
            elif isinstance(seen, Flip):
                # Bring the turn up to date first, so that it is the same however time ticked.
                yield Wait(seen.t)
                assert isinstance(self.state, state.State)
                yield self._seats.attributed(seen, self.state)
            else:
                yield seen

    def _slam_table(self) -> SlamTable:
        assert isinstance(self.state.table, SlamTable)
        return self.state.table

    def _step(self, observation: Observation) -> list[Call]:
        self.state, calls = rulebook.step(self.state, observation)
        return calls

    def _tell(self, observations: list[Observation], calls: list[Call]) -> None:
        self._record(observations, calls, self.state)
        for call in calls:
            self._announce(call)
