"""All that the rules carry from one observation to the next."""

from dataclasses import dataclass

from slapref.core.calls import Call
from slapref.core.clock import NEVER
from slapref.core.observations import Observation
from slapref.rules.turns import timers
from slapref.rules.turns.table import Table


@dataclass(frozen=True)
class Step:
    """An observation that moved cards, and so can be undone."""

    observation: Observation
    before: Table
    cleared: bool = False  # the pile has been picked up since


@dataclass
class State:
    table: Table
    before: Table  # when the present pile began
    since: tuple[Observation, ...] = ()  # what has been judged since
    said: tuple[Call, ...] = ()  # and the calls that it gave
    queue: tuple[Observation, ...] = ()
    steps: tuple[Step, ...] = ()
    now: int = 0
    needed: int = NEVER  # the moment that time must pass for the head of the queue to be judged

    @property
    def waiting(self) -> tuple[int, int]:
        """When the next call arose, and the moment that time must pass for it to be made."""
        if self.queue:
            return self.queue[0].t, self.needed
        timer = timers.next_timer(self.table)
        return (timer[0], timer[0]) if timer else (NEVER, NEVER)
