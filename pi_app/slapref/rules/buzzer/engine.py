"""Calls each race as one pure function, as the other engines do."""

from copy import copy
from dataclasses import dataclass, replace

from slapref.core import observations as seen
from slapref.core.calls import Call, Kind
from slapref.core.clock import MS, NEVER
from slapref.core.observations import Observation, Slap
from slapref.rules import race
from slapref.rules.game import Deal
from slapref.rules.state import LastSlap, State, Table

RUNNER_UP = 500 * MS  # for which the call waits, to give the margin
STRAGGLERS = 1500 * MS  # after a race's first slap, in which no other race begins


@dataclass(kw_only=True)
class BuzzerTable(Table):
    opens_at: int = 0  # for the next race

    @property
    def hands(self) -> tuple[int, ...]:
        return self.deal.hands

    @property
    def pile_sizes(self) -> tuple[int, ...]:
        return ()

    @property
    def is_racing(self) -> bool:
        return True

    def answer(self, slap: Slap) -> None:
        return None

    def shown_with(self, call: Call) -> tuple[()]:
        return ()


BuzzerState = State[BuzzerTable]


def begin(deal: Deal) -> BuzzerState:
    return State(table=BuzzerTable(deal=deal, last_slaps=(LastSlap(),) * len(deal.players)))


def step(state: BuzzerState, observation: Observation) -> tuple[BuzzerState, list[Call]]:
    state = state.given(observation)
    return state, drain(state, state.now)


def finish(state: BuzzerState) -> tuple[BuzzerState, list[Call]]:
    state = replace(state, table=copy(state.table))
    return state, drain(state, NEVER)


def drain(state: BuzzerState, now: int) -> list[Call]:
    table = state.table
    while state.queue:
        head = state.queue[0]
        if isinstance(head, Slap):
            if head.t >= table.opens_at and race.is_rested(table, head) and not call(state, now):
                break
            race.restart_rest(table, head)
        elif isinstance(head, seen.Timeout | seen.Fault):
            table.report(head)
        state.queue, state.needed = state.queue[1:], NEVER
    calls, table.calls = list(table.calls), ()
    return calls


def call(state: BuzzerState, now: int) -> bool:
    """Call the race at the head of the queue, unless it must wait. Return whether it did."""
    table, opened = state.table, state.queue[0].t
    if not (result := race.decide(state, now, lambda _: True, needs_shout=False)):
        return False
    first = result.level[0]
    if len(result.level) > 1:
        table.say(Call(first.t, Kind.TIE, "slap", players=result.players, margin=result.gap))
    else:
        latest = max(state.needed, opened + RUNNER_UP)
        slaps = (each for each in state.queue if isinstance(each, Slap) and each.t <= latest)
        behind = [race.counted(table, slap) for slap in slaps if slap.player != first.player]
        # With head starts, one who slaps later may yet prove to be the runner-up.
        state.needed = min([latest, *(t + max(table.deal.head_starts, default=0) for t in behind)])
        if now <= state.needed:
            return False
        margin = max(0, min(behind) - race.counted(table, first)) if behind else None
        table.say(Call(first.t, Kind.FIRST, "slap", first.player, margin=margin))
    table.opens_at = opened + STRAGGLERS
    return True
